"""The keys of a state machine."""

from typing import Annotated, Self

import pydantic

from npcraft.brains.kinds.planner.schema import PlannerBody
from npcraft.brains.kinds.profile.schema import ProfileBody
from npcraft.brains.kinds.script.schema import ScriptBody
from npcraft.brains.kinds.tree.schema import TreeNode
from npcraft.brains.kinds.utility.schema import UtilityBody
from npcraft.brains.schema import Actions, BrainFile, Odds, Source
from npcraft.documents import OneOrMany, Section

_KINDS = ("tree", "planner", "script", "utility", "profile")


class Rule(Section):
    when: Source | None = None
    event: str | None = None
    guard: Source | None = pydantic.Field(None, alias="if")
    cooldown: Source | None = None
    then: Actions = []
    to: Odds = {}
    locked: bool = False

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.when is None) == (self.event is None):
            raise ValueError("a rule needs either 'when' or 'event'; add conditions with 'if'")
        if not self.to and not self.then:
            raise ValueError("a rule needs 'to' (a state, or odds) or 'then' (actions)")
        if self.to and not any(self.to.values()):
            raise ValueError("at least one of the odds must be above 0")
        return self

    @property
    def trigger(self) -> str:
        cause = self.event or f"when {self.when}"
        return cause if self.guard is None else f"{cause} if {self.guard}"


Rules = Annotated[list[Rule], OneOrMany]


class StateBody(Section):
    do: str | None = None
    enter: Actions = []
    exit: Actions = []
    on: Rules = []
    start: str | None = None
    states: dict[str, "StateBody"] = {}
    tree: TreeNode | None = None
    planner: PlannerBody | None = None
    script: ScriptBody | None = None
    utility: UtilityBody | None = None
    profile: ProfileBody | None = None
    idle: str | None = None

    @property
    def holds(self) -> str | None:
        """The key of the other kind of brain that is inside it."""
        return next((key for key in _KINDS if getattr(self, key) is not None), None)

    @pydantic.model_validator(mode="after")
    def _holds_one_thing(self) -> Self:
        given = [key for key in ("do", "states", *_KINDS) if getattr(self, key)]
        if self.holds and len(given) > 1:
            raise ValueError(f"a state holds one thing, but this has {' and '.join(given)}")
        if self.idle and not self.holds:
            raise ValueError("'idle' goes with a tree, planner, script, utility or profile")
        return self


class MachineFile(BrainFile):
    subtrees: dict[str, TreeNode] = {}
    on: Rules = []
    start: str | None = None
    states: Annotated[dict[str, StateBody], pydantic.Field(min_length=1)]

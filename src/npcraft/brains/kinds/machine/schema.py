"""The keys of a state machine."""

from typing import Annotated, Self

import pydantic

from npcraft.brains.kinds.planner.schema import PlannerBody
from npcraft.brains.kinds.profile.schema import ProfileBody
from npcraft.brains.kinds.script.schema import ScriptBody
from npcraft.brains.kinds.tree.schema import TreeNode
from npcraft.brains.kinds.utility.schema import UtilityBody
from npcraft.brains.schema import Actions, BrainFile, Odds, Source, shares
from npcraft.documents import OneOrMany, Section

_KINDS = ("tree", "planner", "script", "utility", "profile")


class Rule(Section):
    when: Source | None = None
    """It fires when this becomes true."""
    event: str | None = None
    """It fires each time that this happens."""
    guard: Source | None = pydantic.Field(None, alias="if")
    """A further condition."""
    cooldown: Source | None = None
    """Seconds before it can fire again."""
    then: Actions = []
    """Actions."""
    to: Odds = {}
    """A state, `stay`, or odds such as `{chase: 75%, flee: 25%}`."""
    locked: bool = False
    """Keeps its odds from being tuned."""

    @pydantic.model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.when is None) == (self.event is None):
            raise ValueError("a rule needs either 'when' or 'event'; add conditions with 'if'")
        if not self.to and not self.then:
            raise ValueError("a rule needs 'to' (a state, or odds) or 'then' (actions)")
        if self.to and not shares(self.to):
            raise ValueError("at least one of the odds must be above 0")
        return self

    @property
    def trigger(self) -> str:
        cause = self.event or f"when {self.when}"
        return cause if self.guard is None else f"{cause} if {self.guard}"


Rules = Annotated[list[Rule], OneOrMany]


class StateBody(Section):
    do: str | None = None
    """Its behaviour, perhaps with arguments. By default, the state's name."""
    enter: Actions = []
    """Actions for when it is entered."""
    exit: Actions = []
    """Actions for when it is left."""
    on: Rules = []
    """Its rules."""
    start: str | None = None
    """The first of its inner states."""
    states: dict[str, "StateBody"] = {}
    """Inner states, by name."""
    tree: TreeNode | None = None
    """A tree that runs in it."""
    planner: PlannerBody | None = None
    """A planner that runs in it."""
    script: ScriptBody | None = None
    """A script that runs in it."""
    utility: UtilityBody | None = None
    """Options that are scored in it."""
    profile: ProfileBody | None = None
    """A profile that chooses in it."""
    idle: str | None = None
    """The behaviour for when what it holds has nothing to do."""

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
    """Nodes that its states' trees can use, by name."""
    on: Rules = []
    """Rules that hold in every state."""
    start: str | None = None
    """The first state. By default, the first that is written."""
    states: Annotated[dict[str, StateBody], pydantic.Field(min_length=1)]
    """The states, by name."""

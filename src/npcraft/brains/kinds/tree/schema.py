"""The keys of a behaviour tree."""

from typing import Annotated, Any, Self

import pydantic

from npcraft.brains.schema import Actions, OneChoice, RoutineFile, Source
from npcraft.documents import Section

BODIES = ("sequence", "selector", "random", "parallel", "do", "subtree", "wait")

_Children = Annotated[list["TreeNode"], pydantic.Field(min_length=1)] | None


class TreeNode(Section):
    short_forms = ("string",)

    name: str | None = None
    """For `state`, `explain` and diagrams."""
    sequence: _Children = None
    """Runs these until one fails."""
    selector: _Children = None
    """Runs the first of these that does not fail."""
    random: _Children = None
    """Draws one of these by their `odds`."""
    parallel: _Children = None
    """Runs all of these, of which one has the behaviours."""
    do: str | None = None
    """Holds a behaviour until the game finishes it."""
    subtree: str | None = None
    """Runs one of `subtrees`."""
    wait: Source | None = None
    """Idles for so many seconds."""
    memory: bool | None = None
    """Whether it stays with its running child: by default a sequence does, a selector not."""
    locked: bool = False
    """Keeps its children's odds from being tuned."""
    odds: OneChoice | None = None
    """Its weight under `random`."""
    start_if: Source | None = pydantic.Field(None, alias="if")
    """It fails unless this holds when it starts."""
    run_while: Source | None = pydantic.Field(None, alias="while")
    """It fails as soon as this does not hold."""
    event: str | None = None
    """It fails unless this has just happened when it starts."""
    then: Actions = []
    """Actions for when it starts."""
    halt: Actions = []
    """Actions for when it is cut short."""
    invert: bool = False
    """Swaps success and failure."""
    repeat: Source | None = None
    """A number of times, or `forever`."""
    cooldown: Source | None = None
    """It fails for so many seconds after it has ended."""
    timeout: Source | None = None
    """It fails after so many seconds."""

    @classmethod
    def expand(cls, written: Any) -> Any:
        if isinstance(written, list):
            raise ValueError("a list of nodes belongs under 'sequence' or 'selector'")
        return {"do": written} if isinstance(written, str) else super().expand(written)

    @property
    def body(self) -> str | None:
        return next((key for key in BODIES if getattr(self, key) is not None), None)

    @pydantic.model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        given = [key for key in BODIES if getattr(self, key) is not None]
        if len(given) > 1:
            raise ValueError(f"a node is one thing, but this has {' and '.join(map(repr, given))}")
        if not (given or self.start_if or self.run_while or self.event or self.then):
            raise ValueError(f"a node needs one of {', '.join(BODIES)}, if, event or then")
        if self.memory is not None and self.body not in ("sequence", "selector"):
            raise ValueError("only a sequence or a selector has 'memory'")
        return self


class TreeFile(RoutineFile):
    tree: TreeNode
    """The root."""
    subtrees: dict[str, TreeNode] = {}
    """Nodes to use more than once, by name."""

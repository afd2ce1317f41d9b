"""The keys of a behaviour tree."""

from typing import Annotated, Any, Self

import pydantic

from npcraft.brains.schema import Actions, BrainFile, Source, Weight
from npcraft.documents import Section

BODIES = ("sequence", "selector", "random", "parallel", "do", "subtree", "wait")

_Children = Annotated[list["TreeNode"], pydantic.Field(min_length=1)] | None


class TreeNode(Section):
    name: str | None = None
    sequence: _Children = None
    selector: _Children = None
    random: _Children = None
    parallel: _Children = None
    do: str | None = None
    subtree: str | None = None
    wait: Source | None = None
    memory: bool | None = None
    locked: bool = False
    odds: Weight | None = None
    start_if: Source | None = pydantic.Field(None, alias="if")
    run_while: Source | None = pydantic.Field(None, alias="while")
    event: str | None = None
    then: Actions = []
    halt: Actions = []
    invert: bool = False
    repeat: Source | None = None
    cooldown: Source | None = None
    timeout: Source | None = None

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


class TreeFile(BrainFile):
    tree: TreeNode
    subtrees: dict[str, TreeNode] = {}
    idle: str | None = None

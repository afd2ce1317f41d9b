"""The keys of a planner."""

from typing import Annotated, Any

import pydantic

from npcraft.brains.planning import MOST_ACTIONS, MOST_BUDGET
from npcraft.brains.schema import Actions, Amount, BrainFile, Source
from npcraft.documents import OneOrMany, Section


def _as_list(written: Any) -> Any:
    """`{armed: true, seen: false}` and `armed and not seen` are `[armed, not seen]`."""
    if isinstance(written, dict) and all(isinstance(value, bool) for value in written.values()):
        return [name if value else f"not {name}" for name, value in written.items()]
    return written.replace(" and ", ",").split(",") if isinstance(written, str) else written


_Literals = Annotated[list[str], OneOrMany, pydantic.BeforeValidator(_as_list)]
_Some = pydantic.Field(min_length=1, max_length=MOST_ACTIONS)


class Goal(Section):
    wants: Annotated[_Literals, _Some]
    when: Source | None = None
    priority: Amount = "1"


class Action(Section):
    needs: _Literals = []
    makes: Annotated[_Literals, _Some]
    cost: Amount = "1"
    do: str | None = None
    enter: Actions = []


class PlannerBody(Section):
    conditions: dict[str, Source] = {}
    goals: Annotated[dict[str, Goal], _Some]
    actions: Annotated[dict[str, Action], _Some]
    budget: Annotated[int, pydantic.Field(ge=2, le=MOST_BUDGET)] = 2_000
    retry_after: Amount = "1"
    reconsider: Amount = "0.25"


class PlannerFile(BrainFile, PlannerBody):
    idle: str | None = None

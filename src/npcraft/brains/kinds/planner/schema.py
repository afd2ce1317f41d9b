"""The keys of a planner."""

from typing import Annotated, Any

import pydantic

from npcraft.brains.planning import MOST_ACTIONS, MOST_BUDGET
from npcraft.brains.schema import Actions, Amount, RoutineFile, Source
from npcraft.documents import OneOrMany, Section, Shorthand, json_types


def _as_list(written: Any) -> Any:
    """`{armed: true, seen: false}` and `armed and not seen` are `[armed, not seen]`."""
    if isinstance(written, dict) and all(isinstance(value, bool) for value in written.values()):
        return [name if value else f"not {name}" for name, value in written.items()]
    return written.replace(" and ", ",").split(",") if isinstance(written, str) else written


_Literals = Annotated[list[str], OneOrMany, Shorthand(_as_list, json_types("object"))]
_Some = pydantic.Field(min_length=1, max_length=MOST_ACTIONS)


class Goal(Section):
    wants: Annotated[_Literals, _Some]
    """Conditions to make true, each perhaps with `not`."""
    when: Source | None = None
    """It applies only while this holds."""
    priority: Amount = "1"
    """The highest that has a plan is pursued."""


class Action(Section):
    needs: _Literals = []
    """Conditions that must hold first."""
    makes: Annotated[_Literals, _Some]
    """Conditions that hold afterwards."""
    cost: Amount = "1"
    """The cheapest plan wins."""
    do: str | None = None
    """Its behaviour. By default, its name."""
    enter: Actions = []
    """Actions for when it starts."""


class PlannerBody(Section):
    conditions: dict[str, Source] = {}
    """Expressions that goals and actions use, by name."""
    goals: Annotated[dict[str, Goal], _Some]
    """What it wants, by name."""
    actions: Annotated[dict[str, Action], _Some]
    """What it can do, by name."""
    budget: Annotated[int, pydantic.Field(ge=2, le=MOST_BUDGET)] = 2_000
    """The most states in the search for one goal."""
    retry_after: Amount = "1"
    """Seconds for which an action that has failed is left out."""
    reconsider: Amount = "0.25"
    """The least seconds between plans for which only a cost or priority has changed."""


class PlannerFile(RoutineFile, PlannerBody):
    pass

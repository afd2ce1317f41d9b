"""A machine's states as a numbered tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from npcraft.brains.kinds.machine.schema import MachineFile, Rule, StateBody
from npcraft.brains.schema import shares
from npcraft.documents import Document, Where
from npcraft.errors import unknown

STAY = "stay"  # as a target: no transition


@dataclass(eq=False)
class State:
    """States are numbered parents first, so those inside this one are `number + 1` to `last`."""

    name: str
    number: int
    body: StateBody
    where: Where
    parent: "State | None"
    last: int = 0
    children: list["State"] = field(default_factory=list)
    start: "State | None" = None

    @property
    def lineage(self) -> list["State"]:
        """From the root down to this state."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def first_leaf(self) -> "State":
        return self.start.first_leaf if self.start else self

    def rules(self) -> Iterator[tuple[Rule, Where]]:
        for index, rule in enumerate(self.body.on):
            yield rule, (*self.where, "on", index)


class Chart:
    def __init__(self, document: Document, file: MachineFile) -> None:
        self._document = document
        self._named: dict[str, State] = {}
        self.states: list[State] = []
        whole = StateBody.model_construct(on=file.on, start=file.start, states=file.states)
        self.root = self._add("", whole, (), None)

    def target(self, name: str, where: Where) -> State | None:
        """The state that a rule leads to, or None to stay."""
        if name in self._named:
            return self._named[name]
        if name != STAY:
            raise self._document.error((*where, "to", name), unknown("state", name, self._named))
        return None

    def diagram(self, outlines: dict[State, Any], state: State | None = None) -> dict[str, Any]:
        """The machine as plain data."""
        state = state or self.root
        return {
            "name": state.name,
            "do": None if state.children else state.body.holds or state.body.do or state.name,
            "outline": outlines.get(state, []),
            "start": state.start.name if state.start else None,
            "enter": state.body.enter,
            "exit": state.body.exit,
            "rules": [
                {
                    "trigger": rule.trigger,
                    "cooldown": rule.cooldown,
                    "then": rule.then,
                    "locked": rule.locked,
                    "to": shares(rule.to),
                }
                for rule in state.body.on
            ],
            "states": [self.diagram(outlines, child) for child in state.children],
        }

    def _add(self, name: str, body: StateBody, where: Where, parent: State | None) -> State:
        error = self._document.error
        state = State(name, len(self.states), body, where, parent)
        if parent and not name:
            raise error(where, "a state needs a name")
        if name in self._named:
            first = self._document.line(self._named[name].where)
            raise error(where, f"there is already a state {name!r}, on line {first}; rename one")
        if body.states and body.do:
            raise error((*where, "do"), "a state with inner states leaves 'do' to them")
        if body.start is not None and body.start not in body.states:
            raise error((*where, "start"), unknown("state", body.start, body.states))
        self.states.append(state)
        if parent:
            self._named[name] = state
        for inner, inner_body in body.states.items():
            state.children.append(self._add(inner, inner_body, (*where, "states", inner), state))
        if body.states:
            state.start = self._named[body.start or next(iter(body.states))]
        state.last = len(self.states) - 1
        return state

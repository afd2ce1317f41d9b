"""Checks the decisions that a user's game sends, and keeps them as numbers."""

from array import array
from typing import Any

import numpy as np

from npcraft.brains import Brain
from npcraft.errors import unknown
from npcraft.hosts.child import ChildFailed, is_finite
from npcraft.jit import Array

MOST_VALUES = 20_000_000  # of one battle


class Recording:
    """One battle of one brain."""

    def __init__(self, brain: Brain) -> None:
        self._behaviours = brain.behaviours
        self._choices = {name: fact.choices for name, fact in brain.program.facts.items()}
        self._characters: dict[str, int] = {}
        self._previous: dict[int, int] = {}
        self._values = array("d")

    def add(self, decisions: Any) -> None:
        if not isinstance(decisions, list):
            raise ChildFailed(f"sent {decisions!r:.80} as 'decisions', where a list was due")
        for decision in decisions:
            self._add_one(decision)
        if len(self._values) > MOST_VALUES:
            raise ChildFailed(f"sent more than {MOST_VALUES:,} values of decisions in one battle")

    def rows(self) -> Array:
        """As `Outcomes.recordings` has them."""
        return np.frombuffer(self._values).reshape(-1, 3 + len(self._choices))

    def _add_one(self, decision: Any) -> None:
        if not isinstance(decision, dict) or not {"facts", "behaviour"} <= decision.keys():
            raise ChildFailed(f"sent a decision without 'facts' or 'behaviour': {decision!r:.200}")
        facts, behaviour = decision["facts"], decision["behaviour"]
        if behaviour not in self._behaviours:
            cause = unknown("behaviour", behaviour, self._behaviours)
            raise ChildFailed(f"sent a decision with an {cause}")
        label, chosen = str(decision.get("character", 0)), self._behaviours.index(behaviour)
        character = self._characters.setdefault(label, len(self._characters))
        self._values.extend((character, self._previous.get(character, -1), chosen))
        self._values.extend(self._number(name, facts) for name in self._choices)
        self._previous[character] = chosen

    def _number(self, name: str, facts: Any) -> float:
        if not isinstance(facts, dict) or name not in facts:
            raise ChildFailed(f"sent a decision without the fact {name!r}")
        value, choices = facts[name], self._choices[name]
        if value in choices:
            return choices.index(value)
        if not choices and is_finite(value):
            return float(value)
        due = f"one of {', '.join(choices)}" if choices else "a finite number or a bool"
        raise ChildFailed(f"sent {value!r:.80} as the fact {name!r}, where {due} was due")

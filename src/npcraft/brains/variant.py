"""A candidate as a user's game receives it."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from npcraft.brains.brain import Brain
from npcraft.brains.cast import Cast, Subject
from npcraft.brains.character import Character
from npcraft.brains.crowd import Crowd
from npcraft.brains.decision_log import DecisionLog, LoggedCharacter, LoggedCrowd
from npcraft.jit import Array


class Variant(Brain):
    """A brain with other numbers, made without reading its file again until someone asks for it.

    It remembers whom it has spawned, so that their time in each behaviour can be added up.
    """

    def __init__(self, base: Brain, vector: Array) -> None:
        memory = base.program.memory.copy()
        memory[base.layout.registers] = vector
        self.base = base
        self.program = replace(base.program, memory=memory)
        self.name, self.kind, self.random_odds = base.name, base.kind, base.random_odds
        self.wiring, self.redrawn, self.behaviours = base.wiring, base.redrawn, base.behaviours
        self.log: DecisionLog | None = None
        self._spawned: list[Character | Crowd] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._written, name)

    @cached_property
    def _written(self) -> Brain:
        vector = self.program.memory[self.base.layout.registers]
        return self.base if self.random_odds else self.base.with_vector(vector, rounded=False)

    @cached_property
    def members(self) -> "Variant | None":  # type: ignore[override]
        theirs = self.base.members
        return Variant(theirs, self.program.memory[self.base.member_genes]) if theirs else None

    def spawn(self, seed: int | None = None) -> Character:
        self._spawned.append(character := super().spawn(seed))
        return LoggedCharacter(character, self.log, self.log.new_id()) if self.log else character

    def spawn_crowd(self, count: int, seed: int | None = None) -> Crowd:
        crowd = LoggedCrowd(self, count, seed, self.log) if self.log else Crowd(self, count, seed)
        self._spawned.append(crowd)
        return crowd

    def seconds(self) -> dict[str, float]:
        """The time in each behaviour, over everyone spawned; for a team, over its members."""
        if self.members:
            return self.members.seconds()
        totals = dict.fromkeys(self.behaviours, 0.0)
        for spawned in self._spawned:
            for name, seconds in spawned.seconds.items():
                totals[name] = totals.get(name, 0.0) + seconds
        return totals


def variants(subject: Subject, vector: Array) -> dict[str, Variant]:
    """By role. A lone brain's role is its name."""
    if isinstance(subject, Cast):
        return {role: Variant(subject[role], vector[at]) for role, at in subject.genes.items()}
    return {subject.name: Variant(subject, vector)}

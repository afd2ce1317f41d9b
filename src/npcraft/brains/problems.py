"""Lays a planning problem out as the block of numbers that the search reads."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from npcraft.brains.planning import PROBLEM_HEAD

Literals = Mapping[Hashable, bool]  # atoms, each with the value that is needed or made


class Step(NamedTuple):
    needs: Literals
    makes: Literals
    cost: float = 1.0


def relevant(steps: Sequence[Step], goal: Literals) -> list[bool]:
    """Whether each makes something that the goal, or a step that is relevant, needs."""
    makers, found = defaultdict(list), [False] * len(steps)
    for number, step in enumerate(steps):
        for literal in step.makes.items():
            makers[literal].append(number)
    wanted = list(goal.items())
    while wanted:
        for number in makers.pop(wanted.pop(), ()):
            if not found[number]:
                found[number] = True
                wanted += steps[number].needs.items()
    return found


class Problem:
    """`numbers` is the block. The other attributes are places in it."""

    def __init__(
        self,
        atoms: Sequence[Hashable],
        steps: Sequence[Step],
        goals: Sequence[Literals],
        *,
        bits: int,
        budget: int,
        room: int,
    ) -> None:
        self.words, self._bits = max(1, -(-len(atoms) // bits)), bits
        self.places = {atom: divmod(number, bits) for number, atom in enumerate(atoms)}
        self.numbers: list[float] = [len(steps), self.words, len(goals), budget, room, 0, 0, 0]
        self.start, self.costs, self.priorities = PROBLEM_HEAD, [], []
        self.numbers += [0] * self.words
        for step in steps:
            self.costs.append(len(self.numbers))
            self.numbers.append(step.cost)
            for needs, (changed, made) in zip(
                self.packed(step.needs), self.packed(step.makes), strict=True
            ):
                self.numbers += [*needs, ~changed, made]
        for goal in goals:
            self.priorities.append(len(self.numbers))
            self.numbers += [0, *(n for pair in self.packed(goal) for n in pair)]
            self.numbers += relevant(steps, goal)
        self.plan = len(self.numbers)
        self.numbers = [float(number) for number in self.numbers + [0] * room]

    def packed(self, literals: Literals) -> list[list[int]]:
        """For each word, the bits that are named and their values."""
        words = [[0, 0] for _ in range(self.words)]
        for atom, value in literals.items():
            if atom in self.places:
                word, bit = self.places[atom]
                words[word][0] |= 1 << bit
                words[word][1] |= value << bit
        return words

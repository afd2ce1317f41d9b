"""Whom a run trains against, and what a battle against them is worth."""

from dataclasses import replace

from npcraft.brains import Brain
from npcraft.jit import Array
from npcraft.training.store import Run
from npcraft.training.trials import Trials

_GENERATIONS_A_VERSION = 50
_SHARE_OF_THE_PAST = 4  # one battle in so many


class Rivals:
    """The run's opponents in turn, with any past versions that its settings ask for.

    They depend on what is stored alone, so a resumed run meets the same ones.
    """

    def __init__(self, run: Run, trials: Trials) -> None:
        self._run, self._given, self.trials = run, trials, trials
        self._most_versions = run.settings.get("past_versions", 0)
        self._versions: dict[int, Brain] = {}

    def cost(self, generation: int, trained: int) -> int:
        """The battles that `prepare` plays, when the generations before have played `trained`."""
        return 0

    def prepare(self, generation: int, trained: int) -> None:
        """Set `trials` for a generation."""
        wanted = range(_GENERATIONS_A_VERSION - 1, generation, _GENERATIONS_A_VERSION)[::-1]
        self._versions = {
            past: self._versions.get(past) or self._version(past)
            for past in wanted[: self._most_versions]
        }
        opponents, pool = self._given.opponents, list[Brain]()
        for version in self._versions.values():
            pool += [*opponents * (_SHARE_OF_THE_PAST - 1), *[version] * len(opponents)]
        self.trials = replace(self._given, opponents=tuple(pool) or opponents)

    def merits(self, scores: Array, results: Array, numbers: Array) -> Array:
        """What the search is told of the battles with these numbers."""
        return scores

    def _version(self, generation: int) -> Brain:
        version = self._run.brain(generation)
        assert isinstance(version, Brain)  # a cast is refused, as it cannot be an opponent
        return version

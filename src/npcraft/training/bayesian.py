"""The default search. It models the score from its battles, and plays where that teaches most.

It needs no budget: generations grow with the battles played, so it can stop after any of them.
"""

import numpy as np

from npcraft.brains import Subject
from npcraft.errors import whole_number
from npcraft.jit import Array
from npcraft.threads import serial_algebra
from npcraft.training import probes
from npcraft.training.climbing import assembled, climbed, levels
from npcraft.training.optimiser import MOST_BATTLES_EACH, MOST_POPULATION, Optimiser
from npcraft.training.surface import Surface

_GROWTHS = (0.08, 0.14)  # a generation's battles to those before it, early and late
_MOST_PAIRS = 96  # then candidates get more battles instead, which costs the model nothing
_ERRORS = 48  # that are drawn, to stand for the model's doubt

# A model smooths over a narrow peak, so the author's numbers are raced against the favourite until
# they are surely beaten. A peak may be about as high as the blur, which is the score that probes
# lose. The more has been played, the higher the z-score that it takes to replace them.
_FEW, _MANY = 250, 1_000  # battles
_PEAKS, _PROOFS = (0.7, 1.2), (1.1, 1.75)  # after few and after many battles
_SURE = 2.6  # a z-score
_RACING, _RACING_ON = 0.18, 0.025  # shares of the pairs, before and after that
_IDLE = 0.03  # the score that may go to give the author's numbers back, in the doubt of the gain


class BayesianSearch(Optimiser):
    """Models the score from its battles, and plays where that teaches most. The default."""

    in_pairs = races_start = True

    def __init__(
        self,
        brain: Subject,
        *,
        seed: int,
        from_random: bool = False,
        variety: float | None = None,
        population: int = 8,
        battles_each: int = 1,
    ) -> None:
        """`population` and `battles_each` are those of the first generations; later ones grow."""
        super().__init__(brain, seed=seed, from_random=from_random, variety=variety)
        population = whole_number("population", population, 2, MOST_POPULATION)
        self._least_pairs = max((population + 1) // 2, min(len(self.layout) // 4, _MOST_PAIRS))
        self._least_battles = whole_number("battles_each", battles_each, 1, MOST_BATTLES_EACH)
        middle = self.layout.allowed((self.layout.low + self.layout.high) / 2)
        self._begin(middle if self.from_random else self._start)

    def explore_from(self, vector: Array) -> None:
        """Before the first `ask`: begin elsewhere, and give the best guess, proven or not."""
        self._written, self.from_random = vector, True
        self._begin(vector[self.genes])

    def _begin(self, centre: Array) -> None:
        self._centre = self._best = self._answer = centre
        self._surface = Surface(self.layout, centre)
        self._played, self._proof, self._blur = 0, 0.0, 0.3
        self._levels, self._effects = levels(self.layout, self._best, self._rng), np.empty(0)

    def _propose(self) -> tuple[Array, int]:
        rng = self._rng
        wanted = np.interp(self._played, (2_000, 10_000), _GROWTHS) * self._played / 2
        battles = max(self._least_battles, int(wanted // _MOST_PAIRS + 1))
        pairs = max(self._least_pairs, int(wanted / battles))
        far = probes.distances(self.layout, self._best, self._levels, rng)
        if not self._played:
            picks = probes.blind_pairs(far, pairs, rng)
            return assembled(self.layout, self._levels, picks), battles
        with serial_algebra():
            noise = self._surface.noise
            picks = probes.telling_pairs(self._effects, far, noise, self._played, pairs, rng)
        if self._played > _FEW:
            picks = probes.with_leaps(picks, far, rng)
        genes = assembled(self.layout, self._levels, picks)
        if not self.from_random and self._played > _FEW / 3:
            share = _RACING if self._proof < _SURE else _RACING_ON
            racing = 2 * min(int(share * pairs + rng.random()), pairs - 1)
            genes[0:racing:2], genes[1:racing:2] = self._centre, self._best
        return genes, battles

    def _learn(self, genes: Array, scores: Array) -> None:
        surface, layout, rng = self._surface, self.layout, self._rng
        self._played += scores.size
        surface.add(genes, scores)
        surface.peak = self._by_now(_PEAKS) * self._blur
        with serial_algebra():
            surface.fit(rng, around=self._best)
            heights = surface.height(np.vstack([self._best, genes]))
            self._blur += 0.2 * (np.clip(heights[0] - heights[1:].mean(), 0.02, 0.6) - self._blur)
            top = climbed(surface, layout, self._best, rng)
            # Early fits jump about, and a param halfway between two of them is the better guess.
            is_steady = layout.is_odds | layout.is_whole | (self._played > 2 * _FEW)
            self._best = np.where(is_steady, top, (top + self._best) / 2)
            self._levels = np.vstack([levels(layout, self._best, rng), self._centre])
            self._effects = surface.effects(self._best, self._levels, surface.weights(rng, _ERRORS))
            surface.attend(self._effects)
            gain, doubt = surface.gain(self._best)
        # A model that expects hills finds small ones in pure noise, but then fits worse than none.
        self._proof = gain / doubt + 0.1 * min(surface.log_odds, 0)
        if self.from_random:
            self._answer = self._best
        else:
            is_proven = self._proof > self._by_now(_PROOFS)
            self._answer = self._tidied(_IDLE * doubt) if is_proven else self._centre

    def _favourites(self) -> Array:
        return self._answer[None]

    def _by_now(self, ends: tuple[float, float]) -> float:
        return float(np.interp(np.log(self._played), np.log([_FEW, _MANY]), ends))

    def _tidied(self, allowance: float) -> Array:
        """The best, with the author's numbers in the groups that gain least by a change."""
        losses = np.maximum(-self._effects[:, -1, 0], 0)
        order = np.argsort(losses, kind="stable")
        picks = np.zeros(len(losses), np.int64)
        picks[order[np.cumsum(losses[order]) <= allowance]] = -1
        return assembled(self.layout, self._levels, picks)

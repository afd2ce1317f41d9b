"""What every search method offers: `ask` for candidates, `tell` their scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from npcraft.brains import Subject
from npcraft.brains.layout import VARIETY
from npcraft.errors import InputError, unknown, whole_number
from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds

MOST_POPULATION = 10_000
MOST_BATTLES_EACH = 1_000

_DECISIVENESS = 12.0  # the spread of random odds' logits


class Proposal(NamedTuple):
    """A row of `vectors` for each candidate, and the `battles` that each is to play."""

    vectors: Array  # a row for each candidate
    battles: int  # that each is to play


class Optimiser(ABC):
    """Searches a brain's tunable numbers, apart from its handicaps, for the highest score.

    Its course depends on its seed and the scores that it is told, and on nothing else.
    """

    in_pairs = False  # whether each two candidates have seeds of their own, or all share theirs
    races_start = False  # whether it finds out by itself if its favourite beats the start

    def __init__(
        self, brain: Subject, *, seed: int, from_random: bool = False, variety: float | None = None
    ) -> None:
        """No choice falls below `variety` times its written odds: a third, or 0 from random."""
        self.from_random = from_random or brain.random_odds
        self.variety = (0.0 if self.from_random else VARIETY) if variety is None else variety
        limited = brain.layout.with_variety(brain.vector, self.variety)
        self.layout, self.genes = limited.without_handicaps()
        if not len(self.layout):
            raise InputError(
                "there is nothing to tune; give a rule odds, as in 'to: {a: 0.5, b: 0.5}', "
                "or give a param a range (locked odds and handicaps are left alone)",
                file=brain.file,
            )
        self._seed, self._seeds_used = whole_number("seed", seed, 0), 0
        self._rng = np.random.default_rng(seed)
        self._written = brain.vector
        self._start = self._random(1)[0] if self.from_random else brain.vector[self.genes]
        self._asked: tuple[Array, int] | None = None

    @property
    def start(self) -> Array:
        """The author's vector, or a random one."""
        return np.array(self._whole(self._start[None])[0])

    def ask(self) -> Proposal:
        """The next generation. Asking again before `tell` gives the same one."""
        self._asked = genes, battles = self._asked or self._propose()
        return Proposal(self._whole(genes), battles)

    def seeds(self) -> Array:
        """A row of seeds, one a battle, for each candidate that `ask` gives."""
        numbers = self.battle_numbers()
        first = self._seeds_used
        seeds = battle_seeds(self._seed, Purpose.TRAINING, first, numbers.max() + 1 - first)
        return np.asarray(seeds[numbers - first])

    def battle_numbers(self) -> Array:
        """As `seeds`, but counted from 0."""
        vectors, battles = self.ask()
        return self._seeds_used + numbered(len(vectors), battles, in_pairs=self.in_pairs)

    def tell(self, scores: npt.ArrayLike) -> None:
        """Take a row of scores, one a battle, for each candidate that `ask` gave."""
        if self._asked is None:
            raise InputError("call ask() before tell()")
        genes, battles = self._asked
        table = np.asarray(scores, dtype=np.float64)
        if table.shape != (len(genes), battles) or not np.all(np.isfinite(table)):
            raise InputError(f"tell() needs {len(genes)} rows of {battles} finite score(s)")
        self._seeds_used = int(self.battle_numbers().max()) + 1
        self._learn(genes, table)
        self._asked = None

    def finalists(self) -> Array:
        """The vectors most likely to be the best, the favourite first."""
        return self._whole(self._favourites())

    @abstractmethod
    def _propose(self) -> tuple[Array, int]: ...

    @abstractmethod
    def _learn(self, genes: Array, scores: Array) -> None: ...

    @abstractmethod
    def _favourites(self) -> Array: ...

    def _random(self, count: int) -> Array:
        return self.layout.normalised(self._random_genes(count))

    def _decisive(self, count: int) -> Array:
        """As `_random`, but most rules commit to one choice. Such candidates differ more."""
        genes = self._random_genes(count)
        logits = _DECISIVENESS * self._rng.standard_normal(genes.shape)
        return self.layout.normalised(np.where(self.layout.is_odds, np.exp(logits), genes))

    def _drawing(self, first_draw: str) -> Callable[[int], Array]:
        draws = {"decisive": self._decisive, "even": self._random}
        if first_draw not in draws:
            raise InputError(unknown("first_draw", first_draw, draws))
        return draws[first_draw]

    def _random_genes(self, count: int) -> Array:
        """Each gene drawn evenly from its range, and weights small; odds are yet to be scaled."""
        low, high = (
            np.where(self.layout.is_weight, 0.3 * side, edge)
            for side, edge in ((-1, self.layout.low), (1, self.layout.high))
        )
        return self._rng.uniform(low, high, (count, len(self.layout)))

    def _whole(self, genes: Array) -> Array:
        vectors = np.tile(self._written, (len(genes), 1))
        vectors[:, self.genes] = self.layout.allowed(genes)
        return vectors


def numbered(candidates: int, battles: int, *, in_pairs: bool) -> Array:
    """A generation's battles, a row for each candidate. Those with one number share a seed."""
    rows = np.arange(candidates) // 2 * in_pairs
    return rows[:, None] * battles + np.arange(battles)

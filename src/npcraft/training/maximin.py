"""The end of a league's run: it raises the worst win rate, by direct trial.

Training for a weighted mean swings between the answers to different opponents. What beats them
all often lies between those answers, where the two worst win rates are equal.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from npcraft.brains.games import WIN
from npcraft.brains.layout import Group, Layout
from npcraft.jit import Array
from npcraft.seeds import Purpose
from npcraft.training.optimiser import Optimiser
from npcraft.training.trials import Trials

_LEAST_BATTLES = 20_000  # with fewer, win rates are too rough to be balanced


class _Stage(NamedTuple):
    step: float  # by which a choice's share grows, or a param moves within its range
    sharpness: float  # of the soft minimum: at 50, rates within 2 points of the worst count too
    measuring: float  # shares of the battles, for the rates as they are and for trying moves
    moving: float


_STAGES = (
    _Stage(0.2, 20, 0.03, 0.14),
    _Stage(0.1, 15, 0.02, 0.12),
    _Stage(0.1, 50, 0.05, 0.1),
    _Stage(0.06, 100, 0.07, 0.08),
    _Stage(0.05, 200, 0.12, 0.045),
)
# The other shares: of each of two play-offs, for challengers and their opponents, and for jumps.
_PLAY_OFF, _CHALLENGE, _SIZING_UP, _JUMPS = 0.04, 0.09, 0.015, 0.025
_CLIFF = 0.2  # a fall in a win rate that no small step should cause
_CHALLENGERS = 5  # fresh searches, as the run may have settled on the wrong kind of answer
_LENIENCE = 12  # the sharpness in a play-off, where room to trade counts beside the worst rate
_STARTS = 3  # that the first stage moves from, since those that tie may lead to different ends
_HARDEST = 4  # opponents that a move is tried against
_MOST_MOVES, _GLANCE = 160, 6  # and the battles for each opponent that show if one does anything
_FRACTIONS = np.linspace(0, 1, 21)[:, None, None]


@dataclass
class Maximin:
    trials: Trials
    allowances: Array  # for each opponent, what is added to the win rate against it
    layout: Layout  # of the numbers that may move
    genes: Array  # where those are in a vector
    challenger: Callable[[int], Optimiser]  # a quick search of the same numbers, from a seed
    seeds_used: int = 0

    def best(self, finalists: Array, battles: int) -> Array:
        """The best of the finalists, improved if there are battles enough."""
        if battles < _LEAST_BATTLES or self.layout.is_weight.any():
            return self._leader(finalists, battles)
        leader = self._leader(finalists, int(_PLAY_OFF * battles))
        hardest, held = self._hardest(leader, int(_SIZING_UP * battles))
        finalists = np.vstack([leader, *self._challengers(hardest, battles)])
        winner = self._leader(finalists, int(_PLAY_OFF * battles))
        if not np.allclose(winner, leader):  # a play-off is rough, so look closely before a change
            closer = int(2 * _SIZING_UP * battles)
            worst = _soft_minimum(np.array([held, self._hardest(winner, closer)[1]]), _LENIENCE)
            leader, battles = (leader, winner)[worst.argmax()], battles - 2 * closer
        starts = leader[None]
        for stage in _STAGES:
            hardest, rates = self._hardest(starts[0], int(stage.measuring * battles))
            if stage is _STAGES[0]:
                jumps = self._varied(starts[0], _ends)[:_MOST_MOVES]
                others = self._leaders(jumps, hardest, _STARTS - 1, int(_JUMPS * battles))
                starts = np.vstack([starts, others])
            before = starts[0]
            starts = self._moved(starts, hardest, rates, stage, int(stage.moving * battles))[None]
        # Each stage checks the move before it against everyone, which leaves the last move.
        last, everyone = np.array([before, starts[0]]), np.arange(len(self.allowances))
        each = max(1, int(_SIZING_UP * battles) // (2 * len(everyone)))
        was, now = self._rates(last, everyone, each)
        return np.asarray(before if np.any((was - now > _CLIFF) & (now < rates.max())) else last[1])

    def _leader(self, finalists: Array, battles: int) -> Array:
        """The one that does best against those whom it does worst against."""
        allowed = self._with(finalists[0], finalists[:, self.genes])
        firsts = np.sort(np.unique(allowed, axis=0, return_index=True)[1])
        everyone = np.arange(len(self.allowances))
        return np.asarray(self._leaders(allowed[firsts], everyone, 1, battles)[0])

    def _challengers(self, hardest: Array, battles: int) -> Iterator[Array]:
        """Answers to the opponents that the leader does worst against."""
        opponents = tuple(self.trials.opponents[number] for number in hardest)
        for number in range(_CHALLENGERS):
            trials = replace(self.trials, opponents=opponents, seed=self.trials.seed + 1 + number)
            each = int(_CHALLENGE * battles) // _CHALLENGERS
            yield trials.searched(self.challenger(trials.seed), each)

    def _leaders(self, vectors: Array, opponents: Array, count: int, battles: int) -> Array:
        """Drop the worse half, round by round."""
        wins, played = np.zeros((len(vectors), len(opponents))), 0
        rounds = int(np.ceil(np.log2(max(len(vectors) / count, 1))))
        for _ in range(rounds):
            if not (each := battles // rounds // wins.size):
                break
            wins += each * self._rates(vectors, opponents, each)
            played += each
            worst = _soft_minimum(wins / played, _LENIENCE)
            better = np.argsort(-worst, kind="stable")[: max((len(vectors) + 1) // 2, count)]
            vectors, wins = vectors[better], wins[better]
        return vectors[:count]

    def _hardest(self, vector: Array, battles: int) -> tuple[Array, Array]:
        """The opponents that it does worst against, and the rates against them."""
        opponents, rates, played = np.arange(len(self.allowances)), np.zeros(1), 0
        for share, keep in ((0.15, 2 * _HARDEST), (0.25, _HARDEST), (0.6, _HARDEST)):
            each = max(1, int(share * battles) // len(opponents))
            played += each
            rates = rates + (self._rates(vector[None], opponents, each)[0] - rates) * each / played
            worst = np.argsort(rates, kind="stable")
            # The league's own members are much alike, and must not crowd out the others.
            is_own = self.allowances[opponents[worst]] > 0
            worst = worst[~is_own | (np.cumsum(is_own) <= keep // _HARDEST)][:keep]
            opponents, rates = opponents[worst], rates[worst]
        return opponents, rates

    def _moved(
        self, starts: Array, opponents: Array, rates: Array, stage: _Stage, battles: int
    ) -> Array:
        """Part of the way from a start to a move, taking each rate to change evenly along it.

        `rates` are those of the first start, and all else is measured as a gain over that.
        """
        moves, origins, battles = self._live_moves(starts, opponents, stage.step, battles)
        gains, played, count = np.zeros((len(starts) + len(moves), len(opponents))), 0, len(starts)
        answer = starts[0]
        for keep in (14, 6, 3, 1):
            if not len(moves) or not (each := battles // 4 // gains.size):
                break
            measured = self._rates(np.vstack([starts, moves]), opponents, each)
            played += each
            gains += (measured - measured[0] - gains) * each / played
            # While a move is roughly measured, it is judged by how well it may yet turn out.
            hope = 0.4 / np.sqrt(played) * (keep > 1)
            along = gains[origins] + _FRACTIONS * (gains[count:] + hope - gains[origins])
            worth = _soft_minimum(rates + along, stage.sharpness)
            best = np.argsort(-worth.max(axis=0), kind="stable")[:keep]
            moves, origins = moves[best], origins[best]
            gains = np.vstack([gains[:count], gains[count + best]])
            fraction, origin = _FRACTIONS[worth[:, best[0]].argmax(), 0], starts[origins[0]]
            answer = origin + fraction * (moves[0] - origin)
        return np.asarray(self._with(answer, answer[None, self.genes])[0])

    def _live_moves(
        self, starts: Array, opponents: Array, step: float, battles: int
    ) -> tuple[Array, Array, int]:
        """The moves that change a battle, the start that each is from, and the battles left."""
        each = [
            self._varied(start, lambda group, now: _steps(group, now, step)) for start in starts
        ]
        moves, origins = np.vstack(each), np.repeat(np.arange(len(starts)), list(map(len, each)))
        most = min(_MOST_MOVES, battles // 4 // (_GLANCE * len(opponents)))
        tried = np.random.default_rng(self.seeds_used).permutation(len(moves))[:most]
        moves, origins = moves[tried], origins[tried]
        scores = self._play(np.vstack([starts, moves]), opponents, _GLANCE)[0]
        is_live = np.any(scores[len(starts) :] != scores[origins], axis=(1, 2))
        return moves[is_live], origins[is_live], battles - scores.size

    def _varied(self, vector: Array, others: Callable[[Group, Array], Array]) -> Array:
        """Vectors that differ from it in one group, whose numbers are a row of `others`."""
        own, rows = vector[self.genes], []
        for group in self.layout.groups:
            numbers = others(group, own[group.genes])
            rows.append(np.tile(own, (len(numbers), 1)))
            rows[-1][:, group.genes] = numbers
        varied = self._with(vector, np.vstack(rows))
        return np.asarray(varied[np.abs(varied - vector).max(axis=1) > 1e-6])

    def _with(self, vector: Array, genes: Array) -> Array:
        vectors = np.tile(vector, (len(genes), 1))
        vectors[:, self.genes] = self.layout.allowed(genes)
        return vectors

    def _rates(self, vectors: Array, opponents: Array, each: int) -> Array:
        won = self._play(vectors, opponents, each)[1] == WIN
        return np.asarray(won.mean(axis=1) + self.allowances[opponents])

    def _play(self, vectors: Array, opponents: Array, each: int) -> tuple[Array, Array]:
        """Scores and results as `[vector, battle, opponent]`, on seeds of this call's own."""
        rounds = self.seeds_used + np.arange(each)[:, None]
        numbers = np.tile((len(self.allowances) * rounds + opponents).ravel(), (len(vectors), 1))
        self.seeds_used += each
        played = self.trials.numbered(vectors, Purpose.PLAY_OFF, numbers)
        shape = len(vectors), each, len(opponents)
        return played.scores.reshape(shape), played.results.reshape(shape)


def _steps(group: Group, now: Array, step: float) -> Array:
    if group.is_odds:
        ways = step / np.maximum(1 - now, step)
        return np.asarray(now + ways[:, None] * (np.eye(len(now)) - now))
    return np.asarray(now + step * (group.high - group.low) * np.array([[-1], [1]]))


def _ends(group: Group, now: Array) -> Array:
    return np.empty((0, len(now))) if group.is_odds else np.array([[group.low], [group.high]])


def _soft_minimum(rates: Array, sharpness: float) -> Array:
    return np.asarray(-np.logaddexp.reduce(-sharpness * rates, axis=-1) / sharpness)

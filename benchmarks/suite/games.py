"""The suite: each game with its brain, and the best numbers that are known for it."""

import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

from npcraft import Brain, load_brain, load_scenario
from npcraft.arena import Arena
from npcraft.brains.games import Batch, Game, Outcomes
from npcraft.jit import Array
from npcraft.seeds import Purpose, battle_seeds
from suite import rules

BEST_KNOWN = Path(__file__).with_name("best.json")


@njit
def _play_all(rule: Any, vectors: Array, candidates: Array, seeds: Array) -> Array:
    scores, dice = np.empty(len(seeds)), np.empty(1, np.uint64)
    for battle, seed in enumerate(seeds):
        dice[0] = seed
        dice[0] = rules.roll(dice) * 2.0**53
        scores[battle] = rule(vectors[candidates[battle]], dice)
    return scores


@dataclass(frozen=True)
class SmallGame:
    rule: Callable[[Array, Array], float]

    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        scores = _play_all(
            self.rule, np.array(batch.vectors, order="C"), batch.candidate, batch.seeds
        )
        return Outcomes(scores, np.sign(scores).astype(np.int64), {})


@dataclass(frozen=True)
class Task:
    name: str
    shape: str
    brain: Brain
    game: Game
    opponents: tuple[Brain, ...] = ()
    starts_best: bool = False

    def play(self, vectors: Array, candidates: Array, seeds: Array) -> Outcomes:
        opponent = np.zeros(len(seeds), np.int64)
        return self.game.play(
            Batch(self.brain, vectors, self.opponents, candidates, opponent, seeds)
        )

    def value(self, vector: Array) -> float:
        """The mean score, or in the arena the win rate, on seeds that no search plays."""
        count = 1_500 if self.opponents else 60_000
        seeds = battle_seeds(0, Purpose.MEASURING, 0, count)
        played = self.play(vector[None], np.zeros(count, np.int64), seeds)
        return float(np.mean(played.results > 0 if self.opponents else played.scores))

    def regret(self, vector: Array) -> float:
        """0 at the best known, and 1 at the start or, where that is best, for random numbers."""
        best, worse = self._ends
        return (best - self.value(vector)) / (best - worse)

    @functools.cached_property
    def _ends(self) -> tuple[float, float]:
        layout = self.brain.layout
        if not self.starts_best:
            best = layout.normalised(json.loads(BEST_KNOWN.read_text())[self.name])
            return self.value(best), self.value(self.brain.vector)
        drawn = np.random.default_rng(0).uniform(layout.low, layout.high, (50, len(layout)))
        return self.value(self.brain.vector), float(np.mean(list(map(self.value, drawn))))


def _brain(params: Sequence[Any] = (), odds: Sequence[int] = ()) -> Brain:
    """A param is a value from 0 to 1, or (value, lowest, highest). Odds are even."""
    ranged = [each if isinstance(each, tuple) else (each, 0, 1) for each in params]
    lines = ["facts: [x]", "behaviours: [a, b, c, d]", "states: {a: , b: , c: , d: }", "params:"]
    lines += [f"  p{n}: {{value: {v}, range: [{a}, {b}]}}" for n, (v, a, b) in enumerate(ranged)]
    lines += ["on:"]
    for number, size in enumerate(odds):
        choices = ", ".join(f"{choice}: 1" for choice in "abcd"[:size])
        lines += [f"  - {{when: x == {number}, to: {{{choices}}}}}"]
    return Brain("\n".join(lines))


_SMALL: dict[str, tuple[str, Sequence[Any], Sequence[int]]] = {
    "archer": ("smooth params", [(0.6, 0, 2), 0.6, (4, 0, 10), (0.4, 0, 3)], ()),
    "cards": ("stepped thresholds", [(v, 4, 21) for v in (18.5, 17.5, 18.5, 9.5, 10.5)], ()),
    "mixups": ("odds whose best is a mix", (), [3] * 4),
    "counters": ("odds whose best is pure", (), [4] * 7),
    "duel": ("win or lose only", [0.5] * 6, ()),
    "prospector": ("rare jackpots", [0.3, 0.4, 0.5], ()),
    "decoys": ("21 of 24 params do nothing", [0.5] * 24, ()),
    "combo": ("params that interact", [0.2, 0.4, 0.3, 0.3, 0.6], ()),
    "army": ("48 numbers", [0.5] * 30, [3] * 6),
    "master": ("the start is best", [0.7, 0.25, 0.55, 0.85, 0.3, 0.45], ()),
    "shop": ("whole steps that interact", [(1, 0, 20), (6, 0, 30)] * 3, ()),
    "brawl": ("win or lose, params and odds", [0.1, 0.3, 0.2], [3, 3]),
    "racer": ("40 lopsided params", [0.3] * 40, ()),
    "bluffer": ("mixed odds that interact", (), [3] * 3),
    "tightrope": ("the start is best, at a drop", [0.6] * 4, ()),
}
_ARENA = {  # by scenario: the brain and its opponent
    "skirmish": ("recruit", "veteran"),
    "outpost": ("sentinel", "veteran"),
    "melee5": ("recruit", "sentinel"),
}
SET_ASIDE = ("shop", "brawl", "racer", "bluffer", "tightrope", "melee5")
OPEN = tuple(name for name in (*_SMALL, *_ARENA) if name not in SET_ASIDE)


@functools.cache
def task(name: str) -> Task:
    if name in _SMALL:
        shape, params, odds = _SMALL[name]
        game, is_best = SmallGame(getattr(rules, name)), name in ("master", "tightrope")
        return Task(name, shape, _brain(params, odds), game, starts_best=is_best)
    brain, opponent = _ARENA[name]
    arena, shape = Arena(load_scenario(name), workers=1), f"arena: {brain} against {opponent}"
    return Task(name, shape, load_brain(brain), arena, (load_brain(opponent),))

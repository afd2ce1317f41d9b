"""How far the levels of `calibrate` truly are from their targets, at the default of 2,000 plays.

python benchmarks/levels.py [SEEDS [GAME...]]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from common import show
from suite import games

from npcraft import Brain, load_brain
from npcraft.brains.games import Batch, Outcomes
from npcraft.jit import Array
from npcraft.seeds import Purpose
from npcraft.training.calibration import calibrate
from npcraft.training.ledger import Ledger
from npcraft.training.trials import Trials

PLAYS, TARGETS = 2_000, {"easy": 0.2, "normal": 0.5, "hard": 0.8}
GUNNER = Brain("""
facts: [x]
behaviours: [a]
params:
  aim: {value: 0.6, range: [0, 1], handicap: true}
  cunning: {value: 0.5, range: [0, 1]}
states: {a: }
""")
CHANCES: dict[str, Callable[[Array, Array], Array]] = {
    "straight": lambda aim, _: aim,
    "curved": lambda aim, _: 1 - aim**4,
    "steep": lambda aim, _: (1 + np.tanh(10 * (aim - 0.2))) / 2,
    "both": lambda aim, cunning: 0.05 + 0.4 * aim + 0.5 * cunning,
    "flat": lambda aim, _: np.full_like(aim, 0.5),
}
SUITE = ("archer", "mixups", "counters", "decoys", "combo", "army", "duel", "cards")


@dataclass(frozen=True)
class Formula:
    """Two brains that differ at all share no luck."""

    chance: Callable[[Array, Array], Array]

    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        vectors = batch.vectors[batch.candidate]
        bits = (batch.seeds + (vectors @ [1e12, 1e15]).astype(np.int64)).astype(np.uint64)
        for _ in range(3):
            bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93
        results = np.where((bits >> 11) / 2**53 < self.chance(*vectors.T), 1, -1)
        return Outcomes(results.astype(float), results, {})


def trials(name: str, seed: int) -> Trials:
    if name in CHANCES:
        return Trials(Formula(CHANCES[name]), GUNNER, (), seed)
    if name == "veteran":
        arena = games.task("skirmish")
        return Trials(arena.game, load_brain(name).with_reaction_time(1.5), arena.opponents, seed)
    return Trials(games.task(name).game, games.task(name).brain, (), seed)


def measure(name: str, seeds: int) -> None:
    errors, held, judge = [], 0, trials(name, 10**6)
    count = 3_000 if name == "veteran" else 20_000
    for seed in range(seeds):
        ledger = Ledger(trials(name, seed), PLAYS, None, variety=0)  # "counters" needs pure odds
        result = calibrate(ledger, TARGETS, lambda vector, _: judge.brain.with_vector(vector))
        for level in result.levels.values():
            played = judge.outcomes(level.brain.vector[None], Purpose.MEASURING, 0, count)
            truth = np.mean(played.results > 0)
            errors.append(100 * abs(truth - level.target))
            held += level.tally.interval[0] <= truth <= level.tally.interval[1]
    each = " / ".join(f"{mean:.1f}" for mean in np.reshape(errors, (seeds, -1)).mean(axis=0))
    show(
        f"{name}: mean points off, easy / normal / hard",
        f"{each}; all {np.mean(errors):.1f}; the interval holds {held / len(errors):.0%}",
    )


if __name__ == "__main__":
    for game in sys.argv[2:] or (*CHANCES, "veteran", *SUITE):
        measure(game, int(sys.argv[1]) if sys.argv[1:] else 20)

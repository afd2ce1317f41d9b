"""Estimates the best numbers of some games, by default those that have none yet.

    cd benchmarks && python -m suite.best_known [GAME...]

Long runs of pycma, SPSA and npcraft each offer an answer, and the best on other seeds is kept.
"""

import json
import sys

import numpy as np

from npcraft.seeds import Purpose, battle_seeds
from suite import peers
from suite.games import BEST_KNOWN, OPEN, SET_ASIDE, task
from suite.ours import ours


def best_of(name: str) -> list[float]:
    game = task(name)
    plays, seeds = (20_000, range(3)) if game.opponents else (200_000, range(2))
    start = game.brain.vector
    found = [peers.pycma(game, start, 1000, plays, plays // 4000 * 4)]
    found += [peers.spsa(game, start, 1000, plays // 5)]
    for seed in seeds:
        found += [ours(game, 1000 + seed, [plays], method)[0] for method in ("bayes", "cma")]
    judging = battle_seeds(0, Purpose.PLAY_OFF, 0, plays // 8)
    played = [game.play(vector[None], 0 * judging, judging) for vector in found]
    means = [np.mean(each.results > 0 if game.opponents else each.scores) for each in played]
    return found[np.argmax(means)].round(3).tolist()


if __name__ == "__main__":
    known = json.loads(BEST_KNOWN.read_text())
    missing = [n for n in (*OPEN, *SET_ASIDE) if n not in known and not task(n).starts_best]
    known |= {name: best_of(name) for name in sys.argv[1:] or missing}
    lines = [f"  {json.dumps(name)}: {json.dumps(best)}" for name, best in known.items()]
    BEST_KNOWN.write_text("{\n" + ",\n".join(lines) + "\n}\n")

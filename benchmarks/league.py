"""The arena's default run: its time, its worst stock opponent, and how far it can be exploited."""

import tempfile
from pathlib import Path

from common import NPCRAFT, run, show

import npcraft

SEEDS = range(141, 151)


def main() -> None:
    run(*NPCRAFT, "battle", "veteran", "veteran", "--battles", 1)
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            done = run(*NPCRAFT, "evolve", "--seed", seed, "--out", Path(folder, "run"), "--json")
            best = npcraft.load_brain(done.answer["best"])
        hardest = [each["brain"] for each in done.answer["against"][:3]]
        worst, name = min(
            (npcraft.battle(best, name, battles=10_000, seed=1).win_rate, name) for name in hardest
        )
        exploited = npcraft.evolve(against=best, battles=10_000, seed=seed).win_rate
        figure = (
            f"{done.seconds:.1f} s, {done.answer['win_rate']:.1%} in all, "
            f"{worst:.1%} against {name}; a fresh search wins {exploited:.1%}"
        )
        is_met = done.seconds < 15 and worst > 0.5 and exploited <= 0.6
        show(f"seed {seed}", figure, "15 s, over 50%, at most 60%", is_met)

"""The methods from equal starts: `recruit` from random odds, against `veteran`."""

from statistics import mean, median

from common import show

import npcraft

SEEDS = range(1, 13)


def win_rates(method: str, battles: int) -> list[float]:
    asked = {"against": "veteran", "method": method, "battles": battles, "test_battles": 1_000}
    return [npcraft.evolve(seed=seed, **asked).win_rate for seed in SEEDS]


def main() -> None:
    for battles in (2_300, 9_200, 50_000):
        for method in ("bayes", "cma", "ga", "random")[: 2 if battles > 10_000 else 4]:
            rates = win_rates(method, battles)
            figure = f"mean {mean(rates):.1%}, median {median(rates):.1%}, worst {min(rates):.1%}"
            show(f"{method}, {battles:,} battles", figure)
    for behaviour in ("idle", "berserk", "kite", "cover", "heal"):
        brain = npcraft.Brain(f"game: arena\nstates: {{{behaviour}: }}")
        match = npcraft.battle(brain, "veteran", battles=10_000, seed=1)
        lost = match.losses / match.battles
        show(
            f"veteran against only {behaviour}",
            f"{lost:.1%}, loses {match.win_rate:.1%}",
            "over 50%",
            lost > 0.5,
        )
    match = npcraft.battle("veteran", "random", battles=100_000, seed=1)
    show("veteran against random", str(match), "95%", match.win_rate >= 0.95)

"""How few battles evolution needs, from random odds against veteran."""

from statistics import median

from common import show

import npcraft

SEEDS = range(1, 6)
MORE_SEEDS = range(1, 101)


def win_rates(method: str, battles: int, seeds: range = SEEDS) -> list[float]:
    return [npcraft.evolve(method=method, battles=battles, seed=seed).win_rate for seed in seeds]


def listed(rates: list[float]) -> str:
    return f"median {median(rates):.1%} of {', '.join(f'{rate:.0%}' for rate in rates)}"


def main() -> None:
    rivals = {method: win_rates(method, 9_200) for method in ("ga", "random")}
    for method, rates in rivals.items():
        show(f"{method}, 9,200 battles", listed(rates))
    early, late = win_rates("cma", 2_300), win_rates("cma", 200_000)
    ahead = median(early) > max(map(median, rivals.values()))
    show("cma, 2,300 battles", listed(early), "above ga and random", ahead)
    show("cma, 200,000 battles", listed(late))
    share = median(early) / median(late)
    show("share reached at 2,300", f"{share:.0%}", "90%", share >= 0.9)
    many = win_rates("cma", 2_300, MORE_SEEDS)
    there = sum(rate >= 0.9 * median(late) for rate in many)
    show("cma, 2,300 battles, 100 seeds", f"median {median(many):.1%}; {there} reach the 90%")
    singles = {}
    for behaviour in ("idle", "berserk", "kite", "cover", "heal"):
        brain = npcraft.Brain(f"game: arena\nstates: {{{behaviour}: }}")
        match = npcraft.battle(brain, "veteran", battles=10_000, seed=1)
        singles[behaviour], lost = match.win_rate, match.losses / match.battles
        show(
            f"veteran against only {behaviour}",
            f"{lost:.1%}, loses {match.win_rate:.1%}",
            "over 50%",
            lost > 0.5,
        )
    match = npcraft.battle("veteran", "random", battles=100_000, seed=1)
    show("veteran against random", str(match), "95%", match.win_rate >= 0.95)
    default = win_rates("cma", 50_000)
    show(
        "cma, default budget",
        listed(default),
        "over 50% and every single behaviour",
        min(default) > max(0.5, *singles.values()),
    )

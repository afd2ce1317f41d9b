"""The default search beside SPSA and pycma on the suite, from one start and with equal plays."""

import itertools
import multiprocessing
import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from common import show
from suite import peers
from suite.games import OPEN, SET_ASIDE, task
from suite.ours import ours
from threadpoolctl import threadpool_limits

import npcraft
from npcraft.training import BayesianSearch

BUDGETS = (250, 1_000, 4_000)
OUR_BUDGETS = (125, 250, 500, 1_000, 2_000, 4_000)
SEEDS, HARM_SEEDS = range(101, 121), range(101, 181)
T_95 = 2.09  # for 20 seeds


def regrets(name: str, seed: int) -> dict[tuple[str, int], float]:
    warnings.simplefilter("ignore")  # pycma asks for matplotlib
    threadpool_limits(1)
    game = task(name)
    answers = dict(
        zip([("ours", b) for b in OUR_BUDGETS], ours(game, seed, OUR_BUDGETS), strict=True)
    )
    for peer, budget in itertools.product((peers.spsa, peers.pycma), BUDGETS):
        answers[peer.__name__, budget] = peer(game, game.brain.vector, seed, budget)
    return {key: game.regret(vector) for key, vector in answers.items()}


def harms(name: str, seed: int) -> list[bool]:
    """Whether it loses over 2 points of win rate, which are 0.04 of a score of 1 or -1."""
    game = task(name)
    best = game.value(game.brain.vector)
    return [best - game.value(answer) > 0.04 for answer in ours(game, seed, (250, 1_000, 2_000))]


def is_above(one: np.ndarray, other: np.ndarray) -> bool:
    """Beyond the paired 95% interval."""
    gaps = one - other
    return bool(gaps.mean() > T_95 * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def compare(pool: ProcessPoolExecutor, names: tuple[str, ...]) -> list[dict]:
    tables = []
    for name in names:
        runs = list(pool.map(regrets, itertools.repeat(name), SEEDS))
        tables.append(table := {key: np.array([run[key] for run in runs]) for key in runs[0]})
        for budget in BUDGETS:
            own, *rivals = (table[who, budget] for who in ("ours", "spsa", "pycma"))
            figures = "{:.3f}; SPSA {:.3f}, pycma {:.3f}".format(*np.mean([own, *rivals], axis=1))
            is_level = not is_above(own, min(rivals, key=np.mean))
            show(f"{name}, {budget:,} plays", figures, "not behind", is_level)
        steps = itertools.pairwise(OUR_BUDGETS)
        rises = [b for a, b in steps if is_above(table["ours", b], table["ours", a])]
        show(f"{name}, regret rises at", str(rises or "no budget"), "none", not rises)
    return tables


def halve(what: str, tables: list[dict]) -> None:
    for budget in BUDGETS:
        own, equal, spsa, pycma = (
            np.mean([table[key] for table in tables])
            for key in (
                ("ours", budget // 2),
                ("ours", budget),
                ("spsa", budget),
                ("pycma", budget),
            )
        )
        figures = f"{own:.3f} ({equal:.3f} in all); SPSA {spsa:.3f}, pycma {pycma:.3f}"
        show(f"{what}, half of {budget:,} plays", figures, "the best peer", own <= min(spsa, pycma))


def own_work(states: int) -> tuple[list[float], list[float]]:
    """Milliseconds a play and megabytes, by 2,000, 20,000 and 50,000 plays."""
    lines = ["facts: [x]", "behaviours: [a]", "states:"]
    for state in range(states):
        odds = ", ".join(f"s{(state + step) % states}: 1" for step in range(1, 5))
        lines.append(f"  s{state}: {{do: a, on: {{when: x, to: {{{odds}}}}}}}")
    search, rng = BayesianSearch(npcraft.Brain("\n".join(lines)), seed=1), np.random.default_rng(1)
    worth, plays, began = rng.normal(0, states**-0.5, 4 * states), 0, time.process_time()
    times, sizes = [], []
    for budget in (2_000, 20_000, 50_000):
        while plays < budget:
            vectors, battles = search.ask()
            search.tell(rng.normal((vectors @ worth)[:, None], 1, (len(vectors), battles)))
            plays += len(vectors) * battles
        times.append(1000 * (time.process_time() - began) / plays)
        sizes.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return times, sizes


def main() -> None:
    spawning = multiprocessing.get_context("spawn")
    for states in (5, 20, 200):
        with ProcessPoolExecutor(1, spawning) as pool:
            times, sizes = pool.submit(own_work, states).result()
        listed = ", ".join(f"{each:.2f}" for each in times)
        show(f"{states} states, ms a play", listed, "under 1", max(times) < 1)
        listed = ", ".join(f"{each:.0f}" for each in sizes)
        show(f"{states} states, MB", listed, "flat", sizes[2] < 1.05 * sizes[1])
    with ProcessPoolExecutor(mp_context=spawning) as pool:
        tables = compare(pool, OPEN), compare(pool, SET_ASIDE)
        halve("open games", tables[0])
        halve("games set aside", tables[1])
        halve("all games", tables[0] + tables[1])
        for name in ("master", "tightrope"):
            counts = np.sum(list(pool.map(harms, itertools.repeat(name), HARM_SEEDS)), axis=0)
            figures = f"{counts.tolist()} of {len(HARM_SEEDS)} at 250, 1,000 and 2,000 plays"
            show(f"{name}, runs harmed", figures, "1 in 20", max(counts) <= len(HARM_SEEDS) / 20)

"""Trees beside py_trees, plans beside plain Python, PDDL, and each kind in the arena."""

import csv
import heapq
import itertools
import json
import random
import timeit
from statistics import mean

import py_trees
from battles import battle, rate
from common import DATA, NPCRAFT, run, show
from decisions import microseconds

import npcraft

STOCK = ("sentinel", "boss", "opportunist", "learner", "captain", "grenadier")
FACTS = dict.fromkeys("abcdef", 0.0) | {"a": 1.0, "c": 1.0, "e": 1.0}
BRANCHES = (("a", "b"), ("c", "d"), ("e", "f"))


class Holds(py_trees.behaviour.Behaviour):
    def update(self) -> py_trees.common.Status:
        return py_trees.common.Status["SUCCESS" if FACTS[self.name] > 0.5 else "FAILURE"]


def trees() -> None:
    """15 nodes: three branches fail at their second condition, and then the last one runs."""
    peer, running = py_trees.composites, py_trees.behaviours.Running
    branches = [peer.Sequence("", False, [Holds(a), Holds(b), running("")]) for a, b in BRANCHES]
    root = peer.Selector("", False, [*branches, peer.Sequence("", False, [running("")])])
    theirs = min(timeit.repeat(root.tick_once, number=2_000, repeat=5)) / 2_000 * 1e6
    nodes = [
        {"sequence": [{"if": f"{a} > 0.5"}, {"if": f"{b} > 0.5"}, "act"], "memory": False}
        for a, b in BRANCHES
    ]
    tree = {"selector": [*nodes, {"sequence": ["act"], "memory": False}]}
    character = npcraft.Brain(
        json.dumps({"facts": list(FACTS), "behaviours": ["act"], "tree": tree})
    ).spawn(1)
    ours = microseconds(lambda: character.decide(FACTS, 1 / 60))
    show(
        "a tick of 15 nodes",
        f"{ours:.2f} µs, {theirs / ours:.0f}× py_trees' {theirs:.0f}",
        "30×",
        theirs > 30 * ours,
    )


def plain_search(actions: list[tuple[int, int, int, int]], goal: int) -> tuple[int, int] | None:
    """Dijkstra's search over bit masks, from nothing true. Returns the cost and the steps."""
    queue, best = [(0, 0, 0)], {0: 0}
    while queue and len(best) < 5_000:
        cost, steps, state = heapq.heappop(queue)
        if state & goal:
            return cost, steps
        for needs, adds, deletes, price in actions if cost <= best[state] else ():
            if state & needs == needs and cost + price < best.get(
                after := state & ~deletes | adds, 1e9
            ):
                best[after] = cost + price
                heapq.heappush(queue, (cost + price, steps + 1, after))
    return None


def plans() -> None:
    """The first 20 random domains of 30 actions and 26 conditions whose best plan has 8 steps."""
    rng, times = random.Random(1), []

    def names(mask: int, prefix: str = "") -> list[str]:
        return [f"{prefix}c{bit}" for bit in range(26) if mask >> bit & 1]

    while len(times) < 20:
        actions = []
        for made in [*range(26), *rng.choices(range(26), k=4)]:
            needs = sum(
                1 << bit for bit in rng.sample(range(made), min(made // 3, rng.randint(1, 2)))
            )
            actions.append((needs, 1 << made, needs & rng.getrandbits(26), rng.randint(1, 3)))
        found = plain_search(actions, 1 << 25)
        if not found or found[1] != 8:
            continue
        written = {
            f"x{n}": {
                "do": "act",
                "needs": names(needs),
                "makes": names(adds) + names(deletes, "not "),
                "cost": price,
            }
            for n, (needs, adds, deletes, price) in enumerate(actions)
        }
        brain = {
            "facts": ["flip"],
            "behaviours": ["act"],
            "conditions": dict.fromkeys(names(~0), "false"),
            "goals": {
                "g": {"wants": "c25"},
                "spur": {"wants": "c25", "when": "flip", "priority": 0},
            },
            "actions": written,
        }
        character, frames = (
            npcraft.Brain(json.dumps(brain)).spawn(1),
            itertools.cycle([{"flip": 0}, {"flip": 1}]),
        )
        ours = (
            min(
                timeit.repeat(
                    lambda c=character, f=frames: c.decide(next(f), 0.1), number=200, repeat=3
                )
            )
            / 200
        )
        assert character.explain().startswith("The planner")  # it did plan in the last decision
        assert f"cost of {found[0]}." in character.explain()
        times.append(
            (
                ours,
                min(timeit.repeat(lambda a=actions: plain_search(a, 1 << 25), number=1, repeat=3)),
            )
        )
    ours, theirs = (1e6 * mean(column) for column in zip(*times, strict=True))
    figure = (
        f"{ours:.1f} µs (worst {1e6 * max(times)[0]:.1f}), "
        f"{theirs / ours:.0f}× plain Python's {theirs:,.0f}"
    )
    show(
        "a plan of 8 steps from 30 actions", figure, "50 µs or 20×", ours < 50 or theirs > 20 * ours
    )


def pddl() -> None:
    rows, unsolved, memory = (
        list(csv.reader((DATA / "pddl/optimal.csv").read_text().splitlines()))[1:],
        [],
        0.0,
    )
    for domain, problem, cost in rows:
        done = run(
            *NPCRAFT,
            "plan",
            DATA / "pddl" / domain / "domain.pddl",
            DATA / "pddl" / domain / problem,
            "--json",
        )
        assert done.answer["cost"] in (None, float(cost))
        unsolved += [f"{domain} {problem}"] * (done.answer["status"] != "complete")
        memory = max(memory, done.megabytes)
    show(
        "PDDL within 10 s and 2 GB",
        f"{len(rows) - len(unsolved)} of {len(rows)}, at most {memory:,.0f} MB; not {unsolved}",
    )


def main() -> None:
    trees()
    plans()
    machine = rate(battle("veteran", "veteran", "melee5", 8_000))
    for name in STOCK:
        share, least = (
            rate(battle(name, name, "melee5", 8_000)) / machine,
            0.25 if name == "grenadier" else 0.5,
        )
        tuned = npcraft.evolve(name, against="veteran", seed=1)
        figure = (
            f"{share:.0%} of a machine's rate; evolves from "
            f"{tuned.start_tally.win_rate:.0%} to {tuned.win_rate:.0%}"
        )
        show(
            name,
            figure,
            f"{least:.0%}, and better",
            share >= least and tuned.interval[0] > tuned.start_tally.interval[1],
        )
    if (DATA / "pddl").is_dir():
        pddl()

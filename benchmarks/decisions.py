"""One decision from Python, beside one guarded event in `transitions`."""

import itertools
import timeit
from collections.abc import Callable

import numpy as np
from common import ROOT, show
from transitions import Machine

import npcraft

CALLS = 50_000


class Guard:
    def near(self, facts: dict[str, float]) -> bool:
        return facts["distance"] < 8

    def far(self, facts: dict[str, float]) -> bool:
        return facts["distance"] >= 8


def ring(states: int) -> npcraft.Brain:
    """States in a ring, each left when the enemy has come near or has gone."""
    tests = ["distance < 8", "distance >= 8"]
    rules = [
        f"  s{n}: {{do: act, on: [{{when: {tests[n % 2]}, to: s{(n + 1) % states}}}]}}"
        for n in range(states)
    ]
    header = ["facts: [sees_enemy, distance, health]", "behaviours: [act]", "states:"]
    return npcraft.Brain("\n".join(header + rules))


def microseconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=CALLS, repeat=5)) / CALLS * 1e6


def main() -> None:
    """On both sides every call tests a condition and makes a transition."""
    facts = itertools.cycle([{"sees_enemy": True, "distance": d, "health": 1.0} for d in (5, 9)])
    guard = Guard()
    machine = Machine(guard, states=["patrol", "chase"], initial="patrol")
    machine.add_transition("tick", "patrol", "chase", conditions="near")
    machine.add_transition("tick", "chase", "patrol", conditions="far")
    peer = microseconds(lambda: guard.tick(next(facts)))
    show("transitions, one guarded event", f"{peer:.2f} µs")
    for states in (2, 200):
        character = ring(states).spawn(1)
        ours = microseconds(lambda c=character: c.decide(next(facts), 1 / 60))
        show(
            f"decide, {states} states", f"{ours:.2f} µs, {peer / ours:.1f}×", "5×", peer >= 5 * ours
        )
    _crowds()


def _crowds() -> None:
    """Facts swing to and fro, so that rules keep firing."""
    rng, brains = (
        np.random.default_rng(1),
        {"guard": ROOT / "examples/guard.yaml", "200 states": ring(200)},
    )
    for name, size in (("guard", 100), ("guard", 5_000), ("guard", 500_000), ("200 states", 5_000)):
        crowd = npcraft.load_brain(brains[name]).spawn_crowd(size, seed=1)
        facts = rng.random((8, size, 3)) * [1, 16, 1]
        facts[..., 0] = facts[..., 0].round()
        frames = itertools.cycle(facts)
        calls = max(8, 2_000_000 // size)
        seconds = min(
            timeit.repeat(lambda c=crowd, f=frames: c.decide(next(f), 0.1), number=calls, repeat=3)
        )
        rate, judged = size * calls / seconds, (name, size) == ("guard", 5_000)
        show(
            f"crowd of {size:,}, {name}",
            f"{rate / 1e6:.1f}M decisions/s",
            "10M" * judged,
            rate >= 1e7 or not judged,
        )

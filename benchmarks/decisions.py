"""One decision from Python, beside one guarded event in `transitions`."""

import itertools
import timeit
from collections.abc import Callable

from common import show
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

"""Random machines must act as a direct reading of the manual's rules does."""

import json
import random
from collections import Counter

import pytest
from generators import EVENTS, random_machine

from npcraft import Brain


class Reference:
    def __init__(self, top):
        self.bodies, self.paths = {}, {}
        self._index("", top, [])
        self.active, self.pending, self.spent, self.fired_at, self.now = [], Counter(), set(), {}, 0

    def _index(self, name, body, path):
        self.bodies[name], self.paths[name] = body, [*path, name]
        for inner, inner_body in body.get("states", {}).items():
            self._index(inner, inner_body, self.paths[name])

    def _go(self, target):
        path = list(self.paths[target])
        while "states" in self.bodies[path[-1]]:
            path.append(next(iter(self.bodies[path[-1]]["states"])))
        kept = set(self.active) & set(self.paths[target][:-1]) | {""}
        self.effects += [f"exit_{name}" for name in reversed(self.active) if name not in kept]
        self.effects += [f"enter_{name}" for name in path if name not in kept]
        self.spent = {key for key in self.spent if key[0] in path and key[0] in self.active}
        self.active = path

    def decide(self, facts):
        self.now += 1
        self.effects, target, waiting = [], None, Counter()
        if not self.active:
            self._go("")
        for name in self.active:
            for index, rule in enumerate(self.bodies[name]["on"]):
                key, event = (name, index), rule.get("event")
                if not event and not facts[rule["when"]]:
                    self.spent.discard(key)
                    continue
                due = self.pending[event] if event else key not in self.spent
                cooling = self.now - self.fired_at.get(key, -99) < rule.get("cooldown", 0)
                if not due or cooling or ("if" in rule and not facts["z"]):
                    continue
                fires = target is None or "to" not in rule
                if event:
                    waiting[event] = self.pending.pop(event) - fires
                if fires:
                    self.spent.add(key)
                    self.fired_at[key] = self.now
                    self.effects += ["noted"] * ("then" in rule)
                    target = rule.get("to", target)
        if target:
            self._go(target)
        self.pending = waiting
        return self.active[-1], self.effects


@pytest.mark.parametrize("seed", range(60))
def test_a_random_machine_matches_the_reference(seed):
    rng = random.Random(seed)
    top = random_machine(rng)
    character, reference = Brain(json.dumps(top)).spawn(0), Reference(top)
    for _ in range(300):
        for event in rng.choices(EVENTS, k=rng.choice([0, 0, 1, 3])):
            character.send(event)
            reference.pending[event] += 1
        facts = {name: rng.random() < 0.6 for name in "xyz"}
        character.decide(facts, 1)
        assert (character.state, [e.name for e in character.effects]) == reference.decide(facts)

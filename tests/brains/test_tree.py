import json
import random

import pytest
from kinds import HEAD, tree_node

from npcraft import Brain, InputError

SUCCESS, FAILURE, RUNNING = "success", "failure", "running"


def tree(text):
    return Brain(f"facts: [ok]\nbehaviours: [idle, a, b, c]\nevents: [hit]\n{text}").spawn(1)


def step(character, ok=1, dt=0.1, finish=None):
    if finish is not None:
        character.finish(finish)
    return character.decide({"ok": ok}, dt), [effect.name for effect in character.effects]


class Textbook:
    """A tree that is ticked by recursion, with a record for each node that is running."""

    def __init__(self, root):
        self.root, self.running, self.ended, self.time = root, {}, {}, 0

    def decide(self, facts, dt, finished):
        self.facts, self.finished, self.effects, self.doing = facts, finished, [], ("idle", False)
        self.time, self.before, self.running = self.time + dt, self.running, {}
        resumed = (id(self.root), "node") in self.before
        if self.tick(self.root) != RUNNING and resumed:
            self.halt(self.root)
            self.tick(self.root)
        self.halt(self.root)
        return self.doing, self.effects

    def halt(self, node):
        for child in node.get("sequence") or node.get("selector") or node.get("parallel") or ():
            self.halt(child)
        for part in ("body", "times", "limit", "warm", "node"):
            was, key = self.before.pop((id(node), part), None), (id(node), part)
            if was is not None and key not in self.running:
                if part == "body" and "halt" in node and not ("do" in node and self.finished):
                    self.effects.append(node["halt"][0])
                if part == "warm":
                    self.ended[id(node)] = self.time

    def drop(self, node):
        for child in node.get("sequence") or node.get("selector") or node.get("parallel") or ():
            self.drop(child)
        for key in [key for key in self.running if key[0] == id(node)]:
            self.before[key] = self.running.pop(key)

    def keep(self, node, part, result, state=True):
        self.before.pop((id(node), part), None)
        if result == RUNNING:
            self.running[id(node), part] = state
        return result

    def tick(self, node):
        resuming = (id(node), "node") in self.before
        if not resuming and self.time - self.ended.get(id(node), -99) < node.get("cooldown", 0):
            result = FAILURE
        else:
            result = self.keep(node, "warm", self.guarded(node, resuming))
            if result == SUCCESS or (result == FAILURE and resuming):
                self.ended[id(node)] = self.time
        self.keep(node, "node", result)
        return (
            {SUCCESS: FAILURE, FAILURE: SUCCESS}.get(result, result)
            if node.get("invert")
            else result
        )

    def guarded(self, node, resuming):
        tests = [node.get("while", "1"), "1" if resuming else node.get("if", "1")]
        began = self.before.get((id(node), "limit"), self.time)
        if not all(eval(test, dict(self.facts)) for test in tests) or self.time - began >= node.get(
            "timeout", 1e9
        ):
            return FAILURE
        left, ran = (
            self.before.get((id(node), "times"), node.get("repeat", 1)),
            (id(node), "body") in self.before,
        )
        result = self.body(node)
        while result == SUCCESS and (left := left - 1):
            result = RUNNING
            if ran:
                saved = {part: self.before.pop((id(node), part), None) for part in ("warm", "node")}
                self.halt(node)
                self.before |= {(id(node), k): v for k, v in saved.items() if v is not None}
                result, ran = self.body(node), False
        return self.keep(node, "limit", self.keep(node, "times", result, left), began)

    def body(self, node):
        state = self.before.get((id(node), "body"))
        if "do" in node:
            if state and self.finished:
                return self.keep(node, "body", self.finished)
            self.doing = node["do"], not state
            return self.keep(node, "body", RUNNING)
        if "wait" in node:
            began = self.time if state is None else state
            return self.keep(
                node, "body", SUCCESS if self.time - began >= node["wait"] else RUNNING, began
            )
        if "parallel" in node:
            main, other = node["parallel"]
            failed = self.tick(other) == FAILURE and '"then"' not in json.dumps(other)
            result = FAILURE if failed else self.tick(main)
            if result != RUNNING:
                self.drop(other)
            return self.keep(node, "body", result)
        self.effects += node.get("then", [])
        children, onward = (
            (node["selector"], FAILURE)
            if "selector" in node
            else (node.get("sequence", []), SUCCESS)
        )
        for number in range(state if state and node.get("memory", True) else 0, len(children)):
            if (result := self.tick(children[number])) != onward:
                return self.keep(node, "body", result, number)
        return self.keep(node, "body", onward)


@pytest.mark.parametrize("seed", range(150))
def test_a_random_tree_decides_as_a_textbook_one(seed):
    rng = random.Random(seed)
    root = {"selector": [tree_node(rng) for _ in range(3)], "memory": seed % 2 == 0}
    character, textbook = Brain(json.dumps(HEAD | {"tree": root})).spawn(1), Textbook(root)
    facts = {"p": 1, "q": 1, "r": 1}
    for frame in range(300):
        facts[rng.choice("pqr")] = rng.random()
        finished, dt = (
            rng.choice([None, None, None, SUCCESS, SUCCESS, FAILURE]),
            rng.choice([0.125, 0.25]),
        )
        if finished:
            character.finish(finished == SUCCESS)
        behaviour, ((wanted, started), effects) = (
            character.decide(facts, dt),
            textbook.decide(facts, dt, finished),
        )
        assert behaviour == wanted, frame
        assert wanted == "idle" or character.started == started, frame
        assert [f"{e.name}({e.args[0]:.0f})" for e in character.effects] == effects, frame


def test_a_running_action_whose_guard_turns_false_is_halted_once_and_a_finished_one_never():
    guard = tree("tree: {selector: [{while: ok, do: a, halt: stop()}, {do: b, then: begin()}]}")
    assert step(guard) == ("a", [])
    assert [step(guard, ok=0) for _ in range(2)] == [("b", ["stop", "begin"]), ("b", [])]
    assert step(guard) == ("a", [])
    assert step(guard, ok=0, finish=True) == ("b", ["begin"])


@pytest.mark.parametrize("rate", [60, 3])
def test_a_cooldown_lasts_its_time_at_any_rate_also_where_nobody_looks(rate):
    for away in (False, True):
        guard = tree("tree: {selector: [{while: not ok, do: c}, {cooldown: 1, do: a}, b]}")
        step(guard)
        assert step(guard, finish=True)[0] == "b"
        assert {step(guard, ok=not away, dt=1 / rate)[0] for _ in range(rate - 1)} == {
            "c" if away else "b"
        }
        assert step(guard, dt=1 / rate)[0] == "a"


def test_a_random_choice_keeps_its_odds_and_a_shared_subtree_is_tuned_once():
    text = (
        "tree: {sequence: [pick, c, pick]}\nsubtrees:\n  pick:\n    "
        "random: [{odds: 75%, do: a}, {odds: 25%, do: b}]"
    )
    brain = Brain(f"behaviours: [a, b, c]\n{text}")
    assert brain.vector.tolist() == [0.75, 0.25]
    crowd = brain.spawn_crowd(4000, seed=1)
    first = crowd.decide([[]] * 4000, 0.1)
    assert (first == crowd.behaviours.index("a")).mean() == pytest.approx(0.75, abs=0.02)
    assert (crowd.decide([[]] * 4000, 0.1) == first).all()
    assert brain.with_vector([0, 1]).spawn().decide({}, 0) == "b"


def test_an_event_starts_a_node_once_for_each_occurrence():
    guard = tree("tree: {parallel: [a, {event: hit, then: flinch()}]}")
    guard.send("hit")
    guard.send("hit")
    assert [step(guard)[1] for _ in range(3)] == [["flinch"], ["flinch"], []]


def test_a_tree_in_a_state_ends_for_the_machine_and_is_halted_by_it():
    guard = tree("""
states:
  work:
    tree: {sequence: [a, {do: b, halt: drop()}]}
    exit: leave()
    on: [{event: succeeded, to: c}, {when: not ok, to: idle}]
  c: {on: {event: done, to: work}}
  idle:
""")
    assert [step(guard, finish=f)[0] for f in (None, True, True, None, True, True)] == [
        "a",
        "b",
        "idle",
        "c",
        "a",
        "b",
    ]
    assert guard.state == "work/b"
    assert step(guard, ok=0) == ("idle", ["drop", "leave"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tree:\n  sequence:\n    - a\n    - bb", ":7: unknown behaviour 'bb'; did you mean 'b'"),
        ("tree: {sequense: [a]}", "did you mean 'sequence'"),
        ("tree: {parallel: [a, b]}", "one behaviour at a time"),
        ("tree: {random: [a, b]}", "has 'odds'"),
        ("tree: x\nsubtrees: {x: {sequence: [x]}}", "holds itself"),
        ("tree: {do: a, wait: 1}", "is one thing"),
        (
            "tree: s0\nsubtrees:\n  s18: a\n"
            + "".join(f"  s{n}: {{sequence: [s{n + 1}, s{n + 1}]}}\n" for n in range(18)),
            "at most 10,000 nodes",
        ),
    ],
)
def test_a_faulty_tree_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        tree(text)

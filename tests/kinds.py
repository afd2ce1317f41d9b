"""Random brains of the kinds that are not machines, as plain data."""

import numpy as np

from npcraft.brains.kinds.decision import LEAF, NODE, packed

HEAD = {
    "facts": ["p", "q", "r"],
    "behaviours": ["idle", "a", "b", "c"],
    "events": ["ping"],
    "variables": {"n": 0, "held": False},
}
CONDITIONS = ["p > 0.5", "q > 0.3", "r > 0.1", "p < q"]


def tree_node(rng, depth=3, acts=True, chance=False):
    node, kinds = {}, ["wait", "test", "then"] + ["do"] * 4 * acts
    kind = rng.choice(
        kinds
        + (["sequence", "selector"] * 4 + ["parallel"] * acts + ["random"] * chance) * (depth > 0)
    )
    if kind in ("sequence", "selector", "random"):
        node[kind] = [tree_node(rng, depth - 1, acts, chance) for _ in range(rng.randint(1, 4))]
        if kind == "random":
            node[kind] = [child | {"odds": rng.randint(1, 5)} for child in node[kind]]
        else:
            node["memory"] = rng.random() < 0.6
    elif kind == "parallel":
        main = {"sequence": [{"do": "c"}, tree_node(rng, depth - 1, True, chance)]}
        node[kind] = [main, tree_node(rng, depth - 1, False, chance)]
    else:
        options = {
            "do": {"do": rng.choice("abc")},
            "wait": {"wait": rng.choice([0.25, 1])},
            "test": {"if": rng.choice(CONDITIONS)},
            "then": {"then": [f"mark({rng.randrange(10**6)})"]},
        }
        node |= options[kind]
    extras = {
        "if": rng.choice(CONDITIONS),
        "while": rng.choice(CONDITIONS),
        "invert": True,
        "repeat": rng.choice([2, 3]),
        "timeout": rng.choice([0.5, 2]),
        "cooldown": rng.choice([0.5, 2]),
        "halt": [f"halted({rng.randrange(10**6)})"],
    }
    return node | {
        key: value
        for key, value in extras.items()
        if rng.random() < (0.4 if key == "halt" else 0.13)
    }


def tree(rng):
    return {
        "kind": "tree",
        **HEAD,
        "tree": {"selector": [tree_node(rng, chance=True) for _ in range(3)]},
    }


def planner_body(rng, atoms=8, actions=12):
    names = [f"c{n}" for n in range(atoms)]

    def literals(most):
        return [
            rng.choice(["", "", "not "]) + name
            for name in rng.sample([*names, "held"], rng.randint(1, most))
        ]

    return {
        "conditions": {name: rng.choice([*CONDITIONS, "false", "false"]) for name in names},
        "budget": rng.choice([12, 300]),
        "goals": {
            f"g{n}": {
                "wants": literals(3),
                "priority": rng.choice([1, 2, "3 * p"]),
                "when": rng.choice(CONDITIONS),
            }
            for n in range(3)
        },
        "actions": {
            f"x{n}": {
                "do": rng.choice("abc"),
                "needs": literals(2)[rng.random() < 0.3 :],
                "makes": literals(3),
                "cost": rng.choice([1, 1, 2, 0.3, "1 + q"]),
            }
            for n in range(actions)
        },
    }


def planner(rng):
    return {"kind": "planner", **HEAD, **planner_body(rng, *rng.choice([(8, 12), (45, 90)]))}


def nested(rng):
    """A machine whose states hold one of each kind."""
    inner = {
        "tree": tree_node(rng, chance=True),
        "planner": planner_body(rng),
        "script": {
            "start": [{"say": ["hi", "ho"]}, {"do": "a(k=n + p)", "for": 1}, {"wait": 0.5}],
            "on": [{"every": 0.7, "chance": 0.5, "then": [{"set": "n += 1"}, {"wait": 0.3}]}],
        },
        "utility": {
            "commit": 0.2,
            "options": {
                "a": {"score": [{"of": "p", "curve": "logistic"}], "cooldown": 1},
                "b": {"score": [{"of": "q", "points": [[0, 1], [0.5, 0.2], [2, 0.6]]}]},
            },
        },
        "profile": {
            "options": ["a", "b", "c"],
            "consult": 0.8,
            "lessons": [{"success": "succeeded", "from": "a", "to": "b", "tolerance": 1}],
        },
    }
    odds = dict.fromkeys([*inner, "c"], 1)
    rules = [{"event": "done", "to": odds}, {"when": "time_in_state > 9", "to": odds}]
    states = {key: {key: body, "on": rules} for key, body in inner.items()}
    return {
        **HEAD,
        "on": [{"event": "ping", "cooldown": 4, "to": odds}],
        "states": states | {"c": {"on": rules}},
    }


def lstm(rng):
    def layer(activation, rows, columns):
        *weights, biases = ([rng.gauss(0, 1) for _ in range(columns)] for _ in range(rows + 1))
        return {"activation": activation, "weights": weights, "biases": [b / 9 for b in biases]}

    return {
        "kind": "network",
        **HEAD,
        "choices": ["a", "b", "c"],
        "inputs": ["p", "q", "previous == a"],
        "layers": [layer("lstm", 6, 12), layer("identity", 3, 3)],
    }


def forest(rng):
    def nodes(depth):
        if not depth:
            return [(LEAF, rng.randrange(3), last, rng.gauss(0, 1)) for last in (False, True)]
        question = rng.randrange(3), 0, False, rng.choice([0, 0.5, rng.gauss(0, 2)])
        return [question, *nodes(depth - 1), *nodes(rng.randrange(depth))]

    return {
        "kind": "decision",
        **HEAD,
        "choices": ["a", "b", "c"],
        "inputs": ["p", "q - r", "previous == b"],
        "forest": packed(np.array([node for _ in range(4) for node in nodes(4)], NODE)),
    }

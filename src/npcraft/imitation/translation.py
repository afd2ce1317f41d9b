"""Turns scikit-learn's models into brains that decide as they do."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from npcraft.brains import Brain
from npcraft.brains.kinds.decision import LEAF, NODE
from npcraft.brains.models import forest_text, heading, network_text
from npcraft.imitation.examples import Examples
from npcraft.jit import Array

_READABLE_LEAVES, _READABLE_DEPTH = 150, 30

_Row = tuple[int, int, bool, float]


def as_brain(model: Any, examples: Examples, name: str, *, for_arena: bool) -> Brain:
    def head(kind: str) -> str:
        return heading(name, kind, examples.choices, None if for_arena else examples.facts)

    if hasattr(model, "steps"):
        return Brain(_network(head("network"), examples, *model), file=name)
    if (
        hasattr(model, "tree_")
        and model.get_n_leaves() <= _READABLE_LEAVES
        and model.get_depth() <= _READABLE_DEPTH
    ):
        return Brain(f"{head('decision')}ask:{_questions(model, examples, 0, '  ')}\n", file=name)
    rows = list(_boosted(model) if hasattr(model, "init_") else _voting(model))
    return Brain(forest_text(head("decision"), examples.inputs, np.array(rows, NODE)), file=name)


def _network(head: str, examples: Examples, scaler: Any, network: Any) -> str:
    *inner, (weights, biases) = zip(network.coefs_, network.intercepts_, strict=True)
    # With two classes it has one output, for the second. A choice that it never saw never wins.
    outputs, count = network.classes_[-len(biases) :], len(examples.choices)
    last, bias = np.zeros((len(weights), count)), np.full(count, -1e6)
    bias[network.classes_] = 0
    last[:, outputs], bias[outputs] = weights, biases
    layers = [*((network.activation, *layer) for layer in inner), ("identity", last, bias)]
    return network_text(head, examples.inputs, layers, scaler.mean_, 1 / scaler.scale_)


def _questions(model: Any, examples: Examples, node: int, indent: str) -> str:
    tree = model.tree_
    if tree.children_left[node] < 0:
        return " " + _plain(examples.choices[model.classes_[tree.value[node].argmax()]])
    low, high = (
        _questions(model, examples, side[node], indent + "  ")
        for side in (tree.children_left, tree.children_right)
    )
    if low == high and "\n" not in low:
        return low
    asked = examples.inputs[tree.feature[node]]
    if " == " in asked or examples.facts.get(asked) == "flag":
        test, yes, no = asked, high, low
    else:
        test, yes, no = f"{asked} <= {_threshold(tree.threshold[node])}", low, high
    return f"\n{indent}if: {_plain(test)}\n{indent}then:{yes}\n{indent}else:{no}"


def _threshold(threshold: float) -> str:
    """The shortest number that parts the same float32 values, which is how scikit-learn reads."""
    below = np.float32(threshold)
    below = below if float(below) <= threshold else np.nextafter(below, np.float32(-np.inf))
    above = np.nextafter(below, np.float32(np.inf))
    texts = (f"{(float(below) + float(above)) / 2:.{digits}g}" for digits in range(1, 18))
    return next(text for text in texts if float(below) <= float(text) < float(above))


def _plain(text: str) -> str:
    """Without quotes, where YAML would read it the same."""
    words = (
        text.replace(" <= ", " ").replace(" == ", " ").replace("'", "").replace(".", "").split(" ")
    )
    safe = words[0].isidentifier() and all(w.lstrip("-").replace("_", "").isalnum() for w in words)
    return (
        text
        if safe and text.lower() not in ("true", "false", "null")
        else json.dumps(text, ensure_ascii=False)
    )


def _nodes(tree: Any, votes: Array, choices: Array) -> Iterator[_Row]:
    waiting = [0]
    while waiting:
        node = waiting.pop()
        if tree.children_left[node] >= 0:
            waiting += [tree.children_right[node], tree.children_left[node]]
            yield tree.feature[node], 0, False, tree.threshold[node]
        else:
            given = np.flatnonzero(votes[node]).tolist() or [0]
            yield from ((LEAF, choices[n], n == given[-1], votes[node, n]) for n in given)


def _voting(model: Any) -> Iterator[_Row]:
    for each in getattr(model, "estimators_", [model]):
        yield from _nodes(each.tree_, each.tree_.value[:, 0], model.classes_)


def _boosted(model: Any) -> Iterator[_Row]:
    """With two classes there is one score, for the second."""
    anywhere, scored = (
        np.zeros((1, model.n_features_in_)),
        model.classes_[-model.estimators_.shape[1] :],
    )
    steps = np.sum(
        [[each.predict(anywhere)[0] for each in stage] for stage in model.estimators_], axis=0
    )
    starts = model.decision_function(anywhere).ravel() - model.learning_rate * steps
    # Every choice that it knows is lifted above any that it never saw.
    yield from ((LEAF, choice, True, 1e6) for choice in model.classes_)
    yield from ((LEAF, choice, True, start) for choice, start in zip(scored, starts, strict=True))
    for stage in model.estimators_:
        for choice, each in zip(scored, stage, strict=True):
            yield from _nodes(
                each.tree_, model.learning_rate * each.tree_.value[:, 0], np.array([choice])
            )

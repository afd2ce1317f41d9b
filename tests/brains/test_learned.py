import json
import random
from itertools import pairwise

import numpy as np
import pytest
from kinds import forest, lstm
from scipy.special import expit

import npcraft
from npcraft import Brain, InputError


@pytest.mark.parametrize(
    ("activation", "function"),
    [("relu", lambda x: x.clip(0)), ("tanh", np.tanh), ("logistic", expit)],
)
def test_weights_from_elsewhere_choose_as_numpy_does(activation, function):
    rng, sizes, names = np.random.default_rng(1), [5, 10, 7, 3], list("abcde")
    weights = [rng.normal(size=shape).astype("f4") for shape in pairwise(sizes)]
    biases = [rng.normal(0, 0.1, size).astype("f4") for size in sizes[1:]]
    character = npcraft.network_brain(
        weights, biases, inputs=names, facts=names, choices=list("xyz"), activation=activation
    ).spawn(1)
    for row in rng.normal(0, 3, (300, 5)):
        hidden = function(function(row @ weights[0] + biases[0]) @ weights[1] + biases[1])
        expected = "xyz"[np.argmax(hidden @ weights[2] + biases[2])]
        assert character.decide(dict(zip(names, row, strict=True)), 1) == expected


def test_an_lstm_remembers_as_the_textbook_one_does():
    written, rng = lstm(random.Random(1)), np.random.default_rng(1)
    (w, b), (v, c) = ((np.array(x["weights"]), x["biases"]) for x in written["layers"])
    character, output, cell, choices = Brain(json.dumps(written)).spawn(1), np.zeros(3), 0, ["none"]
    for p, q in rng.normal(size=(400, 2)):
        i, f, g, o = np.split(np.array([p, q, choices[-1] == "a", *output]) @ w + b, 4)
        cell = expit(f) * cell + expit(i) * np.tanh(g)
        output = expit(o) * np.tanh(cell)
        choices.append("abc"[np.argmax(output @ v + c)])
        assert character.decide({"p": p, "q": q, "r": 0}, 1) == choices[-1]
    assert len(set(choices)) > 2


def test_shapes_that_do_not_fit_and_damaged_forests_are_refused():
    with pytest.raises(InputError, match="needs 2 rows"):
        npcraft.network_brain(
            [np.ones((3, 2))], [np.ones(2)], inputs=["health", "reach"], choices=["idle", "attack"]
        )
    written = forest(random.Random(1))
    for damage in ({"forest": written["forest"][:-40]}, {"forest": "!"}, {"inputs": ["p"]}):
        with pytest.raises(InputError, match="damaged"):
            Brain(json.dumps(written | damage))

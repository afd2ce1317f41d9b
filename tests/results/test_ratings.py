import json

import numpy as np
import pytest
from scipy import optimize, special

import npcraft
from npcraft.results.ratings import rank, rate


def test_ratings_are_those_that_make_the_results_likeliest():
    wins = np.random.default_rng(1).integers(0, 300, (5, 5)) * (1 - np.eye(5))
    wins[:, 0] = 0

    def surprise(x):
        return -np.sum((wins + 0.5 - np.eye(5) / 2) * special.log_expit(x[:, None] - x))

    best = optimize.minimize(surprise, np.zeros(5)).x
    assert rate(wins) == pytest.approx((best - best.mean()) * 400 / np.log(10), abs=0.1)


def test_intervals_hold_the_true_ratings_about_95_times_in_100():
    rng, truth, held = np.random.default_rng(1), {"a": 100, "b": 0, "c": -100}, []
    gaps = np.subtract.outer(*[list(truth.values())] * 2)[..., None]
    for seed in range(100):
        first = np.where(rng.random((3, 3, 100)) < 1 / (1 + 10 ** (-gaps / 400)), 1, -1)
        results = np.stack([first, -first.swapaxes(0, 1)], axis=-1)
        found = rank(list(truth), results, results, "", seed)
        held += [a <= truth[n] <= b for n, (a, b) in zip(found.names, found.intervals, strict=True)]
    assert 0.9 < np.mean(held) < 0.99


def test_a_tournament_says_which_brains_cannot_be_told_apart(cli, page, in_tmp):
    npcraft.load_brain("veteran").renamed("<b>twin").save("twin.yaml")
    done = cli("tournament", "random", "veteran", "twin.yaml", "--battles", 200, "--json")
    result = json.loads(done.stdout)
    assert result["names"][2] == "random"
    assert [set(pair) for pair in result["too_close"]] == [{"veteran", "<b>twin"}]
    there, back = result["table"][0][2], result["table"][2][0]
    assert (there["wins"], there["wins"] + there["draws"] + there["losses"]) == (
        back["losses"],
        200,
    )
    page.goto((in_tmp / result["report"]).as_uri())
    assert "<b>twin" in page.get_by_text("cannot be told apart").inner_text()

"""The default search, on games whose best is known."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from npcraft import Brain
from npcraft.training import BayesianSearch
from npcraft.training.basis import Interactions
from npcraft.training.regression import Belief

pytestmark = pytest.mark.filterwarnings("error")


def brain_of(params=(), rules=0):
    lines = ["facts: [x]", "behaviours: [a, b, c]", "states: {a: , b: , c: }", "params:"]
    lines += [f"  p{n}: {{value: {value}, range: [0, 1]}}" for n, value in enumerate(params)]
    lines += ["on:", *(f"  - {{when: x == {n}, to: {{a: 1, b: 1, c: 1}}}}" for n in range(rules))]
    return Brain("\n".join(lines))


def searched(brain, play, plays, seed=1, **options):
    search, rng = BayesianSearch(brain, seed=seed, **options), np.random.default_rng(seed)
    while (plays := plays - search.seeds().size) >= 0:
        vectors, battles = search.ask()
        search.tell(np.transpose([play(vectors, rng) for _ in range(battles)]))
    return search.finalists()[0]


def test_it_finds_odds_whose_best_is_a_mix():
    pay = np.array([1.0, 0.6, 0.1, 0.2, 0.9, 0.7])

    def play(vectors, rng):
        return rng.normal(5 * (vectors @ pay - 0.8 * np.sum(vectors**2, axis=1)))

    found = searched(brain_of(rules=2), play, 1000, variety=0)
    rows = pay.reshape(2, 3)
    best = 1 / 3 + (rows - rows.mean(axis=1, keepdims=True)) / 1.6  # where the slopes are equal
    assert found == pytest.approx(best.ravel(), abs=0.08)


def test_it_finds_pure_odds_and_by_default_stops_at_a_third_of_the_written_ones():
    def play(vectors, rng):
        return rng.normal(2 * vectors[:, 1])

    assert searched(brain_of(rules=1), play, 500, variety=0) == pytest.approx([0, 1, 0], abs=0.01)
    assert searched(brain_of(rules=1), play, 500) == pytest.approx([1 / 9, 7 / 9, 1 / 9], abs=0.01)


@pytest.mark.parametrize("power", [1, 2])
def test_it_keeps_a_start_that_is_already_best(power):
    brain = brain_of([0.7, 0.25, 0.55, 0.85, 0.3, 0.45])

    def chance(vectors):
        return 0.6 * np.exp(-((np.linalg.norm(vectors - brain.vector, axis=1) / 0.5) ** power))

    def play(vectors, rng):
        return rng.random(len(vectors)) < chance(vectors)

    found = np.array([searched(brain, play, 1000, seed) for seed in range(8)])
    assert np.array_equal(found, np.tile(brain.vector, (8, 1))), chance(found)


def test_it_keeps_the_start_where_the_numbers_make_no_difference():
    brain = brain_of([0.1, 0.9, 0.2], rules=1)
    found = [searched(brain, lambda v, rng: rng.random(len(v)) < 0.5, 1000, n) for n in range(10)]
    assert sum(np.array_equal(vector, brain.vector) for vector in found) >= 9


@pytest.mark.parametrize("scale", [0, 1e-100, 1, 1e100])
def test_it_takes_scores_of_any_size_and_without_noise(scale):
    found = searched(brain_of([0.1, 0.9]), lambda v, _: -scale * np.sum((v - 0.4) ** 2, 1), 400)
    assert found == pytest.approx([0.4, 0.4] if scale else [0.1, 0.9], abs=0.03)


def test_it_improves_more_numbers_than_it_fits_together():
    best = np.random.default_rng(0).uniform(0.1, 0.9, 150)

    def loss(vectors):
        return np.sum((vectors - best) ** 2, axis=-1)

    brain = brain_of([0.5] * 150)
    found = searched(brain, lambda vectors, rng: rng.normal(-loss(vectors)), 3000)
    assert loss(found) < loss(brain.vector) / 4


def test_a_belief_equals_the_gaussian_process_of_its_prior():
    rng = np.random.default_rng(0)
    design, scores = rng.normal(size=(7, 12)), rng.normal(size=7)
    expected, variances = rng.normal(size=12), rng.uniform(0.01, 3, 12)
    belief = Belief.fitted(design.T @ design, design.T @ scores, expected, variances)
    shared = variances[:, None] * design.T
    gain = shared @ np.linalg.inv(design @ shared + np.eye(7))
    assert belief.mean == pytest.approx(expected + gain @ (scores - design @ expected))
    assert belief.covariance == pytest.approx(np.diag(variances) - gain @ shared.T)
    with_prior = multivariate_normal(design @ expected, design @ shared + np.eye(7)).logpdf(scores)
    assert belief.log_odds == pytest.approx(with_prior - norm.logpdf(scores).sum())


def test_the_quick_effect_of_one_group_equals_the_change_in_features():
    rng, layout = np.random.default_rng(0), brain_of([0.5] * 3, rules=2).layout
    point, centre, *others = rng.random((40, len(layout)))
    joint = Interactions(layout, centre, np.array(others), rng.random(len(layout)) / 9, rng)
    weights, levels = rng.normal(size=(len(joint.kinds), 2)), np.array(others[:4])
    quick = joint.changes(point, levels, weights)
    for group, effects in zip(layout.groups, quick, strict=True):
        moved = np.tile(point, (4, 1))
        moved[:, group.genes] = levels[:, group.genes]
        assert effects == pytest.approx((joint.at(moved) - joint.at(point[None])) @ weights)

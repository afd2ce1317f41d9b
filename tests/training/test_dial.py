import math
from types import SimpleNamespace

import numpy as np
import pytest

from npcraft.results import Tally
from npcraft.training.dial import Dial
from npcraft.training.stops import STRONGER

CURVES = {
    "even": lambda x: 0.1 + 0.8 * x,
    "late": lambda x: 0.01 + 0.9 * x**3,
    "steep": lambda x: 0.02 + 0.9 / (1 + math.exp(20 * (0.4 - x))),
}
TARGETS = (0.2, 0.5, 0.8)


def dial_over(curve, rng, rounded=lambda vector: vector):
    """From 0 to 1. Its ledger counts the battles."""

    def tally(vector, battles):
        ledger.spent += battles
        wins = int(rng.binomial(battles, curve(vector[0])))
        return Tally(wins=wins, losses=battles - wins)

    def stop(x):
        return SimpleNamespace(
            vector=np.array([x]), tally=tally([x], 40), towards=lambda goal: goal, lead=lambda _: 1
        )

    ledger = SimpleNamespace(tally=tally, layout=SimpleNamespace(rounded=rounded), spent=0)
    dial = Dial(ledger, stop(0.0))
    dial.extend(STRONGER, stop(1.0))
    return dial, ledger


@pytest.mark.parametrize("each", [150, 2500])
@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_the_fit_is_about_as_close_as_its_battles_allow(curve, each):
    rng = np.random.default_rng(1)
    fits = [dial_over(curve, rng)[0].fit(TARGETS, 3 * each) for _ in range(8)]
    errors = np.vectorize(curve)(np.array(fits)[..., 0]) - TARGETS
    assert np.sqrt(np.mean(errors**2)) < 1.2 * math.sqrt(0.25 / each)


@pytest.mark.parametrize(("target", "nearest"), [(0.36, 1 / 3), (0.6, 2 / 3)])
def test_where_the_win_rate_jumps_the_nearer_side_is_taken(target, nearest):
    for seed in range(5):
        dial, _ = dial_over(lambda x: x, np.random.default_rng(seed), lambda v: np.rint(3 * v) / 3)
        assert dial.fit([target], 3000) == [pytest.approx(nearest)]


def test_a_jump_right_beside_a_stop_does_not_hide_that_stop():
    for seed in range(6):
        dial, _ = dial_over(lambda x: 0.58 if x > 1e-4 else 0.49, np.random.default_rng(seed))
        assert dial.fit([0.5], 30_000)[0] <= 1e-4


def test_a_target_past_the_end_gets_that_end_and_few_battles():
    dial, ledger = dial_over(lambda x: 0.1 + 0.4 * x, np.random.default_rng(1))
    assert dial.fit([0.8], 5000) == [1]
    assert ledger.spent < 200

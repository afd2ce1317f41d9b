import math
from types import SimpleNamespace

import numpy as np
import pytest

from npcraft.results import Tally
from npcraft.training.dial import STRONGER, Dial

CURVES = {
    "even": lambda x: 0.1 + 0.8 * x,
    "late": lambda x: 0.01 + 0.9 * x**3,
    "steep": lambda x: 0.02 + 0.9 / (1 + math.exp(20 * (0.4 - x))),
}


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_the_fit_is_about_as_close_as_its_battles_allow(curve):
    rng = np.random.default_rng(1)

    def tally(vector, battles):
        wins = int(rng.binomial(battles, curve(vector[0])))
        return Tally(wins=wins, losses=battles - wins)

    brain = SimpleNamespace(layout=SimpleNamespace(rounded=lambda vector: vector))
    dial = Dial(SimpleNamespace(tally=tally, brain=brain), np.zeros(1), 200)
    dial.extend(STRONGER, np.ones(1))
    errors = [curve(dial.fit(target, 2500)[0]) - target for target in (0.2, 0.5, 0.8) * 15]
    assert np.sqrt(np.mean(np.square(errors))) < 2 * math.sqrt(0.25 / 2500)

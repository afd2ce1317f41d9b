import pytest

GAME = """
import random
from rules import PAYOFF

def play(brain, seed):
    print("chatter without a newline", end="")
    character = brain.spawn(seed)
    return PAYOFF[character.decide({"x": 1}, 1)] + random.gauss(0, 1) - abs(brain.params["p"] - 3)
"""

BRAIN = """
facts: [x]
behaviours: [wait, good, bad]
params: {p: {value: 1, range: [0, 10]}}
states: {wait: {on: [{when: x, to: {good: 0.5, bad: 0.5}}]}, good: , bad: }
"""


@pytest.fixture
def project(in_tmp, command):
    """A brain, and a game in two files whose best brain is known."""
    (in_tmp / "game.py").write_text(GAME)
    (in_tmp / "rules.py").write_text("PAYOFF = {'good': 2, 'bad': -2}")
    (in_tmp / "brain.yaml").write_text(BRAIN)
    return in_tmp

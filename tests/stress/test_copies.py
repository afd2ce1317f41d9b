"""What holds compiled code carries on the same in a copy, and in another process."""

import copy
import subprocess
import sys
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

import npcraft
from npcraft import boards
from npcraft.rl import ArenaEnv, ArenaVectorEnv

OWN_GAME = Path(__file__).parents[2] / "examples/boxes.py"
ELSEWHERE = "import pickle, sys; f, x = pickle.load(sys.stdin.buffer); print(f(x))"


def battle():
    begun = npcraft.Battle("ruins", "rules", "captain", seed=1, record=True)
    begun.characters[0].controller = lambda me: "attack" if me.facts["in_reach"] else "navigate"
    for _ in range(25):
        begun.step()
    return begun


def begun(env):
    env.reset(seed=1)
    return env


def cases():
    """The functions are local, so that they are sent whole."""

    def fight(battle):
        battle.characters[1].controller = "retreat"
        return battle.run(), [c.position for c in battle.characters], len(battle.replay().frames)

    def act(env):
        return [env.step(dict.fromkeys(env.agents, 1))[0] for _ in range(20)][-1]

    def act_together(env):
        return sum(env.step(np.ones((3, 5), int))[0] for _ in range(200)).tolist()

    def play_out(game):
        return game.random_games(50, seed=1)

    return {
        "battle": (battle, fight),
        "environment": (lambda: begun(ArenaEnv()), act),
        "vector environment": (lambda: begun(ArenaVectorEnv(3)), act_together),
        "stock game": (lambda: boards.load_game("connect4"), play_out),
        "own game": (lambda: boards.load_game(OWN_GAME), play_out),
    }


@pytest.mark.parametrize(("make", "use"), cases().values(), ids=cases())
def test_it_carries_on_as_the_original_does(make, use):
    original = make()
    twin, sent = copy.deepcopy(original), cloudpickle.dumps((use, original))
    there = subprocess.run([sys.executable, "-c", ELSEWHERE], input=sent, capture_output=True)
    assert there.returncode == 0, there.stderr
    assert str(use(twin)) == str(use(original)) == there.stdout.decode().strip()

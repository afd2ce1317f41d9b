import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import npcraft
from npcraft import InputError
from npcraft.rl import ArenaEnv, ArenaVectorEnv


@pytest.mark.parametrize("options", [{}, {"against": "rules", "scenario": "warband:random"}])
def test_pettingzoos_own_tests_pass(options):
    parallel_api_test(ArenaEnv(**options), num_cycles=700)
    parallel_seed_test(lambda: ArenaEnv(**options))


def charge(env, observations):
    in_reach = observations[..., env.facts.index("in_reach")]
    return np.where(in_reach, env.behaviours.index("attack"), env.behaviours.index("navigate"))


def test_each_environment_plays_the_battle_that_a_brain_would():
    env = ArenaVectorEnv(6, "ruins")
    observations, _ = env.reset(seed=5)
    assert observations in env.observation_space
    brain = npcraft.Brain(
        "{game: arena, choices: [attack, navigate], ask: {if: "
        "in_reach, then: attack, else: navigate}}"
    )
    seeds = np.random.default_rng(5).integers(2**52, size=6).tolist()
    battles = dict(enumerate(npcraft.Battle("ruins", brain, "rules", seed=seed) for seed in seeds))
    totals = np.zeros(6)
    while battles:
        observations, rewards, ended, cut, info = env.step(charge(env, observations))
        totals += rewards
        for number, battle in list(battles.items()):
            battle.step()
            health = observations[number, :, env.facts.index("health")]
            assert health * 100 == pytest.approx([c.health for c in battle.team(0)], rel=1e-6)
            assert (ended[number] or cut[number]) == battle.over
            if battle.over:
                assert info["won"][number] == (battle.winner == 0)
                bonus = {0: 1, 1: -1, None: 0}[battle.winner]
                assert totals[number] == pytest.approx(battles.pop(number).score() / 500 + bonus)
    again = env.step(charge(env, observations))
    assert again[4]["alive"][ended | cut].all()
    assert not again[1][ended | cut].any()


def test_wrong_actions_are_refused():
    env = ArenaVectorEnv(2)
    with pytest.raises(InputError, match="reset"):
        env.step(np.zeros((2, 5), int))
    env.reset(seed=1)
    for actions in (np.full((2, 5), 4), np.zeros((2, 4), int), np.zeros((2, 5))):
        with pytest.raises(InputError, match="whole numbers below 4"):
            env.step(actions)

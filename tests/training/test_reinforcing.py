import json

import numpy as np
import pytest

import npcraft
from npcraft import InputError
from npcraft.arena import Arena

QUICK = {"scenario": "warband:duel", "test_battles": 300, "seed": 1}


@pytest.mark.parametrize("shape", [["--hidden", 4], ["--lstm", 4]])
def test_a_network_learns_to_fight_from_nothing(shape, cli, in_tmp):
    options = ["--scenario", "warband:duel", "--battles", 30_000, "--test-battles", 400]
    small = ["--population", 64, "--battles-each", 1, "--past-versions", 0]
    done = cli("reinforce", *shape, *options, *small, "--seed", 1, "--json")
    result = json.loads(done.stdout)
    assert result["interval"][0] > result["start_win_rate"] + 0.1
    assert npcraft.load_brain(result["best"]).kind == "network"
    assert (in_tmp / result["report"]).exists()


def test_past_versions_join_the_opponents_and_a_resumed_run_agrees(tmp_path, monkeypatch):
    settings, met = (
        QUICK | {"hidden": [2], "population": 4, "battles_each": 4, "battles": 1400},
        set(),
    )
    play = Arena.play

    def watched(arena, batch):
        met.update(batch.opponents[n].kind for n in batch.opponent)
        return play(arena, batch)

    def interrupt(now):
        if now.generation == 60:
            raise KeyboardInterrupt

    monkeypatch.setattr(Arena, "play", watched)
    whole = npcraft.reinforce(**settings, workers=1)
    assert met == {"machine", "network"}
    assert [name for name, _ in whole.by_opponent] == ["rules"]
    with pytest.raises(KeyboardInterrupt):
        npcraft.reinforce(**settings, out=tmp_path, on_progress=interrupt)
    resumed = npcraft.reinforce(out=tmp_path, resume=True)
    assert (resumed.best.text, resumed.tally) == (whole.best.text, whole.tally)
    with npcraft.open_run(tmp_path) as run:
        assert np.array_equal(run.brain(70, 3).vector, run.generation(70).vectors[3])


def test_a_network_is_improved_in_a_game_of_ones_own():
    brain = npcraft.network_brain(
        [np.zeros((1, 2))], [np.zeros(2)], inputs=["x"], facts=["x"], choices=["left", "right"]
    )

    def play(brain, seed):
        paddle, spots = brain.spawn(seed), np.random.default_rng(seed).normal(size=9)
        return sum((paddle.decide({"x": x}, 1) == "right") == (x > 0) for x in spots) - 7.5

    result = npcraft.reinforce(brain, play, battles=2000, seed=1, workers=1)
    assert result.start_tally.win_rate < 0.1 < 0.8 < result.win_rate
    with pytest.raises(InputError, match="not a network"):
        npcraft.reinforce("rules")

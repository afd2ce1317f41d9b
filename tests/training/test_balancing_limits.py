"""Levels and personalities are still the author's character, alone or in a cast."""

import json
from pathlib import Path

import numpy as np
import pytest

import npcraft
from npcraft import Brain, InputError, load_brain
from npcraft.brains.games import Outcomes
from npcraft.training.calibration import calibrate, least_battles
from npcraft.training.ledger import Ledger
from npcraft.training.personalities import find_personalities
from npcraft.training.trials import Trials

THUG = """
facts: [x]
behaviours: [left, right, slam]
params:
  punches: {value: 2, range: [1, 4], whole: true}
states: {left: , right: , slam: }
on: {when: x, to: {left: 1, right: 1, slam: SLAM}}
"""
GAME = """
def play(brains, seed):
    import random
    dice, score = random.Random(seed), -3.5
    for brain in brains.values() if isinstance(brains, dict) else [brains]:
        mind = brain.spawn(seed)
        for turn in range(6):
            score += {"slam": 1.5, "left": 0.3}.get(mind.decide({"x": turn % 2}, 1), 0)
    return score + dice.gauss(0, 1)
"""


def thug(slam="1", more=""):
    return Brain(THUG.replace("SLAM", slam) + more)


class Brawl:
    """Slams win. Time is spent about as the odds say."""

    def play(self, batch):
        punches, *odds = batch.vectors[batch.candidate].T
        luck = np.array([np.random.default_rng(seed).random(4) for seed in batch.seeds]).T
        scores = odds[2] + 0.02 * punches - luck[0]
        seconds = dict(zip(("left", "right", "slam"), odds * (1 + luck[1:]), strict=True))
        return Outcomes(scores, np.sign(scores).astype(int), seconds)


def levels(brain, battles=4000, **options):
    ledger = Ledger(Trials(Brawl(), brain, (), 1), battles, None, **options)
    result = calibrate(ledger, {"low": 0, "high": 1}, lambda vector, _: brain.with_vector(vector))
    assert result.battles <= battles
    return result


def slams(result):
    return [level.brain.vector[3] for level in result.levels.values()]


@pytest.mark.parametrize(
    ("slam", "options", "least", "most"),
    [
        ("1", {}, 1 / 9, 7 / 9),
        ("1", {"variety": 0}, 0, 1),
        ("{value: 1, range: [25%, 50%]}", {"variety": 0}, 0.25, 0.5),
    ],
)
def test_levels_go_as_far_as_variety_and_ranges_allow(slam, options, least, most):
    result = levels(thug(slam), **options)
    low, high = slams(result)
    assert least <= low < least + 0.1
    assert most - 0.1 < high <= most
    assert all(level.brain.vector[0].is_integer() for level in result.levels.values())


def test_levels_keep_their_shares_of_time():
    result = levels(thug(more="time_shares: {slam: [20%, 55%]}"), variety=0)
    low, high = slams(result)
    assert 0.19 <= low < 0.3
    assert 0.4 < high <= 0.56
    assert not any(level.unkept for level in result.levels.values())


def test_a_share_of_time_that_the_author_breaks_is_mended():
    result = levels(thug(more="time_shares: {left: 50%}"))
    assert all(level.shares["left"] > 0.49 for level in result.levels.values())


def test_a_share_of_time_that_cannot_be_kept_is_reported():
    result = levels(thug("{value: 1, range: [0, 40%]}", "time_shares: {slam: 70%}"))
    assert all(level.unkept for level in result.levels.values())
    assert "of the time, where time_shares asks for at least 70%." in result.notes[-2]


def test_the_least_battles_are_enough_to_stay_within_them():
    brain = thug(more="time_shares: {left: 50%, slam: [20%, 30%]}")
    assert levels(brain, least_battles(brain, 2)).levels["low"].tally.battles > 0


def test_personalities_keep_variety_and_shares_of_time():
    brain = thug(more="time_shares: {left: 25%}")
    ledger = Ledger(Trials(Brawl(), brain, (), 1), 40_000, None)
    result = find_personalities(ledger, 2, 0.3, lambda vector, _: brain.with_vector(vector))
    assert result.battles <= 40_000
    assert result.difference > 0.1
    for each in result.found:
        assert each.brain.vector[1:].min() >= 1 / 9
        assert (each.shares["left"] > 0.24, each.unkept) == (True, ())


def test_shares_of_time_need_a_game_that_reports_time(in_tmp):
    with pytest.raises(InputError, match="no time in any behaviour, which time_shares needs"):
        npcraft.calibrate(thug(more="time_shares: {left: 25%}"), lambda brain, seed: 1, workers=1)


def test_a_cast_gets_a_folder_for_each_level(cli, in_tmp, page):
    Path("game.py").write_text(GAME)
    for role in ("thug", "boss"):
        thug().save(f"{role}.yaml")
    line = "calibrate thug.yaml boss.yaml --game game.py:play --workers 1 --seed 1 --out o --json"
    result = json.loads(cli(*line.split()).stdout)
    assert result["battles"] <= 2000
    rates = [level["win_rate"] for level in result["levels"].values()]
    assert rates == pytest.approx([0.2, 0.5, 0.8], abs=0.12)
    assert result["levels"]["easy"]["file"] == str(Path("o/easy"))
    assert sorted(path.name for path in Path("o/hard").iterdir()) == ["boss.yaml", "thug.yaml"]
    page.goto((in_tmp / "o/report.html").as_uri())
    assert page.locator(".bar").count() == page.locator("svg.diagram").count() == 6
    Path("o/report.html").unlink()
    assert "thug.yaml: already exists" in cli(*line.split()).stderr


def test_levels_are_named_after_the_file_and_take_variety(cli, in_tmp):
    Path("game.py").write_text(GAME)
    thug().save("thug.yaml")
    line = "calibrate thug.yaml --game game.py:play --workers 1 --seed 1 --out o --levels hard=0.9"
    assert "out of reach" in cli(*line.split(), "--variety", "90%", "--battles", 600).stdout
    hard = load_brain("o/hard.yaml")
    assert hard.name == "thug-hard"
    assert hard.vector[hard.layout.is_odds].min() >= 0.3
    assert "--variety is a share" in cli(*line.split(), "--variety", "3").stderr

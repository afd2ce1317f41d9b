"""Most of these use a game whose win rate is a known function of the brain's numbers."""

import itertools
import json

import numpy as np
import pytest

import npcraft
from npcraft import Brain, InputError, load_brain
from npcraft.brains.games import Outcomes
from npcraft.training.calibration import calibrate
from npcraft.training.ledger import Ledger
from npcraft.training.trials import Trials

BRAIN = Brain("""
facts: [x]
behaviours: [a, b]
params:
  accuracy: {value: 0.6, range: [0, 1], handicap: true}
  cunning: {value: 0.5, range: [0, 1]}
states: {a: , b: }
""")
THREE = {"easy": 0.2, "normal": 0.5, "hard": 0.8}


class Formula:
    def __init__(self, chance):
        self.chance, self.battles = chance, 0

    def play(self, batch):
        self.battles += len(batch.seeds)
        luck = (batch.seeds.astype(np.uint64) * 0x9E3779B97F4A7C15) ^ 0xD6E8FEB86659FD93
        luck = ((luck ^ luck >> 32) * 0xD6E8FEB86659FD93 >> 11) / 2**53
        scores = self.chance(*batch.vectors[batch.candidate].T) - luck
        return Outcomes(scores, np.sign(scores).astype(int), {})


def levels(chance, targets, battles=36_000, seed=1, on_progress=None):
    game = Formula(chance)
    ledger = Ledger(Trials(game, BRAIN, (), seed), battles, on_progress)
    result = calibrate(ledger, targets, lambda vector, _: BRAIN.with_vector(vector))
    assert game.battles == result.battles <= battles
    return result


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "chance",
    [
        lambda accuracy, _: accuracy,
        lambda accuracy, _: 1 - accuracy**4,
        lambda accuracy, _: (1 + np.tanh(30 * (accuracy - 0.2))) / 2,
    ],
    ids=["straight", "falling", "steep"],
)
def test_levels_truly_win_at_their_targets_by_handicaps_alone(chance, seed):
    for level in levels(chance, THREE, seed=seed).levels.values():
        assert chance(*level.brain.vector) == pytest.approx(level.target, abs=0.03)
        assert level.brain.params["cunning"] == 0.5


def test_other_numbers_move_only_once_handicaps_are_used_up_and_the_reach_is_reported():
    def chance(accuracy, cunning):
        return 0.1 + 0.3 * accuracy + 0.4 * cunning

    result = levels(chance, {"near": 0.55, "far": 0.72, "beyond": 0.95})
    near, far, beyond = result.levels.values()
    assert (near.status, near.brain.params["cunning"]) == ("reached", 0.5)
    assert (far.status, far.brain.params["accuracy"]) == ("reached", 1)
    assert beyond.status == "out of reach"
    assert result.reachable == pytest.approx((0.1, 0.8), abs=0.04)


def test_a_win_rate_that_jumps_past_the_target_is_not_called_reached():
    result = levels(lambda accuracy, _: np.where(accuracy > 0.3, 0.9, 0.1), {"half": 0.5})
    assert result.levels["half"].status == "missed"


@pytest.mark.parametrize("battles", [350, 1000])
def test_a_small_cap_is_kept_and_shows_in_the_interval(battles):
    result = levels(lambda accuracy, c: accuracy * c, {"a": 0.2, "b": 0.5, "c": 0.8}, battles)
    assert all(np.ptp(level.tally.interval) > 0.1 for level in result.levels.values())


def test_2000_battles_come_close_and_say_how_close():
    def chance(accuracy, _):
        return 1 - accuracy**4

    found = [
        level for seed in range(8) for level in levels(chance, THREE, 2000, seed).levels.values()
    ]
    errors = np.array([abs(chance(*level.brain.vector) - level.target) for level in found])
    assert errors.mean() < 0.025
    assert np.mean(errors <= [level.within for level in found]) >= 0.95


def test_progress_comes_in_small_steps():
    done = [0]
    levels(lambda accuracy, _: accuracy, THREE, 2000, on_progress=lambda n, cap: done.append(n))
    assert 0 < min(np.diff(done)) <= max(np.diff(done)) <= 50
    assert done[-1] > 1990


@pytest.mark.parametrize("seed", range(4))
def test_numbers_that_hardly_matter_are_said_to_and_left_as_written(seed):
    result = levels(lambda a, c: 0.5 + 0.01 * np.sin(1e4 * (a + c)), THREE, 2000, seed)
    assert not result.numbers_matter
    assert "hardly matter" in result.notes[0]
    assert "ithin reach" not in " ".join(result.notes)
    assert {level.brain.text for level in result.levels.values()} == {BRAIN.text}
    assert result.levels["easy"].status == result.levels["hard"].status == "out of reach"


def test_three_levels_of_veteran_hold_up_in_battles_of_their_own(cli, in_tmp):
    done = cli(
        "calibrate",
        "veteran",
        "--levels",
        "easy=20%, normal=0.5,hard=.8",
        "--out",
        "o",
        "--seed",
        1,
        "--json",
    )
    for name, level in json.loads(done.stdout)["levels"].items():
        assert level["status"] == "reached"
        match = npcraft.battle(f"o/{name}.yaml", "veteran", battles=6000, seed=99)
        assert match.win_rate == pytest.approx(level["target"], abs=0.03)
    easy, veteran = load_brain("o/easy.yaml"), load_brain("veteran")
    slowed = veteran.with_reaction_time(1.5).vector
    assert easy.params == veteran.params
    assert "reaction_time: {value: 1.5," in easy.text
    assert np.abs(easy.vector - slowed)[easy.layout.is_odds].max() < 0.3
    assert "reaction_time" not in load_brain("o/hard.yaml").text
    assert "already exists" in cli("calibrate", "veteran", "--out", "o").stderr


def test_personalities_are_equally_strong_and_spend_their_time_differently(cli, in_tmp, page):
    line = "personalities veteran --count 3 --win-rate 0.4 --battles 120000 --out o --seed 1 --json"
    result = json.loads(cli(*line.split()).stdout)
    assert result["battles"] <= 120_000
    shares = []
    for number, each in enumerate(result["personalities"]):
        match = npcraft.battle(each["file"], "veteran", battles=3000, seed=99, csv=f"{number}.csv")
        assert match.win_rate == pytest.approx(0.4, abs=0.05)
        shares.append(
            np.loadtxt(f"{number}.csv", delimiter=",", skiprows=1, usecols=range(8, 13))[::2].mean(
                0
            )
        )
    assert len(shares) == 3
    assert min(np.abs(a - b).sum() / 2 for a, b in itertools.combinations(shares, 2)) > 0.15
    page.goto((in_tmp / "o/report.html").as_uri())
    assert page.locator(".bar").count() == page.locator("svg.diagram").count() == 3


@pytest.mark.parametrize(
    "levels", ["", "easy", "easy=0,2", "easy=20", "a=0.1,A=0.2", "../x=0.5", {"easy": float("nan")}]
)
def test_bad_levels_are_refused(levels):
    with pytest.raises(InputError):
        npcraft.calibrate("veteran", levels=levels)


def test_personalities_need_a_game_that_uses_its_characters(in_tmp):
    with pytest.raises(InputError, match="no time in any behaviour"):
        npcraft.personalities(BRAIN, lambda brain, seed: 1.0, battles=2000)

"""What `evolve` keeps of the author's character in a user's game, and says of it."""

import json
import subprocess

import numpy as np
import pytest

import npcraft
from npcraft import Brain, InputError

THUG = """\
facts: []
behaviours: [wait, left, right, slam]
params:
  punches: {value: 2, range: [1, 8], whole: true}
  hat: {value: 0.5, range: [0, 1]}
states:
  wait: {on: {when: true, to: {left: 1, right: 1, slam: 1}}}
  left: {on: {event: done, to: wait}}
  right: {on: {event: done, to: wait}}
  slam: {on: {event: done, to: wait}}
"""
QUICK = {"battles": 700, "test_battles": 300, "seed": 1}


@pytest.fixture
def brawl():
    def play(brain, seed):
        """Slams hurt most, and five punches in a row are best."""
        thug, damage = brain.spawn(seed), 0
        for _ in range(20):
            damage += {"wait": 0, "left": 0.5, "right": 0.5, "slam": 1}[thug.decide({}, 0.1)]
            thug.finish()
        return (
            damage
            - 9
            - 0.3 * abs(brain.params["punches"] - 5)
            + np.random.default_rng(seed).normal()
        )

    return play


def test_by_default_every_move_survives_and_the_cost_is_reported(brawl, in_tmp):
    (in_tmp / "thug.yaml").write_text(THUG)
    result = npcraft.evolve("thug.yaml", brawl, out="run", **QUICK)
    best = npcraft.load_brain("run/best.yaml")
    assert (best.name, best.params["punches"], result.kept_start) == ("thug", 5, False)
    assert best.vector[2:] == pytest.approx([1 / 9, 1 / 9, 7 / 9], abs=0.003)
    assert best.vector[2:].min() >= 1 / 9
    assert result.shares["slam"] > 2 * result.start_shares["slam"]
    assert result.variety_cost == result.without_variety.win_rate - result.win_rate > 0
    assert [c.name for c in result.changes if c.mattered] == ["wait: when True", "punches"]
    page = (in_tmp / "run/report.html").read_text(encoding="utf-8")
    assert all(t in page for t in ("Variety cost about", "spends its time", "numbers mattered"))


@pytest.mark.parametrize("lifted", [{"variety": 0}, {"from_random": True}])
def test_variety_can_be_lifted(brawl, lifted):
    result = npcraft.evolve(Brain(THUG), brawl, **QUICK | lifted | {"test_battles": 10})
    assert (result.best.vector[4], result.without_variety) == (1, None)


@pytest.mark.parametrize("method", ["bayes", "cma"])
def test_a_share_of_time_is_kept_and_the_run_resumes(brawl, method, tmp_path):
    def stop(progress):
        if progress.generation == 9:
            raise KeyboardInterrupt

    brain = Brain(THUG + "time_shares: {left: 25%, right: [5%, 10%]}\n")
    asked = QUICK | {"battles": 1500, "variety": 0, "method": method}
    result = npcraft.evolve(brain, brawl, **asked)
    assert result.shares["left"] >= 0.24
    assert result.shares["right"] >= 0.04
    assert result.shares["slam"] > 0.12 or method == "cma"  # of the 20% that are left
    assert result.unkept == ()
    with pytest.raises(KeyboardInterrupt):
        npcraft.evolve(brain, brawl, out=tmp_path, on_progress=stop, **asked)
    assert npcraft.evolve(play=brawl, out=tmp_path, resume=True).best.text == result.best.text


def test_a_share_of_time_that_cannot_be_kept_is_named(brawl):
    result = npcraft.evolve(Brain(THUG + "time_shares: {wait: 90%}\n"), brawl, **QUICK)
    assert "wait takes" in result.notes[0]


def test_the_command_says_when_it_keeps_the_start(in_tmp, command):
    (in_tmp / "thug.yaml").write_text(THUG)
    (in_tmp / "luck.py").write_text("def play(brain, seed):\n    return seed % 7 < 4\n")
    line = [*command, "evolve", "thug.yaml", "--game", "luck.py:play", "--battles", "200"]
    assert "numbers are kept" in subprocess.check_output(line, text=True)
    answer = json.loads(subprocess.check_output([*line, "--variety", "25%", "--json"]))
    assert answer["kept_start"] is True
    assert np.array_equal(npcraft.load_brain(answer["best"]).vector, Brain(THUG).vector)


def test_several_brains_are_tuned_against_one_score(brawl, tmp_path):
    def level(brains, seed):
        return brawl(brains["boss"], seed) - brawl(brains["minion"], seed + 1)

    cast, told = {"boss": Brain(THUG), "minion": Brain(THUG)}, []
    result = npcraft.evolve(
        cast, level, out=tmp_path, on_battles=lambda *now: told.append(now), **QUICK
    )
    boss, minion = (npcraft.load_brain(tmp_path / f"best/{role}.yaml") for role in cast)
    assert boss.vector[4] > 0.7 > 0.2 > minion.vector[4]
    assert result.shares["boss: slam"] > 0.35
    assert told == sorted(told, key=lambda now: now[0])
    assert result.battles + 600 <= told[-1][0] <= told[-1][1]
    assert npcraft.evolve(cast, level, out=tmp_path, resume=True).tally == result.tally
    with pytest.raises(InputError, match="cast cannot"):
        npcraft.evolve(cast, level, league=True)

import re

import numpy as np
import pytest

import npcraft
from npcraft import Brain, InputError, open_run
from npcraft.arena.library import stock
from npcraft.training.searching import best_battle

SMALL = {"battles": 5000, "test_battles": 20, "seed": 2}
HAND = Brain("""
name: hand
facts: []
behaviours: [wait, rock, paper, scissors]
states: {wait: {on: {when: true, to: {rock: 80%, paper: 10%, scissors: 10%}}}, rock: , paper: ,
  scissors: }
""")


@pytest.fixture
def throw():
    def play(brain, seed, opponent):
        """Nine rounds of rock, paper, scissors."""
        rng = np.random.default_rng(seed)
        own, other = (rng.choice(3, 9, p=each.vector) for each in (brain, opponent))
        return float(np.sum((own - other + 1) % 3 - 1))

    return play


def test_the_default_run_beats_every_stock_brain_and_is_hard_to_exploit(tmp_path):
    result = npcraft.evolve(seed=1, out=tmp_path, test_battles=200)
    names, tallies = zip(*result.by_opponent, strict=True)
    assert sorted(names) == sorted(stock("brain"))
    assert [t.win_rate for t in tallies] == sorted(t.win_rate for t in tallies)
    assert result.battles <= 250_000
    for name in names:
        battles = 5000 if name in names[:4] else 200
        assert npcraft.battle(result.best, name, battles=battles, seed=5).win_rate > 0.5, name
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert tuple(re.findall(r"<tr><td>(\w+)<td>\d+<td>\d+<td>\d+<", page)) == names
    assert npcraft.evolve(against=result.best, battles=10_000, seed=9).win_rate <= 0.6


def test_against_alone_means_those_opponents_and_league_adds_to_them():
    alone = npcraft.evolve(against=["veteran", "kiter"], **SMALL | {"battles": 200})
    assert [name for name, _ in alone.by_opponent] == ["veteran", "kiter"]
    mine = npcraft.load_brain("kiter").renamed("mine")
    both = npcraft.evolve(against=[mine, "veteran"], league=True, **SMALL | {"battles": 200})
    assert sorted(name for name, _ in both.by_opponent) == sorted(["mine", *stock("brain")])


def test_a_league_resumes_exactly_and_its_battles_can_be_played_again(tmp_path):
    def stop(progress):
        if progress.battles > 2500:
            raise KeyboardInterrupt

    asked = SMALL | {"against": "kiter", "league": True}
    whole = npcraft.evolve(out=tmp_path / "whole", workers=1, **asked)
    with pytest.raises(KeyboardInterrupt):
        npcraft.evolve(out=tmp_path / "broken", on_progress=stop, **asked)
    resumed = npcraft.evolve(out=tmp_path / "broken", resume=True, workers=3, **asked)
    assert (resumed.best.text, resumed.battles) == (whole.best.text, whole.battles)
    with open_run(tmp_path / "broken") as run:
        assert run.note("season 2")
        for number in (3, len(run) - 2, len(run) - 1):
            scores = run.generation(number).scores
            brain, opponent, seed = best_battle(run, number)
            battle = npcraft.Battle("skirmish", brain, opponent, seed=seed)
            battle.run()
            assert battle.score() == scores[scores.mean(axis=1).argmax()].max()


def test_in_a_users_game_a_league_keeps_a_brain_from_being_one_sided(throw, tmp_path):
    asked = {"against": HAND, "variety": 0, "battles": 1500, "test_battles": 20, "seed": 1}
    assert npcraft.evolve(HAND, throw, **asked).best.vector[1] > 0.95
    assert npcraft.evolve(HAND, throw, league=True, out=tmp_path, **asked).best.vector.max() < 0.9
    with open_run(tmp_path) as run:
        assert run.generation(20).favourite.argmax() == 1  # paper, which scissors exploit
        assert np.argmax(run.note("season 0")["exploiter"]) == 2


def test_a_league_needs_a_game_with_an_opponent():
    with pytest.raises(InputError, match="takes no 'opponent'"):
        npcraft.evolve(HAND, lambda brain, seed: 0, league=True)

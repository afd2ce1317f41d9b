import contextlib
import signal
import sqlite3
import subprocess
import time

import numpy as np
import pytest

import npcraft
from npcraft import Brain, InputError, load_brain, open_run
from npcraft.arena import Arena
from npcraft.seeds import Purpose, battle_seeds

QUICK = {"battles": 1500, "test_battles": 100, "seed": 3, "against": "veteran"}


def everything(folder):
    with open_run(folder) as run:
        generations = [[np.asarray(part).tobytes() for part in generation] for generation in run]
    return generations, [
        (folder / n).read_text() for n in ("best.yaml", "history.csv", "report.html")
    ]


def stop_at(generation):
    def watch(progress):
        if progress.generation == generation:
            raise KeyboardInterrupt

    return watch


def test_from_random_odds_a_run_beats_veteran_and_every_single_behaviour():
    result = npcraft.evolve(against="veteran", battles=10_000, seed=1)
    assert result.start_tally.win_rate < 0.2
    assert result.battles <= 10_000
    again = npcraft.battle(Brain(result.best.text), "veteran", battles=4000, seed=77)
    assert again.win_rate == pytest.approx(result.win_rate, abs=0.03)
    singles = [npcraft.battle(name, "veteran", seed=1).win_rate for name in ("kiter", "berserker")]
    assert again.interval[0] > max(0.5, *singles)


@pytest.mark.parametrize("method", ["bayes", "cma", "ga", "random"])
def test_a_resumed_run_on_other_workers_equals_an_uninterrupted_one(tmp_path, method):
    asked = QUICK | {"method": method, "against": ["veteran", "random"]}
    npcraft.evolve(out=tmp_path / "whole", workers=1, **asked)
    with pytest.raises(KeyboardInterrupt):
        npcraft.evolve(out=tmp_path / "broken", on_progress=stop_at(2), **asked)
    npcraft.evolve(out=tmp_path / "broken", resume=True, workers=3)
    assert everything(tmp_path / "broken") == everything(tmp_path / "whole")


def stored_generations(folder):
    with contextlib.suppress(InputError), open_run(folder) as run:
        return len(run)
    return 0


def test_a_run_that_is_killed_again_and_again_ends_as_if_it_never_was(tmp_path, command):
    npcraft.evolve(out=tmp_path / "whole", battles=30_000, test_battles=100, seed=3)
    folder = tmp_path / "killed"
    options = ["--battles", "30000", "--test-battles", "100", "--seed", "3", "--resume"]
    line = [*command, "evolve", "--out", folder, *options]
    for how in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        wanted = stored_generations(folder) + 15
        with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
            while (seen := stored_generations(folder)) < wanted:
                assert process.poll() is None
                time.sleep(0.01)
            process.send_signal(how)
            said = process.communicate()[1]
        assert stored_generations(folder) >= seen
        if how == signal.SIGINT:
            assert (process.returncode, "--resume" in said, "Traceback" in said) == (
                130,
                True,
                False,
            )
    subprocess.run(line, check=True, capture_output=True)
    assert everything(folder) == everything(tmp_path / "whole")


def test_a_larger_budget_carries_a_finished_run_on(tmp_path):
    npcraft.evolve(out=tmp_path / "whole", **QUICK | {"battles": 3000})
    npcraft.evolve(out=tmp_path / "longer", **QUICK)
    npcraft.evolve(out=tmp_path / "longer", resume=True, battles=3000)
    assert everything(tmp_path / "longer") == everything(tmp_path / "whole")


def test_a_run_holds_its_own_brain_scenario_and_map(in_tmp):
    npcraft.new_brain("machine", "mine.yaml")
    (in_tmp / "yard.txt").write_text("A.......\nA..##..B\n.......B")
    (in_tmp / "yard.yaml").write_text(
        "map: yard.txt\nteams: [{size: 2, spawn: A}, {size: 2, spawn: B}]"
    )
    whole = npcraft.evolve("mine.yaml", scenario="yard.yaml", **QUICK)
    with pytest.raises(KeyboardInterrupt):
        npcraft.evolve(
            "mine.yaml", scenario="yard.yaml", out="run", on_progress=stop_at(1), **QUICK
        )
    for name in ("mine.yaml", "yard.txt", "yard.yaml"):
        (in_tmp / name).unlink()
    assert npcraft.evolve(out="run", resume=True).best.text == whole.best.text
    assert "# a range lets evolve tune the value" in whole.best.text


def test_any_stored_candidate_is_the_brain_that_earned_its_scores(tmp_path):
    npcraft.evolve(out=tmp_path, method="cma", **QUICK)
    with open_run(tmp_path) as run:
        first, candidate = run.generation(0), run.brain(0, 7)
    for seed, score in zip(battle_seeds(3, Purpose.TRAINING, 0, 2), first.scores[7], strict=True):
        battle = npcraft.Battle("skirmish", candidate, "veteran", seed=seed)
        battle.run()
        assert battle.score() == score


def test_the_budget_is_kept_and_the_test_seeds_are_fresh(monkeypatch):
    batches, play = [], Arena.play
    monkeypatch.setattr(
        Arena, "play", lambda self, batch: batches.append(batch) or play(self, batch)
    )
    result = npcraft.evolve(
        battles=15_000, test_battles=50, seed=1, against=["veteran", "kiter", "berserker"]
    )
    *training, _, test, _ = batches
    assert sum(len(batch.seeds) for batch in training) == result.battles <= 15_000
    assert not set(test.seeds) & {seed for batch in training for seed in batch.seeds}
    assert np.array_equal(test.vectors[0], result.best.vector)
    assert training[0].opponent[:8].tolist() == [0, 0, 1, 1, 2, 2, 0, 0]
    assert np.array_equal(training[0].seeds[::2], training[0].seeds[1::2])
    assert [(name, t.battles) for name, t in result.by_opponent] == [
        ("veteran", 50),
        ("kiter", 50),
        ("berserker", 50),
    ]


def test_a_rule_that_never_fires_keeps_the_authors_odds():
    rule = "  - {when: time_left > 999, to: {kite: 0.7, heal: 0.3}}\n"
    brain = Brain(load_brain("veteran").text.replace("\non:\n", "\non:\n" + rule))
    assert rule in npcraft.evolve(brain, **QUICK | {"battles": 16_000}).best.text


def test_nothing_of_the_users_is_replaced(tmp_path):
    (tmp_path / "best.yaml").write_text("mine")
    with pytest.raises(InputError, match="would be replaced"):
        npcraft.evolve(out=tmp_path, **QUICK)
    assert [path.name for path in tmp_path.iterdir()] == ["best.yaml"]
    npcraft.evolve(out=(folder := tmp_path / "run"), **QUICK)
    with pytest.raises(InputError, match="already holds a run"):
        npcraft.evolve(out=folder, **QUICK)
    with pytest.raises(InputError, match="'seed' differs"):
        npcraft.evolve(out=folder, resume=True, seed=4)
    (folder / "best.yaml").write_text("edited")
    with pytest.raises(InputError, match="would be replaced"):
        npcraft.evolve(out=folder, resume=True)
    assert (folder / "best.yaml").read_text() == "edited"


def test_of_two_writers_of_one_run_the_slower_stops_and_the_run_is_whole(tmp_path):
    def start_another(progress):
        if progress.generation == 2:
            npcraft.evolve(out=tmp_path / "shared", resume=True)

    with pytest.raises(InputError, match="another process"):
        npcraft.evolve(out=tmp_path / "shared", on_progress=start_another, **QUICK)
    npcraft.evolve(out=tmp_path / "alone", **QUICK)
    assert everything(tmp_path / "shared") == everything(tmp_path / "alone")


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"method": "cmaes"}, "did you mean 'cma'"),
        ({"mutation": 0.1}, "option of the method bayes"),
        ({"method": "ga", "elite": 2}, "elite"),
        ({"battles": 5}, "battles must be a whole number from 18"),
        ({"variety": 2}, "variety"),
        ({"variety": 0.5}, "a run from random ignores"),
        ({"league": True, "past_versions": 2}, "no league"),
        ({"workers": 0}, "workers"),
        ({"workers": 10**6}, "workers"),
        ({"seed": -1}, "seed"),
        ({"against": "vetran"}, "did you mean 'veteran'"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(tmp_path, asked, message):
    with pytest.raises(InputError, match=message):
        npcraft.evolve(out=tmp_path / "run", **asked)
    assert not list(tmp_path.iterdir())


def test_a_newer_or_damaged_store_is_refused(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "run.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 3")
    with pytest.raises(InputError, match="format 2, not 3"):
        open_run(tmp_path)
    (tmp_path / "run.sqlite").write_text("not a database" * 100)
    with pytest.raises(InputError, match="cannot be used"):
        open_run(tmp_path)

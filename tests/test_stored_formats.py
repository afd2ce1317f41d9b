"""Files that format 1 wrote. Never regenerate them: every later release must open them."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import npcraft
from npcraft.boards import load_player

SAMPLES = Path(__file__).parent / "samples/format1"


def test_a_run_opens_with_its_candidates_brains_and_scenario(tmp_path):
    shutil.copy(SAMPLES / "run.sqlite", tmp_path)
    with npcraft.open_run(tmp_path) as run:
        assert [generation.scores.shape for generation in run] == [(12, 2)] * 3
        assert run.brain(2, 5).name == "orc"
        assert npcraft.Brain(**run.settings["against"][0]).name == "veteran"
        assert npcraft.Scenario(**run.settings["scenario"]).sizes == [2, 2]


def test_a_run_goes_on_as_it_was_played_without_variety(tmp_path):
    shutil.copy(SAMPLES / "run.sqlite", tmp_path)
    assert npcraft.evolve(out=tmp_path, resume=True, battles=400).generations > 3
    with npcraft.open_run(tmp_path) as run:
        odds = run.generation(-1).vectors[:, run.original.layout.is_odds]
        assert (run.settings["method"], odds.min() < 0.001) == ("cma", True)


def test_a_replay_opens():
    replay = npcraft.load_replay(SAMPLES / "replay.json")
    assert (len(replay.frames), replay.teams[0].brain) == (6, "veteran")


def test_a_saved_character_goes_on_where_it_was():
    saved = json.loads((SAMPLES / "character.json").read_text())
    archer = npcraft.load_brain(SAMPLES / "archer.yaml").restore(saved)
    assert (archer.state, archer.variables) == ("volley", {"shots": 2})
    archer.decide({"distance": 4, "health": 1, "enemy_weapon": "sword"}, 0.1)
    assert archer.variables == {"shots": 3}  # it had been told that its shot was done


def test_a_scenario_opens():
    assert npcraft.load_scenario(SAMPLES / "scenario.yaml").sizes == [5, 5]


@pytest.mark.parametrize("name", ["table.npz", "network.npz"])
def test_a_player_opens_and_knows_what_it_knew(name):
    player = load_player(SAMPLES / name)
    assert player.history[-1].games == player.games > 200
    assert player.move([0, 4, 1], seconds=0) == 2


def test_a_data_set_opens():
    pupil = npcraft.imitate(SAMPLES / "rows.parquet", seed=1).brain.spawn()
    assert pupil.decide({"distance": 1, "foe": "orc"}, 0.1) == "stab"


def test_an_exported_brain_runs_on_todays_runtime(tmp_path):
    npcraft.export("kiter", to="python", out=tmp_path)
    runtime = runpy.run_path(str(tmp_path / "npcraft_runtime.py"))
    archer = runtime["load_brain"](SAMPLES / "exported.json").spawn(1)
    assert archer.decide({"distance": 4, "health": 1, "enemy_weapon": "sword"}, 0.1) == "shoot"

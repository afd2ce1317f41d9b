"""Files that format 1 wrote. Never regenerate them: every later release must open them."""

import json
import shutil
from pathlib import Path

import npcraft

SAMPLES = Path(__file__).parent / "samples/format1"


def test_a_run_opens_with_its_candidates_brains_and_scenario(tmp_path):
    shutil.copy(SAMPLES / "run.sqlite", tmp_path)
    with npcraft.open_run(tmp_path) as run:
        assert [generation.scores.shape for generation in run] == [(12, 2)] * 3
        assert run.brain(2, 5).name == "orc"
        assert npcraft.Brain(**run.settings["against"][0]).name == "veteran"
        assert npcraft.Scenario(**run.settings["scenario"]).sizes == [2, 2]


def test_a_replay_opens():
    replay = npcraft.load_replay(SAMPLES / "replay.json")
    assert (len(replay.frames), replay.teams[0].brain) == (6, "veteran")


def test_a_saved_character_goes_on_where_it_was():
    saved = json.loads((SAMPLES / "character.json").read_text())
    archer = npcraft.load_brain(SAMPLES / "archer.yaml").restore(saved)
    assert (archer.state, archer.variables) == ("volley", {"shots": 2})
    archer.decide({"distance": 4, "health": 1, "enemy_weapon": "sword"}, 0.1)
    assert archer.variables == {"shots": 3}  # it had been told that its shot was done

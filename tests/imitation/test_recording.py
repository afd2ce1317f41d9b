import json
from itertools import pairwise

import numpy as np
import pyarrow.parquet
import pytest

import npcraft
from npcraft import InputError, Recorder
from npcraft.arena import Move
from npcraft.arena.facts import SITUATION
from npcraft.imitation import notebook
from npcraft.imitation.tables import read_table
from npcraft.seeds import Purpose, battle_seeds


def rows_of(path):
    return pyarrow.parquet.read_table(path).to_pylist()


def test_a_recording_has_what_a_stepped_battle_shows(tmp_path):
    npcraft.record("rules", tmp_path / "batch.parquet", against="random", battles=2, seed=3)
    with Recorder(tmp_path / "stepped.parquet") as recorder:
        for seed in battle_seeds(3, Purpose.TRAINING, 0, 2).tolist():
            battle = npcraft.Battle("warband", "rules", "random", seed=seed)
            while not battle.over:
                npcraft.record_step(recorder, battle, battle.team(0))
    batch, stepped = rows_of(tmp_path / "batch.parquet"), rows_of(tmp_path / "stepped.parquet")
    assert list(batch[0]) == ["battle", "character", "previous", "behaviour", *SITUATION]
    assert len(SITUATION) == 33
    assert len(batch) > 500
    assert batch == [
        row | {name: float(np.float32(row[name])) for name in SITUATION} for row in stepped
    ]


def test_workers_and_the_kind_of_file_make_no_difference(cli):
    common = ["record", "rules", "--battles", 140, "--seed", 1, "--json", "--out"]
    count = json.loads(cli(*common, "a.parquet", "--workers", 1).stdout)["rows"]
    assert cli(*common, "b.csv", "--workers", 3).returncode == 0
    first, second = read_table("a.parquet"), read_table("b.csv")
    assert (len(first["battle"]), first["battle"].max()) == (count, 139)
    for name, column in first.items():
        if isinstance(column, tuple):
            assert np.array_equal(*(np.array(c[1])[c[0]] for c in (column, second[name])))
        else:
            assert np.array_equal(np.float32(column), np.float32(second[name]))
    assert "already exists" in cli(*common, "a.parquet").stderr
    assert ".csv or .parquet" in cli(*common, "a.txt").stderr


def test_a_persons_raw_moves_are_recorded_as_behaviours(tmp_path):
    battle = npcraft.Battle("warband:duel", "rules", "rules", seed=1)
    hero = battle.characters[0]
    with Recorder(tmp_path / "me.parquet") as recorder:
        for move in (Move(), Move(1, 0), Move(-1, 0), Move(attack="melee")):
            hero.controller = move
            npcraft.record_step(recorder, battle, [hero])
    seen = [(row["previous"], row["behaviour"]) for row in rows_of(tmp_path / "me.parquet")]
    order = ["none", "idle", "navigate", "retreat", "attack"]
    assert seen == list(pairwise(order))


def test_a_game_that_crashes_keeps_what_was_recorded(tmp_path):
    def play():
        with Recorder(tmp_path / "game.csv") as recorder:
            recorder.add({"range": 3, "seen": np.True_, "foe": "=cmd()"}, "shoot", character="ann")
            recorder.add({"range": 3}, "shoot")

    with pytest.raises(InputError, match="differ from the first"):
        play()
    assert (tmp_path / "game.csv").read_text().splitlines()[1:] == [
        '0,0,"none","shoot",3,1,"\'=cmd()"'
    ]


def test_a_full_notebook_keeps_its_latest_rows_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(notebook, "MOST_ROWS", 3)
    kept = notebook.Notebook(["x"])
    for x in range(5):
        kept.add({"x": x}, "ab"[x % 2])
    save = kept.saver()
    kept.add({"x": 5}, "c")
    save(tmp_path / "a.csv")
    assert read_table(tmp_path / "a.csv")["x"].tolist() == [2, 3, 4]

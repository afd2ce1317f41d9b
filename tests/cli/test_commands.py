import csv
import json
import subprocess
import sys

import pytest

from npcraft import load_brain
from npcraft.arena import stock


def answer(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_new_brain_checks_shows_fights_and_evolves(cli, in_tmp):
    assert cli("new", "machine", "orc.yaml").returncode == 0
    assert answer(cli("check", "orc.yaml", "--json")) == {
        "ok": True,
        "name": "orc",
        "kind": "machine",
        "warnings": [],
    }
    assert "[idle (start)]" in cli("show", "orc.yaml").stdout
    result = answer(
        cli(
            "evolve",
            "orc.yaml",
            "--against",
            "veteran",
            "kiter",
            "--battles",
            3000,
            "--seed",
            1,
            "--json",
        )
    )
    assert result["interval"][0] < result["win_rate"] < result["interval"][1]
    assert result["win_rate"] > result["start_win_rate"]
    assert [each["brain"] for each in result["against"]] == ["veteran", "kiter"]
    files = {path.name for path in (in_tmp / "runs/orc-1").iterdir()}
    assert files == {"best.yaml", "report.html", "history.csv", "run.sqlite"}
    assert answer(cli("evolve", "--resume", "--json")) == result
    assert (
        cli(
            "extract", "runs/orc-1", "--generation", 2, "--candidate", 5, "--out", "c.yaml"
        ).returncode
        == 0
    )
    assert load_brain("c.yaml").name == "orc"


def test_each_run_gets_a_folder_of_its_own(cli):
    folders = [
        answer(cli("evolve", "--battles", 40, "--test-battles", 5, "--json"))["out"]
        for _ in range(2)
    ]
    assert len(set(folders)) == 2


def test_battle_writes_a_table_that_agrees_with_its_answer_and_a_replay(cli, in_tmp):
    (in_tmp / "b.yaml").write_text("name: =1+1\ngame: arena\nstates: {kite: }")
    result = answer(
        cli(
            "battle",
            "veteran",
            "b.yaml",
            "--battles",
            200,
            "--csv",
            "t.csv",
            "--replay",
            "r.json",
            "--json",
        )
    )
    with (in_tmp / "t.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert result["wins"] + result["draws"] + result["losses"] == len(rows) / 2 == 200
    assert sum(row["result"] == "win" for row in rows[::2]) == result["wins"]
    assert {(row["brain"], row["share_kite"]) for row in rows[1::2]} == {("'=1+1", "1.0")}
    steps = sum(float(row["seconds"]) for row in rows[::2]) * 10
    assert 2 * steps < result["agent_steps"] < 4 * steps
    assert json.loads((in_tmp / "r.json").read_text())["seed"] == int(rows[0]["seed"])
    assert cli("watch", "r.json").returncode == 0
    assert "new Player" in (in_tmp / "r.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check bad.yaml", "bad.yaml:3: unknown behaviour 'kyte'; did you mean 'kite'?"),
        ("check bda.yaml", "did you mean 'bad.yaml'"),
        ("check .", "cannot be read"),
        ("new machine bad.yaml", "already exists"),
        ("new machin x.yaml", "did you mean 'machine'"),
        ("new machine bad.yaml/x.yaml", "cannot be written"),
        ("show veteran --out x.png", ".svg or .html"),
        ("battle veteran", "give two brains"),
        ("battle veteran kiter --csv bad.yaml", "already exists"),
        ("battle veteran kiter --replay bad.yaml", "already exists"),
        ("battle veteran kiter --battles 0", "battles must be"),
        ("battle veteran kiter --scenario skrimish", "did you mean 'skirmish'"),
        ("evolve kiter", "nothing to tune"),
        ("evolve --resume", "no run to resume"),
        ("extract . --out x.yaml", "holds no run.sqlite"),
        ("watch bad.yaml", "not a usable replay"),
    ],
)
def test_bad_input_exits_with_2_and_one_message_and_writes_nothing(cli, in_tmp, arguments, message):
    (in_tmp / "bad.yaml").write_text(text := "game: arena\nstates:\n  kyte:\n")
    done = cli(*arguments.split(), "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert [(path.name, path.read_text()) for path in in_tmp.iterdir()] == [("bad.yaml", text)]


def test_every_stock_file_is_sound(cli):
    for name in stock("brain", "scenario"):
        assert answer(cli("check", name, "--json"))["warnings"] == []


def test_help_loads_no_heavy_library():
    line = [sys.executable, "-X", "importtime", "-m", "npcraft", "evolve", "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "--from-random" in done.stdout
    assert not {"numpy", "numba"} & set(done.stderr.split())

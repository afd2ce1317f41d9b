import json
from pathlib import Path

import pytest


@pytest.fixture
def level(in_tmp):
    Path("level.txt").write_text("....#..\n.##.#..\n....#..")
    return "level.txt"


def test_a_path_is_printed_and_drawn_by_every_method(cli, level, page):
    found = json.loads(
        cli("path", level, "0,1", "(3, 1)", "--json", "--smooth", "--draw", "a.html").stdout
    )
    assert (found["status"], found["cost"], found["points"][-1]) == ("complete", 5, [3, 1])
    assert [round(each["length"], 2) for each in found["methods"].values()] == [5, 5, 3.41]
    page.goto(Path("a.html").resolve().as_uri())
    assert page.locator("svg text[font-weight]").all_text_contents() == [
        "grid",
        "waypoints",
        "mesh",
    ]
    assert cli("path", level, "0,1", "3,1", "--draw", "a.html").returncode == 2


def test_no_path_is_an_answer_in_valid_json(cli, level):
    found = json.loads(
        cli("path", level, "0,0", "6,0", "--json").stdout, parse_constant=pytest.fail
    )
    assert (found["status"], found["cost"], found["points"]) == ("none", None, [])
    assert "partial" in cli("path", level, "0,0", "6,0", "--partial", "--method", "mesh").stdout


def test_a_mesh_file_takes_negative_places(cli):
    Path("a.mesh").write_text("mesh 3 3 1 -9 -9 9 -9 0 9 1 3 1 2 3 0 0 0")
    assert (
        json.loads(cli("path", "a.mesh", "-3,-4", "0,0", "--json", "--draw", "a.svg").stdout)[
            "cost"
        ]
        == 5
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("0,0 9,9", "outside the map"),
        ("0,0 east", "write a point"),
        ("0,0 1,0 --method mash", "did you mean 'mesh'"),
        ("0,0 1,0 --radius 1", "--size"),
        ("0,0 1,0 --walls a", "only in Tiled maps and images"),
    ],
)
def test_bad_input_is_named(cli, level, arguments, message):
    done = cli("path", level, *arguments.split())
    assert (done.returncode, message in done.stderr) == (2, True)

import pytest

from npcraft import InputError
from npcraft.nav import load_map

MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n@.GT\nWS.O\n"


@pytest.mark.parametrize(
    "text",
    [
        MOVING_AI,
        "\ufeff" + MOVING_AI.replace("\n", " \r\n\r\n"),
        MOVING_AI.upper(),
        MOVING_AI.lower(),
        "My level\n" + MOVING_AI.replace("height 2\nwidth 4", "width\t4\nheight 2"),
        "#..#\n#A.#",
        "\n  #  #\n  #  #\n",
    ],
)
def test_maps_as_people_save_them_are_the_same_map(tmp_path, text):
    (tmp_path / "level.map").write_bytes(text.encode())
    assert load_map(tmp_path / "level.map").rows() == ["#..#", "#..#"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("#..#\n#.#", ":2: this row has 3 cells, not 4"),
        ("#..#\n#.?#", ":2: unknown cell '\\?' in column 3"),
        ("# . #\n# . #", ":1: unknown cell ' '"),
        (MOVING_AI.replace("height 2", "height 3"), "says 3 rows"),
        (MOVING_AI.replace("WS", "XS"), ":6: unknown cell 'X'"),
        (MOVING_AI.replace("width 4", "width 99999999"), "cells a side"),
        (MOVING_AI.replace("map\n", ""), "starts with the lines"),
    ],
)
def test_a_faulty_map_names_its_fault(tmp_path, text, message):
    (tmp_path / "level.map").write_text(text)
    with pytest.raises(InputError, match=message):
        load_map(tmp_path / "level.map")

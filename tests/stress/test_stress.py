"""Each script also runs by itself, and with a larger number for a longer search."""

import json
import subprocess

import pytest

import npcraft
from npcraft.boards import load_player


def test_input_past_a_limit_is_refused_within_the_caps(capped):
    assert "aliases included" in capped("bombs.py")


def test_damaged_files_are_read_or_refused(capped):
    assert "table.npz was tried" in capped("damage.py", 40)


@pytest.mark.parametrize(
    ("group", "share"),
    [("navigation", 0.5), ("moving", 1), ("brains", 0.5), ("battles", 0.1), ("board_games", 0.3)],
)
def test_no_argument_crashes_or_hangs_the_process(capped, group, share):
    assert int(capped("odd_arguments.py", group, share).split()[0]) > 200


def test_a_killed_command_and_a_full_disk_lose_nothing(capped):
    assert "16 commands" in capped("mishaps.py", 1)


@pytest.mark.parametrize(
    "line", ["evolve --battles 600 --test-battles 20 --out a", "board train threewins --out a.npz"]
)
def test_of_two_runs_started_in_one_place_one_is_kept_whole(command, tmp_path, line):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": tmp_path}
    both = [
        subprocess.Popen([*command, *line.split(), "--seed", seed, "--json"], **pipes)
        for seed in "12"
    ]
    said = [each.communicate() for each in both]
    kept, refused = sorted(range(2), key=lambda number: both[number].returncode)
    assert (both[kept].returncode, both[refused].returncode) == (0, 2), said
    assert "already" in said[refused][1]
    if "board" in line:
        assert load_player(tmp_path / "a.npz").seed == kept + 1
    else:
        resumed = npcraft.evolve(out=tmp_path / "a", resume=True)
        assert (resumed.seed, resumed.win_rate) == (kept + 1, json.loads(said[kept][0])["win_rate"])

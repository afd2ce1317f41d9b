import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest

import npcraft
from npcraft import GameError, InputError, load_brain, open_run


def test_a_game_file_is_tuned_to_its_known_best_and_alike_on_any_workers(project, cli):
    line = ["evolve", "brain.yaml", "--game", "game.py:play", "--seed", "1", "--json"]
    line += ["--variety", "0"]
    results = [json.loads(cli(*line, "--workers", n, "--out", n).stdout) for n in (1, 3)]
    best = load_brain("1/best.yaml")
    assert best.vector == pytest.approx([3, 1, 0], abs=0.3)
    assert results[0]["win_rate"] > 0.9
    for name in ("best.yaml", "history.csv", "report.html"):
        assert (project / "1" / name).read_text() == (project / "3" / name).read_text()


def test_a_script_without_a_main_guard_tunes_its_own_closure_on_several_processes(project):
    (project / "script.py").write_text(
        "import os, pathlib, npcraft\n"
        "from rules import PAYOFF\n"
        "def game(ideal):\n"
        "    def play(brain, seed):\n"
        "        pathlib.Path(f'{os.getpid()}.pid').touch()\n"
        "        return PAYOFF['good'] - abs(brain.params['p'] - ideal)\n"
        "    return play\n"
        "result = npcraft.evolve('brain.yaml', game(7), battles=900, seed=1, workers=2)\n"
        "result.best.save('tuned.yaml')\n"
    )
    subprocess.run([sys.executable, "script.py"], check=True, timeout=120)
    assert load_brain("tuned.yaml").params["p"] == pytest.approx(7, abs=0.1)
    assert len(list(project.glob("*.pid"))) == 2


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("1 / 0", r"raised ZeroDivisionError.*game\.py.*in play"),
        ("return float('nan')", "returned nan"),
        ("return None", "returned None"),
        ("while True: pass", "no answer in 1 s"),
        ("print('last words', flush=True); __import__('os')._exit(7)", "exit code 7.*last words"),
        ("raise SystemExit", "raised SystemExit"),
    ],
)
def test_a_failing_game_leaves_its_seed_its_brain_and_a_run_that_resumes(project, fault, message):
    sound = (project / "game.py").read_text()
    asked = {"battles": 600, "seed": 1, "timeout": 1}
    whole = npcraft.evolve("brain.yaml", "game.py:play", **asked)
    trap = f"    if 2.9 < brain.params['p'] < 3.1 and seed % 5 == 0:\n        {fault}\n"
    (project / "game.py").write_text(sound.replace("    character =", f"{trap}    character ="))
    with pytest.raises(GameError, match=re.compile(message, re.DOTALL)) as caught:
        npcraft.evolve("brain.yaml", "game.py:play", out="run", **asked)
    error = caught.value
    assert f"seed {error.seed} with the brain {error.brain_file}" in str(error)
    assert error.seed % 5 == 0
    assert 2.9 < load_brain(error.brain_file).params["p"] < 3.1
    (project / "game.py").write_text(sound)
    with pytest.raises(InputError, match="give that game again"):
        npcraft.evolve(out="run", resume=True)
    assert npcraft.evolve(None, "game.py:play", out="run", resume=True).best.text == whole.best.text


def test_a_run_without_a_folder_is_kept_too_when_its_game_fails(project, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(project))

    def play(brain, seed):
        return 1 / (brain.params["p"] < 9.9) * brain.params["p"]

    with pytest.raises(GameError) as caught:
        npcraft.evolve("brain.yaml", play, seed=1)
    with open_run(caught.value.brain_file.parent) as run:
        assert len(run) > 0


def test_an_opponent_goes_only_to_a_game_that_takes_one(project):
    def duel(brain, seed, opponent):
        return brain.params["p"] > opponent.params["p"]

    strong = load_brain("brain.yaml").with_vector([8, 1, 1]).renamed("strong")
    result = npcraft.evolve("brain.yaml", duel, against=["brain.yaml", strong], battles=900, seed=1)
    assert [(name, tally.win_rate) for name, tally in result.by_opponent] == [
        ("brain", 1),
        ("strong", 1),
    ]
    assert result.start_tally.losses == result.start_tally.battles
    with pytest.raises(InputError, match="needs an opponent"):
        npcraft.evolve("brain.yaml", duel)
    with pytest.raises(InputError, match="--against cannot be used"):
        npcraft.evolve("brain.yaml", "game.py:play", against="brain.yaml")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", "game.py:paly"], "did you mean 'play'"),
        (["--game", "gone.py:play"], "no such file"),
        (["--game", "game"], "FILE.py:FUNC"),
        (["--game", "broken.py"], "while loading.*ModuleNotFoundError"),
        (["--game", "game.py", "--scenario", "melee5"], "belongs to the arena"),
        (["--game", "game.py", "--command", "x"], "not both"),
        (["--command", "no-such-program"], "cannot start"),
    ],
)
def test_a_game_that_cannot_start_is_refused_before_a_run_exists(project, cli, arguments, message):
    (project / "broken.py").write_text("import not_installed_anywhere")
    done = cli("evolve", "brain.yaml", *arguments)
    assert done.returncode == 2
    assert re.search(message, done.stderr, re.DOTALL)
    assert not (project / "runs").exists()


ARROW = """
import sys

def play(brain, seed):
    print("left \\u2192 right \\udc80")
    return 1

if __name__ == "__main__":
    for line in sys.stdin:
        print('{"score": %d}' % play(None, 0), flush=True)
"""


@pytest.mark.parametrize(
    "play", ["arrow.py", [sys.executable, "arrow.py"]], ids=["game", "command"]
)
def test_a_game_prints_any_text_whatever_the_encoding_of_pipes(project, monkeypatch, play):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (project / "arrow.py").write_text(ARROW)
    assert npcraft.evolve("brain.yaml", play, battles=48, workers=1).tally.win_rate == 1


def test_answers_may_have_a_byte_order_mark_and_windows_line_ends(project):
    (project / "marked.py").write_text(
        "import os, sys\n"
        "for line in sys.stdin:\n"
        "    os.write(1, b'caf\\xe9\\r\\n\\xef\\xbb\\xbf{\"score\": 2}\\r\\n')\n"
    )
    result = npcraft.evolve("brain.yaml", [sys.executable, "marked.py"], battles=48, workers=1)
    assert result.tally.mean_score == 2


def test_a_game_that_cannot_leave_the_process_is_told_why(project):
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent"):
        npcraft.evolve("brain.yaml", lambda brain, seed: lock.locked())


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="looks for processes in /proc")
@pytest.mark.parametrize("signal", [2, 9])
def test_a_busy_game_does_not_outlive_npcraft(project, command, signal):
    (project / "busy.py").write_text(
        "import os\ndef play(brain, seed):\n    open(f'{os.getpid()}.pid', 'w')\n"
        "    while True: pass"
    )
    with subprocess.Popen(
        [*command, "evolve", "brain.yaml", "--game", "busy.py", "--workers", "1"]
    ) as parent:
        while not (files := list(project.glob("*.pid"))):
            assert parent.poll() is None
            time.sleep(0.05)
        os.kill(parent.pid, signal)
    status = Path("/proc", files[0].stem, "cmdline")
    for _ in range(200):
        if not status.exists() or not status.read_bytes():
            return
        time.sleep(0.05)
    pytest.fail("the game is still running")

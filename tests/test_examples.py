import functools
import http.server
import json
import subprocess
import sys
import threading

import pytest

# Plays some frames of the real window loop, with npcraft forbidden if there are shipped levels.
HEADLESS = """
import sys, pygame, duel
if sys.argv[1:]:
    sys.modules.update(npcraft=None, numba=None)
frames = iter(range(1300, -1, -1))
pygame.event.get = lambda: [] if next(frames) else [pygame.event.Event(pygame.QUIT)]
pygame.time.Clock = type("Clock", (), {"tick": lambda *_: None})
rounds = []
duel.Duel.__init__ = lambda *a, begin=duel.Duel.__init__: (rounds.append(1), begin(*a))[1]
duel.main(*sys.argv[1:])
assert len(rounds) > 1, "the bandit never beat a player who stood still"
"""


def test_the_duel_is_tuned_and_runs_with_npcraft_and_without(example, cli):
    example("duel")
    line = "evolve bandit.yaml --game duel.py:play --battles 800 --seed 1 --out tuned --json"
    result = json.loads(cli(*line.split()).stdout)
    assert result["interval"][0] > result["start_win_rate"]
    headless = [sys.executable, "-c", HEADLESS]
    subprocess.run(headless, check=True)
    for level in ("easy", "normal", "hard"):
        assert cli("extract", "tuned", "--out", f"{level}.yaml").returncode == 0
        assert cli("export", f"{level}.yaml", "--to", "python", "--out", "shipped").returncode == 0
    subprocess.run([*headless, "shipped"], check=True)


@pytest.fixture
def pong(example, cli, program):
    folder = example("pong")
    assert cli("export", "paddle.yaml", "--to", "javascript", "--out", "shipped").returncode == 0
    return folder, [
        "paddle.yaml",
        "--command",
        f"{program('node')} tune.mjs",
        "--seed",
        1,
        "--json",
    ]


def test_pong_is_tuned_and_varied_in_node(pong, cli):
    result = json.loads(cli("evolve", *pong[1], "--battles", 3000, "--test-battles", 3000).stdout)
    assert result["interval"][0] > result["start_win_rate"]
    varied = json.loads(cli("personalities", *pong[1], "--count", 2, "--battles", 8000).stdout)
    assert varied["difference"] > 0.3


def test_pong_plays_in_a_browser(pong, page):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=pong[0])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.wait_for_function("/follow|predict/.test(document.querySelector('output').value)")
        server.shutdown()

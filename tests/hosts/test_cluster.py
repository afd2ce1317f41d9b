import json
import subprocess
import sys

import pytest
from distributed import Client

import npcraft
from npcraft import GameError, InputError, open_run

DASK = [sys.executable, "-m", "dask"]
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """A real scheduler and workers, in a folder that holds none of the game's files."""

    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []
        self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        self.client = Client(scheduler_file=folder / "scheduler.json", set_as_default=False)
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]

    def _start(self, *words):
        line = [*DASK, *words, *ON_LOOPBACK]
        self.processes.append(subprocess.Popen(line, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def fill_up(self):
        while len(self.workers) < 2:
            self.workers.append(
                self._start("worker", self.address, "--nthreads", "1", "--no-nanny")
            )
        self.client.wait_for_workers(2, timeout=60)

    def kill_a_worker(self):
        self.workers.pop().kill()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.client.close()
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(running, command):
    running.fill_up()
    return running


def scores(folder):
    with open_run(folder) as run:
        return [generation.scores.tolist() for generation in run]


@pytest.mark.parametrize("game", [(), ("brain.yaml", "game.py:play")], ids=["arena", "own game"])
def test_a_run_on_a_cluster_that_loses_a_worker_equals_the_local_one(project, cluster, game):
    def sabotage(progress):
        if progress.generation == 5:
            cluster.kill_a_worker()

    asked = {"battles": 600, "test_battles": 100, "seed": 1}
    npcraft.evolve(*game, out="local", **asked)
    npcraft.evolve(*game, out="remote", scheduler=cluster.address, on_progress=sabotage, **asked)
    assert len(cluster.workers) == 1
    assert scores("remote") == scores("local")
    assert (project / "remote/report.html").read_text() == (
        project / "local/report.html"
    ).read_text()


def test_a_worker_killed_inside_a_battle_costs_nothing(project, cluster):
    (project / "deadly.py").write_text(
        "import os, pathlib, game\n"
        "def play(brain, seed):\n"
        f"    trigger = pathlib.Path({str(project / 'trigger')!r})\n"
        f"    if os.getppid() == {cluster.workers[-1].pid} and trigger.exists():\n"
        "        os.kill(os.getppid(), 9)\n"
        "    return game.play(brain, seed)\n"
    )
    asked = {"battles": 400, "seed": 1}
    local = npcraft.evolve("brain.yaml", "deadly.py", **asked)

    def arm(_):
        (project / "trigger").touch()

    remote = npcraft.evolve(
        "brain.yaml", "deadly.py", scheduler=cluster.address, on_progress=arm, **asked
    )
    assert cluster.workers.pop().wait(10) == -9
    assert (remote.best.text, remote.tally) == (local.best.text, local.tally)


def test_data_files_are_shipped_on_request_and_a_remote_failure_is_reported(project, cluster):
    (project / "level.txt").write_text("5")
    (project / "reader.py").write_text(
        "def play(brain, seed): return float(open('level.txt').read())"
    )
    asked = {"battles": 48, "scheduler": cluster.address}
    with pytest.raises(GameError, match="FileNotFoundError") as caught:
        npcraft.evolve("brain.yaml", "reader.py", out="failed", **asked)
    assert caught.value.brain_file.exists()
    assert (
        npcraft.evolve("brain.yaml", "reader.py", ship=["level.txt"], **asked).tally.mean_score == 5
    )


@pytest.mark.skipif(sys.platform == "win32", reason="runs shell scripts")
def test_shipped_programs_can_still_be_run(project, cluster):
    (project / "tools").mkdir()
    scripts = {
        "tools/start.sh": "exec tools/answer.sh",
        "tools/answer.sh": """while read -r line; do echo '{"score": 3}'; done""",
    }
    for name, script in scripts.items():
        (project / name).write_text(f"#!/bin/sh\n{script}\n")
        (project / name).chmod(0o755)
    (project / "game.sh").symlink_to("tools/start.sh")
    asked = {"battles": 48, "scheduler": cluster.address, "ship": ["tools/answer.sh"]}
    assert npcraft.evolve("brain.yaml", ["./game.sh"], **asked).tally.mean_score == 3


def test_a_recording_on_a_cluster_equals_the_local_one(project, cluster):
    asked = {"play": "game.py", "battles": 30, "seed": 1, "workers": 1}
    npcraft.record("brain.yaml", "local.csv", **asked)
    assert npcraft.record("brain.yaml", "remote.csv", scheduler=cluster.address, **asked) == 30
    assert (project / "remote.csv").read_text() == (project / "local.csv").read_text()


def test_an_unusable_address_is_refused(project):
    with pytest.raises(InputError, match="cannot reach"):
        npcraft.evolve(scheduler="nonsense://127.0.0.1:1", out="run")
    assert not (project / "run").exists()

"""Kill each command that writes at random moments, and let it run out of room.

Whatever it leaves must be the file that was there before, or the whole new one.
"""

import contextlib
import io
import os
import random
import re
import resource
import shutil
import signal
import sys
import time
from pathlib import Path

import npcraft
from npcraft.boards import load_player
from npcraft.cli import main

RUN = "--seed 1 --out run --workers 1 --test-battles 20"
COMMANDS = [
    f"evolve --battles 400 {RUN}",
    f"reinforce --battles 40 --population 4 --battles-each 1 --hidden 2 --scenario skirmish {RUN}",
    "battle kiter veteran --battles 200 --seed 1 --csv a.csv --replay a.json --force",
    "tournament kiter veteran --battles 20 --seed 1 --out a.html --force",
    "calibrate ../scout.yaml --battles 900 --seed 1 --out levels --force",
    "personalities ../scout.yaml --count 2 --battles 2000 --seed 1 --out people --force",
    "record rules --battles 2 --seed 1 --out a.parquet --force",
    "record rules --battles 2 --seed 1 --out a.csv --force",
    "imitate ../rows.csv --seed 1 --out a.yaml --force",
    "export kiter berserker --to lua --out shipped --force",
    "board train threewins --games 600 --seed 1 --out a.npz --force",
    "new tree a.yaml --force",
    "show kiter --out a.svg --force",
    "extract ../run --out a.yaml --force",
    "watch ../replay.json --out a.html --force",
    "path ../level.txt 0,0 2,0 --draw a.svg --force",
]
OLD = b"what was here before"
TIMING = re.compile(r"[\d,]+ µs".encode())  # a picture of paths says how long each took


def run(command):
    """Its exit code, and what it said."""
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            main(command.split())
        except SystemExit as stop:
            return stop.code, said.getvalue()


def stored():
    paths = [path for path in Path().rglob("[!.]*") if path.is_file()]
    return {
        path: TIMING.sub(b"", path.read_bytes())
        for path in paths
        if not path.name.startswith("run.sqlite")
    }


def enter_empty_folder():
    os.chdir("..")
    shutil.rmtree("work")
    os.mkdir("work")
    os.chdir("work")


def suffer(command, *, seconds=None, room=None):
    """In a copy of this process, which has started up already."""
    if (child := os.fork()) == 0:
        try:
            if room is not None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            code, said = run(command)
            os._exit(code if code != 2 or "error: " in said else 1)
        finally:
            os._exit(1)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def faults_after(command, whole, mishap):
    enter_empty_folder()
    for path in whole if "--force" in command else ():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(OLD)
    code = suffer(command, **mishap)
    if code not in (0, 2, -signal.SIGKILL):
        yield "it ended in a traceback"
    if "room" in mishap and list(Path().rglob(".*")):
        yield "it left a draft on the full disk"
    if Path("run/run.sqlite").exists():
        code, said = run(f"{command.split()[0]} --out run --resume")
        if code or stored() != whole:
            yield f"the run did not resume to the same end: {said[-200:]}"
    left = stored()
    for path, content in whole.items():
        if "board" in command and left[path] != OLD:  # it is saved along the way
            if path.suffix == ".npz":
                load_player(path)
        elif left.get(path) not in (content, OLD if "--force" in command else None):
            yield f"{path} is neither old nor new"


def try_all(tries):
    Path("level.txt").write_text("...")
    Path("rows.csv").write_text("x,choice\n" + "0,a\n1,b\n" * 20)
    Path("scout.yaml").write_text(
        "game: arena\nstates: {idle: {on: {when: sees_enemy, to: {kite: 1, berserk: 1, cover: 1}}},"
        " kite: , berserk: , cover: }"
    )
    npcraft.evolve(battles=100, test_battles=10, out="run")
    npcraft.battle("kiter", "kiter", battles=1, replay="replay.json")
    os.mkdir("work")
    os.chdir("work")
    rng, faults = random.Random(1), 0
    for command in COMMANDS:
        for _ in range(2):  # the first time loads its modules
            enter_empty_folder()
            started, (code, said) = time.perf_counter(), run(command)
            assert code == 0, said
        seconds, whole = time.perf_counter() - started, stored()
        largest = max(path.stat().st_size for path in Path().rglob("*") if path.is_file())
        kills = [{"seconds": 1.2 * seconds * rng.random() ** 0.3} for _ in range(tries)]
        disks = [{"room": int(largest * share)} for share in [0, rng.random(), 0.99][:tries]]
        for mishap in kills + disks:
            for fault in faults_after(command, whole, mishap):
                faults += 1
                print(f"{command} with {mishap}: {fault}")
    print(f"{len(COMMANDS)} commands")
    sys.exit(faults > 0)


if __name__ == "__main__":
    try_all(int(sys.argv[1]))

"""Every command and its Python function, at the usual size and at ten times that or more.

It runs last, when the cache is full. On its own, run it twice.
"""

import json
import os
import random
import shlex
import shutil
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from battles import crowded
from common import DATA, NPCRAFT, run, show
from playwright.sync_api import sync_playwright

from npcraft.arena import stock

EVERYONE = list(stock("brain"))
ONLY = os.environ.get("SCALE_ONLY", "")  # the start of the names of the rows to run

# What it is, its command line, and the same from Python.
WORK = [
    ("check, 5 states", "check veteran", "check('veteran')"),
    ("check, 200 states", "check large.yaml", "check('large.yaml')"),
    ("show, 5 states", "show veteran --out a.svg", "show('veteran', 'b.svg')"),
    ("show, 200 states", "show large.yaml --out c.svg", "show('large.yaml', 'd.svg')"),
    ("export, 5 states", "export veteran --to lua --out a", "export('veteran', to='lua', out='b')"),
    (
        "export, 200 states",
        "export large.yaml --to lua --out c",
        "export('large.yaml', to='lua', out='d')",
    ),
    (
        "battle, 1,000 of 5v5",
        "battle veteran veteran --scenario melee5 --seed 1",
        "battle('veteran', 'veteran', scenario='melee5', seed=1)",
    ),
    (
        "battle, the same with 200 states",
        "battle large.yaml veteran --scenario melee5 --seed 1",
        "battle('large.yaml', 'veteran', scenario='melee5', seed=1)",
    ),
    (
        "battle, 100 of 250v250",
        "battle veteran veteran --scenario 250.yaml --battles 100 --seed 1",
        "battle('veteran', 'veteran', scenario='250.yaml', battles=100, seed=1)",
    ),
    (
        "battle, a replay of 250v250",
        "battle veteran veteran --scenario 250.yaml --battles 1 --seed 1 --replay crowd.html",
        "battle('veteran', 'veteran', scenario='250.yaml', battles=1, seed=1, replay='a.html')",
    ),
    ("evolve", "evolve --seed 1 --out e", "evolve(seed=1, out='f')"),
    (
        "evolve, 200 states",
        "evolve large.yaml --seed 1 --out wide",
        "evolve('large.yaml', seed=1, out='g')",
    ),
    (
        "evolve, 2,000 generations of 40",
        "evolve --method ga --against veteran --battles 80000 --seed 1 --out long",
        "evolve(method='ga', against='veteran', battles=80_000, seed=1, out='h')",
    ),
    (
        "evolve, resuming those",
        "evolve --out long --resume",
        "evolve(out='h', resume=True)",
    ),
    ("calibrate, 5 states", "calibrate veteran --seed 1", "calibrate('veteran', seed=1)"),
    ("calibrate, 200 states", "calibrate large.yaml --seed 1", "calibrate('large.yaml', seed=1)"),
    (
        "personalities, 5 states",
        "personalities veteran --seed 1",
        "personalities('veteran', seed=1)",
    ),
    (
        "personalities, 200 states",
        "personalities large.yaml --seed 1",
        "personalities('large.yaml', seed=1)",
    ),
    (
        "tournament of 4",
        f"tournament {' '.join(EVERYONE[:4])} --seed 1",
        f"tournament(*{EVERYONE[:4]}, seed=1)",
    ),
    (
        f"tournament of {len(EVERYONE)}",
        f"tournament {' '.join(EVERYONE)} --seed 1",
        f"tournament(*{EVERYONE}, seed=1)",
    ),
    (
        "record, 0.3M rows",
        "record rules --seed 1 --out few.parquet",
        "record('rules', 'a.parquet', seed=1)",
    ),
    (
        "record, 10M rows",
        "record rules --battles 7000 --seed 1 --out many.parquet",
        "record('rules', 'b.parquet', battles=7_000, seed=1)",
    ),
    (
        "record, 3M rows of CSV",
        "record rules --battles 2100 --seed 1 --out many.csv",
        "record('rules', 'a.csv', battles=2_100, seed=1)",
    ),
    ("imitate, 0.3M rows", "imitate few.parquet --seed 1", "imitate('few.parquet', seed=1)"),
    ("imitate, 10M rows", "imitate many.parquet --seed 1", "imitate('many.parquet', seed=1)"),
    ("imitate, 3M rows of CSV", "imitate many.csv --seed 1", "imitate('many.csv', seed=1)"),
    (
        "board train threewins",
        "board train threewins --seed 1",
        "boards.train('threewins', seed=1)",
    ),
    (
        "board train connect4, 200,000 games",
        "board train connect4 --games 200000 --seed 1",
        "boards.train('connect4', games=200_000, seed=1)",
    ),
]
MAPS = {"den312d": ((10, 11), (60, 76)), "random512-20-0": ((1, 1), (500, 500))}
PAGES = {
    "the report of 200 states": "wide/report.html",
    "the report of 2,000 generations": "long/report.html",
    "the replay of 250v250": "crowd.html",
}

# Imports and loading the compiled code are not counted: a program pays for them once.
TIMED = """
import time
from npcraft import *
from npcraft import boards, nav
from npcraft.imitation import learners
battle('kiter', 'kiter', battles=1)
started = time.perf_counter()
{}
print(time.perf_counter() - started)
"""


def large_machine(states: int) -> str:
    """Each state has one rule with odds between three others."""
    rng = random.Random(states)
    lines = ["game: arena", "params: {near: {value: 5, range: [1, 9]}}", "states:"]
    for number in range(states):
        does = rng.choice(["berserk", "kite", "kite", "idle", "cover", "heal"])
        when = rng.choice(["enemy_distance < near", "health < 0.5", "sees_enemy"])
        odds = ", ".join(f"s{other}: 1" for other in rng.sample(range(states), 3))
        lines += [f"  s{number}:", f"    do: {does}", "    on:"]
        lines += [f"      - {{when: {when} and time_in_state > 0.5, to: {{{odds}}}}}"]
        lines += [f"      - {{when: time_in_state > 3, to: s{(number + 1) % states}}}"]
    return "\n".join(lines) + "\n"


def _paths():
    for name, (start, goal) in MAPS.items():
        for path in DATA.glob(f"movingai/{name}.map"):
            for method in ("grid", "waypoints", "mesh"):
                ends = " ".join(",".join(map(str, end)) for end in (start, goal))
                yield (
                    f"path, {name}, {method}",
                    f"path {shlex.quote(str(path))} {ends} --method {method} --partial",
                    f"compare_paths(nav.load_map({json.dumps(str(path))}), {start}, {goal}, "
                    f"methods=['{method}'], partial=True)",
                )


def _pages() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, file in PAGES.items():
            started = time.perf_counter()
            page.goto(Path(file).resolve().as_uri())
            page.screenshot()
            size = Path(file).stat().st_size / 2**20
            show(f"Chromium opens {name}", f"{time.perf_counter() - started:.2f} s, {size:.1f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("large.yaml").write_text(large_machine(200))
        crowded(Path(), 250, 100)
        for name, line, call in [*WORK, *_paths()]:
            if name.startswith(tuple(ONLY.split(","))):
                done = run(*NPCRAFT, *shlex.split(line))
                inside = run(sys.executable, "-c", TIMED.format(call)).answer
                show(name, f"{done.seconds:.2f} s, {done.megabytes:,.0f} MB; Python {inside:.3g} s")
        if not ONLY:
            _pages()

"""Tuning in a slow game, and calibrating."""

import tempfile
import time
from pathlib import Path

from common import NPCRAFT, ROOT, run, show

import npcraft

PLAY_SECONDS = 0.005
SEEDS = range(1, 11)


def play(brain: npcraft.Brain, seed: int) -> float:
    """Uses 5 ms of processor time, so that workers really compete for the cores."""
    end = time.thread_time() + PLAY_SECONDS
    choice = brain.spawn(seed).decide({"sees_enemy": 1, "enemy_distance": 1, "health": 1}, 1)
    while time.thread_time() < end:
        pass
    return (choice == "chase") - brain.params["brave_above"] + seed % 7 / 7 - 0.5


def _overhead(folder: Path) -> None:
    """The whole command, start-up and report included, against the time inside `play`."""
    times = {}
    for workers in (1, 2):
        options = [
            "--game",
            f"{__file__}:play",
            "--seed",
            1,
            "--out",
            folder / str(workers),
            "--json",
        ]
        done = run(*NPCRAFT, "evolve", ROOT / "examples/guard.yaml", *options, cores=workers)
        times[workers] = done.seconds
    with npcraft.open_run(folder / "1") as stored:
        tests = stored.settings["test_battles"]
    points = min((folder / "1/report.html").read_text().count("<circle"), 10)
    curve = points * (tests // 10)
    tested = 1 + (not done.answer["kept_start"]) + bool(done.answer["variety_cost"])
    played = done.answer["battles"] + tested * tests + curve
    overhead, gain = times[1] / (played * PLAY_SECONDS) - 1, times[1] / times[2]
    figure = f"{times[1]:.1f} s for {played:,} plays, {overhead:.1%} overhead"
    show("evolve with a 5 ms play, one core", figure, "10%", overhead < 0.1)
    show("the same on two", f"{times[2]:.1f} s, {gain:.2f}×", "1.8×", gain >= 1.8)


def main() -> None:
    npcraft.battle("veteran", "veteran", battles=1)
    npcraft.load_brain("kiter").spawn().decide({}, 0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _overhead(folder)
        seconds, errors = [], []
        for seed in SEEDS:
            done = run(
                *NPCRAFT,
                "calibrate",
                "veteran",
                "--seed",
                seed,
                "--out",
                folder / f"c{seed}",
                "--json",
            )
            seconds.append(done.seconds)
            errors += [abs(at["win_rate"] - at["target"]) for at in done.answer["levels"].values()]
        show(
            "calibrate veteran, slowest of 10 seeds",
            f"{max(seconds):.1f} s",
            "20 s",
            max(seconds) < 20,
        )
        show(
            "its worst of 30 levels",
            f"{100 * max(errors):.1f} points off",
            "3",
            max(errors) <= 0.03,
        )
        done = run(
            *NPCRAFT, "personalities", "veteran", "--seed", 1, "--out", folder / "p", "--json"
        )
        found = done.answer
        worst = max(abs(each["win_rate"] - found["target"]) for each in found["personalities"])
        figure = (
            f"{done.seconds:.1f} s, {100 * worst:.1f} points off, {found['difference']:.0%} apart"
        )
        show("personalities veteran", figure, "5 points", worst <= 0.05)

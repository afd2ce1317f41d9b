"""Arena speed, memory and fairness, through `npcraft battle`."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import DATA, NPCRAFT, ROOT, Finished, run, show
from scipy import stats

import npcraft


def battle(a: str, b: str, scenario: object, battles: int, cores: int = 1) -> Finished:
    options = ["--scenario", scenario, "--battles", battles, "--seed", 1, "--json"]
    return run(*NPCRAFT, "battle", a, b, *options, cores=cores)


def rate(done: Finished) -> float:
    return float(done.answer["agent_steps"] / done.answer["seconds"])


def described(done: Finished) -> str:
    battles = done.answer["battles"] / done.answer["seconds"]
    return f"{rate(done) / 1e6:.2f}M agent-steps/s, {battles:,.0f} battles/s"


def crowded(folder: Path, size: int, side: int) -> Path:
    """Two teams at the ends of a map with as much wall as melee5, in blocks placed at random."""
    rng, rows = np.random.default_rng(1), np.full((side, side), ".")
    for y, x in rng.integers(side // 6, side - side // 6 - 2, (side * side // 70, 2)):
        rows[y : y + 2, x : x + 2] = "#"
    ends = [[x, side // 6, x + side // 7, side - side // 6] for x in (0, side - 1 - side // 7)]
    teams = [{"size": size, "spawn": {"area": area}} for area in ends]
    path = folder / f"{size}.yaml"
    path.write_text(json.dumps({"map": list(map("".join, rows)), "teams": teams, "time_limit": 60}))
    return path


def main() -> None:
    battle("veteran", "veteran", "melee5", 1)
    peer = run(sys.executable, ROOT / "benchmarks/smax.py", cores=1).answer
    show("JaxMARL SMAX 2s3z, one core", f"{peer / 1e6:.3f}M agent-steps/s")
    single = battle("veteran", "veteran", "melee5", 20_000)
    others = {name: battle(a, b, "melee5", 10_000) for name, (a, b) in PAIRINGS.items()}
    for name, done in {"veteran v veteran": single, **others}.items():
        figure = f"{described(done)}, {rate(done) / peer:.1f}× SMAX"
        show(f"melee5, {name}, one core", figure, "10×", rate(done) >= 10 * peer)
    double = battle("veteran", "veteran", "melee5", 200_000, cores=2)
    gain = rate(double) / rate(single)
    show("melee5, two cores", f"{described(double)}, {gain:.2f}× one", "1.8×", gain >= 1.8)
    small = battle("veteran", "veteran", "melee5", 20_000, cores=2)
    figure = f"{small.megabytes:.0f} and {double.megabytes:.0f} MB"
    flat = double.megabytes < min(500, 1.1 * small.megabytes)
    show("memory for 20,000 and 200,000 battles", figure, "flat, under 500", flat)
    with tempfile.TemporaryDirectory() as name:
        _larger(Path(name), rate(single))
    for scenario in ("skirmish", "melee5"):
        match = npcraft.battle("veteran", "veteran", scenario=scenario, battles=100_000, seed=2)
        chance = stats.binomtest(match.wins, match.wins + match.losses).pvalue
        figure = f"{match.wins:,} to {match.losses:,}, p = {chance:.2f}"
        show(f"mirror match in {scenario}", figure, "p above 0.05", chance > 0.05)


def _larger(folder: Path, small_rate: float) -> None:
    done = battle("veteran", "veteran", crowded(folder, 100, 64), 300)
    share = rate(done) / small_rate
    show("100v100 on 64×64", f"{described(done)}, {share:.0%} of 5v5", "a third", share >= 1 / 3)
    show(
        "1000v1000 on 200×200",
        described(battle("veteran", "veteran", crowded(folder, 1000, 200), 4)),
    )
    for game_map in DATA.glob("movingai/Aftershock.map"):
        teams = [{"size": 5, "spawn": {"near": at}} for at in ([60, 60], [450, 450])]
        (folder / "big.yaml").write_text(json.dumps({"map": str(game_map), "teams": teams}))
        done = battle("veteran", "veteran", folder / "big.yaml", 300)
        show("5v5 across Aftershock, 512×512", f"{described(done)}, {done.megabytes:.0f} MB")


PAIRINGS = {"veteran v random": ("veteran", "random"), "random v random": ("random", "random")}

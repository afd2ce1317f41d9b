"""How long a user waits."""

import tempfile
from pathlib import Path

from common import NPCRAFT, run, show


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
        for when, limit in (("first use", 45), ("warm cache", 10)):
            done = run(*NPCRAFT, "evolve", "--seed", 1, "--out", folder / when, env=cache)
            figure = f"{done.seconds:.1f} s, {done.megabytes:.0f} MB"
            show(f"npcraft evolve, {when}", figure, f"{limit} s", done.seconds < limit)
    seconds = sorted(run(*NPCRAFT, "--help").seconds for _ in range(9))[4]
    show("npcraft --help", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    seconds = sorted(run(*NPCRAFT, "check", "veteran").seconds for _ in range(5))[2]
    show("npcraft check veteran", f"{seconds:.2f} s")

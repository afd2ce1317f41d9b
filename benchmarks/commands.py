"""How long a user waits."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from common import NPCRAFT, run, show

FIRST_USES = {
    "a decision": "npcraft.load_brain('kiter').spawn().decide({}, 1)",
    "a path on a grid": "nav.parse_map('...').path((0, 0), (2, 0))",
    "a path on a mesh": "nav.NavMesh.from_grid(nav.parse_map('...')).path((0, 0), (2, 0))",
    "walkers": "motion.Walkers([(0, 0)]).step([(1, 0)], 0.1)",
    "a board player": "boards.train('tictactoe')",
    "record": "npcraft.record('rules', 'a.parquet', battles=1, overwrite=True)",
    "the studio": "from npcraft.studio import Studio; Studio().__enter__()",
}


def _first_uses(folder: Path) -> None:
    """Each begins with an empty cache."""
    for name, code in FIRST_USES.items():
        line = [
            sys.executable,
            "-c",
            f"import npcraft\nfrom npcraft import boards, motion, nav\n{code}",
        ]
        with chdir(folder):
            first, later = (run(*line, env={"NUMBA_CACHE_DIR": name}) for _ in range(2))
        show(f"{name}, first use and later", f"{first.seconds:.1f} and {later.seconds:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
        for when, limit in (("first use", 45), ("warm cache", 15)):
            done = run(*NPCRAFT, "evolve", "--seed", 1, "--out", folder / when, env=cache)
            figure = f"{done.seconds:.1f} s, {done.megabytes:.0f} MB"
            show(f"npcraft evolve, {when}", figure, f"{limit} s", done.seconds < limit)
        _first_uses(folder)
    seconds = sorted(run(*NPCRAFT, "--help").seconds for _ in range(9))[4]
    show("npcraft --help", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    seconds = sorted(run(*NPCRAFT, "check", "veteran").seconds for _ in range(5))[2]
    show("npcraft check veteran", f"{seconds:.2f} s")

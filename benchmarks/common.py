"""What the benchmarks share: running commands, and printing figures beside their targets."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent
NPCRAFT = [sys.executable, "-m", "npcraft"]
DATA = Path(os.environ.get("NPCRAFT_DATA", ROOT.parent / "shared/data"))
missed: list[str] = []

# A small process starts the work, because a child's peak memory begins at its parent's.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


class Finished(NamedTuple):
    output: str
    seconds: float
    megabytes: float

    @property
    def answer(self) -> Any:
        return json.loads(self.output.splitlines()[-1])


def run(*line: object, cores: int | None = None, env: dict[str, str] | None = None) -> Finished:
    """Time a process, held to some cores, and take its peak memory."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    done = subprocess.run(
        [sys.executable, "-S", "-c", _STOPWATCH, *map(str, line)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    if done.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, line))}\n{done.stderr[-2000:]}")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    return Finished(output, *map(float, figures.split()))


def show(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"  [{target}: {'met' if met else 'MISSED'}]" if target else ""
    print(f"  {what:<58}{figure}{verdict}", flush=True)
    if not met:
        missed.append(what)

"""What the benchmarks share: running commands, and printing figures beside their targets."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent
NPCRAFT = [sys.executable, "-m", "npcraft"]
DATA = Path(os.environ.get("NPCRAFT_DATA", ROOT.parent / "shared/data"))
missed: list[str] = []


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
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, line)),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | (env or {}),
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, line))}")
    return Finished(output, time.perf_counter() - started, usage.ru_maxrss / 1024)


def show(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"  [{target}: {'met' if met else 'MISSED'}]" if target else ""
    print(f"  {what:<58}{figure}{verdict}", flush=True)
    if not met:
        missed.append(what)

import subprocess
import sys
from pathlib import Path

import pytest

GIGABYTES = 3


@pytest.fixture
def capped(tmp_path):
    """Run a script of this folder under caps on memory and time. It prints what went wrong."""
    if sys.platform != "linux":
        pytest.skip("the caps are Linux's")

    def run(script, *arguments):
        line = [sys.executable, "-X", "faulthandler", Path(__file__).with_name(script), *arguments]
        done = subprocess.run(
            ["prlimit", f"--data={GIGABYTES << 30}", *map(str, line)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=400,
        )
        assert done.returncode == 0, done.stdout + done.stderr[-3000:]
        return done.stdout

    return run

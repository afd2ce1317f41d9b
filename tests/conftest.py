import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

# Set before Numba is imported, and inherited by the commands that tests start.
os.environ.update(NUMBA_BOUNDSCHECK="1", SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pytest
from hypothesis import settings

import npcraft
from npcraft.cli import main

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job inherits an ignored SIGINT, and would hand that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "pthread_sigmask"):
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    """Find a folder of public files with known answers."""

    def find(name):
        folder = Path(os.environ.get("NPCRAFT_DATA", ROOT.parent / "shared" / "data")) / name
        if not folder.is_dir():
            pytest.skip(f"the public {name} files are absent; point NPCRAFT_DATA at their parent")
        return folder

    return find


@pytest.fixture(scope="session")
def movingai(data):
    return data("movingai")


@pytest.fixture
def in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def example(in_tmp, monkeypatch):
    """Work in a copy of an example's folder."""

    def enter(name):
        monkeypatch.chdir(shutil.copytree(ROOT / "examples" / name, in_tmp / name))
        return in_tmp / name

    return enter


@pytest.fixture
def cli(in_tmp, capsys):
    """Run a command in this process. Returns its exit code, stdout and stderr."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return subprocess.CompletedProcess(arguments, stop.value.code, out, err)

    return run


@pytest.fixture(scope="session")
def command():
    """The start of a command line that runs npcraft in a process of its own."""
    npcraft.battle("veteran", "veteran", battles=1)  # compile once, for all such processes
    return [sys.executable, "-m", "npcraft"]


@pytest.fixture(scope="session")
def program():
    """Find a program by any of its names. Without it a test skips, or in CI fails."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {names[0]} on the PATH")
        return path

    return find


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A browser tab that fails its test on any script error or any use of the network."""
    tab, faults = browser.new_page(), []
    tab.on("pageerror", faults.append)
    tab.on(
        "request",
        lambda r: r.url.startswith(("file:", "data:", "http://127.0.0.1:")) or faults.append(r.url),
    )
    yield tab
    tab.close()
    assert not faults

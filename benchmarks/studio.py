"""The studio under load, from outside: many rooms and clients, an edit, and a crowd in Chromium."""

import asyncio
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from battles import crowded
from common import NPCRAFT, show
from playwright.async_api import async_playwright
from websockets.asyncio.client import connect

import npcraft

ROOMS, CLIENTS = 50, 100
MINUTES = float(os.environ.get("STUDIO_MINUTES", 10))
COUNT_FRAMES = """() => new Promise((done) => {
  const times = [];
  const note = (now) => (times.push(now) < 400 ? requestAnimationFrame(note) : done(times));
  requestAnimationFrame(note);
})"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        # At 20 steps a second, every update is of a new step.
        text = npcraft.load_scenario("melee5").text
        Path(name, "brisk.yaml").write_text(
            text.replace("steps_per_second: 10", "steps_per_second: 20")
        )
        crowded(Path(name), 100, 64)
        with subprocess.Popen(
            [*NPCRAFT, "studio", name, "--port", "0", "--json"], stdout=subprocess.PIPE
        ) as server:
            try:
                port = json.loads(server.stdout.readline())["port"]
                asyncio.run(_editing(port, "idle"))
                asyncio.run(_drawing(port))
                asyncio.run(_load(port, server.pid))
                asyncio.run(_editing(port, f"beside {ROOMS} rooms"))
            finally:
                server.terminate()


async def _connected(port: int):
    socket = await connect(f"ws://127.0.0.1:{port}/socket", proxy=None, max_size=None)
    await socket.send("{}")

    async def ask(do: str, **given):
        await socket.send(json.dumps({"id": 1, "do": do, "with": given}))
        while "id" not in (message := json.loads(await socket.recv())):
            pass
        return message["answer"]

    return socket, ask


async def _editing(port: int, when: str) -> None:
    socket, ask = await _connected(port)
    for scenario in ("skirmish", "melee5"):
        await ask("join", room=await ask("create", scenario=scenario, brains=["veteran"] * 2))
        text, times = (await ask("brain", team=0))["text"], []
        for number in range(10):
            started = time.perf_counter()
            await ask("edit", team=0, text=f"{text}# {number}\n")
            assert (await ask("measure", team=0, against="veteran"))["battles"] == 1000
            times.append(time.perf_counter() - started)
        figure = f"{np.median(times):.2f} s, at worst {max(times):.2f}"
        show(f"edit to win rate, {scenario}, {when}", figure, "1 s", max(times) < 1)
        await ask("close")
    await socket.close()


async def _drawing(port: int) -> None:
    socket, ask = await _connected(port)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        room = await ask("create", scenario="100.yaml", brains=["veteran"] * 2)
        await page.goto(f"http://127.0.0.1:{port}/#rooms/{room}")
        await page.locator("canvas").wait_for()
        gaps = np.diff(await page.evaluate(COUNT_FRAMES))
    figure = f"{1000 / gaps.mean():.0f} frames/s; 99% within {np.percentile(gaps, 99):.0f} ms"
    show("200 characters in Chromium, without a GPU", figure, "50", 1000 / gaps.mean() >= 50)
    await ask("join", room=room)
    await ask("close")
    await socket.close()


async def _load(port: int, pid: int) -> None:
    """A delay runs from when an update was due until a client has it."""
    delays, megabytes = [], []

    async def attend(number: int) -> None:
        socket, ask = await _connected(port)
        await ask("join", room=rooms[number % ROOMS])
        if number < ROOMS:
            await ask("take", character=0)
        heard = 0
        async for text in socket:
            if text.startswith('{"is":"frame","due":'):
                delays.append(time.monotonic() - float(text[20 : text.index(",", 20)]))
                heard += 1
                if number < ROOMS and heard % 10 == 0:
                    await socket.send(
                        json.dumps({"do": "press", "with": {"x": heard % 3 - 1, "attack": True}})
                    )

    socket, ask = await _connected(port)
    rooms = [
        await ask("create", scenario="brisk.yaml", brains=["veteran"] * 2) for _ in range(ROOMS)
    ]
    await socket.close()
    tasks = [asyncio.create_task(attend(number)) for number in range(CLIENTS)]
    await asyncio.sleep(3)
    delays.clear()
    for _ in range(10):
        await asyncio.sleep(6 * MINUTES)
        megabytes.append(
            int(Path(f"/proc/{pid}/statm").read_text().split()[1])
            * os.sysconf("SC_PAGE_SIZE")
            / 2**20
        )
    for task in tasks:
        assert not task.done()
        task.cancel()
    middle, late = np.percentile(delays, [50, 99]) * 1000
    figure = (
        f"{len(delays) / CLIENTS / 60 / MINUTES:.1f} updates/s; "
        f"delay {middle:.1f} ms, 99% within {late:.1f}"
    )
    show(f"{ROOMS} rooms of 5v5, {CLIENTS} clients, half playing", figure, "25 ms", late < 25)
    figure = " ".join(f"{each:.0f}" for each in megabytes)
    show(
        f"its megabytes over {MINUTES:g} minutes",
        figure,
        "flat",
        megabytes[-1] < 1.05 * max(megabytes[:3]),
    )

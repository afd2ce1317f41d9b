"""A frame of steering and avoiding, for a crowd in which everyone crosses to a random place."""

import time
import timeit

import numpy as np
from common import show

from npcraft.motion import Perception, Walkers, arrive, neighbours, seek
from npcraft.nav import Grid

FRAME = 1 / 60


def crowd(count: int, density: float) -> Walkers:
    """On a grid with a pillar in one cell of twenty."""
    rng, side = np.random.default_rng(1), int((count / density) ** 0.5)
    grid = Grid(np.where(rng.random((side, side)) < 0.05, np.inf, 1))
    return Walkers(rng.permutation(np.argwhere(grid.regions)[:, ::-1])[:count], walls=grid)


def main() -> None:
    for count, density in ((50, 0.3), (5_000, 0.1), (5_000, 0.3), (5_000, 0.8), (50_000, 0.3)):
        walkers, times = crowd(count, density), []
        goals = np.random.default_rng(2).permutation(walkers.positions)
        for _ in range(600 if count < 10_000 else 100):
            started = time.perf_counter()
            walkers.step(arrive(walkers.positions, goals, 3), FRAME)
            times.append(time.perf_counter() - started)
        typical, slow = np.percentile(times[1:], [50, 99])
        figure, judged = f"{typical * 1e3:.2f} ms, 99% within {slow * 1e3:.2f}", count == 5_000
        show(
            f"{count:,} walkers, {density} to a cell",
            figure,
            "16.7 ms" * judged,
            slow < FRAME or not judged,
        )
    for count in (1_000, 10_000, 100_000, 1_000_000):
        places = crowd(count, 0.3).positions
        best = min(timeit.repeat(lambda p=places: neighbours(p, 3), number=1, repeat=3))
        show(f"neighbours among {count:,}", f"{best / count * 1e6:.2f} µs each")
    walkers = crowd(5_000, 0.3)
    for name, targets in (("4 players", walkers.positions[:4]), ("each other", None)):
        senses = Perception(walls=walkers.walls)
        look = lambda s=senses, t=targets: s.update(walkers.positions, (1, 0), t, dt=FRAME)  # noqa: E731
        show(f"5,000 watch {name}", f"{min(timeit.repeat(look, number=1, repeat=5)) * 1e3:.1f} ms")
    best = min(timeit.repeat(lambda: seek((1.0, 2.0), (3.0, 4.0), 2.0), number=10_000, repeat=3))
    show("seek, one character", f"{best * 100:.1f} µs")

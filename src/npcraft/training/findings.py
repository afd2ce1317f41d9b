"""What a finished run can say of its answer: which numbers mattered, and what variety cost."""

import numpy as np

from npcraft.brains.layout import Layout
from npcraft.jit import Array
from npcraft.results.reports import Change
from npcraft.threads import serial_algebra
from npcraft.training.store import Generation, Run
from npcraft.training.surface import MOST_PAIRS, Surface

_FITS, _ERRORS = 5, 200
_AT_ITS_FLOOR = 0.01  # a share that is no further above it


def changes(run: Run, before: Array, after: Array) -> list[Change]:
    """From a model of the last generations, whatever the method. The greatest gain comes first."""
    layout, genes = run.original.layout.without_handicaps()
    if layout.is_weight.any() or np.array_equal(before, after):
        return []
    generations, pairs = list[Generation](), 0
    while pairs < MOST_PAIRS and len(generations) < len(run):
        generations.append(run.generation(-1 - len(generations)))
        pairs += len(generations[-1].vectors) // 2
    surface, rng = Surface(layout, before[genes]), np.random.default_rng(0)
    for generation in reversed(generations):
        surface.add(generation.vectors[:, genes], generation.scores)
    with serial_algebra():
        for _ in range(_FITS):
            surface.fit(rng)
            undone = surface.effects(
                after[genes], before[None, genes], surface.weights(rng, _ERRORS)
            )
            surface.attend(undone)
    effects = -surface.spread * undone[:, 0]
    was, now = layout.in_words(before[genes]), layout.in_words(after[genes])
    written = layout.in_words(run.original.vector[genes])
    found = [
        Change(name, was[name], now[name], float(row[0]), float(row[1:].std()))
        for name, row in zip(was, effects, strict=True)
        if now[name] not in (was[name], written[name])  # from random, idle ones go back to those
    ]
    return sorted(found, key=lambda change: (not change.mattered, -change.gain))


def without_variety(limited: Layout, vector: Array) -> Array:
    """The vector with no odds left for the choices that only variety has kept."""
    free = vector.copy()
    for group in limited.groups:
        shares = free[group.genes]
        for choice, (least, most) in enumerate(group.variety):
            if group.ranges and group.ranges[choice]:
                continue
            if least > 0 and shares[choice] <= least + min(_AT_ITS_FLOOR, least / 4):
                shares[choice] = 0
            elif most < 1 and shares[choice] >= most - _AT_ITS_FLOOR:
                shares[choice] = 1
    is_left = limited.totals(free) > 0
    return np.where(limited.is_odds & ~is_left, vector, free)

"""What follows from a board's shape alone: straight lines, and patches of neighbouring cells."""

import itertools

import numpy as np

from npcraft.jit import Array

_FEWEST_PATCHES, _MOST_TUPLES = 16, 1_000


def segments(shape: tuple[int, ...], length: int) -> Array:
    """The cells of every straight line of a length, also along diagonals."""
    places, found = np.argwhere(np.ones(shape)), [np.empty((0, length), np.int64)]
    for step in itertools.product((-1, 0, 1), repeat=len(shape)):
        if step > (0,) * len(shape):
            lines = places[:, None] + np.arange(length)[:, None] * step
            lines = lines[np.all((lines >= 0) & (lines < shape), axis=(1, 2))]
            found.append(np.ravel_multi_index(tuple(np.moveaxis(lines, -1, 0)), shape))
    return np.concatenate(found)


def patches(
    shape: tuple[int, ...], symmetries: Array, size: int, rng: np.random.Generator
) -> Array:
    """By patch, symmetry and place. Each line of up to four cells grows at random into two."""
    places = np.argwhere(np.ones(shape))
    mirrors = np.vstack([np.arange(len(places)), symmetries])
    lines = segments(shape, min(4, size, max(shape)))
    seeds = sorted({min(tuple(sorted(m)) for m in mirrors[:, line].tolist()) for line in lines})
    seeds, found = [seeds[n] for n in rng.permutation(len(seeds))], []
    count = min(max(2 * len(seeds), _FEWEST_PATCHES), _MOST_TUPLES // len(mirrors))
    for seed in itertools.islice(itertools.cycle(seeds), count):
        patch = list(seed)
        while len(patch) < size:
            gaps = np.abs(places[:, None] - places[patch])
            odds = ((gaps.sum(axis=2) == 1) + 0.25 * (gaps.max(axis=2) == 1)).sum(axis=1)
            odds[patch] = 0
            patch.append(int(rng.choice(len(places), p=odds / odds.sum())))
        found.append(mirrors[:, patch])
    return np.array(found)

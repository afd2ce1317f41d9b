"""Curves through a path's corners that stay on walkable ground."""

from collections.abc import Callable

import numpy as np

from npcraft.errors import InputError, real_number
from npcraft.jit import Array

MOST_POINTS = 5_000_000

_BULGES = (1.0, 0.5, 0.25, 0.1, 0.0)


def smooth(corners: Array, spacing: float, is_clear: Callable[[Array, Array], Array]) -> Array:
    """Points about `spacing` apart on a centripetal Catmull-Rom spline.

    Where a stretch would touch a wall it is flattened, at worst to the straight line that it was.
    """
    spacing, corners = real_number("spacing", spacing, 1e-9), np.asarray(corners, np.float64)
    if len(corners) < 3:
        return corners
    chords = np.diff(corners, axis=0)
    lengths = np.linalg.norm(chords, axis=1)
    if lengths.sum() / spacing > MOST_POINTS:
        raise InputError(f"a spacing of {spacing:g} would give over {MOST_POINTS:,} points")
    times = np.sqrt(np.maximum(lengths, 1e-300))[:, None]
    speeds = chords / times
    inner = (speeds[:-1] * times[1:] + speeds[1:] * times[:-1]) / (times[:-1] + times[1:])
    tangents = np.vstack([speeds[:1], inner, speeds[-1:]])
    counts = np.maximum(np.ceil(lengths / spacing), 1).astype(np.int64)
    stretch = np.repeat(np.arange(len(chords)), counts)
    t = ((np.arange(len(stretch)) - (counts.cumsum() - counts)[stretch]) / counts[stretch])[:, None]
    leaving, arriving = tangents[:-1] * times - chords, tangents[1:] * times - chords
    straight = corners[stretch] + t * chords[stretch]
    bulge = t * (1 - t) * ((1 - t) * leaving[stretch] - t * arriving[stretch])
    shares = np.ones(len(chords))
    for flatter in _BULGES[1:]:
        points = np.vstack([straight + shares[stretch, None] * bulge, corners[-1:]])
        shares[stretch[~is_clear(points[:-1], points[1:])]] = flatter
    # A straight stretch needs no points, and rounding could push one off the edge that it follows.
    kept = (shares[stretch] > 0) | (t[:, 0] == 0)
    return np.vstack([(straight + shares[stretch, None] * bulge)[kept], corners[-1:]])

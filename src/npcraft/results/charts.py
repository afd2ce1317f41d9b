"""Line charts as inline SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

_MOST_POINTS = 160
_TOP, _BOTTOM = 10, 38
_DIGIT = 8  # the width of one, at most


@dataclass(frozen=True)
class Line:
    x: Sequence[float]
    y: Sequence[float]
    colour: str
    band: Sequence[tuple[float, float]] = ()  # round each point, which then gets a dot


def chart(
    lines: Sequence[Line],
    *,
    label: str,
    x_label: str,
    size: tuple[int, int] = (520, 280),
    y_range: tuple[float, float] | None = None,
    percent: bool = False,
    log_x: bool = False,
) -> str:
    width, height = size
    warp: Callable[[float], float] = math.log10 if log_x else float
    xs = [x for line in lines for x in line.x]
    ys = [y for line in lines for y in line.y]
    x_low, x_high = min(xs), max(*xs, min(xs) + 1)
    y_low, y_high = y_range or (min(ys), max(ys))
    if y_low == y_high:
        y_low, y_high = y_low - 1, y_high + 1
    y_ticks = {
        y: f"{y:.0%}" if percent else f"{y:,.8g}" for y in _ticks(y_low, y_high, height // 45)
    }
    left = 14 + _DIGIT * max(4, *map(len, y_ticks.values()))
    widest = _DIGIT * max(5, len(f"{x_high:,.0f}"))
    right = width - widest // 2

    def across(x: float) -> float:
        share = (warp(x) - warp(x_low)) / (warp(x_high) - warp(x_low))
        return round(left + share * (right - left), 1)

    def up(y: float) -> float:
        return round(_TOP + (y_high - y) / (y_high - y_low) * (height - _TOP - _BOTTOM), 1)

    def points(x: Sequence[float], y: Sequence[float]) -> str:
        return " ".join(f"{across(a)},{up(b)}" for a, b in zip(x, y, strict=True))

    parts = []
    for y, text in y_ticks.items():
        parts.append(f'<path class="rule" d="M{left} {up(y)}H{right}"/>')
        parts.append(f'<text x="{left - 6}" y="{up(y) + 4}" text-anchor="end">{text}</text>')
    ticks = _powers(x_low, x_high) if log_x else []
    for x in ticks or [x for x in _ticks(x_low, x_high, width // (widest + 30)) if x == int(x)]:
        parts.append(f'<text x="{across(x)}" y="{height - 22}" class="middle">{x:,.0f}</text>')
    parts.append(f'<text x="{width / 2}" y="{height - 4}" class="middle">{escape(x_label)}</text>')
    for line in lines:
        if line.band:
            lows, highs = zip(*line.band, strict=True)
            outline = points([*line.x, *line.x[::-1]], [*lows, *highs[::-1]])
            parts.append(f'<polygon points="{outline}" fill="{line.colour}" opacity=".16"/>')
            parts += [
                f'<circle cx="{across(x)}" cy="{up(y)}" r="3" fill="{line.colour}"/>'
                for x, y in zip(line.x, line.y, strict=True)
            ]
        trace = points(*_thinned(line, log_x))
        parts.append(f'<polyline points="{trace}" stroke="{line.colour}"/>')
    return (
        f'<svg class="chart" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(label)}">{"".join(parts)}</svg>'
    )


def _thinned(line: Line, log_x: bool) -> tuple[list[float], list[float]]:
    """Average neighbouring points, so that a long run makes a page no larger than a short one."""
    count = len(line.x)
    edges = (np.geomspace if log_x else np.linspace)(1, count + 1, _MOST_POINTS + 1)
    starts = np.unique(edges[:-1].astype(int)) - 1 if count > _MOST_POINTS else np.arange(count)
    sizes = np.diff([*starts, count])
    x, y = (np.add.reduceat(values, starts) / sizes for values in (line.x, line.y))
    return x.tolist(), y.tolist()


def _ticks(low: float, high: float, most: int) -> list[float]:
    unit = 10.0 ** math.floor(math.log10((high - low) / most))
    gap = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= most)
    return [n * gap for n in range(math.ceil(low / gap), math.floor(high / gap + 1e-9) + 1)]


def _powers(low: float, high: float) -> list[float]:
    powers = [10.0**n for n in range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)]
    return powers if len(powers) > 1 else []

"""One map several times over, each with a path, as SVG."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from npcraft.jit import Array

_SIDE, _GAP, _CAPTION = 420, 16, 70  # pixels
_MOST_PIXELS = 2048
_MOST_LINES = 15_000  # more would be a grey smear
_WALL, _FLOOR, _DEAR = np.array([[44, 51, 66], [246, 247, 249], [196, 160, 105]])
_COLOURS = ("#cc3311", "#0077bb", "#009988")


class Panel(NamedTuple):
    title: str
    caption: Sequence[str]
    path: Array
    lines: Sequence[Array]  # the links or the closed polygons that were searched
    curve: Array | None = None


def paths_svg(
    costs: Array | None, box: Sequence[float], ends: Array, panels: Sequence[Panel]
) -> str:
    """`box` is (left, top, right, bottom), which `costs` fills. `ends` are the start and goal."""
    left, top, right, bottom = box
    scale = _SIDE / max(right - left, bottom - top, 1e-9)
    width, height = max((right - left) * scale, 260), (bottom - top) * scale
    size = f'width="{(right - left) * scale:.2f}" height="{height:.2f}"'
    ground = f'<rect id="map" {size} fill="#2c3342"/>'
    if costs is not None:
        ground = f'<image id="map" {size} preserveAspectRatio="none" href="{_png(costs)}"'
        ground += ' style="image-rendering:pixelated"/>' if scale > 1 else "/>"

    def drawn(lines: Iterable[Array]) -> str:
        placed = (((line - (left, top)) * scale).round(1).tolist() for line in lines)
        return "".join("M" + "L".join(f"{x} {y}" for x, y in line) for line in placed if line)

    parts = []
    for number, panel in enumerate(panels):
        colour, marks = _COLOURS[number % len(_COLOURS)], ((ends - (left, top)) * scale).tolist()
        captions = "".join(
            f'<text y="{38 + 16 * row}" font-size="12" fill="#555">{escape(line)}</text>'
            for row, line in enumerate(panel.caption)
        )
        faint = drawn(panel.lines) if costs is None or len(panel.lines) <= _MOST_LINES else ""
        floor = "#f6f7f9" if costs is None else "none"
        curve = drawn([] if panel.curve is None else [panel.curve])
        parts.append(
            f'<g transform="translate({_GAP + number * (width + _GAP):.0f})">'
            f'<text y="20" font-weight="bold" fill="{colour}">{escape(panel.title)}</text>'
            f"{captions}"
            f'<g transform="translate(0 {_CAPTION})" fill="none" stroke-linejoin="round">'
            f'<use href="#map"/>'
            f'<path d="{faint}" fill="{floor}" stroke="#9aa3b3" stroke-width="0.4"/>'
            f'<path d="{drawn([panel.path])}" stroke="{colour}" stroke-width="2.5"/>'
            f'<path d="{curve}" stroke="#111" stroke-dasharray="4 2"/>'
            + "".join(
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5" fill="{fill}" stroke="#111"/>'
                for (x, y), fill in zip(marks, ("#fff", colour), strict=True)
            )
            + "</g></g>"
        )
    whole = f"{_GAP + len(panels) * (width + _GAP):.0f}", f"{_CAPTION + height + _GAP:.0f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{whole[0]}" '
        f'viewBox="0 0 {" ".join(whole)}" '
        f'font-family="system-ui, sans-serif" font-size="15" style="max-width:100%">'
        f'<rect width="100%" height="100%" fill="#fff"/>'
        f"<defs>{ground}</defs>{''.join(parts)}</svg>\n"
    )


def _png(costs: Array) -> str:
    from PIL import Image

    step = -(-max(costs.shape) // _MOST_PIXELS)
    costs = costs[::step, ::step]
    walls = np.isinf(costs)
    dearness = np.log(np.where(walls, costs.min(initial=1e15), costs) / costs.min(initial=1e15))
    shares = dearness[..., None] / max(dearness.max(), 1e-9)
    pixels = np.where(walls[..., None], _WALL, _FLOOR + shares * (_DEAR - _FLOOR))
    Image.fromarray(pixels.astype(np.uint8)).save(packed := io.BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()

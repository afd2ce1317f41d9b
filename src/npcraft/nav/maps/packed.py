"""A grid's walls and marks as one text, for a map that was read from several files or a picture."""

import json

import numpy as np

from npcraft.nav.grid import Grid
from npcraft.nav.maps.text import parse_map


def pack(grid: Grid) -> str:
    marks = {name: cells.tolist() for name, cells in grid.marks.items()}
    return json.dumps({"format": 1, "rows": grid.rows(), "marks": marks})


def unpack(text: str) -> Grid:
    packed = json.loads(text)
    marks = {name: np.array(cells, int).reshape(-1, 2) for name, cells in packed["marks"].items()}
    return Grid(parse_map("\n".join(packed["rows"])).costs, marks=marks)

"""Reads every kind of map file into a grid."""

from collections.abc import Mapping
from pathlib import Path

from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike, read_text, refuse_outside
from npcraft.nav.grid import Grid
from npcraft.nav.maps.choices import Choice, listed
from npcraft.nav.maps.text import MOST_CHARACTERS, parse_map

__all__ = ["MOST_CHARACTERS", "is_text_map", "load_map", "parse_map"]

MOST_DETAIL = 32

_TILED = (".tmx", ".tmj", ".json", ".xml")
_IMAGES = (
    ".png",
    ".bmp",
    ".gif",
    ".jpg",
    ".jpeg",
    ".webp",
    ".tga",
    ".tif",
    ".tiff",
    ".pgm",
    ".ppm",
)


def is_text_map(path: PathLike) -> bool:
    return Path(path).suffix.lower() not in _TILED + _IMAGES


def load_map(
    path: PathLike,
    *,
    walls: Choice | None = None,
    floor: Choice | None = None,
    costs: str | Mapping[str | int, float] | None = None,
    detail: int = 1,
) -> Grid:
    """Read a Tiled map, an image, a Moving AI `.map`, or a drawing with `#` and `.`.

    In a Tiled map, `walls`, `floor` and the keys of `costs` name layers, properties, classes,
    terrains or tiles; in an image, colours. `costs` may instead name a property that holds them.
    `detail` is the number of cells along each side of a tile.
    """
    suffix, detail = Path(path).suffix.lower(), whole_number("detail", detail, 1, MOST_DETAIL)
    choices = listed(walls), listed(floor), costs
    try:
        if suffix in _TILED:
            from npcraft.nav.maps.tiled import read_tiled

            return read_tiled(Path(path), *choices, detail)
        if detail != 1:
            raise InputError("only a Tiled map can be read in more detail")
        if suffix in _IMAGES:
            from npcraft.nav.maps.images import read_image

            refuse_outside(path)
            return read_image(Path(path), *choices)
        if suffix == ".mesh":
            raise InputError("is a navigation mesh, which has no cells; read it with NavMesh.load")
        if choices != (None, None, None):
            raise InputError("walls, floor and costs can be named only in Tiled maps and images")
    except InputError as error:
        raise InputError(error.cause, file=error.file or path, line=error.line) from None
    return parse_map(read_text(path, limit=MOST_CHARACTERS), file=str(path))

"""Reads a picture as a map, a cell for each pixel."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageOps

from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.nav.cells import check_size
from npcraft.nav.grid import Grid
from npcraft.nav.maps.choices import paint

_FORMATS = ["PNG", "BMP", "GIF", "JPEG", "WEBP", "TGA", "TIFF", "PPM"]
_ALIKE = 12  # of 255, in each channel: what compression does to a flat colour
_TINGE = 48  # between its channels, beyond which a pixel is no shade of grey
_MOST_BLUR = 0.1  # the share of mid-grey pixels that soft edges explain


def read_image(
    path: Path,
    walls: list[str] | None,
    floor: list[str] | None,
    costs: str | Mapping[str | int, float] | None,
) -> Grid:
    if isinstance(costs, str):
        raise InputError("for an image, give costs by colour, as in {'#804000': 3}")
    pixels = _pixels(path)
    colours, opaque = pixels[..., :3], pixels[..., 3] >= 128
    shade = colours.sum(axis=-1, dtype=np.uint16) // 3
    named = {
        "dark": opaque & (shade < 128),
        "light": opaque & (shade >= 128),
        "transparent": ~opaque,
    }

    def select(name: str) -> Array:
        if name.lower() in named:
            return np.asarray(named[name.lower()])
        try:
            wanted = np.array(ImageColor.getrgb(name)[:3], np.int16)
        except ValueError:
            raise InputError(f"{name!r:.40} is no colour; {_offer(colours, opaque)}") from None
        found = opaque & np.all(np.abs(colours - wanted) <= _ALIKE, axis=-1)
        if not found.any():
            raise InputError(f"no pixel is {name}; {_offer(colours, opaque)}")
        return np.asarray(found)

    if walls is None and floor is None:
        plain = ~np.any([~opaque, *map(select, map(str, costs or {}))], axis=0)
        tinged = np.ptp(colours, axis=-1) > _TINGE
        blurred = np.mean(plain & (shade > 64) & (shade < 192)) > _MOST_BLUR
        two_kinds_of_floor = np.any(plain & named["light"]) and not opaque.all()
        if np.any(plain & tinged) or blurred or two_kinds_of_floor:
            raise InputError(f"it is not plain black on white; {_offer(colours, opaque)}")
        named["dark"], walls = named["dark"] & plain, ["dark"]
    return Grid(paint(np.ones(opaque.shape), select, walls or [], floor, costs or {}))


def _pixels(path: Path) -> Array:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            check_size(*image.size)
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return np.asarray(upright.convert("RGBA"))
    except InputError:
        raise
    except (OSError, ValueError, TypeError, SyntaxError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read as an image: {cause}") from None


def _offer(colours: Array, opaque: Array) -> str:
    codes, counts = np.unique(colours[opaque] @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    common = [f"#{codes[n]:06x} ({counts[n] / opaque.size:.0%})" for n in np.argsort(-counts)[:8]]
    return f"name the walls from dark, light, transparent, {', '.join(common)}"

"""A Tiled map as a list of things that cover cells, each with the names that it goes by."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import affinity

from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.nav.cells import MOST_SIDE, check_size
from npcraft.nav.maps.shapes import cells_under, outline_of
from npcraft.nav.maps.tiled_files import MOST_NESTING, Node, properties_of, read_file, tile_numbers

LAYER, PROPERTY, CLASS, TERRAIN, TILE, OBJECT = KINDS = (
    "layer",
    "property",
    "class",
    "terrain",
    "tile",
    "object",
)

_ACROSS, _DOWN, _DIAGONAL, _NUMBER = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
_Cells = Callable[[], Array]  # rows of (x, y), which may lie off the map


class Part(NamedTuple):
    names: list[tuple[str, str]]  # each with its kind
    properties: dict[str, Any]
    cells: _Cells  # all of a tile, or of an object
    collides: _Cells | None  # what its tile's collision shapes cover, if it has any


class _Tile(NamedTuple):
    names: list[tuple[str, str]]
    properties: dict[str, Any]
    size: tuple[float, float]
    shift: tuple[float, float]
    alignment: str
    collides: Any  # in the pixels of its picture, or None


class TiledMap:
    def __init__(self, path: Path, detail: int) -> None:
        self._folder, self._detail, self._read = path.parent, detail, functools.cache(read_file)
        root = read_file(path)
        if "orientation" not in root or "tilewidth" not in root:
            raise InputError("is not a Tiled map; a tileset or a world cannot be read by itself")
        if root["orientation"] not in ("orthogonal", "isometric"):
            kind = root["orientation"]
            raise InputError(f"{kind!s:.40} maps are not supported, only orthogonal and isometric")
        self._isometric = root["orientation"] == "isometric"
        self._tile_size = _pair(root, "tilewidth", "tileheight")
        self._tilesets = sorted(root.get("tilesets", []), key=lambda each: -int(each["firstgid"]))
        self._tiles: dict[tuple[int, int], _Tile] = {}
        layers = list(_flattened(root, [], {}, np.zeros(2)))
        self.layers = list(dict.fromkeys(name for _, names, _, _ in layers for name in names))
        self.parts = [part for layer in layers for part in self._parts_of(*layer)]
        self.origin, size = (0, 0), np.array([int(root["width"]), int(root["height"])])
        if str(root.get("infinite")).lower() in ("1", "true"):
            cells = np.vstack([np.zeros((1, 2), np.int64), *(part.cells() for part in self.parts)])
            low, high = cells.min(axis=0) // detail, cells.max(axis=0) // detail + 1
            self.origin, size = (int(low[0]), int(low[1])), high - low
        self.width, self.height = (size * detail).tolist()
        check_size(self.width, self.height)

    def on_map(self, cells: Array) -> Array:
        cells = cells - np.multiply(self.origin, self._detail)
        return np.asarray(cells[np.all((cells >= 0) & (cells < (self.width, self.height)), axis=1)])

    def _parts_of(
        self, layer: Node, names: list[str], properties: dict[str, Any], shift: Array
    ) -> Iterator[Part]:
        own = [(LAYER, name) for name in names] + _class_of(layer)
        for thing in layer.get("objects", []):
            part = self._object(thing, shift)
            yield part._replace(names=own + part.names, properties=properties | part.properties)
        if layer["type"] == "tilelayer":
            places, numbers = _placed_tiles(layer)
            moved = affinity.affine_transform(shapely.Point(shift), self._screen_to_cells)
            places = places * self._detail + np.rint([moved.x, moved.y]).astype(np.int64)
            order = np.argsort(numbers, kind="stable")
            kinds, starts = np.unique(numbers[order], return_index=True)
            for number, rows in zip(kinds.tolist(), np.split(order, starts[1:]), strict=False):
                part = self._tiles_at(number, places[rows])
                yield part._replace(names=own + part.names, properties=properties | part.properties)

    def _tiles_at(self, number: int, places: Array) -> Part:
        tile = self._tile(number, self._tilesets, self._folder)

        def spread(offsets: Array) -> Array:
            check_size(1 + len(places) * len(offsets) // MOST_SIDE // 4, MOST_SIDE)
            return np.asarray(places[:, None] + offsets).reshape(-1, 2)

        def collides() -> Array:
            shape, (_, height) = _flipped(tile.collides, tile.size, number)
            # A picture stands on the bottom left of the box round its cell.
            left = tile.shift[0] - self._isometric * self._tile_size[0] / 2
            shape = affinity.translate(shape, left, tile.shift[1] + self._tile_size[1] - height)
            return spread(cells_under(affinity.affine_transform(shape, self._screen_to_cells)))

        whole = np.indices((self._detail, self._detail)).reshape(2, -1).T
        names = [*tile.names, (TILE, str(number & _NUMBER))]
        return Part(names, tile.properties, lambda: spread(whole), tile.collides and collides)

    def _object(self, thing: Node, shift: Array) -> Part:
        tilesets, folder, properties = self._tilesets, self._folder, properties_of(thing)
        if "template" in thing:
            template = self._read(self._folder / thing["template"])
            if "gid" not in thing and "tileset" in template:
                tilesets, folder = [template["tileset"]], (self._folder / thing["template"]).parent
            thing, properties = (
                template["object"] | thing,
                properties_of(template["object"]) | properties,
            )
        names = _class_of(thing) + ([(OBJECT, thing["name"])] if thing.get("name") else [])
        x, y = _pair(thing, "x", "y")
        anchor = affinity.affine_transform(
            shapely.Point(x, y), self._pixels_to_screen(self._tile_size)
        )

        def cells(shape: Any) -> _Cells:
            """Of a shape on the screen whose (0, 0) is the object's place."""
            shape = affinity.rotate(shape, float(thing.get("rotation", 0)), origin=(0, 0))
            shape = affinity.translate(shape, anchor.x + shift[0], anchor.y + shift[1])
            return functools.cache(
                lambda: cells_under(affinity.affine_transform(shape, self._screen_to_cells))
            )

        if not (number := int(thing.get("gid", 0))):
            flat = affinity.affine_transform(
                outline_of(thing), self._pixels_to_screen(self._tile_size)
            )
            return Part(names, properties, cells(flat), None)
        tile = self._tile(number, tilesets, folder)
        size = _pair(thing, "width", "height", tile.size)
        alignment = tile.alignment.replace(
            "unspecified", "bottom" if self._isometric else "bottomleft"
        )
        left = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        top = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        wide, tall = size[0] / tile.size[0], size[1] / tile.size[1]
        x, y = tile.shift[0] * wide - left * size[0], tile.shift[1] * tall - top * size[1]

        def placed(shape: Any) -> _Cells:
            flipped = _flipped(shape, tile.size, number & ~_DIAGONAL)[0]
            return cells(affinity.affine_transform(flipped, [wide, 0, 0, tall, x, y]))

        whole, collides = (
            placed(shapely.box(0, 0, *tile.size)),
            tile.collides and placed(tile.collides),
        )
        return Part(names + tile.names, tile.properties | properties, whole, collides)

    def _tile(self, number: int, tilesets: list[Node], folder: Path) -> _Tile:
        number &= _NUMBER
        entry = next((each for each in tilesets if int(each["firstgid"]) <= number), None)
        if entry is None:
            raise InputError(f"the tile {number} belongs to none of the map's tilesets")
        tileset = self._read(folder / entry["source"]) if "source" in entry else entry
        key = id(tileset), number - int(entry["firstgid"])
        if key not in self._tiles:
            self._tiles[key] = _described(tileset, key[1])
        return self._tiles[key]

    def _pixels_to_screen(self, tile_size: tuple[float, float]) -> list[float]:
        return _slant(tile_size) if self._isometric else [1, 0, 0, 1, 0, 0]

    @functools.cached_property
    def _screen_to_cells(self) -> list[float]:
        x, y = (self._detail / side for side in self._tile_size)
        return [x, y, -x, y, 0, 0] if self._isometric else [x, 0, 0, y, 0, 0]


def _slant(tile_size: tuple[float, float]) -> list[float]:
    """From isometric pixels, of which a tile has its height along each axis, to the screen."""
    wide = tile_size[0] / tile_size[1] / 2
    return [wide, -wide, 0.5, 0.5, 0, 0]


def _pair(node: Node, x: str, y: str, default: tuple[float, float] = (0, 0)) -> tuple[float, float]:
    pair = float(node.get(x) or 0) or default[0], float(node.get(y) or 0) or default[1]
    if not all(map(math.isfinite, pair)):
        raise ValueError(f"{x} and {y} must be finite")
    return pair


def _class_of(node: Node) -> list[tuple[str, str]]:
    is_layer = node.get("type") in ("tilelayer", "objectgroup", "group")
    name = node.get("class") or (not is_layer and node.get("type"))
    return [(CLASS, name)] if name else []


def _flattened(
    group: Node, names: list[str], properties: dict[str, Any], shift: Array
) -> Iterator[tuple[Node, list[str], dict[str, Any], Array]]:
    """Each layer from the bottom up, with what it has from the groups round it."""
    if len(names) > MOST_NESTING:
        raise InputError(f"groups are nested more than {MOST_NESTING} deep")
    for layer in group.get("layers", []):
        inherited = (
            [*names, str(layer.get("name", ""))],
            properties | properties_of(layer),
            shift + _pair(layer, "offsetx", "offsety"),
        )
        if layer["type"] == "group":
            yield from _flattened(layer, *inherited)
        elif layer["type"] in ("tilelayer", "objectgroup"):
            yield layer, *inherited


def _placed_tiles(layer: Node) -> tuple[Array, Array]:
    places: list[Array] = [np.empty((0, 2), np.int64)]
    numbers: list[Array] = [np.empty(0, np.uint32)]
    for part in layer.get("chunks", [layer] if layer.get("data") else []):
        check_size(int(part["width"]), int(part["height"]))
        table = tile_numbers(layer, part)
        places.append(np.argwhere(table)[:, ::-1] + [int(part.get(axis, 0)) for axis in "xy"])
        numbers.append(table[table != 0])
    return np.vstack(places), np.concatenate(numbers)


def _described(tileset: Node, number: int) -> _Tile:
    tiles = tileset.get("tiles", [])
    if isinstance(tiles, dict):  # before Tiled 1.2
        tile = tiles.get(str(number), {}) | {
            "properties": tileset.get("tileproperties", {}).get(str(number))
        }
    else:
        tile = next((each for each in tiles if int(each["id"]) == number), {})
    size = _pair(tile, "imagewidth", "imageheight", _pair(tileset, "tilewidth", "tileheight"))
    size = _pair(tile, "width", "height", size)
    shapes = [
        affinity.translate(
            affinity.rotate(outline_of(thing), float(thing.get("rotation", 0)), origin=(0, 0)),
            *_pair(thing, "x", "y"),
        )
        for thing in tile.get("objectgroup", {}).get("objects", [])
        if not thing.get("point")
    ]
    collides = shapely.GeometryCollection(shapes) if shapes else None
    if collides and tileset.get("grid", {}).get("orientation") == "isometric":
        cell = _pair(tileset["grid"], "width", "height")  # its diamond stands at the picture's foot
        collides = affinity.affine_transform(
            collides, [*_slant(cell)[:4], cell[0] / 2, size[1] - cell[1]]
        )
    return _Tile(
        names=_class_of(tile) + [(TERRAIN, name) for name in _terrains(tileset, number)],
        properties=properties_of(tile),
        size=size,
        shift=_pair(tileset.get("tileoffset", {}), "x", "y"),
        alignment=tileset.get("objectalignment", "unspecified"),
        collides=collides,
    )


def _terrains(tileset: Node, number: int) -> Iterator[str]:
    """Those that at least half of a tile's marked corners and edges have."""
    for terrains in tileset.get("wangsets", []):
        for tile in terrains.get("wangtiles", []) if "colors" in terrains else []:
            if int(tile["tileid"]) == number:
                marks = (
                    tile["wangid"].split(",") if isinstance(tile["wangid"], str) else tile["wangid"]
                )
                counts = Counter(filter(None, map(int, marks)))
                for colour, count in counts.items():
                    if 2 * count >= max(counts.total(), 4):
                        yield terrains["colors"][colour - 1]["name"]


def _flipped(shape: Any, size: tuple[float, float], flags: int) -> tuple[Any, tuple[float, float]]:
    """A shape in a picture, and the picture's size. Tiled swaps the axes first."""
    if flags & _DIAGONAL:
        shape, size = affinity.affine_transform(shape, [0, 1, 1, 0, 0, 0]), size[::-1]
    across, down = bool(flags & _ACROSS), bool(flags & _DOWN)
    matrix = [1 - 2 * across, 0, 0, 1 - 2 * down, across * size[0], down * size[1]]
    return affinity.affine_transform(shape, matrix), size

"""Decides which parts of a Tiled map are walls, and what the rest costs."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from shapely.errors import GEOSException

from npcraft.errors import InputError, nearest
from npcraft.jit import Array
from npcraft.nav.grid import Grid
from npcraft.nav.maps.choices import cost_of, paint
from npcraft.nav.maps.tiled_files import FAULTS
from npcraft.nav.maps.tiled_parts import KINDS, LAYER, OBJECT, PROPERTY, TILE, Part, TiledMap

SHAPES = "shapes"  # the collision shapes of all tiles

_WALL_WORDS = re.compile(
    r"(?<![a-z])(walls?|colli(sions?|des?|ders?|dable)|obstacles?|solids?|block(ed|ing|ers?)|impassable)(?![a-z])"
)
_FLOOR_PROPERTIES = ("walkable", "passable")
_MOST_LISTED = 12


def read_tiled(
    path: Path,
    walls: list[str] | None,
    floor: list[str] | None,
    costs: str | Mapping[str | int, float] | None,
    detail: int,
) -> Grid:
    try:
        with np.errstate(all="raise", under="ignore"):  # or an absurd size gives arbitrary cells
            return _Reading(TiledMap(path, detail)).grid(walls, floor, costs)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"this Tiled map is damaged: {error} is missing") from None
    except FloatingPointError:
        raise InputError("this Tiled map is damaged: a size or position is out of range") from None
    except (*FAULTS, GEOSException) as error:
        raise InputError(f"this Tiled map is damaged: {error!s:.200}") from None


class _Reading:
    def __init__(self, tiled: TiledMap) -> None:
        self._map = tiled
        self._named: dict[tuple[str, str], list[Part]] = {
            (LAYER, n.lower()): [] for n in tiled.layers
        }
        self._spelling = {name.lower(): name for name in tiled.layers}
        for part in tiled.parts:
            for kind, name in [*part.names, *_property_names(part.properties)]:
                self._named.setdefault((kind, name.lower()), []).append(part)
                self._spelling[name.lower()] = name
        self._has_shapes = any(part.collides for part in tiled.parts)

    def grid(
        self,
        walls: list[str] | None,
        floor: list[str] | None,
        costs: str | Mapping[str | int, float] | None,
    ) -> Grid:
        if walls is None:
            walls = self._evident_walls(needed=floor is None)
        table = self._costs(costs if isinstance(costs, str) else None)
        table = paint(
            table, self._select, walls, floor, costs if isinstance(costs, Mapping) else {}
        )
        marks = {}
        for (kind, name), parts in self._named.items():
            if kind == OBJECT:
                cells = np.unique(self._map.on_map(np.vstack([p.cells() for p in parts])), axis=0)
                marks[self._spelling[name]] = cells[np.isfinite(table[cells[:, 1], cells[:, 0]])]
        grid = Grid(table, marks=marks)
        grid.origin = self._map.origin
        return grid

    def _costs(self, name: str | None) -> Array:
        """The topmost part that has the property counts, as a bridge does over water."""
        key, costs = (name or "cost").lower(), np.ones((self._map.height, self._map.width))
        priced = [part for part in self._map.parts if key in part.properties]
        if name and not priced:
            raise InputError(f"nothing on the map has the property {name!r}; {self._choices()}")
        for part in priced:
            x, y = self._map.on_map(part.cells()).T
            costs[y, x] = cost_of(
                f"{part.names[-1][0]} {part.names[-1][1]!r}", part.properties[key]
            )
        return costs

    def _select(self, choice: str) -> Array:
        wanted = choice.lower()
        if wanted == SHAPES and self._has_shapes:
            return self._mask(part.collides() for part in self._map.parts if part.collides)
        prefix, _, rest = wanted.partition(":")
        kinds, name = ([prefix], rest.strip()) if prefix in KINDS else (list(KINDS), wanted)
        found = [kind for kind in kinds if (kind, name) in self._named]
        if not found:
            close = nearest(choice, self._spelling.values())
            hint = f"did you mean {close!r}? " if close else ""
            raise InputError(f"nothing on the map is called {choice!r}; {hint}{self._choices()}")
        masks = [self._mask(part.cells() for part in self._named[kind, name]) for kind in found]
        if not all(np.array_equal(masks[0], mask) for mask in masks[1:]):
            meanings = " or ".join(f"'{kind}:{choice}'" for kind in found)
            raise InputError(f"{choice!r} names more than one thing; write {meanings}")
        return masks[0]

    def _mask(self, pieces: Iterable[Array]) -> Array:
        mask = np.zeros((self._map.height, self._map.width), bool)
        for cells in pieces:
            x, y = self._map.on_map(cells).T
            mask[y, x] = True
        return mask

    def _evident_walls(self, *, needed: bool) -> list[str]:
        """Evident is one thing with a name like "walls" or "collides", or several that agree."""
        likely = [SHAPES] * self._has_shapes + [
            f"{kind}:{self._spelling[name]}"
            for kind, name in self._named
            if kind != OBJECT and _sounds_like_walls(kind, self._spelling[name])
        ]
        masks = [self._select(choice) for choice in likely[:_MOST_LISTED]]
        if (masks or not needed) and all(np.array_equal(masks[0], mask) for mask in masks[1:]):
            return likely
        doubt = (
            f"any of {', '.join(map(repr, likely))} could be" if likely else "nothing is marked as"
        )
        raise InputError(
            f"{doubt} the walls; name them with --walls (walls=...), or say 'none'. "
            + self._choices()
        )

    def _choices(self) -> str:
        groups = [f"{SHAPES} (the tiles' collision shapes)"] * self._has_shapes
        for kind in KINDS:
            names = [self._spelling[name] for each, name in self._named if each == kind]
            names = sorted(names, key=int) if kind == TILE else names
            if names:
                more = ", ..." * (len(names) > _MOST_LISTED)
                shown = map(str if kind == TILE else repr, names[:_MOST_LISTED])
                groups.append(f"{kind} {', '.join(shown)}{more}")
        return f"The map has: {'; '.join(groups)}"


def _property_names(properties: dict[str, Any]) -> Iterable[tuple[str, str]]:
    """`name` where it is set, and `name=value`."""
    for name, value in properties.items():
        if value not in (False, None, "", "0"):
            yield PROPERTY, name
        if value is not True and not isinstance(value, dict | list):
            yield PROPERTY, f"{name}={str(value).lower() if value is False else value}"


def _sounds_like_walls(kind: str, name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    if kind == PROPERTY and "=" in words:
        key, _, value = words.partition("=")
        return key in _FLOOR_PROPERTIES and value in ("false", "0")
    denied = re.search(r"(?<![a-z])(no|non|not)(?![a-z])", words)
    return bool(_WALL_WORDS.search(words)) and not denied

"""Maps, paths, sight and cover: on grids, waypoint graphs and navigation meshes."""

import importlib
from typing import TYPE_CHECKING, Any

from npcraft.nav.flow import FlowField
from npcraft.nav.grid import Grid
from npcraft.nav.maps import load_map, parse_map
from npcraft.nav.paths import Path

__all__ = ["FlowField", "Grid", "Hit", "NavMesh", "Path", "Waypoints", "load_map", "parse_map"]

if TYPE_CHECKING:
    from npcraft.nav.mesh.navmesh import Hit, NavMesh
    from npcraft.nav.waypoints import Waypoints

# Loaded on first use, so that the arena does not wait for them.
_HOMES = {"Hit": "mesh.navmesh", "NavMesh": "mesh.navmesh", "Waypoints": "waypoints"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'npcraft.nav' has no attribute {name!r}")
    return getattr(importlib.import_module(f"npcraft.nav.{_HOMES[name]}"), name)

"""Maps, paths, sight and cover."""

from npcraft.nav.grid import Grid, Path
from npcraft.nav.maps import load_map, parse_map

__all__ = ["Grid", "Path", "load_map", "parse_map"]

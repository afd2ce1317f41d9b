"""A waypoint graph, and how points join it."""

import math
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from npcraft.errors import InputError, real_number, whole_number
from npcraft.jit import Array, bound
from npcraft.nav.corners import corner_graph
from npcraft.nav.frontier import new_frontier
from npcraft.nav.graphs import Graph, Query, nodes_in_sight, search
from npcraft.nav.grid import Grid
from npcraft.nav.ground import MOST_COST
from npcraft.nav.paths import COMPLETE, NO_WAY, STATUSES, Path, checked_budget
from npcraft.nav.points import MOST_COORDINATE, Point
from npcraft.nav.view import visible_cells

Place = int | Point  # a node's number, or a point
Links = Iterable[Sequence[float]]  # each (a, b) or (a, b, cost)


class Waypoints:
    """Nodes are numbered by their place in `points`, which have 2 or 3 coordinates.

    A link costs its length unless it says otherwise. With a `grid`, a path may start and end at
    any point that sees a node; without, at the nearest node.
    """

    def __init__(
        self, points: npt.ArrayLike, links: Links, *, one_way: Links = (), grid: Grid | None = None
    ) -> None:
        self.points = _checked_points(points, grid)
        both, single = self._rows(links), self._rows(one_way)
        rows = np.vstack([both, both[:, [1, 0, 2]], single])
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        self.links = rows[:, :2].astype(np.int64)  # a row for each direction
        lengths = self._lengths(self.links)
        pull = np.min(rows[lengths > 0, 2] / lengths[lengths > 0], initial=1.0)
        starts = np.searchsorted(self.links[:, 0], np.arange(len(self.points) + 1))
        columns = self.links[:, 1].copy(), rows[:, 2].copy(), np.zeros(len(self.points))
        self._graph = Graph(self.points.copy(), starts, *columns, float(pull))
        self._grid = grid
        self._idle: list[tuple[Query, Callable[..., Any]]] = []
        if grid is not None:
            cells = grid.cells.numbers("points", self.points)
            self._by_cell = np.argsort(cells)
            self._first_in_cell = np.zeros(len(grid.terrain.walls) + 1, np.int32)
            np.cumsum(
                np.bincount(cells, minlength=len(grid.terrain.walls)), out=self._first_in_cell[1:]
            )

    @classmethod
    def from_grid(cls, grid: Grid, *, size: int = 1) -> "Waypoints":
        """At the corners of the walls as they are now. Links take no heed of what cells cost."""
        grid = Grid(np.where(grid.room_for(size), 1, np.inf))
        cells, links = corner_graph(grid.terrain)
        y, x = np.divmod(cells, grid.width + 2)
        return cls(np.column_stack([x, y]) - 0.5, links, grid=grid)

    def __repr__(self) -> str:
        return f"<Waypoints: {len(self.points):,} nodes>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_idle": []}

    def set_cost(self, node: int, cost: float) -> None:
        """What entering a node costs from now on, on top of the link. `inf` blocks it."""
        self._graph.tolls[self._node(node)] = _cost(cost)

    def nearest(self, point: Point) -> int:
        """The number of the nearest node."""
        if not len(self.points):
            raise InputError("this graph has no nodes")
        return int(np.sum((self.points - self._point(point)) ** 2, axis=1).argmin())

    def path(
        self,
        start: Place,
        goal: Place,
        *,
        extra: Mapping[Any, float] | None = None,
        blocked: Iterable[Any] = (),
        partial: bool = False,
        budget: int | None = None,
    ) -> Path:
        """The cheapest way, with the options of `Grid.path`. Its `nodes` are those that it passes.

        `extra` costs and `blocked` name nodes, and links as (a, b) in either direction.
        """
        limit, costs = checked_budget(budget), {**(extra or {}), **dict.fromkeys(blocked, math.inf)}
        (origin, entries, tolls), (end, exits, gaps) = self._joins(start), self._joins(goal)
        free_start, free_goal = (self._grid and not _is_node(place) for place in (start, goal))
        if free_start and free_goal and self._grid and self._grid.can_see(origin, end):
            return _as_path("complete", math.dist(origin, end), [origin, end], [], 0)
        try:
            query, find = self._idle.pop()
        except IndexError:
            query, find = self._new_query()
        changed = [(*self._slot(query, key), _cost(cost)) for key, cost in costs.items()]
        for table, places, cost in changed:
            table[places] += cost
        if free_start:
            tolls += self._graph.tolls[entries] + query.tolls[entries]
        query.exits[exits] = gaps
        status, cost, first, searched = find(entries, tolls, end, bool(partial), limit)
        nodes = query.route[first:].tolist()
        query.exits[exits] = math.inf
        for table, places, _ in changed:
            table[places] = 0.0
        self._idle.append((query, find))
        if status == NO_WAY:
            return Path.none(searched)
        before, after = [origin] * bool(free_start), [end] * bool(free_goal and status == COMPLETE)
        return _as_path(
            STATUSES[status], cost, [*before, self.points[nodes], *after], nodes, searched
        )

    def _joins(self, place: Place) -> tuple[Array, Array, Array]:
        """A place's point, the nodes that it joins the graph at, and the cost to each."""
        if _is_node(place) or self._grid is None:
            node = self._node(place) if _is_node(place) else self.nearest(place)
            return self.points[node].copy(), np.array([node]), np.zeros(1)
        terrain, (x, y) = self._grid.terrain, self._grid.cells.point(place)
        nodes, cells = np.empty(len(self.points), np.int64), visible_cells(terrain, x, y, math.inf)
        tables = self._graph.points, self._by_cell, self._first_in_cell, np.zeros(len(nodes), bool)
        nodes = nodes[: nodes_in_sight(terrain, x, y, cells, *tables, nodes)]
        return np.array([x, y]), nodes, np.hypot(*(self.points[nodes] - (x, y)).T)

    def _slot(self, query: Query, key: Any) -> tuple[Array, Any]:
        if _is_node(key):
            return query.tolls, self._node(key)
        if np.shape(key) != (2,):
            raise InputError(f"name a node by its number and a link as (a, b), not {key!r:.60}")
        (a, b), (starts, targets) = map(self._node, key), self._graph[1:3]
        places = [
            n for u, v in ((a, b), (b, a)) for n in range(*starts[u : u + 2]) if targets[n] == v
        ]
        if not places:
            raise InputError(f"there is no link between the nodes {a} and {b}")
        return query.prices, places

    def _new_query(self) -> tuple[Query, Callable[..., Any]]:
        count = len(self.points)
        tables = np.zeros(count), np.zeros(len(self.links)), np.full(count, np.inf)
        query = Query(new_frontier(count + 1), *tables, np.empty(count, np.int64))
        like = np.zeros(1, np.int64), np.zeros(1), np.zeros(1), False, 0
        return query, bound(search, self._graph, query, like=like)

    def _node(self, node: Any) -> int:
        return whole_number("a node", node, 0, len(self.points) - 1)

    def _point(self, point: Point) -> Array:
        row = _checked_points([point], None)[0]
        if row.shape != self.points.shape[1:]:
            raise InputError(
                f"a point here has {self.points.shape[1]} coordinates, not {point!r:.60}"
            )
        return np.asarray(row)

    def _lengths(self, pairs: Array) -> Array:
        return np.asarray(
            np.linalg.norm(self.points[pairs[:, 0]] - self.points[pairs[:, 1]], axis=1)
        )

    def _rows(self, links: Links) -> Array:
        """Rows of (a, b, cost)."""
        try:
            listed = links.tolist() if isinstance(links, np.ndarray) else links
            rows = np.array([(*k, -np.inf) if len(k) == 2 else k for k in listed], np.float64)
            rows = rows.reshape(len(rows), 3)
        except (TypeError, ValueError):
            raise InputError("each link is (a, b) or (a, b, cost)") from None
        for row in rows[~np.isin(rows[:, :2], np.arange(len(self.points))).all(axis=1)][:1]:
            raise InputError(f"the link ({row[0]:g}, {row[1]:g}) names a node that does not exist")
        unpriced = rows[:, 2] == -np.inf
        rows[unpriced, 2] = self._lengths(rows[unpriced, :2].astype(np.int64))
        for cost in (rows[:, 2].min(initial=0), rows[rows[:, 2] < np.inf, 2].max(initial=0)):
            _cost(float(cost))
        return rows


def _is_node(place: Place) -> bool:
    return isinstance(place, numbers.Number)


def _cost(cost: float) -> float:
    return math.inf if cost == math.inf else real_number("a cost", cost, 0, MOST_COST)


def _checked_points(points: npt.ArrayLike, grid: Grid | None) -> Array:
    if grid is not None:
        rows = grid.cells.rows("points", points)[0]
    else:
        try:
            rows = np.array(points, np.float64, order="C")
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.shape[1:] not in ((2,), (3,)) or not np.all(np.abs(rows) <= MOST_COORDINATE):
            raise InputError("each point has 2 or 3 finite coordinates")
    rows.flags.writeable = False
    return rows


def _as_path(status: Any, cost: float, parts: list[Array], nodes: list[int], searched: int) -> Path:
    points = np.vstack(parts)
    path = Path(
        status, cost, points[np.append(True, np.diff(points, axis=0).any(axis=1))], searched
    )
    path.nodes = nodes
    return path

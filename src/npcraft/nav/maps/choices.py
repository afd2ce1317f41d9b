"""What a user names as walls, floor and costly ground."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from npcraft.errors import InputError
from npcraft.jit import Array

Choice: TypeAlias = str | int | Iterable[str | int]


def listed(choice: Choice | None) -> list[str] | None:
    if choice is None:
        return None
    items = choice if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]
    return [name for item in items if (name := str(item).strip()).lower() != "none"]


def cost_of(name: str, written: Any) -> float:
    try:
        cost = float(written)
    except (TypeError, ValueError):
        cost = math.nan
    if not cost > 0 or isinstance(written, bool):
        raise InputError(f"the cost of {name} must be a number above 0, not {written!r:.40}")
    return cost


def paint(
    costs: Array,
    select: Callable[[str], Array],
    walls: list[str],
    floor: list[str] | None,
    prices: Mapping[str | int, float],
) -> Array:
    """`select` gives the mask of a name. Walls win over floor, and later prices over earlier."""
    for name, price in prices.items():
        costs[select(str(name))] = cost_of(repr(name), price)
    if floor is not None:
        costs[~np.any([np.zeros(costs.shape, bool), *map(select, floor)], axis=0)] = np.inf
    for name in walls:
        costs[select(name)] = np.inf
    return costs

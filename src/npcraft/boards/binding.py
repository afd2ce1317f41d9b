"""Turns a game's three functions into the two that kernels call, compiled or as callbacks."""

import ctypes
import math
import re
import warnings
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from npcraft.boards.rules import DRAW, FAULT, GOING_ON

REQUIRED = ("is_legal", "play", "winner")

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)


class Binding(NamedTuple):
    addresses: tuple[int, int]
    owners: Any  # the addresses are good for as long as these live
    why_python: str | None


class Doors(NamedTuple):
    list_moves: Callable[..., int]
    make_move: Callable[..., int]


def doors(names: Mapping[str, Any], shape: tuple[int, ...], view: Callable[..., Any]) -> Doors:
    """`view(state, shape)` gives the first numbers of a state or a list of moves as an array."""
    is_legal, play, winner = (names[name] for name in REQUIRED)
    cells, count = math.prod(shape), int(names["MOVES"])

    def list_moves(state: Any, moves: Any, _: int) -> int:
        board, player, found = view(state, shape), int(state[cells]) + 0, 0
        for move in range(count):
            moves[found] = move
            found += 1 if is_legal(board, player, move) else 0
        return found

    def make_move(state: Any, after: Any, move: int) -> int:
        for place in range(cells):
            after[place] = state[place]
        board = view(after, shape)
        player = play(board, int(state[cells]) + 0, move)
        result = winner(board, move)
        if (player != 1 and player != 2) or not GOING_ON <= result <= DRAW:
            return FAULT
        after[cells], after[cells + 1] = player, result
        return 0

    return Doors(list_moves, make_move)


def plain_view(numbers: Any, shape: tuple[int, ...]) -> Any:
    return numbers[: math.prod(shape)].reshape(shape)


def bind(names: Mapping[str, Any], shape: tuple[int, ...], *, trusted: bool) -> Binding:
    """A game that is not `trusted` has its indices checked."""
    try:
        with warnings.catch_warnings(action="ignore"):
            owners = _compiled(names, shape, trusted)
        return Binding((owners[0].address, owners[1].address), owners, None)
    except Exception as error:  # Numba refuses code with errors of many types
        lines = re.sub(r"\x1b\[\d*m", "", str(error)).splitlines()
        reason = next((x for x in lines if x.strip() and not x.startswith("Failed in")), "")
        callbacks = _callbacks(names, shape)
        first, second = (int(ctypes.cast(each, ctypes.c_void_p).value or 0) for each in callbacks)
        return Binding((first, second), callbacks, reason.strip()[:200] or type(error).__name__)


def _compiled(names: Mapping[str, Any], shape: tuple[int, ...], trusted: bool) -> list[Any]:
    # The file's functions call one another through a copy of its names, where all are compiled.
    jitted, home = dict(names), names["play"].__globals__
    space = dict(home)
    for scope in (space, jitted):
        for name, each in list(scope.items()):
            if isinstance(each, FunctionType) and each.__globals__ is home:
                twin = FunctionType(each.__code__, space, name, each.__defaults__, each.__closure__)
                options = {"_nrt": False, "forceinline": True} if trusted else {"boundscheck": True}
                scope[name] = numba.njit(
                    twin, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
                )
    state, owners = types.CPointer(types.int16), []
    for door, output in zip(
        doors(jitted, shape, numba.carray), (types.int32, types.int16), strict=True
    ):
        function = door if trusted else _guarded(numba.njit(door))
        owners.append(
            numba.cfunc(types.int64(state, types.CPointer(output), types.int64))(function)
        )
    return owners


def _guarded(door: Callable[..., int]) -> Callable[..., int]:
    def guarded(state: Any, output: Any, move: int) -> int:
        try:
            return door(state, output, move)
        except Exception:
            return FAULT

    return guarded


def _callbacks(names: Mapping[str, Any], shape: tuple[int, ...]) -> list[Any]:
    state_type = ctypes.c_int16 * (math.prod(shape) + 2)

    def callback(door: Callable[..., int], output: Any, dtype: Any) -> Any:
        def call(state: int, result: int, move: int) -> int:
            try:
                given = np.frombuffer(memoryview(state_type.from_address(state)), np.int16)
                return door(given, np.frombuffer(output.from_address(result), dtype), move)
            except BaseException:  # nothing can be raised through a kernel
                return FAULT

        return _CALLBACK(call)

    list_moves, make_move = doors(names, shape, plain_view)
    return [
        callback(list_moves, ctypes.c_int32 * names["MOVES"], np.int32),
        callback(make_move, state_type, np.int16),
    ]

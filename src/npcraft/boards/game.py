"""A board game, and a position in one."""

import functools
import hashlib
import math
import os
import runpy
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from npcraft.boards.binding import REQUIRED, bind, doors, plain_view
from npcraft.boards.in_a_row import STOCK, in_a_row
from npcraft.boards.rules import (
    DRAW,
    FAULT,
    LONGEST_GAME,
    Rules,
    Scratch,
    moves_in,
    new_scratch,
    play_outs,
    state_after,
)
from npcraft.errors import InputError, unknown, whole_number
from npcraft.files import PathLike
from npcraft.jit import Array
from npcraft.seeds import run_seed

MOST_CELLS, MOST_MOVES, MOST_SYMMETRIES = 1_024, 30_000, 48


def load_game(source: "GameLike") -> "Game":
    """A stock game by its name, or a Python file, which is run."""
    if isinstance(source, Game):
        return source
    if str(source).lower() in STOCK:
        return _stock(str(source).lower())
    if not os.path.isfile(str(source)) or Path(source).suffix.lower() != ".py":
        raise InputError(f"{unknown('game', str(source), STOCK)} (or give the path of a .py file)")
    with _blaming(str(source), "running the file"):
        names = runpy.run_path(str(source))
    return Game(Path(source).stem, names, file=str(source))


@functools.cache
def _stock(name: str) -> "Game":
    return Game(name, in_a_row(*STOCK[name]))


@contextmanager
def _blaming(file: str | None, doing: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(
            f"{type(error).__name__}: {error}, in {doing}", file=file, line=line
        ) from error


class Game:
    """Made by `load_game`. Players are 1 and 2, and moves count from 0."""

    def __init__(self, name: str, names: Mapping[str, Any], *, file: str | None = None) -> None:
        self.name, self.file, self._names = name, file, names
        for key in ("SHAPE", "MOVES", *REQUIRED):
            if key not in names or callable(names[key]) != (key in REQUIRED):
                raise InputError(
                    f"a game defines SHAPE, MOVES, {', '.join(REQUIRED)}; this lacks {key}",
                    file=file,
                )
        try:
            sizes = names["SHAPE"] if isinstance(names["SHAPE"], tuple | list) else [names["SHAPE"]]
            whole_number("the number of sides in SHAPE", len(sizes), 1, 4)
            self.shape = tuple(whole_number("each side of SHAPE", size, 1) for size in sizes)
            self.cells = whole_number("the number of cells", math.prod(self.shape), 1, MOST_CELLS)
            self.move_count = whole_number("MOVES", names["MOVES"], 1, MOST_MOVES)
        except InputError as error:
            raise InputError(error.cause, file=file) from None
        start = np.zeros((self.cells + 5) // 4 * 4, np.int16)  # whole words, to hash
        start[self.cells] = 1
        self._call("start", lambda _: None, plain_view(start, self.shape))
        symmetries = self._symmetries()
        self._binding = bind(names, self.shape, trusted=file is None)
        self.why_python = self._binding.why_python  # None if it runs compiled
        self.plain = doors(names, self.shape, plain_view)
        fault = np.zeros(len(start) + 2, np.int16)
        self.rules = Rules(*self._binding.addresses, self.cells, start, symmetries, fault)

    def __repr__(self) -> str:
        return f"<Game {self.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads it again, since the addresses in `rules` hold only in this one."""
        return load_game, (os.path.abspath(self.file) if self.file else self.name,)

    def __deepcopy__(self, _: object) -> "Game":
        return self

    def position(self, moves: "Moves" = ()) -> "Position":
        """After the moves so far."""
        if isinstance(moves, Position):
            return moves if moves.game is self else self.position(moves.moves)
        if isinstance(moves, str | bytes) or not isinstance(moves, Iterable):
            raise InputError(f"give the moves so far as a list of numbers, not {moves!r:.60}")
        return functools.reduce(Position.after, moves, Position(self, self.rules.start, ()))

    def random_games(self, count: int, seed: int | None = None) -> tuple[int, int, int]:
        """The wins of player 1, the wins of player 2, and the draws."""
        results, room, seed = np.zeros(4, np.int64), self.scratch(), run_seed(seed) % 2**63
        size = 10 if self.why_python else 20_000
        for first in range(0, whole_number("count", count, 0), size):
            play_outs(self.rules, room, seed, first, min(first + size, count), results)
            self.raise_faults()
        return int(results[1]), int(results[2]), int(results[DRAW])

    @functools.cached_property
    def fingerprint(self) -> str:
        """Of how it plays and not of its text, so a player outlives edits that keep the rules."""
        digest = hashlib.sha256(self.rules.symmetries.astype("<i2").tobytes())
        for _ in range(40):
            position = self.position()
            while not position.over:
                legal = position.legal
                position = position.after(legal[int(digest.hexdigest()[:8], 16) % len(legal)])
                digest.update(repr((legal, position.state[: self.cells + 2].tolist())).encode())
        return digest.hexdigest()[:16]

    def scratch(self) -> Scratch:
        return new_scratch(self.rules, self.move_count)

    def raise_faults(self) -> None:
        """If the game's code failed inside a kernel, repeat that in Python, to name the line."""
        if not self.rules.fault[0]:
            return
        (_, move), state = self.rules.fault[:2].tolist(), self.rules.fault[2:].copy()
        self.rules.fault[0] = 0
        board = plain_view(state, self.shape).tolist()
        doing = f"move {move}" if move >= 0 else "listing the moves"
        doing += f" of player {state[self.cells]} on the board {board!s:.400}"
        with _blaming(self.file, doing):
            if move < 0:
                stuck = not self.plain.list_moves(state, np.zeros(self.move_count, np.int32), 0)
            else:
                stuck = self.plain.make_move(state, state.copy(), move) == FAULT
        cause = (
            "nobody has won, yet no move is legal; let winner "
            "return DRAW, or add a move that passes"
            if move < 0
            else (
                "play must return the next player, 1 or 2, and "
                "winner one of GOING_ON, 1, 2 and DRAW"
            )
        )
        cause = cause if stuck else "the game failed, but not when that was tried again in Python"
        raise InputError(f"{cause}: in {doing}", file=self.file)

    def _call(self, name: str, default: Callable[[Any], Any], argument: Any) -> Any:
        with _blaming(self.file, name):
            return self._names.get(name, default)(argument)

    def _symmetries(self) -> Array:
        """All that the given ones make when they are combined."""
        same = np.arange(self.cells)
        with _blaming(self.file, "symmetries"):
            turn = self._names.get("symmetries", lambda _: [])
            given = [np.array(each) for each in turn(same.reshape(self.shape).copy())]
        if any(e.shape != self.shape or not np.array_equal(np.sort(e.flat), same) for e in given):
            raise InputError(
                "symmetries must return boards with the cells rearranged", file=self.file
            )
        found = [tuple(same.tolist())]
        for known in found:
            made = (tuple(np.array(known)[each.ravel()].tolist()) for each in given)
            found += sorted(set(made) - set(found))
            if len(found) > MOST_SYMMETRIES:
                raise InputError(f"a game has at most {MOST_SYMMETRIES} symmetries", file=self.file)
        return np.array(sorted(found[1:]), np.uint16).reshape(-1, self.cells)


class Position:
    """Never changes; `after` gives the next."""

    def __init__(self, game: Game, state: Array, moves: tuple[int, ...]) -> None:
        self.game, self.state, self.moves = game, state, moves
        self.player, result = state[game.cells : game.cells + 2].tolist()
        self.over = bool(result) or len(moves) >= LONGEST_GAME
        self.winner: int | None = result if result in (1, 2) else None

    def __str__(self) -> str:
        return str(self.game._call("draw", str, self.board))

    @property
    def board(self) -> Array:
        return np.array(plain_view(self.state, self.game.shape))

    @functools.cached_property
    def legal(self) -> list[int]:
        if self.over:
            return []
        moves = np.empty(self.game.move_count, np.int32)
        count = moves_in(self.game.rules, self.state, moves)
        self.game.raise_faults()
        return list(moves[:count].tolist())

    def after(self, move: int) -> "Position":
        if self.over:
            raise InputError(
                f"the game is over after {len(self.moves)} moves, so {move!r} cannot follow"
            )
        if whole_number("a move", move) not in self.legal:
            choices = f"{self.legal!s:.200}, counted from 0"
            raise InputError(
                f"after {len(self.moves)} moves, {move} is not legal; choose from {choices}"
            )
        after = np.zeros_like(self.state)
        state_after(self.game.rules, self.state, int(move), after)
        self.game.raise_faults()
        return Position(self.game, after, (*self.moves, int(move)))


GameLike: TypeAlias = Game | PathLike
Moves: TypeAlias = Position | Iterable[int]

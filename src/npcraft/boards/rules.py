"""A game as kernels see it: two functions, called by address, so no kernel is compiled for a game.

A state is a row of int16: the cells, then the player to move, then the result.
"""

from typing import NamedTuple

import numpy as np

from npcraft.jit import Array, by_reference, call_at, entry, inlined, kernel

GOING_ON, DRAW = 0, 3  # a result is one of these, or the winner: 1 or 2
LONGEST_GAME = 1_000  # moves; a game that goes on is a draw
FAULT = -1


class Rules(NamedTuple):
    list_moves: int
    make_move: int
    cells: int
    start: Array
    symmetries: Array  # for each but the identity, where each cell comes from
    fault: Array  # 1 once the game's code has failed; then the move or -1, and the state


@inlined
def list_moves(rules: Rules, state: Array, moves: Array) -> int:
    """At least one. After a fault every game ends at once, and Python reports it."""
    count = FAULT if rules.fault[0] else call_at(rules.list_moves, state, moves, 0)
    if count < 1:
        _note_fault(rules, state, -1)
        moves[0], count = 0, 1
    return count


@inlined
def make_move(rules: Rules, state: Array, move: int, after: Array) -> None:
    if rules.fault[0] or call_at(rules.make_move, state, after, move) == FAULT:
        _note_fault(rules, state, move)
        after[rules.cells], after[rules.cells + 1] = 1, DRAW


@kernel
def _note_fault(rules: Rules, state: Array, move: int) -> None:
    if not rules.fault[0]:
        rules.fault[0], rules.fault[1] = 1, move
        copy(state, rules.fault[2:])


@inlined
def copy(source: Array, target: Array) -> None:
    for place in range(np.uint64(len(source))):
        target[place] = source[place]


@inlined
def side_of(rules: Rules, state: Array) -> int:
    """Values are seen from player 1. This turns them to the side of the player to move."""
    return int(3 - 2 * state[rules.cells])


@inlined
def result_of(rules: Rules, state: Array) -> int:
    return int(state[rules.cells + 1])


@inlined
def worth(result: int) -> int:
    return int(result == 1) - int(result == 2)


@inlined
def mixed(bits: np.uint64) -> np.uint64:
    """SplitMix64's finaliser. Boards are not exported, so they can use 64 bits, which is faster."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def sow(dice: Array, seed: int, game: int) -> None:
    dice[0] = mixed(mixed(np.uint64(seed)) + np.uint64(game))


@inlined
def below(dice: Array, count: int) -> int:
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64((mixed(dice[0]) >> np.uint64(32)) * np.uint64(count) >> np.uint64(32))  # type: ignore[return-value]


class Scratch(NamedTuple):
    """One thread's working room."""

    dice: Array
    moves: Array
    states: Array
    path: Array


def new_scratch(rules: Rules, moves: int) -> Scratch:
    return Scratch(
        np.zeros(16, np.uint64),  # long enough to keep two threads' dice off one cache line
        np.zeros(moves + 32, np.int32),
        np.zeros((6, len(rules.start)), np.int16),
        np.zeros((LONGEST_GAME + 1, 2), np.int64),
    )


@kernel
def play_out(rules: Rules, room: Scratch, state: Array) -> int:
    """The result of random moves from here on. It uses the first two spare states."""
    for ply in range(LONGEST_GAME):
        if result_of(rules, state):
            return result_of(rules, state)
        move = room.moves[below(room.dice, list_moves(rules, state, room.moves))]
        make_move(rules, state, move, room.states[ply & 1])
        state = room.states[ply & 1]
    return DRAW


@entry
def play_outs(
    game: Rules, scratch: Scratch, seed: int, first: int, end: int, results: Array
) -> None:
    rules, room = by_reference(game), by_reference(scratch)
    for number in range(first, end):
        sow(room.dice, seed, number)
        results[play_out(rules, room, rules.start)] += 1


@entry
def moves_in(rules: Rules, state: Array, moves: Array) -> int:
    return list_moves(by_reference(rules), state, moves)


@entry
def state_after(rules: Rules, state: Array, move: int, after: Array) -> None:
    make_move(by_reference(rules), state, move, after)

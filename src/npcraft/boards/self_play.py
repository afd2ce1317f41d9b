"""Temporal-difference learning of an n-tuple network.

A batch of games is played with the weights held still, and then each patch learns from all of it.
Threads share out the games and then the patches, so the result does not depend on their number.
"""

import math
from typing import NamedTuple

import numpy as np

from npcraft.boards.rules import (
    Rules,
    Scratch,
    below,
    copy,
    list_moves,
    make_move,
    result_of,
    side_of,
    sow,
    worth,
)
from npcraft.boards.tuples import Network, View, digit, look_at, score_near, score_seen
from npcraft.jit import Array, by_reference, entry, inlined, kernel

STEP = np.dtype([("value", "f4"), ("best", "f4"), ("error", "f4"), ("explored", "?")], align=True)

_WON = 1e9


class Journal(NamedTuple):
    """By game, and then by move."""

    digits: Array  # of each cell, and then the player to move less 1
    steps: Array
    lengths: Array


class Habits(NamedTuple):
    opening: int  # the most random moves with which a game begins, so that it meets odd positions
    whims: int  # after those, one move in so many is random
    trace: float  # the lambda of TD(lambda)
    caution: float  # how soon a weight slows down as it is seen more often


@kernel
def _look_ahead(
    rules: Rules,
    network: Network,
    view: View,
    room: Scratch,
    state: Array,
    journal: Journal,
    game: int,
    ply: int,
) -> tuple[int, int]:
    """Enter a position, with its value and its best child's. Returns that move, and the count."""
    look_at(rules, network, view, state)
    count, side, after = list_moves(rules, state, room.moves), side_of(rules, state), room.states[0]
    best, highest = 0, -math.inf
    for move in room.moves[:count]:
        make_move(rules, state, move, after)
        result = result_of(rules, after)
        score = side * (worth(result) * _WON if result else score_near(rules, network, view, after))
        if score > highest:
            best, highest = move, score
            if score == _WON:
                break
    step, digits = journal.steps[game, ply], journal.digits[game, ply]
    step.value, step.best = (
        math.tanh(score_seen(network, view, state[rules.cells])),
        math.tanh(side * highest),
    )
    for cell in range(np.uint64(rules.cells)):
        digits[cell] = digit(network, state[cell])
    digits[rules.cells] = state[rules.cells] - 1
    return best, count


@inlined
def _settle(steps: Array, trace: float) -> None:
    """What follows a move that it did not think best says nothing of the positions before."""
    target = steps[-1].best + 0.0 if len(steps) else 0.0
    for step in steps[::-1]:
        target = step.best if step.explored else step.best + trace * (target - step.best)
        step.error = target - step.value


@entry
def play_games(
    game: Rules,
    weights: Network,
    eyes: View,
    scratch: Scratch,
    book: Journal,
    habits: Habits,
    seed: int,
    played: int,
    first: int,
    end: int,
) -> None:
    rules, network, view = by_reference(game), by_reference(weights), by_reference(eyes)
    room, journal = by_reference(scratch), by_reference(book)
    for number in range(first, end):
        sow(room.dice, seed, played + number)
        state, ply = room.states[2], 0
        copy(rules.start, state)
        for _ in range(below(room.dice, habits.opening + 1)):
            make_move(
                rules,
                state,
                room.moves[below(room.dice, list_moves(rules, state, room.moves))],
                room.states[0],
            )
            if not result_of(rules, room.states[0]):
                copy(room.states[0], state)
        while not result_of(rules, state) and ply < journal.steps.shape[1]:
            best, count = _look_ahead(rules, network, view, room, state, journal, number, ply)
            move = best if below(room.dice, habits.whims) else room.moves[below(room.dice, count)]
            journal.steps[number, ply].explored, ply = move != best, ply + 1
            make_move(rules, state, move, room.states[0])
            copy(room.states[0], state)
        journal.lengths[number] = ply
        _settle(journal.steps[number, :ply], habits.trace)


@entry
def review_game(
    game: Rules,
    weights: Network,
    eyes: View,
    scratch: Scratch,
    book: Journal,
    habits: Habits,
    states: Array,
    moves: Array,
) -> None:
    """Enter a game that others played as the journal's first."""
    rules, network, view = by_reference(game), by_reference(weights), by_reference(eyes)
    room, journal = by_reference(scratch), by_reference(book)
    for ply in range(len(moves)):
        best, _ = _look_ahead(rules, network, view, room, states[ply], journal, 0, ply)
        journal.steps[0, ply].explored = moves[ply] != best
    journal.lengths[0] = len(moves)
    _settle(journal.steps[0, : len(moves)], habits.trace)


@entry
def learn(
    network: Network,
    seen: Array,
    digits: Array,
    errors: Array,
    caution: float,
    places: Array,
    sums: Array,
    first: int,
    end: int,
) -> None:
    """Move some patches' weights. `digits` is by cell and position; `sums` starts and ends as 0."""
    count, images, size = network.patches.shape
    span, crowd = network.weights.shape[1] // count, np.float32(0.5 * count * images)
    for patch in range(first, end):
        for cells in network.patches[patch]:
            copy(digits[-1], places)
            for place in range(size - 1, -1, -1):
                row, values = digits[cells[place]], np.uint32(network.values)
                for position in range(np.uint64(len(errors))):
                    places[position] = places[position] * values + row[position]
            for position in range(np.uint64(len(errors))):
                sums[places[position], 0] += errors[position]
                sums[places[position], 1] += np.float32(1)
        for player in range(2):
            own, times = network.weights[player, patch * span :], seen[player, patch * span :]
            found = sums[player * span :]
            for filling in range(np.uint64(span)):
                total, met = found[filling, 0], found[filling, 1]
                if met:
                    # All the tuples of a position correct the same error, so each takes its share.
                    times[filling] += met
                    own[filling] += total / (
                        crowd * met + np.float32(caution) * np.sqrt(times[filling])
                    )
                    found[filling, 0] = found[filling, 1] = 0

"""Games at the terminal, one after another, with a running score."""

import itertools
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from npcraft.boards import Game, Learner, Position
from npcraft.boards.keeping import learn_into

Say = Callable[[str], None]


@dataclass
class Seat:
    name: str
    computer: Learner | None = None
    level: str = "hard"
    seconds: float = 0
    wins: int = 0


def play_series(
    game: Game, seats: list[Seat], first: int, keep: Path | None, seed: int | None, say: Say
) -> int:
    """Until someone leaves. They take turns to begin. Returns the draws."""
    rng, draws = random.Random(seed), 0
    for number in itertools.count(first):
        order, position = seats[:: -1 if number % 2 else 1], game.position()
        marks = ("player 1", "player 2") if game.file else ("X", "O")
        say(
            f"\n{order[0].name} ({marks[0]}) against {order[1].name} ({marks[1]}). Type q to leave."
        )
        while not position.over:
            seat = order[position.player - 1]
            if seat.computer:
                move = seat.computer.move(
                    position, seconds=seat.seconds, level=seat.level, seed=rng.getrandbits(60)
                )
                say(f"{seat.name} plays {move + 1}.")
            elif (typed := _asked_move(position, seat.name, say)) is not None:
                move = typed
            else:
                return draws
            position = position.after(move)
        if position.winner:
            order[position.winner - 1].wins += 1
        draws += not position.winner
        say(
            f"\n{position}\n"
            + (f"Winner: {order[position.winner - 1].name}" if position.winner else "A draw.")
        )
        say(f"Score: {', '.join(f'{seat.name} {seat.wins}' for seat in seats)}, drawn {draws}")
        if seats[1].computer and keep:
            seats[1].computer = learn_into(keep, position)
        elif seats[1].computer:
            seats[1].computer.learn_from(position)
        if _asked("Again? [Y/n]", say) not in ("", "y", "yes"):
            break
    return draws


def _asked_move(position: Position, name: str, say: Say) -> int | None:
    say(f"\n{position}")
    choices = [str(move + 1) for move in position.legal]
    while (typed := _asked(f"{name}, your move:", say)) not in ("q", "quit"):
        if typed in choices:
            return int(typed) - 1
        say(f"{typed!r:.40} is not a legal move; choose from {', '.join(choices)}")
    return None


def _asked(question: str, say: Say) -> str:
    say(question)
    sys.stdout.flush()
    return (sys.stdin.readline() or "q").strip().lower()

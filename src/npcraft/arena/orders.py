"""What can be told to a character from outside."""

import math
from dataclasses import dataclass
from typing import Literal

from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.errors import InputError, real_number, unknown


class Do:
    """A behaviour and its arguments: `Do("kite", distance=5)`."""

    def __init__(self, behaviour: str, **arguments: float | str) -> None:
        if behaviour not in BEHAVIOURS:
            raise InputError(unknown("behaviour", behaviour, BEHAVIOURS))
        declared = BEHAVIOURS[behaviour].arguments
        self.behaviour = behaviour
        self.arguments = arguments
        self.slots = [math.nan, math.nan]
        for name, value in arguments.items():
            if name not in declared:
                raise InputError(unknown(f"argument of {behaviour}", name, declared))
            choices = declared[name]
            if isinstance(choices, tuple):
                if value not in choices:
                    raise InputError(unknown(name, value, choices))
                value = choices.index(value)
            self.slots[list(declared).index(name)] = real_number(name, value)

    def __repr__(self) -> str:
        arguments = "".join(f", {name}={value!r}" for name, value in self.arguments.items())
        return f"Do({self.behaviour!r}{arguments})"


@dataclass(frozen=True)
class Move:
    """A raw move and attack. A direction of length 1 or more is full speed.

    `target` is an enemy's index; without one the attack is on the nearest enemy in view.
    """

    x: float = 0.0
    y: float = 0.0
    attack: Literal["melee", "ranged"] | None = None
    target: int | None = None

    def __post_init__(self) -> None:
        real_number("x", self.x)
        real_number("y", self.y)
        if self.attack not in (None, "melee", "ranged"):
            raise InputError(unknown("attack", self.attack, ["melee", "ranged"]))

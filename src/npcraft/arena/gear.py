"""Weapons and armour. Row 0 of each table is having none."""

import numpy as np

from npcraft.chance import draw
from npcraft.jit import Array, Record, inlined, kernel

DAMAGE_TYPES = ("slash", "pierce", "blunt")  # plain damage, which no armour stops, is type 0

WEAPON = np.dtype(
    [
        *((name, "f8") for name in ("damage", "range", "cooldown", "accuracy", "pace")),
        ("type", "i8"),
    ]
)
PACE = 1 + len(DAMAGE_TYPES)  # an armour is the share of each type that gets through, and this


@kernel
def equip(weapons: Array, armours: Array, me: Record, weapon: int, armour: int) -> None:
    """A weapon takes the place of both plain attacks."""
    me.weapon, me.armour, held = weapon, armour, weapons[weapon]
    me.speed, me.damage_type = me.bare_speed * held.pace * armours[armour, PACE], held.type
    if weapon:
        me.melee_damage = me.ranged_damage = held.damage
        me.melee_range = me.ranged_range = held.range
        me.melee_cooldown = me.ranged_cooldown = held.cooldown
        me.melee_accuracy = me.ranged_accuracy = held.accuracy


@kernel
def draw_from(choices: int, dice: Array) -> int:
    """One of the rows whose bits are set, or 0."""
    chosen = count = 0
    for row in range(1, 63 if choices else 0):
        if choices >> row & 1:
            count += 1
            chosen = row if draw(dice) * count < 1.0 else chosen
    return chosen


@inlined
def harm(armours: Array, attacker: Record, victim: Record) -> float:
    """The damage in a second that its melee attack, or its weapon, can expect to do."""
    each = attacker.melee_damage * attacker.melee_accuracy
    through = armours[victim.armour, attacker.damage_type]
    return float(each * through / max(attacker.melee_cooldown, 0.01))


@inlined
def protection(armours: Array, wearer: Record) -> float:
    """The mean share that its armour stops."""
    row = armours[wearer.armour]
    return float(1.0 - (row[1] + row[2] + row[3]) / 3)

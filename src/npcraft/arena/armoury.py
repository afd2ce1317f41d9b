"""A scenario's gear as tables."""

from collections.abc import Sequence

import numpy as np

from npcraft.arena.gear import DAMAGE_TYPES, WEAPON
from npcraft.arena.schema import Armour, Weapon
from npcraft.errors import InputError, unknown

_WEAPONS = {
    "sword": Weapon(type="slash", damage=14, range=1.6, cooldown=0.7),
    "dagger": Weapon(type="pierce", damage=7, range=1.2, cooldown=0.3),
    "spear": Weapon(type="pierce", damage=15, range=2.6, cooldown=0.9, pace=0.95),
    "mace": Weapon(type="blunt", damage=24, range=1.5, cooldown=1.2, pace=0.9),
    "bow": Weapon(type="pierce", damage=11, range=8, cooldown=1.1, accuracy=0.8),
}
_ARMOURS = {
    "cloth": Armour(blunt=0.1),
    "leather": Armour(slash=0.25, pierce=0.15, blunt=0.2, pace=0.95),
    "mail": Armour(slash=0.5, pierce=0.25, blunt=0.15, pace=0.85),
    "plate": Armour(slash=0.6, pierce=0.5, blunt=0.2, pace=0.7),
}


class Armoury:
    """A scenario that lists no weapons, or no armours, has the stock ones."""

    def __init__(self, weapons: dict[str, Weapon], armours: dict[str, Armour]) -> None:
        weapons, armours = weapons or _WEAPONS, armours or _ARMOURS
        self.names = {"weapon": ["none", *weapons], "armour": ["none", *armours]}
        rows = [
            (w.damage, w.range, w.cooldown, w.accuracy, w.pace, 1 + DAMAGE_TYPES.index(w.type))
            for w in weapons.values()
        ]
        self.weapons = np.array([(0, 0, 0, 0, 1, 0), *rows], WEAPON)
        through = [[1, 1 - a.slash, 1 - a.pierce, 1 - a.blunt, a.pace] for a in armours.values()]
        self.armours = np.array([[1.0] * 5, *through])

    def row(self, kind: str, name: str) -> int:
        if name not in self.names[kind]:
            raise InputError(unknown(kind, name, self.names[kind]))
        return self.names[kind].index(name)

    def choices(self, kind: str, names: Sequence[str]) -> int:
        """A bit for each row that may be drawn."""
        names = self.names[kind][1:] if list(names) == ["random"] else names
        return sum({1 << self.row(kind, name) for name in names})

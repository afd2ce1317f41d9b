"""Counts, means and maxima over the allies and the enemies that are near a fighter."""

from npcraft.arena.gear import harm, protection
from npcraft.arena.senses import gap_squared
from npcraft.arena.world import World
from npcraft.jit import kernel

NEAR = 6.0  # cells, walls or no walls

_MEASURES = ("health", "armour", "damage", "speed")
NEARBY_FACTS = tuple(
    name
    for side in ("allies", "enemies")
    for name in (
        f"{side}_near",
        *(f"{side}_{how}_{m}" for m in _MEASURES for how in ("mean", "max")),
    )
)
_A_SIDE = len(NEARBY_FACTS) // 2


@kernel
def survey(world: World, index: int) -> None:
    """An ally's damage is that against this fighter's enemy, and an enemy's that against it."""
    me, sums = world.fighters[index], world.nearby
    sums[:], world.status[0].surveyed = 0.0, index
    for number in range(len(world.fighters)):
        other = world.fighters[number]
        if number != index and other.health > 0.0 and gap_squared(me, other) <= NEAR**2:
            is_ally = other.team == me.team
            at, victim = (0, world.fighters[me.enemy]) if is_ally else (_A_SIDE, me)
            sums[at] += 1.0
            health, armour = other.health / other.max_health, protection(world.armours, other)
            for value in (health, armour, harm(world.armours, other, victim), other.speed):
                sums[at + 1], sums[at + 2], at = (
                    sums[at + 1] + value,
                    max(sums[at + 2], value),
                    at + 2,
                )
    for first in (0, _A_SIDE):
        for mean in range(first + 1, first + _A_SIDE, 2):
            sums[mean] /= max(sums[first], 1.0)

"""Steering, crowds and perception, for one character or for arrays of them."""

from npcraft.motion.following import Follower
from npcraft.motion.nearby import neighbours, separation
from npcraft.motion.perception import Perception, Sighting
from npcraft.motion.steering import Wander, arrive, evade, flee, limit, pursue, seek, steer
from npcraft.motion.walkers import Walkers, avoid

__all__ = [
    "Follower",
    "Perception",
    "Sighting",
    "Walkers",
    "Wander",
    "arrive",
    "avoid",
    "evade",
    "flee",
    "limit",
    "neighbours",
    "pursue",
    "seek",
    "separation",
    "steer",
]

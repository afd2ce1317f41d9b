"""Steering (after Reynolds 1999). Each behaviour returns the velocity that a character wants.

Give (x, y) for one character, and get a tuple; or rows for many, and get an array.
"""

import cmath
import math
from typing import Any

import numpy as np

from npcraft.errors import real_number, whole_number
from npcraft.motion.vectors import (
    Amount,
    Vector,
    amount,
    as_points,
    capped,
    larger,
    vectors,
    with_length,
)
from npcraft.nav.points import Points


def seek(position: Points, target: Points, speed: Amount) -> Any:
    """Straight at the target, at full speed."""
    here, there = vectors(position=position, target=target)
    gap = there - here
    return as_points(with_length(gap, amount("speed", speed, gap)))


def flee(position: Points, threat: Points, speed: Amount, *, within: Amount = None) -> Any:
    """Straight away from a threat, if it is `within` that distance. From on top of it, east."""
    here, there = vectors(position=position, threat=threat)
    return as_points(_away(here - there, here - there, speed, within))


def arrive(position: Points, target: Points, speed: Amount, *, braking: Amount = 0.25) -> Any:
    """As `seek`, slowing down from `braking` seconds away. Keep that above the time of a frame."""
    here, there = vectors(position=position, target=target)
    gap = there - here
    return as_points(
        capped(gap / amount("braking", braking, gap, 1e-6), amount("speed", speed, gap))
    )


def pursue(
    position: Points, target: Points, target_velocity: Points, speed: Amount, *, ahead: Amount = 2
) -> Any:
    """Head for where they would meet, looking at most `ahead` seconds on."""
    here, there, drift = vectors(position=position, target=target, target_velocity=target_velocity)
    gap = there - here + 0 * drift
    speed = amount("speed", speed, gap)
    return as_points(with_length(gap + drift * _meeting(gap, drift, speed, ahead), speed))


def evade(
    position: Points,
    threat: Points,
    threat_velocity: Points,
    speed: Amount,
    *,
    within: Amount = None,
    ahead: Amount = 2,
) -> Any:
    """Flee from where a threat is about to be, looking at most `ahead` seconds on."""
    here, there, drift = vectors(position=position, threat=threat, threat_velocity=threat_velocity)
    gap = here - there + 0 * drift
    speed = amount("speed", speed, gap)
    # Half the time in which they could meet, so that it never runs from a point behind itself.
    soon = abs(gap) / (2 * (speed + abs(drift)) + 1e-150)
    soon = -larger(-soon, -amount("ahead", ahead, gap))
    return as_points(_away(gap - drift * soon, gap, speed, within))


def steer(velocity: Points, wanted: Points, acceleration: Amount, dt: float) -> Any:
    """The velocity after turning towards the wanted one for `dt` seconds."""
    now, goal = vectors(velocity=velocity, wanted=wanted)
    change = goal - now
    most = amount("acceleration", acceleration, change) * amount("dt", dt, 0)
    return as_points(now + capped(change, most))


def limit(velocity: Points, speed: Amount) -> Any:
    """Cut a sum of behaviours down to a speed."""
    (vector,) = vectors(velocity=velocity)
    return as_points(capped(vector, amount("speed", speed, vector)))


class Wander:
    """A heading that drifts by about `turning` degrees in a second, at any frame rate."""

    def __init__(
        self, count: int | None = None, *, turning: float = 60, seed: int | None = None
    ) -> None:
        """For one character, or for `count` of them."""
        self._count = None if count is None else whole_number("count", count, 0, 100_000_000)
        self._turning = math.radians(real_number("turning", turning, 0, 1e6))
        self._rng = np.random.default_rng(None if seed is None else whole_number("seed", seed, 0))
        self.heading: Any = self._rng.uniform(0, math.tau, self._count)  # in radians

    def step(self, speed: Amount, dt: float) -> Any:
        speed, spread = (
            amount("speed", speed, self.heading),
            self._turning * amount("dt", dt, 0) ** 0.5,
        )
        self.heading = self.heading + spread * self._rng.standard_normal(self._count)
        turn: Any = cmath.exp if self._count is None else np.exp
        return as_points(speed * turn(1j * self.heading))


def _away(direction: Vector, gap: Vector, speed: Amount, within: Amount) -> Vector:
    near = 1 if within is None else abs(gap) <= amount("within", within, gap)
    return with_length(direction + (direction == 0), amount("speed", speed, gap) * near)


def _meeting(gap: Vector, drift: Vector, speed: Amount, ahead: Amount) -> Amount:
    """The first time at which a target can be reached, or `ahead` if that is sooner."""
    closing, squared = -(gap.conjugate() * drift).real, abs(gap) ** 2
    room = closing**2 + (speed**2 - abs(drift) ** 2) * squared
    pace = (closing + larger(room, 0.0) ** 0.5) * (room >= 0)
    return squared / (larger(pace, squared / amount("ahead", ahead, gap, 1e-6)) + 1e-150)

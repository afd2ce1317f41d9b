import math

import numpy as np
import pytest
from pygame import Vector2

from npcraft import InputError
from npcraft.motion import Follower, Wander, arrive, evade, flee, limit, pursue, seek, steer
from npcraft.nav import parse_map

BEHAVIOURS = [
    lambda a, b, v: seek(a, b, 2),
    lambda a, b, v: flee(a, b, 2, within=4),
    lambda a, b, v: arrive(a, b, 2),
    lambda a, b, v: pursue(a, b, v, 2),
    lambda a, b, v: evade(a, b, v, 2, within=4),
    lambda a, b, v: limit(steer(v, b, 3, 0.5), 2),
]


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
def test_rows_get_what_each_would_alone_and_all_stays_finite(behaviour):
    rows = np.random.default_rng(1).integers(-2, 3, (3, 400, 2)).astype(float)  # many are equal
    together = behaviour(*rows)
    alone = [behaviour(tuple(a), Vector2(*b), v) for a, b, v in zip(*rows, strict=True)]
    assert together == pytest.approx(np.array(alone))
    assert np.all(np.hypot(*together.T) <= 2 + 1e-9)
    assert type(alone[0]) is tuple


def test_the_simple_behaviours():
    assert seek((1, 1), (4, 5), 10) == pytest.approx((6, 8))
    assert flee((1, 1), (4, 5), 10) == pytest.approx((-6, -8))
    assert flee((1, 1), (4, 5), 10, within=4) == seek((1, 1), (1, 1), 3) == (0, 0)
    assert seek([(0, 0), (2, 0)], (1, 0), [1, 3]).tolist() == [[1, 0], [-3, 0]]
    assert steer((1, 0), (1, 9), 4, 0.5) == pytest.approx((1, 2))
    assert evade((0, 0), (4, 0), (-1, 1), 1)[1] < 0  # away from where it is going


def test_arrive_stops_on_the_spot_and_pursuit_cuts_the_corner():
    place = np.zeros(2)
    for _ in range(300):
        place += np.multiply(arrive(place, (3, 4), 2), 1 / 30)
        assert place[0] <= 3
    assert place == pytest.approx((3, 4))
    assert pursue((0, 0), (4, 0), (0, 3), 5) == pytest.approx((4, 3))  # they meet after 1 s


def test_wandering_turns_alike_at_any_frame_rate():
    for rate in (3, 60):
        wander = Wander(4000, turning=30, seed=rate)
        before = wander.heading
        for _ in range(rate):
            velocities = wander.step(2, 1 / rate)
        assert np.degrees(np.std(wander.heading - before)) == pytest.approx(30, rel=0.05)
        assert np.hypot(*velocities.T) == pytest.approx(2)
    assert Wander(seed=1).step(1, 0.1) == Wander(seed=1).step(1, 0.1)


@pytest.mark.parametrize("dt", [1 / 60, 0.7])
def test_a_follower_keeps_to_its_path_and_stops(dt):
    grid = parse_map("..#...\n..#.#.\n....#.")
    follower, place = Follower(grid.path((0, 0), (5, 2))), np.array([0.2, 0.7])
    for _ in range(int(8 / dt) + 9):
        after = place + np.multiply(follower.step(place, 2, dt), dt)
        assert grid.can_see(place, after)
        place = after
    assert follower.done
    assert place == pytest.approx((5.5, 2.5))


@pytest.mark.parametrize(
    "call",
    [
        lambda: seek((0, math.nan), (1, 1), 1),
        lambda: seek((0, 0, 0), (1, 1), 1),
        lambda: seek((0, 0), (1, 1), -1),
        lambda: seek(np.zeros((3, 2)), np.zeros((2, 2)), 1),
        lambda: seek(np.zeros((3, 2)), (0, 0), [1, 2]),
        lambda: Follower([(0, 0)]).step(np.zeros((2, 2)), 1, 1),
    ],
)
def test_unusable_input_is_refused(call):
    with pytest.raises(InputError):
        call()

import json
import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import npcraft
from npcraft import Battle, Brain, InputError, Scenario, load_brain, load_scenario
from npcraft.arena import Do, Move
from npcraft.arena.linking import link


def ordered(scenario, *orders, seed=1):
    battle = Battle(scenario, "veteran", "veteran", seed=seed)
    for character, order in zip(battle.characters, orders, strict=True):
        character.controller = order
    return battle, *battle.characters


def steps(battle, count):
    for _ in range(count):
        battle.step()


def wall_gaps(grid, points):
    walls = np.argwhere(np.pad(np.isinf(grid.costs), 1, constant_values=True))[:, ::-1] - 0.5
    outside = np.maximum(np.abs(points[:, None] - walls) - 0.5, 0)
    return np.hypot(outside[..., 0], outside[..., 1]).min(axis=1)


@pytest.mark.parametrize(("speed", "radius"), [(3.5, 0.4), (25, 0.49), (6, 0.1)])
@pytest.mark.parametrize("brain", ["berserker", "random", None])
def test_bodies_never_overlap_each_other_or_a_wall(brain, speed, radius):
    rng = np.random.default_rng(2)
    rows = ["".join(row) for row in np.where(rng.random((14, 14)) < 0.2, "#", ".")]
    stats = {"speed": speed, "radius": radius, "health": 400}
    text = {"map": rows, "stats": stats, "teams": [{"size": 20}] * 3, "time_limit": 15}
    battle = Battle(Scenario(json.dumps(text)), brain or "kiter", brain or "kiter", seed=1)
    for character in battle.characters if brain is None else ():
        character.controller = lambda _: Move(*rng.normal(0.5, 1, 2))
    start = before = np.array([c.position for c in battle.characters])
    while not battle.over:
        battle.step()
        now = np.array([c.position for c in battle.characters])
        living = now[[c.alive for c in battle.characters]]
        assert pdist(living).min() >= 2 * radius
        assert wall_gaps(battle.scenario.grid, living).min() >= radius
        assert np.hypot(*(now - before).T).max() <= speed / 10 + 1e-9
        before = now
    assert np.hypot(*(now - start).T).max() > 2


def test_a_wall_blocks_sight_shots_and_blows(drawn):
    scenario = drawn("A#B", stats={"melee": {"range": 5}}, time_limit=3)
    battle, a, b = ordered(scenario, Move(1, 0, "ranged"), Move(-1, 0, "melee"))
    assert battle.run() is None
    assert (a.health, b.health, a.facts["sees_enemy"], battle.time) == (100, 100, False, 3)
    assert "cut some spawn cells off" in scenario.warnings[0]


def test_every_recorded_attack_had_a_clear_line_and_was_in_range():
    battle, attacks = Battle("melee5", "random", "veteran", seed=3, record=True), 0
    places = []
    while not battle.over:
        places.append([c.position for c in battle.characters])
        battle.step()
    for before, frame in zip(places, battle.replay().frames[1:], strict=True):
        for who, whom, weapon, _ in frame.attacks:
            assert battle.scenario.grid.can_see(before[who], before[whom])
            assert math.dist(before[who], before[whom]) <= {"melee": 1.6, "ranged": 9}[weapon]
            attacks += 1
    assert attacks > 50


def test_a_fighter_finds_its_way_through_a_maze_of_one_cell_passages(drawn):
    rows = ["A#...#...", ".#.#.#.#.", ".#.#.#.#.", "...#...#B"]
    battle, *_ = ordered(drawn(*rows), "berserk", Move())
    assert battle.run() == 0
    assert battle.time < 13


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("above", ["........", "########"])
def test_a_fighter_walks_round_an_ally_in_its_way(drawn, above, seed):
    battle = Battle(drawn(above, "AA.....B", "........"), "berserker", "berserker", seed=seed)
    for character in battle.characters:
        character.controller = "berserk" if character.position[0] < 1 else Move()
    assert battle.run() == 0


@pytest.mark.parametrize("rate", [10, 30, 60])
@pytest.mark.parametrize(("weapon", "damage"), [("melee", 5 * 14), ("ranged", 6 * 5)])
def test_weapons_keep_their_cooldown_at_any_step_rate(drawn, rate, weapon, damage):
    battle, _, b = ordered(drawn("AB", steps_per_second=rate), Move(attack=weapon), Move())
    steps(battle, 3 * rate)
    assert b.health == 100 - damage


def test_blows_land_at_once_so_equal_fighters_fall_together(drawn):
    battle, a, b = ordered(drawn("A...B"), "berserk", "berserk")
    assert battle.run() is None
    assert (a.alive, b.alive, battle.score()) == (False, False, 0)


def test_a_kiter_holds_its_distance(drawn):
    battle, a, b = ordered(drawn(".........A.B"), Do("kite", distance=5), Move())
    steps(battle, 40)
    assert 5 <= math.dist(a.position, b.position) <= 6
    assert b.health < 100


def test_a_target_can_be_the_weakest_in_view(drawn):
    teams = [{"spawn": "A"}, {"members": [{"spawn": "B"}, {"spawn": "C", "stats": {"health": 50}}]}]
    scenario = drawn("A.....B", ".......", "......C", teams=teams)
    battle = Battle(
        scenario, Brain("game: arena\nstates: {s: {do: kite(target=weakest)}}"), "kiter"
    )
    battle.step()
    assert [c.health for c in battle.team(1)] == [100, 45]


def test_damage_interrupts_healing(drawn):
    battle, a, b = ordered(drawn("AB"), Move(), Move(attack="melee"))
    steps(battle, 24)
    a.controller, b.controller = "heal", Move()
    steps(battle, 20)
    assert a.health == 44
    steps(battle, 4)
    assert a.health == 54
    b.controller = Move(attack="ranged")
    battle.step()
    assert a.health == 49
    assert {"hit", "heal_interrupted", "failed"} <= set(a.events)
    a.controller, b.controller, events = "heal", Move(), []
    for _ in range(60):
        battle.step()
        events += a.events
    assert a.health == 100
    assert events == ["done", "succeeded", "heal_done"]


def test_cover_hides_a_fighter_and_tells_its_ally(drawn):
    scenario = drawn("A.......B", "A........", "..#......", "..#......", ".........")
    battle, hider, ally, enemy = ordered(scenario, "cover", Move(), Move())
    battle.step()
    assert (ally.events, hider.events, enemy.events) == (["ally_seeks_cover"], [], [])
    while "in_cover" not in hider.events:
        assert not battle.over
        battle.step()
    assert not scenario.grid.can_see(hider.position, enemy.position)


def test_with_nowhere_to_hide_there_is_no_cover(drawn):
    battle, a, _ = ordered(drawn("A...B"), "cover", Move())
    battle.step()
    assert a.events == ["done", "failed", "no_cover"]


def test_facts_describe_the_nearest_enemy_in_view(drawn):
    scenario = drawn("B#A....C", "###A....", time_limit=20)
    battle = Battle(scenario, "kiter", "kiter", seed=1)
    me = min(battle.team(0), key=lambda c: c.position)
    assert me.enemy.team == 2
    expected = {
        **{"armour": 0, "damage": 14 / 0.6, "reach": 1.6, "in_reach": False, "enemy_speed": 3.5},
        **{"health": 1, "sees_enemy": True, "enemy_distance": 5, "enemy_health": 1},
        **{"enemy_healing": False, "enemy_charging": False, "enemies_in_sight": 1},
        **{"enemies_alive": 2, "allies_alive": 1, "ally_distance": 2**0.5},
        **{"weapon_ready": True, "time_since_hit": 1e6, "time_left": 20},
        **{"grenades": 0, "chased": False, "order": "press"},
    }
    assert {name: me.facts[name] for name in expected} == pytest.approx(expected, abs=0.03)


def test_controllers_swap_in_mid_battle_without_disturbing_the_others():
    plain, swapped = (Battle("skirmish", "veteran", "random", seed=4) for _ in range(2))
    for battle in (plain, swapped):
        steps(battle, 20)
    first = swapped.characters[0]
    y = first.position[1]
    first.controller = Brain(load_brain("veteran").text + "variables: {a: 1, b: 2}\n")
    assert [c.state for c in swapped.characters[1:]] == [c.state for c in plain.characters[1:]]
    first.controller = lambda me: Move(0, -1)
    swapped.step()
    assert first.position[1] < y
    assert first.behaviour is None
    first.controller = load_brain("berserker")
    swapped.step()
    assert (first.state, first.started) == ("berserk", True)


def test_outside_orders_play_exactly_as_a_brain_does():
    brains, orders = (Battle("melee5", "kiter", "veteran", seed=2) for _ in range(2))
    for character in orders.team(0):
        character.controller = lambda _: "kite"
    assert (brains.run(), brains.score(), brains.time) == (
        orders.run(),
        orders.score(),
        orders.time,
    )


@pytest.mark.parametrize(
    "order",
    [
        lambda: "bersek",
        lambda: 7,
        lambda: Do("kite", distanse=3),
        lambda: Do("kite", target="tallest"),
        lambda: Move(math.nan, 0),
        lambda: Move(attack="magic"),
        lambda: Move(attack="melee", target=1),
        lambda: Move(attack="melee", target=99),
    ],
)
def test_a_bad_order_is_refused_and_the_controller_stays(order):
    character = Battle("skirmish", "veteran", "veteran").characters[0]
    with pytest.raises(InputError):
        character.controller = order()
    assert character.controller.name == "veteran"


def test_a_brain_for_another_game_is_told_what_the_arena_lacks(root):
    with pytest.raises(InputError, match=r"guard.yaml:18: in the arena, unknown behaviour 'flee'"):
        npcraft.battle(root / "examples/guard.yaml", "veteran")


def test_only_the_facts_that_a_brain_reads_are_computed():
    assert link([load_brain("kiter"), load_brain("veteran")]).sense_counts.tolist() == [0, 4]


def test_the_stock_map_of_melee5_is_as_promised():
    scenario = load_scenario("melee5")
    assert (scenario.grid.costs.shape, scenario.sizes) == ((32, 32), [5, 5])
    assert (scenario.steps_per_second, scenario.time_limit) == (10, 60)

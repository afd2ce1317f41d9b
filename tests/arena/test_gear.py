import csv
from collections import Counter

import numpy as np
import pytest

import npcraft
from npcraft import Battle, InputError
from npcraft.arena import Move

GEAR = {
    "weapons": {
        kind: {"type": kind, "damage": 10, "accuracy": 1, "cooldown": 0.1, "pace": 0.5}
        for kind in ("slash", "pierce", "blunt")
    },
    "armours": {"mail": {"slash": 0.5, "pierce": 0.2, "pace": 0.8}},
}


def test_armour_stops_each_type_differently_and_gear_changes_in_play(drawn):
    battle = Battle(drawn("AB", **GEAR), "rules", "rules", seed=1)
    striker, victim = battle.characters
    striker.controller, victim.controller = Move(attack="melee"), Move()
    victim.equip(armour="mail")
    for weapon, damage in [("slash", 5), ("pierce", 8), ("blunt", 10), ("none", 14)]:
        striker.equip(weapon=weapon)
        before = victim.health
        battle.step()
        assert before - victim.health == pytest.approx(damage)
    victim.equip(weapon="blunt")
    assert victim.gear == {"weapon": "blunt", "armour": "mail"}
    assert victim.facts["speed"] == striker.facts["enemy_speed"] == pytest.approx(3.5 * 0.5 * 0.8)
    with pytest.raises(InputError, match="did you mean 'mail'"):
        victim.equip(armour="male")


def test_load_outs_and_presets_are_drawn_evenly():
    scenario = npcraft.load_scenario("warband:random")
    battles = [Battle(scenario, "rules", "rules", seed=seed) for seed in range(150)]
    sizes = Counter(tuple(sum(c.alive for c in b.team(n)) for n in (0, 1)) for b in battles)
    assert sizes == pytest.approx({(5, 5): 90, (3, 5): 30, (1, 1): 30}, abs=15)
    for kind, count in (("weapon", 5), ("armour", 4)):
        drawn = Counter(c.gear[kind] for b in battles for c in b.characters if c.alive)
        assert list(drawn.values()) == pytest.approx([drawn.total() / count] * count, rel=0.2)
    with pytest.raises(InputError, match="did you mean 'ambush'"):
        npcraft.load_scenario("warband:ambsh")


def test_the_facts_of_the_neighbourhood_are_what_plain_python_finds():
    battle = Battle("warband:ambush", "rules", "rules", seed=4)
    for _ in range(45):
        battle.step()
    living = [each for each in battle.characters if each.alive]
    for me in living:
        near = [
            c
            for c in living
            if c is not me and np.hypot(*np.subtract(c.position, me.position)) <= 6
        ]
        for side, is_ally in (("allies", True), ("enemies", False)):
            group = [c.facts for c in near if (c.team == me.team) == is_ally]
            assert me.facts[f"{side}_near"] == len(group)
            for what in ("health", "armour", "speed"):
                values = [facts[what] for facts in group] or [0]
                assert me.facts[f"{side}_mean_{what}"] == pytest.approx(np.mean(values))
                assert me.facts[f"{side}_max_{what}"] == max(values)


def test_the_table_of_battles_adds_up(in_tmp):
    npcraft.battle(
        "rules", "rules", scenario="warband:outnumbered", battles=30, csv="b.csv", seed=1
    )
    rows = list(csv.DictReader((in_tmp / "b.csv").read_text().splitlines()))
    for few, many in zip(rows[::2], rows[1::2], strict=True):
        for one, other, size in ((few, many, 5), (many, few, 3)):
            assert (one["kills"], one["damage_dealt"]) == (other["losses"], other["damage_taken"])
            assert int(one["kills"]) == size - int(other["survivors"])
            assert float(one["kills_share"]) == pytest.approx(int(one["kills"]) / size, abs=1e-4)
            dealt = float(one["damage_dealt"]) / (100 * size)
            assert float(one["damage_dealt_share"]) == pytest.approx(dealt, abs=1e-4)
            assert one["damage_dealt_share"] == other["damage_taken_share"]
            assert one["won"] == str(int(one["result"] == "win"))

"""Grenades, routes, zones, speech, view cones and teams."""

import numpy as np
import pytest

import npcraft
from npcraft import Battle, Brain, InputError, Scenario
from npcraft.arena import Move

ROOM = "map: |\n" + "".join(
    f"  {row}\n" for row in ["." * 16] * 3 + ["......##........"] + ["." * 16] * 3
)


def battle(text, first="kiter", **options):
    fight = Battle(Scenario(text + "\n" + ROOM), first, "kiter", seed=1, **options)
    for enemy in fight.team(1):
        enemy.controller = Move()
    return fight


def steps(fight, count):
    for _ in range(count):
        fight.step()


def test_a_grenade_hurts_the_enemies_that_its_blast_reaches_and_is_used_up():
    teams = (
        "[{spawn: [6, 0], stats: {grenade: {count: 1}}}, {members: [{spawn: [6, "
        "2]}, {spawn: [8, 2]}, {spawn: [6, 4]}, {spawn: [12, 2]}]}]"
    )
    fight = battle(f"teams: {teams}", record=True)
    hero = fight.characters[0]
    hero.controller = "throw"
    steps(fight, 1)
    assert ("succeeded" in hero.events, hero.facts["grenades"]) == (True, 0)
    steps(fight, 9)
    assert [each.health for each in fight.characters] == [100, 70, 70, 100, 100]
    assert [n for n, frame in enumerate(fight.replay().frames) if frame.blasts] == [5]
    hero.controller = "throw"
    steps(fight, 1)
    assert "failed" in hero.events


def test_a_patrol_goes_round_its_route_and_a_script_speaks_in_a_zone(page, tmp_path):
    script = (
        "kind: script\ngame: arena\nzones: [nook]\non: {entered: "
        "nook, then: {say: <b>Here!}}\nusually: patrol"
    )
    text = (
        "zones: {nook: {area: [5, 5, 8, 6]}}\nteams: [{spawn: [1, "
        "1], route: [[7, 0], [7, 6]]}, {spawn: [15, 0]}]"
    )
    fight = battle(text, Brain(script), record=True)
    steps(fight, 100)
    heard = [
        n for n, frame in enumerate(fight.replay().frames) if frame.speech == [(0, "<b>Here!")]
    ]
    assert len(heard) >= 2
    assert fight.replay().frames[heard[0] - 1].y[0] >= 5
    page.add_init_script(
        "window.texts = []; CanvasRenderingContext2D.prototype.fillText = (t) => texts.push(t)"
    )
    page.goto(npcraft.save_replay(fight.replay(), tmp_path / "a.html").as_uri())
    page.locator("input").fill(str(heard[0]))
    assert "“<b>Here!”" in page.evaluate("texts")
    with pytest.raises(InputError, match="unknown zone 'nook'"):
        npcraft.battle(Brain(script), "kiter")


@pytest.mark.parametrize(
    ("place", "seen"), [([3, 0], True), ([15, 0], True), ([0, 0], False), ([12, 6], False)]
)
def test_a_view_cone_points_the_way_that_it_moves(place, seen):
    fight = battle(
        f"stats: {{sight: 10, view: {{radius: 4, cosine: 0.8}}}}\nteams: "
        f"[{{spawn: [5, 0]}}, {{spawn: {place}}}]"
    )
    fight.characters[0].controller = Move(1, 0)
    steps(fight, 3)
    assert fight.characters[0].facts["sees_enemy"] == seen


def test_all_members_hear_one_order_also_after_another_brain_joins():
    team = Brain("""
game: team
states:
  hold: {on: {when: time_in_state > 1, to: {press: 1, fall_back: 1}}}
  press:
  fall_back:
members:
  game: arena
  tree:
    selector: [{while: order == press, do: chase}, {while: order == fall_back, do: evade}, hold]
""")
    outcomes = set()
    for seed in range(12):
        fight = Battle("melee5", team, "kiter", seed=seed)
        steps(fight, 5)
        fight.team(1)[0].controller = npcraft.load_brain("captain")
        assert {member.state for member in fight.team(0)} == {"hold"}
        steps(fight, 10)
        outcomes.add(tuple({(member.state, member.facts["order"]) for member in fight.team(0)}))
    assert outcomes == {(("chase", "press"),), (("evade", "fall_back"),)}


def test_in_the_hunt_critical_situations_fall_and_individuals_drift_apart(cli, page, in_tmp):
    hunt = Battle("hunt", "bold", "wary", seed=1)

    def column(name):
        return np.array([each.mind.variables[name] for each in hunt.characters])

    steps(hunt, 1)
    assert column("slots for chase").tolist() == [80, 45] * 6
    totals = []
    for _ in range(4):
        steps(hunt, 1500)
        totals.append(column("counted critical situations").sum())
    assert totals[3] - totals[2] < 0.7 * totals[0]
    assert min(np.ptp(column("slots for chase")[side::2]) for side in (0, 1)) >= 3
    assert (hunt.over, {each.health for each in hunt.characters}) == (True, {100})
    assert (
        cli(
            "battle", "bold", "wary", "--scenario", "hunt", "--battles", 1, "--report", "r.html"
        ).returncode
        == 0
    )
    page.goto((in_tmp / "r.html").as_uri())
    assert page.locator("figure").nth(1).locator("polyline").count() == 12
    assert cli("battle", "kiter", "kiter", "--report", "other.html").returncode == 2

import csv
import json

import numpy as np
import pytest
from scipy import stats

import npcraft
from npcraft import Battle, Brain, InputError, Scenario, load_brain, load_scenario
from npcraft.arena import Arena
from npcraft.brains.games import Batch


def batch(brain, opponents, count):
    every = np.arange(count)
    return Batch(brain, brain.vector[None], opponents, every * 0, every % len(opponents), every)


def test_a_battle_is_the_same_in_a_batch_on_any_workers_and_step_by_step():
    brain, opponents = load_brain("recruit"), (load_brain("random"), load_brain("veteran"))
    scores = []
    for workers in (1, 3):
        with Arena(load_scenario("melee5"), workers=workers) as arena:
            scores.append(arena.play(batch(brain, opponents, 60)).scores.tolist())
    assert scores[0] == scores[1]
    for seed in (59, 8):
        battle = Battle("melee5", brain, opponents[seed % 2], seed=seed, record=True)
        battle.run()
        assert battle.score() == scores[0][seed]


def test_a_batch_gives_the_time_in_each_behaviour_and_on_request_the_decisions():
    with Arena(load_scenario("skirmish")) as arena:
        played = arena.play(batch(load_brain("veteran"), (load_brain("kiter"),), 2), decisions=True)
    for number, decisions in enumerate(played.decisions):
        assert decisions[:2] == [(0, 0, "idle", "idle"), (0, 1, "idle", "idle")]
        left_idle = [min(d.time for d in decisions[2:] if d.character == who) for who in (0, 1)]
        assert played.behaviour_seconds["idle"][number] == pytest.approx(sum(left_idle))


def test_a_batch_that_points_outside_itself_is_refused():
    good = batch(load_brain("veteran"), (load_brain("kiter"),), 4)
    faults = [{"candidate": np.arange(4)}, {"opponent": -np.ones(4)}, {"vectors": np.ones((1, 2))}]
    with Arena(load_scenario("skirmish")) as arena:
        for fault in faults:
            with pytest.raises(InputError):
                arena.play(Batch(**vars(good) | fault))


@pytest.mark.parametrize(
    ("scenario", "brain", "battles"),
    [
        ("skirmish", "veteran", 100_000),
        ("skirmish", "random", 20_000),
        ("melee5", "veteran", 10_000),
    ],
)
def test_in_a_mirror_match_neither_side_has_an_edge(scenario, brain, battles):
    match = npcraft.battle(brain, brain, scenario=scenario, battles=battles, seed=1)
    assert stats.binomtest(match.wins, match.wins + match.losses).pvalue > 0.001


def test_no_place_in_the_list_has_an_edge_among_four_teams(drawn, tmp_path):
    scenario = drawn("A.....B", ".#...#.", "...#...", "..###..", "...#...", ".#...#.", "C.....D")
    npcraft.battle(
        "veteran", "veteran", scenario=scenario, battles=20_000, seed=1, csv=tmp_path / "t"
    )
    with (tmp_path / "t").open() as file:
        winners = [row["team"] for row in csv.DictReader(file) if row["result"] == "win"]
    assert len(winners) > 5000
    assert stats.chisquare(np.unique(winners, return_counts=True)[1]).pvalue > 0.001


def test_veteran_is_strong_and_tactics_matter():
    assert npcraft.battle("veteran", "random", battles=10_000, seed=1).interval[0] >= 0.95
    for behaviour in ("idle", "berserk", "kite", "cover", "heal"):
        single = Brain(f"game: arena\nstates: {{{behaviour}: }}")
        assert npcraft.battle("veteran", single, battles=2_000, seed=1).interval[0] > 0.5


def test_a_team_shares_its_random_odds_within_a_battle():
    brain = Brain(
        "game: arena\nodds: random\n"
        "on: [{when: true, to: {heal: 1, idle: 1}}]\nstates: {heal: , idle: }"
    )
    scenario = Scenario(json.dumps({"map": ["." * 20] * 10, "teams": [{"size": 50}] * 2}))
    shares = []
    for seed in range(30):
        battle = Battle(scenario, brain, brain, seed=seed)
        battle.step()
        shares.append([np.mean([c.state == "heal" for c in battle.team(n)]) for n in (0, 1)])
    assert np.std(shares) > 0.15  # with odds drawn for each character it would be 0.07
    assert abs(np.corrcoef(np.transpose(shares))[0, 1]) < 0.6


@pytest.mark.parametrize(
    ("name", "expected"), [("skirmish", (293, 29778, 119772)), ("melee5", (300, 82572, 365295))]
)
def test_the_stock_scenarios_keep_their_rules(name, expected):
    match = npcraft.battle("veteran", "recruit", scenario=name, battles=300, seed=1)
    assert (match.wins, match.total_score, match.agent_steps) == expected


@pytest.mark.parametrize("name", ["Aftershock", "16room_000", "random512-20-0"])
def test_fighters_cross_a_large_game_map_and_fight(movingai, name):
    teams = [{"size": 2, "spawn": {"near": point}} for point in ([30, 30], [480, 480])]
    scenario = Scenario(json.dumps({"map": str(movingai / f"{name}.map"), "teams": teams}))
    match = npcraft.battle("veteran", "kiter", scenario=scenario, battles=40, seed=1)
    assert match.draws <= 2

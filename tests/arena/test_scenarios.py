import pytest

import npcraft
from npcraft import Battle, InputError, Scenario, load_replay, load_scenario

TEXT = """\
name: yard
stats: {health: 80, ranged: {damage: 7}}
teams:
  - {name: guards, size: 2, spawn: A, stats: {ranged: {range: 4}}}
  - name: raiders
    spawn: {area: [5, 0, 6, 2]}
    members:
      - {size: 2}
      - {spawn: [3, 1], stats: {health: 300}}
map: |
  A......
  A.#....
  .......
"""


def test_stats_and_spawns_are_inherited_and_overridden():
    scenario = Scenario(TEXT)
    assert scenario.roster[["health", "ranged_damage", "ranged_range"]].tolist() == (
        [(80, 7, 4)] * 2 + [(80, 7, 9)] * 2 + [(300, 7, 9)]
    )
    for seed in range(20):
        battle = Battle(scenario, "kiter", "kiter", seed=seed)
        cells = [tuple(map(int, c.position)) for c in battle.characters]
        assert (sorted(cells[:2]), cells[4]) == ([(0, 0), (0, 1)], (3, 1))
        assert min(cells[2:4])[0] >= 5


def test_a_map_file_is_found_beside_its_scenario(tmp_path):
    (tmp_path / "level.map").write_text("type octile\nheight 1\nwidth 3\nmap\n.@.\n")
    (tmp_path / "s.yaml").write_text("map: level.map\nteams: [{spawn: [0, 0]}, {spawn: [2, 0]}]")
    assert load_scenario(tmp_path / "s.yaml").grid.rows() == [".#."]


@pytest.mark.parametrize(
    ("written", "slip", "message"),
    [
        ("health: 80", "helth: 80", ":2: .*did you mean 'health'"),
        ("health: 80", "health: 0", ":2: 'health'.*greater than 0"),
        ("health: 80", "radius: 2", ":2: 'radius'"),
        ("spawn: A", "spawn: Z", ":4: unknown letter"),
        ("size: 2, spawn", "size: 3, spawn", ":4: 3 characters"),
        ("[3, 1]", "[2, 1]", r":9: \(2, 1\) is a wall"),
        ("[3, 1]", "[0, 0]", "3 characters may start"),
        ("[5, 0, 6, 2]", "[5, 0, 7, 2]", ":6: .*outside the map"),
        ("[5, 0, 6, 2]", "[2, 1, 2, 1]", ":6: .*no floor"),
        ("{size: 2}", "{size: 10000}", "at most 10,000"),
        ("A.#....", "A.#...", ":12: this row has 6"),
        ("map: |\n  A......\n  A.#....\n  .......", "map: gone.map", ":10: there is no map file"),
    ],
)
def test_a_slip_gets_its_line(written, slip, message):
    assert written in TEXT
    with pytest.raises(InputError, match=message):
        Scenario(TEXT.replace(written, slip), file="yard.yaml")


def test_a_replay_holds_the_battle_and_survives_a_round_trip(tmp_path):
    battle = Battle("skirmish", "veteran", "random", seed=1, record=True)
    winner = battle.run()
    replay = load_replay(npcraft.save_replay(battle.replay(), tmp_path / "battle.json"))
    assert replay.model_dump() == battle.replay().model_dump()
    assert (replay.winner, len(replay.frames)) == (winner, round(battle.time * 10) + 1)
    assert replay.frames[-1].health == [c.health for c in battle.characters]
    assert [replay.states[s] for s in replay.frames[-1].state] == [
        c.state for c in battle.characters
    ]


@pytest.mark.parametrize(
    ("written", "damage"), [('"format":1', '"format":2'), ('"x":[', '"x":[1,'), ("{", "")]
)
def test_a_damaged_or_newer_replay_is_refused(tmp_path, written, damage):
    text = Battle("skirmish", "kiter", "kiter", record=True).replay().model_dump_json()
    (tmp_path / "r.json").write_text(text.replace(written, damage, 1))
    with pytest.raises(InputError, match="not a usable replay"):
        load_replay(tmp_path / "r.json")

import json
import random

import numpy as np
import pytest
from generators import observe, random_frames, rich_machine

from npcraft import Brain, Difficulty, InputError, LiveBrain, load_brain

CALM = {"sees_enemy": False, "enemy_distance": 20, "health": 1.0}
ALARM = {"sees_enemy": True, "enemy_distance": 5, "health": 1.0}


def generated(seed):
    return Brain(json.dumps(rich_machine(random.Random(seed)), ensure_ascii=False))


@pytest.mark.parametrize("seed", range(12))
def test_a_character_restored_from_json_at_every_frame_never_notices(seed):
    brain = generated(seed)
    steady, saved = brain.spawn(seed), brain.spawn(seed).save()
    for frame in random_frames(random.Random(seed), brain, 200):
        restored = brain.restore(json.loads(json.dumps(saved, allow_nan=False)))
        assert (restored.behaviour, restored.args) == (steady.behaviour, steady.args)
        assert observe(restored, frame) == observe(steady, frame)
        saved = restored.save()


@pytest.mark.parametrize(
    "damage",
    [
        None,
        {},
        {"format": 2, "values": {}},
        {"format": 1, "values": {"clock": None}},
        {"format": 1, "values": {"random a": -1}},
    ],
)
def test_what_is_no_saved_character_is_refused(damage):
    with pytest.raises(InputError):
        load_brain("veteran").restore(damage)


@pytest.mark.parametrize("seed", range(6))
def test_each_member_of_a_crowd_decides_as_a_lone_character(seed):
    brain, rng = generated(seed), random.Random(seed)
    crowd, loners = brain.spawn_crowd(7, seed=40), [brain.spawn(40 + n) for n in range(7)]
    for step in range(100):
        frames = [frame | {"dt": 0.1} for frame in random_frames(rng, brain, 7)]
        rows = [
            frame["facts"] | {"w": ["sword", "bow"].index(frame["facts"]["w"])} for frame in frames
        ]
        for member, frame in enumerate(frames):
            for event in frame["events"]:
                crowd.send(event, [member])
        chosen = crowd.decide([[row[name] for name in crowd.facts] for row in rows], 0.1)
        seen = [observe(*pair) for pair in zip(loners, frames, strict=True)]
        assert [crowd.behaviours[n] for n in chosen] == [each[0] for each in seen]
        assert crowd.started.tolist() == [each[2] for each in seen]
        for name in "ab":
            assert crowd.argument(name).tolist() == [each[3][name] for each in seen]
        assert crowd.effects == [(n, e) for n, loner in enumerate(loners) for e in loner.effects]
        if step == 50:
            crowd.restore(json.loads(json.dumps(crowd.save())))
    assert crowd.save() == [loner.save() for loner in loners]


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ([[1, 1, 0]], "2 rows"),
        ([[1, 1, 0], [1, np.nan, 0]], "'health' in row 1"),
        ([[1, 1, 0], [1, 1, 2]], "'enemy_weapon' must be a choice"),
        ([["a"] * 3] * 2, "numbers"),
    ],
)
def test_bad_facts_for_a_crowd_are_named_and_nobody_decides(root, facts, message):
    crowd = load_brain(root / "examples/archer.yaml").spawn_crowd(2)
    with pytest.raises(InputError, match=message):
        crowd.decide(facts, 0.1)
    assert [member.state for member in crowd] == [None, None]


def test_an_edit_reaches_living_characters_who_keep_what_still_exists(root, tmp_path):
    text = (root / "examples/guard.yaml").read_text().replace("0.75, flee: 0.25", "0, flee: 1")
    (path := tmp_path / "guard.yaml").write_text(text)
    live = LiveBrain(path)
    guard, crowd = live.spawn(1), live.spawn_crowd(2, 1)
    crowd.decide([[1, 5, 1], [0, 20, 1]], 1)
    assert [guard.decide(facts, 1) for facts in (ALARM, CALM, CALM)] == ["flee"] * 3
    assert not live.reload()

    edited = text.replace("states:\n", "states:\n  nap: {do: patrol}\n").replace("> 5", "> 3")
    path.write_text(edited)
    assert live.reload()
    assert [member.state for member in crowd] == ["flee", "patrol"]
    assert (guard.decide(CALM, 1), guard.started, guard.decide(CALM, 1)) == (
        "flee",
        False,
        "patrol",
    )

    path.write_text(edited.replace("to: patrol", "to: patorl"))
    with pytest.raises(InputError, match="did you mean"):
        live.reload()
    assert not live.reload()
    assert guard.decide(ALARM, 1) == "flee"

    path.write_text(
        "facts: [health]\nbehaviours: [a, b]\n"
        "states: {a: {on: [{when: time_in_state > 1, to: b}]}, b: }"
    )
    live.reload()
    assert [guard.decide(CALM, 1), guard.started, guard.decide(CALM, 1)] == ["a", True, "b"]


def test_explain_gives_the_rule_its_values_and_the_roll(root):
    guard = load_brain(root / "examples/guard.yaml").spawn(1)
    assert guard.explain() == "It has not decided anything yet."
    guard.decide(CALM, 1)
    assert guard.explain() == "In patrol. No rule has fired."
    chosen = guard.decide(ALARM, 1)
    told = (
        "The rule 'when sees_enemy and enemy_distance < 8' of patrol, on line 12, fired with "
        f"sees_enemy = 1, enemy_distance = 5. It rolled {chosen} from chase 75%, flee 25%."
    )
    assert guard.explain() == f"{told} Now in {chosen}."
    guard.decide(CALM, 2)
    assert guard.explain() == f"Still in {chosen}; no rule fired. 2 s ago: {told}"


def test_explain_says_what_raised_an_event(root):
    archer = load_brain(root / "examples/archer.yaml").spawn(1)
    archer.decide({"distance": 3, "health": 0.25, "enemy_weapon": "bow"}, 1)
    assert "(health < panic_below)" in archer.explain()
    assert "health = 0.25, panic_below = 0.4" in archer.explain()


@pytest.mark.parametrize("rule", ["when: x", "event: poke"])
@pytest.mark.parametrize("seconds", [0, 0.3, 1.2])
def test_a_reaction_takes_its_time_on_average(machine, rule, seconds):
    brain = machine(
        f"reaction_time: {seconds}\nevents: [poke]\nstates: {{a: {{on: [{{{rule}, to: b}}]}}, b: }}"
    )
    delays = []
    for calm_frames in range(100, 340):
        character = brain.spawn(1)
        for _ in range(calm_frames):
            character.decide({"x": 0, "y": 0}, 1 / 60)
        character.send("poke")
        delays.append(
            next(n for n in range(999) if character.decide({"x": 1, "y": 0}, 1 / 60) == "b") / 60
        )
    assert np.mean(delays) == pytest.approx(seconds, abs=0.02)
    assert 2 / 3 * seconds - 0.02 <= min(delays) <= max(delays) <= 4 / 3 * seconds + 0.02


def test_a_slow_reaction_does_not_delay_completion(machine):
    character = machine("reaction_time: 5\nstates: {a: {on: [{event: done, to: b}]}, b: }").spawn(1)
    for _ in range(5):
        character.decide({"x": 0, "y": 0}, 0.1)
    character.finish()
    assert character.decide({"x": 0, "y": 0}, 0.1) == "b"


@pytest.mark.parametrize(
    "text",
    [
        "game: arena\nstates: {kite: }",
        '{"game": "arena", "states": {"kite": null}}',
        "  name:\n  game: arena\n  states:\n    kite:\n# end\n...\n",
    ],
)
def test_a_name_and_a_reaction_time_can_be_added_to_any_layout(text):
    brain = Brain(text).with_reaction_time(2).with_vector([0.5]).renamed('a: "b"')
    assert (brain.name, brain.vector.tolist(), brain.layout.groups[0].handicap) == (
        'a: "b"',
        [0.5],
        True,
    )


def test_difficulty_settles_where_the_player_wins_half():
    rng, difficulty = random.Random(1), Difficulty([0.95, 0.8, 0.5, 0.2, 0.05], start=0)
    played = [difficulty.record(rng.random() < difficulty.level) for _ in range(5000)]
    assert np.mean(played) == pytest.approx(0.5, abs=0.03)
    assert max(set(played), key=played.count) == 0.5

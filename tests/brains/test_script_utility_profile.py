import json

import numpy as np
import pytest

from npcraft import Brain, InputError

HEAD = "facts: [x]\nbehaviours: [idle, a, b, c]\nevents: [hit]\nvariables: {n: 0}\n"


def brain(kind, text):
    return Brain(f"kind: {kind}\n{HEAD}{text}")


def play(character, xs, dt=0.5, **facts):
    """For each frame, the behaviour and whatever was said."""
    return [
        " ".join(
            [character.decide({"x": x, **facts}, dt), *(str(e.args[0]) for e in character.effects)]
        )
        for x in xs
    ]


def test_a_cut_scene_spans_frames_and_then_the_usual_steps_go_round():
    actor = brain(
        "script",
        """
start:
  - say: Halt, "friend"!
  - {do: a, for: 1}
  - wait: 0.5
  - if: x > 0
    then: {say: yes}
    else: {say: no}
  - until: x > 1
usually: [{do: b, for: 0.5}, {repeat: 2, then: [set: n += 1, wait: 0.5]}]
""",
    ).spawn(1)
    assert play(actor, [0, 0, 0, 1, 1, 2, 0, 0, 0]) == [
        'a Halt, "friend"!',
        "a",
        "idle",
        "idle yes",
        "idle",
        "b",
        "idle",
        "idle",
        "b",
    ]
    assert actor.variables == {"n": 2}


def test_an_earlier_trigger_interrupts_and_one_without_behaviours_runs_beside():
    boss = brain(
        "script",
        """
on:
  - {when: x > 1, then: {do: a, for: 1}}
  - {when: x > 0, then: {do: b, until: x == 0}}
  - {event: hit, then: [say: ow, wait: 1, say: grr]}
usually: c
""",
    ).spawn(1)
    boss.send("hit")
    assert play(boss, [0, 1, 2, 2, 2, 0, 1]) == ["c ow", "b", "a grr", "a", "c", "c", "b"]


@pytest.mark.parametrize("rate", [60, 3])
def test_timers_and_zones_mean_the_same_at_any_rate(rate):
    actor = brain(
        "script",
        """
zones: [lair]
on:
  - {every: 0.9, then: {set: n += 1}}
  - {after: 2, then: {say: late}}
  - {entered: lair, once: true, then: {say: in}}
  - {left: lair, then: {say: out}}
""",
    ).spawn(1)
    said = [
        word
        for inside in (0, 1, 0, 1, 0)
        for frame in play(actor, [0] * 2 * rate, 1 / rate, inside_lair=inside)
        for word in frame.split()[1:]
    ]
    assert (sorted(said), actor.variables["n"]) == (
        ["in", "late", "out", "out"],
        11 if rate == 60 else 10,
    )


def test_a_chance_is_rolled_once_and_can_be_tuned():
    taunter = brain("script", "on: {when: x, chance: 30%, then: {set: n += 1}}")
    for version, share in ((taunter, 0.3), (taunter.with_vector([0.8]), 0.8)):
        crowd = version.spawn_crowd(3000, seed=1)
        for _ in range(9):
            crowd.decide(np.ones((3000, 1)), 0.1)
        assert np.mean([member.variables["n"] for member in crowd]) == pytest.approx(
            share, abs=0.03
        )


@pytest.mark.parametrize(
    ("curve", "scores"),
    [
        ("from: 0, to: 4", [0, 0.25, 0.5, 1]),
        ("from: 4, to: 0, curve: slow", [1, 0.5625, 0.25, 0]),
        ("to: 4, curve: fast, floor: 0.2", [0.2, 0.55, 0.8, 1]),
        ("to: 4, curve: smooth", [0, 0.15625, 0.5, 1]),
        ("to: 4, curve: logistic", [0, 0.0452, 0.5, 1]),
        ("to: 4, curve: bell", [0, 0.5625, 1, 0]),
        ("to: 2, curve: step", [0, 0, 1, 1]),
        ("points: [[0, 1], [2, 0], [3, 0.4]]", [1, 0.5, 0, 0.4]),
    ],
)
def test_response_curves(curve, scores):
    for x, score in zip([-1, 1, 2, 9], scores, strict=True):
        for rival, winner in ((score - 0.001, "a"), (score + 0.001, "b")):
            options = f"options: {{a: {{score: {{of: x, {curve}}}}}, b: {{weight: {rival}}}}}"
            assert play(brain("utility", options).spawn(1), [x]) == [
                "idle" if rival < 0 else winner
            ]


def test_inertia_commitment_and_cooldown_stop_dithering():
    options = "options:\n  a: {score: x}\n  b: {weight: 0.5}\n"
    xs = [0.51, 0.49, 0.51, 0.49, 0.3, 0.55, 0.9]
    assert "".join(play(brain("utility", f"{options}inertia: 0").spawn(1), xs)) == "ababbaa"
    assert "".join(play(character := brain("utility", options).spawn(1), xs)) == "aaaabba"
    assert "the score of a = 0.9, the score of b = 0.5" in character.explain()
    assert (
        "".join(
            play(brain("utility", f"{options}commit: 2.5").spawn(1), [0.9, 0.1, 0.1, 0.1, 0.1, 0.1])
        )
        == "aaaaab"
    )
    character = brain("utility", options.replace("score: x", "score: x, cooldown: 1")).spawn(1)
    play(character, [1])
    character.finish()
    assert "".join(play(character, [1, 1, 1])) == "bba"


PROFILE = "when: x > 0\noptions: [a, b]\nlessons: {mistake: x > 1, from: a, to: b}\n"


def test_slots_are_at_first_random_and_each_characters_own():
    crowd = brain("profile", PROFILE).spawn_crowd(2000, seed=1)
    assert set(crowd.decide(np.zeros((2000, 1)), 0.1)) == {crowd.behaviours.index("idle")}
    slots = np.array([[m.variables[f"slots for {o}"] for o in "ab"] for m in crowd])
    assert set(slots.sum(axis=1)) == {100}
    assert (slots[:, 0].mean(), slots[:, 0].std()) == pytest.approx((50, 5), abs=0.4)


@pytest.mark.parametrize(("consult", "share"), [(1, 0.9), (0.5, 0.7)])
def test_it_draws_by_its_profile_and_keeps_four_decisions_in_five(consult, share):
    crowd = brain("profile", f"{PROFILE}profile: {{a: 9, b: 1}}\nconsult: {consult}").spawn_crowd(
        8000, seed=1
    )
    first, early, due = (crowd.decide(np.ones((8000, 1)), dt) for dt in (0.1, 0.4, 0.1))
    assert np.mean(first == crowd.behaviours.index("a")) == pytest.approx(share, abs=0.015)
    assert (early == first).all()
    assert np.mean(due != first) == pytest.approx(0.2 * 2 * share * (1 - share), abs=0.01)


@pytest.mark.parametrize("rate", [60, 4])
def test_a_slot_turns_when_the_count_passes_the_tolerance_and_is_saved(rate):
    learner = brain("profile", f"{PROFILE}profile: {{a: 1}}\nkeep: 100%")
    character = learner.spawn(1)
    play(character, [2] * (5 * rate + 1), 1 / rate)
    assert (character.variables["counted x > 1"], character.variables["slots for b"]) == (10, 0)
    character = learner.restore(json.loads(json.dumps(character.save())))
    play(character, [2] * (rate // 2), 1 / rate)
    assert (character.variables["slots for a"], character.variables["slots for b"]) == (99, 1)


def test_a_success_can_be_an_event():
    text = "options: [a, b]\nprofile: {b: 1}\nlessons: {success: hit, from: a, to: b, tolerance: 0}"
    character = brain("profile", text.replace("{b: 1}", "{a: 1, b: 99}") + "\nkeep: 1").spawn(1)
    play(character, [0])
    for _ in range(3):
        character.send("hit")
        play(character, [0])
    assert (character.variables["counted hit"], character.variables["slots for a"]) == (3, 0)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("script", "start: {say: hi, wait: 1}", ":6: a step is one thing"),
        ("script", "on: {entered: cave, then: a}", "unknown zone 'cave'"),
        ("script", "on: {event: hit, chance: 30, then: a}", "percentage such as 30%"),
        ("script", "start: {if: x}", "need 'then'"),
        ("utility", "options: {a: {score: {of: y}}}", ":6: unknown name 'y'"),
        ("utility", "options: {a: {weight: {value: 3, range: [0, 1]}}}", "not in its range"),
        ("profile", PROFILE.replace("to: b", "to: bb"), ":8: unknown option 'bb'"),
    ],
)
def test_slips_are_named(kind, text, message):
    with pytest.raises(InputError, match=message):
        brain(kind, text)

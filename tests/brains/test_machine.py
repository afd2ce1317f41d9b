import copy
import pickle

import pytest
from scipy import stats

from npcraft import Effect, InputError, load_brain


def decide(character, x=0, y=0, dt=0.1):
    return character.decide({"x": x, "y": y}, dt)


def effect_names(character):
    return [effect.name for effect in character.effects]


def test_the_guard_rolls_its_odds_once_whatever_the_frame_rate(root):
    brain = load_brain(root / "examples/guard.yaml")
    facts = {"sees_enemy": True, "enemy_distance": 5, "health": 1.0}
    choices = []
    for seed in range(4000):
        guard = brain.spawn(seed)
        seen = {guard.decide(facts, dt=1 / 60) for _ in range(5)}
        assert len(seen) == 1
        choices += seen
    assert stats.binomtest(choices.count("chase"), 4000, 0.75).pvalue > 0.001
    agreeing = sum(a == b for a, b in zip(choices[::2], choices[1::2], strict=True))
    assert stats.binomtest(agreeing, 2000, 0.75**2 + 0.25**2).pvalue > 0.001


def test_the_archer_shoots_three_times_then_moves_and_calls_for_help_when_hurt(root):
    archer = load_brain(root / "examples/archer.yaml").spawn(1)
    facts = {"distance": 3, "health": 1, "enemy_weapon": "sword"}
    for shot in (1, 2, 3):
        assert archer.decide(facts, 0.1) == "shoot"
        assert archer.started
        assert archer.variables == {"shots": shot}
        assert archer.args == {"target": "weakest", "spread": 4}
        archer.decide(facts, 0.1)
        assert not archer.started
        archer.finish()
    assert archer.decide(facts, 0.1) == "reposition"
    assert archer.decide(facts | {"enemy_weapon": "bow"}, 0.1) == "shoot"
    assert archer.decide(facts | {"health": 0.2}, 0.1) == "retreat"
    assert archer.effects == [Effect("say", ("Help!",), {}), Effect("call_allies", (), {})]
    archer.decide(facts, 0.1)
    assert archer.effects == []
    assert archer.params == {"panic_below": 0.4, "aim_error": 4}


def test_a_when_fires_on_becoming_true_and_reentry_does_not_rearm_it(machine):
    character = machine("states: {a: {on: [{when: x, to: a}]}}").spawn(1)
    decide(character)
    started = [decide(character, x) and character.started for x in (1, 1, 1, 0, 1, 1)]
    assert started == [True, False, False, False, True, False]


def test_a_when_fires_if_true_on_arrival_and_one_decision_makes_one_transition(machine):
    brain = machine("states: {a: {on: [{when: x, to: b}]}, b: {on: [{when: x, to: a}]}}")
    character = brain.spawn(1)
    assert [decide(character, 1) for _ in range(4)] == ["b", "a", "b", "a"]
    assert "back and forth" in brain.warnings[0]


@pytest.mark.parametrize(("dt", "expected"), [(1 / 60, 10), (0.1, 10), (1 / 3, 10), (2, 5)])
def test_a_timer_repeats_at_any_frame_rate(machine, dt, expected):
    character = machine(
        "states: {a: {on: [{when: time_in_state >= 1, to: a, then: tick()}]}}"
    ).spawn(1)
    ticks = sum(decide(character, dt=dt) and len(character.effects) for _ in range(round(10 / dt)))
    assert ticks == expected


@pytest.mark.parametrize("rate", [3, 10, 60])
def test_a_cooldown_lasts_its_seconds_also_while_its_state_is_inactive(machine, rate):
    character = machine("""
        events: [go, back]
        states:
          a: {on: [{event: go, cooldown: 1, to: b}]}
          b: {on: [{event: back, to: a}]}
    """).spawn(1)
    fired = []
    for frame in range(3 * rate + 1):
        character.send("go" if character.state != "b" else "back")
        if decide(character, dt=1 / rate) == "b":
            fired.append(frame)
    assert fired == [0, rate, 2 * rate, 3 * rate]


NESTED = """
    events: [across, inside, again, both]
    states:
      outer:
        enter: enter_outer()
        exit: exit_outer()
        on:
          - {event: across, to: d}
          - {event: again, to: outer}
          - {event: both, to: other}
        states:
          a: {enter: enter_a(), exit: exit_a(), on: [{event: both, to: b}, {event: inside, to: b}]}
          b: {enter: enter_b(), exit: exit_b()}
      other:
        enter: enter_other()
        states:
          c: {enter: enter_c()}
          d: {enter: enter_d()}
"""


@pytest.mark.parametrize(
    ("event", "effects"),
    [
        ("across", "exit_a exit_outer enter_other enter_d"),
        ("inside", "exit_a enter_b"),
        ("again", "exit_a exit_outer enter_outer enter_a"),
        ("both", "exit_a exit_outer enter_other enter_c"),
    ],
)
def test_nested_states_exit_innermost_first_and_enter_outermost_first(machine, event, effects):
    character = machine(NESTED).spawn(1)
    decide(character)
    assert effect_names(character) == ["enter_outer", "enter_a"]
    character.send(event)
    decide(character)
    assert effect_names(character) == effects.split()


def test_an_outer_timer_runs_on_through_inner_transitions(machine):
    character = machine("""
        states:
          outer:
            on: [{when: time_in_state >= 3, to: c}]
            states:
              a: {on: [{when: time_in_state >= 1, to: b}]}
              b: {on: [{when: time_in_state >= 1, to: a}]}
          c:
    """).spawn(1)
    assert [decide(character, dt=1) for _ in range(3)] == ["b", "a", "c"]


def test_an_event_sent_on_entry_waits_until_that_transition_ends(machine):
    character = machine("""
        events: [ping]
        states:
          a: {on: [{when: x, to: b}, {event: ping, to: d}]}
          b: {enter: [send(ping), arrived()], on: [{event: ping, to: c}]}
          c:
          d:
    """).spawn(1)
    assert decide(character, 1) == "b"
    assert effect_names(character) == ["arrived"]
    assert decide(character, 1) == "c"


def test_an_event_that_the_old_state_left_unhandled_does_not_fire_in_the_next(machine):
    character = machine("""
        events: [ping]
        states: {a: {on: [{when: x, to: b}]}, b: {on: [{event: ping, to: c}]}, c: }
    """).spawn(1)
    character.send("ping")
    assert [decide(character, 1) for _ in range(3)] == ["b", "b", "b"]


def test_events_wait_their_turn_and_fire_once_an_occurrence(machine):
    character = machine("""
        events: [one, two]
        on: [{event: one, to: a, then: first()}, {event: two, to: a, then: second()}]
        states: {a: }
    """).spawn(1)
    for event in ("two", "one", "one"):
        character.send(event)
    fired = [decide(character) and effect_names(character) for _ in range(4)]
    assert fired == [["first"], ["first"], ["second"], []]


def test_a_defined_event_is_raised_once_each_time_its_condition_becomes_true(machine):
    character = machine("""
        events: {high: x > 1}
        states: {a: {on: [{event: high, to: b}]}, b: {on: [{event: high, to: a}]}}
    """).spawn(1)
    assert "".join(decide(character, x) for x in (2, 2, 3, 0, 2, 2)) == "bbbbaa"


def test_an_inner_when_sees_changes_even_while_another_rule_fires(machine):
    character = machine("""
        on: [{when: y, to: a}]
        states: {a: {on: [{when: x, then: noticed()}]}}
    """).spawn(1)
    seen = [decide(character, x, y) and len(character.effects) for x, y in [(1, 0), (0, 1), (1, 1)]]
    assert seen == [1, 0, 1]


def test_completion_belongs_to_the_behaviour_that_ended(machine):
    brain = machine("""
        on: [{when: x, to: d}]
        states:
          a: {on: [{event: failed, to: b}, {event: done, to: c}]}
          b: {on: [{event: done, to: a}]}
          c:
          d: {on: [{event: done, to: a}]}
    """)
    for success, x, expected in [(False, 0, "b"), (True, 0, "c"), (True, 1, "d")]:
        character = brain.spawn(1)
        decide(character)
        character.finish(success)
        assert [decide(character, x), decide(character, x)] == [expected, expected]


def test_staying_makes_no_transition_and_leaves_inner_rules_their_turn(machine):
    character = machine("""
        on: [{when: x, to: {stay: 1, c: 0}}]
        states: {a: {on: [{when: y, to: b}]}, b: , c: }
    """).spawn(1)
    assert decide(character, 1, 1) == "b"


def test_behaviour_arguments_follow_the_facts_and_effects_keep_their_moment(machine):
    character = machine("""
        variables: {n: 0, mood: calm}
        states:
          a:
            do: a(speed=2 * x, near=x < 2, mood=mood)
            enter:
              - log(n, after=false)
              - n += 1
              - mood = "angry"
              - log(n, after=true)
    """).spawn(1)
    decide(character, 1)
    assert character.effects == [("log", (0,), {"after": False}), ("log", (1,), {"after": True})]
    assert character.args == {"speed": 2, "near": True, "mood": "angry"}
    decide(character, 4)
    assert character.args == {"speed": 8, "near": False, "mood": "angry"}


def test_random_odds_are_drawn_for_each_character_except_where_locked(machine):
    body = "odds: random\nstates: {a: {on: [{when: x, to: {b: 1, c: 0}%s}]}, b: , c: }"
    free, locked = machine(body % ""), machine(body % ", locked: true")
    chose_b = sum(decide(free.spawn(seed), 1) == "b" for seed in range(2000))
    assert stats.binomtest(chose_b, 2000, 0.5).pvalue > 0.001
    assert {decide(locked.spawn(seed), 1) for seed in range(100)} == {"b"}


def test_copies_of_brains_and_characters_go_their_own_equal_way(machine):
    brain = machine("on: [{when: x, to: {a: 1, b: 1}}]\nstates: {a: , b: }")
    first = brain.spawn(5)
    others = [copy.deepcopy(first), pickle.loads(pickle.dumps(brain)).spawn(5)]
    runs = [[decide(each, step % 2) for step in range(60)] for each in (first, *others)]
    assert runs[0] == runs[1] == runs[2]
    assert set(runs[0]) == {"a", "b"}


@pytest.mark.parametrize(
    ("changes", "dt", "message"),
    [
        ({"health": ...}, 0.1, "'health' is missing"),
        ({"health": ..., "helth": 1}, 0.1, "is it 'helth'"),
        ({"health": float("nan")}, 0.1, "'health' must be a finite"),
        ({"distance": float("inf")}, 0.1, "'distance' must be a finite"),
        ({"distance": None}, 0.1, "'distance' must be a finite"),
        ({"distance": "3"}, 0.1, "'distance' must be a finite"),
        ({"distance": 10**400}, 0.1, "'distance' must be a finite"),
        ({"enemy_weapon": "swrod"}, 0.1, "'enemy_weapon'.*did you mean 'sword'"),
        ({}, -1, "dt must be"),
        ({}, float("nan"), "dt must be"),
    ],
)
def test_a_bad_fact_is_named_and_changes_nothing(root, changes, dt, message):
    archer = load_brain(root / "examples/archer.yaml").spawn(1)
    good = {"distance": 3, "health": 1, "enemy_weapon": "sword"}
    bad = {name: value for name, value in (good | changes).items() if value is not ...}
    with pytest.raises(InputError, match=message):
        archer.decide(bad, dt)
    assert archer.state is None
    assert archer.decide(good, 0.1) == "shoot"


def test_an_unknown_event_is_refused(root):
    with pytest.raises(InputError, match="did you mean 'hit'"):
        load_brain(root / "examples/archer.yaml").spawn().send("hti")


def test_the_program_grows_in_step_with_the_machine(machine):
    def size(count):
        states = "".join(
            f"  s{n}: {{do: a, on: [{{when: x > {n}, to: s{(n + 1) % count}}}]}}\n"
            for n in range(count)
        )
        return len(machine(f"on: [{{when: y, to: s0}}]\nstates:\n{states}").program.code)

    assert size(400) < 2.1 * size(200)

"""Whole numbers, bounds on odds, variety and shares of time."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npcraft import Brain, InputError
from npcraft.brains.variant import Variant
from npcraft.results import diagram_text

BOUNDED = "{value: 30%, range: [10%, 50%]}"
KINDS = {
    "machine": "states: {a: {on: {when: x, to: {a: BOUNDED, b: 70%}}}, b: }",
    "tree": "tree: {random: [{odds: BOUNDED, do: a}, {odds: 70%, do: b}]}",
    "profile": "kind: profile\noptions: [a, b]\nprofile: {a: BOUNDED, b: 70%}",
    "keep": "kind: profile\noptions: [a, b]\nkeep: BOUNDED",
    "trigger": "kind: script\non: {when: x, chance: BOUNDED, then: a}",
    "step": "kind: script\nusually: {chance: BOUNDED, then: a, else: b}",
}


def rule(odds):
    return f"states:\n  b:\n  c:\n  a:\n    on:\n      when: x\n      to: {odds}"


@pytest.mark.parametrize("body", KINDS.values(), ids=KINDS)
def test_a_range_bounds_a_choice_in_every_kind(machine, body):
    brain, plain = (
        machine(body.replace("BOUNDED", BOUNDED)),
        machine(body.replace("BOUNDED", "30%")),
    )
    assert brain.diagram() == plain.diagram()
    layout = brain.layout
    assert (layout.low[0], layout.least[0], layout.most[0], layout.high[0]) == (0, 0.1, 0.5, 1)
    moved = brain.with_vector([0.9, 0.1][: len(layout)])
    assert "{value: 0.5, range: [10%, 50%]}" in moved.text
    assert moved.vector.tolist() == [0.5] * len(layout)


def test_a_whole_number_is_whole_wherever_it_is_seen(machine):
    brain = machine(
        """
        params: {count: {value: 3, range: [1, 9], whole: true}, fixed: {value: 2, whole: true}}
        kind: utility
        options: {a: {do: a(times=count), weight: {value: 1, range: [1, 4], whole: true}}}
        """
    )
    assert brain.layout.is_whole.tolist() == [True, True]
    for rounded in (True, False):
        tuned = brain.with_vector([5.503, 2.2], rounded=rounded)
        assert "{value: 6, range" in tuned.text
        assert "{value: 2, range" in tuned.text
    for each in (tuned, Variant(brain, tuned.vector)):
        character = each.spawn(1)
        character.decide({"x": 0, "y": 0}, 1)
        seen = [each.params, character.params, character.args]
        assert json.dumps(seen) == json.dumps([{"count": 6, "fixed": 2}] * 2 + [{"times": 6}])


def test_shares_of_time_are_bounds_and_a_team_has_its_members(machine):
    brain = machine("time_shares: {a: 10%, b: [5%, 0.3]}\nstates: {a: , b: , c: }")
    assert brain.time_shares == {"a": (0.1, 1), "b": (0.05, 0.3)}
    members = "members: {behaviours: [e, f], states: {e: , f: }, time_shares: {f: 20%}}"
    team = machine(f"time_shares: {{e: 10%}}\nstates: {{a: }}\n{members}")
    assert team.time_shares == {"e": (0.1, 1), "f": (0.2, 1)}


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("params: {n: {value: 2.5, whole: true}}\ntree: a", 3, "whole numbers, not 2.5"),
        ("params: {n: {value: 2, range: [0.5, 3], whole: true}}\ntree: a", 3, "not 0.5"),
        ("params: {n: {value: bow, whole: true}}\ntree: a", 3, "not 'bow'"),
        (rule("\n        a: 1\n        b: {value: 3, range: [10%, 50%]}"), 11, "'b', 75%, is not"),
        (rule("{a: {value: 1, range: [0.6, 1]}, b: {value: 1, range: [0.6, 1]}}"), 9, "least 120%"),
        (rule("{a: {value: 1, range: [0, 0.4]}, b: {value: 1, range: [0, 0.4]}}"), 9, "most 80%"),
        (rule("{a: {value: 30, range: [10, 50]}, b: 70}"), 9, "such as 10%"),
        (rule("{a: {value: 1, range: [60%, 40%]}, b: 1}"), 9, "lowest below the highest"),
        (rule("{a: {value: 1, range: 40%}, b: 1}"), 9, r"\[lowest, highest\]"),
        (rule(f"{{a: {BOUNDED}, b: 70}}"), 9, "only some of these odds have a % sign"),
        (rule("{a: {range: [0, 1]}, b: 1}"), 9, "'value' is missing"),
        (rule("{a: 1, b: -1}"), 9, "'b': should be greater"),
        ("odds: random\n" + rule(f"{{a: {BOUNDED}, b: 70%}}"), 10, "cannot keep to a range"),
        (f"tree:\n random:\n - {{odds: 1%, do: a}}\n - {{odds: {BOUNDED}, do: b}}", 6, "96.77%"),
        ("kind: script\nstart: {chance: {value: 1, range: [0, 0.5]}, then: a}", 4, "100%, is not"),
        ("tree: a\ntime_shares:\n  aa: 10%", 5, "did you mean 'a'"),
        ("states: {a: , b: }\ntime_shares: {a: 60%, b: 50%}", 4, "at least 110%"),
        ("states: {a: , b: }\ntime_shares: {a: [0, 0.2], b: [0, 0.3]}", 4, "only 50%"),
        ("states: {a: , b: }\ntime_shares: {a: 10}", 4, "such as 10%"),
    ],
)
def test_what_cannot_hold_is_refused_at_its_line(machine, body, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        machine(body)
    assert raised.value.line == line


def test_variety_keeps_a_share_of_each_choice_unless_it_has_a_range(machine):
    brain = machine(
        """
        params: {aim: {value: 1, range: [0, 4], handicap: true}}
        states:
          a: {on: {when: x, to: {a: {value: 30%, range: [1%, 50%]}, b: 70%, stay: 0}}}
          b: {script: {on: {when: y, chance: 20%, then: b}}}
        """
    )
    varied, _ = brain.layout.with_variety(brain.vector, 0.5).without_handicaps()
    bounds = {group.is_odds: np.ravel(group.bounds) for group in varied.groups}
    assert bounds[True] == pytest.approx([0.01, 0.5, 0.35, 1, 0, 1])
    assert bounds[False] == pytest.approx([0.1, 0.6])
    with pytest.raises(InputError, match="variety must be"):
        brain.layout.with_variety(brain.vector, 2)


@st.composite
def brains_with_limits(draw):
    def choice(value, share):
        below, above = (draw(st.floats(0, 1)) for _ in range(2))
        bounds = [share * below, share + (1 - share) * above]
        return {"value": value, "range": bounds} if bounds[0] < bounds[1] else value

    weights = draw(st.lists(st.integers(0, 500), min_size=2, max_size=7).filter(any))
    odds = [choice(weight, weight / sum(weights)) for weight in weights]
    chance = draw(st.integers(0, 10_000)) / 10_000
    file = {
        "behaviours": ["a"],
        "params": {
            "count": {"value": 2, "range": [-3, 7], "whole": True},
            "gap": {"value": 0.123456, "range": [0.01234, 2.34567]},
        },
        "states": {
            "one": {"tree": {"random": [{"odds": each, "do": "a"} for each in odds]}},
            "two": {"script": [{"chance": choice(chance, chance), "then": "a"}]},
        },
    }
    return Brain(json.dumps(file))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(brains_with_limits(), st.floats(0, 1), st.integers(0, 2**32))
def test_any_vector_is_brought_within_the_limits_and_written_as_it_is(brain, share, seed):
    layout, rng = brain.layout.with_variety(brain.vector, share), np.random.default_rng(seed)
    wild = rng.random((3, len(layout))) ** rng.choice([1, 20]) * (layout.high - layout.low)
    wild += layout.low
    allowed = layout.allowed(wild)
    assert allowed[1] == pytest.approx(layout.allowed(wild[1]))
    assert layout.allowed(allowed) == pytest.approx(allowed)
    assert layout.rounded(brain.vector).tolist() == brain.vector.tolist()
    rounded = layout.rounded(wild[0])
    for vector in (*allowed, rounded):
        assert np.all((layout.least - 1e-9 <= vector) & (vector <= layout.most + 1e-9))
        assert vector[layout.is_odds].sum() == pytest.approx(1)
        assert vector[0] == round(vector[0])
    assert brain.with_vector(rounded).vector == pytest.approx(rounded, abs=1e-12)
    assert brain.with_vector(allowed[1], rounded=False).vector == pytest.approx(allowed[1])
    brain.with_vector(wild[2])  # compiles, so it keeps to its ranges


def test_without_limits_allowed_is_normalised(machine):
    layout = machine("params: {p: {value: 1, range: [0, 2]}}\n" + rule("{a: 1, b: 2, c: 0}")).layout
    wild = np.random.default_rng(1).random((50, len(layout))) * 3
    assert np.array_equal(layout.allowed(wild), layout.normalised(wild))


def test_rare_odds_are_shown_with_a_decimal(machine):
    brain = machine(rule("{a: 96.2%, b: 3.5%, c: 0.3%}"))
    assert "-> a 96.2%, b 3.5%, c 0.3%" in diagram_text(brain.diagram())
    assert "-> b 67%, a 33%" in diagram_text(machine(rule("{a: 1, b: 2}")).diagram())

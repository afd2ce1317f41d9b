import json
import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from npcraft import Brain, InputError


def evaluate(source, x=0.0, y=0.0, weapon="bow"):
    text = {
        "facts": {"x": "number", "y": "number", "weapon": ["sword", "bow"]},
        "behaviours": ["a"],
        "states": {"a": {"do": f"a(value={source})"}},
    }
    character = Brain(json.dumps(text)).spawn(0)
    character.decide({"x": x, "y": y, "weapon": weapon}, 0)
    return character.args["value"]


OPERATORS = ["+", "-", "*", "/", "//", "%", "<", "<=", ">", ">=", "==", "!="]
FORMS = [
    *(f"({{}} {operator} {{}})" for operator in OPERATORS),
    *("({} < {} <= {})", "(not {})", "(-{})", "({} ** 2)", "({} if {} else {})"),
    *("({} > 0 and {} > 0)", "({} > 0 or {} > 0)", "({} in [{}, {}])", "({} not in [{}, {}])"),
    *("min({}, {}, {})", "max({}, {})", "abs({})", "floor({})", "ceil({})"),
]
expressions = st.recursive(
    st.sampled_from(["x", "y", "0", "2", "0.5", "True"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner, inner),
    max_leaves=8,
)
quarters = st.integers(-20, 20).map(lambda n: n / 4)


@given(expressions, quarters, quarters)
def test_an_expression_means_what_it_does_in_python(source, x, y):
    assume(" / " not in source or not (" % " in source or " // " in source))  # rounding differs
    try:
        expected = eval(source, {"x": x, "y": y, "floor": math.floor, "ceil": math.ceil})
    except ZeroDivisionError:
        assume(False)
    assert evaluate(source, x, y) == expected


@pytest.mark.parametrize("x", [-600, -20, -1, -1e-3, 0, 0.3, 1, 7, 600])
def test_exp_and_tanh_agree_with_the_maths_library(x):
    assert evaluate("exp(x)", x) == pytest.approx(math.exp(x), rel=1e-12)
    assert evaluate("tanh(x)", x) == pytest.approx(math.tanh(x), abs=1e-14)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 / x", 0),
        ("1 % x", 0),
        ("-1 % 3", 2),
        ("sqrt(-4)", 0),
        ("sqrt(9)", 3),
        ("round(2.5)", 3),
        ("round(-2.5)", -2),
        ("clamp(5, 1, 3)", 3),
        ("weapon == bow", True),
        ("'bow' != weapon", False),
        ("weapon in [sword]", False),
        ("weapon", "bow"),
        ("'far' if x > 1 else 'near'", "near"),
    ],
)
def test_the_corners_have_one_meaning(source, expected):
    assert evaluate(source) == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("__import__('os').system('true')", "not allowed"),
        ("open('f')", "unknown function"),
        ("x.real", "not allowed"),
        ("[1][0]", "not allowed"),
        ("9 ** 9 ** 9", "whole number"),
        ("1e999", "finite"),
        ("x && y", "write 'and'"),
        ("weapon == bwo", "did you mean 'bow'"),
        ("weapon == 'axe'", "unknown choice"),
        ("weapon > 1", "is text"),
        ("x == 'bow'", "only one is text"),
        ("min(x)", "2 or more"),
        ("random(0, 1)", "every frame"),
        ("-" * 500 + "x", "nest at most"),
        ("x+" * 1900 + "x", "nest at most"),
        ("x+" * 9000 + "x", "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        evaluate(source)


def test_random_draws_evenly_in_an_action(machine):
    brain = machine("variables: {v: 0}\nstates:\n  a:\n    enter: v = random(2, 4)")
    draws = []
    for seed in range(1000):
        character = brain.spawn(seed)
        character.decide({"x": 0, "y": 0}, 0)
        draws.append(character.variables["v"])
    assert stats.kstest(draws, "uniform", args=(2, 2)).pvalue > 0.001

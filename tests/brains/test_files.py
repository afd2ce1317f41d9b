import contextlib
import random

import numpy as np
import pytest

from npcraft import Brain, InputError, load_brain


@pytest.fixture
def guard(root):
    return (root / "examples/guard.yaml").read_text()


@pytest.mark.parametrize(
    ("written", "slip", "line", "message"),
    [
        ("when: health <", "when: helth <", 16, "did you mean 'health'"),
        ("to: flee", "to: flea", 17, "did you mean 'flee'"),
        ("{chase: 0.75", "{chace: 0.75", 13, "did you mean 'chase'"),
        ("start: patrol", "start: patorl", 8, "did you mean 'patrol'"),
        ("states:", "staets:", 9, "did you mean 'states'"),
        ("when: time_in", "wen: time_in", 20, "did you mean 'when'"),
        ("range:", "rnage:", 7, "did you mean 'range'"),
        ("kind: machine", "kind: machin", 3, "did you mean 'machine'"),
        ("[patrol, chase,", "[patrol, chases,", 14, "did you mean 'chases'"),
        ("when: time_in_state > 5", "event: doen", 20, "did you mean 'done'"),
        ("format: 1", "format: 2", 1, "reads format 1"),
        ("value: 0.3", "value: 3", 7, "not in its range"),
        ("value: 0.3", "value: .nan", 7, "finite"),
        ("chase: 0.75", "chase: -1", 13, "greater than or equal to 0"),
        ("0.75, flee: 0.25", "0, flee: 0", 12, "above 0"),
        ("0.75, flee: 0.25", "0,75, flee: 0,25", 13, "decimals with a point"),
        ("0.75, flee: 0.25", "75%, flee: 25", 13, "% sign"),
        ("  flee:\n", "  chase:\n", 18, "twice .first on line 14"),
        ("  flee:\n", "\tflee:\n", 18, "tab"),
        ("health < brave_above", "health = 1", 16, "=="),
        ("health < brave_above", "health < 0,3", 16, "decimals take a point"),
        ("health < brave_above", "!sees_enemy", 16, "'not'"),
        ("  chase:\n", "  chase:\n    enter: [say(1, 2)]\n", 15, "quotes"),
        ("  chase:\n", "  chase:\n    enter: health = 1\n", 15, "cannot change"),
        ("brave_above: {", "health: {", 7, "taken"),
        ("        to: flee\n", "", 16, "needs 'to'"),
    ],
)
def test_a_slip_gets_its_line_and_its_mend(guard, written, slip, line, message):
    assert written in guard
    with pytest.raises(InputError, match=rf"^guard\.yaml:{line}: .*{message}"):
        Brain(guard.replace(written, slip, 1), file="guard.yaml")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "# Guard é 🗡\n\n---\n" + text.replace("\n", "  \n\n"),
        lambda text: text.replace("0.75, flee: 0.25", "75, flee: 25"),
        lambda text: text.replace("0.75, flee: 0.25", "75%, flee: '25 %'"),
        lambda text: (
            text.replace("states:", "States:").replace("to:", "TO:").replace("machine", "Machine")
        ),
        lambda text: text.replace(
            "{value: 0.3, range: [0, 1]}", "\n    Value: 0.3\n    Range: [0, 1]"
        ),
    ],
)
def test_a_file_as_people_save_it_is_the_same_brain_and_can_be_tuned(guard, tmp_path, saved):
    path = tmp_path / "guard.yaml"
    path.write_bytes(saved(guard).encode())
    brain, clean = load_brain(path), Brain(guard)
    assert brain.diagram() == clean.diagram()
    assert (
        brain.with_vector([0.9, 0.1, 0.9]).diagram() == clean.with_vector([0.9, 0.1, 0.9]).diagram()
    )


def test_writing_a_vector_changes_the_numbers_and_nothing_else(guard):
    tuned = Brain(guard).with_vector([0.61234, 1, 3])
    assert tuned.text == guard.replace("value: 0.3", "value: 0.612").replace(
        "0.75, flee: 0.25", "0.25, flee: 0.75"
    )
    assert tuned.vector.tolist() == [0.612, 0.25, 0.75]


def test_the_layout_leaves_out_locked_odds_and_marks_handicaps(root):
    groups = load_brain(root / "examples/archer.yaml").layout.groups
    assert [(g.name, g.high, g.handicap) for g in groups] == [
        ("panic_below", 1, False),
        ("aim_error", 20, True),
    ]


@pytest.mark.parametrize("vector", [[1, 2], [0.5, -1, 2], [0.5, 0, 0], [np.nan, 1, 1], [[0, 1, 1]]])
def test_an_unusable_vector_is_refused(guard, vector):
    with pytest.raises(InputError):
        Brain(guard).with_vector(vector)


def test_aliased_odds_are_tuned_as_one(machine):
    brain = machine("""
        states:
          a: {on: [{when: x, to: &odds {a: 1, b: 1}}]}
          b: {on: [{when: y, to: *odds}]}
    """)
    tuned = brain.with_vector([1, 3]).diagram()
    assert [state["rules"][0]["to"] for state in tuned["states"]] == [{"a": 0.25, "b": 0.75}] * 2


def test_a_tunable_number_that_an_alias_repeats_elsewhere_is_refused(machine):
    with pytest.raises(InputError, match="alias"):
        machine("params: {p: {value: &v 1, range: [0, 2]}, q: *v}\nstates: {a: }")


def test_an_unreachable_state_is_pointed_out(machine):
    assert machine("states:\n  a:\n  b:").warnings == (
        "test.yaml:5: no rule leads to the state 'b'",
    )


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "key: value"),
        (b"name: caf\xe9", "UTF-8"),
        (b"a: " + b"[" * 5000, "nested"),
        (b"a: &a [*a]", "levels"),
        (BOMB.encode(), "aliases included"),
        (b"#" * 3_000_000, "limit of 2 MB"),
        (b"a: !!python/object/apply:os.getcwd []", "unknown key"),
    ],
    ids=range(7),
)
def test_files_that_are_no_brain_are_refused(tmp_path, content, message):
    (tmp_path / "bad.yaml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_brain(tmp_path / "bad.yaml")


def test_a_damaged_file_loads_or_gives_an_input_error(root):
    rng, text = random.Random(1), (root / "examples/archer.yaml").read_text()
    scraps = [*"[]{}:,-&*!|>'\"%#() \n", "null", "1e999", "true", "[]", "{}", "~", "\0", "? "]
    loaded = 0
    for _ in range(400):
        at = rng.randrange(len(text))
        with contextlib.suppress(InputError):
            Brain(text[:at] + rng.choice(scraps) + text[at + rng.randrange(8) :])
            loaded += 1
    assert 0 < loaded < 400


def test_saving_never_replaces_a_file_unasked(guard, tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        Brain(guard).save(path)
    assert path.read_text() == "mine"
    assert Brain(guard).save(path, overwrite=True).read_text() == guard
    assert list(tmp_path.iterdir()) == [path]

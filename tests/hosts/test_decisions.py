"""`record` in a user's game."""

import json
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

import npcraft
from npcraft import Brain, Cast, GameError, InputError
from npcraft.hosts import recording

GOBLIN = Brain("""
name: goblin
kind: decision
facts: {foeDistance: number, armed: flag, foe: [knight, thief]}
behaviours: [creep, stab, flee]
choices: [creep, stab, flee]
ask: {if: foe == knight, then: flee, else: {if: foeDistance < 3, then: stab, else: creep}}
""")
FACTS = {"foeDistance": 1, "armed": True, "foe": "thief"}
DECISION = {"facts": FACTS, "behaviour": "stab"}


def rows_of(path):
    return [tuple(row.values()) for row in pyarrow.parquet.read_table(path).to_pylist()]


def printing(*lines):
    """A command that prints these lines when it is asked to record, and then its score."""
    Path("lines.txt").write_text("".join(f"{line}\n" for line in lines))
    program = (
        "import sys\n"
        "for line in sys.stdin:\n"
        """    print(open('lines.txt').read() * ('"record":' in line), end='')\n"""
        """    print('{"score": 1}', flush=True)\n"""
    )
    return [sys.executable, "-c", program]


@pytest.fixture(autouse=True)
def _in_a_folder(in_tmp, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(in_tmp))


def test_a_brain_imitated_from_a_recording_plays_the_game_as_its_teacher_did():
    def play(brain, seed):
        goblin, foe = brain.spawn(seed), ["knight", "thief"][seed // 4 % 2]
        chosen = [
            goblin.decide({"foeDistance": step * 7 % 10, "armed": True, "foe": foe}, 1)
            for step in range(400)
        ]
        return chosen.count("stab") - chosen.count("flee")

    for workers in (1, 2):
        asked = {"play": play, "battles": 60, "seed": 1, "workers": workers}
        assert npcraft.record(GOBLIN, f"{workers}.csv", **asked) == 24_000
    assert Path("1.csv").read_bytes() == Path("2.csv").read_bytes()
    pupil = npcraft.imitate("1.csv", seed=1, ignore=["ARMED"]).brain
    assert [play(pupil, seed) for seed in (0, 4)] == [play(GOBLIN, seed) for seed in (0, 4)]


def test_crowds_and_restored_characters_are_recorded_and_the_opponent_is_not():
    def play(brain, seed, opponent):
        opponent.spawn(seed).decide(FACTS, 1)
        crowd = brain.spawn_crowd(2, seed)
        crowd.decide([[1, 0, 0], [5, 1, 1]], 1)
        crowd[1].decide(FACTS, 1)
        crowd.respawn(0)
        crowd[0].decide(FACTS, 1)
        brain.restore(crowd[1].save()).decide(FACTS, 1)
        return 1

    npcraft.record(GOBLIN, "a.parquet", play=play, battles=1, workers=1)
    assert rows_of("a.parquet") == [
        (0, 0, "none", "flee", 1, 0, "knight"),
        (0, 1, "none", "creep", 5, 1, "thief"),
        (0, 1, "creep", "stab", 1, 1, "thief"),
        (0, 2, "none", "stab", 1, 1, "thief"),
        (0, 3, "none", "stab", 1, 1, "thief"),
    ]


def test_of_a_cast_one_role_is_recorded():
    def play(brains, seed):
        brains["a"].spawn(seed).decide(FACTS, 1)
        brains["b"].spawn(seed).decide(FACTS | {"foe": "knight"}, 1)
        return 1

    asked = {"play": play, "role": "b", "facts": ["foe"], "battles": 2, "workers": 1}
    npcraft.record(Cast({"a": GOBLIN, "b": GOBLIN}), "b.parquet", **asked)
    assert rows_of("b.parquet") == [(battle, 0, "none", "flee", "knight") for battle in (0, 1)]


def test_a_command_sends_its_decisions_in_any_number_of_lines():
    named = DECISION | {"character": "Zoë", "facts": FACTS | {"unlisted": None}}
    lines = [{"decisions": [DECISION, named]}, {"log": 1}, {"decisions": [named]}]
    play = printing(*map(json.dumps, lines))
    assert npcraft.record(GOBLIN, "a.parquet", play=play, battles=2) == 6
    assert [row[:3] for row in rows_of("a.parquet")[3:]] == [
        (1, 0, "none"),
        (1, 1, "none"),
        (1, 1, "stab"),
    ]


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        (DECISION, "where a list was due"),
        ([{"facts": FACTS}], "without 'facts' or 'behaviour'"),
        ([DECISION | {"behaviour": "stap"}], "did you mean 'stab'"),
        ([DECISION | {"facts": {}}], "without the fact 'foeDistance'"),
        ([DECISION | {"facts": FACTS | {"armed": None}}], "None as the fact 'armed'"),
        ([DECISION | {"facts": FACTS | {"foe": 1}}], "one of knight, thief"),
        ([DECISION] * 20, "more than 100 values"),
        ([DECISION] * 60_000, "longer than 4 MB"),
    ],
)
def test_a_faulty_decision_is_named_with_its_seed(sent, message, monkeypatch):
    monkeypatch.setattr(recording, "MOST_VALUES", 100)
    play = printing(json.dumps({"decisions": sent}))
    with pytest.raises(GameError, match=f"(?s)with seed .*{message}"):
        npcraft.record(GOBLIN, "a.csv", play=play, workers=1)
    assert not Path("a.csv").exists()


def test_a_game_that_sends_no_decisions_is_soon_told_how():
    with pytest.raises(InputError, match=r'(?s)no decisions of goblin in 20 battles.*"decisions"'):
        npcraft.record(GOBLIN, "a.csv", play=printing(), battles=1_000_000)
    assert not Path("a.csv").exists()

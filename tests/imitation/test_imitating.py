import json
import re

import numpy as np
import pytest

import npcraft
from npcraft import Brain, InputError
from npcraft.imitation import learners
from npcraft.imitation.examples import examples_of
from npcraft.imitation.tables import read_table
from npcraft.imitation.translation import as_brain


def noisy_table(rng, rows, choices):
    x, y, foe = rng.normal(size=rows) * 1e3, rng.integers(0, 5, rows) / 10, rng.integers(0, 3, rows)
    score = np.sin(x / 700) + 3 * y - (foe == 1) + rng.normal(0, 0.4, rows)
    chosen = np.searchsorted(np.quantile(score, np.arange(1, len(choices)) / len(choices)), score)
    return {"x": x, "y": y, "foe": (foe, ["orc", "elf", "o'gre"]), "choice": (chosen, choices)}


@pytest.mark.parametrize("choices", [["no", "yes"], ["flee", "fight", "hide", "wait"]])
@pytest.mark.parametrize(
    ("model", "rows"),
    [("tree", 150), ("tree", 2000), ("forest", 300), ("boosting", 300), ("mlp", 300)],
)
def test_a_brain_decides_as_scikit_learn_does(model, rows, choices):
    rng = np.random.default_rng(rows)
    table = noisy_table(rng, rows + 1500, choices)
    examples = examples_of(table, choice=None, group=None, ignore=())
    learnt, _ = learners.fit(model, examples.rows(np.arange(rows)), 1, (9, 5))
    brain = as_brain(learnt, examples, "pupil", for_arena=False)
    assert ("ask:" in brain.text) == (rows == 150)
    pupil, foes = Brain(brain.text).spawn(1), np.array(table["foe"][1])[table["foe"][0]].tolist()
    ours = [
        pupil.decide({"x": x, "y": y, "foe": foe}, 1)
        for x, y, foe in zip(table["x"], table["y"], foes, strict=True)
    ]
    assert ours == [examples.choices[n] for n in learnt.predict(examples.values)]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "rules.parquet"
    npcraft.record("rules", path, battles=50, seed=1)
    return path


def test_a_tree_copies_the_rules_and_fights_as_well(recorded, cli):
    result = json.loads(cli("imitate", recorded, "--out", "t.yaml", "--seed", 1, "--json").stdout)
    assert 0.9 < result["baseline"] < 0.96
    assert result["accuracy"] > 0.997
    assert result["on_changes"] > 0.95
    assert result["held_out"] == "10 of 50 battles"
    assert np.trace(result["confusion"]) / np.sum(result["confusion"]) == result["accuracy"]
    match = npcraft.battle("t.yaml", "rules", scenario="warband", seed=1)
    assert 0.45 < match.win_rate < 0.55
    assert "enemy_distance" in npcraft.show("t.yaml")


def test_no_battle_is_both_learnt_from_and_tested_on(recorded):
    examples = examples_of(read_table(recorded), choice=None, group=None, ignore=())
    train, test = examples.split(np.random.default_rng(1))
    assert not set(train.groups) & set(test.groups)
    assert len(train.chosen) + len(test.chosen) == len(examples.chosen)
    assert "previous == 'attack'" in examples.inputs
    assert not {"battle", "character"} & set(examples.inputs)


def test_all_seven_models_are_compared_and_samples_are_owned_up_to(recorded, cli, monkeypatch):
    small = {name: each._replace(most_rows=300) for name, each in learners.LEARNERS.items()}
    monkeypatch.setattr(learners, "LEARNERS", small)
    lines = cli("imitate", recorded, "--compare", "--seed", 1).stdout.splitlines()
    sampled = [line.split() for line in lines if line.endswith("a sample")]
    assert [words[0] for words in sampled] == list(small)
    assert all(float(words[1][:-1]) > 80 for words in sampled)
    assert "only be compared" in cli("imitate", recorded, "--model", "svc", "--out", "a").stderr


def test_a_teacher_mends_a_pupil_that_saw_too_little(tmp_path):
    npcraft.record("rules", tmp_path / "few.parquet", scenario="warband:duel", battles=5, seed=1)
    npcraft.record("rules", tmp_path / "test.parquet", battles=10, seed=2)
    rows, agreement = read_table(tmp_path / "test.parquet"), []
    for teacher in (None, "rules"):
        brain = npcraft.imitate(tmp_path / "few.parquet", teacher=teacher, rounds=2, seed=1).brain
        pupils, right = {}, []
        for row, key in enumerate(zip(rows["battle"], rows["character"], strict=True)):
            pupil = pupils[key] = pupils.get(key) or brain.spawn(1)
            choice = pupil.decide({name: rows[name][row] for name in brain.program.facts}, 0.1)
            right.append(choice == rows["behaviour"][1][rows["behaviour"][0][row]])
        agreement.append(np.mean(right))
    assert agreement[0] + 0.01 < agreement[1]


CLEAN = "Distance,Armed,Foe,Choice\n" + "".join(
    f"{n / 4},{'yes' if n % 3 else 'no'},{'orc' if n % 2 else 'elf'},{'hit' if n < 20 else 'run'}\n"
    for n in range(40)
)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "My play test,,,\n\n" + CLEAN.replace("hit\n", "hit\n,,,\n", 3) + "\n\n",
        CLEAN.replace("Distance", "DISTANCE").replace("hit", "Hit", 2).replace("yes", "TRUE"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("hit", "\N{FULLWIDTH LATIN SMALL LETTER H}it", 1),
        "sep=;\n" + CLEAN.replace(",", ";"),
        re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN),
    ],
)
def test_a_spreadsheet_is_read_however_it_was_saved(text, tmp_path):
    def learnt(content):
        (tmp_path / "sheet.csv").write_bytes(content.encode())
        result = npcraft.imitate(tmp_path / "sheet.csv", seed=1)
        return result.brain.text, result.rows, result.fits[0].confusion

    assert learnt(text) == learnt(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("1.5,", "far,", 1), "row 7 of the data, 'Distance' is 'far'"),
        (CLEAN.replace("1.5,", ",", 1), "row 7"),
        (CLEAN.replace("Foe", "Armed"), "two columns"),
        (CLEAN.replace("Choice", "Did"), "--choice"),
        (CLEAN.replace("run", "hit"), "only one choice"),
        (CLEAN.replace("elf,hit", "elf,", 1), "row 1 of the data has no choice"),
        (CLEAN.replace(".", "").replace("\n25,", '\n"1,234",'), "could be 1234 or 1.234"),
        ("x;choice\n1.234;a\n2;b\n", "could be 1234 or 1.234"),
        (CLEAN + "1,2\n", "Expected 4 columns"),
        ("", "column names"),
    ],
)
def test_a_faulty_sheet_is_refused_with_the_cause(text, cause, tmp_path):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        npcraft.imitate(tmp_path / "sheet.csv")
    assert "sheet.csv" in str(refusal.value)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.234", "0,5", "2.000.000", "1.234,5", "1,250"], [1234, 0.5, 2e6, 1234.5, 1.25]),
        (["1,234", "0.5", "2,000,000", "1,234.5", "1.250"], [1234, 0.5, 2e6, 1234.5, 1.25]),
        (["1\xa0234,5", "12,5 %", "\N{MINUS SIGN}3", "1'000"], [1234.5, 0.125, -3, 1000]),
    ],
)
def test_the_other_numbers_of_a_sheet_show_its_decimal_mark(cells, numbers, tmp_path):
    text = "x;choice\n" + "".join(f"{cell};a\n" for cell in cells)
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    assert read_table(tmp_path / "a.csv")["x"].tolist() == numbers


def test_a_long_sheet_may_change_its_spelling_far_down(tmp_path):
    (tmp_path / "a.csv").write_text("x;choice\n" + "1,125;a\n0,5;b\n" * 200_000 + "50%;a\n")
    assert read_table(tmp_path / "a.csv")["x"].tolist() == [1.125, 0.5] * 200_000 + [0.5]

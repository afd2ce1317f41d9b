import json
import random
import re
from pathlib import Path

import jsonschema
import pytest
from generators import rich_machine
from kinds import forest, lstm, nested, planner, tree
from ruamel.yaml import YAML

import npcraft

ROOT = Path(__file__).parents[2]
TEXTS = [
    *(
        p.read_text()
        for folder in ("src", "examples")
        for p in sorted(ROOT.glob(f"{folder}/**/*.yaml"))
    ),
    *(
        text
        for page in sorted(ROOT.glob("docs/*.md"))
        for text in re.findall(r"^```yaml\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    ),
    *(
        json.dumps(make(random.Random(1)))
        for make in (rich_machine, tree, planner, nested, lstm, forest)
    ),
]


@pytest.fixture(scope="module")
def faults():
    schemas = {of: npcraft.json_schema(of) for of in ("brain", "scenario")}
    for schema in schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)

    def find(text):
        data = YAML(typ="safe").load(text)
        checker = jsonschema.Draft202012Validator(schemas["scenario" if "map" in data else "brain"])
        return [jsonschema.exceptions.best_match([e]).message for e in checker.iter_errors(data)]

    return find


def test_every_brain_and_scenario_that_we_have_is_valid(faults):
    assert len(TEXTS) > 50
    assert [(text[:60], found) for text in TEXTS if (found := faults(text))] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("states: {a: {on: [{whne: x, to: a}]}}", "whne"),
        ("states: {a: {on: [{when: x, to: {a: -1}}]}}", "-1"),
        ("tree: {sequence: [a, {timout: 3}]}", "timout"),
        ("kind: utility", "'options' is a required"),
        ("kind: fsm\nstates: {a: }", "fsm"),
        ("states: {a: }\nmembers: {tree: {od: a}}", "'od'"),
        ("map: [AB]\nteams: [{size: many}, {}]", "many"),
    ],
)
def test_a_slip_is_pointed_out(faults, text, message):
    assert message in " ".join(faults(text))


def test_every_key_is_described():
    models = [m for of in ("brain", "scenario") for m in npcraft.json_schema(of)["$defs"].values()]
    assert [k for m in models for k, key in m["properties"].items() if not key["description"]] == []


def test_the_command_writes_it(cli, in_tmp):
    assert "$schema=a.json" in cli("schema", "scenario", "--out", "a.json").stdout
    assert json.loads((in_tmp / "a.json").read_text()) == npcraft.json_schema("scenario")
    assert "did you mean 'brain'" in cli("schema", "brian").stderr

import json
import pickle
import sys

import numpy as np
import pytest

from npcraft import Brain, Cast, GameError, InputError, load_brain
from npcraft.api.venues import Venue, keeping_evidence, load_subject
from npcraft.brains import shares_of_time
from npcraft.brains.cast import subject_as_data, subject_from_data
from npcraft.seeds import Purpose
from npcraft.training.trials import Trials

SENTRY = """
name: sentry
facts: [x]
behaviours: [stand]
params: {q: {value: 4, range: [0, 10]}}
states: {stand: }
"""


@pytest.fixture
def cast(project):
    (project / "sentry.yaml").write_text(SENTRY)
    return load_subject({"grunt": "brain.yaml", "guard": "sentry.yaml"})


def played(play, cast, vectors):
    with Venue(play, workers=1).open(cast) as game:
        return Trials(game, cast, (), 1).outcomes(np.array(vectors), Purpose.MEASURING, 0, 1)


def test_a_casts_numbers_are_its_brains_in_turn_and_its_roles_outlast_changes(cast):
    assert cast.vector.tolist() == [1, 0.5, 0.5, 4]
    last = cast.layout.groups[-1]
    assert (last.name, last.genes) == ("guard: q", slice(3, 4))
    changed = cast.with_vector([2, 3, 1, 9]).with_reaction_time(1).renamed("hard")
    stored = json.loads(json.dumps(subject_as_data(changed), sort_keys=True))
    for copy in (changed, pickle.loads(pickle.dumps(changed)), subject_from_data(stored)):
        assert (copy.name, list(copy.brains)) == ("hard", ["grunt", "guard"])
        assert (copy["grunt"].params["p"], copy["guard"].params["q"]) == (2, 9)
        assert sum(group.handicap for group in copy.layout.groups) == 2
    with pytest.raises(InputError, match="has 4 numbers"):
        cast.with_vector([1, 2])
    with pytest.raises(InputError, match="did you mean 'grunt'"):
        cast["grnt"]


def test_every_way_to_name_a_cast(cast):
    cast.save("level")
    assert isinstance(load_subject(["brain.yaml"]), Brain)
    for source, roles in [
        (["brain.yaml", "sentry.yaml"], ["brain", "sentry"]),
        ("brain.yaml+sentry.yaml", ["brain", "sentry"]),
        (["a=brain.yaml", "b=brain.yaml"], ["a", "b"]),
        ("a=brain.yaml+sentry.yaml", ["a", "sentry"]),
        ("level", ["grunt", "guard"]),
    ]:
        assert list(load_subject(source).brains) == roles


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ([], "at least one"),
        (["a", "a"], "two brains have the role 'a'"),
        (["Orc", "orc"], "differ only by case"),
        *(([role, "b"], "name of a file") for role in ("../a", "a: b", "", "nul", "a.", "x" * 61)),
    ],
)
def test_roles_must_make_distinct_file_names(project, roles, message):
    with pytest.raises(InputError, match=message):
        load_subject([f"{role}=brain.yaml" for role in roles])


def test_a_python_game_gets_each_role_with_its_own_numbers(cast):
    def play(brains, seed):
        for brain, dt in ((brains["grunt"], 1), (brains["guard"], 50)):
            character = brain.spawn(seed)
            for _ in range(3):
                character.decide({"x": 1}, dt)
        return 10 * brains["grunt"].params["p"] + brains["guard"].params["q"]

    outcomes = played(play, cast, [[1, 1, 0, 2], [3, 0, 1, 4]])
    assert outcomes.scores.tolist() == [12, 34]
    assert shares_of_time(cast, outcomes.behaviour_seconds) == dict.fromkeys(cast.behaviours, 0) | {
        "grunt: good": 0.5,
        "grunt: bad": 0.5,
        "guard: stand": 1,
    }


def test_a_command_gets_the_brains_by_role_and_answers_by_role(cast, project):
    (project / "program.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    guard = json.loads(line)['brains']['guard']\n"
        "    q = guard['memory'][guard['params']['q'][0]]\n"
        "    role = 'guard' if q else 'gard'\n"
        "    print(json.dumps({'score': q, 'seconds': {role: {'stand': 2}}}), flush=True)\n"
    )
    outcomes = played([sys.executable, "program.py"], cast, [[1, 1, 0, 7]])
    assert (outcomes.scores[0], outcomes.behaviour_seconds["guard: stand"][0]) == (7, 2)
    with pytest.raises(GameError, match="unknown role 'gard'"):
        played([sys.executable, "program.py"], cast, [[1, 1, 0, 0]])


def test_a_failing_game_saves_every_brain_of_the_cast(cast, project):
    with pytest.raises(GameError, match="with the brains in") as caught, keeping_evidence(project):
        played(lambda brains, seed: 1 / 0, cast, [[6, 1, 0, 7]])
    assert load_subject(caught.value.brain_file).vector.tolist() == [6, 1, 0, 7]


def test_the_arena_refuses_a_cast():
    cast = Cast([load_brain("veteran"), load_brain("kiter")])
    with pytest.raises(InputError, match="a team in the arena has one brain"):
        played(None, cast, [cast.vector])

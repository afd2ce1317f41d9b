"""What holds for a brain whatever its kind. The exported runtimes have their own contract."""

import json
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from generators import observe, random_frames
from kinds import forest, lstm, nested, planner, tree

import npcraft
from npcraft import Brain
from npcraft.brains.kinds import KINDS, starter
from npcraft.results import diagram_svg

STOCK = ["veteran", "sentinel", "grenadier", "boss", "opportunist", "learner", "captain"]
IN_THE_ARENA = {name: npcraft.load_brain(name) for name in STOCK}
IN_THE_ARENA |= {f"new {kind}": Brain(starter(kind)) for kind in [*KINDS, "team"]}
BRAINS = IN_THE_ARENA | {
    f"{make.__name__} {seed}": Brain(json.dumps(make(random.Random(seed))))
    for make in (tree, planner, nested, lstm, forest)
    for seed in range(4)
}


def test_every_kind_that_is_written_by_hand_has_a_stock_brain():
    assert {IN_THE_ARENA[name].kind for name in STOCK} == set(KINDS) - {"network", "decision"}


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("name", BRAINS)
def test_a_character_that_is_saved_at_every_step_decides_as_one_that_is_not(name, late):
    brain = BRAINS[name]
    brain = Brain(brain.document.with_key("reaction_time", "0.3")) if late else brain
    kept, saved = brain.spawn(5), brain.spawn(5)
    for frame in random_frames(random.Random(name), brain, 600):
        assert observe(saved, frame) == observe(kept, frame)
        saved = brain.restore(json.loads(json.dumps(saved.save())))
        assert (saved.behaviour, saved.args) == (kept.behaviour, kept.args)
        assert kept.state in kept.explain()


@pytest.mark.parametrize("name", BRAINS)
def test_it_is_drawn_and_its_numbers_can_be_rewritten(name):
    brain, layout = BRAINS[name], BRAINS[name].layout
    picture = "".join(ElementTree.fromstring(diagram_svg(brain.diagram())).itertext())
    for behaviour in set(brain.behaviours) - {"idle", "patrol"}:
        assert behaviour in picture
        assert behaviour in npcraft.show(brain)
    lit = {
        part.get("data-state")
        for part in ElementTree.fromstring(diagram_svg(brain.diagram())).iter()
    }
    states = {*brain.program.states, *(brain.members or brain).program.states}
    assert {None} < lit <= {None, "/", *states}  # "/" is the box for every state
    vector = layout.normalised(np.random.default_rng(1).uniform(layout.low, layout.high))
    rewritten = brain.with_vector(vector)
    assert np.all(np.abs(rewritten.vector - vector) <= (layout.high - layout.low) / 500)
    assert rewritten.text.count("#") == brain.text.count("#")


@pytest.mark.parametrize("name", IN_THE_ARENA)
def test_it_fights_sensibly_and_alike_in_a_batch_and_step_by_step(name, in_tmp):
    brain = IN_THE_ARENA[name]
    assert not brain.warnings
    assert (
        npcraft.battle(
            brain, "random", scenario="outpost", battles=300, seed=1, csv="b.csv"
        ).win_rate
        > 0.8
    )
    row = (in_tmp / "b.csv").read_text().splitlines()[-2].split(",")
    battle = npcraft.Battle("outpost", brain, "random", seed=int(row[1]))
    battle.run()
    assert battle.score(0) == pytest.approx(float(row[5]))


@pytest.mark.parametrize("name", STOCK[1:])
def test_evolution_improves_it(name):
    result = npcraft.evolve(name, against="veteran", battles=4000, test_battles=1500, seed=1)
    assert result.interval[0] > result.start_tally.interval[1]


def test_a_game_of_ones_own_tunes_a_team_with_its_members():
    team = Brain("""
behaviours: [wait, go]
params: {early: {value: 0.3, range: [0, 1]}}
tree: {selector: [{if: early > 0.5, do: go}, wait]}
members:
  facts: {order: [wait, go]}
  behaviours: [idle, run]
  kind: utility
  options:
    idle: {weight: {value: 0.7, range: [0, 1]}}
    run: {if: order == go, weight: 0.5}
""")

    def play(brain, seed):
        order = brain.spawn(seed).decide({}, 1)
        return (
            (order == "go") + (brain.members.spawn(seed).decide({"order": order}, 1) == "run") - 1
        )

    result = npcraft.evolve(team, play, battles=400, seed=1, workers=1)
    assert (play(team, 0), play(result.best, 0), result.win_rate) == (-1, 1, 1)

import heapq
import itertools
import json
import random
import re

import pytest
from kinds import HEAD, planner_body

from npcraft import Brain, InputError

SOLDIER = """
facts: [seen, grenades, near]
behaviours: [idle, patrol, throw, approach, strike]
conditions: {armed: grenades > 0, hurt: false, done_rounds: false}
goals:
  fight: {wants: hurt, when: seen, priority: 2}
  watch: {wants: done_rounds}
actions:
  patrol: {makes: done_rounds}
  strike: {needs: near, makes: hurt, cost: 2}
  approach: {makes: near}
  throw: {needs: armed, makes: [hurt, not armed], cost: 1}
"""


def cheapest(body, state, goal):
    """Dijkstra's search over sets of the conditions that hold."""

    def holds(literals, state):
        return all(
            (text.removeprefix("not ") in state) != text.startswith("not ") for text in literals
        )

    queue, seen, order = [(0, 0, state)], set(), itertools.count()
    while queue:
        cost, _, state = heapq.heappop(queue)
        if holds(goal, state):
            return cost
        for action in () if state in seen else body["actions"].values():
            if holds(action["needs"], state):
                after = (state | set(action["makes"])) - {
                    m[4:] for m in action["makes"] if m.startswith("not ")
                }
                after = frozenset(name for name in after if not name.startswith("not "))
                heapq.heappush(queue, (cost + action["cost"], next(order), after))
        seen.add(state)
    return None


@pytest.mark.parametrize("seed", range(60))
def test_the_cheapest_plan_wins_whatever_the_order_of_the_actions(seed):
    rng = random.Random(seed)
    body = planner_body(rng) | {"budget": 5000}
    body["conditions"] = {name: rng.choice(["true", "false"]) for name in body["conditions"]}
    body["goals"] = {"only": {"wants": body["goals"]["g0"]["wants"]}}
    for action in body["actions"].values():
        action["cost"] = rng.randint(1, 20) / 4
    start = frozenset(name for name, value in body["conditions"].items() if value == "true")
    cost = cheapest(body, start, body["goals"]["only"]["wants"])
    for _ in range(2):
        body["actions"] = dict(rng.sample(list(body["actions"].items()), len(body["actions"])))
        character = Brain(json.dumps(HEAD | body)).spawn(1)
        character.decide(dict.fromkeys("pqr", 0), 0.1)
        verdict = {None: "There is no plan", 0: "No goal is wanting"}.get(
            cost, f"at a cost of {cost or 0:g}."
        )
        assert verdict in character.explain()


def test_the_grenade_goes_first_and_then_it_closes_in():
    soldier, facts = Brain(SOLDIER).spawn(1), {"seen": 0, "grenades": 1, "near": 0}
    done = [
        soldier.decide(facts := facts | change, 0.1)
        for change in ({}, {"seen": 1}, {"grenades": 0})
    ]
    assert done == ["patrol", "throw", "approach"]
    assert "For fight it plans approach, strike, at a cost of 3." in soldier.explain()
    assert soldier.decide(facts | {"near": 1}, 0.1) == "strike"


def test_it_plans_again_only_for_a_reason_and_a_failed_action_rests():
    soldier, facts = Brain(SOLDIER).spawn(1), {"seen": 1, "grenades": 2, "near": 0}
    soldier.decide(facts, 0.1)
    for _ in range(20):
        assert (soldier.decide(facts | {"grenades": 1}, 0.1), soldier.started) == ("throw", False)
    assert "2 s ago" in soldier.explain()
    soldier.finish(False)
    assert [soldier.decide(facts, 0.5) for _ in range(3)] == ["approach", "approach", "throw"]


def test_a_cost_can_follow_a_fact_or_be_tuned():
    brain = Brain(
        SOLDIER.replace("cost: 1}", "cost: grenades}").replace(
            "cost: 2", "cost: {value: 2, range: [1, 9]}"
        )
    )
    soldier = brain.spawn(1)
    assert [soldier.decide({"seen": 1, "near": 0, "grenades": n}, 0.3) for n in (1, 4)] == [
        "throw",
        "approach",
    ]
    assert (
        brain.with_vector([9]).spawn(1).decide({"seen": 1, "near": 0, "grenades": 4}, 0) == "throw"
    )


def test_actions_in_a_circle_give_no_plan_at_once_still_draw_and_leave_it_sensing():
    switches = "".join(f"  s{n}: {{do: a, makes: [v{n}]}}\n" for n in range(20))
    variables = ", ".join(f"v{n}" for n in range(20))
    brain = Brain(
        f"facts: [egg]\nbehaviours: [idle, a, lay, hatch]\nbudget: 5\nconditions: {{hen: false}}\n"
        f"variables: {{{variables.replace(',', ': false,')}: false}}\ngoals: "
        f"{{g: {{wants: [hen, {variables}]}}}}\n"
        f"actions:\n  lay: {{needs: hen, makes: egg}}\n  "
        f"hatch: {{needs: egg, makes: hen}}\n{switches}"
    )
    character = brain.spawn(1)
    assert character.decide({"egg": 0}, 0.1) == "idle"
    assert "There is no plan" in character.explain()
    assert "hatch" in json.dumps(brain.diagram())
    character.decide({"egg": 1}, 0.1)
    assert "within its budget" in character.explain()
    character.switch_to(Brain(brain.text.replace("budget: 5", "budget: 500")))
    assert character.decide({"egg": 1}, 0.1) != "idle"


def test_success_sets_variables_and_a_plan_in_a_state_ends_for_the_machine():
    cook = Brain("""
behaviours: [idle, chop, boil, eat]
variables: {chopped: false, boiled: false}
states:
  cook:
    planner:
      goals: {dinner: {wants: boiled}}
      actions: {boil: {needs: chopped, makes: boiled}, chop: {makes: chopped}}
    on: {event: succeeded, to: eat}
  eat:
""").spawn(1)
    done = []
    for _ in range(4):
        done.append(cook.decide({}, 0.1))
        cook.finish()
    assert done == ["chop", "boil", "idle", "eat"]


def test_slips_are_named():
    with pytest.raises(InputError, match=r":13: unknown condition 'armd'; did you mean 'armed'"):
        Brain(SOLDIER.replace("needs: armed", "needs: armd").replace("\nfacts", "\n\nfacts"))
    assert re.search(
        "no action serves the goal 'watch'",
        Brain(SOLDIER.replace("{makes: done_rounds}", "{makes: near}")).warnings[0],
    )

import csv
import json
import re

import pytest

import npcraft
from npcraft import InputError
from npcraft.brains.pddl.task import Task

DOMAIN = """; Walk, or pay the ferry.
(define (domain trip) (:requirements :strips :typing :action-costs)
  (:types port - place) (:constants home - place)
  (:predicates (at ?p - place) (road ?a ?b - place))
  (:functions (total-cost) (miles ?a ?b) - number)
  (:action walk :parameters (?a ?b - place) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (miles ?a ?b))))
  (:action sail :parameters (?a ?b - port) :precondition (at ?a)
    :effect (and (not (at ?a)) (at ?b) (increase (total-cost) 2))))"""
PROBLEM = """(define (problem p) (:domain TRIP) (:objects dock isle - port moon)
  (:init (at home) (road home dock) (road home isle) (= (miles home dock) 1)
    (= (miles home isle) 9))
  (:goal (at isle)) (:metric minimize (total-cost)))"""
SLOW = {"probLOGISTICS-8-0.pddl", "s10-0.pddl", "p05.pddl"}


@pytest.fixture
def solve(in_tmp):
    def run(domain=DOMAIN, problem=PROBLEM):
        (in_tmp / "d.pddl").write_bytes(domain.encode())
        (in_tmp / "p.pddl").write_bytes(problem.encode())
        return npcraft.plan("d.pddl", "p.pddl")[:3]

    return run


def test_costs_types_and_the_ends_of_a_search(solve, cli):
    best = ("complete", 3, ["(walk home dock)", "(sail dock isle)"])
    assert (
        solve() == solve("\ufeffMy domain\r\n" + DOMAIN.upper().replace("\n", "\r\n\r\n")) == best
    )
    assert solve(problem=PROBLEM.replace("(:metric minimize (total-cost))", ""))[1] == 1
    assert solve(problem=PROBLEM.replace("(at isle)", "(at home)")) == ("complete", 0, [])
    assert solve(problem=PROBLEM.replace("(at isle)", "(at moon)"))[0] == "none"
    assert solve(problem=PROBLEM.replace("(at isle)", "(and (at isle) (at dock))"))[0] == "none"
    assert json.loads(cli("plan", "d.pddl", "p.pddl", "--json").stdout)["cost"] is None
    assert "stopped at the budget" in cli("plan", "d.pddl", "p.pddl", "--seconds", 0).stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (":typing", ":typing :adl", ":2: :adl is not supported"),
        (":precondition (at ?a)", ":precondition (not (at ?b))", ":8: negative preconditions"),
        (":precondition (at ?a)", ":precondition (or (at ?a) (at ?b))", "disjunctive"),
        (":precondition (at ?a)", ":precondition (= ?a ?b)", "equality"),
        (":precondition (at ?a)", ":precondition (exists (?c) (at ?c))", "quantifiers"),
        ("(increase (total-cost) 2)", "(when (at ?a) (at ?b))", "conditional effects"),
        ("(total-cost) 2", "(miles ?a ?b) 2", "numeric fluents"),
        ("(:action sail", "(:durative-action sail", "durative actions"),
        ("?b - port", "?b - (either port place)", "'either' types"),
        ("(road ?a ?b))\n", "(raod ?a ?b))\n", ":6: unknown predicate 'raod'; did you mean 'road'"),
        ("(total-cost) 2", "(total-cost) -2", "a cost is a number"),
        ("2))))", "2)))", "never closed"),
        ("2))))", "2)))))", "closes nothing"),
        ("domain trip", "domain trap", "not for the domain 'trap'"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(solve, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        solve(DOMAIN.replace(old, new))


def test_the_public_problems_get_valid_plans_at_their_known_costs(data):
    rows, solved = list(csv.DictReader((data("pddl") / "optimal.csv").read_text().splitlines())), 0
    for row in rows:
        files = [data("pddl") / row["domain"] / name for name in ("domain.pddl", row["problem"])]
        found, task = npcraft.plan(*files, seconds=1 if row["problem"] in SLOW else 3), Task(*files)
        if found.status == "over budget":
            continue
        state, cost, solved = set(task.start), 0, solved + 1
        for name, *arguments in (step.strip("()").split() for step in found.steps):
            (operator,) = (each for each in task.operators if each.name == name)
            binding = dict(zip(operator.parameters, arguments, strict=True))
            assert all(
                binding[p] in task.objects_of(kind) for p, kind in operator.parameters.items()
            )
            needs, adds, deletes, prices = (
                [a if isinstance(a, float) else tuple(binding.get(w, w) for w in a) for a in atoms]
                for atoms in operator[2:]
            )
            assert state >= set(needs)
            state = state - set(deletes) | set(adds)
            cost += sum(task.values.get(price, price) for price in prices) if task.has_metric else 1
        assert state >= set(task.goal)
        assert found.cost == cost == float(row["optimal_cost"]), row
    assert solved >= 14

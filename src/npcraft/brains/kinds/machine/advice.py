"""Points out what is legal in a machine but probably not meant."""

import ast

from npcraft.brains.compiler import TIME_IN_STATE, Compiler
from npcraft.brains.expressions import parse_expression
from npcraft.brains.kinds.machine.chart import Chart, State
from npcraft.documents import Where


def advise(compiler: Compiler, chart: Chart) -> None:
    _unreachable_states(compiler, chart)
    _flickering_rules(compiler, chart)


def _unreachable_states(compiler: Compiler, chart: Chart) -> None:
    reached: set[State] = set()
    targets = [chart.root]
    while targets:
        for state in targets.pop().first_leaf.lineage:
            if state not in reached:
                reached.add(state)
                for rule, where in state.rules():
                    targets += filter(None, (chart.target(name, where) for name in rule.to))
    for state in chart.states:
        if state not in reached and state.parent in reached:
            compiler.warn(state.where, f"no rule leads to the state {state.name!r}")


def _flickering_rules(compiler: Compiler, chart: Chart) -> None:
    """A `when` is armed on arrival, so two states that share one swap on every decision."""
    leads: dict[tuple[str, State, State], Where] = {}
    for state in chart.states:
        for rule, where in state.rules():
            if rule.when is None or rule.guard or rule.cooldown or TIME_IN_STATE in rule.when:
                continue
            condition = ast.unparse(parse_expression(rule.when))
            for target in filter(None, (chart.target(name, where) for name in rule.to)):
                for arrival in set(target.first_leaf.lineage) - set(state.lineage):
                    leads[condition, state, arrival] = where
    for (condition, state, other), where in leads.items():
        if state.number < other.number and (condition, other, state) in leads:
            compiler.warn(
                where,
                f"{state.name!r} and {other.name!r} pass 'when: {condition}' back and forth for "
                "as long as it holds; define it under 'events', so that it fires once",
            )

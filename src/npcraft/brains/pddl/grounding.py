"""Fills in the parameters of actions in every way that could ever apply."""

import itertools
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator

from npcraft.brains.pddl.task import Atom, Operator, Task
from npcraft.brains.problems import Step

MOST_STEPS = 100_000

_Binding = dict[str, str]


class TooMuch(Exception):
    """The time is up, or there are too many actions."""


def ground(task: Task, deadline: float) -> dict[str, Step]:
    """By name, as in "(move a b)". Deletions are ignored in finding what could come true."""
    reached, steps, known = dict(task.start), dict[str, Step](), -1
    while known < len(reached):
        known = len(reached)
        for number, operator in enumerate(task.operators):
            for binding in _bindings(task, operator, list(reached), deadline):
                name = f"({' '.join([operator.name, *(binding[p] for p in operator.parameters)])})"
                if f"{number} {name}" not in steps and (step := _step(task, operator, binding)):
                    steps[f"{number} {name}"] = step
                    reached |= dict.fromkeys(_bound(atom, binding) for atom in operator.adds)
                if len(steps) > MOST_STEPS:
                    raise TooMuch
    return steps


def _bound(atom: Atom, binding: _Binding) -> Atom:
    return tuple(binding.get(word, word) for word in atom)


def _step(task: Task, operator: Operator, binding: _Binding) -> Step | None:
    """None if its cost is undefined, which in PDDL means that it does not apply."""
    costs = [
        c if isinstance(c, float) else task.values.get(_bound(c, binding)) for c in operator.costs
    ]
    if task.has_metric and None in costs:
        return None
    needs: dict[Hashable, bool] = {_bound(atom, binding): True for atom in operator.needs}
    makes: dict[Hashable, bool] = {_bound(atom, binding): False for atom in operator.deletes}
    makes |= {_bound(atom, binding): True for atom in operator.adds}
    return Step(needs, makes, sum(filter(None, costs)) if task.has_metric else 1.0)


def _bindings(
    task: Task, operator: Operator, atoms: list[Atom], deadline: float
) -> Iterator[_Binding]:
    """Join the preconditions one at a time, always the one with the most that is known already."""
    allowed = {
        name: dict.fromkeys(task.objects_of(kind)) for name, kind in operator.parameters.items()
    }
    rows: list[_Binding] = [{}]
    left, known = list(operator.needs), set[str]()
    while left:
        need = max(
            left, key=lambda atom: (set(atom) & set(allowed) <= known, len(known & set(atom)))
        )
        left.remove(need)
        shared, matches = [word for word in need if word in known], defaultdict(list)
        for atom in atoms:
            own = {word: value for word, value in zip(need, atom, strict=False) if word in allowed}
            if (
                atom[0] == need[0]
                and _bound(need, own) == atom
                and all(own[w] in allowed[w] for w in own)
            ):
                matches[tuple(own[word] for word in shared)].append(own)
        joined = (
            row | own for row in rows for own in matches.get(tuple(row[w] for w in shared), ())
        )
        rows = list(itertools.islice(joined, 10 * MOST_STEPS))
        known |= set(need) & set(allowed)
        if len(rows) == 10 * MOST_STEPS or time.monotonic() > deadline:
            raise TooMuch
    free = [name for name in allowed if name not in known]
    for row in rows:
        for values in itertools.product(*(allowed[name] for name in free)):
            if time.monotonic() > deadline:
                raise TooMuch
            yield row | dict(zip(free, values, strict=True))

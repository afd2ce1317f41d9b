"""A PDDL domain and problem: STRIPS with types and action costs."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from npcraft.brains.pddl.forms import Form, read_definition
from npcraft.errors import unknown
from npcraft.files import PathLike

Atom = tuple[str, ...]  # a predicate or function, and its arguments

_REQUIREMENTS = (":strips", ":typing", ":action-costs")
_TOTAL_COST = ["total-cost"]
_FEATURES = {
    **dict.fromkeys(("or", "imply"), "disjunctive preconditions"),
    **dict.fromkeys(("<", ">", "<=", ">=", "increase", "decrease", "assign"), "numeric fluents"),
    **dict.fromkeys(("scale-up", "scale-down", "+", "-", "*", "/"), "numeric fluents"),
    **dict.fromkeys(("forall", "exists"), "quantifiers"),
    **dict.fromkeys(("oneof", "probabilistic"), "uncertain effects"),
    "not": "negative preconditions",
    "=": "equality tests",
    "when": "conditional effects",
    "preference": "preferences",
    ":derived": "derived predicates",
    ":durative-action": "durative actions",
    ":constraints": "constraints",
}


class Operator(NamedTuple):
    name: str
    parameters: dict[str, str]  # each with its type
    needs: list[Atom]
    adds: list[Atom]
    deletes: list[Atom]
    costs: list[float | Atom]


class Task:
    def __init__(self, domain: PathLike, problem: PathLike) -> None:
        self.operators: list[Operator] = []
        self.start: dict[Atom, None] = {}
        self.values: dict[Atom, float] = {}
        self.goal: list[Atom] = []
        self.has_metric = False
        self._parents: dict[str, str] = {"object": "object"}
        self._objects: dict[str, str] = {}
        self._arity: dict[str, dict[str, int]] = {"predicate": {}, "function": {}}
        defined, posed = read_definition(domain, "domain"), read_definition(problem, "problem")
        self._name = defined.forms()[0].words()
        sections = defined.forms(2) + posed.forms(2)
        order = [":requirements", ":types", ":constants", ":predicates", ":functions", ":objects"]
        for section in sorted(sections, key=lambda form: [*order, form.head].index(form.head)):
            self._read(section)
        if not any(section.head == ":goal" for section in sections):
            raise posed.error("the problem has no :goal")

    def objects_of(self, kind: str) -> list[str]:
        return [name for name, own in self._objects.items() if kind in self._lineage(own)]

    def _lineage(self, kind: str) -> list[str]:
        lineage = ["object"]
        while kind not in lineage:
            lineage.append(kind)
            kind = self._parents[kind]
        return lineage

    def _read(self, section: Form) -> None:
        match section.head:
            case ":requirements":
                for name in (word for word in section.words() if word not in _REQUIREMENTS):
                    raise section.error(f"{name} is not supported, only {', '.join(_REQUIREMENTS)}")
            case ":domain" if section.words() != self._name:
                raise section.error(f"this problem is not for the domain {' '.join(self._name)!r}")
            case ":domain":
                pass
            case ":types":
                declared = dict(_typed(section, 1))
                self._parents |= dict.fromkeys(declared.values(), "object") | declared
            case ":constants" | ":objects":
                self._objects |= self._declared(section, 1)
            case ":predicates" | ":functions":
                for form in (item for item in section if isinstance(item, Form)):
                    self._arity[section.head[1:-1]][form.head] = len(list(_typed(form, 1)))
            case ":action":
                self.operators.append(self._operator(section))
            case ":init":
                self._read_start(section)
            case ":goal":
                self.goal += [
                    self._atom(part, ()) for form in section.forms() for part in _conjuncts(form)
                ]
            case ":metric" if section[1:] == ["minimize", _TOTAL_COST]:
                self.has_metric = True
            case ":metric":
                raise section.error("metrics other than 'minimize (total-cost)' are not supported")
            case other:
                raise section.error(
                    f"{_FEATURES.get(other, 'such sections')} ({other}) are not supported"
                )

    def _declared(self, form: Form, first: int) -> dict[str, str]:
        declared = dict(_typed(form, first))
        for kind in declared.values():
            if kind not in self._parents:
                raise form.error(unknown("type", kind, self._parents))
        return declared

    def _read_start(self, section: Form) -> None:
        for form in section.forms():
            if form.head == "=" and len(form) == 3 and isinstance(form[1], Form):
                self.values[self._atom(form[1], (), "function")] = _number(form, form[2])
            elif form.head == "at" and any(isinstance(item, Form) for item in form):
                raise form.error("timed initial literals are not supported")
            elif form.head != "not":  # all that is not listed is false anyway
                self.start[self._atom(form, ())] = None

    def _operator(self, section: Form) -> Operator:
        name, parts = section[1] if section[1:] else "", {}
        for key, form in zip(section[2::2], [*section[3::2], None], strict=False):
            if key not in (":parameters", ":precondition", ":effect") or not isinstance(form, Form):
                raise section.error(
                    "an action is a name, with :parameters, :precondition and :effect"
                )
            parts[str(key)] = form
        empty = Form(section.file, section.line)
        parameters = self._declared(parts.get(":parameters", empty), 0)
        needs = [
            self._atom(form, parameters) for form in _conjuncts(parts.get(":precondition", empty))
        ]
        operator = Operator(str(name), parameters, needs, [], [], [])
        for form in _conjuncts(parts.get(":effect", empty)):
            if form.head == "not" and len(form) == 2:
                operator.deletes.append(self._atom(form.forms()[0], parameters))
            elif form[:2] == ["increase", _TOTAL_COST] and len(form) == 3:
                amount = form[2]
                operator.costs.append(
                    self._atom(amount, parameters, "function")
                    if isinstance(amount, Form)
                    else _number(form, amount)
                )
            else:
                operator.adds.append(self._atom(form, parameters))
        return operator

    def _atom(self, form: Form, parameters: Collection[str], kind: str = "predicate") -> Atom:
        known = self._arity[kind]
        if form.head in _FEATURES and form.head not in known:
            raise form.error(f"{_FEATURES[form.head]} ({form.head}) are not supported")
        if form.head not in known:
            raise form.error(unknown(kind, form.head, known))
        if len(arguments := form.words()) != known[form.head]:
            raise form.error(
                f"{form.head} takes {known[form.head]} argument(s), not {len(arguments)}"
            )
        for argument in arguments:
            if argument not in parameters and argument not in self._objects:
                raise form.error(
                    unknown("parameter or object", argument, [*parameters, *self._objects])
                )
        return (form.head, *arguments)


def _typed(form: Form, first: int) -> Iterator[tuple[str, str]]:
    names, words = list[str](), iter(form.words(first))
    for word in words:
        if word.startswith("-"):
            kind = word[1:] or next(words, "")
            yield from ((name, kind) for name in names)
            names = []
        else:
            names.append(word)
    yield from ((name, "object") for name in names)


def _conjuncts(form: Form) -> list[Form]:
    if form.head == "and":
        return [part for inner in form.forms() for part in _conjuncts(inner)]
    return [form] if form else []


def _number(form: Form, written: Form | str) -> float:
    try:
        number = float(str(written))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 1e15:
        raise form.error(f"a cost is a number from 0 to 1e15, not {written!s:.40}")
    return number

"""The `planner` kind: goals, and actions that a search strings together (Orkin 2006).

Only a plan's first action is ever carried out. When that changes what is true, the next search
finds the rest of the plan, or a better one.
"""

import functools
import zlib
from collections.abc import Hashable, Sequence

from npcraft.brains import planning
from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import CLOCK, STATE, Op
from npcraft.brains.kinds.planner.schema import PlannerBody, PlannerFile
from npcraft.brains.kinds.routine import LONG_AGO, Host, Outline, Routine, outline
from npcraft.brains.problems import Problem, Step, relevant
from npcraft.brains.program import PlanNote, Value
from npcraft.brains.schema import Amount, amount_text, is_constant
from npcraft.documents import Where
from npcraft.errors import unknown

__all__ = ["Planner", "PlannerBody", "PlannerFile"]

_BITS = 30  # in a word, which JavaScript's operators can take
MOST_CONDITIONS = planning.MOST_WORDS * _BITS

_SHOWN_STEPS = 24
_LEAST_COST = 1e-6  # with free actions, a plan could begin with a pointless one again and again


class Planner(Routine):
    def __init__(self, compiler: Compiler, host: Host, body: PlannerBody) -> None:
        super().__init__(compiler, host)
        self._body, self._atoms = body, dict[Hashable, tuple[str, Where]]()
        self._steps = [
            Step(
                self._literals(a.needs, "actions", n, "needs"),
                self._literals(a.makes, "actions", n, "makes"),
            )
            for n, a in body.actions.items()
        ]
        self._goals = [self._literals(g.wants, "goals", n, "wants") for n, g in body.goals.items()]
        if len(self._atoms) > MOST_CONDITIONS:
            raise compiler.document.error(
                host.where, f"a planner has at most {MOST_CONDITIONS} conditions"
            )
        self._problem = Problem(
            list(self._atoms),
            self._steps,
            self._goals,
            bits=_BITS,
            budget=body.budget,
            room=_SHOWN_STEPS,
        )
        self._at = self.asm.registers(self._problem.numbers)
        self._changed = self.asm.register()
        self._failed_at = [self.lasting(f"failed {name}", LONG_AGO) for name in body.actions]
        self._wanted = {name: self.memory(f"wants {name}") for name in body.goals}
        self._retry_due = self.lasting("retry due", -LONG_AGO)
        for name, action in body.actions.items():
            where = (*host.where, "actions", name)
            enter = functools.partial(compiler.actions, action.enter, (*where, "enter"), self.since)
            self.activity(name, (action.do or name, (*where, "do")), enter)
        self._advise()

    def outline(self) -> list[Outline]:
        body = self._body
        goals = [
            outline(
                f"{name}: {', '.join(g.wants)}",
                notes=[f"priority {amount_text(g.priority)}", *[f"when {g.when}"] * bool(g.when)],
            )
            for name, g in body.goals.items()
        ]
        actions = [
            outline(
                f"{name}: {a.do}" if a.do else name,
                state=self.host.prefix + name,
                notes=[
                    f"{', '.join(a.needs) or 'always'} → {', '.join(a.makes)}",
                    f"cost {amount_text(a.cost)}",
                ],
            )
            for name, a in body.actions.items()
        ]
        conditions = [outline(f"{name}: {source}") for name, source in body.conditions.items()]
        parts = {"goals": goals, "actions": actions, "conditions": conditions}
        return [outline(title, *lines) for title, lines in parts.items() if lines]

    def begin(self) -> None:
        self.asm.set(self._changed, 1)

    def choose(self) -> None:
        asm, keep, done, planned_at = self.asm, Label(), Label(), self.memory("planned at")
        self._hear_the_end()
        self._read_conditions()
        self._read_amounts(planned_at)
        asm.emit(Op.JUMP_UNLESS, keep, self._changed)
        asm.set(self._changed, 0)
        asm.emit(Op.COPY, planned_at, CLOCK)
        self._plan(done)
        asm.place(keep)
        asm.emit(Op.COPY, self.now, STATE)
        asm.place(done)

    def _literals(self, written: Sequence[str], *keys: str) -> dict[Hashable, bool]:
        where, literals = (*self.host.where, *keys), dict[Hashable, bool]()
        known = [*self._body.conditions, *self.compiler.names]
        for text in written:
            name = text.strip().removeprefix("not ").strip()
            if name not in known:
                cause = f"{unknown('condition', name, known)} (name yours under 'conditions')"
                raise self.compiler.document.error(where, cause)
            if literals.setdefault(name, name == text.strip()) != (name == text.strip()):
                raise self.compiler.document.error(where, f"{name!r} is both wanted and not")
            defined = self._body.conditions.get(name)
            self._atoms[name] = (
                (defined, (*self.host.where, "conditions", name)) if defined else (name, where)
            )
        return literals

    def _advise(self) -> None:
        helps = [relevant(self._steps, goal) for goal in self._goals]
        for name, flags in zip(self._body.actions, zip(*helps, strict=True), strict=True):
            if not any(flags):
                self.compiler.warn(
                    (*self.host.where, "actions", name), f"no goal has any use for {name!r}"
                )
        for name, served in zip(self._body.goals, helps, strict=True):
            if not any(served):
                self.compiler.warn(
                    (*self.host.where, "goals", name), f"no action serves the goal {name!r}"
                )

    def _hear_the_end(self) -> None:
        """Success makes an action's variables so. Failure bars it for a while."""
        asm, done = self.asm, Label()
        labels = [Label() for _ in self._steps]
        asm.emit(Op.JUMP_UNLESS, done, self.host.finished)
        asm.switch(STATE, self.resting.number + 1, labels)
        asm.emit(Op.JUMP, done)
        for step, label, failed_at in zip(self._steps, labels, self._failed_at, strict=True):
            asm.place(label)
            asm.set(self.anew, 1)
            asm.emit(Op.JUMP_IF, failed := Label(), self.host.failed)
            for name, value in step.makes.items():
                if name in self.compiler.file.variables and name not in self._body.conditions:
                    self.compiler.actions([f"{name} = {value}"], self._atoms[name][1], self.since)
            asm.emit(Op.JUMP, done)
            asm.place(failed)
            asm.emit(Op.COPY, failed_at, CLOCK)
            asm.set(self._changed, 1)
            asm.emit(Op.JUMP, done)
        asm.place(done)

    def _note_change(self, register: int, now: int) -> None:
        self.asm.emit(
            Op.OR, self._changed, self._changed, self.asm.compute(Op.NOT_EQUAL, register, now)
        )
        self.asm.emit(Op.COPY, register, now)

    def _kept(self, name: str, place: int) -> int:
        return self.asm.remember(f"in {self.host.prefix}{name}", Value(self._at + place)).register

    def _read_conditions(self) -> None:
        asm, problem, total = self.asm, self._problem, self.asm.register()
        # A character that is restored into an edited brain plans again.
        edition = zlib.crc32(
            repr([getattr(self._body, k) for k in PlannerBody.model_fields]).encode()
        )
        self._note_change(self.memory("edition"), asm.constant(edition))
        for word in range(problem.words):
            asm.set(total, 0)
            for atom, (source, where) in self._atoms.items():
                if problem.places[atom][0] == word and source.lower() != "false":
                    asm.emit(
                        Op.JUMP_UNLESS,
                        unmet := Label(),
                        self.compiler.condition(source, where, self.since),
                    )
                    asm.emit(Op.ADD, total, total, asm.constant(1 << problem.places[atom][1]))
                    asm.place(unmet)
            self._note_change(self._kept(f"conditions {word}", problem.start + word), total)

    def _amount(self, name: str, written: Amount, *keys: str) -> int:
        return self.compiler.amount(
            self.host.prefix + name, written, (*self.host.where, *keys), self.since
        )

    def _read_amounts(self, planned_at: int) -> None:
        """A goal that comes or goes counts at once; a number that drifts, once in a while."""
        asm, body, soon = self.asm, self._body, Label()
        for name, goal in body.goals.items():
            if goal.when:
                holds = self.compiler.condition(
                    goal.when, (*self.host.where, "goals", name, "when"), self.since
                )
                self._note_change(
                    self._wanted[name], asm.compute(Op.NOT_EQUAL, holds, asm.constant(0))
                )
        asm.emit(
            Op.OR,
            self._changed,
            self._changed,
            asm.compute(Op.LESS_EQUAL, asm.constant(0), asm.compute(Op.SINCE, self._retry_due)),
        )
        asm.emit(Op.JUMP_IF, fresh := Label(), self._changed)
        amounts = [
            *(a.cost for a in body.actions.values()),
            *(g.priority for g in body.goals.values()),
        ]
        if all(map(is_constant, amounts)):
            asm.emit(Op.JUMP, soon)
        wait = self._amount("reconsider", body.reconsider, "reconsider")
        asm.emit(Op.JUMP_IF, soon, asm.compute(Op.LESS, asm.compute(Op.SINCE, planned_at), wait))
        asm.place(fresh)
        self._read_costs()
        for (name, goal), place in zip(body.goals.items(), self._problem.priorities, strict=True):
            now = asm.compute(
                Op.MAX,
                self._amount(f"priority of {name}", goal.priority, "goals", name, "priority"),
                asm.constant(0),
            )
            if goal.when:
                asm.emit(Op.JUMP_IF, active := Label(), self._wanted[name])
                asm.set(now, -1)
                asm.place(active)
            self._note_change(self._kept(f"priority {name}", place), now)
        asm.place(soon)

    def _read_costs(self) -> None:
        asm, wait = self.asm, self.asm.register()
        asm.emit(Op.COPY, wait, self._amount("retry_after", self._body.retry_after, "retry_after"))
        asm.set(self._retry_due, -LONG_AGO)
        for (name, action), place, failed_at in zip(
            self._body.actions.items(), self._problem.costs, self._failed_at, strict=True
        ):
            cost = self._amount(f"cost of {name}", action.cost, "actions", name, "cost")
            cost = asm.compute(Op.MAX, asm.constant(_LEAST_COST), cost)
            asm.emit(
                Op.JUMP_UNLESS,
                usable := Label(),
                asm.compute(Op.LESS, asm.compute(Op.SINCE, failed_at), wait),
            )
            asm.emit(Op.MIN, self._retry_due, self._retry_due, asm.compute(Op.ADD, failed_at, wait))
            asm.set(cost, -1)
            asm.place(usable)
            self._note_change(self._kept(f"cost {name}", place), cost)

    def _plan(self, done: Label) -> None:
        asm, at, problem, none = self.asm, self._at, self._problem, Label()
        asm.emit(Op.PLAN, at, 0, len(problem.numbers))
        note = self.compiler.note(
            "The planner", [source for source, _ in self._atoms.values()], self.since
        )
        names = tuple(self._body.goals), tuple(self._body.actions)
        self.compiler.notes.append(note._replace(plan=PlanNote(at, at + problem.plan, *names)))
        asm.emit(Op.JUMP_UNLESS, none, at + planning.PLAN_LENGTH)
        asm.emit(Op.ADD, self.now, at + problem.plan, asm.constant(self.resting.number + 1))
        asm.emit(Op.JUMP, done)
        asm.place(none)
        if self.host.signal:
            content = asm.compute(
                Op.EQUAL, at + planning.CHOSEN_GOAL, asm.constant(planning.NO_GOAL)
            )
            asm.emit(Op.JUMP_UNLESS, stuck := Label(), content)
            self.host.signal(True)
            asm.emit(Op.JUMP, done)
            asm.place(stuck)
            self.host.signal(False)
        asm.emit(Op.JUMP, done)

"""The `utility` kind: the option with the highest score wins."""

import functools
import itertools
import math

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import CLOCK, STATE, Op
from npcraft.brains.kinds.routine import LONG_AGO, Activity, Host, Outline, Routine, outline
from npcraft.brains.kinds.utility.schema import Curve, Option, UtilityBody, UtilityFile
from npcraft.brains.program import Value
from npcraft.brains.schema import amount_text
from npcraft.documents import Where

__all__ = ["Utility", "UtilityBody", "UtilityFile"]

# Each takes x from 0 to 1. They are expressions, so the diagram draws what the brain computes.
SHAPES = {
    "linear": "x",
    "slow": "x * x",
    "fast": "x * (2 - x)",
    "smooth": "x * x * (3 - 2 * x)",
    "logistic": "(0.5 + tanh(6 * x - 3) * 0.502484911656844) * (x > 0)",
    "bell": "16 * (x * (1 - x)) ** 2",
    "step": "x >= 1",
}


class Utility(Routine):
    def __init__(self, compiler: Compiler, host: Host, body: UtilityBody) -> None:
        super().__init__(compiler, host)
        self._body = body
        self._scores = {name: self.asm.register() for name in body.options}
        self._stopped = {name: self.lasting(f"cooldown {name}", LONG_AGO) for name in body.options}
        self._options: list[tuple[str, Option, Where, Activity]] = []
        for name, option in body.options.items():
            where = (*host.where, "options", name)
            start = functools.partial(self._started, name, option, where)
            activity = self.activity(name, (option.do or name, (*where, "do")), start)
            self._options.append((name, option, where, activity))

    def outline(self) -> list[Outline]:
        return [
            outline(
                f"{name}: {option.do}" if option.do else name,
                *map(_drawn, option.score),
                state=activity.name,
                notes=[f"weight {amount_text(option.weight)}"]
                + [f"if {option.guard}"] * bool(option.guard)
                + ([f"cooldown {amount_text(option.cooldown)}"] if option.cooldown else []),
            )
            for name, option, _, activity in self._options
        ]

    def choose(self) -> None:
        asm, host, best, bonus = self.asm, self.host, self.asm.register(), self.asm.register()
        holding = asm.register()  # the option that it is in the middle of, or 0
        asm.emit(Op.MULTIPLY, holding, STATE, asm.compute(Op.EQUAL, host.finished, asm.constant(0)))
        asm.emit(Op.COPY, self.anew, host.finished)
        asm.emit(
            Op.ADD,
            bonus,
            self._amount("inertia", self._body.inertia, (*host.where, "inertia")),
            asm.constant(1),
        )
        if self._body.commit != "0":
            wait = self._amount("commit", self._body.commit, (*host.where, "commit"))
            early = asm.compute(Op.LESS, asm.compute(Op.SINCE, self.since), wait)
            asm.emit(Op.ADD, bonus, bonus, asm.compute(Op.MULTIPLY, early, asm.constant(1e12)))
        asm.set(best, 0)
        counted = asm.register()
        for name, option, where, activity in self._options:
            worse, score = Label(), self._scores[name]
            self._score(name, option, where, activity.number, holding, worse)
            asm.emit(Op.COPY, counted, score)
            asm.jump_unless_within(other := Label(), holding, activity.number, activity.number)
            asm.emit(Op.MULTIPLY, counted, score, bonus)
            asm.place(other)
            asm.emit(Op.JUMP_UNLESS, worse, asm.compute(Op.LESS, best, counted))
            asm.emit(Op.COPY, best, counted)
            asm.set(self.now, activity.number)
            asm.place(worse)

    def _amount(self, name: str, written: object, where: Where) -> int:
        return self.compiler.amount(self.host.prefix + name, written, where, self.since)

    def _score(
        self, name: str, option: Option, where: Where, number: int, holding: int, barred: Label
    ) -> None:
        asm, score = self.asm, self._scores[name]
        asm.set(score, 0)
        if option.cooldown is not None:
            asm.jump_unless_within(other := Label(), STATE, number, number)
            asm.emit(Op.COPY, self._stopped[name], CLOCK)
            asm.jump_if_within(ready := Label(), holding, number, number)
            asm.place(other)
            wait = self._amount(f"cooldown of {name}", option.cooldown, (*where, "cooldown"))
            asm.emit(
                Op.JUMP_IF,
                barred,
                asm.compute(Op.LESS, asm.compute(Op.SINCE, self._stopped[name]), wait),
            )
            asm.place(ready)
        if option.guard is not None:
            asm.emit(
                Op.JUMP_UNLESS,
                barred,
                self.compiler.condition(option.guard, (*where, "if"), self.since),
            )
        asm.emit(
            Op.COPY, score, self._amount(f"weight of {name}", option.weight, (*where, "weight"))
        )
        for place, curve in enumerate(option.score):
            response = self._response(f"{name}: {curve.of}", curve, (*where, "score", place))
            asm.emit(Op.MULTIPLY, score, score, response)

    def _response(self, name: str, curve: Curve, where: Where) -> int:
        asm, compute, constant = self.asm, self.asm.compute, self.asm.constant

        def between(value: int, start: int, end: int) -> int:
            share = compute(
                Op.DIVIDE, compute(Op.SUBTRACT, value, start), compute(Op.SUBTRACT, end, start)
            )
            return compute(Op.MIN, compute(Op.MAX, constant(0), share), constant(1))

        measure = self._held(self.compiler.condition(curve.of, (*where, "of"), self.since))
        if curve.points:
            total = compute(Op.COPY, constant(curve.points[0][1]))
            for (x0, y0), (x1, y1) in itertools.pairwise(curve.points):
                rise = compute(
                    Op.MULTIPLY, between(measure, constant(x0), constant(x1)), constant(y1 - y0)
                )
                asm.emit(Op.ADD, total, total, rise)
            x = compute(Op.MAX, constant(0), total)
        else:
            low = self._held(self._amount(f"{name}, from", curve.zero_at, (*where, "from")))
            high = self._amount(f"{name}, to", curve.one_at, (*where, "to"))
            x = self.compiler.formula(SHAPES[curve.curve], x=between(measure, low, high))
        if curve.floor == "0":
            return x
        x, floor = self._held(x), self._amount(f"{name}, floor", curve.floor, (*where, "floor"))
        return self.compiler.formula("floor + (1 - floor) * x", x=x, floor=floor)

    def _held(self, value: int) -> int:
        """Where the next expression will leave it alone."""
        if not self.asm.is_scratch(value):
            return value
        self.asm.move(register := self.asm.register(), value)
        return register

    def _started(self, name: str, option: Option, where: Where) -> None:
        compiler = self.compiler
        text = f"The option '{name}', on line {compiler.document.line(where)},"
        note = compiler.note(text, [curve.of for curve in option.score], self.since)
        for other, register in self._scores.items():
            note.values[f"the score of {other}"] = compiler.kept(Value(register))
        compiler.notes.append(note)
        compiler.actions(option.enter, (*where, "enter"), self.since)


def _drawn(curve: Curve) -> Outline:
    if curve.points:
        (first, _), (last, _) = curve.points[0], curve.points[-1]
        top = max(1.0, *(y for _, y in curve.points))
        line = [((x - first) / (last - first), y / top) for x, y in curve.points]
        return outline(f"{curve.of} from {first:g} to {last:g}", curve=line)
    label = (
        f"{curve.of} from {amount_text(curve.zero_at)} to "
        f"{amount_text(curve.one_at)}, {curve.curve}"
    )
    floor = "" if curve.floor == "0" else f", at least {amount_text(curve.floor)}"
    return outline(label + floor, curve=_sketch(curve.curve))


@functools.cache
def _sketch(shape: str) -> list[tuple[float, float]]:
    """What is evaluated is one of the formulas above, never a user's text."""
    return [
        (n / 16, float(eval(SHAPES[shape], {"tanh": math.tanh, "x": n / 16}))) for n in range(17)
    ]

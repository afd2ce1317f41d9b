"""The `profile` kind: odds of the character's own, which its experience shifts.

Slots are alike, so a profile is kept as the number that each option has.
"""

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import CLOCK, STATE, Op
from npcraft.brains.kinds.profile.schema import Lesson, ProfileBody, ProfileFile
from npcraft.brains.kinds.routine import Host, Outline, Routine, outline
from npcraft.brains.layout import percent
from npcraft.brains.program import Value
from npcraft.brains.schema import amount_text, shares
from npcraft.documents import Where
from npcraft.errors import unknown

__all__ = ["Profile", "ProfileBody", "ProfileFile"]

SLOTS, COUNTED = "slots for ", "counted "  # how the variables that it shows begin


class Profile(Routine):
    def __init__(self, compiler: Compiler, host: Host, body: ProfileBody) -> None:
        super().__init__(compiler, host)
        self._body, self._names = body, list(body.options)
        for name in body.profile:
            self._number(name, (*host.where, "profile", name))
        if body.profile and not shares(body.profile):
            raise compiler.document.error((*host.where, "profile"), "at least one must be above 0")
        self._slots = self.asm.registers([0.0] * len(self._names))
        self._even = self.asm.registers([1.0] * len(self._names))
        for number, (name, do) in enumerate(body.options.items()):
            compiler.show(SLOTS + host.prefix + name, Value(self._slots + number))
            self.activity(name, (do or name, (*host.where, "options", name)))
        self._due = self.memory("due")

    def outline(self) -> list[Outline]:
        body, odds = self._body, shares(self._body.profile)
        options = [
            outline(
                f"{name}: {do}" if do else name,
                state=self.host.prefix + name,
                share=odds.get(name, 0.0) if odds else None,
            )
            for name, do in body.options.items()
        ]
        notes = [
            f"every {amount_text(body.every)} s",
            f"keep {percent(round(body.keep.value, 3))}",
            f"consult {percent(round(body.consult.value, 3))}",
        ]
        notes.append(f"{body.slots} slots{'' if odds else ', at first random'}")
        lessons = [
            outline(
                _name(each),
                notes=[
                    f"past {amount_text(each.tolerance)}: {each.slots} "
                    f"from {each.source} to {each.to}"
                ],
            )
            for each in body.lessons
        ]
        return [
            outline(f"when {body.when}", *options, notes=notes),
            *[outline("lessons", *lessons)] * bool(lessons),
        ]

    def begin(self) -> None:
        """Fill the profile, if this character has none yet."""
        asm, body, done, count = self.asm, self._body, Label(), len(self._names)
        for number in range(count):
            asm.emit(Op.JUMP_IF, done, self._slots + number)
        if body.profile:
            places = [(*self.host.where, "profile", name) for name in body.profile]
            odds = self.compiler.tunables.odds(
                f"{self.host.prefix}profile", body.profile, places, locked=body.locked
            )
            total, so_far, given = (asm.register() for _ in range(3))
            for number in range(len(body.profile)):
                asm.emit(Op.ADD, total, total, odds + number)
            for number, name in enumerate(body.profile):
                asm.emit(Op.ADD, so_far, so_far, odds + number)
                share = self.compiler.formula(
                    f"round({body.slots} * a / b) - c", a=so_far, b=total, c=given
                )
                asm.emit(Op.COPY, self._slots + self._names.index(name), share)
                asm.emit(Op.ADD, given, given, share)
        for _ in range(0 if body.profile else body.slots):
            asm.release_scratch()
            drawn = asm.compute(Op.ROLL, self._even, count)
            for number in range(count):
                hit = asm.compute(Op.EQUAL, drawn, asm.constant(number))
                asm.emit(Op.ADD, self._slots + number, self._slots + number, hit)
        asm.place(done)

    def choose(self) -> None:
        asm, host, where, first = self.asm, self.host, self.host.where, self.resting.number + 1
        draw, done, is_time = Label(), Label(), asm.register()
        asm.emit(Op.LESS_EQUAL, is_time, asm.constant(0), asm.compute(Op.SINCE, self._due))
        for number, lesson in enumerate(self._body.lessons):
            self._learn(lesson, (*where, "lessons", number), is_time)
        asm.emit(
            Op.JUMP_UNLESS,
            done,
            self.compiler.condition(self._body.when, (*where, "when"), self.since),
        )
        every = asm.register()
        asm.emit(
            Op.COPY,
            every,
            self.compiler.amount(
                f"{host.prefix}every", self._body.every, (*where, "every"), self.since
            ),
        )
        asm.jump_if_within(busy := Label(), STATE, first, self.span[1])
        asm.emit(Op.ADD, self._due, CLOCK, every)
        asm.emit(Op.JUMP, draw)
        asm.place(busy)
        asm.emit(Op.COPY, self.now, STATE)
        asm.emit(Op.COPY, self.anew, host.finished)
        asm.emit(Op.JUMP_UNLESS, done, is_time)
        asm.emit(
            Op.COPY,
            self._due,
            self.compiler.formula("max(due + every, now)", due=self._due, every=every, now=CLOCK),
        )
        asm.emit(Op.JUMP_IF, done, self._roll("keep"))
        asm.place(draw)
        self._draw(done)
        asm.place(done)

    def _roll(self, key: str) -> int:
        where = (*self.host.where, key)
        locked = self._body.locked or not self.compiler.document.has(where)
        chance = self.compiler.tunables.chance(
            self.host.prefix + key, getattr(self._body, key), where, locked=locked
        )
        return self.asm.compute(Op.LESS, self.asm.compute(Op.RANDOM), chance)

    def _draw(self, done: Label) -> None:
        asm, consults = self.asm, Label()
        asm.emit(Op.JUMP_IF, consults, self._roll("consult"))
        for text, odds in (("A choice at random", self._even), ("The profile", self._slots)):
            note = self.compiler.note(text, [self._body.when], self.since)
            note = note._replace(options=tuple(self._names), odds=odds, rolled=asm.register())
            self.compiler.notes.append(note)
            asm.emit(Op.ROLL, note.rolled, odds, len(self._names))
            asm.emit(Op.ADD, self.now, note.rolled, asm.constant(self.resting.number + 1))
            asm.emit(Op.JUMP, done)
            if odds == self._even:
                asm.place(consults)

    def _learn(self, lesson: Lesson, where: Where, is_time: int) -> None:
        """A mistake counts while it does `from`, and a success while it does `to`."""
        asm, compiler, done = self.asm, self.compiler, Label()
        source, to = (
            self._number(lesson.source, (*where, "from")),
            self._number(lesson.to, (*where, "to")),
        )
        key, cause = (
            ("mistake", lesson.mistake) if lesson.mistake else ("success", str(lesson.success))
        )
        count, doing = (
            self.lasting(f"towards {_name(lesson)}"),
            self.resting.number + 1 + (source if lesson.mistake else to),
        )
        total = compiler.show(
            COUNTED + self.host.prefix + _name(lesson), Value(asm.register())
        ).register
        asm.jump_unless_within(done, STATE, doing, doing)
        if cause in ("done", "failed", "succeeded"):
            times = compiler.formula(
                {"done": "a", "failed": "b", "succeeded": "a - b"}[cause],
                a=self.host.finished,
                b=self.host.failed,
            )
        elif cause in compiler.events:
            times = compiler.event(cause, where)[0]
        else:
            times = asm.compute(
                Op.AND, compiler.condition(cause, (*where, key), self.since), is_time
            )
        asm.emit(Op.JUMP_UNLESS, done, times)
        asm.emit(Op.ADD, count, count, times)
        asm.emit(Op.ADD, total, total, times)
        tolerance = compiler.amount(
            f"tolerance of {_name(lesson)}", lesson.tolerance, (*where, "tolerance"), self.since
        )
        asm.emit(Op.JUMP_UNLESS, done, asm.compute(Op.LESS, tolerance, count))
        asm.set(count, 0)
        moved = asm.compute(Op.MIN, self._slots + source, asm.constant(lesson.slots))
        asm.emit(Op.SUBTRACT, self._slots + source, self._slots + source, moved)
        asm.emit(Op.ADD, self._slots + to, self._slots + to, moved)
        text = f"The lesson '{_name(lesson)}', on line {compiler.document.line(where)},"
        compiler.notes.append(compiler.note(text, [], self.since))
        asm.place(done)

    def _number(self, option: str, where: Where) -> int:
        if option not in self._names:
            raise self.compiler.document.error(where, unknown("option", option, self._names))
        return self._names.index(option)


def _name(lesson: Lesson) -> str:
    return lesson.name or str(lesson.mistake or lesson.success)

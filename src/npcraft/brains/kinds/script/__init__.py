"""The `script` kind: triggers, and steps that can span frames."""

from collections.abc import Sequence

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import CLOCK, Op
from npcraft.brains.kinds import nodes
from npcraft.brains.kinds.node_routine import NodeRoutine
from npcraft.brains.kinds.nodes import Node
from npcraft.brains.kinds.routine import Host, Outline, outline
from npcraft.brains.kinds.script.schema import TRIGGERS, ScriptBody, ScriptFile, Step, Trigger
from npcraft.brains.schema import Choice
from npcraft.documents import Where
from npcraft.errors import unknown

__all__ = ["Script", "ScriptBody", "ScriptFile"]

_Built = tuple[Node, list[Outline]]


class Script(NodeRoutine):
    def __init__(self, compiler: Compiler, host: Host, body: ScriptBody) -> None:
        super().__init__(compiler, host)
        self._watches: list[nodes.Emit] = []  # run in each decision, so that no change is missed
        self._resets: list[nodes.Emit] = []
        self._outline: list[Outline] = []
        scripts = [self._opening(body.start)] if body.start else []
        scripts += [self._triggered(each, (*host.where, "on", n)) for n, each in enumerate(body.on)]
        acting = [s for s in scripts if any(isinstance(node, nodes.Act) for node in s.walk())]
        beside = [script for script in scripts if script not in acting]
        usually, drawn = self._steps(body.usually, (*host.where, "usually"))
        self._outline += [outline("usually", *drawn)] if drawn else []
        # A script that has ended counts as failed, so that the next one takes over at once.
        ranked = [nodes.Outcome(script, success=False, failure=False) for script in acting]
        last = nodes.Repeat(usually, None) if drawn else nodes.Idle()
        self.adopt(
            nodes.Parallel(nodes.Series([*ranked, last], selects=True, memory=False), [], beside)
        )

    def outline(self) -> list[Outline]:
        return self._outline

    def begin(self) -> None:
        for reset in self._resets:
            reset()

    def choose(self) -> None:
        for watch in self._watches:
            watch()
        super().choose()

    def _opening(self, steps: Sequence[Step]) -> Node:
        where, played = (*self.host.where, "start"), self._once("start")
        node, drawn = self._steps(
            steps, where if self.compiler.document.has(where) else self.host.where
        )
        self._outline.append(outline("start", *drawn))
        if (signal := self.host.signal) is not None:
            node = nodes.Series([node, nodes.Instant(lambda: signal(True))])
        return nodes.Guard(node, played, always=False)

    def _once(self, name: str) -> nodes.Value:
        """True the first time that it is asked."""
        asm, fresh = self.asm, self.lasting(f"unplayed {name}", 1)
        if self.host.prefix:
            self._resets.append(lambda: asm.set(fresh, 1))

        def ask() -> int:
            answer = asm.compute(Op.COPY, fresh)
            asm.set(fresh, 0)
            return answer

        return ask

    def _triggered(self, trigger: Trigger, where: Where) -> Node:
        kind = next(key for key in TRIGGERS if getattr(trigger, key) is not None)
        name = trigger.name or f"{kind} {getattr(trigger, kind)}"
        steps, drawn = self._steps(trigger.then, (*where, "then"))
        reasons = [source for source in (trigger.when, trigger.guard) if source]

        def note() -> None:
            self.compiler.notes.append(self.noted(f"The trigger '{name}'", where, reasons))

        node: Node = nodes.Series([nodes.Instant(note), steps])
        gates = [self._cause(kind, str(getattr(trigger, kind)), (*where, kind), name)]
        gates += [self.value(trigger.guard, (*where, "if"))] if trigger.guard else []
        if trigger.chance is not None:
            gates.append(self._chance(name, trigger.chance, where, locked=trigger.locked))
        gates += [self._once(name)] if trigger.once else []
        # A `when` or a timer is held back by `if`, and not used up.
        if trigger.guard and kind != "event":
            gates[:2] = gates[1::-1]
        for gate in reversed(gates):
            node = nodes.Guard(node, gate, always=False)
        if trigger.cooldown is not None:
            node = nodes.Cooldown(node, name, self.value(trigger.cooldown, (*where, "cooldown")))
        marks = {
            kind: trigger.name and getattr(trigger, kind),
            "if": trigger.guard,
            "cooldown": trigger.cooldown,
        }
        notes = [f"{key} {value}" for key, value in marks.items() if value] + [
            "once"
        ] * trigger.once
        share = trigger.chance.value if trigger.chance else None
        self._outline.append(outline(name, *drawn, notes=notes, share=share))
        return node

    def _cause(self, kind: str, source: str, where: Where, name: str) -> nodes.Value:
        if kind == "event":
            return lambda: self.take_event(source, where)
        if kind in ("every", "after"):
            return self._timer(self.value(source, where), name, repeats=kind == "every")
        if kind != "when" and source not in self.compiler.file.zones:
            cause = unknown("zone", source, self.compiler.file.zones)
            raise self.compiler.document.error(where, f"{cause} (list yours under 'zones')")
        source = {"entered": f"inside_{source}", "left": f"not inside_{source}"}.get(kind, source)
        return self._rise(self.value(source, where), name, at_first=kind != "left")

    def _rise(self, holds: nodes.Value, name: str, *, at_first: bool) -> nodes.Value:
        """True once each time that something has become true, for as long as it still is."""
        asm, now, latch = self.asm, self.asm.register(), self.memory(f"{name}: fired")

        def watch() -> None:
            asm.emit(Op.NOT_EQUAL, now, holds(), asm.constant(0))
            asm.emit(Op.AND, latch, latch, now)

        def ask() -> int:
            answer = asm.compute(Op.LESS, latch, now)
            asm.emit(Op.COPY, latch, now)
            return answer

        self._resets.append(lambda: asm.set(latch, not at_first))
        self._watches.append(watch)
        return ask

    def _timer(self, seconds: nodes.Value, name: str, *, repeats: bool) -> nodes.Value:
        asm, due = self.asm, self.memory(f"{name}: due")

        def ask() -> int:
            early, period = Label(), seconds()
            late = asm.compute(Op.SINCE, due)
            answer = asm.compute(Op.LESS_EQUAL, asm.constant(0), late)
            asm.emit(Op.JUMP_UNLESS, early, answer)
            # It keeps to its beat at any frame rate, and skips the beats that it has missed.
            beats = asm.compute(
                Op.ADD, asm.compute(Op.FLOOR, asm.compute(Op.DIVIDE, late, period)), asm.constant(1)
            )
            asm.emit(
                Op.ADD,
                due,
                due,
                asm.compute(Op.MULTIPLY, beats, period) if repeats else asm.constant(1e18),
            )
            asm.place(early)
            return answer

        self._resets.append(lambda: asm.emit(Op.ADD, due, CLOCK, seconds()))
        return ask

    def _chance(self, name: str, chance: Choice, where: Where, *, locked: bool) -> nodes.Value:
        asm = self.asm
        register = self.compiler.tunables.chance(
            f"chance of {name}", chance, (*where, "chance"), locked=locked
        )
        return lambda: asm.compute(Op.LESS, asm.compute(Op.RANDOM), register)

    def _steps(self, steps: Sequence[Step], where: Where) -> _Built:
        built = [self._step(step, (*where, number)) for number, step in enumerate(steps)]
        return nodes.Series([node for node, _ in built]), [
            line for _, lines in built for line in lines
        ]

    def _step(self, step: Step, where: Where) -> _Built:
        if step.then:
            return self._branching(step, where)
        if step.say:
            lines = [
                nodes.Instant(self.actions([f"say({line!r})"], (*where, "say")))
                for line in step.say
            ]
            said = nodes.Choice(lines, lambda: self._any_of(len(lines))) if lines[1:] else lines[0]
            return said, [outline("say " + " or ".join(f'"{line}"' for line in step.say))]
        if step.set or step.effect:
            key, actions = ("set", step.set) if step.set else ("effect", step.effect)
            return nodes.Instant(self.actions(actions, (*where, key))), [
                outline("; ".join(actions))
            ]
        return self._lasting(step, where)

    def _any_of(self, count: int) -> int:
        self.asm.release_scratch()
        return self.asm.compute(Op.MULTIPLY, self.asm.compute(Op.RANDOM), self.asm.constant(count))

    def _branching(self, step: Step, where: Where) -> _Built:
        then, drawn = self._steps(step.then, (*where, "then"))
        if step.repeat is not None:
            times = (
                None
                if step.repeat.lower() == "forever"
                else self.value(step.repeat, (*where, "repeat"))
            )
            return nodes.Repeat(then, times), [outline(f"repeat {step.repeat}", *drawn)]
        otherwise, other = self._steps(step.otherwise, (*where, "else"))
        if step.chance is None:
            holds, head = (
                self.value(str(step.test), (*where, "if")),
                outline(f"if {step.test}", *drawn),
            )
        else:
            name = f"the step on line {self.compiler.document.line(where)}"
            holds = self._chance(name, step.chance, where, locked=step.locked)
            head = outline("chance", *drawn, share=step.chance.value)
        node = nodes.Choice(
            [then, otherwise], lambda: self.asm.compute(Op.EQUAL, holds(), self.asm.constant(0))
        )
        return node, [head] + [outline("else", *other)] * bool(other)

    def _lasting(self, step: Step, where: Where) -> _Built:
        name = (step.do or "wait").partition("(")[0].strip()

        def note() -> None:
            self.compiler.notes.append(self.noted(f"The step '{name}'", where, ()))

        drawn = outline("")
        node: Node = (
            nodes.Idle(note)
            if step.do is None
            else nodes.Act(name, (step.do, (*where, "do")), note, drawn)
        )
        seconds, key = (step.wait, "wait") if step.do is None else (step.seconds, "for")
        if seconds is not None:
            node = nodes.Limit(node, self.value(seconds, (*where, key)))
        if step.until is not None:
            met = self.value(step.until, (*where, "until"))
            node = nodes.Guard(
                node, lambda: self.asm.compute(Op.EQUAL, met(), self.asm.constant(0)), always=True
            )
        words = [
            step.do or "wait",
            seconds and f"for {seconds} s",
            step.until and f"until {step.until}",
        ]
        drawn["label"] = " ".join(filter(None, words))
        return nodes.Outcome(node, success=True, failure=True), [drawn]

"""Writes a machine as straight-line code.

A decision runs these parts in order: start (once), raised events, the rules of each active state,
the exits and entries of a transition if one was chosen, and the behaviour's arguments. Each
state's code appears once in a part, so the program grows in step with the file.
"""

from collections import defaultdict
from collections.abc import Mapping

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import TIME_IN_STATE, Compiler
from npcraft.brains.instructions import CALL, CLOCK, EVENTS_WAITING, STARTED, STATE, Op
from npcraft.brains.kinds.machine.chart import Chart, State
from npcraft.brains.kinds.machine.nesting import Nest
from npcraft.brains.kinds.machine.schema import Rule
from npcraft.brains.program import Note, Value
from npcraft.brains.vocabulary import COMPLETIONS
from npcraft.documents import Where

_LONG_AGO = -1e18


class Emitter:
    def __init__(self, compiler: Compiler, chart: Chart, nest: Nest) -> None:
        self._compiler = compiler
        self._asm = asm = compiler.asm
        self._chart, self._nest, self._current = chart, nest, nest.current
        self._target = asm.register()  # the state that a rule has chosen; 0 until one has
        self._leaf_entered = asm.timer("in state: since")
        self._entered = {
            state: asm.timer(f"in {state.name}: since")
            for state in chart.states[1:]
            if state.children
        }
        self._latches = {
            where: asm.remember(f"in {state.name}: {rule.trigger}", Value(asm.register())).register
            for state in chart.states
            for rule, where in state.rules()
            if rule.when is not None
        }
        self._leaves = [
            state for state in chart.states if not state.children and not state.body.holds
        ]
        self.call_numbers = {leaf: number for number, leaf in enumerate(self._leaves)}

    def emit(self) -> None:
        asm, root = self._asm, self._chart.root
        ruled, moved = Label(), Label()
        self._nest.before_rules()
        self._start()
        self._compiler.raise_events(self._leaf_entered)
        if not any(rule.when for state in self._chart.states for rule in state.body.on):
            asm.emit(Op.JUMP_UNLESS, moved, EVENTS_WAITING)
        self._rules(root, ruled)
        asm.place(ruled)
        asm.emit(Op.JUMP_UNLESS, moved, self._target)
        self._transition()
        asm.place(moved)
        self._behaviours()
        self._nest.after_rules()

    def _since(self, state: State) -> int:
        """The register from which `time_in_state` counts in the rules of a state."""
        return self._entered.get(state, self._leaf_entered)

    def _start(self) -> None:
        started, leaf = Label(), self._chart.root.first_leaf
        self._asm.emit(Op.JUMP_IF, started, STATE)
        for state in leaf.lineage[1:]:
            self._compiler.actions(state.body.enter, (*state.where, "enter"), self._since(state))
        self._begin(leaf)
        self._asm.place(started)

    def _begin(self, leaf: State) -> None:
        self._asm.set(STATE, leaf.number)
        if self._current != STATE:
            self._asm.set(self._current, leaf.number)
        self._asm.set(CALL, self.call_numbers.get(leaf, 0))
        self._asm.set(STARTED, 1)

    def _to_child(self, state: State, register: int, labels: Mapping[State, Label]) -> None:
        """Jump to the child of `state` that is, or holds, the state in `register`."""
        cases = [labels[c] for c in state.children for _ in range(c.number, c.last + 1)]
        self._asm.switch(register, state.number + 1, cases)

    def _rules(self, state: State, ruled: Label) -> None:
        for rule, where in state.rules():
            self._rule(state, rule, where)
        labels = {child: Label() for child in state.children}
        if labels:
            self._to_child(state, self._current, labels)
        else:
            self._asm.emit(Op.JUMP, ruled)
        for child, label in labels.items():
            self._asm.place(label)
            self._rules(child, ruled)

    def _rule(self, state: State, rule: Rule, where: Where) -> None:
        """Rules are visited even after one has fired, so that none misses a change or an event."""
        asm, compiler, since, passed = self._asm, self._compiler, self._since(state), Label()
        if rule.event is None:
            latch = self._latches[where]
            asm.emit(Op.JUMP_UNLESS, passed, self._watch(state, rule, where))
            asm.emit(Op.JUMP_IF, passed, latch)
        else:
            pending, kept = compiler.event(rule.event, (*where, "event"))
            asm.emit(Op.JUMP_UNLESS, passed, pending)
        if rule.guard is not None:
            asm.emit(Op.JUMP_UNLESS, passed, compiler.condition(rule.guard, (*where, "if"), since))
        if rule.cooldown is not None:
            fired_at = asm.register(_LONG_AGO)
            asm.remember(f"cooldown {state.name}: {rule.trigger}", Value(fired_at))
            if rule.cooldown.startswith("-"):
                raise compiler.document.error((*where, "cooldown"), "a cooldown cannot be negative")
            wait = compiler.condition(rule.cooldown, (*where, "cooldown"), since)
            asm.emit(
                Op.JUMP_IF, passed, asm.compute(Op.LESS, asm.compute(Op.SINCE, fired_at), wait)
            )
        if rule.event is not None:
            asm.emit(Op.ADD, kept, kept, pending)
            for name in COMPLETIONS if rule.event in COMPLETIONS else [rule.event]:
                asm.set(compiler.event(name, where)[0], 0)
        if rule.to:
            asm.emit(Op.JUMP_IF, passed, self._target)
        if rule.event is None:
            asm.set(latch, 1)
        else:
            asm.emit(Op.SUBTRACT, kept, kept, asm.constant(1))
        if rule.cooldown is not None:
            asm.emit(Op.COPY, fired_at, CLOCK)
        note = self._note(state, rule, where)
        compiler.actions(rule.then, (*where, "then"), since)
        compiler.notes.append(self._choose(state, rule, where, note, passed))
        asm.place(passed)

    def _note(self, state: State, rule: Rule, where: Where) -> Note:
        compiler = self._compiler
        raised_by = compiler.file.events.get(rule.event or "")
        text = f"The rule '{rule.trigger}'{f' ({raised_by})' if raised_by else ''}"
        text += f" of {state.name or 'every state'}, on line {compiler.document.line(where)},"
        return compiler.note(
            text, filter(None, (rule.when, raised_by, rule.guard)), self._since(state)
        )

    def _watch(self, state: State, rule: Rule, where: Where) -> int:
        """Test a `when`. Its latch, set when it fires, opens again once it is false."""
        holds = self._compiler.condition(str(rule.when), (*where, "when"), self._since(state))
        self._asm.emit(Op.AND, self._latches[where], self._latches[where], holds)
        return holds

    def _choose(self, state: State, rule: Rule, where: Where, note: Note, chosen: Label) -> Note:
        asm = self._asm
        targets = [self._chart.target(name, where) for name in rule.to]
        labels = [Label() for _ in targets]
        if len(targets) > 1:
            name = f"{state.name or 'any state'}: {rule.trigger}"
            places = [(*where, "to", option) for option in rule.to]
            odds = self._compiler.tunables.odds(name, rule.to, places, locked=rule.locked)
            note = note._replace(options=tuple(rule.to), odds=odds, rolled=asm.register())
            asm.emit(Op.ROLL, note.rolled, odds, len(targets))
            asm.switch(note.rolled, 0, labels)
        for target, label in zip(targets, labels, strict=True):
            asm.place(label)
            asm.set(self._target, target.number if target else 0)
            asm.emit(Op.JUMP, chosen)
        return note

    def _transition(self) -> None:
        asm, states = self._asm, self._chart.states
        exits = {state: Label() for state in states}
        descents = {state: Label() for state in states}
        entered = Label()
        # The end of the old behaviour says nothing about the new one.
        for name in COMPLETIONS:
            asm.set(self._compiler.event(name, ())[1], 0)
        asm.switch(self._current, 0, list(exits.values()))
        for state in reversed(states):
            asm.place(exits[state])
            self._exit(state, exits, descents[state])
        self._descend(self._chart.root, descents, entered)
        asm.place(entered)
        asm.set(self._target, 0)
        self._watch_timers()

    def _watch_timers(self) -> None:
        """Let timers see their reset, or one shorter than a frame would never fire again."""
        timers: dict[State, list[tuple[Rule, Where]]] = defaultdict(list)
        for state in self._chart.states:
            for rule, where in state.rules():
                if rule.when is not None and TIME_IN_STATE in rule.when:
                    timers[state].append((rule, where))
        for state, rules in timers.items():
            inactive = Label()
            self._asm.jump_unless_within(inactive, self._current, state.number, state.last)
            for rule, where in rules:
                self._watch(state, rule, where)
            self._asm.place(inactive)

    def _exit(self, state: State, exits: Mapping[State, Label], descent: Label) -> None:
        """Leave states from the inside out, up to the first that holds the target."""
        if state.parent is None:
            return
        if state.children:
            leave = Label()
            self._asm.jump_unless_within(leave, self._target, state.number + 1, state.last)
            self._asm.emit(Op.JUMP, descent)
            self._asm.place(leave)
        if state in self._nest.routines:
            self._nest.routines[state].halt()
        self._compiler.actions(state.body.exit, (*state.where, "exit"), self._since(state))
        self._asm.emit(Op.JUMP, exits[state.parent])

    def _descend(self, state: State, descents: Mapping[State, Label], entered: Label) -> None:
        asm = self._asm
        asm.place(descents[state])
        if state.start is None:
            self._begin(state)
            asm.emit(Op.JUMP, entered)
            return
        entries = {child: Label() for child in state.children}
        self._to_child(state, self._target, entries)
        asm.emit(Op.JUMP, entries[state.start])
        for child, label in entries.items():
            asm.place(label)
            self._enter(child)
            self._descend(child, descents, entered)

    def _enter(self, state: State) -> None:
        asm = self._asm
        latches = [self._latches[where] for rule, where in state.rules() if rule.event is None]
        if latches:
            from_outside, armed = Label(), Label()
            self._asm.jump_unless_within(from_outside, self._current, state.number, state.last)
            asm.emit(Op.JUMP, armed)
            asm.place(from_outside)
            for latch in latches:
                asm.set(latch, 0)
            asm.place(armed)
        asm.emit(Op.COPY, self._since(state), CLOCK)
        self._compiler.actions(state.body.enter, (*state.where, "enter"), self._since(state))

    def _behaviours(self) -> None:
        asm, done = self._asm, Label()
        labels = [Label() for _ in self._leaves]
        if any("(" in (leaf.body.do or "") for leaf in self._leaves):
            asm.switch(CALL, 0, labels)
        for leaf, label in zip(self._leaves, labels, strict=True):
            asm.place(label)
            if leaf.body.do is None:
                self._compiler.behaviour(leaf.name, leaf.where)
            else:
                self._compiler.behaviour_call(
                    leaf.body.do, (*leaf.where, "do"), self._leaf_entered, leaf.name
                )
            asm.emit(Op.JUMP, done)
        asm.place(done)

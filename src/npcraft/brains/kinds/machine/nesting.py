"""States that hold a tree, a plan, a script, a utility choice or a profile.

While one is active, the game's `finish` is for what it holds, and the machine's rules hear `done`
when that has ended.
"""

from collections.abc import Callable
from typing import Any

from npcraft.brains.assembler import Label
from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import EVENTS_WAITING, STATE, Op
from npcraft.brains.kinds.machine.chart import Chart, State
from npcraft.brains.kinds.machine.schema import MachineFile
from npcraft.brains.kinds.planner import Planner
from npcraft.brains.kinds.profile import Profile
from npcraft.brains.kinds.routine import Host, Routine
from npcraft.brains.kinds.script import Script
from npcraft.brains.kinds.tree import Tree
from npcraft.brains.kinds.utility import Utility
from npcraft.brains.program import Value
from npcraft.brains.vocabulary import COMPLETIONS, DONE, FAILED, SUCCEEDED

_ROUTINES: dict[str, Callable[[Compiler, Host, Any], Routine]] = {
    "tree": Tree,
    "planner": Planner,
    "script": Script,
    "utility": Utility,
    "profile": Profile,
}


class Nest:
    def __init__(self, compiler: Compiler, chart: Chart, file: MachineFile) -> None:
        self._compiler, self._asm = compiler, compiler.asm
        holders = [state for state in chart.states if state.body.holds]
        self.current = STATE  # the machine's own innermost state
        if holders:
            self.current, self._finished, self._failed = (self._asm.register() for _ in range(3))
            self._ended = self._asm.remember(
                "in state: ended", Value(self._asm.register())
            ).register
        self.routines = {state: self._routine(state, file) for state in holders}

    def before_rules(self) -> None:
        if not self.routines:
            return
        asm, event, done = self._asm, self._compiler.event, Label()
        asm.emit(Op.COPY, self.current, STATE)
        for register in (self._finished, self._failed):
            asm.set(register, 0)
        for state, routine in self.routines.items():
            asm.jump_unless_within(elsewhere := Label(), STATE, *routine.span)
            asm.set(self.current, state.number)
            asm.place(elsewhere)
        asm.emit(
            Op.JUMP_IF,
            done,
            asm.compute(Op.OR, self._ended, asm.compute(Op.EQUAL, self.current, STATE)),
        )
        asm.emit(Op.COPY, self._finished, event(DONE, ())[0])
        asm.emit(Op.COPY, self._failed, event(FAILED, ())[0])
        for name in COMPLETIONS:
            asm.set(event(name, ())[0], 0)
        asm.place(done)
        asm.set(self._ended, 0)

    def after_rules(self) -> None:
        for state, routine in self.routines.items():
            self._asm.jump_unless_within(
                elsewhere := Label(), self.current, state.number, state.number
            )
            routine.emit()
            self._asm.place(elsewhere)

    def _routine(self, state: State, file: MachineFile) -> Routine:
        key, idle = str(state.body.holds), state.body.idle
        heard = any(rule.event in COMPLETIONS for outer in state.lineage for rule in outer.body.on)
        host = Host(
            (*state.where, key),
            self._finished,
            self._failed,
            idle=(idle, (*state.where, "idle")) if idle else None,
            prefix=f"{state.name}/",
            signal=self._signal if heard else None,
            subtrees={name: (root, ("subtrees", name)) for name, root in file.subtrees.items()},
        )
        return _ROUTINES[key](self._compiler, host, getattr(state.body, key))

    def _signal(self, success: bool) -> None:
        for name in (DONE, SUCCEEDED if success else FAILED):
            self._asm.set(self._compiler.event(name, ())[1], 1)
        for register in (EVENTS_WAITING, self._ended):
            self._asm.set(register, 1)

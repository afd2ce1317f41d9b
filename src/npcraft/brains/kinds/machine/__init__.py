"""The `machine` kind: nested states joined by rules."""

from typing import Any

from npcraft.brains.compiler import Compiler
from npcraft.brains.kinds.machine.advice import advise
from npcraft.brains.kinds.machine.chart import Chart
from npcraft.brains.kinds.machine.emitter import Emitter
from npcraft.brains.kinds.machine.nesting import Nest
from npcraft.brains.kinds.machine.schema import MachineFile

__all__ = ["MachineFile", "build"]


def build(compiler: Compiler, file: MachineFile) -> dict[str, Any]:
    chart = Chart(compiler.document, file)
    compiler.states |= {state.name: -1 for state in chart.states}
    nest = Nest(compiler, chart, file)
    emitter = Emitter(compiler, chart, nest)
    compiler.states |= {leaf.name: call for leaf, call in emitter.call_numbers.items()}
    emitter.emit()
    advise(compiler, chart)
    return chart.diagram({state: routine.outline() for state, routine in nest.routines.items()})

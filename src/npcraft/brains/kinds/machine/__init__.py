"""The `machine` kind: nested states joined by rules."""

from typing import Any

from npcraft.brains.compiler import Compiler
from npcraft.brains.kinds.machine.advice import advise
from npcraft.brains.kinds.machine.chart import Chart
from npcraft.brains.kinds.machine.emitter import Emitter
from npcraft.brains.kinds.machine.schema import MachineFile

__all__ = ["MachineFile", "build"]


def build(compiler: Compiler, file: MachineFile) -> tuple[list[str], dict[str, Any]]:
    chart = Chart(compiler.document, file)
    Emitter(compiler, chart).emit()
    advise(compiler, chart)
    return [state.name for state in chart.states], chart.diagram()

"""The `machine` kind: nested states joined by rules."""

from typing import Any

from npcraft.brains.compiler import Compiler
from npcraft.brains.kinds.machine.advice import advise
from npcraft.brains.kinds.machine.chart import Chart
from npcraft.brains.kinds.machine.emitter import Emitter
from npcraft.brains.kinds.machine.schema import MachineFile

__all__ = ["MachineFile", "build"]


def build(compiler: Compiler, file: MachineFile) -> tuple[dict[str, int], dict[str, Any]]:
    chart = Chart(compiler.document, file)
    emitter = Emitter(compiler, chart)
    emitter.emit()
    advise(compiler, chart)
    return {s.name: emitter.call_numbers.get(s, -1) for s in chart.states}, chart.diagram()

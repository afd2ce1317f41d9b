"""The `network` kind: dense and LSTM layers, with a score for each choice at the end."""

from typing import Annotated, Literal, Self

import pydantic

from npcraft.brains.compiler import Compiler
from npcraft.brains.instructions import Op
from npcraft.brains.kinds.classifier import Classifier, ClassifierFile
from npcraft.brains.kinds.routine import Host, Outline, outline
from npcraft.documents import AnyCase, Section, Where

ACTIVATIONS = {
    "relu": "max(x, 0)",
    "tanh": "tanh(x)",
    "logistic": "1 / (1 + exp(-x))",
    "identity": "x",
}


class Layer(Section):
    """A row of `weights` for each input. An LSTM also reads its own last output, after those, and
    has four columns a unit: all the input gates, then the forget gates, candidates, output gates.
    """

    activation: Annotated[Literal["relu", "tanh", "logistic", "identity", "lstm"], AnyCase] = (
        "identity"
    )
    """What is applied to its sums."""
    weights: Annotated[list[list[float]], pydantic.Field(min_length=1)]
    """A row for each input, and a column for each unit."""
    biases: Annotated[list[float], pydantic.Field(min_length=1)]
    """One for each column."""

    @pydantic.model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if {len(row) for row in self.weights} != {len(self.biases)}:
            raise ValueError("each row of 'weights' is as long as 'biases'")
        if self.activation == "lstm" and len(self.biases) % 4:
            raise ValueError("an LSTM has four biases for each unit")
        return self

    @property
    def units(self) -> int:
        return len(self.biases) // (4 if self.activation == "lstm" else 1)


class NetworkFile(ClassifierFile):
    centres: list[float] = []
    """What is taken from each input."""
    scales: list[float] = []
    """What each is then multiplied by."""
    layers: Annotated[list[Layer], pydantic.Field(min_length=1)]
    """From first to last. The highest output wins."""


class Network(Classifier):
    def __init__(self, compiler: Compiler, host: Host, file: NetworkFile) -> None:
        super().__init__(compiler, host, file)
        self._file, width, error = file, len(file.inputs), compiler.document.error
        for key in ("centres", "scales"):
            if len(getattr(file, key)) not in (0, width):
                raise error((key,), f"there is one of '{key}' for each of the {width} inputs")
        for number, layer in enumerate(file.layers):
            if len(layer.weights) != (rows := width + layer.units * (layer.activation == "lstm")):
                raise error(("layers", number), f"this layer needs {rows} rows of weights")
            width = layer.units
        if width != len(file.choices):
            raise error(
                ("layers",),
                f"the last layer needs a unit for each of the {len(file.choices)} choices",
            )

    def outline(self) -> list[Outline]:
        layers = [
            outline(f"{layer.units} units, {layer.activation}") for layer in self._file.layers
        ]
        choices = [outline(name, state=name) for name in self.choices]
        inputs = outline(f"{len(self.inputs)} inputs", notes=[", ".join(self.inputs)])
        return [inputs, *layers, outline("the highest of", *choices)]

    def classify(self) -> None:
        asm, file = self.asm, self._file
        blocks = [self._lay_out(number, layer) for number, layer in enumerate(file.layers)]
        scores = asm.registers([0.0] * len(self.choices))
        for number in range(len(self.inputs)):
            value = self.read_input(number)
            if file.centres and file.centres[number]:
                value = asm.compute(Op.SUBTRACT, value, asm.constant(file.centres[number]))
            scale = asm.constant(file.scales[number] if file.scales else 1)
            asm.emit(Op.MULTIPLY, blocks[0] + number, value, scale)
        for number, (layer, block, after) in enumerate(
            zip(file.layers, blocks, [*blocks[1:], scores], strict=True)
        ):
            rows, columns = len(layer.weights), len(layer.biases)
            sums = block + rows + (rows + 1) * columns
            asm.emit(Op.DENSE, block, rows, columns)
            for unit in range(layer.units):
                asm.release_scratch()
                if layer.activation == "lstm":
                    own = block + rows - layer.units + unit
                    value = self._remember(
                        f"{number}.{unit}", own, range(sums + unit, sums + columns, layer.units)
                    )
                else:
                    value = self.compiler.formula(ACTIVATIONS[layer.activation], x=sums + unit)
                asm.move(after + unit, value)
        self.pick_highest(scores)

    def _lay_out(self, number: int, layer: Layer) -> int:
        """Its inputs, weights, biases and sums in a row, as DENSE wants them."""
        numbers = [value for row in (*layer.weights, layer.biases) for value in row]
        block = self.asm.registers([0.0] * len(layer.weights) + numbers + [0.0] * len(layer.biases))
        where, columns = ("layers", number), range(len(layer.biases))
        places: list[Where] = [
            (*where, "weights", row, column)
            for row in range(len(layer.weights))
            for column in columns
        ]
        places += [(*where, "biases", column) for column in columns]
        most = max(49.0, *map(abs, numbers))
        self.compiler.tunables.weights(
            f"layer {number + 1}", block + len(layer.weights), most, places
        )
        return block

    def _remember(self, name: str, output: int, gates: range) -> int:
        cell, formula = self.lasting(f"cell {name}"), self.compiler.formula
        self.keep(f"output {name}", output)
        registers = dict(zip("ifgo", gates, strict=True))
        self.asm.move(
            cell, formula("c / (1 + exp(-f)) + tanh(g) / (1 + exp(-i))", c=cell, **registers)
        )
        self.asm.move(output, formula("tanh(c) / (1 + exp(-o))", c=cell, **registers))
        return output

"""Writes learned models as brain files."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from npcraft.brains.brain import Brain
from npcraft.brains.kinds.decision import packed
from npcraft.errors import InputError
from npcraft.jit import Array

Layer = tuple[str, npt.ArrayLike, npt.ArrayLike]  # activation, weights, biases


def heading(name: str, kind: str, choices: Sequence[str], facts: Mapping[str, Any] | None) -> str:
    """Without `facts`, the brain is for the arena."""
    game = (
        "game: arena" if facts is None else f"facts: {_flow(facts)}\nbehaviours: {_flow(choices)}"
    )
    return f"format: 1\nname: {_flow(name)}\nkind: {kind}\n{game}\nchoices: {_flow(choices)}\n"


def network_text(
    head: str, inputs: Sequence[str], layers: Sequence[Layer], centres: Any = (), scales: Any = ()
) -> str:
    lines = [f"{head}inputs: {_flow(inputs)}"]
    lines += [
        f"{key}: {_numbers(row)}"
        for key, row in (("centres", centres), ("scales", scales))
        if len(row)
    ]
    lines.append("layers:")
    for activation, weights, biases in layers:
        lines += [
            f"  - activation: {_flow(activation)}",
            f"    biases: {_numbers(biases)}",
            "    weights:",
        ]
        lines += [f"      - {_numbers(row)}" for row in np.asarray(weights)]
    return "\n".join(lines) + "\n"


def forest_text(head: str, inputs: Sequence[str], nodes: Array) -> str:
    return (
        f"{head}inputs: {_flow(inputs)}\nforest: "
        f"|\n{textwrap.indent(_folded(packed(nodes)), '  ')}\n"
    )


def network_brain(
    weights: Sequence[npt.ArrayLike],
    biases: Sequence[npt.ArrayLike],
    *,
    inputs: Sequence[str],
    choices: Sequence[str],
    activation: str = "relu",
    facts: Mapping[str, Any] | Sequence[str] | None = None,
    name: str = "network",
) -> Brain:
    """A feed-forward policy from elsewhere. Each of `weights` has a row for each of its inputs."""
    if (
        len(weights) != len(biases)
        or any(np.ndim(w) != 2 for w in weights)
        or any(np.ndim(b) != 1 for b in biases)
    ):
        raise InputError("give a table of weights, and a row of biases, for each layer")
    declared = (
        facts if facts is None or isinstance(facts, Mapping) else dict.fromkeys(facts, "number")
    )
    activations = [activation] * (len(weights) - 1) + ["identity"]
    layers = list(zip(activations, weights, biases, strict=False))
    return Brain(
        network_text(heading(name, "network", choices, declared), inputs, layers), file=name
    )


def _flow(value: Any) -> str:
    return json.dumps(
        value if isinstance(value, str | Mapping) else list(value), ensure_ascii=False
    )


def _numbers(row: Any) -> str:
    return f"[{', '.join(f'{number:.9g}' for number in np.asarray(row, np.float64).tolist())}]"


def _folded(text: str) -> str:
    return "\n".join(text[at : at + 96] for at in range(0, len(text), 96))

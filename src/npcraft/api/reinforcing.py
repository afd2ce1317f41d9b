"""`npcraft.reinforce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from npcraft.api.evolving import evolve
from npcraft.arena import load_brain
from npcraft.arena.facts import SITUATION, WARBAND_BEHAVIOURS
from npcraft.arena.library import BrainLike
from npcraft.brains import Brain
from npcraft.brains.models import Layer, heading, network_text
from npcraft.errors import InputError, whole_number
from npcraft.hosts import Play
from npcraft.training import Evolution
from npcraft.training.store import FILE_NAME

# The usual value of a fact in the arena, and how much it strays, by the last word of its name.
_USUAL = {
    "health": (0.6, 0.35),
    "armour": (0.25, 0.2),
    "damage": (10, 6),
    "speed": (2.4, 1),
    "reach": (3, 2.5),
    "distance": (4, 3),
    "near": (2, 1.5),
}


def reinforce(
    brain: BrainLike | None = None,
    play: Play | None = None,
    *,
    hidden: Sequence[int] = (16,),
    lstm: int = 0,
    past_versions: int | None = None,
    **settings: Any,
) -> Evolution:
    """Improve a network from the results of battles. It takes what `evolve` takes.

    Without a brain it starts from nothing, with `hidden` layers, or with `lstm` units of memory.
    Its `past_versions` join the opponents that it trains against.
    """
    if settings.get("resume") and Path(settings.get("out") or "", FILE_NAME).exists():
        return evolve(brain, play, past_versions=past_versions, **settings)
    if brain is None and play is not None:
        raise InputError("name the network to improve in your game; `imitate` can write one")
    network = _blank(hidden, lstm) if brain is None else load_brain(brain)
    if network.kind != "network":
        cause = f"is a {network.kind}, not a network; use evolve, or imitate it with --model mlp"
        raise InputError(cause, file=network.file)
    if lstm and brain is not None:
        raise InputError("--lstm shapes a new network; leave it out, or give no brain")
    defaults: dict[str, Any] = {"method": "es"}
    if play is None:
        defaults |= {"against": "rules", "scenario": "warband", "battles": 200_000}
    settings = defaults | {name: value for name, value in settings.items() if value is not None}
    if past_versions is None:
        past_versions = 2 if settings.get("against") else 0
    return evolve(network, play, past_versions=past_versions, **settings)


def _blank(hidden: Sequence[int], lstm: int) -> Brain:
    rng, choices = np.random.default_rng(0), WARBAND_BEHAVIOURS
    inputs = [*SITUATION, *(f"previous == {choice}" for choice in choices)]
    usual = np.array(
        [
            (0.5, 0.5) if n.startswith("in_") else _USUAL.get(n.split("_")[-1], (0.5, 0.5))
            for n in inputs
        ]
    )
    layers: list[Layer] = []
    width = len(inputs)
    for size in [lstm] if lstm else hidden:
        size = whole_number("a layer's size", size, 1, 256)
        rows, columns = (width + size, 4 * size) if lstm else (width, size)
        layers.append(
            (
                "lstm" if lstm else "tanh",
                rng.normal(0, 0.5 / rows**0.5, (rows, columns)).round(3),
                np.zeros(columns),
            )
        )
        width = size
    layers.append(
        ("identity", rng.normal(0, 0.1, (width, len(choices))).round(3), np.zeros(len(choices)))
    )
    text = network_text(
        heading("network", "network", choices, None), inputs, layers, usual[:, 0], 1 / usual[:, 1]
    )
    return Brain(text, file="network")

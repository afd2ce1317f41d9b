"""Readable game AI, tuned by simulation."""

import importlib
from typing import TYPE_CHECKING, Any

# Loaded on first use, so that `npcraft --help` and `npcraft.nav` pay only for what they need.
_HOMES = {
    "npcraft.api.authoring": ("check", "new_brain", "show"),
    "npcraft.api.balancing": ("calibrate", "personalities"),
    "npcraft.api.exporting": ("export",),
    "npcraft.api.routing": ("compare_paths", "draw_paths"),
    "npcraft.api.learning": ("imitate", "record", "record_step"),
    "npcraft.api.reinforcing": ("reinforce",),
    "npcraft.api.schemas": ("json_schema",),
    "npcraft.api.tournaments": ("tournament",),
    "npcraft.brains.models": ("network_brain",),
    "npcraft.imitation.recorder": ("Recorder",),
    "npcraft.hosts": ("GameError",),
    "npcraft.api.battling": ("Match", "battle", "save_replay"),
    "npcraft.api.evolving": ("evolve",),
    "npcraft.arena": ("Battle", "Scenario", "load_brain", "load_replay", "load_scenario"),
    "npcraft.brains": ("Brain", "Cast", "Character", "Crowd", "Difficulty", "Effect", "LiveBrain"),
    "npcraft.brains.pddl.solving": ("Plan", "plan"),
    "npcraft.errors": ("InputError",),
    "npcraft.training": ("Evolution", "open_run"),
}

__all__ = [
    "Battle",
    "Brain",
    "Cast",
    "Character",
    "Crowd",
    "Difficulty",
    "Effect",
    "Evolution",
    "GameError",
    "InputError",
    "LiveBrain",
    "Match",
    "Plan",
    "Recorder",
    "Scenario",
    "battle",
    "calibrate",
    "check",
    "compare_paths",
    "draw_paths",
    "evolve",
    "export",
    "imitate",
    "json_schema",
    "load_brain",
    "load_replay",
    "load_scenario",
    "network_brain",
    "new_brain",
    "open_run",
    "personalities",
    "plan",
    "record",
    "record_step",
    "reinforce",
    "save_replay",
    "show",
    "tournament",
]
__version__ = "0.1.0"

if TYPE_CHECKING:
    from npcraft.api.authoring import check, new_brain, show
    from npcraft.api.balancing import calibrate, personalities
    from npcraft.api.battling import Match, battle, save_replay
    from npcraft.api.evolving import evolve
    from npcraft.api.exporting import export
    from npcraft.api.learning import imitate, record, record_step
    from npcraft.api.reinforcing import reinforce
    from npcraft.api.routing import compare_paths, draw_paths
    from npcraft.api.schemas import json_schema
    from npcraft.api.tournaments import tournament
    from npcraft.arena import Battle, Scenario, load_brain, load_replay, load_scenario
    from npcraft.brains import Brain, Cast, Character, Crowd, Difficulty, Effect, LiveBrain
    from npcraft.brains.models import network_brain
    from npcraft.brains.pddl.solving import Plan, plan
    from npcraft.errors import InputError
    from npcraft.hosts import GameError
    from npcraft.imitation.recorder import Recorder
    from npcraft.training import Evolution, open_run


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(home), name)
    raise AttributeError(f"module 'npcraft' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

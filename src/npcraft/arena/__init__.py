"""The built-in battle game."""

from npcraft.arena.battle import Battle, Fighter
from npcraft.arena.game import Arena
from npcraft.arena.library import load_brain, load_scenario, stock
from npcraft.arena.orders import Do, Move
from npcraft.arena.replay import Replay, load_replay
from npcraft.arena.scenario import Scenario

__all__ = [
    "Arena",
    "Battle",
    "Do",
    "Fighter",
    "Move",
    "Replay",
    "Scenario",
    "load_brain",
    "load_replay",
    "load_scenario",
    "stock",
]

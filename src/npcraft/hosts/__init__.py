"""Runs a user's own game in child processes, and any game on a cluster."""

from npcraft.hosts.own_game import GameError, OwnGame
from npcraft.hosts.spec import GameSpec, Play

__all__ = ["GameError", "GameSpec", "OwnGame", "Play"]

"""Two-player board games, and opponents that teach themselves from the rules alone."""

from npcraft.boards.checking import check_game
from npcraft.boards.game import Game, Position, load_game
from npcraft.boards.learner import Learner
from npcraft.boards.opponents import Mcts, RandomPlayer, match
from npcraft.boards.player import LEVELS, Player
from npcraft.boards.rules import DRAW, GOING_ON
from npcraft.boards.solver import Solver
from npcraft.boards.storage import load_player
from npcraft.boards.training import train

__all__ = [
    "DRAW",
    "GOING_ON",
    "LEVELS",
    "Game",
    "Learner",
    "Mcts",
    "Player",
    "Position",
    "RandomPlayer",
    "Solver",
    "check_game",
    "load_game",
    "load_player",
    "match",
    "train",
]

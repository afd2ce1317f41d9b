"""Brain files, the program that they compile to, and its interpreter."""

from npcraft.brains.brain import Brain
from npcraft.brains.cast import Cast, Subject, brains_by_role, shares_of_time
from npcraft.brains.character import Character
from npcraft.brains.crowd import Crowd
from npcraft.brains.layout import Group, Layout
from npcraft.brains.live import LiveBrain
from npcraft.brains.runtime import Difficulty, Effect
from npcraft.brains.vocabulary import Vocabulary, register_game

__all__ = [
    "Brain",
    "Cast",
    "Character",
    "Crowd",
    "Difficulty",
    "Effect",
    "Group",
    "Layout",
    "LiveBrain",
    "Subject",
    "Vocabulary",
    "brains_by_role",
    "register_game",
    "shares_of_time",
]

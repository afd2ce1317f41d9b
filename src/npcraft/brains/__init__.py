"""Brain files, the program that they compile to, and its interpreter."""

from npcraft.brains.brain import Brain
from npcraft.brains.character import Character, Effect
from npcraft.brains.layout import Group, Layout
from npcraft.brains.vocabulary import Vocabulary, register_game

__all__ = ["Brain", "Character", "Effect", "Group", "Layout", "Vocabulary", "register_game"]

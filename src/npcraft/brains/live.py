"""Editing a brain while the game runs."""

import weakref
from typing import Any

from npcraft.brains.brain import Brain
from npcraft.brains.character import Character
from npcraft.brains.crowd import Crowd
from npcraft.documents import MOST_CHARACTERS
from npcraft.files import PathLike, read_text


class LiveBrain:
    """A brain file, and everyone who was spawned from it."""

    def __init__(self, path: PathLike) -> None:
        self.brain = Brain.read(path)
        self._path = path
        self._text = self.brain.text
        self._users: weakref.WeakSet[Character | Crowd] = weakref.WeakSet()

    def spawn(self, seed: int | None = None) -> Character:
        self._users.add(character := self.brain.spawn(seed))
        return character

    def restore(self, saved: dict[str, Any]) -> Character:
        self._users.add(character := self.brain.restore(saved))
        return character

    def spawn_crowd(self, count: int, seed: int | None = None) -> Crowd:
        self._users.add(crowd := self.brain.spawn_crowd(count, seed))
        return crowd

    def reload(self) -> bool:
        """Move everyone to the file's new text, if it has one. Cheap enough for every frame.

        A faulty edit raises InputError once, and everyone carries on as before.
        """
        text = read_text(self._path, limit=MOST_CHARACTERS)
        if text == self._text:
            return False
        self._text = text
        self.brain = Brain(text, file=str(self._path))
        for user in list(self._users):
            user.switch_to(self.brain)
        return True

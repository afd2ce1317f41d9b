"""A room shows frames to its watchers: those of a replay, or of a battle as it is fought."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from npcraft.arena.replay import Replay
from npcraft.errors import InputError
from npcraft.results.pages import colours
from npcraft.studio.clients import Client, encoded

UPDATES_A_SECOND = 20
SPEECH_SECONDS = 2.5


class Room:
    """This class plays a replay. `position` counts frames, and may lie between two."""

    def __init__(self, title: str, replay: Replay) -> None:
        self.title, self.number, self.invitation = title, 0, secrets.token_urlsafe(16)
        self.cast = replay.model_dump(exclude={"frames", "states", "winner"})
        self.frames, self.states, self.winner = replay.frames, replay.states, replay.winner
        self.load = len(replay.frames) * len(replay.characters)
        self.watchers: list[Client] = []
        self.position, self.speed, self.paused = 0.0, 1.0, False
        self._rate = replay.steps_per_second
        self._states_told = 0

    def begin(self, number: int, announce: Callable[[], None]) -> None:
        self.number, self._announce = number, announce
        self._task = asyncio.create_task(self._run())

    def end(self) -> None:
        self._task.cancel()
        for client in self.watchers:
            client.room = None

    def summary(self) -> dict[str, Any]:
        return {"number": self.number, "title": self.title, "teams": self.cast["teams"]}

    def join(self, client: Client) -> None:
        self.watchers.append(client)
        client.room = self
        client.show(None)
        client.tell(encoded({"is": "cast", "number": self.number, "cast": self.cast}))
        self.publish()

    def leave(self, client: Client) -> None:
        self.watchers.remove(client)
        client.room = None
        client.show(None)
        self.publish()

    def steer(self, paused: bool | None, speed: float | None, frame: int | None, by: int) -> None:
        self.speed = speed or self.speed
        self.paused = bool(by) or frame is not None or (self.paused if paused is None else paused)
        if by or frame is not None:
            self._go_to(
                max(
                    0,
                    int(self.position) + by if frame is None else min(frame, len(self.frames) - 1),
                )
            )
        elif paused is False and self.is_over and self.position >= len(self.frames) - 1:
            self._again()
        self.publish()

    def publish(self) -> None:
        """Tell the watchers of all but the frames, and show them the one in hand."""
        shared = {"is": "room", **self.summary(), **self._details()}
        shared |= {"paused": self.paused, "speed": self.speed, "states": self.states}
        self._states_told = len(self.states)
        for client in self.watchers:
            client.tell(encoded(shared | self._personal(client)))
        self.show(time.monotonic())

    def show(self, due: float) -> None:
        if len(self.states) != self._states_told:
            self.publish()
        elif self.watchers:
            index, last = int(self.position), len(self.frames) - 1
            lately = self.frames[max(0, index - round(SPEECH_SECONDS * self._rate)) : index + 1]
            head = {"is": "frame", "due": due, "position": round(self.position, 3), "last": last}
            head |= {"speech": [line for frame in lately for line in frame.speech]}
            if self.is_over and index == last:
                head["winner"] = self.winner
            pair = ",".join(self.frames[min(n, last)].model_dump_json() for n in (index, index + 1))
            text, intents = f'{encoded(head)[:-1]},"frames":[{pair}]', ""
            for client in self.watchers:
                if client.wants_intents:
                    intents = (
                        intents or f',"intents":{encoded(self._intents(min(index + 1, last)))}'
                    )
                client.show(f"{text}{intents * client.wants_intents}}}")

    def inspect(self, character: int) -> dict[str, Any]:
        """The changes of its state, which is all that a replay knows."""
        self._check(character)
        states = [frame.state[character] for frame in self.frames[: int(self.position) + 2]]
        changes = [n for n, state in enumerate(states) if n and state != states[n - 1]][-8:]
        return {
            "facts": None,
            "decisions": [
                ((n - 1) / self._rate, f"Now in {self.states[states[n]]}.") for n in changes
            ],
        }

    @property
    def is_over(self) -> bool:
        """Whether the last frame is the battle's last."""
        return True

    def _check(self, character: int) -> None:
        if not 0 <= character < len(self.cast["characters"]):
            raise InputError(f"there is no character {character}")

    def _details(self) -> dict[str, Any]:
        palette = list(colours(filter(None, self.states)).items())
        people = [{"name": client.name, "character": None} for client in self.watchers]
        return {"live": False, "colours": [palette] * len(self.cast["teams"]), "people": people}

    def _personal(self, client: Client) -> dict[str, Any]:
        return {"mine": None}

    def _intents(self, frame: int) -> Any:
        return None

    def _go_to(self, position: float) -> None:
        self.position = min(position, len(self.frames) - 1)

    def _again(self) -> None:
        self.position = 0

    def _at_the_end(self) -> None:
        self.steer(True, None, None, 0)

    def _tick(self, due: float) -> None:
        if not self.paused:
            self._go_to(self.position + self.speed * self._rate / UPDATES_A_SECOND)
            if self.is_over and self.position >= len(self.frames) - 1:
                self._at_the_end()
            self.show(due)

    async def _run(self) -> None:
        # Each room has its own moment in the beat, so that they do not queue behind one another.
        due = (
            int(time.monotonic() * UPDATES_A_SECOND) + self.number * 0.618 % 1
        ) / UPDATES_A_SECOND
        while True:
            due += 1 / UPDATES_A_SECOND
            await asyncio.sleep(due - time.monotonic())
            try:
                self._tick(due)
            except Exception:
                logging.getLogger("npcraft").exception("room %s has been paused", self.number)
                self.paused = True
            due = max(due, time.monotonic() - 0.25)  # after a stall it does not race to catch up

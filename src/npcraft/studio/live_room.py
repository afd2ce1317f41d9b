"""A room where battle follows battle, and people can take part."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from npcraft.api.learning import record_step
from npcraft.arena import Battle, Fighter, Move, Scenario
from npcraft.arena.battle import Order
from npcraft.arena.facts import SITUATION
from npcraft.errors import InputError
from npcraft.imitation.notebook import Notebook
from npcraft.seeds import run_seed
from npcraft.studio.clients import Client
from npcraft.studio.drafts import Draft
from npcraft.studio.room import UPDATES_A_SECOND, Room

MOST_CHARACTERS = 1_000

_STEPPING_SECONDS = 0.015  # in one update; a heavy room runs slowly, and does not hold up others
_INTERVAL = 2.0  # seconds between battles
_DECISIONS_SHOWN = 8


@dataclass
class Hands:
    """What a person is pressing."""

    x: float = 0.0
    y: float = 0.0
    attack: bool = False
    target: int | None = None
    behaviour: str | None = None
    tapped: bool = False  # an attack that began and ended between two steps still counts
    fighters: tuple[Fighter, ...] = field(default=(), repr=False)

    def __call__(self, me: Fighter) -> Order:
        attacks, self.tapped = self.attack or self.tapped, False
        if self.behaviour:
            return self.behaviour
        aimed = me.enemy if self.target is None else self.fighters[self.target]
        aimed = aimed if aimed.alive and aimed.team != me.team else me.enemy
        if not attacks:
            return Move(self.x, self.y)
        return Move(self.x, self.y, "melee" if me.can_reach(aimed) else "ranged", aimed.index)


class LiveRoom(Room):
    def __init__(
        self, title: str, scenario: Scenario, drafts: list[Draft], seed: int | None
    ) -> None:
        if len(scenario.roster) > MOST_CHARACTERS:
            raise InputError(f"a room holds at most {MOST_CHARACTERS:,} characters")
        self.scenario, self.drafts, self._seed = scenario, drafts, run_seed(seed)
        self.score = [0] * (len(drafts) + 1)  # each team's wins, and then the draws
        self.notebook = Notebook(SITUATION)  # of what people have done
        self._seats: dict[Client, tuple[int, Hands]] = {}
        self._kept: dict[str, int] = {}  # the characters of those who dropped out, by identity
        self._new_battle()
        super().__init__(title, self.battle.replay())
        self.frames, self.states = self.battle.recorder.frames, self.battle.recorder.states
        self.load = round(scenario.time_limit * self._rate) * len(scenario.roster)
        self.cast["senses"] = scenario.roster[["sight", "view_radius", "view_cosine"]].tolist()
        self.cast["gear"] = scenario.armoury.names

    @property
    def is_over(self) -> bool:
        return self.battle.over

    def summary(self) -> dict[str, Any]:
        teams = [
            {"name": n, "brain": d.brain.name}
            for n, d in zip(self.scenario.teams, self.drafts, strict=True)
        ]
        return super().summary() | {"teams": teams, "score": self.score}

    def join(self, client: Client) -> None:
        character = self._kept.pop(client.identity, None)
        if character is not None and character not in self._taken():
            self._seat(client, character)
        super().join(client)

    def leave(self, client: Client) -> None:
        if client in self._seats:
            index = self._seats[client][0]
            self._kept = {who: kept for who, kept in self._kept.items() if kept != index}
            self._kept[client.identity] = index
        self._unseat(client)
        super().leave(client)

    def take(self, client: Client, character: int | None) -> None:
        """None hands it back to its brain."""
        if character is not None:
            self._check(character)
            if (holder := self._taken().get(character, client)) is not client:
                raise InputError(f"{holder.name} is playing that character")
        self._unseat(client)
        if character is not None:
            self._seat(client, character)
        self.publish()

    def press(
        self,
        client: Client,
        x: float,
        y: float,
        attack: bool,
        target: int | None,
        behaviour: str | None,
    ) -> None:
        if client in self._seats:
            self._check(target or 0)
            hands = self._seats[client][1]
            hands.x, hands.y, hands.attack, hands.behaviour = x, y, attack, behaviour
            if attack:
                hands.target, hands.tapped = target, True

    def equip(self, client: Client, weapon: str | None, armour: str | None) -> None:
        if client not in self._seats:
            raise InputError("take over a character first")
        self.battle.characters[self._seats[client][0]].equip(weapon=weapon, armour=armour)
        self.publish()

    def take_up(self, team: int) -> None:
        """Move a team to its draft's brain, in the middle of whatever it is doing."""
        self.battle.switch(team, self.drafts[team].brain)
        self.publish()
        self._announce()

    def inspect(self, character: int) -> dict[str, Any]:
        self._check(character)
        frame, fighter = int(self.position), self.battle.characters[character]
        facts = (
            fighter.facts
            if frame >= len(self.frames) - 1
            else self._insights[frame].facts_of(character)
        )
        made = [(n / self._rate, text) for n, text in self._decisions[character] if n <= frame]
        return {"facts": facts, "gear": fighter.gear, "decisions": made[-_DECISIONS_SHOWN:]}

    def _taken(self) -> dict[int, Client]:
        return {index: client for client, (index, _) in self._seats.items()}

    def _seat(self, client: Client, index: int, hands: Hands | None = None) -> None:
        self._seats[client] = index, (hands := hands or Hands())
        hands.fighters = self.battle.characters
        self.battle.characters[index].controller = hands

    def _unseat(self, client: Client) -> None:
        if client in self._seats:
            character = self.battle.characters[self._seats.pop(client)[0]]
            character.controller = self.battle.brains[character.team]

    def _details(self) -> dict[str, Any]:
        people = [
            {"name": c.name, "character": self._seats.get(c, [None])[0]} for c in self.watchers
        ]
        palettes = [draft.colours for draft in self.drafts]
        return {
            "live": True,
            "seed": self.battle.seed,
            "colours": palettes,
            "people": people,
            "recorded": len(self.notebook),
        }

    def _personal(self, client: Client) -> dict[str, Any]:
        if client not in self._seats:
            return {"mine": None}
        index = self._seats[client][0]
        return {"mine": index, "gear": self.battle.characters[index].gear}

    def _intents(self, frame: int) -> Any:
        return self._insights[frame].intents(self.scenario.grid)

    def _new_battle(self) -> None:
        self.battle = Battle(
            self.scenario, *(draft.brain for draft in self.drafts), seed=self._seed, record=True
        )
        self.frames, self.states, self._seed = (
            self.battle.recorder.frames,
            self.battle.recorder.states,
            self._seed + 1,
        )
        self._insights, self._waited = [self.battle.insight()], 0
        self._decisions: list[deque[tuple[int, str]]] = [
            deque(maxlen=200) for _ in self.battle.characters
        ]
        for client, (index, hands) in self._seats.items():
            self._seat(client, index, hands)

    def _go_to(self, position: float) -> None:
        until = time.perf_counter() + _STEPPING_SECONDS
        while (
            len(self.frames) - 1 < position and not self.battle.over and time.perf_counter() < until
        ):
            self._step()
        super()._go_to(position)

    def _step(self) -> None:
        battle = self.battle
        record_step(self.notebook, battle, [battle.characters[index] for index in self._taken()])
        self._insights.append(battle.insight())
        for character in battle.deciders():
            if character.mind:
                self._decisions[character.index].append(
                    (len(self.frames) - 2, character.mind.explain())
                )
        if battle.over:
            self.winner = battle.winner
            self.score[-1 if battle.winner is None else battle.winner] += 1
            self._announce()

    def end(self) -> None:
        super().end()
        self.battle.close()

    def _again(self) -> None:
        self.battle.close()
        self._new_battle()
        self.position = 0
        for client in self.watchers:
            client.show(None)

    def _at_the_end(self) -> None:
        self._waited += 1
        if self._waited == 1:
            self.publish()
        elif self._waited * self.speed >= _INTERVAL * UPDATES_A_SECOND:
            self._again()
            self.publish()

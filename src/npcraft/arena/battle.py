"""One battle, step by step, on the kernel that training uses."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from npcraft.arena import engine
from npcraft.arena.behaviours import BEHAVIOURS, NO_BEHAVIOUR
from npcraft.arena.facts import FACT_TYPES
from npcraft.arena.insight import Insight, named_facts
from npcraft.arena.library import BrainLike, ScenarioLike, load_brain, load_scenario
from npcraft.arena.linking import EVENTS, link, with_members
from npcraft.arena.orders import Do, Move
from npcraft.arena.replay import Recorder, Replay
from npcraft.arena.scenario import Scenario
from npcraft.arena.teams import ORDERS
from npcraft.arena.world import NO_MIND, NOBODY, Attack
from npcraft.brains import Brain, Character
from npcraft.brains.instructions import EFFECT_COUNT, STARTED, STATE
from npcraft.chance import SEEDS
from npcraft.errors import InputError, whole_number
from npcraft.seeds import run_seed

Order: TypeAlias = str | Do | Move
Controller: TypeAlias = Brain | Order | Callable[["Fighter"], Order]

_BEHAVIOUR_NAMES = list(BEHAVIOURS)
_ATTACKS = {None: Attack.NONE, "melee": Attack.MELEE, "ranged": Attack.RANGED}


def line_up(brains: tuple[BrainLike, ...], scenario: Scenario) -> list[Brain]:
    """One brain for each team. With two given, each leads the teams on its side."""
    loaded, teams = [load_brain(brain) for brain in brains], len(scenario.teams)
    if len(loaded) not in (2, teams):
        raise InputError(
            f"give two brains, or one for each of the {teams} teams, not {len(loaded)}"
        )
    return loaded if len(loaded) == teams else [loaded[side] for side in scenario.sides]


class Battle:
    """With the same scenario, brains and seed, this is the battle that a batch plays."""

    def __init__(
        self,
        scenario: ScenarioLike,
        *brains: BrainLike,
        seed: int | None = None,
        record: bool = False,
    ) -> None:
        self.scenario = load_scenario(scenario)
        self.seed = run_seed(seed)
        self.brains = line_up(brains, self.scenario)
        self._linked = list(dict.fromkeys(self.brains))
        self._world = self.scenario.new_world(link(self._linked, list(self.scenario.zones)))
        self._callbacks: dict[Fighter, Callable[[Fighter], Order]] = {}
        engine.begin_battle(self._world, self.scenario.roster, self.seed % SEEDS)
        self.characters: tuple[Fighter, ...] = tuple(
            Fighter(self, index) for index in range(len(self._world.fighters))
        )
        for character in self.characters:
            character.controller = self.brains[character.team]
        self._recorder = Recorder(self.scenario, self.brains, self.seed) if record else None
        self._record()

    @property
    def _status(self) -> Any:
        return self._world.status[0]  # not kept, since a copy of a record leaves its array

    @property
    def time(self) -> float:
        """In seconds."""
        return float(self._status["now"])

    @property
    def over(self) -> bool:
        """One team stands alone, or none, or the time is up."""
        status = self._status
        return bool(status["teams_alive"] < 2 or status["step"] >= status["step_limit"])

    @property
    def winner(self) -> int | None:
        """The number of the team that stands alone; None until then, and in a draw."""
        standing = np.flatnonzero(self._world.teams["alive"])
        return int(standing[0]) if len(standing) == 1 else None

    def team(self, number: int) -> tuple["Fighter", ...]:
        """Its characters, the dead too."""
        team = self._world.teams[whole_number("team", number, 0, len(self.brains) - 1)]
        return self.characters[team["first"] : team["end"]]

    def score(self, team: int = 0) -> float:
        """A team's health, less that of all its enemies."""
        own = sum(character.health for character in self.team(team))
        return 2 * own - float(self._world.fighters["health"].sum())

    def step(self) -> None:
        """Advance by one time step. A battle that is over stays as it is."""
        if self.over:
            return
        # Everyone chooses from the same situation before any order is given.
        orders = [(who, ask(who)) for who, ask in list(self._callbacks.items()) if who.alive]
        for character, order in orders:
            character._obey(order, restart=False)
        engine.take_step(self._world)
        self._record()

    def run(self) -> int | None:
        """Play to the end, and return the winner."""
        while not self.over:
            self.step()
        return self.winner

    def replay(self) -> Replay:
        """The battle so far."""
        return self.recorder.replay(self.winner)

    @property
    def recorder(self) -> Recorder:
        """Its `frames` and `states` grow as the battle goes on."""
        if self._recorder is None:
            raise InputError("this battle was not recorded; start it with record=True")
        return self._recorder

    def insight(self) -> Insight:
        """Everyone's facts, target and path, as they are now."""
        return Insight(self._world)

    def deciders(self) -> list["Fighter"]:
        """The living whose brains began a behaviour anew in the last step."""
        began = (
            self._world.memories[: len(self.characters), STARTED] * self._world.fighters["health"]
        )
        return [self.characters[n] for n in np.flatnonzero(began) if self.characters[n].started]

    def switch(self, team: int, brain: Brain) -> None:
        """Give a team an edited brain. Characters keep their states, where those still exist."""
        members, old = self.team(team), self.brains[team]
        link([brain], list(self.scenario.zones))
        self.brains[team], self._world.teams["mind"][team] = brain, NO_MIND
        for character in (each for each in members if each.controller is old):
            saved, events = (
                character.mind.save() if character.mind else None,
                character._record["events"],
            )
            character.controller, character._record["events"] = brain, events
            if character.mind:
                character.mind._restore(saved)

    def close(self) -> None:
        """Let go of the characters, which refer back to it, so that its memory is freed at once."""
        self.characters, self._callbacks = (), {}

    def _record(self) -> None:
        if self._recorder is not None:
            memories = self._world.memories[: len(self.characters)]
            states = [character.state or "" for character in self.characters]
            speakers = np.flatnonzero(memories[:, EFFECT_COUNT]).tolist()
            speech = [(index, line) for index in speakers for line in self.characters[index].said]
            self._recorder.add(self._world.fighters, states, speech)

    def _wake(self, index: int, brain: Brain) -> None:
        if brain not in self._linked:
            # Brains that nobody uses any more are let go, so editing for hours costs no memory.
            users = {c: c.controller for c in self.characters if isinstance(c.controller, Brain)}
            teams = self._world.teams
            leaders = {
                n: self._linked[mind] for n, mind in enumerate(teams["mind"]) if mind != NO_MIND
            }
            linked = list(dict.fromkeys([brain, *users.values(), *leaders.values()]))
            minds, old = link(linked, list(self.scenario.zones)), self._world.memories
            for team, leader in leaders.items():
                teams["mind"][team] = linked.index(leader)
            memories = np.zeros((len(old), minds.templates.shape[1]))
            width = min(memories.shape[1], old.shape[1])
            memories[:, :width] = old[:, :width]
            for user, its_brain in users.items():
                user._record["mind"] = with_members(linked).index(its_brain.members or its_brain)
            self._linked = linked
            self._world = self._world._replace(minds=minds, memories=memories)
        engine.wake_fighter(self._world, index, self._linked.index(brain), self.seed % SEEDS)


class Fighter:
    """One character of a `Battle`, as it is now."""

    def __init__(self, battle: Battle, index: int) -> None:
        self.index = index
        self._battle = battle
        self._controller: Controller = Move()
        self.move: Move | None = None  # the latest raw move that it was told to make
        self.team = int(self._record["team"])

    def __repr__(self) -> str:
        return f"<Fighter {self.index} of team {self.team}: {self.health:g} health, {self.state}>"

    @property
    def _record(self) -> Any:
        return self._battle._world.fighters[self.index]

    @property
    def position(self) -> tuple[float, float]:
        return float(self._record["x"]), float(self._record["y"])

    @property
    def radius(self) -> float:
        return float(self._battle.scenario.roster[self.index]["radius"])

    @property
    def health(self) -> float:
        return float(self._record["health"])

    @property
    def alive(self) -> bool:
        return self.health > 0

    @property
    def enemy(self) -> "Fighter":
        """The one that the `enemy_` facts are about."""
        return self._battle.characters[int(self._record["enemy"])]

    @property
    def behaviour(self) -> str | None:
        """None under a raw `Move`, and before a brain's first decision."""
        number = self._record["behaviour"]
        return None if number == NO_BEHAVIOUR else _BEHAVIOUR_NAMES[number]

    @property
    def state(self) -> str | None:
        """The state of its brain or, without a brain, its behaviour."""
        if not isinstance(self._controller, Brain):
            return self.behaviour
        states = (self._controller.members or self._controller).program.states
        return states[int(self._battle._world.memories[self.index, STATE])] or None

    @property
    def mind(self) -> Character | None:
        """Its brain's character, to read: for `explain`, `variables` and `save`."""
        if not isinstance(self._controller, Brain):
            return None
        brain = self._controller.members or self._controller
        return Character(brain.wiring, self._battle._world.memories[self.index])

    @property
    def said(self) -> list[str]:
        """What its brain gave to the effect `say` in the last step."""
        effects = self.mind.effects if self.mind and self.alive else []
        return [" ".join(map(str, each.args)) for each in effects if each.name == "say"]

    @property
    def started(self) -> bool:
        """Whether its brain began a behaviour anew in the last step."""
        started = self._battle._world.memories[self.index, STARTED]
        return isinstance(self._controller, Brain) and bool(started)

    @property
    def facts(self) -> dict[str, float | bool | str]:
        """All that a brain could read in the next step."""
        values = np.empty((1, len(FACT_TYPES)))
        engine.read_facts(self._battle._world, self.index, values)
        world, zones = self._battle._world, self._battle.scenario.zones
        areas = int(world.areas[self._battle.scenario.grid.cells.number(self.position)])
        return {
            **named_facts(values[0].tolist()),
            "order": ORDERS[world.teams[self.team]["order"]],
            **{f"inside_{zone}": bool(areas >> bit & 1) for bit, zone in enumerate(zones)},
        }

    def can_reach(self, other: "Fighter") -> bool:
        """With its weapon, or without one with its melee attack."""
        return bool(math.dist(self.position, other.position) <= self._record["melee_range"])

    @property
    def gear(self) -> dict[str, str]:
        """The names of its `weapon` and `armour`."""
        return {
            kind: names[self._record[kind]]
            for kind, names in self._battle.scenario.armoury.names.items()
        }

    def equip(self, *, weapon: str | None = None, armour: str | None = None) -> None:
        """Change gear at once. Its cooldown runs on."""
        armoury, gear = self._battle.scenario.armoury, self.gear
        rows = (
            armoury.row("weapon", weapon or gear["weapon"]),
            armoury.row("armour", armour or gear["armour"]),
        )
        for name in (
            f"{kind}_{stat}"
            for kind in ("melee", "ranged")
            for stat in ("damage", "range", "cooldown", "accuracy")
        ):
            self._record[name] = self._battle.scenario.roster[self.index][name]
        engine.equip_fighter(self._battle._world, self.index, *rows)

    @property
    def events(self) -> list[str]:
        """What happened to it in the last step."""
        return [name for bit, name in enumerate(EVENTS) if self._record["events"] >> bit & 1]

    @property
    def controller(self) -> Controller:
        """A brain, which starts afresh; a standing order; or a function that gives orders."""
        return self._controller

    @controller.setter
    def controller(self, controller: Controller) -> None:
        if isinstance(controller, Brain):
            self._battle._wake(self.index, controller)
        else:
            self._obey(Move() if callable(controller) else controller, restart=True)
        self._battle._callbacks.pop(self, None)
        if callable(controller):
            self._battle._callbacks[self] = controller
        self._controller = controller

    def _obey(self, order: Order, *, restart: bool) -> None:
        record = self._record
        order = Do(order) if isinstance(order, str) else order
        if isinstance(order, Do):
            number = _BEHAVIOUR_NAMES.index(order.behaviour)
            record["restarted"] = restart or number != record["behaviour"]
            record["mind"], record["behaviour"] = NO_MIND, number
            record["first_argument"], record["second_argument"] = order.slots
        elif isinstance(order, Move):
            self.move = order
            record["order_target"] = NOBODY if order.target is None else self._enemy(order.target)
            length = max(math.hypot(order.x, order.y), 1.0)
            record["order_x"], record["order_y"] = order.x / length, order.y / length
            record["order_attack"] = _ATTACKS[order.attack]
            record["mind"], record["behaviour"] = NO_MIND, NO_BEHAVIOUR
        else:
            raise InputError(f"an order is a behaviour's name, a Do or a Move, not {order!r:.60}")

    def _enemy(self, target: int) -> int:
        characters = self._battle.characters
        if characters[whole_number("target", target, 0, len(characters) - 1)].team == self.team:
            raise InputError(f"character {target} is on the attacker's own team")
        return target

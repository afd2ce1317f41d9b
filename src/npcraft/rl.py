"""The arena for reinforcement learning: PettingZoo's parallel form, and Gymnasium's vector form.

An observation is a character's facts, and an action the place of a behaviour. A step's reward is
the health that a team took less what it lost, as a share of its own; and 1 or -1 at the end.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from npcraft.arena import load_brain, load_scenario
from npcraft.arena.facts import SITUATION, WARBAND_BEHAVIOURS
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.arena.parallel import RUNNING, TIMED_OUT, WON, ParallelBattles
from npcraft.chance import SEEDS
from npcraft.errors import InputError, missing_extra
from npcraft.jit import Array

with missing_extra("rl"):
    from gymnasium import spaces, vector
    from pettingzoo import ParallelEnv

__all__ = ["SITUATION", "ArenaEnv", "ArenaVectorEnv"]


class ArenaEnv(ParallelEnv):  # type: ignore[misc]
    """Every character is an agent or, `against` a brain, every one of the first team."""

    metadata = {"name": "npcraft_arena_v0", "render_modes": []}
    render_mode = None

    def __init__(
        self,
        scenario: ScenarioLike = "warband",
        *,
        against: BrainLike | None = None,
        facts: Sequence[str] = SITUATION,
        behaviours: Sequence[str] = WARBAND_BEHAVIOURS,
    ) -> None:
        setting, opponent = load_scenario(scenario), load_brain(against) if against else None
        self.facts, self.behaviours = list(facts), list(behaviours)
        self._battles = ParallelBattles(setting, opponent, 1, facts, behaviours)
        self._teams = setting.roster["team"].tolist()
        self.possible_agents = [f"character_{index}" for index in range(self._battles.led)]
        self.agents: list[str] = []
        self._places = {agent: index for index, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: _facts_space(len(facts)) for agent in self._places}
        self.action_spaces = {agent: spaces.Discrete(len(behaviours)) for agent in self._places}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self._battles.reset(self._rng.integers(SEEDS, size=1))
        self.agents = [a for a, index in self._places.items() if self._battles.desk.alive[0, index]]
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: dict[str, int]) -> tuple[Any, Any, Any, Any, Any]:
        if not self.agents:
            return {}, {}, {}, {}, {}
        for agent in (agent for agent in self.agents if agent not in actions):
            raise InputError(f"there is no action for {agent}, which is still in play")
        self._battles.step(
            np.array([[actions[a] if a in self.agents else 0 for a in self._places]])
        )
        desk, acted = self._battles.desk, {agent: self._places[agent] for agent in self.agents}
        ending, observations = desk.endings[0], self._observations()
        decided = ending not in (RUNNING, TIMED_OUT)
        ended = {agent: decided or not desk.alive[0, index] for agent, index in acted.items()}
        cut = {agent: bool(ending == TIMED_OUT) and not ended[agent] for agent in acted}
        rewards = {
            agent: float(desk.rewards[0, self._teams[index]]) for agent, index in acted.items()
        }
        self.agents = [agent for agent in acted if not (ended[agent] or cut[agent])]
        return observations, rewards, ended, cut, {agent: {} for agent in acted}

    def _observations(self) -> dict[str, Array]:
        rows = self._battles.desk.observations[0].copy()
        return {agent: rows[self._places[agent]] for agent in self.agents}


class ArenaVectorEnv(vector.VectorEnv):  # type: ignore[misc]
    """Each environment is the whole first team. The dead have rows of 0, and do not act."""

    metadata = {"autoreset_mode": vector.AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        scenario: ScenarioLike = "warband",
        *,
        against: BrainLike = "rules",
        facts: Sequence[str] = SITUATION,
        behaviours: Sequence[str] = WARBAND_BEHAVIOURS,
    ) -> None:
        self.num_envs, self.facts, self.behaviours = num_envs, list(facts), list(behaviours)
        self._battles = ParallelBattles(
            load_scenario(scenario), load_brain(against), num_envs, facts, behaviours
        )
        self.single_observation_space = _facts_space(self._battles.led, len(facts))
        self.single_action_space = spaces.MultiDiscrete([len(behaviours)] * self._battles.led)
        self.observation_space = vector.utils.batch_space(self.single_observation_space, num_envs)
        self.action_space = vector.utils.batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._battles.reset(self.np_random.integers(SEEDS, size=self.num_envs))
        return self._battles.desk.observations.copy(), self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        self._battles.step(actions)
        desk = self._battles.desk
        cut = desk.endings == TIMED_OUT
        return (
            desk.observations.copy(),
            desk.rewards[:, 0].copy(),
            (desk.endings != RUNNING) & ~cut,
            cut,
            self._info(),
        )

    def _info(self) -> dict[str, Any]:
        desk, everywhere = self._battles.desk, np.ones(self.num_envs, bool)
        return {
            "alive": desk.alive.copy(),
            "_alive": everywhere,
            "won": desk.endings == WON,
            "_won": everywhere,
        }


def _facts_space(*shape: int) -> Any:
    return spaces.Box(0, np.finfo(np.float32).max, shape, np.float32)

"""Plays batches of battles on threads."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from types import TracebackType
from typing import Self

import numpy as np

from npcraft.arena import engine
from npcraft.arena.battle import Battle
from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.linking import link
from npcraft.arena.scenario import Scenario
from npcraft.arena.world import World
from npcraft.brains import Brain, Cast, Subject
from npcraft.brains.games import DRAW, LOSS, WIN, Batch, Decision, Outcomes
from npcraft.chance import SEEDS
from npcraft.errors import InputError
from npcraft.jit import Array
from npcraft.threads import worker_count


class Arena:
    """The `Game` of one scenario. A batch's brain leads the first team; its opponent, the rest."""

    def __init__(self, scenario: Scenario, *, workers: int | None = None) -> None:
        self.scenario = scenario
        self.workers = worker_count(workers)
        self._pool = ThreadPoolExecutor(self.workers, "npcraft-arena")
        self._linked: tuple[Brain, ...] = ()
        self._worlds: list[World] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._pool.shutdown()

    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        rivals = 1 + _indices("opponent", batch.opponent, len(batch.opponents))
        minds = rivals[:, None] * self.scenario.sides
        brains = (team_brain(batch.brain), *batch.opponents)
        played = self.fight(brains, minds, batch.seeds, batch.vectors, batch.candidate)
        seconds = played.behaviour_steps[:, 0] / self.scenario.steps_per_second
        return Outcomes(
            scores=scores(played.tallies)[:, 0],
            results=results(played.tallies)[:, 0],
            behaviour_seconds=dict(zip(BEHAVIOURS, seconds.T, strict=True)),
            decisions=list(self._decisions(batch)) if decisions else None,
        )

    def fight(
        self, brains: Sequence[Brain], minds: Array, seeds: Array, vectors: Array, candidates: Array
    ) -> engine.Fixtures:
        """Play battle `i` with `brains[minds[i, team]]`, the first on `vectors[candidates[i]]`."""
        count, teams, layout = len(seeds), len(self.scenario.teams), brains[0].layout
        if np.shape(minds) != (count, teams) or np.shape(candidates) != (count,):
            raise InputError("a batch needs a candidate and an opponent for each seed")
        if np.ndim(vectors) != 2 or np.shape(vectors)[1] != len(layout):
            raise InputError(f"vectors must be rows of {len(layout)} numbers")
        fixtures = engine.Fixtures(
            seeds=np.array(seeds, np.int64) % SEEDS,
            minds=_indices("brain", minds, len(brains)),
            candidates=_indices("candidate", candidates, len(vectors)),
            vectors=np.array(vectors, np.float64, order="C"),
            registers=layout.registers,
            tallies=np.zeros((count, teams), engine.TALLY),
            behaviour_steps=np.zeros((count, teams, len(BEHAVIOURS)), np.int64),
        )
        if tuple(brains) != self._linked:
            self._worlds = [
                self.scenario.new_world(link(brains, list(self.scenario.zones)))
                for _ in range(self.workers)
            ]
            self._linked = tuple(brains)
        self._share_out(fixtures)
        return fixtures

    def _share_out(self, fixtures: engine.Fixtures) -> None:
        roster, worlds = self.scenario.roster, self._worlds
        engine.play(worlds[0], roster, fixtures, 0, 0)  # compile here, where Ctrl-C is heard
        shares = iter(_shrinking_shares(len(fixtures.seeds), self.workers))

        def work(world: World) -> None:
            for first, end in shares:
                engine.play(world, roster, fixtures, first, end)

        try:
            for task in [self._pool.submit(work, world) for world in worlds]:
                task.result()
        except BaseException:
            for world in worlds:
                world.status["cancelled"] = True
            self._linked = ()
            raise

    def _decisions(self, batch: Batch) -> Iterator[list[Decision]]:
        for row, opponent, seed in zip(batch.candidate, batch.opponent, batch.seeds, strict=True):
            brain = team_brain(batch.brain)
            if not brain.random_odds:
                brain = brain.with_vector(batch.vectors[row], rounded=False)
            battle = Battle(self.scenario, brain, batch.opponents[opponent], seed=int(seed))
            made: list[Decision] = []
            while not battle.over:
                time, living = battle.time, [c for c in battle.team(0) if c.alive]
                battle.step()
                made += [
                    Decision(time, c.index, str(c.state), str(c.behaviour))
                    for c in living
                    if c.started
                ]
            yield made


def team_brain(subject: Subject) -> Brain:
    """Refuses a cast."""
    if isinstance(subject, Cast):
        raise InputError(
            f"a team in the arena has one brain, so the cast {subject.name} cannot play there; "
            "name one brain, or your own game with --game or --command"
        )
    return subject


def _indices(what: str, given: Array, count: int) -> Array:
    indices = np.array(given, np.int64, order="C")
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        raise InputError(f"every {what} in a batch must be a number from 0 to {count - 1}")
    return indices


def _shrinking_shares(count: int, workers: int) -> list[tuple[int, int]]:
    """Large shares first and small ones last, so that all workers finish together."""
    shares, first = [], 0
    while first < count:
        size = count if workers == 1 else max(1, (count - first) // (2 * workers))
        shares.append((first, first + size))
        first += size
    return shares


def scores(tallies: Array) -> Array:
    """Each team's health, less that of all its enemies."""
    return np.array(2 * tallies["health"] - tallies["health"].sum(axis=-1, keepdims=True))


def results(tallies: Array) -> Array:
    """A team wins by standing alone, and loses by falling while another stands."""
    standing = tallies["alive"] > 0
    enemy_stands = standing.sum(axis=-1, keepdims=True) > standing
    return np.where(standing == enemy_stands, DRAW, np.where(standing, WIN, LOSS))

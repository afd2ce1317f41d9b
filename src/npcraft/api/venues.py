"""Where a trainer's battles are played: the arena or a user's game, here or on a cluster."""

import functools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, TypedDict

from npcraft.arena import Arena, Scenario, load_brain, load_scenario
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.arena.linking import link
from npcraft.brains import Brain
from npcraft.brains.games import Game
from npcraft.errors import InputError
from npcraft.files import PathLike
from npcraft.hosts import GameError, GameSpec, OwnGame, Play
from npcraft.hosts.cluster import ClusterGame, Recipe, shipped_game
from npcraft.threads import worker_count
from npcraft.training import Run

Opponents: TypeAlias = BrainLike | Sequence[BrainLike]


class VenueOptions(TypedDict, total=False):
    against: Opponents | None
    scenario: ScenarioLike | None
    workers: int | None
    scheduler: str | None
    timeout: float | None
    ship: Sequence[PathLike] | None


class Venue:
    def __init__(
        self,
        play: Play | None,
        *,
        against: Opponents | None = None,
        scenario: ScenarioLike | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        timeout: float | None = None,
        ship: Sequence[PathLike] | None = None,
    ) -> None:
        if play is not None and scenario is not None:
            raise InputError(
                "a scenario belongs to the arena, and cannot be used with your own game"
            )
        self.place: GameSpec | Scenario = (
            load_scenario("skirmish" if scenario is None else scenario)
            if play is None
            else GameSpec.of(play, 60 if timeout is None else timeout)
        )
        self.is_arena = play is None
        default: Opponents = ["veteran"] if play is None else []
        self.opponents = load_opponents(default if against is None else against)
        if self.is_arena and not self.opponents:
            raise InputError("name at least one opponent")
        self._workers, self._scheduler, self._ship = worker_count(workers), scheduler, ship or ()

    @property
    def description(self) -> str:
        names = ", ".join(opponent.name for opponent in self.opponents)
        return f"Against {names} in {self.place.name}" if names else f"In {self.place.name}"

    @contextmanager
    def open(self, brain: Brain) -> Iterator[Game]:
        """Refuses a brain or opponents that the game cannot take."""
        recipe: Recipe
        if isinstance(self.place, Scenario):
            link([brain, *self.opponents], list(self.place.zones))
            if self._scheduler is None:
                with Arena(self.place, workers=self._workers) as arena:
                    yield arena
                return
            recipe = functools.partial(Arena, self.place, workers=1)
        else:
            with OwnGame(self.place, 1 if self._scheduler else self._workers) as game:
                game.check_opponents(bool(self.opponents))
                if self._scheduler is None:
                    yield game
                    return
            files = self.place.files(game.abilities["modules"], self._ship)
            recipe = functools.partial(shipped_game, self.place, files)
        with ClusterGame(self._scheduler, recipe) as cluster:
            yield cluster


def load_opponents(against: Opponents) -> tuple[Brain, ...]:
    if isinstance(against, Sequence) and not isinstance(against, str):
        return tuple(map(load_brain, against))
    return (load_brain(against),)


@contextmanager
def keeping_evidence(folder: Path | None, run: Run | None = None) -> Iterator[None]:
    """When a user's game fails, save the brains that repeat it, and a run that has no folder."""
    try:
        yield
    except GameError as error:
        home = folder or Path(tempfile.mkdtemp(prefix="npcraft-"))
        error.brain_file = _saved(error.brain, home, f"failed-{error.seed}")
        lines = [f"To repeat it, play seed {error.seed} with the brain {error.brain_file}"]
        if error.opponent is not None:
            lines[0] += f" against {_saved(error.opponent, home, f'failed-{error.seed}-opponent')}"
        if run is not None:
            if folder is None:
                run.copy_to(home)
            lines.append(f"The run so far is kept in {home}; mend the game, and resume it.")
        error.args = ("\n".join([str(error), *lines]),)
        raise


def _saved(brain: Brain, folder: Path, stem: str) -> Path:
    while (path := folder / f"{stem}.yaml").exists():
        if path.read_bytes() == brain.text.encode():
            return path
        stem += "-again"
    return brain.save(path)

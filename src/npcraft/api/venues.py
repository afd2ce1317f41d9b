"""Where a trainer's battles are played: the arena or a user's game, here or on a cluster."""

import functools
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, TypedDict

from npcraft.arena import Arena, Scenario, load_brain, load_scenario
from npcraft.arena.game import team_brain
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.arena.linking import link
from npcraft.brains import Brain, Cast, Subject
from npcraft.brains.cast import check_roles
from npcraft.brains.games import Game
from npcraft.errors import InputError
from npcraft.files import PathLike
from npcraft.hosts import GameError, GameSpec, OwnGame, Play
from npcraft.hosts.cluster import ClusterGame, Recipe, shipped_game
from npcraft.threads import worker_count
from npcraft.training import Run

Opponents: TypeAlias = BrainLike | Sequence[BrainLike]
SubjectLike: TypeAlias = BrainLike | Cast | Sequence[BrainLike] | Mapping[str, BrainLike]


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
    def open(self, brain: Subject) -> Iterator[Game]:
        """Refuses a brain or opponents that the game cannot take."""
        recipe: Recipe
        if isinstance(self.place, Scenario):
            link([team_brain(brain), *self.opponents], list(self.place.zones))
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


def load_subject(source: SubjectLike) -> Subject:
    """One brain, or a cast: a list, a mapping by role, "A+B", or a folder of `ROLE.yaml` files.

    A list of one is that brain. In a list, "ROLE=FILE" gives a brain its role.
    """
    if isinstance(source, Brain | Cast):
        return source
    if isinstance(source, Mapping):
        return Cast({role: load_brain(brain) for role, brain in source.items()})
    if isinstance(source, Sequence) and not isinstance(source, str):
        return load_subject(source[0]) if len(source) == 1 else _cast_of(source)
    if isinstance(source, str) and not os.path.exists(source) and re.search("[+=]", source):
        return _cast_of(source.split("+"))
    if isinstance(source, str | os.PathLike) and len(files := _brain_files(source)) > 1:
        return Cast({file.stem: Brain.read(file) for file in files}, Path(source).resolve().name)
    return load_brain(source)


def _brain_files(folder: PathLike) -> list[Path]:
    return sorted(Path(folder).glob("*.yaml"))


def _cast_of(sources: Sequence[BrainLike]) -> Cast:
    pairs = []
    for source in sources:
        if isinstance(source, str) and "=" in source and not os.path.exists(source):
            role, _, file = source.partition("=")
            pairs.append((role, load_brain(file)))
        else:
            brain = load_brain(source)
            pairs.append((brain.name, brain))
    check_roles([role for role, _ in pairs])
    return Cast(dict(pairs))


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
        what = "the brains in" if isinstance(error.brain, Cast) else "the brain"
        lines = [f"To repeat it, play seed {error.seed} with {what} {error.brain_file}"]
        if error.opponent is not None:
            lines[0] += f" against {_saved(error.opponent, home, f'failed-{error.seed}-opponent')}"
        if run is not None:
            if folder is None:
                run.copy_to(home)
            lines.append(f"The run so far is kept in {home}; mend the game, and resume it.")
        error.args = ("\n".join([str(error), *lines]),)
        raise


def _saved(subject: Subject, folder: Path, stem: str) -> Path:
    """A file, or for a cast a folder. One that is there already is used if it is the same."""
    suffix = "" if isinstance(subject, Cast) else ".yaml"
    while (path := folder / f"{stem}{suffix}").exists():
        if _holds(path, subject):
            return path
        stem += "-again"
    return subject.save(path)


def _holds(path: Path, subject: Subject) -> bool:
    if isinstance(subject, Cast):
        return all(_holds(path / f"{role}.yaml", brain) for role, brain in subject.brains.items())
    return path.is_file() and path.read_bytes() == subject.text.encode()

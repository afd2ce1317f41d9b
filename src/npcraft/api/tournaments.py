"""`npcraft.tournament`."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from npcraft.api.series import (
    Series,
    arena_brain,
    open_series,
    opponent_brain,
    refuse_in_arena,
    refuse_in_own_game,
    takes_opponent,
)
from npcraft.api.venues import Opponents, SubjectLike, Venue, load_subject
from npcraft.arena import Arena, Scenario, load_scenario
from npcraft.arena.game import results, scores
from npcraft.arena.library import ScenarioLike
from npcraft.brains import Brain, Cast, Subject
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike, refuse_existing, write_text
from npcraft.hosts import Play
from npcraft.jit import Array
from npcraft.results.ratings import Tournament, rank, rank_alone, tournament_report
from npcraft.seeds import Purpose, battle_seeds, run_seed

MOST_BRAINS, MOST_BATTLES = 64, 40_000_000

Progress = Callable[[int, int], None]  # battles played, and in all
Meeting = tuple[int, int, Array, Array]  # two brains, with results and scores by seed and side


def tournament(
    *brains: SubjectLike,
    play: Play | None = None,
    pairs: bool | None = None,
    against: Opponents | None = None,
    scenario: ScenarioLike | None = None,
    battles: int = 1_000,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    ship: Sequence[PathLike] | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: Progress | None = None,
) -> Tournament:
    """Each pair plays `battles`: half as many seeds, from both sides. `out` gets a page.

    If your own `play` takes no opponent, or all play `against` the same ones, each brain or cast
    plays the same `battles`, and beats those that score less. `pairs` chooses the way.
    """
    count = whole_number("the number of brains", len(brains), 2, MOST_BRAINS)
    battles = whole_number("battles", battles, 2, 2 * MOST_BATTLES // count**2)
    seed, report = run_seed(seed), on_progress or (lambda *_: None)
    if out is not None:
        refuse_existing(out, overwrite=overwrite)
    if play is None:
        refuse_in_arena(against=against, scheduler=scheduler, timeout=timeout, ship=ship)
        refuse_in_arena(alone=True if pairs is False else None)
        setting = load_scenario("skirmish" if scenario is None else scenario)
        result = _in_arena(setting, list(map(arena_brain, brains)), battles, seed, workers, report)
    else:
        refuse_in_own_game(scenario=scenario)
        venue = Venue(
            play, against=against, workers=workers, scheduler=scheduler, timeout=timeout, ship=ship
        )
        subjects = list(map(load_subject, brains))
        if pairs and venue.opponents:
            raise InputError("give --pairs or --against, not both")
        if pairs is None and not venue.opponents:
            can_meet = not any(isinstance(subject, Cast) for subject in subjects)
            first_seed = _seeds(seed, 1)[0]
            pairs = can_meet and takes_opponent(venue, subjects[0], first_seed, if_optional=True)
        result = (_in_pairs if pairs else _alone)(venue, subjects, battles, seed, report)
    if out is not None:
        write_text(out, tournament_report(result), overwrite=overwrite)
    return result


def _in_arena(
    setting: Scenario,
    brains: list[Brain],
    battles: int,
    seed: int,
    workers: int | None,
    report: Progress,
) -> Tournament:
    if len(setting.teams) != 2:
        raise InputError("a tournament needs a scenario with two teams", file=setting.file)
    seeds = _seeds(seed, (battles + 1) // 2)
    pairs, each = list(itertools.permutations(range(len(brains)), 2)), len(seeds)

    def meetings(arena: Arena) -> Iterator[Meeting]:
        for done, (i, j) in enumerate(pairs, 1):
            minds, vectors = np.tile([i, j], (each, 1)), brains[0].vector[None]
            tallies = arena.fight(brains, minds, seeds, vectors, np.zeros(each, int)).tallies
            yield i, j, results(tallies), scores(tallies)
            report(done * each, len(pairs) * each)

    with Arena(setting, workers=workers) as arena:
        return _rank_meetings(brains, meetings(arena), each, setting.name, seed)


def _in_pairs(
    venue: Venue, subjects: list[Subject], battles: int, seed: int, report: Progress
) -> Tournament:
    venue.opponents = brains = tuple(map(opponent_brain, subjects))
    seeds = _seeds(seed, (battles + 1) // 2)
    total = len(brains) * (len(brains) - 1) * len(seeds)

    def meetings(series: Series) -> Iterator[Meeting]:
        for i, brain in enumerate(brains):
            others = [j for j in range(len(brains)) if j != i]
            scored = _scores(series, brain, tuple(brains[j] for j in others), seeds)
            for j, own in zip(others, scored.reshape(len(seeds), -1).T, strict=True):
                both = np.column_stack([own, -own])
                yield i, j, np.sign(both), both

    with open_series(venue, brains[0], lambda done: report(done, total)) as series:
        return _rank_meetings(brains, meetings(series), len(seeds), venue.place.name, seed)


def _alone(
    venue: Venue, subjects: list[Subject], battles: int, seed: int, report: Progress
) -> Tournament:
    turns = max(1, len(venue.opponents))
    seeds = _seeds(seed, (battles + turns - 1) // turns)
    total = len(subjects) * len(seeds) * turns
    with open_series(venue, subjects[0], lambda done: report(done, total)) as series:
        scored = np.array([_scores(series, each, venue.opponents, seeds) for each in subjects])
    by_seed = scored.reshape(len(subjects), len(seeds), turns)
    return rank_alone(_names(subjects), by_seed, venue.place.name, seed)


def _seeds(seed: int, count: int) -> Array:
    return battle_seeds(seed, Purpose.MEASURING, 0, count)


def _scores(series: Series, subject: Subject, opponents: tuple[Brain, ...], seeds: Array) -> Array:
    return np.concatenate([played.scores for _, played in series.play(subject, opponents, seeds)])


def _rank_meetings(
    brains: Sequence[Brain], meetings: Iterator[Meeting], seeds: int, place: str, seed: int
) -> Tournament:
    shape = len(brains), len(brains), seeds, 2
    outcomes, margins = np.zeros(shape, np.int8), np.zeros(shape, np.float32)
    for i, j, ended, scored in meetings:
        outcomes[i, j, :, 0], outcomes[j, i, :, 1] = ended.T
        margins[i, j, :, 0], margins[j, i, :, 1] = scored.T
    return rank(_names(brains), outcomes, margins, place, seed)


def _names(subjects: Sequence[Subject]) -> list[str]:
    """Those that are alike are told apart by their files, and by their places in the list."""
    names = [subject.name for subject in subjects]
    files = [Path(subject.file) for subject in subjects]
    return [
        f"{name} ({file.parent.name}/{file.name}, {place})" if names.count(name) > 1 else name
        for place, (name, file) in enumerate(zip(names, files, strict=True), 1)
    ]

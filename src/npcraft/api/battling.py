"""`npcraft.battle` and `npcraft.save_replay`."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from npcraft.api.series import (
    MOST_IN_A_SERIES,
    arena_brain,
    open_series,
    opponent_brain,
    refuse_in_arena,
    refuse_in_own_game,
)
from npcraft.api.venues import SubjectLike, Venue, load_subject
from npcraft.arena import Arena, Battle, Replay, Scenario, load_scenario
from npcraft.arena.battle import line_up
from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.engine import Fixtures
from npcraft.arena.game import results, scores
from npcraft.arena.library import ScenarioLike
from npcraft.brains import Brain, Subject, shares_of_time
from npcraft.brains.games import Outcomes
from npcraft.brains.kinds.profile import COUNTED, SLOTS
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike, drafting, refuse_existing, write_text
from npcraft.hosts import Play
from npcraft.jit import Array
from npcraft.results import Tally, as_text_cell, csv_text, replay_page
from npcraft.results.learning import Learner, learning_report
from npcraft.seeds import MOST_BATTLES, Purpose, battle_seeds, run_seed

_BATCH = 80_000  # characters' battles at a time; memory does not grow beyond one batch
_SAMPLES = 150  # of each profile, for a report
_COLUMNS = (
    "battle",
    "seed",
    "team",
    "brain",
    "result",
    "score",
    "survivors",
    "seconds",
    "won",
    *(
        f"{n}{s}"
        for n in ("kills", "damage_dealt", "losses", "damage_taken")
        for s in ("", "_share")
    ),
)
_OWN_COLUMNS = ("battle", "seed", "brain", "result", "score", "won")
_RESULT_NAMES = np.array(["draw", "win", "loss"])


@dataclass(frozen=True, kw_only=True)
class Match(Tally):
    """A series of battles, seen from the first brain's side."""

    brains: tuple[str, ...]
    scenario: str  # or the name of a user's game
    seed: int
    agent_steps: int | None  # only the arena counts them
    seconds: float  # spent on playing, without loading, compiling or writing
    shares: dict[str, float]  # of its time in each behaviour; empty if the game does not tell


def battle(
    *brains: SubjectLike,
    play: Play | None = None,
    scenario: ScenarioLike | None = None,
    battles: int = 1_000,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    ship: Sequence[PathLike] | None = None,
    csv: PathLike | None = None,
    replay: PathLike | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> Match:
    """Play two brains against each other, or one for each team. Sides are never swapped.

    `csv` gets a row for each team and battle, and `replay` the first battle. `report` is a page
    on what characters with profiles learnt in that battle. In your own `play`, give one brain or
    cast, and then its opponent if the game takes one.
    """
    seed = run_seed(seed)
    if play is not None:
        refuse_in_own_game(scenario=scenario, replay=replay, report=report)
        if not 1 <= len(brains) <= 2:
            raise InputError(
                "in your own game, give one brain, or one and its opponent; "
                "write a cast as A+B, and compare more brains with tournament"
            )
        subject, against = load_subject(brains[0]), list(map(opponent_brain, brains[1:]))
        venue = Venue(
            play, against=against, workers=workers, scheduler=scheduler, timeout=timeout, ship=ship
        )
        return _in_own_game(venue, subject, battles, seed, csv, overwrite, on_progress)
    refuse_in_arena(scheduler=scheduler, timeout=timeout, ship=ship)
    setting = load_scenario("skirmish" if scenario is None else scenario)
    leaders = line_up(tuple(map(arena_brain, brains)), setting)
    battles = whole_number("battles", battles, 1, MOST_BATTLES)
    outputs = [Path(path).resolve() for path in (csv, replay, report) if path is not None]
    if len(set(outputs)) < len(outputs):
        raise InputError(
            "the table, the replay and the report each need a file of their own", file=csv
        )
    for path in outputs:
        refuse_existing(path, overwrite=overwrite)
    variables = (name for b in leaders for name in (b.members or b).program.variables)
    if report is not None and not any(name.startswith(SLOTS) for name in variables):
        raise InputError("a report shows what profiles learn, and these brains have none")
    tally, agent_steps, seconds, steps = Tally(), 0, 0.0, np.zeros(len(BEHAVIOURS))
    with (
        _table(csv, _COLUMNS, BEHAVIOURS, overwrite) as write,
        Arena(setting, workers=workers) as arena,
    ):
        _fight(arena, leaders, seed, 0, 0)
        size = max(_BATCH // len(setting.roster), 8) * arena.workers
        for first in range(0, battles, size):
            started = time.perf_counter()
            played = _fight(arena, leaders, seed, first, min(size, battles - first))
            seconds += time.perf_counter() - started
            tally += Tally.of(results(played.tallies)[:, 0], scores(played.tallies)[:, 0])
            agent_steps += int(played.tallies["agent_steps"][:, 0].sum())
            steps += played.behaviour_steps[:, 0].sum(axis=0)
            if write:
                write(_rows(setting, leaders, first, played))
            if on_progress:
                on_progress(tally.battles)
    first_seed = int(battle_seeds(seed, Purpose.MEASURING, 0, 1)[0])
    if report is not None:
        learning = _learning(Battle(setting, *leaders, seed=first_seed, record=True))
        write_text(report, learning, overwrite=overwrite)
    if replay is not None:
        shown = Battle(setting, *leaders, seed=first_seed, record=True)
        shown.run()
        save_replay(shown.replay(), replay, overwrite=overwrite)
    return Match(
        **vars(tally),
        brains=tuple(brain.name for brain in leaders),
        scenario=setting.name,
        seed=seed,
        agent_steps=agent_steps,
        seconds=seconds,
        shares=shares_of_time(leaders[0], dict(zip(BEHAVIOURS, steps, strict=True))),
    )


def save_replay(replay: Replay, path: PathLike, *, overwrite: bool = False) -> Path:
    """As a page that plays the battle if the name ends in `.html`; otherwise as JSON."""
    if Path(path).suffix.lower() in (".html", ".htm"):
        return write_text(path, replay_page(replay.model_dump()), overwrite=overwrite)
    return replay.save(path, overwrite=overwrite)


def _in_own_game(
    venue: Venue,
    subject: Subject,
    battles: int,
    seed: int,
    csv: PathLike | None,
    overwrite: bool,
    on_progress: Callable[[int], None] | None,
) -> Match:
    battles = whole_number("battles", battles, 1, MOST_IN_A_SERIES)
    seeds = battle_seeds(seed, Purpose.MEASURING, 0, battles)
    tally, spent = Tally(), dict.fromkeys((subject.members or subject).behaviours, 0.0)
    with (
        _table(csv, _OWN_COLUMNS, spent, overwrite) as write,
        open_series(venue, subject, on_progress) as series,
    ):
        for first, played in series.play(subject, venue.opponents, seeds):
            tally += Tally.of(played.results, played.scores)
            for name, seconds in played.behaviour_seconds.items():
                spent[name] += seconds.sum()
            if write:
                write(_own_rows(subject, first, seeds, played))
    return Match(
        **vars(tally),
        brains=tuple(each.name for each in (subject, *venue.opponents)),
        scenario=venue.place.name,
        seed=seed,
        agent_steps=None,
        seconds=series.seconds,
        shares=shares_of_time(subject, spent) if any(spent.values()) else {},
    )


@contextmanager
def _table(
    path: PathLike | None, columns: Sequence[str], behaviours: Iterable[str], overwrite: bool
) -> Iterator[Callable[[Iterable[Iterable[object]]], int] | None]:
    """Yield a function that writes rows, if there is a path."""
    if path is None:
        yield None
        return
    with (
        drafting(path, overwrite=overwrite) as draft,
        draft.open("w", encoding="utf-8", newline="") as table,
    ):
        table.write(csv_text([[*columns, *(f"share_{name}" for name in behaviours)]]))
        yield lambda rows: table.write(csv_text(rows))


def _own_rows(
    subject: Subject, first: int, seeds: Array, played: Outcomes
) -> Iterator[tuple[object, ...]]:
    name = as_text_cell(subject.name)
    for at, (result, score) in enumerate(zip(played.results, played.scores, strict=True)):
        spent = {behaviour: each[at] for behaviour, each in played.behaviour_seconds.items()}
        shares = (round(share, 4) for share in shares_of_time(subject, spent).values())
        battle = first + at
        yield battle, seeds[battle], name, _RESULT_NAMES[result], score, int(result == 1), *shares


def _learning(shown: Battle) -> str:
    times, samples = [], []
    every = max(1, round(shown.scenario.time_limit * shown.scenario.steps_per_second) // _SAMPLES)
    for step in itertools.count():
        shown.step()
        if step % every == 0 or shown.over:
            times.append(shown.time)
            samples.append([each.mind.variables if each.mind else {} for each in shown.characters])
        if shown.over:
            break
    learners = []
    for character, history in zip(shown.characters, zip(*samples, strict=True), strict=True):
        slots, counts = (
            {
                n.removeprefix(start): np.array([at[n] for at in history])
                for n in history[0]
                if n.startswith(start)
            }
            for start in (SLOTS, COUNTED)
        )
        if slots:
            total = np.maximum(np.sum(list(slots.values()), axis=0), 1)
            shares = {name: own / total for name, own in slots.items()}
            learners.append(Learner(shown.brains[character.team].name, shares, counts))
    return learning_report(np.array(times), learners, shown.replay().model_dump())


def _fight(arena: Arena, leaders: Sequence[Brain], seed: int, first: int, count: int) -> Fixtures:
    minds = np.tile(np.arange(len(leaders)), (count, 1))
    seeds = battle_seeds(seed, Purpose.MEASURING, first, count)
    return arena.fight(leaders, minds, seeds, leaders[0].vector[None], np.zeros(count, int))


def _rows(
    scenario: Scenario, leaders: Sequence[Brain], first: int, played: Fixtures
) -> Iterator[tuple[object, ...]]:
    tallies, steps = played.tallies, played.behaviour_steps
    shares = steps / steps.sum(axis=-1, keepdims=True)
    size, health = tallies["size"], tallies["full_health"]
    counts = [
        (tallies["kills"], size.sum(axis=1, keepdims=True) - size),
        (tallies["dealt"], health.sum(axis=1, keepdims=True) - health),
        (size - tallies["alive"], size),
        (tallies["taken"], health),
    ]
    columns = np.broadcast_arrays(
        first + np.arange(len(tallies))[:, None],
        played.seeds[:, None],
        np.array([as_text_cell(name) for name in scenario.teams], dtype=object),
        np.array([as_text_cell(brain.name) for brain in leaders], dtype=object),
        _RESULT_NAMES[results(tallies)],
        scores(tallies).round(4),
        tallies["alive"],
        (tallies["steps"] / scenario.steps_per_second).round(4),
        (results(tallies) == 1).astype(int),
        *(
            column
            for count, whole in counts
            for column in (count.round(4), (count / whole).round(4))
        ),
        *np.moveaxis(shares.round(4), -1, 0),
    )
    return zip(*(column.ravel().tolist() for column in columns), strict=True)

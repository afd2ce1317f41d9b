"""`npcraft.battle` and `npcraft.save_replay`."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from npcraft.arena import Arena, Battle, Replay, Scenario, load_scenario
from npcraft.arena.battle import line_up
from npcraft.arena.behaviours import BEHAVIOURS
from npcraft.arena.engine import Fixtures
from npcraft.arena.game import results, scores
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.brains import Brain
from npcraft.brains.kinds.profile import COUNTED, SLOTS
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike, drafting, refuse_existing, write_text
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
_RESULT_NAMES = np.array(["draw", "win", "loss"])


@dataclass(frozen=True, kw_only=True)
class Match(Tally):
    """A series of battles, seen from the first brain's side."""

    brains: tuple[str, ...]
    scenario: str
    seed: int
    agent_steps: int
    seconds: float  # spent on playing, without loading, compiling or writing


def battle(
    *brains: BrainLike,
    scenario: ScenarioLike = "skirmish",
    battles: int = 1_000,
    seed: int | None = None,
    workers: int | None = None,
    csv: PathLike | None = None,
    replay: PathLike | None = None,
    report: PathLike | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> Match:
    """Play two brains against each other, or one for each team. Sides are never swapped.

    `csv` gets a row for each team and battle, and `replay` the first battle. `report` is a page
    on what characters with profiles learnt in that battle.
    """
    setting, seed = load_scenario(scenario), run_seed(seed)
    leaders = line_up(brains, setting)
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
    tally, agent_steps, seconds = Tally(), 0, 0.0
    with ExitStack() as stack:
        table = None
        if csv is not None:
            draft = stack.enter_context(drafting(csv, overwrite=overwrite))
            table = stack.enter_context(draft.open("w", encoding="utf-8", newline=""))
            table.write(csv_text([[*_COLUMNS, *(f"share_{name}" for name in BEHAVIOURS)]]))
        arena = stack.enter_context(Arena(setting, workers=workers))
        _fight(arena, leaders, seed, 0, 0)
        size = max(_BATCH // len(setting.roster), 8) * arena.workers
        for first in range(0, battles, size):
            started = time.perf_counter()
            played = _fight(arena, leaders, seed, first, min(size, battles - first))
            seconds += time.perf_counter() - started
            tally += Tally.of(results(played.tallies)[:, 0], scores(played.tallies)[:, 0])
            agent_steps += int(played.tallies["agent_steps"][:, 0].sum())
            if table is not None:
                table.write(csv_text(_rows(setting, leaders, first, played)))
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
    )


def save_replay(replay: Replay, path: PathLike, *, overwrite: bool = False) -> Path:
    """As a page that plays the battle if the name ends in `.html`; otherwise as JSON."""
    if Path(path).suffix.lower() in (".html", ".htm"):
        return write_text(path, replay_page(replay.model_dump()), overwrite=overwrite)
    return replay.save(path, overwrite=overwrite)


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

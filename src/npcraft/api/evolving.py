"""`npcraft.evolve`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from npcraft.api.venues import (
    Opponents,
    SubjectLike,
    Venue,
    keeping_evidence,
    load_opponents,
    load_subject,
)
from npcraft.arena import Battle, Scenario, load_brain, load_scenario
from npcraft.arena.library import ScenarioLike, stock
from npcraft.brains import Cast, Subject
from npcraft.brains.cast import brain_from_data, subject_as_data, subject_from_data
from npcraft.brains.layout import VARIETY
from npcraft.errors import InputError, real_number, whole_number
from npcraft.files import PathLike
from npcraft.hosts import Play
from npcraft.seeds import MOST_BATTLES, Purpose, battle_seeds, run_seed
from npcraft.training import Evolution, Progress, Run, evolution, open_run
from npcraft.training.methods import new_optimiser
from npcraft.training.outputs import refuse_foreign_files, write_outputs
from npcraft.training.store import FILE_NAME

_LEAGUE_BATTLES, _ARENA_BATTLES, _GAME_BATTLES = 250_000, 50_000, 2_000


def evolve(
    brain: SubjectLike | None = None,
    play: Play | None = None,
    *,
    against: Opponents | None = None,
    league: bool | None = None,
    scenario: ScenarioLike | None = None,
    variety: float | None = None,
    method: str | None = None,
    battles: int | None = None,
    test_battles: int | None = None,
    from_random: bool | None = None,
    past_versions: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    ship: Sequence[PathLike] | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    on_battles: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Evolution:
    """Tune a brain's odds and parameters in the arena, or in your own `play(brain, seed)`.

    What is left out takes its default or, with `resume`, its stored value. `options` go to the
    method. Files are written only if `out` names a folder. `on_progress` hears of each generation,
    and `on_battles` of the battles done and the most that there will be, tests included.
    """
    asked: dict[str, Any] = {
        "brain": None if brain is None else _stored(load_subject(brain)),
        "against": None if against is None else list(map(_stored, load_opponents(against))),
        "scenario": None if scenario is None else _stored(load_scenario(scenario)),
        "league": None if league is None else bool(league),
        "variety": None if variety is None else real_number("variety", variety, 0, 1),
        "method": None if method is None else method.lower(),
        "battles": None if battles is None else whole_number("battles", battles, 1, MOST_BATTLES),
        "test_battles": test_battles and whole_number("test_battles", test_battles),
        "from_random": from_random,
        "past_versions": past_versions and whole_number("past_versions", past_versions, 0, 100),
        "seed": None if seed is None else run_seed(seed),
        "options": options or None,
    }
    asked = {name: value for name, value in asked.items() if value is not None}
    folder = None if out is None else Path(out)
    if resume and folder is None:
        raise InputError("to resume a run, give its folder as out")
    stored = _resumed(folder, asked) if resume and folder and _has_run(folder) else None
    known = stored or asked
    venue = Venue(
        play,
        against=[brain_from_data(**each) for each in known.get("against", [])] or None,
        scenario=Scenario(**known["scenario"]) if known.get("scenario") else None,
        workers=workers,
        scheduler=scheduler,
        timeout=timeout,
        ship=ship,
    )
    settings = stored or _new(folder, asked, venue)
    if stored and stored.get("game") != (None if venue.is_arena else venue.place.name):
        # A run never starts stored code by itself, so the game has to be named again.
        cause = f"this run was played in {stored['game']}; give that game again to resume it"
        raise InputError(cause, file=folder)
    # Whatever can be refused is refused before a folder is made.
    subject = subject_from_data(settings["brain"])
    venue.opponents = tuple(brain_from_data(**each) for each in settings["against"])
    new_optimiser(subject, settings)
    if folder is not None and not stored:
        refuse_foreign_files(folder, subject, None)
    with venue.open(subject) as game, _open(folder, settings, resuming=bool(stored)) as run:
        with keeping_evidence(folder, run):
            result = evolution.evolve(run, game, on_progress, on_battles)
        if folder is not None:
            setting = f"In {venue.place.name}, against a league" if settings["league"] else None
            replay = _first_test_battle(venue, result)
            write_outputs(run, folder, result, setting or venue.description, replay)
        return result


def _has_run(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def _new(folder: Path | None, asked: dict[str, Any], venue: Venue) -> dict[str, Any]:
    if folder is not None and _has_run(folder):
        cause = "already holds a run; go on with --resume, or choose another --out"
        raise InputError(cause, file=folder)
    if "brain" not in asked and not venue.is_arena:
        raise InputError("name the brain to tune in your game")
    subject = subject_from_data(asked["brain"]) if "brain" in asked else load_brain("recruit")
    from_random = asked.get("from_random", "brain" not in asked)
    has_odds = not from_random and not subject.random_odds
    if asked.get("variety") and not has_odds:
        raise InputError(
            "variety keeps a share of the written odds, and a run from random ignores those; "
            "leave out --variety, or name a brain and leave out --from-random"
        )
    is_usual = venue.is_arena and "against" not in asked and not asked.get("past_versions")
    league = _league(subject, asked, venue) if asked.get("league", is_usual) else {}
    if asked.get("past_versions") and (league or isinstance(subject, Cast) or not venue.opponents):
        raise InputError(
            "past versions need one brain, an opponent that is named with --against, and no league"
        )
    arena_battles = _LEAGUE_BATTLES if league else _ARENA_BATTLES
    battles = asked.get("battles", arena_battles if venue.is_arena else _GAME_BATTLES)
    tests = (1_000 if league else 4_000) if venue.is_arena else min(max(battles // 5, 20), 4_000)
    usual = {
        "brain": _stored(subject),
        "against": list(map(_stored, venue.opponents)),
        "league": False,
        "scenario": _stored(venue.place) if isinstance(venue.place, Scenario) else None,
        "game": None if venue.is_arena else venue.place.name,
        "method": "es" if subject.layout.is_weight.any() else "bayes",
        "battles": battles,
        "test_battles": tests,
        "from_random": from_random,
        "variety": VARIETY if has_odds else 0.0,
        "first_draw": "decisive",
        "seed": run_seed(None),
        "options": {},
    }
    return usual | asked | league


def _league(subject: Subject, asked: dict[str, Any], venue: Venue) -> dict[str, Any]:
    """Its lasting members, and the brain whose numbers are searched for exploiters."""
    if isinstance(subject, Cast):
        raise InputError("a league sets a brain against its own versions, which a cast cannot be")
    given = asked.get("against", [])
    if not venue.is_arena:
        members = given or [_stored(subject)]
        return {"league": True, "against": members, "exploiter": _stored(subject)}
    known = {each["text"] for each in given}
    brains = {n: {"text": p.read_text("utf-8"), "file": n} for n, p in stock("brain").items()}
    added, exploiter = [b for b in brains.values() if b["text"] not in known], brains["recruit"]
    return {"league": True, "against": given + added, "stock": len(added), "exploiter": exploiter}


def _resumed(folder: Path, asked: dict[str, Any]) -> dict[str, Any]:
    with open_run(folder) as run:
        settings = run.settings
        refuse_foreign_files(folder, run.original, run)
    for name, value in asked.items():
        if name == "against":  # a league's own come after them
            value = value + settings[name][len(settings[name]) - settings.get("stock", 0) :]
        if name == "battles" and value >= settings[name]:
            settings[name] = value
        elif _content(value) != _content(settings.get(name)):
            was = "" if name in ("brain", "against", "scenario") else f" ({settings.get(name)})"
            cause = f"{name!r} differs from what this run began with{was}"
            raise InputError(f"{cause}; leave it out to resume, or start a new run", file=folder)
    return settings


def _open(folder: Path | None, settings: dict[str, Any], *, resuming: bool) -> Run:
    if folder is None or not resuming:
        return Run.create(folder, settings)
    run = open_run(folder, writing=True)
    run.set_note("settings", settings)
    return run


def _first_test_battle(venue: Venue, result: Evolution) -> dict[str, Any] | None:
    if not isinstance(venue.place, Scenario) or isinstance(result.best, Cast):
        return None
    seed = int(battle_seeds(result.seed, Purpose.MEASURING, 0, 1)[0])
    shown = Battle(venue.place, result.best, venue.opponents[0], seed=seed, record=True)
    shown.run()
    return shown.replay().model_dump()


def _content(setting: Any) -> Any:
    """A setting without the names of its files, which may have moved."""
    if isinstance(setting, list):
        return [_content(item) for item in setting]
    if isinstance(setting, dict):
        return {name: _content(value) for name, value in setting.items() if name != "file"}
    return setting


def _stored(source: Subject | Scenario) -> dict[str, Any]:
    if isinstance(source, Scenario):
        return {"text": source.text, "file": source.file, "map_text": source.map_text}
    return subject_as_data(source)

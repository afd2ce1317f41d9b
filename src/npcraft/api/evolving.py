"""`npcraft.evolve`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from npcraft.api.venues import Opponents, Venue, keeping_evidence, load_opponents
from npcraft.arena import Battle, Scenario, load_brain, load_scenario
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.brains import Brain
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike
from npcraft.hosts import Play
from npcraft.seeds import MOST_BATTLES, Purpose, battle_seeds, run_seed
from npcraft.training import Evolution, Progress, Run, evolution, open_run
from npcraft.training.outputs import refuse_foreign_files, write_outputs
from npcraft.training.store import FILE_NAME


def evolve(
    brain: BrainLike | None = None,
    play: Play | None = None,
    *,
    against: Opponents | None = None,
    scenario: ScenarioLike | None = None,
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
    **options: Any,
) -> Evolution:
    """Tune a brain's odds and parameters in the arena, or in your own `play(brain, seed)`.

    What is left out takes its default or, with `resume`, its stored value. `options` go to the
    method. Files are written only if `out` names a folder.
    """
    asked: dict[str, Any] = {
        "brain": None if brain is None else _stored(load_brain(brain)),
        "against": None if against is None else list(map(_stored, load_opponents(against))),
        "scenario": None if scenario is None else _stored(load_scenario(scenario)),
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
        against=[Brain(**each) for each in known["against"]] if known.get("against") else None,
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
    subject = Brain(**settings["brain"])
    evolution.new_optimiser(subject, settings)
    with venue.open(subject) as game, _open(folder, settings, resuming=bool(stored)) as run:
        with keeping_evidence(folder, run):
            result = evolution.evolve(run, game, on_progress)
        if folder is not None:
            write_outputs(run, folder, result, venue.description, _first_test_battle(venue, result))
        return result


def _has_run(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def _new(folder: Path | None, asked: dict[str, Any], venue: Venue) -> dict[str, Any]:
    if folder is not None:
        if _has_run(folder):
            cause = "already holds a run; go on with --resume, or choose another --out"
            raise InputError(cause, file=folder)
        refuse_foreign_files(folder, None)
    if "brain" not in asked and not venue.is_arena:
        raise InputError("name the brain to tune in your game")
    if asked.get("past_versions") and not venue.opponents:
        raise InputError("past versions need a game with an opponent; name one with --against")
    is_network = "brain" in asked and Brain(**asked["brain"]).layout.is_weight.any()
    battles = asked.get("battles", 50_000 if venue.is_arena else 2_000)
    return {
        "brain": asked.get("brain") or _stored(load_brain("recruit")),
        "against": list(map(_stored, venue.opponents)),
        "scenario": _stored(venue.place) if isinstance(venue.place, Scenario) else None,
        "game": None if venue.is_arena else venue.place.name,
        "method": "es" if is_network else "cma",
        "battles": battles,
        "test_battles": 4_000 if venue.is_arena else min(max(battles // 5, 20), 4_000),
        "from_random": "brain" not in asked,
        "seed": run_seed(None),
        "options": {},
    } | asked


def _resumed(folder: Path, asked: dict[str, Any]) -> dict[str, Any]:
    with open_run(folder) as run:
        settings = run.settings
        refuse_foreign_files(folder, run)
    for name, value in asked.items():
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
    if not isinstance(venue.place, Scenario):
        return None
    seed = int(battle_seeds(result.seed, Purpose.MEASURING, 0, 1)[0])
    shown = Battle(venue.place, result.best, venue.opponents[0], seed=seed, record=True)
    shown.run()
    return shown.replay().model_dump()


def _content(setting: Any) -> Any:
    """A setting without the names of its files, which may have moved."""
    if isinstance(setting, list):
        return [_content(item) for item in setting]
    return {**setting, "file": None} if isinstance(setting, dict) else setting


def _stored(source: Brain | Scenario) -> dict[str, Any]:
    stored: dict[str, Any] = {"text": source.text, "file": source.file}
    return stored | {"map_text": source.map_text} if isinstance(source, Scenario) else stored

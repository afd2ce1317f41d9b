"""`npcraft.evolve`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from npcraft.arena import Arena, Battle, Scenario, load_brain, load_scenario
from npcraft.arena.game import worker_count
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.arena.linking import link
from npcraft.brains import Brain
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike
from npcraft.seeds import MOST_BATTLES, Purpose, battle_seeds, run_seed
from npcraft.training import Evolution, Progress, Run, evolution, open_run
from npcraft.training.outputs import refuse_foreign_files, write_outputs
from npcraft.training.store import FILE_NAME

DEFAULT_BRAIN = "recruit"
DEFAULT_OPPONENT = "veteran"
DEFAULT_SCENARIO = "skirmish"
DEFAULT_BATTLES = 50_000
DEFAULT_TEST_BATTLES = 4_000


def evolve(
    brain: BrainLike | None = None,
    *,
    against: BrainLike | Sequence[BrainLike] | None = None,
    scenario: ScenarioLike | None = None,
    method: str | None = None,
    battles: int | None = None,
    test_battles: int | None = None,
    from_random: bool | None = None,
    seed: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> Evolution:
    """Tune a brain's odds and parameters by playing it.

    What is left out takes its default or, with `resume`, its stored value. `options` go to the
    method. Files are written only if `out` names a folder.
    """
    asked = {
        "brain": None if brain is None else _stored_brain(brain),
        "against": None if against is None else _stored_opponents(against),
        "scenario": None if scenario is None else _stored_scenario(scenario),
        "method": None if method is None else method.lower(),
        "battles": None if battles is None else whole_number("battles", battles, 1, MOST_BATTLES),
        "test_battles": None
        if test_battles is None
        else whole_number("test_battles", test_battles),
        "from_random": from_random,
        "seed": None if seed is None else run_seed(seed),
        "options": options or None,
    }
    asked = {name: value for name, value in asked.items() if value is not None}
    folder = None if out is None else Path(out)
    if resume and folder is None:
        raise InputError("to resume a run, give its folder as out")
    workers = worker_count(workers)
    run = _resumed(folder, asked) if resume and folder and has_run(folder) else _new(folder, asked)
    with run, Arena(Scenario(**run.settings["scenario"]), workers=workers) as arena:
        result = evolution.evolve(run, arena, on_progress)
        if folder is not None:
            opponent = Brain(**run.settings["against"][0])
            first_seed = int(battle_seeds(result.seed, Purpose.MEASURING, 0, 1)[0])
            shown = Battle(arena.scenario, result.best, opponent, seed=first_seed, record=True)
            shown.run()
            write_outputs(run, folder, result, arena.scenario.name, shown.replay().model_dump())
        return result


def has_run(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def _new(folder: Path | None, asked: dict[str, Any]) -> Run:
    settings: dict[str, Any] = {
        "brain": asked.get("brain") or _stored_brain(DEFAULT_BRAIN),
        "against": asked.get("against") or _stored_opponents(DEFAULT_OPPONENT),
        "scenario": asked.get("scenario") or _stored_scenario(DEFAULT_SCENARIO),
        "method": "cma",
        "battles": DEFAULT_BATTLES,
        "test_battles": DEFAULT_TEST_BATTLES,
        "from_random": "brain" not in asked,
        "seed": run_seed(None),
        "options": {},
    } | asked
    # Whatever could be refused is refused before a folder is made.
    brains = [Brain(**stored) for stored in (settings["brain"], *settings["against"])]
    link(brains)
    evolution.new_optimiser(brains[0], settings)
    if folder is not None:
        if has_run(folder):
            cause = "already holds a run; go on with --resume, or choose another --out"
            raise InputError(cause, file=folder)
        refuse_foreign_files(folder, None)
    return Run.create(folder, settings)


def _resumed(folder: Path, asked: dict[str, Any]) -> Run:
    with open_run(folder) as run:
        settings = run.settings
        refuse_foreign_files(folder, run)
    for name, value in asked.items():
        if name == "battles" and value >= settings[name]:
            settings[name] = value
        elif _content(value) != _content(settings[name]):
            was = "" if name in ("brain", "against", "scenario") else f" ({settings[name]})"
            cause = f"{name!r} differs from what this run began with{was}"
            raise InputError(f"{cause}; leave it out to resume, or start a new run", file=folder)
    run = open_run(folder, writing=True)
    run.set_note("settings", settings)
    return run


def _content(setting: Any) -> Any:
    """A setting without the names of its files, which may have moved."""
    if isinstance(setting, list):
        return [_content(item) for item in setting]
    return {**setting, "file": None} if isinstance(setting, dict) else setting


def _stored_brain(source: BrainLike) -> dict[str, str]:
    brain = load_brain(source)
    return {"text": brain.text, "file": brain.file}


def _stored_opponents(against: BrainLike | Sequence[BrainLike]) -> list[dict[str, str]]:
    sources = (
        against if isinstance(against, Sequence) and not isinstance(against, str) else [against]
    )
    if not sources:
        raise InputError("name at least one opponent")
    return [_stored_brain(source) for source in sources]


def _stored_scenario(source: ScenarioLike) -> dict[str, str | None]:
    scenario = load_scenario(source)
    return {"text": scenario.text, "file": scenario.file, "map_text": scenario.map_text}

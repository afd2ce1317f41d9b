"""`npcraft.tournament`."""

import itertools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from npcraft.arena import Arena, load_brain, load_scenario
from npcraft.arena.game import results, scores
from npcraft.arena.library import BrainLike, ScenarioLike
from npcraft.errors import InputError, whole_number
from npcraft.files import PathLike, refuse_existing, write_text
from npcraft.results.ratings import Tournament, rank, tournament_report
from npcraft.seeds import Purpose, battle_seeds, run_seed

MOST_BRAINS, MOST_BATTLES = 64, 40_000_000


def tournament(
    *brains: BrainLike,
    scenario: ScenarioLike = "skirmish",
    battles: int = 1_000,
    seed: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
) -> Tournament:
    """Each pair plays `battles`: half as many seeds, from both sides. `out` gets a page."""
    loaded, setting, seed = list(map(load_brain, brains)), load_scenario(scenario), run_seed(seed)
    count = whole_number("the number of brains", len(loaded), 2, MOST_BRAINS)
    if len(setting.teams) != 2:
        raise InputError("a tournament needs a scenario with two teams", file=setting.file)
    each = (whole_number("battles", battles, 2, 2 * MOST_BATTLES // count**2) + 1) // 2
    if out is not None:
        refuse_existing(out, overwrite=overwrite)
    seeds, pairs = (
        battle_seeds(seed, Purpose.MEASURING, 0, each),
        list(itertools.permutations(range(count), 2)),
    )
    outcomes, margins = (
        np.zeros((count, count, each, 2), np.int8),
        np.zeros((count, count, each, 2), np.float32),
    )
    with Arena(setting, workers=workers) as arena:
        for done, (i, j) in enumerate(pairs, 1):
            minds = np.tile([i, j], (each, 1))
            tallies = arena.fight(
                loaded, minds, seeds, loaded[0].vector[None], np.zeros(each, int)
            ).tallies
            outcomes[i, j, :, 0], outcomes[j, i, :, 1] = results(tallies).T
            margins[i, j, :, 0], margins[j, i, :, 1] = scores(tallies).T
            if on_progress:
                on_progress(done * each, len(pairs) * each)
    names = [brain.name for brain in loaded]
    names = [
        f"{n} ({Path(b.file).parent.name}/{Path(b.file).name}, {place})"
        if names.count(n) > 1
        else n
        for place, (n, b) in enumerate(zip(names, loaded, strict=True), 1)
    ]
    result = rank(names, outcomes, margins, setting.name, seed)
    if out is not None:
        write_text(out, tournament_report(result), overwrite=overwrite)
    return result

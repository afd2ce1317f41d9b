"""`npcraft.calibrate` and `npcraft.personalities`."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from npcraft.api.venues import Venue, VenueOptions, keeping_evidence
from npcraft.arena import load_brain
from npcraft.arena.library import BrainLike
from npcraft.brains import Brain, reaction
from npcraft.errors import InputError, real_number, whole_number
from npcraft.files import PathLike, refuse_existing, write_text
from npcraft.hosts import Play
from npcraft.jit import Array
from npcraft.results.comparisons import Version, comparison_report
from npcraft.seeds import MOST_BATTLES, run_seed
from npcraft.training import calibration
from npcraft.training import personalities as search
from npcraft.training.calibration import Calibration
from npcraft.training.ledger import Ledger
from npcraft.training.personalities import Personalities
from npcraft.training.trials import Trials

LEVELS = {"easy": 0.2, "normal": 0.5, "hard": 0.8}
MOST_VERSIONS = 50

_REPORT = "report.html"
_OnProgress = Callable[[int, int], None] | None  # gets the battles played, and the cap
_VERDICTS = {
    "reached": "reached",
    "out of reach": "out of reach; this is the nearest",
    "unsure": "too few battles to tell",
    "missed": "missed; the win rate may jump here",
}


def calibrate(
    brain: BrainLike,
    play: Play | None = None,
    *,
    levels: Mapping[str, float] | str = LEVELS,
    battles: int | None = None,
    reaction_time: float = 1.5,
    seed: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: _OnProgress = None,
    **venue_options: Unpack[VenueOptions],
) -> Calibration:
    """Fit one brain for each level to the rate at which it is to beat the player's stand-in.

    `battles` caps all the work. `reaction_time` is the most that may be added to a brain that has
    none. `out` gets `LEVEL.yaml` for each level, and a report.
    """
    targets, venue = _targets(levels), Venue(play, **venue_options)
    written, subject = _subject(brain, reaction_time)
    if not len(subject.layout):
        raise InputError("there is nothing to calibrate; allow a reaction time", file=written.file)
    for name in (*(f"{level}.yaml" for level in targets), _REPORT) if out is not None else ():
        refuse_existing(Path(str(out), name), overwrite=overwrite)
    default = (50_000 if venue.is_arena else 12_000) * max(len(targets), 2)
    least = calibration.least_battles(subject, len(targets))
    cap = whole_number("battles", default if battles is None else battles, least, MOST_BATTLES)
    with _ledger(venue, subject, cap, seed, out, on_progress) as ledger:
        result = calibration.calibrate(
            ledger, targets, functools.partial(_version, written, subject)
        )
    if out is not None:
        found = result.levels.values()
        lead = [f"{venue.description}. {result.battles:,} battles, seed {result.seed}."]
        if result.reachable:
            lead.append(
                "Within reach are win rates from {:.1%} to {:.1%}.".format(*result.reachable)
            )
        rows: list[Any] = [
            (v.name, v.target, v.tally, _VERDICTS[v.status], v.brain, {}) for v in found
        ]
        _write(Path(out), f"Levels of {written.name}", lead, subject, rows, overwrite)
    return result


def personalities(
    brain: BrainLike,
    play: Play | None = None,
    *,
    count: int = 4,
    win_rate: float | None = None,
    battles: int | None = None,
    reaction_time: float = 1.5,
    seed: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: _OnProgress = None,
    **venue_options: Unpack[VenueOptions],
) -> Personalities:
    """Find brains with one win rate, by default the author's, that spend their time differently."""
    count, venue = whole_number("count", count, 2, MOST_VERSIONS), Venue(play, **venue_options)
    target = None if win_rate is None else real_number("win_rate", win_rate, 0, 1)
    written, subject = _subject(brain, reaction_time)
    if all(group.handicap for group in subject.layout.groups):
        raise InputError("there is nothing to vary; give it odds or ranges", file=written.file)
    if out is not None:
        # The names are not known yet, so any that could be taken must be free.
        for path in (*Path(out).glob("[0-9]*-*.yaml"), Path(out, _REPORT)):
            refuse_existing(path, overwrite=overwrite)
    default = (80_000 if venue.is_arena else 10_000) * max(count, 4)
    least = search.least_battles(subject, count)
    cap = whole_number("battles", default if battles is None else battles, least, MOST_BATTLES)
    with _ledger(venue, subject, cap, seed, out, on_progress) as ledger:
        write = functools.partial(_version, written, subject)
        result = search.find_personalities(ledger, count, target, write)
    if out is not None:
        lead = [
            f"{venue.description}. {result.battles:,} battles, seed {result.seed}.",
            f"The two most alike spend {result.difference:.0%} of their time differently.",
        ]
        rows = [
            (
                v.name,
                result.target,
                v.tally,
                "reached" if v.reached else "missed",
                v.brain,
                v.shares,
            )
            for v in result.found
        ]
        _write(Path(out), f"Personalities of {written.name}", lead, subject, rows, overwrite)
    return result


def _targets(levels: Mapping[str, float] | str) -> dict[str, float]:
    pairs = list(levels.items()) if isinstance(levels, Mapping) else []
    for part in filter(str.strip, re.split("[,;]", levels)) if isinstance(levels, str) else ():
        found = re.fullmatch(r"\s*(.*?)\s*[=:]\s*(\d*\.?\d+)\s*(%?)\s*", part)
        if not found:
            raise InputError(f"cannot read the level {part!r}; write easy=0.2,normal=50%")
        pairs.append((found[1], float(found[2]) / (100 if found[3] else 1)))
    if not 0 < len({name.lower() for name, _ in pairs}) == len(pairs) <= MOST_VERSIONS:
        raise InputError(f"give 1 to {MOST_VERSIONS} levels, each with a name of its own")
    for name, _ in pairs:
        if not re.fullmatch(r"\w[\w -]{0,59}", name):
            raise InputError(f"the level {name!r} names a file; use letters, digits, _ and -")
    return {name: real_number(f"the win rate of {name}", rate, 0, 1) for name, rate in pairs}


def _subject(brain: BrainLike, reaction_time: float) -> tuple[Brain, Brain]:
    """The author's brain with its odds as written, and the same with a reaction time on offer."""
    loaded, most = load_brain(brain), real_number("reaction_time", reaction_time, 0, 3600)
    written = loaded.with_vector(loaded.vector)
    return written, written.with_reaction_time(most) if most else written


def _version(written: Brain, subject: Brain, vector: Array, name: str) -> Brain:
    """The file to ship. It gets no reaction time where it needs none."""
    tuned = subject.with_vector(vector)
    if subject is not written:
        gene = next(g.genes.start for g in subject.layout.groups if g.name == reaction.NAME)
        if tuned.vector[gene] == 0:
            tuned = written.with_vector(np.delete(vector, gene))
    return tuned.renamed(f"{written.name}-{name}")


@contextmanager
def _ledger(
    venue: Venue, brain: Brain, cap: int, seed: int | None, out: PathLike | None, tell: _OnProgress
) -> Iterator[Ledger]:
    seed = run_seed(seed)
    with venue.open(brain) as game, keeping_evidence(None if out is None else Path(out)):
        yield Ledger(Trials(game, brain, venue.opponents, seed), cap, tell)


def _write(
    folder: Path, title: str, lead: list[str], subject: Brain, rows: list[Any], overwrite: bool
) -> None:
    versions = []
    for name, target, tally, verdict, brain, shares in rows:
        brain.save(folder / f"{name}.yaml", overwrite=overwrite)
        numbers = brain.layout.in_words(brain.vector)
        versions.append(Version(name, target, tally, verdict, numbers, brain.diagram(), shares))
    report = comparison_report(title, lead, subject.layout.in_words(subject.vector), versions)
    write_text(folder / _REPORT, report, overwrite=overwrite)

"""`npcraft.calibrate` and `npcraft.personalities`."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar, Unpack

import numpy as np

from npcraft.api.venues import SubjectLike, Venue, VenueOptions, keeping_evidence, load_subject
from npcraft.arena import load_brain
from npcraft.arena.library import BrainLike
from npcraft.brains import Brain, Cast, Subject, brains_by_role, reaction
from npcraft.brains.cast import own_shares
from npcraft.brains.layout import VARIETY
from npcraft.errors import InputError, real_number, whole_number
from npcraft.files import PathLike, refuse_existing, write_text
from npcraft.hosts import Play
from npcraft.jit import Array
from npcraft.results import Tally
from npcraft.results.comparisons import Version, comparison_report
from npcraft.seeds import MOST_BATTLES, run_seed
from npcraft.training import calibration
from npcraft.training import personalities as search
from npcraft.training.ledger import Ledger
from npcraft.training.levels import Calibration
from npcraft.training.personalities import Personalities
from npcraft.training.trials import Trials

LEVELS = {"easy": 0.2, "normal": 0.5, "hard": 0.8}
MOST_VERSIONS = 50

_REPORT = "report.html"
_OnProgress = Callable[[int, int], None] | None  # gets the battles played, and the cap
_S = TypeVar("_S", Brain, Subject)


class _Row(NamedTuple):
    name: str
    target: float
    tally: Tally
    verdict: str
    brain: Subject
    shares: Mapping[str, float]


def calibrate(
    brain: SubjectLike,
    play: Play | None = None,
    *,
    levels: Mapping[str, float] | str = LEVELS,
    battles: int | None = None,
    reaction_time: float = 1.5,
    variety: float = VARIETY,
    seed: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: _OnProgress = None,
    **venue_options: Unpack[VenueOptions],
) -> Calibration:
    """Fit one brain for each level to the rate at which it is to beat the player's stand-in.

    `battles` caps all the work. `reaction_time` is the most that may be added to a brain that has
    none. Each choice keeps the share `variety` of its written odds. `out` gets a report, and
    `LEVEL.yaml` for each level or, where several brains play as a cast, `LEVEL/ROLE.yaml`.
    """
    targets, venue = _targets(levels), Venue(play, **venue_options)
    written, subject = _offered(load_subject(brain), reaction_time)
    if not len(subject.layout):
        raise InputError("there is nothing to calibrate; allow a reaction time", file=written.file)
    if out is not None and not overwrite:
        _refuse_existing(out, targets, subject)
    least = calibration.least_battles(subject, len(targets))
    default = 50_000 * max(len(targets), 2) if venue.is_arena else 2_000 * max(len(targets), 3) // 3
    cap = max(default, least) if battles is None else battles
    cap = whole_number("battles", cap, least, MOST_BATTLES)
    with _trials(venue, subject, seed, out) as trials:
        ledger = Ledger(trials, cap, on_progress, variety)
        write = functools.partial(_version, written, subject)
        result = calibration.calibrate(ledger, targets, write)
    if out is not None:
        lead = [f"{venue.description}. {result.battles:,} battles, seed {result.seed}."]
        rows = [
            _Row(v.name, v.target, v.tally, v.verdict, v.brain, v.shares)
            for v in result.levels.values()
        ]
        _write(
            Path(out), f"Levels of {written.name}", lead + result.notes, subject, rows, overwrite
        )
    return result


def personalities(
    brain: BrainLike,
    play: Play | None = None,
    *,
    count: int = 4,
    win_rate: float | None = None,
    battles: int | None = None,
    reaction_time: float = 1.5,
    variety: float = VARIETY,
    seed: int | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    on_progress: _OnProgress = None,
    **venue_options: Unpack[VenueOptions],
) -> Personalities:
    """Find brains with one win rate, by default the author's, that spend their time differently."""
    count, venue = whole_number("count", count, 2, MOST_VERSIONS), Venue(play, **venue_options)
    target = None if win_rate is None else real_number("win_rate", win_rate, 0, 1)
    written, subject = _offered(load_brain(brain), reaction_time)
    if all(group.handicap for group in subject.layout.groups):
        raise InputError("there is nothing to vary; give it odds or ranges", file=written.file)
    if out is not None:
        # The names are not known yet, so any that could be taken must be free.
        for path in (*Path(out).glob("[0-9]*-*.yaml"), Path(out, _REPORT)):
            refuse_existing(path, overwrite=overwrite)
    default = (80_000 if venue.is_arena else 10_000) * max(count, 4)
    least = search.least_battles(subject, count)
    cap = whole_number("battles", default if battles is None else battles, least, MOST_BATTLES)
    with _trials(venue, subject, seed, out) as trials:
        ledger = Ledger(trials, cap, on_progress, variety)
        write = functools.partial(_version, written, subject)
        result = search.find_personalities(ledger, count, target, write)
    if out is not None:
        lead = [
            f"{venue.description}. {result.battles:,} battles, seed {result.seed}.",
            f"The two most alike spend {result.difference:.0%} of their time differently.",
            *(f"In {each.name}, {text}." for each in result.found for text in each.unkept),
        ]
        rows = [
            _Row(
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


def version_path(folder: PathLike, name: str, subject: Subject) -> Path:
    """Where a level or a personality is written: a file, or for a cast a folder."""
    return Path(folder, name if isinstance(subject, Cast) else f"{name}.yaml")


def _refuse_existing(folder: PathLike, levels: Iterable[str], subject: Subject) -> None:
    refuse_existing(Path(folder, _REPORT), overwrite=False)
    for path in (version_path(folder, level, subject) for level in levels):
        roles = subject.brains if isinstance(subject, Cast) else ()
        for file in [path / f"{role}.yaml" for role in roles] or [path]:
            refuse_existing(file, overwrite=False)


def _offered(loaded: _S, reaction_time: float) -> tuple[_S, _S]:
    """The author's brain with its odds as written, and the same with a reaction time on offer."""
    most = real_number("reaction_time", reaction_time, 0, 3600)
    written = loaded.with_vector(loaded.vector)
    return written, written.with_reaction_time(most) if most else written


def _version(written: _S, subject: _S, vector: Array, name: str) -> _S:
    """What is shipped. The brains of a cast keep their names, which may be their roles."""
    tuned = subject.with_vector(vector)
    as_written = brains_by_role(written)
    if isinstance(tuned, Cast):
        tuned = tuned.with_brains(lambda role, brain: _unslowed(brain, as_written[role]))
    else:
        tuned = _unslowed(tuned, as_written[written.name])
    return tuned.renamed(f"{written.name}-{name}")


def _unslowed(tuned: Brain, written: Brain) -> Brain:
    """Without the reaction time that it was offered, if it needs none."""
    if len(tuned.layout) > len(written.layout):
        gene = next(g.genes.start for g in tuned.layout.groups if g.name == reaction.NAME)
        if tuned.vector[gene] == 0:
            return written.with_vector(np.delete(tuned.vector, gene))
    return tuned


@contextmanager
def _trials(
    venue: Venue, brain: Subject, seed: int | None, out: PathLike | None
) -> Iterator[Trials]:
    seed = run_seed(seed)
    with venue.open(brain) as game, keeping_evidence(None if out is None else Path(out)):
        yield Trials(game, brain, venue.opponents, seed)


def _write(
    folder: Path, title: str, lead: list[str], subject: Subject, rows: list[_Row], overwrite: bool
) -> None:
    for row in rows:
        row.brain.save(version_path(folder, row.name, subject), overwrite=overwrite)
    written = subject.layout.in_words(subject.vector)
    report = comparison_report(title, lead, written, list(map(_shown, rows)))
    write_text(folder / _REPORT, report, overwrite=overwrite)


def _shown(row: _Row) -> Version:
    if isinstance(row.brain, Cast):
        diagrams, shares = {}, {}
        for role, brain in row.brain.brains.items():
            label = f"{row.name}/{role}"
            diagrams[label], shares[label] = brain.diagram(), own_shares(row.shares, role)
    else:
        diagrams, shares = {row.name: row.brain.diagram()}, {row.name: dict(row.shares)}
    numbers = row.brain.layout.in_words(row.brain.vector)
    return Version(row.name, row.target, row.tally, row.verdict, numbers, diagrams, shares)

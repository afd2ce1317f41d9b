"""The files that a finished run leaves beside its store."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from npcraft.brains import Brain, Cast, Subject
from npcraft.brains.cast import brains_by_role, own_shares
from npcraft.brains.games import WIN
from npcraft.errors import InputError
from npcraft.files import write_text
from npcraft.results import csv_text, evolution_report
from npcraft.results.reports import Tuned
from npcraft.training.evolution import Evolution
from npcraft.training.store import Run

BEST, REPORT, HISTORY = "best.yaml", "report.html", "history.csv"


def best_path(folder: Path, subject: Subject) -> Path:
    """A file, or for a cast a folder with a file for each role."""
    return folder / (Path(BEST).stem if isinstance(subject, Cast) else BEST)


def refuse_foreign_files(folder: Path, subject: Subject, run: Run | None) -> None:
    """A run replaces only what it wrote itself and nobody has changed since."""
    ours = (run.note("written") if run is not None else None) or []
    for path in (folder / name for name in (*_brain_files(subject), REPORT, HISTORY)):
        if path.exists() and (not path.is_file() or _digest(path.read_bytes()) not in ours):
            cause = "would be replaced, and is not as this run left it"
            raise InputError(f"{cause}; move it, or choose another --out", file=path)


def write_outputs(
    run: Run, folder: Path, evolution: Evolution, setting: str, replay: dict[str, Any] | None
) -> None:
    """`setting` says where and against whom it played, and `replay` is a battle to show in it."""
    history, brains = history_of(run), _brain_files(evolution.best)
    starts, is_cast = brains_by_role(evolution.start).values(), isinstance(evolution.best, Cast)
    shown = [
        Tuned(
            file,
            after.text,
            (before.diagram(), after.diagram()),
            [
                own_shares(shares, role) if is_cast else shares
                for shares in (evolution.start_shares, evolution.shares)
            ],
        )
        for (file, after), before, role in zip(
            brains.items(), starts, brains_by_role(evolution.best), strict=True
        )
    ]
    report = evolution_report(
        name=evolution.best.name,
        lead=f"{setting}. Method {run.settings['method']}, seed {evolution.seed}.",
        notes=evolution.notes,
        battles=evolution.battles,
        tallies=(evolution.start_tally, evolution.tally),
        by_opponent=evolution.by_opponent,
        checkpoints=evolution.checkpoints,
        history=history,
        brains=shown,
        changes=evolution.changes,
        replay=replay,
    )
    texts = {file: brain.text for file, brain in brains.items()}
    texts[HISTORY] = csv_text([list(history), *zip(*history.values(), strict=True)])
    texts[REPORT] = report
    refuse_foreign_files(folder, evolution.best, run)
    digests = {_digest(text.encode()) for text in texts.values()}
    run.set_note("written", sorted(digests.union(run.note("written") or [])))
    for name, text in texts.items():
        write_text(folder / name, text, overwrite=True)


def _brain_files(subject: Subject) -> dict[str, Brain]:
    if isinstance(subject, Cast):
        return {f"{Path(BEST).stem}/{role}.yaml": brain for role, brain in subject.brains.items()}
    return {BEST: subject}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def history_of(run: Run, known: dict[str, list[float]] | None = None) -> dict[str, list[float]]:
    """Columns with a row for each generation. What is `known` already is not read again."""
    layout = run.original.layout
    names = ["generation", "battles", "mean_score", "best_score", "training_win_rate"]
    names += [f"diversity {group.name}" for group in layout.groups]
    # Diversity is the mean distance from the generation's mean: the share of the odds that
    # would have to move, or for a parameter the share of its range.
    scale = np.where(layout.is_odds, 0.5, 1 / (layout.high - layout.low))
    sizes = layout.per_gene(np.diff([*layout.starts, len(layout)]))
    scale = np.where(layout.is_weight, 1 / sizes, scale)  # for weights, the mean as it is
    rows = [list(row) for row in zip(*(known or {}).values(), strict=True)]
    for generation in map(run.generation, range(len(rows), len(run))):
        means = generation.scores.mean(axis=1)
        gaps = np.abs(generation.vectors - generation.vectors.mean(axis=0)).mean(axis=0) * scale
        figures = [means.mean(), means.max(), np.mean(generation.results == WIN)]
        figures += list(np.add.reduceat(gaps, layout.starts))
        rows.append([generation.number, generation.battles, *np.round(figures, 4).tolist()])
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}

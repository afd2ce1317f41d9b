from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Force, Json, Seed, answer, note


def imitate(
    data: Annotated[Path, Argument(help="A .parquet or .csv file of facts and choices.")],
    model: Annotated[
        str, Option(metavar="tree|forest|boosting|mlp|knn|svc|gp", help="What learns.")
    ] = "tree",
    out: Annotated[Path | None, Option(help="The brain to write.")] = None,
    compare: Annotated[bool, Option("--compare", help="Also try every other model.")] = False,
    hidden: Annotated[
        list[int] | None, Option(help="An mlp's layer. Repeatable. [default: 16]")
    ] = None,
    choice: Annotated[
        str | None, Option(help="The column of choices. [default: behaviour]")
    ] = None,
    group: Annotated[str | None, Option(help="The column to split by. [default: battle]")] = None,
    ignore: Annotated[list[str] | None, Option(help="A column to leave out. Repeatable.")] = None,
    teacher: Annotated[str | None, Option(help="A brain that corrects its play (DAgger).")] = None,
    rounds: Annotated[int, Option(help="Of correcting.")] = 3,
    scenario: Annotated[str, Option(help="To be corrected in.")] = "warband",
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Learn a brain from a data set."""
    result = npcraft.imitate(
        data,
        model=model,
        compare=compare,
        hidden=hidden or (16,),
        choice=choice,
        group=group,
        ignore=ignore or (),
        teacher=teacher,
        rounds=rounds,
        scenario=scenario,
        seed=seed,
        out=out,
        overwrite=force,
        on_progress=lambda name: note(f"Fitting {name}"),
    )
    first, wide = result.fits[0], max(10, *(len(name) + 2 for name in result.choices))
    lines = [
        f"{result.rows:,} rows to learn from, seed {result.seed}. Held out: {result.held_out}.",
        f"{'':<10}{'accuracy':>10}{'on changes':>12}{'rows learnt':>13}{'seconds':>9}",
        f"{'baseline':<10}{result.baseline:>10.2%}  (the previous choice, or else the commonest)",
    ]
    for fit in result.fits:
        changes = "" if fit.on_changes is None else f"{fit.on_changes:.2%}"
        sampled = "  a sample" * (fit.rows_learnt < result.rows)
        lines.append(
            f"{fit.model:<10}{fit.accuracy:>10.2%}{changes:>12}{fit.rows_learnt:>13,}{fit.seconds:>9.1f}{sampled}"
        )
    lines += [f"\nWhat {first.model} chose (columns) for each true choice (rows):"]
    lines += [" " * wide + "".join(f"{name:>{wide}}" for name in result.choices)]
    for name, row in zip(result.choices, first.confusion, strict=True):
        lines.append(f"{name:<{wide}}" + "".join(f"{count:>{wide},}" for count in row))
    found = asdict(first) | {
        key: getattr(result, key) for key in ("baseline", "choices", "held_out", "seed")
    }
    found |= {"models": list(map(asdict, result.fits)), "file": out}
    answer(
        as_json, found, "\n".join([*lines, f"Brain: {out}" if out else "Give --out to keep it."])
    )

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli.common import Json, answer, progress


def plan(
    domain: Annotated[Path, Argument(help="A PDDL file of actions.")],
    problem: Annotated[Path, Argument(help="A PDDL file with a start and a goal.")],
    seconds: Annotated[float, Option(help="Give up after this long.")] = 10,
    megabytes: Annotated[float, Option(help="Or at this much memory.")] = 2000,
    as_json: Json = False,
) -> None:
    """Find the cheapest plan for a PDDL problem."""
    with progress("Planning"):
        found = npcraft.plan(domain, problem, seconds=seconds, megabytes=megabytes)
    verdict = {
        "complete": f"cost {found.cost:g}, the cheapest, found in {found.seconds:.2f} s",
        "none": "no plan exists",
        "over budget": f"stopped at the budget after {found.seconds:.1f} s, so there may still be "
        "a plan; try more --seconds or --megabytes",
    }[found.status]
    data = found._asdict() | {"cost": found.cost if found.status == "complete" else None}
    answer(as_json, data, "\n".join([*found.steps, f"; {verdict}"]))

from typing import Annotated

from typer import Argument, Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import Json, Seed, Workers
from npcraft.cli.runs import Folder, Resume, TestBattles, run_and_report


def reinforce(
    brain: Annotated[str | None, Argument(help="A network. [default: a new one]")] = None,
    against: Annotated[
        list[str] | None, Option(metavar="BRAIN...", help="Opponents. [default: rules]")
    ] = None,
    scenario: Annotated[str | None, Option(help="A file or stock name. [default: warband]")] = None,
    game: at.Game = None,
    command: at.Command = None,
    battles: Annotated[
        int | None, Option(help="The budget. [default: 200000; your game 2000]")
    ] = None,
    test_battles: TestBattles = None,
    hidden: Annotated[
        list[int] | None, Option(help="A new one's layer. Repeatable. [default: 16]")
    ] = None,
    lstm: Annotated[int, Option(help="Make a new one an LSTM of this many units.")] = 0,
    past_versions: Annotated[int | None, Option(help="Among its opponents. [default: 2]")] = None,
    population: Annotated[
        int | None, Option(help="Candidates in a generation. [default: 128]")
    ] = None,
    battles_each: Annotated[int | None, Option(help="For a candidate. [default: 4]")] = None,
    noise: Annotated[float | None, Option(help="On each weight. [default: 0.25]")] = None,
    rate: Annotated[float | None, Option(help="Of learning. [default: 0.08]")] = None,
    out: Folder = None,
    resume: Resume = False,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.Scheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    as_json: Json = False,
) -> None:
    """Improve a network by playing it, and write a report."""
    run_and_report(
        npcraft.reinforce,
        [brain] if brain else [],
        (game, command),
        out,
        resume=resume,
        as_json=as_json,
        against=against or None,
        scenario=scenario,
        battles=battles,
        test_battles=test_battles,
        hidden=hidden or (16,),
        lstm=lstm,
        past_versions=past_versions,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        timeout=timeout,
        ship=ship,
        population=population,
        battles_each=battles_each,
        noise=noise,
        rate=rate,
    )

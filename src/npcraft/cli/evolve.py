from typing import Annotated

import typer
from typer import Option

import npcraft
from npcraft.cli import venue as at
from npcraft.cli.common import Json, Seed, Variety, Workers, variety_share
from npcraft.cli.runs import Folder, Resume, TestBattles, run_and_report


def evolve(
    brains: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BRAIN...]",
            help="A file or stock name. In your own game, several that share one score. "
            "[default: recruit, from random]",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="BRAIN...", help="Opponents. [default: in the arena, the league]"),
    ] = None,
    league: Annotated[
        bool, Option("--league", help="Add past versions, exploiters and the arena's stock brains.")
    ] = False,
    scenario: at.Scenario = None,
    game: at.Game = None,
    command: at.Command = None,
    method: Annotated[
        str | None,
        Option(
            metavar="bayes|cma|ga|random|es",
            help="How it searches. [default: bayes; es for a network]",
        ),
    ] = None,
    battles: Annotated[
        int | None,
        Option(help="The budget. [default: a league 250000; else 50000; your game 2000]"),
    ] = None,
    test_battles: TestBattles = None,
    variety: Variety = None,
    from_random: Annotated[
        bool, Option("--from-random", help="Ignore the written odds and tunable values.")
    ] = False,
    out: Folder = None,
    resume: Resume = False,
    population: Annotated[
        int | None,
        Option(help="Candidates in a generation. [default: bayes 8 and up, cma 12, else 40]"),
    ] = None,
    battles_each: Annotated[
        int | None,
        Option(help="For a candidate. [default: bayes 1 and up, cma 2 and up, ga 1, random 8]"),
    ] = None,
    selection: Annotated[
        str | None,
        Option(
            metavar="tournament|roulette", help="ga: how parents are chosen. [default: tournament]"
        ),
    ] = None,
    tournament: Annotated[int | None, Option(help="ga: its size. [default: 5]")] = None,
    elite: Annotated[float | None, Option(help="ga: share copied on. [default: 0.1]")] = None,
    crossover: Annotated[float | None, Option(help="ga: chance a child. [default: 1]")] = None,
    mutation: Annotated[float | None, Option(help="ga: chance a gene. [default: 0.005]")] = None,
    seed: Seed = None,
    workers: Workers = None,
    scheduler: at.Scheduler = None,
    timeout: at.Timeout = None,
    ship: at.Ship = None,
    as_json: Json = False,
) -> None:
    """Tune a brain by playing it, and write a report."""
    run_and_report(
        npcraft.evolve,
        brains or [],
        (game, command),
        out,
        resume=resume,
        as_json=as_json,
        against=against or None,
        league=league or None,
        variety=None if variety is None else variety_share(variety),
        scenario=scenario,
        method=method,
        battles=battles,
        test_battles=test_battles,
        from_random=from_random or None,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        timeout=timeout,
        ship=ship,
        population=population,
        battles_each=battles_each,
        selection=selection,
        tournament=tournament,
        elite=elite,
        crossover=crossover,
        mutation=mutation,
    )

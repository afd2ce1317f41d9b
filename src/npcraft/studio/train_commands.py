"""What a browser can ask of runs. They are always played in the arena."""

import asyncio
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from npcraft.api.evolving import evolve
from npcraft.arena import Scenario
from npcraft.brains import Brain
from npcraft.errors import InputError
from npcraft.files import confined_to
from npcraft.results.reports import diversity_charts, learning_charts
from npcraft.seeds import MOST_BATTLES
from npcraft.studio.clients import Client, command
from npcraft.studio.drafts import Draft
from npcraft.studio.hub import Hub
from npcraft.studio.live_room import LiveRoom
from npcraft.studio.room_commands import Count
from npcraft.threads import worker_count
from npcraft.training import Progress, open_run
from npcraft.training.outputs import BEST, history_of
from npcraft.training.searching import best_battle

Battles = Annotated[int, Field(ge=1, le=MOST_BATTLES)]


class _Stopped(Exception):
    pass


@dataclass
class Job:
    run: str
    stopping: bool = False
    outcome: str = ""
    begun: asyncio.Event = field(default_factory=asyncio.Event)
    task: "asyncio.Task[None] | None" = None

    @property
    def is_running(self) -> bool:
        return self.task is not None and not self.task.done()


async def _start(hub: Hub, run: str, **settings: Any) -> str:
    if (other := hub.desks.get("job")) and other.is_running:
        raise InputError(f"{other.run} is being trained; stop it first")
    job, loop, folder = Job(run), asyncio.get_running_loop(), hub.workspace.place(run)
    refusals: list[InputError] = []

    def heed(_: Progress) -> None:
        loop.call_soon_threadsafe(job.begun.set)
        if job.stopping:
            raise _Stopped

    async def work() -> None:
        workers = max(1, worker_count(None) - 1)  # a core is left for the rooms
        try:
            with confined_to(hub.workspace.root):
                result = await asyncio.to_thread(
                    evolve, out=folder, workers=workers, on_progress=heed, **settings
                )
            job.outcome = (
                f"It wins {result.tally} of fresh battles; before, "
                f"{result.start_tally.win_rate:.1%}."
            )
        except _Stopped:
            job.outcome = "Stopped. It can be resumed."
        except InputError as error:
            job.outcome = str(error)
            refusals.append(error)
        finally:
            job.begun.set()

    hub.desks["job"], job.task = job, asyncio.create_task(work())
    await job.begun.wait()
    if refusals:
        raise refusals[0]
    return run


@command()
async def train(
    client: Client,
    brain: str,
    against: str,
    scenario: str,
    battles: Battles,
    method: Literal["bayes", "cma", "ga", "random", "es"] | None = None,
    from_random: bool = False,
) -> str:
    workspace = client.hub.workspace

    def gather() -> dict[str, Any]:
        own, rival = (Brain(workspace.brain_text(name), file=name) for name in (brain, against))
        return {"brain": own, "against": rival, "scenario": workspace.scenario(scenario)}

    settings = await asyncio.to_thread(gather)
    run = workspace.free_name("runs/" + re.sub(r"\W+", "_", Path(brain).stem))
    return await _start(
        client.hub, run, battles=battles, method=method, from_random=from_random, **settings
    )


@command()
async def resume(client: Client, run: str, battles: Battles | None = None) -> str:
    client.hub.workspace.find(run, "run")
    return await _start(client.hub, run, resume=True, battles=battles)


@command()
async def stop(client: Client) -> None:
    await stop_training(client.hub)


async def stop_training(hub: Hub) -> None:
    if job := hub.desks.get("job"):
        job.stopping = True
        await job.task


@command()
async def progress(client: Client, run: str) -> Any:
    """It reads the store, so it also follows a run of the command line."""
    hub, job = client.hub, client.hub.desks.get("job")
    folder, job = hub.workspace.find(run, "run"), job if job and job.run == run else None
    state = {"running": bool(job and job.is_running), "outcome": job.outcome if job else ""}

    def read() -> dict[str, Any]:
        with open_run(folder) as store:
            settings, (known, history) = store.settings, client.desks.get("history", (None, None))
            history = history_of(store, history if known == (run, settings["seed"]) else None)
        client.desks["history"] = (run, settings["seed"]), history
        played = history["battles"]
        return {
            "generations": len(played),
            "battles": played[-1] if played else 0,
            "budget": settings["battles"],
            "method": settings["method"],
            "in_arena": not settings.get("game"),
            "best": f"{run}/{BEST}" if (folder / BEST).exists() else None,
            "charts": learning_charts(history, ()) + diversity_charts(history) if played else "",
        }

    async with hub.locks["reading runs"]:
        return await asyncio.to_thread(read) | state


@command()
async def watch_generation(client: Client, run: str, generation: Count) -> int:
    """A room for its best candidate, beginning with the battle in which that did best."""
    workspace = client.hub.workspace

    def build() -> LiveRoom:
        with open_run(workspace.find(run, "run")) as store, confined_to(workspace.root):
            if store.settings.get("game"):
                raise InputError(
                    "was played in another game, which the studio cannot show", file=run
                )
            scenario = Scenario(**store.settings["scenario"])
            best, rival, seed = best_battle(store, generation)
        sides = [
            Draft(f"generation-{generation}", best.text, None, scenario),
            Draft(rival.name, rival.text, None, scenario),
        ]
        return LiveRoom(
            f"{run}, generation {generation}", scenario, [sides[n] for n in scenario.sides], seed
        )

    return client.hub.open(await asyncio.to_thread(build))

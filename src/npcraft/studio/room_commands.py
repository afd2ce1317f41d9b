"""What a browser can ask of rooms."""

from asyncio import to_thread
from typing import Annotated, Any, Literal

from pydantic import Field

from npcraft.errors import InputError
from npcraft.studio.clients import Client, command
from npcraft.studio.drafts import Draft
from npcraft.studio.live_room import LiveRoom
from npcraft.studio.room import Room

Share = Annotated[float, Field(ge=-1, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**52)]


def live_room(client: Client) -> LiveRoom:
    if not isinstance(room := client.its_room, LiveRoom):
        raise InputError("this is a replay, which can only be watched")
    return room


@command()
async def files(client: Client) -> Any:
    return await to_thread(client.hub.workspace.listing)


@command()
async def describe(client: Client, scenario: str) -> Any:
    found = await to_thread(client.hub.workspace.scenario, scenario)
    return {"teams": found.teams, "sizes": found.sizes, "presets": found.presets}


@command()
async def create(
    client: Client, scenario: str, brains: list[str], preset: str = "", seed: Count | None = None
) -> int:
    workspace = client.hub.workspace

    def build() -> LiveRoom:
        setting = workspace.scenario(scenario, preset)
        if len(brains) != len(setting.teams):
            raise InputError(f"give a brain for each of the {len(setting.teams)} teams")
        return LiveRoom(
            setting.name, setting, [Draft.read(workspace, name, setting) for name in brains], seed
        )

    return client.hub.open(await to_thread(build))


@command()
async def open_replay(client: Client, file: str) -> int:
    return client.hub.open(Room(file, await to_thread(client.hub.workspace.replay, file)))


@command()
def close(client: Client) -> None:
    client.hub.close(client.its_room)


@command(for_guests=True)
def join(client: Client, room: int | None = None) -> None:
    """None leaves."""
    wanted = None if room is None else client.hub.rooms.get(room)
    if room is not None and (wanted is None or client.invited_to not in (None, wanted)):
        raise InputError("there is no such room")
    if client.room:
        client.room.leave(client)
    if wanted:
        wanted.join(client)


@command(for_guests=True)
def rename(client: Client, name: Annotated[str, Field(min_length=1, max_length=24)]) -> None:
    client.name = name
    if client.room:
        client.room.publish()


@command(for_guests=True)
def want_intents(client: Client, wanted: bool) -> None:
    client.wants_intents = wanted
    if client.room:
        client.room.publish()


@command()
def steer(
    client: Client,
    paused: bool | None = None,
    speed: Annotated[float, Field(ge=0.1, le=16)] | None = None,
    frame: Count | None = None,
    by: Literal[-1, 0, 1] = 0,
) -> None:
    client.its_room.steer(paused, speed, frame, by)


@command()
def inspect(client: Client, character: int) -> Any:
    return client.its_room.inspect(character)


@command()
def invite(client: Client) -> str:
    return client.its_room.invitation


@command(for_guests=True)
def take(client: Client, character: int | None) -> None:
    live_room(client).take(client, character)


@command(for_guests=True)
def press(
    client: Client,
    x: Share = 0,
    y: Share = 0,
    attack: bool = False,
    target: int | None = None,
    behaviour: Literal["heal", "cover", "throw"] | None = None,
) -> None:
    live_room(client).press(client, x, y, attack, target, behaviour)


@command(for_guests=True)
def equip(client: Client, weapon: str | None = None, armour: str | None = None) -> None:
    live_room(client).equip(client, weapon, armour)


@command()
async def save_play(client: Client) -> Any:
    workspace, notebook = client.hub.workspace, live_room(client).notebook
    if not notebook:
        raise InputError("nobody has played in this room yet")
    name = workspace.free_name("play", ".csv")
    rows = len(notebook)
    await to_thread(notebook.saver(), workspace.place(name))
    return {"file": name, "rows": rows}


@command()
async def save_replay(client: Client) -> str:
    workspace, replay = client.hub.workspace, live_room(client).battle.replay()
    name = workspace.free_name("replay", ".json")
    await to_thread(replay.save, workspace.place(name))
    return name

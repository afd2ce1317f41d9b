import contextlib
import gc
import sys
import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from npcraft.cli.common import Json, answer, note, progress


def studio(
    folder: Annotated[Path, Argument(help="The browser reaches only what is under it.")] = Path(),
    port: Annotated[int, Option(help="0 picks a free one.")] = 8765,
    host: Annotated[
        str, Option(help="0.0.0.0 lets other machines in, with a token.")
    ] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the page, if this runs in a terminal.")] = True,
    as_json: Json = False,
) -> None:
    """Watch, debug, edit and play in the browser."""
    from npcraft.studio import Studio

    with contextlib.ExitStack() as stack:
        with progress("Starting"):
            server = stack.enter_context(Studio(folder, host=host, port=port))
        gc.freeze()  # or each full collection would sweep Numba's objects while the rooms wait
        gc.set_threshold(10_000)
        sys.setswitchinterval(0.001)  # so that slow work on a thread soon lets the rooms in
        answer(
            as_json,
            {"url": server.url, "port": server.port, "token": server.token},
            f"The studio is at {server.url}",
        )
        sys.stdout.flush()
        note("Ctrl-C stops it.")
        if browser and sys.stdout.isatty():
            webbrowser.open(server.url)
        server.wait()

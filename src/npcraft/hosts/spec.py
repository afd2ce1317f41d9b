"""How to start a user's game, here or on another machine."""

import base64
import os
import re
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import cloudpickle

from npcraft.errors import InputError, real_number
from npcraft.files import MEGABYTE, PathLike

Play: TypeAlias = Callable[..., Any] | str | Sequence[str]

MOST_SHIPPED = 100 * MEGABYTE

# Collecting garbage during npcraft's imports would only slow them; the host turns it on again.
_HOST = ("-P", "-c", "import gc; gc.disable(); import npcraft.hosts.python_host as h; h.main()")

# Linux won't run a file that is open for writing, as it would be in a child started meanwhile.
STARTING_OR_UNPACKING = threading.Lock()


class ShippedFile(NamedTuple):
    content: bytes
    executable: bool


Shipment: TypeAlias = dict[str, ShippedFile]  # by path within the game's folder


@dataclass(frozen=True)
class GameSpec:
    name: str
    timeout: float  # seconds for one battle
    root: Path  # the folder of the game's own files
    command: tuple[str, ...] = ()  # of a game that speaks JSON lines itself
    function: dict[str, str] | None = None  # or what the Python host is to load
    folder: Path | None = None  # to run in; by default the current one
    paths: tuple[str, ...] = ()  # for imports

    @classmethod
    def of(cls, play: Play, timeout: float) -> "GameSpec":
        """From a function, from "FILE.py:FUNC", or from a command as a list of words."""
        timeout, paths = (
            real_number("timeout", timeout, 0.01),
            tuple(map(os.path.abspath, sys.path)),
        )
        if callable(play):
            name = getattr(play, "__name__", type(play).__name__)
            return cls(name, timeout, Path(paths[0]), (), {"pickle": _pickled(play)}, None, paths)
        if not isinstance(play, str):
            if not isinstance(play, Sequence) or not play:
                raise InputError("a game is a function, 'FILE.py:FUNC', or a command as a list")
            words = tuple(map(os.fspath, play))
            return cls(" ".join(Path(word).name for word in words), timeout, Path.cwd(), words)
        found = re.fullmatch(r"(.+\.py)(?::(\w+))?", play, re.IGNORECASE)
        if not found:
            raise InputError(f"write a game as FILE.py:FUNC, not {play!r}; or use --command")
        file, function = Path(found[1]).resolve(), found[2] or "play"
        if not file.is_file():
            raise InputError("no such file", file=found[1])
        load = {"file": file.name, "function": function}
        return cls(f"{file.name}:{function}", timeout, file.parent, (), load, None, paths)

    @property
    def line(self) -> tuple[str, ...]:
        return self.command or (sys.executable, *_HOST)

    def files(self, modules: Iterable[str], extra: Iterable[PathLike]) -> Shipment:
        """What another machine needs: the game's own modules, and the files that were named."""
        named = [Path(word) for word in self.command if os.path.isfile(word)]
        paths = {Path(module) for module in modules}
        # A link is sent under its own name, which is the one that the command uses.
        paths |= {path.parent.resolve() / path.name for path in named if not path.is_absolute()}
        for path in (Path(item).resolve() for item in extra):
            if not path.exists() or not path.is_relative_to(self.root):
                raise InputError(f"a file to ship must exist under {self.root}", file=path)
            paths |= set(path.rglob("*")) if path.is_dir() else {path}
        paths = {path for path in paths if path.is_file() and path.is_relative_to(self.root)}
        if sum(path.stat().st_size for path in paths) > MOST_SHIPPED:
            raise InputError(f"at most {MOST_SHIPPED // MEGABYTE} MB can be shipped to workers")
        programs = {self.root / word for word in self.command[:1]}  # Windows has no run bit
        return {
            path.relative_to(self.root).as_posix(): ShippedFile(
                path.read_bytes(), path in programs or bool(path.stat().st_mode & stat.S_IXUSR)
            )
            for path in paths
        }

    def unpacked(self, files: Shipment, folder: Path) -> "GameSpec":
        """The same game, from its files put into `folder`."""
        for name, file in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with STARTING_OR_UNPACKING:
                path.write_bytes(file.content)
            path.chmod(0o700 if file.executable else 0o600)
        return replace(self, root=folder, folder=folder, paths=())


def _pickled(play: Callable[..., Any]) -> str:
    try:
        return base64.b64encode(cloudpickle.dumps(play)).decode()
    except Exception as error:
        raise InputError(
            f"the game cannot be sent to other processes ({error}); create that object inside the "
            "function, or put the game in a file and pass 'FILE.py:FUNC'"
        ) from None

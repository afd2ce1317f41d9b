"""The kinds of brain. Each is a front end that compiles its part of a file to the one program."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from npcraft.brains.compiler import Compiler
from npcraft.brains.kinds import machine
from npcraft.brains.schema import BrainFile
from npcraft.errors import InputError, unknown


class Kind(NamedTuple):
    schema: type[BrainFile]
    # Emits the code. Returns what `Compiler.finish` takes, and a diagram.
    build: Callable[[Compiler, Any], tuple[dict[str, int], dict[str, Any]]]


KINDS = {"machine": Kind(machine.MachineFile, machine.build)}


def starter(kind: str) -> str:
    """The text of a commented file to start from."""
    if kind.lower() not in KINDS:
        raise InputError(unknown("kind", kind, KINDS))
    return (Path(__file__).parent / kind.lower() / "starter.yaml").read_text(encoding="utf-8")

"""Brains and their interpreter for games that do not have npcraft."""

import json
from pathlib import Path

from npcraft.brains import Brain
from npcraft.errors import InputError, unknown
from npcraft.exporters.lua import lua_module
from npcraft.exporters.python import python_runtime

_RUNTIMES = Path(__file__).parent / "runtimes"
_COPIED = {"python": (), "javascript": ("npcraft.mjs", "npcraft.d.mts"), "lua": ("npcraft.lua",)}


def runtime_files(language: str) -> dict[str, str]:
    """The name and text of each file that every brain for a language shares."""
    if language not in _COPIED:
        raise InputError(unknown("language", language, _COPIED))
    if language == "python":
        return {"npcraft_runtime.py": python_runtime()}
    return {name: (_RUNTIMES / name).read_text(encoding="utf-8") for name in _COPIED[language]}


def brain_file(brain: Brain, stem: str, language: str) -> tuple[str, str]:
    """The name and text of a brain's data."""
    data = brain.exported()
    if language == "lua":
        return f"{stem}.lua", lua_module(data)
    lines = (f"{json.dumps(key)}: {json.dumps(data[key], separators=(',', ':'))}" for key in data)
    return f"{stem}.json", "{\n" + ",\n".join(lines) + "\n}\n"

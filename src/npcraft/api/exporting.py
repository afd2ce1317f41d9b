"""`npcraft.export`."""

import re
from pathlib import Path

from npcraft.arena import load_brain
from npcraft.arena.library import BrainLike
from npcraft.brains import Brain
from npcraft.errors import InputError
from npcraft.exporters import brain_file, runtime_files
from npcraft.files import PathLike, refuse_existing, write_text


def export(*brains: BrainLike, to: str, out: PathLike, overwrite: bool = False) -> list[Path]:
    """Write each brain as data, named after its file, beside one interpreter for them all."""
    language = {"js": "javascript", "py": "python"}.get(to.lower(), to.lower())
    files = runtime_files(language)
    named = [(load_brain(b), b.name if isinstance(b, Brain) else Path(b).stem) for b in brains]
    named += [(team.members, f"{stem}-members") for team, stem in named if team.members]
    for brain, stem in named:
        name, text = brain_file(brain, re.sub(r"[^\w-]+", "_", stem), language)
        if name.lower() in map(str.lower, files):
            raise InputError(f"two files would be called {name}; rename one", file=brain.file)
        files[name] = text
    paths = {Path(out, name): text for name, text in files.items()}
    changed = {
        p: text for p, text in paths.items() if not p.is_file() or p.read_bytes() != text.encode()
    }
    for path in changed:
        refuse_existing(path, overwrite=overwrite)
    for path, text in changed.items():
        write_text(path, text, overwrite=overwrite)
    return list(paths)

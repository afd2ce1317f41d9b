"""Reading within a limit, and writing all or nothing."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TextIO

from npcraft.errors import InputError

PathLike = str | os.PathLike[str]
MEGABYTE = 1 << 20


_confines: ContextVar[Path | None] = ContextVar("confines", default=None)


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """Within the block, a file cannot bring in another from outside the folder."""
    token = _confines.set(folder.resolve())
    try:
        yield
    finally:
        _confines.reset(token)


def refuse_outside(path: PathLike) -> None:
    folder = _confines.get()
    if folder is not None and not Path(os.path.realpath(path)).is_relative_to(folder):
        raise InputError("is outside the folder that may be read here", file=path)


@contextmanager
def reading(path: PathLike, *, limit: int) -> Iterator[TextIO]:
    """Open a UTF-8 file of at most `limit` bytes."""
    refuse_outside(path)
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            _refuse_large(path, os.fstat(file.fileno()).st_size, limit)
            yield file
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8", file=path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=path) from None


def read_text(path: PathLike, *, limit: int) -> str:
    pieces: list[str] = []
    with reading(path, limit=limit) as file:
        while piece := file.read(MEGABYTE):  # a pipe has no size to go by
            _refuse_large(path, len(pieces) * MEGABYTE + len(piece), limit)
            pieces.append(piece)
    return "".join(pieces)


def _refuse_large(path: PathLike, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"is larger than the limit of {limit // MEGABYTE:,} MB", file=path)


def refuse_existing(path: PathLike, *, overwrite: bool) -> None:
    """Call this before long work, so that the work is not thrown away at the end."""
    if Path(path).is_dir():
        raise InputError("is a folder; give the name of a file", file=path)
    if not overwrite and os.path.lexists(path):
        raise InputError(
            "already exists; choose another name, or replace it with --force (overwrite=True)",
            file=path,
        )


@contextmanager
def drafting(path: PathLike, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only once the block has succeeded."""
    refuse_existing(path, overwrite=overwrite)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if not overwrite:
                with suppress(OSError):  # it exists, which is told below, or the disk has no links
                    target.hardlink_to(draft)  # of two who write at once, only one gets the name
                    return
            refuse_existing(path, overwrite=overwrite)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file=path) from None


def write_text(path: PathLike, text: str, *, overwrite: bool = False) -> Path:
    """Write UTF-8 text atomically."""
    with drafting(path, overwrite=overwrite) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
    return Path(path)

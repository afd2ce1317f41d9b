"""A child process that answers one JSON line with another."""

import contextlib
import json
import os
import signal
import subprocess
import time
from collections import deque
from collections.abc import Callable
from typing import Any, TypeAlias

from npcraft.errors import InputError
from npcraft.files import MEGABYTE
from npcraft.hosts.spec import STARTING_OR_UNPACKING, GameSpec

_LONGEST_LINE = 4 * MEGABYTE
_ANSWER_KEYS = {"score", "error", "ready"}

Listener: TypeAlias = Callable[[Any], None]  # of the `decisions` in a line


class ChildFailed(Exception):
    """Its text finishes the sentence "The game ..."."""


class Child:
    def __init__(self, spec: GameSpec) -> None:
        # Python would write to a pipe in the locale's encoding, which may lack what a game prints.
        environment = os.environ | {"PYTHONIOENCODING": "utf-8:backslashreplace"}
        try:
            with STARTING_OR_UNPACKING:
                self._process = subprocess.Popen(
                    spec.line,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    cwd=spec.folder,
                    env=environment,
                    start_new_session=True,  # Ctrl-C is ours, and its children die with it
                )
        except OSError as error:
            raise InputError(f"cannot start {spec.line[0]!r}: {error.strerror}") from None
        self._said: deque[str] = deque(maxlen=12)
        self._deadline: float | None = None
        self._overdue = False

    def ask(self, request: str, timeout: float, listener: Listener | None = None) -> dict[str, Any]:
        """Some other thread must call `enforce_deadline`, or a hung child blocks this one."""
        self._said.clear()
        self._deadline = time.monotonic() + timeout
        try:
            answer = self._exchange(request, listener)
            code = self._process.wait() if answer is None else None
        finally:
            self._deadline = None
        if answer is None:
            said = "".join(self._said).rstrip()
            fate = f"stopped with exit code {code}"
            if self._overdue:
                fate = f"gave no answer in {timeout:g} s (see --timeout)"
            raise ChildFailed(f"{fate}. It last printed:\n{said}" if said else fate)
        if "error" in answer:
            raise ChildFailed(f"raised {answer['error']}")
        return answer

    def _exchange(self, request: str, listener: Listener | None) -> dict[str, Any] | None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        with contextlib.suppress(OSError):  # if it has died, what it printed says why
            requests.write(f"{request}\n".encode())
            requests.flush()
        while received := replies.readline(_LONGEST_LINE):
            line = received.decode("utf-8-sig", errors="replace")
            message = _json_object(line)
            if listener and "decisions" in message:
                listener(message["decisions"])
            elif listener and not message and line.startswith("{") and '"decisions"' in line:
                raise ChildFailed(
                    f"sent decisions in a line that is not JSON, or is longer than "
                    f"{_LONGEST_LINE // MEGABYTE} MB: {line.rstrip():.200}"
                )
            elif line.strip():
                self._said.append(line[-500:])
            if _ANSWER_KEYS & message.keys():
                return message
        return None

    def enforce_deadline(self) -> None:
        deadline = self._deadline
        if deadline is not None and time.monotonic() > deadline:
            self._overdue = True
            self.kill()

    def kill(self) -> None:
        if hasattr(os, "killpg") and self._process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        """Call once no thread is in `ask`."""
        self.kill()
        with contextlib.suppress(OSError), self._process:
            pass


def is_finite(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= 1e100


def _json_object(line: str) -> dict[str, Any]:
    """Empty for any other output."""
    if line.startswith("{"):
        with contextlib.suppress(ValueError, RecursionError):
            return dict(json.loads(line))
    return {}

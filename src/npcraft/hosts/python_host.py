"""The child process that plays a Python game: one JSON line in, one out."""

import base64
import gc
import importlib.util
import inspect
import json
import os
import pickle
import random
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from npcraft.brains import Brain, Cast, Subject, brains_by_role
from npcraft.brains.cast import subject_from_data
from npcraft.brains.decision_log import DecisionLog
from npcraft.brains.variant import variants
from npcraft.errors import InputError, unknown


class Host:
    _play: Callable[..., Any]

    def __init__(self, replies: TextIO) -> None:
        self._replies = replies
        self._brains: list[Subject] = []

    def send(self, reply: dict[str, Any]) -> None:
        """On a line of its own, whatever the game has printed."""
        print(f"\n{json.dumps(reply)}", file=self._replies, flush=True)

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if "load" in request:
            return self._load(request["load"], Path(request["root"]), request["paths"])
        if "brains" in request:
            self._brains = list(map(subject_from_data, request["brains"]))
            for brain in brains_by_role(self._brains[0]).values():
                _warm_up(brain)
            gc.enable()
            return {"ready": True}
        return self._battle(request)

    def _battle(self, request: dict[str, Any]) -> dict[str, Any]:
        subject, seed = self._brains[0], request["seed"]
        by_role = variants(subject, np.array(request["vector"]))

        def as_due(each_role: dict[str, Any]) -> Any:
            return dict(each_role) if isinstance(subject, Cast) else each_role[subject.name]

        log = None
        if "record" in request:
            recorded = by_role[request["record"]].members or by_role[request["record"]]
            log = recorded.log = DecisionLog(recorded, lambda made: self.send({"decisions": made}))
        opponent = {"opponent": self._brains[1 + request["opponent"]]} if self._brains[1:] else {}
        # A game that uses the global generators is then a function of its seed too.
        random.seed(seed)
        np.random.seed(seed % (1 << 32))
        score = self._play(as_due(by_role), seed, **opponent)
        if log:
            log.flush()
        if isinstance(score, bool | np.bool_):
            score = 1 if score else -1
        score = float(score) if hasattr(score, "__float__") else repr(score)
        seconds = {role: variant.seconds() for role, variant in by_role.items()}
        return {"score": score, "seconds": as_due(seconds)}

    def _load(self, load: dict[str, str], root: Path, paths: list[str]) -> dict[str, Any]:
        sys.path[:0] = [str(root), *paths]
        if "pickle" in load:
            self._play = pickle.loads(base64.b64decode(load["pickle"]))
        else:
            self._play = _from_file(root / load["file"], load["function"])
        signature = inspect.signature(self._play)
        files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
        libraries = map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))
        installed = tuple(f"{folder}{os.sep}" for folder in (*libraries, Path(__file__).parents[1]))
        return {
            "ready": True,
            "alone": _accepts(signature),
            "opposed": _accepts(signature, opponent=None),
            "modules": [
                os.path.realpath(file)
                for file in files
                if isinstance(file, str) and not file.startswith(installed)
            ],
        }


def _from_file(path: Path, name: str) -> Callable[..., Any]:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        raise InputError("is not a Python file", file=path)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    functions: dict[str, Callable[..., Any]] = {
        key: value for key, value in vars(module).items() if callable(value)
    }
    if name not in functions:
        raise InputError(unknown("function", name, functions))
    return functions[name]


def _accepts(signature: inspect.Signature, **named: object) -> bool:
    try:
        signature.bind(None, 0, **named)
    except TypeError:
        return False
    return True


def _warm_up(brain: Brain) -> None:
    """Compile now, so that it does not count against a battle's timeout."""
    facts = {name: (*fact.choices, 0)[0] for name, fact in brain.program.facts.items()}
    brain.spawn(0).decide(facts, 0)


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def main() -> None:
    requests, host = sys.stdin, Host(sys.stdout)
    sys.stdin = open(os.devnull)  # noqa: SIM115 (for the life of the process)
    threading.Thread(target=_leave_with_parent, args=[os.getppid()], daemon=True).start()
    for line in requests:
        try:
            reply = host.answer(json.loads(line))
        except BaseException as error:  # sys.exit() in a game is a fault too
            frames = [
                f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__
            ]
            lines = traceback.format_exception_only(error) + traceback.format_list(frames)
            reply = {"error": "".join(lines).rstrip()}
        host.send(reply)

"""A user's game as a `Game`. Each battle runs in a child, so a hang or a crash names its seed."""

import json
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Self

import numpy as np

from npcraft.brains import Brain, Cast, Subject, brains_by_role
from npcraft.brains.cast import of_role, subject_as_data
from npcraft.brains.games import Batch, Outcomes
from npcraft.brains.variant import Variant, variants
from npcraft.errors import InputError, unknown
from npcraft.hosts.child import Child, ChildFailed, is_finite
from npcraft.hosts.recording import Recording
from npcraft.hosts.spec import GameSpec

_LOADING_TIME = 60.0  # seconds for imports and compiling, on top of the timeout


class GameError(InputError):
    """A user's game failed. `brain`, `seed` and `opponent` repeat the battle."""

    brain: Subject
    seed: int
    opponent: Brain | None
    brain_file: Path | None = None  # for a cast, a folder


class OwnGame:
    def __init__(self, spec: GameSpec, workers: int) -> None:
        self.workers = workers
        self._spec = spec
        self._pool = ThreadPoolExecutor(workers, "npcraft-game")
        self._children: list[Child] = []
        self._brains: tuple[Subject, ...] = ()
        self._exported: dict[Brain, dict[str, Any]] = {}
        # What the game said on loading. One that speaks JSON lines itself is taken on trust.
        self.abilities: dict[str, Any] = {"alone": True, "opposed": True, "modules": []}
        try:
            self._children.extend(Child(spec) for _ in range(workers))
            if spec.function:
                load = {"load": spec.function, "root": str(spec.root), "paths": spec.paths}
                self.abilities = self._tell_all(load)
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            child.kill()
        self._pool.shutdown()
        for child in self._children:
            child.close()

    def check_opponents(self, given: bool) -> None:
        name, alone, opposed = self._spec.name, self.abilities["alone"], self.abilities["opposed"]
        if not alone and not opposed:
            raise InputError(f"the game {name} must take (brain, seed), and may take an opponent")
        if given and not opposed:
            cause = (
                "takes no 'opponent', so a second brain or --against cannot be used, nor --league"
            )
            raise InputError(f"the game {name} {cause}")
        if not given and not alone:
            raise InputError(
                f"the game {name} needs an opponent; name one with --against, or in battle as B"
            )

    def play(self, batch: Batch, *, decisions: bool = False) -> Outcomes:
        if decisions:
            raise InputError("only the arena reports its decisions")
        self._introduce((batch.brain, *batch.opponents))
        count = len(batch.seeds)
        answers: list[dict[str, Any]] = [{}] * count
        battles = iter(range(count))

        def work(child: Child) -> None:
            for battle in battles:
                try:
                    answers[battle] = self._battle(child, batch, battle)
                except ChildFailed as failure:
                    raise self._failure(batch, battle, str(failure)) from None

        def report() -> None:
            if batch.on_progress:
                batch.on_progress(sum(map(bool, answers)))

        self._on_every_child(work, report)
        scores = np.array([answer["score"] for answer in answers], np.float64)
        seconds = {
            name: np.array([answer["seconds"].get(name, 0.0) for answer in answers], np.float64)
            for name in (batch.brain.members or batch.brain).behaviours
        }
        recordings = None if batch.record is None else [answer["rows"] for answer in answers]
        return Outcomes(scores, np.sign(scores).astype(np.int64), seconds, recordings=recordings)

    def _battle(self, child: Child, batch: Batch, battle: int) -> dict[str, Any]:
        request, timeout = self._request(batch, battle), self._spec.timeout
        if batch.record is None:
            return _checked(child.ask(request, timeout), batch.brain)
        brain = brains_by_role(batch.brain)[batch.record]
        recording = Recording(brain.members or brain)
        answer = _checked(child.ask(request, timeout, recording.add), batch.brain)
        return answer | {"rows": recording.rows()}

    def _introduce(self, brains: tuple[Subject, ...]) -> None:
        if brains != self._brains:
            if self._spec.function:
                self._tell_all({"brains": list(map(subject_as_data, brains))})
            else:
                leaders = [brain for each in brains for brain in brains_by_role(each).values()]
                members = [brain.members for brain in leaders if brain.members]
                self._exported = {brain: brain.exported() for brain in (*leaders, *members)}
            self._brains = brains

    def _request(self, batch: Batch, battle: int) -> str:
        vector, opponent = batch.vectors[batch.candidate[battle]], int(batch.opponent[battle])
        request: dict[str, Any] = {"seed": int(batch.seeds[battle])}
        if batch.record is not None:
            request["record"] = batch.record
        if self._spec.function:
            return json.dumps(request | {"vector": vector.tolist(), "opponent": opponent})
        tuned = variants(batch.brain, vector)
        brains = {role: self._export(variant) for role, variant in tuned.items()}
        members = {role: self._export(v.members) for role, v in tuned.items() if v.members}
        if isinstance(batch.brain, Cast):
            request |= {"brains": brains} | ({"members": members} if members else {})
        else:
            role = batch.brain.name
            request |= {"brain": brains[role]} | ({"members": members[role]} if members else {})
        if batch.opponents:
            request["opponent"] = self._exported[batch.opponents[opponent]]
        return json.dumps(request, separators=(",", ":"))

    def _export(self, variant: Variant) -> dict[str, Any]:
        return self._exported[variant.base] | {"memory": variant.program.memory.tolist()}

    def _failure(self, batch: Batch, battle: int, fate: str) -> GameError:
        error = GameError(f"with seed {batch.seeds[battle]}, the game {self._spec.name} {fate}")
        brain, vector = batch.brain, batch.vectors[batch.candidate[battle]]
        # Writing the numbers back would put an end to `odds: random`, and so change the battle.
        unchanged = np.array_equal(vector, brain.vector)
        error.brain = brain if unchanged else brain.with_vector(vector, rounded=False)
        error.seed = int(batch.seeds[battle])
        error.opponent = batch.opponents[batch.opponent[battle]] if batch.opponents else None
        return error

    def _tell_all(self, request: dict[str, Any]) -> dict[str, Any]:
        line, patience = json.dumps(request), self._spec.timeout + _LOADING_TIME
        try:
            return dict(self._on_every_child(lambda child: child.ask(line, patience))[0])
        except ChildFailed as failure:
            raise InputError(f"while loading, the game {self._spec.name} {failure}") from None

    def _on_every_child(
        self, work: Callable[[Child], Any], meanwhile: Callable[[], None] = lambda: None
    ) -> list[Any]:
        tasks = [self._pool.submit(work, child) for child in self._children]
        while True:
            done, running = wait(tasks, 0.1, FIRST_EXCEPTION)
            results = [task.result() for task in done]
            if not running:
                return results
            for child in self._children:
                child.enforce_deadline()
            meanwhile()


def _checked(answer: dict[str, Any], subject: Subject) -> dict[str, Any]:
    score, seconds = answer.get("score"), answer.get("seconds") or {}
    if not is_finite(score):
        raise ChildFailed(f"returned {score!s:.80}, where a finite score was due")
    if isinstance(subject, Cast):
        seconds = _seconds_of_cast(seconds, subject)
    if not isinstance(seconds, dict) or not all(map(is_finite, seconds.values())):
        raise ChildFailed("gave 'seconds' that are not a finite number for each behaviour")
    return {"score": -1 if score is False else score, "seconds": seconds}


def _seconds_of_cast(by_role: object, cast: Cast) -> dict[str, Any]:
    if not isinstance(by_role, dict) or not all(isinstance(s, dict) for s in by_role.values()):
        raise ChildFailed("gave 'seconds' for a cast that are not {role: {behaviour: seconds}}")
    for role in (role for role in by_role if role not in cast.brains):
        raise ChildFailed(f"gave 'seconds' for an {unknown('role', role, cast.brains)}")
    return {of_role(role, name): s for role, own in by_role.items() for name, s in own.items()}

"""Training against a league: given opponents, past versions, and exploiters.

A run is cut into seasons. After each, a short search looks for a brain that beats the favourite,
and both join the league. The favourite then meets every member, and those that it does worst
against get most of the next season's battles.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from npcraft.brains import Brain
from npcraft.brains.cast import brain_from_data
from npcraft.brains.games import WIN
from npcraft.jit import Array
from npcraft.seeds import Purpose
from npcraft.training.cma import Cma
from npcraft.training.rivals import Rivals
from npcraft.training.store import Run
from npcraft.training.trials import Trials, opponents_in

_FIRST_SEASON, _LONGEST_SEASON, _SEASON_GROWTH = 300, 12_000, 0.6  # in battles of training
_SEARCH, _CHECK = 0.3, 0.12  # battles for the exploiter and for the standings, to one of training
_MOST_EXPLOITERS, _MOST_VERSIONS = 5, 4
_FOCUS = 8.0  # ten points less of win rate get an opponent twice the battles
_MEMORY, _EVEN = 0.7, 0.1  # the parts of the shares that stay as they were, and that are even
_SCORE = 0.5  # what a spread of the score counts for, beside a win
_SEEDS_APART = 1_000_003
_ALLOWANCE = 0.11  # a brain cannot beat its own likes, so it need only nearly hold them


class League(Rivals):
    """Each season's members and standings are a note of the run, so they are played only once."""

    def __init__(self, run: Run, trials: Trials) -> None:
        super().__init__(run, trials)
        self._exploiter = brain_from_data(**run.settings["exploiter"])
        self._season, self._began = 0, 0
        self._members = {f"given {n}": brain for n, brain in enumerate(trials.opponents)}
        self._answers: list[Array] = []  # every version, and every exploiter of the same brain
        self._shares: dict[str, float] = {}
        self._usual, self._spread = np.zeros(len(trials.opponents)), 0.0

    @property
    def allowances(self) -> Array:
        """For each member, what is added to the win rate against it."""
        return np.array([0.0 if n.startswith("given") else _ALLOWANCE for n in self._members])

    @property
    def finalists(self) -> list[Array]:
        """The past versions, and a blend, which is the answer where answers go round in circles."""
        versions = [b.vector for name, b in self._members.items() if name.startswith("version")]
        return [*versions, np.mean(self._answers, axis=0)] if versions else []

    def cost(self, generation: int, trained: int) -> int:
        length = np.clip(_SEASON_GROWTH * self._began, _FIRST_SEASON, _LONGEST_SEASON)
        if trained - self._began < length:
            return 0
        return self._search(trained) + self._checks(trained) * len(self._next_names())

    def prepare(self, generation: int, trained: int) -> None:
        if not self.cost(generation, trained):
            return
        name, names = f"season {self._season}", self._next_names()
        note = self._run.note(name) or {}
        version = self._version(generation - 1)
        note["exploiter"] = note.get("exploiter") or self._exploit(version, trained)
        self._members[names[-2]] = version
        self._members[names[-1]] = self._exploiter.with_vector(note["exploiter"])
        self._members = {name: self._members[name] for name in names}
        is_same = self._exploiter.text == self._run.settings["brain"]["text"]
        self._answers += [self._members[name].vector for name in names[-2:][: 1 + is_same]]
        self.trials = replace(self._given, opponents=tuple(self._members.values()))
        if "win_rates" not in note:
            self._run.set_note(name, note := note | self._standings(version, trained))
        self._share_out(np.array(note["win_rates"]))
        self._usual, self._spread = np.array(note["merits"]), note["spread"]
        self._season, self._began = self._season + 1, trained

    def merits(self, scores: Array, results: Array, numbers: Array) -> Array:
        """Wins count beside the score, and each opponent's usual merit is taken off."""
        met = opponents_in(numbers, len(self.trials.opponents), self.trials.shares)
        self._spread = self._spread or float(scores.std())
        return np.asarray(_merits(scores, results, self._spread) - self._usual[met])

    def _next_names(self) -> list[str]:
        """The members that stay, which are those that are met most, and the two that join."""
        ranked = sorted(self._shares, key=lambda name: -self._shares[name])
        leaving = [name for name in ranked if name.startswith("version")][_MOST_VERSIONS - 1 :]
        leaving += [name for name in ranked if name.startswith("exploiter")][_MOST_EXPLOITERS - 1 :]
        staying = [name for name in self._members if name not in leaving]
        return [*staying, f"version {self._season}", f"exploiter {self._season}"]

    def _search(self, trained: int) -> int:
        return int(_SEARCH * (trained - self._began))

    def _checks(self, trained: int) -> int:
        return max(4, int(_CHECK * (trained - self._began)) // len(self._next_names()))

    def _exploit(self, version: Brain, trained: int) -> list[float]:
        seed, battles = self._given.seed + _SEEDS_APART * (self._season + 1), self._search(trained)
        size = int(np.clip(battles // 120, 8, 32))
        search = Cma(self._exploiter, seed=seed, from_random=True, population=size)
        brain = self._exploiter.with_vector(search.start)
        found = Trials(self._given.game, brain, (version,), seed).searched(search, battles)
        return list(found.tolist())

    def _standings(self, version: Brain, trained: int) -> dict[str, Any]:
        members, each = len(self._members), self._checks(trained)
        played = self.trials.play(
            version.vector[None], Purpose.PLAY_OFF, trained * members, each * members
        )
        scores, results = (table.reshape(each, members) for table in played)
        spread = self._spread or float(scores.std())
        return {
            "win_rates": ((np.sum(results == WIN, axis=0) + 1) / (each + 2)).tolist(),
            "merits": _merits(scores, results, spread).mean(axis=0).tolist(),
            "spread": spread,
        }

    def _share_out(self, win_rates: Array) -> None:
        wanted = np.exp(-_FOCUS * (win_rates + self.allowances))
        wanted = (1 - _EVEN) * wanted / wanted.sum() + _EVEN / len(wanted)
        before = np.array(
            [self._shares.get(n, w) for n, w in zip(self._members, wanted, strict=True)]
        )
        shares = _MEMORY * before + (1 - _MEMORY) * wanted
        self._shares = dict(zip(self._members, (shares / shares.sum()).tolist(), strict=True))
        self.trials = replace(self.trials, shares=tuple(self._shares.values()))


def _merits(scores: Array, results: Array, spread: float) -> Array:
    return np.asarray(results + _SCORE * scores / (spread or 1))

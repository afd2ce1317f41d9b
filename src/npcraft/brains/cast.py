"""Several brains that play together, and are tuned together against one score."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from npcraft.brains.brain import Brain
from npcraft.brains.layout import Layout
from npcraft.errors import InputError, unknown
from npcraft.files import PathLike, refuse_existing
from npcraft.jit import Array

_AFTER_ROLE = ": "  # no role has a colon, since Windows allows none in a file's name
_FILE_NAME = re.compile(
    r'(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))(?![. ])[^<>:"/\\|?*\x00-\x1f]{1,60}(?<![. ])',
    re.IGNORECASE,
)


class Cast:
    """Brains by their roles, such as a level's three kinds of enemy. Never changes once made.

    To a trainer it is one brain, whose numbers are those of each role in turn.
    """

    members = None  # a team in a cast keeps its own

    def __init__(
        self, brains: Sequence[Brain] | Mapping[str, Brain], name: str | None = None
    ) -> None:
        """A brain's role is its name, unless a mapping gives it one."""
        for brain in brains.values() if isinstance(brains, Mapping) else brains:
            if not isinstance(brain, Brain):
                raise InputError(f"a cast is made of brains, not {brain!r:.60}; use load_brain")
        pairs = brains.items() if isinstance(brains, Mapping) else [(b.name, b) for b in brains]
        check_roles([role for role, _ in pairs])
        self.brains: dict[str, Brain] = dict(pairs)
        self.name = name or "+".join(self.brains)
        self.file = ", ".join(brain.file for brain in self.brains.values())
        self.random_odds = any(brain.random_odds for brain in self.brains.values())

    def __repr__(self) -> str:
        return f"<Cast of {', '.join(self.brains)}: {len(self.layout)} tunable numbers>"

    def __getitem__(self, role: str) -> Brain:
        if role not in self.brains:
            raise InputError(unknown("role", role, self.brains))
        return self.brains[role]

    def __reduce__(self) -> tuple[Any, ...]:
        return Cast, (self.brains, self.name)

    @cached_property
    def genes(self) -> dict[str, slice]:
        """Where each role's numbers are in the vector."""
        genes, first = {}, 0
        for role, brain in self.brains.items():
            genes[role] = slice(first, first + len(brain.layout))
            first = genes[role].stop
        return genes

    @cached_property
    def layout(self) -> Layout:
        """Its registers and spans are each in the memory and the file of their own brain."""
        groups = []
        for role, brain in self.brains.items():
            first = self.genes[role].start
            for group in brain.layout.groups:
                genes = slice(first + group.genes.start, first + group.genes.stop)
                groups.append(replace(group, name=of_role(role, group.name), genes=genes))
        layouts = [brain.layout for brain in self.brains.values()]
        registers = np.concatenate([layout.registers for layout in layouts])
        return Layout(tuple(groups), registers, tuple(s for each in layouts for s in each.spans))

    @property
    def vector(self) -> Array:
        """A copy of everything tunable. `layout` says what each number is."""
        return np.concatenate([brain.vector for brain in self.brains.values()])

    @cached_property
    def behaviours(self) -> tuple[str, ...]:
        """Each with its role, as in "grunt: attack". A team's are those of its members."""
        return tuple(
            of_role(role, behaviour)
            for role, brain in self.brains.items()
            for behaviour in (brain.members or brain).behaviours
        )

    @property
    def time_shares(self) -> dict[str, tuple[float, float]]:
        """The least and the most of its own brain's time that a behaviour may take."""
        return {
            of_role(role, behaviour): bounds
            for role, brain in self.brains.items()
            for behaviour, bounds in brain.time_shares.items()
        }

    def with_brains(self, change: Callable[[str, Brain], Brain]) -> "Cast":
        """The same roles, each played by `change(role, brain)`."""
        return Cast({role: change(role, brain) for role, brain in self.brains.items()}, self.name)

    def with_vector(self, vector: npt.ArrayLike, *, rounded: bool = True) -> "Cast":
        """Its files with other numbers in them, by default rounded for reading."""
        numbers = np.asarray(vector, np.float64)
        if numbers.shape != (len(self.layout),):
            raise InputError(
                f"this cast's vector has {len(self.layout)} numbers, not {numbers.shape}"
            )
        return self.with_brains(
            lambda role, brain: brain.with_vector(numbers[self.genes[role]], rounded=rounded)
        )

    def with_reaction_time(self, most: float) -> "Cast":
        """As `Brain.with_reaction_time`, for each of its brains."""
        return self.with_brains(lambda _, brain: brain.with_reaction_time(most))

    def renamed(self, name: str) -> "Cast":
        """Its roles, and the names of its brains, stay as they are."""
        return Cast(self.brains, name)

    def save(self, folder: PathLike, *, overwrite: bool = False) -> Path:
        """Write `ROLE.yaml` for each brain. Commands take such a folder as a cast."""
        paths = {role: Path(folder, f"{role}.yaml") for role in self.brains}
        for path in paths.values():
            refuse_existing(path, overwrite=overwrite)
        for role, path in paths.items():
            self.brains[role].save(path, overwrite=overwrite)
        return Path(folder)


Subject: TypeAlias = Brain | Cast  # what is tuned or measured


def of_role(role: str, name: str) -> str:
    """What a cast calls a number or a behaviour of one of its brains."""
    return f"{role}{_AFTER_ROLE}{name}"


def role_of(name: str) -> str:
    return name.partition(_AFTER_ROLE)[0]


def brains_by_role(subject: Subject) -> dict[str, Brain]:
    """A lone brain's role is its name."""
    return dict(subject.brains) if isinstance(subject, Cast) else {subject.name: subject}


def shares_of_time(subject: Subject, seconds: Mapping[str, npt.ArrayLike]) -> dict[str, float]:
    """Each behaviour's share of its own brain's time, from totals or from one number a battle."""
    totals = {name: float(np.sum(np.asarray(spent))) for name, spent in seconds.items()}
    is_cast = isinstance(subject, Cast)
    roles = {name: role_of(name) if is_cast else "" for name in totals}
    wholes = dict.fromkeys(roles.values(), 0.0)
    for name, total in totals.items():
        wholes[roles[name]] += total
    return {name: total / (wholes[roles[name]] or 1) for name, total in totals.items()}


def own_shares(shares: Mapping[str, float], role: str) -> dict[str, float]:
    """One role's part of a cast's `shares_of_time`, by its behaviours' own names."""
    return {
        name.partition(_AFTER_ROLE)[2]: share
        for name, share in shares.items()
        if role_of(name) == role
    }


def subject_as_data(subject: Subject) -> dict[str, Any]:
    """JSON-safe data for `subject_from_data`."""
    if isinstance(subject, Brain):
        return {"text": subject.text, "file": subject.file}
    roles = [[role, subject_as_data(brain)] for role, brain in subject.brains.items()]
    return {"name": subject.name, "roles": roles}


def subject_from_data(data: Mapping[str, Any]) -> Subject:
    if "roles" not in data:
        return brain_from_data(**data)
    return Cast({role: brain_from_data(**brain) for role, brain in data["roles"]}, data["name"])


@lru_cache(maxsize=32)
def brain_from_data(text: str, file: str) -> Brain:
    """A run names each of its brains several times, and compiling one is slow."""
    return Brain(text, file=file)


def check_roles(roles: Sequence[str]) -> None:
    if not roles:
        raise InputError("a cast needs at least one brain")
    mend = "give each brain a name: of its own, or a role as in ROLE=FILE or {role: brain}"
    taken: dict[str, str] = {}
    for role in roles:
        if not isinstance(role, str) or not _FILE_NAME.fullmatch(role):
            raise InputError(f"the role {role!r:.80} cannot be the name of a file; {mend}")
        if (other := taken.get(role.casefold())) == role:
            raise InputError(f"two brains have the role {role!r}; {mend}")
        if other is not None:
            raise InputError(f"the roles {other!r} and {role!r} differ only by case; {mend}")
        taken[role.casefold()] = role

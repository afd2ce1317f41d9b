"""The keys of a learning profile."""

from typing import Annotated, Self

import pydantic

from npcraft.brains.schema import Amount, Chance, Choice, Named, Odds, RoutineFile, Source
from npcraft.documents import OneOrMany, Section

MOST_SLOTS = 1_000


class Lesson(Section):
    name: str | None = None
    """For `variables` and reports."""
    mistake: Source | None = None
    """An event or condition, counted while it does `from`."""
    success: Source | None = None
    """An event or condition, counted while it does `to`."""
    source: str = pydantic.Field(alias="from")
    """The option that loses slots."""
    to: str
    """The option that gains them."""
    tolerance: Amount = "10"
    """The count that must be passed."""
    slots: Annotated[int, pydantic.Field(ge=1, le=MOST_SLOTS)] = 1
    """How many turn each time."""

    @pydantic.model_validator(mode="after")
    def _counts_one_thing(self) -> Self:
        if (self.mistake is None) == (self.success is None):
            raise ValueError("a lesson counts either a 'mistake' or a 'success'")
        if self.source == self.to:
            raise ValueError("'from' and 'to' must be different options")
        return self


class ProfileBody(Section):
    options: Annotated[dict[str, str | None], pydantic.Field(min_length=2, max_length=16), Named]
    """Behaviours, or `name: behaviour(...)`."""
    when: Source = "true"
    """It chooses while this holds, and else idles."""
    profile: Odds = {}
    """The odds that fill the slots. By default, each is drawn at random."""
    locked: bool = False
    """Keeps `profile`, `keep` and `consult` from being tuned."""
    slots: Annotated[int, pydantic.Field(ge=1, le=MOST_SLOTS)] = 100
    """How many the profile has."""
    consult: Chance = Choice(value=1)
    """The chance that a draw is from the profile."""
    keep: Chance = Choice(value=0.8)
    """The chance that it sticks to its choice."""
    every: Amount = "0.5"
    """Seconds between second thoughts."""
    lessons: Annotated[list[Lesson], OneOrMany] = []
    """What changes the profile."""


class ProfileFile(RoutineFile, ProfileBody):
    pass

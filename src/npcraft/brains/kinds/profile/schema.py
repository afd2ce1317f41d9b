"""The keys of a learning profile."""

from typing import Annotated, Self

import pydantic

from npcraft.brains.schema import Amount, BrainFile, Chance, Named, Odds, Source
from npcraft.documents import OneOrMany, Section

MOST_SLOTS = 1_000


class Lesson(Section):
    name: str | None = None
    mistake: Source | None = None
    success: Source | None = None
    source: str = pydantic.Field(alias="from")
    to: str
    tolerance: Amount = "10"
    slots: Annotated[int, pydantic.Field(ge=1, le=MOST_SLOTS)] = 1

    @pydantic.model_validator(mode="after")
    def _counts_one_thing(self) -> Self:
        if (self.mistake is None) == (self.success is None):
            raise ValueError("a lesson counts either a 'mistake' or a 'success'")
        if self.source == self.to:
            raise ValueError("'from' and 'to' must be different options")
        return self


class ProfileBody(Section):
    options: Annotated[dict[str, str | None], pydantic.Field(min_length=2, max_length=16), Named]
    when: Source = "true"
    profile: Odds = {}
    locked: bool = False
    slots: Annotated[int, pydantic.Field(ge=1, le=MOST_SLOTS)] = 100
    consult: Chance = 1.0
    keep: Chance = 0.8
    every: Amount = "0.5"
    lessons: Annotated[list[Lesson], OneOrMany] = []


class ProfileFile(BrainFile, ProfileBody):
    idle: str | None = None

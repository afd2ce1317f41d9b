"""The shares of a character's time that its author wants tuning to keep."""

from collections.abc import Sequence

from npcraft.brains.layout import SLACK, Bounds, percent
from npcraft.documents import Document
from npcraft.errors import unknown


def checked_time_shares(
    document: Document, wanted: dict[str, Bounds], behaviours: Sequence[str]
) -> dict[str, Bounds]:
    """`behaviours` are those that the character can answer with."""
    for name in wanted:
        if name not in behaviours:
            cause = f"{unknown('behaviour', name, behaviours)} (among those that this brain does)"
            raise document.error(("time_shares", name), cause)
    least = sum(low for low, _ in wanted.values())
    most = sum(high for _, high in wanted.values()) + len(behaviours) - len(wanted)
    if least > 1 + SLACK:
        cause = f"these shares need at least {percent(least)} of the character's time"
        raise document.error(("time_shares",), cause)
    if wanted and most < 1 - SLACK:
        cause = f"these are all its behaviours, and they may fill only {percent(most)} of its time"
        raise document.error(("time_shares",), cause)
    return wanted

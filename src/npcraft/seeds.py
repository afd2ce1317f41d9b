"""Which seed each battle of a run gets."""

import secrets
from enum import IntEnum

import numpy as np
import numpy.typing as npt

from npcraft.errors import whole_number

MOST_BATTLES = 500_000_000


class Purpose(IntEnum):
    """Battles of two purposes never share a seed, whatever the seeds of their runs."""

    TRAINING = 0
    PLAY_OFF = 1
    MEASURING = 2


def run_seed(seed: int | None) -> int:
    """Check a user's seed, or pick one."""
    return secrets.randbelow(1_000_000) if seed is None else whole_number("seed", seed, 0)


def battle_seeds(seed: int, purpose: Purpose, first: int, count: int) -> npt.NDArray[np.int64]:
    """The seeds of battles `first` to `first + count`. They fit any game's 31-bit generator."""
    start = int(np.random.SeedSequence([seed, purpose]).generate_state(1)[0])
    return (start + np.arange(first, first + count, dtype=np.int64)) % (1 << 29) * 4 + purpose

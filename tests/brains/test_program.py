import numpy as np
import pytest

from npcraft import InputError
from npcraft.brains import interpreter
from npcraft.brains.instructions import INSTRUCTION, Op
from npcraft.brains.program import verify

STOP = (Op.STOP, 0, 0, 0)


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [(Op.COPY, 0, 0, 0)],
        [(99, 0, 0, 0), STOP],
        [(Op.ADD, 0, 16, 0), STOP],
        [(Op.JUMP, 1, 0, 0), STOP],
        [(Op.ROLL, 0, 15, 2), STOP],
        [(Op.ROLL, 0, 1, 0), STOP],
        [(Op.SWITCH, 0, 0, 1), (Op.COPY, 9, 9, 0), STOP],
        [(Op.EMIT, 0, 15, 0), (Op.EMIT, 0, 15, 0), STOP],
    ],
)
def test_unsafe_code_is_refused(rows):
    with pytest.raises(InputError):
        verify(np.array(rows, INSTRUCTION), 16)


def test_whatever_the_verifier_passes_runs_within_its_memory():
    rng, passed = np.random.default_rng(0), 0
    for _ in range(5000):
        rows = [(rng.integers(len(Op)), *rng.integers(0, [4, 13, 13])) for _ in range(4)]
        code = np.array([*rows, STOP], INSTRUCTION)
        try:
            verify(code, 12)
        except InputError:
            continue
        code.flags.writeable = False
        memory = rng.choice([0, 1, -3, 1e300, np.inf, np.nan], 12)
        interpreter.decide(code, memory, 0)  # the tests run with bounds checks
        passed += 1
    assert passed > 500

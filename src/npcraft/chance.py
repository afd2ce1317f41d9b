"""The random numbers of brains and battles.

L'Ecuyer's combined generator (1988). Its state is two numbers, and no product passes 2**53, so a
language with nothing but doubles draws the same sequence.
"""

from npcraft.jit import Array, inlined, kernel

SEEDS = 1 << 52  # seeds are taken modulo this

_HALF = 1 << 26
_PRIME = 94_906_249  # the largest whose square is below 2**53
_MODULUS_A, _FACTOR_A = 2_147_483_563, 40_014
_MODULUS_B, _FACTOR_B = 2_147_483_399, 40_692


@kernel
def branch(seed: int, key: int) -> int:
    """A seed unrelated to `seed` and to its other branches. Distinct seeds stay distinct."""
    low, high = seed % _HALF, seed // _HALF % _HALF
    for turn in range(6):
        mixed = (low + key * 7_919 + turn * 15_485_863 + 32_452_843) % _PRIME
        low, high = (high + mixed * mixed % _PRIME) % _HALF, low
    return high * _HALF + low


@kernel
def sow(state: Array, seed: int) -> None:
    """Start the stream of `seed` in the first two numbers of `state`."""
    mixed = branch(seed, 0)
    state[0] = mixed % _HALF + 1
    state[1] = mixed // _HALF + 1


@inlined
def draw(state: Array) -> float:
    """The next number of a stream, above 0 and below 1."""
    a = int(state[0]) * _FACTOR_A % _MODULUS_A
    b = int(state[1]) * _FACTOR_B % _MODULUS_B
    state[0], state[1] = a, b
    return ((a - b) % (_MODULUS_A - 1) + 1) / _MODULUS_A

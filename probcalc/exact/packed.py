"""The kernel for a few fair exploding dice, with all the weights packed into one integer.

With x a large power of two, a generating function is an integer, and multiplying by x is a shift.
A die of s sides cut at depth d is

    x (1 + x + ... + x^(s-2)) (s^d + s^(d-1) x^s + ... + x^(sd))  +  x^(s(d+1)),

and each of those geometric sums takes a logarithmic number of shifts and adds.
"""

from collections.abc import Sequence
from math import prod

from probcalc import limits

MOST_BITS = 3_000_000
"""Past this size of the packed integer, passes over a list are the faster way."""


def _geometric(value: int, ratio: int, shift: int, terms: int) -> int:
    """The sum over k < terms of ratio^(terms - 1 - k) * (value << k * shift)."""
    if terms == 1:
        return value
    half = _geometric(value, ratio, shift, terms // 2)
    out = (half if ratio == 1 else half * ratio ** (terms // 2)) + (half << shift * (terms // 2))
    return out if terms % 2 == 0 else out * ratio + (value << shift * (terms - 1))


def add_exploding(dice: Sequence[tuple[int, int]], length: int) -> tuple[list[int], int]:
    """For dice given as (sides, depth): the first `length` weights from the lowest total on, and their total."""
    total = prod(sides ** (depth + 1) for sides, depth in dice)
    size = total.bit_length() // 8 + 1
    bits, packed = 8 * size, 1
    limits.spend_products(30 * len(dice), bits * length)
    mask = (1 << bits * length) - 1
    for sides, depth in sorted(dice):
        stops = _geometric(packed, 1, bits, sides - 1)
        packed = (
            _geometric(stops, sides, bits * sides, depth + 1) + (packed << bits * (sides * (depth + 1) - 1))
        ) & mask
    data, unpack = packed.to_bytes(size * length, "little"), int.from_bytes
    return [unpack(data[at : at + size], "little") for at in range(0, len(data), size)], total

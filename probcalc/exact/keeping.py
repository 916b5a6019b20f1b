"""The kernels for the highest dice of a pool."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby, repeat
from math import comb, prod
from operator import add, mul, sub

from probcalc import limits
from probcalc.exact import polynomials as poly
from probcalc.exact.weights import Number, Weights, certain, mixture, uniform

Dice = Sequence[tuple[Weights[Number], int]]
"""Independent dice: each distribution, with how many dice have it."""


def best(dice: Dice, highest: bool = True) -> Weights[Number]:
    """The highest (or lowest) die. No die exceeds v with weight the product of F(v)^n: linear cost."""
    values = sorted({value for die, _ in dice for value in die.of}, reverse=not highest)
    size = sum(count * die.total.bit_length() for die, count in dice)
    limits.reserve(len(values), size)
    limits.spend_products(len(values) * len(dice) * 3, size // 2, size // 2)
    reached = [1] * len(values)
    for die, count in dice:
        below = accumulate([die.of.get(value, 0) for value in values])
        reached = [weight * factor**count for weight, factor in zip(reached, below, strict=True)]
    steps = zip(values, reached, [0, *reached], strict=False)
    return Weights({value: now - before for value, now, before in steps if now != before}, reached[-1])


def best_of_each(die: Weights[Number], worth: Mapping[Number, Number], last: int, highest: bool) -> list[Number]:
    """For n = 1 to `last` dice, the mean worth of the highest (or lowest) of them, times die.total^n.

    Summed by parts, that is the sum over v of (worth(v) - worth(the next v)) F(v)^n: a product for
    each n wherever the worth changes.
    """
    values = sorted(die.of, reverse=not highest)
    worths, below = [worth[value] for value in values], accumulate([die.of[value] for value in values])
    steps = [(step, base) for step, base in zip(map(sub, worths, [*worths[1:], 0]), below, strict=True) if step]
    limits.reserve(last, size := last * die.total.bit_length())
    limits.spend_products(2 * last * len(steps), size // 2, die.total.bit_length())
    out: list[Number] = [0] * last
    for step, base in steps:
        out = list(map(add, out, accumulate(repeat(base), mul, initial=step * base)))
    return out


def keep_highest(die: Weights[int], count: int, keep: int, ceiling: int) -> Weights[int]:
    """The sum of the highest `keep` of `count` like dice, for 0 < keep <= count, cut at `ceiling`.

    Let t be the lowest kept value, and j < keep the number of dice above it. With U(x) the
    generating function of the faces above t, and c(t, j) from `_ties`, the sum has

        sum over j and t of  c(t, j) x^(t (keep - j)) U(x)^j.

    Along a run of faces of equal weight w, (1 - x) U = w x^(t+1) + B for one sparse B. So the
    binomial theorem gives each power, and Horner's rule divides by 1 - x for every t at once.
    For NdS that costs about S keep^2 / 2 products.
    """
    low, size = min(die.of), count * die.total.bit_length()
    length = max(0, min(keep * max(die.of) + 1, ceiling) - keep * low)
    limits.reserve(length + keep * len(die.of), size)
    limits.spend_products(keep * length, size)
    runs = list(_runs({value - low: weight for value, weight in die.of.items()}, count, keep, size, length))
    out = [0] * length
    for j in reversed(range(keep)):
        for first, weight, powers, ties in runs:
            column, factor = [tie[j] for tie in ties], weight**j
            for i in range(j + 1):
                stride = keep - i
                for exponent, coefficient in powers[i].items():
                    at, scale = first * stride + j - i + exponent, factor * coefficient
                    for ways in column:
                        if at >= length:
                            break
                        out[at] += ways * scale
                        at += stride
                factor = factor * (j - i) // ((i + 1) * weight)
        if j:
            out = list(accumulate(out))
    out.append(die.total**count - sum(out))
    return Weights({value: weight for value, weight in enumerate(out, keep * low) if weight}, die.total**count)


def _runs(
    faces: poly.Polynomial, count: int, keep: int, size: int, length: int
) -> Iterator[tuple[int, int, list[poly.Polynomial], list[list[int]]]]:
    """For each run of equal weights: its first face, the weight, the powers of B, and c(t, .)."""
    steps = poly.times(poly.ONE_LESS_X, faces)
    below = 0
    for (weight, _), run in groupby(enumerate(sorted(faces)), lambda at: (faces[at[1]], at[1] - at[0])):
        values = [value for _, value in run]
        rest = {exponent: step for exponent, step in steps.items() if exponent > values[-1]}
        powers, products = [{0: 1}], keep
        for i in range(1, keep):
            powers.append({e: c for e, c in poly.times(rest, powers[-1]).items() if e < length})
            products += len(powers[i]) * (keep - i)
        limits.spend_products(len(values) * products, size * 2 // 3, keep * weight.bit_length() // 2)
        ties = [_ties(weight, below + weight * place, count, keep) for place in range(len(values))]
        below += weight * len(values)
        yield values[0], weight, powers, ties


def _ties(weight: int, below: int, count: int, keep: int) -> list[int]:
    """c(t, j): the ways to pick j dice to be above t, and fill the rest with at most r below it.

    With r = count - keep, m dice can be filled in F(m) ways, where F(r) = (weight + below)^r and
    F(m + 1) = (weight + below) F(m) - C(m, r) below^(r+1) weight^(m-r).
    """
    dropped = count - keep
    filled, spoiled, picks = (weight + below) ** dropped, below ** (dropped + 1), comb(count, keep - 1)
    out = []
    for m in range(dropped, count):
        filled = (weight + below) * filled - spoiled
        spoiled = spoiled * weight * (m + 1) // (m + 1 - dropped)
        out.append(picks * filled)
        picks = picks * (count - m - 1) // (m + 2)
    return out[::-1]


def keep_exploded(sides: int, count: int, keep: int) -> Weights[int]:
    """The sum of the highest `keep` dice, when each top face adds a new die without limit.

    Every chain of rolls ends on one lower face. So the pool is k top faces, with chance
    C(count + k - 1, k) (sides - 1)^count / sides^(count + k), and `count` fair dice of one side less.
    """
    lower, total = uniform(range(1, sides)), sides ** (count + keep)
    limits.spend_products(20 * keep, total.bit_length(), total.bit_length())
    shares = [comb(count + k - 1, k) * (sides - 1) ** count * sides ** (keep - k) for k in range(keep)]

    def given(k: int) -> Weights[int]:
        rest = keep_highest(lower, count, min(count, keep - k), keep * sides) if k < keep else certain(0)
        return rest.map(lambda kept: kept + k * sides)

    return mixture((share, given(k)) for k, share in enumerate([*shares, total - sum(shares)]))


def kept_above(dice: Dice, keep: int, values: Sequence[Number]) -> tuple[list[int], int]:
    """For each of the rising `values`, how many of the highest `keep` dice exceed it on average.

    That is E[min(keep, N)] for N dice above the value, given as weights over one total. The list
    must hold every value that a die can show.
    """
    total = prod(die.total**count for die, count in dice)
    limits.spend_products(len(values) * keep * 4 * len(dice) ** 2, total.bit_length(), total.bit_length() // 4)
    below = [accumulate([die.of.get(value, 0) for value in values]) for die, _ in dice]
    out = []
    for lows in zip(*below, strict=True):
        ways = [1]
        for (die, count), low in zip(dice, lows, strict=True):
            binomial = _binomial(low, die.total - low, count, keep)
            ways = poly.multiply(binomial, {j: way for j, way in enumerate(ways) if way}, keep)
        out.append(keep * total - sum((keep - j) * way for j, way in enumerate(ways)))
    return out, total


def _binomial(low: int, high: int, count: int, length: int) -> list[int]:
    """The first coefficients of (low + high x)^count."""
    if not low:
        return [0] * count + [high**count]
    out = [low**count]
    for j in range(min(count, length - 1)):
        out.append(out[-1] * (high * (count - j)) // (low * (j + 1)))
    return out


def kept_mean(dice: Dice, keep: int) -> Fraction:
    """The mean sum of the highest `keep` dice, with no need of its distribution."""
    values = sorted({value for die, _ in dice for value in die.of})
    above, total = kept_above(dice, keep, values)
    steps = zip(values, values[1:], above, strict=False)
    return keep * values[0] + Fraction(sum((after - value) * kept for value, after, kept in steps), total)

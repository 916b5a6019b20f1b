"""Order statistics: the distribution and the mean of the highest dice of a pool."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from math import comb, prod

from probcalc import limits
from probcalc.exact import polynomials as poly
from probcalc.exact.weights import N, Number, Weights, certain, mixture, spend_on_ordering, uniform
from probcalc.records import record

Dice = Sequence[tuple[Weights[Number], int]]
"""Independent dice: each distribution, with how many dice have it."""

_STEPS_FOR_A_TERM = 4
"""What it costs to find one binomial term from the one before."""


def best(dice: Sequence[tuple[Weights[N], int]], *, highest: bool) -> Weights[N]:
    """The highest (or lowest) die. No die exceeds v with weight the product of F(v)^n: linear cost."""
    values = sorted({value for die, _ in dice for value in die.of}, reverse=not highest)
    limits.reserve(2 * len(values), sum(count * die.bits for die, count in dice))
    spend_on_ordering(values, passes=len(dice))
    reached, size = [1] * len(values), 0
    for die, count in dice:
        own = count * die.bits
        for_the_power = own // 8 if count > 1 else 0
        limits.spend_products(len(values), size + for_the_power, own)
        size += own
        below = accumulate([die.of.get(value, 0) for value in values])
        reached = [weight * factor**count for weight, factor in zip(reached, below, strict=True)]
    steps = zip(values, reached, [0, *reached], strict=False)
    return Weights({value: now - before for value, now, before in steps if now != before}, reached[-1])


@record()
class _Run:
    """Faces in a row that have one weight."""

    faces: range
    weight: int
    powers: list[poly.Polynomial]
    """Of B."""
    ties: list[list[int]]
    """c(t, j), for each of the faces t and each j."""


def keep_highest(die: Weights[int], count: int, keep: int, *, ceiling: int) -> Weights[int]:
    """The sum of the highest `keep` of `count` like dice, for 0 < keep <= count, cut at `ceiling`.

    Let t be the lowest kept value, and j < keep the number of dice above it. With U(x) the
    generating function of the faces above t, and c(t, j) from `_ties`, the sum has

        sum over j and t of  c(t, j) x^(t (keep - j)) U(x)^j.

    Along a run of faces of equal weight w, (1 - x) U = w x^(t+1) + B for one sparse B. So the
    binomial theorem gives each power, and Horner's rule divides by 1 - x for every t at once.
    For NdS that costs about S keep^2 / 2 products.
    """
    low, size = min(die.of), count * die.bits
    length = max(0, min(keep * max(die.of) + 1, ceiling) - keep * low)
    limits.reserve(length + keep * len(die.of), size)
    limits.spend_products(keep * length, size // 2)
    faces = {value - low: weight for value, weight in die.of.items()}
    runs = list(_runs(faces, count=count, keep=keep, length=length))
    out = [0] * length
    for j in reversed(range(keep)):
        for run in runs:
            _add_run(out, run, above=j, keep=keep)
        if j:
            out = list(accumulate(out))
    out.append(die.total**count - sum(out))
    return Weights({value: weight for value, weight in enumerate(out, keep * low) if weight}, die.total**count)


def _add_run(out: list[int], run: _Run, *, above: int, keep: int) -> None:
    """Add the terms in which so many dice are `above` a face of the run. Term i of the binomial takes B^i."""
    column = [tie[above] for tie in run.ties]
    factor = run.weight**above
    length = len(out)
    for i in range(above + 1):
        stride = keep - i
        start = run.faces.start * stride + above - i
        for exponent, coefficient in run.powers[i].items():
            at, scale = start + exponent, factor * coefficient
            for ways in column:
                if at >= length:
                    break
                out[at] += ways * scale
                at += stride
        factor = factor * (above - i) // ((i + 1) * run.weight)


def _runs(weights: poly.Polynomial, *, count: int, keep: int, length: int) -> Iterator[_Run]:
    """Each run of a die's faces. This charges for the products that they will take, before any is done."""
    steps = poly.times(poly.ONE_LESS_X, weights)
    bits = sum(weights.values()).bit_length()
    below = held = 0
    for (weight, _), run in groupby(enumerate(sorted(weights)), lambda at: (weights[at[1]], at[1] - at[0])):
        values = [value for _, value in run]
        faces = range(values[0], values[-1] + 1)
        rest = {exponent: step for exponent, step in steps.items() if faces.stop <= exponent < length}
        powers = [{0: 1}]
        for _ in range(1, keep):
            power = poly.times(rest, powers[-1])
            powers.append({exponent: scale for exponent, scale in power.items() if exponent < length})
        terms = sum(len(power) * (keep - i) for i, power in enumerate(powers))
        scale_bits = keep * max(weight.bit_length(), poly.bits(powers[-1]) // keep) // 2
        held += sum(map(len, powers))
        limits.reserve(held, scale_bits)
        limits.spend_steps(len(faces) * terms, count * bits // 3, scale_bits)
        limits.spend_steps(len(faces) * (keep + 2 + bits // 4), count * bits // 2, count)  # the ties
        ties = [_ties(weight, below + weight * place, count=count, keep=keep) for place in range(len(faces))]
        below += weight * len(faces)
        yield _Run(faces=faces, weight=weight, powers=powers, ties=ties)


def _ties(weight: int, below: int, *, count: int, keep: int) -> list[int]:
    """c(t, j): the ways to pick j dice to be above t, and fill the rest with at most r below it.

    With r = count - keep, m dice can be filled in F(m) ways, where F(r) = (weight + below)^r and
    F(m + 1) = (weight + below) F(m) - C(m, r) below^(r+1) weight^(m-r).
    """
    dropped = count - keep
    filled = (weight + below) ** dropped
    spoiled = below ** (dropped + 1)
    picks = comb(count, keep - 1)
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
    limits.spend_products(2 * keep, total.bit_length(), total.bit_length())
    shares = [comb(count + k - 1, k) * (sides - 1) ** count * sides ** (keep - k) for k in range(keep)]

    def given(k: int) -> Weights[int]:
        if k == keep:
            return certain(keep * sides)
        rest = keep_highest(lower, count, min(count, keep - k), ceiling=keep * sides)
        return rest.map(lambda kept: kept + k * sides)

    return mixture((share, given(k)) for k, share in enumerate([*shares, total - sum(shares)]))


def kept_above(dice: Dice, keep: int, values: Sequence[Number]) -> tuple[list[int], int]:
    """For each of the rising `values`, how many of the highest `keep` dice exceed it on average.

    That is E[min(keep, N)] for N dice above the value, given as weights over one total. The list
    must hold every value that a die can show.
    """
    total = prod(die.total**count for die, count in dice)
    limits.reserve(len(values), total.bit_length())
    spend_on_ordering(values, passes=len(dice))
    size = 0
    for die, count in dice:
        steps = min(count + 1, keep) * (keep if size else _STEPS_FOR_A_TERM)
        limits.spend_products(len(values), count * die.bits // 2, count * die.bits // 2)
        limits.spend_steps(len(values) * steps, max(size, die.bits), count * die.bits)
        size += count * die.bits
    below = [accumulate([die.of.get(value, 0) for value in values]) for die, _ in dice]
    out = []
    for lows in zip(*below, strict=True):
        ways = [1]
        for (die, count), low in zip(dice, lows, strict=True):
            binomial = _binomial(low, die.total - low, count=count, length=keep)
            ways = _first_of_product(ways, binomial, keep)
        out.append(keep * total - sum((keep - j) * way for j, way in enumerate(ways)))
    return out, total


def _first_of_product(left: list[int], right: list[int], length: int) -> list[int]:
    out = [0] * min(length, len(left) + len(right) - 1)
    for i, a in enumerate(left[:length]):
        for j, b in enumerate(right[: length - i], i):
            out[j] += a * b
    return out


def _binomial(low: int, high: int, *, count: int, length: int) -> list[int]:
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

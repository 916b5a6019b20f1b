"""A finite distribution as whole-number weights over one denominator."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping, Reversible, Sequence
from fractions import Fraction
from itertools import islice
from math import gcd, lcm
from typing import Generic, TypeVar

from probcalc import limits

Number = int | Fraction
N = TypeVar("N", bound=Number)
V = TypeVar("V", bound=Hashable)
U = TypeVar("U", bound=Hashable)
R = TypeVar("R", bound=Hashable)

VALUE_BITS = 800
"""What a value that is a fraction or a tuple takes in memory, beyond a small whole number."""

_CALL_COST, _ENTRIES_PER_UNIT = 4, 10
_LARGE_JOIN = 100_000
_SAMPLE, _WORTH_SAMPLING = 4, 12
_FRACTION_HASH_COST, _TUPLE_HASH_COST, _HASH_COST = 6_000, 100, 30
"""In thousandths of a unit. To look up a fraction costs as much as 200 ints."""


def plain(number: Number) -> Number:
    """An int where the number is whole, since ints are far faster than fractions."""
    return number.numerator if number.denominator == 1 else number


def _hash_cost(value: object) -> int:
    if isinstance(value, tuple):
        return _TUPLE_HASH_COST + sum(map(_hash_cost, value))
    return _FRACTION_HASH_COST if type(value) is Fraction else _HASH_COST


def _spend_on_filing(count: int, like: Reversible[object], bits: int = 0, by_bits: int = 0) -> None:
    """Charge for adding a product of these sizes to the weights of `count` values like these."""
    each = _TUPLE_HASH_COST
    if count >= _WORTH_SAMPLING:
        each = max(map(_hash_cost, islice(reversed(like), _SAMPLE)), default=0)
    limits.spend_steps(count, bits, by_bits, beside=2 * each)


def spend_on_ordering(values: Sequence[Number] | dict[Number, int], *, passes: int = 1) -> None:
    """Charge for sorting the values, and for looking each of them up so many times."""
    _spend_on_filing(len(values) * (passes + 2) * 2 // 3, values)  # a look-up adds no product
    fractions = sum([type(value) is Fraction for value in values])
    limits.spend((len(values) // 30 + fractions) * len(values).bit_length())


class Weights(Generic[V]):
    """`of[value] / total` is the chance of a value. No weight is zero, and none is ever changed."""

    __slots__ = ("of", "total")

    def __init__(self, of: dict[V, int], total: int) -> None:
        limits.spend(_CALL_COST + len(of) // _ENTRIES_PER_UNIT)
        self.of = of
        self.total = total

    @property
    def bits(self) -> int:
        """The size of the largest weight that there could be."""
        return self.total.bit_length()

    def chance(self, holds: Callable[[V], object]) -> Fraction:
        limits.spend_products(2 * len(self.of), self.bits)
        limits.spend_fractions(1, self.bits, self.bits)
        return Fraction(sum(weight for value, weight in self.of.items() if holds(value)), self.total)

    def map(self, change: Callable[[V], U]) -> "Weights[U]":
        return self.renamed(map(change, self.of))

    def renamed(self, values: Iterable[U]) -> "Weights[U]":
        """The distribution in which each value, in order, is replaced by one of these."""
        new_values = list(values)
        _spend_on_filing(len(new_values), new_values, self.bits // 2)
        out: dict[U, int] = {}
        for new, weight in zip(new_values, self.of.values(), strict=True):
            out[new] = out[new] + weight if new in out else weight
        return Weights(out, self.total)

    def join(self, other: "Weights[U]", combine: Callable[[V, U], R], cost: int = 1) -> "Weights[R]":
        """The distribution of `combine` on two independent values. Four calls of it cost `cost` units."""
        pairs = len(self.of) * len(other.of)
        limits.spend(pairs * cost // 4)
        sample = [*islice(reversed(self.of), _SAMPLE // 2), *islice(reversed(other.of), _SAMPLE // 2)]
        _spend_on_filing(pairs, sample, self.bits, other.bits)
        out: dict[R, int] = {}
        total = self.total * other.total
        for left, weight in self.of.items():
            for right, by in other.of.items():
                value = combine(left, right)
                out[value] = out.get(value, 0) + weight * by
            if pairs > _LARGE_JOIN:
                limits.reserve(len(out), total.bit_length() + VALUE_BITS)
        return Weights(out, total)

    def reduced(self) -> "Weights[V]":
        limits.spend_fractions(1, self.bits, self.bits)
        common = gcd(*self.of.values())
        if common == 1:
            return self
        limits.spend_quotients(2 * len(self.of), self.bits - common.bit_length(), common.bit_length())
        return Weights({value: weight // common for value, weight in self.of.items()}, self.total // common)


def certain(value: V) -> Weights[V]:
    return Weights({value: 1}, 1)


def uniform(values: Iterable[V]) -> Weights[V]:
    out: dict[V, int] = {}
    for value in values:
        out[value] = out.get(value, 0) + 1
    return Weights(out, sum(out.values()))


def from_chances(chances: Mapping[V, Fraction]) -> Weights[V]:
    total = 1
    for chance in chances.values():
        size = chance.denominator.bit_length()
        limits.spend_fractions(2, size, max(total.bit_length(), size) // 2)
        total = lcm(total, chance.denominator)
    limits.reserve(len(chances), total.bit_length())
    weights = {value: chance.numerator * (total // chance.denominator) for value, chance in chances.items() if chance}
    return Weights(weights, total)


def held_together(parts: Iterable[Weights[V]]) -> list[Weights[V]]:
    """A list of distributions, which is refused as soon as they would not all fit in memory."""
    found, seen = [], set()
    count = bits = 0
    for part in parts:
        found.append(part)
        if part not in seen:
            seen.add(part)
            count += len(part.of)
            bits += len(part.of) * part.bits
            limits.reserve(count, bits * 3 // 4 // count)  # most weights are well short of the total
    return found


def mixture(parts: Iterable[tuple[int, Weights[V]]]) -> Weights[V]:
    """Pick one of several distributions, each with the weight beside it."""
    out: dict[V, int] = {}
    common, shares = 1, 0
    for share, part in parts:
        if part.total != common:
            limits.spend_quotients(3, part.bits, common.bit_length())
            grown = part.total // gcd(common, part.total)
            if grown > 1:
                common *= grown
                _spend_on_filing(len(out), out, common.bit_length(), grown.bit_length())
                limits.reserve(len(out), common.bit_length())
                out = {value: weight * grown for value, weight in out.items()}
        scale = share * (common // part.total)
        shares += share
        _spend_on_filing(len(part.of), part.of, part.bits, scale.bit_length())
        limits.reserve(len(out) + len(part.of), common.bit_length())
        for value, weight in part.of.items():
            out[value] = out.get(value, 0) + weight * scale
    return Weights(out, common * shares)


def repeated(one: Weights[V], count: int, combine: Callable[[V, V], V], cost: int = 1) -> Weights[V]:
    """Combine `count` >= 1 independent copies: by doubling while that is the cheaper way."""
    if count == 1:
        return one
    done = count // 2
    out = repeated(one, done, combine, cost)
    if len(out.of) <= len(one.of) * done:
        out = out.join(out, combine, cost)
        done *= 2
    for _ in range(count - done):
        out = out.join(one, combine, cost)
    return out


def product_below(first: Weights[int], second: Weights[int], ceiling: int) -> Weights[int]:
    """The product of two positive rolls, cut at `ceiling`. Only the pairs below it are visited."""
    values, total = sorted(second.of), first.total * second.total
    stops = {left: bisect_left(values, -(-ceiling // left)) for left in first.of}
    pairs = sum(stops.values())
    limits.spend_steps(pairs, first.bits, second.bits)
    limits.reserve(min(ceiling, pairs), total.bit_length())
    out: dict[int, int] = {}
    for left, weight in first.of.items():
        for right in values[: stops[left]]:
            out[left * right] = out.get(left * right, 0) + weight * second.of[right]
    if beyond := total - sum(out.values()):
        out[ceiling] = beyond
    return Weights(out, total)


def weighted_sum(parts: Sequence[tuple[int, Fraction]], total: int, plus: Number = 0) -> Fraction:
    """The sum of some values, each times its weight out of the total, plus one more value.

    They are added over one denominator, since putting each partial sum in its lowest terms would take most of the time.
    """
    if len(parts) == 1 and parts[0][0] == total and not plus:
        return parts[0][1]
    top, common = plus.as_integer_ratio()
    top *= total
    for weight, value in parts:
        numerator, denominator = value.as_integer_ratio()
        shared = gcd(common, denominator)
        top = top * (denominator // shared) + weight * numerator * (common // shared)
        common *= denominator // shared
    size = common.bit_length() + total.bit_length()
    limits.spend_fractions(2 + len(parts) // 2, size, size // 4)
    return Fraction(top, common * total)


def moment(weights: Weights[N], power: int = 1) -> Fraction:
    """The mean of the value raised to `power`."""
    limits.spend_steps(2 * len(weights.of), weights.bits)
    over: dict[int, int] = {}  # fractions with one denominator are added up as whole numbers
    for value, weight in weights.of.items():
        over[value.denominator] = over.get(value.denominator, 0) + value.numerator**power * weight
    found: Number = over.pop(1, 0)
    for denominator, numerator in over.items():
        size = found.denominator.bit_length()
        limits.spend_fractions(3, size + weights.bits, power * denominator.bit_length())
        limits.spend_products(1, size, weights.bits)
        found += Fraction(numerator, denominator**power)
    limits.spend_fractions(1, found.numerator.bit_length(), weights.bits)
    return Fraction(found, weights.total)

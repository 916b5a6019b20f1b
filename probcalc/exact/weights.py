"""A finite distribution as whole-number weights over one denominator."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Generic, TypeVar

from probcalc import limits

Number = int | Fraction
V = TypeVar("V", bound=Hashable)
U = TypeVar("U", bound=Hashable)
R = TypeVar("R", bound=Hashable)


def plain(number: Number) -> Number:
    """An int where the number is whole, since ints are far faster than fractions."""
    return number.numerator if number.denominator == 1 else number


class Weights(Generic[V]):
    """`of[value] / total` is the chance of a value. No weight is zero, and none is ever changed."""

    __slots__ = ("of", "total")

    def __init__(self, of: dict[V, int], total: int) -> None:
        self.of, self.total = of, total

    def chance(self, holds: Callable[[V], object]) -> Fraction:
        return Fraction(sum(weight for value, weight in self.of.items() if holds(value)), self.total)

    def map(self, change: Callable[[V], U]) -> "Weights[U]":
        return self.renamed(map(change, self.of))

    def renamed(self, values: Iterable[U]) -> "Weights[U]":
        """With each value, in order, replaced by one of these."""
        limits.spend_products(3 * len(self.of), self.total.bit_length())
        out: dict[U, int] = {}
        for new, weight in zip(values, self.of.values(), strict=True):
            out[new] = out[new] + weight if new in out else weight
        return Weights(out, self.total)

    def join(self, other: "Weights[U]", combine: Callable[[V, U], R], cost: int = 1) -> "Weights[R]":
        """The distribution of `combine` on two independent values; one call of it costs `cost`."""
        pairs = len(self.of) * len(other.of)
        limits.spend(pairs * cost // 4)
        limits.spend_products(pairs, self.total.bit_length(), other.total.bit_length())
        out: dict[R, int] = {}
        total = self.total * other.total
        for left, weight in self.of.items():
            for right, by in other.of.items():
                value = combine(left, right)
                out[value] = out.get(value, 0) + weight * by
            if pairs > 100_000:
                limits.reserve(len(out), total.bit_length() + 800)
        return Weights(out, total)

    def reduced(self) -> "Weights[V]":
        common = gcd(*self.of.values())
        return Weights({value: weight // common for value, weight in self.of.items()}, self.total // common)


def certain(value: V) -> Weights[V]:
    return Weights({value: 1}, 1)


def uniform(values: Iterable[V]) -> Weights[V]:
    out: dict[V, int] = {}
    for value in values:
        out[value] = out.get(value, 0) + 1
    limits.spend(len(out) // 8)
    return Weights(out, sum(out.values()))


def from_chances(chances: Mapping[V, Fraction]) -> Weights[V]:
    total = lcm(*(chance.denominator for chance in chances.values()))
    limits.spend_products(2 * len(chances), total.bit_length(), total.bit_length())
    return Weights({v: c.numerator * (total // c.denominator) for v, c in chances.items() if c}, total)


def mixture(parts: Iterable[tuple[int, Weights[V]]]) -> Weights[V]:
    """Pick one of several distributions, each with the weight beside it."""
    out: dict[V, int] = {}
    common, shares = 1, 0
    for share, part in parts:
        if (grown := lcm(common, part.total) // common) > 1:
            limits.spend_products(len(out), common.bit_length(), grown.bit_length())
            out, common = {value: weight * grown for value, weight in out.items()}, common * grown
        scale, shares = share * (common // part.total), shares + share
        limits.spend_products(2 * len(part.of) + 4, part.total.bit_length(), scale.bit_length())
        for value, weight in part.of.items():
            out[value] = out.get(value, 0) + weight * scale
    return Weights(out, common * shares)


def repeated(one: Weights[V], count: int, combine: Callable[[V, V], V], cost: int = 1) -> Weights[V]:
    """Combine `count` >= 1 independent copies: by doubling while that is the cheaper way."""
    if count == 1:
        return one
    out, rest = repeated(one, count // 2, combine, cost), count - count // 2
    if len(out.of) <= len(one.of) * (count // 2):
        out, rest = out.join(out, combine, cost), count % 2
    for _ in range(rest):
        out = out.join(one, combine, cost)
    return out


def product_below(first: Weights[int], second: Weights[int], ceiling: int) -> Weights[int]:
    """The product of two positive rolls, cut at `ceiling`. Only the pairs below it are visited."""
    values, total = sorted(second.of), first.total * second.total
    stops = {left: bisect_left(values, -(-ceiling // left)) for left in first.of}
    limits.spend_products(3 * sum(stops.values()), first.total.bit_length(), second.total.bit_length())
    limits.reserve(min(ceiling, sum(stops.values())), total.bit_length())
    out: dict[int, int] = {}
    for left, weight in first.of.items():
        for right in values[: stops[left]]:
            out[left * right] = out.get(left * right, 0) + weight * second.of[right]
    beyond = total - sum(out.values())
    return Weights(out | {ceiling: beyond} if beyond else out, total)


def moment(weights: Weights[Number], power: int = 1) -> Fraction:
    """The mean of the value raised to `power`."""
    limits.spend_products(len(weights.of), weights.total.bit_length())
    if Fraction in map(type, weights.of):  # each addition then takes a gcd of ever larger numbers
        size = power * lcm(*{value.denominator for value in weights.of}).bit_length() + weights.total.bit_length()
        limits.spend_products(40 * len(weights.of), size)
    return Fraction(sum(value**power * weight for value, weight in weights.of.items()), weights.total)

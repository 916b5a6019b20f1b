"""Rational power series: exact infinite sums over the tails of endless distributions.

An exploding die's chances repeat, scaled, every few values. Sums and extremes of such dice keep a
rational generating function whose denominator is known beforehand, so a finite number of exact
weights fixes all the rest.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, product
from math import lcm
from typing import Any, TypeVar

from probcalc import limits
from probcalc.exact import polynomials as poly
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.polynomials import Polynomial
from probcalc.exact.weights import Weights, from_chances
from probcalc.lazy import sympy
from probcalc.records import record

T = TypeVar("T")
_Rational = dict[int, Fraction]
"""A polynomial whose coefficients are fractions."""
_Ring = Any
"""One of sympy's polynomials."""

_MOST_TERMS = 12_000
_RATIO_COST = 30


@record()
class Tail:
    """Past the value `start`, the chances obey the recurrence of the product of `factors`."""

    start: int
    factors: tuple[Polynomial, ...] = ()

    @property
    def degree(self) -> int:
        return sum(map(max, self.factors))

    @property
    def reach(self) -> int:
        """The chances of the values below this determine all the others."""
        return self.start + self.degree + 1

    def denominator(self) -> Polynomial:
        return reduce(poly.times, self.factors, {0: 1})

    def scaled(self, scale: int) -> "Tail":
        """The tail of a positive multiple of the roll."""
        factors = [{scale * shift: weight for shift, weight in factor.items()} for factor in self.factors]
        return Tail(self.start * scale, tuple(factors))


def tail_of_sum(tails: Iterable[Tail]) -> Tail:
    """Generating functions multiply, so their denominators do."""
    listed = list(tails)
    factors = [factor for tail in listed for factor in tail.factors]
    return Tail(sum(tail.start for tail in listed), tuple(factors))


def common_period(tails: Sequence[Tail]) -> tuple[int, list[Counter[Fraction]]]:
    """A period over which each tail's chances are sums of terms k^j r^k, and each tail's ratios r."""
    if any(len(factor) != 2 for tail in tails for factor in tail.factors):
        raise NoExactRoute
    period = lcm(*(max(factor) for tail in tails for factor in tail.factors))
    if period > _MOST_TERMS:
        raise NoExactRoute
    return period, [Counter(_ratio(factor, period) for factor in tail.factors) for tail in tails]


def _ratio(factor: Polynomial, period: int) -> Fraction:
    """By how much the series 1 / (a - b x^n) shrinks in a period."""
    degree = max(factor)
    return Fraction(-factor[degree], factor[0]) ** (period // degree)


def tail_of_extremes(tails: Sequence[Tail]) -> Tail:
    """The tail of any polynomial in these dice's chances to exceed a value, such as the highest's.

    Products of terms k^j r^k have the products of their ratios.
    """
    start = max(tail.start for tail in tails)
    endless = [tail for tail in tails if tail.factors]
    if len(endless) == 1:
        return Tail(start, endless[0].factors)
    period, each = common_period(tails)
    ratios = Counter({Fraction(1): 1})
    for own in each:
        limits.spend(_RATIO_COST * len(own) * len(ratios))
        for (ratio, order), (by, more) in product(ratios.items(), own.items()):
            ratios[ratio * by] = max(ratios[ratio * by], order + more - 1)
        if (ratios.total() - 1) * period > _MOST_TERMS:
            raise NoExactRoute
    del ratios[Fraction(1)]
    factors = tuple({0: ratio.denominator, period: -ratio.numerator} for ratio in ratios.elements())
    return Tail(start, factors)


def endless_sum(terms: Sequence[int], denominator: Polynomial) -> Fraction:
    """A(1), for a series A whose product with the denominator has no more terms than are given."""
    partial = list(accumulate(terms))
    top = sum(scale * partial[-1 - shift] for shift, scale in denominator.items() if shift < len(partial))
    return Fraction(top, sum(denominator.values()))


def numerator(head: Weights[int], tail: Tail) -> Polynomial:
    """P, where the generating function is P / (head.total Q), from weights exact below `tail.reach`."""
    known = {value: weight for value, weight in head.of.items() if value < tail.reach}
    whole = poly.times(tail.denominator(), known)
    return {exponent: scale for exponent, scale in whole.items() if exponent < tail.reach}


@record()
class Endless:
    """A whole-number roll that has no end upwards. Its `head` is exact below `tail.reach`."""

    head: Weights[int]
    tail: Tail


def difference(ahead: Endless, behind: Endless, *, low: int, high: int) -> Weights[int]:
    """One endless roll less another, with values past `low` or `high` counted as those.

    The generating function is x^shift M / (Q R), where Q has its roots outside the unit circle and R,
    the second denominator reversed, has them inside. Bezout's identity splits M / (Q R) into
    U/Q + V/R: the first expands in rising powers of x and the second in falling ones.
    """
    degree = behind.tail.degree
    ours, theirs = ahead.tail.denominator(), behind.tail.denominator()
    top = poly.times(numerator(ahead.head, ahead.tail), _mirrored(numerator(behind.head, behind.tail), degree))
    shift = min(top)
    m = {exponent - shift: scale for exponent, scale in top.items()}
    rising, falling = _split(m, ours, _mirrored(theirs, degree), total=ahead.head.total * behind.head.total)

    ups = _expanded(rising, ours, high - shift)
    downs = _expanded(_mirrored(falling, degree - 1), theirs, shift - 1 - low)
    chances = dict(enumerate(ups, shift)) | {shift - 1 - place: chance for place, chance in enumerate(downs)}
    beneath = Fraction(sum(falling.values())) / sum(theirs.values()) - sum(downs)
    out = {value: chance for value, chance in chances.items() if low < value < high}
    out[low] = beneath + sum(chance for value, chance in chances.items() if value <= low)
    out[high] = out.get(high, 0) + 1 - sum(out.values(), Fraction(0))
    return from_chances(out)


def _mirrored(terms: dict[int, T], degree: int) -> dict[int, T]:
    """x^degree P(1/x)"""
    return {degree - exponent: scale for exponent, scale in terms.items()}


def _split(m: Polynomial, q: Polynomial, r: Polynomial, *, total: int) -> tuple[_Rational, _Rational]:
    """U and V such that M / (total Q R) = U/Q + V/R, with V of lower degree than R."""
    polynomials, _ = sympy.ring("x", sympy.QQ)

    def to_sympy(terms: Polynomial) -> _Ring:
        return polynomials({(exponent,): scale for exponent, scale in terms.items()})

    def from_sympy(terms: _Ring) -> _Rational:
        return {exponent: Fraction(int(c.numerator), int(c.denominator)) for (exponent,), c in terms.items()}

    # Each division takes a step for each pair of terms, on numbers that grow past the size of the resultant.
    terms, resultant = max(m) + max(q) + max(r), max(q) * poly.bits(r) + max(r) * poly.bits(q)
    size = resultant + total.bit_length() + terms * poly.bits(r) // max(r)
    limits.spend_fractions(2 * terms * (max(r) + len(q)), size // 2, size // 2)
    top, first, second = to_sympy(m) / total, to_sympy(q), to_sympy(r)
    v = top % second * first.gcdex(second)[0] % second
    return from_sympy((top - v * first) // second), from_sympy(v)


def _expanded(top: _Rational, below: Polynomial, length: int) -> list[Fraction]:
    """The first coefficients of the series top / below."""
    out: list[Fraction] = []
    for i in range(length):
        earlier = sum(scale * out[i - shift] for shift, scale in below.items() if 0 < shift <= i)
        out.append((top.get(i, Fraction(0)) - earlier) / below[0])
        size = out[-1].denominator.bit_length()
        limits.spend_fractions(2 * len(below) + 3, size, size)
    return out

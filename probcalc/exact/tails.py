"""Exact infinite sums over the tails of endless distributions.

An exploding die's chances repeat, scaled, every few values. Sums and extremes of such dice keep a
rational generating function whose denominator is known beforehand, so a finite number of exact
weights fixes all the rest.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import NamedTuple

from probcalc import limits
from probcalc.exact import polynomials as poly
from probcalc.exact.polynomials import Polynomial
from probcalc.exact.weights import Weights, from_chances

_MOST_TERMS = 12_000


class Unsettled(Exception):
    """No exact method applies to this endless roll."""


class Tail(NamedTuple):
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
        out = {0: 1}
        for factor in self.factors:
            out = poly.times(factor, out)
        return out


def tail_of_sum(tails: Iterable[Tail]) -> Tail:
    """Generating functions multiply, so their denominators do."""
    listed = list(tails)
    return Tail(sum(tail.start for tail in listed), tuple(f for tail in listed for f in tail.factors))


def common_period(tails: Sequence[Tail]) -> tuple[int, list[Counter[Fraction]]]:
    """A period over which each tail's chances are sums of terms k^j r^k, and each tail's ratios r."""
    if any(len(factor) != 2 for tail in tails for factor in tail.factors):
        raise Unsettled
    period = lcm(*(max(factor) for tail in tails for factor in tail.factors))
    if period > _MOST_TERMS:
        raise Unsettled
    return period, [Counter(Fraction(-f[max(f)], f[0]) ** (period // max(f)) for f in tail.factors) for tail in tails]


def tail_of_extremes(tails: Sequence[Tail]) -> Tail:
    """The tail of any polynomial in these dice's chances to exceed a value, such as the highest's.

    Products of terms k^j r^k have the products of their ratios.
    """
    period, each = common_period(tails)
    ratios = Counter({Fraction(1): 1})
    for own in each:
        limits.spend(5 * len(own) * len(ratios))
        for (ratio, order), (by, more) in [(a, b) for a in ratios.items() for b in own.items()]:
            ratios[ratio * by] = max(ratios[ratio * by], order + more - 1)
        if (ratios.total() - 1) * period > _MOST_TERMS:
            raise Unsettled
    del ratios[Fraction(1)]
    factors = tuple({0: ratio.denominator, period: -ratio.numerator} for ratio in ratios.elements())
    return Tail(max(tail.start for tail in tails), factors)


def endless_sum(terms: Sequence[int], denominator: Polynomial) -> Fraction:
    """A(1), for a series A whose product with the denominator has no more terms than are given."""
    partial = list(accumulate(terms))
    limits.spend_products(len(denominator), partial[-1].bit_length(), poly.bits(denominator))
    top = sum(c * partial[-1 - shift] for shift, c in denominator.items() if shift < len(partial))
    return Fraction(top, sum(denominator.values()))


def numerator(head: Weights[int], tail: Tail) -> Polynomial:
    """P, where the generating function is P / (head.total Q), from weights exact below `tail.reach`."""
    known = {value: weight for value, weight in head.of.items() if value < tail.reach}
    return {e: c for e, c in poly.times(tail.denominator(), known).items() if e < tail.reach}


def difference(
    ahead: tuple[Weights[int], Tail], behind: tuple[Weights[int], Tail], low: int, high: int
) -> Weights[int]:
    """One endless roll less another, with values past `low` or `high` counted as those.

    The generating function is x^e M / (Q R), where Q has its roots outside the unit circle and R,
    the second denominator reversed, has them inside. Bezout's identity splits M / (Q R) into
    U/Q + V/R: the first expands in rising powers of x and the second in falling ones.
    """
    from sympy import QQ, ring

    degree = behind[1].degree
    limits.spend((ahead[1].degree * degree) ** 2 // 40 + (high - low) * 20 * (ahead[1].degree + degree))
    top = poly.times(numerator(*ahead), {degree - e: c for e, c in numerator(*behind).items()})
    shift = min(top)
    polynomials, _ = ring("x", QQ)
    m = polynomials({(e - shift,): c for e, c in top.items()}) / (ahead[0].total * behind[0].total)
    q = polynomials({(e,): c for e, c in ahead[1].denominator().items()})
    r = polynomials({(degree - e,): c for e, c in behind[1].denominator().items()})
    v = m * q.gcdex(r)[0] % r
    u = (m - v * q) // r
    rising, falling = ({e: Fraction(int(c.numerator), int(c.denominator)) for (e,), c in p.items()} for p in (u, v))

    ups = _expand(rising, ahead[1].denominator(), high - shift)
    downs = _expand({degree - 1 - e: c for e, c in falling.items()}, behind[1].denominator(), shift - 1 - low)
    chances = {shift + i: c for i, c in enumerate(ups)} | {shift - 1 - i: c for i, c in enumerate(downs)}
    beneath = Fraction(sum(falling.values())) / sum(behind[1].denominator().values()) - sum(downs)
    out = {value: chance for value, chance in chances.items() if low < value < high}
    out[low] = beneath + sum(chance for value, chance in chances.items() if value <= low)
    out[high] = out.get(high, 0) + 1 - sum(out.values(), Fraction(0))
    return from_chances(out)


def _expand(top: dict[int, Fraction], below: Polynomial, length: int) -> list[Fraction]:
    out: list[Fraction] = []
    for i in range(length):
        earlier = sum(c * out[i - shift] for shift, c in below.items() if 0 < shift <= i)
        out.append((top.get(i, Fraction(0)) - earlier) / below[0])
        limits.spend_products(3 * len(below), *[out[-1].denominator.bit_length()] * 2)
    return out

"""Closed forms of sequences that are known to obey a linear recurrence of at most some order.

That bound is what makes a closed form a proof and not a fit: two sequences that obey recurrences of
orders N and L, and agree on N + L terms in a row, agree for ever.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from fractions import Fraction
from itertools import product
from math import inf, lcm
from typing import Any, NamedTuple

from probcalc import limits
from probcalc.lazy import sympy
from probcalc.records import record

Algebraic = Any
"""One of sympy's exact numbers, which may hold radicals."""

ByRemainder = Callable[[Sequence[Algebraic]], Algebraic]
"""Writes what is one of these, by the remainder that the variable leaves when it is divided by their number."""

POLYNOMIAL = Fraction(1)
"""The ratio of a wave that neither shrinks nor grows by a power."""
MOST_ORDER = 400
FURTHER = (1, 2, 7)
"""How far past the values that derived it a closed form, or a proof, is checked against the engine."""
_MOST_TERMS = 48
_FARTHEST = 1 << 14
_MOST_BITS = 60_000
_HIGHEST_ROOT = 4
"""Past quadratics, only pure roots up to this degree are simple enough to print."""

_PAIRS_OF_BITS_FOR_A_UNIT = 4_500
_SYMPY_CALL_COST = 4_000
_RADICAL_COST = 1_000
"""Of one power of a root, in sympy."""


class NoClosedForm(Exception):
    """No closed form can be derived, for the reason that the argument gives."""


@record()
class LinearSpan:
    """What has been proved of a sequence, from `start` on, once it is multiplied by the polynomial `below`.

    Either it obeys some recurrence of at most this `order`, or it is a sum of `waves`: for each period and ratio, how
    many terms the wave's polynomials have.
    """

    start: int
    order: int = 0
    waves: Mapping[tuple[int, Fraction], int] = field(default_factory=dict)
    below: dict[int, int] = field(default_factory=lambda: {0: 1})


@record()
class Exponentials:
    """The sum of c n^k r^n over the terms {(r, k): c}, where every r is rational."""

    terms: dict[tuple[Fraction, int], Fraction]

    @staticmethod
    def of(parts: Iterable[tuple[tuple[Fraction, int], Fraction]]) -> "Exponentials":
        merged: dict[tuple[Fraction, int], Fraction] = {}
        for key, scale in parts:
            limits.spend_fractions(8, _bits(scale), _bits(scale))
            merged[key] = merged.get(key, 0) + scale
        return Exponentials({key: scale for key, scale in merged.items() if scale})

    @staticmethod
    def monomial(scale: Fraction | int, power: int = 0) -> "Exponentials":
        return Exponentials.of([((Fraction(1), power), Fraction(scale))])

    @staticmethod
    def line(slope: int, offset: int) -> "Exponentials":
        return Exponentials.monomial(slope, 1).plus(Exponentials.monomial(offset))

    def plus(self, other: "Exponentials", scale: Fraction | int = 1) -> "Exponentials":
        scaled = [(key, scale * c) for key, c in other.terms.items()]
        return Exponentials.of([*self.terms.items(), *scaled])

    def times(self, other: "Exponentials") -> "Exponentials":
        pairs = product(self.terms.items(), other.terms.items())
        return Exponentials.of(((r * s, k + j), c * d) for ((r, k), c), ((s, j), d) in pairs)

    def final_sign(self) -> tuple[int, int]:
        """The sign that the sequence ends up with, and an n from which it surely has it.

        From that n on, the terms that oppose the leading one are each shrinking beside it, and
        together smaller.
        """
        if not self.terms:
            return 0, 0
        if any(ratio <= 0 for ratio, _ in self.terms):
            raise NoClosedForm("its formula swings up and down for ever")
        (ratio, power), lead = max(self.terms.items())
        against = [(r / ratio, k - power, -c / lead) for (r, k), c in self.terms.items() if c * lead < 0]

        def settled(n: int) -> bool:
            if any(k > 0 and r * Fraction(n + 1, n) ** k > 1 for r, k, _ in against):
                return False
            return sum(Wave(r, [[c]]).at(n) * Fraction(n) ** k for r, k, c in against) < 1

        return 1 if lead > 0 else -1, _first_that_holds(settled)


def _first_that_holds(settled: Callable[[int], bool]) -> int:
    """The least n from 1 at which a test holds, given that it goes on holding once it does."""
    high = 1
    while not settled(high):
        high *= 2
        if high > _FARTHEST:
            raise NoClosedForm(f"its formula keeps no one direction before {_FARTHEST:,}")
    return bisect_left(range(high), True, lo=high // 2 + 1, key=settled)


Part = tuple[Algebraic, list[Algebraic]]
"""A ratio r, and the coefficients of a polynomial p, lowest first. It stands for p(n) r^n."""


class Wave(NamedTuple):
    """p(n) r^floor(n / period), where the polynomial p is chosen by the remainder that n leaves."""

    ratio: Fraction
    polynomials: Sequence[Sequence[Fraction]]
    """For each remainder, the coefficients, lowest first."""

    @property
    def period(self) -> int:
        return len(self.polynomials)

    def at(self, n: int) -> Fraction:
        rounds, remainder = divmod(n, self.period)
        limits.spend_fractions(3 * len(self.polynomials[0]), *[abs(rounds) * _bits(self.ratio)] * 2)
        return self.ratio**rounds * sum(c * Fraction(n) ** k for k, c in enumerate(self.polynomials[remainder]))


@record()
class ClosedForm:
    """A sequence that, from `start` on, is the sum of these parts and waves."""

    parts: list[Part]
    start: int
    waves: tuple[Wave, ...] = ()

    @property
    def ratios(self) -> list[Algebraic]:
        return [ratio for ratio, _ in (*self.parts, *self.waves)]

    @property
    def period(self) -> int:
        """A step over which every term keeps its polynomial and its sign."""
        swings = any(ratio.is_Rational and ratio < 0 for ratio, _ in self.parts)
        return lcm(2 if swings else 1, *(wave.period for wave in self.waves))

    def _rational_waves(self) -> list[Wave]:
        """The waves, and each part that has no radical as a wave of period 1."""
        plain = [Wave(_fraction(r), [list(map(_fraction, scales))]) for r, scales in self.parts if r.is_Rational]
        return [*plain, *self.waves]

    def exponentials(self, period: int = 1, remainder: int = 0) -> Exponentials:
        """The values at `period` k + `remainder`, as a sequence in k."""
        if not all(ratio.is_Rational for ratio, _ in self.parts):
            raise NoClosedForm("its formula needs numbers that are not fractions")
        line, total = Exponentials.line(period, remainder), Exponentials({})
        for wave in self._rational_waves():
            ratio, scale = wave.ratio ** (period // wave.period), wave.ratio ** (remainder // wave.period)
            part = Exponentials({})
            for c in reversed(wave.polynomials[remainder % wave.period]):
                part = part.times(line).plus(Exponentials({(ratio, 0): c}), scale)
            total = total.plus(part)
        return total

    def written(self, n: Algebraic, by_remainder: ByRemainder) -> Algebraic:
        """Write the closed form as a sympy expression in n."""
        terms = [c * n**k * ratio**n for ratio, scales in self.parts for k, c in enumerate(scales)]
        for wave in self.waves:
            cases = [sympy.Add(*(sympy.Rational(c) * n**k for k, c in enumerate(row))) for row in wave.polynomials]
            terms.append(by_remainder(cases) * sympy.Rational(wave.ratio) ** sympy.floor(n / wave.period))
        return sympy.Add(*terms)

    def at(self, n: int) -> Fraction | None:
        radicals = [
            (sum(scale * n**power for power, scale in enumerate(scales)), ratio, n)
            for ratio, scales in self.parts
            if not ratio.is_Rational
        ]
        value = _expanded(radicals)
        return _fraction(value) + sum(wave.at(n) for wave in self._rational_waves()) if value.is_Rational else None

    def limit(self) -> Fraction | float | None:
        """What the values tend to: a number, an infinity, or None if they swing for ever."""
        lasting = [
            (abs(ratio), power, ratio, scale)
            for ratio, scales in self.parts
            for power, scale in enumerate(scales)
            if scale != 0 and abs(ratio) >= 1
        ]
        if not lasting:
            return Fraction(0)
        growth = max(part[:2] for part in lasting)
        (size, power, ratio, scale), *rivals = [part for part in lasting if part[:2] == growth]
        if rivals or ratio != size:
            return None
        if size == 1 and power == 0:
            return _fraction(scale)
        return inf if scale > 0 else -inf


def _fraction(number: Algebraic) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _expanded(powers: Sequence[tuple[Algebraic, Algebraic, int]]) -> Algebraic:
    """The sum of c r^n for each (c, r, n). A power of a sum with a radical in it takes the binomial theorem."""
    limits.spend(_RADICAL_COST * sum(1 + abs(n) // 4 for _, root, n in powers if not root.is_Rational))
    total = sympy.Add(*(scale * root**n for scale, root, n in powers))
    return total if total.is_Rational else sympy.expand(total)


@record()
class _Recurrence:
    """The sum of `scales[j] * values[i - j]` is 0 for every i from `length` on."""

    scales: list[Fraction]
    length: int
    values: list[Fraction]
    """Enough of the sequence to prove that."""


def _recurrence(term: Callable[[int], Fraction], order: int) -> _Recurrence:
    """Berlekamp and Massey's method. A recurrence that misses a term is mended with the last shorter one."""
    values: list[Fraction] = []
    now, length = [Fraction(1)], 0
    shorter, its_miss, gap = [Fraction(1)], Fraction(1), 1
    while len(values) < order + length:
        values.append(term(len(values)))
        size = max(map(_bits, now))
        limits.spend_fractions(3 * len(now), size + _bits(values[-1]), size + _bits(values[-1]) // 2)
        miss = sum((scale * value for scale, value in zip(now, reversed(values), strict=False)), Fraction(0))
        if not miss:
            gap += 1
            continue
        if max(size, _bits(miss)) > _MOST_BITS:
            raise NoClosedForm("it would be too long to be of use")
        mended = now + [Fraction(0)] * (len(shorter) + gap - len(now))
        ratio = miss / its_miss
        for place, scale in enumerate(shorter, gap):
            mended[place] -= ratio * scale
        if 2 * length < len(values):
            shorter, its_miss, gap = now, miss, 0
            length = len(values) - length
        now = mended
        gap += 1
    while not now[-1]:
        now.pop()
    return _Recurrence(now, length, values)


def closed_form(term: Callable[[int], Fraction], start: int, order: int) -> ClosedForm:
    """The closed form of a sequence that obeys, from `start` on, a recurrence of at most this order."""
    if order > MOST_ORDER:
        raise NoClosedForm(f"each value would rest on the {order:,} before it, and the limit is {MOST_ORDER}")
    found = _recurrence(lambda i: term(start + i), order)
    size = len(found.scales) - 1
    if size > _MOST_TERMS:
        raise NoClosedForm(f"it would have {size} parts, and the limit is {_MOST_TERMS}")
    skipped = found.length - size
    parts = _solved(found.scales, found.values[skipped : found.length], start + skipped) if size else []
    return _checked(ClosedForm(parts, start + skipped), term, start + len(found.values) - 1)


def in_waves(term: Callable[[int], Fraction], span: LinearSpan) -> ClosedForm:
    """The closed form of a sequence that is a sum of these waves. It takes one value for each of their coefficients."""
    size = sum(period * terms for (period, _), terms in span.waves.items())
    if size > MOST_ORDER:
        raise NoClosedForm(f"it would take {size:,} values to find, and the limit is {MOST_ORDER}")
    form = through([term(span.start + i) for i in range(size)], span)
    return _checked(form, term, span.start + size - 1)


def through(values: Sequence[Fraction], span: LinearSpan) -> ClosedForm:
    """A sum of the span's waves that has these values from its start on."""
    waves = sorted(span.waves.items())
    basis = [(period, ratio, at, k) for (period, ratio), terms in waves for at in range(period) for k in range(terms)]
    rows = {}
    for n, value in enumerate(values, span.start):
        row = {i: r ** (n // period) * n**k for i, (period, r, at, k) in enumerate(basis) if n % period == at}
        limits.spend_fractions(len(row) ** 2, *[max(map(_bits, (value, *row.values())))] * 2)
        if entries := {i: _to_sympy(c) for i, c in (row | {len(basis): value}).items() if c}:
            rows[n - span.start] = entries
    solved, pivots = sympy.polys.matrices.DomainMatrix(rows, (len(values), len(basis) + 1), sympy.QQ).rref()
    if len(basis) in pivots:
        raise failed_check(span.start)
    known = {pivot: _fraction(solved[row, len(basis)].element) for row, pivot in enumerate(pivots)}
    shares = (known.get(i, Fraction(0)) for i in range(len(basis)))
    found = [Wave(r, [[next(shares) for _ in range(terms)] for _ in range(period)]) for (period, r), terms in waves]
    found = [_shortest(wave) for wave in found if any(map(any, wave.polynomials))]
    plain = sorted((wave for wave in found if wave.period == 1), reverse=True)
    parts = [(sympy.Rational(ratio), [sympy.Rational(c) for c in scales]) for ratio, (scales,) in plain]
    return ClosedForm(parts, span.start, tuple(wave for wave in found if wave.period > 1))


def _shortest(wave: Wave) -> Wave:
    """The same wave, with its least period and no needless powers."""
    terms = 1 + max(k for row in wave.polynomials for k, c in enumerate(row) if c)
    rows = [list(row[:terms]) for row in wave.polynomials]
    for period in range(1, wave.period):
        if wave.period % period == 0 and (root := sympy.root(wave.ratio, wave.period // period)).is_Rational:
            ratio = _fraction(root)
            if all([ratio * c for c in row] == later for row, later in zip(rows, rows[period:], strict=False)):
                return Wave(ratio, rows[:period])
    return Wave(wave.ratio, rows)


def _checked(form: ClosedForm, term: Callable[[int], Fraction], last: int) -> ClosedForm:
    for further in FURTHER:
        if form.at(last + further) != term(last + further):
            raise failed_check(last + further)
    return form


def failed_check(at: int) -> NoClosedForm:
    return NoClosedForm(f"the one found is wrong at {at}, which is a fault in probcalc. Please report it")


def _solved(recurrence: list[Fraction], values: list[Fraction], first: int) -> list[Part]:
    """The closed form that has these values from `first` on.

    For each irreducible factor of the recurrence, the sums n^k (sum of r^(n+i) over its roots r) span its
    solutions. Those sums are rational, so a rational linear system gives their shares.
    """
    places = range(first, first + len(values))
    factors = _roots_of_factors(recurrence)
    columns = []
    for roots, repeats in factors:
        sums = {n: _sum_of_powers(roots, n) for n in range(first, places.stop + len(roots))}
        for k, i in product(range(repeats), range(len(roots))):
            columns.append([n**k * sums[n + i] for n in places])
    shares = iter(_shares(columns, values))
    parts = []
    for roots, repeats in factors:
        rows = [[next(shares) for _ in roots] for _ in range(repeats)]
        for root in roots:
            parts.append((root, [_expanded([(share, root, i) for i, share in enumerate(row)]) for row in rows]))
    rational = [part for part in parts if part[0].is_Rational]
    return sorted(rational, key=lambda part: -part[0]) + [part for part in parts if not part[0].is_Rational]


def _roots_of_factors(recurrence: list[Fraction]) -> list[tuple[list[Algebraic], int]]:
    """For each irreducible factor, its roots and how often it divides."""
    size = len(recurrence) * max(map(_bits, recurrence))
    limits.spend(_SYMPY_CALL_COST * len(recurrence) + size**2 // _PAIRS_OF_BITS_FOR_A_UNIT)
    found = []
    for factor, repeats in sympy.Poly(list(map(_to_sympy, recurrence)), sympy.Dummy(), domain="QQ").factor_list()[1]:
        is_pure_root = len(factor.terms()) == 2 and factor.degree() <= _HIGHEST_ROOT
        if factor.degree() > 2 and not is_pure_root:
            raise NoClosedForm(f"it would mean solving an equation in powers up to {factor.degree()}")
        found.append((list(sympy.roots(factor)), repeats))
    return found


def _sum_of_powers(roots: list[Algebraic], exponent: int) -> Fraction:
    total = _expanded([(1, root, exponent) for root in roots])
    if not total.is_Rational:
        raise NoClosedForm("it needs numbers that have no simple form")
    return _fraction(total)


def _shares(columns: list[list[Fraction]], values: list[Fraction]) -> list[Algebraic]:
    """How much of each column adds up to the values."""
    count = len(values)
    size = max(_bits(number) for column in (*columns, values) for number in column)
    limits.spend_fractions(count**3, size, size)
    of_rows = sympy.polys.matrices.DomainMatrix.from_list
    matrix = of_rows([list(map(_to_sympy, column)) for column in columns], sympy.QQ).transpose()
    return list(matrix.lu_solve(of_rows([[_to_sympy(value)] for value in values], sympy.QQ)).to_Matrix())


def _to_sympy(number: Fraction) -> Algebraic:
    return sympy.QQ(number.numerator, number.denominator)

"""One closed form divided by another, as a conditional figure is, or one in the size of a die."""

from collections.abc import Callable
from fractions import Fraction
from math import inf, lcm

from probcalc.exact import polynomials, recurrences
from probcalc.exact.recurrences import FURTHER, POLYNOMIAL, Algebraic, ByRemainder, ClosedForm, Exponentials, LinearSpan
from probcalc.lazy import sympy
from probcalc.records import record, replace

Values = Callable[[int], Fraction]


@record()
class Quotient:
    top: ClosedForm
    bottom: ClosedForm | None = None
    """It is never 0 from the start of the top on."""

    @property
    def start(self) -> int:
        return self.top.start

    @property
    def period(self) -> int:
        return lcm(self.top.period, self.bottom.period if self.bottom else 1)

    @property
    def is_rational(self) -> bool:
        """Whether it is one polynomial over another, for each remainder."""
        return self.bottom is not None and all(ratio == 1 for ratio in (*self.top.ratios, *self.bottom.ratios))

    def exponentials(self, period: int, remainder: int) -> tuple[Exponentials, Exponentials]:
        """Its top and its bottom at `period` k + `remainder`, as sequences in k."""
        bottom = self.bottom.exponentials(period, remainder) if self.bottom else Exponentials.monomial(1)
        return self.top.exponentials(period, remainder), bottom

    def at(self, n: int) -> Fraction | None:
        top = self.top.at(n)
        if top is None or self.bottom is None:
            return top
        bottom = self.bottom.at(n)
        return top / bottom if bottom else None

    def written(self, n: Algebraic, by_remainder: ByRemainder) -> Algebraic:
        """Write the quotient as a sympy expression in n."""

        def whole(choose: ByRemainder) -> Algebraic:
            return self.top.written(n, choose) / (self.bottom.written(n, choose) if self.bottom else 1)

        def at(remainder: int) -> Algebraic:
            return sympy.factor(whole(lambda cases: cases[remainder % len(cases)]))

        if not self.is_rational:
            return whole(by_remainder)
        return by_remainder([at(remainder) for remainder in range(self.period)])

    def limit(self) -> Fraction | float | None:
        """The terms that grow the fastest decide it. None if the values swing for ever."""
        if self.bottom is None and not self.top.waves:
            return self.top.limit()
        first, *others = {_limit(*self.exponentials(self.period, at)) for at in range(self.period)}
        return None if others else first


def _limit(top: Exponentials, bottom: Exponentials) -> Fraction | float:
    if not top.terms:
        return Fraction(0)
    (growth, scale), (other_growth, other) = max(top.terms.items()), max(bottom.terms.items())
    if growth == other_growth:
        return scale / other
    if growth < other_growth:
        return Fraction(0)
    return inf if scale * other > 0 else -inf


def derived(top: tuple[LinearSpan, Values], bottom: tuple[LinearSpan, Values] | None = None) -> Quotient:
    """The closed form of a sequence that lies in a span, or of one such sequence over another."""
    span, values = top
    if bottom is None and max(span.below) == 0:
        return Quotient(_times_below(span, values))
    if bottom is None:
        bottom = LinearSpan(span.start, waves={(1, POLYNOMIAL): 1}), lambda _: Fraction(1)
    over, under = _times_below(_over(span, bottom[0]), values), _times_below(_over(bottom[0], span), bottom[1])
    if not under.ratios:
        raise ZeroDivisionError
    form = _quotient(over, under)
    for n in (form.start + further for further in FURTHER):
        if form.at(n) != values(n) / bottom[1](n):
            raise recurrences.failed_check(n)
    return form


def _over(span: LinearSpan, other: LinearSpan) -> LinearSpan:
    """The same span, with the other's denominator too."""
    more = max(other.below)
    waves = {wave: terms + more for wave, terms in span.waves.items()}
    return LinearSpan(
        span.start, span.order * (more + 1), waves=waves, below=polynomials.times(span.below, other.below)
    )


def _times_below(span: LinearSpan, values: Values) -> ClosedForm:
    def term(n: int) -> Fraction:
        return values(n) * sum(c * Fraction(n) ** power for power, c in span.below.items())

    return recurrences.in_waves(term, span) if span.waves else recurrences.closed_form(term, span.start, span.order)


def _quotient(top: ClosedForm, bottom: ClosedForm) -> Quotient:
    """A bottom that is one plain power is divided out."""
    start = max(top.start, bottom.start)
    if len(bottom.parts) == 1 and len(bottom.parts[0][1]) == 1 and not (top.waves or bottom.waves):
        ((by, (scale,)),) = bottom.parts
        return Quotient(ClosedForm([(ratio / by, [c / scale for c in scales]) for ratio, scales in top.parts], start))
    period = lcm(top.period, bottom.period)
    for remainder in range(period):
        top.exponentials(period, remainder)  # one with irrational ratios is refused
        sign, settled = bottom.exponentials(period, remainder).final_sign()
        if not sign:
            raise recurrences.NoClosedForm("its condition is impossible again and again")
        start = max(start, period * settled + remainder)
    return Quotient(replace(top, start=start), bottom if top.ratios else None)

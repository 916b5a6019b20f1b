"""Choose the rows of a table of distributions: group their values, and fold their tails."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, count
from math import floor, gcd, inf, lcm

from probcalc import limits, usage
from probcalc.answers.distribution import Chance, Distribution
from probcalc.engine.terms.term import Edge
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number
from probcalc.game.model.layout import Cumulative, TableLayout
from probcalc.phrases import quoted
from probcalc.records import record, replace
from probcalc.render import figures
from probcalc.render.page import Cell, Label

_RANGE = r"(?P<low>[-+]?[0-9]{1,18})?(?:(?P<dots>\.\.)(?P<high>[-+]?[0-9]{1,18})?)?"
_RANGES_EXAMPLE = "ranges such as ..6,7..9,10.."
_FEW_ENOUGH_TO_LABEL = 8
"""So few totals keep a bar each, however far apart they lie."""


@record()
class Bin:
    """The values from `low` to `high` or, if `short`, up to just short of it."""

    low: Edge
    high: Edge
    short: bool = False

    def cell(self, cumulative: Cumulative | None = None) -> Cell:
        if self.low == self.high or cumulative is Cumulative.AT_LEAST:
            return _edge_cell(self.low)
        if cumulative is Cumulative.AT_MOST and (not self.short or self.high == inf):
            return _edge_cell(self.high)
        if isinstance(self.high, float):
            return "any" if isinstance(self.low, float) else f"{figures.fraction(self.low)} or more"
        high = figures.fraction(self.high)
        if isinstance(self.low, float):
            return f"under {high}" if self.short else f"{high} or less"
        low = figures.fraction(self.low)
        return f"{low} to under {high}" if self.short else f"{low} to {high}"

    def __str__(self) -> str:
        return figures.written(self.cell(), TableLayout())


def _edge_cell(edge: Edge) -> Cell:
    return "any" if isinstance(edge, float) else Label(figures.fraction(edge), edge)


class RunningTotals:
    """A distribution in which the chance of any range is one subtraction."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution
        self.listing = distribution.listing
        self._running = list(accumulate(self.listing.weights, initial=self.listing.below))

    def chance(self, span: Bin, cumulative: Cumulative | None = None) -> Chance:
        low = -inf if cumulative is Cumulative.AT_MOST else span.low
        high = inf if cumulative is Cumulative.AT_LEAST else span.high
        if self._is_in_a_tail(low) or self._is_in_a_tail(high):
            return self.distribution.between(low, high, span.short)
        values = self.listing.values
        past = bisect_left(values, high) if span.short else bisect_right(values, high)
        up_to_high = self.listing.total if high == inf else self._running[past]
        below_low = 0 if low == -inf else self._running[bisect_left(values, low)]
        return self.listing.chance(up_to_high - below_low)

    def _is_in_a_tail(self, edge: Edge) -> bool:
        listing = self.listing
        return bool(
            (listing.below and -inf < edge < listing.values[0]) or (listing.above and listing.values[-1] < edge < inf)
        )

    def bottom(self, share: Fraction) -> Number:
        """The value below which less than `share` lies."""
        return self._value(bisect_right(self._running, floor(self.listing.total * share)) - 1)

    def top(self, share: Fraction) -> Number:
        return self._value(bisect_left(self._running, self.listing.total - floor(self.listing.total * share)) - 1)

    def _value(self, place: int) -> Number:
        values = self.listing.values
        return values[min(max(place, 0), len(values) - 1)]


def bins(columns: Sequence[RunningTotals], layout: TableLayout, fit: int | None, *, even: bool = False) -> list[Bin]:
    """The rows of a table of these distributions. To `fit` in so many they are grouped if need be.

    A chart's are `even`: they follow at equal steps, so a total that cannot be rolled has its place too.
    """
    values = sorted({value for column in columns for value in column.listing.values})
    whole = all(value.denominator == 1 for value in values)
    if layout.group and not _is_width(layout.group):
        return _folded(_completed(_ranges(layout.group), columns), layout.tail, whole)
    width, step = _width(layout.group), _step(values) if whole or even else 1
    needed = len(values)
    if even and needed > _FEW_ENOUGH_TO_LABEL:
        needed = (values[-1] - values[0]) // step + 1
    must_fit = fit is not None and needed > fit and not layout.group and layout.tail is None
    low, high = _reach(columns, layout, must_fit=must_fit)
    shown = [value for value in values if low <= value <= high] or [low]
    places = (shown[-1] - shown[0]) // step + 1
    if even and fit and places <= fit:
        shown = [shown[0] + place * step for place in range(places)]
    elif fit and must_fit and (places if even else len(shown)) > fit:
        # Each bin must hold as many of the possible totals as the next.
        widths = (size * (int(step) if whole else 1) for size in _round_widths())
        width = next(size for size in widths if (high - low) / size < fit - 1)
    if whole and width > 1:
        origin = int(values[0] > 0)
        if must_fit:
            origin = int(low) if low == values[0] else 0
        found = [Bin(start, start + width - 1) for start in _starts(low, high, width=width, origin=origin)]
        found[0] = replace(found[0], low=max(found[0].low, values[0]))
        found[-1] = replace(found[-1], high=min(found[-1].high, values[-1]))
    elif width and not whole:
        found = [Bin(start, start + width, short=True) for start in _starts(low, high, width=width, origin=0)]
    else:
        found = [Bin(value, value) for value in shown]
    if found[0].low > values[0] or any(column.listing.below for column in columns):
        found[0] = replace(found[0], low=-inf)
    if found[-1].high < values[-1] or any(column.listing.above for column in columns):
        found[-1] = Bin(found[-1].low, inf)
    if layout.tail is None or layout.tail > max(values[-1], high):
        return found
    return _folded(found, layout.tail, whole)


def _step(values: Sequence[Number]) -> Number:
    """The longest step by which each of the values is reached from the first."""
    below = lcm(*(value.denominator for value in values))
    above = gcd(*(int((value - values[0]) * below) for value in values)) or 1
    return above if below == 1 else Fraction(above, below)


def _is_width(group: str) -> bool:
    return group.isdecimal() and len(group) <= limits.VALUE_DIGITS


def _width(group: str | None) -> int:
    if group and not int(group):
        raise ProbcalcError(f"{usage.option('group')} takes a width of 1 or more, or {_RANGES_EXAMPLE}")
    return int(group or 0)


def _reach(columns: Sequence[RunningTotals], layout: TableLayout, *, must_fit: bool) -> tuple[Number, Number]:
    """The first and last values to show. A long or endless list stops where its tails would round to nothing."""
    faint = Fraction(1, 2 * 100 * 10**layout.decimals)
    if must_fit or any(column.listing.below for column in columns):
        low = min(column.bottom(faint) for column in columns)
    else:
        low = min(column.listing.values[0] for column in columns)
    if must_fit or any(column.listing.above for column in columns):
        return low, max(column.top(faint) for column in columns) if layout.tail is None else layout.tail
    high = max(column.listing.values[-1] for column in columns)
    return low, high if layout.tail is None else min(layout.tail, high)


def _round_widths() -> Iterator[int]:
    return (step * 10**power for power in count() for step in (1, 2, 5))


def _starts(low: Number, high: Number, *, width: int, origin: int) -> range:
    """Those of bins of one width that cover the values, at multiples of it from the `origin`. There is always one."""
    first = floor((low - origin) / Fraction(width)) * width + origin
    if (high - first) // width >= limits.ROWS:
        raise limits.past("rows", limits.ROWS, f"Give {usage.option('group')} a larger width.")
    return range(first, max(floor(high), first) + 1, width)


def _completed(named: list[Bin], columns: Sequence[RunningTotals]) -> list[Bin]:
    """The ranges, with a row for whatever can happen between or beyond them, so that the rows add up."""
    if not all(column.distribution.whole for column in columns):
        # A fraction belongs to the range of the whole number below it.
        named = [span if span.high == inf else Bin(span.low, span.high + 1, short=True) for span in named]
    short = named[0].short
    step = 0 if short else 1
    found: list[Bin] = []
    start: Edge = -inf
    for span in [*named, Bin(inf, inf)]:
        gap = Bin(start, span.low - step, short=short and span.low != inf)
        if start < span.low and any(column.chance(gap) != 0 for column in columns):
            found.append(gap)
        found.append(span)
        start = span.high + step
    return found[:-1]


def _folded(found: list[Bin], tail: int | None, whole: bool) -> list[Bin]:
    if tail is None:
        return found
    kept = [span for span in found if span.low < tail]
    if kept and kept[-1].high >= tail:
        kept[-1] = Bin(kept[-1].low, tail - 1) if whole else Bin(kept[-1].low, tail, short=True)
    return [*kept, Bin(tail, inf)]


def _ranges(text: str) -> list[Bin]:
    option = usage.option("group")
    found: list[Bin] = []
    for item in text.replace(" ", "").split(","):
        match = re.fullmatch(_RANGE, item)
        if not (item and match):
            raise ProbcalcError(f"{option} cannot take {quoted(item)}.", advice=f"Give a width, or {_RANGES_EXAMPLE}")
        low = int(match["low"]) if match["low"] else -inf
        high = int(match["high"]) if match["high"] else inf
        span = Bin(low, high if match["dots"] else low)
        if span.high < span.low or (found and span.low <= found[-1].high):
            raise ProbcalcError(f"the ranges of {option} must rise and not overlap, and {quoted(item)} does not.")
        found.append(span)
    return found

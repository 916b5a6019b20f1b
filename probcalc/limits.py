"""The stated limits on input, and the work budget that stops what they cannot foresee."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum

from probcalc import usage
from probcalc.errors import LimitError, ProbcalcError, Span
from probcalc.phrases import capitalised

EXPRESSION_LENGTH = 5_000
NESTING = 40
DIGITS = 18
VALUE_DIGITS = 100
DICE = 100_000
FACES = 100_000
COPIES = 200
DEPTH = 1_000
ROWS = 10_000
FILE_BYTES = 1_000_000
MANUSCRIPT_BYTES = 20_000_000
EXTENDS = 16
FIGHTERS = 40
LIVES = 20
DECIMALS = 100
POOL_VALUES = 2_000
ROW_WORK = 5_000
CALLS = 1_000
REQUEST_BYTES = 4_000_000
PAGE_BUDGET = 10
CHART_TEXT = 10_000
SHARES = 8  # whole budgets, for all the parts of an answer that have shares of their own

# These grow with the budget.
WORK = 18_000_000  # a unit is about a microsecond
MEMORY = 400_000_000  # bytes in one distribution
STATES = 50_000
BOUNDED_STATES = 4_000_000
STATE_VALUES = 5_000
STEPS = 10_000
CASES = 10_000
OPTIONS = 2_000
POINTS = 100_000
SEQUENCE = 1_000_000

Watcher = Callable[[float], object]
"""Is told the share of the budget that has been spent. It stops the work by raising an exception of its own."""


class Saving(Enum):
    """A way to make a question smaller. A refusal names only those that the work so far has put on `offer`."""

    DICE = "ask about fewer or smaller dice"
    EXPLOSIONS = "cut the explosions with {depth}"
    SHALLOWER = "cut the explosions sooner"
    CHAIN = "give the chain fewer situations to be in"
    FIGHT = "lower a count or some health, let every target be the first"
    ROWS = "ask about fewer rows"
    PROGRAM = "use fewer dice, shorter sequences, shorter loops or fewer calls"
    MANUSCRIPT = "split the manuscript into several files"


_USUAL_CUT = 9


def offer(saving: Saving) -> None:
    if meter := _meter.get():
        meter.savings.add(saving)


def offer_a_cut(cap: int | None) -> None:
    """Let a refusal advise cutting explosions, for dice that explode at most so many times."""
    if cap is None or cap > _USUAL_CUT:
        offer(Saving.EXPLOSIONS)
    elif cap > 1:
        offer(Saving.SHALLOWER)


@contextmanager
def aside() -> Iterator[None]:
    """Forget the savings offered inside, since that work is no part of the question."""
    with metered() as meter:
        savings = set(meter.savings)
        try:
            yield
        finally:
            meter.savings = savings


def raise_the_budget() -> str:
    """Advice to allow ten times as much as now."""
    larger = scaled(10)
    where = " at the command line" if usage.is_the_page() and larger > PAGE_BUDGET else ""
    return f"raise the budget{where}, as in {usage.option('budget', larger)}"


def _ways_out(but: Saving | None = None) -> str:
    meter = _meter.get()
    offered = meter.savings - {but} if meter else set()
    if Saving.EXPLOSIONS in offered:
        offered.discard(Saving.SHALLOWER)
    if Saving.FIGHT in offered:
        offered &= {Saving.FIGHT, Saving.ROWS}
    ways = [each.value.format(depth=usage.option("depth", _USUAL_CUT)) for each in Saving if each in offered]
    return capitalised(f"{', '.join(ways or ['ask a smaller question'])}, or {raise_the_budget()}.")


def past(name: str, limit: int, advice: str, span: Span | None = None) -> LimitError:
    return LimitError(f"this passes the limit on {name} ({limit:,}).", span, advice=advice)


class Meter:
    REPORTS_EVERY = 50_000

    def __init__(self, scale: int) -> None:
        self.scale, self.spent, self.allowed = scale, 0, WORK * scale
        self.next_report = 0
        self.rows = 0
        self.left_to_share = SHARES * self.allowed
        self.in_a_portion = False
        self.savings: set[Saving] = set()

    def report(self) -> None:
        self.next_report = self.spent + self.REPORTS_EVERY
        if watcher := _watcher.get():
            watcher(min(1.0, self.spent / (WORK * self.scale)))

    @property
    def share(self) -> float:
        return min(self.spent, self.allowed) / self.allowed


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def room_to_recurse(calls: int) -> Iterator[None]:
    """Allow so many more calls inside one another. Python's own take no room on the machine's stack."""
    sys.setrecursionlimit(sys.getrecursionlimit() + calls)
    try:
        yield
    finally:
        sys.setrecursionlimit(sys.getrecursionlimit() - calls)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Call the watcher as the work inside starts, and as it goes on. It is called from the work, with no thread."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def metered(budget: int = 1, fresh: bool = False) -> Iterator[Meter]:
    """Give the work inside `budget` times the usual allowance. Unless `fresh`, it shares any outer one."""
    if isinstance(budget, bool) or not isinstance(budget, int) or budget < 1:
        raise ProbcalcError("the budget must be a whole number, 1 or more.")
    token = _meter.set(meter := (None if fresh else _meter.get()) or Meter(budget))
    try:
        yield meter
    except RecursionError:
        raise LimitError(
            "this passes the limit on nesting: too many names, rolls or dice depend on one another. "
            "Split the question into smaller ones."
        ) from None
    except MemoryError as error:
        error.__traceback__ = None  # its frames hold what filled the memory
        advice = "Close other programs, or ask a smaller question."
        raise LimitError("this computer ran out of memory.", advice=advice) from None
    finally:
        _meter.reset(token)


def scaled(limit: int) -> int:
    meter = _meter.get()
    return limit * (meter.scale if meter else 1)


@contextmanager
def portion(units: int) -> Iterator[None]:
    """Hold an attempt to part of the budget, so that there is still some left if it fails."""
    with metered() as meter:
        allowed, in_a_portion = meter.allowed, meter.in_a_portion
        meter.allowed, meter.in_a_portion = min(allowed, meter.spent + scaled(units)), True
        try:
            yield
        finally:
            meter.spent, meter.allowed, meter.in_a_portion = min(meter.spent, meter.allowed), allowed, in_a_portion


@contextmanager
def own_share(units: int | None = None) -> Iterator[None]:
    """Give one part of an answer a whole allowance, or so many units, that does not count against what follows.

    All shares come out of `SHARES` budgets, and none takes more than a quarter of what is left of those. So the total
    is bounded, and easy parts are still answered after many hard ones. A share inside a `portion` stays within it.
    """
    with metered() as meter, aside():
        wanted = WORK if units is None else units
        if meter.in_a_portion:
            with portion(wanted):
                yield
            return
        outer = meter.spent, meter.allowed, meter.next_report
        meter.allowed = max(0, min(scaled(wanted), meter.allowed, meter.left_to_share // 4))
        meter.spent = meter.next_report = 0
        try:
            yield
        finally:
            # Work that was refused was charged but never done. What was done stops short of the next report.
            meter.left_to_share -= min(meter.spent, meter.allowed, meter.next_report)
            meter.spent, meter.allowed, meter.next_report = outer


@contextmanager
def one_row() -> Iterator[None]:
    """Give back what a row costs, up to its allowance, so that as many simple rows fit as an answer may have."""
    with metered() as meter:
        before = meter.spent
        if meter.rows:
            offer(Saving.ROWS)
        yield
        meter.rows += 1
        if meter.rows <= ROWS:
            given_back = min(meter.spent - before, ROW_WORK)
            meter.spent -= given_back
            meter.next_report -= given_back  # or many simple rows would never report, nor could be cancelled


def spent() -> int:
    meter = _meter.get()
    return meter.spent if meter else 0


def spend(units: int) -> None:
    """Charge for work before doing it, so that a hopeless job is refused at once."""
    if (meter := _meter.get()) is None:
        return
    meter.spent += units
    if meter.spent > meter.allowed:
        raise past("work", meter.allowed, _ways_out())
    if meter.spent >= meter.next_report:
        meter.report()


_VALUE_BYTES = 150

# Python keeps a whole number in digits of 30 bits. These costs are in thousandths of a unit.
_DIGIT_BITS = 30
_KARATSUBA_DIGITS = 70
_PRODUCT_COST, _PRODUCT_DIGIT_COST = 170, 3
_STEP_COST = 166
_QUOTIENT_DIGIT_COST = 5
_FRACTION_COST, _EUCLID_STEP_COST = 4_000, 500
_FIGURE_COST, _TEXT_DIGIT_COST, _DECIMAL_DIGIT_COST = 22_000, 800, 11


def _digits(bits: int, other_bits: int) -> tuple[int, int]:
    """The digits of the smaller of two numbers, and of the larger."""
    if bits > other_bits:
        return other_bits // _DIGIT_BITS + 1, bits // _DIGIT_BITS + 1
    return bits // _DIGIT_BITS + 1, other_bits // _DIGIT_BITS + 1


def spend_products(count: int, bits: int, by_bits: int = 0, *, beside: int = 0) -> None:
    """Charge for `count` multiply-and-adds of numbers of these sizes, with other work `beside` each."""
    small, large = _digits(bits, by_bits)
    while small > _KARATSUBA_DIGITS:  # three products of half the size then do for four
        small, large = small // 2, large * 3 // 2
    spend(count * (beside + _PRODUCT_COST + _PRODUCT_DIGIT_COST * large * (small + 1)) // 1000 + 1)


def spend_steps(count: int, bits: int, by_bits: int = 0, *, beside: int = 0) -> None:
    """Charge for `count` turns of a kernel's loop, each with one multiply-and-add of numbers of these sizes."""
    spend_products(count, bits, by_bits, beside=_STEP_COST + beside)


def spend_quotients(count: int, bits: int, by_bits: int = 0) -> None:
    """Charge for `count` long divisions, whose quotients and divisors have these sizes."""
    small, large = _digits(bits, by_bits)
    spend(count * (_PRODUCT_COST + _QUOTIENT_DIGIT_COST * large * (small + 2)) // 1000 + 1)


def spend_fractions(count: int, bits: int, over_bits: int) -> None:
    """Charge for putting `count` fractions in their lowest terms, whose two parts have these sizes."""
    small, large = _digits(bits, over_bits)
    spend(count * (_FRACTION_COST + _EUCLID_STEP_COST * small + _QUOTIENT_DIGIT_COST * large * (small + 2)) // 1000)


def spend_writing(bits: int) -> None:
    """Charge for putting a number of this size into an answer: its decimal digits, and its share of the layout."""
    digits = bits // _DIGIT_BITS
    spend((_FIGURE_COST + _TEXT_DIGIT_COST * digits + _DECIMAL_DIGIT_COST * digits**2) // 1000)


def bytes_of(count: int, bits: int) -> int:
    """What a distribution takes in memory, if it has `count` weights of this size."""
    return count * (_VALUE_BYTES + bits // 8)


def reserve(count: int, bits: int) -> None:
    """Refuse a distribution of `count` weights that would not fit in memory."""
    reserve_bytes(bytes_of(count, bits))


def reserve_bytes(size: int) -> None:
    if size > scaled(MEMORY):
        raise past("memory in bytes", scaled(MEMORY), _ways_out(but=Saving.ROWS))

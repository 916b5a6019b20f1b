"""Comparisons between terms, reduced to two forms: a total is at least, or equals, a number."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from probcalc.engine.terms import Operand, Term, linear, make, opposite, resum, subtract
from probcalc.exact.weights import Number, plain


def _bare(x: Term, against: Number) -> tuple[Term, Number, bool]:
    """Move constants across a comparison, so that all tests of one total share that total."""
    if x.op != "sum":
        return x, against, False
    constant, scales = x.data
    scale = scales[0] if len(scales) == 1 else 1 if scales[0] > 0 else -1
    if scale == 1 and not constant:
        return x, against, False
    by = scale if scale in (1, -1) else 1 / Fraction(scale)
    if scale == 1 and len(scales) > 1:
        whole = x.whole or all(arg.whole and size.denominator == 1 for arg, size in zip(x.args, scales, strict=True))
        low, high = x.low - constant, x.high - constant
        return make("sum", resum, x.args, (0, scales), low, high, whole, 0), plain(against - constant), False
    bare = x.args[0] if len(scales) == 1 else linear(((by, x),), -by * constant)
    assert isinstance(bare, Term)
    return bare, plain((against - constant) * by), scale < 0


def at_least(x: Operand, least: Number) -> Operand:
    if not isinstance(x, Term):
        return int(x >= least)
    if x.low >= least or x.high < least:
        return int(x.low >= least)
    bare, against, flipped = _bare(x, least)
    if flipped and bare.whole:
        return opposite(at_least(bare, floor(against) + 1))
    if not flipped:
        x, least = bare, ceil(against) if bare.whole else against
    if x.whole and x.low == 0 and x.high == 1:
        return x
    return make("at least", _recompare, (x,), least, 0, 1, True, 0)


def _recompare(args: Sequence[Operand], least: Number) -> Operand:
    return at_least(args[0], least)


def equals(x: Operand, value: Number) -> Operand:
    if not isinstance(x, Term):
        return int(x == value)
    x, value, _ = _bare(x, value)
    if not x.low <= value <= x.high or (x.whole and value.denominator != 1):
        return 0
    if value == x.high:
        return at_least(x, value)
    if value == x.low and x.whole:
        return opposite(at_least(x, value + 1))
    return make("equals", _reequal, (x,), value, 0, 1, True, 0)


def _reequal(args: Sequence[Operand], value: Number) -> Operand:
    return equals(args[0], value)


def compare(symbol: str, a: Operand, b: Operand) -> Operand:
    if symbol in ("<=", ">"):
        a, b = b, a
    x, against = (a, b) if not isinstance(b, Term) else (subtract(a, b), 0)
    yes = equals(x, against) if symbol in ("==", "!=") else at_least(x, against)
    return yes if symbol in (">=", "<=", "==") else opposite(yes)

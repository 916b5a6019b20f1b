"""The operators of the language: arithmetic, rounding, comparisons, and `and`, `or` and `not`."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import assert_never

from probcalc import limits
from probcalc.engine.bind import like_dice, misreadings, one_name, traps, word_faces
from probcalc.engine.bind.binder import Binder
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Cases, Value, is_word
from probcalc.engine.terms import arithmetic, branches, comparisons, sums
from probcalc.engine.terms.term import CHANCE, Operand, Term
from probcalc.errors import ProbcalcError, Span
from probcalc.language.tree import Calculation, ExtraOperator, Node, Operation


def operate(scope: Scope, node: Operation) -> Operand:
    first = node.operators[0]
    if first == "not":
        return sums.opposite(scope.truth(node.operands[0]))
    if len(node.operands) == 1:
        number = scope.number(node.operands[0])
        return sums.negate(number) if first == "-" else number
    if first in ("+", "-"):
        return _sum(scope, node)
    if first in ("*", "/", "//"):
        return _product(scope, node)
    if first in ("and", "or"):
        holds = _logic(scope, node.operands, either=first == "or")
        if _is_any_rolled([holds]):
            like_dice.check_logic(scope, node)
            one_name.check_side_by_side(scope, node.operands)
        return holds
    values = list(map(scope.value, node.operands))
    if len(node.operators) == 1:
        return _compare(scope, node, 0, values)
    return branches.every([_compare(scope, node, at, values) for at in range(len(node.operators))])


def _is_any_rolled(numbers: Sequence[Operand]) -> bool:
    """Most operations are on plain numbers, and the checks for what was not meant are all about dice."""
    return any(x.sources & CHANCE for x in numbers if isinstance(x, Term))


def _sum(scope: Scope, node: Operation) -> Operand:
    numbers = list(map(scope.number, node.operands))
    if _is_any_rolled(numbers):
        traps.check_percentages(scope, node.operands, numbers)
        one_name.check_sum(scope, node, numbers)
    signs = [1 if operator == "+" else -1 for operator in ("+", *node.operators)]
    return sums.linear(zip(signs, numbers, strict=True))


def _product(scope: Scope, node: Operation) -> Operand:
    out = scope.number(node.operands[0])
    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
        factor = scope.number(operand)
        if operator != "*":
            factor = inverse(scope.binder, factor, operand.span)
        out = arithmetic.multiply(out, factor)
        if operator == "//":
            out = arithmetic.round_down(out)
    return out


def _logic(scope: Scope, operands: Sequence[Node], *, either: bool) -> Operand:
    """The value of an `and` or an `or`, which reads an operand only if those before it leave the answer open."""
    out = scope.truth(operands[0])
    for operand in operands[1:]:
        if isinstance(out, Term):
            reached = partial(_still_open, out, either=either)
            more = scope.binder.guarded(reached, partial(scope.truth, operand))
            if more is not None:
                out = branches.extreme([out, more], highest=either)
        elif bool(out) != either:
            out = scope.truth(operand)
    return out


def _still_open(so_far: Operand, *, either: bool) -> Operand:
    return sums.opposite(so_far) if either else so_far


def _compare(scope: Scope, node: Operation, at: int, values: Sequence[Value]) -> Operand:
    """The test that the operator at this place makes of the values on its two sides."""
    operator, binder, sides = node.operators[at], scope.binder, node.operands[at : at + 2]
    left, right = values[at : at + 2]
    if not (isinstance(left, Operand) and isinstance(right, Operand)):
        left, right = word_faces.of_one_die(left), word_faces.of_one_die(right)
        are_words = is_word(left) and is_word(right)
        is_rolled = any(isinstance(side, Cases) and is_word(side) for side in (left, right))
        if operator in ("==", "!=") and (are_words or is_rolled):
            one_name.check_side_by_side(scope, sides)
            codes = binder.coded(left, sides[0].span)[0], binder.coded(right, sides[1].span)[0]
            return comparisons.compare(operator, *codes)
        if are_words:
            raise ProbcalcError("words have no order. Compare them with == or !=.", node.span)
        left, right = binder.number(left, sides[0].span), binder.number(right, sides[1].span)
    numbers = left, right
    if _is_any_rolled(numbers):
        traps.check_percentages(scope, sides, numbers)
        one_name.check_comparison(scope, sides, numbers)
    holds = comparisons.compare(operator, *numbers)
    if len(node.operators) == 1:
        misreadings.check_range(node, numbers, holds)
    return holds


_LARGEST_EXPONENT = (10**limits.VALUE_DIGITS).bit_length()
"""Past this, even a power of 2 has too many digits."""


def round_up(x: Operand) -> Operand:
    return sums.negate(arithmetic.round_down(sums.negate(x)))


def round_half_up(x: Operand) -> Operand:
    return arithmetic.round_down(sums.add([x, Fraction(1, 2)]))


def towards_zero(x: Operand) -> Operand:
    return _keeping_sign(arithmetic.round_down, x)


def hundredths(x: Operand) -> Operand:
    return arithmetic.multiply(_keeping_sign(round_half_up, arithmetic.multiply(x, 100)), Fraction(1, 100))


def _keeping_sign(change: Callable[[Operand], Operand], x: Operand) -> Operand:
    """Apply to the size of a number."""
    return branches.when(comparisons.at_least(x, 0), change(x), sums.negate(change(sums.negate(x))))


def inverse(binder: Binder, divisor: Operand, span: Span) -> Operand:
    _check_divisor(binder, divisor, span)
    return arithmetic.reciprocal(divisor)


def modulo(binder: Binder, x: Operand, divisor: Operand, span: Span) -> Operand:
    _check_divisor(binder, divisor, span)
    return arithmetic.remainder(x, divisor)


def _check_divisor(binder: Binder, divisor: Operand, span: Span) -> None:
    message = "division by zero: this can be 0. Guard it with if(...), or divide by max(1, ...)."
    binder.fail_if(comparisons.equals(divisor, 0), lambda: ProbcalcError(message, span))


def is_odd(x: Operand) -> Operand:
    return comparisons.at_least(arithmetic.remainder(x, 2), 1)


def calculate(binder: Binder, node: Calculation, operands: Sequence[Operand]) -> Value:
    x, y, last = operands[0], operands[-1], node.operands[-1].span
    match node.arithmetic:
        case ExtraOperator.ROUND_AWAY:
            return _keeping_sign(round_half_up, x)
        case ExtraOperator.SIGN:
            return sums.subtract(comparisons.compare(">", x, 0), comparisons.compare("<", x, 0))
        case ExtraOperator.REMAINDER:
            return modulo(binder, x, y, last)
        case ExtraOperator.SIGNED_REMAINDER:
            quotient = towards_zero(arithmetic.multiply(x, inverse(binder, y, last)))
            return sums.subtract(x, arithmetic.multiply(y, quotient))
        case ExtraOperator.WHOLE_POWER:
            return binder.each_whole(y, last, 0, lambda exponent: _power(binder, x, exponent, node.span))
        case ExtraOperator.POWER:
            return binder.each_whole(y, last, None, lambda exponent: _power(binder, x, exponent, node.span))
    assert_never(node.arithmetic)


def _power(binder: Binder, base: Operand, exponent: int, span: Span) -> Operand:
    if abs(exponent) > _LARGEST_EXPONENT:
        raise limits.past("digits in a value", limits.VALUE_DIGITS, "Use a smaller power.", span)
    if exponent < 0:
        return _power(binder, inverse(binder, base, span), -exponent, span)
    if exponent == 0:
        return 1
    root = _power(binder, base, exponent // 2, span)
    size = arithmetic.absolute(root)  # so that the bounds know a square is not negative
    square = arithmetic.multiply(size, size)
    return arithmetic.multiply(square, base) if exponent % 2 else square

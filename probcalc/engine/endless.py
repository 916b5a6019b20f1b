"""Recognise the shapes of endless rolls whose tails can be summed exactly."""

from typing import Any

from probcalc.engine import readings, terms
from probcalc.engine.dice import VALUE
from probcalc.engine.hands import Selection
from probcalc.engine.readings import Reading
from probcalc.engine.terms import Operand, Term
from probcalc.exact.tails import Tail, Unsettled, tail_of_extremes, tail_of_sum


def tail_of(term: Operand) -> Tail:
    """How the chances of a whole-number term, endless upwards only, go on."""
    if not terms.is_whole(term) or terms.low_of(term) == float("-inf"):
        raise Unsettled
    if not isinstance(term, Term) or term.finite:
        return Tail(terms.high_of(term))
    tail = _tail(term)
    return tail._replace(start=max(tail.start, term.low))


def _tail(term: Term) -> Tail:
    if term.op == "read":
        reading: Reading = term.data
        number = reading.source.number
        assert isinstance(number, int)
        if reading.kind in ("max", "min") and reading.single:
            return tail_of_extremes([tail_of(readings.read(reading.one_die()))] * number)
        if blast := readings.explosion(reading):
            die = blast.series()
            return Tail((die.low + die.span) * number, die.bottom[-1:] * number)
    elif terms.independent(term.args) and term.op == "sum":
        parts = [_scaled(arg, scale) for arg, scale in zip(term.args, term.data[1], strict=True)]
        return tail_of_sum([*parts, Tail(term.data[0])])
    elif terms.independent(term.args) and term.op in ("max", "min"):
        return tail_of_extremes([tail_of(arg) for arg in term.args])
    raise Unsettled


def _scaled(term: Term, scale: int) -> Tail:
    if term.finite:
        return Tail(max(scale * term.low, scale * term.high))
    if scale < 0:
        raise Unsettled
    start, factors = tail_of(term)
    return Tail(start * scale, tuple({scale * shift: c for shift, c in factor.items()} for factor in factors))


def members(hand: Any) -> tuple[list[tuple[Operand, int]], list[Selection]] | None:
    """A hand as independent values, each with how many dice have it, and the selections made from them."""
    selections = []
    while isinstance(hand, Term) and hand.op == "merge":
        selections += [hand.data] if hand.data else []
        if len(hand.args) > 1 or hand.args[0].op != "merge":
            break
        hand = hand.args[0]
    else:
        return None
    found: list[tuple[Operand, int]] = []
    for arg in hand.args:
        if not isinstance(arg, Term):
            found += [(rolled[0], 1) for rolled in arg]
        elif arg.op == "member":
            found.append((arg.args[0], 1))
        elif arg.op == "read" and arg.data.single and arg.data.each is VALUE:
            found.append((readings.read(arg.data.one_die()), arg.data.source.number))
        else:
            return None
    return (found, selections[::-1]) if terms.independent(hand.args) else None


def exploded_pool(hand: Term) -> tuple[int, int, int] | None:
    """The sides, the count and the number kept, if the hand is the highest of plain dice that explode into new ones."""
    (read, *others), selection = hand.args, hand.data
    if others or read.op != "read" or not selection or selection.drop or not selection.highest:
        return None
    blast = readings.explosion(read.data._replace(kind="sum"))
    if not blast or not blast.sides or blast.depth is not None or read.data.single:
        return None
    return blast.sides, read.data.source.number, selection.number

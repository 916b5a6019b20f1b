"""Exact means and variances, by linearity where it holds, so that no distribution need be built."""

from fractions import Fraction
from itertools import accumulate
from math import inf, prod

from probcalc import limits
from probcalc.engine import endless, readings, terms
from probcalc.engine.dice import VALUE
from probcalc.engine.solver import Solver
from probcalc.engine.terms import Operand, Term
from probcalc.exact import keeping, polynomials, tails
from probcalc.exact.weights import moment


def mean(solver: Solver, term: Operand) -> Fraction:
    if not isinstance(term, Term):
        return Fraction(term)
    limits.spend(5)
    if term.op == "sum":
        parts = zip(term.args, term.data[1], strict=True)
        means = (mean(solver, arg) if scale == 1 else scale * mean(solver, arg) for arg, scale in parts)
        return sum(means, Fraction(term.data[0]))
    if term.op == "read" and (blast := readings.explosion(term.data)):
        return blast.mean() * int(term.data.source.number)
    if term.op == "read" and term.data.kind == "sum" and term.finite:
        return moment(solver.weights(readings.read(term.data.one_die()))) * int(term.data.source.number)
    if term.op == "product" and terms.independent(term.args):
        return prod((mean(solver, arg) for arg in term.args), start=Fraction(1))
    if term.op == "pick" and (branches := solver.branches(term)):
        return Fraction(sum(w * mean(solver, branch) for w, branch in branches), sum(w for w, _ in branches))
    if term.op == "fold" and term.data == ("sum", VALUE) and (kept := _kept_mean(solver, term)) is not None:
        return kept
    if term.finite:
        return moment(solver.weights(term))
    return _endless_moment(solver, term, 1)


def variance(solver: Solver, term: Operand) -> Fraction:
    if not isinstance(term, Term):
        return Fraction(0)
    if term.op == "sum" and terms.independent(term.args):
        parts = zip(term.args, term.data[1], strict=True)
        return sum((scale**2 * variance(solver, arg) for arg, scale in parts), Fraction(0))
    if term.op == "read" and (die := _one_die(solver, term)):
        return Fraction(term.data.source.number * (die[1] - die[0] ** 2))
    square = moment(solver.weights(term), 2) if term.finite else _endless_moment(solver, term, 2)
    return square - mean(solver, term) ** 2


def _one_die(solver: Solver, term: Term) -> tuple[Fraction, Fraction] | None:
    """The mean and mean square of what each die adds to a sum."""
    reading: readings.Reading = term.data
    if blast := readings.explosion(reading):
        return blast.moments()
    if reading.kind != "sum" or not term.finite:
        return None
    die = solver.weights(readings.read(reading.one_die()))
    return moment(die), moment(die, 2)


def _endless_moment(solver: Solver, term: Term, power: int) -> Fraction:
    """E[X^p] is low^p plus the sum over v >= low of ((v + 1)^p - v^p) P(X > v)."""
    tail = endless.tail_of(term)
    values = range(term.low, tail.start + power * tail.degree + 1)
    head = solver.weights(term, -inf, values.stop)
    limits.spend_products(4 * len(values), head.total.bit_length())
    below = accumulate(head.of.get(value, 0) for value in values)
    steps = [((v + 1) ** power - v**power) * (head.total - w) for v, w in zip(values, below, strict=True)]
    return (
        Fraction(values.start) ** power
        + tails.endless_sum(steps, polynomials.power(tail.denominator(), power)) / head.total
    )


def _kept_mean(solver: Solver, term: Term) -> Fraction | None:
    (hand,) = term.args
    if not (found := endless.members(hand)) or len(found[1]) != 1:
        return None
    members, (selection,) = found
    size = sum(count for _, count in members)
    keep = selection.size(size)
    if selection.highest != selection.drop:
        return _highest_mean(solver, hand, members, keep)
    return sum(count * mean(solver, one) for one, count in members) - _highest_mean(solver, hand, members, size - keep)


def _highest_mean(solver: Solver, hand: Term, members: list[tuple[Operand, int]], keep: int) -> Fraction:
    if not keep:
        return Fraction(0)
    if hand.finite:
        return keeping.kept_mean([(solver.weights(one), count) for one, count in members], keep)
    tail = tails.tail_of_extremes([tail for one, count in members for tail in [endless.tail_of(one)] * count])
    values = range(hand.low, tail.reach)
    above, total = keeping.kept_above([(solver.weights(one, -inf, values.stop), n) for one, n in members], keep, values)
    return keep * values.start + tails.endless_sum(above, tail.denominator()) / total

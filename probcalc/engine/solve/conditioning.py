"""Means, variances and distributions, exact where they can be, and given that a test holds.

A conditional mean is E[X | G] = E[X G] / P(G).
"""

from fractions import Fraction

from probcalc.engine.solve import moments, tested_tails, truncation
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import branches, lookups, sums
from probcalc.engine.terms.arithmetic import multiply
from probcalc.engine.terms.term import EVERYTHING, Operand, Term, Window, bounds_of, sources_of, whole_edge
from probcalc.exact.estimate import Estimate, NoExactRoute
from probcalc.exact.weights import Number, Weights
from probcalc.records import replace


class Impossible(Exception):
    """The test never holds, or is too unlikely to tell from that."""


def mean_of(solver: Solver, x: Operand) -> Fraction | Estimate:
    """The mean of a number, or the chance of a yes: exact where that can be, else within a proven bound."""
    try:
        return moments.mean(solver, x)
    except NoExactRoute:
        return truncation.estimate(moments.mean(solver, truncation.cut(x, truncation.ERROR / 2)))


def _variance_of(solver: Solver, x: Operand) -> Fraction | Estimate:
    try:
        return moments.variance(solver, x)
    except NoExactRoute:
        # With |X| <= |X|^2 + 1, a cut that moves E[X^2] by e moves the variance by under e (2 |E X| + 3).
        size = abs(moments.mean(solver, truncation.cut(x, Fraction(1)))) + 1
        return truncation.estimate(
            moments.variance(solver, truncation.cut(x, truncation.ERROR / (4 * size + 8), power=2))
        )


def can_happen(solver: Solver, test: Operand) -> bool:
    chance = mean_of(solver, test)
    return (chance.value if isinstance(chance, Estimate) else chance) > 0


def mean(solver: Solver, x: Operand, given: Operand) -> Fraction | Estimate:
    if given == 1:
        return mean_of(solver, x)
    if not sources_of(x) & sources_of(given):
        _least_chance(solver, given)
        return mean_of(solver, x)
    try:
        return _exact_moment(solver, x, given, power=1)
    except NoExactRoute:
        return truncation.estimate(_near_mean(solver, x, given, error=truncation.ERROR / 2))


def variance(solver: Solver, x: Operand, given: Operand) -> Fraction | Estimate:
    if not sources_of(x) & sources_of(given):
        _least_chance(solver, given)
        return _variance_of(solver, x)
    try:
        return _exact_moment(solver, x, given, power=2) - _exact_moment(solver, x, given, power=1) ** 2
    except NoExactRoute:
        size = abs(_near_mean(solver, x, given, error=Fraction(1))) + 2
        first = _near_mean(solver, x, given, error=truncation.ERROR / (8 * size))
        return truncation.estimate(_near_mean(solver, multiply(x, x), given, error=truncation.ERROR / 4) - first**2)


def weights(solver: Solver, x: Operand, given: Operand, window: Window = EVERYTHING) -> Weights[Number]:
    if given == 1:
        return solver.weights(x, *window)
    rows = solver.joint([given, x], [EVERYTHING, window])
    kept = {value: weight for (holds, value), weight in rows.of.items() if holds}
    if not kept:
        raise Impossible
    return Weights(kept, sum(kept.values()))


def near_weights(solver: Solver, x: Operand, given: Operand) -> Weights[Number]:
    """The distribution with explosions cut so deep that no chance moves by half of `truncation.ERROR`."""
    error = truncation.ERROR / 2
    if given != 1:
        error *= _least_chance(solver, given) / 8
    depth = max(truncation.depth_for(x, error), truncation.depth_for(given, error))
    return weights(solver, truncation.cut_at(x, depth), truncation.cut_at(given, depth))


def both(x: Operand, given: Operand) -> Operand:
    """X where the test holds, and else 0."""
    if isinstance(x, Term) and x.whole and bounds_of(x) == branches.NO_OR_YES:
        return branches.every([x, given])
    return multiply(x, given)


def _least_chance(solver: Solver, given: Operand) -> Fraction:
    chance = mean_of(solver, given)
    least = chance.low if isinstance(chance, Estimate) else chance
    if least <= 0:
        raise Impossible
    return least


def _near_mean(solver: Solver, x: Operand, given: Operand, *, error: Fraction) -> Fraction:
    """If N and P are each off by under e, and e is under P/2, then N/P is off by under 2e (1 + |N|) / P^2."""
    top = both(x, given)
    size = abs(moments.mean(solver, truncation.cut(top, Fraction(1)))) + 1
    each = error * _least_chance(solver, given) ** 2 / (2 * (1 + size))
    return moments.mean(solver, truncation.cut(top, each)) / moments.mean(solver, truncation.cut(given, each))


def _exact_moment(solver: Solver, x: Operand, given: Operand, *, power: int) -> Fraction:
    chance = moments.mean(solver, given)
    if not chance:
        raise Impossible
    if entry := lookups.as_entry(x):
        rows = solver.joint([given, entry.total])
        return Fraction(rows.of.get((1, entry.number), 0), rows.total) / chance
    if not isinstance(x, Term) or x.finite:
        return moments.mean(solver, both(x if power == 1 else multiply(x, x), given)) / chance
    tail = tested_tails.tail_given(x, given)
    low = whole_edge(x.low)
    above = multiply(sums.subtract(x, low), given)
    assert isinstance(above, Term), "the test can hold, and the roll is endless"
    tail = replace(tail, start=tail.start - low)
    first = moments.endless_moment(solver, above, tail, power=1) / chance
    if power == 1:
        return low + first
    return low**2 + 2 * low * first + moments.endless_moment(solver, above, tail, power=2) / chance

"""Exact means and variances, by linearity where it holds, so that no distribution need be built."""

from fractions import Fraction
from itertools import accumulate
from math import inf

from probcalc.engine.solve import endless, listing, restaging, shapes
from probcalc.engine.solve.shapes import KeptSum
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import graph, lookups, pools, stages
from probcalc.engine.terms.arithmetic import Product
from probcalc.engine.terms.branches import Pick
from probcalc.engine.terms.operations import Staged
from probcalc.engine.terms.pools import Batch, DiceSource, Pool
from probcalc.engine.terms.reads import Fold, Read
from probcalc.engine.terms.stages import Explode, Stage
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import Edge, Operand, Term, high_of, independent, low_of, sources_of, whole_edge
from probcalc.exact import order_statistics, polynomials, power_series
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Weights, held_together, moment


def mean(solver: Solver, x: Operand) -> Fraction:
    if not isinstance(x, Term):
        return Fraction(x)
    found = None
    if isinstance(x, Sum):
        found = sum([scale * mean(solver, part) for scale, part in x.scaled_parts()], Fraction(x.constant))
    elif isinstance(x, Product) and independent(x.args):
        found = mean(solver, x.left) * mean(solver, x.right)
    elif isinstance(x, Pick) and (branches := solver.branches(x)):
        total = sum([weight * mean(solver, branch) for weight, branch in branches])
        found = Fraction(total, sum([weight for weight, _ in branches]))
    elif isinstance(x, Read):
        found = _mean_of_read(solver, x)
    elif entry := lookups.as_entry(x):
        places = solver.weights(entry.total)
        found = Fraction(places.of.get(entry.number, 0), places.total)
    return _moment(solver, x, 1) if found is None else found


def variance(solver: Solver, x: Operand) -> Fraction:
    if not isinstance(x, Term):
        return Fraction(0)
    if isinstance(x, Sum) and independent(x.args):
        return sum([scale**2 * variance(solver, part) for scale, part in x.scaled_parts()], Fraction(0))
    if isinstance(x, Read) and x.batch and (die := _one_die(solver, x)):
        number, (first, second) = x.batch.source.number, die
        return mean(solver, number) * (second - first**2) + variance(solver, number) * first**2
    return _moment(solver, x, 2) - mean(solver, x) ** 2


def _mean_of_read(solver: Solver, read: Read) -> Fraction | None:
    if read.fold is not Fold.SUM:
        return None
    if read.batch:
        if blast := read.explosion:
            return blast.moments[0] * mean(solver, read.batch.source.number)
        if read.batch.source.number == 1:
            return None
        return mean(solver, read.of_one_die()) * mean(solver, read.batch.source.number)
    if kept := shapes.kept_sum(read):
        return _kept_mean(solver, kept)
    if (parts := shapes.without_drop(read)) is not None:
        return mean(solver, parts)
    if not read.numbers and (parts := restaging.without_last_stage(read)) is not None:
        return mean(solver, parts)
    return None


def _one_die(solver: Solver, read: Read) -> tuple[Fraction, Fraction] | None:
    """The mean and mean square of what each die adds to a sum."""
    if blast := read.explosion:
        return blast.moments
    if read.fold is not Fold.SUM or high_of(one := read.of_one_die()) == inf or low_of(one) == -inf:
        return None
    die = solver.weights(one)
    return moment(die), moment(die, 2)


def _moment(solver: Solver, term: Term, power: int) -> Fraction:
    if term.finite:
        return moment(solver.weights(term), power)
    if cases := _before_they_explode(solver, term):
        parts = [weight * _moment_of(solver, case, power) for case, weight in cases.of.items()]
        return sum(parts, Fraction(0)) / cases.total
    return endless_moment(solver, term, endless.tail_of(term), power=power)


def endless_moment(solver: Solver, term: Term, tail: "power_series.Tail", *, power: int) -> Fraction:
    """E[X^p] is low^p plus the sum over v >= low of ((v + 1)^p - v^p) P(X > v)."""
    values = range(whole_edge(term.low), tail.start + power * tail.degree + 1)
    head = solver.weights(term, -inf, values.stop)
    below = accumulate(head.of.get(value, 0) for value in values)
    steps = [((v + 1) ** power - v**power) * (head.total - w) for v, w in zip(values, below, strict=True)]
    beyond = power_series.endless_sum(steps, polynomials.power(tail.denominator(), power))
    return Fraction(values.start) ** power + beyond / head.total


def _moment_of(solver: Solver, x: Operand, power: int) -> Fraction:
    return mean(solver, x) if power == 1 else variance(solver, x) + mean(solver, x) ** 2


def _before_they_explode(solver: Solver, term: Term) -> Weights[Operand] | None:
    """The term for each hand of some kept dice that then explode. Each die then has a tail of its own."""
    reads = [node for node in graph.nodes(term) if isinstance(node, Read)]
    parts = [part for read in reads for part in pools.walk(read.pool)]
    kept = next((part.pool for part in parts if isinstance(part, Staged) and stages.is_endless(part.stage)), None)
    if kept is None or pools.terms_in(kept):
        return None
    sources = {part.source for part in pools.walk(kept) if isinstance(part, Batch)}
    first_bit = 1 << term.sources.bit_length()

    def given(hand: "listing.Hand") -> Operand:
        shown = pools.joined([Batch(DiceSource(first_bit << at, die.die, 1, die)) for at, die in enumerate(hand)])

        def change(part: Pool) -> Pool:
            if part == kept:
                return shown
            if not isinstance(part, Staged):
                return part
            dice = [inner for inner in pools.parts_of(part.pool) if isinstance(inner, Batch) and inner.source.start]
            if len(dice) < len(pools.parts_of(part.pool)):
                return part
            return pools.joined([_with_stage(die, part.stage) for die in dice])

        case = graph.substitute(term, {read: read.on(pools.changed(read.pool, change)) for read in reads})
        if any(sources_of(case) & source.bit for source in sources):
            raise NoExactRoute  # the same dice are read in some other way too
        return case

    return listing.hands(solver.weights, kept).map(given)


def _with_stage(die: Batch, stage: Stage) -> Batch:
    assert die.source.start is not None
    if isinstance(stage, Explode) and not die.stages and not any(stages.matching(stage, [die.source.start])):
        return die
    return Batch(die.source, (*die.stages, stage))


def _kept_mean(solver: Solver, kept: KeptSum) -> Fraction:
    if kept.highest:
        return _highest_mean(solver, kept.dice, kept.keep)
    others = sum([count for _, count in kept.dice]) - kept.keep
    everything = sum([count * mean(solver, value) for value, count in kept.dice])
    return everything - _highest_mean(solver, kept.dice, others)


def _solved(solver: Solver, dice: list[tuple[Operand, int]], high: Edge) -> "order_statistics.Dice":
    found = held_together(solver.weights(value, -inf, high) for value, _ in dice)
    return list(zip(found, [count for _, count in dice], strict=True))


def _highest_mean(solver: Solver, dice: list[tuple[Operand, int]], keep: int) -> Fraction:
    low = min([low_of(value) for value, _ in dice])
    if low != -inf and all(high_of(value) != inf for value, _ in dice):
        return order_statistics.kept_mean(_solved(solver, dice, inf), keep)
    tail = power_series.tail_of_extremes([tail for value, count in dice for tail in [endless.tail_of(value)] * count])
    values = range(whole_edge(low), tail.reach)
    above, total = order_statistics.kept_above(_solved(solver, dice, values.stop), keep, values)
    return keep * values.start + power_series.endless_sum(above, tail.denominator()) / total

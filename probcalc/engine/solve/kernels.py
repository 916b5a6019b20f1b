"""Short cuts: terms whose shape has a kernel in `exact`, and operations on independent parts."""

from collections.abc import Callable, Sequence
from itertools import product
from math import ceil, inf, prod
from operator import add, neg
from typing import cast

from probcalc import limits
from probcalc.engine.solve import endless, shapes
from probcalc.engine.terms import graph, sums
from probcalc.engine.terms.arithmetic import Product, multiply
from probcalc.engine.terms.branches import Extreme
from probcalc.engine.terms.comparisons import AtLeast
from probcalc.engine.terms.dice import VALUE
from probcalc.engine.terms.reads import Fold, Read
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import Edge, Operand, Term, Window, low_of, whole_edge
from probcalc.exact import convolution, order_statistics, power_series
from probcalc.exact.convolution import Series
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import VALUE_BITS, Number, Weights, held_together, plain, product_below, repeated, uniform

Solve = Callable[[Operand, Edge, Edge], Weights[Number]]
"""The distribution of a term within a window."""

_SPARSE = 20
"""Weights with more than so many gaps for each value are too sparse for a kernel that visits every total."""
_SPARSE_FOR_KEEPS = 50
_FEW_VALUES = 5
_MOST_DENSE = 100_000
_FRACTION_COST = 24
"""Of adding two fractions, in quarters of a unit."""
_CASE_COST, _COLUMN_COST = 500, 20_000
"""In thousandths of a unit."""
_LARGEST_CONTEST = 10_000


def whole(weights: Weights[Number]) -> Weights[int]:
    """Tell the type checker that these weights are of whole numbers."""
    return cast(Weights[int], weights)


def numbers(weights: Weights[int]) -> Weights[Number]:
    return cast(Weights[Number], weights)


def of_read(solve: Solve, read: Read, high: Edge) -> Weights[Number] | None:
    if high == inf or read.low == -inf:
        raise NoExactRoute
    if read.numbers:
        return None
    if read.batch is None:
        return _kept(solve, read, high)
    number = read.batch.number
    if number == 1 and _is_plain_sum(read):
        die = read.batch.source.die
        return die.roll().map(lambda rolled: rolled.value) if die.weights else uniform(die.faces)
    if group := as_series(solve, read, 1):
        return numbers(convolution.add_up([group], ceil(high)))
    if (by_total := shapes.by_its_total(read)) is not None:
        found = solve(by_total, -inf, high)
        return found.renamed(graph.clamped(list(found.of), (read.low, read.high)))
    if read.fold is not Fold.SUM and read.batch.single:
        one = solve(read.of_one_die(), -inf, high)
        return order_statistics.best([(one, number)], highest=read.fold is Fold.HIGHEST)
    if read.fold is Fold.SUM and number > 1 and read.finite:
        cost = 1 if read.whole else _FRACTION_COST
        return repeated(solve(read.of_one_die(), -inf, inf), number, add, cost).map(plain)
    return None


def _is_plain_sum(read: Read) -> bool:
    """Whether this is the sum of dice as they first fall."""
    batch = read.batch
    return bool(batch and read.fold is Fold.SUM and read.each is VALUE and not batch.stages and not batch.source.start)


def as_series(solve: Solve, term: Term, scale: Number) -> tuple[Series, int] | None:
    """A sum of like dice in the form that the kernel takes, if it has one."""
    if not isinstance(term, Read) or term.batch is None or term.fold is not Fold.SUM:
        return None
    if not term.whole or term.args or scale not in (1, -1):
        return None
    die, number = term.batch.source.die, term.batch.number
    if scale == 1 and _is_plain_sum(term) and not die.custom:
        return convolution.fair_die(die.sides), number
    if scale == 1 and (blast := term.explosion) and max(blast.go):
        return blast.series, number
    if number == 1 or not term.finite:
        return None
    one = whole(solve(term.of_one_die(), -inf, inf)).reduced()
    if max(one.of) - min(one.of) > _SPARSE * (len(one.of) + _FEW_VALUES):
        return None
    return convolution.series_of(one if scale == 1 else one.map(neg)), number


def _kept(solve: Solve, read: Read, high: Edge) -> Weights[Number] | None:
    if exploded := shapes.exploded_keep(read):
        return numbers(order_statistics.keep_exploded(*exploded))
    kept = shapes.kept_sum(read)
    if kept is None or len(kept.dice) > 1 or not read.whole:
        return None
    ((value, count),) = kept.dice
    die = whole(solve(value, -inf, read.value_ceiling(high)))
    if max(die.of) - min(die.of) >= _SPARSE_FOR_KEEPS * len(die.of):
        return None
    if kept.highest:
        return numbers(
            order_statistics.keep_highest(die, count, kept.keep, ceiling=min(ceil(high), kept.keep * max(die.of)))
        )
    return numbers(
        order_statistics.keep_highest(die.map(neg), count, kept.keep, ceiling=-kept.keep * min(die.of)).map(neg)
    )


def of_independent(solve: Solve, term: Term, window: Window) -> Weights[Number]:
    """A term whose arguments share no dice."""
    if isinstance(term, Sum):
        return _sum(solve, term, window)
    parts = held_together(solve(arg, *needed) for arg, needed in zip(term.args, term.needs(*window), strict=True))
    if isinstance(term, AtLeast):
        return _yes_or_no(parts[0], term)
    if isinstance(term, Extreme):
        return order_statistics.best([(part, 1) for part in parts], highest=term.highest)
    if isinstance(term, Product) and term.whole and window[1] != inf and min(map(low_of, term.args)) >= 1:
        return numbers(product_below(whole(parts[0]), whole(parts[1]), whole_edge(window[1])))
    return _each_combination(term, parts)


def _each_combination(term: Term, parts: Sequence[Weights[Number]]) -> Weights[Number]:
    """The argument with the most values is taken as a column, for each way that the others can fall."""
    solved = {arg: part for arg, part in zip(term.args, parts, strict=True) if isinstance(arg, Term)}
    args = sorted(solved, key=lambda arg: len(solved[arg].of))
    rolled = [solved[arg] for arg in args]
    total = prod(part.total for part in rolled)
    size = prod(len(part.of) for part in rolled)
    *others, last = rolled
    each = _CASE_COST * (2 if term.whole else _FRACTION_COST) + _COLUMN_COST // len(last.of)
    limits.spend_products(size, total.bit_length() - last.bits, last.bits, beside=each)
    out: dict[Number, int] = {}
    for fixed in product(*[part.of.items() for part in others]):
        columns = [*[[value] * len(last.of) for value, _ in fixed], list(last.of)]
        (values,) = graph.evaluate([term], dict(zip(args, columns, strict=True)), len(last.of))
        share = prod([weight for _, weight in fixed])
        for value, weight in zip(values, last.of.values(), strict=True):
            out[value] = out.get(value, 0) + share * weight
        limits.reserve(len(out), total.bit_length() + VALUE_BITS)
    return Weights(out, total)


def _yes_or_no(weights: Weights[Number], test: AtLeast) -> Weights[Number]:
    limits.spend_products(len(weights.of) * (1 if test.total.whole else _FRACTION_COST // 4), weights.bits // 2)
    least = test.number
    yes = sum([weight for value, weight in weights.of.items() if value >= least])
    return Weights({value: weight for value, weight in enumerate([weights.total - yes, yes]) if weight}, weights.total)


def _sum(solve: Solve, term: Sum, window: Window) -> Weights[Number]:
    low, high = window
    needs = term.needs(low, high)
    if len(term.parts) == 1:
        part = solve(term.parts[0], *needs[0])
        return part.renamed(term.column([list(part.of)]))
    if term.constant:
        bare = solve(sums.subtract(term, term.constant), low - term.constant, high - term.constant)
        return bare.map(lambda value: plain(value + term.constant))
    if term.low == -inf and term.high == inf:
        return _contest(solve, term, window)
    if high == inf or low == -inf:
        raise NoExactRoute
    if term.low == -inf:
        return solve(sums.negate(term), -high, -low).map(lambda value: -value)
    groups, others = [], []
    for (scale, arg), needed in zip(term.scaled_parts(), needs, strict=True):
        if group := as_series(solve, arg, scale):
            groups.append(group)
        else:
            others.append((scale, arg, needed))
    parts = held_together(_scaled(solve(arg, *needed), scale) for scale, arg, needed in others)
    return _added(groups, parts, high, all_whole=term.whole)


def _scaled(weights: Weights[Number], scale: Number) -> Weights[Number]:
    if scale == 1:
        return weights
    return weights.map(lambda value: plain(scale * value))


def _added(
    groups: list[tuple[Series, int]], parts: list[Weights[Number]], high: Edge, *, all_whole: bool
) -> Weights[Number]:
    spread = sum(max(part.of) - min(part.of) for part in parts)
    if all_whole and spread <= _SPARSE * min(prod(len(part.of) for part in parts), _MOST_DENSE):
        singles = [(convolution.series_of(whole(part)), 1) for part in parts]
        return numbers(convolution.add_up(groups + singles, ceil(high)))
    least = sum(min(part.of) for part in parts)
    out = numbers(convolution.add_up(groups, ceil(high - least)))
    for part in parts:
        out = out.join(part, add, 1 if all_whole else _FRACTION_COST)
    return out if all_whole else out.map(plain)


def _contest(solve: Solve, term: Sum, window: Window) -> Weights[Number]:
    """The distribution of one endless roll less another, within the window."""
    low, high = window
    if high == inf or low == -inf or not term.whole:
        raise NoExactRoute
    parts = [multiply(scale, arg) for scale, arg in term.scaled_parts()]
    ahead = sums.add([part for part in parts if low_of(part) != -inf])
    behind = sums.subtract(ahead, term)
    ahead_tail, behind_tail = endless.tail_of(ahead), endless.tail_of(behind)
    if ahead_tail.degree * behind_tail.degree > _LARGEST_CONTEST:
        raise NoExactRoute
    first = power_series.Endless(whole(solve(ahead, -inf, ahead_tail.reach)), ahead_tail)
    second = power_series.Endless(whole(solve(behind, -inf, behind_tail.reach)), behind_tail)
    return numbers(power_series.difference(first, second, low=whole_edge(low), high=whole_edge(high)))

"""The mean of one term for many numbers of dice at once: each further die is one more step of the fold."""

from collections.abc import Collection
from fractions import Fraction
from math import inf
from operator import mul

from probcalc import limits
from probcalc.engine import stencils, windows
from probcalc.engine.folding import Folder, State
from probcalc.engine.solver import Solver
from probcalc.engine.terms import FREE, Term
from probcalc.exact.tails import Unsettled

_MOST_STATES = 40


def sweep(solver: Solver, term: Term, count: Term, numbers: Collection[int]) -> dict[int, Fraction]:
    """For a term in which the open input `count` is the size of one batch whose readings have few states.

    Raises Unsettled for any other term.
    """
    ceilings = {
        leaf: high
        for leaf, (_, high) in windows.demands(term, -inf, inf).items()
        if not leaf.args and leaf.sources & FREE
    }
    reads = list(ceilings)
    if any(
        read.op != "read" or read.data.source.number is not count or read.sources != reads[0].sources for read in reads
    ):
        raise Unsettled
    folder = Folder(reads, list(ceilings.values()))
    one = folder.one_die()
    states: list[State] = list(one.of)
    moves: list[dict[int, int]] = []
    for state in states:
        if len(states) > _MOST_STATES:
            raise Unsettled
        moves.append({})
        for roll, weight in one.of.items():
            if (after := folder.join(state, roll)) not in states:
                states.append(after)
            moves[-1][states.index(after)] = moves[-1].get(states.index(after), 0) + weight
    edges = [(start, end, weight) for start, row in enumerate(moves) for end, weight in row.items()]
    rolled, falls = stencils.fixed_dice(solver, term)
    limits.spend(10 * len(states) * len(falls.of))
    value = stencils.compiled(term, {leaf: place for place, leaf in enumerate([*reads, *rolled])})
    worth = [sum([weight * value(state + fall) for fall, weight in falls.of.items()]) for state in states]

    last, size = max(numbers), max(numbers) * one.total.bit_length()
    limits.spend_products(last * len(edges), size // 2)
    limits.spend_products(len(numbers), size, size)
    weights, total, out = [one.of.get(state, 0) for state in states], one.total * falls.total, {}
    for number in range(1, last + 1):
        if number in numbers:
            out[number] = Fraction(sum(map(mul, weights, worth)), total)
        moved = [0] * len(states)
        for start, end, weight in edges:
            moved[end] += weights[start] * weight
        weights, total = moved, total * one.total
    return out

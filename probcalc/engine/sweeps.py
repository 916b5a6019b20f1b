"""The mean of one term for many numbers of dice at once.

The other dice are solved once, which gives each state of the batch a worth. What is left for each
number is the mean worth of a state.
"""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import accumulate, repeat
from math import inf
from operator import mul
from typing import Any

from probcalc import limits
from probcalc.engine import columns, moments, readings, stencils, terms, windows
from probcalc.engine.folding import Folder, State
from probcalc.engine.solver import Solver
from probcalc.engine.terms import FREE, Operand, Term
from probcalc.exact import keeping
from probcalc.exact.tails import Unsettled

_MOST_STATES = 40


def sweep(solver: Solver, term: Operand, count: Term, numbers: Collection[int]) -> dict[int, Fraction]:
    """For a term in which the open input `count` is the size of one batch whose readings have few states.

    Raises Unsettled for any other term.
    """
    if not isinstance(term, Term) or not term.sources & FREE:
        return dict.fromkeys(numbers, moments.mean(solver, term))
    reads = [leaf for leaf in terms.nodes(term) if not leaf.args and leaf.sources & FREE]
    for read in reads:
        if read.op != "read" or read.data.source.number is not count or read.sources != reads[0].sources:
            raise Unsettled
    rolled, falls = stencils.fixed_dice(solver, term)

    def worth(states: Sequence[State]) -> list[Any]:
        if len(states) > _MOST_STATES:
            raise Unsettled
        found = columns.values_of(term, [*reads, *rolled], [state + fall for state in states for fall in falls.of])
        size = len(falls.of)
        return [sum(map(mul, found[at : at + size], falls.of.values())) for at in range(0, len(found), size)]

    last, reading = max(numbers), reads[0].data
    if len(reads) == 1 and reading.kind in ("max", "min") and reading.single and reads[0].finite:
        die = solver.weights(readings.read(reading.one_die()))
        worths = dict(zip(die.of, worth([(value,) for value in die.of]), strict=True))
        sums, total = keeping.best_of_each(die, worths, last, highest=reading.kind == "max"), die.total
    else:
        demands = windows.demands(term, -inf, inf)
        sums, total = _folded(Folder(reads, [demands[read][1] for read in reads]), worth, last)
    limits.spend_products(len(numbers), size := last * total.bit_length(), size)
    totals = list(accumulate(repeat(total, last), mul, initial=falls.total))
    return {number: Fraction(sums[number - 1], totals[number]) for number in numbers}


def _folded(folder: Folder, worth: Callable[[Sequence[State]], list[Any]], last: int) -> tuple[list[Any], int]:
    """The weighted sum of the worths for 1 to `last` dice, and one die's total. Each die is one more step."""
    one = folder.one_die()
    states: list[State] = list(one.of)
    edges: dict[tuple[int, int], int] = {}
    for start, state in enumerate(states):
        if len(states) > _MOST_STATES:
            raise Unsettled
        for roll, weight in one.of.items():
            if (after := folder.join(state, roll)) not in states:
                states.append(after)
            edge = start, states.index(after)
            edges[edge] = edges.get(edge, 0) + weight
    worths, weights, sums = worth(states), [one.of.get(state, 0) for state in states], []
    limits.spend_products(last * len(edges), last * one.total.bit_length() // 2)
    for _ in range(last):
        sums.append(sum(map(mul, weights, worths)))
        moved = [0] * len(states)
        for (start, end), weight in edges.items():
            moved[end] += weights[start] * weight
        weights = moved
    return sums, one.total

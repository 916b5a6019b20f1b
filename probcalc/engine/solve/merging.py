"""Sums, highests and lowests that run over the same independent rolls, taken one roll at a time.

In `max(low1, low2, low3) > min(high1, high2, high3)` each roll gives a low and a high. Only the two running
values need be kept from one roll to the next.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, prod
from operator import add, call

from probcalc.engine.solve import sharing
from probcalc.engine.terms import branches, sums
from probcalc.engine.terms.branches import Extreme
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import Edge, Operand, Term, sources_of
from probcalc.exact.weights import Weights, certain
from probcalc.records import record

_MOST_STATES = 2_000
_MOST_STEPS = 12


@record(eq=False)
class Merge:
    folds: list[Term]
    rolls: list[int]
    """The sources of each independent roll."""


def find(roots: Sequence[Operand]) -> Merge | None:
    """Go down from the roots until the folds in front are made of several independent rolls.

    With only one or two rolls that are read twice, it is quicker to take each way that those can fall.
    """
    front = {root for root in roots if isinstance(root, Term)}
    for _ in range(_MOST_STEPS):
        folds = sorted(front, key=lambda term: (term.depth, term.serial))
        parts = [part for fold in folds for part in _parts(fold)]
        groups = sharing.independent_groups(parts)
        states = prod([fold.high - fold.low + 1 if fold.whole else inf for fold in folds])
        read_twice = [group for group in groups if len(group) > 1]
        if len(read_twice) >= sharing.FEWEST_TO_MERGE and states <= _MOST_STATES:
            return Merge(folds, [sharing.union([parts[place] for place in group]) for group in groups])
        highest = folds[-1]
        if len(groups) >= sharing.FEWEST_TO_MERGE or isinstance(highest, Read) or not highest.args:
            break
        front.remove(highest)
        front.update(arg for arg in highest.args if isinstance(arg, Term))
    return None


def _parts(fold: Term) -> list[Term]:
    return [arg for arg in fold.args if isinstance(arg, Term)] if isinstance(fold, Sum | Extreme) else [fold]


def joint(merge: Merge, solve: Callable[[Sequence[Operand]], Weights[Row]]) -> Weights[Row]:
    """The folds' joint values."""
    steps = [_step(fold) for fold in merge.folds]
    running: Weights[tuple[Edge, ...]] = certain(tuple(map(_start, merge.folds)))
    for mask in merge.rolls:
        shares = {place: share for place, fold in enumerate(merge.folds) if (share := _share(fold, mask)) is not None}
        own_steps = [step if place in shares else _unchanged for place, step in enumerate(steps)]
        rows = solve([shares.get(place, 0) for place in range(len(steps))])
        running = running.join(rows, partial(_stepped, own_steps), 4 + 2 * len(steps))
    return running.map(lambda totals: tuple(map(int, totals)))


def _stepped(steps: list[Callable[[Edge, Edge], Edge]], totals: tuple[Edge, ...], row: Row) -> tuple[Edge, ...]:
    return tuple(map(call, steps, totals, row))


def _unchanged(total: Edge, _: Edge) -> Edge:
    return total


def _step(fold: Term) -> Callable[[Edge, Edge], Edge]:
    if isinstance(fold, Extreme):
        return max if fold.highest else min
    return add


def _start(fold: Term) -> Edge:
    if isinstance(fold, Extreme):
        fixed = [arg for arg in fold.args if not isinstance(arg, Term)]
        return max(fixed, default=-inf) if fold.highest else min(fixed, default=inf)
    return fold.constant if isinstance(fold, Sum) else 0


def _share(fold: Term, mask: int) -> Operand | None:
    """What one roll gives to the fold, if anything."""
    if not fold.sources & mask:
        return None
    if isinstance(fold, Extreme):
        return branches.extreme([arg for arg in fold.args if sources_of(arg) & mask], highest=fold.highest)
    if isinstance(fold, Sum):
        return sums.linear([(scale, part) for scale, part in fold.scaled_parts() if part.sources & mask])
    return fold

"""Walk the graph of terms: list its nodes, put values in, work it out, and find the window of each term.

A window is the range within which a term's exact value matters. `d6! >= 20` cannot tell 20 from 200, so the die may
be read as "20" from there on, and its endless tail becomes one value with an exact chance. A stand-in for a term must
equal it inside the window, lie at or beyond the same edge outside it, and stay within the term's own bounds.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor
from operator import attrgetter

from probcalc import limits
from probcalc.engine.terms.branches import Pick, branch_of
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.term import Column, Edge, Operand, Term, Window

_VISIT_COST = 2
_REBUILD_COST = 12
_COLUMN_COST = 3
_CELLS_PER_UNIT = 9
_BLOCK = 4_000
"""Cases are worked out so many at a time, which bounds the memory that their columns hold."""


def nodes(*roots: Operand, into: Callable[[Term], bool] | None = None) -> list[Term]:
    """Each term under the roots once, without the arguments of those that it may not go `into`."""
    stack = [root for root in dict.fromkeys(roots) if isinstance(root, Term)]
    seen = set(stack)
    found, edges = [], 0
    while stack:
        found.append(term := stack.pop())
        if into is None or into(term):
            edges += len(term.args)
            for arg in term.args:
                if isinstance(arg, Term) and arg not in seen:
                    seen.add(arg)
                    stack.append(arg)
    limits.spend(_VISIT_COST * len(found) + edges // 2)
    return found


def parts_within(roots: Sequence[Operand], mask: int) -> list[Term]:
    """The largest parts of the roots that rest on no source outside the mask."""
    outside = ~mask
    reached = nodes(*roots, into=lambda term: bool(term.sources & outside and term.sources & mask))
    return [term for term in reached if not term.sources & outside]


def substitute(root: Operand, known: Mapping[Term, Operand]) -> Operand:
    (result,) = substitute_all((root,), known)
    return result


def substitute_all(roots: Sequence[Operand], known: Mapping[Term, Operand]) -> tuple[Operand, ...]:
    """Put in the known terms, and fold again."""
    if not roots or not known:
        return tuple(roots)
    limits.spend(len(known) // 4)
    done = dict(known)
    touched = 0
    for term in known:
        touched |= term.sources

    def visit(x: Operand) -> Operand:
        if not isinstance(x, Term) or not x.sources & touched:
            return x
        if x not in done:
            done[x] = rebuilt(x)
        return done[x]

    def rebuilt(term: Term) -> Operand:
        if not term.args:
            return term
        if isinstance(term, Pick) and not isinstance(selector := visit(term.selector), Term):
            return visit(term.branches[branch_of(term.keys, selector)])
        limits.spend(_REBUILD_COST + len(term.args))
        return term.rebuilt([visit(arg) for arg in term.args])

    return tuple([visit(root) for root in roots])


def evaluate(roots: Sequence[Operand], known: Mapping[Term, Column], size: int) -> list[Column]:
    """The value of each root in each of `size` cases. Every path down from a root meets a known term.

    This is the one evaluator of terms. It takes a whole column of cases through each node in turn.
    """
    columns = dict(known)
    return [_column(root, columns, size) for root in roots]


def _column(x: Operand, columns: dict[Term, Column], size: int) -> Column:
    """This is no closure, since one that calls itself would keep all the columns until garbage is swept."""
    if not isinstance(x, Term):
        return [x] * size
    if x not in columns:
        limits.spend(_COLUMN_COST + size * len(x.args) // _CELLS_PER_UNIT)
        columns[x] = x.column([_column(arg, columns, size) for arg in x.args])
    return columns[x]


def evaluate_rows(roots: Sequence[Operand], leaves: Sequence[Term], cases: Sequence[Row]) -> list[Row]:
    """The values of the roots in each case, where a case gives a value to each leaf."""
    if not roots:
        return [()] * len(cases)
    rows: list[Row] = []
    for start in range(0, len(cases), _BLOCK):
        block = cases[start : start + _BLOCK]
        known = dict(zip(leaves, zip(*block, strict=True), strict=True))
        rows += zip(*evaluate(roots, known, len(block)), strict=True)
    return rows


def window_within(term: Term, low: Edge, high: Edge) -> Window:
    """The window with whole edges, and no wider than the term's bounds call for."""
    low = min(max(low, term.low), term.high)
    high = max(min(high, term.high), term.low)
    if type(low) is Fraction:
        low = floor(low)
    if type(high) is Fraction:
        high = ceil(high)
    return low, high


def clamped(column: Column, window: Window) -> Column:
    """Count each value of a column that lies beyond the window as its edge."""
    low, high = window
    if not isinstance(low, float):
        column = [value if value > low else low for value in column]
    if not isinstance(high, float):
        column = [value if value < high else high for value in column]
    return column


def demands(roots: Sequence[Operand], windows: Sequence[Window]) -> dict[Term, Window]:
    """The window of every term under the roots, parents first."""
    asked: dict[Term, Window] = {}

    def ask(x: Operand, window: Window) -> None:
        if isinstance(x, Term):
            low, high = asked.get(x, window)
            asked[x] = min(low, window[0]), max(high, window[1])

    for root, window in zip(roots, windows, strict=True):
        ask(root, window)
    found = {}
    for term in sorted(nodes(*roots), key=attrgetter("depth"), reverse=True):
        found[term] = window_within(term, *asked[term])
        if term.args:
            for arg, window in zip(term.args, term.needs(*found[term]), strict=True):
                ask(arg, window)
    return found

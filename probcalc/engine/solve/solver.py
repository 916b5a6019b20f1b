"""The exact distribution of a term, or of several together.

Independent parts are solved apart and combined, by a kernel where the shape has one. Where parts
share dice, the solver takes each way that the shared dice can fall, folds it in, and solves what is
left. Equal remainders are solved once.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import ceil, floor, inf
from operator import add
from typing import TypeVar

from probcalc import limits
from probcalc.engine.solve import dealer, folding, kernels, listing, merging, restaging, sharing
from probcalc.engine.terms import branches, comparisons, graph, leaves
from probcalc.engine.terms.branches import Pick
from probcalc.engine.terms.leaves import Row, Tabled
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import EVERYTHING, Edge, Operand, Term, Window, independent, sources_of, whole_edge
from probcalc.exact.weights import Number, Weights, certain, mixture

Roots = tuple[Operand, ...]
Windows = tuple[Window, ...]
Demands = dict[Term, Window]
V = TypeVar("V", bound=Hashable)

_SOLVE_COST = 60
_GRID = 16
_MANY_VALUES = 10
_ENTRY_BYTES, _LARGE_ENTRY = 600, 10_000
_ROOM_FOR_LARGE, _ROOM_FOR_SMALL = 60_000_000, 300_000_000
_WIDE_KEEP, _WIDE_SUM = 1000, 200


class Solver:
    """Remembers what it has solved, so that the results and rows of one question share work."""

    def __init__(self) -> None:
        self._singles: dict[tuple[Term, Window], Weights[Number]] = {}
        self._joints: dict[tuple[Roots, Windows], Weights[Row]] = {}
        self._cases: dict[tuple[Roots, Windows, frozenset[Term]], Weights[Roots]] = {}
        self._folds: dict[tuple[tuple[Read, ...], tuple[Edge, ...]], Weights[Row]] = {}
        self._powers: folding.Powers = {}
        self._held = 0

    def weights(self, x: Operand, low: Edge = -inf, high: Edge = inf) -> Weights[Number]:
        """The distribution of the term, or of a stand-in that is right within the window."""
        if not isinstance(x, Term):
            return certain(x)
        key = x, _widened(x, low, high)
        if key not in self._singles:
            limits.spend(_SOLVE_COST)
            found = self._kept(self._solved(*key))
            self._singles[key] = found
        return self._singles[key]

    def joint(self, roots: Sequence[Operand], wanted: Sequence[Window] | None = None) -> Weights[Row]:
        """The chance of each row of values of several terms."""
        asked = list(zip(roots, wanted or [EVERYTHING] * len(roots), strict=True))
        groups = sharing.independent_groups(roots)
        if len(groups) == 1:
            return self._group(asked)
        out: Weights[Row] = certain(())
        for group in groups:
            out = out.join(self._group([asked[place] for place in group]), add)
        order = [place for group in groups for place in group]
        if order == sorted(order):
            return out
        places = [order.index(place) for place in range(len(order))]
        return out.map(lambda row: tuple([row[place] for place in places]))

    def branches(self, pick: Pick) -> list[tuple[int, Operand]] | None:
        """The branches of a pick, each with its weight, unless some share dice with the selector.

        The last come first. They tend to be the largest, so one that passes a limit does so at once.
        """
        if any(pick.selector.sources & sources_of(branch) for branch in pick.branches):
            return None
        chosen = self.weights(pick.selector).map(lambda value: branches.branch_of(pick.keys, value))
        return [(chosen.of[place], pick.branches[place]) for place in sorted(chosen.of, reverse=True)]

    def _kept(self, found: Weights[V]) -> Weights[V]:
        """Count something that is about to be remembered, and forget the rest if too much is held."""
        size = _ENTRY_BYTES + limits.bytes_of(len(found.of), found.bits)
        room = _ROOM_FOR_LARGE if size > _LARGE_ENTRY else _ROOM_FOR_SMALL
        if self._held > room:
            self._singles.clear()
            self._joints.clear()
            self._cases.clear()
            self._folds.clear()
            self._powers.clear()
            self._held = 0
        self._held += size
        return found

    def _group(self, asked: list[tuple[Operand, Window]]) -> Weights[Row]:
        if len(asked) == 1:
            ((root, window),) = asked
            return self.weights(root, *window).map(lambda value: (value,))
        roots = tuple([root for root, _ in asked])
        key = roots, tuple([graph.window_within(root, *window) for root, window in asked if isinstance(root, Term)])
        if key not in self._joints:
            found = self._kept(self._entangled(*key))
            self._joints[key] = found
        return self._joints[key]

    def _solved(self, term: Term, window: Window) -> Weights[Number]:
        found = None
        if isinstance(term, Pick):
            if chosen := self.branches(term):
                found = mixture((weight, self.weights(branch, *window)) for weight, branch in chosen)
        elif isinstance(term, Read):
            found = kernels.of_read(self.weights, term, window[1])
        elif term.args and independent(term.args):
            found = kernels.of_independent(self.weights, term, window)
        return found or self._entangled((term,), (window,)).map(lambda row: row[0])

    def _entangled(self, roots: Roots, wanted: Windows) -> Weights[Row]:
        """Terms that share dice. Each step makes the question smaller, until one route can take it whole."""
        demands = graph.demands(roots, wanted)
        if whole := sharing.bottleneck(roots, demands):
            return _worked_out(roots, [whole], self._within([whole], demands))
        if sharing.union(roots).bit_count() >= sharing.FEWEST_TO_MERGE and (merge := merging.find(roots)):
            return _worked_out(roots, merge.folds, merging.joint(merge, self.joint))
        if parts := sharing.cheapest_parts(roots, demands):
            return self._given_each(roots, wanted, parts, demands)
        if numbers := sharing.rolled_numbers(roots):
            return self._with_rolled_numbers(roots, wanted, numbers, demands)
        return self._of_one_roll(roots, wanted, demands)

    def _with_rolled_numbers(
        self, roots: Roots, wanted: Windows, numbers: list[Term], demands: Demands
    ) -> Weights[Row]:
        if not dealer.can_guess(roots, numbers):
            return self._case_by_case(roots, wanted, numbers, demands)
        cases = [dict(zip(numbers, map(whole_edge, row), strict=True)) for row in self.joint(numbers).of]
        return _worked_out(roots, *dealer.joint(self.weights, roots, demands, cases))

    def _of_one_roll(self, roots: Roots, wanted: Windows, demands: Demands) -> Weights[Row]:
        """Terms that cannot be taken apart any further. The routes are tried from the quickest to the most general."""
        tips = sharing.tips(roots)
        reads = [tip for tip in tips if isinstance(tip, Read)]
        if not reads:
            return _worked_out(roots, tips, _from_table(tips))
        if len(reads) == len(tips):
            if all(read.batch for read in reads):
                return _worked_out(roots, reads, self._folded(reads, demands))
            if listed := listing.joint(self.weights, reads, demands):
                return _worked_out(roots, reads, listed)
        if shared := sharing.shared_tip(roots):
            return self._case_by_case(roots, wanted, [shared], demands)
        if simpler := restaging.restaged(reads):
            return self.joint(graph.substitute_all(roots, simpler), wanted)
        return _worked_out(roots, *dealer.joint(self.weights, roots, demands))

    def _folded(self, reads: list[Read], demands: Demands) -> Weights[Row]:
        key = tuple(reads), tuple([_ceiling(read, demands[read]) for read in reads])
        if key not in self._folds:
            found = self._kept(folding.joint(*key, self._powers))
            self._folds[key] = found
        return self._folds[key]

    def _within(self, parts: Sequence[Term], demands: Demands) -> Weights[Row]:
        """The parts' joint values, with all that lie beyond a window counted as its edge."""
        wanted = [demands[part] for part in parts]
        rows = self.joint(parts, wanted)
        columns = zip(zip(*rows.of, strict=True), wanted, strict=True)
        return rows.renamed(zip(*[graph.clamped(column, window) for column, window in columns], strict=True))

    def _given_each(self, roots: Roots, wanted: Windows, parts: list[Term], demands: Demands) -> Weights[Row]:
        """Fold in each way that some parts can fall, whose dice nothing else reads."""
        added = {part for term in demands if isinstance(term, Sum) and len(term.parts) > 1 for part in term.parts}
        key = tuple(parts), tuple([demands[part] for part in parts]), frozenset(added.intersection(parts))
        if key not in self._cases:
            found = self._kept(_lumped(self._within(parts, demands), parts, added))
            self._cases[key] = found
        left = self._cases[key].map(lambda case: graph.substitute_all(roots, dict(zip(parts, case, strict=True))))
        return mixture((weight, self.joint(rest, wanted)) for rest, weight in reversed(left.of.items()))

    def _case_by_case(self, roots: Roots, wanted: Windows, unknowns: list[Term], demands: Demands) -> Weights[Row]:
        """Solve the roots given each value of some terms that must be known first, though their dice are read again."""
        cases = []
        for values, weight in self._within(unknowns, demands).of.items():
            known = dict(zip(unknowns, values, strict=True))
            applies = branches.every([_stands_for(term, value, demands[term]) for term, value in known.items()])
            rows = self.joint([applies, *graph.substitute_all(roots, known)], [EVERYTHING, *wanted])
            given = {row[1:]: share for row, share in rows.of.items() if row[0]}
            cases.append((weight, Weights(given, sum(given.values()))))
        return mixture(cases)


def _worked_out(roots: Roots, known: Sequence[Term], cases: Weights[Row]) -> Weights[Row]:
    return cases.renamed(graph.evaluate_rows(roots, known, list(cases.of)))


def _from_table(tips: Sequence[Term]) -> Weights[Row]:
    columns = [tip for tip in tips if isinstance(tip, Tabled)]
    assert len(columns) == len(tips), "open inputs are given values before anything is solved"
    return columns[0].rows.map(lambda row: tuple([row[column.place] for column in columns]))


def _stands_for(term: Term, value: Number, window: Window) -> Operand:
    """Whether the term has the value or, at an edge of its window, lies beyond it."""
    above = 1 if value <= window[0] else comparisons.at_least(term, value)
    below = 1 if value >= window[1] else comparisons.at_most(term, value)
    return branches.every([above, below])


def _lumped(cases: Weights[Row], parts: list[Term], added: set[Term]) -> Weights[Roots]:
    """A part with many values that is `added` to others is not taken one value at a time.

    In each case of the other parts it stands as a roll of its own, which a kernel can then add.
    """
    columns = zip(parts, zip(*cases.of, strict=True), strict=True)
    sizes = [len(set(column)) if part in added else 0 for part, column in columns]
    if len(parts) == 1 or max(sizes) < _MANY_VALUES:
        return cases.map(lambda row: row)
    widest = sizes.index(max(sizes))
    given: dict[Row, dict[Row, int]] = {}
    for row, weight in cases.of.items():
        given.setdefault(row[:widest] + row[widest + 1 :], {})[row[widest : widest + 1]] = weight
    out: dict[Roots, int] = {}
    for others, values in given.items():
        share = sum(values.values())
        (roll,) = leaves.tabled(Weights(values, share), parts[widest].sources)
        out[(*others[:widest], roll, *others[widest:])] = share
    return Weights(out, cases.total)


def _ceiling(read: Read, window: Window) -> Edge:
    return window[1] if read.finite else _widened(read, *window)[1]


def _worth_cutting(term: Term, width: Edge) -> bool:
    """Whether a finite term is so wide that solving only a window of it beats sharing the whole."""
    span = term.high - term.low
    if isinstance(term, Read) and term.batch is None:
        return span > _WIDE_KEEP
    return isinstance(term, Sum | Read) and span > max(_WIDE_SUM, 2 * width)


def _widened(term: Term, low: Edge, high: Edge) -> Window:
    """A window at least this wide, from a coarse grid so that neighbouring questions share it."""
    if term.finite and not _worth_cutting(term, high - term.low):
        return graph.window_within(term, -inf, inf)
    low, high = graph.window_within(term, low, high)
    if term.low != -inf:
        low = floor(term.low)
        return low, low + _coarse(high - low)
    if term.high != inf:
        high = ceil(term.high)
        return high - _coarse(high - low), high
    return -_coarse(-low), _coarse(high)


def _coarse(width: Edge) -> Edge:
    """Rounded up to the grid: 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, then steps of 16, and in the end of a sixteenth."""
    if isinstance(width, float):
        return width
    wanted = max(1, ceil(width))
    power_of_two = 1 << (wanted.bit_length() - 1)
    step = max(1, min(power_of_two // 2, _GRID), power_of_two // _GRID)
    return ceil(Fraction(wanted, step)) * step

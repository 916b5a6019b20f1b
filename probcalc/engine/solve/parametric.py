"""Solve a rule's dice once for many states.

A chain asks the same question in every state. So the state's names are left open, the dice are
solved once, and what is left for each way that they fall is plain arithmetic on the state.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, compress, pairwise, repeat
from math import prod
from operator import ne
from typing import NamedTuple

from probcalc import limits
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import graph, leaves, sums
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import OPEN, Column, Edge, Operand, Term
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number

_FEW_WAYS, _MOST_WAYS = 16, 5_000
_BLOCK = 8_000
"""So many cases are worked out at a time, which bounds the memory that their columns hold."""
_STATE_COST = 4
_COPIES_OF_A_ROW = 3
"""How many times over a chain holds a row, on its way to becoming a move."""


def _most_ways(rolled: Sequence[Term]) -> Edge:
    return prod([part.high - part.low + 1 for part in rolled])


class _Split:
    """Rewrites terms so that each part that rests on the state alone, or on the dice alone, is one leaf.

    In `d20 + str + skill >= armour` that leaves a d20 and one number, which many states have in common.
    """

    def __init__(self) -> None:
        self.of_state: dict[Term, Term] = {}
        """Each leaf, with the part that it stands for."""
        self.of_dice: dict[Term, Term] = {}
        self._done: dict[Term, Operand] = {}

    def rewritten(self, x: Operand) -> Operand:
        if not isinstance(x, Term):
            return x
        if x not in self._done:
            self._done[x] = self._rewritten(x)
        return self._done[x]

    def _rewritten(self, term: Term) -> Operand:
        if term.sources == OPEN or not term.sources & OPEN:
            leaf = leaves.unknown(f"part {term.serial}", (term.low, term.high), term.whole)
            parts = self.of_state if term.sources == OPEN else self.of_dice
            parts[leaf] = term
            return leaf
        if not isinstance(term, Sum):
            return term.rebuilt([self.rewritten(arg) for arg in term.args])
        fixed = [(scale, part) for scale, part in term.scaled_parts() if part.sources == OPEN]
        rolled = [(scale, part) for scale, part in term.scaled_parts() if not part.sources & OPEN]
        both = [pair for pair in term.scaled_parts() if pair not in fixed and pair not in rolled]
        scaled = [*_as_one(fixed), *_as_one(rolled), *both]
        return sums.linear([(scale, self.rewritten(part)) for scale, part in scaled], term.constant)


def _as_one(parts: list[tuple[Number, Term]]) -> Sequence[tuple[Number, Operand]]:
    return [(1, sums.linear(parts))] if len(parts) > 1 else parts


class _Piece(NamedTuple):
    """The values of some roots in one state, for every fall of the dice."""

    columns: list[Column]
    """The value of each in each fall."""
    changes: list[int]
    """The falls in which some value is not that of the fall before."""

    @staticmethod
    def of(columns: list[Column]) -> "_Piece":
        rows = list(zip(*columns, strict=True))
        return _Piece(columns, list(compress(range(1, len(rows)), map(ne, rows, rows[1:]))))


class ParametricJoint:
    """The joint distribution of some terms, for any values of their open `names`.

    Each root is worked out once for the states that agree on all that it reads. Raises NoExactRoute if the names shape
    the dice themselves, or the dice can fall in too many ways.
    """

    def __init__(self, solver: Solver, roots: Sequence[Operand], names: Sequence[Term]) -> None:
        if any(isinstance(term, Read) and term.sources & OPEN for term in graph.nodes(*roots)):
            raise NoExactRoute
        split = _Split()
        rewritten = [split.rewritten(root) for root in roots]
        rolled = list(split.of_dice.values())
        if min(_most_ways(rolled), _most_ways(graph.parts_within(roots, ~OPEN))) > _MOST_WAYS:
            raise NoExactRoute
        self.names = names
        self.roots, self.of_state, self.of_dice = rewritten, split.of_state, list(split.of_dice)
        """The terms, over leaves that stand for parts of the state and for the columns of the `falls`."""
        self.falls = solver.joint(rolled).reduced()
        columns = dict(zip(split.of_dice, zip(*self.falls.of, strict=True), strict=True))
        ways = len(self.falls.of)
        alike = self._roots_by_leaves() if ways > _FEW_WAYS else {tuple(self.of_state): list(range(len(roots)))}
        self._parts = [
            _Part([rewritten[place] for place in places], read, falls=columns, ways=ways)
            for read, places in alike.items()
        ]
        order = [place for places in alike.values() for place in places]
        self._places = [order.index(place) for place in range(len(roots))]
        self._before = list(accumulate(self.falls.of.values(), initial=0))
        """The weight of the falls before each."""

    def _roots_by_leaves(self) -> dict[tuple[Term, ...], list[int]]:
        """The places of the roots, by the leaves of the state that they read."""
        alike: dict[tuple[Term, ...], list[int]] = {}
        for place, root in enumerate(self.roots):
            under = set(graph.nodes(root))
            alike.setdefault(tuple([leaf for leaf in self.of_state if leaf in under]), []).append(place)
        return alike

    def at(self, states: Sequence[Row]) -> list[dict[Row, int]]:
        """For each state, the weight of each row of values, out of the total of the `falls`."""
        limits.spend(len(states) * _STATE_COST * (2 + len(self._parts)))
        seen = graph.evaluate_rows(list(self.of_state.values()), self.names, states)
        if len(self.falls.of) <= _FEW_WAYS:
            return self._fall_by_fall(seen)
        fixed = dict(zip(self.of_state, zip(*seen, strict=True), strict=True))
        found, held = [], 0
        for pieces in zip(*[part.at(fixed, len(states)) for part in self._parts], strict=True):
            found.append(self._joined(pieces))
            held += len(found[-1])
            limits.reserve(_COPIES_OF_A_ROW * held, self.falls.bits // _COPIES_OF_A_ROW)
        return found

    def _fall_by_fall(self, states: Sequence[Row]) -> list[dict[Row, int]]:
        """With so few falls, sharing work between states would cost more than it saves."""
        (whole,), falls = self._parts, list(self.falls.of.values())
        found: list[dict[Row, int]] = []
        for block in whole.blocks(states):
            rows = zip(*whole.columns(block), strict=True)
            for _ in block:
                weights: dict[Row, int] = {}
                for weight, row in zip(falls, rows, strict=False):
                    weights[row] = weights.get(row, 0) + weight
                found.append(weights)
        return found

    def _joined(self, pieces: Sequence[_Piece]) -> dict[Row, int]:
        """Falls in a row that give the same values, as most do in a test of one roll, are taken together."""
        starts = sorted({0}.union(*[piece.changes for piece in pieces]))
        limits.spend(len(starts) * (4 + len(self._places) + len(pieces)) // 8)
        columns = [[column[start] for start in starts] for piece in pieces for column in piece.columns]
        rows = zip(*[columns[place] for place in self._places], strict=True)
        weights: dict[Row, int] = {}
        for row, (start, stop) in zip(rows, pairwise([*starts, len(self.falls.of)]), strict=True):
            weights[row] = weights.get(row, 0) + self._before[stop] - self._before[start]
        return weights


class _Part:
    """Roots that read the same leaves of the state. They are worked out once for the states that agree on those."""

    def __init__(self, roots: list[Operand], read: Sequence[Term], *, falls: Mapping[Term, Column], ways: int) -> None:
        self.roots = roots
        self.read = read
        under = set(graph.nodes(*roots))
        self.falls = {leaf: list(column) for leaf, column in falls.items() if leaf in under}
        self.ways = ways

    def at(self, fixed: Mapping[Term, Column], count: int) -> list[_Piece]:
        """The values of these roots in each of `count` states."""
        seen = list(zip(*[fixed[leaf] for leaf in self.read], strict=True)) if self.read else [()] * count
        distinct = list(dict.fromkeys(seen))
        limits.reserve(len(distinct) * (1 + len(self.roots)) * self.ways // 4, 0)
        found: dict[Row, _Piece] = {}
        for block in self.blocks(distinct):
            columns = self.columns(block)
            for state, at in zip(block, range(0, len(block) * self.ways, self.ways), strict=True):
                found[state] = _Piece.of([column[at : at + self.ways] for column in columns])
        return [found[state] for state in seen]

    def blocks(self, states: Sequence[Row]) -> list[Sequence[Row]]:
        size = max(1, _BLOCK // self.ways)
        return [states[start : start + size] for start in range(0, len(states), size)]

    def columns(self, states: Sequence[Row]) -> list[Column]:
        """The value of each root, for each of these states in turn with each fall of the dice."""
        size = self.ways * len(states)
        limits.spend(_STATE_COST * len(states) + size * (4 + len(self.roots) + len(self.falls) + len(self.read)) // 12)
        known: dict[Term, Column] = {leaf: column * len(states) for leaf, column in self.falls.items()}
        for leaf, column in zip(self.read, zip(*states, strict=True), strict=True):
            known[leaf] = list(chain.from_iterable(map(repeat, column, repeat(self.ways))))
        return graph.evaluate(self.roots, known, size)

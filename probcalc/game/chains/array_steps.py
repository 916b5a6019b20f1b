"""Take a step from many states at once, on arrays.

Each distinct roll is solved once, exactly, by the engine. What is left is whole-number arithmetic on a grid of states
against the ways that the dice can fall. A state that has no such binding is worked out alone.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import lcm
from typing import NamedTuple

import numpy as np

from probcalc.bounded.graphs import SMALLEST, Floats, Ints, charge, joined, pieces, ranges
from probcalc.engine.solve.parametric import ParametricJoint
from probcalc.engine.terms.arithmetic import Floor, Product
from probcalc.engine.terms.branches import Extreme, Pick
from probcalc.engine.terms.comparisons import AtLeast, Comparison
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import Operand, Term
from probcalc.exact.estimate import NoBound
from probcalc.exact.weights import Number, plain
from probcalc.game.chains.open_state import OpenRule, Path
from probcalc.game.chains.transitions import ChainProcess, Rewards
from probcalc.game.mdp.model import BEFORE_THE_START
from probcalc.game.mdp.stages import Moment
from probcalc.game.mdp.visibility import reached
from probcalc.language import tree
from probcalc.records import replace

_LARGEST = 2**30
"""With every value, scale and denominator below this, no product of two can overflow."""
_ALONE_COST = 40


class _Ratios(NamedTuple):
    """An array of fractions with one denominator."""

    tops: Ints
    bottom: int = 1


class StepBatch(NamedTuple):
    """The transitions from some states, those of each state in a run."""

    states: Ints
    """Their places among the states that were asked about."""
    counts: Ints
    successors: list[Ints]
    """A column for each name of the state."""
    gains: list[Floats]
    chances: Floats


class ArraySteps:
    def __init__(self, process: ChainProcess) -> None:
        self.process = process
        self.roundings = 1
        """The most by which any chance so far is off."""
        self.has_fractions = False
        """Whether any gain so far is no whole number."""
        self._falls: dict[ParametricJoint, tuple[dict[Term, _Ratios], Floats]] = {}
        self._parts = [(own, self._rule_for(own)) for own in _independent_names(process)]

    def ends(self, states: Ints) -> Ints:
        """For each state, the place of its end among the chain's, or -1."""
        rule, found = self.process.ends, np.full(states.shape[1], -1)
        for places, bound in _groups(rule, states):
            *tests, fails = self._values(rule, bound, states[:, places]) if bound else [_Ratios(np.ones(1, np.int64))]
            for end, test in reversed(list(enumerate(tests))):
                found[places[np.broadcast_to(test.tops, (len(places), 1))[:, 0] == 1]] = end
            if fails.tops.any():
                found[places] = [
                    self._place_of(self.process.end_of(tuple(row))) for row in states[:, places].T.tolist()
                ]
        return found

    def batches(self, moment: Moment, states: Ints, rewards: Rewards) -> Iterator[StepBatch]:
        if moment == BEFORE_THE_START:
            yield self._alone(moment, states[:0], np.zeros(1, np.int64), rewards)
        elif len(self._parts) > 1 and not rewards.totals:
            yield from self._crossed(moment, states)
        else:
            yield from self._by_rule(self.process.rule(moment, rewards.totals), moment, states, rewards)

    def _by_rule(self, rule: OpenRule, moment: Moment, states: Ints, rewards: Rewards) -> Iterator[StepBatch]:
        size = len(states)
        for group, bound in _groups(rule, states):
            if bound is None:
                yield self._alone(moment, states, group, rewards)
                continue
            for piece in pieces(np.full(len(group), len(bound.falls.of))):
                *values, fails = self._values(rule, bound, states[:, group[piece]])
                if fails.tops.any() or any(value.bottom > 1 for value in values[:size]):
                    yield self._alone(moment, states, group[piece], rewards)
                    continue
                counts, columns, chances = self._merged(
                    [x.tops for x in values], self._falls[bound][1], len(group[piece])
                )
                self.has_fractions |= any(value.bottom > 1 for value in values)
                gains = [column / value.bottom for column, value in zip(columns[size:], values[size:], strict=True)]
                yield StepBatch(group[piece], counts, columns[:size], gains, chances)

    def _merged(self, grids: list[Ints], chances: Floats, states: int) -> tuple[Ints, list[Ints], Floats]:
        """Falls in a row that give a state the same values are one transition."""
        shape = states, len(chances)
        grids = [np.broadcast_to(grid, shape) for grid in grids]
        is_new = np.zeros(shape, bool)
        is_new[:, 0] = True
        for grid in grids:
            is_new[:, 1:] |= grid[:, 1:] != grid[:, :-1]
        if is_new.all():
            return np.full(states, len(chances)), [grid.ravel() for grid in grids], np.tile(chances, states)
        firsts = np.flatnonzero(is_new)
        self.roundings = max(self.roundings, len(self._parts) * (1 + int(np.diff(firsts, append=is_new.size).max())))
        return is_new.sum(axis=1), [grid[is_new] for grid in grids], np.add.reduceat(np.tile(chances, states), firsts)

    def _crossed(self, moment: Moment, states: Ints) -> Iterator[StepBatch]:
        """Names that share no dice step apart, and each transition of one part goes with each of another."""
        parts = []
        for own, rule in self._parts:
            found = list(self._by_rule(rule, moment, states, Rewards()))
            places, counts, *columns = joined([(x.states, x.counts, *x.successors) for x in found], 2 + len(states))
            order = np.argsort(places)
            parts.append(
                (
                    own,
                    (np.cumsum(counts) - counts)[order],
                    counts[order],
                    columns,
                    np.concatenate([x.chances for x in found]),
                )
            )
        self.roundings = max(self.roundings, 2 * len(parts))
        totals = reduce(np.multiply, [counts for _, _, counts, *_ in parts])
        for piece in pieces(totals):
            owners = np.arange(piece.start, piece.stop)
            successors, chances = dict[int, Ints](), np.ones(len(owners))
            for own, starts, counts, columns, own_chances in parts:
                times = counts[owners]
                taken = ranges(starts[owners], times)
                successors = {at: np.repeat(x, times) for at, x in successors.items()} | {
                    at: columns[at][taken] for at in own
                }
                chances = np.maximum(np.repeat(chances, times) * own_chances[taken], SMALLEST)
                owners = np.repeat(owners, times) if own is not parts[-1][0] else owners
            yield StepBatch(
                np.arange(piece.start, piece.stop),
                totals[piece],
                [successors[at] for at in range(len(states))],
                [],
                chances,
            )

    def _rule_for(self, places: Sequence[int]) -> OpenRule:
        """The step of only these names of the state."""
        part, chain = copy(self.process), self.process.chain
        names = [part.names[place] for place in places]
        part.chain = replace(chain, next={name: node for name, node in chain.next.items() if name in names})
        return OpenRule(len(part.names), partial(part.step, Moment(), ()))

    def _alone(self, moment: Moment, states: Ints, places: Ints, rewards: Rewards) -> StepBatch:
        each = self.process.transitions(moment, list(map(tuple, states[:, places].T.tolist())), rewards)
        found = [transition for own in each for transition in own.of]
        charge(_ALONE_COST * len(found))
        if any(not isinstance(x, int) or abs(x) >= _LARGEST for to in found for x in to.state) or any(
            to.end != self.process.end_of(to.state) for to in found
        ):
            raise NoBound
        self.has_fractions |= any(gain.denominator > 1 for to in found for gain in to.rewards)
        return StepBatch(
            places,
            counts=np.array([len(own.of) for own in each]),
            successors=[np.array(column, np.int64) for column in zip(*[to.state for to in found], strict=True)],
            gains=[np.array(list(map(float, column))) for column in zip(*[to.rewards for to in found], strict=True)],
            chances=np.maximum([weight / own.total for own in each for weight in own.of.values()], SMALLEST),
        )

    def _place_of(self, end: object) -> int:
        return -1 if end is None else list(self.process.chain.ends).index(str(end))

    def _values(self, rule: OpenRule, bound: ParametricJoint, states: Ints) -> list[_Ratios]:
        """Each root on a grid, with a row for each state and a column for each fall, or what spreads to that."""
        falls = bound.falls
        if bound not in self._falls:
            columns = {leaf: _ratios(x) for leaf, x in zip(bound.of_dice, zip(*falls.of, strict=True), strict=True)}
            self._falls[bound] = columns, np.maximum([weight / falls.total for weight in falls.of.values()], SMALLEST)
        names = {name: _Ratios(column[:, None]) for name, column in zip(rule.names, states, strict=True)}
        known = self._falls[bound][0] | {leaf: _evaluated(part, names) for leaf, part in bound.of_state.items()}
        found = [_evaluated(root, known) for root in bound.roots]
        charge(len(known) * (120 + states.shape[1] * len(falls.of) // 8))
        return found


def _independent_names(process: ChainProcess) -> list[list[int]]:
    """The places of the state's names, in groups whose steps read no rolled name in common."""
    chain, game = process.chain, process.binding.game
    rolls = [name for name, node in chain.next.items() if tree.has_dice(node)]
    if chain.choices or game.own.decks or len(process.names) != len(chain.start) or len(rolls) < 2:
        return [list(range(len(process.names)))]
    fixed = {*chain.start, *(name for name, value in process.inputs.items() if isinstance(value, int | str))}
    groups: list[tuple[set[str], list[int]]] = []
    for place, name in enumerate(process.names):
        read, places = (
            reached(tree.names_in([chain.next[name]] if name in chain.next else []), chain.lets) - fixed,
            [place],
        )
        for other in [group for group in groups if group[0] & read]:
            groups.remove(other)
            read, places = read | other[0], places + other[1]
        groups.append((read, places))
    return [places for _, places in groups]


def _groups(rule: OpenRule, states: Ints) -> Iterator[tuple[Ints, ParametricJoint | None]]:
    """The places of the states that share each binding of the rule."""
    waiting: list[tuple[Path, Ints]] = [((), np.arange(states.shape[1]))]
    while waiting:
        path, places = waiting.pop()
        bound = rule.below(path)
        if not isinstance(bound, Term):
            yield places, bound
            continue
        tops, bottom = _evaluated(bound, {name: _Ratios(x[places]) for name, x in zip(rule.names, states, strict=True)})
        waiting += [((*path, (bound, plain(Fraction(int(tops[own[0]]), bottom)))), places[own]) for own in alike(tops)]


def alike(values: Ints) -> list[Ints]:
    """The places of each value."""
    charge(2 * len(values))
    if values.min() == values.max():
        return [np.arange(len(values))]
    order = np.argsort(values, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(values[order])) + 1)


def _ratios(numbers: Sequence[Number]) -> _Ratios:
    bottom = lcm(*[number.denominator for number in numbers])
    if bottom * max(1, max(numbers), -min(numbers)) >= _LARGEST:
        raise NoBound
    return _Ratios(np.array([int(number * bottom) for number in numbers], np.int64), bottom)


@lru_cache(maxsize=1_000)
def _constants(numbers: tuple[Number, ...], divisors: tuple[int, ...] = (1,)) -> _Ratios:
    """Each number over its divisor. A step's few constants are wanted again for every wave of states."""
    found = _ratios([Fraction(number, divisor) for number, divisor in zip(numbers, divisors, strict=True)])
    if np.abs(found.tops).sum() >= _LARGEST:
        raise NoBound
    return found


def _evaluated(x: Operand, known: dict[Term, _Ratios]) -> _Ratios:
    if not isinstance(x, Term):
        return _constants((x,))
    if x not in known:
        tops, bottom = _of_arguments(x, [_evaluated(arg, known) for arg in x.args])
        is_small = bottom < _LARGEST and -_LARGEST < x.low * bottom <= x.high * bottom < _LARGEST
        if not is_small and (bottom >= _LARGEST or max(-tops.min(), tops.max()) >= _LARGEST):
            raise NoBound
        known[x] = _Ratios(tops // bottom) if x.whole and bottom > 1 else _Ratios(tops, bottom)
    return known[x]


def _of_arguments(term: Term, args: list[_Ratios]) -> _Ratios:
    match term:
        case Sum():
            scales = _constants((term.constant, *term.scales), (1, *[x.bottom for x in args]))
            parts = sorted(zip(scales.tops[1:].tolist(), args, strict=True), key=lambda part: part[1].tops.size)
            return _Ratios(reduce(_plus, parts, scales.tops[:1]), scales.bottom)
        case Comparison():
            ((tops, bottom),), ((number,), under) = args, _constants((term.number,))
            left = tops * under if under > 1 else tops
            return _Ratios(
                (left >= number * bottom if isinstance(term, AtLeast) else left == number * bottom).astype(np.int64)
            )
        case Product():
            return _Ratios(args[0].tops * args[1].tops, args[0].bottom * args[1].bottom)
        case Floor():
            return _Ratios(args[0].tops // args[0].bottom)
        case Extreme() if all(x.bottom == 1 for x in args):
            return _Ratios(reduce(np.maximum if term.highest else np.minimum, [x.tops for x in args]))
        case Pick() if all(x.bottom == 1 for x in args) and all(isinstance(key, int) for key in term.keys):
            found = args[1].tops
            for key, branch in zip(term.keys[1:], args[2:], strict=True):
                found = np.where(args[0].tops == key, branch.tops, found)
            return _Ratios(found)
    grids = np.broadcast_arrays(*[x.tops for x in args])
    distinct, places = np.unique(np.stack([grid.ravel() for grid in grids]), axis=1, return_inverse=True)
    charge(40 * len(places))
    columns = [
        [plain(Fraction(top, x.bottom)) for top in tops] for tops, x in zip(distinct.tolist(), args, strict=True)
    ]
    tops, bottom = _ratios(term.column(columns))
    return _Ratios(tops[places].reshape(grids[0].shape), bottom)


def _plus(total: Ints, part: tuple[int, _Ratios]) -> Ints:
    scale, (tops, _) = part
    return total + tops if scale == 1 else total + scale * tops

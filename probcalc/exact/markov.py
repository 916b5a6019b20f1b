"""Markov chains: where one ends, how long it takes, and where it stands after each step."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple, TypeVar

from probcalc import limits
from probcalc.exact.weights import Weights, weighted_sum
from probcalc.records import record

S = TypeVar("S", bound=Hashable)
Transitions = Mapping[S, Weights[S]]
"""Where each state leads in one step. A state that has no entry is an end."""

_NEVER = -1
"""Where a trap leads: a state that the chain cannot leave."""
_STATE_COST = 15
_EDGE_COST = 2
_ADVANCE_COST = 2_000
"""In thousandths of a unit, for each edge that a step follows."""
_LINK_BITS = 600
"""What it takes to hold one link between two states, beside its weight."""


@record()
class Shape:
    """Of a chain that never returns to a state that it has left, and whose ends each stand for a state."""

    states: int
    lingering: int
    """The states that a step may either stay in, or end or go on from in another way."""


def shape_of(transitions: Transitions[S], place: Callable[[S], Hashable]) -> Shape:
    """`place` gives the same for a state and for the end that stands for it."""
    lingering = [state for state, step in transitions.items() if state in step.of and len(set(map(place, step.of))) > 1]
    return Shape(len(transitions), len(lingering))


class _Exits(NamedTuple):
    """The other states that one is left for, by their weights `over` one number. So is the mean wait, in `steps`."""

    to: dict[int, int]
    over: int
    steps: int

    @property
    def bits(self) -> int:
        return self.steps.bit_length()

    def through(self, place: int, onward: "_Exits", own_place: int) -> "_Exits":
        """The same, with each visit to `place` passed on to where that leads."""
        into = self.to[place]
        shared = gcd(into, onward.over)
        ours, theirs = onward.over // shared, into // shared
        products, by = len(self.to) + 2 * len(onward.to), min(ours, abs(theirs))
        limits.spend_steps(products, max(self.bits, onward.bits), by.bit_length())
        weights = {to: weight * ours for to, weight in self.to.items() if to != place}
        for to, weight in onward.to.items():
            if to != own_place:
                weights[to] = weights.get(to, 0) + weight * theirs
        over = self.over * ours - onward.to.get(own_place, 0) * theirs
        return _in_lowest_terms(weights, over=over, steps=self.steps * ours + onward.steps * abs(theirs))


def _in_lowest_terms(weights: dict[int, int], *, over: int, steps: int) -> _Exits:
    if not over:
        return _Exits({_NEVER: 1}, over=1, steps=1)
    limits.spend_fractions(2, steps.bit_length(), steps.bit_length())
    common = gcd(steps, over, *weights.values())
    if common == 1:
        return _Exits(weights, over, steps)
    limits.spend_quotients(2 * len(weights), steps.bit_length() - common.bit_length(), common.bit_length())
    return _Exits({to: weight // common for to, weight in weights.items()}, over // common, steps // common)


def absorb(start: Weights[S], transitions: Transitions[S]) -> tuple[dict[S, Fraction], Fraction | None]:
    """The weight that each end absorbs, and the mean number of steps, or None if the chain may never end.

    States are eliminated one by one, in the order of the flow. The chance that stands at a state goes on to its exits,
    and so does each later state that leads back to it. A chain whose only cycles are self-loops has none of those, and
    costs one operation an edge. The weights of a state's transitions need not add up to their total.
    """
    states = _flow_order(start.of, transitions)
    number = {state: place for place, state in enumerate(states)}
    arriving = {number[state]: [(weight, Fraction(1, start.total))] for state, weight in start.of.items()}
    steps = Fraction(0)
    for place, exits in _onward_exits(number, transitions):
        if place in arriving:
            share = weighted_sum(arriving.pop(place), exits.over)
            steps = weighted_sum([(exits.steps, share)], 1, steps)
            for to, weight in exits.to.items():
                arriving.setdefault(to, []).append((weight, share))
    ends = {states[place]: weighted_sum(parts, 1) for place, parts in arriving.items() if place != _NEVER}
    return ends, None if _NEVER in arriving else steps


def _onward_exits(number: Mapping[S, int], transitions: Transitions[S]) -> Iterator[tuple[int, _Exits]]:
    """Each state that is no end, in order, with exits that lead to no earlier one."""
    done: dict[int, _Exits] = {}
    held_bits = 0
    for state, place in number.items():
        if state not in transitions:
            continue
        step = transitions[state]
        others = {number[to]: weight for to, weight in step.of.items() if to != state}
        exits = _in_lowest_terms(others, over=step.total - step.of.get(state, 0), steps=step.total)
        while earlier := done.keys() & exits.to.keys():
            exits = exits.through(min(earlier), done[min(earlier)], place)
        done[place] = exits
        held_bits += len(exits.to) * (exits.bits + _LINK_BITS)
        limits.reserve(1, held_bits)
        yield place, exits


def _flow_order(starts: Iterable[S], transitions: Transitions[S]) -> list[S]:
    """Reachable states, each before those it leads to wherever no cycle prevents it."""

    def next_states(state: S) -> Iterable[S]:
        following = transitions[state].of if state in transitions else {}
        limits.spend(_STATE_COST + _EDGE_COST * len(following))
        return following

    return post_order(starts, next_states)[::-1]


def post_order(starts: Iterable[S], following: Callable[[S], Iterable[S]]) -> list[S]:
    """All that a depth-first search reaches, each after those that it leads to wherever no cycle prevents it."""
    seen: set[S] = set()
    done, path, branches = list[S](), list[S](), [iter(starts)]
    while branches:
        for state in branches[-1]:
            if state not in seen:
                seen.add(state)
                path.append(state)
                branches.append(iter(following(state)))
                break
        else:
            branches.pop()
            if path:
                done.append(path.pop())
    return done


def advance(now: Weights[S], transitions: Transitions[S]) -> Weights[S]:
    """The distribution after one step. Every state that has weight must have transitions."""
    steps = [transitions[state] for state in now.of]
    scale = lcm(*{step.total for step in steps})
    products = sum([len(step.of) for step in steps])
    limits.spend_products(len(steps) + products, now.bits, scale.bit_length(), beside=_ADVANCE_COST)
    limits.reserve(products, now.bits + _LINK_BITS)
    after: dict[S, int] = {}
    for weight, step in zip(now.of.values(), steps, strict=True):
        share = weight * (scale // step.total)
        for to, by in step.of.items():
            after[to] = after.get(to, 0) + share * by
    return Weights(after, now.total * scale)

"""Policy evaluation: the value of each node under one policy, V = reward + the sum of p V' over its successors."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from probcalc.exact import markov
from probcalc.exact.weights import Weights, weighted_sum

_ZERO, _ONE = Fraction(0), Fraction(1)


class RewardedAction(NamedTuple):
    to: Weights[int]
    """The chance of each successor. An action that ends the run has none."""
    reward: Fraction

    @property
    def ends(self) -> bool:
        return not self.to.of


def ending(worth: Fraction) -> RewardedAction:
    return RewardedAction(Weights({}, 1), worth)


def worth(action: RewardedAction, values: Mapping[int, Fraction]) -> Fraction:
    """The reward of an action, and the mean value of its successors."""
    if action.ends:
        return action.reward
    return weighted_sum([(weight, values[to]) for to, weight in action.to.of.items()], action.to.total, action.reward)


def values_under(policy: Mapping[int, RewardedAction], outside: Mapping[int, Fraction]) -> dict[int, Fraction]:
    """The value of each node of a policy that is sure to leave them, given the values `outside`.

    Each node is taken after those that it leads to, wherever no cycle prevents it. Its value is then a constant
    plus shares of the few nodes that cycles lead back to, and those are put in at the end.
    """
    constants: dict[int, Fraction] = {}
    shares: dict[int, dict[int, Fraction]] = {}
    for node in markov.post_order(sorted(policy), lambda node: filter(policy.__contains__, policy[node].to.of)):
        successors, reward = policy[node]
        known: list[tuple[int, Fraction]] = []
        unknown: dict[int, list[tuple[int, Fraction]]] = {}
        for to, weight in successors.of.items():
            if to not in policy:
                known.append((weight, outside[to]))
            elif to not in constants:
                unknown.setdefault(to, []).append((weight, _ONE))
            else:
                known.append((weight, constants[to]))
                for other, share in shares[to].items():
                    unknown.setdefault(other, []).append((weight, share))
        constant = weighted_sum(known, successors.total, reward)
        own = {other: weighted_sum(parts, successors.total) for other, parts in unknown.items()}
        while (done := next((other for other in own if other in constants), None)) is not None:
            share = own.pop(done)
            constant = _plus_product(constant, share, constants[done])
            for other, onward in shares[done].items():
                own[other] = _plus_product(own.get(other, _ZERO), share, onward)
        if node in own:
            leaves = 1 - own.pop(node)
            constant, own = constant / leaves, {other: share / leaves for other, share in own.items()}
        constants[node], shares[node] = constant, own
    values: dict[int, Fraction] = {}
    for node in reversed(constants):
        values[node] = constants[node]
        for other, share in shares[node].items():
            values[node] = _plus_product(values[node], share, values[other])
    return values


def _plus_product(start: Fraction, share: Fraction, value: Fraction) -> Fraction:
    return weighted_sum([(share.numerator, value)], share.denominator, start)

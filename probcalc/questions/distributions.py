"""The distribution of a term, which is worked out as it is read."""

from collections.abc import Callable
from fractions import Fraction
from math import floor, inf

from probcalc.answers.distribution import Chance, Distribution, ListedChances
from probcalc.engine.solve import conditioning
from probcalc.engine.terms import branches, comparisons
from probcalc.engine.terms.term import EVERYTHING, Edge, Operand, Term, Window, high_of, is_whole, low_of
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number, Weights
from probcalc.game.random_numbers import RandomNumber
from probcalc.records import replace

TAIL = Fraction(1, 10**9)
"""An endless distribution is listed until no more than this is left at either end."""
_FIRST_REACH = 64


class TermDistribution(Distribution):
    def __init__(self, number: RandomNumber, remake: Callable[[], Distribution] | None = None) -> None:
        """Equal terms are one object, so a term cannot be copied. A copy of this is made by `remake`."""
        super().__init__()
        self.number = number
        self._remake = remake

    def __reduce__(self) -> tuple[object, ...]:
        return self._remake, (), {"budget": self.budget}

    def __repr__(self) -> str:
        return f"<Distribution from {low_of(self.number.x)} to {high_of(self.number.x)}>"

    @property
    def whole(self) -> bool:
        return is_whole(self.number.x)

    def _mean(self) -> Chance:
        return self.number.mean()

    def _variance(self) -> Chance:
        return self.number.variance()

    def _chance_between(self, low: Edge, high: Edge, short: bool) -> Chance:
        bounds = {"==": low} if low == high and not short else {">=": low, "<" if short else "<=": high}
        x = self.number.x
        tests = [comparisons.compare(sign, x, edge) for sign, edge in bounds.items() if not isinstance(edge, float)]
        return replace(self.number, x=branches.every(tests)).mean()

    def _listed(self) -> ListedChances:
        number = self.number
        try:
            if not isinstance(number.x, Term) or number.x.finite:
                weights, error = number.weights(EVERYTHING)
                return _listing(weights, error)
            return self._listed_endless(number.x)
        except NoExactRoute:
            cut = ListedChances.of(conditioning.near_weights(number.solver, *number.rolled(number.x, EVERYTHING)))
            return replace(_trimmed(cut, number.x, EVERYTHING), exact=False)

    def _listed_endless(self, term: Term) -> ListedChances:
        """A test, or the steps that a chain is within, may leave it with no tail after all."""
        reach = _FIRST_REACH
        while True:
            low, high = window = _window(term, reach)
            weights, error = self.number.weights(window)
            beyond = sum(weight for value, weight in weights.of.items() if not low < value < high)
            if not beyond:
                return _listing(weights, error)
            if beyond <= TAIL * weights.total and not self.number.is_bounded():
                return _trimmed(_listing(weights, error), term, window)
            reach *= 2


def _listing(weights: Weights[Number], error: Fraction) -> ListedChances:
    return replace(ListedChances.of(weights), exact=not error, error=error)


def _window(term: Term, reach: int) -> Window:
    """So far into each endless side of the term."""
    if term.low != -inf:
        return -inf, floor(term.low) + reach
    if term.high != inf:
        return floor(term.high) - reach, inf
    return -reach, reach


def _trimmed(listing: ListedChances, term: Operand, window: Window) -> ListedChances:
    """On each endless side, move to the tail what lies outside the window, and as much more as stays within TAIL."""
    values, weights, allowed = listing.values, listing.weights, floor(listing.total * TAIL)
    first, last, below, above = 0, len(values) - 1, 0, 0
    if low_of(term) == -inf:
        while values[first] <= window[0] or below + weights[first] <= allowed:
            below, first = below + weights[first], first + 1
    if high_of(term) == inf:
        while values[last] >= window[1] or above + weights[last] <= allowed:
            above, last = above + weights[last], last - 1
    return replace(
        listing, values=values[first : last + 1], weights=weights[first : last + 1], below=below, above=above
    )

"""A number that depends on chance, given a test. It may read how chains turn out."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from probcalc import usage
from probcalc.engine.bind.binder import Failures, StillOpen
from probcalc.engine.solve import conditioning
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import branches, graph, leaves
from probcalc.engine.terms.arithmetic import multiply
from probcalc.engine.terms.term import OPEN, Operand, Window, bounds_of, low_of, sources_of
from probcalc.errors import LimitError
from probcalc.exact.estimate import Estimate, Figure
from probcalc.exact.weights import Number, Weights
from probcalc.game.chains import outcomes as chain_outcomes
from probcalc.records import record, replace

_RAREST_TEST = Fraction(1, 10**80)
_COEFFICIENTS = 17
"""If a quadratic is at most 1 in size from 0 to 1, the sizes of its coefficients add up to no more than this."""


@record(eq=False)
class RandomNumber:
    solver: Solver
    x: Operand
    given: Operand = 1
    outcomes: Sequence[chain_outcomes.Outcome] = ()

    def check(self) -> None:
        """Raise at once what any figure of it would: that the test cannot hold, or that a chain may never end."""
        if self.outcomes:
            self.mean()
        else:
            conditioning.mean(self.solver, 0, self.given)

    def mean(self) -> Fraction | Estimate:
        x, given, bounded = self._stood_in(self.x)
        found = conditioning.mean(self.solver, x, given)
        return self._within_bound(found, x, given, bounded) if bounded else found

    def figure(self, *, is_steps: bool) -> Figure:
        """Its mean. That of the steps of a chain is infinite if some runs never end."""
        try:
            return self.mean()
        except chain_outcomes.NeverEnds:
            if not is_steps:
                raise
            return inf

    def variance(self) -> Fraction | Estimate:
        square = multiply(self.x, self.x) if self.outcomes else self.x
        x, given, bounded = self._stood_in(square)
        if not bounded:
            return conditioning.variance(self.solver, x, given)
        (first, error), (second, second_error) = _parts(self.mean()), _parts(replace(self, x=square).mean())
        error = second_error + error * (2 * abs(first) + error)
        return Estimate.about(second - first**2, error) if error else second - first**2

    def weights(self, window: Window) -> tuple[Weights[Number], Fraction]:
        """Its distribution, or a stand-in that is right within the window, and the share by which a chance is off."""
        if not self.outcomes:
            return conditioning.weights(self.solver, self.x, self.given, window), Fraction(0)
        x, given, bounded = self._stood_in(self.x, window)
        return conditioning.weights(self.solver, x, given, window), self._share_off(given, bounded)

    def is_bounded(self) -> bool:
        """Whether it is made of amounts that are known to have a largest value."""
        rolled = graph.parts_within([self.x], ~OPEN)
        return any(outcome.is_bounded(self.x) for outcome in self.outcomes) and all(part.finite for part in rolled)

    def rolled(self, use: Operand, window: Window | None = None) -> tuple[Operand, Operand]:
        """The number and the test, with chance in place of the chains' unknowns.

        They are right for the mean of `use` or, within a `window`, for each of its values.
        """
        x, given, bounded = self._stood_in(use, window)
        if bounded and window is not None:
            raise _no_bound("it also has explosions with no exact answer")
        return x, given

    def _stood_in(
        self, use: Operand, window: Window | None = None
    ) -> tuple[Operand, Operand, list[chain_outcomes.StandIns]]:
        """As `rolled`, with those of the stand-ins that come from floats."""
        if window is not None:
            use = _each_value(use, window)
        each = [outcome.columns(use, self.given, in_full=window is not None) for outcome in self.outcomes]
        known = {term: column for own in each for term, column in own.columns.items()}
        x, given = graph.substitute_all([self.x, self.given], known)
        if sources_of(x) & OPEN or sources_of(given) & OPEN:
            raise StillOpen
        return x, given, [own for own in each if own.error]

    def _share_off(self, given: Operand, bounded: Sequence[chain_outcomes.StandIns]) -> Fraction:
        """A chance is a ratio of two sums of weights, and each weight is off by at most its share."""
        if bounded and _parts(conditioning.mean_of(self.solver, given))[0] < _RAREST_TEST:
            raise _no_bound("what is given is too rare")
        return Fraction(21, 10) * sum([own.error for own in bounded])

    def _within_bound(
        self, found: Fraction | Estimate, x: Operand, given: Operand, bounded: Sequence[chain_outcomes.StandIns]
    ) -> Fraction | Estimate:
        """Floats keep apart what can happen and what cannot, so a mean at an edge of the range is exact."""
        value, error = _parts(found)
        sizes = {amount: size for own in bounded for amount, size in own.sizes.items()}
        if not error and value in bounds_of(x) and not sizes:
            return value
        if not sizes or any(amount.low >= 0 and self.x in (amount, multiply(amount, amount)) for amount in sizes):
            distance = x if low_of(x) >= 0 else branches.extreme([x, multiply(-1, x)], highest=True)
            size = sum(_parts(found if distance is x else conditioning.mean(self.solver, distance, given)))
        else:
            ranges = {
                x: leaves.unknown(f"size of {x.serial}", (max(x.low, -size), size), False) for x, size in sizes.items()
            }
            low, high = bounds_of(graph.substitute_all([self.x], ranges)[0])
            if isinstance(low, float) or isinstance(high, float):
                raise _no_bound("it multiplies a total by a roll with no largest value")
            size = _COEFFICIENTS * Fraction(max(-low, high))
        error += size * self._share_off(given, bounded) + sum([own.gap for own in bounded])
        return Estimate.about(value, error) if error else value


def rolled_failures(failures: Failures, solver: Solver, outcomes: Sequence[chain_outcomes.Outcome]) -> Failures:
    """The failures with chance in place of the chains' unknowns, which tells the errors that are really met."""
    if not outcomes:
        return failures
    return {(RandomNumber(solver, when, 1, outcomes).rolled(when)[0], error): None for when, error in failures}


def _parts(figure: Fraction | Estimate) -> tuple[Fraction, Fraction]:
    return (figure.value, figure.error) if isinstance(figure, Estimate) else (figure, Fraction(0))


def _no_bound(reason: str) -> LimitError:
    cause = f"this chain is too large for fractions, and no decimal can be proved here, since {reason}."
    return LimitError(cause, advice=f"Make the chain smaller, or insist on fractions with {usage.option('exact')}.")


def _each_value(x: Operand, window: Window) -> Operand:
    for edge, highest in zip(window, (True, False), strict=True):
        if not isinstance(edge, float):
            x = branches.extreme([x, edge], highest=highest)
    return x

"""What formulas and proofs share: an input that runs without end one way, and a figure's closed form along it.

The input is bound as a variable that starts far out. Each comparison that the dice can no longer turn then folds away,
and what is left bounds the kind of sequence that the figure is. The values before the start are tried one by one.
"""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from math import inf
from typing import TypeVar

from probcalc.engine.bind.binder import StillOpen
from probcalc.engine.symbolic.spans import parts_read
from probcalc.engine.terms import graph, leaves
from probcalc.engine.terms.comparisons import AtLeast
from probcalc.engine.terms.open_dice import Variable
from probcalc.engine.terms.sums import Sum, linear, opposite, subtract
from probcalc.engine.terms.term import (
    CHANCE,
    EVERYTHING,
    OPEN,
    Operand,
    Term,
    bounds_of,
    high_of,
    is_whole,
    low_of,
    sources_of,
    whole_edge,
)
from probcalc.exact.recurrences import LinearSpan, NoClosedForm
from probcalc.game.model.subjects import Chain
from probcalc.game.model.tables import OpenRange
from probcalc.game.rolls import results
from probcalc.game.rolls.binding import GameBinder, Given
from probcalc.language import tree
from probcalc.language.tree import Node
from probcalc.records import record, replace

T = TypeVar("T")
_SKIPS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024)


@record()
class Ray:
    """The values `sign` n of an input, for every n from `first` up."""

    name: str
    sign: int
    first: int

    def skipping(self, values: int) -> "Ray":
        return replace(self, first=self.first + values)

    def variable(self) -> Variable:
        return Variable(self.name, (self.first, inf), True)

    def of(self, variable: Variable) -> Term:
        """The input, as a term."""
        term = linear([(self.sign, variable)])
        assert isinstance(term, Term)
        return term


def rays_of(whole: OpenRange) -> list[Ray]:
    """The rays that a range is made of: two, if it is open at both ends."""
    up, down = Ray(whole.name, 1, whole.origin), Ray(whole.name, -1, -whole.origin)
    if whole.low is None and whole.high is None:
        return [up, down.skipping(1)]
    return [up if whole.high is None else down]


def from_some_start(attempt: Callable[[int], T], otherwise: str) -> T:
    """Skip ever more values until the attempt works: dice reach only so far, and rules treat the first few apart."""
    reason = NoClosedForm(otherwise)
    for skip in _SKIPS:
        try:
            return attempt(skip)
        except StillOpen:
            continue
        except NoClosedForm as error:
            reason = error
    raise reason


def exactly(figure: object) -> Fraction:
    if not isinstance(figure, Fraction):
        raise NoClosedForm("its values are infinite, or not exact")
    return figure


def variables_in(*roots: Operand) -> set[Term]:
    return {term for term in parts_read(*roots) if isinstance(term, Variable)}


class OpenStep:
    """A chain's start, step and ends as terms, with its state and some of its inputs left open."""

    def __init__(self, game_binder: GameBinder, chain: Chain, inputs: Given, asked: Collection[Node] = ()) -> None:
        opened = [name for name, value in inputs.items() if sources_of(value)]
        if chain.choices:
            raise NoClosedForm(f"{chain.name} holds choices, and its play may change with {opened[0]}")
        if chain.lasting:
            raise NoClosedForm(f"the steps of {chain.name} change as cards leave {chain.lasting[0]}")
        if chain.standing and chain.standing.keys() != chain.start.keys():
            raise NoClosedForm(f"the rest of the state of {chain.name} may change with {opened[0]}")
        if tree.names_in([*asked, *chain.definitions.values()]) & {*opened, *chain.lets}:
            raise NoClosedForm(f"what is read at the end of {chain.name} may depend on {opened[0]} too")
        binder = game_binder.binder()
        self.state: Mapping[str, Term] = {name: leaves.unknown(name, EVERYTHING, True) for name in chain.start}
        first, scope = (
            game_binder.scope(binder, inputs, {}),
            game_binder.scope(binder, {**inputs, **self.state}, chain.lets),
        )
        results.heed(chain, [scope])
        self.start = {name: first.number(node) for name, node in chain.start.items()} | dict(chain.standing)
        self.next = {name: scope.number(node) for name, node in chain.next.items()}
        self.ends = [scope.truth(node) for node in chain.ends.values()]
        self.others = [*map(scope.number, chain.totals.values()), *(when for when, _ in binder.failures)]
        if not all(map(is_whole, [*self.start.values(), *self.next.values()])):
            raise NoClosedForm(f"the state of {chain.name} is not all whole numbers")

    @property
    def roots(self) -> list[Operand]:
        return [*self.start.values(), *self.next.values(), *self.ends, *self.others]

    def span(self, variable: Variable, within: int | None) -> LinearSpan:
        """For the chance of the end, or the mean steps, of a chain that counts towards a goal which the variable sets.

        If a step gains j with the chance p(j), then a figure at the distance d is f(d) = c + the sum of p(j) f(d - j).
        """
        reason = NoClosedForm(f"{variable.name} changes the steps of the chain, and not just how far it has to count")
        if len(self.state) != 1 or len(self.next) != 1 or len(self.ends) != 1:
            raise reason
        ((name, state),), (end,) = self.state.items(), self.ends
        test = end if isinstance(end, AtLeast) else opposite(end)
        if not isinstance(test, AtLeast) or not test.total.whole or test.sources & CHANCE:
            raise reason
        distance = subtract(test.number, test.total) if test is end else subtract(test.total, test.number - 1)
        gain = subtract(distance, graph.substitute(distance, {state: self.next[name]}))
        first = graph.substitute(distance, {state: self.start[name]})
        is_line = all(set(x.parts if isinstance(x, Sum) else [x]) <= {state, variable} for x in (distance, first))
        is_steady = not any(sources_of(x) & OPEN for x in (gain, *self.others))
        if not (is_line and is_steady) or low_of(gain) < 0 or high_of(gain) == inf:
            raise reason
        most = whole_edge(high_of(gain))
        if bounds_of(first)[0] <= most * (within or 0):
            raise NoClosedForm(f"the chain can end in time for too many values of {variable.name}")
        return LinearSpan(whole_edge(variable.low), order=most + 1)

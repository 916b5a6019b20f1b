"""Bind a rule once for many states.

A chain asks the same question in every state. So the state's names are left open, the dice are
solved once, and what is left for each way that they fall is plain arithmetic on the state. A name
that the rule needs outright, such as one that sets the size of a die, gets a stencil for each value.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from typing import Any

from probcalc import limits
from probcalc.engine import terms
from probcalc.engine.binder import Binder, StillOpen
from probcalc.engine.solver import Solver
from probcalc.engine.terms import FREE, Operand, Term
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.tails import Unsettled
from probcalc.exact.weights import Weights, plain

State = tuple[Any, ...]
Arithmetic = Callable[[State], Any]
_MOST_WAYS = _MOST_STEPS = 5_000


@lru_cache(maxsize=4096)
def _size(term: Any) -> int:
    """The steps in working a term out, where a shared part counts each time that it is used."""
    return 1 + sum(map(_size, term.args)) if isinstance(term, Term) else 0


def compiled(term: Any, places: dict[Term, int]) -> Arithmetic:
    """A term as a function of a state, which holds at these places the values of all its leaves."""
    if not isinstance(term, Term):
        return lambda state: term
    if term in places:
        place = places[term]
        return lambda state: state[place]
    args, data = [compiled(arg, places) for arg in term.args], term.data
    first, last, parts = args[0], args[-1], list(zip(data[1], args, strict=True)) if term.op == "sum" else []
    match term.op:
        case "at least":
            return lambda state: 1 if first(state) >= data else 0
        case "sum" if term.whole and len(args) == 1:
            constant, scale = data[0], data[1][0]
            return lambda state: constant + scale * first(state)
        case "sum" if term.whole and data == (0, (1, 1)):
            return lambda state: first(state) + last(state)
        case "min" | "max" if len(args) == 2:
            choose = max if data else min
            return lambda state: choose(first(state), last(state))
        case "sum":
            return lambda state: plain(data[0] + sum([scale * arg(state) for scale, arg in parts]))
        case "pick":
            branches = dict(zip(data, args[1:], strict=True))
            return lambda state: branches[first(state)](state)
        case "together":
            return lambda state: tuple([arg(state) for arg in args])
    return lambda state: term.remake([arg(state) for arg in args], data)


def fixed_dice(solver: Solver, root: Any) -> tuple[list[Term], Weights[State]]:
    """The largest parts of a term that no open input touches, and the ways that they fall, if those are few."""
    args = [root, *(arg for term in terms.nodes(root) if term.sources & FREE for arg in term.args)]
    rolled = list({arg: None for arg in args if isinstance(arg, Term) and not arg.sources & FREE})
    if prod(part.high - part.low + 1 for part in rolled) > _MOST_WAYS or _size(root) > _MOST_STEPS:
        raise Unsettled
    return rolled, solver.weights(terms.together(rolled)).reduced()


class Stencil:
    """The joint distribution of the values that `rule` gives, in any state of whole numbers."""

    def __init__(self, size: int, rule: Callable[[Sequence[Operand]], tuple[Binder, list[Operand]]]) -> None:
        self.rule, self.size = rule, size
        self.places = {terms.variable(f"state {place}", FREE, whole=True): place for place in range(size)}
        self.fixed: list[int] = []
        self.cut: dict[State, tuple[list[tuple[Arithmetic, int]], int] | None] = {}

    def at(self, state: State) -> Weights[State] | None:
        """None where the rule has to be bound for this state alone, as when it may meet an error."""
        key = tuple([state[place] for place in self.fixed])
        if len(self.fixed) == self.size or any(type(value) is not int for value in state):
            return None
        if key not in self.cut:
            try:
                self.cut[key] = self.bind(state)
            except StillOpen as needed:
                more = {self.places[name] for name in needed.names() if name in self.places}
                self.fixed, self.cut = sorted({*self.fixed, *more} if more else range(self.size)), {}
                return self.at(state)
        if (ways := self.cut[key]) is None:
            return None
        limits.spend(20 + 8 * len(ways[0]))
        out: dict[State, int] = {}
        for arithmetic, weight in ways[0]:
            row = arithmetic(state)
            if row[-1]:
                return None
            out[row[:-1]] = out.get(row[:-1], 0) + weight
        return Weights(out, ways[1])

    def bind(self, state: State) -> tuple[list[tuple[Arithmetic, int]], int] | None:
        try:
            binder, values = self.rule([state[at] if at in self.fixed else name for name, at in self.places.items()])
            root = terms.together([*values, terms.extreme([0, *(when for when, _ in binder.failures)], highest=True)])
            if any(term.op in ("read", "merge") and term.sources & FREE for term in terms.nodes(root)):
                return None
            rolled, falls = fixed_dice(binder.solver, root)
        except LimitError:
            raise
        except (ProbcalcError, Unsettled):
            return None
        left = falls.map(lambda fall: terms.substitute(root, ~FREE, dict(zip(rolled, fall, strict=True))))
        limits.spend(3 * sum(map(_size, left.of)))
        return [(compiled(rest, self.places), weight) for rest, weight in left.of.items()], left.total

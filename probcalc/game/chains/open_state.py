"""Bind a chain's rule once for many states.

The state's names are left open. Where the rule needs a part of the state outright, as the size of a die or to tell
which dice are rolled, it is bound once for each value of that part. So the bindings form a decision tree.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import prod

from probcalc.engine.bind.binder import Binder, StillOpen
from probcalc.engine.solve.parametric import ParametricJoint
from probcalc.engine.terms import branches, graph, leaves
from probcalc.engine.terms.branches import Pick
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.term import CHANCE, EVERYTHING, OPEN, Operand, Term
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number, Weights

Rule = Callable[[Sequence[Operand], Mapping[Term, Number]], tuple[Binder, list[Operand]]]
"""Binds some terms in a state, given the values of some parts of that state."""
Path = tuple[tuple[Term, Number], ...]
"""The parts of the state that have been settled on the way down the tree, with their values."""
_FEW_WAYS = 32


class OpenRule:
    """The joint distribution of the values that a rule gives, in any state of whole numbers."""

    def __init__(self, size: int, rule: Rule) -> None:
        self.rule = rule
        self.names: list[Term] = [leaves.unknown(f"state {place}", EVERYTHING, True) for place in range(size)]
        self._tree: dict[Path, Term | ParametricJoint | None] = {}

    def at(self, states: Sequence[Row]) -> list[Weights[Row] | None]:
        """None where the rule has to be bound for that state alone, as when it may meet an error."""
        found: dict[Row, Weights[Row]] = {}
        waiting: list[tuple[Path, list[Row]]] = [((), [x for x in states if Fraction not in map(type, x)])]
        while waiting:
            path, group = waiting.pop()
            bound = self.below(path) if group else None
            if isinstance(bound, Term):
                alike: dict[Number, list[Row]] = {}
                for state, (value,) in zip(group, graph.evaluate_rows([bound], self.names, group), strict=True):
                    alike.setdefault(value, []).append(state)
                waiting += [((*path, (bound, value)), own) for value, own in alike.items()]
            elif bound:
                may_fail = bound.roots[-1] != 0
                for state, rows in zip(group, bound.at(group), strict=True):
                    if not (may_fail and any(row[-1] for row in rows)):
                        found[state] = Weights({row[:-1]: weight for row, weight in rows.items()}, bound.falls.total)
        return [found.get(state) for state in states]

    def below(self, path: Path) -> Term | ParametricJoint | None:
        """The next part of the state to settle, or else the bound rule, whose last value says whether it fails."""
        if path not in self._tree:
            self._tree[path] = self._bound(dict(path))
        return self._tree[path]

    def _bound(self, settled: Mapping[Term, Number]) -> Term | ParametricJoint | None:
        try:
            binder, values = self.rule([settled.get(name, name) for name in self.names], settled)
            roots = [*values, branches.either([when for when, _ in binder.failures])]
            if selector := _picks_among_dice(roots):
                return self._to_settle([selector], settled)
            try:
                return ParametricJoint(binder.solver, roots, self.names)
            except NoExactRoute:
                return self._to_settle(_beside_the_widest_dice(roots), settled)
        except StillOpen as needed:
            return self._to_settle(needed.parts() or self.names, settled)
        except LimitError:
            raise
        except ProbcalcError:
            return None

    def _to_settle(self, parts: Sequence[Term], settled: Mapping[Term, Number]) -> Term | None:
        """The first of the parts that is new. One that comes back is no expression's value, so its names are tried."""
        names = [name for name in self.names if name in {*graph.nodes(*parts)}]
        return next((part for part in (*parts, *names) if part not in settled), None)


def _picks_among_dice(roots: Sequence[Operand]) -> Term | None:
    """The outermost part of the state that tells which dice count, if rolling them all would make many cases."""
    if prod([part.high - part.low + 1 for part in graph.parts_within(roots, ~OPEN)]) <= _FEW_WAYS:
        return None
    picks = [
        x for x in graph.nodes(*roots) if isinstance(x, Pick) and x.selector.sources == OPEN and x.sources & CHANCE
    ]
    return max(picks, key=lambda pick: pick.depth).selector if picks else None


def _beside_the_widest_dice(roots: Sequence[Operand]) -> list[Term]:
    """The parts of the state that are added to them. With those known, as in `max(0, 9 - d6!)`, few values are left."""
    widest = max(graph.parts_within(roots, ~OPEN), key=lambda part: part.high - part.low, default=None)
    users = [term for term in graph.nodes(*roots) if widest in term.args]
    return graph.parts_within(users, OPEN)

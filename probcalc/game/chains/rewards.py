"""A chain's aim as rewards: what each final node is worth, and each step on the way. More is always better here."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction

from probcalc.engine.bind.binder import Binder, StillOpen
from probcalc.engine.terms import graph, leaves
from probcalc.engine.terms.branches import NO_OR_YES
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import EVERYTHING, OPEN, Operand, Term, sources_of
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number
from probcalc.game.chains.endings import Ending, EndPart, EndRead
from probcalc.game.chains.transitions import ChainProcess
from probcalc.game.mdp.model import Model, Move, by_moment
from probcalc.game.mdp.visibility import reached
from probcalc.game.model.subjects import STEPS, Chain
from probcalc.game.rolls.with_choices import exact_mean
from probcalc.language import tree
from probcalc.language.tree import Name


class _KnownEnding(Ending):
    def __init__(self, chain: Chain, binder: Binder, values: Callable[[EndRead], Operand]) -> None:
        super().__init__(chain, binder)
        self.values = values

    def value_of(self, read: EndRead) -> Operand:
        return self.values(read)


def _unknown(read: EndRead) -> Term:
    is_end = read.part is EndPart.END
    return leaves.unknown(f"{read.part.name} {read.name}", NO_OR_YES if is_end else EVERYTHING, is_end)


class Objective:
    def __init__(self, process: ChainProcess) -> None:
        chain = process.chain
        assert chain.aim is not None, "whatever has choices has an aim"
        self.process = process
        self.game_binder = process.binding.game_binder
        self.chain = chain
        self.inputs = process.inputs
        self.aim = chain.aim
        first = tree.names_in([self.aim.node])
        names = reached(first, {**chain.definitions, **chain.lets}) | reached(
            first, {**chain.lets, **chain.definitions}
        )
        self.places = [place for place, name in enumerate(chain.start) if name in names]
        """The places in the state of the names that the aim may read."""
        amounts = [EndRead(EndPart.TOTAL, name) for name in chain.totals if name in names]
        rates = self._rates([*amounts, EndRead(EndPart.STEPS, STEPS)]) if amounts or STEPS in names else {}
        self.of_step = rates.get(EndRead(EndPart.STEPS, STEPS), 0)
        self.of_totals: Mapping[str, Number] = {read.name: rate for read, rate in rates.items() if read in amounts}
        self._known: dict[tuple[object, Row], Fraction] = {}

    def finals(self, model: Model) -> dict[int, Fraction]:
        return {node: self.worth(x.end, x.state) for node, x in enumerate(model.nodes) if model.is_final(node)}

    def rewards(self, model: Model) -> dict[Move, Fraction]:
        """The mean of what each action that completes a step adds to the aim."""
        found: dict[Move, Fraction] = {}
        for moment, own in by_moment(move for actions in model.actions[1:] for move in actions).items():
            if self.of_totals:
                states = [state[: len(self.process.names)] for state in own.values()]
                gains = self.process.mean_gains(moment, states, self.of_totals)
                found |= {move: gain + self.of_step for move, gain in zip(own, gains, strict=True)}
            else:
                found |= dict.fromkeys(own, Fraction(self.of_step))
        return found

    def worth(self, end: object, state: Row) -> Fraction:
        """The worth of a final node. With no end, the steps have run out. Rewards have been counted on the way."""
        key = end, tuple([state[place] for place in self.places])
        if key not in self._known:

            def value(read: EndRead) -> Operand:
                if read.part is EndPart.STATE:
                    return state[list(self.chain.start).index(read.name)]
                return int(read.part is EndPart.END and read.name == end)

            x, binder = self._bound(value)
            binder.raise_failures()
            self._known[key] = exact_mean(self.game_binder.solver, x, self.aim)
        return self._known[key]

    def never(self) -> Fraction | None:
        """What a run is worth that never ends, if that depends on neither its state nor its amounts."""
        with suppress(StillOpen):
            x, _ = self._bound(lambda read: 0 if read.part is EndPart.END else _unknown(read))
            if not sources_of(x) & OPEN:
                return exact_mean(self.game_binder.solver, x, self.aim)
        return None

    def _bound(self, values: Callable[[EndRead], Operand]) -> tuple[Operand, Binder]:
        node, stop = self.aim.node, _KnownEnding(self.chain, self.game_binder.binder(), values)
        scope = stop.scope(self.game_binder, self.inputs)
        is_result = isinstance(node, Name) and node.name in self.chain.results
        return stop.part(scope, node.name) if isinstance(node, Name) and is_result else scope.number(node), stop.binder

    def _rates(self, amounts: list[EndRead]) -> dict[EndRead, Number]:
        """What one more of each amount is worth. That must be the same whatever else happens."""
        unknowns = {_unknown(read): read for read in amounts}
        with suppress(StillOpen):
            x, _ = self._bound(_unknown)
            parts = list(x.scaled_parts()) if isinstance(x, Sum) else [(1, x)]
            if all(part in unknowns or unknowns.keys().isdisjoint(graph.nodes(part)) for _, part in parts):
                scales = {part: scale for scale, part in parts}
                return {read: self.aim.sign * scales[term] for term, read in unknowns.items() if term in scales}
        advice = "An aim can only add totals and steps, or take them off. Count this in the state, with start and next."
        raise ProbcalcError(
            "the best play here would depend on how much has been added up.", self.aim.node.span, advice=advice
        )

"""Expressions about odds themselves, as claims and computed columns use: `chance`, `mean` and chains."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from math import inf

from probcalc import usage
from probcalc.engine.bind import traps
from probcalc.engine.bind.binder import INFINITE, Binder, StillOpen
from probcalc.engine.bind.scope import Function, Scope
from probcalc.engine.bind.values import Record, Value
from probcalc.engine.solve.conditioning import Impossible
from probcalc.engine.terms import graph, leaves
from probcalc.engine.terms.leaves import Unknown
from probcalc.engine.terms.sums import Sum
from probcalc.engine.terms.term import OPEN, Bounds, Operand, Term, sources_of
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import BOUND, Estimate, Figure
from probcalc.game.chains.endings import EndPart
from probcalc.game.chains.markov_chain import MarkovChain
from probcalc.game.chains.outcomes import Outcome
from probcalc.game.chains.solved import SolvedChains
from probcalc.game.model.cases import WITHIN
from probcalc.game.model.subjects import CHANCE, GIVEN, MEASURES, STEPS, Chain, Mechanic, Roll
from probcalc.game.random_numbers import RandomNumber, rolled_failures
from probcalc.game.rolls.binding import GameBinder, Given
from probcalc.language.tree import Call, Dotted
from probcalc.records import record, replace

_STILL_INFINITE = INFINITE // 10**40
"""An infinite mean may have been divided by a large number."""
_WIDEST = 2 * BOUND
"""Of what is worked out from bounded figures. A test that they leave open is wider."""


@record(eq=False)
class Measured:
    """A result that an expression has read."""

    of: Mechanic
    arguments: Given
    result: str


@record(eq=False)
class ChainCall:
    chain: Chain
    inputs: Given
    within: int | Term | None

    def steps(self) -> int | None:
        _fixed(self.chain, self.within)
        assert not isinstance(self.within, Term)
        return self.within


class Measuring(GameBinder):
    """A figure that is bounded or infinite becomes an unknown within its bounds."""

    def __init__(self, game_binder: GameBinder, chains: SolvedChains) -> None:
        super().__init__(game_binder.game, game_binder.depth, game_binder.solver)
        self.game_binder = game_binder
        self.chains = chains
        self.measured: list[Measured] = []
        self._unknowns = 0

    def function(self, call: Call) -> Function | None:
        if call.name in MEASURES:
            return self.measure
        if isinstance(chain := self.called(call), Chain):
            return partial(self._call_chain, chain)
        return super().function(call)

    def unknown(self, bounds: Bounds) -> Unknown:
        self._unknowns += 1
        return leaves.unknown(f"figure {self._unknowns}", bounds, False)

    def _operand(self, binder: Binder, figure: Figure) -> Operand:
        if isinstance(figure, Estimate):
            return self.unknown((figure.low, figure.high))
        return binder.infinity() if isinstance(figure, float) else figure

    def subject(self, scope: Scope, call: Call) -> RandomNumber:
        """What `chance` or `mean` is taken of."""
        (node,), condition = call.arguments, dict(call.named).get(GIVEN)
        is_one_figure = isinstance(node, Dotted) and condition is None
        if is_one_figure or not self._calls_a_chain(scope, call):
            return self._bound(scope, call)
        runs = _OfRuns(self)
        number = replace(self._bound(scope.anew(runs), call, runs.calls), outcomes=list(runs.calls))
        figures = self._figures_for(number, runs.calls)
        return number if figures is None else RandomNumber(self.solver, graph.substitute(number.x, figures))

    def _calls_a_chain(self, scope: Scope, call: Call) -> bool:
        parts = traps.expanded(scope, call)
        return any(isinstance(part, Call) and isinstance(self.called(part), Chain) for part in parts)

    def _bound(self, scope: Scope, call: Call, outcomes: Collection[Outcome] = ()) -> RandomNumber:
        binder, (node,), condition = scope.binder, call.arguments, dict(call.named).get(GIVEN)
        drawn = dict(binder.drawn)

        def bind() -> tuple[Operand, Operand]:
            if condition is None:
                return scope.number(node), 1
            given = scope.truth(condition)
            return binder.guarded(lambda: given, partial(scope.number, node)) or 0, given

        (term, given), failures = binder.apart(bind)
        binder.drawn = drawn  # each figure has the decks to itself
        is_rolled = sources_of(term) & ~OPEN
        if is_rolled and call.name == CHANCE:
            binder.truth(term, node.span)
        binder.failures |= rolled_failures(failures, self.solver, list(outcomes))
        if is_rolled or outcomes:
            traps.note_roll_called_twice(scope, call, self.by_call)
        return RandomNumber(self.solver, term, given)

    def _figures_for(self, number: RandomNumber, calls: Mapping[Outcome, ChainCall]) -> dict[Term, Operand] | None:
        """The mean of a sum of ends and steps is the sum of their figures, which may be infinite or left open."""
        if number.given != 1:
            return None
        parts = number.x.parts if isinstance(number.x, Sum) else graph.nodes(number.x, into=lambda _: False)
        reads = {term: (outcome, read) for outcome in calls for term, read in outcome.unknowns.items()}
        figures = {}
        for part in parts:
            if part in reads and reads[part][1].part in (EndPart.END, EndPart.STEPS):
                outcome, read = reads[part]
                figures[part] = self.chain_result(outcome.binder, calls[outcome], read.name)
            elif any(term in reads for term in graph.nodes(part)):
                return None
        return figures

    def measure(self, scope: Scope, call: Call) -> Value:
        return self.figure(scope.binder, self.subject(scope, call), call)

    def figure(self, binder: Binder, number: RandomNumber, call: Call) -> Operand:
        if number.given == 1 and not number.outcomes and not sources_of(number.x) & ~OPEN:
            return number.x
        try:
            return self._operand(binder, number.mean())
        except Impossible:
            condition = dict(call.named)[GIVEN]
            raise ProbcalcError("this never happens.", condition.span, advice="Give a test that can hold.") from None

    def outcome(self, binder: Binder, roll: Roll, inputs: Given) -> Record:
        results = self.game_binder.outcome(binder, roll, inputs)

        def get(name: str) -> Value:
            self.measured.append(Measured(roll, inputs, name))
            return results.get(name)

        return Record(results.names, get)

    def _call_chain(self, chain: Chain, scope: Scope, call: Call) -> Value:
        return self.with_arguments(chain, scope, call, use=partial(self._chain_outcome, scope.binder, chain))

    def _chain_outcome(self, binder: Binder, chain: Chain, arguments: Given) -> Record:
        within = arguments.get(WITHIN.name)
        assert isinstance(within, int | Term | None), "it has been read as a whole number"
        chain = chain.standing_at({name: _fixed(chain, x) for name, x in arguments.items() if name not in chain.inputs})
        read = self.reader(binder, ChainCall(chain, chain.completed(arguments), within))

        def get(name: str) -> Value:
            self.measured.append(Measured(chain, {**chain.completed(arguments), **arguments}, name))
            return read(name)

        return Record(list(dict.fromkeys([*chain.results, *chain.start])), get)

    def reader(self, binder: Binder, call: ChainCall) -> Callable[[str], Operand]:
        """What a dot reads from the call."""
        return partial(self.chain_result, binder, call)

    def chain_result(self, binder: Binder, call: ChainCall, name: str) -> Operand:
        """The chance of an end or a flag, or the mean of a number."""
        if name == STEPS:
            horizon = call.steps() if call.chain.choices else None
            call = replace(call, chain=replace(call.chain, horizon=horizon), within=None)
        outcome = Outcome(call.chain, partial(self.run_of, call), call.steps, binder)
        x, failures = binder.apart(partial(outcome.part, outcome.scope(self.game_binder, call.inputs), name))
        binder.failures |= rolled_failures(failures, self.solver, [outcome])
        return self._operand(binder, RandomNumber(self.solver, x, 1, [outcome]).figure(is_steps=name == STEPS))

    def run_of(self, call: ChainCall) -> MarkovChain:
        for value in call.inputs.values():
            _fixed(call.chain, value)
        return self.chains.under_its_policy(self.game_binder, call.chain, call.inputs, within=call.steps())


class _OfRuns(Measuring):
    """Inside `chance` and `mean`, a call of a chain is one run of it, as a call of a roll is one roll."""

    def __init__(self, outer: Measuring) -> None:
        super().__init__(outer.game_binder, outer.chains)
        self.outer = outer
        self.measured = outer.measured
        self.calls: dict[Outcome, ChainCall] = {}

    def measure(self, scope: Scope, call: Call) -> Value:
        return self.outer.measure(scope.anew(self.outer), call)

    def reader(self, binder: Binder, call: ChainCall) -> Callable[[str], Operand]:
        outcome = Outcome(call.chain, partial(self.run_of, call), call.steps, binder)
        self.calls[outcome] = call
        return partial(outcome.part, outcome.scope(self.game_binder, call.inputs))


def _fixed(chain: Chain, value: object) -> object:
    if sources_of(value) & OPEN:
        raise StillOpen
    if isinstance(value, Term):
        raise ProbcalcError(f"the inputs of the chain {chain.name} cannot depend on a roll here.")
    return value


def figure_of(term: Operand, place: str) -> Figure:
    if not isinstance(term, Term):
        return Fraction(term)
    if term.low >= _STILL_INFINITE:
        return inf
    if term.sources != OPEN:
        advice = "Put chance(...) or mean(...) around it."
    elif any(part.low == INFINITE for part in graph.nodes(term)):
        advice = "It is worked out from a mean that is infinite. Leave out the rows whose chain may never end."
    elif term.finite and term.high - term.low <= _WIDEST * max(1, term.high, -term.low):
        low, high = Fraction(term.low), Fraction(term.high)
        return Estimate((low + high) / 2, (high - low) / 2)
    else:
        advice = f"Its figures are not exact. Cut any explosions, or for a large chain use {usage.flag('exact')}."
    raise ProbcalcError("this is not one exact number.", advice=advice, place=place)

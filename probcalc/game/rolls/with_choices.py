"""A roll that holds choices, under its best play or under the rules that stand in for that."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import partial

from probcalc import limits, usage
from probcalc.engine.bind.binder import AnyCut, Binder, StillOpen
from probcalc.engine.bind.scope import Definition, Scope
from probcalc.engine.bind.values import Caution, Record
from probcalc.engine.solve import conditioning
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import branches, leaves
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.term import Operand, Term
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.weights import Weights, certain
from probcalc.game.mdp.model import BEFORE_THE_START, Model, Transition
from probcalc.game.mdp.policy import Policy, last_moves
from probcalc.game.mdp.stages import START, Moment, Opener, Stages
from probcalc.game.mdp.visibility import draws_from_a_deck, visibility_of
from probcalc.game.model.choices import HABIT, PLAY, Aim
from probcalc.game.model.game import Game
from probcalc.game.model.subjects import Mechanic, Roll
from probcalc.game.rolls.results import RollResults
from probcalc.language.tree import Name, Node

Meanings = Mapping[str, Definition]
Work = Callable[[RollResults], Sequence[Operand]]


def stages_of(
    game: Game, mechanic: Mechanic, inputs: Mapping[str, object], *, last: Collection[Node], opener: Opener
) -> Stages:
    if any(isinstance(value, Term) for value in inputs.values()):
        raise StillOpen
    by_habit = mechanic.inputs.get(PLAY.name) == PLAY and inputs[PLAY.name] == HABIT
    return Stages(mechanic, visibility_of(game, mechanic, inputs, last), opener, by_habit=by_habit)


def note_play(stages: Stages, aim: Aim | None) -> None:
    """Say how the choices are made. There is no `aim` if no choice was left to the best play."""
    for choice in stages.choices:
        if rule := stages.rule_of(choice):
            stages.noted[
                Caution(f"{'Played as' if choice.fixed else 'By habit'}: {choice.name} = {rule.span.text}.")
            ] = None
    if aim:
        verb = "maximize" if aim.maximize else "minimize"
        stages.noted[Caution(f"With the best play, to {verb} {aim.text}.")] = None


def exact_mean(solver: Solver, x: Operand, aim: Aim) -> Fraction:
    """The mean of the aim, turned so that more is better."""
    mean = conditioning.mean_of(solver, x)
    if not isinstance(mean, Fraction):
        advice = f"Cut them with {usage.option('depth', 9)}."
        raise ProbcalcError(
            "this aim has no exact value while dice explode without limit.", aim.node.span, advice=advice
        )
    return aim.sign * mean


class RollProcess:
    """A chain of one step and no state. It ends at the moment when all its choices have been made."""

    def __init__(
        self,
        game: Game,
        roll: Roll,
        inputs: Mapping[str, object],
        *,
        asked: Collection[Node],
        new_binder: Callable[[], Binder],
        new_scope: Callable[[Binder, Meanings], Scope],
    ) -> None:
        """`asked` are any questions about it, beyond its results."""
        assert roll.aim is not None, "whatever has choices has an aim"
        self.roll = roll
        self.aim = roll.aim
        self.new_binder = new_binder
        self.new_scope = new_scope
        if isinstance(new_binder().depth, AnyCut):
            raise StillOpen
        last = [*roll.definitions.values(), *roll.conditions(), roll.aim.node, *asked]
        self.stages = stages_of(game, roll, inputs, last=last, opener=self._opened)
        self.shares_cards = draws_from_a_deck(game, [*roll.lets.values(), *roll.definitions.values()])
        self.names: Sequence[str] = ()
        model = Model(self)
        model.explore()
        finals = {node: self._worth(x.end) for node, x in enumerate(model.nodes) if isinstance(x.end, Moment)}
        self.policy = Policy(model, finals, rewards={}, never=None)
        note_play(self.stages, roll.aim if model.has_decisions else None)
        (first,) = model.actions[0][0].successors.of
        self.paths = last_moves(model, first, self.policy.pick).map(lambda move: (move.finishes or ((), START))[1])
        """How the choices come out under that policy."""

    def transitions(self, moment: Moment, states: Sequence[Row]) -> list[Weights[Transition]]:
        return [certain(Transition((), None if moment == BEFORE_THE_START else moment))]

    def keeps_growing(self, name: str, limit_name: str, limit: int) -> LimitError:
        raise AssertionError("a roll has no state to grow")

    def called(self, binder: Binder) -> Record:
        """What a call of the roll gives. Its cards come from the same decks as the caller's do."""
        roll = self.roll
        if not self.shares_cards:
            columns = self.columns(binder, lambda throw: list(map(throw.number, roll.results)))
            return Record(roll.results, dict(zip(roll.results, columns, strict=True)).__getitem__)
        binder.noted |= self.stages.noted
        throw = RollResults(roll, self.new_scope(binder, {}))
        self.stages.as_rolled(throw.scope, self.policy.fork)
        throw.check()
        return Record(roll.results, throw.number)

    def columns(self, binder: Binder, work: Work) -> Sequence[Operand]:
        """Some terms of the roll, over all the ways that the choices come out. It has full decks to itself."""
        if len(self.paths.of) > limits.scaled(limits.CASES):
            advice = f"Ask about fewer of the dice of {self.roll.name}, or {limits.raise_the_budget()}."
            raise limits.past("ways that one roll can go", limits.scaled(limits.CASES), advice)
        binder.noted |= self.stages.noted
        drawn, decks = binder.drawn, binder.decks
        cases = []
        for moment in self.paths.of:
            binder.drawn, binder.decks = {}, {}
            cases.append(self._at(moment, binder, work))
        binder.drawn, binder.decks = drawn, decks
        keys = tuple(range(len(cases)))
        (selector,) = leaves.tabled(self.paths.renamed([(key,) for key in keys]), binder.new_source())
        return [branches.pick(selector, keys, column) for column in zip(*cases, strict=True)]

    def _at(self, moment: Moment, binder: Binder, work: Work) -> Sequence[Operand]:
        throw = RollResults(self.roll, self.new_scope(binder, self.stages.meanings(moment, binder)))

        def checked() -> Sequence[Operand]:
            throw.check()
            return work(throw)

        return self.stages.given_seen(moment, throw.scope, checked)

    def _opened(self, _: Row, meanings: Callable[[Binder], Meanings]) -> Scope:
        binder = self.new_binder()
        return RollResults(self.roll, self.new_scope(binder, meanings(binder))).scope

    def _worth(self, moment: Moment) -> Fraction:
        binder = self.new_binder()
        (x,) = self._at(moment, binder, partial(_aimed_at, self.aim.node))
        binder.raise_failures()
        return exact_mean(binder.solver, x, self.aim)


def _aimed_at(node: Node, throw: RollResults) -> list[Operand]:
    if isinstance(node, Name) and node.name in throw.roll.results:
        return [throw.number(node.name)]
    return [throw.scope.number(node)]

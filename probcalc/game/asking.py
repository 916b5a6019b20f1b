"""Bind what is asked of a subject in one case: each result as a term, and the test that they are given."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from functools import partial

from probcalc.engine.bind import conditions, like_dice
from probcalc.engine.bind.binder import StillOpen
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Value
from probcalc.engine.terms import comparisons
from probcalc.engine.terms.term import OPEN, Operand, sources_of
from probcalc.errors import ProbcalcError, TrapError
from probcalc.game import measuring
from probcalc.game.chains import outcomes as chain_outcomes
from probcalc.game.chains.solved import SolvedChains
from probcalc.game.model.cases import Case
from probcalc.game.model.subjects import CHANCE, MEAN, TOTAL, Chain, Columns, Expression, Mechanic, Query, Roll, Subject
from probcalc.game.random_numbers import RandomNumber, rolled_failures
from probcalc.game.rolls.binding import GameBinder, Given
from probcalc.game.rolls.results import RollResults
from probcalc.language import tree
from probcalc.language.tree import Name, Node
from probcalc.phrases import joined
from probcalc.records import record, replace


@record(eq=False)
class Terms:
    scope: Scope
    of: dict[str, Operand] = field(default_factory=dict)
    given: Operand = 1
    outcomes: Sequence[chain_outcomes.Outcome] = ()
    words: Sequence[str] = ()
    """If the result in focus is a word, those that it may be. Its term is then their code."""

    def number(self, result: str) -> RandomNumber:
        return RandomNumber(self.scope.binder.solver, self.of[result], self.given, self.outcomes)


def focus_of(subject: Subject, query: Query) -> str | None:
    """An expression that is a number always has its distribution worked out."""
    return MEAN if isinstance(subject, Expression) and not subject.is_test else query.focus


def terms(
    game_binder: GameBinder, chains: SolvedChains, subject: Subject, *, case: Case, inputs: Given, query: Query
) -> Terms:
    if isinstance(subject, Roll) and subject.choices:
        return _under_its_play(game_binder, subject, case=case, inputs=inputs, query=query)
    binder = game_binder.binder()
    outcomes = []
    declared: Callable[[str], Operand] | None = None
    match subject:
        case Roll():
            throw = game_binder.throw(binder, subject, inputs)
            scope, declared = throw.scope, throw.number
        case Chain():
            outcomes = [
                chain_outcomes.Outcome(
                    subject,
                    partial(chains.under_its_policy, game_binder, subject, inputs, within=case.within),
                    lambda: case.within,
                    binder,
                )
            ]
            outcomes[0].is_of_the_aim = not query.also.keys().isdisjoint(query.results)
            scope = outcomes[0].scope(game_binder, inputs)
            declared = partial(outcomes[0].part, scope)
        case Columns():
            scope = measuring.Measuring(game_binder, chains).scope(binder, inputs, subject.lets)
        case Expression():
            scope = game_binder.scope(binder, inputs, subject.lets)
            if query.given and TOTAL in tree.names_in([query.given]) and not scope.holds(TOTAL):
                scope.named[TOTAL] = partial(scope.value, subject.node)
                subject = replace(subject, node=Name(subject.node.span, TOTAL))
    try:
        found = _Asking(subject, query, scope, declared).terms(case)
        binder.failures = rolled_failures(binder.failures, game_binder.solver, outcomes)
        binder.raise_failures()
    except StillOpen:
        if not outcomes:
            raise
        advice = "Compare it, add it, or limit it with min(...) and max(...)."
        raise ProbcalcError(
            "a number of a chain with so many values cannot be used in this way.", advice=advice
        ) from None
    return replace(found, outcomes=outcomes)


def _under_its_play(game_binder: GameBinder, roll: Roll, *, case: Case, inputs: Given, query: Query) -> Terms:
    binder = game_binder.binder()
    cases: list[Terms] = []

    def columns(throw: RollResults) -> list[Operand]:
        cases.append(_Asking(roll, query, throw.scope, throw.number).terms(case))
        return [cases[-1].given, *cases[-1].of.values()]

    asked = [*query.undeclared.values(), *filter(None, [query.given])]
    given, *numbers = game_binder.with_best_policy(roll, inputs, asked).columns(binder, columns)
    binder.raise_failures()
    words = list(dict.fromkeys(word for terms in cases for word in terms.words))
    scope = RollResults(roll, game_binder.scope(binder, inputs, roll.lets)).scope
    return Terms(scope, dict(zip(cases[0].of, numbers, strict=True)), given, words=words)


class _Asking:
    def __init__(self, subject: Subject, query: Query, scope: Scope, declared: Callable[[str], Operand] | None) -> None:
        self.subject = subject
        self.query = query
        self.scope = scope
        self.declared = declared
        self.nodes = _written(subject) | dict(query.undeclared)

    def terms(self, case: Case) -> Terms:
        binder, focus = self.scope.binder, focus_of(self.subject, self.query)
        given = 1 if self.query.given is None else self._condition(self.query.given)
        names = self.query.results
        if isinstance(self.subject, Expression) or not names:
            names = self.subject.results
        numbers, words = {}, list[str]()
        for name in names:
            work = partial(self._number, name, words, may_be_word=name == focus and case.threshold is None)
            numbers[name] = work() if self.query.given is None else binder.guarded(lambda: given, work) or 0
        for x in numbers.values():
            like_dice.check_joined(self.scope, sources_of(x) | sources_of(given))
        if self.query.given is not None:
            self._check_condition(self.query.given, given, numbers)
        if focus and case.threshold:
            reached = comparisons.compare(case.threshold.bound.operator, numbers[focus], case.threshold.number)
            numbers = {CHANCE: reached} | {name: x for name, x in numbers.items() if name != CHANCE}
        return Terms(self.scope, numbers, given, words=words)

    def _check_condition(self, node: Node, given: Operand, numbers: Mapping[str, Operand]) -> None:
        """Refuse a condition that is rolled apart from all that is asked."""
        sources = [sources_of(x) for x in numbers.values()]
        if not sources_of(given) or sources_of(given) & OPEN or any(each & sources_of(given) for each in sources):
            return
        subject = self.subject
        if tree.names_in([node]) and (not any(sources) or (isinstance(subject, Mechanic) and subject.choices)):
            return  # these inputs leave nothing to chance, or a choice may rest on the dice of the condition
        results = subject.definitions if isinstance(subject, Mechanic) else {}
        asked = [self.nodes.get(name) or Name(node.span, name) for name in numbers]
        if isinstance(subject, Roll) and not set(subject.bands).isdisjoint(numbers):
            asked += [results[band] for band in subject.bands]
        if isinstance(subject, Chain):
            advice = f"Test how {subject.name} turns out: {joined([*subject.results, *subject.start], 'or')}."
            raise TrapError("dice that are written in the condition are not the chain's.", node.span, advice=advice)
        conditions.check_shared(self.scope, node, asked, results)

    def _condition(self, node: Node) -> Operand:
        """A lone name is the result, if there is one of that name."""
        value: Value
        if self.declared and isinstance(node, Name) and node.name in self.subject.results:
            value = self.declared(node.name)
        else:
            value = self.scope.value(node)
        return self.scope.binder.truth(value, node.span)

    def _number(self, name: str, words: list[str], *, may_be_word: bool) -> Operand:
        if name not in self.nodes:
            assert self.declared, "only a roll or a chain has results that are not written out here"
            return self.declared(name)
        node = self.nodes[name]
        if isinstance(self.subject, Expression) and self.subject.is_test:
            return self.scope.truth(node)
        if not may_be_word:
            return self.scope.number(node)
        code, spoken = self.scope.binder.coded(self.scope.value(node), node.span)
        words += spoken
        return code


def _written(subject: Subject) -> dict[str, Node]:
    if isinstance(subject, Expression):
        return dict(subject.contest) or dict.fromkeys(subject.results, subject.node)
    return {} if isinstance(subject, Mechanic) else dict(subject.definitions)

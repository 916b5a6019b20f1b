"""The stages of one roll, or of one step of a chain: what is seen before each choice, and its options."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NamedTuple

from probcalc import limits, usage
from probcalc.engine.bind.binder import Binder
from probcalc.engine.bind.scope import Definition, Scope
from probcalc.engine.bind.values import Notes, Value
from probcalc.engine.terms import branches, leaves, sums
from probcalc.engine.terms.arithmetic import multiply
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.term import Operand, Term
from probcalc.errors import ProbcalcError, Span
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Weights, certain
from probcalc.game.mdp import actions, observations
from probcalc.game.mdp.observations import Seen
from probcalc.game.mdp.visibility import Visibility
from probcalc.game.model.choices import Choice, OfDice
from probcalc.game.model.subjects import Chain, Mechanic
from probcalc.language.tree import Node

Facts = tuple[tuple[str, Seen], ...]
Opener = Callable[[Row, Callable[[Binder], Mapping[str, Definition]]], Scope]
"""Makes a scope for a state, in which some names have other meanings than the file gives them."""

_FORK_COST = 3


class Moment(NamedTuple):
    """A point within a roll or a step. It holds only what is still to be read."""

    stage: int = 0
    """How many choices have been made."""
    seen: Facts = ()
    chosen: Facts = ()


START = Moment()


class Fork(NamedTuple):
    label: Seen
    then: Moment


class Stages:
    def __init__(self, mechanic: Mechanic, visibility: Visibility, opener: Opener, *, by_habit: bool) -> None:
        self.choices = visibility.choices
        self.visibility = visibility
        self.opener = opener
        self.by_habit = by_habit
        self.state_names = list(mechanic.start) if isinstance(mechanic, Chain) else []
        self.noted: Notes = {}
        self.explaining: Callable[[], AbstractContextManager[None]] = nullcontext
        """Adds to an error how the run came to meet it."""
        self._live = [visibility.after(stage) for stage in range(len(self.choices) + 1)]
        self._live_once_seen = [names | self._live[stage + 1] for stage, names in enumerate(visibility.weighs)]
        self._looks: dict[Hashable, Weights[Facts]] = {}
        self._offers: dict[Hashable, list[actions.Offered]] = {}

    def rule_of(self, choice: Choice) -> Node | None:
        """What stands in for the best play, if anything does."""
        return choice.fixed or (choice.habit if self.by_habit else None)

    def observed(self, state: Row, moment: Moment) -> Weights[Moment]:
        """The chance of each moment, once the player has seen what comes before the next choice."""
        return self._sights(state, moment).map(partial(self._having_seen, moment))

    def _sights(self, state: Row, moment: Moment) -> Weights[Facts]:
        choice, stage = self.choices[moment.stage], moment.stage
        if not choice.sees:
            return certain(())
        key = self._key(state, moment, self.visibility.looks[stage] if self.visibility.is_whole else None)
        if key not in self._looks:
            with self.explaining():
                self._looks[key] = self._look(choice, state, moment)
        return self._looks[key]

    def _having_seen(self, moment: Moment, facts: Facts) -> Moment:
        live = self._live_once_seen[moment.stage]
        return self._kept(moment._replace(seen=moment.seen + facts), live) if facts else moment

    def _offered(self, state: Row, moment: Moment) -> list[actions.Offered]:
        choice, stage = self.choices[moment.stage], moment.stage
        key = self._key(state, moment, self.visibility.weighs[stage])
        if key not in self._offers:
            scope = self.opener(state, partial(_meanings, (*moment.chosen, *moment.seen)))
            facts = self._facts(state, moment, self.visibility.weighs[stage])
            self._offers[key] = actions.offered(choice, scope, self.rule_of(choice), facts=facts)
            self.noted |= scope.binder.noted
        return self._offers[key]

    def forks(self, state: Row, moment: Moment) -> list[Fork]:
        """The options of the next choice."""
        choice, stage = self.choices[moment.stage], moment.stage
        offered = self._offered(state, moment)
        limits.spend(len(offered) * _FORK_COST + len(moment.seen) + len(moment.chosen))
        live = self._live[stage + 1]
        then = self._kept(moment._replace(stage=stage + 1), live)
        if self.visibility.is_whole and choice.name not in live:
            return [Fork(label, then) for label, _ in offered]
        return [
            Fork(label, Moment(then.stage, then.seen, (*then.chosen, (choice.name, value)))) for label, value in offered
        ]

    def as_rolled(self, scope: Scope, pick: Callable[[Row, Moment, Sequence[Fork]], Fork]) -> None:
        """Give each choice of a roll its value in the scope: the option that is picked, as that scope's dice fall."""
        binder = scope.binder
        reached: dict[Moment, Operand] = {START: 1}
        for choice in self.choices:
            span = self._span(choice)
            onward: dict[Moment, list[Operand]] = {}
            picked: dict[Seen, list[Operand]] = {}
            for before, holds in reached.items():
                for facts in self._sights((), before).of:
                    tests = [observations.matches(binder, scope.lookup(name), seen, span) for name, seen in facts]
                    happens, moment = branches.every([holds, *tests]), self._having_seen(before, facts)
                    fork = pick((), moment, self.forks((), moment))
                    onward.setdefault(fork.then, []).append(happens)
                    picked.setdefault(dict(self._offered((), moment))[fork.label], []).append(happens)
            reached = {moment: branches.either(ways) for moment, ways in onward.items()}
            place = sums.add([multiply(at, branches.either(ways)) for at, ways in enumerate(picked.values())])
            values = [partial(observations.as_value, binder, value) for value in picked]
            scope.named[choice.name] = partial(_one_of, binder, place, values)

    def meanings(self, moment: Moment, binder: Binder) -> dict[str, Definition]:
        """What names stand for at this moment. What is seen only in part stays rolled: see `given_seen`."""
        for deck in dict.fromkeys(self.visibility.dealt.values()):
            hands = [seen for name, seen in moment.seen if self.visibility.dealt.get(name) == deck]
            observations.take_out(binder, deck, hands)
        settled = [fact for fact in moment.seen if self._is_settled(fact[0])]
        return _meanings((*moment.chosen, *settled), binder)

    def given_seen(self, moment: Moment, scope: Scope, work: Callable[[], Sequence[Operand]]) -> Sequence[Operand]:
        """Some terms of the scope, as they are once the player has seen all this."""
        binder = scope.binder
        hints = [fact for fact in moment.seen if not self._is_settled(fact[0])]
        if not hints:
            return work()
        span = self._span(self.choices[0])
        evidence = branches.every([observations.matches(binder, scope.lookup(name), x, span) for name, x in hints])
        terms = binder.guarded(lambda: evidence, work)
        binder.raise_failures()
        assert terms is not None, "what was seen can happen, so its failure has been raised"
        rows = self._joint(binder, [evidence, *terms], self.choices[0])
        kept = {row[1:]: weight for row, weight in rows.of.items() if row[0]}
        return leaves.tabled(Weights(kept, sum(kept.values())), binder.new_source())

    def _is_settled(self, name: str) -> bool:
        """Whether what was seen of it can simply stand in its place."""
        return self.visibility.is_whole or name in self.visibility.dealt

    def _key(self, state: Row, moment: Moment, read: Collection[str] | None) -> Hashable:
        """All that can make a difference to something that reads these names, or any."""
        if read is None:
            return state[: len(self.state_names)], moment
        return moment.stage, self._facts(state, moment, read)

    def _facts(self, state: Row, moment: Moment, read: Collection[str]) -> Facts:
        known = (*zip(self.state_names, state, strict=False), *moment.chosen, *moment.seen)
        return tuple([(name, value) for name, value in known if name in read])

    def _kept(self, moment: Moment, live: Collection[str]) -> Moment:
        if not self.visibility.is_whole:
            return moment
        seen = tuple([fact for fact in moment.seen if fact[0] in live])
        hidden = {name for name, _ in moment.seen}  # dice that were rolled again are now as they were seen
        return Moment(moment.stage, seen, tuple([f for f in moment.chosen if f[0] in live and f[0] not in hidden]))

    def _look(self, choice: Choice, state: Row, moment: Moment) -> Weights[Facts]:
        scope = self.opener(state, partial(self.meanings, moment))
        views: dict[str, observations.Observation] = {}

        def columns() -> list[Operand]:
            views.update({name: self._view(choice, scope, name) for name in choice.sees})
            return [column for view in views.values() for column in view.columns]

        def facts(row: Row) -> Facts:
            values = iter(row)
            return tuple((name, view.seen(tuple(next(values) for _ in view.columns))) for name, view in views.items())

        terms = self.given_seen(moment, scope, columns)
        scope.binder.raise_failures()
        self.noted |= scope.binder.noted
        rows = self._joint(scope.binder, terms, choice)
        if len(rows.of) > limits.scaled(limits.POINTS):
            advice = f"In {choice.place}, let the player see fewer dice, or {limits.raise_the_budget()}."
            raise limits.past("situations in which a player chooses", limits.scaled(limits.POINTS), advice)
        return rows.map(facts).reduced()

    def _view(self, choice: Choice, scope: Scope, name: str) -> observations.Observation:
        value, span = scope.lookup(name), self._span(choice)
        rerolled = [other for other in self.choices if isinstance(other.options, OfDice) and other.options.rerolls]
        for other in rerolled:
            if isinstance(other.options, OfDice) and other.options.pool == name and not observations.is_plain(value):
                advice = "Choose which to keep, and write out the dice or cards that join them."
                raise ProbcalcError(f"{name} is not plain dice, to be rolled again.", advice=advice, place=other.place)
        as_dice = name in self.visibility.as_dice
        return observations.view_of(scope.binder, value, span, as_dice=as_dice, parts=self.visibility.parts)

    def _span(self, choice: Choice) -> Span:
        text = ", ".join(choice.sees)
        return Span(text, f"{choice.place}.sees", 0, len(text))

    def _joint(self, binder: Binder, terms: Sequence[Operand], choice: Choice) -> Weights[Row]:
        try:
            return binder.solver.joint(terms) if terms else certain(())
        except NoExactRoute:
            advice = f"Limit it with min(...), or cut the explosions with {usage.option('depth', 3)}."
            cause = "what the player sees, or has a hint of, has endlessly many values."
            raise ProbcalcError(cause, advice=advice, place=choice.place) from None


def _one_of(binder: Binder, place: Operand, values: Sequence[Callable[[], Value]]) -> Value:
    return binder.cases(place, dict(enumerate(values))) if isinstance(place, Term) else values[int(place)]()


def _meanings(facts: Facts, binder: Binder) -> dict[str, Definition]:
    return {name: partial(observations.as_value, binder, seen) for name, seen in facts}

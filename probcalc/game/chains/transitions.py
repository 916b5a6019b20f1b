"""A chain's transitions: the values that one step gives the state, the end that those are, and the rewards."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from operator import mul
from typing import NamedTuple

from probcalc import limits, usage
from probcalc.engine.bind.binder import Binder, StillOpen
from probcalc.engine.bind.scope import Definition, Scope
from probcalc.engine.bind.values import Taken
from probcalc.engine.solve import conditioning
from probcalc.engine.terms import branches, comparisons, leaves
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.term import OPEN, Operand, Term, sources_of
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number, Weights, certain, from_chances, plain
from probcalc.game.chains.called_rolls import StepBinder
from probcalc.game.chains.open_state import OpenRule
from probcalc.game.chains.running_out import WayThere
from probcalc.game.mdp.model import BEFORE_THE_START, VALUES_LIMIT, Transition
from probcalc.game.mdp.stages import Moment, Stages
from probcalc.game.mdp.visibility import names_read_as_they_lie, rolled_inputs
from probcalc.game.model.subjects import Chain
from probcalc.game.rolls import results
from probcalc.game.rolls.binding import Given
from probcalc.game.rolls.with_choices import Meanings, stages_of

FIRST_REACH, REACH_GROWTH = 32, 4


class Rewards(NamedTuple):
    """The totals whose gains are wanted. An endless gain is exact up to `reach`, and has a stand-in past it."""

    totals: tuple[str, ...] = ()
    reach: int = FIRST_REACH


NO_REWARDS = Rewards()
Settled = Mapping[Term, Number] | None


class ChainProcess:
    """One chain with one set of inputs. Each transition is worked out once, whatever the horizon or the policy."""

    def __init__(self, binding: StepBinder, start: Weights[Row] | None = None) -> None:
        """A `start` takes the place of the chain's own."""
        self.binding, self.start = binding, start
        self.chain = chain = binding.chain
        self.inputs = binding.inputs
        self.names: Sequence[str] = list(chain.start)
        self.noted = binding.noted
        self.endless: set[str] = set()
        """The names that can have any of endlessly many values when the chain ends."""
        self.with_stand_ins: set[Rewards] = set()
        self.arrivals: dict[Row, Transition] = {}
        """For each state that has been met, the transition to it, which says what end it is."""
        self._rules: dict[Hashable, OpenRule] = {}
        self._known: dict[Hashable, dict[Row, Weights[Transition]]] = {}
        self.ends = OpenRule(len(self.names), self._ends_at)
        _check_rolled_once(chain, self.inputs)
        self._way_there = WayThere(self)
        self.stages: Stages | None = None
        if chain.choices:
            last = [*chain.next.values(), *chain.totals.values(), *chain.conditions(), *binding.decks.last]
            self.stages = stages_of(binding.game, chain, self.inputs, last=last, opener=self._opened)
            self.stages.noted = self.noted
            self.stages.explaining = self._way_there.explaining
            binding.read |= self.stages.visibility.parts

    def transitions(
        self, moment: Moment, states: Sequence[Row], rewards: Rewards = NO_REWARDS
    ) -> list[Weights[Transition]]:
        rule, known = self.rule(moment, rewards.totals), self._known.setdefault((moment, rewards), {})
        new = [state for state in dict.fromkeys(states) if state not in known]
        found = [None] * len(new) if moment == BEFORE_THE_START else rule.at(new)
        self._arrive([row[: len(self.names)] for rows in found if rows for row in rows.of])
        for state, rows in zip(new, found, strict=True):
            known[state] = self._as_transitions(rows) if rows else self._of_one_state(moment, state, rewards)
        return [known[state] for state in states]

    def mean_gains(self, moment: Moment, states: Sequence[Row], rates: Mapping[str, Number]) -> list[Fraction]:
        """For each state, the mean of what the rest of a step adds to some totals, each of which has a rate."""
        rewards, size = Rewards(tuple(rates)), len(self.names)
        means = []
        for state, rows in zip(states, self.rule(moment, rewards.totals).at(states), strict=True):
            rows = rows or self.transitions(moment, [state], rewards)[0].map(lambda to: to.state + to.rewards)
            gained = sum([weight * sum(map(mul, rates.values(), row[size:])) for row, weight in rows.of.items()])
            means.append(Fraction(gained, rows.total))
        return means

    def rule(self, moment: Moment, totals: tuple[str, ...]) -> OpenRule:
        """The rest of a step from this moment, for any state."""
        if (moment, totals) not in self._rules:
            self._rules[moment, totals] = OpenRule(len(self.names), partial(self.step, moment, totals))
        return self._rules[moment, totals]

    def step(
        self, moment: Moment, totals: Sequence[str], state: Sequence[Operand], settled: Settled = None
    ) -> tuple[Binder, list[Operand]]:
        """The terms of the state after a step, and then of what it adds to each of these totals."""
        binder = self.binding.binder()
        binder.settled = settled
        values: Sequence[Operand]
        if moment == BEFORE_THE_START and self.start:
            values = [*leaves.tabled(self.start, binder.new_source()), *(0 for _ in totals)]
        elif moment == BEFORE_THE_START:
            values = [*self.binding.decks.start(self.binding.scope(binder, self.inputs, {})), *(0 for _ in totals)]
        elif self.stages is None:
            values = self._values(self._scope(binder, state, {}), state, totals)
        else:
            if not self.stages.visibility.is_whole and any(map(sources_of, state)):
                raise StillOpen
            scope = self._scope(binder, state, self.stages.meanings(moment, binder))
            values = self.stages.given_seen(moment, scope, partial(self._values, scope, state, totals))
        binder.failures = {failure: None for failure in binder.failures if not isinstance(failure[1], Taken)}
        self.noted |= binder.noted
        return binder, list(values)

    def end_tests(self, binder: Binder, state: Sequence[Operand]) -> list[Operand]:
        scope = self._scope(binder, state, {})
        return [scope.truth(node) for node in self.chain.ends.values()]

    def end_of(self, state: Row) -> Hashable:
        self._arrive([state])
        return self.arrivals[state].end

    def keeps_growing(self, name: str, limit_name: str, limit: int) -> LimitError:
        fault = f"In {self.chain.place}, the state '{name}' keeps growing."
        fix = (
            "Limit it with min(...) or max(...), make it one of the chain's totals, "
            f"ask about one result within fewer steps, or {limits.raise_the_budget()}."
        )
        return limits.past(limit_name, limits.scaled(limit), f"{fault} {fix}")

    def _scope(self, binder: Binder, state: Sequence[Operand], meanings: Mapping[str, Definition]) -> Scope:
        known: Given = {**self.inputs, **dict(zip(self.names, state, strict=False))}
        scope = self.binding.scope(binder, known, self.chain.lets)
        scope.named |= meanings
        self.binding.decks.lay_out(scope, state)
        return scope

    def _opened(self, state: Row, meanings: Callable[[Binder], Meanings]) -> Scope:
        binder = self.binding.binder()
        return self._scope(binder, state, meanings(binder))

    def _values(self, scope: Scope, state: Sequence[Operand], totals: Sequence[str]) -> list[Operand]:
        chain = self.chain
        for name in chain.outright:
            if isinstance(part := scope.number(chain.lets[name]), Term):
                raise StillOpen(part)
        results.heed(chain, [scope])
        before = zip(self.binding.decks.own_state, state, strict=False)
        values = [scope.number(chain.next[name]) if name in chain.next else value for name, value in before]
        gains = [scope.number(chain.totals[name]) for name in totals]
        return [*values, *self.binding.decks.after_the_step(scope, totals), *gains]

    def _ends_at(self, state: Sequence[Operand], settled: Settled = None) -> tuple[Binder, list[Operand]]:
        binder = self.binding.binder()
        binder.settled = settled
        tests = self.end_tests(binder, state)
        for node, test in zip(self.chain.ends.values(), tests, strict=True):
            if sources_of(test) & ~OPEN:
                advice = "Keep this roll in the state first."
                raise ProbcalcError("an end depends on the state alone.", node.span, advice=advice)
        self.noted |= binder.noted
        return binder, tests

    def _first_end(self, tests: Sequence[Operand]) -> str | None:
        return list(self.chain.ends)[tests.index(1)] if 1 in tests else None

    def _arrive(self, states: Sequence[Row]) -> None:
        """Add these to the `arrivals`. They are taken together, since a column of states costs little more than one."""
        new = [state for state in dict.fromkeys(states) if state not in self.arrivals]
        for state, found in zip(new, self.ends.at(new), strict=True):
            tests = next(iter(found.of)) if found else self._ends_at(state)[1]
            self.arrivals[state] = Transition(state, self._first_end(tests))

    def _as_transitions(self, rows: Weights[Row]) -> Weights[Transition]:
        size, known = len(self.names), self.arrivals
        found = [known.get(row) or Transition(row[:size], known[row[:size]].end, row[size:]) for row in rows.of]
        return Weights(dict(zip(found, rows.of.values(), strict=True)), rows.total).reduced()

    def _of_one_state(self, moment: Moment, state: Row, rewards: Rewards) -> Weights[Transition]:
        """The transitions from a state that cannot share its binding with others."""
        with self._way_there.explaining():
            binder, values = self.step(moment, rewards.totals, state)
            binder.raise_failures()
        try:
            rows = binder.solver.joint(values)
        except NoExactRoute:
            return self._of_endless_dice(binder, values, rewards)
        self._arrive([row[: len(self.names)] for row in rows.of])
        return self._as_transitions(rows)

    def _of_endless_dice(self, binder: Binder, values: list[Operand], rewards: Rewards) -> Weights[Transition]:
        size, gains = len(self.names), values[len(self.names) :]
        tests = self.end_tests(binder, values[:size])
        columns = [*self._held(values[:size], tests), *(_clamped(gain, rewards.reach) for gain in gains), *tests]
        rows = self._joint(columns)
        chances: dict[Transition, Fraction] = {}
        for row, weight in rows.of.items():
            ways: Weights[Row] = certain(())
            for gain, cut in zip(gains, row[size:], strict=False):
                happens = branches.every([comparisons.equals(x, value) for x, value in zip(columns, row, strict=True)])
                ways = ways.join(self._gain(gain, cut, happens, rewards), lambda before, last: (*before, last))
            for gained, share in ways.of.items():
                transition = Transition(row[:size], self._first_end(row[len(values) :]), gained)
                chances[transition] = chances.get(transition, 0) + Fraction(weight * share, rows.total * ways.total)
        return from_chances(chances)

    def _held(self, values: list[Operand], tests: list[Operand]) -> list[Operand]:
        """The values, with each endless one held between two edges.

        An endless roll may move the state, as long as all but finitely many of its results end the chain.
        """
        endless = [place for place, value in enumerate(values) if isinstance(value, Term) and not value.finite]
        reach = FIRST_REACH
        while True:
            held = [_clamped(value, reach) for value in values]
            rows = [(1 in row[: len(tests)], row[len(tests) :]) for row in self._joint([*tests, *held]).of]
            at_edge = [(ends, place) for ends, state in rows for place in endless if not -reach < state[place] < reach]
            growing = [self.names[place] for ends, place in at_edge if not ends]
            if not growing:
                self.endless |= {self.names[place] for _, place in at_edge}
                return held
            if reach > limits.scaled(limits.STATE_VALUES):
                raise self.keeps_growing(growing[0], VALUES_LIMIT, limits.STATE_VALUES)
            reach *= REACH_GROWTH

    def _gain(self, gain: Operand, cut: Number, happens: Operand, rewards: Rewards) -> Weights[Number]:
        if not isinstance(gain, Term) or gain.finite or -rewards.reach < cut < rewards.reach:
            return certain(cut)
        self.with_stand_ins.add(rewards)
        solver = self.binding.solver
        mean, variance = conditioning.mean(solver, gain, happens), conditioning.variance(solver, gain, happens)
        if not (isinstance(mean, Fraction) and isinstance(variance, Fraction)):
            raise self._not_exact("a total")
        return stand_in(cut, mean - cut, variance + (mean - cut) ** 2)

    def _joint(self, values: Sequence[Operand]) -> Weights[Row]:
        try:
            return self.binding.solver.joint(values)
        except NoExactRoute:
            raise self._not_exact("a step") from None

    def _not_exact(self, part: str) -> ProbcalcError:
        cause = f"{part} of this chain has no exact answer while dice explode without limit."
        return ProbcalcError(cause, advice=f"Cut them with {usage.option('depth', 9)}.", place=self.chain.place)


def _clamped(x: Operand, reach: int) -> Operand:
    """An endless value, held within so much of 0."""
    if not isinstance(x, Term) or x.finite:
        return x
    return branches.extreme([branches.extreme([x, -reach], highest=True), reach], highest=False)


def stand_in(base: Number, mean: Fraction, square: Fraction) -> Weights[Number]:
    """At most two values, whose distance from `base` has this mean and mean square.

    Unless that distance can have either sign, both lie on its side of `base`.
    """
    if not square:
        return certain(base)
    if not mean:
        return from_chances({base - 1: square / (1 + square), plain(base + square): 1 / (1 + square)})
    return from_chances({base: 1 - mean**2 / square, plain(base + square / mean): mean**2 / square})


def rolled_on_the_way(chain: Chain, inputs: Given) -> tuple[list[str], list[str]]:
    """The rolled inputs that the start reads, and those that the steps do."""
    rolled = rolled_inputs(chain, inputs)
    if not rolled:
        return [], []
    of_a_step = [*chain.next.values(), *chain.totals.values(), *chain.reshuffle.values()]
    of_a_step += [node for choice in chain.choices for node in choice.nodes()]
    seen = [name for choice in chain.choices for name in choice.sees]
    of_a_step += [chain.lets[name] for name in seen if name in chain.lets]
    at_start = names_read_as_they_lie(chain.start.values(), {})
    in_steps = names_read_as_they_lie(of_a_step, chain.lets).union(seen) - chain.start.keys()
    return [name for name in rolled if name in at_start], [name for name in rolled if name in in_steps]


def _check_rolled_once(chain: Chain, inputs: Given) -> None:
    at_start, in_steps = rolled_on_the_way(chain, inputs)
    for name in at_start:
        if name in in_steps:
            advice = (
                f'For one roll, keep it in the state, as in start.first_{name} = "{name}", and read that in the steps. '
                f"For a new roll in each step, write fresh({name}) in start."
            )
            cause = f"both the start and the steps read {name}, which is rolled. Is that one roll, or several?"
            raise ProbcalcError(cause, advice=advice, place=chain.place)

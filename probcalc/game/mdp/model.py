"""The one sparse model: nodes, for each node its actions, and for each action its successors with their chances.

A node is a state and a moment within a step. A chain with no choice has one node for each state, and one action
there. A roll with choices is a chain of one step. Nodes are numbered as they are found, breadth first.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import prod
from typing import NamedTuple, Protocol

from probcalc import limits
from probcalc.engine.terms.leaves import Row
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.weights import Number, Weights, certain
from probcalc.game.mdp.stages import START, Moment, Stages
from probcalc.records import record

BEFORE_THE_START = Moment(stage=-1)
"""The start may itself be rolled, so it takes a transition to get there."""
VALUES_LIMIT = "values of one name in a chain"
_FEW_STATES = 500
"""So many are explored even where fewer would do, which is most often the whole chain."""
NODE_SIZE = 10
"""A node is as much work for fractions as so many transitions."""
_FIRST_LOOK = 4_000


class LooksLarge(Exception):
    """A model has outgrown the size that it is held to, or seems sure to."""


class Transition(NamedTuple):
    state: Row
    end: Hashable
    """None if the run goes on."""
    rewards: Row = ()


class Process(Protocol):
    """What a model is built from."""

    @property
    def stages(self) -> Stages | None:
        """The stages of its choices, if it has any."""

    @property
    def names(self) -> Sequence[str]:
        """The names of the state."""

    def transitions(self, moment: Moment, states: Sequence[Row]) -> list[Weights[Transition]]:
        """Where the rest of a step leads from each state, once all its choices have come out as the moment says."""

    def keeps_growing(self, name: str, limit_name: str, limit: int) -> LimitError:
        """The refusal of a state that takes too many values."""


class NodeLabel(NamedTuple):
    """What a node stands for. Under a horizon, the state has the steps that are left as its last value."""

    state: Row
    moment: Moment = START
    has_observed: bool = True
    end: Hashable = None


@record(eq=False)
class Move:
    """An action: the chance of each successor."""

    successors: Weights[int]
    finishes: tuple[Row, Moment] | None = None
    """If it completes a step, the state and the moment from which it does."""


class Model:
    """With a `horizon`, a run stops after so many steps, unless it `goes_on` with 0 steps left."""

    def __init__(self, process: Process, horizon: int | None = None, *, goes_on: bool = False) -> None:
        check_steps(horizon)
        self.process = process
        self.horizon = horizon
        self.goes_on = goes_on
        self.nodes = [NodeLabel((), BEFORE_THE_START)]
        self.actions: list[Sequence[Move]] = []
        """For each node that has been explored, which are the first so many. A final node has none."""
        self.has_decisions = False
        """Whether some node has several actions."""
        self.transitions = 0
        self._held_to: tuple[int, bool] | None = None
        self._numbers: dict[NodeLabel, int] = {}
        self._arrivals: dict[Row, dict[Transition, int]] = {}
        """For each number of steps left, the node that a transition leads to."""
        self._steps_to = [-1]
        self._states = 0
        self._values: list[set[Number]] = [set() for _ in process.names]

    @property
    def is_explored(self) -> bool:
        return len(self.actions) == len(self.nodes)

    @property
    def size(self) -> int:
        return self.transitions + NODE_SIZE * len(self.nodes)

    @contextmanager
    def held_to(self, size: int, *, trusts_looks: bool) -> Iterator[None]:
        """Inside this, exploring stops short of this size. If it `trusts_looks`, it stops early where it seems vain."""
        before, self._held_to = self._held_to, (limits.scaled(size), trusts_looks)
        try:
            yield
        finally:
            self._held_to = before

    def is_final(self, node: int) -> bool:
        label = self.nodes[node]
        is_out_of_steps = self.horizon is not None and not self.goes_on and label.state[-1:] == (0,)
        return label.end is not None or is_out_of_steps

    def number(self, label: NodeLabel) -> int | None:
        return self._numbers.get(label)

    def values_where(self, place: int, known: Mapping[int, Number]) -> set[Number]:
        """The values at one place of the state, among the states found so far that have these at other places."""
        limits.spend(len(self.nodes) // 2)
        return {state[place] for state, *_ in self.nodes[1:] if all(state[at] == x for at, x in known.items())}

    def explore(self, within: int | None = None, *, until_a_decision: bool = False) -> None:
        """Find the actions of all that can be reached in so many steps, or in any number.

        It looks further ahead, for the questions that are likely to follow. A fault that lies there is left for them.
        """
        check_steps(within)
        if self._is_explored_within(within):
            return
        wanted = max(_FEW_STATES, 2 * self._states)
        enough: tuple[int, int] | None = None  # the nodes explored and known, at the last step that covers `within`
        while not (self.is_explored or (until_a_decision and self.has_decisions)):
            explored, known = len(self.actions), len(self.nodes)
            is_between_steps = self._steps_to[explored] > self._steps_to[explored - 1]
            if is_between_steps and self._is_explored_within(within):
                enough = explored, known
                if self._states >= wanted:
                    return
            self._check_looks(within)
            try:
                size = self.size
                self.actions += self._actions_of(range(explored, known))
                limits.spend(self.size - size)
            except BaseException as error:  # a limit may stop it, and a later question may go on from here
                if enough and isinstance(error, ProbcalcError) and not isinstance(error, LimitError):
                    self._forget_from(*enough)
                    return
                self._forget_from(explored, known)
                raise

    def arrival(self, transition: Transition, before: Row) -> int:
        """The node that a transition from the state `before` leads to."""
        return self._arrivals[self._clock_after(before)][Transition(transition.state, transition.end)]

    def _check_looks(self, within: int | None) -> None:
        """What counts down from its start mostly comes to each value, with at least half of the other names' values."""
        if self._held_to is None or self.size < _FIRST_LOOK:
            return
        most, trusts_looks = self._held_to
        nodes = len(self.nodes)
        if trusts_looks and within is None:
            nodes = max(nodes, prod([int(max(values)) for values in self._values if len(values) > 1]) // 2)
        if nodes * (NODE_SIZE + self.transitions // len(self.actions)) > most:
            raise LooksLarge

    def _is_explored_within(self, within: int | None) -> bool:
        return self.is_explored or (within is not None and self._steps_to[len(self.actions)] >= within)

    def _actions_of(self, wave: range) -> list[Sequence[Move]]:
        """The nodes of a wave are equally far from the start. Those that share a moment are worked out together."""
        stages, steps = self.process.stages, self._steps_to[wave[0]]
        running = [node for node in wave if not self.is_final(node)]
        self._check_size(running)
        found: dict[int, Sequence[Move]] = {}
        options: dict[int, list[tuple[Row, Moment]]] = {}
        for node in running:
            state, moment, has_observed, _ = self.nodes[node]
            if stages is None or node == 0:
                options[node] = [(state, moment)]
            elif has_observed:
                options[node] = [(state, fork.then) for fork in stages.forks(state, moment)]
            else:
                seen = stages.observed(state, moment)
                found[node] = [Move(seen.renamed([self._node(NodeLabel(state, then), steps) for then in seen.of]))]
        moves = self._moves(dict.fromkeys(option for own in options.values() for option in own), steps)
        found |= {node: [moves[option] for option in own] for node, own in options.items()}
        self.has_decisions |= any(len(own) > 1 for own in options.values())
        return [found.get(node, ()) for node in wave]

    def _moves(self, options: Iterable[tuple[Row, Moment]], steps: int) -> dict[tuple[Row, Moment], Move]:
        """What follows each option: the next choice, or else the rest of the step."""
        stages, size = self.process.stages, len(self.process.names)
        moves, finishing = {}, dict[Moment, list[Row]]()
        for state, moment in options:
            if stages and 0 <= moment.stage < len(stages.choices):
                moves[state, moment] = Move(certain(self._node(self._before_choice(state, moment), steps)))
            else:
                finishing.setdefault(moment, []).append(state)
        rests: dict[tuple[Row, Moment], Weights[Transition]] = {}
        for moment, states in finishing.items():
            found = self.process.transitions(moment, [state[:size] for state in states])
            rests.update(zip([(state, moment) for state in states], found, strict=True))
        for option in options:
            if option in rests:
                moves[option] = Move(self._successors(rests[option], self._clock_after(option[0]), steps + 1), option)
        return moves

    def _successors(self, transitions: Weights[Transition], clock: Row, steps: int) -> Weights[int]:
        self.transitions += len(transitions.of)
        arrivals = self._arrivals.setdefault(clock, {})
        for transition in transitions.of:
            if transition not in arrivals:
                state, end, _ = transition
                label = self._before_choice(state + clock, START) if end is None else NodeLabel(state, end=end)
                arrivals[transition] = self._node(label, steps)
        return Weights({arrivals[to]: weight for to, weight in transitions.of.items()}, transitions.total)

    def _clock_after(self, state: Row) -> Row:
        if self.horizon is None:
            return ()
        return (max(state[-1] - 1, 0),) if state else (self.horizon,)

    def _before_choice(self, state: Row, moment: Moment) -> NodeLabel:
        stages = self.process.stages
        return NodeLabel(state, moment, has_observed=not (stages and stages.choices[moment.stage].sees))

    def _node(self, label: NodeLabel, steps: int) -> int:
        node = self._numbers.setdefault(label, len(self.nodes))
        if node == len(self.nodes):
            self.nodes.append(label)
            self._steps_to.append(steps)
            if self.has_decisions and node > limits.scaled(limits.POINTS):
                raise self._too_many_decisions()
        return node

    def _forget_from(self, explored: int, node: int) -> None:
        del self.actions[explored:], self.nodes[node:], self._steps_to[node:]
        self._numbers = {label: number for label, number in self._numbers.items() if number < node}
        for clock, arrivals in self._arrivals.items():
            self._arrivals[clock] = {transition: number for transition, number in arrivals.items() if number < node}

    def _check_size(self, nodes: Sequence[int]) -> None:
        """Refuse the wave if these nodes take the state past a limit."""
        states = {self.nodes[node].state for node in nodes if node and self.nodes[node].moment == START}
        self._states += len(states)
        for values, column in zip(self._values, zip(*states, strict=True), strict=False):
            values.update(column)
        sizes = dict(zip(self.process.names, map(len, self._values), strict=True))
        widest = max(sizes, key=sizes.__getitem__, default="")
        if self._states > limits.scaled(limits.STATES) and not self.has_decisions:
            raise self.process.keeps_growing(widest, "situations to work out in fractions", limits.STATES)
        if sizes.get(widest, 0) > limits.scaled(limits.STATE_VALUES):
            raise self.process.keeps_growing(widest, VALUES_LIMIT, limits.STATE_VALUES)

    def _too_many_decisions(self) -> LimitError:
        assert self.process.stages is not None, "only a choice makes a decision"
        values: dict[str, set[object]] = {}
        for state, moment, *_ in self.nodes:
            for name, value in (*zip(self.process.names, state, strict=False), *moment.seen, *moment.chosen):
                values.setdefault(name, set()).add(value)
        widest = max(values, key=lambda name: len(values[name]))
        advice = (
            f"In {self.process.stages.choices[self.nodes[-1].moment.stage].place}, '{widest}' has the most values, "
            f"{len(values[widest]):,} so far. Limit it with min(...), or {limits.raise_the_budget()}."
        )
        return limits.past("situations in which a player chooses", limits.scaled(limits.POINTS), advice)


def by_moment(moves: Iterable[Move]) -> dict[Moment, dict[Move, Row]]:
    """Those of the actions that complete a step, each with its state, by the moment from which it does."""
    found: dict[Moment, dict[Move, Row]] = {}
    for move in moves:
        if move.finishes:
            state, moment = move.finishes
            found.setdefault(moment, {})[move] = state
    return found


def check_steps(steps: int | None) -> None:
    if steps is not None and steps > limits.scaled(limits.STEPS):
        raise limits.past("steps", limits.scaled(limits.STEPS), "Leave out within to ask about ever ending.")

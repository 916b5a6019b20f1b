"""The Markov chain that a model leaves under one policy. Every figure of an answer is measured on it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property

from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.term import Edge
from probcalc.exact import markov
from probcalc.exact.weights import Number, Weights, mixture
from probcalc.game.chains.moments import CHANCE, Layer, Measurement, Moments, ProductChain, Stop, Tracking
from probcalc.game.chains.transitions import NO_REWARDS, ChainProcess, Rewards
from probcalc.game.mdp.model import Model, Move, by_moment
from probcalc.game.mdp.policy import Picker, last_moves


class MarkovChain(ABC):
    """What can be measured. A back end gives the figures in its own kind of number."""

    process: ChainProcess
    has_decisions: bool
    """Whether it follows a best policy."""
    has_clock: bool
    """Whether that policy is the best only within one number of steps."""

    @abstractmethod
    def moments(self, tracking: Tracking, within: int | None, steps_cap: Edge = 0) -> Measurement:
        """Where the runs stand after so many steps or, with None, in the end."""

    @abstractmethod
    def mean_steps(self) -> Measurement:
        """As `moments`, for a question that reads nothing but the mean of the steps."""

    @abstractmethod
    def values_of(self, name: str, within: int | None) -> Collection[Number]:
        """Values whose range takes in all that a name of the state can come to."""

    @abstractmethod
    def gains(self, rewards: Rewards, within: int | None) -> Collection[Number]:
        """Values whose range takes in all that one step can add to some totals."""

    @abstractmethod
    def ends_reached(self) -> Collection[object]:
        """The ends that have any chance at all."""

    @abstractmethod
    def may_never_end(self) -> bool:
        """Whether a run has any chance at all of never ending."""

    @abstractmethod
    def states(self) -> int:
        """How many states a run can come to. That bounds the order of a recurrence for the chance of an end."""

    def transitions(self) -> markov.Transitions[int]:
        """For each node that is not final, where one step leads. Empty unless all of that is at hand in fractions."""
        return {}


class ExactChain(MarkovChain):
    """A Markov chain that is measured in fractions. The model is explored only as far as it is asked about."""

    def __init__(self, process: ChainProcess, model: Model, pick: Picker | None = None) -> None:
        self.process = process
        self.model = model
        self.pick = pick or (lambda _: 0)
        self.has_decisions = pick is not None
        self.has_clock = model.horizon is not None
        self._last_moves: dict[int, Weights[Move]] = {}
        """For each node that a run can come to between steps, and that has been explored."""
        self._reached = {0}
        self._explored = 0
        self._steps: dict[Rewards, dict[int, Weights[tuple[int, Row]]]] = {}
        self._products: dict[Tracking, ProductChain] = {}
        self._in_the_end: dict[tuple[Tracking, Edge], Moments] = {}

    def moments(self, tracking: Tracking, within: int | None, steps_cap: Edge = 0) -> Measurement:
        steps = self._covered(within, tracking.rewards)
        if tracking not in self._products:
            self._products[tracking] = ProductChain(self.model, steps, tracking)
        if within is not None:
            return Measurement(self._products[tracking].after(within))
        if (tracking, steps_cap) not in self._in_the_end:
            self._in_the_end[tracking, steps_cap] = self._products[tracking].in_the_end(steps_cap, self._stuck)
        return Measurement(self._in_the_end[tracking, steps_cap])

    def mean_steps(self) -> Measurement:
        """The mean steps come with the chance of each end, from the same elimination."""
        if self.may_never_end():
            return Measurement({(Stop(None, None, (0,)), CHANCE): Fraction(1)})
        self.moments(Tracking(), None)
        stop, mean = Stop(None, (), (0,)), self._products[Tracking()].mean_steps
        return Measurement({(stop, CHANCE): Fraction(1), (stop, Layer(0, 1)): mean or Fraction(0)})

    def values_of(self, name: str, within: int | None) -> Collection[Number]:
        self._covered(within)
        place = self.process.names.index(name)
        return {self.model.nodes[node].state[place] for node in self._reached if node}

    def gains(self, rewards: Rewards, within: int | None) -> Collection[Number]:
        return {gain for step in self._covered(within, rewards).values() for _, gains in step.of for gain in gains}

    def ends_reached(self) -> Collection[object]:
        self._covered(None)
        return {self.model.nodes[node].end for node in self._reached} - {None}

    def may_never_end(self) -> bool:
        return bool(self._stuck)

    def states(self) -> int:
        return len(self._covered(None))

    def work_to_follow(self, steps: int) -> int:
        """Roughly, for the part of the model that has been explored. The fractions grow longer with each step."""
        bits = steps * max([step.bits for step in self._steps.get(NO_REWARDS, {}).values()], default=0)
        return steps * (self.model.transitions * (1 + bits // 1_000) // 4 + bits**2 // 20_000)

    def transitions(self) -> markov.Transitions[int]:
        steps = self._steps.get(NO_REWARDS, {}) if self.model.is_explored else {}
        return {node: step.map(lambda to: to[0]) for node, step in steps.items()}

    @cached_property
    def _stuck(self) -> set[int]:
        """The nodes from which no end can be reached."""
        steps = self._covered(None)
        predecessors: dict[int, list[int]] = {}
        for node, step in steps.items():
            for to, _ in step.of:
                predecessors.setdefault(to, []).append(node)
        can_end = {node for node in self._reached if self.model.nodes[node].end is not None}
        waiting = list(can_end)
        while waiting:
            new = set(predecessors.get(waiting.pop(), ())) - can_end
            can_end |= new
            waiting += new
        return steps.keys() - can_end

    def _covered(self, within: int | None, rewards: Rewards = NO_REWARDS) -> dict[int, Weights[tuple[int, Row]]]:
        """Where a step leads, and what it adds, from each node that can be reached in so many."""
        model, steps = self.model, self._steps.setdefault(rewards, {})
        model.explore(within)
        if steps and len(steps) == len(self._last_moves) and self._explored == len(model.actions):
            return steps
        waiting = [node for node in self._reached if node not in self._last_moves]
        while waiting:
            node = waiting.pop()
            if node < len(model.actions) and model.actions[node]:
                moves = self._last_moves[node] = last_moves(model, node, self.pick)
                new = {to for move in moves.of for to in move.successors.of} - self._reached
                self._reached |= new
                waiting += new
        self._explored = len(model.actions)
        nodes = [node for node in self._last_moves if node not in steps]
        rewarded = self._with_rewards([move for node in nodes for move in self._last_moves[node].of], rewards)
        for node in nodes:
            parts = [(weight, rewarded[move]) for move, weight in self._last_moves[node].of.items()]
            steps[node] = parts[0][1] if len(parts) == 1 else mixture(parts).reduced()
        return steps

    def _with_rewards(self, moves: Sequence[Move], rewards: Rewards) -> dict[Move, Weights[tuple[int, Row]]]:
        """For actions that complete a step, the joint distribution of the successor and of what some totals gain."""
        if not rewards.totals:
            return {move: move.successors.map(lambda node: (node, ())) for move in moves}
        found = {}
        for moment, own in by_moment(moves).items():
            states = [state[: len(self.process.names)] for state in own.values()]
            for (move, state), step in zip(own.items(), self.process.transitions(moment, states, rewards), strict=True):
                found[move] = step.renamed([(self.model.arrival(to, state), to.rewards) for to in step.of])
        return found

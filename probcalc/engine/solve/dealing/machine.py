"""The state that follows a deal, and how each level of the deal moves it.

A state is a shape and the accumulators' running values. The shape is what the steps remember. There are few
shapes, so what a number of dice does to each is worked out once.
"""

from collections.abc import Callable, Sequence
from math import inf
from operator import add
from typing import NamedTuple

from probcalc import limits
from probcalc.engine.solve.dealing.plan import DealPlan, Role
from probcalc.engine.solve.dealing.steps import DealTurn, Memory
from probcalc.engine.solve.dealing.tallies import Bag
from probcalc.engine.solve.folding import IDENTITY
from probcalc.engine.terms import dice
from probcalc.engine.terms.dice import RolledDie
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.reads import Fold
from probcalc.engine.terms.term import Edge, Operand
from probcalc.exact.weights import Number, plain
from probcalc.records import record

_STREAM_COST = 12


class DealLevel(NamedTuple):
    """One outcome of the deal. Levels sort by value, and those of one value are taken together.

    It stands for `times` dice that show `rolled` and have this role or, with no role, for the guess `times`
    of the operation at `guesser`.
    """

    value: Edge
    rolled: RolledDie
    role: Role
    times: int = 1
    guesser: int = -1
    hands: tuple[Role, ...] = ()
    """For a card, the role of each hand that its deck is dealt into. Its count is then one for each hand."""
    shuffle: int = 0


NOTHING = DealLevel(-inf, dice.bare(0), (), 0)
"""The level of a die that is in no pool, and of the guess that a pool is empty."""


def dice_of(levels: Sequence[DealLevel]) -> list[RolledDie]:
    return [level.rolled for level in levels if level.guesser < 0 and level != NOTHING]


class DealShape(NamedTuple):
    memories: tuple[Memory, ...]
    waiting: tuple[tuple[tuple[RolledDie, Role, int], int], ...] = ()
    """What has been dealt at earlier levels of this value."""


Count = int | tuple[int, ...]
Effect = tuple[int, Callable[[Edge, Edge], Edge], Edge]
"""The place of an accumulator, how to change it, and by what."""
Move = tuple[int, tuple[Effect, ...]]
State = tuple[int, tuple[Edge, ...]]


@record(eq=False)
class Blueprint:
    """All that a machine needs to know before the direction of the deal is chosen."""

    plan: DealPlan
    levels: Sequence[DealLevel]
    enough: Callable[[RolledDie, Role], Edge]
    """Past how many like dice with a role more make no difference."""


class Machine:
    def __init__(self, blueprint: Blueprint, *, descending: bool, ranks: range | None = None) -> None:
        """`ranks` are those that the deal shows, if it passes over the others."""
        plan, levels = blueprint.plan, blueprint.levels
        self.enough = blueprint.enough
        self.settled: set[int] = set()
        """The shapes in which no die can move an accumulator any more."""
        self.plan = plan
        self.levels = levels
        self.descending = descending
        self.streams = plan.streams(ranks, descending=descending)
        shown = dice_of(levels)
        checks = plan.checks(shown[::-1] if descending else shown)
        first_check = len(plan.places)
        self.awaited = {*plan.fed, *range(first_check, first_check + len(checks))}
        """The places that must be finished for a shape to be settled."""
        self.streams += checks
        self.guesses = bool(plan.far_ends(descending=descending))
        self.shapes = [DealShape(tuple([stream.step.start for stream in self.streams]))]
        self.numbers = {self.shapes[0]: 0}
        self.moves: dict[tuple[int, int, Count], Move | None] = {}
        self.amounts: dict[tuple[Operand, RolledDie], Number] = {}
        self.start: State = 0, tuple([IDENTITY[each.fold] + each.start for each in plan.accumulators])

    def opened(self, numbers: Sequence[int]) -> State:
        """The state at the start, with a guess at each of the plan's `numbers`."""
        memories = self.shapes[0].memories[: len(self.plan.operations)]
        owed = [(guess - accumulator.start, 0) for guess, accumulator in zip(numbers, self.plan.numbers, strict=True)]
        return self._number(DealShape((*memories, *owed))), self.start[1]

    def advance(self, state: State, level: int, count: Count) -> State | None:
        """The state after `count` dice fall at this level. None if a guess has proved wrong."""
        shape, totals = state
        try:
            move = self.moves[shape, level, count]
        except KeyError:
            move = self.moves[shape, level, count] = self._move(self.shapes[shape], level, count)
        if move is None:
            return None
        shape, effects = move
        if not effects:
            return shape, totals
        changed = list(totals)
        for place, change, amount in effects:
            changed[place] = change(changed[place], amount)
        return shape, tuple(changed)

    def gain(self, shape: int, level: int, count: int) -> tuple[int, Edge]:
        """The shape after `count` dice fall at this level, and what they add to the sums. For a deal with no guess."""
        if (shape, level, count) not in self.moves:
            self.moves[shape, level, count] = self._move(self.shapes[shape], level, count)
        move = self.moves[shape, level, count]
        assert move is not None, "only a guess can prove wrong"
        return move[0], sum([amount for _, change, amount in move[1] if change is add])

    def result(self, state: State) -> Row | None:
        shape, totals = state
        memories = self.shapes[shape].memories
        if not all(stream.step.may_end(memory) for stream, memory in zip(self.streams, memories, strict=True)):
            return None
        return tuple([0 if isinstance(total, float) else plain(total) for total in totals])

    def _number(self, shape: DealShape) -> int:
        if shape not in self.numbers:
            self.numbers[shape] = len(self.shapes)
            self.shapes.append(shape)
        return self.numbers[shape]

    def _move(self, shape: DealShape, at: int, count: Count) -> Move | None:
        level, waiting = self.levels[at], dict(shape.waiting)
        falls = [(level.role, count)] if isinstance(count, int) else zip(level.hands, count, strict=True)
        for role, number in falls:
            if number and (level.times or level.guesser >= 0):
                key = level.rolled, role, level.guesser
                waiting[key] = int(min(waiting.get(key, 0) + number * level.times, self.enough(level.rolled, role)))
        following = at - 1 if self.descending else at + 1
        value_goes_on = 0 <= following < len(self.levels) and self.levels[following].value == level.value
        if value_goes_on or isinstance(level.value, float):
            return self._number(DealShape(shape.memories, tuple(sorted(waiting.items())))), ()
        return self._turn(shape.memories, level.value, waiting)

    def _turn(
        self, before: tuple[Memory, ...], value: Number, dealt: dict[tuple[RolledDie, Role, int], int]
    ) -> Move | None:
        """Take all the dice of one value through the steps, and into the accumulators."""
        limits.spend(
            _STREAM_COST * (len(self.streams) + len(self.plan.accumulators)) + len(self.plan.places) + len(dealt)
        )
        gathered: list[list[tuple[RolledDie, int]]] = [[] for _ in self.plan.gatherings]
        guesses = {}
        for (rolled, role, guesser), count in sorted(dealt.items(), reverse=self.descending):
            guesses[guesser] = count
            for place in role:
                gathered[place].append((rolled, count))
        bags: list[Bag] = list(map(tuple, gathered))
        memories, finished = [], set()
        for stream, memory in zip(self.streams, before, strict=True):
            turn = DealTurn(value, [bags[place] for place in stream.inputs], guesses.get(len(bags)))
            if (passed := stream.step.advance(memory, turn)) is None:
                return None
            if stream.step.finished(passed[0]):
                finished.add(len(bags))
            memories.append(passed[0])
            bags.append(passed[1])
        effects = [
            effect for place in range(len(self.plan.accumulators)) for effect in self._effects(place, bags, finished)
        ]
        shape = self._number(DealShape(tuple(memories)))
        if finished.issuperset(self.awaited) and not self.guesses:
            self.settled.add(shape)
        return shape, tuple(effects)

    def _effects(self, place: int, bags: list[Bag], finished: set[int]) -> list[Effect]:
        accumulator = self.plan.accumulators[place]
        low, high = accumulator.window
        inputs = self.plan.inputs[place]
        fed = [
            (feed.scale * self._amount(feed.each, rolled), count)
            for feed, at in zip(accumulator.feeds, inputs, strict=True)
            for rolled, count in bags[at]
        ]
        if not fed:
            return []
        if accumulator.fold is not Fold.SUM:
            choose = max if accumulator.fold is Fold.HIGHEST else min
            return [(place, choose, min(max(choose([amount for amount, _ in fed]), low), high))]
        gain = sum([amount * count for amount, count in fed])
        is_final = finished.issuperset(inputs)
        if not gain and not is_final:
            return []
        effects: list[Effect] = [(place, add, gain)]
        if accumulator.rises or is_final:
            effects.append((place, min, high))
        if is_final:
            effects.append((place, max, low))
        return effects

    def _amount(self, each: Operand, rolled: RolledDie) -> Number:
        if (each, rolled) not in self.amounts:
            (self.amounts[each, rolled],) = dice.amounts(each, [rolled])
        return self.amounts[each, rolled]

"""A short cut for dice of several kinds: the same deal as icepool's, with less to pay for each split.

A *room* is the dice that are still to fall. At each level, some of those that can show it do, in
C(n, k) w^k ways. Dice whose remaining faces are alike are one kind from then on, as a d20 and a d12 are
below 13. The cost is the levels, times the rooms, times the states of each.

A deal may open in several ways, each with dice of its own. Those are rooms like any other, so what the
openings have in common is dealt only once.

The innermost loop sees only whole numbers. States are numbered afresh at each level, and a room is
written as one number, with a digit of some bits for how many dice are left of each kind.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import prod

from probcalc import limits
from probcalc.engine.solve.dealing import pruning
from probcalc.engine.solve.dealing.machine import Machine, State
from probcalc.engine.terms.leaves import Row
from probcalc.exact.weights import Weights, from_chances
from probcalc.records import record

Room = int
Reached = Mapping[int, int]
"""The weight of each state, by its number."""
Splits = dict[int, int]
"""The ways to split a room. The last digit of each key is how many dice fall, and the others are the room left."""

_CALL_COST = 6
_ADVANCE_COST = 4
_DEAD = -1
"""The number of a state in which a guess has proved wrong."""


@record(eq=False)
class _Kind:
    """A die's next face, and the kind that it is if it does not show that. Alike kinds are one object."""

    level: int
    weight: int
    rest: "_Kind | None"
    total: int

    def after(self, level: int) -> "_Kind | None":
        return self.rest if self.level == level else self


@record(eq=False)
class _Layer:
    """How a deal stands between two levels."""

    kinds: list[_Kind]
    """What each digit of a room counts, from the lowest up."""
    states: list[State]
    rooms: Mapping[Room, Reached]


@record(eq=False)
class Opening:
    chance: Fraction
    state: State
    dice: Sequence[tuple[Weights[int], int]]
    """The weights of each die's levels, with how many there are of it."""


def dealt(machine: Machine, openings: Sequence[Opening]) -> Weights[Row]:
    deal = _Deal(machine, openings)
    table = deal.start
    for level in sorted(range(len(machine.levels)), reverse=machine.descending):
        table = _Level(deal, table, level).taken()
    for number, weight in table.rooms.get(0, {}).items():
        deal.finish(table.states[number], weight)
    if deal.bound and (passed := deal.total - sum(deal.rows.values())):
        deal.rows[deal.bound.top,] += passed
    return Weights(dict(deal.rows), sum(deal.rows.values()))


def _kinds(laws: Iterable[Weights[int]], *, descending: bool) -> dict[Weights[int], _Kind]:
    kind_of = cache(_Kind)
    kinds: dict[Weights[int], _Kind] = {}
    for law in dict.fromkeys(laws):
        total = 0
        for level in sorted(law.of, reverse=not descending):
            total += law.of[level]
            kinds[law] = kind_of(level, law.of[level], kinds.get(law), total)
    return kinds


class _Deal:
    def __init__(self, machine: Machine, openings: Sequence[Opening]) -> None:
        self.machine = machine
        self.advance_cost = _ADVANCE_COST + machine.plan.accumulator_cost
        self.rows: dict[Row, int] = defaultdict(int)
        self.width = max([sum([count for _, count in opening.dice]) for opening in openings]).bit_length()
        """The bits of a digit."""
        kinds = _kinds([law for opening in openings for law, _ in opening.dice], descending=machine.descending)
        places = {kind: place for place, kind in enumerate(dict.fromkeys(kinds.values()))}
        numbers: dict[State, int] = {}
        chances: dict[tuple[Room, int], Fraction] = defaultdict(Fraction)
        for opening in openings:
            size = sum([count * law.bits for law, count in opening.dice])
            limits.spend_products(1, size, size)
            room = sum([count << self.width * places[kinds[law]] for law, count in opening.dice])
            ways = prod([law.total**count for law, count in opening.dice])
            chances[room, numbers.setdefault(opening.state, len(numbers))] += opening.chance / ways
        weights = from_chances(chances)
        self.bits = weights.bits
        rooms: dict[Room, dict[int, int]] = defaultdict(dict)
        for (room, number), weight in weights.of.items():
            rooms[room][number] = weight
        self.start = _Layer(list(places), list(numbers), rooms)
        self.bound = None
        if len(openings) == 1 and len(openings[0].dice) == 1:
            ((law, count),) = openings[0].dice
            self.bound = pruning.bound_on(machine, count)
            self.total = sum(weights.of.values()) * law.total**count

    def finish(self, state: State, weight: int) -> None:
        if (row := self.machine.result(state)) is not None:
            self.rows[row] += weight


class _Level:
    """Takes a deal through one level."""

    def __init__(self, deal: _Deal, before: _Layer, level: int) -> None:
        self.deal = deal
        self.before = before
        self.level = level
        self.kinds = list(dict.fromkeys(rest for kind in before.kinds if (rest := kind.after(level))))
        self.digits = {kind: 1 << deal.width * place for place, kind in enumerate(self.kinds, 1)}
        self.settled = {number for number, (shape, _) in enumerate(before.states) if shape in deal.machine.settled}
        self.finished: dict[int, int] = defaultdict(int)
        self.numbers: dict[State, int] = {}
        self.advances: dict[int, dict[int, int]] = defaultdict(dict)
        """For each number of dice that fall, the state that each state becomes."""
        self.choices: dict[tuple[_Kind, int], Splits] = {}

    def taken(self) -> _Layer:
        bits, base = self.deal.bits, 1 << self.deal.width
        rooms: dict[Room, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        held = 0
        for room, reached in self.before.rooms.items():
            dice = self.dice_in(room)
            states = self.unsettled(dice, reached)
            if not states:
                continue
            splits = self.splits(dice)
            moved: dict[int, Reached] = {}
            pairs = len(splits) * len(states)
            if bound := self.deal.bound:
                going = bound.within(self.level, sum([count for _, count in dice]), states, self.before.states)
                moved = {fallen: self.moved(some, fallen) for fallen, some in going.items()}
                splits = {split: ways for split, ways in splits.items() if split % base in moved}
                pairs = sum(map(len, moved.values()))
            limits.spend_products(pairs, bits // 2, bits // 8)
            for split, ways in splits.items():
                left, fallen = divmod(split, base)
                if fallen not in moved:
                    moved[fallen] = self.moved(states, fallen)
                into = rooms[left]
                held -= len(into)
                for state, weight in moved[fallen].items():
                    into[state] += weight * ways
                held += len(into)
            limits.reserve(held + 2 * len(rooms) + 3 * len(self.numbers), bits)
        for number, weight in self.finished.items():
            self.deal.finish(self.before.states[number], weight)
        return _Layer(self.kinds, list(self.numbers), rooms)

    def dice_in(self, room: Room) -> list[tuple[_Kind, int]]:
        dice, width = [], self.deal.width
        while room:
            place = (room.bit_length() - 1) // width
            count = room >> width * place
            room -= count << width * place
            dice.append((self.before.kinds[place], count))
        return dice

    def unsettled(self, dice: list[tuple[_Kind, int]], reached: Reached) -> Reached:
        """The states that the dice still to fall can change. The others are finished, however those fall."""
        if self.settled.isdisjoint(reached):
            return reached
        ways = prod([kind.total**count for kind, count in dice])
        states = {}
        for number, weight in reached.items():
            if number in self.settled:
                self.finished[number] += weight * ways
            else:
                states[number] = weight
        return states

    def moved(self, states: Reached, fallen: int) -> Reached:
        advances = self.advances[fallen]
        new = [number for number in states if number not in advances]
        limits.spend(_CALL_COST + 3 * len(states) // 4 + self.deal.advance_cost * len(new))
        for number in new:
            state = self.deal.machine.advance(self.before.states[number], self.level, fallen)
            advances[number] = _DEAD if state is None else self.numbers.setdefault(state, len(self.numbers))
        after: dict[int, int] = defaultdict(int)
        for number, weight in states.items():
            after[advances[number]] += weight
        after.pop(_DEAD, None)
        return after

    def splits(self, dice: list[tuple[_Kind, int]]) -> Splits:
        splits = {sum([count * self.digits[kind] for kind, count in dice if kind.level != self.level]): 1}
        for kind, count in dice:
            if kind.level == self.level:
                splits = self.with_kind(splits, kind, count)
        return splits

    def with_kind(self, splits: Splits, kind: _Kind, count: int) -> Splits:
        if (kind, count) not in self.choices:
            self.choices[kind, count] = self.splits_of_kind(kind, count)
        own = self.choices[kind, count]
        pairs = len(splits) * len(own)
        limits.spend_steps(pairs, self.deal.bits // 8, self.deal.bits // 8)
        limits.reserve(pairs, len(self.kinds) * self.deal.width)
        more: Splits = defaultdict(int)
        for split, ways in splits.items():
            for own_split, own_ways in own.items():
                more[split + own_split] += ways * own_ways
        return more

    def splits_of_kind(self, kind: _Kind, count: int) -> Splits:
        """The ways to split so many like dice that can show this level. At their last face, all of them do."""
        if kind.rest is None:
            return {count: kind.weight**count}
        limits.reserve(count * (len(self.choices) + 1), count + count * kind.weight.bit_length() // 2)
        splits, ways = {}, 1
        for falling in range(count + 1):
            splits[(count - falling) * self.digits[kind.rest] + falling] = ways
            ways = ways * kind.weight * (count - falling) // (falling + 1)
        return splits

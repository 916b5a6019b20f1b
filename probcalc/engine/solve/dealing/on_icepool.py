"""Have icepool deal the dice, with a machine as its evaluator."""

from collections.abc import Mapping, Sequence
from math import comb, prod
from typing import Any

from probcalc import limits
from probcalc.engine.solve.dealing.machine import Blueprint, Machine, State
from probcalc.engine.terms.leaves import Row
from probcalc.exact.weights import Weights

_SPLIT_COST = 70
"""Of one way to share the dice that are left between a level and those after it."""
_PASSED_SPLIT_COST, _PASSED_FACE_COST = 20_000, 120
"""In thousandths of a unit."""
_HAND_COST = 24
_TRANSITION_COST = 4
_ENTRY_BITS, _COPIED_BITS, _STATE_BITS = 320, 800, 240
_TRANSITIONS_PER_CHARGE = 256


def dealt(
    blueprint: Blueprint,
    dice: Sequence[tuple[Mapping[int, int], int]],
    decks: Sequence[tuple[Mapping[int, int], tuple[int, ...]]] = (),
) -> Weights[Row]:
    """Dice and decks are given as the weights of their levels, with how many dice or the size of each hand."""
    import icepool

    _charge_for_tables(dice, [cards for cards, _ in decks])
    pools = [icepool.Pool({icepool.Die(faces): count}) for faces, count in dice]
    ranks = blueprint.plan.ranks_read if len(dice) == 1 and not decks else None
    if ranks:
        _charge_for_passing_over(*dice[0], ranks)
        pools = [pools[0][ranks.start : ranks.stop]]
    for cards, sizes in decks:
        _charge_for_sharing_out(cards, sizes)
        pools.append(icepool.Deck(cards).deal(sizes))
    sources = [*dice, *((cards, sum(sizes)) for cards, sizes in decks)]
    owners = {level: place for place, (cards, _) in enumerate(decks, len(dice)) for level in cards}
    levels = len(blueprint.levels)
    most = max([count for _, count in sources])
    bits = sum([count * sum(faces.values()).bit_length() for faces, count in sources])
    hands = sum([len(sizes) for _, sizes in decks])
    meter = _Meter(bits, split=_SPLIT_COST * len(sources) + _HAND_COST * hands + levels // 4 + most // 8)
    rows: dict[Row, int] = {}
    with limits.room_to_recurse(levels):  # icepool goes one call deeper for each level
        try:
            die = _evaluator(blueprint, ranks=ranks, owners=owners, rows=rows, meter=meter).evaluate(*pools)
        finally:
            icepool.Pool.clear_cache()
            icepool.math.comb_row_cache.clear()
    meter.charge()
    return Weights({row: die.quantity(number) for row, number in rows.items()}, die.denominator())


def _charge_for_tables(dice: Sequence[tuple[Mapping[int, int], int]], decks: Sequence[Mapping[int, int]]) -> None:
    """icepool keeps a Pascal's triangle for each weight of a face, and a copy of each source for each of its faces."""
    heights = {1: max([sum(cards.values()) for cards in decks], default=0)}
    for faces, count in dice:
        heights.update({weight: max(count, heights.get(weight, 0)) for weight in faces.values()})
    copied = sum([len(faces) ** 2 // 2 for faces in (*decks, *(faces for faces, _ in dice))])
    held = copied * _COPIED_BITS
    for weight, height in heights.items():
        entries, bits = height**2 // 2, height * (1 + weight.bit_length()) // 3
        held += entries * (bits + _ENTRY_BITS)
        limits.reserve(1, held)
        limits.spend_products(3 * entries, bits, weight.bit_length())


def _charge_for_passing_over(faces: Mapping[int, int], count: int, ranks: range) -> None:
    """At each face, icepool weighs every split that takes it past the ranks, and shows none of them to the machine."""
    splits = len(faces) * min(ranks.stop, count - ranks.start) * (count - len(ranks))
    bits = count * sum(faces.values()).bit_length()
    limits.spend_products(splits, bits // 2, bits // 2, beside=_PASSED_SPLIT_COST + _PASSED_FACE_COST * len(faces))


def _charge_for_sharing_out(cards: Mapping[int, int], sizes: tuple[int, ...]) -> None:
    """icepool lists every way to share the copies of each card among the hands, before it shows the machine any."""
    splits = 0
    for copies in cards.values():
        splits += min(prod([min(size, copies) + 1 for size in sizes]), comb(copies + len(sizes), copies))
    limits.spend(splits * _HAND_COST * len(sizes) // 2)
    limits.reserve(splits * (4 + len(sizes)), 0)


class _Meter:
    """icepool's work, as it shows in its calls: one for each state, in each split of the dice."""

    def __init__(self, bits: int, split: int) -> None:
        self.bits = bits
        self.split = split
        self.transitions = 0
        self.splits = 0
        self.held = 0
        self.last: object = None

    def count(self, split: object) -> None:
        self.transitions += 1
        if split != self.last:
            self.splits += 1
            self.last = split
        if self.transitions == _TRANSITIONS_PER_CHARGE:
            self.charge()

    def charge(self) -> None:
        limits.spend(_TRANSITION_COST * self.transitions + self.split * self.splits)
        limits.spend_products(2 * self.transitions + 4 * self.splits, self.bits // 2, self.bits // 4)
        self.held += self.transitions  # icepool forgets no state until the deal is over
        limits.reserve(self.held, _STATE_BITS + self.bits // 2)
        self.transitions = self.splits = 0


def _evaluator(
    blueprint: Blueprint, *, ranks: range | None, owners: Mapping[int, int], rows: dict[Row, int], meter: _Meter
) -> Any:
    """Wrap a machine as an icepool evaluator, whose outcomes are the numbers that it gives to the `rows`.

    `owners` has the deck of each card's level.
    """
    import icepool

    dice = min(owners.values(), default=None)

    class Evaluator(icepool.MultisetEvaluator):  # type: ignore[misc]
        def extra_outcomes(self, _: object) -> range:
            """The machine waits for the last level of each value, even if none of these dice can show it."""
            return range(len(blueprint.levels))

        def initial_state(self, order: object, *_: object) -> State:
            descending = order == icepool.Order.Descending
            if blueprint.plan.descending not in (None, descending):
                raise icepool.UnsupportedOrder
            self.machine = Machine(blueprint, descending=descending, ranks=ranks)
            return self.machine.start

        def next_state(self, state: State, order: object, level: int, *counts: Any) -> object:
            meter.count(counts)
            count = counts[owners[level]] if level in owners else sum(counts[:dice])
            return self.machine.advance(state, level, count) or icepool.Reroll

        def final_outcome(self, state: State, *_: object) -> object:
            row = self.machine.result(state)
            return icepool.Reroll if row is None else rows.setdefault(row, len(rows))

    return Evaluator()

"""Pools of dice, and the terms that read them."""

from typing import NamedTuple

from probcalc.engine import dice, hands, readings, terms
from probcalc.engine.dice import FACE, NO_DIE, SIDES, VALUE, Die, Source, Stage
from probcalc.engine.hands import Hand, Selection
from probcalc.engine.readings import Reading
from probcalc.engine.terms import OF_DIE, Edge, Operand


class Batch(NamedTuple):
    source: Source
    stages: tuple[Stage, ...] = ()


class Member(NamedTuple):
    """A total that stands in a pool as one die."""

    total: Operand


class Kept(NamedTuple):
    pool: "Pool"
    selection: Selection


class Pool(NamedTuple):
    parts: tuple[Batch | Member | Kept, ...] = ()


def size_of(pool: Pool) -> tuple[Edge, Edge]:
    low = high = 0
    for part in pool.parts:
        least, most = _size(part)
        low, high = low + least, high + most
    return low, high


def _size(part: Batch | Member | Kept) -> tuple[Edge, Edge]:
    if isinstance(part, Batch):
        return dice.batch_size(part.source, part.stages)
    if isinstance(part, Member):
        return 1, 1
    low, high = size_of(part.pool)
    return part.selection.size(low), part.selection.size(high)


def kinds(pool: Pool) -> set[Die]:
    """Every kind of die that the pool may hold."""
    found: set[Die] = set()
    for part in pool.parts:
        found |= (
            kinds(part.pool) if isinstance(part, Kept) else {part.source.die if isinstance(part, Batch) else NO_DIE}
        )
    return found


def select(pool: Pool, selection: Selection) -> Pool:
    low, high = size_of(pool)
    if selection.size(high) == 0:
        return Pool()
    if selection.number == 0 or (not selection.drop and high <= selection.number):
        return pool
    if selection.drop and low == high:
        selection = Selection(not selection.highest, high - selection.number)
    return Pool((Kept(pool, selection),))


def hand_of(pool: Pool, detailed: bool, selection: Selection | None = None) -> Hand:
    """The selected dice, in order. Only a `detailed` hand knows each die's kind and first face."""
    kind, keep = "top", None
    if selection is not None and not selection.drop:
        kind, keep = "top" if selection.highest else "bottom", selection.number
    parts: list[Hand] = []
    for part in pool.parts:
        if isinstance(part, Batch):
            hand = readings.read(Reading(*part, kind, FACE if detailed else VALUE, keep))
            assert isinstance(hand, terms.Term)
            parts.append(hand)
        elif isinstance(part, Member):
            parts.append(hands.member([part.total]))
        else:
            parts.append(hand_of(part.pool, detailed, part.selection))
    return hands.merge(parts, selection)


def _of_member(each: Operand, total: Operand) -> Operand:
    return terms.substitute(each, OF_DIE, {VALUE: total, FACE: total, SIDES: 0})  # type: ignore[no-any-return]


def total(pool: Pool, each: Operand = VALUE) -> Operand:
    """The sum of `each` over the dice."""
    sums = []
    for part in pool.parts:
        if isinstance(part, Batch):
            sums.append(readings.read(Reading(*part, "sum", each)))
        else:
            sums.append(_of_member(each, part.total) if isinstance(part, Member) else _kept_total(part, each))
    return sums[0] if len(sums) == 1 else terms.add(sums)


def _kept_total(kept: Kept, each: Operand) -> Operand:
    pool, selection = kept
    if selection.drop:
        return terms.subtract(total(pool, each), total(select(pool, selection._replace(drop=False)), each))
    if selection.number == 1 and each is VALUE:
        return extreme(pool, VALUE, selection.highest)
    return hands.fold([hand_of(pool, dice.needs_detail(each), selection)], ("sum", each))


def extreme(pool: Pool, each: Operand, highest: bool) -> Operand:
    """The highest or lowest of `each` over the dice, or 0 if there are none."""
    kind = "max" if highest else "min"
    found = []
    for part in pool.parts:
        if _size(part)[0] == 0:
            whole = (
                hand_of(pool, False, Selection(highest, 1)) if each is VALUE else hand_of(pool, dice.needs_detail(each))
            )
            return hands.fold([whole], (kind, each))
        if isinstance(part, Batch):
            found.append(readings.read(Reading(*part, kind, each)))
        elif isinstance(part, Member):
            found.append(_of_member(each, part.total))
        elif each is VALUE and (part.selection.highest != part.selection.drop) == highest:
            found.append(extreme(part.pool, each, highest))
        else:
            found.append(hands.fold([hand_of(part.pool, dice.needs_detail(each), part.selection)], (kind, each)))
    return terms.extreme(found, highest) if len(found) > 1 else found[0] if found else 0

"""Terms whose value is a hand: dice in rising order. Keeping, and what is read from kept dice."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from probcalc.engine import dice, terms
from probcalc.engine.dice import NO_DIE, Die, Rolled
from probcalc.engine.terms import Edge, Operand, Term

Hand = Term | tuple[Rolled, ...]
PATTERNS = ("largest_set", "longest_straight", "wins", "ties")


class Selection(NamedTuple):
    """Keep, or drop, the `number` highest or lowest dice."""

    highest: bool
    number: int
    drop: bool = False

    def size(self, of: Edge) -> Edge:
        return max(0, of - self.number) if self.drop else min(of, self.number)

    def apply(self, ordered: Sequence[Rolled]) -> tuple[Rolled, ...]:
        kept = self.size(len(ordered))
        return tuple(ordered[len(ordered) - kept :] if self.highest != self.drop else ordered[:kept])


def size_of(hand: Hand) -> tuple[Edge, Edge]:
    if not isinstance(hand, Term):
        return len(hand), len(hand)
    if hand.op == "read":
        return hand.data.size()  # type: ignore[no-any-return]
    if hand.op == "member":
        return 1, 1
    low, high = map(sum, zip(*map(size_of, hand.args), strict=True))
    return (low, high) if hand.data is None else (hand.data.size(low), hand.data.size(high))


def member(args: Sequence[Operand], _: None = None) -> Hand:
    """A number, standing in a hand as a die with no sides."""
    (x,) = args
    if not isinstance(x, Term):
        return ((x, NO_DIE, x),)
    return terms.make("member", member, (x,), None, x.low, x.high, x.whole, 0)


def merge(hands: Sequence[Hand], selection: Selection | None) -> Hand:
    unknown = [hand for hand in hands if isinstance(hand, Term)]
    known = sorted(rolled for hand in hands if not isinstance(hand, Term) for rolled in hand)
    if not unknown:
        return tuple(known) if selection is None else selection.apply(known)
    values = [*unknown, *(rolled[0] for rolled in known)]
    low, high = min(map(terms.low_of, values)), max(map(terms.high_of, values))
    args = (*unknown, tuple(known)) if known else tuple(unknown)
    return terms.make("merge", merge, args, selection, low, high, all(map(terms.is_whole, values)), 0)


def kinds_of(hand: Hand) -> frozenset[Die]:
    if not isinstance(hand, Term):
        return frozenset(rolled[1] for rolled in hand)
    if hand.op == "merge":
        return frozenset().union(*map(kinds_of, hand.args))
    return frozenset([hand.data.source.die if hand.op == "read" else NO_DIE])


def each_of(hand: Term, each: Operand) -> Operand:
    return dice.narrowed(each, (hand.low, hand.high), kinds_of(hand), hand.whole)


def fold(args: Sequence[Hand], data: tuple[str, Operand]) -> Operand:
    """The `sum`, `max` or `min` of an expression over a hand. With no dice, each of them is 0."""
    (hand,), (kind, each) = args, data
    if not isinstance(hand, Term):
        values = [dice.about(each, rolled) for rolled in hand]
        return terms.add(values) if kind == "sum" else (max if kind == "max" else min)(values, default=0)
    narrow, size = each_of(hand, each), size_of(hand)
    bounds = terms.low_of(narrow), terms.high_of(narrow)
    low, high = terms.product_bounds(bounds, size if kind == "sum" else (min(size[0], 1), 1))
    return low if low == high else terms.make("fold", fold, (hand,), data, low, high, terms.is_whole(narrow), 0)


def pattern(hands: Sequence[Hand], name: str) -> Operand:
    """One of PATTERNS. Hands that are read in no other way go to icepool instead of through here."""
    known = [[rolled[0] for rolled in hand] for hand in hands if not isinstance(hand, Term)]
    if len(known) < len(hands):
        most = min(size_of(hand)[1] for hand in hands)
        return terms.make("pattern", pattern, tuple(hands), name, 0, most, True, 0)
    if name == "largest_set":
        return max(Counter(known[0]).values(), default=0)
    if name == "longest_straight":
        runs = groupby(enumerate(sorted(set(known[0]))), lambda at: at[1] - at[0])
        return max((len(list(run)) for _, run in runs), default=0)
    pairs: Any = zip(reversed(known[0]), reversed(known[1]), strict=False)
    return sum(ours > theirs if name == "wins" else ours == theirs for ours, theirs in pairs)

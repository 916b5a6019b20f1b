"""Operations on whole pools: keeping and dropping, stages after a keep, sets, runs and sorted pairs.

Each says what it does to known dice, in the plainest way. `solve.dealing` does the same to dice that
are dealt out one value at a time.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from probcalc.engine.terms import stages
from probcalc.engine.terms.dice import NO_DIE, Die, RolledDie, bare
from probcalc.engine.terms.pools import EMPTY, KnownDice, Pool, known
from probcalc.engine.terms.stages import Clamp, Filter, Stage
from probcalc.engine.terms.term import Bounds, Edge, hull, product_bounds, whole_edge
from probcalc.exact.weights import Number
from probcalc.records import record, replace

Hand = Sequence[RolledDie]
"""Known dice, in rising order."""


class PoolOperation(Pool):
    def applied(self, hands: Sequence[Hand]) -> Hand:
        """What this gives if its inputs are these dice."""
        raise NotImplementedError

    def folded(self) -> Pool:
        """The result itself, if all the inputs are known."""
        hands = [pool.dice for pool in self.inputs if isinstance(pool, KnownDice)]
        return known(self.applied(hands)) if len(hands) == len(self.inputs) else self


@record()
class OnOnePool(PoolOperation):
    pool: Pool

    @property
    def inputs(self) -> tuple[Pool, ...]:
        return (self.pool,)

    def rebuilt(self, inputs: Sequence[Pool]) -> Pool:
        return replace(self, pool=inputs[0]).folded()


@record()
class OnTwoPools(PoolOperation):
    pool: Pool
    other: Pool

    @property
    def inputs(self) -> tuple[Pool, ...]:
        return self.pool, self.other

    def rebuilt(self, inputs: Sequence[Pool]) -> Pool:
        return replace(self, pool=inputs[0], other=inputs[1]).folded()


@record()
class Selection:
    """Keep, or drop, the `number` highest or lowest dice."""

    number: int
    highest: bool
    drop: bool = False

    @property
    def keeps_top(self) -> bool:
        return self.highest != self.drop

    def size(self, of: Edge) -> Edge:
        return max(0, of - self.number) if self.drop else min(of, self.number)

    def ranks(self, of: int) -> range:
        """The places of the dice that stay, among so many in rising order."""
        size = whole_edge(self.size(of))
        return range(of - size, of) if self.keeps_top else range(size)


@record()
class KeptDice(OnOnePool):
    selection: Selection

    def rebuilt(self, inputs: Sequence[Pool]) -> Pool:
        return select(inputs[0], self.selection)

    def applied(self, hands: Sequence[Hand]) -> Hand:
        return [hands[0][rank] for rank in self.selection.ranks(len(hands[0]))]

    @cached_property
    def size(self) -> Bounds:
        least, most = self.pool.size
        return self.selection.size(least), self.selection.size(most)


def select(pool: Pool, selection: Selection) -> Pool:
    most = pool.size[1]
    if selection.size(most) == 0:
        return EMPTY
    if selection.number == 0 or (not selection.drop and most <= selection.number):
        return pool
    if selection.drop and pool.fixed_size is not None:
        selection = Selection(pool.fixed_size - selection.number, highest=not selection.highest)
    return KeptDice(pool, selection).folded()


@record()
class Staged(OnOnePool):
    """A stage on dice that depend on one another, as those do that were kept."""

    stage: Stage

    def folded(self) -> Pool:
        if self.pool == EMPTY:
            return EMPTY
        return super().folded() if isinstance(self.stage, Clamp | Filter) else self

    def applied(self, hands: Sequence[Hand]) -> Hand:
        (hand,) = hands
        if isinstance(self.stage, Clamp):
            return [self.stage.apply(rolled) for rolled in hand]
        return [rolled for rolled, hit in zip(hand, stages.matching(self.stage, hand), strict=True) if hit]

    @cached_property
    def size(self) -> Bounds:
        return product_bounds(self.pool.size, stages.dice_after(self.stage))

    @cached_property
    def values(self) -> Bounds:
        return hull([stages.values_after(self.stage, die, self.pool.values) for die in self.kinds])


@record()
class Sized(OnOnePool):
    """A pool whose parts vary in size, though they always have this many dice between them."""

    number: int

    def applied(self, hands: Sequence[Hand]) -> Hand:
        return hands[0]

    @cached_property
    def size(self) -> Bounds:
        return self.number, self.number


class ByValue(PoolOperation):
    """An operation that asks whether values are equal, so that no two of them can be taken for one."""


class Thinning(ByValue):
    """An operation that takes some dice out of its first pool. Of like values, the larger dice stay."""

    @cached_property
    def values(self) -> Bounds:
        return self.inputs[0].values

    @cached_property
    def kinds(self) -> frozenset[Die]:
        return self.inputs[0].kinds

    def stay(self, ours: int, theirs: int) -> int:
        """How many stay of our dice of one value, if the other pool has so many of it."""
        raise NotImplementedError

    def folded(self) -> Pool:
        return EMPTY if self.inputs[0] == EMPTY else super().folded()

    def applied(self, hands: Sequence[Hand]) -> Hand:
        others = Counter(rolled.value for hand in hands[1:] for rolled in hand)
        out: list[RolledDie] = []
        for value, alike in groupby(hands[0], key=attrgetter("value")):
            dice = list(alike)
            out += dice[len(dice) - self.stay(len(dice), others[value]) :]
        return out


class Distinct(Thinning, OnOnePool):
    def stay(self, ours: int, theirs: int) -> int:
        return min(ours, 1)

    @cached_property
    def size(self) -> Bounds:
        least, most = self.pool.size
        low, high = self.values
        return min(least, 1), min(most, high - low + 1) if self.pool.whole else most


class Cancelled(Thinning, OnTwoPools):
    def stay(self, ours: int, theirs: int) -> int:
        return max(0, ours - theirs)

    @cached_property
    def size(self) -> Bounds:
        return max(0, self.pool.size[0] - self.other.size[1]), self.pool.size[1]


class Without(Thinning, OnTwoPools):
    def stay(self, ours: int, theirs: int) -> int:
        return 0 if theirs else ours

    @cached_property
    def size(self) -> Bounds:
        return 0, self.pool.size[1]


class Counting(ByValue):
    """An operation whose members are not dice but counts of dice, and so do not come in the order of the faces."""

    kinds = frozenset([NO_DIE])
    whole = True

    @cached_property
    def size(self) -> Bounds:
        least, most = self.inputs[0].size
        return min(least, 1), most

    @cached_property
    def values(self) -> Bounds:
        return 1, self.inputs[0].size[1]


class MatchingSets(Counting, OnOnePool):
    """For each value that occurs, how many dice show it."""

    def applied(self, hands: Sequence[Hand]) -> Hand:
        return [bare(count) for count in Counter(rolled.value for rolled in hands[0]).values()]


class Straights(Counting, OnOnePool):
    """For each value that occurs, how many values in a row lead to it. Only the longest of them means anything."""

    def applied(self, hands: Sequence[Hand]) -> Hand:
        lengths: list[int] = []
        last: Number | None = None
        for value in dict.fromkeys(rolled.value for rolled in hands[0]):
            lengths.append(lengths[-1] + 1 if last == value - 1 else 1)
            last = value
        return [bare(length) for length in lengths]


@record()
class Pairs(Counting, OnTwoPools):
    """With both pools paired from the top, a 1 for each pair that the first wins, or else for each that ties."""

    ties: bool

    def applied(self, hands: Sequence[Hand]) -> Hand:
        pairs = zip(reversed(hands[0]), reversed(hands[1]), strict=False)
        if self.ties:
            return [bare(1) for ours, theirs in pairs if ours.value == theirs.value]
        return [bare(1) for ours, theirs in pairs if ours.value > theirs.value]

    @cached_property
    def size(self) -> Bounds:
        return 0, min(self.pool.size[1], self.other.size[1])

    @cached_property
    def values(self) -> Bounds:
        return 1, 1

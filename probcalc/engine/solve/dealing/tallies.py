"""Tallies: the dice that one source puts on the table, with no more detail than the reads can tell.

A die that explodes for ever can put any number of top faces down. But keeping three cannot tell three
of them from thirty, so the tally stops counting there, and stays finite.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, inf

from probcalc import limits
from probcalc.engine.solve import restaging
from probcalc.engine.solve.folding import Tracker
from probcalc.engine.terms import dice, pools
from probcalc.engine.terms.dice import FACE, NO_DIE, VALUE, RolledDie, bare
from probcalc.engine.terms.operations import (
    ByValue,
    Cancelled,
    Distinct,
    KeptDice,
    MatchingSets,
    Pairs,
    Selection,
    Staged,
    Straights,
    Without,
)
from probcalc.engine.terms.pools import Batch, Joined, Pool
from probcalc.engine.terms.reads import Fold, Read
from probcalc.engine.terms.stages import Clamp, Filter
from probcalc.engine.terms.term import Edge, Operand, high_of, low_of
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number

_MOST_FACES_TRIED = 300
_POOL_COST = 9

Bag = tuple[tuple[RolledDie, int], ...]
"""Dice in order, each with how many there are of it."""


class Interest:
    """What some reads, each within its window, can tell about the dice."""

    def __init__(self, highs: Mapping[Read, Edge], wanted: Sequence[Pool] | None = None) -> None:
        """Each read matters up to its high. `wanted` has their pools, if those have been rewritten."""
        wanted = wanted or [read.pool for read in highs]
        self.asked = list(zip(highs.items(), wanted, strict=True))
        self.detailed = restaging.tells_dice_apart(wanted, [read.each for read in highs])
        self.ceiling = max([read.value_ceiling(high) for read, high in highs.items()])
        if self.ceiling == -inf:
            self.ceiling = min([pool.values[0] for pool in wanted])
        self._telling: dict[Number, bool] = {}
        self.tests: list[Operand] | None = [read.each for read in highs]
        """All that is asked of a die. None if the dice will be changed, so that anything about them may tell."""
        for stage in restaging.later_stages(wanted):
            if isinstance(stage, Filter) and self.tests is not None:
                self.tests.append(stage.test)
            elif self.detailed or not isinstance(stage, Clamp):
                self.see_everything()
        if wanted != [read.pool for read in highs]:
            self.see_everything()

    def see_everything(self) -> None:
        self.tests = None
        self.detailed = True
        self.ceiling = inf

    @staticmethod
    def in_everything(pool: Pool) -> "Interest":
        """A count with no ceiling needs every die."""
        interest = Interest({Read(pool, Fold.SUM, 1): inf})
        interest.see_everything()
        return interest

    def seen(self, rolled: RolledDie) -> RolledDie:
        value = rolled.value
        if value > self.ceiling:
            value = ceil(self.ceiling)
        if self.detailed and value not in self._telling:
            self._telling[value] = self._detail_tells(value)
        return rolled.showing(value) if self.detailed and self._telling[value] else bare(value)

    def _detail_tells(self, value: Number) -> bool:
        """Whether anything that is asked could tell apart two dice that have this value."""
        if self.tests is None:
            return True
        kinds = {kind for _, pool in self.asked for part in pools.walk(pool) for kind in part.kinds} - {NO_DIE}
        if any(FACE in dice.traits_read(test) for test in self.tests):
            faces = [(kind, face) for kind in kinds for face in kind.faces[: _MOST_FACES_TRIED + 1]]
        else:
            faces = [(kind, kind.faces[0]) for kind in kinds]
        if len(faces) > _MOST_FACES_TRIED:
            return True
        alike = [bare(value), *(RolledDie(value, kind, face) for kind, face in faces)]
        return any(len(set(dice.amounts(test, alike))) > 1 for test in self.tests)

    def copies(self, leaf: Pool, rolled: RolledDie) -> Edge:
        """The number of copies of this die from the leaf past which more make no difference."""
        needs: list[Edge] = [1]
        for (read, high), pool in self.asked:
            enough = _copies_to_fold(read, high, rolled)
            needs += _copies_through(pool, leaf, enough, read.member_ceiling(high))
        return max(needs)

    def end(self, leaf: Pool) -> Selection | None:
        """The highest or the lowest few, if no read sees any others of the leaf's dice."""
        ends: list[Selection | None] = []
        for (read, _), pool in self.asked:
            direct = None
            if read.fold is not Fold.SUM and read.each is VALUE:
                direct = Selection(1, highest=read.fold is Fold.HIGHEST)
            ends += _ends(pool, leaf, direct)
        keeps = [end for end in ends if end and not end.drop]
        if len(keeps) < len(ends) or len({keep.highest for keep in keeps}) != 1:
            return None
        return max(keeps, key=lambda keep: keep.number)


def _copies_to_fold(read: Read, high: Edge, rolled: RolledDie) -> Edge:
    if read.fold is not Fold.SUM:
        return 1
    (amount,) = dice.amounts(read.each, [rolled])
    if amount == 0:
        return 0
    if amount < 0 or high == inf or read.low == -inf:
        return inf
    if low_of(read.amount) >= 0:
        return max(1, ceil(high / amount))
    # With at most one copy left for each die that was rolled, the rest is a roll too, so at least `low`.
    rolled_dice = [high_of(part.source.number) for part in pools.walk(read.pool) if isinstance(part, Batch)]
    return sum(rolled_dice) + ceil((high - read.low) / amount)


def _copies_through(pool: Pool, leaf: Pool, enough: Edge, largest_set: Edge) -> Iterator[Edge]:
    """For each use of the leaf, how many copies of a die must go in for `enough` to come out of the pool.

    From `largest_set` on, the values that come out are all the same to what reads them.
    """
    limits.spend(_POOL_COST)
    if pool == leaf:
        yield enough
    needs = [enough] * len(pool.inputs)
    match pool:
        case KeptDice(selection=selection):
            needs = [selection.number + enough if selection.drop else selection.number]
        case Staged(stage=stage) if not isinstance(stage, Filter):
            needs = [inf]
        case MatchingSets():
            needs = [max(1, largest_set)]
        case Straights() | Distinct():
            needs = [1]
        case Cancelled():
            needs = [enough + pool.other.size[1], pool.pool.size[1]]
        case Without():
            needs = [enough, 1]
        case Pairs():
            needs = [pool.other.size[1], pool.pool.size[1]]
    if isinstance(pool, ByValue):
        largest_set = inf  # it tells apart any two values that go in, and those may be the sizes of sets
    for inner, need in zip(pool.inputs, needs, strict=True):
        yield from _copies_through(inner, leaf, need, largest_set)


def _ends(pool: Pool, leaf: Pool, above: Selection | None) -> Iterator[Selection | None]:
    """For each use of the leaf, the first choice that is made among its dice."""
    if pool == leaf:
        yield above
    if isinstance(pool, KeptDice):
        above = pool.selection
    elif not isinstance(pool, Joined):
        above = None
    for inner in pool.inputs:
        yield from _ends(inner, leaf, above)


class Tally(Tracker[Bag]):
    empty: Bag = ()
    cost = 16

    def __init__(self, pool: Batch | Staged, interest: Interest) -> None:
        self.pool = pool
        self.views = [pool.stages if isinstance(pool, Batch) else (pool.stage,)]
        self.interest = interest
        self.end = interest.end(pool)
        self._copies: dict[RolledDie, Edge] = {}

    def copies(self, rolled: RolledDie) -> Edge:
        if rolled not in self._copies:
            self._copies[rolled] = self.interest.copies(self.pool, rolled)
        return self._copies[rolled]

    def lift(self, rolls: Sequence[RolledDie], places: Sequence[int]) -> list[Bag]:
        return [((self.interest.seen(rolled), 1),) for rolled in rolls]

    def join(self, a: Bag, b: Bag) -> Bag:
        if not a or not b:
            return a or b
        counts = dict(a)
        for rolled, count in b:
            if rolled in counts:
                count = int(min(counts[rolled] + count, self.copies(rolled)))
            counts[rolled] = count
        bag = tuple(sorted(counts.items()))
        return _trimmed(bag, self.end) if self.end else bag

    def value_ceiling(self, place: int) -> Edge:
        return self.interest.ceiling

    def check_repeatable(self, gain: Bag) -> None:
        if any(self.copies(rolled) == inf for rolled, _ in gain):
            raise NoExactRoute


def _trimmed(bag: Bag, end: Selection) -> Bag:
    """The dice at one end, and one from the other: that is the roll that stopped, and so keeps all dice alike."""
    ordered = bag[::-1] if end.highest else bag
    kept, room = [], end.number
    for rolled, count in ordered:
        if room:
            kept.append((rolled, min(count, room)))
            room -= min(count, room)
        elif end.highest and rolled == ordered[-1][0]:
            kept.append((rolled, 1))
    return tuple(sorted(kept))

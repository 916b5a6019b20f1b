"""Pools: where dice come from. A pool is a batch of like dice, a total, known dice, or several of those."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from probcalc import limits
from probcalc.engine.terms import branches, stages
from probcalc.engine.terms.dice import NO_DIE, Die, RolledDie, bare
from probcalc.engine.terms.stages import Stage
from probcalc.engine.terms.term import Bounds, Operand, Term, bounds_of, hull, is_whole, product_bounds, whole_edge
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number, Weights, certain
from probcalc.records import record, replace

_VISIT_COST, _CHANGE_COST = 3, 20


class Pool:
    """Some dice, or an operation on other pools. Each kind is a frozen dataclass."""

    @property
    def inputs(self) -> "tuple[Pool, ...]":
        return ()

    @property
    def bit(self) -> int:
        """The source of chance that this brings in itself, if any."""
        return 0

    def rebuilt(self, inputs: "Sequence[Pool]") -> "Pool":
        """The same operation on other pools."""
        return self

    @cached_property
    def size(self) -> Bounds:
        """The fewest and the most dice."""
        raise NotImplementedError

    @cached_property
    def values(self) -> Bounds:
        """The range of any one die's value."""
        return hull([pool.values for pool in self.inputs])

    @cached_property
    def kinds(self) -> frozenset[Die]:
        return frozenset().union(*[pool.kinds for pool in self.inputs])

    @cached_property
    def whole(self) -> bool:
        return all(pool.whole for pool in self.inputs)

    @property
    def fixed_size(self) -> int | None:
        least, most = self.size
        return whole_edge(least) if least == most else None


@record()
class DiceSource:
    """Like dice that are rolled once. With a `start`, they are known to show that already."""

    bit: int
    die: Die
    number: int | Term
    start: RolledDie | None = None

    def __hash__(self) -> int:
        """Powers of two have only 61 hashes between them, which makes a table of thousands of sources crawl."""
        return hash((self.bit.bit_length(), self.die, self.number, self.start))

    def first_roll(self) -> Weights[RolledDie]:
        return certain(self.start) if self.start else self.die.roll()


@record()
class Batch(Pool):
    """A source's dice, each of which has passed through the same stages."""

    source: DiceSource
    stages: tuple[Stage, ...] = ()

    @property
    def bit(self) -> int:
        return self.source.bit

    @cached_property
    def whole(self) -> bool:
        return self.source.die.whole

    @cached_property
    def per_die(self) -> Bounds:
        """How many dice one die may become."""
        bounds: Bounds = (1, 1)
        for stage in self.stages:
            bounds = product_bounds(bounds, stages.dice_after(stage))
        return bounds

    @property
    def single(self) -> bool:
        """Whether each die stays one die."""
        return self.per_die == (1, 1)

    @property
    def number(self) -> int:
        assert isinstance(self.source.number, int), "a rolled number is settled before its dice are"
        return self.source.number

    def one_die(self) -> "Batch":
        return Batch(replace(self.source, number=1), self.stages)

    @cached_property
    def size(self) -> Bounds:
        return product_bounds(bounds_of(self.source.number), self.per_die)

    @cached_property
    def values(self) -> Bounds:
        start = self.source.start
        bounds: Bounds = (start.value, start.value) if start else self.source.die.bounds
        for stage in self.stages:
            bounds = stages.values_after(stage, self.source.die, bounds)
        return bounds

    @cached_property
    def kinds(self) -> frozenset[Die]:
        return frozenset([self.source.die])


class TooFewCards(ProbcalcError):
    """Some draws take more cards than their deck has left."""


@record()
class Cards(Pool):
    """One draw from a deck, whose cards are the faces of a die. Draws with the same `shuffle` share the cards."""

    shuffle: int
    deck: Die
    number: int
    serial: int
    gone: tuple[Number, ...] = ()
    """Cards that are known to have left the deck."""

    @property
    def bit(self) -> int:
        return self.shuffle

    def left(self) -> Weights[RolledDie]:
        """The cards that may be drawn, with the copies of each."""
        copies = Counter(self.deck.roll().of)
        copies -= Counter(RolledDie(card, self.deck, card) for card in self.gone)
        return Weights(dict(copies), copies.total())

    @cached_property
    def size(self) -> Bounds:
        return self.number, self.number

    @cached_property
    def values(self) -> Bounds:
        return self.deck.bounds

    @cached_property
    def kinds(self) -> frozenset[Die]:
        return frozenset([self.deck])


@record()
class Member(Pool):
    """A total that stands in a pool as one die."""

    total: Term

    size = (1, 1)
    kinds = frozenset([NO_DIE])

    @cached_property
    def values(self) -> Bounds:
        return bounds_of(self.total)

    @cached_property
    def whole(self) -> bool:
        return self.total.whole


@record()
class KnownDice(Pool):
    """Dice that chance has no say in, in rising order."""

    dice: tuple[RolledDie, ...]

    @cached_property
    def size(self) -> Bounds:
        return len(self.dice), len(self.dice)

    @cached_property
    def values(self) -> Bounds:
        return (self.dice[0].value, self.dice[-1].value) if self.dice else (0, 0)

    @cached_property
    def kinds(self) -> frozenset[Die]:
        return frozenset(rolled.die for rolled in self.dice)

    @cached_property
    def whole(self) -> bool:
        return all(is_whole(rolled.value) for rolled in self.dice)


EMPTY = KnownDice(())


@record()
class Joined(Pool):
    parts: tuple[Pool, ...]

    @property
    def inputs(self) -> tuple[Pool, ...]:
        return self.parts

    def rebuilt(self, inputs: Sequence[Pool]) -> Pool:
        return joined(inputs)

    @cached_property
    def size(self) -> Bounds:
        return sum([part.size[0] for part in self.parts]), sum([part.size[1] for part in self.parts])


def batch(source: DiceSource, steps: tuple[Stage, ...] = ()) -> Pool:
    if source.number == 0:
        return EMPTY
    if source.start and not steps and isinstance(source.number, int):
        return known([source.start] * source.number)
    return Batch(source, steps)


def member(total: Operand) -> Pool:
    return Member(total) if isinstance(total, Term) else KnownDice((bare(total),))


def known(dice: Iterable[RolledDie]) -> KnownDice:
    ordered = tuple(sorted(dice))
    limits.spend(3 + len(ordered))
    return KnownDice(ordered)


def parts_of(pool: Pool) -> tuple[Pool, ...]:
    if isinstance(pool, Joined):
        return pool.parts
    return () if isinstance(pool, KnownDice) and not pool.dice else (pool,)


def joined(pools: Iterable[Pool]) -> Pool:
    flat = [part for pool in pools for part in parts_of(pool)]
    parts = [part for part in flat if not isinstance(part, KnownDice)]
    shown = [rolled for part in flat if isinstance(part, KnownDice) for rolled in part.dice]
    if shown or not parts:
        parts.append(known(shown))
    return parts[0] if len(parts) == 1 else Joined(tuple(parts))


def walk(pool: Pool) -> Iterator[Pool]:
    """The pool, and every pool that goes into it."""
    limits.spend(_VISIT_COST)
    yield pool
    for inner in pool.inputs:
        yield from walk(inner)


def bits_in(pool: Pool) -> int:
    """The sources of the pool's own dice and cards."""
    mask = 0
    for part in walk(pool):
        mask |= part.bit
    return mask


def changed(pool: Pool, change: Callable[[Pool], Pool]) -> Pool:
    """The pool with `change` applied to each pool in it, from the innermost out."""
    limits.spend(_CHANGE_COST)
    if not pool.inputs:
        return change(pool)
    rebuilt = pool.rebuilt([changed(inner, change) for inner in pool.inputs])
    # An operation may fold away and leave only its dice, which must not be changed a second time.
    return change(rebuilt) if rebuilt.inputs else rebuilt


def terms_in(pool: Pool) -> list[Term]:
    """The totals that stand in the pool, and the numbers of dice that are not yet known."""
    found: dict[Term, None] = {}
    for part in walk(pool):
        if isinstance(part, Member):
            found[part.total] = None
        elif isinstance(part, Batch) and isinstance(part.source.number, Term):
            found[part.source.number] = None
    return list(found)


def with_terms(pool: Pool, replacements: Mapping[Term, Operand]) -> Pool:
    """The pool with something else for each of its `terms_in`."""

    def change(part: Pool) -> Pool:
        if isinstance(part, Member):
            return member(replacements[part.total])
        if not isinstance(part, Batch) or not isinstance(part.source.number, Term):
            return part
        number = replacements[part.source.number]
        number = branches.extreme([number, 0], highest=True)  # a cut explosion can fall short of its bounds
        if not isinstance(number, Term):
            number = whole_edge(number)
        return batch(replace(part.source, number=number), part.stages)

    return changed(pool, change)

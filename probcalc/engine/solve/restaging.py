"""Rewrite pools so that they can be dealt out in one order.

A die that is changed after a keep would have to be dealt twice. So it is taken out and counted, and that
many new dice join the pool: `4d6kh3ro1` is the kept dice that do not show 1, and a fresh d6 for each that
does. The same serves dice that are read both before and after a stage, and sets that are themselves sorted.
"""

from collections.abc import Sequence
from math import inf

from probcalc import limits
from probcalc.engine.terms import branches, comparisons, dice, pools, reads, stages
from probcalc.engine.terms.dice import FACE, NO_DIE, VALUE, Die, RolledDie, bare
from probcalc.engine.terms.operations import Counting, PoolOperation, Sized, Staged
from probcalc.engine.terms.pools import Batch, DiceSource, KnownDice, Pool
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.stages import Clamp, Explode, Filter, Reroll, Stage
from probcalc.engine.terms.sums import opposite
from probcalc.engine.terms.term import FIRST_SOURCE, Operand, Term, whole_edge
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number
from probcalc.records import replace


def restaged(found: Sequence[Read], taken: int = 0) -> dict[Term, Operand]:
    """What to put in place of each read that cannot be dealt as it stands. New dice avoid the sources `taken`."""
    wanted = with_one_view(found)
    for read in found:
        taken |= read.sources
    restager = _Restager(wanted, taken, detailed=tells_dice_apart(wanted, [read.each for read in found]))
    simpler = [restager.simplified(pool, ordered=False) for pool in wanted]
    return {read: read.on(pool) for read, pool in zip(found, simpler, strict=True) if pool != read.pool}


def without_last_stage(read: Read) -> Operand | None:
    """A sum after a stage, as the dice that it leaves alone plus the new ones. Their means can be found apart."""
    pool = read.pool
    if not isinstance(pool, Staged) or isinstance(pool.stage, Filter):
        return None
    restager = _Restager([pool], read.sources, detailed=tells_dice_apart([pool], [read.each]))
    return read.on(restager.replaced(pool.pool, pool.stage))


def with_one_view(found: Sequence[Read]) -> list[Pool]:
    """The reads' pools, in which each source stands as one batch: any stage that not all of them share comes after."""
    views: dict[DiceSource, list[tuple[Stage, ...]]] = {}
    for read in found:
        for part in pools.walk(read.pool):
            if isinstance(part, Batch):
                views.setdefault(part.source, []).append(part.stages)

    def split(part: Pool) -> Pool:
        if not isinstance(part, Batch):
            return part
        shared = _common_length(views[part.source])
        pool: Pool = Batch(part.source, part.stages[:shared])
        for stage in part.stages[shared:]:
            pool = Staged(pool, stage)
        return pool

    return [pools.changed(read.pool, split) for read in found]


def later_stages(wanted: Sequence[Pool]) -> list[Stage]:
    return [part.stage for pool in wanted for part in pools.walk(pool) if isinstance(part, Staged)]


def tells_dice_apart(wanted: Sequence[Pool], asked: Sequence[Operand]) -> bool:
    """Whether anything that is asked of the pools looks at more than a die's value."""
    tests = [stage.test for stage in later_stages(wanted) if not isinstance(stage, Clamp) and stage.test is not None]
    return any(map(dice.needs_detail, [*tests, *asked]))


def rolls_again(wanted: Sequence[Pool]) -> bool:
    return any(isinstance(stage, Reroll | Explode) for stage in later_stages(wanted))


class _Restager:
    def __init__(self, wanted: Sequence[Pool], taken: int, *, detailed: bool) -> None:
        self.detailed = detailed
        self.rolls_again = rolls_again(wanted)
        self.done: dict[Staged, Pool] = {}
        self.next_bit = max(FIRST_SOURCE, 1 << taken.bit_length())

    def simplified(self, pool: Pool, *, ordered: bool) -> Pool:
        """Rewrite a pool for dealing; `ordered` says whether what reads it needs its members in order."""
        if isinstance(pool, Staged) and not isinstance(pool.stage, Filter):
            if pool not in self.done:
                changed = self.replaced(self.simplified(pool.pool, ordered=True), pool.stage)
                if pool.fixed_size is not None and changed.fixed_size is None:
                    changed = Sized(changed, pool.fixed_size)
                self.done[pool] = changed
            return self.done[pool]
        if not pool.inputs:
            return pool
        sorts = isinstance(pool, PoolOperation) and not isinstance(pool, Staged | Sized)
        pool = pool.rebuilt([self.simplified(inner, ordered=ordered or sorts) for inner in pool.inputs])
        return self.by_size(pool) if ordered and isinstance(pool, Counting) else pool

    def by_size(self, pool: Counting) -> Pool:
        if pool.values[1] == inf:
            raise NoExactRoute
        sizes = range(1, whole_edge(pool.values[1]) + 1)
        return pools.joined([self.copies(pool, comparisons.equals(VALUE, size), bare(size)) for size in sizes])

    def replaced(self, pool: Pool, stage: Clamp | Reroll | Explode) -> Pool:
        parts = []
        tests = []
        for kind in sorted(pool.kinds):
            of_kind = dice.is_of_kind(kind) if len(pool.kinds) > 1 else 1
            if isinstance(stage, Clamp) and not self.detailed and not self.rolls_again:
                kind, of_kind = NO_DIE, 1
            test = branches.every([of_kind, _changes(stage, kind)])
            if test not in tests:
                tests.append(test)
                parts += self.newcomers(pool, stage, kind, test)
        return pools.joined([Staged(pool, Filter(opposite(branches.either(tests)))).folded(), *parts])

    def newcomers(self, pool: Pool, stage: Clamp | Reroll | Explode, kind: Die, test: Operand) -> list[Pool]:
        """What becomes of the dice of one kind that meet the test."""
        if isinstance(stage, Reroll):
            again = () if stage.once else (stage,)
            return [self.batch(DiceSource(0, kind, 1), again, reads.total(pool, test))]
        if kind == NO_DIE:
            assert isinstance(stage, Clamp)
            return [self.copies(pool, test, bare(stage.bound))]
        if isinstance(stage, Clamp) and not self.detailed:
            return [self.copies(pool, test, RolledDie(stage.bound, kind, kind.faces[0]))]
        found = []
        if isinstance(stage, Clamp):
            for face in dict.fromkeys(kind.faces):
                shows = branches.every([test, comparisons.equals(FACE, face)])
                found.append(self.copies(pool, shows, RolledDie(stage.bound, kind, face)))
            return found
        for rolled in self.exploding(pool, stage, kind):
            same_face = comparisons.equals(FACE, rolled.face) if self.detailed else 1
            shows = branches.every([test, comparisons.equals(VALUE, rolled.value), same_face])
            found.append(self.batch(DiceSource(0, kind, 1, rolled), (stage,), reads.total(pool, shows)))
        return found

    def exploding(self, pool: Pool, stage: Explode, kind: Die) -> list[RolledDie]:
        """Every way that a die of this kind might stand in the pool, and explode."""
        values: Sequence[Number]
        if _shows_its_faces(pool):
            possible = [RolledDie(face, kind, face) for face in dict.fromkeys(kind.faces)]
        else:
            low, high = pool.values
            ceiling = kind.faces[-1] + 1 if stage.test is None else dice.value_ceiling(stage.test, 1)
            if low == -inf or min(high, ceiling) == inf:
                raise NoExactRoute
            last = whole_edge(max(low, ceiling) if high == inf else high)
            limits.spend((last - whole_edge(low)) * (kind.sides if self.detailed else 1))
            values = range(whole_edge(low), last + 1)
            faces = dict.fromkeys(kind.faces) if self.detailed else kind.faces[:1]
            possible = [RolledDie(value, kind, face) for value in values for face in faces]
        hits = [rolled for rolled, hit in zip(possible, stages.matching(stage, possible), strict=True) if hit]
        if pool.values[1] == inf and hits and hits[-1].value == possible[-1].value:
            raise NoExactRoute  # every value from there on explodes
        return hits

    def copies(self, pool: Pool, test: Operand, rolled: RolledDie) -> Pool:
        """This die once for each that meets the test."""
        return self.batch(DiceSource(0, rolled.die, 1, rolled), (), reads.total(pool, test))

    def batch(self, like: DiceSource, steps: tuple[Stage, ...], number: Operand) -> Pool:
        """Make a batch of so many new dice.

        They are a source of chance, unless they are known and will not be changed.
        """
        bit = 0
        if steps or not like.start:
            bit = self.next_bit
            self.next_bit *= 2
        count = number if isinstance(number, Term) else whole_edge(number)
        return pools.batch(replace(like, bit=bit, number=count), steps)


def _common_length(views: list[tuple[Stage, ...]]) -> int:
    """How many stages all the views begin with."""
    shortest = min(map(len, views))
    return next((at for at in range(shortest) if any(view[at] != views[0][at] for view in views)), shortest)


def _changes(stage: Clamp | Reroll | Explode, kind: Die) -> Operand:
    """The test that a die must meet for the stage to change it."""
    if isinstance(stage, Clamp):
        return comparisons.compare("<" if stage.raises else ">", VALUE, stage.bound)
    return comparisons.equals(VALUE, kind.faces[-1]) if stage.test is None else stage.test


def _shows_its_faces(pool: Pool) -> bool:
    """Whether each die's value is surely the face that it first showed."""
    for part in pools.walk(pool):
        if isinstance(part, KnownDice) or (isinstance(part, Batch) and part.source.start):
            return False
        if isinstance(part, Batch) and any(map(_changes_values, part.stages)):
            return False
    return not any(map(_changes_values, later_stages([pool])))


def _changes_values(stage: Stage) -> bool:
    return isinstance(stage, Clamp) or (isinstance(stage, Explode) and (stage.compound or stage.penetrate))

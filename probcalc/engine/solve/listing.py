"""A short cut for a few small dice: list the hands that they can make, and work each pool out for each.

This grows exponentially, so it gives up early. But a deal grows with every stage that comes after a keep,
and one short list is then far quicker. Pools that share no dice are listed in tables of their own, which
are joined only when something reads both.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from operator import add

from probcalc.engine.solve import restaging, sharing
from probcalc.engine.solve.dealing.tallies import Bag, Interest, Tally
from probcalc.engine.solve.folding import Folder
from probcalc.engine.solve.kernels import Solve
from probcalc.engine.terms import dice, graph, pools
from probcalc.engine.terms.dice import FACE, NO_DIE, RolledDie, bare
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.operations import ByValue, Counting, Pairs, PoolOperation, Staged
from probcalc.engine.terms.pools import Batch, DiceSource, Joined, KnownDice, Member, Pool
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.stages import Clamp, Explode, Filter, Reroll
from probcalc.engine.terms.term import Column, Operand, Term, Window
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Weights, certain, mixture
from probcalc.records import record

Hand = tuple[RolledDie, ...]
Node = Pool | Read

_FEW_STEPS = 300
"""Listing is given so many steps where one plain deal would do."""
_STEPS_PER_TWIST = 8
_MOST_STEPS = 150_000
_ROWS_PER_STEP = 6


class _TooMany(Exception):
    pass


class _Sight(IntEnum):
    """How much about a pool's dice can still make a difference."""

    VALUE = 0
    KIND = 1
    FACE = 2

    @staticmethod
    def of(each: Operand | None) -> "_Sight":
        if each is None or not dice.needs_detail(each):
            return _Sight.VALUE
        return _Sight.FACE if FACE in dice.traits_read(each) else _Sight.KIND

    def seen(self, rolled: RolledDie) -> RolledDie:
        if self is _Sight.VALUE:
            return bare(rolled.value)
        if self is _Sight.KIND and rolled.die != NO_DIE:
            return RolledDie(rolled.value, rolled.die, rolled.die.faces[0])
        return rolled


@record(eq=False)
class _Table:
    """The joint chances of some nodes. A pool's column holds the numbers of its hands."""

    nodes: list[Node]
    rows: Weights[Row]

    def picked(self, nodes: Sequence[Node]) -> list[Row]:
        """Each row, with only these columns."""
        places = [self.nodes.index(node) for node in nodes]
        return [tuple([row[place] for place in places]) for row in self.rows.of]


def joint(solve: Solve, reads: Sequence[Read], demands: Mapping[Term, Window]) -> Weights[Row] | None:
    """The joint distribution of the reads, or None if the hands would be too many or have no end."""
    try:
        return _Lister(solve, reads, demands).listed(reads)
    except (_TooMany, NoExactRoute):
        return None


def hands(solve: Solve, pool: Pool) -> Weights[Hand]:
    """The distribution of the hands of a pool with no totals in it. Raises NoExactRoute if they would be too many."""
    lister = _Lister(solve, [], {}, whole=pool)
    try:
        return lister.listed([pool]).map(lambda row: lister.hands[int(row[0])])
    except _TooMany:
        raise NoExactRoute from None


def _shared_totals(reads: Sequence[Read]) -> dict[Term, list[Read]]:
    """The totals in these reads' pools whose dice are read elsewhere too, each with the reads that it is made of."""
    found: dict[Term, list[Read]] = {}
    while total := sharing.shared_total(reads, but=found):
        tips = sharing.tips([total])
        found[total] = [tip for tip in tips if isinstance(tip, Read) and not tip.numbers]
        if len(found[total]) < len(tips):
            raise _TooMany
        reads = [*reads, *found[total]]
    return found


def _compares_sets(node: Node) -> bool:
    """Whether the node compares values that are themselves counts of dice."""
    if not isinstance(node, ByValue):
        return False
    return any(isinstance(part, Counting) for inner in node.inputs for part in pools.walk(inner))


class _Lister:
    def __init__(
        self, solve: Solve, reads: Sequence[Read], demands: Mapping[Term, Window], whole: Pool | None = None
    ) -> None:
        """`whole` is a pool of which every die is wanted, just as it lies."""
        self.solve = solve
        self.demands = demands
        self.totals = _shared_totals(reads)
        every_read = list(dict.fromkeys([*reads, *(read for tips in self.totals.values() for read in tips)]))
        self.pools = dict(zip(every_read, restaging.with_one_view(every_read), strict=True))
        if whole is None:
            self.interest = Interest({read: demands[read][1] for read in every_read}, list(self.pools.values()))
        else:
            self.interest = Interest.in_everything(whole)
        self.inputs: dict[Node, Sequence[Node]] = {}
        """Of each node, with those that it reads before it."""
        wanted: Sequence[Node] = reads if whole is None else [whole]
        for node in wanted:
            self.add(node)
        self.sights: dict[Node, _Sight] = dict.fromkeys(self.inputs, _Sight.VALUE if whole is None else _Sight.FACE)
        for node, inputs in reversed(self.inputs.items()):
            for inner in inputs:
                self.sights[inner] = max(self.sights[inner], self.sight_through(node))
        self.hands: list[Hand] = []
        self.numbers: dict[Hand, int] = {}
        self.steps_left = _MOST_STEPS if whole else self.steps_allowed()

    def add(self, node: Node) -> None:
        if node in self.inputs:
            return
        inputs: Sequence[Node]
        if isinstance(node, Read):
            inputs = [self.pools[node]]
        elif isinstance(node, Member):
            inputs = self.totals.get(node.total, [])
        elif isinstance(node, Batch | KnownDice | Joined | PoolOperation):
            inputs = node.inputs
        else:
            raise _TooMany
        for inner in inputs:
            self.add(inner)
        self.inputs[node] = inputs

    def sight_through(self, node: Node) -> _Sight:
        """What a node needs to see of its inputs' dice."""
        match node:
            case Read():
                return _Sight.of(node.each)
            case Counting():
                return _Sight.VALUE
            case Staged(stage=Filter(test=test)):
                return max(self.sights[node], _Sight.of(test))
            case Staged(stage=Reroll(test=test) | Explode(test=test)):
                return max(self.sights[node], _Sight.of(test), _Sight.KIND)
        return self.sights[node]

    def steps_allowed(self) -> int:
        """More for each twist that would multiply the work of dealing."""
        stages = [node.stage for node in self.inputs if isinstance(node, Staged)]
        twists = len(self.totals) + sum([isinstance(stage, Clamp | Reroll | Explode) for stage in stages])
        if any(isinstance(node, Batch) and not node.single for node in self.inputs):
            twists += 1
        if twists and any(map(_compares_sets, self.inputs)):
            twists += 2  # a deal would count the sets of each size apart, and explosions make many sizes
        if twists and any(isinstance(node, Pairs) for node in self.inputs):
            twists += 1
        return int(min(_MOST_STEPS, _FEW_STEPS * _STEPS_PER_TWIST**twists))

    def count(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise _TooMany

    def listed(self, wanted: Sequence[Node]) -> Weights[Row]:
        """Node by node, from the innermost out. A column is forgotten once nothing more reads it."""
        last_readers = {inner: node for node, inputs in self.inputs.items() for inner in inputs}
        tables: list[_Table] = []
        for node, inputs in self.inputs.items():
            read = [table for table in tables if any(inner in table.nodes for inner in inputs)]
            table = self.joined(read)
            kept = [other for other in table.nodes if other in wanted or last_readers[other] is not node]
            tables = [*(other for other in tables if other not in read), self.extended(table, node, kept)]
        table = self.joined(tables)
        return table.rows.renamed(table.picked(wanted))

    def joined(self, tables: Sequence[_Table]) -> _Table:
        if len(tables) == 1:
            return tables[0]
        rows: Weights[Row] = certain(())
        for table in tables:
            self.count(len(rows.of) * len(table.rows.of) // _ROWS_PER_STEP)
            rows = rows.join(table.rows, add)
        return _Table([node for table in tables for node in table.nodes], rows)

    def extended(self, table: _Table, node: Node, kept: list[Node]) -> _Table:
        """The `kept` columns of the table, and one for the node."""
        self.count(len(table.rows.of) // _ROWS_PER_STEP)
        inputs, others = table.picked(self.inputs[node]), table.picked(kept)
        given = list(dict.fromkeys(inputs))
        self.count(len(given))
        if isinstance(node, Read) or not self.is_rolled(node):
            results = dict(zip(given, self.worked_out(node, given), strict=True))
            rows = table.rows.renamed([(*other, results[key]) for key, other in zip(inputs, others, strict=True)])
            return _Table([*kept, node], rows)
        alike: dict[Row, dict[Row, int]] = {key: {} for key in given}
        for key, other, weight in zip(inputs, others, table.rows.of.values(), strict=True):
            alike[key][other] = alike[key].get(other, 0) + weight
        parts = []
        for weights, rolled in zip(alike.values(), self.rolled(node, given), strict=True):
            share = sum(weights.values())
            self.count(len(weights) * len(rolled.of) // _ROWS_PER_STEP)
            parts.append((share, Weights(weights, share).join(rolled, add)))
        return _Table([*kept, node], mixture(parts))

    def is_rolled(self, pool: Pool) -> bool:
        if isinstance(pool, Staged):
            return isinstance(pool.stage, Reroll | Explode)
        return isinstance(pool, Batch) or (isinstance(pool, Member) and pool.total not in self.totals)

    def number(self, pool: Pool, shown: Sequence[RolledDie]) -> int:
        """The number that stands for the hand that these dice make in this pool."""
        hand = pools.known(map(self.sights[pool].seen, shown)).dice
        if hand not in self.numbers:
            self.numbers[hand] = len(self.hands)
            self.hands.append(hand)
        return self.numbers[hand]

    def worked_out(self, node: Node, given: list[Row]) -> Column:
        """The column of a node that rolls nothing, for each row of its inputs."""
        if isinstance(node, Member):
            totals = graph.evaluate_rows([node.total], self.totals[node.total], given)
            return [self.number(node, [self.interest.seen(bare(total))]) for (total,) in totals]
        if isinstance(node, KnownDice):
            return [self.number(node, list(map(self.interest.seen, node.dice)))]
        inputs = [[self.hands[int(number)] for number in row] for row in given]
        if isinstance(node, Read):
            return graph.clamped(node.of_hands([hand for (hand,) in inputs]), self.demands[node])
        if isinstance(node, PoolOperation):
            return [self.number(node, node.applied(hands)) for hands in inputs]
        return [self.number(node, [rolled for hand in hands for rolled in hand]) for hands in inputs]

    def rolled(self, pool: Pool, given: list[Row]) -> list[Weights[Row]]:
        """The hands of a pool that rolls dice, for each row of its inputs."""
        if isinstance(pool, Member):
            totals = self.solve(pool.total, *self.demands[pool.total])
            self.count(len(totals.of))
            return [totals.map(lambda total: (self.number(pool, [self.interest.seen(bare(total))]),))]
        if isinstance(pool, Batch):
            roller = _Roller(self, pool)
            return [roller.hands([pool.source] * pool.number)]
        assert isinstance(pool, Staged)
        roller = _Roller(self, pool)
        return [
            roller.hands([DiceSource(0, die.die, 1, die) for die in self.hands[int(number)]]) for (number,) in given
        ]


class _Roller(Tally):
    """Takes dice through the stages of one pool."""

    def __init__(self, lister: _Lister, pool: Batch | Staged) -> None:
        super().__init__(pool, lister.interest)
        self.lister = lister
        self.fates: dict[DiceSource, Weights[Bag]] = {}

    def join(self, a: Bag, b: Bag) -> Bag:
        self.lister.count(1)
        return super().join(a, b)

    def fate(self, source: DiceSource) -> Weights[Bag]:
        if source not in self.fates:
            self.fates[source] = Folder(source, self).one_die().reduced()
        return self.fates[source]

    def hands(self, sources: Sequence[DiceSource]) -> Weights[Row]:
        """The distribution of the numbered hands that one die from each source can make."""
        self.lister.count(len(sources) // 2)
        bags: Weights[Bag] = certain(())
        for fate in sorted(map(self.fate, sources), key=lambda fate: len(fate.of)):
            if len(bags.of) * len(fate.of) > self.lister.steps_left:
                raise _TooMany
            bags = bags.join(fate, self.join, self.cost)
        shown = [[rolled for rolled, count in bag for _ in range(count)] for bag in bags.of]
        return bags.renamed([(self.lister.number(self.pool, hand),) for hand in shown])

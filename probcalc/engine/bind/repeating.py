"""A pool of separate rolls of one number.

Where it can be, the number is solved once and becomes a kind of die, so that every kernel applies. One that is
endless, or that is entwined with a shared roll, is copied once for each roll instead.
"""

from collections.abc import Sequence
from contextlib import suppress

from probcalc import limits, usage
from probcalc.engine.bind import rolling
from probcalc.engine.bind.binder import AnyCut, Binder, StillOpen
from probcalc.engine.bind.values import Caution, Value
from probcalc.engine.terms import graph, leaves, pools
from probcalc.engine.terms.dice import Die
from probcalc.engine.terms.leaves import Tabled
from probcalc.engine.terms.pools import Batch, Cards, Pool
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.term import CHANCE, OF_DIE, OPEN, Operand, Term, sources_of
from probcalc.errors import ProbcalcError, Span
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number
from probcalc.records import replace

_PUT_BACK = Caution("Each new roll of cards that have been drawn is from a full deck, as if they were put back.")


class Copier:
    """Copies terms and pools onto one set of new dice. Sources that are not in the mask stay as they are."""

    def __init__(self, binder: Binder, mask: int = CHANCE) -> None:
        self.binder = binder
        self.mask = mask
        self.bits: dict[int, int] = {}
        self.done: dict[Term, Operand] = {}

    def bit(self, old: int) -> int:
        if not old & self.mask:
            return old
        if old not in self.bits:
            self.bits[old] = self.binder.new_source()
        return self.bits[old]

    def number(self, x: Operand) -> Operand:
        if not isinstance(x, Term) or not x.sources & self.mask:
            return x
        if x not in self.done:
            self.done[x] = self._copied(x)
        return self.done[x]

    def _copied(self, term: Term) -> Operand:
        if isinstance(term, Read):
            return term.on(self.pool(term.pool))
        if isinstance(term, Tabled):
            return leaves.tabled(term.rows, self.bit(term.sources))[term.place]
        return term.rebuilt([self.number(arg) for arg in term.args])

    def pool(self, pool: Pool) -> Pool:
        def change(part: Pool) -> Pool:
            if isinstance(part, Batch):
                return Batch(replace(part.source, bit=self.bit(part.bit)), part.stages)
            if not isinstance(part, Cards) or self.bit(part.bit) == part.bit:
                return part
            self.binder.note(_PUT_BACK)
            return replace(part, shuffle=self.bit(part.bit), gone=())

        inner = {term: self.number(term) for term in pools.terms_in(pool)}
        return pools.with_terms(pools.changed(pool, change), inner)


_MOST_SHARED_VALUES = 1_000


class Repeater:
    def __init__(self, binder: Binder, span: Span, words: Sequence[str] = ()) -> None:
        """`words` are those that the number may stand for."""
        self.binder = binder
        self.span = span
        self.words = words

    def rolls(self, count: Operand, x: Operand, shared: int = 0) -> Value:
        """A pool of `count` rolls of `x`, which all use the same roll of the `shared` sources."""
        binder = self.binder
        if sources_of(x) & OPEN:
            raise StillOpen(x)
        fixed = graph.parts_within([x], shared | OF_DIE)
        if fixed and fixed[0].high - fixed[0].low < _MOST_SHARED_VALUES:

            def given(value: Number) -> Value:
                return self.rolls(count, graph.substitute(x, {fixed[0]: value}), shared)

            return binder.each_value(fixed[0], self.span, given)
        die = None if sources_of(x) & (shared | OF_DIE) else self._as_die(x)
        if die is None:
            return binder.each_whole(count, self.span, 0, lambda number: self._copies(number, x, shared))
        if isinstance(count, Term) and (rolling.may_stay_open(count) or self._is_plain_count(count)):
            return rolling.batch(binder, die, count, self.span)
        return binder.each_whole(count, self.span, 0, lambda number: rolling.batch(binder, die, number, self.span))

    @staticmethod
    def _is_plain_count(count: Term) -> bool:
        return count.whole and 0 <= count.low <= count.high <= limits.DICE and not count.sources & ~CHANCE

    def _as_die(self, x: Operand) -> Die | None:
        if isinstance(x, Term) and (not x.finite or isinstance(self.binder.depth, AnyCut)):
            return None
        with suppress(NoExactRoute):
            return Die.with_chances(self.binder.solver.weights(x), self.words)
        return None

    def _copies(self, number: int, x: Operand, shared: int) -> Pool:
        if self.words:
            advice = f"Cut them with {usage.option('depth')}."
            raise ProbcalcError("these words rest on dice that explode without limit.", self.span, advice=advice)
        if number > limits.COPIES:
            advice = f"Repeat it fewer times, or cut its explosions with {usage.option('depth')}."
            raise limits.past("repeats of an endless roll", limits.COPIES, advice, self.span)
        return pools.joined([pools.member(Copier(self.binder, CHANCE & ~shared).number(x)) for _ in range(number)])

"""Follow one die through its stages, then fold the dice of a batch together, merging equal states.

What is kept of the dice is up to a tracker. Its state is a commutative fold with an identity, so the
order of the dice does not matter.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from math import ceil, inf
from operator import add, call
from typing import Generic, TypeVar

from probcalc import limits
from probcalc.engine.terms import dice, stages
from probcalc.engine.terms.dice import RolledDie
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.pools import DiceSource
from probcalc.engine.terms.reads import Fold, Read
from probcalc.engine.terms.stages import Clamp, Explode, Filter, Reroll, Stage
from probcalc.engine.terms.term import Edge, high_of, low_of
from probcalc.exact import markov
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number, Weights, certain, from_chances, mixture, plain, repeated

S = TypeVar("S", bound=Hashable)
T = TypeVar("T", bound=Hashable)
Views = tuple[tuple[int, tuple[Stage, ...]], ...]
"""Ways of seeing a die, by their places in the tracker, each with the stages that the die has yet to pass."""
Totals = tuple[Edge, ...]
Powers = dict[Hashable, dict[int, Weights[Totals]]]
"""For each kind of die and way of folding it, the states of some numbers of such dice."""

_DIE_COST = 6
_FRACTION_COST = 12
_FEW_MORE = 8


class Tracker(Generic[S]):
    empty: S
    views: list[tuple[Stage, ...]]
    cost: int
    """Of one join, in quarters of a unit."""

    def lift(self, rolls: Sequence[RolledDie], places: Sequence[int]) -> list[S]:
        """The state of each of these dice alone, as the views at these places see it."""
        raise NotImplementedError

    def join(self, a: S, b: S) -> S:
        raise NotImplementedError

    def value_ceiling(self, place: int) -> Edge:
        """The value from which all dice are the same to this view."""
        raise NotImplementedError

    def check_repeatable(self, gain: S) -> None:
        """Raise NoExactRoute if adding this again and again would make new states for ever."""


class Folds(Tracker[Totals]):
    """The running value of each of several reads. A highest or lowest of no dice yet is an infinity."""

    def __init__(self, reads: Sequence[Read], ceilings: Sequence[Edge]) -> None:
        self.reads = reads
        self.views = [read.batch.stages for read in reads if read.batch]
        self.caps = [_cap(read, ceiling) for read, ceiling in zip(reads, ceilings, strict=True)]
        self.steps = [_step(read.fold, cap) for read, cap in zip(reads, self.caps, strict=True)]
        self.empty = tuple([IDENTITY[read.fold] for read in reads])
        self.cost = 4 + sum([2 if read.whole else _FRACTION_COST for read in reads])

    def lift(self, rolls: Sequence[RolledDie], places: Sequence[int]) -> list[Totals]:
        columns: list[Sequence[Edge]] = [[identity] * len(rolls) for identity in self.empty]
        for place in places:
            columns[place] = list(map(min, dice.amounts(self.reads[place].each, rolls), repeat(self.caps[place])))
        return list(zip(*columns, strict=True))

    def join(self, a: Totals, b: Totals) -> Totals:
        return tuple(map(call, self.steps, a, b))

    def value_ceiling(self, place: int) -> Edge:
        return dice.value_ceiling(self.reads[place].amount, self.caps[place])

    def result(self, totals: Totals) -> Row:
        return tuple([0 if isinstance(total, float) else plain(total) for total in totals])


IDENTITY: dict[Fold, Edge] = {Fold.SUM: 0, Fold.HIGHEST: -inf, Fold.LOWEST: inf}


def _step(fold: Fold, cap: Edge) -> Callable[[Edge, Edge], Edge]:
    if fold is Fold.SUM:
        return lambda a, b: min(a + b, cap)
    return max if fold is Fold.HIGHEST else min


def _cap(read: Read, ceiling: Edge) -> Edge:
    """Where a read's running value may be cut, such that no later die brings it back under the ceiling."""
    assert read.batch is not None
    least = low_of(read.amount)
    if read.fold is Fold.SUM and least < 0:
        if read.finite:
            return inf
        ceiling -= 2 * least * high_of(read.batch.source.number)
    if read.low == -inf or ceiling == inf:
        raise NoExactRoute
    return ceiling


class Folder(Generic[S]):
    def __init__(self, source: DiceSource, tracker: Tracker[S]) -> None:
        self.source = source
        self.tracker = tracker
        self.explosions: list[markov.Shape] = []
        """The shape of each endless explosion that has been followed."""
        self._one_die: Weights[S] | None = None
        self._extras: dict[tuple[Explode, Views], Weights[S]] = {}
        self._added: dict[tuple[Explode, Views], Weights[Number]] = {}

    def one_die(self) -> Weights[S]:
        if self._one_die is None:
            self._one_die = self._spread(self.source.first_roll(), tuple(enumerate(self.tracker.views)))
        return self._one_die

    def states(self, most: Edge = inf) -> set[S]:
        """The states that one die or more can reach. The search stops once it has found more than `most`."""
        one = self.one_die()
        seen, waiting = set(one.of), list(one.of)
        while waiting and len(seen) <= most:
            new = certain(waiting.pop()).join(one, self.tracker.join, self.tracker.cost).of.keys() - seen
            waiting += new
            seen |= new
        return seen

    def _spread(self, rolls: Weights[RolledDie], views: Views) -> Weights[S]:
        if not any(left for _, left in views):
            return rolls.renamed(self.tracker.lift(list(rolls.of), [place for place, _ in views]))
        # Many faces share a fate, as all those that are rerolled do, and each fate is mixed in once.
        fates = rolls.renamed(self._fates(list(rolls.of), views))
        return mixture((weight, fate) for fate, weight in fates.of.items())

    def _fates(self, rolls: list[RolledDie], views: Views) -> list[Weights[S]]:
        """What each die leads to. Views that share their next stage share that stage's rolls."""
        limits.spend(_DIE_COST * len(rolls) * len(views))
        columns = []
        if arrived := [place for place, left in views if not left]:
            states = self.tracker.lift(rolls, arrived)
            fates = {state: certain(state) for state in states}
            columns.append([fates[state] for state in states])
        for stage in dict.fromkeys(left[0] for _, left in views if left):
            rest = tuple([(place, left[1:]) for place, left in views if left[:1] == (stage,)])
            columns.append(self._through(rolls, stage, rest))
        while len(columns) > 1:
            columns.append(self._joined(columns.pop(), columns.pop()))
        return columns[0]

    def _joined(self, firsts: Sequence[Weights[S]], seconds: Sequence[Weights[S]]) -> list[Weights[S]]:
        pairs = list(zip(firsts, seconds, strict=True))
        joined = {(a, b): a.join(b, self.tracker.join, self.tracker.cost) for a, b in dict.fromkeys(pairs)}
        return [joined[pair] for pair in pairs]

    def _through(self, rolls: list[RolledDie], stage: Stage, rest: Views) -> list[Weights[S]]:
        if isinstance(stage, Clamp):
            return self._fates([stage.apply(rolled) for rolled in rolls], rest)
        hits = stages.matching(stage, rolls)
        fates = self._fates(rolls, rest)
        places = [place for place, hit in enumerate(hits) if hit]
        if isinstance(stage, Filter):
            gone = certain(self.tracker.empty)
            return [fate if hit else gone for fate, hit in zip(fates, hits, strict=True)]
        if not places:
            return fates
        if isinstance(stage, Reroll):
            changed = [self._spread(stage.new_roll(self.source.die), rest)] * len(places)
        elif stage.compound:
            changed = [self._compounded(rolls[place], stage, rest) for place in places]
        else:
            changed = self._joined([fates[place] for place in places], [self._extra(stage, rest)] * len(places))
        for place, fate in zip(places, changed, strict=True):
            fates[place] = fate
        return fates

    def _extra(self, stage: Explode, rest: Views) -> Weights[S]:
        """What the new dice of an explosion give."""
        if (stage, rest) not in self._extras:
            roll = stage.extra_roll(self.source.die)
            fates = self._fates([rolled for rolled, _ in roll.of], rest)
            kinds = roll.renamed(zip(fates, [goes for _, goes in roll.of], strict=True))
            gains = mixture((weight, _tagged(fate, goes)) for (fate, goes), weight in kinds.of.items())
            for gain, goes in gains.of:
                if goes and stage.cap is None:
                    self.tracker.check_repeatable(gain)
            fold = _Fold(self.tracker.empty, self.tracker.join, self.tracker.cost)
            self._extras[stage, rest] = self._chained(gains, stage, fold)
        return self._extras[stage, rest]

    def _compounded(self, rolled: RolledDie, stage: Explode, rest: Views) -> Weights[S]:
        if (stage, rest) not in self._added:
            gains = stage.extra_roll(self.source.die).map(lambda roll: (roll[0].value, roll[1]))
            cap = self._added_cap(gains, rest) if stage.cap is None else inf
            fold: _Fold[Number] = _Fold(0, add if isinstance(cap, float) else lambda a, b: min(a + b, ceil(cap)), 2)
            self._added[stage, rest] = self._chained(gains, stage, fold)
        return self._spread(self._added[stage, rest].map(lambda more: rolled.showing(rolled.value + more)), rest)

    def _added_cap(self, gains: Weights[tuple[Number, bool]], rest: Views) -> Edge:
        """The total at which the extra rolls of a compounding die may be cut."""
        going = [amount for amount, goes in gains.of if goes]
        if not any(going):
            return inf
        ceiling = max([self._value_ceiling(place, left) for place, left in rest])
        if ceiling == inf or min(going) < 0:
            raise NoExactRoute
        # The first roll and the last may both be negative, and must not bring a cut total back.
        lows: list[Number] = [0, self.source.die.faces[0] - 1]
        lows += [stage.bound for view in self.tracker.views for stage in view if isinstance(stage, Clamp)]
        if self.source.start:
            lows.append(self.source.start.value)
        return max(ceiling, 0) - 2 * min(lows)

    def _value_ceiling(self, place: int, left: tuple[Stage, ...]) -> Edge:
        ceiling = self.tracker.value_ceiling(place)
        for stage in reversed(left):
            if isinstance(stage, Clamp):
                ceiling = ceiling if stage.raises else stage.clamped(ceiling)
            elif stage.test is not None:
                ceiling = max(ceiling, dice.value_ceiling(stage.test, 1))
        return ceiling

    def _chained(self, gains: Weights[tuple[T, bool]], stage: Explode, fold: "_Fold[T]") -> Weights[T]:
        """Fold extra rolls until one says to stop, or the cap is reached."""
        if stage.cap is not None:
            return fold.capped(gains, stage.cap)
        moves = fold.running_values(gains)
        if stage.any_cut:
            self.explosions.append(markov.shape_of(moves, lambda state: state[0]))
        ends, _ = markov.absorb(certain((fold.empty, True)), moves)
        return from_chances({state: chance for (state, _), chance in ends.items()})


class _Fold(Generic[T]):
    def __init__(self, empty: T, join: Callable[[T, T], T], cost: int) -> None:
        self.empty = empty
        self.join = join
        self.cost = cost

    def capped(self, gains: Weights[tuple[T, bool]], depth: int) -> Weights[T]:
        """The rolls that stop are taken together, and so are those that go on to the extra rolls after them."""
        stops, goes = (_given(gains, goes=goes) for goes in (False, True))
        out = gains.map(lambda roll: roll[0])
        for _ in range(depth - 1):
            parts = [(stops.total, stops), (goes.total, goes.join(out, self.join, self.cost))]
            out = mixture((weight, part) for weight, part in parts if weight)
        return out

    def running_values(self, gains: Weights[tuple[T, bool]]) -> "markov.Transitions[tuple[T, bool]]":
        """An endless explosion as a Markov chain on its running value, which the tracker keeps finite."""

        def after(so_far: T, roll: tuple[T, bool]) -> tuple[T, bool]:
            return self.join(so_far, roll[0]), roll[1]

        moves: dict[tuple[T, bool], Weights[tuple[T, bool]]] = {}
        waiting = [(self.empty, True)]
        while waiting:
            if (state := waiting.pop()) not in moves:
                moves[state] = certain(state[0]).join(gains, after, self.cost + 2)
                waiting += [later for later in moves[state].of if later[1]]
                limits.reserve(len(moves) * len(gains.of), len(moves) * gains.total.bit_length())
        return moves


def _given(gains: Weights[tuple[T, bool]], *, goes: bool) -> Weights[T]:
    weights = {gain: weight for (gain, its_goes), weight in gains.of.items() if its_goes == goes}
    return Weights(weights, sum(weights.values()))


def _tagged(states: Weights[T], goes: bool) -> Weights[tuple[T, bool]]:
    return states.map(lambda state: (state, goes))


def joint(reads: Sequence[Read], ceilings: Sequence[Edge], known: Powers | None = None) -> Weights[Row]:
    """Several reads of one source's dice, none of which needs them in order.

    It goes on from a fold of a few dice fewer if one is `known`, and adds its own to those.
    """
    assert reads[0].batch is not None
    source, folds, known = reads[0].batch.source, Folds(reads, ceilings), {} if known is None else known
    assert isinstance(source.number, int)
    one = Folder(source, folds).one_die().reduced()
    # A cap that nothing can pass cuts nothing, though it grows with the number of dice.
    cuts = [(read.fold, cap if cap < read.high else inf) for read, cap in zip(reads, folds.caps, strict=True)]
    powers = known.setdefault((tuple(one.of.items()), *cuts), {})
    done = max([count for count in range(source.number - _FEW_MORE, source.number + 1) if count in powers], default=0)
    states = powers[done] if done else repeated(one, source.number, folds.join, folds.cost)
    for _ in range(source.number - done if done else 0):
        states = states.join(one, folds.join, folds.cost)
    powers[source.number] = states
    return states.map(folds.result)

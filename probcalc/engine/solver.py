"""The exact distribution of a term.

Independent parts are solved apart and combined, by a kernel where the shape has one. Where parts
share dice, the solver takes each way that the shared dice can fall, folds it in, and solves what is
left; equal remainders are solved once.
"""

from math import inf, prod
from operator import add, neg
from typing import Any

from probcalc import limits
from probcalc.engine import columns, dice, endless, mechanics, readings, sharing, terms, windows
from probcalc.engine.dice import NO_DIE, VALUE
from probcalc.engine.folding import Folder
from probcalc.engine.hands import Selection
from probcalc.engine.readings import Reading
from probcalc.engine.terms import Edge, Operand, Term
from probcalc.exact import keeping, sums, tails
from probcalc.exact.sums import Series
from probcalc.exact.tails import Unsettled
from probcalc.exact.weights import Weights, certain, mixture, plain, product_below, repeated, uniform

_MEMO_BYTES = 60_000_000
_MANY_VALUES = 10


class Solver:
    """Remembers what it has solved, so that the results and rows of one question share work."""

    def __init__(self) -> None:
        self.memo: dict[Any, Weights[Any]] = {}
        self.held = 0

    def weights(self, term: Any, low: Edge = -inf, high: Edge = inf) -> Weights[Any]:
        """The distribution of the term, or of a stand-in that is right within the window."""
        if not isinstance(term, Term):
            return certain(term)
        key = (term, *windows.widened(term, low, high))
        if (found := self.memo.get(key)) is None:
            limits.spend(10)
            found = self.remember(key, self.solve(*key))
        return found

    def remember(self, key: object, weights: Weights[Any]) -> Weights[Any]:
        size = 300 + len(weights.of) * (100 + weights.total.bit_length() // 8)
        if self.held > _MEMO_BYTES * (1 if size > 10_000 else 5):
            self.memo, self.held = {}, 0
        self.memo[key] = weights
        self.held += size
        return weights

    def solve(self, term: Term, low: Edge, high: Edge) -> Weights[Any]:
        if term.op == "read":
            return self.read(term, high)
        if term.op == "drawn":
            return self.batch((term,), (high,)).map(lambda state: state[0])
        if term.op == "pick":
            if not (branches := self.branches(term)):
                return self.entangled(term, low, high)
            return mixture((weight, self.weights(branch, low, high)) for weight, branch in branches)
        if term.op == "together" and sharing.of_one_batch(term.args):
            return self.batch(term.args, tuple([read.high for read in term.args]))
        if len(term.args) > 1 and not terms.independent(term.args):
            return self.entangled(term, low, high)
        needs = windows.needs(term, low, high)
        if term.op == "sum":
            return self.sum(term, needs, low, high)
        if term.op in ("fold", "pattern") and (found := self.pool(term, needs, high)):
            return found
        parts = [self.weights(arg, *window) for arg, window in zip(term.args, needs, strict=True)]
        if term.op == "at least":
            return _yes_or_no(parts[0], term.data)
        if term.op == "product" and term.whole and high != inf and all(arg.low >= 1 for arg in term.args):
            return product_below(parts[0], parts[1], high)
        if term.op in ("min", "max"):
            return keeping.best([(part, 1) for part in parts], highest=term.data)
        if term.op == "merge" and term.data and not term.data.drop:
            out = certain(())
            for part in parts:
                out = out.join(part, lambda a, b: term.data.apply(sorted(a + b)), 10)
            return out
        out = certain(())
        for part in parts[:-1]:
            out = out.join(part, lambda values, value: (*values, value))
        return out.join(
            parts[-1], lambda values, value: term.remake((*values, value), term.data), 16 if term.whole else 80
        )

    def branches(self, pick: Term) -> list[tuple[int, Operand]] | None:
        """The branches of a pick, each with its weight, unless some share dice with the selector.

        The last come first. They tend to be the largest, so one that passes a limit does so at once.
        """
        selector, *branches = pick.args
        if any(selector.sources & terms.sources_of(branch) for branch in branches):
            return None
        chosen = self.weights(selector).map(lambda value: terms.branch_of(pick.data, value))
        return [(chosen.of[at], branches[at]) for at in sorted(chosen.of, reverse=True)]

    def entangled(self, term: Term, low: Edge, high: Edge) -> Weights[Any]:
        demands = windows.demands(term, low, high)
        limits.spend(8 * len(demands))
        shared = sharing.shared_part(term, demands)
        known = [shared] if shared else sharing.shared_reads(term, demands)
        mask = known[0].sources
        if shared:
            states = self.weights(shared, *demands[shared]).map(lambda value: (value,))
        else:
            ceilings = tuple(
                [demands[read][1] if read.finite else windows.widened(read, *demands[read])[1] for read in known]
            )
            states = (self.batch if mask == term.sources else self.cases)(tuple(known), ceilings)
        if mask == term.sources:
            return states.renamed(columns.values_of(term, known, list(states.of)))
        left = states.map(lambda state: terms.substitute(term, mask, dict(zip(known, state, strict=True))))
        return mixture([(weight, self.weights(rest, low, high)) for rest, weight in left.of.items()])

    def batch(self, reads: tuple[Term, ...], ceilings: tuple[Edge, ...]) -> Weights[tuple[Any, ...]]:
        """Several readings of the same dice, jointly."""
        if reads[0].op == "drawn":
            table: Weights[tuple[Any, ...]] = reads[0].data[0]
            return table.map(lambda row: tuple([row[read.data[1]] for read in reads]))
        if len(reads) == 1:
            return self.weights(reads[0], -inf, ceilings[0]).map(lambda value: (value,))
        return self.memo.get(key := (reads, ceilings)) or self.remember(key, Folder(reads, ceilings).all_dice())

    def cases(self, reads: tuple[Term, ...], ceilings: tuple[Edge, ...]) -> Weights[tuple[Any, ...]]:
        """The ways that shared dice can fall.

        A reading with many values is not taken one value at a time: in each case of the others it
        stands as a roll of its own, with the chances that it has there.
        """
        if found := self.memo.get(key := ("cases", reads, ceilings)):
            return found
        states = self.batch(reads, ceilings)
        sizes = [0 if isinstance(column[0], tuple) else len(set(column)) for column in zip(*states.of, strict=True)]
        if len(reads) == 1 or max(sizes) < _MANY_VALUES:
            return self.remember(key, states)
        at = sizes.index(max(sizes))
        given: dict[tuple[Any, ...], dict[tuple[Any, ...], int]] = {}
        for state, weight in states.of.items():
            given.setdefault(state[:at] + state[at + 1 :], {})[state[at : at + 1]] = weight
        out = {}
        for others, values in given.items():
            (roll,) = readings.drawn(Weights(values, sum(values.values())), reads[at].sources)
            out[(*others[:at], roll, *others[at:])] = sum(values.values())
        return self.remember(key, Weights(out, states.total))

    def read(self, term: Term, high: Edge) -> Weights[Any]:
        reading: Reading = term.data
        number = reading.source.number
        assert isinstance(number, int)
        if high == inf or term.low == -inf:
            raise Unsettled
        if number == 1 and reading.plain:
            return uniform(reading.source.die.faces)
        if group := self.series(term, 1):
            return sums.add_up([group], high)
        if reading.kind in ("max", "min") and reading.single:
            die = self.weights(readings.read(reading.one_die()), -inf, high)
            return keeping.best([(die, number)], highest=reading.kind == "max")
        if reading.kind == "sum" and number > 1 and term.finite:
            return repeated(self.weights(readings.read(reading.one_die())), number, add).map(plain)
        return Folder([term], [high]).all_dice().map(lambda state: state[0])

    def series(self, term: Term, scale: object) -> tuple[Series, int] | None:
        """A sum of like dice in the form that the kernel takes, if it has one."""
        if term.op != "read" or term.data.kind != "sum" or not term.whole or scale not in (1, -1):
            return None
        reading: Reading = term.data
        source = reading.source
        assert isinstance(source.number, int)
        if scale == 1 and reading.plain and not source.die.custom:
            return sums.fair_die(source.die.sides), source.number
        if scale == 1 and (blast := readings.explosion(reading)) and max(blast.go):
            return blast.series(), source.number
        if source.number == 1 or not term.finite:
            return None
        die = self.weights(readings.read(reading.one_die())).reduced()
        if max(die.of) - min(die.of) > 20 * len(die.of) + 100:
            return None
        return sums.series_of(die if scale == 1 else die.map(neg)), source.number

    def sum(self, term: Term, needs: list[windows.Window], low: Edge, high: Edge) -> Weights[Any]:
        constant, scales = term.data
        if len(scales) == 1:
            scale = scales[0]
            return self.weights(term.args[0], *needs[0]).map(lambda value: plain(constant + scale * value))
        if constant:
            bare = self.weights(terms.subtract(term, constant), low - constant, high - constant)
            return bare.map(lambda value: plain(value + constant))
        if term.low == -inf and term.high == inf:
            return self.contest(term, low, high)
        if high == inf or low == -inf:
            raise Unsettled
        if term.low == -inf:
            return self.weights(terms.negate(term), -high, -low).map(neg)
        groups = []
        parts: list[Weights[Any]] = []
        for arg, scale, window in zip(term.args, scales, needs, strict=True):
            if group := self.series(arg, scale):
                groups.append(group)
            else:
                part = self.weights(arg, *window)
                parts.append(part if scale == 1 else part.map(lambda v, by=scale: plain(by * v)))  # type: ignore[misc]
        spread = sum(max(part.of) - min(part.of) for part in parts)
        if term.whole and spread <= 20 * min(prod(len(part.of) for part in parts), 100_000):
            return sums.add_up(groups + [(sums.series_of(part), 1) for part in parts], high)
        least = sum(min(part.of) for part in parts)
        out: Weights[Any] = sums.add_up(groups, -((least - high) // 1))
        for part in parts:
            out = out.join(part, add, 1 if term.whole else 30)
        return out if term.whole else out.map(plain)

    def contest(self, term: Term, low: Edge, high: Edge) -> Weights[Any]:
        """One endless roll against another."""
        if high == inf or low == -inf or not term.whole:
            raise Unsettled
        parts = [terms.multiply(scale, arg) for arg, scale in zip(term.args, term.data[1], strict=True)]
        ahead = terms.add([part for part in parts if terms.low_of(part) != -inf])
        sides = [(side, endless.tail_of(side)) for side in (ahead, terms.subtract(ahead, term))]
        if sides[0][1].degree * sides[1][1].degree > 10_000:
            raise Unsettled
        first, second = ((self.weights(side, -inf, tail.reach), tail) for side, tail in sides)
        return tails.difference(first, second, low, high)

    def plain_pool(self, hand: Any, high: Edge) -> mechanics.PlainPool | None:
        if not (found := endless.members(hand)):
            return None
        return mechanics.PlainPool([(self.weights(one, -inf, high), count) for one, count in found[0]], found[1])

    def pool(self, term: Term, needs: list[windows.Window], high: Edge) -> Weights[Any] | None:
        """A reading of whole pools that nothing else reads."""
        if term.op == "fold" and term.data[0] != "sum":
            return None
        if term.op == "fold" and term.data[1] is VALUE and (shape := endless.exploded_pool(term.args[0])):
            return keeping.keep_exploded(*shape)
        pools = [p for hand, window in zip(term.args, needs, strict=True) if (p := self.plain_pool(hand, window[1]))]
        if len(pools) < len(term.args) or not all(hand.whole for hand in term.args):
            return None
        if term.op == "pattern":
            # Pairs are read from the top, and icepool cannot go that way past a choice made from the bottom.
            from_bottom = len(pools) > 1 and any(s.highest == s.drop for pool in pools for s in pool.selections)
            return None if from_bottom else mechanics.pattern(term.data, pools)
        (pool,), each = pools, term.data[1]
        if dice.needs_detail(each):
            return None
        (die, count), selections = pool.dice[0], pool.selections
        if each is VALUE and len(pool.dice) == len(selections) == 1 and max(die.of) - min(die.of) < 50 * len(die.of):
            return _keep_like_dice(die, count, selections[0], high)
        return mechanics.kept_sum(pool, lambda value: dice.about(each, (value, NO_DIE, value))).map(plain)


def _keep_like_dice(die: Weights[Any], count: int, selection: Selection, high: Edge) -> Weights[int]:
    keep = selection.size(count)
    if selection.highest != selection.drop:
        return keeping.keep_highest(die, count, keep, min(high, keep * max(die.of)))
    return keeping.keep_highest(die.map(neg), count, keep, -keep * min(die.of)).map(neg)


def _yes_or_no(weights: Weights[Any], least: object) -> Weights[int]:
    limits.spend_products(len(weights.of), weights.total.bit_length())
    yes = sum([weight for value, weight in weights.of.items() if value >= least])
    return Weights({value: w for value, w in ((0, weights.total - yes), (1, yes)) if w}, weights.total)

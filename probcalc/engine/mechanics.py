"""General pool work, which goes to icepool: keeping from mixed dice, sets, straights and sorted pairs."""

from collections.abc import Callable, Sequence
from math import comb, prod
from typing import Any, NamedTuple

from probcalc import limits
from probcalc.engine.hands import Selection
from probcalc.exact.keeping import Dice
from probcalc.exact.weights import Number, Weights


class PlainPool(NamedTuple):
    """Independent dice, and the selections made from them in turn."""

    dice: Dice
    selections: Sequence[Selection]


def _pool(plain: PlainPool) -> Any:
    import icepool

    counts: dict[Any, int] = {}
    for die, count in plain.dice:
        kind = icepool.Die(die.of)
        counts[kind] = counts.get(kind, 0) + count
    pool, size = icepool.Pool(counts), sum(counts.values())
    for selection in plain.selections:
        size = selection.size(size)
        pool = pool.highest(size) if selection.highest != selection.drop else pool.lowest(size)
    return pool


def _values(pools: Sequence[PlainPool]) -> int:
    return len({value for pool in pools for die, _ in pool.dice for value in die.of})


def _charge(pools: Sequence[PlainPool], work_for_each_value: int) -> None:
    """icepool cannot be stopped part way, so charge for an estimate of its work first."""
    if (values := _values(pools)) > limits.POOL_VALUES:  # icepool recurses once for each value
        raise limits.past("different values in a pool", limits.POOL_VALUES, "Use smaller dice, or a lower --depth.")
    limits.spend(20_000 + values * work_for_each_value)


def _weights(die: Any) -> Weights[Number]:
    return Weights({value: weight for value, weight in die.items() if weight}, die.denominator())


def kept_sum(pool: PlainPool, each: Callable[[Number], Number]) -> Weights[Number]:
    amounts = {value: each(value) for die, _ in pool.dice for value in die.of}
    kept = sum(count for _, count in pool.dice)
    for selection in pool.selections:
        kept = selection.size(kept)
    _charge([pool], prod(min(count, kept) + 1 for _, count in pool.dice) * kept * (2 + kept * len(amounts) // 20))
    return _weights(_pool(pool).sum(amounts))


def pattern(name: str, pools: Sequence[PlainPool]) -> Weights[Number]:
    counts = [count for pool in pools for _, count in pool.dice]
    states = (20 + max(counts)) * (4 if name == "longest_straight" else 1)
    _charge(pools, prod(comb(count + 2, 2) for count in counts) * states // 2)
    if name == "wins" and 2 * _values(pools) <= limits.POOL_VALUES:
        # With their dice half a step up a tie still loses, and icepool deals out one pool at a time, not both.
        pools = [_spread(pool, step) for step, pool in enumerate(pools)]
    first = _pool(pools[0])
    if name == "largest_set":
        return _weights(first.largest_count())
    if name == "longest_straight":
        return _weights(first.largest_straight())
    return _weights(_pairing(name == "wins").evaluate(first, _pool(pools[1])))


def _spread(pool: PlainPool, step: int) -> PlainPool:
    return pool._replace(dice=[(die.map(lambda value: 2 * value + step), count) for die, count in pool.dice])


def _pairing(wins: bool) -> Any:
    """Count sorted pairs. icepool's own `sort_pair` miscounts when the first pool is the smaller."""
    import icepool

    class Pairing(icepool.MultisetEvaluator):  # type: ignore[misc]
        """The state is the count so far, and how many more of our dice than of theirs have been seen."""

        def initial_state(self, order: Any, *_: Any) -> tuple[int, int]:
            if order != icepool.Order.Descending:
                raise icepool.UnsupportedOrder
            return 0, 0

        def next_state(self, state: Any, order: Any, value: Any, ours: int, theirs: int) -> tuple[int, int]:
            found, lead = state
            if not wins:
                found += max(0, min(lead + ours, theirs) - max(lead, 0))
            elif lead > 0:
                found += min(lead, theirs)
            return found, lead + ours - theirs

        def final_outcome(self, state: Any, *_: Any) -> Any:
            return state[0]

    return Pairing()

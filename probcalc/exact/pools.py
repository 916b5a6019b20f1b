"""Kernels for finite pools of whole-number dice, each given by its weights."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from math import comb, prod
from operator import add, neg

from probcalc import limits
from probcalc.exact import convolution, order_statistics
from probcalc.exact.weights import Weights, certain, repeated, spend_on_ordering

Pool = Sequence[tuple[Weights[int], int]]
"""Independent dice: each distribution, with how many dice have it."""
_Sums = dict[int, int]
_Placed = tuple[int, ...]
"""For each kind of die, how many have their place in the order."""

_SPARSE = 4
"""Totals are listed one by one if they cannot fill so small a share of their range."""
_VERY_MANY = 10**12
_FEW_DICE = 40


def _span(die: Weights[int]) -> int:
    return max(die.of) - min(die.of)


def _is_dense(pool: Pool) -> bool:
    hands = prod(_count_rolls(len(die.of), count) for die, count in pool)
    return sum(_span(die) * count for die, count in pool) <= _SPARSE * hands


def _count_rolls(faces: int, count: int) -> int:
    """How many sorted rolls there are, or a number that is too many for any use."""
    return _VERY_MANY if min(faces - 1, count) > _FEW_DICE else min(_VERY_MANY, comb(faces + count - 1, count))


def total(pool: Pool) -> Weights[int]:
    if len(pool) == 1 and pool[0][1] == 1:
        return pool[0][0]
    if _is_dense(pool):
        return convolution.add_up([(convolution.series_of(die), count) for die, count in pool])
    out = certain(0)
    for die, count in pool:
        out = out.join(total([(die, count)]) if _is_dense([(die, count)]) else repeated(die, count, add), add)
    return out


def order(first: Weights[int], second: Weights[int]) -> Weights[int]:
    """-1, 0 or 1, as the first is below, at or above the second. The cost is linear, by a running total."""
    values = sorted({*first.of, *second.of})
    spend_on_ordering(values, passes=3)
    limits.spend_products(2 * len(first.of), first.bits, second.bits)
    under = dict(zip(values, accumulate([second.of.get(value, 0) for value in values], initial=0), strict=False))
    above = sum([weight * under[value] for value, weight in first.of.items()])
    level = sum([weight * second.of.get(value, 0) for value, weight in first.of.items()])
    whole = first.total * second.total
    weights = {-1: whole - above - level, 0: level, 1: above}
    return Weights({sign: weight for sign, weight in weights.items() if weight}, whole)


def ranked_total(pool: Pool, shares: Sequence[int]) -> Weights[int]:
    """The sum of the dice when, from the highest down, each counts as many times as its share says."""
    counted = [place for place, share in enumerate(shares) if share]
    if not counted:
        return certain(0)
    if set(shares) == {1}:
        return total(pool)
    if counted[0] > len(shares) - 1 - counted[-1]:  # the work ends at the last die that counts
        return ranked_total([(die.map(neg), count) for die, count in pool], shares[::-1]).map(neg)
    keep = counted[-1] + 1
    keeps_the_highest = set(shares[:keep]) == {1}
    if keeps_the_highest and keep == 1:
        return order_statistics.best(pool, highest=True)
    (die, count), *others = pool
    if keeps_the_highest and not others and _span(die) <= _SPARSE * len(die.of):
        return order_statistics.keep_highest(die, count, keep, ceiling=keep * max(die.of))
    return _dealt_downwards(pool, shares[:keep])


def _dealt_downwards(pool: Pool, shares: Sequence[int]) -> Weights[int]:
    """For each value from the top, j of the m dice of a kind that are left show it, in C(m, j) weight^j ways.

    Once all the shares are taken, the rest may show anything lower. For n like dice of s faces and k shares, that
    takes s k^2 passes over the sums.
    """
    whole = prod(die.total**count for die, count in pool)
    taken = [0, *accumulate(shares)]
    lower = [die.total for die, _ in pool]
    states: dict[_Placed, _Sums] = {(0,) * len(pool): {0: 1}}
    out: _Sums = {}
    for value in sorted({value for die, _ in pool for value in die.of}, reverse=True):
        for kind, (die, count) in enumerate(pool):
            if not (weight := die.of.get(value)):
                continue
            lower[kind] -= weight
            before, states = states, {}
            for placed, found in before.items():
                start, left = sum(placed), count - placed[kind]
                limits.spend_products((len(shares) - start + 1) * (3 * len(found) + 12), whole.bit_length() // 2)
                limits.spend_products(len(shares) - start + 1, whole.bit_length() // 2, whole.bit_length() // 2)
                finishing = (lower[kind] + weight) ** left
                for more in range(min(left + 1, len(shares) - start)):
                    ways = comb(left, more) * weight**more
                    finishing -= ways * lower[kind] ** (left - more)
                    now = (*placed[:kind], placed[kind] + more, *placed[kind + 1 :])
                    _add(states.setdefault(now, {}), found, by=value * (taken[start + more] - taken[start]), ways=ways)
                finishing *= prod(lower[at] ** (pool[at][1] - placed[at]) for at in range(len(pool)) if at != kind)
                if finishing:
                    _add(out, found, by=value * (taken[-1] - taken[start]), ways=finishing)
            limits.reserve(len(out) + sum(map(len, states.values())), whole.bit_length())
    return Weights(out, whole)


def _add(into: _Sums, found: _Sums, *, by: int, ways: int) -> None:
    for value, weight in found.items():
        into[value + by] = into.get(value + by, 0) + weight * ways


def sorted_rolls(faces: Sequence[tuple[int, int]], count: int) -> list[tuple[tuple[int, ...], int]]:
    """Each roll of like dice, with its weight. The faces come with theirs, and a roll lists them in that order."""
    _spend_on_rolls([weight for _, weight in faces], count, length=count)
    *earlier, (last, share) = faces
    of_size = [[((last,) * size, share**size)] for size in range(count + 1)]
    for place, (face, weight) in reversed(list(enumerate(earlier))):  # the lists hold the later faces, last first
        least = count if place == 0 else 1  # no face comes before the first, so only whole rolls are needed there
        for size in range(count, least - 1, -1):
            for more, ways in enumerate(islice(_binomials(size, weight), 1, None), 1):
                start = (face,) * more
                of_size[size] += [(start + rest, ways * others) for rest, others in of_size[size - more]]
    return of_size[count][::-1]


def leading_dice(faces: Sequence[tuple[int, int]], count: int, first: int) -> list[tuple[tuple[int, ...], int]]:
    """The `first` dice of each sorted roll of like dice, with their weight.

    The others show the last of those, or a later face.
    """
    weights = dict(faces)
    onward = dict(zip(reversed(weights), accumulate(reversed(weights.values())), strict=True))
    found = []
    for roll, ways in sorted_rolls(faces, first):
        weight, tied = weights[roll[-1]], roll.count(roll[-1])
        left, later = count - first + tied, onward[roll[-1]] - weight
        limits.spend_products(4 * tied + 8, left * weight.bit_length(), left * later.bit_length())
        too_few = sum(comb(left, some) * weight**some * later ** (left - some) for some in range(tied))
        earlier = ways // (comb(first, tied) * weight**tied)
        found.append((roll, comb(count, left) * earlier * ((weight + later) ** left - too_few)))
    return found


def tallies(weights: Sequence[int], count: int) -> list[tuple[tuple[int, ...], int]]:
    """Each way in which like dice can fall among faces of these weights: how many show each, and its weight."""
    _spend_on_rolls(weights, count, length=len(weights))
    found: list[tuple[tuple[int, ...], int]] = [((), 1)]
    for weight in weights[:-1]:
        found = [
            ((*tally, more), ways * factor)
            for tally, ways in found
            for more, factor in enumerate(_binomials(count - sum(tally), weight))
        ]
    return [((*tally, count - sum(tally)), ways * weights[-1] ** (count - sum(tally))) for tally, ways in found]


def _binomials(count: int, weight: int) -> Iterator[int]:
    """C(count, j) weight^j, for each j."""
    factor = 1
    for more in range(count + 1):
        yield factor
        factor = factor * weight * (count - more) // (more + 1)


def _spend_on_rolls(weights: Sequence[int], count: int, *, length: int) -> None:
    rolls, bits = _count_rolls(len(weights), count), count * sum(weights).bit_length()
    limits.reserve(max(2 * rolls, count), bits + 64 * length)
    limits.spend_steps(2 * rolls, bits // 2, bits // 2)

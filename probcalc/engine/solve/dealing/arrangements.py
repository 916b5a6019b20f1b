"""Turn a source into arrangements: plain independent dice, and piles of like dice whose height is rolled.

Five d6 that explode into new dice are five d5, on which the explosions stopped, and a pile of sixes whose
height has a negative binomial law. A reroll, a cap or a second exploding face makes the two depend on
each other, and the source is then a mixture of several arrangements.
"""

from collections import Counter
from collections.abc import Collection
from operator import add

from probcalc.engine.solve.dealing.tallies import Bag, Interest, Tally
from probcalc.engine.solve.folding import Folder
from probcalc.engine.terms.dice import RolledDie
from probcalc.engine.terms.pools import Batch
from probcalc.exact.weights import Weights, certain, repeated, uniform
from probcalc.records import record

Law = Weights[RolledDie | None]
"""What one die shows. None is a die that is not in the pool."""
_Counts = tuple[tuple[int, ...], Bag]
"""How many dice follow each law, and the dice in piles."""

_JOIN_COST = 8


@record(eq=False)
class Arrangement:
    dice: list[tuple[Law, int]]
    piles: list[tuple[RolledDie, Weights[int]]]


def of_batch(batch: Batch, interest: Interest, numbers: Collection[int]) -> dict[int, Weights[Arrangement]]:
    """The arrangements of the batch, if it has each of these numbers of dice."""
    tally = Tally(batch, interest)
    one_die = Folder(batch.source, tally).one_die().reduced()
    piled = _piled(one_die)
    laws, each = _split(one_die, piled)

    def join(a: _Counts, b: _Counts) -> _Counts:
        return tuple(map(add, a[0], b[0])), tally.join(a[1], b[1])

    found = {}
    for number in numbers:
        if number == 0:
            found[number] = certain(Arrangement([], []))
        elif piled:
            found[number] = _with_piles(repeated(each, number, join, tally.cost + _JOIN_COST), laws, piled[0])
        else:
            found[number] = certain(Arrangement([(laws[0], number)], []))
    return found


def _with_piles(ways: Weights[_Counts], laws: list[Law], commonest: RolledDie) -> Weights[Arrangement]:
    """The ways that differ only in the height of the commonest pile are one arrangement."""
    heights: dict[_Counts, dict[int, int]] = {}
    for (counts, bag), weight in ways.of.items():
        others = tuple([(rolled, count) for rolled, count in bag if rolled != commonest])
        heights.setdefault((counts, others), {})[dict(bag).get(commonest, 0)] = weight
    found = {}
    for (counts, others), weights in heights.items():
        share = sum(weights.values())
        piles = [(commonest, Weights(weights, share).reduced()), *((rolled, certain(n)) for rolled, n in others)]
        dice = [(law, count) for law, count in zip(laws, counts, strict=True) if count]
        found[Arrangement(dice, piles)] = share
    return Weights(found, ways.total)


def _piled(one_die: Weights[Bag]) -> list[RolledDie]:
    """Dice to set aside, so that at most one other is left of whatever a die becomes. The commonest come first."""
    piled: list[RolledDie] = []
    rests = uniform(one_die.of)
    while True:
        crowded: Counter[RolledDie] = Counter()
        for rest, ways in rests.of.items():
            if sum([count for _, count in rest]) > 1:
                for rolled, count in rest:
                    crowded[rolled] += count * ways
        if not crowded:
            return piled
        piled.append(crowded.most_common(1)[0][0])
        rests = rests.map(lambda rest: tuple([pile for pile in rest if pile[0] != piled[-1]]))


def _split(one_die: Weights[Bag], piled: list[RolledDie]) -> tuple[list[Law], Weights[_Counts]]:
    """The different laws of the die that is left, and for one die which of them goes with which piles."""
    given: dict[Bag, dict[RolledDie | None, int]] = {}
    for bag, weight in one_die.of.items():
        piles = tuple([(rolled, count) for rolled, count in bag if rolled in piled])
        left = next((rolled for rolled, _ in bag if rolled not in piled), None)
        given.setdefault(piles, {})[left] = weight
    laws: dict[frozenset[tuple[RolledDie | None, int]], Law] = {}
    kinds = {}
    for piles, weights in given.items():
        law = Weights(weights, sum(weights.values())).reduced()
        kinds[piles] = laws.setdefault(frozenset(law.of.items()), law)
    each = {
        (tuple([int(law is kinds[piles]) for law in laws.values()]), piles): sum(weights.values())
        for piles, weights in given.items()
    }
    return list(laws.values()), Weights(each, one_die.total)

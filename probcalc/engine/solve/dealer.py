"""The joint values of any reads of the same pools, at a cost that is a polynomial in the dice and the faces."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice, product
from math import inf, prod

from probcalc import limits, usage
from probcalc.engine.solve import restaging, sharing
from probcalc.engine.solve.dealing import accumulators, arrangements, mixed, on_icepool
from probcalc.engine.solve.dealing.arrangements import Arrangement
from probcalc.engine.solve.dealing.machine import NOTHING, Blueprint, DealLevel, Machine, dice_of
from probcalc.engine.solve.dealing.plan import DealPlan, Role
from probcalc.engine.solve.dealing.tallies import Interest
from probcalc.engine.solve.kernels import Solve
from probcalc.engine.terms import graph, pools
from probcalc.engine.terms.dice import RolledDie, bare
from probcalc.engine.terms.leaves import Row
from probcalc.engine.terms.pools import Batch, Cards, KnownDice, Member, Pool, TooFewCards
from probcalc.engine.terms.reads import Fold, Read
from probcalc.engine.terms.term import Edge, Operand, Term, Window
from probcalc.exact.weights import Weights, certain, from_chances, mixture, uniform
from probcalc.records import record

Dice = list[tuple[Weights[DealLevel], int]]
"""Independent dice whose faces are levels, each with how many there are of it."""
_Ways = Weights[tuple[tuple[Weights[DealLevel], int], ...]]
"""The dice of each arrangement of one leaf."""
Cases = Sequence[Mapping[Term, int]]
"""The values that some rolled numbers of dice can have together."""

_OPENING_COST = 40
_MANY_LEVELS = 60


@record(eq=False)
class _Opening:
    """One way that the dice may be laid out, with the rolled numbers of dice that it guesses."""

    chance: Fraction
    dice: Dice
    numbers: list[int]


def can_guess(roots: Sequence[Operand], numbers: Sequence[Term]) -> bool:
    """Whether one deal can take every value of these numbers of dice, and check each against its count.

    That is far quicker than a deal for each value, when the new dice are sorted among the old ones.
    """
    if not all(number.finite and accumulators.reads_of(number) for number in numbers):
        return False
    counts = [accumulators.accumulator_of(number, (number.low, number.high)) for number in numbers]
    if not all(count.fold is Fold.SUM and count.rises for count in counts):
        return False
    asked = [*roots, *numbers]
    tips = sharing.tips(asked)
    reads = [tip for tip in tips if isinstance(tip, Read)]
    leaves = [part for read in reads for part in pools.walk(read.pool) if not part.inputs]
    if len(reads) < len(tips) or not all(isinstance(leaf, Batch | Member | KnownDice) for leaf in leaves):
        return False
    if {number for read in reads for number in read.numbers} != set(numbers) or sharing.shared_total(asked):
        return False
    return any(read.numbers and not read.batch for read in reads) and not restaging.restaged(reads)


def joint(
    solve: Solve, roots: Sequence[Operand], demands: Mapping[Term, Window], cases: Cases = ({},)
) -> tuple[list[Term], Weights[Row]]:
    """The parts of the roots that accumulators can follow, and their joint values."""
    reached = graph.nodes(*roots, into=lambda term: not accumulators.reads_of(term))
    followed = [term for term in reached if accumulators.reads_of(term)]
    counts = [accumulators.accumulator_of(number, (number.low, number.high)) for number in cases[0]]
    plan = DealPlan([accumulators.accumulator_of(term, demands[term]) for term in followed], counts)
    highs = {read: demands[read][1] for term in followed for read in accumulators.reads_of(term)}
    interest = Interest(highs | {read: read.high for number in cases[0] for read in accumulators.reads_of(number)})
    options = []
    for leaf, role in plan.roles.items():
        if isinstance(leaf, Batch):
            options.append(_ways_of_batch(leaf, role, interest, cases))
        elif not isinstance(leaf, Cards):
            options.append(
                [certain(tuple(_as_dice(_arrangement_of(leaf, interest, solve, demands), role)))] * len(cases)
            )
    openings = [opening for case, *ways in zip(cases, *options, strict=True) for opening in _openings(case, ways)]
    return followed, _dealt(plan, interest, openings)


def _ways_of_batch(batch: Batch, role: Role, interest: Interest, cases: Cases) -> list[_Ways]:
    """The ways in which a batch's dice can be arranged, in each case of the rolled numbers."""
    number = batch.source.number
    numbers = [case[number] if isinstance(number, Term) else number for case in cases]
    found = arrangements.of_batch(batch, interest, set(numbers))
    ways = {count: laid.map(lambda arrangement: tuple(_as_dice(arrangement, role))) for count, laid in found.items()}
    return [ways[count] for count in numbers]


def _arrangement_of(leaf: Pool, interest: Interest, solve: Solve, demands: Mapping[Term, Window]) -> Arrangement:
    if isinstance(leaf, Member):
        law: arrangements.Law = solve(leaf.total, *demands[leaf.total]).map(lambda value: interest.seen(bare(value)))
        return Arrangement([(law.reduced(), 1)], [])
    assert isinstance(leaf, KnownDice)
    return Arrangement(
        [(certain(rolled), count) for rolled, count in Counter(map(interest.seen, leaf.dice)).items()], []
    )


def _as_dice(arrangement: Arrangement, role: Role) -> Dice:
    dice = []
    for law, count in arrangement.dice:
        dice.append((law.renamed([DealLevel(r.value, r, role) if r else NOTHING for r in law.of]), count))
    for rolled, heights in arrangement.piles:
        dice.append((heights.renamed([DealLevel(rolled.value, rolled, role, height) for height in heights.of]), 1))
    return dice


def _openings(case: Mapping[Term, int], leaves: Sequence[_Ways]) -> Iterator[_Opening]:
    """Each way to choose an arrangement for every leaf."""
    count = prod([len(ways.of) for ways in leaves])
    total = prod([ways.total for ways in leaves])
    limits.spend(_OPENING_COST * count * len(leaves))
    for chosen in product(*[ways.of.items() for ways in leaves]):
        dice = [die for own, _ in chosen for die in own]
        yield _Opening(Fraction(prod([share for _, share in chosen]), total), dice, list(case.values()))


def _decks(plan: DealPlan, interest: Interest) -> list[tuple[Weights[DealLevel], tuple[int, ...]]]:
    """The cards of each deck, and the size of each hand that is drawn from it."""
    draws: dict[int, list[Cards]] = {}
    for leaf in plan.roles:
        if isinstance(leaf, Cards):
            draws.setdefault(leaf.shuffle, []).append(leaf)
    decks = []
    for shuffle, hands in draws.items():
        cards = hands[0].left().map(interest.seen)
        sizes, roles = tuple([hand.number for hand in hands]), tuple([plan.roles[hand] for hand in hands])
        if sum(sizes) > cards.total:
            raise TooFewCards(
                f"these draws take {sum(sizes)} cards in all from a deck of {cards.total}.", advice="Draw fewer."
            )
        levels = [DealLevel(card.value, card, (), hands=roles, shuffle=shuffle) for card in cards.of]
        decks.append((cards.renamed(levels), sizes))
    return decks


def _guesses(plan: DealPlan, laws: list[Weights[DealLevel]]) -> Dice:
    """A die for each choice that has to be guessed."""
    values = {level.value for law in laws for level in law.of} - {NOTHING.value}
    found = []
    for kept in plan.far_ends(descending=bool(plan.descending)):
        every_guess = ((value, to_come) for value in values for to_come in range(kept.selection.number))
        guesses = islice(every_guess, limits.POOL_VALUES)  # with so many, the deal is refused
        levels = [DealLevel(value, NOTHING.rolled, (), to_come, plan.places[kept]) for value, to_come in guesses]
        found.append((uniform([NOTHING, *levels]), 1))
    return found


def _dealt(plan: DealPlan, interest: Interest, openings: list[_Opening]) -> Weights[Row]:
    laws = list(dict.fromkeys(law for opening in openings for law, _ in opening.dice))
    decks = _decks(plan, interest)
    laws += [cards for cards, _ in decks]
    guesses = _guesses(plan, laws)
    laws += [law for law, _ in guesses]
    found = {level for law in laws for level in law.of}
    if len(found) > limits.POOL_VALUES:
        advice = f"Use smaller dice, or a lower depth, as in {usage.option('depth', 2)}."
        raise limits.past("different values in a pool", limits.POOL_VALUES, advice)
    enough = cache(partial(_enough, plan, interest))
    descending = plan.best_direction(sorted(dice_of(list(found))))
    # Within a value, the dice whose number matters most come last, so that less has to be remembered.
    order = -1 if descending else 1
    levels = sorted(found, key=lambda level: (level.value, order * enough(level.rolled, level.role), level))
    places = {level: place for place, level in enumerate(levels)}
    numbered = {law: law.map(places.__getitem__) for law in laws}
    hands = [[(numbered[law], count) for law, count in (*opening.dice, *guesses)] for opening in openings]
    blueprint = Blueprint(plan, levels, enough)
    if not decks and (plan.numbers or suits_mixed(plan, hands, len(levels))):
        machine = Machine(blueprint, descending=descending)
        starts = [machine.opened(opening.numbers) for opening in openings]
        return mixed.dealt(machine, list(map(mixed.Opening, [opening.chance for opening in openings], starts, hands)))
    shares = from_chances({place: opening.chance for place, opening in enumerate(openings)})
    draws = [(numbered[cards].of, sizes) for cards, sizes in decks]
    return mixture(
        (share, on_icepool.dealt(blueprint, [(law.of, count) for law, count in hands[place]], draws))
        for place, share in shares.of.items()
    )


def suits_mixed(plan: DealPlan, hands: Sequence[Sequence[object]], levels: int) -> bool:
    """icepool is the quicker for one kind of small die of which only some ranks are read: it passes over the others."""
    return plan.ranks_read is None or levels > _MANY_LEVELS or any(len(dice) != 1 for dice in hands)


def _enough(plan: DealPlan, interest: Interest, rolled: RolledDie, role: Role) -> Edge:
    """The number of like dice with this role past which more make no difference.

    The dice of several leaves are counted together, and each leaf may have a read of its own to fill.
    """
    leaves = [leaf for leaf, own in plan.roles.items() if own == role]
    if not leaves or any(map(plan.is_counted_off, leaves)):
        return inf
    return sum([interest.copies(leaf, rolled) for leaf in leaves])

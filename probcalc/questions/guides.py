"""Boil a policy down to a few guidelines, of which the first that fits is taken.

Each guideline is grown one test at a time, until its action is right wherever it fits. The one that fits the most
situations is kept, and the rest are covered in the same way. A set of situations is the bits of one number.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, groupby, product
from math import log
from typing import NamedTuple

from probcalc import limits
from probcalc.answers.best import Guide, Guideline
from probcalc.engine.terms.dice import RolledDie
from probcalc.exact.weights import Number
from probcalc.game.mdp.actions import written
from probcalc.game.mdp.observations import Hand, Seen
from probcalc.game.model.choices import Choice, OfDice
from probcalc.game.model.subjects import Chain, Mechanic
from probcalc.language import tree
from probcalc.language.tree import Name, Operation
from probcalc.questions.wording import (
    AS_MUCH_AS_YOU_CAN,
    COUNT,
    IS,
    MINUS,
    PLUS,
    STEPS_LEFT,
    Measure,
    Proviso,
    Wording,
)

Facts = Mapping[str, Seen]
Bits = int

_MOST_GUIDELINES = 40
_FEW_SITUATIONS = 1_000
_MOST_PAIRED = 8
_ACTIONS_TRIED = 5
_MOST_FACES = 12
_PLAINEST = ("keep all", "keep none")
_OF_TWO_NAMES = 0.9
"""A test of two names has to be so much more telling than one of a single name."""
_PLAINER = 1.01
"""Of two tests that tell as much, one with words of its own is taken: "is out", and not "has lost 3 Health"."""


class Known(NamedTuple):
    facts: Facts
    options: Sequence[Seen]
    best: Sequence[Seen]


class _Test(NamedTuple):
    proviso: Proviso
    holds: Bits
    appeal: float


class _Line(NamedTuple):
    action: str
    when: Sequence[Proviso]


def _alike(mechanic: Mechanic) -> list[set[str]]:
    """Sets of names that a player could add or compare: the state, and those that the game's own sums have together."""
    nodes = [*mechanic.lets.values(), *mechanic.definitions.values()]
    found = []
    if isinstance(mechanic, Chain) and mechanic.outright:
        return []  # nobody wrote its sums, and its turn is no number to set against a wound
    if isinstance(mechanic, Chain):
        nodes += [*mechanic.next.values(), *mechanic.ends.values()]
        found.append({*mechanic.start, STEPS_LEFT})
    for part in [part for node in nodes for part in tree.walk(node)]:
        if isinstance(part, Operation) and part.operators[0] in ("+", "-", *tree.COMPARISONS):
            found.append({operand.name for operand in part.operands if isinstance(operand, Name)})
    return found


def guide(mechanic: Mechanic, choice: Choice, situations: Sequence[Known], *, is_whole: bool) -> Guide:
    """The shortest to read that any of a few ways finds. It `is_whole` if it is for every situation."""
    actions = _actions(choice, situations)
    plain, leads, sums = _tests(mechanic, situations)
    ways = [([*plain, *leads, *sums], True)]
    if len(situations) <= _FEW_SITUATIONS:
        ways = list(product([plain, [*plain, *leads], [*plain, *leads, *sums]], [True, False]))
    found = [_covering(tests, actions, len(situations), widest=widest) for tests, widest in ways]
    lines, left_out = min(found, key=lambda each: (each[1], sum(map(_length, each[0]))))
    wording, guidelines = Wording(mechanic, situations[0].facts), list[Guideline]()
    for action, when in lines:
        doing = wording.doing(choice, action)
        if not when and (guidelines or is_whole):
            doing = f"{'otherwise' if guidelines else 'always'} {doing}"
        guidelines.append(Guideline(tuple(each.code for each in when), action, wording.sentence(doing, when)))
    return Guide(tuple(guidelines), left_out)


def _length(line: _Line) -> int:
    """A test of two names is as much to take in as a few of one."""
    return 1 + sum(3 if each.measure.reading in (PLUS, MINUS) else 1 for each in line.when)


def _covering(
    tests: Sequence[_Test], actions: Mapping[str, Bits], count: int, *, widest: bool
) -> tuple[list[_Line], int]:
    """The lines, and how many situations they leave out. Each is the `widest`, or else fits the most for each test."""

    def merit(guideline: tuple[str, list[_Test], Bits]) -> tuple[float, int]:
        _, when, fits = guideline
        return fits.bit_count() / (1 if widest else max(1, len(when)) ** 2), -len(when)

    left = (1 << count) - 1
    found: list[_Line] = []
    while left and len(found) < _MOST_GUIDELINES:
        right = {action: where & left for action, where in actions.items() if where & left}
        likeliest = sorted(right, key=lambda action: -right[action].bit_count())[:_ACTIONS_TRIED]
        action, when, fits = max([(action, *_grown(tests, left, right[action])) for action in likeliest], key=merit)
        if not fits:
            break
        for plain in _PLAINEST:
            is_right_throughout = (actions.get(plain, 0) & fits) == fits
            if is_right_throughout:
                action = plain
                break
        found.append(_Line(action, [test.proviso for test in when]))
        left &= ~fits
    return found, left.bit_count()


def _grown(tests: Sequence[_Test], left: Bits, right: Bits) -> tuple[list[_Test], Bits]:
    """Tests that together hold only where the action is `right`, and where they do."""
    when: list[_Test] = []
    fits = left
    while fits & ~right:
        limits.spend(len(tests) * (2 + left.bit_length() // 2_000))
        share = (fits & right).bit_count() / fits.bit_count()

        def telling(test: _Test, fits: Bits = fits, share: float = share) -> float:
            good = (test.holds & fits & right).bit_count()
            return test.appeal * good * log(good / (test.holds & fits).bit_count() / share) if good else 0

        best = max(tests, key=telling, default=None)
        if best is None or telling(best) <= 0:  # two tests together may tell what neither does alone
            best = next((test for test in tests if test.holds & fits & right and fits & ~test.holds), None)
        if best is None:
            return [], 0
        when.append(best)
        fits &= best.holds
    for test in list(when):  # an early test may have been made needless by later ones
        others = [other for other in when if other is not test]
        if not _where(others, left) & ~right:
            when = others
    return when, _where(when, left)


def _where(tests: Sequence[_Test], among: Bits) -> Bits:
    for test in tests:
        among &= test.holds
    return among


def _bits(places: Sequence[int]) -> Bits:
    marks = bytearray(max(places, default=0) // 8 + 1)
    for place in places:
        marks[place // 8] |= 1 << place % 8
    return int.from_bytes(marks, "little")


def _by_value(column: Sequence[Number | str]) -> dict[Number | str, Bits]:
    places: dict[Number | str, list[int]] = {}
    for place, value in enumerate(column):
        places.setdefault(value, []).append(place)
    return {value: _bits(own) for value, own in places.items()}


def _tests(mechanic: Mechanic, situations: Sequence[Known]) -> tuple[list[_Test], list[_Test], list[_Test]]:
    """Those of one name, those that set one against another, and those that add two up."""
    plain, leads, sums = list[_Test](), list[_Test](), list[_Test]()
    numbers: dict[str, list[Number]] = {}
    for name in situations[0].facts:
        column = [known.facts[name] for known in situations]
        values = [value for value in column if isinstance(value, Number)]
        words = mechanic.words.get(name)
        is_no_amount = bool(words and not words.text and words.of_value.keys() >= set(map(str, values)))
        if len(values) < len(column) or is_no_amount:
            plain += _of_words_or_dice(name, column, _PLAINER if is_no_amount else _OF_TWO_NAMES)
        elif len(set(values)) > 1:
            numbers[name] = values
            plain += _of_numbers(Measure(name), values, 1)
    related = _alike(mechanic)
    unworded = [pair for pair in numbers.items() if pair[0] not in mechanic.words]  # a clause is no term of a sum
    for (a, first), (b, second) in combinations(unworded[:_MOST_PAIRED], 2):
        if not any({a, b} <= names for names in related):
            continue
        pairs = list(zip(first, second, strict=True))
        leads += _of_numbers(Measure(a, MINUS, b), [x - y for x, y in pairs], _OF_TWO_NAMES)
        sums += _of_numbers(Measure(a, PLUS, b), [x + y for x, y in pairs], _OF_TWO_NAMES)
    return plain, leads, sums


def _of_words_or_dice(name: str, column: Sequence[Seen], appeal: float) -> Iterator[_Test]:
    hands = [value for value in column if isinstance(value, Hand)]
    if len(hands) == len(column):
        for measure, read in _readings(name, hands).items():
            yield from _of_numbers(measure, list(map(read, hands)), 1)
    for value, holds in _by_value([x if isinstance(x, Number) and not hands else written(x) for x in column]).items():
        yield _Test(Proviso(Measure(name), IS if hands else "==", value), holds, appeal)


def _of_numbers(measure: Measure, column: Sequence[Number], appeal: float) -> Iterator[_Test]:
    by_value = _by_value(column)
    values, everywhere, up_to = sorted(set(column)), (1 << len(column)) - 1, 0
    for value in values:
        yield _Test(Proviso(measure, "==", value), by_value[value], appeal)
        if value not in (values[0], values[-1]):
            yield _Test(Proviso(measure, ">=", value), everywhere & ~up_to, appeal)
            yield _Test(Proviso(measure, "<=", value), up_to | by_value[value], appeal)
        up_to |= by_value[value]


def _values(hand: Hand) -> list[Number]:
    return [rolled.value for rolled in hand.dice]


def _longest_straight(hand: Hand) -> int:
    values = sorted(set(_values(hand)))
    runs = groupby(value - place for place, value in enumerate(values))
    return max((len(list(run)) for _, run in runs), default=0)


def _readings(name: str, hands: Sequence[Hand]) -> dict[Measure, Callable[[Hand], Number]]:
    """What a player might notice about some dice."""
    faces = list(dict.fromkeys(face for hand in hands for face in hand.shown()))
    found: dict[Measure, Callable[[Hand], Number]] = {
        Measure(name, "largest_set"): lambda hand: max(Counter(_values(hand)).values(), default=0)
    }
    if not any(isinstance(face, str) for face in faces):
        found[Measure(name, "sum")] = lambda hand: sum(_values(hand))
        found[Measure(name, "highest")] = lambda hand: max(_values(hand), default=0)
        found[Measure(name, "lowest")] = lambda hand: min(_values(hand), default=0)
        found[Measure(name, "longest_straight")] = _longest_straight
    for face in faces[: 2 * _MOST_FACES]:
        found[Measure(name, COUNT, face)] = partial(_showing, face)
    return found


def _showing(face: Number | str, hand: Hand) -> int:
    return hand.shown().count(face)


def _actions(choice: Choice, situations: Sequence[Known]) -> dict[str, Bits]:
    """Each thing that a guideline might say to do, with where that is a best option. The plainest come first."""
    places: dict[str, list[int]] = {}
    for place, known in enumerate(situations):
        if isinstance(choice.options, OfDice):
            ways = _ways_with_dice(choice.options, known)
        else:
            ways = _ways_with_numbers(known)
        for action in ways:
            places.setdefault(action, []).append(place)
    return {action: _bits(own) for action, own in places.items()}


def _ways_with_numbers(known: Known) -> Iterator[str]:
    yield from map(written, known.best)
    numbers = [option for option in known.options if isinstance(option, Number)]
    if numbers and max(numbers) in known.best:
        yield AS_MUCH_AS_YOU_CAN


def _ways_with_dice(options: OfDice, known: Known) -> Iterator[str]:
    hand = known.facts[options.pool]
    assert isinstance(hand, Hand)
    picked = [Counter(best.dice) for best in known.best if isinstance(best, Hand)]
    staying = [Counter(hand.dice) - dice for dice in picked] if options.rerolls else picked
    for words, dice in _plain_keeps(hand.dice):
        if Counter(dice) in staying:
            yield f"keep {words}"
    for best in known.best:
        yield f"{options.verb} {written(best)}"


def _plain_keeps(dice: Sequence[RolledDie]) -> Iterator[tuple[str, Sequence[RolledDie]]]:
    yield "all", dice
    yield "none", ()
    counts = Counter(rolled.value for rolled in dice)
    commonest = max(counts, key=lambda value: (counts[value], value), default=0)
    yield "the largest set (the highest, if two tie)", [rolled for rolled in dice if rolled.value == commonest]
    if any(rolled.die.words for rolled in dice):
        return
    for number in range(1, len(dice)):
        yield f"the highest {number}", dice[-number:]
        yield f"the lowest {number}", dice[:number]
    faces = sorted({face for rolled in dice for face in rolled.die.faces[: 2 * _MOST_FACES]})
    for face in faces:
        yield f"each die of {face} or more", [rolled for rolled in dice if rolled.value >= face]
        yield f"each die of {face} or less", [rolled for rolled in dice if rolled.value <= face]
    distinct = {rolled.value: rolled for rolled in dice}.values()
    for low, high in combinations(faces if len(faces) <= _MOST_FACES else (), 2):
        yield f"one each of {low} to {high}", [rolled for rolled in distinct if low <= rolled.value <= high]

"""Turn modifiers as written into steps that apply one after the other, and refuse those that cannot do their job."""

from collections.abc import Sequence
from itertools import combinations
from math import inf

from probcalc.language.dialects import NATIVE
from probcalc.language.dialects.traits import Clash, Dialect, When
from probcalc.language.modifiers import (
    CLAMPS,
    COMPOUNDING,
    COUNTS,
    DISPLAYS,
    DROPS,
    EXPLOSIONS,
    KEEPS,
    NEW_ROLLS,
    PENETRATING,
    SELECTIONS,
    Action,
    QuirkCheck,
)
from probcalc.language.scanner import Scanner, Unreadable
from probcalc.language.suffixes import foreign
from probcalc.language.tree import COMPARISONS, Modifier, Test, whole_number
from probcalc.phrases import quoted
from probcalc.records import record, replace

OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@record()
class Reach:
    """What the text alone tells of a pool: its faces, the range of a die, and the most dice."""

    faces: Sequence[int]
    """In rising order. Empty if they are not known."""
    low: float
    high: float
    dice: float

    @staticmethod
    def of(faces: Sequence[int], dice: int | None) -> "Reach":
        most = inf if dice is None else dice
        if not faces:
            return Reach((), low=-inf, high=inf, dice=most)
        return Reach(faces, low=faces[0], high=faces[-1], dice=most)

    def meets(self, operator: str, number: float) -> bool:
        """Whether a die might meet the test."""
        if operator == "==":
            return self.low <= number <= self.high
        return COMPARISONS[operator](self.low, number) or COMPARISONS[operator](self.high, number)

    def could_be_a_die_test(self, symbol: str, number: int) -> bool:
        """Whether some roller's reading of the test tells one die from another."""
        if symbol[0] == "=":
            return self.meets("==", number)
        return self.meets(symbol[0] + "=", number) and self.meets(OPPOSITES[symbol], number)

    def after(self, modifier: Modifier) -> "Reach":
        action, amount = modifier.action, whole_number(modifier.amount)
        low, high, dice = self.low, self.high, self.dice
        if self.faces and action in NEW_ROLLS:
            less = 1 if action in PENETRATING else 0
            low, high = min(low, self.faces[0] - less), max(high, self.faces[-1])
        if action in COMPOUNDING:
            low, high = (low if low >= 0 else -inf), inf
        elif action in EXPLOSIONS:
            dice = inf
        elif amount is None:
            if action in CLAMPS:
                low, high = -inf, inf
        elif action in KEEPS:
            dice = min(dice, amount)
        elif action in DROPS:
            dice = max(0, dice - amount)
        elif action is Action.RAISE:
            low, high = max(low, amount), max(high, amount)
        elif action is Action.LOWER:
            low, high = min(low, amount), min(high, amount)
        return Reach(self.faces, low=low, high=high, dice=dice)


_DROP_AT_OTHER_END = {Action.KEEP_HIGHEST: Action.DROP_LOWEST, Action.KEEP_LOWEST: Action.DROP_HIGHEST}


def combined(scan: Scanner, *, start: int, written: Sequence[Modifier], reach: Reach) -> list[Modifier]:
    """The steps that the dialect makes of the modifiers that end at the cursor, on dice that begin at `start`."""
    dialect = scan.dialect
    steps = _without_replaced(scan, _in_order(written, dialect))
    for (first, earlier), (second, later) in combinations(enumerate(steps), 2):
        for clash in dialect.clashes:
            if _clashes(clash, earlier, later, neighbours=second == first + 1) and not _joins(earlier, later, dialect):
                raise _refusal(scan, clash, start=start, written=written, pair=(earlier, later))
    for step in steps:
        if step.action is Action.SUBTRACT and not any(other.action in COUNTS for other in steps):
            raise Unreadable("'f' takes failures from a count of successes, and there is no count.", step.span)
        _check_fires(scan, step, reach, start=start)
        reach = reach.after(step)
    steps = _joined(steps, dialect)
    if dialect.ranks_dropped_dice:
        steps = _ranking_all_dice(steps)
    if dialect.explodes_again:
        steps = _free_to_explode_again(steps)
    return _with_checks(steps, dialect)


def _in_order(written: Sequence[Modifier], dialect: Dialect) -> list[Modifier]:
    places = {action: place for place, actions in enumerate(dialect.order) for action in actions}
    return sorted(written, key=lambda modifier: places.get(modifier.action, 0))


def _without_replaced(scan: Scanner, steps: list[Modifier]) -> list[Modifier]:
    last = {step.action: step for step in steps if step.action in scan.dialect.replaces}
    kept = []
    for step in steps:
        winner = last.get(step.action, step)
        if winner is step:
            kept.append(step)
        else:
            scan.remarks.append(f"In {scan.dialect.title}, {winner.span.written} replaces {step.span.written}.")
    return kept


def _joins(first: Modifier, second: Modifier, dialect: Dialect) -> bool:
    return first.action is second.action and first.action in dialect.joins


def _joined(steps: list[Modifier], dialect: Dialect) -> list[Modifier]:
    joined = steps[:1]
    for step in steps[1:]:
        if _joins(joined[-1], step, dialect):
            joined[-1] = replace(joined[-1], tests=joined[-1].tests + step.tests)
        else:
            joined.append(step)
    return joined


def _ranking_all_dice(steps: list[Modifier]) -> list[Modifier]:
    """A keep and two drops that each rank all the dice do the same, one after the other, if the drop at the end
    that is not kept goes first."""
    for place, keep in enumerate(steps):
        if keep.action in KEEPS:
            first = _DROP_AT_OTHER_END[keep.action]
            return steps[:place] + sorted(steps[place:], key=lambda step: step.action is not first)
    return steps


def _free_to_explode_again(steps: list[Modifier]) -> list[Modifier]:
    last = max((place for place, step in enumerate(steps) if step.action in EXPLOSIONS), default=0)
    return [
        replace(step, action=Action.ADD_DICE_ONCE) if step.action is Action.EXPLODE_ONCE and place < last else step
        for place, step in enumerate(steps)
    ]


def _with_checks(steps: list[Modifier], dialect: Dialect) -> list[Modifier]:
    """Put a check for each of the roller's quirks where it will see the same dice as the roller does."""
    checked: list[Modifier] = []
    for step in steps:
        place = len(checked)
        if dialect.ranks_dropped_dice:
            place = next((at for at, earlier in enumerate(checked) if earlier.action in SELECTIONS), place)
        checks = [QuirkCheck(quirk, dialect.title) for quirk in dialect.quirks.get(step.action, ())]
        checked[place:place] = [Modifier(step.span, Action.CHECK, amount=step.amount, check=check) for check in checks]
        checked.append(step)
    return checked


def _clashes(clash: Clash, earlier: Modifier, later: Modifier, neighbours: bool) -> bool:
    if earlier.action not in clash.earlier or later.action not in clash.later:
        return False
    if clash.when is When.OVERLAPPING:
        return _overlap([*_tests_of(earlier, "="), *_tests_of(later, "=")])
    return clash.when is When.ALWAYS or neighbours


def _tests_of(modifier: Modifier, or_equal: str = "") -> tuple[Test, ...]:
    """Which dice a modifier is about. For a clamp, `or_equal` takes in those that are at its bound already."""
    if modifier.action in CLAMPS and modifier.amount:
        angle = "<" if modifier.action is Action.RAISE else ">"
        return (Test(angle + or_equal, modifier.amount),)
    return modifier.tests


def _overlap(tests: Sequence[Test]) -> bool:
    """Whether some value might meet all the tests."""
    known = [(test.operator, number) for test in tests if (number := whole_number(test.value)) is not None]
    if len(known) < len(tests):
        return True
    near = [number + step for _, number in known for step in (-1, 0, 1)]
    return any(all(COMPARISONS[operator](value, number) for operator, number in known) for value in near)


def _refusal(
    scan: Scanner, clash: Clash, *, start: int, written: Sequence[Modifier], pair: tuple[Modifier, Modifier]
) -> Unreadable:
    earlier, later = pair
    dialect, first = scan.dialect, written[0].span.start
    senses = []
    if clash.when is When.NEIGHBOURS:
        apart = f"({scan.text[start : later.span.start]}){scan.text[later.span.start : scan.at]}"
        senses += scan.rewrites(start, [apart])
    elif not dialect.order and earlier.action is not later.action:
        moved = [modifier for modifier in written if modifier is not later]
        moved.insert(moved.index(earlier), later)
        senses += scan.rewrites(first, ["".join(modifier.span.written for modifier in moved)])
    if dialect is not NATIVE:
        as_it_counts = sorted(written, key=lambda modifier: bool(dialect.order) and modifier.action in COUNTS)
        senses += scan.rewrites(first, foreign.spelled(as_it_counts, NATIVE), native=True)
    reason = clash.reason.format(earlier=quoted(earlier.span.written), later=quoted(later.span.written))
    return Unreadable(reason, later.span, senses=senses)


def _check_fires(scan: Scanner, modifier: Modifier, reach: Reach, *, start: int) -> None:
    """Refuse a modifier that no die can meet."""
    if modifier.action in DISPLAYS or modifier.action is Action.MARGIN:
        return
    for test in _tests_of(modifier):
        number = whole_number(test.value)
        if number is None or reach.meets(test.operator, number):
            continue
        span = modifier.span
        others = scan.text[start : span.start] + scan.text[span.end : scan.at]
        message = f"no die can meet {quoted(span.written)}, so it would never apply."
        if modifier.action in CLAMPS:
            function = "max" if modifier.action is Action.RAISE else "min"
            message += " It clamps each die, and not the total."
            guess = f"{function}({others}, {number})"
        elif modifier.action in EXPLOSIONS:
            token = span.written.rstrip("0123456789<>=-")
            guess = f"{scan.text[start : span.start]}{token}{scan.text[span.end : scan.at]} {test.operator} {number}"
        else:
            guess = f"{others} {test.operator} {number}"
        raise Unreadable(message, span, guesses=scan.rewrites(start, [guess]))

"""Put modifiers in the order that a roller applies them, and refuse those that cannot do their job."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from probcalc.errors import ProbcalcError
from probcalc.language.dialects import Dialect
from probcalc.language.tree import CLAMPS, COMPARISONS, EXPLOSIONS, KEEPS, REROLLS, Literal, Modifier, Test


class Reach(NamedTuple):
    """What is known of a pool from its text alone: the faces, a die's range, and the most dice."""

    faces: Sequence[int] | None
    low: float
    high: float
    dice: float

    @staticmethod
    def of(faces: Sequence[int] | None, dice: float) -> "Reach":
        return Reach(faces, faces[0], faces[-1], dice) if faces else Reach(None, -inf, inf, dice)

    def meets(self, operator: str, number: float) -> bool:
        """Whether a die might meet the test."""
        if operator == "==":
            return self.low <= number <= self.high
        return COMPARISONS[operator](self.low, number) or COMPARISONS[operator](self.high, number)

    def could_be_a_die_test(self, symbol: str, number: int) -> bool:
        """Whether some roller's reading of the test tells one die from another."""
        if symbol[0] == "=":
            return self.meets("==", number)
        opposite = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}[symbol]
        return self.meets(symbol[0] + "=", number) and self.meets(opposite, number)

    def after(self, modifier: Modifier) -> "Reach":
        action = modifier.action
        amount = int(modifier.amount.value) if isinstance(modifier.amount, Literal) else None
        low, high, dice = self.low, self.high, self.dice
        if action in (*EXPLOSIONS, *REROLLS) and self.faces:
            low, high = min(low, self.faces[0] - ("penetrate" in action)), max(high, self.faces[-1])
        if action.startswith("compound"):
            low, high = (low if low >= 0 else -inf), inf
        elif action in EXPLOSIONS:
            dice = inf
        elif action in KEEPS and amount is not None:
            dice = min(dice, amount) if action.startswith("keep") else max(0, dice - amount)
        elif action in CLAMPS:
            clamp = max if action == "min" else min
            low, high = (-inf, inf) if amount is None else (clamp(low, amount), clamp(high, amount))
        return Reach(self.faces, low, high, dice)


def check_fires(modifier: Modifier, reach: Reach, before: str) -> None:
    """Refuse a modifier that no die can meet. `before` is the text of the dice up to it."""
    tests = modifier.tests
    if modifier.action in CLAMPS and modifier.amount:
        tests = (Test("<" if modifier.action == "min" else ">", modifier.amount),)
    for operator, value in tests:
        if not isinstance(value, Literal) or reach.meets(operator, int(value.value)):
            continue
        if modifier.action in CLAMPS:
            other = "max" if modifier.action == "min" else "min"
            meant = f"It clamps each die. To clamp the total, type {other}({before}, {value.value})."
        else:
            dice = before + modifier.span.written[:1] * (modifier.action in EXPLOSIONS)
            meant = f"To compare the total, type {dice} {operator} {value.value}."
        raise ProbcalcError(f"no die can meet this, so it would never apply. {meant}", modifier.span)


def _stage(modifier: Modifier) -> str:
    return "explode" if modifier.action in EXPLOSIONS else modifier.action.split()[0]


def in_order(written: list[Modifier], dialect: Dialect) -> list[Modifier]:
    modifiers = written
    if dialect.order:
        modifiers = sorted(written, key=lambda modifier: dialect.order.index(_stage(modifier)))
    merged = modifiers[:1]
    for modifier in modifiers[1:]:
        if _merges(merged[-1], modifier, dialect):
            merged[-1] = merged[-1]._replace(tests=merged[-1].tests + modifier.tests)
        else:
            merged.append(modifier)
    for place, modifier in enumerate(merged):
        if reason := _unconfirmed(merged[:place], modifier, dialect):
            fix = "Leave out --dialect and write the modifiers in the order that you mean."
            raise ProbcalcError(f"{reason}. {fix}", modifier.span)
    return merged


def _merges(first: Modifier, second: Modifier, dialect: Dialect) -> bool:
    if first.action != second.action or not first.tests:
        return False
    return dialect.name == "avrae" or (dialect.name == "roll20" and first.action == "reroll")


def _overlap(first: Modifier, second: Modifier) -> bool:
    tests = [(test.operator, test.value) for test in (*first.tests, *second.tests)]
    numbers = [int(value.value) for _, value in tests if isinstance(value, Literal)]
    if len(numbers) < len(tests):
        return True
    near = [number + step for number in numbers for step in (-1, 0, 1)]
    return any(all(COMPARISONS[test[0]](n, k) for test, k in zip(tests, numbers, strict=True)) for n in near)


def _unconfirmed(earlier: list[Modifier], modifier: Modifier, dialect: Dialect) -> str | None:
    """Why the roller's answer to this modifier, after those, is unknown or not what it looks like."""
    stage, before = _stage(modifier), [_stage(other) for other in earlier]
    if stage == "subtract" and "count" not in before:
        return "'f' takes failures from a count of successes, and there is no count, as in 5d10>7f1"
    if stage == "subtract" and _overlap(earlier[before.index("count")], modifier):
        return "a die could be both a success and a failure here, and rollers differ on that"
    if dialect.order and stage in before and stage != "highlight":
        return f"{dialect.name} may let this replace the modifier of the same kind before it"
    match dialect.name:
        case "roll20" if stage == "reroll" and "explode" in before:
            return "how Roll20 orders rerolls and explosions is not confirmed"
        case "roll20" | "rpg-dice-roller" if stage == "drop" and "keep" in before:
            return f"how {dialect.name} joins a keep and a drop is not confirmed"
        case "rpg-dice-roller" if stage == "explode" and {"min", "max"} & set(before):
            return "rpg-dice-roller clamps before it explodes, whatever the order written"
        case "foundry" if stage in ("count", "explode", "reroll") and {"min", "max"} & set(before):
            return "Foundry tests the natural face here, not the clamped one"
        case "foundry" if stage in ("min", "max") and {"min", "max"} & set(before):
            return "Foundry may test the natural face here, not the clamped one"
        case "avrae" if stage in ("keep", "drop") and before[-1:] == [stage]:
            return "Avrae joins neighbouring keeps or drops into one choice of dice"
    return None

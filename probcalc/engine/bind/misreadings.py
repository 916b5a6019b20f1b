"""Notation that a rulebook uses in another sense: `d66`, `7-9`, and the sixes among dice that explode."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from probcalc.engine.bind import rewording
from probcalc.engine.bind.binder import AnyCut
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Value
from probcalc.engine.solve import conditioning
from probcalc.engine.terms import comparisons, graph, pools, reads
from probcalc.engine.terms.dice import FACE, SIDES, VALUE
from probcalc.engine.terms.operations import KeptDice
from probcalc.engine.terms.pools import Batch, Pool
from probcalc.engine.terms.stages import Explode
from probcalc.engine.terms.term import OF_DIE, Operand, Term
from probcalc.errors import ProbcalcError, Span, TrapError
from probcalc.language import parser, tree
from probcalc.language.tree import Call, Dice, Literal, Modified, Name, Node, Operation

_TRAITS: dict[str, Operand] = {"value": VALUE, "face": FACE, "sides": SIDES}
_TESTING_EACH = ("count", "any", "all", "only", "reroll", "explode")
_PERCENTILE = 100


def check_sides(node: Dice) -> None:
    """Refuse `d66`, which is two d6 in a rulebook, and `d00`, which is a d100."""
    if node.sides and node.sides.span.written == "00":
        edits = [
            (dice.sides.span, str(_PERCENTILE)) for dice in _dice_around(node) if _digits(dice) == "00" and dice.sides
        ]
        raise rewording.refusal(
            "a die needs at least one side.", node.span, [rewording.Rewording("percentile dice", edits)]
        )
    if not node.may_be_digits:
        return
    digits, alike = _digits(node), [dice for dice in _dice_around(node) if dice.may_be_digits]
    as_digits = [(dice.span, _as_digits(dice)) for dice in alike]
    as_one_die = [(dice.sides.span, f"({_digits(dice)})") for dice in alike if dice.sides]
    both = [
        rewording.Rewording(f"a d6 for each digit, from {'1' * len(digits)} to {digits}", as_digits),
        rewording.Rewording(f"a die with {digits} sides", as_one_die),
    ]
    raise rewording.refusal(f"people read d{digits} in more than one way.", node.span, both)


def _around(node: Node) -> list[Node]:
    """Every part of the expression that holds this one, so that one offer can mend all its like faults."""
    try:
        return list(tree.walk(parser.parse(node.span.text, node.span.origin)))
    except ProbcalcError:  # it is written in a roller's dialect
        return [node]


def _dice_around(node: Node) -> list[Dice]:
    return [part for part in _around(node) if isinstance(part, Dice)]


def _digits(dice: Dice) -> str:
    return dice.sides.span.written if dice.sides else ""


def _as_digits(dice: Dice) -> str:
    span, digits = dice.span, _digits(dice)
    places = " + ".join([*(f"{10**power}*d6" for power in range(len(digits) - 1, 0, -1)), "d6"])
    before, after = span.text[: span.start].rstrip(), span.text[span.end :]
    if tree.whole_number(dice.number) != 1 or re.match(r"\w|!(?!=)", after):
        return f"repeat({span.written.removesuffix(f'd{digits}') or 1}, {places})"
    is_bound = before.endswith(tuple("-*/^")) or after.lstrip().startswith(tuple("*/^"))
    return f"({places})" if is_bound else places


class _Dashed(NamedTuple):
    """A comparison with one side such as `7-9`."""

    test: Operation
    side: Span
    low: int
    high: int
    difference: int

    def as_range(self) -> str:
        whole = self.test.span
        before, after = whole.text[whole.start : self.side.start], whole.text[self.side.end : whole.end]
        other = before.rstrip("<>=! ") or after.lstrip("<>=! ")
        return f"{'not ' if self.test.operators[0] == '!=' else ''}{self.low} <= {other} <= {self.high}"


def _dashed(node: Node) -> _Dashed | None:
    if not (isinstance(node, Operation) and len(node.operators) == 1 and node.operators[0] in tree.COMPARISONS):
        return None
    for side in [part.span for part in node.operands if isinstance(part, Operation) and part.operators == ("-",)]:
        found = re.fullmatch(r"([0-9]+) ?- ?([0-9]+)", side.written)
        if found and not side.text[node.span.start : side.start].rstrip().endswith("("):
            low, high = int(found[1]), _PERCENTILE if found[2] == "00" else int(found[2])
            if low < high:
                return _Dashed(node, side, low, high, difference=low - int(found[2]))
    return None


def check_range(node: Operation, numbers: Sequence[Operand], holds: Operand) -> None:
    """Refuse `total == 7-9`. With `<` or `>`, a difference is let be unless it leaves the dice no say."""
    if not (found := _dashed(node)):
        return
    is_settled = any(isinstance(x, Term) for x in numbers) and not isinstance(holds, Term)
    if is_settled or node.operators[0] in ("==", "!="):
        alike = list(filter(None, map(_dashed, _around(node)))) or [found]
        both = [
            rewording.Rewording("a range", [(each.test.span, each.as_range()) for each in alike]),
            rewording.Rewording("the subtraction", [(each.side, str(each.difference)) for each in alike]),
        ]
        raise rewording.refusal(f"{found.side.written} is a subtraction here, not a range.", found.side, both)


def check_count(scope: Scope, node: Modified, pool: Value, each: Operand | None) -> None:
    """Refuse `5d6!!cs=6`. `pool` is what its last modifier counts in, and `each` is that modifier's test."""
    count = node.modifiers[-1]
    if (
        scope.binder.as_written
        or len(count.tests) != 1
        or not isinstance(count.tests[0].value, Literal)
        or not isinstance(each, Term)
    ):
        return
    batches = _plain_batches(scope, pool)
    if _adds_up(batches) and not _can_be_met(scope, batches, each) and _face_can_meet(scope, batches, each):
        dice, (test,) = node.span.text[node.span.start : count.span.start], count.tests
        by_face = f"count({dice}, face {test.operator} {test.value.span.written})"
        raise _exploded_past(node, count.span, [(node.span, by_face)])


def check_test_of_each(scope: Scope, call: Call) -> None:
    """Refuse a test that no die can meet. One that only some inputs put out of reach has an honest 0."""
    binder = scope.binder
    if call.name not in _TESTING_EACH or len(call.arguments) != 2 or binder.as_written:
        return
    dice, test = call.arguments
    names = tree.names_in([test])
    if not names <= _TRAITS.keys() or tree.has_dice(test):
        return
    is_written = not tree.names_in([dice]) and binder.depth is None
    if not (is_written or "value" in names or not names):
        return
    batches = _plain_batches(scope, binder.trial(partial(scope.value, dice)))
    if not batches or not (is_written or _adds_up(batches)):
        return
    face = tree.whole_number(test)
    each = binder.trial(partial(scope.inner(_TRAITS).truth, test)) if face is None else comparisons.equals(VALUE, face)
    if not isinstance(each, Term) or each.sources != OF_DIE or _can_be_met(scope, batches, each):
        return
    if _adds_up(batches) and _face_can_meet(scope, batches, each):
        values = [part.span for part in tree.walk(test) if isinstance(part, Name) and part.name == "value"]
        by_face = [(span, "face") for span in values] or [(test.span, f"face == {test.span.written}")]
        raise _exploded_past(dice, test.span, by_face)
    if is_written:
        advice = "Test for a number that one die can show, or compare the total."
        raise TrapError(f"no die of {dice.span.written} can meet this test.", test.span, advice=advice)


def _plain_batches(scope: Scope, pool: Value | None) -> list[Batch]:
    """The dice that a pool's are kept from, or none if what they can show is not plain."""
    batches = list(_batches(pool)) if isinstance(pool, Pool) and not isinstance(scope.binder.depth, AnyCut) else []
    found = [batch for batch in batches if batch and not batch.source.die.words and not batch.source.start]
    return found if len(found) == len(batches) else []


def _adds_up(batches: Sequence[Batch]) -> bool:
    return any(isinstance(stage, Explode) and stage.compound for batch in batches for stage in batch.stages)


def _face_can_meet(scope: Scope, batches: Sequence[Batch], each: Term) -> bool:
    return _can_be_met(scope, batches, graph.substitute(each, {VALUE: FACE}))


def _batches(pool: Pool) -> Iterator[Batch | None]:
    """The dice that the pool's are kept from. None stands for any that come about in another way."""
    for part in pools.parts_of(pool):
        if isinstance(part, KeptDice):
            yield from _batches(part.inputs[0])
        else:
            yield part if isinstance(part, Batch) else None


def _can_be_met(scope: Scope, batches: Sequence[Batch], each: Operand) -> bool:
    tests = (comparisons.at_least(reads.total(batch.one_die(), each), 1) for batch in batches)
    return any(conditioning.can_happen(scope.binder.solver, test) for test in tests)


def _exploded_past(dice: Node, test: Span, by_face: Sequence[rewording.Edit]) -> TrapError:
    ways = [rewording.Rewording("the first roll of each die", by_face)]
    ways += [rewording.Rewording("each extra roll as a die of its own", [edit]) for edit in _apart(dice)]
    return rewording.refusal("no die can end on this, since it explodes and its next roll is added.", test, ways)


def _apart(dice: Node) -> list[tuple[Span, str]]:
    """The edit that keeps the extra rolls of these dice apart, if they are written out here."""
    match dice:
        case Call(name="explode", arguments=(Dice() as plain,), named=()):
            return [(dice.span, f"{plain.span.written}!")]
        case Call(name="explode", arguments=(inner,), named=()):
            return [(dice.span, f"pool({inner.span.written})!")]
        case Modified():
            doubled = [each.span for each in dice.modifiers if each.span.written.startswith(("!!", "xx"))]
            return [(span, span.written[1:]) for span in doubled]
    return []

"""The nodes of a parsed expression."""

import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from probcalc.errors import ProbcalcError, Span

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Literal(NamedTuple):
    """A number, `true` or `false`, or a quoted word."""

    span: Span
    value: int | Fraction | str


class Name(NamedTuple):
    span: Span
    name: str


class Attribute(NamedTuple):
    span: Span
    base: "Node"
    name: str


class Call(NamedTuple):
    span: Span
    name: str
    arguments: tuple["Node", ...]
    named: tuple[tuple[str, "Node"], ...] = ()


class Operation(NamedTuple):
    """Operands joined, left to right, by operators of one rank. A lone operand has a prefix operator."""

    span: Span
    operators: tuple[str, ...]
    operands: tuple["Node", ...]


class Dice(NamedTuple):
    """`number` dice, with `sides` sides or else the listed `faces`."""

    span: Span
    number: "Node"
    sides: "Node | None"
    faces: tuple[int, ...] = ()


class Group(NamedTuple):
    span: Span
    members: tuple["Node", ...]


class Test(NamedTuple):
    operator: str
    value: "Node"


class Modifier(NamedTuple):
    """One suffix on dice. A die matches when it meets any of `tests`.

    `amount` is the number kept or dropped, the bound of a clamp, or the cap on explosions.
    """

    span: Span
    action: str
    tests: tuple[Test, ...] = ()
    amount: "Node | None" = None


class Modified(NamedTuple):
    span: Span
    pool: "Node"
    modifiers: tuple[Modifier, ...]


Node = Literal | Name | Attribute | Call | Operation | Dice | Group | Modified

KEEPS = ("keep highest", "keep lowest", "drop highest", "drop lowest")
EXPLOSIONS = ("explode", "compound", "penetrate", "compound and penetrate")
REROLLS = ("reroll once", "reroll")
CLAMPS = ("min", "max")


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Literal | Name):
        return ()
    if isinstance(node, Operation):
        return node.operands
    if isinstance(node, Dice):
        return (node.number,) if node.sides is None else (node.number, node.sides)
    if isinstance(node, Call):
        return (*node.arguments, *(value for _, value in node.named))
    if isinstance(node, Modified):
        amounts = [modifier.amount for modifier in node.modifiers if modifier.amount is not None]
        return (node.pool, *amounts, *(test.value for m in node.modifiers for test in m.tests))
    return node.members if isinstance(node, Group) else (node.base,)


def walk(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(children(node)))


def arguments(call: Call) -> dict[str, Node]:
    """A roll's arguments by name. A bare name passes on the value of that name."""
    found = dict(call.named)
    for argument in call.arguments:
        if not isinstance(argument, Name):
            raise ProbcalcError(
                f"say which input this is, as in {call.name}(name={argument.span.written}).", argument.span
            )
        if argument.name in found:
            raise ProbcalcError(f"'{argument.name}' is given twice. Remove one.", argument.span)
        found[argument.name] = argument
    return found


def is_question(node: Node, named: Mapping[str, Node] | None = None) -> bool:
    """Whether the expression reads as yes or no, rather than as a number."""
    match node:
        case Literal():
            return isinstance(node.value, bool)
        case Name() if named and node.name in named:
            return is_question(named[node.name], named)
        case Operation():
            return node.operators[0] in (*COMPARISONS, "and", "or", "not")
        case Call(name="if"):
            return len(node.arguments) == 3 and all(is_question(arm, named) for arm in node.arguments[1:])
        case Call():
            return node.name in ("any", "all")
    return False

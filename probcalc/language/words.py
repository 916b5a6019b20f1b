"""Say in plain words how an expression was read."""

from itertools import pairwise

from probcalc.language import tree
from probcalc.language.tree import Call, Dice, Group, Literal, Modified, Modifier, Node, Operation, Test
from probcalc.phrases import joined

_OPERATORS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided exactly by",
    "//": "divided, rounding down, by",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "==": "equals",
    "!=": "is not",
}
_TESTS = {
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
    "==": "{}",
    "!=": "any but {}",
}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded to the nearest whole number",
    "trunc": "{}, cut towards zero",
    "hundredths": "{}, rounded to two decimals",
    "abs": "{}, without its sign",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}
_COUNTS = {str(n): word for n, word in enumerate(["no", "one", "two", "three", "four", "five", "six"])}
_ACTIONS = {
    "keep highest": "keep the highest {amount}",
    "keep lowest": "keep the lowest {amount}",
    "drop highest": "drop the highest {amount}",
    "drop lowest": "drop the lowest {amount}",
    "keep matching": "keep the dice that show {tests}",
    "drop matching": "drop the dice that show {tests}",
    "explode": "on {tests} roll an extra die{cap}",
    "compound": "on {tests} roll again and add to the same die{cap}",
    "penetrate": "on {tests} roll an extra die worth 1 less{cap}",
    "compound and penetrate": "on {tests} roll again, less 1, and add to the same die{cap}",
    "reroll once": "reroll {tests} once",
    "reroll": "reroll {tests} until it no longer comes up",
    "min": "raise each die to at least {amount}",
    "max": "lower each die to at most {amount}",
    "count": "count the dice that show {tests}",
    "subtract": "take one off for each die that shows {tests}",
    "highlight": "highlight some dice, which changes no total",
}


def in_words(node: Node) -> str:
    match node:
        case Dice():
            return _dice(node, total=True)
        case Group():
            return "the total of " + _listed(node.members)
        case Modified():
            return _modified(node)
        case Operation(operands=(operand,)):
            return f"{_OPERATORS.get(node.operators[0], 'not')} {_part(operand)}"
        case Operation():
            loosest = node.operators[0] in ("and", "or", *tree.COMPARISONS)
            parts = [in_words(n) if loosest and _is_arithmetic(n) else _part(n) for n in node.operands]
            links = [_OPERATORS.get(operator, operator) for operator in node.operators]
            return " ".join([parts[0], *(f"{link} {part}" for link, part in zip(links, parts[1:], strict=True))])
        case Call(name="wins" | "ties", arguments=(ours, theirs)):
            first, second = ours.span.written, theirs.span.written
            outcome = "that tie" if node.name == "ties" else "that the first wins"
            return f"the pairs {outcome}, with {first} and {second} paired from the top and spare dice left out"
        case Call() if node.name in _FUNCTIONS and not node.named:
            return _FUNCTIONS[node.name].format(_listed(node.arguments))
    return node.span.written


def _is_arithmetic(node: Node) -> bool:
    return isinstance(node, Operation) and not tree.is_question(node)


def _part(node: Node) -> str:
    simple = not isinstance(node, Operation | Modified | Group) and not (
        isinstance(node, Call) and node.name in (*_FUNCTIONS, "wins", "ties")
    )
    return in_words(node) if simple else f"({in_words(node)})"


def _listed(nodes: tuple[Node, ...]) -> str:
    return joined([_part(node) for node in nodes], "and")


def _number(node: Node) -> str:
    return str(node.value) if isinstance(node, Literal) else _part(node)


def _dice(node: Dice, total: bool) -> str:
    one = isinstance(node.number, Literal) and node.number.value == 1
    noun = "die" if one else "dice"
    count = _number(node.number)
    count = f"({count})" if isinstance(node.number, Dice) else _COUNTS.get(count, count)
    if node.sides is None:
        text = f"{count} {noun} with faces {', '.join(map(str, node.faces))}"
    elif isinstance(node.sides, Literal):
        sides = node.sides.value
        text = f"{count} {sides}-sided {noun}" if count in _COUNTS.values() else f"{count} dice of {sides} sides"
    else:
        text = f"{count} {noun} with ({in_words(node.sides)}) sides"
    return f"the total of {text}" if total and not one else text


def _modified(node: Modified) -> str:
    pool = node.pool
    if isinstance(pool, Group):
        steps = [f"take {_listed(pool.members)}"]
    else:
        steps = [f"roll {_dice(pool, total=False) if isinstance(pool, Dice) else _part(pool)}"]
    steps += map(_step, node.modifiers)
    if all(modifier.action != "count" for modifier in node.modifiers):
        steps.append("add up")
    return "; ".join(steps)


def _step(modifier: Modifier) -> str:
    amount = _number(modifier.amount) if modifier.amount else ""
    tests = " or ".join(map(_test, modifier.tests)) or "the top face"
    cap = {"": ", again and again", "1": ", once"}.get(amount, f", at most {amount} times a die")
    return _ACTIONS[modifier.action].format(amount=amount, tests=tests, cap=cap)


def _test(test: Test) -> str:
    return _TESTS[test.operator].format(_number(test.value))


def cautions(node: Node) -> list[str]:
    """Warnings about forms that are read as written, but that people often mean otherwise."""
    found = []
    for part in tree.walk(node):
        if isinstance(part, Dice) and isinstance(part.sides, Literal) and part.sides.value == 66:
            found.append("For two d6 read as tens and units, type 10*d6 + d6.")
        if not isinstance(part, Modified):
            continue
        for first, then in pairwise(part.modifiers):
            if first.action in ("explode", "penetrate") and then.action in tree.KEEPS:
                found.append("Each extra roll is a die of its own here; !! would add extra rolls to their die first.")
            if first.action in tree.REROLLS and then.action == first.action:
                found.append("The rerolls are made one after the other. For one reroll of several faces, use <= or >=.")
            if first.action in tree.KEEPS and then.action in tree.EXPLOSIONS:
                found.append("Only the kept dice explode, and their extra rolls count.")
    return list(dict.fromkeys(found))

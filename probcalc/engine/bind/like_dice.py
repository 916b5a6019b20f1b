"""Like dice that are written out in several tests, where one roll was meant: `2d6 >= 7 and 2d6 <= 9`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import or_

from probcalc.engine.bind import rewording
from probcalc.engine.bind.scope import NamesRead, Scope
from probcalc.engine.bind.values import Value, sources_in
from probcalc.engine.solve import conditioning
from probcalc.engine.terms import branches, comparisons, graph, sums
from probcalc.engine.terms.leaves import Unknown
from probcalc.engine.terms.term import CHANCE, OF_DIE, Operand, Term, sources_of
from probcalc.errors import Span, TrapError
from probcalc.language import tree, words
from probcalc.language.tree import Call, Dice, Modified, Node, Operation, Rival

Written = dict[str, list[Node]]
"""The rolls that an expression writes out, by what they are in words."""

_OWN_ROLLS = ("fresh", "same", "repeat", "chance", "mean")
"""What these hold is plainly rolled apart from all around it."""
_OF_A_DIE = {"face", "value", "sides"}
_TRIED_FOR_OPEN = (0, 1, 3, 7, 12)
_TURNED = {">=": "<=", ">": "<", "<=": ">=", "<": ">"}


def written(root: Node, is_roll: Callable[[Node], bool]) -> Written:
    """The rolls that an expression writes out. `is_roll` tells the names and calls of a game that roll anew."""
    found: Written = {}
    for node in _rolls(root, is_roll):
        key = words.in_words(node) if isinstance(node, Dice | Modified) else node.span.written.replace(" ", "")
        found.setdefault(key, []).append(node)
    return found


def _rolls(node: Node, is_roll: Callable[[Node], bool]) -> Iterator[Node]:
    is_drawn = isinstance(node, Call) and node.name == "draw"
    is_modified = isinstance(node, Modified) and any(_rolls(node.pool, is_roll))
    if is_roll(node) or isinstance(node, Dice) or is_drawn or is_modified:
        yield node
    elif not (isinstance(node, Call) and node.name in _OWN_ROLLS):
        is_about_each = isinstance(node, Call) and tree.names_in(node.arguments[1:]) & _OF_A_DIE
        for child in tree.children(node)[: 1 if is_about_each else None]:
            yield from _rolls(child, is_roll)


def check_logic(scope: Scope, node: Operation) -> None:
    """Refuse an `and` or an `or` whose tests of like dice would each count, were they about one roll."""
    either = node.operators[0] == "or"

    def needs(tests: Sequence[Operand]) -> Iterator[Operand]:
        tests = [sums.opposite(test) for test in tests] if either else tests
        yield branches.every(tests)
        for at, test in enumerate(tests):
            yield branches.every([*tests[:at], sums.opposite(test), *tests[at + 1 :]])

    if like := _meant_as_one(scope, node.operands, needs):
        raise _tested_twice(scope, node, like, [] if either else _as_range(node, like))


def check_ladder(scope: Scope, call: Call) -> None:
    """Refuse `if(2d6 >= 10, 2, if(2d6 >= 7, 1, 0))`, whose every rung one roll could reach."""
    rungs = [call]
    while isinstance(below := rungs[-1].arguments[2], Call) and below.name == "if":
        rungs.append(below)
    tests = [rung.arguments[0] for rung in rungs]
    if all(tree.whole_number(rung.arguments[1]) == 0 for rung in rungs):
        return  # each test is one more way to come to nothing, as in a roll to hit, to wound and to save

    def needs(tests: Sequence[Operand]) -> Iterator[Operand]:
        for at, test in enumerate(tests):
            yield branches.every([*map(sums.opposite, tests[:at]), test])

    if len(tests) > 1 and (like := _meant_as_one(scope, tests, needs)):
        raise _tested_twice(scope, call, like, [])


def _meant_as_one(
    scope: Scope, tests: Sequence[Node], needs: Callable[[Sequence[Operand]], Iterator[Operand]]
) -> list[Written]:
    """The like rolls of the tests, if all that they `need` to make sense of one roll can happen on one."""
    if scope.binder.as_written or not any(any(_rolls(test, scope.is_roll)) for test in tests[:-1]):
        return []
    each = [(test, written(test, scope.is_roll)) for test in tests]
    for key in dict.fromkeys(key for _, rolls in each for key in rolls):
        holders = [(test, rolls) for test, rolls in each if key in rolls]
        if len(holders) < 2 or any(len(rolls[key]) > 1 and _joins_tests(test) for test, rolls in holders):
            continue
        like = _in_common([rolls for _, rolls in holders])
        if key in like[0] and not _are_kept_apart(scope, [test for test, _ in holders]):
            shared = scope.binder.trial(partial(_on_one_roll, scope, [test for test, _ in holders], like))
            if shared and any(_all_can_happen(scope, case, needs) for case in _closed(shared)):
                return like
    return []


def _are_kept_apart(scope: Scope, tests: Sequence[Node]) -> bool:
    """Whether no two of them ever both roll, as in `(near and d6 >= 4) or (not near and d6 >= 5)`."""

    def reached(test: Node) -> Operand:
        parts = test.operands if isinstance(test, Operation) and test.operators[0] == "and" else ()
        return branches.every([1, *(scope.truth(part) for part in parts if not written(part, scope.is_roll))])

    twice = scope.binder.trial(lambda: comparisons.at_least(sums.add(list(map(reached, tests))), 2))
    if twice is None or sources_of(twice) & ~CHANCE:
        return False
    return not conditioning.can_happen(scope.binder.solver, twice)


def _joins_tests(node: Node) -> bool:
    return any(isinstance(part, Operation) and part.operators[0] in ("and", "or") for part in tree.walk(node))


def _in_common(each: Sequence[Written]) -> list[Written]:
    """The rolls of each test, less those that the tests do not all write equally often."""
    keys = [key for key in each[0] if len({len(rolls.get(key, ())) for rolls in each}) == 1]
    return [{key: rolls[key] for key in keys} for rolls in each]


def _places(like: Sequence[Written]) -> list[tuple[Node, ...]]:
    """For each roll that the tests may share, where each of them writes it."""
    return [nodes for key in like[0] for nodes in zip(*(rolls[key] for rolls in like), strict=False)]


def _on_one_roll(scope: Scope, tests: Sequence[Node], like: Sequence[Written]) -> list[Operand]:
    for nodes in _places(like):
        scope.binder.stand_ins |= dict.fromkeys(map(id, nodes), scope.value(nodes[0]))
    return [scope.truth(test) for test in tests]


def _closed(tests: Sequence[Operand]) -> Iterator[Sequence[Operand]]:
    """The tests, with a few small values tried for any inputs that are left open."""
    unknowns = [term for term in graph.nodes(*tests) if isinstance(term, Unknown)]
    for number in _TRIED_FOR_OPEN if unknowns else [0]:
        known: dict[Term, Operand] = {}
        for place, term in enumerate(unknowns):
            value = max(term.low, min(term.high, number + place))
            known[term] = number if isinstance(value, float) else value
        yield graph.substitute_all(tests, known)


def _all_can_happen(
    scope: Scope, tests: Sequence[Operand], needs: Callable[[Sequence[Operand]], Iterator[Operand]]
) -> bool:
    rolled = [test for test in tests if isinstance(test, Term)]
    if len(rolled) < 2 or any(test.sources & OF_DIE for test in rolled):
        return False
    return all(conditioning.can_happen(scope.binder.solver, need) for need in needs(rolled))


def _as_range(node: Operation, like: Sequence[Written]) -> list[rewording.Rewording]:
    """A test from below and one from above as one range, if that is all that reads the dice."""
    ends: dict[str, tuple[Node, str, Node]] = {}
    others = []
    for test in node.operands:
        rolls = [roll for each in like for nodes in each.values() for roll in nodes if _holds(test, roll)]
        if not rolls:
            others.append(_as_operand(test) if _joins_tests(test) else test.span.written)
            continue
        if not (isinstance(test, Operation) and len(test.operators) == 1 and test.operators[0] in _TURNED):
            return []
        (left, right), operator = test.operands, test.operators[0]
        if _holds(right, rolls[0]):
            left, right, operator = right, left, _TURNED[operator]
        ends[operator[0]] = left, operator, right
    if len(like) != 2 or len(ends) != 2 or words.in_words(ends[">"][0]) != words.in_words(ends["<"][0]):
        return []
    (total, above, low), (_, below, high) = ends[">"], ends["<"]
    form = f"{_as_operand(low)} {_TURNED[above]} {_as_operand(total)} {below} {_as_operand(high)}"
    return [rewording.Rewording("one roll", [(node.span, " and ".join([form, *others]))])]


def _holds(whole: Node, part: Node) -> bool:
    return any(node is part for node in tree.walk(whole))


def _as_operand(node: Node) -> str:
    return f"({node.span.written})" if tree.is_question(node) else node.span.written


def _as_one_die(whole: Node, like: Sequence[Written]) -> list[rewording.Rewording]:
    """One roll with no name, as in `any(d20, value == 1 or value == 20)`, if the tests read only its total."""
    nodes, *others = _places(like)
    operands = [part for node in tree.walk(whole) if isinstance(node, Operation) for part in node.operands]
    if others or any(node not in operands for node in nodes) or tree.names_in([whole]) & _OF_A_DIE:
        return []
    span, dice = whole.span, nodes[0]
    text = span.written
    for node in reversed(nodes):
        text = f"{text[: node.span.start - span.start]}value{text[node.span.end - span.start :]}"
    is_one_die = isinstance(dice, Dice) and tree.whole_number(dice.number) == 1
    pool = dice.span.written if is_one_die else f"repeat(1, {dice.span.written})"
    return [rewording.Rewording("one roll", [(span, f"{'any' if tree.is_question(whole) else 'sum'}({pool}, {text})")])]


def _tested_twice(scope: Scope, whole: Node, like: Sequence[Written], one: Sequence[rewording.Rewording]) -> TrapError:
    span = _places(like)[0][1].span
    if not one and not rewording.can_name(scope, span):
        one = _as_one_die(whole, like)
    return _refusal(scope, f"{span.written} is rolled anew in each of these tests.", span, like, one)


def _refusal(
    scope: Scope, cause: str, span: Span, like: Sequence[Written], one: Sequence[rewording.Rewording] = ()
) -> TrapError:
    places, advice, needs_a_name = _places(like), "", not one
    if not one and rewording.can_name(scope, span):
        named = list(zip(rewording.free_names(scope, [node.span for node in places[0]]), places, strict=False))
        edits = [(node.span, name) for name, nodes in named for node in nodes]
        one = [rewording.Rewording("one roll", edits, {name: nodes[0].span.written for name, nodes in named})]
    elif not one:
        advice = "For one roll, name it with let in a game file, in a roll of its own if it is repeated."
    rolls = [node for each in like for nodes in each.values() for node in nodes]
    anew = rewording.Rewording("separate rolls", [(node.span, f"fresh({node.span.written})") for node in rolls])
    return rewording.refusal(cause, span, [*one, anew], advice, needs_a_name=needs_a_name)


def with_rivals(tests: Mapping[str, Node], bands: Sequence[str], is_roll: Callable[[Node], bool]) -> dict[str, Node]:
    """The bands and flags of a roll, with a mark on each that writes out the same dice as another."""
    holders: dict[str, dict[str, tuple[Node, ...]]] = {}
    for name, test in tests.items():
        for key, nodes in written(test, is_roll).items():
            holders.setdefault(key, {})[name] = tuple(nodes)
    marked = dict(tests)
    for key, rolls in holders.items():
        for name in rolls if len(rolls) > 1 else ():
            test = marked[name]
            marked[name] = Rival(test.span, test, name, key, is_band=name in bands, like=tuple(rolls.values()))
    return marked


def rival(scope: Scope, node: Rival) -> Value:
    """The value of such a band or flag. Its own dice are remembered, so that `check_joined` can find them."""
    names = NamesRead(repeats=False)
    value = scope.noting(names).value(node.test)
    read = reduce(or_, names.bare.values(), names.shared)
    own = sources_in(value) & CHANCE & ~read
    throw = scope
    while throw.outer and not throw.named:
        throw = throw.outer
    rivals = scope.binder.rivals.setdefault((throw, node.dice), {})
    others = [(other, bits) for other, bits in rivals.values() if other.name != node.name]
    if own and node.is_band and any(other.is_band for other, _ in others):
        raise _rivalry(scope, node, "each band rolls {} anew, so the bands do not split one roll.")
    if own and not any(bits & read for _, bits in others):  # one that builds on another, as a wound on a hit, is meant
        rivals[node.name] = node, own
    return value


def check_joined(scope: Scope, sources: int) -> None:
    """Refuse a value that rests on two bands or flags of one roll which each write out like dice."""
    for (throw, _), rivals in scope.binder.rivals.items():
        joined = [node for node, bits in rivals.values() if bits & sources]
        if len(joined) > 1:
            assert isinstance(throw, Scope)
            cause = f"{joined[0].name} and {joined[1].name} each roll {{}} anew, and the question joins them."
            raise _rivalry(throw, joined[1], cause)


def _rivalry(scope: Scope, node: Rival, cause: str) -> TrapError:
    span = next(nodes[0].span for nodes in node.like if nodes[0].span.origin == node.span.origin)
    return _refusal(scope, cause.format(span.written), span, [{node.dice: list(nodes)} for nodes in node.like])

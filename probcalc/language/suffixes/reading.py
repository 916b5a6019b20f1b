"""Read the modifiers after dice, one by one, as they are written."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from probcalc.language.dialects import any_token
from probcalc.language.dialects.traits import BareTest, CapStyle, Default
from probcalc.language.modifiers import COUNTS, DIE_EXPLOSIONS, REROLLS, Action, Parameter
from probcalc.language.scanner import Rewrite, Scanner, Unreadable
from probcalc.language.suffixes import ambiguity, combining, foreign, groups
from probcalc.language.suffixes.combining import OPPOSITES, Reach
from probcalc.language.tree import Calculation, Group, Literal, Modified, Modifier, Node, Operation, Test, whole_number
from probcalc.phrases import quoted
from probcalc.records import replace

_SPACED = r" (?=(?:k[hl]|d[hl]|r[or]|cs|min|max)(?:[0-9<>=]|$))"
_LETTERS = r"[a-z]+"
_SYMBOL = r"<=|>=|<>|!=|<|>|=(?!=)"
_STARTS_TEST = r"[<>]|=(?!=)"
_STARTS_FACES = r"[0-9(<>=]"
_DIGIT = r"[0-9]"
_COMPUTED_TEST = r"[<>]?=?\("
_NOT_EQUAL = "!="
_POOL_WIDE = {Action.EXPLODE: Action.ADD_DICE, Action.EXPLODE_ONCE: Action.ADD_DICE_ONCE}


def modified(
    scan: Scanner,
    pool: Node,
    *,
    start: int,
    faces: Sequence[int],
    dice: int | None,
    bracket: Callable[[], Node],
    tokens: Mapping[str, Action] | None,
) -> Node:
    """The pool that begins at `start`, with the modifiers at the cursor. `bracket` reads an expression in brackets."""
    reach = Reach.of(faces, dice)
    reader = _ModifierReader(scan, start=start, reach=reach, bracket=bracket, tokens=tokens or scan.dialect.tokens)
    while modifier := reader.next_modifier():
        reader.found.append(modifier)
        reader.reach = reader.reach.after(modifier)
    if not reader.found:
        return pool
    modifiers = combining.combined(scan, start=start, written=reader.found, reach=reach)
    if scan.dialect.round_groups and isinstance(pool, Operation | Calculation):
        pool = Group(pool.span, (pool,))
    if isinstance(pool, Group):
        return groups.with_modifiers(scan, pool, modifiers, start=start)
    steps = tuple(step for step in modifiers if step.action is not Action.MARGIN)
    node: Node = Modified(scan.span(start), pool, steps) if steps else pool
    for step in modifiers:
        if step.action is Action.MARGIN:
            node = _margin(scan, node, step)
    return node


def _margin(scan: Scanner, total: Node, margin: Modifier) -> Node:
    (test,) = margin.tests
    span = scan.span(total.span.start)
    if test.operator[0] != "<":
        return Operation(span, ("-",), (total, test.value))
    if not whole_number(test.value):
        message = f"{scan.dialect.title} passes over a margin under 0, so this needs a plain number that is not 0."
        raise Unreadable(message, margin.span)
    return Operation(span, ("-",), (test.value, total))


@dataclass
class _ModifierReader:
    scan: Scanner
    start: int
    reach: Reach
    bracket: Callable[[], Node]
    tokens: Mapping[str, Action]
    found: list[Modifier] = field(default_factory=list)

    @property
    def asks(self) -> bool:
        return self.scan.dialect.bare_test is BareTest.ASK

    @property
    def counted(self) -> bool:
        return any(modifier.action in COUNTS for modifier in self.found)

    def next_modifier(self) -> Modifier | None:
        scan = self.scan
        if not scan.dialect.labels:
            scan.match(_SPACED)
        at = scan.at
        if scan.sees(_NOT_EQUAL) and self.compares_total():
            return None
        token = self.token()
        if not token:
            return self.bare_test()
        modifier = self.modifier(token, at)
        if scan.dialect.runs_words_together and scan.at == at + len(token):
            self.check_apart(modifier)
        return modifier

    def compares_total(self) -> bool:
        """Whether the `!=` at the cursor is the comparison, and no explosion."""
        scan = self.scan
        if self.asks:
            return self.counted or not scan.peek(ambiguity.NUMBER_TEST, at=scan.at + 1)
        return scan.dialect.bare_test is BareTest.TOTAL

    def token(self) -> str:
        scan = self.scan
        word = scan.peek(_LETTERS)
        if word and word[0] in self.tokens:  # no dialect can have a longer one, so none need be loaded
            scan.at = word.end()
            return word[0]
        found = scan.peek(any_token()) if word or scan.sees("!") else None
        token = found[0] if found else max(filter(scan.sees, self.tokens), key=len, default="")
        # A stray word is better reported whole than as a modifier that happens to start it.
        if word and word[0] != token and token not in self.tokens and not re.match(any_token(), word[0][len(token) :]):
            return ""
        scan.at += len(token)
        return token

    def modifier(self, token: str, at: int) -> Modifier:
        scan = self.scan
        if (action := self.tokens.get(token)) is None:
            raise self.unknown(token, at)
        if action.takes is Parameter.NOTHING:
            return Modifier(scan.span(at), action)
        if action.takes is Parameter.DICE:
            return self.selection(token, action, at)
        if action.takes is Parameter.NUMBER:
            if (bound := self.amount(signed=True)) is None:
                raise scan.error(f"'{token}' needs a number.", guesses=["2"])
            return Modifier(scan.span(at), action, amount=bound)
        if self.asks and action in DIE_EXPLOSIONS:
            return self.native_explosion(token, action, at)
        if self.asks and action is Action.COUNT:
            ambiguity.check_count(scan, at, self.reach)
        return self.tested(token, action, at)

    def unknown(self, token: str, at: int) -> Unreadable:
        scan = self.scan
        if self.asks and token == "r":
            return ambiguity.bare_reroll(scan, at, has_faces=bool(scan.peek(_STARTS_FACES)))
        if token in scan.dialect.tokens:
            message = f"{scan.dialect.title} passes over '{token}' on this kind of die."
            return Unreadable(message, scan.span(at), senses=[Rewrite(scan.text, native=True)])
        return foreign.foreign_token(scan, self.found, start=self.start, at=at)

    def amount(self, signed: bool = False) -> Node | None:
        scan, at = self.scan, self.scan.at
        if scan.sees("("):
            return self.bracket()
        if (scan.sees("-") and not signed) or (number := scan.integer()) is None:
            return None
        if number < 0 and not scan.dialect.negative_numbers:
            message = f"{scan.dialect.title} ends a modifier at a minus sign, and subtracts what follows."
            raise Unreadable(message, scan.span(at), senses=[Rewrite(scan.text, native=True)])
        return Literal(scan.span(at), number)

    def selection(self, token: str, action: Action, at: int) -> Modifier:
        scan, amount = self.scan, self.amount()
        if amount is None and len(token) == 1 and scan.sees("<", ">", "="):
            raise scan.error(f"'{token}' takes a number of dice here, not a condition.", at)
        if amount is None and token == "d" and not scan.dialect.bare_drop:
            raise scan.error("say how many dice to drop.", at, senses=["dl1"])
        modifier = Modifier(scan.span(at), action, amount=amount or Literal(scan.span(at), 1))
        if self.asks and token == "d" and (dropped := whole_number(amount)) is not None:
            ambiguity.check_drop(scan, self.start, modifier, dice=self.reach.dice, dropped=dropped)
        return modifier

    def test(self) -> Test | None:
        scan, at, comparisons = self.scan, self.scan.at, self.scan.dialect.comparisons
        if scan.sees(_NOT_EQUAL) and _NOT_EQUAL not in comparisons:
            return None
        found = scan.match(_SYMBOL)
        if not found:
            face = self.amount()
            return None if face is None else Test("==", face)
        symbol = found[0]
        scan.skip_space()
        if (value := self.amount(signed=True)) is None:
            raise scan.error(f"expected a number after '{symbol}', or a name in brackets.")
        if symbol in comparisons:
            return Test(comparisons[symbol], value)
        if self.asks:
            raise ambiguity.angle(scan, at, symbol=symbol, value=value)
        message = f"'{symbol}' is not one of {scan.dialect.title}'s tests."
        raise Unreadable(message, scan.span(at), senses=[Rewrite(scan.text, native=True)])

    def tested(self, token: str, action: Action, at: int) -> Modifier:
        scan, bare_number = self.scan, not self.scan.peek(_SYMBOL)
        test = self.test()
        if test is None:
            return Modifier(scan.span(at), action, self.default_tests(token, action, at))
        cap_at = scan.at
        if action in DIE_EXPLOSIONS and not scan.dialect.labels and scan.take("cap"):
            message = f"{scan.dialect.title} has no 'cap' for each die."
            raise Unreadable(message, scan.span(cap_at), guesses=[Rewrite(scan.text, native=True)])
        may_be_cap = scan.dialect.cap is CapStyle.WHOLE_POOL and bare_number and scan.peek(_STARTS_TEST)
        if may_be_cap and action in REROLLS:
            raise scan.error(
                f"probcalc cannot work out a cap on the number of rerolls, as {scan.dialect.title} has.", at
            )
        if may_be_cap and action in _POOL_WIDE:
            cap, test = test.value, self.test()
            assert test is not None
            return Modifier(scan.span(at), _POOL_WIDE[action], (test,), amount=cap)
        return Modifier(scan.span(at), action, (test,))

    def default_tests(self, token: str, action: Action, at: int) -> tuple[Test, ...]:
        scan, faces = self.scan, self.reach.faces or (1,)
        match scan.dialect.defaults.get(action):
            case Default.TOP | Default.EVERY:
                return ()
            case Default.ONE:
                return (Test("==", Literal(scan.span(at), 1)),)
            case Default.LOWEST:
                return (Test("==", Literal(scan.span(at), faces[0])),)
            case Default.UNCOUNTED if self.found and self.found[-1].action is Action.COUNT:
                (counted,) = self.found[-1].tests
                return (replace(counted, operator=OPPOSITES[counted.operator]),)
        likely = faces[-1] if action in DIE_EXPLOSIONS | COUNTS else faces[0]
        raise scan.error(f"'{token}' needs to say which faces.", senses=[f"{scan.dialect.equals}{likely}"])

    def native_explosion(self, token: str, action: Action, at: int) -> Modifier:
        """A test after `x` says which faces explode. One after `!` is about the total, if it is clear at all."""
        scan, test = self.scan, None
        if scan.peek(_DIGIT):
            raise ambiguity.number_after_explosion(scan, at, self.reach)
        if token[0] == "!":
            ambiguity.check_test_after_bang(scan, Modifier(scan.span(at), action), self.reach)
        elif scan.peek(ambiguity.NUMBER_TEST) or scan.peek(_COMPUTED_TEST):
            test = self.test()
        cap = None
        if action is not Action.EXPLODE_ONCE and scan.take("cap") and (cap := self.amount()) is None:
            raise scan.error("'cap' needs the most extra rolls that a die may make.", guesses=["2"])
        return Modifier(scan.span(at), action, () if test is None else (test,), amount=cap)

    def bare_test(self) -> Modifier | None:
        """Read `>=8` straight after dice as a count, if that is what the dialect means by it."""
        scan, at, meaning = self.scan, self.scan.at, self.scan.dialect.bare_test
        if meaning is BareTest.TOTAL or not scan.peek(_STARTS_TEST):
            return None
        if meaning is BareTest.ASK:
            if not self.counted:
                ambiguity.check_bare_test(scan, self.reach)
            return None
        if meaning is BareTest.REFUSE:
            found = scan.match(_SYMBOL)
            assert found
            message = f"what {scan.dialect.title} does with a comparison straight after dice is not confirmed."
            count = foreign.token_for(Action.COUNT, scan.dialect)
            raise scan.error(message, at, senses=[f"{count}{found[0]}", f" {found[0]} "])
        test = self.test()
        assert test is not None
        return Modifier(scan.span(at), Action.COUNT, (test,))

    def check_apart(self, modifier: Modifier) -> None:
        """Refuse a modifier with no number that runs into the next one."""
        scan, at = self.scan, modifier.span.start
        scan.match(_SPACED)
        if not (following := scan.peek(_LETTERS)):
            return
        if modifier.action in DIE_EXPLOSIONS:
            forms = [f"{modifier.span.written}{top}" for top in self.reach.faces[-1:]]
        else:
            forms = foreign.spelled([modifier], scan.dialect)
        word = quoted(modifier.span.written + following[0])
        message = f"{scan.dialect.title} reads {word} as one word, and drops any number or test that follows it."
        raise scan.error(message, at, senses=forms)

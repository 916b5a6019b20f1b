"""Read the modifiers after dice, and ask rather than guess where rollers disagree."""

import re
from collections.abc import Callable, Sequence
from math import inf

from probcalc.errors import ProbcalcError
from probcalc.language import ordering
from probcalc.language.dialects import DIALECTS, NATIVE
from probcalc.language.ordering import Reach
from probcalc.language.scanner import Scanner
from probcalc.language.tree import CLAMPS, EXPLOSIONS, KEEPS, REROLLS, Literal, Modifier, Node, Test

_TOKEN = re.compile(
    r"!!p|!!|!p|!|xxp|xx|xp|xo|x|k[hl]?|d[hl]|d(?![a-z])|r[or]?|min|max|mi|ma|c[sf]|p[hl]?|e|f(?![a-z])"
)
_MAY_START = re.compile(r"[!<=>]| ?[a-z]")
_SPACED = re.compile(r" (?=(?:k[hl]|d[hl]|r[or]|cs|min|max)(?:[0-9<>=]|$))")
_OPERATOR = re.compile(r"<=|>=|<>|<|>|=(?!=)")
_BARE_TEST = re.compile(r"(<=|>=|<|>|==?) ?(-?[0-9]+)(?![0-9.]|d[0-9f%({])")
_CRIT_RANGE = re.compile(r">?([0-9]{1,18})")
_WORDS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least", "==": "exactly"}


class _Reader:
    def __init__(self, scan: Scanner, start: int, reach: Reach, bracket: Callable[[], Node]) -> None:
        self.scan, self.start, self.reach, self.bracket = scan, start, reach, bracket
        self.dialect = scan.dialect
        self.native = scan.dialect is NATIVE
        self.found: list[Modifier] = []

    def read(self) -> None:
        scan = self.scan
        while _MAY_START.match(scan.text, scan.at):
            if self.found:
                self.reach = self.reach.after(self.found[-1])
            scan.match(_SPACED)
            at = scan.at
            if scan.sees("!=") and (self.dialect.bare_test == "total" or self.counted()):
                return
            if scan.sees("!=") and self.native and not _BARE_TEST.match(scan.text, at + 1):
                return
            if token := scan.match(_TOKEN):
                self.found.append(self.modifier(token[0], at))
            elif not self.bare_test():
                return

    def counted(self) -> bool:
        return any(modifier.action == "count" for modifier in self.found)

    def modifier(self, token: str, at: int) -> Modifier:
        scan = self.scan
        if (action := self.dialect.tokens.get(token)) is None:
            raise scan.error(self.foreign(token), at)
        if self.counted() and not self.dialect.order:
            count = next(modifier for modifier in self.found if modifier.action == "count")
            raise scan.error(
                f"after a count there is only a number, and no dice. Put '{token}' before '{count.span.written}'.", at
            )
        if action in KEEPS:
            return self.keep(token, action, at)
        if action in CLAMPS:
            if (bound := self.amount(signed=True)) is None:
                raise scan.error(f"'{token}' needs a number, as in {token}2.", at)
            return Modifier(scan.span(at), action, amount=bound)
        if action in (*EXPLOSIONS, "explode once"):
            return self.explosion(token, action, at)
        if action == "count" and self.native and self.reach.dice == 1 and (found := scan.match(_CRIT_RANGE)):
            raise scan.ambiguous(
                at,
                ("", "only highlight a critical, as in Roll20"),
                (f"cs>={found[1]}", f"count 1 for {found[1]} or more"),
            )
        test = self.test()
        if action == "ask":
            rest = scan.text[at + 1 : scan.at] or "1"
            raise scan.ambiguous(
                at, (f"ro{rest}", "reroll once"), (f"rr{rest}", "reroll until the die no longer matches")
            )
        if test is None and action in REROLLS and self.dialect.name in ("roll20", "foundry", "rpg-dice-roller"):
            lowest = min(self.reach.faces) if self.dialect.finish and self.reach.faces else 1
            test = Test("==", Literal(scan.span(at), lowest))
        if test is None and action != "highlight":
            example = "8" if action == "count" else "1"
            raise scan.error(f"'{token}' needs to say which faces, as in {token}{example}.", at)
        return Modifier(scan.span(at), action, () if test is None else (test,))

    def foreign(self, token: str) -> str:
        if self.dialect.name == "foundry" and token == "ro":
            return "Foundry has no 'ro', and would drop its condition. Its 'r' rerolls once."
        owners = [name for name, dialect in DIALECTS.items() if token in dialect.tokens]
        fix = f"Try --dialect {owners[0]}." if owners else "Leave out --dialect."
        return f"'{token}' is not a modifier that {self.dialect.name} is known to have. {fix}"

    def amount(self, signed: bool = False) -> Node | None:
        scan, at = self.scan, self.scan.at
        if scan.sees("("):
            return self.bracket()
        if (scan.sees("-") and not signed) or (number := scan.integer()) is None:
            return None
        return Literal(scan.span(at), number)

    def keep(self, token: str, action: str, at: int) -> Modifier:
        scan, amount = self.scan, self.amount()
        if amount is None and scan.sees("<", ">", "=") and len(token) == 1:
            raise scan.error(f"'{token}' takes a number of dice here, not a condition, as in {token}3.", at)
        if amount is None and token == "d" and self.dialect.name != "foundry":
            raise scan.error("say how many dice to drop, as in dl1.", at)
        if self.native and token == "d" and isinstance(amount, Literal) and int(amount.value) >= self.reach.dice:
            before = scan.text[self.start : at]
            raise scan.ambiguous(
                self.start,
                (f"({before})d{amount.value}", f"roll {before}, then that many d{amount.value}"),
                (f"{before}dl{amount.value}", "drop every die"),
            )
        return Modifier(scan.span(at), action, amount=amount or Literal(scan.span(at), 1))

    def test(self) -> Test | None:
        scan, at = self.scan, self.scan.at
        symbol = found[0] if (found := scan.match(_OPERATOR)) else ""
        if symbol:
            scan.skip_space()
        if (value := self.amount(signed=bool(symbol))) is None:
            if symbol:
                raise scan.error(f"expected a number after '{symbol}', or a name in brackets.")
            return None
        if symbol in ("<", ">") and self.dialect.angle == "ask":
            written = value.span.written if isinstance(value, Literal) else f"({value.span.written})"
            step = 1 if symbol == ">" else -1
            strict = f"{int(value.value) + step}" if isinstance(value, Literal) else f"({written}{step:+})"
            raise scan.ambiguous(
                at,
                (f"{symbol}={written}", f"{written} matches too"),
                ("1" if symbol + strict == "<1" else f"{symbol}={strict}", f"only {_WORDS[symbol]} {written}"),
            )
        return Test(self.operator(symbol), value)

    def operator(self, symbol: str) -> str:
        if symbol in ("<", ">") and self.dialect.angle == "inclusive":
            return symbol + "="
        return {"": "==", "=": "==", "<>": "!="}.get(symbol, symbol)

    def explosion(self, token: str, action: str, at: int) -> Modifier:
        scan, after = self.scan, self.scan.at
        literal = _BARE_TEST.match(scan.text, after)
        if not self.native:
            test = self.test()
            if test is None and self.dialect.name == "avrae":
                raise scan.error("'e' needs to say which faces, as in e6.", at)
            if self.dialect.name == "rpg-dice-roller" and token != "!" and scan.text.startswith("=", after):
                raise scan.error("the roller reads '!=' here in a way that is easy to mistake. Use >= or <=.", at)
        elif token[0] == "!" and literal:
            self.bang_test(token, action, at, literal)
            test = None
        elif scan.sees(*"0123456789"):
            raise self.bare_number(token, at)
        elif token[0] == "x" and (literal or re.match(r"[<>]?=?\(", scan.text[after : after + 3])):
            test = self.test()
        else:
            test = None
        cap: Node | None = None
        if action == "explode once":
            action, cap = "explode", Literal(scan.span(at), 1)
        elif scan.take("cap") and (cap := self.amount()) is None:
            raise scan.error("'cap' needs the most extra rolls that a die may make, as in cap2.", at)
        return Modifier(scan.span(at), action, () if test is None else (test,), cap)

    def bare_number(self, token: str, at: int) -> ProbcalcError:
        number, letters = self.scan.integer(), token.replace("!", "x")
        if token[0] == "!":
            return self.scan.ambiguous(
                at,
                (f"{letters}={number}", f"explode on {number} only"),
                (f"{letters}>={number}", f"explode on {number} or more"),
                (f"{token}cap{number}", f"explode at most {number} times"),
            )
        if self.reach.faces and number not in self.reach.faces:
            meant = f"{self.scan.text[self.start : at]}*{number}"
            return self.scan.error(f"no face shows {number}, so nothing would explode. To multiply, type {meant}.", at)
        return self.scan.ambiguous(
            at, (f"*{number}", f"multiply by {number}"), (f"{token}={number}", f"explode on {number}")
        )

    def bang_test(self, token: str, action: str, at: int, found: re.Match[str]) -> None:
        """Refuse `d8!>=8` unless it can only be about the total."""
        symbol, number = found[1], int(found[2][:20])
        trigger = self.reach.faces is None or self.reach.could_be_a_die_test(symbol, number)
        after = self.reach.after(Modifier(self.scan.span(at), action))
        count = self.reach.dice != 1 and after.could_be_a_die_test(symbol, number)
        senses = [(f"{token} {'==' if symbol == '=' else symbol} {number}", "explode, then compare the total")]
        if token == "!" and symbol[0] == "=":
            senses.insert(0, (f" != {number}", f"the total is not {number}"))
        if trigger and symbol != "==":
            senses.append((f"{token.replace('!', 'x')}{_inclusive(symbol)}{number}", "explode on those faces"))
        if count and symbol != "==":
            senses.append((f"{token}cs{_inclusive(symbol)}{number}", "explode, then count the dice that match"))
        if len(senses) > 1:
            self.scan.at = found.end()
            raise self.scan.ambiguous(at, *senses)

    def bare_test(self) -> bool:
        """Read `>=8` straight after dice as a count, if that is what the dialect means by it."""
        scan, at, meaning = self.scan, self.scan.at, self.dialect.bare_test
        if meaning == "total" or not scan.sees("<", ">", "=") or scan.sees("=="):
            return False
        if meaning == "refuse":
            raise scan.error(
                f"what {self.dialect.name} does with a comparison here is not confirmed. "
                "Count dice with cs, as in 3d6cs>5, or put spaces around it to compare the total."
            )
        if meaning == "count":
            test = self.test()
            assert test is not None
            self.found.append(Modifier(scan.span(at), "count", (test,)))
            return True
        found = _BARE_TEST.match(scan.text, at)
        if not found or self.counted() or self.reach.dice == 1:
            return False
        symbol, number = found[1], int(found[2][:20])
        if not self.reach.could_be_a_die_test(symbol, number):
            return False
        scan.at, spaced = found.end(), "==" if symbol == "=" else symbol
        counts = [
            (
                f"cs{_inclusive(symbol)}{number}",
                f"count the dice that show {_WORDS[spaced + '=' * (len(spaced) < 2)]} {number}",
            )
        ]
        strict = number + (1 if symbol == ">" else -1)
        if symbol in "<>" and self.reach.meets(symbol, number):
            counts.append((f"cs{symbol}={strict}", f"count the dice that show {_WORDS[symbol]} {number}"))
        raise scan.ambiguous(at, *counts, (f" {spaced} {number}", f"the total is {_WORDS[spaced]} {number}"))


def _inclusive(symbol: str) -> str:
    return symbol + "=" if symbol in ("<", ">") else symbol


def read_modifiers(
    scan: Scanner, start: int, faces: Sequence[int] | None, dice: int | None, bracket: Callable[[], Node]
) -> tuple[Modifier, ...]:
    """The modifiers at the cursor, in the order that they apply. `faces` and `dice` are None if computed."""
    if not _MAY_START.match(scan.text, scan.at):
        return ()
    reach = Reach.of(faces, inf if dice is None else dice)
    reader = _Reader(scan, start, reach, bracket)
    reader.read()
    if not reader.found:
        return ()
    ordered = ordering.in_order(reader.found, scan.dialect)
    for place, modifier in enumerate(ordered):
        reach = reach.after(ordered[place - 1]) if place else reach
        if modifier.action in CLAMPS or (modifier.tests and modifier.action != "highlight"):
            ordering.check_fires(modifier, reach, scan.text[start : modifier.span.start])
    return tuple(ordered)

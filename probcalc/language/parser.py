"""The grammar, loosest rank first.

expression = or;   or, and, not;   comparison = sum (< <= > >= == !=) sum ...
sum = product (+ -) ...;   product = signed (* / //) ...;   signed = (+ -)... atom
atom = number | 'word' | name | call | [count] d faces | (expression) | {members}, then modifiers
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from probcalc import limits
from probcalc.errors import ProbcalcError, Span
from probcalc.language import pasted, tree
from probcalc.language.dialects import NATIVE, dialect_named
from probcalc.language.modifiers import read_modifiers
from probcalc.language.scanner import Scanner
from probcalc.language.tree import Attribute, Call, Dice, Group, Literal, Modified, Name, Node, Operation
from probcalc.phrases import quoted

_NAME = r"[^\W0-9][^\s\x00-/:-@\[-^`{-\x7f]*+"  # after the first letter, anything but spaces and ASCII symbols
_DIE = r"d(?:[0-9%({]|f(?:(?![^\W0-9])|(?=k|x|d[hl0-9]|r[or0-9<>=]|cs|m[ia])))"
NAME = re.compile(_NAME)
RESERVED = ("and", "or", "not", "true", "false", "rules")
_STARTS_DIE = re.compile(_DIE)
_OPERAND = re.compile(
    rf" ?(?:(?P<die>(?={_DIE}))|(?P<name>{_NAME})|(?P<number>[0-9]*\.[0-9]+|[0-9]+)"
    r"""|(?P<word>'[^']*'|"[^"]*")|(?P<sign>[-+])|(?P<other>))"""
)
_NAMED = re.compile(rf"({_NAME}) ?=(?!=)")
_COMMA = re.compile(r" ?, ?")
_INFIX = re.compile(r" ?(or\b|and\b|<=|>=|==|!=|<|>|=|\+|-|\*|//|/)")
_RANKS = {"or": 0, "and": 1, **dict.fromkeys([*tree.COMPARISONS, "="], 3), "+": 4, "-": 4, "*": 5, "/": 5, "//": 5}
_NOT_RANK, _COMPARISON_RANK, _SIGN_RANK = 2, 3, 6


def is_name(text: str) -> bool:
    return bool(NAME.fullmatch(text)) and not _STARTS_DIE.match(text) and text not in (*RESERVED, "d")


def parse(text: str, origin: str) -> Node:
    """An expression from a file; `origin` names the file and the key."""
    return _Parser(pasted.canonical(_short(text, origin)), origin, NATIVE).whole_text()


@lru_cache(maxsize=256)
def parse_typed(text: str, dialect: str | None = None) -> Node:
    """An expression as a person types or pastes it."""
    roller = dialect_named(dialect)
    node = _Parser(pasted.unwrapped(_short(text, "")), "", roller).whole_text()
    if roller.finish and re.search(r"(?<!/)/(?!/)|\.[0-9]", node.span.text) and not tree.is_question(node):
        return Call(node.span, roller.finish, (node,))
    return node


def _short(text: str, origin: str) -> str:
    if len(text) > limits.EXPRESSION_LENGTH:
        advice = "In a game file, name its parts with let."
        raise limits.past("characters in an expression", limits.EXPRESSION_LENGTH, advice, Span(text, origin, 0, 1))
    return text


class _Parser(Scanner):
    depth = 0

    def whole_text(self) -> Node:
        if not self.text:
            raise ProbcalcError(
                "the expression is empty. Type dice, such as 2d6+1.", self.span(0) if self.origin else None
            )
        node = self.expression()
        if self.at < len(self.text):
            self.skip_space()
            raise self.unexpected()
        return node

    def unexpected(self, wanted: str = "an operator such as + or >=") -> ProbcalcError:
        rest = self.text[self.at :]
        if not rest:
            return self.error(f"the expression stops early. Expected {wanted}.")
        if rest[0] == "x" and not rest[1:2].isalpha():
            wanted = "* to multiply"
        elif _STARTS_DIE.match(rest):
            wanted = "+ between dice, or no space between a count and its dice, as in 2d6"
        elif rest[0] == ")":
            return self.error("this bracket closes nothing. Remove it, or add the one that opens it.")
        found = NAME.match(rest)
        word = found[0] if found else rest[0]
        return ProbcalcError(f"unexpected {quoted(word)}. Expected {wanted}.", self.span(self.at, self.at + len(word)))

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise limits.past("nesting", limits.NESTING, "Use fewer brackets.", self.span(self.at))

    def expression(self, rank: int = 0) -> Node:
        """Everything up to the next operator that is looser than `rank`."""
        token = _OPERAND.match(self.text, self.at)
        assert token and token.lastgroup
        kind = token.lastgroup
        word, (start, self.at) = token[kind], token.span(kind)
        if kind == "sign" or (word == "not" and rank <= _NOT_RANK):
            node = self.prefixed(start, word)
        elif kind == "name":
            node = self.named(start, word)
        elif kind == "number":
            node = self.number(start, word)
        elif kind == "word":
            node = Literal(self.span(start), word[1:-1])
        elif kind == "die":
            node = self.dice(start, Literal(self.span(start), 1))
        else:
            node = self.bracketed()
        found = _INFIX.match(self.text, self.at)
        while found and (level := _RANKS[found[1]]) >= rank:
            operators: list[str] = []
            operands = [node]
            while found and _RANKS[found[1]] == level:
                self.at = found.end()
                if self.dialect is not NATIVE:
                    self.check_operator(found, bool(operators))
                operators.append("==" if found[1] == "=" else found[1])
                operands.append(self.expression(level + 1))
                found = _INFIX.match(self.text, self.at)
            node = Operation(self.span(start), tuple(operators), tuple(operands))
        return node

    def prefixed(self, start: int, symbol: str) -> Node:
        self.deeper()
        operand = self.expression(_NOT_RANK if symbol == "not" else _SIGN_RANK)
        self.depth -= 1
        return Operation(self.span(start), (symbol,), (operand,))

    def check_operator(self, found: re.Match[str], chained: bool) -> None:
        symbol, roller = found[1], self.dialect
        if symbol[0] == "/" and symbol not in roller.divisions:
            reason = f"how {roller.name} reads '{symbol}' is not confirmed"
            raise self.error(f"{reason}. Leave out --dialect: / is then exact, and // rounds down.", found.start(1))
        if _RANKS[symbol] == _COMPARISON_RANK and (chained or (roller.bare_test != "total" and found[0] == symbol)):
            reason = f"how {roller.name} reads a comparison here is not confirmed"
            raise self.error(f"{reason}. To compare totals, put spaces around one comparison.", found.start(1))

    def items(self, closer: str) -> Iterator[None]:
        """Go from the bracket at the cursor to its closer, and stop at each item for the caller to read it."""
        self.at += 1
        self.deeper()
        self.skip_space()
        while not self.text.startswith(closer, self.at):
            yield
            if not (comma := _COMMA.match(self.text, self.at)):
                self.skip_space()
                break
            self.at = comma.end()
        if not self.take(closer):
            raise self.unexpected(f"'{closer}'")
        self.depth -= 1

    def members(self, closer: str) -> list[Node]:
        start = self.at
        if not (members := [self.expression() for _ in self.items(closer)]):
            raise self.error("these brackets are empty. Put dice or a number inside.", start)
        return members

    def bracket(self) -> Node:
        start, members = self.at, self.members(")")
        if len(members) == 1:
            return members[0]
        if self.dialect.name != "avrae":
            raise self.error("a group of rolls takes braces, as in {d8, d6}kh1.", start)
        return Group(self.span(start), tuple(members))

    def bracketed(self) -> Node:
        start = self.at
        if self.sees("{"):
            members = self.members("}")
            return self.modified(start, Group(self.span(start), tuple(members)), None, len(members))
        if not self.sees("("):
            raise self.unexpected("dice, a number or a name")
        node = self.bracket()
        return self.dice(start, node) if _STARTS_DIE.match(self.text, self.at) else self.suffixed(start, node)

    def suffixed(self, start: int, node: Node) -> Node:
        """After a name or a bracket, a comparison is always about the total."""
        after = self.text[self.at : self.at + 1]
        return self.modified(start, node) if after.isalpha() or (after == "!" and not self.sees("!=")) else node

    def number(self, start: int, digits: str) -> Node:
        units, _, decimals = digits.partition(".")
        value: int | Fraction = self.whole(units + decimals, start)
        if decimals:
            value = Fraction(value, 10 ** len(decimals))
        if self.origin and self.take("%"):
            value = Fraction(value, 100)
        node = Literal(self.span(start), value.numerator if value.denominator == 1 else value)
        return self.dice(start, node) if self.sees("d") else node

    def named(self, start: int, name: str) -> Node:
        if name in ("true", "false"):
            return Literal(self.span(start), name == "true")
        if name in ("and", "or", "not", "d"):
            self.at = start
            raise self.unexpected("dice such as d6, a number or a name")
        if (after := self.text[self.at : self.at + 1]) in " ,)":  # nearly every name ends here
            return Name(self.span(start), name)
        node: Node = self.call(start, name) if after == "(" else Name(self.span(start), name)
        depth = self.depth
        while self.text.startswith(".", self.at) and (found := NAME.match(self.text, self.at + 1)):
            self.deeper()
            self.at = found.end()
            node = Attribute(self.span(start), node, found[0])
        self.depth = depth
        return self.suffixed(start, node)

    def call(self, start: int, name: str) -> Call:
        arguments: list[Node] = []
        named: dict[str, Node] = {}
        for _ in self.items(")"):
            if not (found := _NAMED.match(self.text, self.at)) or _STARTS_DIE.match(self.text, self.at):
                arguments.append(self.expression())
                continue
            self.at = found.end()
            if found[1] in named:
                raise self.error(f"'{found[1]}' is given twice. Remove one.", found.start())
            named[found[1]] = self.expression()
        return Call(self.span(start), name, tuple(arguments), tuple(named.items()))

    def dice(self, start: int, number: Node) -> Node:
        self.at += 1
        at = self.at
        sides: Node | None = None
        faces: tuple[int, ...] = ()
        if not self.sees("-") and (size := self.integer()) is not None:
            sides = Literal(self.span(at), size)
        elif self.take("%"):
            sides = Literal(self.span(at), 100)
            if self.dialect.name == "avrae":  # its d% is the tens die alone
                sides, faces = None, tuple(range(0, 100, 10))
        elif self.take("f"):
            faces = (-1, 0, 1)
        elif self.sees("{"):
            faces = self.faces()
        elif self.sees("("):
            sides = self.bracket()
        else:
            raise self.error(f"say how many sides the die has, as in {self.text[start : self.at]}6.", start)
        known: Sequence[int] | None = faces or None
        if isinstance(sides, Literal) and isinstance(sides.value, int):
            known = range(1, sides.value + 1)
        count = number.value if isinstance(number, Literal) and isinstance(number.value, int) else None
        return self.modified(start, Dice(self.span(start), number, sides, faces), known, count)

    def faces(self) -> tuple[int, ...]:
        start = self.at
        if not (faces := [self.face() for _ in self.items("}")]):
            raise self.error("a die needs at least one face, as in d{1,1,2}.", start)
        return tuple(sorted(faces))

    def face(self) -> int:
        self.take("+")
        if (number := self.integer()) is None:
            raise self.unexpected("a whole number for each face, as in d{1,1,2}")
        return number

    def modified(self, start: int, pool: Node, faces: Sequence[int] | None = None, dice: int | None = None) -> Node:
        if not (modifiers := read_modifiers(self, start, faces, dice, self.bracket)):
            return pool
        if isinstance(pool, Group) and len(pool.members) == 1:
            raise self.error(
                "a group keeps or counts whole members, and this one has only one. "
                "To work on single dice, write 4d6kh3 or pool(d6, d8)kh1.",
                start,
            )
        return Modified(self.span(start), pool, modifiers)

"""The lexical level: what can be a name, a cursor over an expression's text, and the errors that point into it."""

import re
from collections.abc import Sequence
from functools import cache

from probcalc import limits
from probcalc.errors import ProbcalcError, Span
from probcalc.language.dialects.traits import Dialect
from probcalc.phrases import quoted
from probcalc.records import record


@record()
class Rewrite:
    """A whole expression, with one fault mended."""

    text: str
    native: bool = False
    """Whether it is in probcalc's own notation, whichever dialect was asked for."""


class Unreadable(ProbcalcError):
    """A text is refused. `senses` are ways to say what it says, and `guesses` say what may have been the aim.

    `fallbacks` are senses that are worth offering only if no other works.
    """

    def __init__(
        self,
        message: str,
        span: Span | None = None,
        *,
        senses: Sequence[Rewrite] = (),
        guesses: Sequence[Rewrite] = (),
        fallbacks: Sequence[Rewrite] = (),
    ) -> None:
        super().__init__(message, span)
        self.senses, self.guesses, self.fallbacks = senses, guesses, fallbacks


NAME = re.compile(r"[^\W0-9][^\s\x00-/:-@\[-^`{-\x7f]*+")
"""After the first letter, anything but spaces and ASCII symbols."""
DIE = re.compile(r"d(?:[0-9%({]|f(?:(?![^\W0-9])|(?=k|x|d[hl0-9]|r[or0-9<>=]|cs|m[ia])))")
"""The start of dice with no count. `df` may start a name, unless a modifier follows."""
DIGIT_DICE = ("66", "666", "6666")
"""The sides that a rulebook means as a d6 for each digit."""
RESERVED = ("and", "or", "not", "true", "false", "rules")


def is_name(text: str) -> bool:
    return bool(NAME.fullmatch(text)) and not DIE.match(text) and text not in (*RESERVED, "d")


_INTEGER = r"-?[0-9]+"
_compiled = cache(re.compile)
"""Patterns are kept as text until they are used, since most questions need few of them."""


class Scanner:
    def __init__(self, text: str, origin: str, dialect: Dialect) -> None:
        self.text, self.origin, self.dialect, self.at = text, origin, dialect, 0
        self.remarks: list[str] = []
        """What the answer must say about text that had no effect."""

    def span(self, start: int) -> Span:
        return Span(self.text, self.origin, start, self.at)

    def sees(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.at)

    def peek(self, pattern: str, at: int | None = None) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.at if at is None else at)

    def take(self, text: str) -> bool:
        if found := self.text.startswith(text, self.at):
            self.at += len(text)
        return found

    def match(self, pattern: str) -> re.Match[str] | None:
        if found := _compiled(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def skip_space(self) -> None:
        self.take(" ")

    def whole(self, digits: str, start: int) -> int:
        if len(digits.lstrip("-")) > limits.DIGITS:
            raise limits.past("digits in a number", limits.DIGITS, "Use a smaller one.", span=self.span(start))
        return int(digits)

    def integer(self) -> int | None:
        start = self.at
        if found := self.match(_INTEGER):
            return self.whole(found[0], start)
        return None

    def rewrites(self, start: int, forms: Sequence[str], native: bool = False) -> list[Rewrite]:
        """The whole text, with each of the forms in place of the stretch from `start` to the cursor."""
        return [Rewrite(self.text[:start] + form + self.text[self.at :], native) for form in forms]

    def error(
        self, message: str, start: int | None = None, *, senses: Sequence[str] = (), guesses: Sequence[str] = ()
    ) -> Unreadable:
        """Refuse the stretch from `start` to the cursor, with forms that could stand in its place."""
        start = self.at if start is None else start
        return Unreadable(
            message, self.span(start), senses=self.rewrites(start, senses), guesses=self.rewrites(start, guesses)
        )

    def ambiguous(self, start: int, *senses: str) -> Unreadable:
        return self.error(f"people read {quoted(self.text)} in more than one way.", start, senses=senses)

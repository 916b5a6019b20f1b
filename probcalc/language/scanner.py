"""A cursor over an expression's text."""

import re

from probcalc import limits
from probcalc.errors import ProbcalcError, Span
from probcalc.language.dialects import Dialect

INTEGER = re.compile(r"-?[0-9]+")


class Scanner:
    def __init__(self, text: str, origin: str, dialect: Dialect) -> None:
        self.text, self.origin, self.dialect, self.at = text, origin, dialect, 0

    def span(self, start: int, end: int | None = None) -> Span:
        return Span(self.text, self.origin, start, self.at if end is None else end)

    def error(self, message: str, start: int | None = None) -> ProbcalcError:
        """An error that points from `start` to the cursor, or else at the cursor."""
        return ProbcalcError(message, self.span(self.at if start is None else start))

    def sees(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.at)

    def take(self, text: str) -> bool:
        if found := self.text.startswith(text, self.at):
            self.at += len(text)
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def skip_space(self) -> None:
        self.at += self.text.startswith(" ", self.at)

    def whole(self, digits: str, start: int) -> int:
        if len(digits.lstrip("-")) > limits.DIGITS:
            raise limits.past("digits in a number", limits.DIGITS, "Use a smaller one.", self.span(start))
        return int(digits)

    def integer(self) -> int | None:
        start = self.at
        return self.whole(found[0], start) if (found := self.match(INTEGER)) else None

    def ambiguous(self, start: int, *senses: tuple[str, str]) -> ProbcalcError:
        """Refuse the text from `start` to the cursor, with each sense as a whole expression to paste."""
        whole = [(self.text[:start] + form + self.text[self.at :], sense) for form, sense in senses]
        width = max(len(form) for form, _ in whole)
        lines = "".join(f"\n    {form:{width}}   {sense}" for form, sense in whole)
        where = f"{self.origin}: " if self.origin else ""
        hint = "" if self.origin else "\nOr name the roller that it comes from, as in --dialect roll20."
        return ProbcalcError(f"{where}people read '{self.text}' in more than one way. Type one of:{lines}{hint}")

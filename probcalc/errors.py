"""The errors that bad input raises, the places in a user's text that they point at, and what they offer instead."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self

from probcalc import usage
from probcalc.phrases import one_line
from probcalc.records import record

_EXCERPT = 72
_QUOTE_OR_FULL_STOP = r"(?<!\w)'.*?'(?!\w)|(?<!\.)[.?](?P<gap> )(?![a-z])"


@record()
class Span:
    """A stretch of an expression. `origin` names its file and key, if it has any."""

    text: str
    origin: str
    start: int
    end: int

    @property
    def written(self) -> str:
        return self.text[self.start : self.end]

    def between(self, start: int, end: int) -> "Span":
        """Another stretch of the same expression."""
        return Span(self.text, self.origin, start=start, end=end)


@record()
class Offer:
    """A `form` that is accepted in place of what was refused, and what it means."""

    form: str
    meaning: str
    dialect: str | None = None
    """The dialect in which an expression has that meaning. None is probcalc's own notation."""
    changes_dialect: bool = False
    """Whether that is another dialect than the one that was asked for."""


class ProbcalcError(Exception):
    """Bad input: its `cause`, the `place` and the `span` where it lies, and the `advice` and `offers` that mend it."""

    def __init__(
        self,
        cause: str,
        span: Span | None = None,
        offers: Sequence[Offer] = (),
        *,
        advice: str | None = None,
        place: str = "",
    ) -> None:
        """With no `advice`, any sentences after the first are the advice."""
        if advice is None:
            cause, advice = _first_sentence_and_rest(cause)
        self.cause = cause
        self.advice = advice
        self.span = span
        self.offers = tuple(offers)
        self.place = place or (span.origin if span else "")
        """The file, with its key or its line. Empty for what was typed in the question itself."""
        text = _worded(self.message, span, self.offers)
        super().__init__(f"{place}: {text}" if place else text)

    @property
    def message(self) -> str:
        gap = "\n" if "\n" in self.cause else " "
        return f"{self.cause}{gap}{self.advice}" if self.advice else self.cause

    def __reduce__(self) -> tuple[object, ...]:
        """Python's own way would call the constructor again, with the whole text as the cause."""
        return _blank, (type(self), self.args), vars(self)

    def within(self, place: str) -> Self:
        """The same error, met at this place. If it lies in a file that this place names, that stays its `place`."""
        error = copy(self)
        error.place = self.place or place
        error.args = (f"{place}: {self}",)
        return error

    def with_more_advice(self, advice: str) -> Self:
        error = copy(self)
        error.advice = f"{self.advice}\n{advice}".strip()
        error.args = (f"{self}\n{advice}",)
        return error


class LimitError(ProbcalcError):
    """The input is sound, but passes one of the stated limits."""


class Forbidden(ProbcalcError):
    """A game's own `requires` does not allow these rules or inputs."""


class TrapError(ProbcalcError):
    """The input has a meaning, but not the one that its writer had in mind.

    A game file that holds one still opens, and only the questions that rest on it are refused.
    """


@contextmanager
def within(place: str) -> Iterator[None]:
    """Make any error inside name this place."""
    try:
        yield
    except ProbcalcError as error:
        raise error.within(place) from None


@contextmanager
def tolerated() -> Iterator[None]:
    """Suppress any refusal inside, as a trial does. A limit is no verdict on the trial, so it still stops the work."""
    try:
        yield
    except LimitError:
        raise
    except ProbcalcError:
        pass


def _blank(kind: type[ProbcalcError], args: tuple[object, ...]) -> ProbcalcError:
    return kind.__new__(kind, *args)


def _first_sentence_and_rest(message: str) -> tuple[str, str]:
    for found in re.finditer(_QUOTE_OR_FULL_STOP, message):
        if found["gap"]:
            return message[: found.start("gap")], message[found.end() :]
    return message, ""


def _worded(message: str, span: Span | None, offers: Sequence[Offer]) -> str:
    lines = [message]
    if forms := [offer for offer in offers if not offer.changes_dialect]:
        where = f"{span.origin}: " if span and span.origin else ""
        heading = "Did you mean this?" if len(forms) == 1 else "Type one of:"
        lines = [f"{where}{message} {heading}", *_table(forms, indent="    ")]
    elif span:
        lines = [_pointing(message, span)]
    switches = [offer for offer in offers if offer.changes_dialect]
    if own := [offer for offer in switches if offer.dialect is None]:
        lines += [f"Without {usage.option('dialect')}, you can type:", *_table(own, indent="  ")]
    if rollers := [offer for offer in switches if offer.dialect is not None]:
        lines += ["If it comes from one of these rollers, name it:", *_by_meaning(rollers)]
    return "\n".join(lines)


def _table(offers: Sequence[Offer], indent: str) -> list[str]:
    width = max(len(offer.form) for offer in offers)
    return [f"{indent}{one_line(offer.form):{width}}   {one_line(offer.meaning)}" for offer in offers]


def _by_meaning(offers: Sequence[Offer]) -> list[str]:
    options: dict[str, list[str]] = {}
    for offer in offers:
        options.setdefault(offer.meaning, []).append(usage.option("dialect", offer.dialect))
    return [f"  {' or '.join(alike)}: {one_line(meaning)}" for meaning, alike in options.items()]


def _pointing(message: str, span: Span) -> str:
    first = max(0, min(span.start - _EXCERPT // 2, len(span.text) - _EXCERPT))
    last = first + _EXCERPT
    shown = "".join(c if c.isprintable() else " " for c in span.text[first:last])
    lead = "..." if first > 0 else ""
    trail = "..." if last < len(span.text) else ""
    carets = "^" * max(1, min(span.end, last) - span.start)
    excerpt = f"    {lead}{shown}{trail}\n    {' ' * (len(lead) + span.start - first)}{carets}"
    return f"{span.origin}\n{excerpt} {message}" if span.origin else f"{message}\n{excerpt}"

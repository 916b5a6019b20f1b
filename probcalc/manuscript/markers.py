"""Find the marked regions of a markdown text, leaving code alone."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from probcalc.errors import ProbcalcError

_LINE_END = re.compile(r"\r\n|\r|\n")
_EVENT = re.compile(
    r"\\[\\`<]|`+|<!--\s{0,80}(?P<mark>/\s?probcalc\b|probcalc(?=\s{0,80}(?::|-->|(?:odds|diff|formula|sheet|tables?)\b)))",
    re.I,
)
_MARGIN = re.compile(r"(?:[ \t>\ufeff]|(?:[-+*]|[0-9]{1,9}[.)])[ \t])*")
_RAW = re.compile(r"\s*<(pre|code|script|style|textarea)\b", re.I)
CLOSER = "<!-- /probcalc -->"


class Region(NamedTuple):
    line: int
    question: str
    start: int
    end: int
    """What lies from `start` to `end` is probcalc's to rewrite."""
    margin: str | None
    """For markers on lines of their own, what each line starts with. None inside a sentence."""
    newline: str


class MarkerError(ProbcalcError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line}: {message}")


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text) + 1]

    def line(self, at: int) -> int:
        return bisect_right(self.starts, at)

    def prose(self) -> Iterator[tuple[int, int]]:
        """The stretches that are not code blocks. A code span cannot reach from one into another."""
        parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
        cuts, code = {0, len(self.starts) - 1}, set()
        for token in parser.parse(self.text.removeprefix("\ufeff")):
            if token.map and token.type in ("fence", "code_block", "html_block", "inline"):
                cuts.update(token.map)
                if token.type in ("fence", "code_block") or (token.type == "html_block" and _RAW.match(token.content)):
                    code.add(token.map[0])
        lines = sorted(cut for cut in cuts if cut < len(self.starts))
        return ((self.starts[a], self.starts[b]) for a, b in pairwise(lines) if a not in code)

    def markers(self) -> Iterator[tuple[int, int, str | None]]:
        """Each marker's start, end and question, which for a closing marker is None."""
        text, at = self.text, 0
        for first, last in self.prose():
            ticks: dict[int, list[int]] = {}
            for run in re.compile("`+").finditer(text, first, last):
                ticks.setdefault(len(run[0]), []).append(run.end())
            at = max(at, first)
            while found := _EVENT.search(text, at, last):
                at = found.end()
                if found["mark"]:
                    at, question = self.comment(found)
                    yield found.start(), at, question
                elif found[0][0] == "`" and (ends := ticks.get(len(found[0]), [])) and ends[-1] > at:
                    at = ends[bisect_right(ends, at)]

    def comment(self, found: re.Match[str]) -> tuple[int, str | None]:
        end, line = self.text.find("-->", found.end()), self.line(found.start())
        inside = self.text[found.end() : max(end, 0)].strip()
        if end < 0 or "<!--" in inside:
            raise MarkerError(line, "this marker never ends. End it with -->")
        if found["mark"][0] == "/":
            if inside:
                raise MarkerError(line, f"a closing marker holds nothing more. Write {CLOSER}")
            return end + 3, None
        if not inside.startswith(":") or not inside[1:].strip():
            raise MarkerError(line, "this marker is broken. Write it as <!-- probcalc: odds 2d6 -->")
        return end + 3, re.sub(r"[\r\n]+[ \t>]*", " ", inside[1:]).strip()

    def alone(self, start: int, end: int) -> bool:
        lead = _MARGIN.fullmatch(self.text, self.starts[self.line(start) - 1], start)
        return bool(lead and re.compile(r"[ \t]*(?:[\r\n]|\Z)").match(self.text, end))

    def region(self, opener: tuple[int, int], question: str, closer: tuple[int, int]) -> Region:
        line, text = self.line(opener[0]), self.text
        if self.alone(*opener) and self.alone(*closer):
            start, end = self.starts[self.line(opener[1])], self.starts[self.line(closer[0]) - 1]
            newline = "\r\n" if text[start - 2 : start] == "\r\n" else text[start - 1]
            return Region(line, question, start, end, text[end : closer[0]], newline)
        if self.line(closer[0]) - self.line(opener[1] - 1) > 1:
            fix = "Put both on lines of their own for a table, or both in one sentence for a figure."
            raise MarkerError(line, f"this marker is closed lines later, at line {self.line(closer[0])}. {fix}")
        return Region(line, question, opener[1], closer[0], None, "")


def regions(content: str) -> list[Region]:
    if "probcalc" not in content.lower():
        return []
    text, found = _Text(content), []
    opened: tuple[int, int, str] | None = None
    for start, end, question in text.markers():
        if opened and question is not None:
            fix = f"Markers cannot be nested: close that one with {CLOSER}"
            raise MarkerError(text.line(start), f"the marker at line {text.line(opened[0])} is still open. {fix}")
        if question is not None:
            opened = start, end, question
        elif not opened:
            raise MarkerError(text.line(start), "this closes no marker. Remove it, or put a question before it.")
        else:
            found.append(text.region(opened[:2], opened[2], (start, end)))
            opened = None
    if opened:
        raise MarkerError(text.line(opened[0]), f"this marker is never closed. Put {CLOSER} after it.")
    return found

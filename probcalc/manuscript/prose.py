"""Tell the prose of a markdown text from its code, in which a marker is only an example."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from probcalc import limits
from probcalc.records import record

_LINE_END = re.compile(r"\r\n|\r|\n")
MARGIN = r"(?:[ \t>\ufeff]|(?:[-+*]|[0-9]{1,9}[.)])[ \t])*"
"""The indents, quote marks and bullets that a line may start with."""

_ROMAN = r"(?i:(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_LIST_LABEL = rf"(?:[0-9]{{1,9}}|[a-zA-Z#]|{_ROMAN}|@[\w-]{{0,80}})"
_OPENS_CONTAINER = re.compile(
    rf"""^(?P<margin>(?>{MARGIN}))(?:
        \[\^[^\]\s]{{1,200}}\]:                           # a footnote
      | (?: [:~]                                          # a definition
          | !!! | \?\?\?\+? | ===\+?(?=[ ]")              # an admonition or a tab, in MkDocs
          | \({_LIST_LABEL}\) | (?![A-Z]\.[ ]\S){_LIST_LABEL}[.)]   # an item of a lettered list, but no initial
        )(?=[ \t]+\S)
    )[ \t]*(?P<rest>.*)""",
    re.MULTILINE | re.VERBOSE,
)
_OPENS_RAW = re.compile(r"\s*<(pre|code|script|style|textarea)\b", re.IGNORECASE)
_TAG = r"""</?[A-Za-z][\w-]*+(?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?+)*+\s*+/?>"""
_CELL_WALL = re.compile(r"(?<!\\)\|")
_TAG_WALL = re.compile(_TAG)
_TICKS = re.compile("`+")
_INLINE = re.compile(
    rf"""(?P<escape>\\[\\`<])
      | (?P<ticks>`+)
      | {_TAG}                                     # A backtick opens nothing in a tag,
      | <!--(?:(?!<!--).)*?-->                     # in a comment,
      | <[A-Za-z][\w+.-]++:[^\s<>]*+>              # or in the address of a link.
      | \]\([^()\s]*+(?:[ ]"[^"\n]*+")?\)""",
    re.DOTALL | re.VERBOSE,
)
_OF_TEXT = ("fence", "code_block", "html_block", "tr_open", "inline")
_LINE_BYTES = 300
_BLOCK_COST, _CELL_COST = 6, 2


@record()
class Passage:
    start: int
    end: int


class Lines:
    """A text, and where its lines start. They count from 1."""

    def __init__(self, text: str) -> None:
        self.text = text
        count = max(text.count("\n"), text.count("\r"))
        limits.reserve_bytes(_LINE_BYTES * count)
        self._starts = [0, *(found.end() for found in _LINE_END.finditer(text)), len(text)]

    def number(self, at: int) -> int:
        return bisect_right(self._starts, at, hi=len(self._starts) - 1)

    def start(self, number: int) -> int:
        return self._starts[min(number, len(self._starts)) - 1]


class _Blocks(StateBlock):
    """Keeps only the blocks that hold text. The parser's own list has three large tokens for each cell of a table."""

    def __init__(self, text: str, parser: MarkdownIt) -> None:
        super().__init__(text, parser, {}, [])
        self.kept: list[Token] = []
        self._unread = Token("", "", 0)
        self._is_in_cell = False

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        self.level += nesting
        if nesting:
            self._is_in_cell = ttype in ("td_open", "th_open")
        if nesting > 0:
            limits.spend(_CELL_COST if self._is_in_cell else _BLOCK_COST)
        if self._is_in_cell or ttype not in _OF_TEXT:
            return self._unread
        if self.kept and not self._may_hold_a_marker(self.kept[-1]):  # its lines are known only by now
            self.kept.pop()
        self.kept.append(Token(ttype, tag, nesting))
        return self.kept[-1]

    def _may_hold_a_marker(self, token: Token) -> bool:
        assert token.map is not None
        first, after = token.map
        return self.src.find("<!", self.eMarks[first - 1] if first else 0, self.eMarks[after - 1]) >= 0


def code(lines: Lines) -> Iterator[Passage]:
    """The code blocks, the code spans and each escaped `<`, in order. A block with no comment may be left out."""
    parser = MarkdownIt("commonmark").enable("table")
    blocks = _Blocks(_as_commonmark(lines.text), parser)
    parser.block.tokenize(blocks, 0, blocks.lineMax)
    for token in blocks.kept:
        assert token.map is not None
        block = Passage(lines.start(token.map[0] + 1), lines.start(token.map[1] + 1))
        yield from _code_in_block(lines.text, block, token)


def _as_commonmark(text: str) -> str:
    """The same lines, with each container that CommonMark lacks turned into a list item.

    Footnotes, definitions and the like go on in indented paragraphs, which would otherwise pass for code.
    """

    def as_item(found: re.Match[str]) -> str:
        return f"{found['margin']}-\t{found['rest'] or 'item'}"

    return _OPENS_CONTAINER.sub(as_item, _LINE_END.sub("\n", text.removeprefix("\ufeff")))


def _code_in_block(text: str, block: Passage, token: Token) -> Iterator[Passage]:
    if token.type in ("fence", "code_block"):
        yield block
    elif token.type == "tr_open":
        yield from _spans_between(_CELL_WALL, text, block)
    elif token.type == "html_block":
        raw_end = _end_of_raw(text, block, token)
        yield Passage(block.start, raw_end)
        yield from _spans_between(_TAG_WALL, text, Passage(raw_end, block.end))
    else:
        yield from _spans(text, block)


def _end_of_raw(text: str, block: Passage, token: Token) -> int:
    """Where the `<pre>` or the like that opens a block of HTML is closed. With none, the start of the block."""
    opening = _OPENS_RAW.match(token.content)
    if opening is None:
        return block.start
    closing = re.compile(f"</{opening[1]}>", re.IGNORECASE).search(text, block.start, block.end)
    return block.end if closing is None else closing.end()


def _spans_between(wall: re.Pattern[str], text: str, block: Passage) -> Iterator[Passage]:
    """A code span cannot reach from one cell of a table into the next."""
    walls = [found.start() for found in wall.finditer(text, block.start, block.end)]
    for start, end in pairwise([block.start, *walls, block.end]):
        yield from _spans(text, Passage(start, end))


def _spans(text: str, within: Passage) -> Iterator[Passage]:
    """A run of backticks opens a code span if another of the same length follows."""
    run_ends: dict[int, list[int]] = {}
    for run in _TICKS.finditer(text, within.start, within.end):
        run_ends.setdefault(len(run[0]), []).append(run.end())
    at = within.start
    while found := _INLINE.search(text, at, within.end):
        at = found.end()
        ends = run_ends.get(len(found[0]), [])
        if found["escape"]:
            yield Passage(found.start(), at)
        elif found["ticks"] and ends and ends[-1] > at:
            at = ends[bisect_right(ends, at)]
            yield Passage(found.start(), at)

"""A page as text for a terminal."""

import textwrap
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from probcalc.exact.estimate import Estimate
from probcalc.render import figures
from probcalc.render.page import Cell, Code, Equation, Grid, Heading, Items, Page, Paragraph, Quantity

_BAR = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_FRACTION = 25


class Screen(NamedTuple):
    columns: int = 100
    colour: bool = False
    unicode: bool = True

    def styled(self, code: int) -> Callable[[str], str]:
        return lambda text: f"\x1b[{code}m{text}\x1b[0m" if self.colour and text.strip() else text


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def padded(text: str, size: int, left: bool) -> str:
    space = " " * (size - width(text))
    return text + space if left else space + text


def _wrapped(text: str, columns: int, first: str = "", later: str = "") -> list[str]:
    return textwrap.wrap(
        text, columns, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def write(page: Page, screen: Screen) -> str:
    bold, dim = screen.styled(1), screen.styled(2)
    out = []
    for before, block in zip([None, *page], page, strict=False):
        if isinstance(block, Grid):
            lines = _grid(block, screen)
        elif isinstance(block, Code | Equation):
            lines = ["    " + line for line in block.text.split("\n")]
        elif isinstance(block, Items):
            lines = []
            for number, (lead, rest) in enumerate(block.items, 1):
                first, *others = _wrapped(f"{lead} {rest}", screen.columns, f"{number:2}. ", "    ")
                lines += [first.replace(lead, bold(lead), 1), *others]
        else:
            style = bold if isinstance(block, Heading) else dim if block.aside else str
            lines = list(map(style, _wrapped(block.text, screen.columns)))
        close = isinstance(before, Heading) and isinstance(block, Paragraph)
        out += [""] * (before is not None and not close) + lines
    text = "".join(line.rstrip() + "\n" for line in out)
    return text if screen.unicode else text.replace("≈", "~").replace("√", "sqrt").replace("→", "->")


def _grid(grid: Grid, screen: Screen) -> list[str]:
    left = [grid.aligned_left(column) for column in range(len(grid.headers))]
    header, *body = figures.written_rows(grid)
    if grid.bars:
        extras = _beside_bars(grid, screen)
        body = [[*row[:2], *extra, *row[2:]] for row, extra in zip(body, extras, strict=True)]
        header[2:2], left[2:2] = ["", ""][: len(extras[0])], [True, False][: len(extras[0])]
    heads = [] if header[0].lower() == "result" and grid.bars else [header]
    sizes = _sizes([*heads, *body])
    cramped = any(" " in text and width(text) == size for text, size in zip(header, sizes, strict=True))
    if heads and cramped and not grid.bars and sum(sizes) + 2 * len(sizes) > screen.columns:
        heads = [list(line) for line in zip(*(text.rpartition(" ")[::2] for text in header), strict=True)]
        sizes = _sizes([*heads, *body])
    lines = []
    for place, row in enumerate([*heads, *body], -len(heads)):
        cells = [padded(text, size, side) for text, size, side in zip(row, sizes, left, strict=True)]
        if grid.bars:
            cells[2] = screen.styled(36)(cells[2])
        lead = "  " + "".join(cell + "  " for cell in cells[:-1])
        room = screen.columns - sum(sizes[:-1]) - 2 * len(sizes)
        wraps = left[-1] and not grid.bars and 24 < room < width(row[-1])
        line = (lead + ("\n" + " " * width(lead)).join(_wrapped(row[-1], room) if wraps else cells[-1:])).rstrip()
        lines += [""] * (place in grid.gaps) + [screen.styled(1)(line) if place < 0 else line]
    return lines


def _sizes(table: list[list[str]]) -> list[int]:
    return [max(map(width, column)) for column in zip(*table, strict=True)]


def _beside_bars(grid: Grid, screen: Screen) -> list[list[str]]:
    """For each row its bar and, where there is room, its fraction."""
    chances, spread = [_chance(row[1]) for row in grid.rows], len(grid.headers) > 2
    # The bars of a distribution are scaled to its likeliest value, or they would all be slivers.
    full = (max(chances) if spread else 1) or 1
    extras = [[_bar(chance / full, screen), _beside(row[1])] for chance, row in zip(chances, grid.rows, strict=True)]
    if grid.layout.figures in ("fraction", "both") or (spread and not all(extra[1] for extra in extras)):
        return [extra[:1] for extra in extras]
    return extras


def _chance(cell: Cell) -> Fraction:
    if not isinstance(cell, Quantity) or cell.kind != "chance":
        return Fraction(0)
    return Fraction(cell.value.value if isinstance(cell.value, Estimate) else cell.value)


def _bar(share: Fraction, screen: Screen) -> str:
    if not screen.unicode:
        return "#" * round(share * _BAR)
    blocks, rest = divmod(max(round(share * _BAR * 8), bool(share)), 8)
    return ("█" * blocks + _EIGHTHS[rest]).rstrip()


def _beside(cell: Cell) -> str:
    """The fraction that stands beside a rounded figure, if it is short enough to read."""
    if not isinstance(cell, Quantity) or not isinstance(cell.value, Fraction):
        return ""
    short = cell.value.denominator.bit_length() < 4 * _LONGEST_FRACTION
    return text if short and len(text := figures.fraction(cell.value)) <= _LONGEST_FRACTION else ""

"""A page as text for a terminal."""

import textwrap
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from probcalc.exact.estimate import Estimate
from probcalc.render import figures
from probcalc.render.page import Cell, Code, Grid, Heading, Page, Paragraph, Quantity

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


def write(page: Page, screen: Screen) -> str:
    bold, dim = screen.styled(1), screen.styled(2)
    out = ""
    for before, block in zip([None, *page], page, strict=False):
        if isinstance(block, Grid):
            lines = _grid(block, screen)
        elif isinstance(block, Code):
            lines = ["    " + line for line in block.text.split("\n")]
        else:
            lines = textwrap.wrap(block.text, screen.columns, break_long_words=False, break_on_hyphens=False)
            lines = list(map(bold if isinstance(block, Heading) else dim if block.aside else str, lines))
        close = isinstance(before, Heading) and isinstance(block, Paragraph)
        out += "\n" * (before is not None and not close) + "".join(line.rstrip() + "\n" for line in lines)
    return out if screen.unicode else out.replace("≈", "~").replace("√", "sqrt")


def _grid(grid: Grid, screen: Screen) -> list[str]:
    layout = grid.layout
    left = [grid.aligned_left(column) for column in range(len(grid.headers))]
    table = [[figures.written(cell, layout) for cell in row] for row in (grid.headers, *grid.rows)]
    if grid.bars:
        chances = [_chance(row[1]) for row in grid.rows]
        # Bars of a distribution are scaled to its likeliest value, or they would all be slivers.
        full = max(chances) if len(grid.headers) > 2 else 1
        extras = [
            ["", ""],
            *([_bar(c / (full or 1), screen), _beside(row[1])] for c, row in zip(chances, grid.rows, strict=True)),
        ]
        if layout.figures in ("fraction", "both") or (
            len(grid.headers) > 2 and not all(extra[1] for extra in extras[1:])
        ):
            extras = [extra[:1] for extra in extras]
        table = [[*row[:2], *extra, *row[2:]] for row, extra in zip(table, extras, strict=True)]
        left[2:2] = [True, False][: len(extras[0])]
    headed = not grid.bars or grid.headers[0] not in ("result", "Result")
    sizes = [max(map(width, column)) for column in zip(*table[not headed :], strict=True)]
    lines = []
    for place, row in enumerate(table[not headed :], -headed):
        cells = [padded(text, size, side) for text, size, side in zip(row, sizes, left, strict=True)]
        if grid.bars:
            cells[2] = screen.styled(36)(cells[2])
        lead = "  " + "".join(cell + "  " for cell in cells[:-1])
        room = screen.columns - sum(sizes[:-1]) - 2 * len(sizes)
        last = (
            textwrap.wrap(row[-1], room) if left[-1] and not grid.bars and 30 < room < width(row[-1]) else [cells[-1]]
        )
        line = (lead + ("\n" + " " * width(lead)).join(last)).rstrip()
        lines += [""] * (place in grid.gaps) + [screen.styled(1)(line) if place < 0 else line]
    return lines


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

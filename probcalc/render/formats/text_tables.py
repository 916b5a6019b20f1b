"""A table as text.

One that is too wide gives way a step at a time: its headers take two lines, the numbers of a named scale stand for
its names, its columns close up, and at last it is cut into panels that each repeat the columns that name a row.
"""

import re
from collections.abc import Sequence

from probcalc.records import record, replace
from probcalc.render import figures
from probcalc.render.page import Grid, Quantity
from probcalc.render.screen import Screen, Style, padded, width, wrapped

GAP, _TIGHT_GAP = "  ", " "
_BELOW = "    "
_NARROWEST_WRAP = 25
_NAMED_STEP = r"(.+) (\(-?[0-9]+\))"


@record()
class Column:
    head: list[str]
    """The lines of its header."""
    cells: list[str]
    left: bool
    style: Style | None = None

    @property
    def size(self) -> int:
        return max(map(width, [*self.head, *self.cells]), default=0)


def columns_of(grid: Grid) -> list[Column]:
    written = zip(*figures.written_rows(grid), strict=True)
    return [Column([head], cells, grid.aligned_left(at)) for at, (head, *cells) in enumerate(written)]


def span(columns: Sequence[Column], gap: str = GAP) -> int:
    return len(_margin(gap)) + sum(column.size for column in columns) + len(gap) * (len(columns) - 1)


def _margin(gap: str) -> str:
    return GAP if gap == GAP else ""


def lines(grid: Grid, screen: Screen) -> list[str]:
    columns = columns_of(grid)
    if span(columns) > screen.columns:
        columns = _with_split_heads(columns)
    *others, last = columns
    if others and last.left and span(columns) > screen.columns:
        return _with_prose(others, last, grid, screen=screen)
    return _fitted(columns, grid, screen)


def _with_split_heads(columns: list[Column]) -> list[Column]:
    if not any(" " in column.head[0] and width(column.head[0]) == column.size for column in columns):
        return columns
    return [replace(column, head=list(column.head[0].rpartition(" ")[::2])) for column in columns]


def _with_prose(others: list[Column], prose: Column, grid: Grid, *, screen: Screen) -> list[str]:
    """The last column is wrapped where it stands or, with no room there, goes under its row."""
    room = screen.columns - span(others) - len(GAP)
    if room >= _NARROWEST_WRAP:
        under = "\n" + " " * (screen.columns - room)
        return drawn(
            [*others, replace(prose, cells=[under.join(wrapped(text, room)) for text in prose.cells])], grid, screen
        )
    if screen.edge is None:
        return drawn([*others, prose], grid, screen)
    if len(others) > 1 and others[-1].left and not screen.holds(span(others)):
        *others, more = others
        prose = replace(prose, cells=[f"{first}: {then}" for first, then in zip(more.cells, prose.cells, strict=True)])
    return _fitted(others, grid, screen, below=prose.cells)


def _fitted(columns: list[Column], grid: Grid, screen: Screen, *, below: Sequence[str] = ()) -> list[str]:
    key: list[str] = []
    if not screen.holds(span(columns)):
        columns, key = _with_numbers_for_names(columns, screen)
    if screen.holds(span(columns)):
        return drawn(columns, grid, screen, below=below) + key
    *panels, last = _panels(columns, grid, screen)
    found = []
    for panel in panels:
        found += [*drawn(panel, grid, screen), ""]
    return found + drawn(last, grid, screen, below=below) + key


def _with_numbers_for_names(columns: list[Column], screen: Screen) -> tuple[list[Column], list[str]]:
    """`(10)` for `Heroic (10)`, and the lines that say so."""
    steps = [re.fullmatch(_NAMED_STEP, " ".join(column.head).strip()) for column in columns]
    numbers = [step[2] for step in steps if step]
    if len(set(numbers)) < len(numbers):
        return columns, []
    shortened = [
        replace(column, head=[step[2]]) if step else column for column, step in zip(columns, steps, strict=True)
    ]
    key = wrapped(", ".join(step[0] for step in steps if step), screen.columns, first=GAP, later=GAP)
    return shortened, [screen.styled(line, Style.DIM) for line in key]


def _panels(columns: list[Column], grid: Grid, screen: Screen) -> list[list[Column]]:
    """The figures stay together in one panel if they can."""

    def fits(panel: list[Column]) -> bool:
        return screen.holds(span(panel, _TIGHT_GAP))

    if fits(columns):
        return [columns]
    labels = _leading_labels(grid, most=len(columns))
    keys = columns[: _naming(columns[:labels])]
    if len(keys) < labels < len(columns) and fits([*keys, *columns[labels:]]) and fits(columns[:labels]):
        return [columns[:labels], [*keys, *columns[labels:]]]
    panels = [list(keys)]
    for column in columns[len(keys) :]:
        if len(panels[-1]) > len(keys) and not fits([*panels[-1], column]):
            panels.append(list(keys))
        panels[-1].append(column)
    return panels


def _leading_labels(grid: Grid, *, most: int) -> int:
    return next((at for at in range(most) if any(isinstance(row[at], Quantity) for row in grid.rows)), most)


def _naming(labels: list[Column]) -> int:
    """How many of the first columns it takes to tell the rows apart."""
    for count in range(1, len(labels)):
        rows = list(zip(*(column.cells for column in labels[:count]), strict=True))
        if len(set(rows)) == len(rows):
            return count
    return len(labels)


def drawn(columns: Sequence[Column], grid: Grid, screen: Screen, *, below: Sequence[str] = ()) -> list[str]:
    """`below` is a text to go under each row."""
    sizes = [column.size for column in columns]
    is_wrapped = any("\n" in cell for cell in columns[-1].cells)
    gap = GAP if is_wrapped or screen.holds(span(columns)) else _TIGHT_GAP

    def line(texts: Sequence[str], *, is_head: bool) -> str:
        cells = []
        for text, size, column in zip(texts, sizes, columns, strict=True):
            cell = padded(text, size, column.left)
            cells.append(screen.styled(cell, column.style) if column.style and not is_head else cell)
        return (_margin(gap) + gap.join(cells)).rstrip()

    height = max(len(column.head) for column in columns)
    heads = zip(*([""] * (height - len(column.head)) + column.head for column in columns), strict=True)
    found = [screen.styled(line(head, is_head=True), Style.BOLD) for head in heads if any(head)]
    for place, row in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if place in grid.gaps:
            found.append("")
        found.append(line(row, is_head=False))
        if below:
            found += wrapped(below[place], screen.columns, first=_BELOW, later=_BELOW)
    return found

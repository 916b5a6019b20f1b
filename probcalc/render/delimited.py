"""A page's tables as CSV or TSV: numbers that a spreadsheet reads as numbers, and text that stays text."""

import csv
import io
import re
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction

from probcalc.exact.estimate import Estimate
from probcalc.game.model import Layout
from probcalc.render import figures
from probcalc.render.page import Cell, Grid, Heading, Label, Page, Quantity

_DIGITS = Context(prec=15, rounding=ROUND_HALF_UP, Emin=-(10**15), Emax=10**15)
_NEARLY_ONE = "0." + "9" * 15
_NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\d\s/.,:%eE+-]+$")


def _text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading a formula, a date or a number."""
    return f"'{text}" if _NOT_TEXT.match(text) else text


def _decimal(value: Fraction | int, decimals: int | None = None, chance: bool = False) -> str:
    if value.denominator == 1:
        return figures.whole(value.numerator)
    if decimals is not None:
        text = figures.decimal(Fraction(value), decimals)
        if "<" not in text and not (chance and text.startswith("1")):
            return text
    rounded = _DIGITS.divide(value.numerator, value.denominator).normalize(_DIGITS)
    return _NEARLY_ONE if chance and rounded == 1 else format(rounded, "E" if rounded.adjusted() < -9 else "f")


def _number(cell: Quantity, layout: Layout) -> str:
    value, kind = cell
    if isinstance(value, float):
        return _text(figures.exact(value))
    number = value.value if isinstance(value, Estimate) else value
    if kind == "root":
        return figures.root(number, 12 if layout.digits is None else layout.digits).lstrip("<")
    if kind == "chance" and layout.figures == "one-in":
        return _decimal(1 / number, layout.digits) if number else "inf"
    decimals = None if layout.digits is None else layout.digits + 2 * (kind in ("chance", "points"))
    return _decimal(number, decimals, kind == "chance")


def _cells(cell: Cell, layout: Layout, split: bool) -> list[str]:
    """With `split` a fraction takes two columns, since a spreadsheet would read 5/12 as a date."""
    blanks = ["", ""] if split else []
    if not isinstance(cell, Quantity):
        return [_decimal(cell.number) if isinstance(cell, Label) else _text(cell), *blanks]
    if split and isinstance(cell.value, Fraction) and cell.kind != "root":
        return [_number(cell, layout), *map(figures.whole, cell.value.as_integer_ratio())]
    return [_number(cell, layout), *blanks]


def _rows(grid: Grid) -> list[list[str]]:
    layout, fractions = grid.layout, grid.layout.figures in ("fraction", "both")
    split = [fractions and any(isinstance(row[at], Quantity) for row in grid.rows) for at in range(len(grid.headers))]
    header = []
    for cell, splits in zip(grid.headers, split, strict=True):
        name = figures.written(cell, layout)
        header += [*_cells(cell, layout, False), *[_text(f"{name} numerator"), _text(f"{name} denominator")] * splits]
    rows = [
        [text for cell, splits in zip(row, split, strict=True) for text in _cells(cell, layout, splits)]
        for row in grid.rows
    ]
    errors = [
        max((c.value.error for c in row if isinstance(c, Quantity) and isinstance(c.value, Estimate)), default=0)
        for row in grid.rows
    ]
    if any(errors):
        header, rows = (
            [*header, "error bound"],
            [[*row, _decimal(error)] for row, error in zip(rows, errors, strict=True)],
        )
    if grid.cut is not None:
        header, rows = [*header, "depth"], [[*row, str(grid.cut)] for row in rows]
    return [header, *rows]


def write(page: Page, delimiter: str = ",") -> str:
    """Several tables follow one another, each under its title and after an empty line."""
    out, title, several = io.StringIO(), "", sum(isinstance(block, Grid) for block in page) > 1
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    for block in page:
        if isinstance(block, Heading):
            title = block.text
        elif isinstance(block, Grid):
            writer.writerows([[]] * bool(out.tell()) + [[_text(title)]] * several + _rows(block))
    return out.getvalue()

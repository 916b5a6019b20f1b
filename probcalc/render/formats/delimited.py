"""A page's tables as CSV or TSV: numbers that a spreadsheet reads as numbers, and text that stays text."""

import csv
import io
import re
import sys
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from math import floor, log10

from probcalc.exact.estimate import Estimate
from probcalc.game.model.layout import DecimalSign, Figures, TableLayout
from probcalc.render import figures
from probcalc.render.page import Cell, Grid, Heading, Label, Page, Quantity, Unit

_KEPT_DIGITS = 15  # by any spreadsheet
_SPARE_DIGITS = 3
_ROOT_DECIMALS = 12
_SMALLEST_PLAIN_EXPONENT = -9
_DIGITS = Context(prec=_KEPT_DIGITS, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
_NEARLY_ONE = "0." + "9" * _KEPT_DIGITS
_NOT_TEXT = r"\s*[=+\-@＝＋－＠]|[\d\s/.,:%eE+-]+$"
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:E[-+][0-9]+)?"
_BYTE_ORDER_MARK = "\ufeff"  # without it Excel reads the file in a code page


def write(page: Page, delimiter: str, spreadsheet: DecimalSign | None) -> str:
    """`spreadsheet` is the decimal sign of one that is to open the file. With None it is written for programs."""
    rows = _page_rows(page)
    out = io.StringIO()
    if spreadsheet:
        out.write(_BYTE_ORDER_MARK)
        rows = [[_for_spreadsheet(field, spreadsheet) for field in row] for row in rows]
    if spreadsheet is DecimalSign.COMMA and delimiter == ",":
        delimiter = ";"
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


def _for_spreadsheet(field: str, sign: DecimalSign) -> str:
    if not re.fullmatch(_NUMBER, field):
        return field
    written = field.replace(".", ",") if sign is DecimalSign.COMMA else field
    return written if _survives(field) else f"'{written}"


def _survives(number: str) -> bool:
    """A spreadsheet drops the last digits of a long whole number, and takes a tiny chance for 0."""
    digits = number.lstrip("-")
    if digits.isdigit():
        return len(digits) <= _KEPT_DIGITS
    if digits.startswith(_NEARLY_ONE) and digits != _NEARLY_ONE:  # it would be shown as certain
        return False
    return sys.float_info.min_10_exp <= Decimal(number).adjusted() < sys.float_info.max_10_exp


def _page_rows(page: Page) -> list[list[str]]:
    """Several tables follow one another, each under its title and after an empty line."""
    several = sum(isinstance(block, Grid) for block in page) > 1
    rows: list[list[str]] = []
    title = ""
    for block in page:
        if isinstance(block, Heading):
            title = block.text
        elif isinstance(block, Grid):
            if rows:
                rows.append([])
            if several:
                rows.append([_text(title)])
            rows += _grid_rows(block)
    return rows


def _grid_rows(grid: Grid) -> list[list[str]]:
    columns = []
    for at, header in enumerate(grid.headers):
        cells = [row[at] for row in grid.rows]
        columns.append([_field(cell, grid.layout) for cell in (header, *cells)])
        if grid.layout.shows_fractions and any(isinstance(cell, Quantity) for cell in cells):
            columns += _fraction_columns(figures.written(header, grid.layout), cells)
    errors = [_largest_error(row) for row in grid.rows]
    if any(errors):
        columns.append(["error bound", *map(_decimal, errors)])
    if grid.cut is not None:
        columns.append(["depth", *(str(grid.cut) for _ in grid.rows)])
    if grid.remark:
        columns.append(["note", *(_text(grid.remark) if place == 0 else "" for place in range(len(grid.rows)))])
    return [list(row) for row in zip(*columns, strict=True)]


def _fraction_columns(name: str, cells: list[Cell]) -> list[list[str]]:
    """A fraction takes two columns, since a spreadsheet would read 5/12 as a date."""
    numerators, denominators = [_text(f"{name} numerator")], [_text(f"{name} denominator")]
    for cell in cells:
        if isinstance(cell, Quantity) and isinstance(cell.value, Fraction) and cell.unit is not Unit.ROOT:
            numerators.append(figures.whole(cell.value.numerator))
            denominators.append(figures.whole(cell.value.denominator))
        else:
            numerators.append("")
            denominators.append("")
    return [numerators, denominators]


def _largest_error(row: list[Cell]) -> Fraction:
    values = [cell.value for cell in row if isinstance(cell, Quantity)]
    return max((value.error for value in values if isinstance(value, Estimate)), default=Fraction(0))


def _field(cell: Cell, layout: TableLayout) -> str:
    if isinstance(cell, Quantity):
        return _number(cell, layout)
    return _decimal(cell.number) if isinstance(cell, Label) else _text(cell)


def _text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading a formula, a date or a number."""
    return f"'{text}" if re.match(_NOT_TEXT, text) else text


def _number(cell: Quantity, layout: TableLayout) -> str:
    value, unit = cell.value, cell.unit
    if isinstance(value, float):
        return _text(figures.exact(value))
    number = value.value if isinstance(value, Estimate) else value
    if isinstance(value, Estimate) and unit is Unit.CHANCE and not 0 < number < 1:  # it may be neither 0 nor 1
        number = value.high / 2 if number <= 0 else (value.low + 1) / 2
    if unit is Unit.ROOT:
        return figures.root(number, _ROOT_DECIMALS if layout.digits is None else layout.digits).lstrip("<")
    if unit is Unit.CHANCE and layout.figures is Figures.ONE_IN:
        return _decimal(1 / number, layout.digits) if number else "inf"
    decimals = layout.digits
    if decimals is not None and unit in (Unit.CHANCE, Unit.POINTS):
        decimals += 2  # the digits are those of a percentage
    return _decimal(number, decimals, chance=unit is Unit.CHANCE)


def _leading_digits(value: Fraction | int) -> Decimal:
    """Rounded from a few more, found by one short division. Making a Decimal of a long number takes far longer."""
    top, bottom = abs(value.numerator), value.denominator
    shift = _KEPT_DIGITS + _SPARE_DIGITS - floor((top.bit_length() - bottom.bit_length()) * log10(2))
    digits = top * 10 ** max(0, shift) // (bottom * 10 ** max(0, -shift))
    return _DIGITS.scaleb(digits if value > 0 else -digits, -shift)


def _decimal(value: Fraction | int, decimals: int | None = None, chance: bool = False) -> str:
    if value.denominator == 1:
        return figures.whole(value.numerator)
    if decimals is not None:
        text = figures.decimal(Fraction(value), decimals)
        if "<" not in text and not (chance and text.startswith("1")):
            return text
    rounded = _leading_digits(value).normalize(_DIGITS)
    if chance and rounded == 1:
        return _NEARLY_ONE
    return format(rounded, "E" if rounded.adjusted() < _SMALLEST_PLAIN_EXPONENT else "f")

"""One column of chances as text, with a bar for each. On a narrow screen the fractions go, and then bars shrink."""

from fractions import Fraction

from probcalc.exact.estimate import Estimate
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.formats import text_tables
from probcalc.render.formats.text_tables import GAP, Column
from probcalc.render.page import Cell, Grid, Quantity, Unit
from probcalc.render.screen import Screen, Style, width, wrapped

_WIDEST_BAR, _FAIR_BAR, _NARROWEST_BAR = 20, 10, 5
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_FRACTION = len("1111/1296")
_TOO_LARGE = 10**_LONGEST_FRACTION


def lines(grid: Grid, screen: Screen) -> list[str]:
    names, chances, *totals = text_tables.columns_of(grid)
    is_distribution = figures.written(grid.headers[0], grid.layout).lower() != "result"
    if not is_distribution:  # a roll's results need no headers
        names, chances = replace(names, head=[]), replace(chances, head=[])
    if not screen.holds(text_tables.span([names, chances, *totals])):
        return text_tables.lines(grid, screen) if is_distribution else _stacked(grid, names, chances, screen=screen)

    def room_beside(*others: Column) -> int:
        taken = text_tables.span([names, chances, *totals, *others]) + len(GAP)
        return min(_WIDEST_BAR, (screen.edge or taken + _WIDEST_BAR) - taken)

    glosses = [Column([], list(grid.glosses), left=True)] if any(grid.glosses) else []
    beside = glosses if room_beside(*glosses) >= _NARROWEST_BAR else []
    fractions = _fractions(grid, has_totals=bool(totals))
    if room_beside(*fractions, *beside) < _FAIR_BAR:
        fractions = []
    size = room_beside(*fractions, *beside)
    bars = [_bars(grid, size, screen, has_totals=bool(totals))] if size >= _NARROWEST_BAR else []
    below = grid.glosses if glosses and not beside else ()
    return text_tables.drawn([names, chances, *bars, *fractions, *totals, *beside], grid, screen, below=below)


def _stacked(grid: Grid, names: Column, chances: Column, *, screen: Screen) -> list[str]:
    """The names are too long to stand before the figures, so each follows its own, on as many lines as it needs."""
    found = []
    for name, chance, gloss in zip(names.cells, chances.cells, grid.glosses or [""] * len(grid.rows), strict=True):
        lead = f"{GAP}{chance:>{chances.size}}{GAP}"
        indent = " " * min(width(lead), screen.columns // 2)
        found += wrapped(f"{name}: {gloss}" if gloss else name, screen.columns, first=lead, later=indent)
    return found


def _fractions(grid: Grid, *, has_totals: bool) -> list[Column]:
    fractions = [_short_fraction(row[1]) for row in grid.rows]
    if grid.layout.shows_fractions or (has_totals and not all(fractions)):
        return []
    return [Column([], fractions, left=False)]


def _bars(grid: Grid, size: int, screen: Screen, *, has_totals: bool) -> Column:
    chances = [_chance(row[1]) for row in grid.rows]
    # The bars of a distribution are scaled to its likeliest value, or they would all be slivers.
    full = max(chances) if has_totals and any(chances) else 1
    return Column([], [_bar(chance / full, size, screen) for chance in chances], left=True, style=Style.CYAN)


def _chance(cell: Cell) -> Fraction:
    if not isinstance(cell, Quantity) or cell.unit is not Unit.CHANCE:
        return Fraction(0)
    return Fraction(cell.value.value if isinstance(cell.value, Estimate) else cell.value)


def _bar(share: Fraction, size: int, screen: Screen) -> str:
    if not screen.unicode:
        return "#" * round(share * size)
    eighths = round(share * size * len(_EIGHTHS))
    if share and not eighths:
        eighths = 1
    blocks, rest = divmod(eighths, len(_EIGHTHS))
    return ("█" * blocks + _EIGHTHS[rest]).rstrip()


def _short_fraction(cell: Cell) -> str:
    """The fraction that stands beside a rounded figure, if it can be taken in at a glance."""
    if not isinstance(cell, Quantity) or not isinstance(cell.value, Fraction):
        return ""
    if max(abs(cell.value.numerator), cell.value.denominator) >= _TOO_LARGE:
        return ""
    text = figures.fraction(cell.value)
    return text if len(text) <= _LONGEST_FRACTION else ""

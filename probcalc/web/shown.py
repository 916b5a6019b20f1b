"""An answer as the page shows it. Every figure is written out here, so the page has no sums to do."""

from fractions import Fraction
from math import isnan

from probcalc.answers import Answer
from probcalc.answers.diff import Diff
from probcalc.answers.odds import Odds
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game.model.layout import TableLayout
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import (
    Block,
    Cell,
    Code,
    Data,
    Drawn,
    Equation,
    Grid,
    Heading,
    Items,
    Json,
    NamedCell,
    Page,
    Quantity,
    Unit,
    View,
)
from probcalc.render.pages import charts, document_of, worth

_MOST_ROWS = 120
_SHORT_FRACTION_BITS = 50
_FIGURES_IN_A_SUMMARY = 4


def data(answer: Answer, layout: TableLayout) -> Data:
    if isinstance(answer, Odds) and (with_figures := answer.with_figures()).rows:
        answer = with_figures
    layout = layout_for(answer, layout)
    page = document_of(answer).page(View(layout, most_rows=_MOST_ROWS))
    grids = [block for block in page if isinstance(block, Grid)]
    if isinstance(answer, Odds) and _has_numbers(answer) and len(grids) > 1:
        page = _with_chances_last(page, grids[0])
    worths = _worths(answer)
    return {
        "blocks": [_block(block, worths) for block in page],
        "chart": _chart(answer, layout),
        "summary": _summary(page),
        "taken": _taken(answer) if isinstance(answer, Odds) else {},
    }


def _taken(answer: Odds) -> Data:
    """What a sheet has given, where that is the same in every row."""
    first, varying = answer.rows[0], answer.varying()
    return {name: answer.roll.spec(name).typed(first.settings[name]) for name in first.taken if name not in varying}


def layout_for(answer: Answer, layout: TableLayout) -> TableLayout:
    """The page's switch for At least stays as it is while things are asked that have no totals."""
    return layout if _has_numbers(answer) else replace(layout, cumulative=None)


def _has_numbers(answer: Answer) -> bool:
    if isinstance(answer, Diff):
        return not answer.is_of_tables and any(_has_numbers(part.before) for part in answer.parts)
    return isinstance(answer, Odds) and any(row.numbers is not None for row in answer.rows)


def _with_chances_last(page: Page, chances: Grid) -> Page:
    """The mean, and the note on how it was read and where it was cut, should not lie under a hundred rows."""
    return [*(block for block in page if block is not chances), chances]


def _worths(answer: Answer) -> dict[str, float | None]:
    """How good each outcome is, by its heading."""
    if not isinstance(answer, Odds):
        return {}
    results = list(answer)
    return dict(zip(map(answer.roll.heading, results), worth.of_results(answer.roll, results), strict=False))


def _block(block: Block, worths: dict[str, float | None]) -> Data:
    match block:
        case Grid():
            return _grid(block, worths)
        case Heading():
            return {"kind": "heading", "text": block.text}
        case Code() | Equation():
            return {"kind": "code", "text": block.text}
        case Items():
            return {"kind": "items", "items": block.items}
    return {"kind": "note" if block.aside else "paragraph", "text": block.text}


def _grid(grid: Grid, worths: dict[str, float | None]) -> Data:
    has_bars = grid.bars or (len(grid.headers) == 2 and all(_is_chance(row[1]) for row in grid.rows))
    return {
        "kind": "grid",
        "caption": grid.caption,
        "spans": [{"text": span.text, "first": span.first, "width": len(span.headers)} for span in grid.spans],
        "headers": [figures.written(header, grid.layout) for header in grid.under_spans()],
        "left": [grid.aligned_left(column) for column in range(len(grid.headers))],
        "rows": [[_cell(cell, grid.layout) for cell in row] for row in grid.rows],
        "gaps": sorted(grid.gaps),
        "bars": has_bars,
        "worths": [worths.get(row[0]) if isinstance(row[0], str) else None for row in grid.rows] if has_bars else [],
    }


def _is_chance(cell: Cell | NamedCell) -> bool:
    return isinstance(cell, Quantity) and cell.unit is Unit.CHANCE


def _cell(cell: Cell, layout: TableLayout) -> Data:
    """A `share` is only for the length of a bar or the depth of a shade."""
    out: Data = {"text": figures.written(cell, layout)}
    if not isinstance(cell, Quantity):
        return out
    if _is_chance(cell):
        out["share"] = float(cell.value)
    if isinstance(cell.value, Fraction) and cell.unit is not Unit.ROOT and not layout.shows_fractions:
        is_short = max(cell.value.numerator.bit_length(), cell.value.denominator.bit_length()) <= _SHORT_FRACTION_BITS
        if is_short and cell.value.denominator > 1:
            out["fraction"] = figures.fraction(cell.value)
    return out


def _chart(answer: Answer, layout: TableLayout) -> Json:
    """None where the table's own bars say it all, or where there is too much to draw."""
    if isinstance(answer, Odds) and not _has_numbers(answer):
        is_of_sheet_entries = any(name in answer.rows[0].taken for name in answer.varying())
        if len(answer.rows) == 1 or is_of_sheet_entries:
            return None
    if isinstance(answer, Odds) and answer.name:
        return None
    try:
        chart = charts.chart_of(answer, layout, most_bins=_MOST_ROWS)
    except LimitError:
        raise
    except (ProbcalcError, OverflowError):
        return None
    if chart.drawn is Drawn.SIDEWAYS:
        return None
    return {
        "drawn": chart.drawn.name.lower(),
        "title": chart.title,
        "x_label": chart.x_label,
        "y_label": chart.y_label,
        "places": [place if isinstance(place, str) else f"{place:.0f}" for place in chart.places],
        "positions": [place for place in chart.places if not isinstance(place, str)],
        "series": [
            {"name": name, "heights": [None if isnan(height) else height for height in heights]}
            for name, heights in chart.series.items()
        ],
        "worths": chart.worth,
        "are_numbers": chart.are_numbers,
    }


def _summary(page: Page) -> str:
    """The first few figures, for a screen reader, and for a phone on which the table is out of sight."""
    grid = next((block for block in page if isinstance(block, Grid)), None)
    if grid is None:
        return ""
    rows = grid.rows
    if grid.bars:
        is_foregone = rows[0][1] == Quantity(Fraction(1), Unit.CHANCE) and 1 in grid.gaps
        rows = rows[1:] if is_foregone else rows[: min(grid.gaps, default=None)]
        pairs = [(row[0], row[1]) for row in rows]
    elif len(rows) == 1:
        pairs = [pair for pair in zip(grid.headers, rows[0], strict=True) if isinstance(pair[1], Quantity)]
    else:
        return ""
    texts = [" ".join(figures.written(cell, TableLayout()) for cell in pair) for pair in pairs[:_FIGURES_IN_A_SUMMARY]]
    return " · ".join(texts if len(texts) == len(pairs) else [*texts, "…"])

"""Lay rows of results out as a grid: choose the columns, put an input across, transpose."""

from collections.abc import Sequence
from itertools import groupby

from probcalc import usage
from probcalc.answers.odds import Odds, Row
from probcalc.errors import ProbcalcError
from probcalc.game.model.cases import DEPTH, EXPRESSION, OUTPUT, THRESHOLDS, UNLIMITED, WITHIN, in_full
from probcalc.game.model.inputs import Input, Setting
from probcalc.game.model.layout import TableLayout
from probcalc.game.model.subjects import CHANCE, ResultKind, SubjectOutline
from probcalc.phrases import capitalised, quoted, suggestion
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Cell, ColumnGroup, Grid, Label, NamedCell, Quantity, Unit, View
from probcalc.render.pages import headings

_WHEN_LEFT_OUT = {WITHIN.name: "ever", DEPTH.name: UNLIMITED}


def layout_for(odds: Odds, asked: TableLayout) -> TableLayout:
    """Over the table's own. A rule may go across by its name or by that in full, whichever heads its column."""
    layout = asked.over(odds.layout)
    if layout.across and layout.across not in odds.asked:
        for column in odds.rows[0].rule_columns:
            if in_full(layout.across) == column or layout.across == in_full(column):
                return replace(layout, across=column)
    return layout


def heading(odds: Odds, name: str, view: View) -> str:
    return name if view.typed else odds.roll.heading(name)


def input_cell(odds: Odds, name: str, value: Setting | None) -> Cell:
    return _WHEN_LEFT_OUT.get(name, "") if value is None else setting_cell(odds.roll.spec(name), value)


def setting_cell(spec: Input, value: Setting) -> Cell:
    text = spec.printed(value)
    return Label(text, value) if isinstance(value, int) and not text[0].isalpha() else text


def input_cells(odds: Odds, row: Row, names: Sequence[str]) -> list[Cell]:
    return [input_cell(odds, name, row.settings.get(name)) for name in names]


def input_text(odds: Odds, name: str, value: Setting | None) -> str:
    return figures.written(input_cell(odds, name, value), TableLayout())


def unit(roll: SubjectOutline, result: str) -> Unit:
    return Unit.CHANCE if roll.is_chance(result) else Unit.NUMBER


def quantity(odds: Odds, row: Row, result: str) -> Quantity:
    if row.cannot_end and odds.roll.kind(result) is ResultKind.STEPS:
        return Quantity(row[result], Unit.NEVER)
    return Quantity(row[result], unit(odds.roll, result))


def results_grid(odds: Odds, view: View) -> Grid:
    """A row for each set of inputs, or, with `across`, one input's values as the columns."""
    across = view.layout.across
    if across is not None and across not in odds.asked:
        cause = f"{usage.option('across')} takes an input that the question names, not {quoted(across)}."
        raise ProbcalcError(cause, advice=suggestion(across, odds.asked))
    always_shown = odds.asked if view.flat and not odds.name else ()
    keys = [key for key in dict.fromkeys([*always_shown, *odds.varying()]) if key != across]
    labels = [name for name in odds.rows[0].labels if odds.name or len({row.labels[name] for row in odds.rows}) > 1]
    lines: dict[tuple[Setting | None, ...], dict[Setting | None, Row]] = {}
    for row in odds.rows:
        top = row.settings.get(across) if across else None
        lines.setdefault(tuple(map(row.settings.get, keys)), {})[top] = row
    results = shown_results(odds, view)
    tops = list(dict.fromkeys(top for line in lines.values() for top in line))

    headers: list[Cell] = [heading(odds, headings.of_setting(odds.roll, name), view) for name in (*keys, *labels)]
    first = len(headers)
    headers += [header for top in tops for header in _result_headers(odds, top, view)]
    rows = []
    for line in lines.values():
        cells = input_cells(odds, next(iter(line.values())), keys)
        cells += [_label([row.labels[name] for row in line.values()]) for name in labels]
        cells += [quantity(odds, line[top], result) if top in line else "" for top in tops for result in results]
        rows.append(cells)
    grid = Grid(headers, rows, view.layout)
    if view.in_print:
        grid = replace(grid, spans=_spans(odds, tops, view, first=first), caption=_caption(odds, view))
    return turned_if_asked(grid, keys=first)


def shown_results(odds: Odds, view: View) -> list[str]:
    is_of_a_number = odds.basis.focus or (view.in_print and not odds.roll.name)
    if is_of_a_number and view.layout.across in THRESHOLDS and CHANCE in odds:
        return [CHANCE]  # its mean would be the same under each threshold
    if view.in_print:
        return [name for name in odds if name not in odds.idle]
    return list(odds)


def _result_titles(odds: Odds, view: View) -> list[str]:
    results = shown_results(odds, view)
    if view.in_print:
        return headings.of_results(odds.roll, results)
    return [heading(odds, result, view) for result in results]


def _result_headers(odds: Odds, top: Setting | None, view: View) -> list[str]:
    """Those of the columns for one value of the input that goes across."""
    results = _result_titles(odds, view)
    if not view.layout.across:
        return results
    title = _value_header(odds, view.layout.across, top, view=view)
    if len(results) == 1:
        return [title]
    between = ", " if view.in_print else ": "
    return [f"{title}{between}{result}" if title else result for result in results]


def _value_header(odds: Odds, name: str, value: Setting | None, *, view: View) -> str:
    """A word speaks for itself, and a number or a die needs the name of its input."""
    text = input_text(odds, name, value)
    if text[:1].isalpha() and isinstance(value, int | str | None):
        return text if view.typed else capitalised(text)
    if view.typed:
        return f"{name}={text}"
    name = headings.of_setting(odds.roll, name)
    return f"{odds.roll.heading(name)}: {text}" if view.in_print else f"{odds.roll.heading(name)} {text}"


def _spans(odds: Odds, tops: Sequence[Setting | None], view: View, *, first: int) -> tuple[ColumnGroup, ...]:
    across, results = view.layout.across, shown_results(odds, view)
    if across and len(results) == 1:
        return (_span_of_input(odds, across, tops, first=first),)
    if across:
        titles: list[Cell | NamedCell] = [*_result_titles(odds, view)]
        return tuple(
            ColumnGroup(_value_header(odds, across, top, view=view), first + place * len(titles), titles)
            for place, top in enumerate(tops)
        )
    apart, spans = headings.overlapping(odds.roll, results), []
    for is_apart, run in groupby(results, key=apart.__contains__):
        names = list(run)
        if is_apart:
            titles = [headings.of_result(odds.roll, name) for name in names]
            spans.append(ColumnGroup(headings.ALSO, first + results.index(names[0]), titles))
    return tuple(spans)


def _span_of_input(odds: Odds, name: str, values: Sequence[Setting | None], *, first: int) -> ColumnGroup:
    return ColumnGroup(odds.roll.heading(name), first, [_under_its_name(odds, name, value) for value in values])


def _under_its_name(odds: Odds, name: str, value: Setting | None) -> Cell | NamedCell:
    spec, text = odds.roll.spec(name), input_text(odds, name, value)
    if isinstance(value, int) and text != spec.typed(value):
        return NamedCell(capitalised(spec.typed(value)), value)
    return capitalised(text) if isinstance(value, int | str | None) else text


def _caption(odds: Odds, view: View) -> str:
    results = shown_results(odds, view)
    if view.layout.across and len(results) == 1:
        return unless_titled(headings.of_figures(odds, results[0]), odds, view)
    # Only its title says what a table of columns or of an expression is about.
    return odds.title if odds.name and not odds.roll.name and not view.titled else ""


def unless_titled(caption: str, odds: Odds, view: View) -> str:
    """Nothing, if the title above says as much."""
    return "" if view.titled and caption.casefold() in odds.title.casefold() else caption


def with_cases_across(grid: Grid, odds: Odds, view: View) -> Grid:
    """The rows of this grid end in a figure for each case. If there are several, its last header gives way to them."""
    keys, (*others, last) = odds.varying(), grid.headers
    if not keys:
        return grid
    headers = [*others, *(case_name(odds, row, keys) for row in odds.rows)]
    grid = replace(grid, headers=headers, caption=unless_titled(figures.written(last, grid.layout), odds, view))
    if len(keys) > 1 or is_a_title(odds, keys[0]):
        return grid
    values = [row.settings.get(keys[0]) for row in odds.rows]
    return replace(grid, spans=(_span_of_input(odds, keys[0], values, first=len(others)),))


def is_a_title(odds: Odds, key: str) -> bool:
    """Whether the values of this column say what they are, as an expression does."""
    return key == (EXPRESSION if odds.rows[0].name is None else OUTPUT).name


def case_name(odds: Odds, row: Row, keys: Sequence[str]) -> str:
    """As in `Stat: +1, Helpers: 2`."""
    texts = {key: input_text(odds, key, row.settings.get(key)) for key in keys}
    return ", ".join(
        text if is_a_title(odds, key) else f"{odds.roll.heading(key)}: {text}" for key, text in texts.items()
    )


def _label(values: Sequence[Setting]) -> Cell:
    distinct = list(dict.fromkeys(values))
    if len(distinct) == 1 and isinstance(distinct[0], int):
        return Label(str(distinct[0]), distinct[0])
    return " / ".join(map(str, distinct))


def turned_if_asked(grid: Grid, *, keys: int) -> Grid:
    """Swap rows and columns if the layout says so. The first `keys` columns together become the headers."""
    if not grid.layout.transpose:
        return grid

    def joined(cells: list[Cell]) -> Cell:
        return cells[0] if len(cells) == 1 else ", ".join(figures.written(cell, grid.layout) for cell in cells)

    lines = [[joined(line[:keys]), *line[keys:]] for line in (grid.headers, *grid.rows)]
    headers, *rows = map(list, zip(*lines, strict=True))
    return Grid(headers, rows, grid.layout, caption=grid.caption)


def single_grid(odds: Odds, view: View) -> Grid:
    """One row's results, one to a line, with the bands set apart from the rest."""
    results = shown_results(odds, view)
    kinds = list(map(odds.roll.kind, results))
    titled = zip(results, _result_titles(odds, view), strict=True)
    rows: list[list[Cell]] = [[title, quantity(odds, odds.row, name)] for name, title in titled]
    gaps = frozenset(place for place in range(1, len(kinds)) if kinds[place] is not kinds[place - 1])
    headers = view.headers("result", "chance" if all(map(odds.roll.is_chance, results)) else "value")
    return Grid(headers, rows, view.layout, bars=True, gaps=gaps)


def with_cut(grid: Grid, odds: Odds) -> Grid:
    return replace(grid, cut=odds.depth if odds.basis.explodes else None, remark=" ".join(odds.basis.cuts))

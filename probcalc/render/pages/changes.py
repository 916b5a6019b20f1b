"""The lines of a diff, one for each result of each case, and the tables that hold them."""

from fractions import Fraction
from math import inf

from probcalc import usage
from probcalc.answers.diff import Change, Compared, Diff
from probcalc.answers.odds import Basis, Odds
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Estimate, Figure, difference
from probcalc.game.model.layout import Cumulative
from probcalc.game.model.subjects import MEAN
from probcalc.phrases import quoted, suggestion
from probcalc.records import record, replace
from probcalc.render import figures
from probcalc.render.page import Cell, Grid, Quantity, Unit, View
from probcalc.render.pages import distributions, headings, notes, pivot
from probcalc.render.pages.bins import RunningTotals

SIDES = ("before", "after", "change")


@record(eq=False)
class Line:
    part: Compared
    row: Change
    result: str

    @property
    def is_chance(self) -> bool:
        side = self.part.before if self.result in self.row.before else self.part.after
        return side.roll.is_chance(self.result)

    @property
    def is_idle(self) -> bool:
        return self.result in self.part.before.idle and self.result in self.part.after.idle

    @property
    def change(self) -> Figure | None:
        """None if only one side has the result."""
        return self.row.change.get(self.result)

    @property
    def is_undecided(self) -> bool:
        """Whether bounds leave it open if the figure moved. A row that was proved the same stands on both sides."""
        is_open = isinstance(self.change, Estimate) and self.change.low <= 0 <= self.change.high
        return is_open and self.row.before is not self.row.after

    @property
    def size(self) -> Fraction | float:
        """What lines are sorted by: for a chance its change, and for a mean that as a share of the larger side."""
        if self.change is None:
            return inf
        step = Fraction(0) if self.is_undecided else _magnitude(self.change)
        if self.is_chance or step in (0, inf):
            return step
        return step / max(_magnitude(self.row.before[self.result]), _magnitude(self.row.after[self.result]))

    def cells(self) -> list[Cell]:
        units = [Unit.CHANCE, Unit.CHANCE, Unit.POINTS] if self.is_chance else [Unit.NUMBER, Unit.NUMBER, Unit.CHANGE]
        sides = [self.row.before.get(self.result), self.row.after.get(self.result), self.change]
        return ["" if figure is None else Quantity(figure, unit) for figure, unit in zip(sides, units, strict=True)]


def _magnitude(figure: Figure) -> Fraction | float:
    if isinstance(figure, float):
        return inf
    return abs(figure.value if isinstance(figure, Estimate) else figure)


def lines_of(part: Compared) -> list[Line]:
    return [Line(part, row, result) for row in part.rows for result in dict.fromkeys([*row.before, *row.after])]


def grid(part: Compared, lines: list[Line], view: View) -> Grid:
    """Lines of one part, with a column for each input that varies."""
    odds, keys = part.before, part.before.varying()
    if view.in_print:
        lines = [line for line in lines if not line.is_idle]
    after = keys_after(part, view)
    headers: list[Cell] = [pivot.heading(odds, key, view) for key in keys]
    headers += [*(_heading_after(part, key, view) for key in after), *view.headers("result", *SIDES)]
    rows = []
    for line in lines:
        cells = pivot.input_cells(odds, line.row.before, keys) + pivot.input_cells(part.after, line.row.after, after)
        rows.append([*cells, _result(line, view), *line.cells()])
        if view.flat and line.result == MEAN:  # a spreadsheet gets one table, so the totals are results in it
            lead = distributions.first_header(view.layout.cumulative or Cumulative.AT_LEAST)
            for total, *sides in totals(line.row, view):
                rows.append([*cells, f"{lead} {figures.written(total, view.layout)}", *sides])
    found, names = Grid(headers, rows, view.layout), [*keys, *after]
    if view.layout.across in names:
        found = _across(found, names.index(view.layout.across), view)
    return pivot.turned_if_asked(found, keys=len(names) + 1)


def totals(row: Change, view: View) -> list[list[Cell]]:
    """Each total, with the chance of reaching it before and after, and the change. None unless both are numbers."""
    if row.before.numbers is None or row.after.numbers is None:
        return []
    columns = [RunningTotals(row.before.numbers), RunningTotals(row.after.numbers)]
    cumulative = view.layout.cumulative or Cumulative.AT_LEAST
    rows: list[list[Cell]] = []
    for span in distributions.bins_for(columns, view):
        old, new = (column.chance(span, cumulative) for column in columns)
        chances = [Quantity(old, Unit.CHANCE), Quantity(new, Unit.CHANCE)]
        rows.append([span.cell(cumulative), *chances, Quantity(difference(old, new), Unit.POINTS)])
    return rows


def check_across(answer: Diff, view: View) -> None:
    across, option = view.layout.across, usage.option("across")
    if across is None:
        return
    if view.flat and answer.is_of_tables:
        raise ProbcalcError(f"{option} cannot shape all the tables as one spreadsheet.", advice="Name a roll.")
    known = dict.fromkeys(name for part in answer.parts for name in (*part.before.varying(), *keys_after(part)))
    if across not in known:
        advice = suggestion(across, known) if known else "Give an input a range, as in stat=0..2."
        raise ProbcalcError(f"{option} takes an input that has several values, not {quoted(across)}.", advice=advice)


def _across(grid: Grid, column: int, view: View) -> Grid:
    """The values of one column become headers, and before, after and the change become rows."""
    first_side, name = len(grid.headers) - len(SIDES), grid.headers[column]

    def others(cells: list[Cell]) -> tuple[Cell, ...]:
        return (*cells[:column], *cells[column + 1 : first_side])

    cells: dict[tuple[Cell, ...], dict[Cell, Cell]] = {}
    for row in grid.rows:
        for side, cell in zip(grid.headers[first_side:], row[first_side:], strict=True):
            cells.setdefault((*others(row), side), {})[row[column]] = cell
    tops = list(dict.fromkeys(row[column] for row in grid.rows))
    titles = [f"{name}{'=' if view.typed else ': '}{figures.written(top, grid.layout)}" for top in tops]
    rows = [[*key, *(found.get(top, "") for top in tops)] for key, found in cells.items()]
    return Grid([*others(grid.headers), *view.headers("side"), *titles], rows, grid.layout)


def keys_after(part: Compared, view: View | None = None) -> list[str]:
    """What tells its rows apart on the side after. A spreadsheet has no note, so it gets all that moved."""
    varying = part.after.varying()
    return [key for key in part.moved if key in varying or (view and view.flat)]


def _heading_after(part: Compared, key: str, view: View) -> str:
    heading = pivot.heading(part.after, key, view)
    return heading if key in part.after.rows[0].rule_columns else f"{heading} after"


def after_in_words(line: Line) -> list[str]:
    part, view = line.part, View()
    texts = {key: pivot.input_text(part.after, key, line.row.after.settings.get(key)) for key in keys_after(part)}
    return [f"{_heading_after(part, key, view)}: {text}" for key, text in texts.items()]


def basis(part: Compared) -> Basis:
    """The title says which rules changed. Where inputs did too, either side may rest on what the other does not."""
    before, after = part.before.basis, part.after.basis
    found = replace(after, changed={}, typed=before.typed + after.typed)
    if not set(part.moved) - set(part.after.rows[0].rule_columns):
        return found
    only_before = [f"it is assumed that {text}" for text in before.assumed if text not in after.assumed]
    only_before += [text for text in before.cautions if text not in after.cautions]
    taken = [*(f"Before: {text}" for text in before.taken), *(f"After: {text}" for text in after.taken)]
    ruled = {*after.changed, *part.after.rows[0].ruled}
    unchanged = {rule: text for rule, text in before.readings.items() if rule not in ruled}
    return replace(
        found,
        readings={**unchanged, **after.readings},
        short={**before.short, **after.short},
        taken=after.taken if before.taken == after.taken else tuple(taken),
        aside=tuple({node.span.written: node for node in (*before.aside, *after.aside)}.values()),
        in_some_rows=(*after.in_some_rows, *(f"Before: {text.removesuffix('.')}." for text in only_before)),
    )


def both_sides(part: Compared) -> Odds:
    """One answer with the rows of both, for a note that states only what they share."""
    rows = tuple(replace(row, labels={}) for row in (*part.before.rows, *part.after.rows))
    explodes = part.before.basis.explodes or part.after.basis.explodes
    return replace(part.before, rows=rows, basis=replace(basis(part), explodes=explodes))


def _result(line: Line, view: View) -> str:
    odds = line.part.before if line.result in line.row.before else line.part.after
    return (
        headings.of_result(odds.roll, line.result)
        if view.in_print
        else pivot.heading(line.part.before, line.result, view)
    )


def _place(line: Line, view: View) -> list[Cell]:
    """Its table, its inputs and its result."""
    odds = line.part.before
    if not view.in_print:
        return [odds.name, where(line.part, line.row, only_varied=view.terminal), line.result]
    names = [name for name in odds.asked if name in line.row.before.settings]
    return [odds.title, pivot.case_name(odds, line.row.before, names), _result(line, view)]


def across_tables(lines: list[Line], view: View) -> Grid:
    rows = [[*_place(line, view), *line.cells()] for line in lines]
    return Grid(view.headers("table", "inputs", "result", *SIDES), rows, view.layout)


def where(part: Compared, row: Change, *, only_varied: bool = False) -> str:
    """The row's inputs as they are typed. `only_varied` leaves out those that all rows share."""
    names = dict.fromkeys([*part.before.varying(), *part.moved]) if only_varied else part.before.asked
    settings, later = row.before.settings, row.after.settings
    before = notes.typed(part.before.roll, {name: settings[name] for name in names if name in settings})
    moved = {name: later[name] for name in part.moved if name in later and later[name] != settings.get(name)}
    return f"{before} → {notes.typed(part.after.roll, moved)}".strip() if moved else before

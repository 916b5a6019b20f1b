"""The page and the JSON of an answer about chances."""

from collections.abc import Mapping
from fractions import Fraction

from probcalc import usage
from probcalc.answers.odds import Milestone, Odds, Reached, Row
from probcalc.errors import ProbcalcError
from probcalc.game.model.subjects import MEAN
from probcalc.phrases import counted, joined
from probcalc.records import replace
from probcalc.render.page import Data, Grid, Heading, Page, View, paragraph
from probcalc.render.pages import distributions, footnotes, notes, pivot, random_tables, values

_HOW_OFTEN = {Fraction(1, 2): "half the time", Fraction(9, 10): "nine times in ten"}


def page(odds: Odds, view: View) -> Page:
    if not (odds := odds.with_figures()).rows:
        nothing = pivot.with_cut(Grid(view.headers("total", "chance"), []), odds)
        return [Heading(odds.title), nothing] if view.flat else [Heading(odds.title), *paragraph(*odds.basis.cuts)]
    view = replace(view, layout=pivot.layout_for(odds, view.layout), typed=view.typed and not odds.name)
    if odds.rows[0].numbers is not None and not odds.varying():  # as in `d8 d8`, whose columns could not be told apart
        odds = replace(odds, rows=odds.rows[:1])
    grids = _grids(odds, view)
    if view.flat:
        return [Heading(odds.title), pivot.with_cut(grids[0], odds)]
    body: Page = [*paragraph(grids[0].caption), *grids] if view.terminal else [*grids]
    if view.terminal and grids[0].bars:
        body += paragraph(*_when_it_ends(odds))
    if view.terminal and odds.rows[0].numbers is not None and len(grids) == 1 and not odds.name:
        body += paragraph(f"For the chance of each total, add {usage.flag('transpose')}.")
    if view.in_print or view.has_chosen_note:
        shown = [figure for grid in grids for figure in grid.figures()]
        return [Heading(odds.title), *body, *paragraph(*footnotes.of_odds(odds, shown, view), aside=True)]
    exact = notes.exactness([figure for grid in grids for figure in grid.figures()], odds, view)
    asked, grounds = notes.what_was_asked(odds, view), notes.grounds(odds.basis, view)
    return [*body, *paragraph(asked, *_key(odds, grids[0]), exact, *grounds, aside=True)]


def _gloss(odds: Odds, result: str) -> str:
    """Its title, if that says more than its name does."""
    title = odds.roll.titles.get(result, "")
    return "" if title.lower().removeprefix("mean ") == result.replace("_", " ").replace(".", " ") else title


def _key(odds: Odds, grid: Grid) -> list[str]:
    """The titles that the table has no room for."""
    if grid.glosses or odds.rows[0].numbers is not None:
        return []
    return [f"{name} is '{title}'." for name in odds if (title := _gloss(odds, name))]


def _grids(odds: Odds, view: View) -> list[Grid]:
    layout = view.layout
    if odds.rows[0].numbers is not None:
        return distributions.grids(odds, view)
    if layout.cumulative or layout.group or layout.tail is not None:
        options = joined([usage.option(name) for name in ("cumulative", "group", "tail")], "and")
        raise ProbcalcError(
            f"{options} shape a distribution of numbers.",
            advice=f"Ask for one with {usage.flag('distribution')}, and with no total to reach.",
        )
    if view.in_print and random_tables.applies(odds, layout):
        return [random_tables.grid(odds, view)]
    if len(odds.rows) == 1 and not (view.flat or odds.name or layout.across or layout.transpose):
        glosses = tuple(_gloss(odds, name) for name in odds) if view.typed else ()
        return [replace(pivot.single_grid(odds, view), glosses=glosses)]
    return [pivot.results_grid(odds, view)]


def _when_it_ends(odds: Odds) -> list[str]:
    if any(milestone.reached is Reached.NO_END for milestone in odds.milestones):
        return ["It never ends."]
    if not odds.milestones:
        return []
    half, most = odds.milestones
    if half.reached is not Reached.BY:  # that says it of nine in ten too
        return [f"Ends {_milestone(half)}."]
    if (half.reached, half.steps) == (most.reached, most.steps):
        return [f"Ends {_milestone(most)}."]
    return [f"Ends {_milestone(half)}, and {_milestone(most)}."]


def _milestone(milestone: Milestone) -> str:
    steps, share = counted(milestone.steps, "step"), _HOW_OFTEN[milestone.share]
    when = {
        Reached.BY: f"within {steps}",
        Reached.LATER: f"within {steps} less than",
        Reached.NEVER: "at all less than",
    }
    return f"{when[milestone.reached]} {share}"


def data(odds: Odds) -> Data:
    return {"depth": odds.depth, "rows": [_row_data(row) for row in odds.rows], **notes.data(odds.basis)}


def _row_data(row: Row) -> Data:
    errors, results = values.errors(row), values.results(row)
    out: Data = {"inputs": values.settings(row.inputs), "results": results, "error": errors}
    if row.name is not None:
        out = {"name": row.name, **out, "results": {MEAN: None} | results}
    if row.ruled:
        out["rules"] = values.settings(row.ruled)
    if row.taken:
        out["from_sheet"] = row.taken
    if row.distribution is not None:
        out |= distributions.data(row.distribution)
        errors |= distributions.errors(row.distribution)
    return out


def tables_data(tables: Mapping[str, Odds]) -> list[Data]:
    return [{"name": name, "title": table.title, "note": table.note, **data(table)} for name, table in tables.items()]

"""The tables and the JSON of distributions."""

from probcalc import usage
from probcalc.answers.distribution import MEDIAN, PERCENTILES, Distribution, WordDistribution
from probcalc.answers.odds import Odds, Row
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Estimate
from probcalc.exact.weights import Number
from probcalc.game.model.layout import Cumulative, TableLayout
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Cell, Data, Grid, Label, Quantity, Unit, View
from probcalc.render.pages import headings, pivot, values
from probcalc.render.pages.bins import Bin, RunningTotals, bins

_MOST_SIDE_BY_SIDE = 8
_ROWS_ON_A_SCREEN = 32


def grids(odds: Odds, view: View) -> list[Grid]:
    """For an answer whose every row has a distribution: their chances side by side, and a summary of each."""
    layout, keys = view.layout, odds.varying()
    if layout.across and layout.across not in keys:
        example = f"n=1..3 with {usage.option('across', 'n')}"
        raise ProbcalcError(f"{usage.option('across')} takes an input that has several values, as in {example}.")
    distributions = [row.distribution for row in odds.rows if row.distribution is not None]
    summaries = list(map(summary, distributions))
    headers = [*(pivot.heading(odds, key, view) for key in keys), *view.headers(*summaries[0])]
    rows = [[*pivot.input_cells(odds, row, keys), *own.values()] for row, own in zip(odds.rows, summaries, strict=True)]
    summarised = Grid(headers, rows, layout)
    is_shaped = replace(layout, figures=None, digits=None, note=None, footnote=None) != TableLayout()
    if view.terminal and len(odds.rows) > _MOST_SIDE_BY_SIDE and not is_shaped:
        return [summarised]
    columns = list(map(RunningTotals, distributions))
    if view.in_print:
        chances = pivot.with_cases_across(_chances(columns, [], view, of=number_name(odds)), odds, view)
    else:
        names: list[Cell] = [_column_name(odds, row, keys) for row in odds.rows] if keys else []
        chances = _chances(columns, names, view, of=odds.basis.focus)
    if odds.name and not (odds.roll.name or view.titled):  # only its title says which dice these are
        chances = replace(chances, caption=odds.title)
    chances = pivot.turned_if_asked(chances, keys=1)
    return [chances] if odds.name else [chances, summarised]


def number_name(odds: Odds) -> str:
    """What a book calls the number that the distributions are of."""
    return headings.of_number(odds.roll, odds.basis.focus, usual=odds.basis.focus.replace("_", " "))


def _column_name(odds: Odds, row: Row, keys: list[str]) -> str:
    texts = {key: pivot.input_text(odds, key, row.settings.get(key)) for key in keys}
    return ", ".join(text if pivot.is_a_title(odds, key) else f"{key}={text}" for key, text in texts.items())


def _chances(columns: list[RunningTotals], names: list[Cell], view: View, *, of: str) -> Grid:
    """A lone column needs no name, and in a terminal it gets bars."""
    cumulative = view.layout.cumulative
    spans = bins_for(columns, view)
    headers = [*view.headers(first_header(cumulative, of)), *(names or view.headers("chance"))]
    rows: list[list[Cell]] = [
        [span.cell(cumulative), *(Quantity(column.chance(span, cumulative), Unit.CHANCE) for column in columns)]
        for span in spans
    ]
    bars = view.terminal and len(columns) == 1 and not names and not view.layout.transpose
    if bars and not cumulative:
        headers.append(first_header(Cumulative.AT_LEAST))
        for row, span in zip(rows, spans, strict=True):
            row.append(Quantity(columns[0].chance(span, Cumulative.AT_LEAST), Unit.CHANCE))
    return Grid(headers, rows, view.layout, bars=bars)


def bins_for(columns: list[RunningTotals], view: View) -> list[Bin]:
    return bins(columns, view.layout, fit=_ROWS_ON_A_SCREEN if view.terminal else view.most_rows)


def first_header(cumulative: Cumulative | None, of: str = "") -> str:
    if cumulative:
        return f"{of} {cumulative.replace('-', ' ')}".strip()
    return of or "total"


def summary(distribution: Distribution) -> dict[str, Cell]:
    found: dict[str, Cell] = {
        "mean": Quantity(distribution.mean(), Unit.NUMBER),
        "spread": Quantity(distribution.variance(), Unit.ROOT),
    }
    for percent in PERCENTILES:
        found["median" if percent == MEDIAN else f"{percent}th"] = _percentile_cell(distribution.percentile(percent))
    return found


def _percentile_cell(value: Number | Estimate) -> Cell:
    if isinstance(value, Estimate):
        return f"{figures.fraction(value.low)} to {figures.fraction(value.high)}"
    return Label(figures.fraction(value), value)


def errors(distribution: Distribution) -> Data:
    """The bound on any one of its chances, and that on its tail."""
    listing = distribution.listing
    if not listing.is_bounded:
        return {}
    bounded = [chance for chance in map(listing.chance, listing.weights) if isinstance(chance, Estimate)]
    worst = {"distribution": max(bounded, key=lambda chance: chance.error)} if bounded else {}
    return values.errors({**worst, "tail": distribution.tail})


def data(distribution: Distribution) -> Data:
    if isinstance(distribution, WordDistribution) or not distribution:
        chances = {str(word): figures.exact(chance) for word, chance in distribution.items()}
        return {"distribution": chances, "tail": figures.exact(distribution.tail)}
    listing, variance = distribution.listing, {"variance": distribution.variance()}
    listed = zip(listing.values, listing.weights, strict=True)
    percentiles = {str(percent): distribution.percentile(percent) for percent in PERCENTILES}
    spans = {name: value for name, value in percentiles.items() if isinstance(value, Estimate)}
    spans |= {"median": spans[str(MEDIAN)]} if str(MEDIAN) in spans else {}
    return {
        "distribution": {figures.fraction(value): figures.exact(listing.chance(weight)) for value, weight in listed},
        "tail": figures.exact(distribution.tail),
        "summary": {
            **values.results(variance),
            "median": figures.exact(percentiles[str(MEDIAN)]),
            "percentiles": {name: figures.exact(value) for name, value in percentiles.items()},
            "error": values.errors({**variance, **spans}),
        },
    }

"""Decide what a chart of an answer shows. Drawing it is the job of `formats/pictures.py`."""

from collections.abc import Mapping, Sequence
from math import nan

from probcalc.answers.diff import Diff
from probcalc.answers.distribution import Distribution
from probcalc.answers.odds import Odds, Row
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Figure
from probcalc.game.model.cases import THRESHOLDS, WITHIN
from probcalc.game.model.layout import Look, TableLayout
from probcalc.phrases import capitalised, one_line
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Chart, Drawn, View
from probcalc.render.pages import changes, distributions, effects, footnotes, headings, pivot, worth
from probcalc.render.pages.bins import RunningTotals, bins
from probcalc.render.pages.changes import Line

_MOST_SERIES, _MOST_BARS = 12, 120
_MOST_BINS, _MOST_DISTRIBUTIONS_AS_BARS = 60, 3
_MOST_CHANGES, _LARGEST_CHANGES = 20, 16
_CHANCE, _MEAN = "Chance (%)", "Mean"
_USUAL_LOOK = Look()


def chart_of(answer: object, layout: TableLayout, look: Look = _USUAL_LOOK, most_bins: int = _MOST_BINS) -> Chart:
    if isinstance(answer, Diff) and answer.each:
        raise ProbcalcError("this is too much for one chart.", advice="Name a roll, or give each rule one value.")
    if isinstance(answer, Diff) and answer.whole_game and any(each.verdict.moves for each in answer.effects):
        chart = _of_effects(answer)
        title = one_line(chart.title if look.title is None else look.title)
        return replace(chart, title=title, note=one_line(f"{layout.note or ''} {chart.note}"), look=look)
    if isinstance(answer, Diff) and answer.parts:
        sides = [side for part in answer.parts for side in (part.after, part.before)]
        odds, chart = (
            next((side for side in sides if side.basis.explodes), sides[0]),
            _of_diff(answer, layout, most_bins),
        )
        rows = [side for row in answer.rows for side in (row.before, row.after)]
    elif isinstance(answer, Odds):
        if not (answer := answer.with_figures()).rows:
            raise ProbcalcError("there is nothing to draw.", advice=" ".join(answer.basis.cuts))
        layout = pivot.layout_for(answer, layout)
        odds, chart, rows = answer, _of_odds(answer, layout, most_bins), list(answer.rows)
    else:
        raise ProbcalcError("only an answer from odds or diff can be drawn.")
    if len(chart.series) > _MOST_SERIES or (chart.drawn is not Drawn.LINES and len(chart.places) > _MOST_BARS):
        advice = f"It has room for {_MOST_SERIES} lines or {_MOST_BARS} bars, so ask about fewer results or rows."
        raise ProbcalcError("this is too much for one chart.", advice=advice)
    shown, view = [figure for row in rows for figure in row.values()], View(layout)
    if isinstance(answer, Diff) and answer.is_of_tables:
        note = [layout.note or "", footnotes.caveat(shown, odds, view)]
    elif isinstance(answer, Diff) and answer.parts[0].moved:
        note = footnotes.of_odds(changes.both_sides(answer.parts[0]), shown, view)
    else:
        # A chart has nothing across its columns, so that input is stated if it is fixed.
        note = footnotes.of_odds(replace(odds, layout=TableLayout()), shown, view)
    return replace(
        chart,
        title=one_line(chart.title if look.title is None else look.title),
        series={one_line(name): heights for name, heights in chart.series.items()},
        note=one_line(" ".join(note)),
        look=look,
    )


def _height(value: Figure, is_chance: bool) -> float:
    if isinstance(value, float):
        return nan
    return float(value) * 100 if is_chance else float(value)


def _values(odds: Odds, row: Row, keys: Sequence[str]) -> list[str]:
    return [pivot.input_text(odds, key, row.settings.get(key)) for key in keys]


def _of_distributions(
    title: str, named: Mapping[str, Distribution], layout: TableLayout, *, of: str, fit: int
) -> Chart:
    columns = {name: RunningTotals(distribution) for name, distribution in named.items()}
    spans, cumulative = bins(list(columns.values()), layout, fit, even=True), layout.cumulative
    return Chart(
        Drawn.BARS if len(columns) <= _MOST_DISTRIBUTIONS_AS_BARS else Drawn.LINES,
        title,
        x_label=capitalised(distributions.first_header(cumulative, of)),
        y_label=_CHANCE,
        places=[figures.written(span.cell(cumulative), layout) for span in spans],
        series={
            name: [_height(column.chance(span, cumulative), is_chance=True) for span in spans]
            for name, column in columns.items()
        },
        are_numbers=True,
    )


def _of_odds(odds: Odds, layout: TableLayout, fit: int) -> Chart:
    keys = odds.varying()
    if named := {pivot.case_name(odds, row, keys): row.numbers for row in odds.rows if row.numbers is not None}:
        return _of_distributions(odds.title, named, layout, of=distributions.number_name(odds), fit=fit)
    shown = pivot.shown_results(odds, View(layout))
    results = [name for name in shown if odds.roll.is_chance(name)] or shown
    if not keys:
        return _of_one_row(odds, results)
    # Time, a target number and a named scale of difficulty are read along a line.
    along = [key for key in keys if key in (WITHIN.name, *THRESHOLDS) or odds.roll.spec(key).names]
    x = max(along or keys, key=lambda key: len({row.settings.get(key) for row in odds.rows}))
    if layout.across and layout.across in keys:
        x = layout.across
    bands = odds.roll.bands
    if not bands or not set(bands) <= set(results):
        return _lines(odds, results, x)
    if x not in along:
        return _stacked(odds)
    first, *others = bands
    return _lines(odds, [first] if len(others) == 1 else bands, x)  # of two bands, one tells all


def _y_label(odds: Odds, results: Sequence[str]) -> str:
    if odds.roll.is_chance(results[0]):
        return _CHANCE
    return headings.of_result(odds.roll, results[0]) if len(results) == 1 else _MEAN


def _of_one_row(odds: Odds, results: Sequence[str]) -> Chart:
    places = headings.of_results(odds.roll, results)
    series = {"": [_height(odds.rows[0][name], odds.roll.is_chance(name)) for name in results]}
    return Chart(
        Drawn.BARS,
        odds.title,
        x_label="",
        y_label=_y_label(odds, results),
        places=places,
        series=series,
        worth=worth.of_results(odds.roll, results),
    )


def _stacked(odds: Odds) -> Chart:
    keys, heading, bands = odds.varying(), odds.roll.heading, worth.worst_first(odds.roll, odds.roll.bands)
    return Chart(
        Drawn.STACKED,
        odds.title,
        x_label=", ".join(map(heading, keys)),
        y_label=_CHANCE,
        places=[", ".join(_values(odds, row, keys)) for row in odds.rows],
        series={heading(band): [_height(row[band], is_chance=True) for row in odds.rows] for band in bands},
        worth=worth.of_results(odds.roll, bands),
        are_numbers=len(keys) == 1 and _are_plain_numbers(odds, keys[0]),
    )


def _are_plain_numbers(odds: Odds, name: str) -> bool:
    """Whether an input's values are all numbers, none of which has a name."""
    values = [row.settings.get(name) for row in odds.rows]
    return all(isinstance(value, int) and value not in odds.roll.spec(name).names.values() for value in values)


def _lines(odds: Odds, results: Sequence[str], x: str) -> Chart:
    roll = odds.roll
    stops = list(dict.fromkeys(row.settings.get(x) for row in odds.rows))
    numbers = sorted(stop for stop in stops if isinstance(stop, int))
    places: Sequence[str] | Sequence[float]
    if len(numbers) == len(stops):
        stops = list(numbers)
    if _are_plain_numbers(odds, x) and not roll.spec(x).signed:
        places = list(map(float, numbers))
    else:
        places = [pivot.input_text(odds, x, stop) for stop in stops]
    at = {stop: place for place, stop in enumerate(stops)}
    others = [key for key in odds.varying() if key != x]
    series: dict[str, list[float]] = {}
    for row in odds.rows:
        for name in results:
            parts = [pivot.case_name(odds, row, others), headings.of_result(roll, name) if len(results) > 1 else ""]
            line = series.setdefault(", ".join(filter(None, parts)), [nan] * len(at))
            line[at[row.settings.get(x)]] = _height(row[name], roll.is_chance(name))
    y_label = _y_label(odds, results)
    if y_label == _CHANCE and len(results) == 1 and roll.name:
        y_label = f"{headings.of_figures(odds, results[0])} (%)"
    x_label = roll.titles.get(x, "Steps") if x == WITHIN.name else roll.heading(x)
    return Chart(
        Drawn.BARS if pivot.is_a_title(odds, x) else Drawn.LINES,  # nothing lies between two expressions
        odds.title,
        x_label=x_label,
        y_label=y_label,
        places=places,
        series=series,
        worth=worth.of_results(roll, results) if len(results) > 1 and not others else (),
        are_numbers=_are_plain_numbers(odds, x),
    )


def _of_diff(answer: Diff, layout: TableLayout, fit: int) -> Chart:
    part, rows = answer.parts[0], answer.rows
    before, after = rows[0].before.numbers, rows[0].after.numbers
    if len(rows) == 1 and before is not None and after is not None:
        named = {f"Before: {part.before.title}": before, f"After: {part.after.title}": after}
        if part.before.roll.name:
            named = {"Before": before, "After": after}
        return _of_distributions(answer.title, named, layout, of=distributions.number_name(part.before), fit=fit)
    shared = [line for part in answer.parts for line in changes.lines_of(part) if line.change is not None]
    shared = [line for line in shared if not line.is_idle]
    if not shared:
        raise ProbcalcError("the two sides share no result to draw.")
    lines = [line for line in shared if line.is_chance] or shared
    if answer.is_of_tables or len(lines) > _MOST_CHANGES:
        lines = sorted(lines, key=lambda line: -line.size)[:_LARGEST_CHANGES]
    return Chart(
        Drawn.BARS if len(rows) == 1 else Drawn.SIDEWAYS,
        answer.title,
        x_label="Largest changes" if answer.is_of_tables and len(lines) < len(shared) else "Result",
        y_label=_CHANCE if lines[0].is_chance else _MEAN,
        places=list(map(_place, lines)),
        series={
            "Before": [_height(line.row.before[line.result], line.is_chance) for line in lines],
            "After": [_height(line.row.after[line.result], line.is_chance) for line in lines],
        },
    )


def _of_effects(answer: Diff) -> Chart:
    """Each result that moves, in the case where it was found to move the most."""
    revision = answer.revision
    assert revision, "a whole game has one"
    moved = [
        (revision.after.rolls[each.roll], each.result, each.largest or each.examples[0])
        for each in answer.effects
        if each.verdict.moves
    ]
    chances = [(roll, result, case) for roll, result, case in moved if roll.is_chance(result)]
    chances.sort(key=lambda each: -abs(float(each[2].after) - float(each[2].before)))
    drawn, is_chance = (chances or moved)[:_LARGEST_CHANGES], bool(chances)
    places = [
        ", ".join(filter(None, [roll.title, headings.of_result(roll, result), effects.case_in_words(roll, case)]))
        for roll, result, case in drawn
    ]
    return Chart(
        Drawn.SIDEWAYS,
        answer.title,
        x_label="Largest changes found",
        y_label=_CHANCE if is_chance else _MEAN,
        places=list(map(one_line, places)),
        series={
            "Before": [_height(case.before, is_chance) for _, _, case in drawn],
            "After": [_height(case.after, is_chance) for _, _, case in drawn],
        },
        note=effects.caveat(revision),
    )


def _place(line: Line) -> str:
    odds = line.part.before
    parts = [pivot.case_name(odds, line.row.before, odds.varying()), *changes.after_in_words(line)]
    parts.append(headings.of_result(odds.roll, line.result))
    return ", ".join(filter(None, [odds.title, *parts] if odds.name else parts))

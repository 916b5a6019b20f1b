"""The page and the JSON of a search."""

from collections.abc import Sequence

from probcalc import limits, usage
from probcalc.answers.check import Truth
from probcalc.answers.odds import Basis
from probcalc.answers.tune import Dial, Tuned, TunedRow, Varies, Why
from probcalc.exact.estimate import Figure
from probcalc.game.model.cases import in_full
from probcalc.phrases import capitalised, counted, joined
from probcalc.records import replace
from probcalc.render import figures
from probcalc.render.page import Cell, Data, Grid, Heading, Label, Page, Paragraph, Quantity, Unit, View, paragraph
from probcalc.render.pages import check, footnotes, headings, notes, pivot, values

_ROWS_ON_A_PAGE = 10
_BECAME_OF = {
    Why.FORBIDDEN: "not allowed by the game",
    Why.OVER_LIMIT: "past a limit",
    Why.FAILED: "impossible to work out",
    Why.UNDECIDED: "undecided",
}


def page(answer: Tuned, view: View) -> Page:
    rows = answer.rows if answer.is_trimmed or view.flat else answer.rows[:_ROWS_ON_A_PAGE]
    grid = _grid(answer, rows, view)
    if view.flat:
        return [Heading(answer.title), pivot.with_cut(grid, answer.odds) if answer.odds else grid]
    sought = [_wanted(answer, view), _today(answer)]
    outcome = [_effort(answer), _outcome(answer, len(rows), view)]
    remarks = [*map(Paragraph, _unsettled(answer, view)), *_why_the_nearest_misses(answer)]
    asked, footer = _what_was_asked(answer, view), _footer(answer, grid.figures(), view)
    if view.terminal:
        return [grid, *paragraph(*sought, *outcome), *remarks, *paragraph(asked, *footer, aside=True)]
    body = [*paragraph(*sought, asked), grid, *paragraph(*outcome), *remarks]
    return [Heading(answer.title), *body, *paragraph(*footer, aside=True)]


def _wanted(answer: Tuned, view: View) -> str:
    if answer.target and answer.odds:
        result = answer.result if view.typed else headings.of_figures(answer.odds, answer.result)
        start, is_range, end = answer.target.text.partition("..")
        if not is_range:
            return f"Wanted: {result} near {start}."
        bounds = f"from {start} to {end}" if start and end else f"of {start or end} or {'more' if start else 'less'}"
        return f"Wanted: {result} {bounds}."
    claims = [counted(len(answer.claims), "claim")] if len(answer.claims) > 1 else list(answer.claims)
    return f"Wanted to hold: {joined([*claims, *answer.tests], 'and')}."


def _today(answer: Tuned) -> str:
    today = [f"{_name(dial, answer)}={dial.spec.typed(dial.today)}" for dial in answer.dials if dial.today is not None]
    return f"Today: {' '.join(today)}." if today else ""


def _what_was_asked(answer: Tuned, view: View) -> str:
    """What all the rows share, but for what is varied."""
    if answer.odds is None:
        return ""
    first = answer.odds.rows[0]
    varied = {*first.rule_columns, *(dial.name for dial in answer.dials if dial.sets is not Varies.RULE)}
    # A row with no value for what is varied keeps that out of the line, even if only one setting is left.
    blank = replace(first, settings={name: value for name, value in first.settings.items() if name not in varied})
    odds = replace(answer.odds, rows=(*answer.odds.rows, blank))
    return notes.what_was_asked(odds, view) if view.terminal else notes.fixed_inputs(odds, view)


def _name(dial: Dial, answer: Tuned) -> str:
    is_taken = answer.odds is not None and in_full(dial.name) in answer.odds.rows[0].rule_columns
    return in_full(dial.name) if dial.sets is Varies.RULE and is_taken else dial.name


def _grid(answer: Tuned, rows: Sequence[TunedRow], view: View) -> Grid:
    """A terminal has the options to paste, a book a column for each dial, and a spreadsheet both."""
    columns: list[tuple[Cell, list[Cell]]] = []
    if not view.terminal:
        for at, dial in enumerate(answer.dials):
            columns.append(
                (_heading(dial, answer, view), [pivot.setting_cell(dial.spec, row.values[at]) for row in rows])
            )
    if not view.in_print:
        columns.append(("options", [row.options for row in rows]))
    named = _gaps(answer, rows, view) if answer.odds else _verdicts(answer, rows)
    if view.flat:
        named["meets"] = [_meets(row) for row in rows]
        named["search"] = ["complete" if answer.complete else "incomplete"] * len(rows)
    if answer.odds:
        title = answer.result if view.typed else headings.of_result(answer.odds.roll, answer.result)
        columns.append((title, [figure_cell(answer, row) for row in rows]))
    columns += zip(view.headers(*named), named.values(), strict=True)
    headers, cells = zip(*columns, strict=True)
    return Grid(list(headers), list(map(list, zip(*cells, strict=True))), view.layout)


def _heading(dial: Dial, answer: Tuned, view: View) -> str:
    name = _name(dial, answer)
    if answer.odds:
        return pivot.heading(answer.odds, name, view)
    return name if view.typed else capitalised(name.replace("_", " "))


def _meets(row: TunedRow) -> str:
    if row.is_undecided:
        return "undecided"
    return "yes" if row.meets else "no"


def figure_cell(answer: Tuned, row: TunedRow) -> Quantity:
    assert answer.odds is not None
    return Quantity(row.figures[answer.result], pivot.unit(answer.odds.roll, answer.result))


def choices(answer: Tuned) -> dict[str, Cell]:
    """What a sentence can say of the nearest setting: each dial's value, and then the figure."""
    row = answer.rows[0]
    found = {
        _name(dial, answer): pivot.setting_cell(dial.spec, value)
        for dial, value in zip(answer.dials, row.values, strict=True)
    }
    return found | {answer.result: figure_cell(answer, row)} if answer.odds else found


def _gaps(answer: Tuned, rows: Sequence[TunedRow], view: View) -> dict[str, list[Cell]]:
    assert answer.odds is not None and answer.target is not None
    if answer.meeting and answer.target.is_range and not view.flat:
        return {}
    unit = Unit.POINTS if answer.odds.roll.is_chance(answer.result) else Unit.CHANGE
    gaps = [row.off_by for row in rows]
    return {"off by": ["" if gap is None or isinstance(gap, float) else Quantity(gap, unit) for gap in gaps]}


def _verdicts(answer: Tuned, rows: Sequence[TunedRow]) -> dict[str, list[Cell]]:
    changes: dict[str, list[Cell]] = {"rules changed": [Label(str(row.changes), row.changes) for row in rows]}
    return changes if answer.meeting else changes | {"misses": [_misses(row) for row in rows]}


def _misses(row: TunedRow) -> str:
    undecided = [name for name in row.misses if row.verdicts[name].verdict is Truth.UNDECIDED]
    names = [f"{name} (undecided)" if name in undecided else name for name in row.misses]
    return "; ".join([*names, f"{len(row.unchecked)} not checked"] if row.unchecked else names)


def _effort(answer: Tuned) -> str:
    if answer.tried == answer.settings:
        return "Tried the one setting." if answer.tried == 1 else f"Tried all {answer.settings:,} settings."
    stopped = "the limit on rows" if answer.tried == limits.ROWS else "the end of the budget"
    has_today = any(dial.today is not None for dial in answer.dials)
    which = "those nearest to today's" if has_today else "the first"
    return f"Tried only {answer.tried:,} of {answer.settings:,} settings, {which}, and stopped at {stopped}."


def _outcome(answer: Tuned, shown: int, view: View) -> str:
    more = f" ({usage.COMMAND_LINE.option('top', 'N')} shows more)" if view.terminal else ""
    doubt = "" if answer.complete else " Others may."
    if answer.target and not answer.target.is_range:
        return "" if answer.complete else "A nearer one may have been missed."
    if not answer.meeting:
        return f"None {'meets' if answer.complete else 'is known to meet'} the goal. The nearest come first."
    count = "1 meets" if answer.meeting == 1 else f"{answer.meeting:,} meet"
    if shown < answer.meeting:
        return f"{count} the goal, and the table has the {shown:,} nearest to today's{more}.{doubt}"
    return f"{count} the goal.{doubt}"


def _unsettled(answer: Tuned, view: View) -> list[str]:
    found = []
    for why, words in _BECAME_OF.items():
        if some := [each for each in answer.effort.unsettled if each.why is why]:
            lead = f"1 is {words}:" if len(some) == 1 else f"{len(some):,} are {words}, such as"
            found.append(f"{lead} {some[0].options} ({some[0].reason.rstrip('.')}).")
    if answer.partly_checked:
        some_goals = f"For {answer.partly_checked:,}, the budget ran out before all that they miss was known."
        found.append(f"{some_goals} What was not checked counts as missed.")
    has_run_out = answer.tried < min(answer.settings, limits.ROWS) or answer.partly_checked
    if view.terminal and (has_run_out or any(each.why is Why.OVER_LIMIT for each in answer.effort.unsettled)):
        found.append(f"To look further, vary less, or add {usage.COMMAND_LINE.option('budget', 10)}.")
    return found


def _why_the_nearest_misses(answer: Tuned) -> Page:
    nearest = answer.rows[0]
    blocks: Page = [Paragraph(f"With {nearest.options}:")] if nearest.misses else []
    for name in nearest.misses:
        blocks += check.failure(nearest.verdicts[name])
    return blocks


def _basis(answer: Tuned) -> Basis:
    return answer.odds.basis if answer.odds else Basis(changed=answer.changed)


def _footer(answer: Tuned, shown: Sequence[Figure], view: View) -> list[str]:
    grounds, odds = notes.grounds(_basis(answer), view), answer.odds
    if odds is None:
        return footnotes.chosen(grounds, view, caveat="", basis=_basis(answer))
    full = [notes.exactness(shown, odds, view), *grounds]
    return footnotes.chosen(full, view, caveat=footnotes.caveat(shown, odds, view), basis=odds.basis)


def data(answer: Tuned) -> Data:
    effort = answer.effort
    return {
        "found": answer.found,
        "settings": effort.settings,
        "tried": effort.tried,
        "complete": answer.complete,
        "meeting": answer.meeting,
        "unsettled": [{"options": each.options, "why": each.why, "reason": each.reason} for each in effort.unsettled],
        "depth": answer.odds.depth if answer.odds else None,
        "rows": list(map(_row_data, answer.rows)),
        **notes.data(_basis(answer)),
    }


def _row_data(row: TunedRow) -> Data:
    out: Data = {
        "inputs": values.settings(row.settings),
        "rules": values.settings(row.ruled),
        "results": values.results(row.figures) | {name: verdict.verdict for name, verdict in row.verdicts.items()},
        "error": values.errors(row.figures),
        "options": row.options,
        "meets": row.meets,
    }
    if row.off_by is not None:
        return out | {"off_by": figures.exact(row.off_by)}
    return out | {"misses": [check.verdict_data(row.verdicts[name]) for name in row.misses], "unchecked": row.unchecked}

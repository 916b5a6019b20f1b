"""The page and the JSON of an audit."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from probcalc import usage
from probcalc.answers.audit import Audit, Coverage, Evidence, Finding, Surprise
from probcalc.exact.estimate import Figure
from probcalc.game.model.inputs import Direction
from probcalc.game.model.layout import Footnote, TableLayout
from probcalc.phrases import counted, joined
from probcalc.records import record, replace
from probcalc.render import figures
from probcalc.render.page import Cell, Data, Grid, Heading, Items, Page, Paragraph, Quantity, Rank, View, paragraph
from probcalc.render.pages import notes, pivot, values

_CASES_IN_PRINT, _CASES_ON_A_SCREEN = 8, 3


@record()
class _Case:
    text: str
    sides: list[Quantity]
    """The figures before and after, if the finding is of a change."""

    def sentence(self, layout: TableLayout) -> str:
        change = " → ".join(figures.written(side, layout) for side in self.sides)
        return f"{self.text}: {change}" if change else self.text


def page(answer: Audit, view: View) -> Page:
    answer = _without_the_obvious(answer)
    if view.flat:
        return [Grid(["finding", "cases"], [list(_item(answer, finding, view)) for finding in answer.findings])]
    blocks: Page = [Heading(f"Audit of {notes.with_changed_rules(answer.game)}", Rank.PAGE)]
    if not answer.findings:
        blocks.append(Paragraph("Nothing found."))
    elif view.terminal:
        blocks.append(Paragraph(f"{counted(len(answer.findings), 'surprise')}, the largest first."))
        for number, finding in enumerate(answer.findings, 1):
            blocks.append(Heading(f"{number}. {_headline(finding, view.layout)}."))
            blocks += _on_a_screen(answer, finding, view)
    else:
        blocks.append(Items([_item(answer, finding, view) for finding in answer.findings]))
    blocks += notes.failures("roll", answer.failed)
    return blocks + paragraph(*_what_was_tried(answer.coverage, view), aside=True)


def _without_the_obvious(answer: Audit) -> Audit:
    """What is true by definition surprises nobody."""
    findings = [
        replace(finding, examples=[example for example in finding.examples if not example.by_definition])
        for finding in answer.findings
    ]
    return replace(answer, findings=[finding for finding in findings if finding.examples])


def _headline(finding: Finding, layout: TableLayout) -> str:
    match finding.kind:
        case Surprise.NEVER_ENDS | Surprise.MAY_NEVER_END:
            return f"A chain of rolls {finding.kind}"
        case Surprise.IMPOSSIBLE:
            return f"'{finding.result}' cannot happen"
        case Surprise.NO_EFFECT:
            return f"'{finding.input}' changes nothing"
    roll, result = finding.examples[0].roll, finding.result
    assert result is not None, "a reversal is of some result"
    falls = (roll.better[result] is Direction.HIGHER) == (finding.kind is Surprise.ADVANTAGE_HURTS)
    what, size = "mean", figures.percent(finding.severity, layout.decimals)
    if roll.is_chance(result):
        what, size = "chance", size.replace("%", " percentage points")
    effect = "lowers" if falls else "raises"
    return f"{finding.kind.capitalize()}: more '{finding.input}' {effect} the {what} of '{result}' by up to {size}"


def _item(answer: Audit, finding: Finding, view: View) -> tuple[str, str]:
    cases, left_out = _chosen(finding, view)
    listed = "; ".join(case.sentence(view.layout) for case in cases)
    return f"{_headline(finding, view.layout)}.", " ".join([f"In {listed}.", *left_out, *_caveat(answer, finding)])


def _on_a_screen(answer: Audit, finding: Finding, view: View) -> Page:
    cases, left_out = _chosen(finding, view)
    remarks = [*left_out, *_caveat(answer, finding)]
    if not cases[0].sides:
        return paragraph(*(f"In {case.text}." for case in cases), *remarks)
    rows: list[list[Cell]] = [[*case.sides, f"in {case.text}"] for case in cases]
    rows += [["", "", remark] for remark in remarks]
    return [Grid(["before", "after", ""], rows, view.layout)]


def _chosen(finding: Finding, view: View) -> tuple[list[_Case], list[str]]:
    """The cases to show, and a sentence on any others."""
    cases = list(_cases(finding))
    most = _CASES_ON_A_SCREEN if view.terminal else _CASES_IN_PRINT
    if len(cases) <= most or view.layout.footnote is Footnote.FULL:
        return cases, []
    return cases[:most], [f"And {counted(len(cases) - most, 'more example')}."]


def _caveat(answer: Audit, finding: Finding) -> list[str]:
    unranged = dict.fromkeys(
        name for example in finding.examples for name in answer.coverage[example.roll.name].unranged
    )
    return [f"Only one value was tried for {joined(list(unranged), 'and')}."] if unranged else []


def _cases(finding: Finding) -> Iterator[_Case]:
    """The examples that differ in their roll, their figures or their dice."""
    seen = set()
    for example in finding.examples:
        labels = example.before.labels if example.before else {}
        label = next((f"{name} {value}" for name, value in labels.items()), "")
        sides = [
            Quantity(side, pivot.unit(example.roll, finding.result or "")) for side in _sides(example, finding).values()
        ]
        looks = (example.roll.name, label, *sides)
        if not (sides or label) or looks not in seen:
            seen.add(looks)
            yield _Case(_described(example, label, moved=finding.input if sides else None), sides)


def _described(example: Evidence, label: str, *, moved: str | None) -> str:
    """As in `check with stat=d4 (pool d4), as heroic goes from 0 to 1`."""
    typed = {name: list(map(example.roll.inputs[name].typed, each)) for name, each in example.where.items()}
    text = example.roll.name if typed else f"{example.roll.name}, with all the inputs that were tried"
    if held := [f"{name}={joined(each, 'or')}" for name, each in typed.items() if name != moved]:
        text += f" with {', '.join(held)}"
    if example.whatever_else:
        text += ", however the other inputs were set"
    if label:
        text += f" ({label})"
    return f"{text}, as {moved} goes from {' to '.join(typed[moved])}" if moved else text


def _sides(example: Evidence, finding: Finding) -> dict[str, Figure]:
    """The figures of a reversal, and nothing for any other finding."""
    if example.before is None or example.after is None or finding.result is None:
        return {}
    return {"before": example.before[finding.result], "after": example.after[finding.result]}


def _what_was_tried(coverage: Mapping[str, Coverage], view: View) -> Iterator[str]:
    if view.brief:
        yield f"Tried {counted(sum(each.cases for each in coverage.values()), 'combination')}."
    else:
        yield f"Combinations tried: {', '.join(f'{each.cases:,} of {name}' for name, each in coverage.items())}."
    for name, each in coverage.items():
        if each.moved is not None:
            yield f"In {name}, at most {counted(each.moved, 'input')} changed at a time."
        if each.skipped:
            yield f"In {name}, the game refused {counted(each.skipped, 'combination')}."
        if each.unranged:
            yield f"In {name}, there are no usual values to try for {joined(each.unranged, 'and')}."
    yield "An input that is not named is at its default."
    if view.brief:
        yield f"For more examples, add {usage.flag('explain')}."


def data(answer: Audit) -> Data:
    return {
        "game": answer.game.name,
        "findings": [_finding_data(finding) for finding in answer.findings],
        "coverage": {name: asdict(coverage) for name, coverage in answer.coverage.items()},
        "failed": {name: str(error) for name, error in answer.failed.items()},
    }


def _finding_data(finding: Finding) -> Data:
    cases: list[Data] = [
        {
            "roll": example.roll.name,
            "where": {name: list(map(values.setting, settings)) for name, settings in example.where.items()},
            **values.results(_sides(example, finding)),
        }
        for example in finding.examples
    ]
    return {"kind": finding.kind, "input": finding.input, "result": finding.result, "cases": cases}

"""`audit`: look for surprises, from the range of each input and which way things are said to be better."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import inf

from probcalc.answers.audit import Audit, Coverage, Evidence, Finding, Surprise
from probcalc.engine.solve.solver import Solver
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.model.inputs import Direction
from probcalc.game.model.subjects import STEPS, Chain
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question, each_alone
from probcalc.questions.surveys import Point, Survey, moved_to
from probcalc.records import replace

# A reversal is as severe as it is large. The rest are ranked among those.
_WORST = Fraction(1)
_IDLE_INPUT = Fraction(1, 2)
_SOMETIMES_IMPOSSIBLE = Fraction(1, 100)


def ask(question: Question) -> Audit:
    """Raises the first error if no roll could be audited."""
    game, solver = question.game(), Solver()

    def audited(name: str) -> tuple[list[Finding], Coverage]:
        survey = Survey(Asker(game, solver), game.rolls[name])
        return [*_idle_inputs(survey), *_reversals(survey), *_dead_ends(survey)], survey.coverage()

    answers, failed = each_alone([game.roll(name).name for name in question.names or game.rolls], audited)
    if failed and not answers:
        raise next(iter(failed.values()))
    alike: dict[tuple[Surprise, str | None, str | None], list[Finding]] = {}
    for findings, _ in answers.values():
        for finding in findings:
            alike.setdefault((finding.kind, finding.input, finding.result), []).append(finding)
    ranked = sorted(map(_merged, alike.values()), key=lambda finding: -finding.severity)
    return Audit(game, ranked, {name: coverage for name, (_, coverage) in answers.items()}, failed)


def _merged(findings: Sequence[Finding]) -> Finding:
    examples = [example for finding in findings for example in finding.examples]
    return replace(
        findings[0],
        severity=max(finding.severity for finding in findings),
        examples=sorted(examples, key=lambda example: len(example.where)),
    )


def _idle_inputs(survey: Survey) -> Iterator[Finding]:
    for at, (spec, values) in enumerate(zip(survey.inputs, survey.ranges, strict=True)):
        if len(values) > 1 and survey.tried and not _matters(survey, at):
            examples = [Evidence(survey.roll, {spec.name: values})]
            yield Finding(Surprise.NO_EFFECT, input=spec.name, result=None, severity=_IDLE_INPUT, examples=examples)


def _matters(survey: Survey, at: int) -> bool:
    """An input that seems idle is tried again from every case, since it may need another to be moved.

    Figures that are only bounded cannot show that it is idle.
    """
    if any(isinstance(figure, Estimate) for row in survey.rows().values() for figure in row.values()):
        return True
    if any(first.results != second.results for _, first, second in survey.steps_up(at)):
        return True
    for point in dict.fromkeys(moved_to(each, at, survey.ranges[at][0]) for each in reversed(survey.tried)):
        rows = [survey.row(moved_to(point, at, value)) for value in survey.ranges[at]]
        if len({tuple(row.values()) for row in rows if row is not None}) > 1:
            return True
    return False


def _reversals(survey: Survey) -> Iterator[Finding]:
    roll = survey.roll
    for at, spec in enumerate(survey.inputs):
        if spec.better is None:
            continue
        kind = Surprise.ADVANTAGE_HURTS if spec.better is Direction.HIGHER else Surprise.PENALTY_HELPS
        for point, before, after in survey.steps_up(at):
            for result, better in roll.better.items():
                if result not in before or result not in after:  # a run that never ends has no state at its end
                    continue
                smaller, larger = (before, after) if better is spec.better else (after, before)
                if size := _shortfall(larger[result], smaller[result], is_chance=roll.is_chance(result)):
                    step = {spec.name: (before.settings[spec.name], after.settings[spec.name])}
                    example = Evidence(roll, survey.away_from_defaults(point) | step, before=before, after=after)
                    yield Finding(kind, input=spec.name, result=result, severity=size, examples=[example])


def _shortfall(figure: Figure, due: Figure, *, is_chance: bool) -> Fraction:
    """By how much a figure is surely less than is due. For a mean, as a share of the larger of the two."""
    most = figure.high if isinstance(figure, Estimate) else figure
    least = due.low if isinstance(due, Estimate) else due
    if most >= least:
        return Fraction(0)
    if least == inf:
        return _WORST
    most, least = Fraction(most), Fraction(least)
    return least - most if is_chance else (least - most) / max(abs(least), abs(most))


def _dead_ends(survey: Survey) -> Iterator[Finding]:
    roll, rows = survey.roll, survey.rows()
    stuck = {point for point, row in rows.items() if isinstance(roll, Chain) and row[STEPS] == inf}
    hopeless = {point for point in stuck if all(figure in (0, inf) for figure in rows[point].values())}
    for kind, points in ((Surprise.NEVER_ENDS, hopeless), (Surprise.MAY_NEVER_END, stuck - hopeless)):
        if points:
            yield Finding(kind, input=None, result=None, severity=_WORST, examples=_explained(survey, points))
    for name in filter(roll.is_chance, roll.results):
        if never := {point for point, row in rows.items() if row.get(name) == 0} - stuck:
            share = Fraction(len(never), len(rows))
            severity = _WORST if share == 1 else share * _SOMETIMES_IMPOSSIBLE
            examples = _explained(survey, never, partial(survey.is_ruled_out, name))
            yield Finding(Surprise.IMPOSSIBLE, input=None, result=name, severity=severity, examples=examples)


def _explained(
    survey: Survey, points: set[Point], is_plain: Callable[[Point], bool] = lambda _: False
) -> list[Evidence]:
    """These cases, told where possible as the values of one input at which every case tried is one.

    What holds in every case is a surprise even if it `is_plain` from the definition: the definition must be wrong.
    """
    rows = survey.rows()
    if len(points) == len(rows):
        return [Evidence(survey.roll, {})]
    examples, left = [], set(points)
    for at, spec in enumerate(survey.inputs):
        telling = {point[at] for point in left} - {point[at] for point in rows if point not in points}
        if telling:
            values = tuple(value for value in survey.ranges[at] if value in telling)
            example = Evidence(survey.roll, {spec.name: values}, whatever_else=len(survey.inputs) > 1)
            examples.append(
                replace(example, by_definition=all(is_plain(point) for point in left if point[at] in telling))
            )
            left = {point for point in left if point[at] not in telling}
    for point, row in rows.items():
        if point in left:
            examples.append(Evidence(survey.roll, survey.away_from_defaults(point), row, by_definition=is_plain(point)))
    return examples

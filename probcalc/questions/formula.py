"""`formula`: a result as a function of one input, or a generating function."""

import re

from probcalc import usage
from probcalc.answers.formula import FormulaRow, Formulas
from probcalc.engine.symbolic.generating import generating_function
from probcalc.errors import ProbcalcError
from probcalc.exact.quotients import Quotient
from probcalc.exact.recurrences import NoClosedForm
from probcalc.game.model.cases import DEPTH, Case
from probcalc.game.model.game import NO_GAME, Game
from probcalc.game.model.inputs import Input, InputKind
from probcalc.game.model.subjects import CHANCE, MEAN, Chain, Expression, Query, Roll
from probcalc.game.model.tables import OpenRange, read_range
from probcalc.language.pasted import canonical
from probcalc.lazy import sympy
from probcalc.phrases import quoted, suggestion
from probcalc.questions import encounters, expressions, outlines, rolls
from probcalc.questions.asker import Asker
from probcalc.questions.pieces import ResultFunction
from probcalc.questions.question import Question
from probcalc.records import record, replace

_TRIAL_VALUE = 2
"""Stands for the variable while advice on an expression is tried out."""
_SERIES_VARIABLE = "x"


@record(eq=False)
class _Wanted:
    subject: Roll | Chain | Expression
    query: Query
    result: str
    variable: Input | None
    """None asks for the generating function."""
    cases: list[Case]
    values: str = ""
    """The range of the variable, if one was typed."""


def ask(question: Question) -> Formulas:
    if encounters.is_about_one(question):
        raise ProbcalcError("an encounter has no formula.", advice=f"For a table, use {usage.command('odds')}.")
    typed, _, values = canonical(question.variable or "").partition("=")
    name = typed.strip().lstrip("-") or None
    question = replace(question, inputs=question.canonical_inputs())
    if name in question.inputs or (name == DEPTH.name and question.depth is not None):
        cause = f"{name} is what the formula is in, so it cannot also have a value."
        raise ProbcalcError(
            cause, advice=f"Leave that out, or narrow it with {usage.option('variable', f'{name}=1..9')}."
        )
    game = question.game_if_any()
    wanted = _of_game(game, question, name) if game else _of_expression(question, name)
    wanted = replace(wanted, values=values.strip())
    asker, subject = Asker(game or NO_GAME), wanted.subject
    try:
        rows = tuple(_row(asker, wanted, case) for case in wanted.cases)
    except NoClosedForm as error:
        what = f"{wanted.result} in {name}" if name else f"the generating function of {quoted(subject.title)}"
        advice = f"{usage.command('odds')} gives exact values over a range."
        raise ProbcalcError(f"no formula can be derived for {what}: {error}.", advice=advice) from None
    basis = outlines.said_back(asker.basis(), wanted.query, wanted.cases)
    depths = {case.depth for case in wanted.cases}
    return Formulas(
        title=subject.title,
        roll=replace(subject, results={**subject.results, **wanted.query.results}),
        result=wanted.result if name else f"G({_SERIES_VARIABLE})",
        variable=name or _SERIES_VARIABLE,
        rows=rows,
        basis=expressions.said_back(basis, [subject], question) if isinstance(subject, Expression) else basis,
        depth=depths.pop() if len(depths) == 1 else None,
    )


def _of_game(game: Game, question: Question, name: str | None) -> _Wanted:
    roll, query = rolls.query_of(game, question)
    if len(query.results) != 1:
        raise ProbcalcError(f"name one result for the formula: {', '.join(roll.results)}.")
    known = {key: spec for key, spec in roll.inputs.items() if _is_sized(spec)} | {DEPTH.name: DEPTH}
    if name not in known:
        cause = f"{usage.option('variable')} must name a whole number or a die that {roll.name} takes, or depth."
        raise ProbcalcError(cause, advice=suggestion(name or "", known))
    result = CHANCE if question.thresholds else next(iter(query.results))
    if not question.thresholds:
        query = replace(query, focus=None)
    return _Wanted(roll, query, result, variable=known[name], cases=rolls.cases_of(game, roll, question))


def _is_sized(spec: Input) -> bool:
    """Whether it is a whole number, or one die out of some sizes."""
    is_one_die = bool(spec.one_of) and all(re.fullmatch("d[0-9]+", str(value)) for value in spec.one_of)
    return spec.kind is InputKind.NUMBER or (spec.kind is InputKind.DICE and is_one_die)


def _of_expression(question: Question, name: str | None) -> _Wanted:
    if len(question.expressions) > 1:
        raise ProbcalcError("give one expression at a time.")
    trial = {name: _TRIAL_VALUE} if name and name != DEPTH.name else {}
    (expression,) = expressions.read(replace(question, inputs={**question.inputs, **trial}), question.expressions)
    expressions.refuse_contest(expression, "one formula")
    cases = expressions.cases_of(expression, question)
    result = CHANCE if expression.is_test or question.thresholds else MEAN
    if name is None and (result == CHANCE or question.given is not None):
        ways = f"{usage.option('variable', 'NAME')} or {usage.option('variable', DEPTH.name)}"
        raise ProbcalcError(f"say what the formula is in, with {ways}.")
    query = expressions.query_of(replace(question, inputs={**question.inputs, **trial}))
    return _Wanted(
        expression, query, result, variable=expression.inputs.get(name, DEPTH) if name else None, cases=cases
    )


def _row(asker: Asker, wanted: _Wanted, case: Case) -> FormulaRow:
    subject, variable = wanted.subject, wanted.variable
    if variable is None:
        terms = asker.terms(subject, case, wanted.query)
        if terms.words:
            raise NoClosedForm("it is a word")
        series = generating_function(asker.solver, terms.of[MEAN], sympy.Symbol(_SERIES_VARIABLE))
        return FormulaRow(case.shown, series)
    function = ResultFunction(asker, subject, wanted.query, result=wanted.result, case=case, variable=variable)
    values = read_range(replace(variable, least=0) if variable is DEPTH else variable, wanted.values or "..")
    pieces = function.pieces(values.low, values.high) if isinstance(values, OpenRange) else function.listed(values)
    settings = {name: value for name, value in subject.settings(case).items() if name != variable.name}
    n, last = sympy.Symbol(variable.name), pieces[-1]
    tests = [n <= piece.high for piece in pieces[:-1]]
    cases = zip([piece.expression(variable.name) for piece in pieces], [*tests, True], strict=True)
    row = FormulaRow(settings, sympy.Piecewise(*cases), start=pieces[0].low, pieces=tuple(pieces))
    if last.high is not None:
        return row
    return replace(row, limit=last.form.limit() if isinstance(last.form, Quotient) else last.form)

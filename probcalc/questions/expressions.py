"""Read the expressions that a person types, and the cases in which they are asked about."""

from collections.abc import Sequence

from probcalc import limits, usage
from probcalc.answers.distribution import Distribution
from probcalc.answers.odds import Basis, Odds, Row
from probcalc.engine.bind import checks, vetting
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model import cases, subjects
from probcalc.game.model.cases import DEPTH, EXPRESSION, THRESHOLDS, Case
from probcalc.game.model.dice_values import Handful, RolledValue
from probcalc.game.model.game import NO_GAME, Game
from probcalc.game.model.inputs import Input, InputKind, Setting, check_rows
from probcalc.game.model.subjects import TOTAL, Expression, Query
from probcalc.language import parser, tree
from probcalc.language.pasted import canonical
from probcalc.language.scanner import is_name
from probcalc.language.tree import Modified, Name, Node
from probcalc.phrases import quoted
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question
from probcalc.records import replace


def is_program(question: Question) -> bool:
    """Whether the subject is AnyDice's. In our own language `output` may be a name, but then it is given a value."""
    is_ours = loading.is_game(question.subject) or "output" in question.canonical_inputs()
    return not is_ours and parser.is_program(question.subject)


def gathered(question: Question) -> Question:
    """Expressions that stand where a game, its roll and its results would are one list, with a row for each."""
    first = question.subject
    if question.roll is None or not isinstance(first, str) or loading.is_game(first):
        return question
    if is_name(canonical(first).replace("-", "_")) and canonical(first) not in question.canonical_inputs():
        return question  # a game's name with a slip in it
    return replace(question, subject=[first, question.roll, *question.names], roll=None, names=())


def read(question: Question, typed: Sequence[object]) -> list[Expression]:
    """Each of them takes all the names that the question gives a value."""
    texts = [text for text in typed if isinstance(text, str)]
    if not texts or len(texts) < len(typed):
        raise ProbcalcError("expected a game or a dice expression as text, such as '2d6+1'.")
    names = list(question.canonical_inputs())

    def trial(node: Node) -> object:
        expression = subjects.expression(node, names, title="")
        return Asker(NO_GAME).terms(expression, cases_of(expression, question)[0], Query())

    holds_dice = {
        name: any(isinstance(value, RolledValue | Handful) for value in _values(name, question)) for name in names
    }

    def subject(text: str) -> Expression:
        said = vetting.phrase(text, holds_dice, question.dialect, trial)
        if said and said.rival:
            tests = {result: vetting.typed(test, names, None, trial) for result, test in said.results.items()}
            return replace(subjects.contest(tests, names, said.title), is_spoken=True)
        node = vetting.typed(said.expression if said else text, names, question.dialect, trial)
        return replace(subjects.expression(node, names, title=node.span.text), is_spoken=bool(said))

    try:
        found = list(map(subject, texts))
    except ProbcalcError:
        _refuse_anydice(texts)
        raise
    _check_names([expression.node for expression in found], question)
    return found


def _values(name: str, question: Question) -> Sequence[Setting]:
    return Input(name, InputKind.ANY).values(question.canonical_inputs()[name])


def refuse_contest(expression: Expression, what: str) -> None:
    if expression.contest:
        advice = f"Ask about one of them, as in {quoted(expression.node.span.text)}."
        raise ProbcalcError(f"a contest has three results, so it has no {what}.", advice=advice)


def _refuse_anydice(texts: Sequence[str]) -> None:
    for text in texts:
        if parser.is_program(text) or parser.calls_the_library(text):
            example = "FILE" if parser.is_program(text) else f"output {text}"
            raise ProbcalcError(
                "this is written for AnyDice.", advice=f"Run it by itself: {usage.command('anydice', example)}."
            )


def query_of(question: Question) -> Query:
    if question.given is None:
        return Query()
    given = vetting.from_file(question.given, "")
    checks.check(given, dict.fromkeys([*question.canonical_inputs(), TOTAL], checks.PLAIN), {}, typed=True)
    return Query(given=given)


def _check_names(nodes: Sequence[Node], question: Question) -> None:
    names = question.canonical_inputs()
    for node in nodes:
        if isinstance(node, Name) and node.name not in names:
            raise loading.no_game(node.name, "Or type dice, such as 2d6+1.")
    for name in names:
        if name == DEPTH.name or name in THRESHOLDS:
            raise ProbcalcError(f"{name} is an option, not a name.", advice=f"Type {usage.option(name, 'N')}.")
    rolled = [value.node for name in names for value in _values(name, question) if isinstance(value, RolledValue)]
    if question.dialect and any(isinstance(part, Modified) for node in rolled for part in tree.walk(node)):
        advice = f"Write those dice into the expression, or leave out {usage.option('dialect')}."
        raise ProbcalcError("the value of a name is always read in probcalc's own notation.", advice=advice)
    condition = query_of(question).given
    read = tree.names_in([*nodes, *rolled, *filter(None, [condition])])
    for name in names:
        if name not in read:
            advice = f"Use it, as in 2d6+{name}, or leave it out."
            raise ProbcalcError(f"the expression does not use {quoted(name)}.", advice=advice)
    if condition and tree.has_dice(condition) and tree.names_in([condition]).isdisjoint([*names, TOTAL]):
        advice = f"Call them {TOTAL}, as in {usage.option('given', f'{TOTAL} >= 7')}, or name them, as in p=5d6."
        raise ProbcalcError("dice that are written in the test are not those of the expression.", advice=advice)


def cases_of(expression: Expression, question: Question) -> list[Case]:
    given = tree.names_in(filter(None, [query_of(question).given])) if expression.contest else set()
    if question.thresholds or question.distribution or TOTAL in given - expression.inputs.keys():
        refuse_contest(expression, "total")
    if expression.is_test and (question.thresholds or question.distribution):
        option = usage.option(next(iter(question.thresholds), "distribution"))
        raise ProbcalcError("this is a yes-or-no question already.", advice=f"Leave out {option}, or the comparison.")
    names = cases.read_axes(expression.inputs, question.inputs, "the expression")
    return cases.grid([*names, *question.threshold_axes(), *cases.depth_axes(question.depth)])


def said_back(basis: Basis, expressions: Sequence[Expression], question: Question) -> Basis:
    nodes = [expression.node for expression in expressions]
    is_spoken = any(expression.is_spoken for expression in expressions)
    return replace(basis, typed=tuple(nodes), is_spoken=is_spoken, is_foreign=bool(question.dialect))


def odds(expressions: Sequence[Expression], question: Question, game: Game = NO_GAME) -> Odds:
    """Several expressions stand side by side, with the same cases for each."""
    advice = "Ask about them one at a time."
    if len({bool(expression.contest) for expression in expressions}) > 1:
        raise ProbcalcError("a contest can stand only beside another.", advice=advice)
    if len({expression.is_test for expression in expressions}) > 1:
        raise ProbcalcError("a yes-or-no question cannot stand beside a number.", advice=advice)
    each, query = cases_of(expressions[0], question), query_of(question)
    check_rows(len(each) * len(expressions))
    asker = Asker(game)
    asked = []
    rows: list[Row] = []
    for expression in expressions:
        for case in each:
            asked.append(case.after((EXPRESSION, expression.title)) if len(expressions) > 1 else case)
            if rows:
                limits.offer(limits.Saving.ROWS)
            rows.append(asker.row(expression, asked[-1], query))
    title = " against ".join(expression.title for expression in expressions)
    answer = asker.collected(title, expressions[0], query, cases=asked, rows=rows)
    return replace(answer, basis=said_back(answer.basis, expressions, question))


def distribution(question: Question) -> Distribution:
    if loading.is_game(question.subject):
        advice = f"For a game, use {usage.command('odds', 'GAME', 'ROLL')}."
        raise ProbcalcError("a distribution is of a dice expression, not a game.", advice=advice)
    (expression,) = read(question, [question.subject])
    refuse_contest(expression, "one distribution")
    asked = cases_of(expression, question)
    if len(asked) > 1:
        raise ProbcalcError("a distribution takes one value for each name.", advice="For ranges, use odds(...).rows.")
    return Asker(NO_GAME).distribution(expression, asked[0], query_of(question))

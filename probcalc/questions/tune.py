"""`tune`: the settings that give a wanted figure, or under which a game's claims hold."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from probcalc import limits, usage
from probcalc.answers.odds import Odds
from probcalc.answers.tune import Dial, Target, Tuned, TunedRow, UndecidedSetting, Varies, Why
from probcalc.errors import ProbcalcError
from probcalc.game.model.cases import THRESHOLDS, ThresholdKind
from probcalc.game.model.game import NO_GAME, Game
from probcalc.game.model.inputs import Input, InputKind
from probcalc.game.rolls.rules import with_unchecked_rules
from probcalc.language.pasted import canonical
from probcalc.phrases import quoted, suggestion
from probcalc.questions import (
    encounters,
    expressions,
    odds,
    rolls,
    search_space,
    searching,
    side_by_side,
    targets,
    tune_claims,
)
from probcalc.questions.question import Question
from probcalc.questions.search_space import Position
from probcalc.questions.side_by_side import Side
from probcalc.records import replace

Solve = Callable[[Game, Question], Odds]

_TODAY_PERCENT = 10
"""Of the budget, for finding out what a character's inputs are."""
_ON_THE_EDGE = "its figure is not exact, and is too near to what is wanted to tell."


def ask(question: Question) -> Tuned:
    if question.top is not None and (type(question.top) is not int or question.top < 1):
        raise ProbcalcError(f"{usage.option('top')} takes a whole number, 1 or more.")
    question = encounters.with_its_roll(question)
    game = question.game_as_written()
    if game is None:
        answer = _of_expression(question)
    else:
        _refuse_several(side_by_side.readings(game, question.rules).listed)
        game = with_unchecked_rules(game, question.rules)  # the game may allow them only with what is varied
        answer = tune_claims.ask(game, question) if question.roll is None else _of_roll(game, question)
    return replace(answer, rows=answer.rows[: question.top], is_trimmed=question.top is not None)


def _refuse_several(names: Iterable[str]) -> None:
    for name in names:
        advice = f"To try each, give it as {usage.varied(name, 'VALUES')}."
        raise ProbcalcError(f"{name} has several values, and tune needs one.", advice=advice)


def _of_expression(question: Question) -> Tuned:
    if len(question.expressions) > 1:
        raise ProbcalcError("tune takes one expression.", advice="To try several dice, as in 'x', vary x=2d6,d12.")
    names = [name for name in map(canonical, question.vary) if name.replace("-", "_") not in THRESHOLDS]
    varied = search_space.read(question, NO_GAME, {name: Input(name, InputKind.ANY) for name in names})
    all_values = {dial.name: dial.values for dial in varied if dial.sets is Varies.INPUT}
    read = expressions.read(replace(question, inputs=question.canonical_inputs() | all_values), question.expressions)
    return _for_a_figure(NO_GAME, question, varied, solve=lambda _, asked: expressions.odds(read, asked))


def _of_roll(game: Game, question: Question) -> Tuned:
    roll = game.roll(question.roll)
    varied = search_space.read(question, game, roll.settable(question.vary))
    first = _at(next(search_space.nearest_first(varied)), question)
    _, query = rolls.query_of(game, first)
    if len(question.names) > 1 or not (question.names or query.focus or len(roll.results) == 1):
        raise ProbcalcError("name the one result that the figure is wanted for.", advice=suggestion("", roll.results))
    if query.focus and not first.thresholds:
        advice = f"Ask for the chance of one, as in \"{query.focus} == 'WORD'\"."
        raise ProbcalcError(f"{quoted(query.focus)} is a word, which is no figure.", advice=advice)
    if question.has_sheets:
        varied = _with_character(game, replace(first, inputs=question.inputs), varied)
    return _for_a_figure(game, question, varied, solve=odds.of_game)


def _with_character(game: Game, question: Question, varied: Sequence[Dial]) -> tuple[Dial, ...]:
    with suppress(ProbcalcError), limits.portion(searching.share(_TODAY_PERCENT)):
        return search_space.from_sheets(varied, [row.settings for row in odds.of_game(game, question).rows])
    return search_space.from_sheets(varied, [])


def _at(position: Position, question: Question) -> Question:
    thresholds = {ThresholdKind(name): value for name, value in position.typed(Varies.THRESHOLD).items()}
    inputs = question.canonical_inputs() | position.typed(Varies.INPUT)
    return replace(question, inputs=inputs, thresholds={**question.thresholds, **thresholds})


def _target(question: Question) -> Target:
    if len(question.want) != 1:
        advice = f"Give it once, as in {usage.option('want', '65%')}, or a range, as 60%..70%."
        raise ProbcalcError("say which one figure you want.", advice=advice)
    return targets.read(question.want[0])


def _for_a_figure(game: Game, question: Question, varied: tuple[Dial, ...], *, solve: Solve) -> Tuned:
    target = _target(question)

    def attempt(position: Position) -> Side:
        variant = position.applied(game)
        typed = {name: value for sets in Varies for name, value in position.typed(sets).items()}
        return Side(variant, solve(variant, _at(position, question)), typed)

    answers, effort = searching.search(varied, attempt, keep=partial(_measured, question, target=target))
    sides = dict(answers)
    meeting = [row for row in sides if row.meets]
    kept = sorted(meeting if meeting and target.is_range else sides, key=_rank)
    undecided = [UndecidedSetting(row.options, Why.UNDECIDED, _ON_THE_EDGE) for row in sides if row.is_undecided]
    rules = [dial.name for dial in varied if dial.sets is Varies.RULE]
    together = side_by_side.merged([sides[row] for row in kept[: question.top]], listed=rules, single=())
    return Tuned(
        together.title,
        varied,
        tuple(kept),
        effort=replace(effort, unsettled=(*effort.unsettled, *undecided)),
        meeting=len(meeting),
        target=target,
        result=next(iter(together)),
        odds=together,
    )


def _rank(row: TunedRow) -> tuple[Fraction | float, bool]:
    """The sort is stable, so equals stay in the order in which they were tried."""
    assert row.off_by is not None
    return targets.distance(row.off_by), not row.meets


def _measured(question: Question, position: Position, side: Side, *, target: Target) -> tuple[TunedRow, Side]:
    """Only the figures are kept, since the distributions and the states of thousands of settings would not fit."""
    _check(side.odds, target)
    row = replace(side.odds.row, distribution=None)
    gap = targets.off_by(row[next(iter(row))], target)
    tuned = replace(
        search_space.row_for(position, side.game, question, meets=gap == 0),
        is_undecided=target.is_range and targets.may_meet(gap),
        settings=row.settings,
        figures=row.results,
        off_by=gap,
    )
    return tuned, replace(side, odds=replace(side.odds, rows=(row,), transitions=None))


def _check(answer: Odds, target: Target) -> None:
    """The wanted result is an answer's first."""
    if len(answer.rows) > 1:
        name = next(iter(answer.varying()), "an input").removesuffix("_name")
        _refuse_several([name])
    if answer.row.numbers is not answer.row.distribution:
        raise ProbcalcError("this gives a word, which is no figure.", advice="Ask for the chance of one, with ==.")
    result = next(iter(answer))
    targets.check_fits(target, result, is_chance=answer.roll.is_chance(result))

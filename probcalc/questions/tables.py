"""`tables`: the tables and the charts that a game declares."""

from collections.abc import Sequence

from probcalc.answers.odds import Odds
from probcalc.answers.tables import Tables
from probcalc.engine.bind.vetting import needed
from probcalc.engine.solve.solver import Solver
from probcalc.errors import ProbcalcError
from probcalc.game.model.cases import Case, at_depths
from probcalc.game.model.game import Game
from probcalc.game.model.tables import DeclaredChart, DeclaredTable
from probcalc.game.rolls.rules import with_rules
from probcalc.questions import encounters
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question, each_alone
from probcalc.records import replace


def ask(question: Question) -> Tables:
    """Raises the first error if no table could be worked out."""
    answer = attempted(question)
    if not answer.tables:
        raise next(iter(answer.failed.values()))
    return answer


def attempted(question: Question) -> Tables:
    game, solver = question.game(), Solver()
    if not game.tables:
        encounters.refuse(question, "tables", instead="For a table, give that a range, as in NAME.count=1..4.")
        advice = 'Add one to its file: [tables.NAME] with of = "ROLL".'
        raise ProbcalcError(f"{game.name} declares no tables.", advice=advice)

    def answer(name: str) -> Odds:
        table = needed(game.tables[name])
        return table_odds(game, table, at_depths(table.cases(), question.depth), solver=solver)

    names = [game.name_among(game.tables, name, "table") for name in question.names]
    return Tables(game, *each_alone(names or game.tables, answer))


def charts(question: Question) -> tuple[dict[str, tuple[DeclaredChart, Odds]], dict[str, ProbcalcError]]:
    """Those that could be worked out, and the error of each other."""
    game, solver = question.game(), Solver()

    def answer(name: str) -> tuple[DeclaredChart, Odds]:
        chart = needed(game.charts[name])
        cases = at_depths(chart.table.cases(), question.depth)
        return chart, table_odds(game, chart.table, cases, solver=solver, section="charts")

    return each_alone(game.charts, answer)


def table_odds(
    game: Game, table: DeclaredTable, cases: Sequence[Case], *, solver: Solver, section: str = "tables"
) -> Odds:
    ruled = under_its_rules(game, table)
    answer = Asker(ruled, solver).odds(table.subject, cases, table.query, table.layout.labels or ())
    return as_table(answer, table, note=table.note and ruled.says(section, table.name, "note"))


def under_its_rules(game: Game, table: DeclaredTable) -> Game:
    return replace(with_rules(game, dict(table.rules)), pinned=tuple(dict(table.rules))) if table.rules else game


def as_table(answer: Odds, table: DeclaredTable, *, note: str) -> Odds:
    return replace(answer, title=table.title, name=table.name, note=note, layout=table.layout)

"""The Python interface. Each function is one command, and `docs/python.md` describes them.

A keyword is one of the command's options, as `options/declared.py` names it, or else an input.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import fields
from os import PathLike
from typing import TypeVar

from probcalc import files, limits, runtime
from probcalc.answers import Answer
from probcalc.answers.audit import Audit, Finding
from probcalc.answers.best import Best, Guide, Guideline, Situation
from probcalc.answers.check import Verdict, Verdicts
from probcalc.answers.diff import Change, Diff
from probcalc.answers.distribution import Distribution
from probcalc.answers.edits import Edit, Effect, Example
from probcalc.answers.formula import FormulaRow, Formulas
from probcalc.answers.games import Catalogue
from probcalc.answers.odds import Odds, Row
from probcalc.answers.sheet import Card
from probcalc.answers.sync import PassedOver, Stale, Synced
from probcalc.answers.tables import Tables
from probcalc.answers.tune import Tuned, TunedRow
from probcalc.errors import LimitError, Offer, ProbcalcError, Span
from probcalc.exact.estimate import Estimate
from probcalc.game.characters import reading
from probcalc.game.file import loading, sources
from probcalc.game.file.sources import Source
from probcalc.game.model.cases import ThresholdKind
from probcalc.game.model.choices import PLAY
from probcalc.manuscript import syncing
from probcalc.options import declared
from probcalc.options.commands import COMMANDS
from probcalc.options.declared import BUDGET, EXACT, Options, by_name
from probcalc.options.given import of_keywords
from probcalc.questions import expressions
from probcalc.questions.anydice import ask as ask_anydice
from probcalc.questions.audit import ask as ask_audit
from probcalc.questions.best import ask as ask_best
from probcalc.questions.check import ask as ask_check
from probcalc.questions.diff import ask as ask_diff
from probcalc.questions.formula import ask as ask_formula
from probcalc.questions.games import ask as ask_games
from probcalc.questions.odds import ask as ask_odds
from probcalc.questions.odds import with_milestones
from probcalc.questions.question import Question
from probcalc.questions.sheet import ask as ask_sheet
from probcalc.questions.tables import ask as ask_tables
from probcalc.questions.tune import ask as ask_tune
from probcalc.records import replace
from probcalc.render import formats
from probcalc.render.formats import pictures
from probcalc.render.pages import charts, document_of

__all__ = [
    "Audit",
    "Best",
    "Card",
    "Catalogue",
    "Change",
    "Diff",
    "Distribution",
    "Edit",
    "Effect",
    "Estimate",
    "Example",
    "Finding",
    "FormulaRow",
    "Formulas",
    "Guide",
    "Guideline",
    "LimitError",
    "Odds",
    "Offer",
    "PassedOver",
    "ProbcalcError",
    "Row",
    "Situation",
    "Source",
    "Span",
    "Stale",
    "Synced",
    "Tables",
    "Tuned",
    "TunedRow",
    "Verdict",
    "Verdicts",
    "anydice",
    "audit",
    "best",
    "check",
    "diff",
    "distribution",
    "formatted",
    "formula",
    "games",
    "odds",
    "plot",
    "progress",
    "sheet",
    "starter_sheet",
    "sync",
    "tables",
    "tune",
]

File = str | PathLike[str]
Place = File | Source
"""Where a game or a sheet is."""
Named = Mapping[str, object] | None
A = TypeVar("A")

_ASKING = {*(each.name for each in fields(Question)), *ThresholdKind, BUDGET.name, EXACT.name}
_OPTIONS: dict[str, Options] = {
    **{
        name: [each for each in (*command.options, BUDGET) if each.name in _ASKING]
        for name, command in COMMANDS.items()
    },
    "distribution": [declared.GIVEN, declared.DEPTH, declared.DIALECT, EXACT, BUDGET],
    "plot": [declared.ACROSS, *declared.BINS, *declared.LOOK, *declared.NOTES, BUDGET],
    "formatted": [*declared.STYLE, *declared.SHAPE, declared.SPREADSHEET, BUDGET],
}
"""The options that each function takes as keywords. Those that only shape an answer go to `formatted` and `plot`."""


def odds(
    subject: Place | Sequence[str], roll: str | None = None, /, *results: str, inputs: Named = None, **keywords: object
) -> Odds:
    """The chances of a game's roll or chain, or of one or more dice expressions."""
    return _asked(ask_odds, Question(subject, roll, results), _OPTIONS["odds"], keywords, inputs=inputs)


def best(game: Place, roll: str | None = None, /, *, inputs: Named = None, **keywords: object) -> Best:
    """The best play of a roll or a chain. Keywords that name its state, or what is seen, describe a situation."""
    return _asked(ask_best, Question(game, roll), _OPTIONS["best"], keywords, inputs=inputs)


def distribution(expression: str, /, *, inputs: Named = None, **keywords: object) -> Distribution:
    """The chance of each value of a dice expression."""
    return _asked(expressions.distribution, Question(expression), _OPTIONS["distribution"], keywords, inputs=inputs)


def anydice(program: str | PathLike[str] | Source, /, **options: object) -> Odds:
    """The outputs of an AnyDice program, given as text or as a `Path`. Each row has a `name` and a `distribution`."""
    source = sources.source_at(files.path_of(program)) if isinstance(program, PathLike) else program
    return _asked(ask_anydice, Question(source), _only("anydice", options), options)


def games(game: Place | None = None, /, **options: object) -> Catalogue:
    """The shipped games, or one game's rolls, inputs and rules."""
    return _asked(ask_games, Question(game), _only("games", options), options)


def tables(game: Place, /, *names: str, **options: object) -> Tables:
    """The tables that a game declares, or those named."""
    return _asked(ask_tables, Question(game, names=names), _only("tables", options), options)


def diff(
    subject: Place,
    roll: str | None = None,
    /,
    *results: str,
    to: Place | Mapping[str, object] | None = None,
    inputs: Named = None,
    **keywords: object,
) -> Diff:
    """A game against its variant with these `rules`, or a game, sheet, expression or inputs against those `to`."""
    question = Question(subject, roll, results)
    question = replace(question, to_inputs=by_name("to", to)) if isinstance(to, Mapping) else replace(question, to=to)
    return _asked(ask_diff, question, _OPTIONS["diff"], keywords, inputs=inputs)


def tune(
    subject: Place,
    roll: str | None = None,
    /,
    *result: str,
    claims: object = None,
    inputs: Named = None,
    **keywords: object,
) -> Tuned:
    """The values among `vary` that give the figure you `want` or, with no roll, under which the claims hold."""
    names = list(map(str, declared.one_or_more("claims", claims)))
    if names and not (roll is None and loading.is_game(subject)):
        raise ProbcalcError("`claims` goes with a whole game.", advice="Leave out the roll.")
    return _asked(ask_tune, Question(subject, roll, [*result, *names]), _OPTIONS["tune"], keywords, inputs=inputs)


def formula(
    subject: Place, roll: str | None = None, /, *result: str, inputs: Named = None, **keywords: object
) -> Formulas:
    """A result's closed form in `variable`, or, with none, an expression's generating function."""
    return _asked(ask_formula, Question(subject, roll, result), _OPTIONS["formula"], keywords, inputs=inputs)


def check(game: Place, /, *claims: str, inputs: Named = None, **options: object) -> Verdicts:
    """The verdict on each of a game's claims, or on those named."""
    return _asked(ask_check, Question(game, names=claims), _only("check", options), options, inputs=inputs)


def audit(game: Place, /, *rolls: str, **options: object) -> Audit:
    """Surprises in a game's rolls and chains, or in those named."""
    return _asked(ask_audit, Question(game, names=rolls), _only("audit", options), options)


def sheet(file: Place, /, **options: object) -> Card:
    """Check a character sheet, and work out its odds card."""
    return _asked(
        lambda question: ask_sheet(replace(question, sheet=file)), Question(), _only("sheet", options), options
    )


def starter_sheet(game: Place, /) -> str:
    """The text of a legal sheet, to start a character from."""
    with limits.metered():
        return reading.starter(Question(game).game())


def sync(*manuscripts: File, check: bool = False, budget: int = 1) -> Synced:
    """Refresh the marked odds in markdown files or, with `check`, only find the stale ones. `*.md` names several."""
    with limits.metered(budget):
        return syncing.sync(map(files.path_of, manuscripts), check=check, budget=budget)


def plot(answer: Odds | Diff, file: File, /, **options: object) -> None:
    """Draw an answer from `odds` or `diff` in an SVG, PNG or PDF file."""
    given, path = of_keywords(options, _only("plot", options)), files.path_of(file)
    pictures.check_can_draw(path)
    with limits.metered(given[BUDGET]):
        files.write_all({path: pictures.picture(charts.chart_of(answer, given.layout(), given.look()), path)})


def formatted(answer: Answer, format: str = "text", /, **options: object) -> str:
    """An answer as the command line would print it."""
    given, chosen = of_keywords(options, _only("formatted", options)), formats.named(format)
    with limits.metered(given[BUDGET]):
        if chosen is formats.TEXT and isinstance(answer, Odds):
            answer = with_milestones(answer)
        return chosen.write(document_of(answer), given.layout())


def progress(watcher: Callable[[float], object], /) -> AbstractContextManager[None]:
    """Inside this, long work calls `watcher` with the share of its budget that is spent. To cancel, raise in it."""
    if not callable(watcher):
        raise declared.wrong_type("progress", "a function of one number", watcher)
    return limits.watched(watcher)


def _only(function: str, keywords: Mapping[str, object]) -> Options:
    """Give the options of a function that takes no inputs as keywords, and refuse any other keyword as Python would."""
    for name in keywords.keys() - {option.name for option in _OPTIONS[function]}:
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    of_keywords(keywords, [EXACT])  # it cannot be an input here, so any other value than True or False is refused
    return _OPTIONS[function]


def _asked(
    ask: Callable[[Question], A],
    about: Question,
    options: Options,
    keywords: Mapping[str, object],
    *,
    inputs: Named = None,
) -> A:
    """Ask about a subject, its roll and its names. The values of inputs, and paths, are checked where they are read."""
    if about.roll is not None:
        declared.as_text("the roll", about.roll)
    for name in about.names:
        declared.as_text("each name", name)
    if isinstance(keywords.get(PLAY.name), str):  # `play="habit"` is the input, and a dict of rules is the option
        options = [option for option in options if option.name != PLAY.name]
    if not isinstance(keywords.get(EXACT.name), bool | None):  # `exact=3` is an input
        options = [option for option in options if option is not EXACT]
    given, known = of_keywords(keywords, options), {option.name for option in options}
    named = {name: value for name, value in keywords.items() if name not in known}
    question = replace(given.about(about.subject, about.names), roll=about.roll, to=about.to, to_inputs=about.to_inputs)
    with limits.metered(given[BUDGET]), given.exactness():
        return runtime.run(lambda: ask(replace(question, inputs={**by_name("inputs", inputs), **named})))

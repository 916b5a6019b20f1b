"""The functions of the package. Each is one command, and `docs/python.md` describes them."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from probcalc import limits
from probcalc.game import loading
from probcalc.report import asking
from probcalc.report import odds as _odds
from probcalc.report.answers import Odds
from probcalc.report.asking import Question
from probcalc.report.distribution import Distribution

if TYPE_CHECKING:
    from probcalc.report.games import Catalogue
    from probcalc.report.tables import Tables

Place = str | PathLike[str]
Named = Mapping[str, object] | None


def odds(
    subject: Place | Sequence[str],
    roll: str | None = None,
    /,
    *results: str,
    at_least: object = None,
    at_most: object = None,
    exactly: object = None,
    depth: object = None,
    dialect: str | None = None,
    rules: Named = None,
    budget: int = 1,
    inputs: Named = None,
    **named: object,
) -> Odds:
    """The chances of a game's roll or chain, or of one or more dice expressions."""
    thresholds = {"at_least": at_least, "at_most": at_most, "exactly": exactly}
    question = Question(subject, roll, results, {**(inputs or {}), **named}, rules or {}, thresholds, depth, dialect)
    with limits.metered(budget):
        return asking.odds(question)


def distribution(
    expression: str,
    /,
    *,
    depth: int | None = None,
    dialect: str | None = None,
    budget: int = 1,
    inputs: Named = None,
    **named: object,
) -> Distribution:
    """The chance of each value of a dice expression."""
    with limits.metered(budget):
        return _odds.distribution(expression, {**(inputs or {}), **named}, depth, dialect)


def games(game: Place | None = None, /, *, rules: Named = None) -> "Catalogue":
    """The shipped games, or one game's rolls, inputs and rules."""
    from probcalc.report.games import catalogue

    with limits.metered():
        return catalogue(None if game is None else loading.load(game, rules=rules))


def tables(game: Place, /, *names: str, depth: object = None, rules: Named = None, budget: int = 1) -> "Tables":
    """The tables that a game declares, or those named."""
    from probcalc.report.tables import tables

    with limits.metered(budget):
        return tables(loading.load(game, Path(), rules), names, depth)


def formatted(
    answer: object,
    format: str = "text",
    /,
    *,
    figures: str | None = None,
    digits: int | None = None,
    across: str | None = None,
    transpose: bool | None = None,
    cumulative: str | None = None,
    group: int | str | None = None,
    tail: int | None = None,
    budget: int = 1,
) -> str:
    """An answer as the command line would print it."""
    from probcalc.render import formats

    with limits.metered(budget):
        return formats.write(answer, format, asking.layout(figures, digits, across, transpose, cumulative, group, tail))

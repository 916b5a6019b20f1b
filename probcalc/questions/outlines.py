"""Tell an answer's page what its figures are, where the subject does not declare them."""

from collections.abc import Sequence
from fractions import Fraction

from probcalc.answers.distribution import WordDistribution
from probcalc.answers.odds import Basis, Row
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.model.cases import Case
from probcalc.game.model.dice_values import RolledValue
from probcalc.game.model.subjects import CHANCE, Columns, Query, ResultKind, SubjectOutline
from probcalc.language import tree
from probcalc.language.tree import Dotted, Name
from probcalc.records import replace


def fitted(subject: SubjectOutline, query: Query, rows: list[Row]) -> tuple[SubjectOutline, list[Row]]:
    if any(isinstance(row.distribution, WordDistribution) for row in rows):
        return _of_words(subject, rows)
    kinds = {**subject.results, **query.results}
    if query.focus and rows[0].distribution is None:
        kinds[CHANCE] = ResultKind.FLAG
    if isinstance(subject, Columns):  # a ratio of chances, or a difference, need not be one
        kinds |= {name: ResultKind.MEAN for name in rows[0] if not all(_is_share(row[name]) for row in rows)}
    return replace(subject, results=kinds), rows


def _is_share(figure: Figure) -> bool:
    return 0 <= (figure.value if isinstance(figure, Estimate) else figure) <= 1


def _of_words(subject: SubjectOutline, rows: list[Row]) -> tuple[SubjectOutline, list[Row]]:
    """Each word is a band, in every row."""
    spread = [{str(value): chance for value, chance in (row.distribution or {}).items()} for row in rows]
    words = dict.fromkeys([word for chances in spread for word in chances], Fraction(0))
    rows = [replace(row, results={**words, **chances}) for row, chances in zip(rows, spread, strict=True)]
    return replace(subject, results=dict.fromkeys(words, ResultKind.BAND)), rows


def said_back(basis: Basis, query: Query, cases: Sequence[Case]) -> Basis:
    """With the dice that a person wrote outside the subject itself, so that the answer says how it read them."""
    values = {
        value.text: value.node for case in cases for value in case.inputs.values() if isinstance(value, RolledValue)
    }
    written = [node for node in (*query.undeclared.values(), query.given, *values.values()) if node]
    read = [node for node in written if tree.has_dice(node) and not isinstance(node, Name | Dotted)]
    return replace(
        basis, given=query.given.span.written if query.given else "", aside=tuple(read), focus=query.focus or ""
    )

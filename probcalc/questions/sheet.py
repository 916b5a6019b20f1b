"""`sheet`: check a character, and work out their odds card."""

from collections.abc import Sequence
from contextlib import suppress

from probcalc.answers.diff import Diff
from probcalc.answers.odds import Odds
from probcalc.answers.sheet import Card
from probcalc.engine.bind.vetting import needed
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game.characters import giving, reading
from probcalc.game.characters.giving import OWN, Filled
from probcalc.game.characters.sheet import NotPicked, Sheet
from probcalc.game.model.cases import Case, at_depths
from probcalc.game.model.sheet_rules import CardTable, Raise
from probcalc.game.model.tables import DeclaredTable
from probcalc.questions import characters, raising, tables
from probcalc.questions.question import Question
from probcalc.records import replace


def ask(question: Question) -> Card:
    sheet = reading.load(question.source_of(question.sheet), rules=question.rules, house_rules=question.house_rules)
    card, raises = card_of(sheet, question.depth), {}
    for each in sheet.rules.raises:
        table = needed(each.card.table)
        try:
            raises[table.name] = _what_it_buys(sheet, each, question.depth)
        except LimitError:
            raise
        except ProbcalcError as error:  # as when every skill is at its most, which must not spoil the card
            raises[table.name] = Diff(table.title, [], left_out=(f"Nothing, since {error}",))
    return replace(card, raises=raises)


def _what_it_buys(sheet: Sheet, each: Raise, depth: object) -> Diff:
    table, cast = needed(each.card.table), {OWN: sheet}
    cases = [case for case in _cases(sheet, each.card, depth) if not _fault(sheet, table, case)]
    if not cases:
        raise ProbcalcError("the sheet has no entries to ask about.")

    def answer(cases: Sequence[Case]) -> Odds:
        return _table_odds(sheet, table, giving.filled_in(table.subject, cast, cases), section="raises")

    before = answer(cases)
    made = raising.changed_cases(before, table.subject, cast, to=each.to, was=lambda row: row.settings)
    return Diff(table.title, [raising.compared(before, answer(made.cases), made)], left_out=made.left_out)


def _cases(sheet: Sheet, card: CardTable, depth: object) -> list[Case]:
    table = needed(card.table)
    cases = at_depths(table.cases(), depth)
    return giving.for_each(table.subject, sheet, cases, pick=card.each) if card.each else cases


def _table_odds(sheet: Sheet, table: DeclaredTable, filled: Sequence[Filled], *, section: str) -> Odds:
    game, labels = tables.under_its_rules(sheet.game, table), table.layout.labels or ()
    answer = characters.odds_of_filled(game, table.subject, filled, query=table.query, labels=labels)
    return tables.as_table(answer, table, note=game.says("sheet", section, table.name, "note"))


def card_of(sheet: Sheet, depth: object) -> Card:
    attributes = sheet.attributes()
    answers = {}
    left_out: dict[str, None] = {}
    for card in sheet.rules.cards:
        table, cases = needed(card.table), _cases(sheet, card, depth)
        if sheet.broken:
            faults = [_fault(sheet, table, case) for case in cases]
            left_out |= dict.fromkeys(filter(None, faults))
            cases = [case for case, fault in zip(cases, faults, strict=True) if not fault]
        if filled := giving.filled_in(table.subject, {OWN: sheet}, cases):
            answers[table.name] = _table_odds(sheet, table, filled, section="cards")
    return Card(sheet.name, sheet.game, attributes, tables=answers, broken=sheet.broken, left_out=tuple(left_out))


def _fault(sheet: Sheet, table: DeclaredTable, case: Case) -> str | None:
    """Why the game has no roll for this case of a house-ruled card, if it has none."""
    try:
        with suppress(NotPicked):  # the card will run over that pick
            giving.filled(table.subject, {OWN: sheet}, case)
    except ProbcalcError as error:
        return f"{', '.join(map(str, case.captions.values())) or table.title} is left out: {error}"
    return None

"""`diff` of two characters: their attributes and their odds cards."""

from os import PathLike

from probcalc import usage
from probcalc.answers.diff import AttributeChange, Diff
from probcalc.answers.sheet import Card
from probcalc.errors import ProbcalcError
from probcalc.game.characters import reading
from probcalc.game.file import loading, shipped
from probcalc.game.file.sources import Source
from probcalc.game.model.game import Game
from probcalc.phrases import quoted
from probcalc.questions import pairing, sheet
from probcalc.questions.question import Question
from probcalc.records import replace


def card_in(game: Game, reference: object, question: Question) -> Card:
    """The character's card in this game, which may be a variant of the one that the sheet names."""
    character = reading.load_for(game, _source(question, reference), house_rules=question.house_rules)
    return sheet.card_of(character, question.depth)


def _source(question: Question, reference: object) -> Source:
    assert isinstance(reference, str | PathLike | Source), "it names a sheet"
    return question.source_of(reference)


def _own_card(question: Question, reference: object) -> Card:
    """Its game is named as it would be typed here, and not from the sheet's folder."""
    source = _source(question, reference)
    card = sheet.card_of(reading.load(source, rules={}, house_rules=question.house_rules), question.depth)
    if shipped.name_in(card.game.reference):
        return card
    return replace(card, game=replace(card.game, reference=str(source.path.parent / card.game.reference)))


def cards(question: Question) -> tuple[Card, Card]:
    """Before and after, with no rule changed."""
    if question.to is None and not (question.rules or question.to_inputs):
        advice = f"Give the other sheet as {usage.option('to', 'FILE')}, or change a rule."
        raise ProbcalcError("say what to compare this character with.", advice=advice)
    asks_more = question.inputs or question.to_inputs or question.thresholds or question.given or question.distribution
    if question.roll is not None or asks_more or question.has_sheets or question.is_steered or question.dialect:
        one_roll = usage.command("diff", "GAME", "ROLL", sheet="FILE", to="FILE")
        raise ProbcalcError("two sheets are compared by their whole cards.", advice=f"For one roll, use {one_roll}.")
    if question.to is not None and (shipped.name_in(question.to) or not loading.is_game(question.to)):
        raise ProbcalcError(f"{quoted(question.to)} is no character sheet.", advice="A sheet's name ends in .toml.")
    before = _own_card(question, question.subject)
    after = before if question.to is None else _own_card(question, question.to)
    if before.game.origin != after.game.origin:
        cause = f"one sheet is for {before.game.name}, and the other for {after.game.name}."
        raise ProbcalcError(cause, advice="Compare characters of one game.")
    return before, after


def compared(before: Card, after: Card, *, title: str, sides: tuple[str, str]) -> Diff:
    parts, left_out = [], [*before.left_out, *after.left_out]
    for name, table in {**after.tables, **before.tables}.items():
        if name in before.tables and name in after.tables:
            parts.append(pairing.by_inputs(table, after.tables[name]))
            left_out += pairing.unpaired(parts[-1], sides)
        else:
            left_out.append(f"{table.title}: only {sides[0] if name in before.tables else sides[1]} has this table.")
    attributes = {
        name: AttributeChange(before.attributes.get(name), after.attributes.get(name))
        for name in {**before.attributes, **after.attributes}
    }
    house_ruled = [side for side, card in zip(sides, (before, after), strict=True) if card.broken]
    return Diff(
        title,
        [part for part in parts if part.rows],
        left_out=tuple(dict.fromkeys(left_out)),
        attributes=attributes,
        house_ruled=tuple(dict.fromkeys(house_ruled)),
    )

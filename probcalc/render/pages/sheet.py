"""The page and the JSON of a character's odds card."""

from probcalc.answers.diff import Diff
from probcalc.answers.sheet import Card
from probcalc.phrases import capitalised
from probcalc.records import replace
from probcalc.render.page import Data, Heading, Page, Paragraph, Quantity, Rank, View, paragraph
from probcalc.render.pages import changes, diff, footnotes, odds, values


def page(card: Card, view: View) -> Page:
    blocks: Page = [Heading(f"{card.name}: {card.game.title}", Rank.PAGE)]
    if shown := [f"{capitalised(name.replace('_', ' '))} {value}" for name, value in card.attributes.items()]:
        blocks.append(Paragraph(f"{', '.join(shown)}."))
    if card.broken:
        blocks += paragraph("House-ruled.", *map(capitalised, card.broken))
    blocks += map(Paragraph, card.left_out)
    for table in card.tables.values():
        blocks += odds.page(table, view)
    if not view.flat:  # a spreadsheet holds the odds as they are
        for bought in card.raises.values():
            blocks += _what_it_buys(bought, replace(view, typed=False))
    return blocks


def _what_it_buys(bought: Diff, view: View) -> Page:
    blocks: Page = [Heading(bought.title)]
    said = list(bought.left_out)
    for part in bought.parts:
        view = replace(view, layout=replace(view.layout.over(part.before.layout), across=None))
        blocks.append(changes.grid(part, changes.lines_of(part), view))
        shown = [cell.value for line in changes.lines_of(part) for cell in line.cells() if isinstance(cell, Quantity)]
        said += footnotes.of_odds(changes.both_sides(part), shown, view)
    return [*blocks, *paragraph(*said, aside=True)]


def data(card: Card) -> Data:
    return {
        "name": card.name,
        "game": card.game.name,
        "attributes": values.settings(card.attributes),
        "broken": card.broken,
        "left_out": card.left_out,
        "tables": odds.tables_data(card.tables),
        "raises": [
            {"name": name, "title": bought.title, **(diff.data(bought) if bought.parts else {"rows": []})}
            for name, bought in card.raises.items()
        ],
    }

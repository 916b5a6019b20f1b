"""The page and the JSON of a game's declared tables."""

from typing import Any

from probcalc.render import games, odds
from probcalc.render.page import Heading, Page, Paragraph, View
from probcalc.report.tables import Tables


def page(answer: Tables, view: View) -> Page:
    game = answer.game
    blocks: Page = [Heading(game.title, 1), *[Paragraph(game.about)] * bool(game.about)]
    blocks += [block for table in answer.tables.values() for block in odds.page(table, view)]
    return blocks + [Heading("Rules and readings"), games.rules_grid(game)] * bool(view.web and game.rules)


def data(answer: Tables) -> dict[str, Any]:
    tables = odds.tables_json(answer.tables)
    return {"games": [{"name": answer.game.name, "title": answer.game.title, "tables": tables}]}

"""Write any answer in any format. Each kind of answer, and each format, is loaded only when asked for."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from probcalc.errors import ProbcalcError
from probcalc.game.model import Layout
from probcalc.phrases import quoted, suggestion
from probcalc.render.page import Page, View
from probcalc.render.text import Screen

if TYPE_CHECKING:
    from probcalc.report.tables import Tables

EXTENSIONS = {
    "text": "txt",
    "markdown": "md",
    "json": "json",
    "csv": "csv",
    "tsv": "tsv",
    "html": "html",
    "latex": "tex",
    "typst": "typ",
}
_DELIMITERS = {"csv": ",", "tsv": "\t"}
JSON_FORMAT = 1
_PRESENTERS = {
    "Odds": "odds",
    "Tables": "tables",
    "Catalogue": "games",
    "Card": "sheets",
    "Diff": "diff",
    "Verdicts": "claims",
    "Audit": "audit",
    "Formulas": "formulas",
}
"""For each kind of answer, the module that has its `page` and its `data`."""


def _presenter(answer: object) -> Any:
    if (name := _PRESENTERS.get(type(answer).__name__)) is None:
        raise ProbcalcError(f"expected an answer, as odds or diff gives, not {type(answer).__name__}.")
    return import_module(f"probcalc.render.{name}")


def page_of(answer: object, view: View) -> Page:
    return _presenter(answer).page(answer, view)  # type: ignore[no-any-return]


def data_of(answer: object) -> dict[str, Any]:
    return _presenter(answer).data(answer)  # type: ignore[no-any-return]


def as_json(data: dict[str, Any]) -> str:
    import json

    return json.dumps({"format": JSON_FORMAT, **data}, indent=2) + "\n"


def write(answer: object, format: str, layout: Layout, screen: Screen | None = None) -> str:
    return write_several([answer], format, layout, screen)


def write_several(answers: Sequence[object], format: str, layout: Layout, screen: Screen | None) -> str:
    """Several answers as one document."""
    if format not in EXTENSIONS:
        raise ProbcalcError(f"there is no format {quoted(format)}. {suggestion(format, EXTENSIONS)}")
    if format == "json":
        parts = [data_of(answer) for answer in answers]
        return as_json({"games": [game for part in parts for game in part["games"]]} if len(parts) > 1 else parts[0])
    flat = format in _DELIMITERS
    view = View(layout, terminal=format == "text", typed=format == "text" or flat, flat=flat, web=format == "html")
    page = [block for answer in answers for block in page_of(answer, view)]
    more: Sequence[object] = [_DELIMITERS[format]] if flat else [screen or Screen()] * (format == "text")
    return import_module(f"probcalc.render.{'delimited' if flat else format}").write(page, *more)  # type: ignore[no-any-return]


def files_of(answer: "Tables", format: str, layout: Layout) -> dict[str, str]:
    """The files that hold a game's tables: one for each table in the formats that a book includes."""
    game, extension = answer.game.name, EXTENSIONS[format]
    if format in ("text", "markdown", "json", "html"):
        return {f"{game}.{extension}": write(answer, format, layout)}
    return {f"{game}-{name}.{extension}": write(table, format, layout) for name, table in answer.tables.items()}

"""The formats. A new one is a module here with a `write`, and a line in `FORMATS`."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from probcalc import lazy, usage
from probcalc.errors import ProbcalcError
from probcalc.game.model.layout import TableLayout
from probcalc.phrases import quoted, suggestion
from probcalc.records import record, replace
from probcalc.render.page import Document, View
from probcalc.render.screen import Screen

__getattr__ = lazy.modules(__name__, "pictures")
Writer = Callable[[Document, TableLayout, Screen], str]


@record(eq=False)
class Format:
    name: str
    extension: str
    writer: Writer
    file_for_each_table: bool = False
    """True of the formats that a book includes piece by piece."""
    opens_in_spreadsheets: bool = False

    def write(self, document: Document, layout: TableLayout, screen: Screen | None = None) -> str:
        self.check(layout)
        return self.writer(document, layout, screen or Screen())

    def check(self, layout: TableLayout) -> None:
        if layout.spreadsheet and not self.opens_in_spreadsheets:
            advice = f"Choose csv or tsv, or leave out {usage.option('spreadsheet', layout.spreadsheet)}."
            raise ProbcalcError(f"a spreadsheet cannot open the format {self.name}.", advice=advice)


def _written(module: str, *arguments: object) -> str:
    """Call the `write` of a format's module, which is loaded only now."""
    return str(import_module(f"{__name__}.{module}").write(*arguments))


def _of_pages(module: str, view: View | None = None) -> Writer:
    return lambda document, layout, _: _written(module, document.page(replace(view or View(), layout=layout)))


def _text(document: Document, layout: TableLayout, screen: Screen) -> str:
    return _written("text", document.page(View(layout, terminal=True, typed=True, told=screen.told)), screen)


def _json(document: Document, _: TableLayout, __: Screen) -> str:
    return _written("json", document.data())


def _delimited(delimiter: str, document: Document, layout: TableLayout, _: Screen) -> str:
    return _written("delimited", document.page(View(layout, typed=True, flat=True)), delimiter, layout.spreadsheet)


TEXT = Format("text", "txt", _text)
MARKDOWN = Format("markdown", "md", _of_pages("markdown"))
CSV = Format("csv", "csv", partial(_delimited, ","), file_for_each_table=True, opens_in_spreadsheets=True)
FORMATS = {
    format.name: format
    for format in (
        TEXT,
        MARKDOWN,
        Format("json", "json", _json),
        CSV,
        Format("tsv", "tsv", partial(_delimited, "\t"), file_for_each_table=True, opens_in_spreadsheets=True),
        Format("html", "html", _of_pages("html", View(web=True))),
        Format("latex", "tex", _of_pages("latex"), file_for_each_table=True),
        Format("typst", "typ", _of_pages("typst"), file_for_each_table=True),
    )
}
BY_SUFFIX = {f".{format.extension}": format for format in FORMATS.values()}


def named(name: object) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise ProbcalcError(f"there is no format {quoted(name)}.", advice=suggestion(name, FORMATS))
    return FORMATS[name]

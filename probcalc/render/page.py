"""What every format prints: a page of headings, paragraphs and tables, or a chart."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from fractions import Fraction
from functools import partial
from typing import Protocol, TypeVar

from probcalc.exact.estimate import Figure
from probcalc.game.model.layout import Footnote, Look, TableLayout
from probcalc.phrases import capitalised, harmless, one_line
from probcalc.records import record, replace
from probcalc.render.screen import Told


class Unit(Enum):
    CHANCE = auto()
    NUMBER = auto()
    NEVER = auto()
    """The steps of a chain that cannot end."""
    ROOT = auto()
    """The square root of the value is what is shown."""
    POINTS = auto()
    """A change in a chance."""
    CHANGE = auto()
    """A change in a number."""


@record()
class Quantity:
    value: Figure
    unit: Unit


@record()
class Label:
    """An input that is a number, with the way that it is written."""

    text: str
    number: int | Fraction


@record()
class NamedCell:
    """A step of a named scale, such as `Heroic (10)`. On a narrow page its number can stand for it."""

    name: str
    number: int

    @property
    def text(self) -> str:
        return f"{self.name} ({self.number})"


Cell = str | Label | Quantity


@record()
class ColumnGroup:
    """One heading over several columns, for a format that can print it."""

    text: str
    first: int
    """The place of its first column."""
    headers: list[Cell | NamedCell]
    """What stands under it, in place of those columns' own headers."""

    @property
    def columns(self) -> range:
        return range(self.first, self.first + len(self.headers))


@record()
class Grid:
    headers: list[Cell]
    """Each makes sense alone."""
    rows: list[list[Cell]]
    layout: TableLayout = TableLayout()
    bars: bool = False
    """Whether a terminal draws the second column as bars."""
    gaps: frozenset[int] = frozenset()
    """The rows that start a new group."""
    cut: int | None = None
    """The depth of its explosions, for a format that has no room for a note."""
    remark: str = ""
    """Anything else that such a format must say."""
    spans: tuple[ColumnGroup, ...] = ()
    caption: str = ""
    """What its figures are, where the headers do not say."""
    glosses: tuple[str, ...] = ()
    """With `bars`, for each row what its name stands for, or nothing."""

    def under_spans(self) -> list[Cell | NamedCell]:
        """The headers, for a format that prints the spans above them."""
        spanned = {at: header for span in self.spans for at, header in zip(span.columns, span.headers, strict=True)}
        return [spanned.get(at, header) for at, header in enumerate(self.headers)]

    def aligned_left(self, column: int) -> bool:
        """Prose and words are. Figures are not, nor ranges and dice such as `7 to 9` and `d6`."""
        cells = [row[column] for row in self.rows]
        texts = [cell for cell in cells if isinstance(cell, str) and cell]
        if 2 * len(texts) <= len(cells):
            return False
        is_prose = any(" " in text and not text[0].isdigit() for text in texts)
        return is_prose or all(text[0].isalpha() and not text[1:2].isdigit() for text in texts)

    def figures(self) -> list[Figure]:
        return [cell.value for row in self.rows for cell in row if isinstance(cell, Quantity)]


class Rank(IntEnum):
    PAGE = 1
    SECTION = 2
    PART = 3
    IN_MANUSCRIPT = 4


@record()
class Heading:
    text: str
    level: Rank = Rank.SECTION


@record()
class Paragraph:
    text: str
    aside: bool = False
    """Whether it is a note on the table above."""


@record()
class Code:
    text: str


@record()
class Items:
    """A numbered list. Each item has a lead and the rest."""

    items: list[tuple[str, str]]


@record()
class Equation:
    text: str
    latex: str
    """If it `is_long`, with nothing that keeps a line from breaking."""
    variable: str = ""
    parts: tuple[str, ...] = ()
    """The text again, as one sum or as the two of a quotient, with every `*` written."""
    is_long: bool = False


Block = Heading | Paragraph | Code | Items | Equation | Grid
Page = list[Block]


@record()
class View:
    """How an answer is to be shown."""

    layout: TableLayout = TableLayout()
    terminal: bool = False
    """Fit a screen, and name options as they are typed."""
    typed: bool = False
    """Head columns with the names that one types, not with titles for print."""
    flat: bool = False
    """Give one plain table for each answer, as a spreadsheet wants."""
    web: bool = False
    most_rows: int | None = None
    """A longer distribution is grouped to fit."""
    titled: bool = True
    """Whether the answer's title is printed. A manuscript has headings of its own."""
    told: Told | None = None
    """At the prompt, what need not be said again."""

    @property
    def has_chosen_note(self) -> bool:
        return self.layout.note is not None or self.layout.footnote not in (None, Footnote.FULL)

    @property
    def in_print(self) -> bool:
        return not (self.typed or self.flat)

    @property
    def is_on_a_screen(self) -> bool:
        """Whether its reader can ask again, with another option."""
        return self.terminal or self.most_rows is not None

    @property
    def brief(self) -> bool:
        """A terminal says only what is out of the ordinary, unless it is asked to explain."""
        return self.terminal and self.layout.footnote is not Footnote.FULL

    def headers(self, *names: str) -> list[Cell]:
        return [name if self.typed else capitalised(name) for name in names]


def paragraph(*sentences: str, aside: bool = False) -> Page:
    """The sentences that are not empty, as one paragraph. With none, nothing."""
    text = " ".join(filter(None, sentences))
    return [Paragraph(text, aside)] if text else []


def made_harmless(block: Block) -> Block:
    """Users' text reaches a page by many roads, such as a file's name, and is cleaned here for every format."""
    if isinstance(block, Grid):
        rows = [list(map(_harmless_cell, row)) for row in block.rows]
        headers, spans = list(map(_harmless_cell, block.headers)), tuple(map(_harmless_span, block.spans))
        block = replace(block, glosses=tuple(map(_harmless_line, block.glosses)), remark=_harmless_line(block.remark))
        return replace(block, headers=headers, rows=rows, spans=spans, caption=_harmless_line(block.caption))
    if isinstance(block, Items):
        return Items([(_harmless_line(lead), _harmless_line(rest)) for lead, rest in block.items])
    if isinstance(block, Code | Equation):
        return replace(block, text=harmless(block.text))
    return replace(block, text=_harmless_line(block.text))


def _harmless_line(text: str) -> str:
    return text if text.isprintable() else one_line(text)


def _harmless_span(span: ColumnGroup) -> ColumnGroup:
    headers = [
        replace(header, name=_harmless_line(header.name)) if isinstance(header, NamedCell) else _harmless_cell(header)
        for header in span.headers
    ]
    return ColumnGroup(_harmless_line(span.text), span.first, headers)


def _harmless_cell(cell: Cell) -> Cell:
    if isinstance(cell, Label):
        return Label(_harmless_line(cell.text), cell.number)
    return _harmless_line(cell) if isinstance(cell, str) else cell


class Drawn(Enum):
    BARS = auto()
    STACKED = auto()
    SIDEWAYS = auto()
    """Bars that lie on their side."""
    LINES = auto()


@record()
class Chart:
    """What a picture draws: series of heights over some places."""

    drawn: Drawn
    title: str
    x_label: str
    y_label: str
    places: Sequence[str] | Sequence[float]
    series: dict[str, list[float]]
    note: str = ""
    worth: tuple[float | None, ...] = ()
    """How good each series is, from 0 for the worst to 1, if the game says. With one series, each of its bars."""
    are_numbers: bool = False
    """Whether the places run through numbers, so that only some of them need a label."""
    look: Look = Look()


Json = bool | int | float | str | Sequence["Json"] | Mapping[str, "Json"] | None
Data = dict[str, Json]
A_contra = TypeVar("A_contra", contravariant=True)


class Presenter(Protocol[A_contra]):
    """Each module of `pages` that is named after a command is one."""

    def page(self, answer: A_contra, view: View, /) -> Page: ...

    def data(self, answer: A_contra, /) -> Data: ...


@record(eq=False)
class Document:
    """An answer that is ready for any format: as a page for people, or as data for programs."""

    blocks: Callable[[View], Page]
    data: Callable[[], Data]

    def page(self, view: View) -> Page:
        return [made_harmless(block) for block in self.blocks(view)]


def presented(presenter: Presenter[A_contra], answer: A_contra) -> Document:
    return Document(partial(presenter.page, answer), partial(presenter.data, answer))

"""Fit a table to a page, for the formats that are typeset.

The page is not known here, so a wide table is set in several ways, each narrower than the last, and the typesetter
takes the first that fits. Headings break into lines; then named steps give way to their numbers and a key; then long
cells break; and last the columns go into several tables, which each repeat those that name the rows.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from probcalc.records import record, replace
from probcalc.render import figures
from probcalc.render.page import Grid, NamedCell, Quantity

Lines = tuple[str, ...]
"""The text of one cell."""

# In ems.
_NARROW_PAGE = 31.5
"""An A5 page with margins of 22 mm, at 9 pt."""
_WIDE_PAGE = 48
"""An A4 page with margins of 20 mm, at 10 pt."""
LEAST_GAP, USUAL_GAP = 0.5, 1.2
_NARROWEST_PROSE, _WIDEST_WORD = 9, 18
_LONGEST_UNBROKEN = 20
"""In lines. A longer table may break across pages."""

# Those of Computer Modern, which is wider than most faces for books.
_WIDTHS_BY_SIZE = {
    0.28: "il.,:;'!|[]’",
    0.34: " -fj",
    0.39: "()rstI",
    0.45: "cez",
    0.5: "0123456789/*ago–",
    0.56: "bdhknpquvxyJS",
    0.73: "wBCEFLPTZ",
    0.84: "%m",
    1.03: "MW—",
}
_WIDTHS = {character: size for size, characters in _WIDTHS_BY_SIZE.items() for character in characters}
_OTHER_WIDTH, _FULL_WIDTH = 0.78, 1.0
_PIECE = r".+?(?: +|(?<=[^\W\d])-(?=\w)|(?<=[\w)])[+/](?=\w)|$)"
"""Up to where a line may break: a space, a hyphen in a word, the plus in dice or the stroke of a fraction."""


@record()
class TypesetColumn:
    header: Lines
    cells: tuple[Lines, ...]
    left: bool
    span: int | None
    """Which of the grid's spans it stands under."""
    over: str
    """The text of that span."""
    width: float
    """Of its widest cell, without the header."""

    @property
    def full_width(self) -> float:
        return max(self.width, _widest(self.header))

    @property
    def widest_line(self) -> str:
        return max((line for lines in (self.header, *self.cells) for line in lines), key=width_of)


@record()
class Over:
    """A heading over several columns."""

    lines: Lines
    first: int
    size: int


@record()
class TablePart:
    """A table as it is set."""

    columns: tuple[TypesetColumn, ...]

    @property
    def rows(self) -> list[tuple[Lines, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def height(self) -> int:
        """In lines, without the headings."""
        return sum(max(map(len, row)) for row in self.rows)

    @property
    def is_long(self) -> bool:
        return self.height > _LONGEST_UNBROKEN

    def overs(self) -> list[Over]:
        return [
            Over(_broken(self.columns[at[0]].over, self._room_over(at, USUAL_GAP)), at[0], len(at))
            for at in self._spanned()
        ]

    @property
    def ink(self) -> float:
        """Its width without the gaps between columns."""
        beyond = [
            max(0, _widest(over.lines) - self._room_over(at))
            for over, at in zip(self.overs(), self._spanned(), strict=True)
        ]
        return sum(column.full_width for column in self.columns) + sum(beyond)

    def width(self, gap: float = LEAST_GAP) -> float:
        return self.ink + gap * (len(self.columns) - 1)

    def _spanned(self) -> list[list[int]]:
        places: dict[int, list[int]] = {}
        for at, column in enumerate(self.columns):
            if column.span is not None:
                places.setdefault(column.span, []).append(at)
        return list(places.values())

    def _room_over(self, places: Sequence[int], gap: float = LEAST_GAP) -> float:
        return sum(self.columns[at].full_width for at in places) + gap * (len(places) - 1)


@record()
class Typesetting:
    """One way to set a grid."""

    parts: tuple[TablePart, ...]
    key: str = ""
    """What the numbers that stand for names mean."""

    def width(self, gap: float = LEAST_GAP) -> float:
        return max(part.width(gap) for part in self.parts)


def settings(grid: Grid) -> list[Typesetting]:
    """From the widest to the first that fits a narrow page."""
    found: list[Typesetting] = []
    for setting in _ever_narrower(grid):
        if not found or setting.width() < found[-1].width():
            found.append(setting)
        if setting.width() <= _NARROW_PAGE:
            break
    return [setting for setting in found if setting.width() <= _WIDE_PAGE] or found[-1:]


def _ever_narrower(grid: Grid) -> Iterator[Typesetting]:
    columns = _columns(grid, by_number=False)
    if TablePart(columns).width(USUAL_GAP) <= _NARROW_PAGE:
        yield Typesetting((TablePart(columns),))
    yield Typesetting((_with_cells_broken(TablePart(_with_headers_broken(columns)), _WIDE_PAGE),))
    numbered, key = TablePart(_with_headers_broken(_columns(grid, by_number=True))), _key(grid)
    yield Typesetting((numbered,), key)
    narrow = _with_cells_broken(numbered, _NARROW_PAGE)
    if narrow.width() <= _NARROW_PAGE:
        yield Typesetting((narrow,), key)
    yield Typesetting(_split(numbered, keys=_naming_columns(grid)), key)


def _columns(grid: Grid, *, by_number: bool) -> tuple[TypesetColumn, ...]:
    spans = {at: place for place, span in enumerate(grid.spans) for at in span.columns}
    columns = []
    for at, header in enumerate(grid.under_spans()):
        text = (
            str(header.number) if by_number and isinstance(header, NamedCell) else figures.written(header, grid.layout)
        )
        cells = tuple((figures.written(row[at], grid.layout),) for row in grid.rows)
        column = TypesetColumn(
            header=(text,),
            cells=cells,
            left=grid.aligned_left(at),
            span=spans.get(at),
            over=grid.spans[spans[at]].text if at in spans else "",
            width=max(map(_widest, cells), default=0),
        )
        columns.append(column)
    return tuple(columns)


def _key(grid: Grid) -> str:
    named = [header for header in grid.under_spans() if isinstance(header, NamedCell)]
    return "; ".join(f"{header.number}\u00a0=\u00a0{header.name}" for header in named)


def _naming_columns(grid: Grid) -> int:
    """How many columns stand before the first figures. There is at least one of the other sort."""
    count = len(grid.headers)
    with_figures = (at for at in range(count) if any(isinstance(row[at], Quantity) for row in grid.rows))
    return min(next(with_figures, 1), count - 1)


def _with_headers_broken(columns: Sequence[TypesetColumn]) -> tuple[TypesetColumn, ...]:
    return tuple(replace(column, header=_broken(" ".join(column.header), column.width)) for column in columns)


def _with_cells_broken(part: TablePart, room: float) -> TablePart:
    """With the widest columns cut down to one width: the largest at which it fits, if any does."""
    widths = [column.full_width for column in part.columns]
    spare = room - (part.width(USUAL_GAP) - sum(widths))
    if part.width() <= room:
        return part
    for count, width in zip(range(len(widths), 0, -1), sorted(widths), strict=True):
        if width * count > spare:
            return TablePart(tuple(_narrowed(column, max(spare / count, _NARROWEST_PROSE)) for column in part.columns))
        spare -= width
    return part


def _narrowed(column: TypesetColumn, room: float) -> TypesetColumn:
    if column.width <= room:
        return column
    cells = tuple(_broken(text, room) for (text,) in column.cells)
    return replace(column, cells=cells, width=max(map(_widest, cells)))


def _split(part: TablePart, *, keys: int) -> tuple[TablePart, ...]:
    """Into as few tables as will fit, of about one size."""
    naming, rest = part.columns[:keys], part.columns[keys:]

    def of_size(size: int) -> tuple[TablePart, ...]:
        pieces = (TablePart((*naming, *rest[at : at + size])) for at in range(0, len(rest), size))
        return tuple(_with_cells_broken(piece, _NARROW_PAGE) for piece in pieces)

    size = 1
    while size < len(rest) and Typesetting(of_size(size + 1)).width() <= _NARROW_PAGE:
        size += 1
    count = len(range(0, len(rest), size))
    even = of_size(len(range(0, len(rest), count)))
    return even if Typesetting(even).width() <= _NARROW_PAGE else of_size(size)


def _broken(text: str, room: float) -> Lines:
    """No line is wider than the room, or than the longest word. Only a word too long for any page is cut."""
    pieces = [cut for piece in re.findall(_PIECE, text) for cut in _cut(piece, room)]
    room = max([room, *(width_of(piece.rstrip()) for piece in pieces)])
    lines = [""]
    for piece in pieces:
        if lines[-1] and width_of(lines[-1] + piece.rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return tuple(line.rstrip() for line in lines)


def _cut(word: str, room: float) -> list[str]:
    width = width_of(word)
    if width <= max(room, _WIDEST_WORD):
        return [word]
    size = max(1, int(len(word) * max(room, _NARROWEST_PROSE) / width))
    return [word[at : at + size] for at in range(0, len(word), size)]


def _widest(lines: Lines) -> float:
    return max(map(width_of, lines))


def width_of(text: str) -> float:
    """In ems, and on the generous side."""
    return sum(_WIDTHS.get(character) or _width_of_other(character) for character in text)


def _width_of_other(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return _FULL_WIDTH
    return _WIDTHS.get(unicodedata.normalize("NFD", character)[0], _OTHER_WIDTH)

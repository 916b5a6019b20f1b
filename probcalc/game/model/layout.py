"""How a table is shaped and its figures written, and how a chart looks. A game file or a question may say."""

import re
from enum import StrEnum

from probcalc.errors import ProbcalcError
from probcalc.language.pasted import canonical
from probcalc.phrases import quoted
from probcalc.records import record, replace

USUAL_DIGITS = 1


class Figures(StrEnum):
    PERCENT = "percent"
    FRACTION = "fraction"
    BOTH = "both"
    ONE_IN = "one-in"


class Cumulative(StrEnum):
    AT_LEAST = "at-least"
    AT_MOST = "at-most"


class Footnote(StrEnum):
    """How much the note under a table says. A cut, a bound and a condition are stated whatever it is."""

    FULL = "full"
    SHORT = "short"
    OWN = "own"
    NONE = "none"


class DecimalSign(StrEnum):
    POINT = "point"
    COMMA = "comma"


@record()
class TableLayout:
    """How a table is shaped and its figures written. A field left at None takes the usual choice."""

    across: str | None = None
    transpose: bool | None = None
    cumulative: Cumulative | None = None
    group: str | None = None
    tail: int | None = None
    figures: Figures | None = None
    digits: int | None = None
    labels: tuple[str, ...] | None = None
    spreadsheet: DecimalSign | None = None
    """The decimal sign of the spreadsheet that is to open a CSV or TSV file."""
    note: str | None = None
    """Words for under the table, in place of its own."""
    footnote: Footnote | None = None

    def over(self, base: "TableLayout") -> "TableLayout":
        return replace(base, **{name: value for name, value in vars(self).items() if value is not None})

    @property
    def decimals(self) -> int:
        return USUAL_DIGITS if self.digits is None else self.digits

    @property
    def shows_fractions(self) -> bool:
        return self.figures in (Figures.FRACTION, Figures.BOTH)


_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_LENGTH = r"([0-9]{1,4}(?:[.,][0-9]{1,4})?)"
_SIZE = rf"{_LENGTH} ?(in|cm|mm)? ?[x×*] ?{_LENGTH} ?(in|cm|mm)"
_SMALLEST, _LARGEST = 1.5, 20
"""In inches."""
_LEAST_DPI, _MOST_DPI = 30, 600
_COLOUR = r"#[0-9a-f]{3}|#[0-9a-f]{6}|[a-z]{3,24}"


class PictureKind(StrEnum):
    SVG = "svg"
    PNG = "png"
    PDF = "pdf"


@record()
class Look:
    """How a chart looks. A field left empty takes the usual choice."""

    title: str | None = None
    size: tuple[float, float] | None = None
    """Its width and height, in inches."""
    dpi: int | None = None
    colours: tuple[str, ...] = ()


def size_of(given: object) -> tuple[float, float] | None:
    if given is None:
        return None
    found = re.fullmatch(_SIZE, canonical(given)) if isinstance(given, str) else None
    if not found:
        advice = "Give the width, the height and the unit, as in 11x7cm, 110x70mm or 4x3in."
        raise ProbcalcError(f"a chart's size cannot be {quoted(given)}.", advice=advice)
    width, own_unit, height, unit = found.groups()
    size = _inches(width, own_unit or unit), _inches(height, unit)
    if not all(_SMALLEST <= side <= _LARGEST for side in size):
        advice = f"Make each side from {_SMALLEST} to {_LARGEST} inches, which is about 4 to 50 cm."
        raise ProbcalcError(f"a chart's size cannot be {quoted(given)}.", advice=advice)
    return size


def _inches(length: str, unit: str) -> float:
    return round(float(length.replace(",", ".")) / _PER_INCH[unit], 6)


def dpi_of(given: object) -> int | None:
    if given is None or (isinstance(given, int) and _LEAST_DPI <= given <= _MOST_DPI):
        return given
    advice = f"Give a whole number from {_LEAST_DPI} to {_MOST_DPI}. Printers ask for 300."
    raise ProbcalcError(f"a chart's dots per inch cannot be {quoted(given)}.", advice=advice)


def colours_of(given: object) -> tuple[str, ...]:
    """The colours in a list, or in text with commas. Only matplotlib knows which names are colours."""
    if given is None:
        return ()
    items = given if isinstance(given, list | tuple) else str(given).split(",")
    colours = tuple(canonical(str(item)).replace(" ", "") for item in items)
    for colour in colours:
        if not re.fullmatch(_COLOUR, colour):
            advice = "Give names or codes, as in firebrick,gold,#2e8b57."
            raise ProbcalcError(f"{quoted(colour)} is no colour.", advice=advice)
    return colours

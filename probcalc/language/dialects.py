"""What each roller means by its modifiers."""

from typing import NamedTuple

from probcalc.errors import ProbcalcError
from probcalc.phrases import quoted, suggestion


class Dialect(NamedTuple):
    name: str
    tokens: dict[str, str]
    """Each modifier that the roller has, with its action."""
    bare_test: str
    """What `3d6>5` does: `ask` which is meant, `count` dice, compare the `total`, or `refuse`."""
    angle: str
    """Whether `<` and `>` in a modifier are `strict`, `inclusive`, or a reason to `ask`."""
    order: tuple[str, ...] = ()
    """The first words of the actions in the order that they apply; empty for the order written."""
    divisions: tuple[str, ...] = ("/",)
    finish: str = ""
    """The function that the roller applies to a total that may have a fraction."""


_KEEPS = {
    "k": "keep highest",
    "kh": "keep highest",
    "kl": "keep lowest",
    "d": "drop lowest",
    "dl": "drop lowest",
    "dh": "drop highest",
}
_BANGS = {"!": "explode", "!!": "compound", "!p": "penetrate"}
_BOTH = {"!!p": "compound and penetrate"}
_CLAMPS = {"min": "min", "max": "max"}
_SHORT_CLAMPS = {"mi": "min", "ma": "max"}
_REROLLS = {"ro": "reroll once", "rr": "reroll"}
_MARKS = {"r": "reroll", "ro": "reroll once", "cs": "highlight", "cf": "highlight", "f": "subtract"}

NATIVE = Dialect(
    "probcalc",
    _KEEPS
    | _BANGS
    | _BOTH
    | _CLAMPS
    | _SHORT_CLAMPS
    | _REROLLS
    | {"x": "explode", "xx": "compound", "xp": "penetrate", "xxp": "compound and penetrate"}
    | {"xo": "explode once", "r": "ask", "cs": "count"},
    bare_test="ask",
    angle="ask",
    divisions=("/", "//"),
)

DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect(
            "roll20",
            _KEEPS | _BANGS | _MARKS,
            bare_test="count",
            angle="inclusive",
            order=("explode", "reroll", "keep", "drop", "count", "subtract", "highlight"),
        ),
        Dialect(
            "foundry",
            _KEEPS
            | _CLAMPS
            | {"r": "reroll once", "rr": "reroll", "x": "explode", "xo": "explode once", "cs": "count"},
            bare_test="refuse",
            angle="strict",
            divisions=(),
        ),
        Dialect(
            "avrae",
            _REROLLS
            | _SHORT_CLAMPS
            | {"e": "explode", "k": "keep matching", "kh": "keep highest", "kl": "keep lowest"}
            | {"p": "drop matching", "ph": "drop highest", "pl": "drop lowest"},
            bare_test="total",
            angle="strict",
            divisions=("/", "//"),
            finish="trunc",
        ),
        Dialect(
            "rpg-dice-roller",
            _KEEPS | _BANGS | _BOTH | _CLAMPS | _MARKS,
            bare_test="count",
            angle="strict",
            order=("min", "max", "explode", "reroll", "keep", "drop", "count", "subtract", "highlight"),
            finish="hundredths",
        ),
    )
}


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return NATIVE
    if (found := DIALECTS.get(str(name).lower())) is None:
        raise ProbcalcError(f"there is no dialect {quoted(name)}. {suggestion(name, DIALECTS)}")
    return found

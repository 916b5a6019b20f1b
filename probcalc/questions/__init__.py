"""A question in, an answer out. The module for each command has an `ask` that takes a `Question`."""

from probcalc import lazy

__getattr__ = lazy.modules(
    __name__,
    "anydice",
    "audit",
    "best",
    "characters",
    "check",
    "diff",
    "distributions",
    "formula",
    "games",
    "overview",
    "raising",
    "sheet",
    "tables",
    "tune",
)

"""Exact odds for tabletop games. The names in `__all__` are the whole public interface."""

from probcalc.api import (
    audit,
    check,
    diff,
    distribution,
    formatted,
    formula,
    games,
    odds,
    plot,
    sheet,
    starter_sheet,
    sync,
    tables,
)
from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.estimate import Estimate
from probcalc.report.answers import Odds, Row
from probcalc.report.distribution import Distribution

__version__ = "0.1.0"
__all__ = [
    "Distribution",
    "Estimate",
    "LimitError",
    "Odds",
    "ProbcalcError",
    "Row",
    "audit",
    "check",
    "diff",
    "distribution",
    "formatted",
    "formula",
    "games",
    "odds",
    "plot",
    "sheet",
    "starter_sheet",
    "sync",
    "tables",
]

"""Work a term out for many cases at once: each of its parts becomes a column, with a value for each case."""

from collections.abc import Sequence
from itertools import repeat
from operator import add, ge, mul
from typing import Any

from probcalc import limits
from probcalc.engine.terms import Term

_BLOCK = 2_000
"""Cases are taken so many at a time, which bounds the memory that the columns hold."""


def values_of(root: Term, leaves: Sequence[Term], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    """The term's value in each case. A case gives a value to each leaf, and all of the term's dice lie under those."""
    out: list[Any] = []
    for start in range(0, len(cases), _BLOCK):
        block = cases[start : start + _BLOCK]
        out += _column(root, dict(zip(leaves, zip(*block, strict=True), strict=True)), len(block))
    return out


def _column(term: Any, known: dict[Term, Sequence[Any]], size: int) -> Sequence[Any]:
    if type(term) is not Term:
        return [term] * size
    if term not in known:
        known[term] = _combined(term, [_column(arg, known, size) for arg in term.args], size)
    return known[term]


def _combined(term: Term, args: list[Sequence[Any]], size: int) -> Sequence[Any]:
    limits.spend(2 + size * len(args) // 5)
    if term.op == "at least":
        return list(map(int, map(ge, args[0], repeat(term.data))))
    if term.op == "sum" and term.whole:
        constant, scales = term.data
        totals = [constant] * size
        for scale, column in zip(scales, args, strict=True):
            totals = list(map(add, totals, column if scale == 1 else map(mul, column, repeat(scale))))
        return totals
    if term.op in ("min", "max"):
        return list(map(max if term.data else min, *args))
    if term.op == "together":
        return list(zip(*args, strict=True))
    limits.spend(2 * size)
    return [term.remake(row, term.data) for row in zip(*args, strict=True)]

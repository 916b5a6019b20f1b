"""Find the results that are 0 only because of a default, as a helper's trouble is when there are no helpers."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from probcalc import limits
from probcalc.answers.odds import Odds, Row
from probcalc.errors import LimitError, tolerated
from probcalc.game.model.cases import Case
from probcalc.game.model.inputs import Input, Setting
from probcalc.game.model.subjects import Query, ResultKind
from probcalc.records import replace

Solve = Callable[[Case, Query], Row]
_EXTRAS = (ResultKind.FLAG, ResultKind.MEAN)
_MOST_WORK = 200_000
"""A column that would take longer than this to look into is printed."""


def results(odds: Odds, cases: Sequence[Case], query: Query, *, row: Solve) -> tuple[str, ...]:
    """A result is idle only if another value of one input that nobody gave is seen to bring it about."""
    zeros = [name for name in odds if odds.roll.kind(name) in _EXTRAS and _is_zero(odds, name)]
    if not zeros or len(zeros) == len(odds):
        return ()
    left_out = [spec for spec in odds.roll.readable_inputs() if spec.name not in odds.asked]
    ends = [cases[0], cases[-1]][: len(cases)]
    others = [case.overridden((spec, value)) for spec in left_out for value in _others(spec) for case in ends]
    found = []
    with suppress(LimitError), limits.portion(_MOST_WORK):
        for name in zeros:
            alone = replace(query, results={name: odds.roll.kind(name)})
            if any(_comes_about(name, row, case=case, query=alone) for case in others):
                found.append(name)
    return tuple(found)


def _is_zero(odds: Odds, name: str) -> bool:
    return all(row[name] == 0 for row in odds.rows)


def _comes_about(name: str, row: Solve, *, case: Case, query: Query) -> bool:
    with tolerated():  # the game may not allow this case
        return row(case, query)[name] != 0
    return False


def _others(spec: Input) -> list[Setting]:
    """The values next to its default, which cost about as much to work out."""
    listed = list(spec.one_of) or list(spec.names.values())
    if not listed and isinstance(spec.default, int):
        listed = [
            value
            for value in (spec.default + 1, spec.default - 1)
            if (spec.least is None or value >= spec.least) and (spec.most is None or value <= spec.most)
        ]
    elif not listed and isinstance(spec.usual, tuple):
        listed = list(spec.usual)
    return [value for value in listed if value != spec.default]

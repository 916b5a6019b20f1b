"""Questions about a character: their own inputs to a roll, and their odds card."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from probcalc.errors import ProbcalcError
from probcalc.game import inputs, loading, sheets
from probcalc.game.inputs import Setting
from probcalc.game.model import Game, Roll, Table
from probcalc.game.sheets import NotPicked, Sheet
from probcalc.language.pasted import canonical
from probcalc.phrases import quoted, suggestion
from probcalc.report import odds as reports
from probcalc.report.answers import Odds

FOE = "foe_"
Cast = Mapping[str, Sheet]
"""The sheets of a question, by the prefix of the inputs that each gives."""


class Picked(NamedTuple):
    entry: str


Asked = Mapping[str, Setting | Picked]


class Card(NamedTuple):
    """A character's derived attributes and tables of odds."""

    name: str
    game: Game
    attributes: dict[str, Setting]
    tables: dict[str, Odds]
    broken: tuple[str, ...]
    left_out: tuple[str, ...]
    """Entries of a house-ruled sheet that the game has no roll for."""


def _side(cast: Cast, name: str) -> tuple[str, Sheet | None]:
    prefix = FOE * name.startswith(FOE)
    return prefix, cast.get(prefix)


def _values(roll: Roll, cast: Cast, name: str, given: object, owner: str) -> Sequence[Setting | Picked]:
    prefix, sheet = _side(cast, name)
    if sheet is None or (pick := name.removeprefix(prefix)) not in sheet.rules.picks:
        return inputs.read_values(roll.inputs, {name: given}, owner)[name]
    items = inputs.listed_in(given) if isinstance(given, str) else given
    found: list[Setting | Picked] = []
    for item in items if isinstance(items, Iterable) else [items]:
        entries = sheet.lists[sheet.rules.picks[pick]]
        if entry := sheet.entry(pick, item):
            found.append(Picked(entry))
        elif name not in roll.inputs or re.fullmatch(r"[^0-9]+", str(item)):
            raise ProbcalcError(f"{sheet.name} has no {pick} {quoted(item)}. {suggestion(item, entries)}")
        else:
            found += roll.inputs[name].values(item)
        inputs.check_rows(len(found))
    return found


def _filled(roll: Roll, cast: Cast, asked: Asked) -> tuple[dict[str, Setting], dict[str, str]]:
    """A row with what the sheets give put in, and for each such input the prefix of its sheet."""
    row, taken = {}, {}
    for name, value in asked.items():
        key = f"{name}_name" if isinstance(value, Picked) and name in roll.inputs else name
        row[key] = value.entry if isinstance(value, Picked) else value
    known = {n: spec.default for n, spec in roll.inputs.items() if spec.default is not None} | row
    for prefix, sheet in cast.items():
        picks = {p: v.entry for p in sheet.rules.picks if isinstance(v := asked.get(prefix + p), Picked)}
        lets, gives = sheet.rules.by_roll.get(roll.name, sheet.rules.usual)
        scope = sheet.scope(lets, picks, known)
        for key, node in gives.items():
            if (name := prefix + key) in roll.inputs and name not in row:
                try:
                    value = sheets.fixed(scope, node)
                except NotPicked as error:
                    if error.pick not in sheet.rules.picks:
                        raise
                    raise NotPicked(prefix + error.pick, sheet.lists[sheet.rules.picks[error.pick]]) from None
                try:
                    row[name], taken[name] = roll.inputs[name].read(value), prefix
                except ProbcalcError as error:
                    raise ProbcalcError(
                        f"from {sheet.name}'s sheet, {error} Change the sheet, or in `odds` type {name}=VALUE."
                    ) from None
    return row, taken


def _answer(
    game: Game, roll: Roll, cast: Cast, asked: Sequence[Asked], results: Sequence[str], labels: Sequence[str]
) -> Odds:
    try:
        filled = [_filled(roll, cast, row) for row in asked]
    except NotPicked as error:
        if "" not in cast or error.pick not in cast[""].rules.picks:
            raise
        filled = [_filled(roll, cast, row) for row in _for_each(cast[""], error.pick, asked)]
    answer = reports.Asker(game).odds(roll, [row for row, _ in filled], results, labels)
    rows = tuple(replace(row, taken=tuple(taken)) for row, (_, taken) in zip(answer.rows, filled, strict=True))
    answer = replace(answer, rows=rows)
    sources = {name: prefix for _, taken in filled for name, prefix in taken.items()}
    varying, sentences = answer.varying(), []
    for prefix, sheet in cast.items():
        names = [name for name, source in sources.items() if source == prefix]
        shown = [n if n in varying else f"{n}={roll.inputs[n].typed(rows[0].settings[n])}" for n in names]
        house = " (house-ruled)" * bool(sheet.broken)
        sentences.append(f"From {sheet.name}'s sheet{house}: {', '.join(shown) or 'nothing'}.")
    return replace(answer, basis=answer.basis._replace(taken=tuple(sentences)))


def _for_each(sheet: Sheet, pick: str, asked: Sequence[Asked]) -> list[Asked]:
    entries = sheet.lists[sheet.rules.picks[pick]]
    inputs.check_rows(len(entries) * len(asked))
    return [{pick: Picked(entry), **row} for entry in entries for row in asked]


def sheet_odds(
    game: Game, name: object, results: Sequence[object], given: Mapping[str, object], depth: object, cast: Cast
) -> Odds:
    roll = game.roll(name)
    owner = f"{game.name} {roll.name}"
    if FOE in cast and not any(key.startswith(FOE) for key in roll.inputs):
        fights = [other.name for other in game.rolls.values() if any(key.startswith(FOE) for key in other.inputs)]
        raise ProbcalcError(f"{owner} has no foe. Leave out --foe{f', or ask about {fights[0]}' if fights else ''}.")
    values = {canonical(key): _values(roll, cast, canonical(key), value, owner) for key, value in given.items()}
    asked = inputs.grid(values | reports.depth_values(depth))
    if not (answer := _answer(game, roll, cast, asked, reports.chosen(roll, results, owner), list(roll.labels))).rows:
        raise ProbcalcError("the sheet has no entries to ask about.")
    return answer


def _fault(sheet: Sheet, table: Table, row: Asked) -> str | None:
    """Why the game has no roll for this row of a house-ruled card, if it has none."""
    try:
        with suppress(NotPicked):  # `_answer` runs over the pick
            _filled(table.roll, {"": sheet}, row)
    except ProbcalcError as error:
        picked = [value.entry for value in row.values() if isinstance(value, Picked)]
        return f"{', '.join(picked) or table.title} is left out: {error}"
    return None


def card(sheet: Sheet, depth: object = None) -> Card:
    scope = sheet.scope(sheet.rules.usual.lets, {}, {})
    attributes = {name: sheets.fixed(scope, node) for name, node in sheet.rules.shows.items()}
    tables, left_out = {}, dict[str, None]()
    for each, table in sheet.rules.cards:
        asked = [{**cut, **row} for cut, row in product(inputs.grid(reports.depth_values(depth)), table.rows)]
        rows: Sequence[Asked] = _for_each(sheet, each, asked) if each else asked
        if sheet.broken:
            faults = [_fault(sheet, table, row) for row in rows]
            left_out |= dict.fromkeys(filter(None, faults))
            rows = [row for row, fault in zip(rows, faults, strict=True) if not fault]
        if rows:
            game = loading.with_rules(sheet.game, table.rules)
            answer = _answer(game, table.roll, {"": sheet}, rows, table.show, table.layout.labels or ())
            tables[table.name] = reports.as_table(replace(answer, basis=answer.basis._replace(taken=())), table)
    return Card(sheet.name, sheet.game, attributes, tables, sheet.broken, tuple(left_out))

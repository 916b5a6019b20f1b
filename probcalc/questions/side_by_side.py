"""Ask one question under several settings of the rules, and make one answer of them all."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from probcalc.answers.odds import Basis, Odds, Row
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game.model import cases
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Setting, check_rows
from probcalc.game.model.subjects import Query
from probcalc.game.rolls.rules import several_values, with_rules
from probcalc.phrases import capitalised, joined
from probcalc.questions import outlines
from probcalc.records import record, replace

T = TypeVar("T")


@record()
class Readings:
    """The rules that a question sets."""

    single: Mapping[str, object]
    listed: Mapping[str, tuple[Setting, ...]]
    """Those that it gives a list or a range."""

    def combinations(self) -> list[dict[str, Setting]]:
        return [dict(zip(self.listed, each, strict=True)) for each in cases.combinations(list(self.listed.values()))]


@record(eq=False)
class Side:
    """The answer under one setting."""

    game: Game
    odds: Odds
    setting: Mapping[str, str]
    """What tells it from the other sides, as that is typed."""


def readings(game: Game, rules: Mapping[str, object]) -> Readings:
    single, listed = {}, {}
    for typed, given in rules.items():
        name = game.name_among(game.rules, typed, "rule")
        if values := several_values(game.rules[name], given):
            listed[name] = values
        else:
            single[name] = given
    return Readings(single, listed)


def typed_rules(game: Game, rules: Mapping[str, Setting]) -> dict[str, str]:
    return {name: game.rules[name].typed(value) for name, value in rules.items()}


def in_words(setting: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in setting.items())


def changed(game: Game, asked: Readings, rules: Mapping[str, Setting]) -> Game:
    """The game under one of the combinations."""
    try:
        return with_rules(game, {**asked.single, **rules})
    except LimitError:
        raise
    except ProbcalcError as error:
        raise error.with_more_advice(f"That is with {in_words(typed_rules(game, rules))}.") from None


def odds(game: Game, asked: Readings, ask: Callable[[Game], Odds]) -> Odds:
    combinations, sides = asked.combinations(), []
    for rules in combinations:
        variant = changed(game, asked, rules)
        sides.append(Side(variant, ask(variant), typed_rules(game, rules)))
        check_rows(len(sides[-1].odds.rows) * len(combinations))
    return merged(sides, listed=list(asked.listed), single=list(asked.single))


def merged(sides: Sequence[Side], *, listed: Sequence[str], single: Sequence[str]) -> Odds:
    """Each of the `listed` rules becomes a column, as an input is."""
    first, game = sides[0].odds, sides[0].game
    taken = {name for side in sides for row in side.odds.rows for name in (*row.settings, *row.labels, *row)}
    columns = {_column(rule, {*taken, *first.roll.inputs, *first.roll.titles}): rule for rule in listed}
    rows = [_under(row, side.game, columns, also=single) for side in sides for row in side.odds.rows]
    titles = {column: capitalised(f"{rule.replace('_', ' ')} rule") for column, rule in columns.items()}
    roll = replace(
        first.roll,
        inputs={**first.roll.inputs, **{column: game.rules[rule] for column, rule in columns.items()}},
        results={name: kind for side in sides for name, kind in side.odds.roll.results.items()},
        titles={**first.roll.titles, **{column: title for column, title in titles.items() if column not in listed}},
    )
    outline, rows = outlines.fitted(roll, Query(), rows)
    shared = [name for name in rows[0] if all(name in row for row in rows)]
    return replace(
        first,
        roll=outline,
        rows=tuple(replace(row, results={name: row[name] for name in shared}) for row in rows),
        asked=(*columns, *first.asked),
        basis=_basis(sides, listed),
        transitions=None,
        idle=tuple(name for name in first.idle if all(name in side.odds.idle for side in sides)),
    )


def _column(rule: str, taken: set[str]) -> str:
    """Where its name means something else in the answer, a rule is called as a game file calls it."""
    return cases.in_full(rule) if rule in taken else rule


def _under(row: Row, game: Game, columns: Mapping[str, str], *, also: Iterable[str]) -> Row:
    return replace(
        row,
        settings={**{column: game.setting(rule) for column, rule in columns.items()}, **row.settings},
        ruled={rule: game.setting(rule) for rule in (*columns.values(), *also)},
        rule_columns=tuple(columns),
    )


def _basis(sides: Sequence[Side], listed: Sequence[str]) -> Basis:
    """Only what holds for every row is said without naming the rows."""
    bases = [side.odds.basis for side in sides]
    readings = {rule: text for basis in bases for rule, text in basis.readings.items() if rule not in listed}
    agreed = dict(_shared([list(basis.readings.items()) for basis in bases]))
    in_some_rows = [text for rule in listed if rule not in agreed for text in _each_reading(rule, sides)]
    in_some_rows += _unshared(sides, lambda basis: [f"it is assumed that {text}" for text in basis.assumed])
    in_some_rows += _unshared(sides, lambda basis: basis.cautions)
    taken = bases[0].taken
    if any(basis.taken != taken for basis in bases):
        taken = (f"Inputs are from the sheets, {bases[0].cast}.",)
    return replace(
        bases[0],
        readings=readings | agreed,
        assumed=_shared([basis.assumed for basis in bases]),
        unconfirmed=tuple(dict.fromkeys(text for basis in bases for text in basis.unconfirmed)),
        short={text: words for basis in bases for text, words in basis.short.items()},
        changed={rule: value for rule, value in bases[0].changed.items() if rule not in listed},
        explodes=any(basis.explodes for basis in bases),
        taken=taken,
        cautions=_shared([basis.cautions for basis in bases]),
        aside=tuple({node.span.written: node for basis in bases for node in basis.aside}.values()),
        in_some_rows=tuple(in_some_rows),
    )


def _each_reading(rule: str, sides: Sequence[Side]) -> Iterable[str]:
    read = [side for side in sides if rule in side.odds.basis.readings]
    return dict.fromkeys(
        _sentence(f"With {rule}={side.setting[rule]}", side.odds.basis.readings[rule]) for side in read
    )


def _sentence(which: str, text: str) -> str:
    return f"{which}: {text.removesuffix('.')}."


def _shared(texts: Sequence[Sequence[T]]) -> tuple[T, ...]:
    return tuple(text for text in texts[0] if all(text in others for others in texts))


def _unshared(sides: Sequence[Side], texts_of: Callable[[Basis], Iterable[str]]) -> list[str]:
    saying: dict[str, set[Side]] = {}
    for side in sides:
        for text in texts_of(side.odds.basis):
            saying.setdefault(text, set()).add(side)
    return [_sentence(_which(some, sides), text) for text, some in saying.items() if len(some) < len(sides)]


def _which(some: set[Side], sides: Sequence[Side]) -> str:
    """By the values of one name, if those pick out just these sides."""
    for name in sides[0].setting:
        values = dict.fromkeys(side.setting[name] for side in sides if side in some)
        if some == {side for side in sides if side.setting[name] in values}:
            return f"With {name}={joined(list(values), 'or')}"
    return f"With {in_words(next(iter(some)).setting)}" if len(some) == 1 else "In some rows"

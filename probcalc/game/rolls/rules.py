"""Change a game's rules, and try what can be checked only by playing."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from probcalc import limits
from probcalc.errors import LimitError, ProbcalcError, TrapError
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Input, Setting, outside_brackets
from probcalc.game.model.subjects import Roll
from probcalc.game.rolls import results
from probcalc.game.rolls.binding import GameBinder
from probcalc.language.pasted import canonical
from probcalc.records import replace


def with_rules(game: Game, rules: Mapping[str, object]) -> Game:
    if not rules:
        return game
    game = with_unchecked_rules(game, rules)
    check_rules(game)
    return game


def with_unchecked_rules(game: Game, rules: Mapping[str, object]) -> Game:
    """The game's `requires` may not allow them."""
    settings = {name: game.setting(name) for name in game.rules}
    for typed, value in rules.items():
        name = game.name_among(game.rules, typed, "rule")
        if several_values(game.rules[name], value):
            advice = "Give it one value. Several go only with the odds of a roll, or a diff; tune can vary them."
            raise ProbcalcError(f"the rule {name} cannot take a list or a range here.", advice=advice)
        settings[name] = game.rules[name].read(value)
    return replace(game, changes={name: value for name, value in settings.items() if value != game.rules[name].default})


def several_values(rule: Input, given: object) -> tuple[Setting, ...]:
    """The values of a list or a range. What the rule can read as one value is neither, and gives none."""
    if isinstance(given, str):
        is_several = bool(re.search(r",|\.\.", outside_brackets(canonical(given))))
    else:
        is_several = isinstance(given, Iterable) and not isinstance(given, Mapping | bytes)
    if not is_several:
        return ()
    with suppress(ProbcalcError):
        rule.read(given)
        return ()
    return rule.values(given)


def check_rules(game: Game) -> None:
    game_binder = GameBinder(game)
    binder = game_binder.binder()
    results.require(game.requires, game.name, [game_binder.scope(binder, {}, {})])
    binder.raise_failures()


def check_bands(game: Game) -> None:
    """With its usual inputs, every way that a roll's dice can fall must fit a band."""
    for roll in game.rolls.values():
        has_defaults = all(spec.default is not None for spec in roll.inputs.values())
        if isinstance(roll, Roll) and has_defaults and not roll.choices and results.may_fit_no_band(roll):
            game_binder = GameBinder(game)
            binder = game_binder.binder()
            with limits.aside(), suppress(LimitError, TrapError):  # these refuse only the questions about this roll
                game_binder.throw(binder, roll, roll.completed({}))
                binder.raise_failures()

"""The shipped games, and one game's rolls, inputs, rules and readings."""

from typing import NamedTuple

from probcalc.game import loading, shipped
from probcalc.game.model import Game


class Catalogue(NamedTuple):
    games: tuple[Game, ...]
    detailed: bool


def catalogue(game: Game | None) -> Catalogue:
    if game is not None:
        return Catalogue((game,), detailed=True)
    return Catalogue(tuple(map(loading.load, dict.fromkeys([*shipped.core(), *shipped.names()]))), detailed=False)

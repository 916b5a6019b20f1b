"""The cheapest proof that a roll or a chain is unchanged: nothing that it reads has been edited."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import fields

from probcalc.game.comparing.symbols import form_of
from probcalc.game.model.game import Game
from probcalc.game.model.subjects import Chain, Mechanic
from probcalc.game.rolls.binding import call_name
from probcalc.language.tree import Call, Dotted, Name, Node

_NO_PART_OF_A_FIGURE = {"title", "titles", "words", "about", "place", "assumes", "better", "shapes", "gaps", "inputs"}
_READ_AT_THE_END = {"results", "definitions", "labels"}


def is_untouched(before: Game, after: Game, name: str) -> bool:
    return dict(_read_by(before, name)) == dict(_read_by(after, name))


def runs_alike(before: Game, after: Game, name: str) -> bool:
    """Whether a chain is untouched but for what is read at its end. Best play may aim at that, so it has no choices."""
    first, second = (dict(_read_by(game, name, but=_READ_AT_THE_END)) for game in (before, after))
    return first == second and not before.rolls[name].choices


def rolls_read_by(game: Game, name: str) -> list[str]:
    """The rolls that a chain may call, directly or not."""
    read = dict(_read_by(game, name))
    return [roll.name for roll in game.rolls.values() if call_name(roll.name) in read and not isinstance(roll, Chain)]


def reshuffle_alike(before: Chain, after: Chain) -> bool:
    def written(node: Node) -> Hashable:
        return form_of(node, written)

    first, second = ({deck: written(test) for deck, test in side.reshuffle.items()} for side in (before, after))
    return first == second


def _read_by(game: Game, name: str, *, but: Collection[str] = ()) -> Iterator[tuple[str, Hashable]]:
    """Each roll, rule, die, deck and function that it may read, directly or not, with all that defines it."""
    nodes: list[Node] = []

    def written(node: Node) -> Hashable:
        nodes.append(node)
        return form_of(node, written)

    own, rolls = game.own, {call_name(key): roll for key, roll in game.rolls.items()}
    waiting, seen = [call_name(name)], {call_name(name)}
    while waiting:
        word = waiting.pop()
        roll, function = rolls.get(word), own.functions.get(word)
        parts = [
            roll and _parts(roll, but=but if roll.name == name else ()),
            function and (function.takes, function.gives),
            own.dice.get(word),
            own.decks.get(word),
        ]
        yield word, (form_of(parts, written), game.setting(word) if word in game.rules else None)
        named = {node.name for node in nodes if isinstance(node, Name | Call | Dotted)} - seen
        nodes.clear()
        seen |= named
        waiting += [each for each in named if any(each in known for known in (rolls, game.rules, *vars(own).values()))]


def _parts(mechanic: Mechanic, *, but: Collection[str]) -> list[object]:
    inputs = [(spec.name, spec.kind, spec.default, spec.names, bool(spec.one_of)) for spec in mechanic.inputs.values()]
    rest = [getattr(mechanic, each.name) for each in fields(mechanic) if each.name not in {*_NO_PART_OF_A_FIGURE, *but}]
    return [inputs, *rest]

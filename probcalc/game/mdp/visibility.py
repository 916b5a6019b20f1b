"""Which names each stage of a roll or a step reads, so that the rest can be forgotten."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TypeGuard

from probcalc.engine.bind.functions import FUNCTIONS
from probcalc.game.model.choices import OfDice
from probcalc.game.model.dice_values import Handful, RolledValue
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import InputKind
from probcalc.game.model.subjects import Chain, Mechanic, Roll
from probcalc.language import tree
from probcalc.language.tree import Calculation, Call, Dice, Dotted, Faces, Group, Name, Node, Operation
from probcalc.records import replace

_OF_NUMBERS = ("min", "max", "abs", "floor", "ceil", "round", "mod")
_OF_KINDS = ("sides", "largest", "smallest")


def definitions_of(mechanic: Mechanic) -> Mapping[str, Node]:
    """What each name in a roll or a step stands for."""
    named = dict(mechanic.lets)
    if isinstance(mechanic, Roll):
        tests = [mechanic.definitions[band] for band in mechanic.bands]
        # A band holds only where the earlier ones do not, so it reads what they do.
        bands = {
            band: Operation(tests[at].span, ("and",), tuple(tests[: at + 1])) for at, band in enumerate(mechanic.bands)
        }
        named = {**mechanic.definitions, **bands, **named}
    return {name: node for name, node in named.items() if name not in mechanic.inputs}


def reached(names: Iterable[str], definitions: Mapping[str, Node], *, but: Collection[str] = ()) -> set[str]:
    """These names and all that they read. What the names in `but` read is left out."""
    found, waiting = set(names), list(names)
    while waiting:
        name = waiting.pop()
        if name in definitions and name not in but:
            new = tree.names_in([definitions[name]]) - found
            found |= new
            waiting += new
    return found


def fixed_decks(lets: Mapping[str, Node], *, changing: Collection[str]) -> list[str]:
    """The lets that write out a deck, which is the same whatever the `changing` names are."""
    written = [name for name, node in lets.items() if isinstance(node, Faces | Group)]
    return [name for name in written if reached([name], lets).isdisjoint(changing)]


def rolled_inputs(mechanic: Mechanic, inputs: Mapping[str, object]) -> list[str]:
    """The inputs that take a number, and have been given dice."""

    def is_dice(value: object) -> bool:
        return isinstance(value, Handful) or (isinstance(value, RolledValue) and not tree.is_constant(value.node))

    return [name for name, spec in mechanic.inputs.items() if spec.may_be_rolled and is_dice(inputs[name])]


def names_read_as_they_lie(nodes: Iterable[Node], definitions: Mapping[str, Node]) -> set[str]:
    """All the names that these expressions read, but for those that they only roll anew with `fresh`."""
    found: set[str] = set()
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, Name) and node.name not in found:
            found.add(node.name)
            waiting += [definitions[node.name]] if node.name in definitions else []
        elif not (isinstance(node, Call) and node.name == "fresh"):
            waiting += tree.children(node)
    return found


def visibility_of(game: Game, mechanic: Mechanic, inputs: Mapping[str, object], last: Collection[Node]) -> "Visibility":
    """A player knows the inputs, so the first choice sees those that are rolled, wherever that could matter."""
    visibility = Visibility(game, mechanic, last, inputs)
    first, *later = mechanic.choices
    nodes = [*last, *(node for choice in mechanic.choices for node in choice.nodes())]
    definitions = definitions_of(mechanic)
    seen = [definitions[name] for choice in mechanic.choices for name in choice.sees if name in definitions]
    read = names_read_as_they_lie([*nodes, *seen], definitions).union(*(choice.sees for choice in later))
    if visibility.is_whole:  # an input that only goes into what is seen at once adds nothing to that
        read &= visibility.weighs[0] | visibility.after(1)
    told = [name for name in rolled_inputs(mechanic, inputs) if name in read]
    if not told:
        return visibility
    rest = [replace(choice, sees=tuple(name for name in choice.sees if name not in told)) for choice in later]
    first = replace(first, sees=tuple(dict.fromkeys([*told, *first.sees])))
    return Visibility(game, replace(mechanic, choices=(first, *rest)), last, inputs)


class Visibility:
    def __init__(self, game: Game, mechanic: Mechanic, last: Collection[Node], inputs: Mapping[str, object]) -> None:
        """`last` are the expressions that are worked out after all the choices."""
        self._definitions = definitions = definitions_of(mechanic)
        self.choices = choices = mechanic.choices
        nodes = [*definitions.values(), *last, *(node for choice in choices for node in choice.nodes())]
        self.parts = {part.name for node in nodes for part in tree.walk(node) if isinstance(part, Dotted)}
        """The results of a roll that it is worth seeing."""
        self.as_dice = {name for node in nodes for name in _read_as_dice(node, is_number=node in last)}
        """The names whose dice it is worth seeing. Of any other, the total tells all that the dice would."""
        self.as_dice |= {choice.options.pool for choice in choices if isinstance(choice.options, OfDice)}
        seen = [name for choice in choices for name in choice.sees]
        known: list[str] = []
        self.looks: list[set[str]] = []
        """For each choice, the names that go into what is seen just before it."""
        self.weighs: list[set[str]] = []
        """For each choice, the names that go into its options."""
        for choice in choices:
            self.looks.append(reached(choice.sees, definitions, but=known))
            known += choice.sees
            pool = [choice.options.pool] if isinstance(choice.options, OfDice) else []
            self.weighs.append(reached([*pool, *tree.names_in(choice.nodes())], definitions, but=known))
        results = mechanic.results.keys() - mechanic.lets.keys() if isinstance(mechanic, Roll) else ()
        self.last = reached([*tree.names_in(last), *results], definitions, but=known)
        self._nodes = [*definitions.values(), *last]
        given_as_dice = [name for name, value in inputs.items() if isinstance(value, Handful | RolledValue)]
        self._rolled = self._rolled_names(game, mechanic, given_as_dice)
        self._again = reached(tree.names_in(_rolled_again(mechanic, self._nodes)), definitions)
        lasts = isinstance(mechanic, Chain) and bool(mechanic.lasting)
        self.dealt = {name: deck for name in seen if not lasts and (deck := self._deck_behind(name, game, mechanic))}
        """The names that are seen and are plain draws, each with its deck. Later draws are from the cards left."""
        self.is_whole = not (lasts and seen) and self._sees_whole_rolls(game, mechanic)
        """Whether the dice behind what is seen are read nowhere else. If they are, the player has only a hint."""
        for names in (*self.looks, *self.weighs, self.last):
            names.update([name for name, deck in self.dealt.items() if deck in names])
            if lasts and isinstance(mechanic, Chain):  # the cards that are left may be read through any call
                names.update(filter(mechanic.counts_cards, mechanic.start))
        for name in seen:
            behind = reached([name], definitions)
            gives_away = not self.is_whole and (behind - {name}) & self._rolled
            if gives_away or _may_draw(behind, definitions, game):
                self.as_dice.add(name)
                calls = _calls_in(definitions[other] for other in behind if other in definitions)
                self.parts.update(result for roll in _called(game, calls) for result in roll.results)

    def after(self, stage: int) -> set[str]:
        """The names that are read once so many choices have been made."""
        return self.last.union(*self.looks[stage:], *self.weighs[stage:])

    def _rolled_names(self, game: Game, mechanic: Mechanic, inputs: Collection[str]) -> set[str]:
        dice_inputs = {name for name, spec in mechanic.inputs.items() if spec.kind is InputKind.DICE}
        only_kinds = {*_OF_KINDS, *(name.replace("-", "_") for name in game.rolls)}
        read = {name for node in self._nodes for name in _read_as_rolled(node, dice_inputs, only_kinds)}
        lets = [name for name, node in self._definitions.items() if _may_roll(node, game)]
        rerolls = [each.name for each in mechanic.choices if isinstance(each.options, OfDice) and each.options.rerolls]
        return {*lets, *game.own.decks, *read.intersection(inputs), *rerolls}

    def _deck_behind(self, name: str, game: Game, mechanic: Mechanic) -> str | None:
        """The deck, if the name is one draw from it, and its cards tell nothing more than that they have gone."""
        node = self._definitions.get(name)
        if not (isinstance(node, Call) and node.name == "draw") or name in self._again or "draw" in game.rolls:
            return None
        count, deck = node.arguments
        if not isinstance(deck, Name) or not isinstance(game.own.decks.get(deck.name), Faces):
            return None
        if any(_may_roll(copies, game) for copies in tree.children(game.own.decks[deck.name])):
            return None
        own = {*self._definitions, *mechanic.inputs, *(choice.name for choice in mechanic.choices)}
        if deck.name in own or (isinstance(mechanic, Chain) and deck.name in mechanic.start):
            return None
        is_rolled = _may_roll(count, game) or reached(tree.names_in([count]), self._definitions) & self._rolled
        return None if is_rolled else deck.name

    def _sees_whole_rolls(self, game: Game, mechanic: Mechanic) -> bool:
        if game.own.decks and _calls_in(self._nodes) - FUNCTIONS.keys():  # what is called may draw from the decks
            return False
        if any(self._again.intersection(choice.sees) for choice in mechanic.choices):
            return False
        seen: set[str] = set()
        for stage, choice in enumerate(mechanic.choices):
            looked_at = [name for name in choice.sees if name not in self.dealt]
            behind = reached(looked_at, self._definitions, but=seen.union(self.dealt.keys() & choice.sees))
            seen.update(choice.sees)
            read_later = self.last.union(*self.looks[stage + 1 :])
            if (behind & self._rolled & read_later) - seen:
                return False
        return True


def _calls_in(nodes: Iterable[Node]) -> set[str]:
    return {part.name for node in nodes for part in tree.walk(node) if isinstance(part, Call)}


def draws_from_a_deck(game: Game, nodes: Collection[Node]) -> bool:
    """Whether they read one of the game's decks, or call something that does."""
    bodies = {
        name.replace("-", "_"): [*roll.lets.values(), *roll.definitions.values()] for name, roll in game.rolls.items()
    }
    bodies |= {name: [function.gives] for name, function in game.own.functions.items()}
    while nodes and tree.names_in(nodes).isdisjoint(game.own.decks):
        nodes = [node for name in _calls_in(nodes) for node in bodies.pop(name, ())]
    return bool(nodes)


def _called(game: Game, calls: Collection[str]) -> list[Mechanic]:
    """The rolls behind these calls. A function of the game's own might give any of them."""
    is_any = not game.own.functions.keys().isdisjoint(calls)
    return [roll for name, roll in game.rolls.items() if is_any or name.replace("-", "_") in calls]


def _may_draw(names: Iterable[str], definitions: Mapping[str, Node], game: Game) -> bool:
    """Which cards were drawn tells what is left, even if only their total is read."""
    calls = _calls_in(definitions[name] for name in names if name in definitions)
    return "draw" in calls or bool(game.own.decks and calls - FUNCTIONS.keys())


def _rolled_again(mechanic: Mechanic, nodes: Iterable[Node]) -> list[Node]:
    calls = [part for node in nodes for part in tree.walk(node) if _rolls_a_name_again(part)]
    return [call.arguments[-1] for call in calls if not rolls_an_input_anew(mechanic, call)]


def rolls_an_input_anew(mechanic: Mechanic, node: Node) -> bool:
    """Whether this is `fresh` of a rolled input of a chain, which tells nothing of the input's roll in that step."""
    if not (isinstance(mechanic, Chain) and _rolls_a_name_again(node) and node.name == "fresh"):
        return False
    rolled = node.arguments[0]
    return isinstance(rolled, Name) and rolled.name in mechanic.inputs and mechanic.inputs[rolled.name].may_be_rolled


def _may_roll(node: Node, game: Game) -> bool:
    for part in tree.walk(node):
        if isinstance(part, Dice | Faces | Group) or (isinstance(part, Name) and part.name in game.own.dice):
            return True
        if isinstance(part, Call) and (part.name in ("draw", "fresh", "repeat") or part.name not in FUNCTIONS):
            return True
        if isinstance(part, Call) and (part.name in game.rolls or part.name in game.own.functions):
            return True
    return False


def _rolls_a_name_again(node: Node) -> TypeGuard[Call]:
    if not (isinstance(node, Call) and node.name in ("fresh", "repeat") and node.arguments):
        return False
    return isinstance(node.arguments[-1], Name | Dotted)


def _read_as_rolled(node: Node, dice_inputs: Collection[str], only_kinds: Collection[str]) -> Iterator[str]:
    """Dice that are passed to a roll are rolled anew there, and asking for their size rolls nothing."""
    if isinstance(node, Name):
        yield node.name
    for child in tree.children(node):
        is_passed = isinstance(node, Call) and node.name in only_kinds
        if not (is_passed and isinstance(child, Name) and child.name in dice_inputs):
            yield from _read_as_rolled(child, dice_inputs, only_kinds)


def _read_as_dice(node: Node, *, is_number: bool) -> Iterator[str]:
    """The names whose single dice may matter. `is_number` says that only the node's total does."""
    if isinstance(node, Name) and not is_number:
        yield node.name
    adds = isinstance(node, Operation | Calculation | Dice) or (isinstance(node, Call) and node.name in _OF_NUMBERS)
    for place, child in enumerate(tree.children(node)):
        if isinstance(node, Call) and node.name == "if":
            yield from _read_as_dice(child, is_number=is_number or place == 0)
        else:
            yield from _read_as_dice(child, is_number=adds)

"""What the prompt remembers: the game, the last question, and for each game the sheets and what the player has set."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from pathlib import Path

from probcalc.cli.prompt.lines import TypedLine
from probcalc.errors import ProbcalcError
from probcalc.game.characters import giving, reading
from probcalc.game.file import loading, shipped
from probcalc.game.model.game import Game
from probcalc.options import short_forms
from probcalc.phrases import one_line, quoted, suggestion
from probcalc.questions import characters
from probcalc.questions.question import Question
from probcalc.records import record, replace

SHEET, FOE, HOUSE_RULES = "--sheet", "--foe", "--house-rules"


@record()
class Character:
    path: str
    name: str


@record()
class Remembered:
    """For one game."""

    cast: Mapping[str, Character] = field(default_factory=dict)
    """By the option that names each sheet."""
    house_rules: bool = False
    inputs: Mapping[str, str] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)


@record()
class Memory:
    game: str | None = None
    by_game: Mapping[str | None, Remembered] = field(default_factory=dict)
    last: TypedLine | None = None
    """With its game, and with a name for each bare value, but without what is kept."""

    @property
    def kept(self) -> Remembered:
        return self.by_game.get(self.game, Remembered())

    def keeping(self, kept: Remembered) -> "Memory":
        return replace(self, by_game={**self.by_game, self.game: kept})

    def playing(self, game: str) -> "Memory":
        game = shipped.name_in(game) or game
        return self if game == self.game else replace(self, game=game, last=None)

    def loaded(self) -> Game:
        """It is read anew each time, so that a game can be edited while the prompt is open."""
        if self.game is None:
            advice = f"Type one of {', '.join(shipped.core())}, a game's file or a character sheet. Or type help."
            raise ProbcalcError("no game is chosen.", advice=advice)
        return Question(self.game).game()

    def question(self, roll: str | None = None) -> Question:
        paths = {option: character.path for option, character in self.kept.cast.items()}
        return Question(self.game, roll, sheet=paths.get(SHEET), foe=paths.get(FOE), house_rules=self.kept.house_rules)

    def shown(self) -> str:
        """As in `pool Wren vs Orc injury=1`."""
        kept = self.kept
        parts = [Path(self.game).stem] if self.game else []
        if SHEET in kept.cast:
            parts.append(kept.cast[SHEET].name)
        if FOE in kept.cast:
            parts.append(f"vs {kept.cast[FOE].name}")
        parts += [f"{name}={value}" for name, value in (*kept.inputs.items(), *kept.rules.items())]
        return one_line(" ".join(parts))


def game_of_sheet(path: str) -> str:
    _, (game,) = short_forms.with_game_of_sheet(Question(sheet=path), [])
    return game


def is_sheet(word: str) -> bool:
    with suppress(ProbcalcError):
        return word.lower().endswith(".toml") and not loading.encounter_in(word, Path()) and bool(game_of_sheet(word))
    return False


def with_sheets(memory: Memory, line: TypedLine) -> Memory:
    """Those that the line names, having checked them."""
    house_rules = memory.kept.house_rules or line.has(HOUSE_RULES)
    cast = dict(memory.kept.cast)
    for option in (SHEET, FOE):
        if path := line.value(option):
            sheet = reading.load_for(memory.loaded(), Question().source_of(path), house_rules=house_rules)
            cast[option] = Character(path, sheet.name)
    return memory.keeping(replace(memory.kept, cast=cast, house_rules=house_rules))


def with_settings(memory: Memory, inputs: Mapping[str, str], rules: Mapping[str, str]) -> Memory:
    """A name that is no input of any roll may be a rule."""
    game, kept = memory.loaded(), memory.kept
    inputs, rules = dict(inputs), dict(rules)
    for name in list(inputs):
        if name in game.rules and not any(name in roll.inputs for roll in game.rolls.values()):
            rules[name] = inputs.pop(name)
        else:
            _check_input(memory, name, inputs[name])
    kept = replace(kept, inputs={**kept.inputs, **inputs}, rules={**kept.rules, **rules})
    Question(memory.game, rules=kept.rules).game()
    return _without_in_last(memory.keeping(kept), [*inputs, *rules])


def _check_input(memory: Memory, name: str, value: str) -> None:
    """Some roll must take it."""
    game, errors, known = memory.loaded(), [], []
    cast = characters.cast_of(game, memory.question())
    for roll in game.rolls.values():
        names = [slot.name for slot in short_forms.slots_of(roll, cast)]
        known += names
        if name in names:
            try:
                giving.read_axis(roll, cast, name, given=value, owner=game.name)
                return
            except ProbcalcError as error:
                errors.append(error)
    if errors:
        raise errors[0]
    advice = suggestion(name, dict.fromkeys([*known, *game.rules]))
    raise ProbcalcError(f"{game.name} has no input or rule {quoted(name)}.", advice=advice)


def forgettable(memory: Memory) -> list[str]:
    kept = memory.kept
    return [*kept.inputs, *kept.rules, *(option.removeprefix("--") for option in kept.cast)]


def forgetting(memory: Memory, names: Sequence[str]) -> Memory:
    """With no names, all the inputs and rules."""
    kept, known = memory.kept, forgettable(memory)
    for name in names:
        if name not in known:
            raise ProbcalcError(f"{quoted(name)} is not set.", advice=suggestion(name, known))
    names = names or [*kept.inputs, *kept.rules]
    cast = {option: each for option, each in kept.cast.items() if option.removeprefix("--") not in names}
    inputs, rules = _without(kept.inputs, names), _without(kept.rules, names)
    return memory.keeping(Remembered(cast, house_rules=kept.house_rules and bool(cast), inputs=inputs, rules=rules))


def _without_in_last(memory: Memory, names: Sequence[str]) -> Memory:
    if (last := memory.last) is None:
        return memory
    return replace(memory, last=replace(last, inputs=_without(last.inputs, names), rules=_without(last.rules, names)))


def _without(values: Mapping[str, str], names: Sequence[str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if name not in names}

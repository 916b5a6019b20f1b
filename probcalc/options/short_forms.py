"""What may be left out when typing: the game, if a sheet names it, and the name of the input that a value is for."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from probcalc import files, usage
from probcalc.errors import ProbcalcError, tolerated
from probcalc.game.characters import reading
from probcalc.game.characters.giving import Cast
from probcalc.game.characters.sheet import Sheet
from probcalc.game.file import loading, shipped
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import YES_NO, Input, items_of
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.model.subjects import Mechanic, Roll
from probcalc.game.rolls.binding import RULES
from probcalc.language import tree
from probcalc.language.pasted import canonical
from probcalc.language.scanner import is_name
from probcalc.options import splitting
from probcalc.phrases import joined, near_miss, quoted
from probcalc.questions import characters, encounters
from probcalc.questions.question import Question
from probcalc.records import record, replace

_NUMBERS = r"[-+]?[0-9.]+(?:(?:,|\.\.) ?[-+]?[0-9.]+)*"
_PLAIN_WORD = r"[^\W\d][\w'/-]*(?:[\s,?]|\.?$)"


@record(eq=False)
class Slot:
    """A name that a bare value can go to: an input of the roll, a pick from a sheet, or both."""

    name: str
    spec: Input | None
    sheet: Sheet | None = None

    @property
    def pick(self) -> str:
        return self.name.removeprefix(FOE)

    def words(self) -> list[str]:
        """The values that have names."""
        found = list(self.sheet.choices(self.pick)) if self.sheet else []
        return [*found, *map(str, self.spec.one_of), *self.spec.names] if self.spec else found

    def comes_last_for(self, word: str) -> bool:
        """Whether the game file has the value go to any other input that takes it."""
        if self.spec is None or self.source_of(word):
            return False
        return self.spec.is_extra or not set(self.spec.also).isdisjoint(self.spec.values(word))

    def source_of(self, word: str) -> str | None:
        """The list of the sheet that has the word, or "" if it is a value of the input. None if it is neither."""
        if self.sheet and all(self.sheet.picked(self.pick, item) for item in items_of(word)):
            return self.sheet.rules.picks[self.pick]
        with tolerated():
            return "" if self.spec and self.spec.values(word) else None
        return None


def with_game_of_sheet(question: Question, words: list[str]) -> tuple[Question, list[str]]:
    """Put the game before the words if they leave it to a sheet. A sheet is read once, since it may be a pipe."""
    typed = question.sheet or question.foe
    if not isinstance(typed, str):
        return question, words
    sheet, foe = (question.source_of(each) if each else None for each in (question.sheet, question.foe))
    question = replace(question, sheet=sheet, foe=foe)
    if words and _needs_no_game(words):
        return question, words
    game = reading.game_named(question.source_of(sheet or foe))
    if not loading.is_game(game):
        raise loading.no_game(game).within(f"{typed}, game")
    if not shipped.name_in(game):
        game = str(files.path_of(typed).parent / Path(game.replace("\\", "/")))
    if words and loading.is_game(words[0]) and canonical(words[0]) not in loading.load(game, question.base).rolls:
        return question, words
    return question, [game, *words]


def _needs_no_game(words: list[str]) -> bool:
    """They are dice, or a game's file, or a shipped game and one of its rolls."""
    first, *others = words
    if shipped.name_in(first):
        return bool(others) and canonical(others[0]) in loading.load(first).rolls
    return loading.is_game(first) or not re.match(_PLAIN_WORD, canonical(first)) or _has_only_dice(first)


def _has_only_dice(word: str) -> bool:
    node = splitting.parsed(word)
    return bool(node and tree.has_dice(node) and not tree.names_in([node]))


def slots_of(roll: Mechanic, cast: Cast) -> list[Slot]:
    """In the order of the roll's inputs, and then the picks that are no inputs."""
    slots = {name: Slot(name, spec) for name, spec in roll.inputs.items()}
    for prefix, sheet in cast.items():
        for name in (prefix + pick for pick in _picks_read(sheet, roll, prefix)):
            slots[name] = Slot(name, roll.inputs.get(name), sheet)
    return list(slots.values())


def _picks_read(sheet: Sheet, roll: Mechanic, prefix: str) -> Iterator[str]:
    gifts = sheet.rules.gifts_for(roll.name)
    given = [node for key, node in gifts.gives.items() if prefix + key in roll.inputs]
    read = tree.names_in([*given, *gifts.lets.values()])
    return (pick for pick in sheet.rules.picks if pick in read)


def as_they_stand(question: Question, words: Sequence[str]) -> Question | None:
    """The words after the roll, if each is by itself something to ask, or a value with one place to go."""
    if not words or not loading.is_game(question.subject) or encounters.is_about_one(question):
        return replace(question, names=words)
    game = loading.load(question.subject, question.base)  # a rule may be listed, or be the other side's
    roll = game.roll(question.roll)
    if all(canonical(word) in roll.results for word in words):
        return replace(question, names=words)
    with tolerated():
        plain = with_values_placed(question, words, guided=False)
        if all(_can_be_asked(canonical(name), game, plain) for name in plain.names):
            return _with_results_for_echoes(plain, roll, typed=question.canonical_inputs())
    return None


def read_for(question: Question) -> tuple[Game, Mechanic, list[Slot]]:
    game = loading.load(question.subject, question.base)
    roll = game.roll(question.roll)
    return game, roll, slots_of(roll, characters.cast_of(game, replace(question, house_rules=True)))


def with_values_placed(question: Question, words: Sequence[str], *, guided: bool) -> Question:
    """If it is `guided`, a value that several inputs take goes to the first that the game calls bare."""
    game, roll, slots = read_for(question)
    bare: dict[str, str] = {}
    names = []
    for word in splitting.with_signed_terms(words):
        if name := _placed(canonical(word), game, roll, slots=slots, taken={*bare, *question.inputs}, guided=guided):
            bare[name] = word
        else:
            names.append(word)
    return replace(question, names=names, inputs={**bare, **question.inputs})


def names_known(game: Game, roll: Mechanic) -> set[str]:
    return {*roll.shapes, *roll.inputs, *game.own.dice, *game.own.decks, *game.own.functions}


def _can_be_asked(word: str, game: Game, question: Question) -> bool:
    """An input can be asked about only once it is set."""
    roll = game.roll(question.roll)
    if word in roll.results:
        return True
    if word in roll.inputs:
        return word in question.canonical_inputs()
    return word in names_known(game, roll) if is_name(word) else splitting.parsed(word) is not None


def _with_results_for_echoes(question: Question, roll: Mechanic, *, typed: Collection[str]) -> Question:
    """`move +1 2 helpers` asks how many helpers there are, which is never all that was meant."""
    only_inputs = {*map(canonical, question.names)} <= question.inputs.keys() - {*typed, *roll.results}
    if question.names and only_inputs and isinstance(roll, Roll) and not (question.thresholds or question.distribution):
        return replace(question, names=[*roll.results, *question.names])
    return question


def _placed(word: str, game: Game, roll: Mechanic, *, slots: list[Slot], taken: set[str], guided: bool) -> str | None:
    """The name that this is the value of, or None if it is a question."""
    if word in roll.results:
        return None
    known, has_sheet = names_known(game, roll), any(slot.sheet for slot in slots)
    node = splitting.parsed(word)
    if node and (tree.is_question(node) or tree.names_in([node]) & known or _calls_a_roll(node, game)):
        slots = [slot for slot in slots if word in slot.words()]
        if not slots:
            return None
    takers = [slot for slot in slots if slot.source_of(word) is not None]
    bare = [slot.name for slot in takers if slot.spec and slot.spec.is_bare and slot.name not in taken]
    takers = [slot for slot in takers if not slot.comes_last_for(word)] or takers
    sources = {slot.name: slot.source_of(word) for slot in takers}
    free = {name: source for name, source in sources.items() if name not in taken}
    is_open_number = re.fullmatch(_NUMBERS, word) and not word.startswith(("+", "-")) and len(free) != 1
    if guided and bare and (is_open_number or (has_sheet and word in roll.inputs)):
        return bare[0]
    if word in known:
        _refuse_if_also_a_value(word, roll, list(free))
        return None
    if sources and not free:
        raise ProbcalcError(f"{quoted(word)} has nowhere to go, since {_are_set(list(sources))}.", advice="Remove one.")
    if not free:
        _refuse_if_no_question(word, game, roll, slots=slots, taken=taken)
        return None
    if re.fullmatch(_NUMBERS, word):
        return _for_a_number(word, roll, list(free))
    meanings = {source: name for name, source in reversed(free.items())}
    if len(meanings) > 1:
        raise _two_meanings(word, _settings(word, list(reversed(meanings.values()))))
    return next(iter(free))


def _calls_a_roll(node: tree.Node, game: Game) -> bool:
    called = {part.name for part in tree.walk(node) if isinstance(part, tree.Call)}
    return not called.isdisjoint([*game.own.functions, *(name.replace("-", "_") for name in game.rolls)])


def _for_a_number(word: str, roll: Mechanic, free: list[str]) -> str:
    is_signed = word.startswith(("+", "-"))
    signed = [name for name in free if name in roll.inputs and roll.inputs[name].signed]
    if is_signed and signed:
        return signed[0]
    if not is_signed and len(free) == 1:
        return free[0]
    cause = f"{roll.name} has no bonus left for {word} to set." if is_signed else f"several inputs take {word}."
    if is_signed and (set_already := [name for name, spec in roll.inputs.items() if spec.signed]):
        raise ProbcalcError(cause, advice=f"Add it in yourself, and give the sum, as in {set_already[0]}=3.")
    choices = _settings(word, free)
    if signed and not word.startswith("0."):
        choices.insert(0, f"+{word} for {signed[0]}")
    raise ProbcalcError(cause, advice=f"Type {joined(choices, 'or')}.")


def _refuse_if_also_a_value(word: str, roll: Mechanic, free: list[str]) -> None:
    if free:
        own = f"{word}=1 to set that input" if word in roll.inputs else f"'({word})' to ask about it"
        raise _two_meanings(word, [*_settings(word, free[:1]), own])


def _refuse_if_no_question(word: str, game: Game, roll: Mechanic, *, slots: list[Slot], taken: set[str]) -> None:
    """What is left is refused, or answered, as a question."""
    if re.fullmatch(_NUMBERS, word) or _has_only_dice(word):
        advice = f"To see what its inputs take, use {usage.command('games', game.reference)}."
        raise ProbcalcError(f"no input of {roll.name} takes {quoted(word)}.", advice=advice)
    if not is_name(word.replace("-", "_")):
        return
    cause = f"{roll.name} has no result or value {quoted(word)}."
    lists = game.sheet.lists.values() if game.sheet else ()
    if any(word in each.names for each in lists) and not any(slot.sheet for slot in slots):
        raise ProbcalcError(cause, advice=f"To take it from a character, add {usage.option('sheet', 'FILE')}.")
    values = [value for slot in slots for value in slot.words()]
    if near := near_miss(word, [*(name for name in roll.shapes if name != RULES), *values]):
        raise ProbcalcError(cause, advice=near)
    scales = [spec for spec in roll.inputs.values() if spec.names not in ({}, YES_NO) and not spec.is_extra]
    named = [f"For {spec.name}, type {joined(list(spec.names), 'or')}." for spec in scales]
    picks = [(slot.name, slot.sheet) for slot in slots if slot.sheet and not slot.name.startswith(FOE)]
    entries = dict.fromkeys(entry for name, sheet in picks for entry in sheet.choices(name))
    if entries and taken.isdisjoint(name for name, _ in picks) and word not in names_known(game, roll):
        named.insert(0, f"{picks[0][1].name} has {joined(list(entries), 'and')}.")
    if named:
        raise ProbcalcError(cause, advice=" ".join([f"Ask for {joined(list(roll.results), 'or')}.", *named]))


def _settings(word: str, names: Sequence[str]) -> list[str]:
    return [f"{name}={word}" for name in names]


def _are_set(names: Sequence[str]) -> str:
    return f"{joined(names, 'and')} {'is' if len(names) == 1 else 'are'} set already"


def _two_meanings(word: str, choices: Sequence[str]) -> ProbcalcError:
    return ProbcalcError(f"{quoted(word)} has more than one meaning here.", advice=f"Type {', or '.join(choices)}.")

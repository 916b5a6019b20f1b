"""A roll as it is called at the table: `stealth heroic`, `notice dc 8`, `agile with two helpers`.

All names come from the game and the sheet. The English is a closed list, and a word that is not known is refused.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from probcalc import usage
from probcalc.errors import ProbcalcError
from probcalc.game.characters.giving import OWN
from probcalc.game.characters.sheet import Sheet, loosely
from probcalc.game.file import loading
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import YES_NO, InputKind
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.model.subjects import Mechanic
from probcalc.language import tree
from probcalc.language.pasted import canonical
from probcalc.language.spoken.vocabulary import NUMBERS
from probcalc.options import short_forms, splitting
from probcalc.options.short_forms import Slot
from probcalc.phrases import joined, near_miss, quoted, suggestion
from probcalc.questions import calls, characters, encounters
from probcalc.questions.question import Question
from probcalc.records import replace

_NUMBERS = {word: str(number) for word, number in NUMBERS.items()} | {"no": "0", "without": "0"}
_WITH, _ARTICLES, _LINKS = ("with", "and", "using", "have", "has"), ("a", "an"), ("of", "is", "at")
_TO_BEAT = ("dc", "ac", "tn", "vs", "versus", "against")
_ASKING = ["what", "what's", "whats", "how", "about", "are", "chance", "chances", "odds", "likely", "please", "now"]
_RESULTS = {"succeed": "success", "pass": "success", "fail": "failure"}
"""Each holds only for a roll that has a result of that name."""
_DOING = ["i", "can", "will", "do", "if", "helping", "roll", "rolls", "rolling", "try", "use", "make", "get", "task"]
_FILLERS = {*_WITH, *_ARTICLES, *_LINKS, *_ASKING, *_DOING, "the", "my", "for", "to", "on", "in", "any"}
_PLAIN = r"[-+]?\w[\w'/.,+-]*"


def is_meant(question: Question, words: Sequence[str]) -> bool:
    """Whether the words that follow a game start with something other than one of its rolls."""
    if not words or not loading.is_game(question.subject) or encounters.is_about_one(question):
        return False
    game, first = _game(question), canonical(words[0])
    is_left_out = any(part.endswith(f".{first}") for part in game.left_out)  # that has an error of its own
    return not (first in game.rolls or calls.is_meant(first) or is_left_out)


def names_a_roll(question: Question, words: Sequence[str]) -> bool:
    return _roll_and_rest(question, words) is not None


def with_its_roll(question: Question, words: Sequence[str]) -> Question:
    """The words name a roll somewhere, or else an entry of the sheet, whose roll the game knows."""
    if not (found := _roll_and_rest(question, words)):
        raise no_roll(question, words)
    return with_phrase(replace(question, roll=found[0]), [*question.names, *found[1]])


def _roll_and_rest(question: Question, words: Sequence[str]) -> tuple[str, list[str]] | None:
    game, entries = _game(question), entries_of(question)
    said = _joined_up(_cut(words, keep=_results(game)), [*entries, *game.rolls])
    for place, word in enumerate(said):
        if canonical(word) in game.rolls:
            return canonical(word), [*said[:place], *said[place + 1 :]]
    return next(((roll, said) for word in said if (roll := roll_of_entry(question, word))), None)


def roll_of_entry(question: Question, word: str) -> str | None:
    """The roll that the game names for this kind of entry, or else the first that reads one."""
    if not (sheet := _sheet(question)):
        return None
    picks = [pick for pick in sheet.rules.picks if sheet.picked(pick, word.partition(",")[0])]
    named = [sheet.rules.asks[pick] for pick in picks if pick in sheet.rules.asks]
    reading = (
        name
        for name, roll in sheet.game.rolls.items()
        if any(slot.sheet and slot.name in picks for slot in short_forms.slots_of(roll, {OWN: sheet}))
    )
    return named[0] if named else next(reading, None)


def entries_of(question: Question) -> list[str]:
    """All that can be picked from the sheet, if there is one."""
    sheet = _sheet(question)
    return list(dict.fromkeys(name for pick in sheet.rules.picks for name in sheet.choices(pick))) if sheet else []


def no_roll(question: Question, words: Sequence[str], also_near: Iterable[str] = ()) -> ProbcalcError:
    """The error for words that name no roll. What is `also_near` is offered for a slip, and is never listed."""
    game, sheet = _game(question), _sheet(question)
    telling = [word for word in _cut(words, keep=_results(game)) if canonical(word) not in _FILLERS] or words
    word, known = telling[0], [*game.rolls, *entries_of(question)]
    lists = game.sheet.lists.values() if game.sheet and not sheet else ()
    if any(canonical(word) in each.names for each in lists):
        return ProbcalcError(f"{quoted(word)} is on a character sheet.", advice=f"Add {usage.option('sheet', 'FILE')}.")
    kinds = ["roll", *(sheet.rules.asks or sheet.rules.picks if sheet else ())]
    cause = f"{sheet.name if sheet else game.name} has no {joined(kinds, 'or')} {quoted(word)}."
    return ProbcalcError(cause, advice=near_miss(word, [*known, *also_near]) or suggestion(word, known))


def _game(question: Question) -> Game:
    return loading.load(question.subject, question.base)


def _sheet(question: Question) -> Sheet | None:
    return characters.cast_of(_game(question), replace(question, house_rules=True, foe=None)).get(OWN)


def _results(game: Game) -> set[str]:
    return {name for roll in game.rolls.values() for name in (*roll.results, *roll.lets)}


def _cut(words: Sequence[str], *, keep: Collection[str]) -> list[str]:
    """Cut plain words apart, and drop punctuation. An expression that reads a name to `keep` stays whole."""

    def is_asked(text: str) -> bool:
        node = splitting.parsed(text)
        return bool(node and not tree.names_in([node]).isdisjoint(keep))

    pieces = [piece for word in words for piece in ([word] if is_asked(word) else splitting.rejoined(word.split()))]
    found = []
    for piece in (piece.rstrip("?,") for piece in pieces):
        parts = [part.rstrip("?,") for part in piece.split()]
        is_plain = all(re.fullmatch(_PLAIN, canonical(part)) for part in parts) and not is_asked(piece)
        found += [part.removesuffix(".") for part in parts] if is_plain else [piece]
    return found


def _joined_up(words: Sequence[str], names: Iterable[str]) -> list[str]:
    """Make one word of each name that has several, such as `sleight of hand`."""
    spelt = {tuple(loosely(name).split()): name for name in names}
    longest, left, found = max(map(len, spelt), default=1), list(words), []
    while left:
        runs = (tuple(map(canonical, left[:size])) for size in range(longest, 1, -1))
        run = next((run for run in runs if len(run) > 1 and run in spelt), None)
        found.append(spelt[run] if run else left[0])
        del left[: len(run) if run else 1]
    return found


def with_phrase(question: Question, words: Sequence[str]) -> Question:
    """Give each input that the words name its value. What is left is bare values and questions."""
    phrase = _Phrase(*short_forms.read_for(question), words=words)
    inputs = dict(question.inputs)
    for name, value in phrase.settings():
        if name in inputs:
            raise ProbcalcError(f"{name} is given twice.", advice="Give it once.")
        inputs[name] = value
    return short_forms.with_values_placed(replace(question, inputs=inputs), phrase.rest(), guided=True)


def _forms(name: str) -> set[str]:
    """The name in the singular and in the plural."""
    name = loosely(name.lower())
    return {name, name.removesuffix("s"), f"{name}s", re.sub("y$", "ies", name), re.sub(r"\bdie$", "dice", name)}


class _Phrase:
    """The words of one roll. Each is struck out, as an empty word, once it has been read."""

    def __init__(self, game: Game, roll: Mechanic, slots: list[Slot], *, words: Sequence[str]) -> None:
        self.roll, self.slots = roll, slots
        self.values = {value for slot in slots for value in slot.words()}
        self.own = {*roll.results, *self.values, *short_forms.names_known(game, roll)}
        self.named = {name: Slot(name, spec) for name, spec in roll.settable().items() if name not in roll.results}
        for slot in reversed(slots):
            others = [*(slot.spec.called if slot.spec else ()), roll.titles.get(slot.name, slot.name), slot.name]
            self.named |= {form: slot for other in others for form in _forms(other) if form not in roll.results}
        self.named |= {slot.name: slot for slot in slots if slot.name not in roll.results}
        said = _joined_up(_cut(words, keep={*roll.results, *roll.lets}), [*self.named, *self.values, *NUMBERS])
        meanings = _NUMBERS | {word: result for word, result in _RESULTS.items() if result in roll.results}
        self.typed = [word if canonical(word) in self.own else meanings.get(canonical(word), word) for word in said]
        self.words = list(map(canonical, self.typed))

    def at(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def past(self, place: int, words: Collection[str], *, step: int = 1) -> int:
        """The next place in this direction that holds none of the words."""
        place += step
        while self.at(place) in words and self.at(place) not in self.own:
            place += step
        return place

    def follows_with(self, place: int) -> bool:
        return self.at(self.past(place, _ARTICLES, step=-1)) in _WITH

    def settings(self) -> Iterator[tuple[str, str]]:
        for read in (self._by_name, self._to_beat, self._added):
            for place in range(len(self.words)):
                if setting := read(place):
                    yield setting

    def rest(self) -> list[str]:
        pairs = zip(self.words, self.typed, strict=True)
        return [typed for word, typed in pairs if word and (word in self.own or word not in _FILLERS)]

    def _taken(self, slot: Slot, value: str, *places: int) -> tuple[str, str]:
        for place in range(min(places), max(places) + 1):
            self.words[place] = ""
        return slot.name, value

    def _fits(self, slot: Slot, place: int) -> bool:
        word = self.at(place)
        is_for_another = word.startswith(("+", "-")) and not (slot.spec and slot.spec.signed)
        return bool(word) and not is_for_another and word not in self.roll.results and slot.source_of(word) is not None

    def _by_name(self, place: int) -> tuple[str, str] | None:
        """`2 helpers`, `helpers 2`, `a difficulty of 8` or `with a helper`."""
        word = self.at(place)
        if not (slot := self.named.get(word)):
            return None
        before, after = self.past(place, ["any"], step=-1), self.past(place, _LINKS)
        sides = [side for side in (before, after) if self._fits(slot, side)]
        if word in self.values:  # alone it is a value, as `heroic` is a difficulty
            if self.at(after) in self.named or not (self.follows_with(place) or self.follows_with(before)):
                return None
            sides = [side for side in sides if side == before]
        if sides:
            side = self._likelier(slot, place, sides)
            says_unit = side == after and self.named.get(self.at(after + 1)) is slot
            return self._taken(slot, self.at(side), place, side + says_unit)
        if self._is_one(slot, place):
            return self._taken(slot, "1", place)
        for side in (before, after):
            if slot.spec and re.fullmatch("-?[0-9]+", self.at(side)) and not slot.sheet:
                slot.spec.read(self.at(side))  # its error says what it takes
        return None

    def _likelier(self, slot: Slot, place: int, sides: list[int]) -> int:
        before, after = sides[0], sides[-1]
        if before == after or self.follows_with(before) or self.at(before).startswith(("+", "-")):
            return before
        if after > place + 1 or self.at(after).startswith(("+", "-")):
            return after
        if (other := self.named.get(self.at(after + 1))) and other is not slot and not self._fits(other, after + 2):
            return before
        choices = f"Type {slot.name}={self.at(before)}, or {slot.name}={self.at(after)}."
        raise ProbcalcError(f"{quoted(self.at(place))} stands between two values.", advice=choices)

    def _is_one(self, slot: Slot, place: int) -> bool:
        """`with a helper` is one, and `with helpers` does not say how many."""
        spec = slot.spec
        if not spec or spec.kind is not InputKind.NUMBER or spec.signed or spec.is_bare:
            return False
        if spec.names:
            return spec.names == YES_NO and self.follows_with(place)
        is_plural = self.at(place).endswith(("s", "dice"))
        return not is_plural and (self.at(place - 1) in _ARTICLES or self.follows_with(place))

    def _to_beat(self, place: int) -> tuple[str, str] | None:
        """`dc 8`, or `vs archery` from the foe's sheet. Before a name, as in `vs difficulty 8`, it adds nothing."""
        if self.at(place) not in _TO_BEAT or self.at(place) in self.own:
            return None
        word, after = self.at(place), self.past(place, [*_LINKS, *_ARTICLES, *_TO_BEAT])
        bare = [slot for slot in self.slots if slot.spec and slot.spec.is_bare]
        of_foe = [
            slot for slot in self.slots if slot.name.startswith(FOE) and slot.sheet and slot.source_of(self.at(after))
        ]
        for slot in [*of_foe, *bare[:1]]:
            if self._fits(slot, after):
                return self._taken(slot, self.at(after), place, after)
        if self.at(after)[:1].isdigit():
            advice = f"Give it to an input by name: {joined(list(self.roll.inputs), 'or')}."
            raise ProbcalcError(f"{self.roll.name} does not take {quoted(f'{word} {self.at(after)}')}.", advice=advice)
        if after < len(self.words) and not self.at(after):
            self.words[place] = ""
        return None

    def _added(self, place: int) -> tuple[str, str] | None:
        """`with a d6` brings dice, and does not replace those of the entry that was picked."""
        word = self.at(place)
        if not self.follows_with(place) or word in self.own - self.values or word.startswith(("+", "-")):
            return None
        takers = [slot for slot in self.slots if not slot.sheet and self._fits(slot, place)]
        if word.isdigit() and len(takers) > 1:
            choices = joined([f"{slot.name}={word}" for slot in takers], "or")
            raise ProbcalcError(f"{quoted(f'with {word}')} does not say of what.", advice=f"Type {choices}.")
        is_dice = takers and takers[0].spec and takers[0].spec.kind is InputKind.DICE
        return self._taken(takers[0], word, place) if is_dice and any(slot.sheet for slot in self.slots) else None

"""Read a character sheet, and check it against its game."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from probcalc import files, usage
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game.characters.sheet import Fields, Sheet, loosely
from probcalc.game.file import entries, loading, shipped, sources
from probcalc.game.file.entries import Entry
from probcalc.game.file.keys import FORMAT, check_format
from probcalc.game.file.sources import Source
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Input, InputKind, Setting
from probcalc.game.model.sheet_rules import NAME, NOTES, OWN_KEYS, EntryList, EntryOf, SheetRules
from probcalc.language.pasted import canonical
from probcalc.phrases import counted, one_line
from probcalc.records import replace

_MOST_FAULTS = 20


def starter(game: Game) -> str:
    import json

    text = rules_of(game).starter
    if not text:
        raise ProbcalcError(f"{game.name} has no starter sheet.", advice="Add one to its file, as sheet.starter.")
    return f"format = {FORMAT}\ngame = {json.dumps(game.reference, ensure_ascii=False)}\n{text}"


def is_sheet(reference: object, base: Path) -> bool:
    """Whether a file is a character sheet. One that cannot be read is not, and is refused when it is loaded."""
    if not loading.is_game(reference) or shipped.name_in(reference):
        return False
    with suppress(ProbcalcError):
        source = reference if isinstance(reference, Source) else sources.source_at(base / files.path_of(reference))
        keys = entries.whole_file(sources.parsed(source.text, str(source)), str(source)).table().keys()
        return "game" in keys and not loading.ONLY_IN_GAMES & keys and not loading.encounter_in(source, base)
    return False


def load(source: Source, *, rules: Mapping[str, object], house_rules: bool) -> Sheet:
    """A sheet in the game that it names, with some of the rules changed."""
    file = _opened(source, example=shipped.core()[0])
    return _checked(file, source, _own_game(file, source, rules), house_rules=house_rules)


def load_for(game: Game, source: Source, *, house_rules: bool) -> Sheet:
    """A sheet in this game, which may be a variant of the one that it names."""
    file = _opened(source, example=game.name)
    if not _names_file(file, source, game.origin):  # if it does, the game may be text that is on no disk
        own = _own_game(file, source, {})
        if game.origin != own.origin:
            raise file.at("game").error(f"this sheet is for {own.name}, not {game.name}.", f"Ask about {own.name}.")
    return _checked(file, source, game, house_rules=house_rules)


def game_named(source: Source) -> str:
    """The game that a sheet names: a shipped one, or a path from the sheet's folder."""
    return _opened(source, example=shipped.core()[0]).at("game").text()


def _opened(source: Source, example: str) -> Entry:
    file = entries.whole_file(sources.parsed(source.text, str(source)), str(source))
    if file.at("format").given:
        check_format(file.at("format"))
    if loading.encounter_in(source, Path()):
        raise file.error(
            "this is an encounter, not a character sheet.", f"Use it with {usage.command('odds', 'FILE')}."
        )
    if file.at("game").given:
        return file
    if loading.ONLY_IN_GAMES & file.table().keys():
        advice = f"To see its rolls, use {usage.command('games', 'FILE')}."
        raise file.error("this is a game, not a character sheet.", advice)
    raise file.error("a character sheet says what it is for.", f'Make the first line: game = "{example}"')


def _names_file(file: Entry, source: Source, path: str) -> bool:
    return os.path.abspath(source.path.parent / file.at("game").text()) == path


def _own_game(file: Entry, source: Source, rules: Mapping[str, object]) -> Game:
    reference = file.at("game").text()
    with file.at("game").blamed():
        return loading.load(reference, source.path.parent, rules)


def rules_of(game: Game) -> SheetRules:
    if game.sheet is None:
        raise ProbcalcError(f"{game.name} has no character sheets.", advice="Give its inputs as name=value.")
    return game.sheet


def _checked(file: Entry, source: Source, game: Game, *, house_rules: bool) -> Sheet:
    sheet = _Reader(file, game).sheet(unnamed=one_line(source.path.stem))
    broken = tuple(sheet.breaches())
    if broken and not house_rules:
        cause = "\n  - ".join([f"{source} breaks {counted(len(broken), 'creation rule')}:", *broken])
        raise ProbcalcError(cause, advice=f"Mend the sheet, or allow it with {usage.flag('house_rules')}.")
    return replace(sheet, broken=broken)


class _Reader:
    """Gathers every fault in a sheet, so that a player mends them in one go."""

    def __init__(self, file: Entry, game: Game) -> None:
        self.file = file
        self.game = game
        self.rules = rules_of(game)
        self.faults: list[ProbcalcError] = []
        self._check_keys(file, [*OWN_KEYS, *self.rules.holds, *self.rules.lists])
        self.lists = {name: self._entries(file.at(name), declared) for name, declared in self.rules.lists.items()}

    def sheet(self, unnamed: str) -> Sheet:
        lists = {
            of: {name: self._entry(entry, self.rules.lists[of]) for name, entry in listed.items()}
            for of, listed in self.lists.items()
        }
        holds = self._fields(self.file, self.rules.holds)
        if self.faults:
            raise all_of(self.faults)
        return Sheet(self.file.at(NAME).text() or unnamed, self.game, self.rules, holds=holds, lists=lists)

    def _check_keys(self, table: Entry, known: Collection[str]) -> None:
        self.faults += [table.at(key).as_unknown_key(known) for key in table.unknown_keys(known)]

    def _entries(self, listed: Entry, declared: EntryList) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for key in listed.table():
            name, entry = declared.aliases.get(key, one_line(key)), listed.at(key)
            if declared.names and name not in declared.names:
                self.faults.append(entry.as_unknown_key(declared.names))
            elif not name or loosely(name) in map(loosely, found):
                self.faults.append(entry.error("each entry needs a name of its own.", "Remove or rename this one."))
            else:
                found[name] = entry.in_full(next(iter(declared.fields)))
        if missing := [name for name in declared.names if name not in found]:
            self.faults.append(listed.error(f"these are missing: {', '.join(missing)}.", "Add them."))
        if not declared.names:
            return found
        return {name: found[name] for name in declared.names if name in found}

    def _entry(self, entry: Entry, declared: EntryList) -> Fields:
        self._check_keys(entry, [*declared.fields, NOTES])
        return self._fields(entry, declared.fields)

    def _fields(self, table: Entry, fields: Mapping[str, Input | EntryOf]) -> Fields:
        values = {}
        for key, field in fields.items():
            with noting(self.faults):
                if (value := self._field(table.at(key), field)) is not None:
                    values[key] = value
        return values

    def _field(self, entry: Entry, field: Input | EntryOf) -> Setting | None:
        if isinstance(field, EntryOf):
            return self._other_entry(entry, field.list) if entry.given else None
        if not entry.given and field.default is not None:
            return field.default
        value = entry.needed().value
        with entry.blamed():
            return field.read(value)

    def _other_entry(self, entry: Entry, of: str) -> Setting:
        declared = self.rules.lists[of]
        names = Input("it", InputKind.WORD, one_of=dict.fromkeys(declared.names or self.lists[of], ""))
        with entry.blamed():
            return names.read(declared.aliases.get(canonical(str(entry.value)), entry.value))


@contextmanager
def noting(faults: list[ProbcalcError]) -> Iterator[None]:
    """Add an error inside this to the faults, and go on after it."""
    try:
        yield
    except LimitError:
        raise
    except ProbcalcError as error:
        faults.append(error)


def all_of(faults: list[ProbcalcError]) -> ProbcalcError:
    """The first fault has the fields, and the text lists the rest."""
    first, *rest = faults[:_MOST_FAULTS]
    lines = list(map(str, rest))
    if len(faults) > _MOST_FAULTS:
        lines.append(f"... and {len(faults) - _MOST_FAULTS} more.")
    return first.with_more_advice("\n".join(lines)) if lines else first

"""The fields of a sheet, of an encounter and of a game's rules, from what the game declares.

A file that is at fault still has its fields, so that it can be mended in them.
"""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from probcalc.errors import ProbcalcError
from probcalc.game.characters import reading as sheets
from probcalc.game.fights import reading as fights
from probcalc.game.fights.squads import stats_of
from probcalc.game.file import entries, loading, sources
from probcalc.game.file.entries import Entry
from probcalc.game.file.inputs import read_rule
from probcalc.game.file.keys import EncounterKeys, RuleKeys
from probcalc.game.file.sources import Source
from probcalc.game.model.fights import OF_ONE, SHEET, SIDES
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import YES_NO, Input, InputKind, Setting, items_of
from probcalc.game.model.sheet_rules import NAME, NOTES, EntryList, EntryOf, SheetRules
from probcalc.phrases import as_title, capitalised
from probcalc.records import record, replace
from probcalc.render.page import Data
from probcalc.render.pages.games import input_data

_INITIALS = 2
"""A name that is no longer than this, such as xp, is written in capitals."""


@record()
class Field:
    entry: Entry
    spec: Input
    """Its default is what holds while the file gives no value. Any text will do for the kind `ANY`."""
    is_optional: bool = False
    """Whether it may be left out though it has no default."""
    entry_of: str = ""
    takes_a_list: bool = False
    source: str = ""
    """Where its default comes from, if that is another file."""

    def written(self, text: str) -> object:
        """What a person has typed, checked, as the file will hold it. None leaves the field out."""
        spec = self.spec
        if not text.strip():
            if spec.default is None and not self.is_optional:
                raise ProbcalcError(f"{spec.name} needs a value.", advice=f"It takes {spec.takes()}.")
            return None
        if spec.kind is InputKind.ANY:
            return text
        if self.takes_a_list and "," in text:
            return [spec.read(item) for item in items_of(text)]
        value = spec.read(text)
        if spec.names == YES_NO:
            return bool(value)
        return value if isinstance(value, int) and spec.typed(value) not in spec.names else spec.typed(value)

    def data(self) -> Data:
        spec, value, fault = self.spec, self.entry.value, ""
        text = "" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        try:
            if isinstance(self.written(text), int | str) and spec.kind is not InputKind.ANY:
                text = spec.typed(spec.read(text))
        except ProbcalcError as error:
            fault = capitalised(f"{error.cause} {error.advice}")
        return {
            "path": self.entry.path,
            "label": spec.name.upper() if len(spec.name) <= _INITIALS else as_title(spec.name),
            "input": input_data(spec),
            "value": text,
            "default": "" if spec.default is None else spec.typed(spec.default),
            "optional": self.is_optional,
            "entry_of": self.entry_of,
            "source": self.source,
            "fault": fault,
        }


@record()
class Start:
    """What a new entry can be made from."""

    source: str
    title: str
    name: str
    value: Mapping[str, object]

    @property
    def id(self) -> str:
        return f"{self.source}: {self.title}"


@record()
class Fieldset:
    """A table of the file."""

    entry: Entry
    fields: Sequence[Field] = ()
    groups: Sequence["Fieldset"] = ()
    starts: Sequence[Start] = ()
    """If it has any, its groups can be added to, renamed and removed."""
    short: str = ""
    """The key that a plain value stands for, in place of the table."""
    name: str = ""
    about: str = ""
    has_fighters: bool = False

    def with_all_inside(self) -> Iterator["Fieldset"]:
        yield self
        for group in self.groups:
            yield from group.with_all_inside()

    def data(self) -> Data:
        return {
            "path": self.entry.path,
            "name": self.name or "".join(self.entry.path[-1:]),
            "about": self.about,
            "fields": [field.data() for field in self.fields],
            "groups": [group.data() for group in self.groups],
            "starts": [{"id": each.id, "source": each.source, "title": each.title} for each in self.starts],
        }


def of_file(source: Source, others: Sequence[str]) -> Fieldset:
    """An encounter's fighters can be made from the `others`."""
    file = entries.whole_file(sources.parsed(source.text, str(source)), str(source))
    if loading.encounter_in(source, Path()):
        return _encounter(file, source.path, others)
    if sheets.is_sheet(source, Path()):
        return _sheet(file, sheets.rules_of(loading.load(sheets.game_named(source), source.path.parent)))
    return _rules(file, source)


def _text(table: Entry, key: str) -> Field:
    return Field(table.at(key), Input(key, InputKind.ANY), is_optional=True)


def _notes(table: Entry) -> list[Field]:
    """Notes may be anything, and only text is for a form."""
    return [_text(table, NOTES)] if isinstance(table.at(NOTES).value, str | None) else []


def _among(entry: Entry, names: Sequence[str], of: str = "") -> Field:
    spec = Input(entry.path[-1], InputKind.WORD, one_of=dict.fromkeys(names, ""))
    return Field(entry, spec, is_optional=True, entry_of=of)


def _rules(file: Entry, source: Source) -> Fieldset:
    """Only the rules are read, so a value that breaks the rest of the game can be changed back."""
    *parents, merged = (draft.at("rules") for draft in loading.drafts_of(source))
    groups = []
    for name in merged.table():
        rule, entry = read_rule(name, RuleKeys(merged.at(name))), file.at("rules").at(name)
        inherited = parents and parents[-1].at(name).given and read_rule(name, RuleKeys(parents[-1].at(name)))
        default, parent = (inherited.default, file.at("extends").text()) if inherited else (None, "")
        own = Field(entry.in_full(RuleKeys.SHORT).at(RuleKeys.SHORT), replace(rule, default=default), source=parent)
        groups.append(Fieldset(entry, [own], short=RuleKeys.SHORT))
    return Fieldset(file, groups=groups)


def _sheet(file: Entry, rules: SheetRules) -> Fieldset:
    def fields(entry: Entry, declared: EntryList) -> Iterator[Field]:
        for key, spec in declared.fields.items():
            if not isinstance(spec, EntryOf):
                yield Field(entry.at(key), spec)
                continue
            other, at = rules.lists[spec.list], entry.at(key)
            at = at.holding(other.aliases.get(str(at.value).lower(), at.value))
            yield _among(at, other.names or list(file.at(spec.list).table()), spec.list)

    lists = []
    for of, declared in rules.lists.items():
        listed, short = file.at(of), next(iter(declared.fields))
        keys = {declared.aliases.get(key, key): key for key in listed.table()}
        groups = []
        for name in declared.names or keys:
            entry = listed.at(keys.get(name, name))
            notes = [] if declared.names else _notes(entry.in_full(short))
            groups.append(Fieldset(entry, [*fields(entry.in_full(short), declared), *notes], short=short, name=name))
        needed = {key: spec for key, spec in declared.fields.items() if isinstance(spec, Input)}
        starts = [] if declared.names else [Start("", "", "unnamed", _first_values(needed))]
        lists.append(Fieldset(listed, groups=groups, starts=starts))
    held = [Field(file.at(name), spec) for name, spec in rules.holds.items()]
    return Fieldset(file, [_text(file, NAME), *held, *_notes(file)], lists)


def _first_values(specs: Mapping[str, Input]) -> dict[str, object]:
    """Something for each that has no default, so that a new entry does not spoil the file."""

    def first(spec: Input) -> object:
        value = next(iter(spec.one_of), spec.least if spec.least is not None else min(0, spec.most or 0))
        return value if isinstance(value, int) else str(value)

    return {key: first(spec) for key, spec in specs.items() if spec.default is None}


def _encounter(file: Entry, path: Path, others: Sequence[str]) -> Fieldset:
    game = fights.game_of(EncounterKeys(file), path)
    starts = [Start("", "A new stat block", "fighter", _first_values(fights.rules_of(game).takes))]
    for other in others:
        with suppress(ProbcalcError):
            starts += _fighters_in(sources.source_at(Path(other)), game, path)
    sides = [
        Fieldset(side, (), [_fighter(side.at(name), game, path) for name in side.table()], starts, has_fighters=True)
        for side in map(file.at, SIDES)
    ]
    return Fieldset(file, [_text(file, "title"), Field(file.at("first"), fights.FIRST_SIDE), *_notes(file)], sides)


def _fighters_in(source: Source, game: Game, encounter: Path) -> Iterator[Start]:
    """The stat blocks of an encounter in this game, or a character with each entry that they could fight with."""
    if found := loading.encounter_in(source, Path()):
        if fights.game_of(EncounterKeys(found[0]), found[1]).origin == game.origin:
            blocks = [side.at(name) for side in map(found[0].at, SIDES) for name in side.table()]
            for block in [block for block in blocks if SHEET not in block.table()]:
                yield Start(f"Stat blocks in {source}", block.path[-1], block.path[-1], block.table())
    elif sheets.is_sheet(source, Path()):
        sheet = sheets.load_for(game, source, house_rules=True)
        value = {SHEET: posixpath.relpath(f"/{source.path.as_posix()}", f"/{encounter.parent.as_posix()}")}
        picked = [{pick: entry} for pick in list(sheet.rules.picks)[:1] for entry in sheet.choices(pick)]
        for each in picked or [{}]:
            yield Start(str(source), ", with ".join([sheet.name, *each.values()]), sheet.name, value | each)


def _fighter(entry: Entry, game: Game, path: Path) -> Fieldset:
    specs = {**fights.own_keys(entry.path[0]), **fights.rules_of(game).takes}
    picks: dict[str, Field] = {}
    stats: Mapping[str, Setting] = {}
    about, sources_of = "", dict[str, str]()
    with suppress(ProbcalcError):
        if sheet := fights.sheet_of(entry.at(SHEET), game, path, house_rules=True):
            about = " ".join([f"From {sheet.name}'s sheet.", *(f"House-ruled: {rule}" for rule in sheet.broken)])
            sources_of = dict.fromkeys(sheet.rules.for_fights.gives, "the sheet")
            for pick in sheet.rules.picks:
                if pick not in specs or sheet.picked(pick, entry.at(pick).value):
                    picks[pick] = _among(entry.at(pick), list(sheet.choices(pick)))
        fighter = fights.fighter_of(entry, game, path, faults=[], house_rules=True)
        stats = {key: x for key, x in stats_of(fighter, fighter.typed, {}, {}).items() if key not in fighter.typed}
    fields = [
        Field(
            entry.at(key),
            replace(spec, default=stats.get(key, spec.default)),
            takes_a_list=key in OF_ONE,
            source=sources_of.get(key, ""),
        )
        for key, spec in specs.items()
        if key not in picks
    ]
    return Fieldset(entry, [*picks.values(), *fields, *_notes(entry)], about=about)

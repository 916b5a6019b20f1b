"""The one way to a game: find its text, merge it with what it extends, build it, and check the whole."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from probcalc import files, lazy, limits, usage
from probcalc.engine.bind.vetting import Refused, unless_trapped
from probcalc.errors import ProbcalcError
from probcalc.game.file import checking, entries, fights, prose, shipped, sources, variants
from probcalc.game.file.entries import Entry
from probcalc.game.file.inputs import read_rule
from probcalc.game.file.keys import FORMAT, GameKeys
from probcalc.game.file.rolls import RollReader, requirements
from probcalc.game.file.sheet_rules import read_sheet_rules
from probcalc.game.file.sources import Source
from probcalc.game.file.tables import read_chart, read_claim, read_table
from probcalc.game.model.fights import SIDES
from probcalc.game.model.game import Game
from probcalc.game.rolls.rules import check_bands, check_rules, with_rules
from probcalc.phrases import near_miss, one_line, quoted, suggestion
from probcalc.records import replace

Reference = str | os.PathLike[str] | Source
"""A shipped game's name, the path of a file, or a file's text."""

K = TypeVar("K")
T = TypeVar("T")

ONLY_IN_GAMES = {GameKeys.rolls.name, GameKeys.chains.name, GameKeys.extends.name}
_remembered: ContextVar[dict[Path, Game]] = ContextVar("remembered")


def is_game(reference: object) -> bool:
    if isinstance(reference, str):
        return bool(shipped.name_in(reference)) or reference.lower().endswith(".toml")
    return isinstance(reference, os.PathLike | Source)


def no_game(reference: object, otherwise: str = "The name of your own game's file must end in .toml.") -> ProbcalcError:
    advice = near_miss(reference, shipped.names()) or f"{suggestion(reference, shipped.names())} {otherwise}"
    return ProbcalcError(f"there is no game {quoted(reference)}.", advice=advice)


def load(reference: object, base: Path = Path(), rules: Mapping[str, object] | None = None) -> Game:
    """The game that a `Reference` names, with some rules changed. A path is taken from the folder `base`."""
    if isinstance(reference, Source):
        game = _game(reference)
    elif name := shipped.name_in(reference):
        game = _shipped_game(name)
    else:
        path, remembered = _path(reference, base), _remembered.get({})
        if path not in remembered:
            remembered[path] = _game(sources.source_at(path))
        game = replace(remembered[path], reference=str(reference))
    return with_rules(game, rules or {})


def encounter_in(reference: object, base: Path) -> tuple[Entry, Path] | None:
    """The keys and the path of a file, if it is an encounter. One that cannot be read is refused when it is loaded."""
    if is_game(reference) and not shipped.name_in(reference):
        with suppress(ProbcalcError):
            source = reference if isinstance(reference, Source) else sources.source_at(_path(reference, base))
            if any(side in source.text.lower() for side in SIDES):
                file = entries.whole_file(sources.parsed(source.text, str(source)), str(source))
                return (file, source.path) if _is_encounter(file, source.path) else None
    return None


def _is_encounter(file: Entry, path: Path) -> bool:
    """With one side it is an encounter that lacks the other, unless it is a sheet whose game gives it that key."""
    keys = file.table().keys()
    sides = keys & set(SIDES)
    if len(sides) == 1 and "game" in keys:
        with suppress(ProbcalcError):
            sheet = load(file.at("game").text(), path.parent).sheet
            sides -= {*sheet.holds, *sheet.lists} if sheet else set()
    return bool(sides) and keys.isdisjoint(ONLY_IN_GAMES)


def rewritten(game: Game, written: Mapping[str, object]) -> Game:
    """The game as it would be if its file had these keys."""
    return _built(GameKeys(entries.whole_file(written, game.name)), Path(game.name), origin=game.origin)


@contextmanager
def remembering() -> Iterator[None]:
    """Inside this, each game file is read only once."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


@cache
def _shipped_game(name: str) -> Game:
    with limits.metered(fresh=True):  # or the first question to need it would have less of its budget than the next
        return replace(_game(_shipped_source(name)), reference=name)


def _shipped_source(name: str) -> Source:
    path = shipped.path(name)
    return Source(path, path.read_text(encoding="utf-8"))


def _path(reference: object, base: Path) -> Path:
    if not isinstance(reference, str | os.PathLike) or not is_game(reference):
        raise no_game(reference)
    path = base / files.path_of(reference)
    if "\\" in str(reference) and not sources.has(path):  # written on Windows
        return base / str(reference).replace("\\", "/")
    return sources.located(path)


def _shown(path: Path) -> str:
    return path.name if path.parent == shipped.FOLDER else str(path)


class _GameFile(NamedTuple):
    """One of the files that make up a game."""

    path: Path
    file: Entry
    extends: str


def _game(source: Source) -> Game:
    layers = _layers(source, ())
    try:
        game = _merged(layers)
    except ProbcalcError as error:
        if len(layers) == 1 or error.place.startswith(_shown(source.path)):
            raise
        advice = "A variant that names a new band replaces them all, and `key = false` removes a key."
        raise error.with_more_advice(f"That is after the changes in {source.path}. {advice}") from None
    check_rules(game)
    check_bands(game)
    return game


def _layers(source: Source, variants_of_it: tuple[str, ...]) -> list[_GameFile]:
    """All that the file extends, from the first game on, and then the file. The variants are given by real path."""
    shown = _shown(source.path)
    keys = _top_keys(entries.whole_file(sources.parsed(source.text, shown), shown))
    lineage = (*variants_of_it, os.path.realpath(source.path))
    if keys.extends is None:
        return [_GameFile(source.path, keys.entry, "")]
    if name := shipped.name_in(keys.extends):
        parent = _shipped_source(name)
    else:
        with keys.at(GameKeys.extends).blamed():
            path = _parent_path(keys.extends, source.path, lineage)
        parent = sources.source_at(path)
    return [*_layers(parent, lineage), _GameFile(source.path, keys.entry, keys.extends)]


def drafts_of(source: Source) -> list[Entry]:
    """The keys of the first game that a file extends, and then those after each variant. Nothing is built from them."""
    first, *later = _layers(source, ())
    drafts = [first.file]
    for layer in later:
        drafts.append(variants.merged(drafts[-1], layer.file, layer.extends)[0])
    return drafts


def _merged(layers: Sequence[_GameFile]) -> Game:
    """The game that the files make together. Shipped parts that cannot work in it are left out, and named."""
    first, *later = layers
    whole, left_out = first.file, dict[str, str]()
    drafts = [whole.table()]
    prose.check_confirmed(whole.at(GameKeys.confirm.name), whole)
    for layer in later:
        whole, replaced = variants.merged(whole, layer.file, layer.extends)
        prose.check_confirmed(layer.file.at(GameKeys.confirm.name), whole)
        drafts.append(whole.table())
        left_out |= replaced
    while True:
        try:
            game = _built(GameKeys(whole), layers[-1].path, origin=os.path.realpath(first.path))
        except ProbcalcError as error:
            part = variants.inherited_part(whole, error.place)
            if not (part and later and first.path.parent == shipped.FOLDER):
                raise
            whole = whole.without(part)
            left_out[".".join(part)] = f"it cannot work here: {error.cause}"
        else:
            history = prose.Drafts(tuple(layer.file.table() for layer in layers), tuple(drafts))
            return replace(game, left_out=left_out, history=history, is_variant=bool(later))


def _top_keys(file: Entry) -> GameKeys:
    if file.table().keys() >= set(SIDES):
        raise file.error("this is an encounter, not a game.", f"Use it with {usage.command('odds', 'FILE')}.")
    if "game" in file.table() and GameKeys.rolls.name not in file.table():
        advice = f"Use it with {usage.command('sheet', 'FILE')}, or with {usage.option('sheet', 'FILE')}."
        raise file.error("this is a character sheet, not a game.", advice)
    version = file.at(GameKeys.format.name)
    if not version.given:
        raise file.error("the format is not stated.", f"Make the first line: format = {FORMAT}")
    GameKeys.format.read(version)  # before the keys are checked, since a newer format may have others
    return GameKeys(file)


def _parent_path(reference: str, variant: Path, lineage: tuple[str, ...]) -> Path:
    path = _path(reference, variant.parent)
    if not sources.has(path):
        raise ProbcalcError(f"there is no file {path}.", advice=sources.advice_on_paths(variant))
    if os.path.realpath(path) in lineage:
        raise ProbcalcError("these files extend each other in a circle.", advice="Make one of them stand alone.")
    if len(lineage) > limits.EXTENDS:
        raise limits.past("files that extend one another", limits.EXTENDS, "Merge some of them.")
    return path


def _parts(declared: Mapping[str, K], read: Callable[[str, K], T], path: Path) -> Mapping[str, T | Refused]:
    """Most questions read no table or claim. Only a file that may hold faults needs them all checked at once."""
    parts = lazy.Values({key: partial(unless_trapped, partial(read, key, keys)) for key, keys in declared.items()})
    return parts if path.parent == shipped.FOLDER else dict(parts)


def _built(keys: GameKeys, path: Path, origin: str) -> Game:
    name = one_line(path.stem)
    reader = RollReader(keys, {rule: read_rule(rule, declared) for rule, declared in keys.rules.items()})
    table_of = partial(read_table, reader=reader, footnote=keys.footnote)
    chart_of = partial(read_chart, reader=reader, footnote=keys.footnote)
    fight_rules = fights.read_fights(keys.fights, reader) if keys.fights else None
    game = Game(
        name,
        reference=str(path),
        origin=origin,
        title=name if keys.title is None else keys.title,
        rules=reader.rules,
        own=reader.own,
        rolls=reader.all(),
        tables=_parts(keys.tables, table_of, path),
        charts=_parts(keys.charts, chart_of, path),
        claims=_parts(keys.claims, partial(read_claim, reader=reader), path),
        sheet=read_sheet_rules(keys.sheet, reader, fight_rules) if keys.sheet else None,
        fights=fight_rules,
        requires=requirements(keys.requires),
        written=keys.entry.table(),
        sentences=prose.read_sentences(keys.entry, reader.rules),
    )
    checking.check_all([requirement.test for requirement in game.requires], reader.names, reader.function_callees)
    return game

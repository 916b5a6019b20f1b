"""Find the keys that differ between two games, the edits that change no result, and the rules that nothing reads."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from probcalc import limits
from probcalc.answers.edits import Edit, Written
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import YES_NO
from probcalc.phrases import one_line
from probcalc.questions.effects import proved_same
from probcalc.records import replace

Keys = dict[str, Written]
KeyPath = tuple[str, ...]

_MECHANICS = ("rolls", "chains")
_OWN_NAMES = ("dice", "decks", "functions")
_PARTS = ("rules", "requires", *_OWN_NAMES, *_MECHANICS, "tables", "charts", "claims")
_IN_ORDER = ("bands", "ends", "choose", "entries")
_EXPRESSIONS = ("let", "bands", "flags", "means", "start", "next", "ends", "totals", "lookup")
_GIVES_NO_FIGURE = ("title", "titles", "words", "about", "assumes", "requires", "takes")
_MOST_TRIED_ALONE = 12


def between(before: Game, after: Game) -> tuple[Edit, ...]:
    return tuple(_differences((), _keys(before), _keys(after)))


def _keys(game: Game) -> Keys:
    """The game's keys, with its rules as they stand, and with every rule and input written in full."""
    keys = _table(
        _plain({key: value for key, value in game.written.items() if key not in ("format", "extends", "confirm")})
    )
    rules: Keys = {}
    for name, declared in _table(keys.get("rules")).items():
        spec, value = game.rules[name], game.setting(name)
        default = value if isinstance(value, int) and not spec.names else spec.typed(value)
        rules[name] = {**_table(declared), "default": bool(value) if spec.names == YES_NO else default}
    for roll in _mechanics(keys):
        takes = _table(roll.get("takes"))
        takes |= {name: {"default": spec} for name, spec in takes.items() if not isinstance(spec, dict)}
    return keys | {"rules": rules}


def _plain(value: object) -> Written:
    """A copy that JSON can hold."""
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if isinstance(value, int | str) else str(value)


def _table(value: Written | None) -> Keys:
    return value if isinstance(value, dict) else {}


def _mechanics(keys: Keys) -> list[Keys]:
    return [_table(part) for section in _MECHANICS for part in _table(keys.get(section)).values()]


def _is_input(path: KeyPath) -> bool:
    return path[:-1] == ("rules",) or (path[2:-1] == ("takes",) and path[0] in _MECHANICS)


def _is_whole(path: KeyPath) -> bool:
    """Whether it is one edit to add or remove all that is under this key."""
    return bool(path) and (
        path in [("sheet",), ("fights",)] or _is_input(path) or (len(path) == 2 and path[0] in _PARTS)
    )


def _differences(path: KeyPath, before: Written | None, after: Written | None) -> Iterator[Edit]:
    is_on_one_side = before is None or after is None
    are_tables = isinstance(before, dict | None) and isinstance(after, dict | None)
    if not are_tables or (is_on_one_side and _is_whole(path)):
        if is_on_one_side or one_line(str(before)) != one_line(str(after)):
            is_default = path[-1] == "default" and _is_input(path[:-1]) and not is_on_one_side
            yield Edit(path[:-1] if is_default else path, before, after)
        return
    old, new = _table(before), _table(after)
    is_ordered = len(path) == 3 and path[0] in _MECHANICS and path[-1] in _IN_ORDER
    if is_ordered and [name for name in old if name in new] != [name for name in new if name in old]:
        yield Edit(path, [*old], [*new], is_of_order=True)
    for key in old | new:
        yield from _differences((*path, key), old.get(key), new.get(key))


def with_idle_marked(edits: Sequence[Edit], after: Game, *, nothing_moves: bool) -> tuple[Edit, ...]:
    """Mark each edit that could be taken back with no change to any result."""
    elsewhere = [*reaching("sheet", edits, after), *reaching("fights", edits, after)]
    suspects = [edit for edit in edits if _is_meant_to_move(edit) and edit not in elsewhere]
    if len(edits) == 1:
        idle = suspects if nothing_moves else []
    else:
        idle = [edit for edit in suspects[:_MOST_TRIED_ALONE] if _can_be_taken_back(edit, after)]
    return tuple(replace(edit, changes_no_result=edit in idle) for edit in edits)


def reaching(part: str, edits: Sequence[Edit], after: Game) -> list[Edit]:
    """The edits to the rules for a `sheet` or for `fights`, and to any rule, die or function that those name."""
    keys = _keys(after)
    unrolled = ("starter", "cards", "raises", "asks", "legal", "shows")
    words = _words(_texts_reached(_texts(keys.get(part), but=unrolled), _own_names(keys)))

    def reaches(section: str, name: str = "", *_: str) -> bool:
        return name not in unrolled if section == part else section in ("rules", *_OWN_NAMES) and name in words

    return [edit for edit in edits if part in keys and reaches(*edit.path)]


def _is_meant_to_move(edit: Edit) -> bool:
    """Nobody needs telling that a title, a range or a table changes no result."""
    path = edit.path
    if edit.before is None or edit.after is None:
        return edit.before is None and path[2:3] == ("let",) and path[0] in _MECHANICS
    is_expression = path[0] in _OWN_NAMES or (path[0] in _MECHANICS and path[2:3] in [(key,) for key in _EXPRESSIONS])
    return (is_expression or _is_input(path)) and not edit.is_of_order


def _can_be_taken_back(edit: Edit, after: Game) -> bool:
    keys = {key: value for key, value in _keys(after).items() if key in ("rules", *_OWN_NAMES, *_MECHANICS)}
    *outer, last = (*edit.path, "default") if _is_input(edit.path) else edit.path
    table = keys
    for key in outer:
        table = _table(table[key])
    if edit.before is None:
        del table[last]
    else:
        table[last] = edit.before
    try:
        with limits.own_share():
            same = proved_same(loading.rewritten(after, keys), after)
    except ProbcalcError:  # the other edits need this one
        return False
    return all((roll.name, result) in same for roll in after.rolls.values() for result in roll.results)


def newly_unread(before: Game, after: Game) -> tuple[str, ...]:
    """The rules that no result reads after the change, but for those that none read before it."""
    already = _unread(before)
    return tuple(name for name in _unread(after) if name not in already)


def _unread(game: Game) -> list[str]:
    """Names are followed by their spelling alone, so a rule may be taken for read, but never wrongly for unread."""
    keys = _keys(game)
    named, roots = _own_names(keys), [keys.get(section) for section in ("tables", "charts", "sheet", "fights")]
    for roll in _mechanics(keys):
        named += _table(roll.pop("let", None)).items()
        roots += [value for key, value in roll.items() if key not in _GIVES_NO_FIGURE]
    texts = _texts_reached([text for root in roots for text in _texts(root, but=("note", "starter"))], named)
    read = {name for text in texts for name in re.findall(r"\brules\W+(\w+)", text.lower())}
    return [name for name in game.rules if name not in read]


def _own_names(keys: Keys) -> list[tuple[str, Written]]:
    return [pair for section in _OWN_NAMES for pair in _table(keys.get(section)).items()]


def _texts(value: Written | None, but: Sequence[str] = ()) -> list[str]:
    """All the text under a key, except for that under the keys in `but`."""
    if isinstance(value, dict):
        value = [inner for key, inner in value.items() if key not in but]
    if isinstance(value, list):
        return [text for inner in value for text in _texts(inner, but)]
    return [value] if isinstance(value, str) else []


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text.lower())}


def _texts_reached(texts: Sequence[str], named: Iterable[tuple[str, Written]]) -> list[str]:
    """The texts, with the definition of each name that they use, directly or not."""
    definitions: dict[str, list[str]] = {}
    for name, value in named:
        definitions.setdefault(name, []).extend(_texts(value))
    reached = list(texts)
    for text in reached:  # the list grows as it is read
        for word in _words([text]):
            reached += definitions.pop(word, [])
    return reached

"""Read an encounter file. It opens as its game would, but with the fight as its only chain."""

from functools import partial
from pathlib import Path

from probcalc import files, limits
from probcalc.engine.bind.checks import PLAIN, TEST, ValueShape
from probcalc.engine.bind.values import Notes
from probcalc.errors import ProbcalcError
from probcalc.game.characters import giving
from probcalc.game.characters import reading as sheets
from probcalc.game.characters.sheet import Sheet, fixed
from probcalc.game.fights.squads import lives_of, stats_of, whole
from probcalc.game.file import loading, shipped, sources
from probcalc.game.file.entries import Entry
from probcalc.game.file.keys import EncounterKeys
from probcalc.game.model import fights
from probcalc.game.model.cases import WITHIN
from probcalc.game.model.choices import HABIT, Aim, Choice, Listed, Words
from probcalc.game.model.fights import BEST, ENCOUNTER, FIRST, FOES, PARTY, RANDOM, SIDES, Encounter, Fighter, Stats
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Direction, Input, InputKind, Setting
from probcalc.game.model.subjects import STEPS, ResultKind, Roll
from probcalc.game.rolls.binding import call_name
from probcalc.language import parser
from probcalc.language.tree import Name
from probcalc.phrases import as_title, one_line
from probcalc.records import replace

FIRST_SIDE = Input(FIRST, InputKind.WORD, PARTY, one_of=dict.fromkeys(SIDES, ""), about="the side that acts first")
_WOUNDS = Input(fights.WOUNDS, default=0, least=0, about="Health that is lost already")
_NOT_PICKED = "none"
_RESULTS = {"win": ResultKind.END, "lose": ResultKind.END, STEPS: ResultKind.STEPS}


def load(file: Entry, path: Path, *, house_rules: bool) -> Game:
    """The encounter in a file. Every fault in its fighters is told at once, as those of a sheet are."""
    keys = EncounterKeys(file)
    if keys.at(EncounterKeys.format).given:
        EncounterKeys.format.read(keys.at(EncounterKeys.format))
    game = game_of(keys, path)
    listed = _listed(file)
    faults: list[ProbcalcError] = []
    fighters = []
    for entry in listed:
        with sheets.noting(faults):
            fighters.append(fighter_of(entry, game, path, faults=faults, house_rules=house_rules))
    if faults:
        raise sheets.all_of(faults)
    name = one_line(path.stem)
    title = keys.title or as_title(name)
    return replace(
        game,
        name=name,
        title=title,
        rolls={ENCOUNTER: _encounter(keys, game, fighters, title=title)},
        tables={},
        charts={},
        claims={},
        sheet=None,
        sentences={key: sentence for key, sentence in game.sentences.items() if key[1:]},
        left_out={},
    )


def starter(game: Game) -> str:
    """An encounter to start from, which lists all that a fighter has in this game."""
    import json

    def block(side: str, name: str, count: int) -> str:
        values = {key: "" if spec.default is None else spec.typed(spec.default) for key, spec in takes.items()}
        lines = [f"{key} = {text if text.isdecimal() else json.dumps(text)}" for key, text in values.items()]
        return "\n".join([f"[{side}.{name}]", f"count = {count}", *lines])

    takes = rules_of(game).takes
    text = (shipped.FOLDER / "encounter.txt").read_text(encoding="utf-8")
    reference = json.dumps(game.reference, ensure_ascii=False)
    return text.format(game=reference, party=block(PARTY, "hero", 2), foes=block(FOES, "goblin", 2))


def rules_of(game: Game) -> fights.FightRules:
    if game.fights is None:
        reason = game.left_out.get("fights", "")
        advice = f"The inherited table is left out, since {reason}" if reason else "Give it a [fights] table."
        raise ProbcalcError(f"{game.name} has no rules for fights.", advice=advice)
    return game.fights


def game_of(keys: EncounterKeys, path: Path) -> Game:
    if not keys.game:
        raise keys.entry.error("an encounter says what game it is for.", 'Add a line at the top: game = "NAME"')
    with keys.at(EncounterKeys.game).blamed():
        game = loading.load(keys.game, path.parent)
        rules_of(game)
    return game


def _listed(file: Entry) -> list[Entry]:
    found: dict[str, Entry] = {}
    for side in map(file.at, SIDES):
        example = f"Give each fighter a name, in a table such as [{side.path[0]}.guard]."
        if not (isinstance(side.value, dict) and side.value):
            raise side.error("this side has no named fighters.", example)
        side.check_names(hyphens=True)
        for name in side.table():
            if not isinstance(side.at(name).value, dict):
                raise side.at(name).error("this is no fighter.", example)
            if call_name(name) in (*found, *_RESULTS):
                raise side.at(name).error("this name is in use already.", "Choose another.")
            found[call_name(name)] = side.at(name)
    if len(found) > limits.FIGHTERS:
        raise limits.past("fighters who are told apart", limits.FIGHTERS, "Give those who are alike a count.")
    return list(found.values())


def own_keys(side: str) -> dict[str, Input]:
    targets = (FIRST, RANDOM, BEST) if side == PARTY else (FIRST, RANDOM)
    specs = [
        Input(fights.COUNT, default=1, least=0, about="how many alike"),
        Input(fights.ATTACKS, default=1, least=0, about="in a round"),
        Input(fights.TARGET, InputKind.WORD, FIRST, one_of=dict.fromkeys(targets, "")),
        _WOUNDS,
    ]
    return {spec.name: spec for spec in specs}


def fighter_of(entry: Entry, game: Game, path: Path, *, faults: list[ProbcalcError], house_rules: bool) -> Fighter:
    """A fault in one key is added to the `faults`, and the other keys are still read."""
    side, name = entry.path
    keys = {**own_keys(side), **rules_of(game).takes}
    sheet = sheet_of(entry.at(fights.SHEET), game, path, house_rules=house_rules or side == FOES)
    picks = game.sheet.picks if game.sheet else {}
    if sheet:
        keys |= {pick: _pick(sheet, pick) for pick in picks if pick not in keys}
    known, typed, picked = len(faults), dict[str, Setting](), dict[str, Setting]()
    members: dict[int, dict[str, Setting]] = {}
    for key in [key for key in entry.table() if key not in (fights.SHEET, fights.NOTES)]:
        at = entry.at(key)
        if key not in keys and key not in picks:
            faults.append(at.as_unknown_key([*keys, fights.SHEET, fights.NOTES]))
            continue
        with sheets.noting(faults), at.blamed():
            if sheet and key in picks and (chosen := sheet.picked(key, at.value)):
                (picked if key in rules_of(game).takes else typed)[key] = chosen
            elif key in keys and key in fights.OF_ONE and isinstance(at.value, list):
                for number, value in enumerate(at.value, 1):
                    members.setdefault(number, {})[key] = keys[key].read(value)
            elif key in keys:
                typed[key] = keys[key].read(at.value)
            else:
                raise ProbcalcError("this picks from a character sheet.", advice='Add sheet = "FILE".')
    fighter = Fighter(name, side, entry.place, keys, typed, members, partial(_gifts, sheet, picked) if sheet else None)
    if len(faults) == known:
        count = whole(lives_of(fighter, typed, {}, {})[0], fights.COUNT)
        if len(members) > count:
            raise entry.error(
                f"this lists {len(members)} fighters, and the count is {count}.", "Give one number for each."
            )
        for own in members.values():
            lives_of(fighter, {**typed, **own}, {}, {})
    return fighter


def _pick(sheet: Sheet, pick: str) -> Input:
    return Input(pick, InputKind.WORD, _NOT_PICKED, one_of=dict.fromkeys([*sheet.choices(pick), _NOT_PICKED], ""))


def sheet_of(entry: Entry, game: Game, path: Path, *, house_rules: bool) -> Sheet | None:
    if not entry.given:
        return None
    with entry.blamed():
        found = path.parent / files.path_of(entry.text().replace("\\", "/"))
        if not sources.has(found):
            raise ProbcalcError(f"there is no file {found}.", advice=sources.advice_on_paths(path))
        return sheets.load_for(game, sources.source_at(found), house_rules=house_rules)


def _gifts(sheet: Sheet, picked: Stats, changes: Stats, typed: Stats, noted: Notes) -> dict[str, Setting]:
    """What a sheet gives a fighter. It is read anew for each injury, which may change what it gives."""
    takes, gifts = {**rules_of(sheet.game).takes, _WOUNDS.name: _WOUNDS}, sheet.rules.for_fights
    injury = {key: value for key, value in typed.items() if key == fights.INJURY and key in sheet.holds}
    sheet = replace(sheet, game=replace(sheet.game, changes=changes), holds={**sheet.holds, **injury})
    picks = {key: value for key, value in typed.items() if key not in takes and value != _NOT_PICKED}
    defaults = {key: spec.default for key, spec in takes.items() if spec.default is not None}
    scope = sheet.scope(gifts.lets, {**picks, **picked}, {**defaults, **typed})
    given = {}
    for key in [key for key in gifts.gives if key in takes and key not in typed]:
        given[key] = giving.accepted(takes[key], fixed(scope, gifts.gives[key]), sheet)
    noted |= scope.binder.noted
    return given


def _encounter(keys: EncounterKeys, game: Game, fighters: list[Fighter], *, title: str) -> Encounter:
    first = keys.at(EncounterKeys.first)
    with first.blamed():
        inputs = {FIRST: replace(FIRST_SIDE, default=FIRST_SIDE.read(first.value)) if first.given else FIRST_SIDE}
    for fighter in fighters:
        for key, value in stats_of(fighter, fighter.typed, {}, {}).items():
            inputs[fighter.input(key)] = replace(fighter.keys[key], name=fighter.input(key), default=value, better=None)
        for number, own in fighter.members.items():
            for key, value in own.items():
                name = fighter.input(f"{number}.{key}")
                inputs[name] = replace(inputs[fighter.input(key)], name=name, default=value)
    win, outs = parser.parse("win", keys.entry.place), [fighter.out for fighter in fighters]
    unwritten = {name: Name(win.span, name) for name in ("win", "lose", *outs)}  # each case has its own
    shapes = {name: TEST if kind.is_chance else PLAIN for name, kind in _RESULTS.items()}
    shapes |= {call_name(fighter.name): ValueShape({"out": PLAIN}) for fighter in fighters}
    return Encounter(
        name=ENCOUNTER,
        title=title,
        inputs={**inputs, WITHIN.name: replace(WITHIN, about="count only this many rounds")},
        results={**_RESULTS, **dict.fromkeys(outs, ResultKind.MEAN)},
        titles={STEPS: "Mean rounds", **{name: as_title(name.replace(".", " ")) for name in [*inputs, *outs]}},
        place=keys.entry.place,
        about="",
        lets={},
        labels={},
        assumes=(),
        requires=(),
        better={"win": Direction.HIGHER, "lose": Direction.LOWER},
        definitions={name: unwritten[name] for name in outs},
        shapes={**shapes, **dict.fromkeys(outs, PLAIN)},
        choices=(Choice(fights.TARGET, Listed(()), (), only=None, habit=None, place=keys.entry.place),),
        aim=Aim(win, maximize=True, text="win"),
        words={"win": Words("chance to win"), HABIT: Words("striking the first who stands")},
        start={},
        next={},
        ends={name: unwritten[name] for name in ("win", "lose")},
        totals={},
        fights=game.fights,
        fighters=tuple(fighters),
        calls=tuple(roll for roll in game.rolls.values() if isinstance(roll, Roll)),
    )

"""A change that reads the inputs as they were, as `stat=stat+1` does. Each row gets values of its own."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle

from probcalc.answers.diff import Change, Compared
from probcalc.answers.odds import Odds, Row
from probcalc.engine.bind import vetting
from probcalc.errors import ProbcalcError, tolerated
from probcalc.exact.estimate import Estimate
from probcalc.exact.weights import Number
from probcalc.game import fights
from probcalc.game.characters import giving
from probcalc.game.characters.giving import Cast
from probcalc.game.characters.sheet import fixed
from probcalc.game.model import cases
from probcalc.game.model.cases import DEPTH, THRESHOLDS, Axis, Case
from probcalc.game.model.dice_values import Handful
from probcalc.game.model.fights import Encounter
from probcalc.game.model.game import NO_GAME, Game
from probcalc.game.model.inputs import Direction, Input, InputKind, Setting, check_rows, items_of, outside_brackets
from probcalc.game.model.subjects import Chain, Mechanic, SubjectOutline
from probcalc.game.rolls.binding import GameBinder
from probcalc.game.rolls.rules import with_rules
from probcalc.language import tree
from probcalc.language.pasted import canonical
from probcalc.phrases import joined, quoted, suggestion
from probcalc.questions import calls, characters, pairing, rolls, side_by_side
from probcalc.questions.question import Question
from probcalc.questions.side_by_side import Readings
from probcalc.records import record, replace

Settings = Mapping[str, Setting]
_NO_DICE = str(Handful(()))


@record()
class Changed:
    """The cases of the side after."""

    cases: Sequence[Case]
    origins: Sequence[Row]
    """For each case, the row that it was made from."""
    left_out: tuple[str, ...]
    """Sentences on the rows whose input cannot move so far."""


class _OutOfRange(ProbcalcError):
    """A row has no side after. That spoils the answer only if no row has one."""


def reading_inputs(games: tuple[Game, Game], new: Question) -> dict[str, str]:
    """Those of the changes whose values read inputs."""
    if not new.to_inputs or calls.is_meant(new.roll):
        return {}
    before, after = (game.roll(new.roll) for game in games)
    if not any(_names_in(text, before.settable(new.inputs)) for text in new.to_inputs.values()):
        return {}
    return _relative(new.to_inputs, before.settable(new.inputs), after, cast=characters.cast_of(games[1], new))


def _relative(
    to: Mapping[str, object], readable: Collection[str], after: SubjectOutline, *, cast: Cast
) -> dict[str, str]:
    named = {name: canonical(str(text)) for name, text in to.items() if _names_in(text, readable)}
    return {name: text for name, text in named.items() if not _is_plain(after, cast, name, given=text)}


def _pattern(names: Iterable[str]) -> str:
    """It finds these names, but not as part of a longer one. Two dots make a range, and one joins a name."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return rf"(?<![\w'\"])(?<!\w\.)(?:{either})(?![\w(]|\.\w)"


def _names_in(given: object, names: Iterable[str]) -> list[str]:
    return re.findall(_pattern(names), canonical(given)) if isinstance(given, str) else []


def _is_plain(roll: SubjectOutline, cast: Cast, name: str, *, given: object) -> bool:
    """A value is one as it stands, as `difficulty=heroic` is, though `heroic` is an input too."""
    with tolerated():
        axis = giving.read_axis(roll, cast, name, given=given, owner=roll.name)
        return not _names_in(given, [name]) or all(isinstance(value, int | str) for _, value in axis)
    return False


def of_question(
    before: Odds, new: Question, *, games: tuple[Game, Game], readings: Readings
) -> tuple[Compared, tuple[str, ...]]:
    """Set an answer against the side after, and say which of its rows have none."""
    was = partial(_as_they_were, games[0].roll(new.roll), before)
    roll, cast = games[1].roll(new.roll), characters.cast_of(games[1], new)
    made = changed_cases(before, roll, cast, to=new.to_inputs, was=was)

    def answer(game: Game) -> Odds:
        roll, query = rolls.query_of(game, new)
        cast = characters.cast_of(game, new)
        return characters.odds_for(game, roll, cast, filled=giving.filled_in(roll, cast, made.cases), query=query)

    if readings.listed:
        after = side_by_side.odds(games[1], readings, answer)
    else:
        after = answer(with_rules(games[1], readings.single))
    return compared(before, after, made), made.left_out


def _as_they_were(roll: Mechanic, before: Odds, row: Row) -> Settings:
    """A chain's state is at its start unless it was given. What a fighter's sheet gives depends on what was typed."""
    found = dict(row.settings)
    if isinstance(roll, Chain) and roll.start.keys().isdisjoint(before.asked):
        for name, node in roll.start.items():
            start = found.get(node.name) if isinstance(node, tree.Name) else tree.whole_number(node)
            if start is not None:
                found.setdefault(name, start)
    for fighter in roll.fighters if isinstance(roll, Encounter) else ():
        typed = {key: found[fighter.input(key)] for key in fighter.keys if fighter.input(key) in before.asked}
        stats = fights.squads.stats_of(fighter, {**fighter.typed, **typed}, {}, {})
        found |= {fighter.input(key): value for key, value in stats.items()}
    return found


def changed_cases(
    before: Odds, roll: SubjectOutline, cast: Cast, *, to: Mapping[str, object], was: Callable[[Row], Settings]
) -> Changed:
    """The cases that the rows become. What a sheet gave is left for it to give again."""
    read = partial(giving.read_axis, roll, cast, owner=roll.name)
    readable = before.roll.settable([*before.asked, *to])
    relative = _relative(to, readable, roll, cast=cast)
    plain = [read(name, given=given) for name, given in to.items() if name not in relative]
    specs = [cases.input_named(roll.settable(to), name, roll.name) for name in relative]
    made: list[tuple[Case, Row]] = []
    stuck: dict[str, list[Row]] = {}
    advice = ""
    for row in before.rows:
        try:
            moved = [_axis(spec, relative[spec.name], was(row), readable=readable) for spec in specs]
        except _OutOfRange as error:
            stuck.setdefault(error.cause, []).append(row)
            advice = advice or error.advice
            continue
        kept = [name for name in before.asked if name in row.settings and name not in (*row.taken, *to)]
        axes = [*(_as_it_was(name, row, roll, read=read) for name in kept), *cases.depth_axes(before.depth)]
        made += [(case, row) for case in cases.grid([*axes, *plain, *moved])]
        check_rows(len(made))
    if not made:
        raise ProbcalcError(next(iter(stuck)), advice=advice)
    left_out = tuple(f"For {_rows_in_words(before, rows)}, {why}" for why, rows in stuck.items())
    return Changed([case for case, _ in made], [row for _, row in made], left_out)


def _as_it_was(name: str, row: Row, roll: SubjectOutline, *, read: Callable[..., Axis]) -> Axis:
    value = row.settings[name]
    if name not in roll.inputs and (spec := {DEPTH.name: DEPTH, **THRESHOLDS}.get(name)):
        return cases.axis(spec, [value])
    pick = next((pick for pick in roll.inputs if giving.caption_name(roll, pick) == name), name)
    return read(name if name in roll.inputs else pick, given=[value])


def _captions(before: Odds) -> list[str]:
    """The columns in which rows differ by an entry of a sheet."""
    others = (*before.roll.settable(before.asked), DEPTH.name, *THRESHOLDS)
    return [name for name in before.varying() if name not in others]


def _rows_in_words(before: Odds, rows: Sequence[Row]) -> str:
    captions = _captions(before)
    typed = [name for name in before.varying() if name not in (*captions, *rows[0].taken)]

    def in_words(row: Row) -> str:
        settings = {name: row.settings[name] for name in typed if name in row.settings}
        entries = [str(row.settings[name]) for name in captions if name in row.settings]
        return " ".join([*entries, *(f"{name}={before.roll.spec(name).typed(x)}" for name, x in settings.items())])

    return joined(list(dict.fromkeys(map(in_words, rows))), "and")


def _axis(spec: Input, text: str, was: Settings, *, readable: Collection[str]) -> Axis:
    """The values of a list or a range, less those that the input cannot take."""
    if unset := _names_in(text, {*readable} - was.keys()):
        raise ProbcalcError(f"{unset[0]} has no value to start from.", advice=f"Give it one, as in {unset[0]}=1.")
    scale = list(spec.one_of) if spec.kind is not InputKind.NUMBER else []
    found: list[Setting] = []
    for item in map(str, items_of(text)):
        dots = outside_brackets(item).find("..")
        ends = [item] if dots < 0 else [item[:dots], item[dots + len("..") :]]
        work_out = _place_on_scale if scale else _worked_out
        first, last = (work_out(spec, end.strip(), was) for end in (ends[0], ends[-1]))
        if dots >= 0 and not (isinstance(first, int) and isinstance(last, int)):
            raise ProbcalcError(f"{quoted(item)} is no range of whole numbers.", advice="List the values, with commas.")
        if isinstance(first, int) and isinstance(last, int):
            check_rows(last - first + 1)
            found += range(first, last + 1)
        else:
            found.append(first)
    if scale:
        found = [scale[place] for place in found if isinstance(place, int) and 0 <= place < len(scale)]
    allowed = [spec.read(value) for value in found if not isinstance(value, int) or _is_allowed(spec, value)]
    if not allowed:
        raise _OutOfRange(f"{spec.name} cannot go that far.", advice=f"It takes {spec.takes()}.")
    return cases.axis(spec, dict.fromkeys(allowed))


def _is_allowed(spec: Input, value: int) -> bool:
    with tolerated():
        return spec.read(value) is not None
    return False


def _place_on_scale(spec: Input, text: str, was: Settings) -> int:
    """Among listed dice or words, `stat+1` is the next one."""
    scale = list(spec.one_of)
    start = re.match(rf"({_pattern(was)}) ?(?=[-+])", text)
    if start and was[start[1]] in scale:
        steps = Input(spec.name)
        return scale.index(was[start[1]]) + int(str(steps.read(_worked_out(steps, f"0{text[start.end() :]}", was))))
    if text in was:
        return scale.index(spec.read(was[text]))
    return scale.index(spec.read(_worked_out(Input(spec.name), text, was) if _names_in(text, was) else text))


def _worked_out(spec: Input, text: str, was: Settings) -> Setting:
    """A number, or dice as text."""
    if text in spec.names:
        return spec.names[text]
    known = {**spec.names, **was}
    if spec.kind is InputKind.DICE:
        parts = [str(known.get(part, part)) for part in map(str.strip, text.split("+"))]
        return "+".join(part for part in parts if part != _NO_DICE) or _NO_DICE
    filled = re.sub(_pattern(known), lambda name: _as_operand(known[name[0]]), text)
    node = vetting.from_file(filled, "")
    if unknown := sorted(tree.names_in([node])):
        cause = f"{quoted(text)} reads {quoted(unknown[0])}, which is no input."
        raise ProbcalcError(cause, advice=suggestion(unknown[0], was))
    game_binder = GameBinder(NO_GAME)
    with tolerated():
        if isinstance(value := fixed(game_binder.scope(game_binder.binder(), {}, {}), node), Number):
            return int(value) if value == int(value) else value
    return filled  # the input takes this only if it may be rolled


def _as_operand(value: Setting) -> str:
    if isinstance(value, str):
        return repr(value)
    return str(value) if str(value).isalnum() else f"({value})"


def compared(before: Odds, after: Odds, made: Changed) -> Compared:
    """Where the rows are entries of a sheet, the largest gain comes first."""
    if len(after.rows) % len(made.origins):
        raise ProbcalcError(
            "the side after needs an entry of the sheet that the side before does not.", advice="Name it."
        )
    part = pairing.as_listed(before, after, cycle(made.origins))
    if not _captions(before):
        return part
    better = before.roll.better if isinstance(before.roll, Mechanic) else {}
    return replace(part, rows=sorted(part.rows, key=partial(_gain, better), reverse=True))


def _gain(better: Mapping[str, Direction], row: Change) -> Number | float:
    """That of the first result for which the game says which way is better. With none, the size of the first change."""
    changes = {name: each.value if isinstance(each, Estimate) else each for name, each in row.change.items()}
    for name, change in changes.items():
        if name in better:
            return change if better[name] is Direction.HIGHER else -change
    first = next(iter(changes.values()), 0)
    return max(first, -first)

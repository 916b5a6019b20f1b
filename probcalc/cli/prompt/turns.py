"""What one line at the prompt comes to: a command to run, and what to remember if that succeeds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches

from probcalc.cli.prompt import lines, memory
from probcalc.cli.prompt.lines import RULE, Option, TypedLine
from probcalc.cli.prompt.memory import FOE, HOUSE_RULES, SHEET, Memory
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model.fights import ENCOUNTER
from probcalc.language import tree
from probcalc.language.parser import is_program
from probcalc.language.pasted import canonical
from probcalc.options import commands, scene, short_forms, splitting
from probcalc.phrases import quoted
from probcalc.questions import calls, characters, encounters
from probcalc.questions.question import Question
from probcalc.records import record, replace

_OF_SHEETS = (SHEET, FOE, HOUSE_RULES)
_FOR_ONE_ANSWER = ("--explain", "--format", "--spreadsheet", "--out", "--check", "--plot")
_OF_A_CHART = ("--title", "--size", "--dpi", "--colours")
_ONE_AT_A_TIME = ("--at-least", "--at-most", "--exactly", "--distribution")
_LEAVE_AN_INPUT_OPEN = ("--in", "--vary")
_CARD, _LIST = "sheet", "games"
"""Alone, the one shows the sheet that is remembered, and the other still lists all the games."""
_PROGRAM = "anydice"
_TARGET_FIRST = r"[0-9]+\+ (?:on|in|with) .*(?:d[0-9]|sided)"
"""As in `10+ on 2d6`, which would pass for a sum and a value."""
_DICE = r"(?<![a-z_])d[0-9%({f]"


@record()
class Response:
    memory: Memory
    line: TypedLine | None = None
    chooses_game: bool = False
    caution: str = ""
    """What to say after the answer."""


def turn(now: Memory, typed: Sequence[str]) -> Response:
    """Plain words are read as dice only where the game in play makes nothing of them, so that its own names win."""
    try:
        if not re.match(_TARGET_FIRST, " ".join(typed)):
            return _turn(now, typed)
    except ProbcalcError:
        if not _is_phrase(now, typed):
            raise
    line = lines.read(commands.USUAL, typed)
    return Response(replace(now, last=_to_repeat(line)), line)


def _is_phrase(now: Memory, typed: Sequence[str]) -> bool:
    words = typed[1:] if typed[0] == commands.USUAL else typed
    if not re.search(rf"{_DICE}|sided|dice", canonical(" ".join(words))) or is_roll(now, words[0]):
        return False
    return splitting.is_phrase(words) and commands.starts_a_question(words)


def _turn(now: Memory, typed: Sequence[str]) -> Response:
    if command := command_in(now, typed):
        return _of_command(now, lines.read(command, typed[1:]))
    line = lines.read(now.last.command if now.last else commands.USUAL, typed)
    if len(line.words) == 1 and memory.is_sheet(line.words[0]):
        line = replace(line, words=(), options=((SHEET, line.words[0]), *line.options))
    if line.words and (starts_anew(now, line) or _is_next_in_scene(now, line)):
        return _of_command(now, lines.read(commands.USUAL, typed))
    if not line.words and all(option[0] in _OF_SHEETS for option in line.options):
        return _of_settings(now, line)
    return _of_follow_up(now, line)


def command_in(now: Memory, typed: Sequence[str]) -> str | None:
    """A roll may have a command's name, as `check` does. It is then the command only before a game, or for help."""
    first, *others = typed
    if first not in commands.COMMANDS or commands.starts_a_question(typed):
        return None
    may_be_roll = is_roll(now, first) or (SHEET in others and SHEET not in lines.options_of(first))
    if not may_be_roll or first == commands.USUAL or not lines.takes_a_game(first):
        return first
    return first if "--help" in others or (others and loading.is_game(others[0])) else None


def is_roll(now: Memory, word: str) -> bool:
    """A game whose file is at fault has none, so that the player can still choose another."""
    with suppress(ProbcalcError):
        return canonical(word) in now.loaded().rolls
    return False


def starts_anew(now: Memory, line: TypedLine) -> bool:
    first = line.words[0]
    is_of_a_game = loading.is_game(first) or is_roll(now, first) or _calls_a_roll(now, first)
    return is_of_a_game or bool(line.value(SHEET)) or _is_dice(line)


def _is_next_in_scene(now: Memory, line: TypedLine) -> bool:
    """It names a roll or an entry of the sheet, and is no plain change to a question that spelt out its roll."""
    if SHEET not in now.kept.cast or not scene.names_a_roll(now.question(), line.words):
        return False
    if not (last := now.last) or not loading.is_game(last.words[0]):
        return True
    if last.left_out_its_roll and last.command == commands.USUAL:
        return True
    question = replace(now.question(last.words[1]), inputs=line.inputs)
    starts_with_an_input = canonical(line.words[0]) in now.loaded().roll(question.roll).inputs
    return not (starts_with_an_input or short_forms.as_they_stand(question, line.words))


def _calls_a_roll(now: Memory, word: str) -> bool:
    node = splitting.parsed(word)
    called = [part.name for part in tree.walk(node) if isinstance(part, tree.Call)] if node else []
    return any(is_roll(now, name) or is_roll(now, name.replace("_", "-")) for name in called)


def _is_dice(line: TypedLine) -> bool:
    """Its first word is an expression that needs no roll: it has dice or names, and each name has a value."""
    first = line.words[0]
    if is_program(first):
        return True
    if (node := splitting.parsed(first)) is None:
        return bool(re.search(_DICE, canonical(first))) and not re.search(r"\.\.|^[^({]*,", first)
    names = tree.names_in([node])
    return (tree.has_dice(node) or bool(names)) and names <= line.inputs.keys()


def _of_command(now: Memory, line: TypedLine) -> Response:
    if line.command == _CARD:
        return _of_card(now, line)
    if line.command == _PROGRAM and not line.has("--help"):
        return Response(replace(now, last=_to_repeat(line)), line)
    if line.has("--help") or not lines.takes_a_game(line.command) or (line.command == _LIST and not line.words):
        return Response(now, line)
    if line.words and memory.is_sheet(line.words[0]):
        return Response(now, line)
    game, rest = _game_and_rest(now, line)
    if game is None:
        return Response(replace(now, last=_to_repeat(line)) if lines.takes_a_roll(line.command) else now, line)
    now = memory.with_sheets(now.playing(game), line)
    if lines.takes_a_roll(line.command) and rest[:1] != (ENCOUNTER,) and encounters.is_about_one(Question(game)):
        rest = (ENCOUNTER, *rest)
    line = replace(line, words=(game, *rest))
    if lines.takes_a_roll(line.command) and SHEET in now.kept.cast and scene.is_meant(now.question(), rest):
        line = _as_asked(line, scene.with_its_roll(replace(now.question(), inputs=line.inputs), rest))
        line = replace(line, left_out_its_roll=True)
        return Response(replace(now, last=_to_repeat(line)), _with_kept(now, line))
    if line.command == commands.USUAL and line == TypedLine(line.command, (game,)):
        now.loaded()
        return Response(now, chooses_game=True)
    if rest and lines.takes_a_roll(line.command) and calls.is_meant(rest[0]):
        said = calls.as_roll(now.loaded(), replace(now.question(rest[0]), inputs=line.inputs))
        if calls.is_meant(said.roll):
            return Response(replace(now, last=None), replace(line, rules={**now.kept.rules, **line.rules}))
        rest = (str(said.roll), *said.names, *rest[1:])
        line = replace(line, words=(game, *rest), inputs={name: str(value) for name, value in said.inputs.items()})
    if rest and lines.takes_a_roll(line.command):
        line = _with_words(now, replace(line, words=line.words[:2]), rest[1:])
        now = replace(now, last=_to_repeat(line))
    return Response(now, _with_kept(now, line))


def _game_and_rest(now: Memory, line: TypedLine) -> tuple[str | None, tuple[str, ...]]:
    """The game is None if the line is about dice, or if there is none to be had."""
    words = line.words
    if words and loading.is_game(words[0]):
        is_own_roll = is_roll(now, words[0]) and not (words[1:] and is_roll(Memory(words[0]), words[1]))
        if not is_own_roll:
            return words[0], words[1:]
    if words and lines.takes_a_roll(line.command) and not is_roll(now, words[0]) and _is_dice(line):
        return (now.game if _calls_a_roll(now, words[0]) else None), words
    if sheet := line.value(SHEET):
        return _game_for(now, sheet), words
    return now.game, words


def _game_for(now: Memory, sheet: str) -> str:
    """A variant stays in play when a sheet for its original is chosen."""
    named = memory.game_of_sheet(sheet)
    with suppress(ProbcalcError):
        if now.game and now.loaded().origin == Question(named).game().origin:
            return now.game
    return named


def _of_card(now: Memory, line: TypedLine) -> Response:
    if len(line.words) == 1 and memory.is_sheet(line.words[0]):
        chosen = replace(line, options=((SHEET, line.words[0]), *line.options))
        return Response(memory.with_sheets(now.playing(_game_for(now, line.words[0])), chosen), line)
    if line.words or line.has("--starter") or SHEET not in now.kept.cast:
        return Response(now, line)
    options = [(HOUSE_RULES,)] if now.kept.house_rules and not line.has(HOUSE_RULES) else []
    line = replace(line, words=(now.kept.cast[SHEET].path,), options=(*line.options, *options))
    settings = " ".join(f"{name}={value}" for name, value in now.kept.inputs.items())
    caution = f"This card is of the sheet as it is saved, and leaves out {settings}." if settings else ""
    return Response(now, replace(line, rules={**now.kept.rules, **line.rules}), caution=caution)


def _of_settings(now: Memory, line: TypedLine) -> Response:
    """They are kept, and the last question is asked again if they bear on it."""
    game, last = now.game, now.last
    if last and not loading.is_game(last.words[0]) and line.inputs and line.inputs.keys() <= last.inputs.keys():
        return _of_follow_up(now, line)
    if last and last.words[1:] and loading.is_game(last.words[0]) and (roll := now.loaded().rolls.get(last.words[1])):
        state = roll.settable(line.inputs).keys() - roll.inputs.keys()
        if not state.isdisjoint(line.inputs):  # where one chain stands is nothing to keep for other questions
            return _of_follow_up(now, line)
    if sheet := line.value(SHEET):
        now = now.playing(_game_for(now, sheet))
    if not (line.inputs or line.rules or line.value(SHEET) or line.value(FOE) or line.has(HOUSE_RULES)):
        raise ProbcalcError(f"{line.options[0][0]} needs a file.", advice="Name the character sheet after it.")
    now = memory.with_settings(memory.with_sheets(now, line), line.inputs, line.rules)
    if now.last is None or not loading.is_game(now.last.words[0]):
        return Response(now, chooses_game=now.game != game)
    again = _with_kept(now, now.last)
    bears = any(name in again.inputs or name in again.rules for name in (*line.inputs, *line.rules))
    return Response(now, again if bears else None)


def _of_follow_up(now: Memory, line: TypedLine) -> Response:
    """The last question, with what this line changes."""
    if (last := now.last) is None:
        if not line.words:
            raise ProbcalcError("there is no question to change yet.", advice="Ask one first, or type help.")
        raise scene.no_roll(now.question(), line.words, also_near=commands.COMMANDS)
    changed = replace(last, rules={**last.rules, **line.rules}, options=_merged(last.options, line.options))
    if not loading.is_game(last.words[0]):
        if line.words:
            return _of_follow_up(replace(now, last=None), line)
        changed = replace(changed, inputs={**last.inputs, **line.inputs})
        return Response(replace(now, last=_to_repeat(changed)), changed)
    now = memory.with_sheets(now, line)
    try:
        said = _with_words(now, replace(line, words=last.words[:2]), line.words)
    except ProbcalcError:
        _refuse_a_near_roll(now, line.words)
        raise
    questions = said.words[2:] or last.words[2:]
    if said.words[2:]:
        _refuse_a_near_roll(now, line.words)
        changed = replace(changed, options=_merged(_without(last.options, _ONE_AT_A_TIME), line.options))
    changed = replace(changed, words=(*last.words[:2], *questions), inputs={**last.inputs, **said.inputs})
    return Response(replace(now, last=_to_repeat(changed)), _with_kept(now, changed))


def _refuse_a_near_roll(now: Memory, words: Sequence[str]) -> None:
    """A first word that means nothing to the last roll may be a slip for another roll, or for a command."""
    if not (now.last and words):
        return
    game, word = now.loaded(), words[0]
    roll = game.roll(now.last.words[1])
    slots = short_forms.slots_of(roll, characters.cast_of(game, now.question()))
    own = [*roll.results, *roll.shapes, *(value for slot in slots for value in slot.words())]
    near = get_close_matches(canonical(word), [*own, *game.rolls, *commands.COMMANDS], n=1)
    if word.isalpha() and near and near[0] not in own:
        raise ProbcalcError(f"{quoted(word)} means nothing here.", advice=f"Did you mean '{near[0]}'?")


def _with_words(now: Memory, line: TypedLine, more: Sequence[str]) -> TypedLine:
    """The line is a game and a roll. Add each further word as a question or, if it is a bare value, as an input."""
    question = replace(now.question(line.words[1]), inputs=line.inputs)
    now.loaded().roll(line.words[1])
    return _as_asked(line, short_forms.as_they_stand(question, more) or scene.with_phrase(question, more))


def _as_asked(line: TypedLine, question: Question) -> TypedLine:
    inputs = {name: str(value) for name, value in question.inputs.items()}
    return replace(line, words=(line.words[0], str(question.roll), *question.names), inputs=inputs)


def _with_kept(now: Memory, line: TypedLine) -> TypedLine:
    """Add all that is remembered and that the command and the roll take. What the line says wins."""
    kept, known = now.kept, lines.options_of(line.command)
    if RULE in known:
        line = replace(line, rules={**kept.rules, **line.rules})
    if not (line.words[1:] and lines.takes_a_roll(line.command)):
        return line
    game = now.loaded()
    roll = game.roll(line.words[1])
    sheets = {option: each.path for option, each in kept.cast.items() if option in known}
    if not characters.has_foe(roll):
        sheets.pop(FOE, None)
    options: list[Option] = list(sheets.items())
    if sheets and kept.house_rules:
        options.append((HOUSE_RULES,))
    question = replace(now.question(), sheet=sheets.get(SHEET), foe=sheets.get(FOE))
    names = {slot.name for slot in short_forms.slots_of(roll, characters.cast_of(game, question))}
    names -= {option[-1].partition("=")[0] for option in line.options if option[0] in _LEAVE_AN_INPUT_OPEN}
    inputs = {name: value for name, value in kept.inputs.items() if name in names and name not in line.inputs}
    return replace(line, inputs={**line.inputs, **inputs}, options=_merged(options, line.options))


def _to_repeat(line: TypedLine) -> TypedLine | None:
    options = _without(line.options, (*_OF_SHEETS, *_FOR_ONE_ANSWER, *_OF_A_CHART))
    return replace(line, options=options) if line.words else None


def _merged(old: Sequence[Option], new: Sequence[Option]) -> tuple[Option, ...]:
    replaced = [option[0] for option in new]
    if any(flag in _ONE_AT_A_TIME for flag in replaced):
        replaced += _ONE_AT_A_TIME
    return (*_without(old, replaced), *new)


def _without(options: Sequence[Option], flags: Sequence[str]) -> tuple[Option, ...]:
    return tuple(option for option in options if option[0] not in flags)

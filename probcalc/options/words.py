"""Read a command's plain arguments: the game or expression, the roll, its results, and `name=value`."""

import re
from collections.abc import Sequence

from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model.choices import HABIT, PLAY
from probcalc.game.model.fights import ENCOUNTER
from probcalc.language import spoken, tree
from probcalc.language.pasted import canonical
from probcalc.language.scanner import is_name
from probcalc.options import scene, short_forms, splitting
from probcalc.phrases import quoted
from probcalc.questions import calls, encounters
from probcalc.questions.question import Question
from probcalc.records import replace

_LONGEST_NAME = 200
_OF_A_FIGHTER = r"^[^\W\d][\w-]*\.(?:[0-9]+\.)?"


def filled_in(question: Question, words: Sequence[str]) -> Question:
    if (
        not (words and loading.is_game(words[0]))
        and not question.has_sheets
        and (program := splitting.program_among(words))
    ):
        return replace(question, subject=program)
    given = inputs([word for word in words if assigns(word)])
    rest = [word for word in words if not assigns(word)]
    if question.has_sheets:
        question, rest = short_forms.with_game_of_sheet(question, rest)
    if not rest:
        raise ProbcalcError("say what to roll: a game and a roll, such as `pbta move`, or dice, such as `2d6+1`.")
    first, *others = rest
    if not loading.is_game(first) and not _looks_like_a_roll(rest, given):
        return replace(question, subject=_expressions(rest, given, question.dialect), inputs=given)
    if question.sheet and scene.is_meant(replace(question, subject=first), others):
        return scene.with_its_roll(replace(question, subject=first, inputs=given), splitting.rejoined(others))
    others = splitting.rejoined(others) if others and calls.is_meant(others[0]) else others
    for word in others:
        if "=" in word and not re.search("[<>=!]=", word):
            _assignment(word, "an input")  # one with a name or a value missing gets that error
    question = replace(question, subject=first, roll=others[0] if others else None, inputs=given)
    if encounters.is_about_one(question):
        asked = splitting.rejoined(others[1:] if others[:1] == [ENCOUNTER] else others)
        return replace(question, roll=ENCOUNTER, names=[*question.names, *asked])
    if calls.is_meant(question.roll):
        question = calls.as_roll(loading.load(first, question.base), question)
    if calls.is_meant(question.roll):
        return replace(question, names=others[1:])
    more = [*question.names, *splitting.rejoined(others[1:])]
    if not more:
        return question
    return short_forms.as_they_stand(question, more) or scene.with_phrase(question, more)


def inputs(words: Sequence[str]) -> dict[str, str]:
    return _assignments(words, "an input", if_twice="For several values, type {}=1,2.")


def rules(words: Sequence[str]) -> dict[str, str]:
    return _assignments(words, "a rule", if_twice="Give it once, with commas between several values.")


def varied(words: Sequence[str]) -> dict[str, str]:
    return _assignments(words, "what to vary", if_twice="Give it once, with commas between its values.")


def with_other_side(question: Question, words: Sequence[str]) -> Question:
    """The words are those of each `--to`. Against an expression, `x=2` is another expression."""
    changing = [word for word in words if _sets_an_input(word)] if loading.is_game(question.subject) else []
    others = [word for word in words if word not in changing]
    if len(others) > 1:
        advice = "Give it once. Only after a game and a roll can --to name=value be repeated."
        raise ProbcalcError("--to is given twice.", advice=advice)
    return replace(question, to=next(iter(others), None), to_inputs=inputs(changing))


def _sets_an_input(word: str) -> bool:
    """A file's name may hold an equals sign."""
    return assigns(word) and not loading.is_game(word)


def plays(words: Sequence[str]) -> dict[str, str]:
    if HABIT in map(canonical, words):
        raise ProbcalcError("the habit is an input.", advice=f"Type {PLAY.name}={HABIT}, with no --play.")
    return _assignments(words, "a rule for a choice", if_twice="Give it once.")


def _assignments(words: Sequence[str], what: str, *, if_twice: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in words:
        name, value = _assignment(word, what)
        if canonical(name) in found:
            raise ProbcalcError(f"{name} is given twice.", advice=if_twice.format(name))
        found[canonical(name)] = value
    return found


def _assignment(word: str, what: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in word.partition("="))
    if not (name and value):
        raise ProbcalcError(f"{what} is written name=value, with no spaces, and {quoted(word)} is not.")
    return name, value


def assigns(word: str) -> bool:
    found = re.match(r"([^=]+)=(?!=)", word[:_LONGEST_NAME])
    return bool(found and is_name(re.sub(_OF_A_FIGHTER, "", canonical(found[1]))))


def _looks_like_a_roll(words: Sequence[str], given: dict[str, str]) -> bool:
    """As `pbat move` does, though there is no such game."""
    if len(words) == 1:
        return False
    first = canonical(words[0][:_LONGEST_NAME])
    are_words = bool(re.fullmatch(r"[\w./\\-]+", first)) and _is_word(first) and _is_word(words[1])
    return first not in given and are_words and not splitting.is_phrase(words)


def _is_word(text: str) -> bool:
    return is_name(re.sub(r"[-./\\]", "_", canonical(text[:_LONGEST_NAME]))) and text[0].isalpha()


def _expressions(words: list[str], given: dict[str, str], dialect: str | None) -> list[str]:
    """Words are one expression that the shell has split, unless they make sense only as several rolls."""
    joined = " ".join(words)
    if len(words) == 1 or splitting.parsed(joined, dialect):
        return [joined]
    for each in (words, splitting.rejoined(words)):
        if all(_stands_alone(splitting.parsed(word, dialect), given) for word in each):
            return each
    is_quoted = any(" " in word for word in words)
    if is_quoted and not spoken.is_whole(joined, given) and all(spoken.is_whole(word, given) for word in words):
        return words
    return [joined]


def _stands_alone(node: tree.Node | None, given: dict[str, str]) -> bool:
    """It has dice, a call, or names that have values. In `n d6` with n=3, the name is a slip for a count of dice."""
    if node is None:
        return False
    if isinstance(node, tree.Name):
        return not re.fullmatch(r"[-+0-9., ]*", given.get(node.name, ""))
    is_call = any(isinstance(part, tree.Call) for part in tree.walk(node))
    return tree.has_dice(node) or is_call or not tree.names_in([node]).isdisjoint(given)

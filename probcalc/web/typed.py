"""Read the question that the page's controls and boxes come to."""

from collections.abc import Callable, Sequence
from functools import partial

from probcalc import limits, usage
from probcalc.answers import Answer
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model.layout import TableLayout
from probcalc.language.parser import is_program
from probcalc.options import declared, splitting
from probcalc.options.commands import QUESTIONS, USUAL, starts_a_question
from probcalc.options.given import Given, of_words
from probcalc.questions import odds
from probcalc.records import record, replace

_SHOWING = ("--figures", "--cumulative", "--digits")
"""What the page's own switches set. They give way to what is typed, and to a command that has no such option."""


@record(eq=False)
class Typed:
    ask: Callable[[], Answer]
    layout: TableLayout
    given: Given


def door(lines: Sequence[str]) -> usage.Door:
    """Advice names options only to someone who has typed one, or a command."""
    words = " ".join(lines).split()
    is_command = words[:1] in (["probcalc"], ["$"]) or _command_and_rest(words)[0] != USUAL
    return usage.PAGE if is_command or any(map(splitting.is_option, words)) else usage.Controls()


def takes(words: Sequence[str], option: str) -> bool:
    """Whether the question that the page's controls ask in these words could be given this option too."""
    options = [*QUESTIONS[_command_and_rest(list(words))[0]].options, declared.BUDGET]
    return any(option in each.opts for each in options)


def question(words: Sequence[str], lines: Sequence[str]) -> Typed:
    """The first line goes on from the words. Each other line is one more roll to lay over it."""
    if any(len(line) > limits.EXPRESSION_LENGTH and not is_program(line) for line in lines):
        raise limits.past("characters in an expression", limits.EXPRESSION_LENGTH, "Shorten it.")
    first, *others = [splitting.words_of(line) for line in lines if line.strip()] or [[]]
    switches = [word for word in words if word.startswith(_SHOWING)]
    name, rest = _command_and_rest([*(word for word in words if word not in switches), *first])
    command = QUESTIONS[name]
    given = of_words(rest, [*command.options, declared.BUDGET], asker=name)
    if given[declared.BUDGET] > limits.PAGE_BUDGET:
        raise limits.past("the budget in the page", limits.PAGE_BUDGET, "For more, use the command line.")
    layout = given.layout().over(of_words(switches, QUESTIONS[USUAL].options, asker=name).layout())
    if not others:
        return Typed(partial(command.ask, given), layout, given)
    if name != USUAL:
        raise _only_dice()
    return Typed(partial(_laid_over, given, others), layout, given)


def _command_and_rest(words: list[str]) -> tuple[str, list[str]]:
    if words and words[0] in QUESTIONS and not starts_a_question(words):
        return words[0], words[1:]
    return USUAL, words


def _laid_over(given: Given, others: Sequence[list[str]]) -> Answer:
    if any(splitting.is_option(word) for words in others for word in words):
        advice = f"Put one such as {usage.option('depth', 3)} in the first box."
        raise ProbcalcError("an option holds for all the rolls.", advice=advice)
    questions = [given.about_a_roll(), *(replace(given, words=tuple(words)).about_a_roll() for words in others)]
    if any(loading.is_game(each.subject) or each.roll for each in questions):
        raise _only_dice()
    inputs: dict[str, object] = {}
    for each in questions:
        for name, value in each.canonical_inputs().items():
            if inputs.setdefault(name, value) != value:
                raise ProbcalcError(f"{name} is given twice.", advice="A name has the same values in all the rolls.")
    rolls = [str(text) for each in questions for text in each.expressions]
    return odds.ask(replace(questions[0], subject=rolls, inputs=inputs))


def _only_dice() -> ProbcalcError:
    return ProbcalcError("only dice can be laid over each other.", advice="Remove the other rolls.")

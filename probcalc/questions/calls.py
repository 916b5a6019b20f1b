"""A question that calls a game's rolls where the name of one would stand, as in `pbta 'move(stat=0).total'`."""

from probcalc.engine.bind import checks, vetting
from probcalc.errors import ProbcalcError
from probcalc.game.file import queries
from probcalc.game.model import subjects
from probcalc.game.model.game import Game
from probcalc.game.model.subjects import Expression
from probcalc.game.rolls.binding import call_name
from probcalc.language import tree
from probcalc.language.tree import Call, Dotted, Literal, Node
from probcalc.questions.question import Question, listed_options
from probcalc.records import replace


def is_meant(roll: object) -> bool:
    """No roll has a bracket in its name."""
    return isinstance(roll, str) and "(" in roll


def as_roll(game: Game, question: Question) -> Question:
    """One call is one roll, so `move(stat=0).total` is `move total stat=0`. Any other question stays as it is."""
    if question.roll is None or not is_meant(question.roll):
        return question
    node = vetting.from_file(question.roll, "")
    rolls = {call_name(name): roll for name, roll in game.rolls.items()}
    calls = [part for part in tree.walk(node) if isinstance(part, Call) and part.name in rolls]
    if len(calls) != 1 or not tree.names_in([node]).isdisjoint(question.canonical_inputs()):
        return question
    (call,) = calls
    roll = rolls[call.name]
    reads = [part for part in tree.walk(node) if isinstance(part, Dotted) and part.base is call]
    if not reads and node is not call:
        return question
    inputs = {name: _typed(value) for name, value in tree.arguments(call).items()}
    if twice := inputs.keys() & question.canonical_inputs():
        raise ProbcalcError(f"{min(twice)} is given twice.", advice="Give it once.")
    text = node.span.text
    asked = [text[: read.span.start] + read.name + text[read.span.end :] for read in reads]
    return replace(question, roll=roll.name, names=[*asked, *question.names], inputs={**inputs, **question.inputs})


def _typed(argument: Node) -> str:
    is_word = isinstance(argument, Literal) and isinstance(argument.value, str)
    return argument.span.written.strip("'\"") if is_word else argument.span.written


def expressions(game: Game, question: Question) -> list[Expression]:
    """Each is read as the expression of one of the game's tables is."""
    if question.has_sheets or question.is_steered:
        cause = f"{listed_options('sheet', 'foe', 'maximize', 'minimize', 'play')} go with one roll."
        raise ProbcalcError(cause, advice="Name it after the game.")
    names = list(question.canonical_inputs())
    nodes = [vetting.from_file(text, "") for text in (str(question.roll), *question.names)]
    shapes = dict.fromkeys([*game.own.dice, *game.own.decks, *names], checks.PLAIN)
    for node in nodes:
        if parts := checks.check(node, shapes, queries.callees_of(game)).parts:
            advice = f"Ask about one of its parts, as in {node.span.written}.{next(iter(parts))}."
            raise ProbcalcError("this is no single figure.", node.span, advice=advice)
    return [subjects.expression(node, names, title=node.span.text) for node in nodes]

"""The odds of a roll whose inputs come from character sheets."""

from collections.abc import Sequence

from probcalc import usage
from probcalc.answers.odds import Odds
from probcalc.errors import ProbcalcError
from probcalc.game.characters import giving, reading
from probcalc.game.characters.giving import OWN, Cast, Filled
from probcalc.game.characters.sheet import Sheet
from probcalc.game.model import cases
from probcalc.game.model.game import Game
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.model.subjects import Chain, Mechanic, Query, Roll, Subject
from probcalc.questions import rolls
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question
from probcalc.records import replace


def cast_of(game: Game, question: Question) -> Cast:
    return {
        prefix: reading.load_for(game, question.source_of(sheet), house_rules=question.house_rules)
        for prefix, sheet in ((OWN, question.sheet), (FOE, question.foe))
        if sheet
    }


def odds(game: Game, question: Question) -> Odds:
    roll, query = rolls.query_of(game, question)
    cast, filled = filled_in(game, roll, question)
    return odds_for(game, roll, cast, filled=filled, query=query)


def odds_for(game: Game, roll: Roll | Chain, cast: Cast, *, filled: Sequence[Filled], query: Query) -> Odds:
    answer = odds_of_filled(game, roll, filled, query=query, labels=list(roll.labels))
    basis = replace(answer.basis, taken=_what_each_gave(answer, cast, filled), cast=_named(cast))
    held = {prefix + name for prefix, sheet in cast.items() for name in sheet.holds}
    return replace(answer, basis=replace(basis, lasting=tuple(name for name in filled[0].taken if name not in held)))


def filled_in(game: Game, roll: Mechanic, question: Question) -> tuple[Cast, list[Filled]]:
    cast = cast_of(game, question)
    if FOE in cast and not has_foe(roll):
        raise _no_foe(game, roll)
    axes = [
        giving.read_axis(roll, cast, name, given=given, owner=rolls.full_name(game, roll))
        for name, given in question.canonical_inputs().items()
    ]
    asked = cases.grid([*axes, *question.threshold_axes(), *cases.depth_axes(question.depth)])
    filled = giving.filled_in(roll, cast, asked)
    if not filled:
        raise ProbcalcError("the sheet has no entries to ask about.")
    return cast, filled


def odds_of_filled(
    game: Game, subject: Subject, filled: Sequence[Filled], *, query: Query, labels: Sequence[str]
) -> Odds:
    answer = Asker(game).odds(subject, [each.case for each in filled], query, labels)
    rows = (replace(row, taken=tuple(each.taken)) for row, each in zip(answer.rows, filled, strict=True))
    return replace(answer, rows=tuple(rows))


def has_foe(roll: Mechanic) -> bool:
    return any(name.startswith(FOE) for name in roll.inputs)


def _no_foe(game: Game, roll: Mechanic) -> ProbcalcError:
    advice = f"Leave out {usage.option('foe')}"
    if fight := next(filter(has_foe, game.rolls.values()), None):
        advice += f", or ask about {fight.name}"
    return ProbcalcError(f"{rolls.full_name(game, roll)} has no foe.", advice=f"{advice}.")


def _named(cast: Cast) -> str:
    links = {OWN: "for", FOE: "against"}
    return " ".join(f"{links[prefix]} {sheet.name}{_remark(sheet)}" for prefix, sheet in cast.items())


def _remark(sheet: Sheet) -> str:
    return " (house-ruled)" if sheet.broken else ""


def _what_each_gave(answer: Odds, cast: Cast, filled: Sequence[Filled]) -> tuple[str, ...]:
    givers = {name: prefix for each in filled for name, prefix in each.taken.items()}
    varying = answer.varying()

    def shown(name: str) -> str:
        return name if name in varying else f"{name}={answer.roll.spec(name).typed(answer.rows[0].settings[name])}"

    sentences = []
    for prefix, sheet in cast.items():
        gave = ", ".join(shown(name) for name, giver in givers.items() if giver == prefix)
        sentences.append(f"From {sheet.name}'s sheet{_remark(sheet)}: {gave or 'nothing'}.")
    return tuple(sentences)

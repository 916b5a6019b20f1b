"""A question about an encounter file, which holds one fight and so needs no roll to be named."""

from probcalc import usage
from probcalc.errors import ProbcalcError
from probcalc.game.file import loading
from probcalc.game.model.cases import Case
from probcalc.game.model.fights import BEST, ENCOUNTER, PARTY, TARGET, Encounter
from probcalc.questions.question import Question
from probcalc.records import replace


def is_about_one(question: Question) -> bool:
    return loading.encounter_in(question.subject, question.base) is not None


def with_its_roll(question: Question) -> Question:
    """What stands where a roll would is the first thing that is asked. Any other question stays as it is."""
    if question.roll == ENCOUNTER or not is_about_one(question):
        return question
    return replace(question, roll=ENCOUNTER, names=[*filter(None, [question.roll]), *question.names])


def refuse(question: Question, lacking: str, *, instead: str) -> None:
    """For a command that works on what only a game file can hold."""
    if is_about_one(question):
        odds = usage.command("odds", str(getattr(question.subject, "path", question.subject)))
        advice = f"For its odds, use {odds}. {instead}"
        raise ProbcalcError(f"this is an encounter, which has no {lacking}.", advice=advice)


def with_a_choice(encounter: Encounter, case: Case) -> Case:
    """If none of the party picks the best target, all of them do."""
    party = [encounter.inputs[each.input(TARGET)] for each in encounter.fighters if each.side == PARTY]
    if any(case.inputs.get(spec.name, spec.default) == BEST for spec in party):
        return case
    return case.overridden(*((spec, BEST) for spec in party))

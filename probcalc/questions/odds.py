"""`odds`: the chances of a game's roll or chain, or of expressions."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from probcalc import limits
from probcalc.answers.odds import Milestone, Odds, Reached
from probcalc.exact import markov
from probcalc.exact.weights import Weights, certain
from probcalc.game.model.game import Game
from probcalc.game.model.subjects import STEPS
from probcalc.game.rolls.rules import with_rules
from probcalc.questions import anydice, calls, characters, encounters, expressions, rolls, side_by_side
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question
from probcalc.records import replace

_QUICK_STEPS, _QUICK_WORK = 1_000, 1_500_000
_MILESTONES = (Fraction(1, 2), Fraction(9, 10))


def ask(question: Question) -> Odds:
    if expressions.is_program(question):
        return anydice.ask(question)
    question = encounters.with_its_roll(expressions.gathered(question))
    game = question.game_as_written()
    if game is None:
        return expressions.odds(expressions.read(question, question.expressions), question)
    question = calls.as_roll(game, question)
    readings = side_by_side.readings(game, question.rules)
    if readings.listed:
        return side_by_side.odds(game, readings, lambda variant: of_game(variant, question))
    return of_game(with_rules(game, question.rules), question)


def of_game(game: Game, question: Question) -> Odds:
    """The game has its rules changed already."""
    if calls.is_meant(question.roll):
        return expressions.odds(calls.expressions(game, question), question, game)
    if question.has_sheets:
        return characters.odds(game, question)
    roll, query = rolls.query_of(game, question)
    return Asker(game).odds(roll, rolls.cases_of(game, roll, question), query, list(roll.labels))


def with_milestones(answer: Odds) -> Odds:
    """For a chain, add when it has likely ended. That can cost more than the odds, and only a terminal shows it."""
    if answer.transitions is None or answer.name:
        return answer
    return replace(
        answer, milestones=_milestones(answer.transitions, surely_ends=isinstance(answer.get(STEPS), Fraction))
    )


def _milestones(transitions: markov.Transitions[int], *, surely_ends: bool) -> tuple[Milestone, ...]:
    """None are given for a chain that always takes the same number of steps."""
    ever = 1 if surely_ends else sum(markov.absorb(certain(0), transitions)[0].values())
    stop, left = limits.spent() + _QUICK_WORK, _still_running(transitions)
    found, steps, before, now = [], 0, Weights({0: 1}, 1), next(left)
    for share in _MILESTONES:
        if ever < share:
            found.append(Milestone(share, Reached.NEVER if ever else Reached.NO_END, steps))
            continue
        while not _has_ended(now, share) and steps < _QUICK_STEPS and limits.spent() < stop:
            steps, before, now = steps + 1, now, next(left)
        if not now.of and sum(before.of.values()) == before.total:
            return ()
        found.append(Milestone(share, Reached.BY if _has_ended(now, share) else Reached.LATER, steps))
    return tuple(found)


def _still_running(transitions: markov.Transitions[int]) -> Iterator[Weights[int]]:
    """The weight of each state that is no end, after 0, 1, 2, ... steps."""
    now = certain(0)
    while True:
        after = markov.advance(now, transitions)
        now = Weights({state: weight for state, weight in after.of.items() if state in transitions}, after.total)
        yield now


def _has_ended(running: Weights[int], share: Fraction) -> bool:
    return (running.total - sum(running.of.values())) * share.denominator >= share.numerator * running.total

"""`tune` with no roll: the rules under which a game's claims, and any other tests, all hold."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from probcalc import limits, usage
from probcalc.answers.check import Truth, Verdict
from probcalc.answers.tune import Tuned, TunedRow, UndecidedSetting, Why
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game.file.tables import typed_claim
from probcalc.game.model.game import Game
from probcalc.game.model.tables import Claim
from probcalc.phrases import one_line
from probcalc.questions import check, search_space, searching, targets
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question
from probcalc.questions.search_space import Position
from probcalc.records import record, replace

_WORK_PERCENT = 95
"""Of the budget, for the search and then for all else that its settings miss."""


@record(eq=False)
class _Tried:
    position: Position
    game: Game
    verdicts: dict[str, Verdict]


def ask(game: Game, question: Question) -> Tuned:
    """`game` has today's rules."""
    _check_no_roll_is_meant(game, question)
    claims, tests = game.chosen_claims(question.names), _tests(game, question.want)
    goals = {claim.name: claim for claim in (*claims, *tests)}
    if not goals:
        advice = f"Give a test as {usage.option('want', 'TEST')}, or name a roll and a result."
        raise ProbcalcError(f"{game.name} makes no claims.", advice=advice)
    varied = search_space.read(question, game, None)
    queue = sorted(goals.values(), key=lambda claim: (len(claim.open), bool(claim.ranges)))
    with limits.portion(searching.share(_WORK_PERCENT)):
        tried, effort = searching.search(varied, partial(_until_one_is_false, game, queue), keep=lambda _, each: each)
        meeting = [each for each in tried if all(verdict.holds for verdict in each.verdicts.values())]
        if not meeting:
            _check_the_rest(tried, queue)
    rows = {each: _row(each, question, goals) for each in tried}
    undecided = [UndecidedSetting(row.options, Why.UNDECIDED, _doubt(row)) for row in rows.values() if row.is_undecided]
    rules = [dial.name for dial in varied]
    return Tuned(
        game.name,
        varied,
        tuple(sorted((rows[each] for each in meeting or tried), key=lambda row: len(row.misses) + len(row.unchecked))),
        effort=replace(effort, unsettled=(*effort.unsettled, *undecided)),
        meeting=len(meeting),
        claims=tuple(claim.name for claim in claims),
        tests=tuple(test.name for test in tests),
        partly_checked=0 if meeting else sum(bool(row.unchecked) for row in rows.values()),
        changed={name: value for name, value in game.typed_changes().items() if name not in rules},
    )


def _check_no_roll_is_meant(game: Game, question: Question) -> None:
    asks = question.inputs or question.thresholds or question.given is not None or question.is_steered
    if asks or question.has_sheets or any(map(targets.is_figure, question.want)):
        advice = f"With no roll, {usage.option('want')} takes a test, such as 'chance(ROLL().RESULT) >= 60%'."
        raise ProbcalcError(f"name the roll and the result that this is for: {', '.join(game.rolls)}.", advice=advice)
    if question.depth is not None:
        advice = f"Leave out {usage.option('depth')}, or name a roll."
        raise ProbcalcError("dice in a claim always explode without limit.", advice=advice)


def _tests(game: Game, texts: Sequence[object]) -> list[Claim]:
    distinct = dict.fromkeys(one_line(str(text)) for text in texts)
    return [typed_claim(text, game, usage.option("want")) for text in distinct]


def _verdict(asker: Asker, claim: Claim) -> Verdict:
    verdict = check.verdict(asker, claim)
    limits.spend(1)  # a trial that runs out of budget says undecided, and this raises instead
    return verdict


def _until_one_is_false(game: Game, queue: list[Claim], position: Position) -> _Tried:
    """A claim that rules one setting out is likely to rule out the next, so it goes to the front of the queue."""
    asker, verdicts = Asker(position.applied(game)), {}
    for claim in queue:
        verdicts[claim.name] = _verdict(asker, claim)
        if verdicts[claim.name].verdict is Truth.FALSE:
            queue[:] = [claim, *(other for other in queue if other is not claim)]
            break
    return _Tried(position, asker.game, verdicts)


def _check_the_rest(tried: Sequence[_Tried], claims: Sequence[Claim]) -> None:
    """Find all that each setting misses, while the budget lasts."""
    with suppress(LimitError):
        for each in tried:
            asker = Asker(each.game)
            for claim in claims:
                if claim.name not in each.verdicts:
                    each.verdicts[claim.name] = _verdict(asker, claim)


def _row(tried: _Tried, question: Question, goals: Mapping[str, Claim]) -> TunedRow:
    verdicts = {name: tried.verdicts[name] for name in goals if name in tried.verdicts}
    truths = {verdict.verdict for verdict in verdicts.values()}
    return replace(
        search_space.row_for(tried.position, tried.game, question, meets=truths <= {Truth.TRUE, Truth.PROVED}),
        is_undecided=Truth.UNDECIDED in truths and Truth.FALSE not in truths,
        verdicts=verdicts,
        unchecked=tuple(name for name in goals if name not in verdicts),
    )


def _doubt(row: TunedRow) -> str:
    name = row.misses[0]
    return f"{name} is undecided: {row.verdicts[name].reason.splitlines()[0].rstrip('.')}."

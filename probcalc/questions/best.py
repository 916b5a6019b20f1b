"""`best`: the best play of a roll or a chain that holds choices, as a player could use it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from probcalc import usage
from probcalc.answers.best import Advice, Best, Guide, Plain, Situation
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Estimate, is_tied
from probcalc.exact.weights import Number
from probcalc.game import fights
from probcalc.game.chains import standing
from probcalc.game.chains.outcomes import NeverEnds
from probcalc.game.chains.solving import ChainSolver
from probcalc.game.mdp.actions import written
from probcalc.game.mdp.model import BEFORE_THE_START
from probcalc.game.mdp.observations import Seen
from probcalc.game.mdp.policy import Decision, Play
from probcalc.game.model.cases import Case
from probcalc.game.model.choices import BEST, PLAY, OfDice
from probcalc.game.model.fights import DOWN, LOST, ROUNDS_LEFT, TURN, Encounter
from probcalc.game.model.game import Game
from probcalc.game.model.subjects import Chain, Query, Roll
from probcalc.phrases import joined, quoted, suggestion
from probcalc.questions import characters, encounters, guides, rolls, situations
from probcalc.questions.asker import Asker
from probcalc.questions.question import Question
from probcalc.questions.wording import STEPS_LEFT, Wording, provisos_of
from probcalc.records import replace


def ask(question: Question) -> Best:
    question = encounters.with_its_roll(question)
    game = question.game_if_any()
    if game is None:
        raise ProbcalcError("name a game and a roll that holds choices, as in `pool session`.")
    if question.names:
        advice = f"To play for it, use {usage.option('maximize')} or {usage.option('minimize')}."
        raise ProbcalcError(f"best takes no question such as {quoted(question.names[0])}.", advice=advice)
    roll, query = rolls.query_of(game, question)
    if not roll.choices:
        raise _no_choices(game, roll)
    if isinstance(roll, Encounter):
        return _of_encounter(game, roll, query, question)
    return _of_mechanic(Asker(game), roll, query, question)


def _of_encounter(game: Game, encounter: Encounter, query: Query, question: Question) -> Best:
    """The inputs say which chain it is. The other names describe a state of that chain."""
    typed = question.canonical_inputs()
    described = {
        name: value for name, value in typed.items() if name in (TURN, ROUNDS_LEFT) or name.endswith((LOST, DOWN))
    }
    inputs = {name: value for name, value in typed.items() if name not in described}
    case = encounters.with_a_choice(encounter, _only_case(game, encounter, replace(question, inputs=inputs)))
    outer = Asker(game)
    odds = outer.odds(encounter, [case], replace(query, results=query.also), [])
    asker, chain, _ = outer.fight(encounter, case)
    if not chain.choices:
        raise ProbcalcError("nobody in the party attacks, so there is no target to choose.")
    of_chain = fights.compiling.translated(encounter, query)
    return replace(_of_mechanic(asker, chain, of_chain, replace(question, inputs=described)), odds=odds)


def _of_mechanic(asker: Asker, roll: Roll | Chain, query: Query, question: Question) -> Best:
    game = asker.game
    inputs = question.canonical_inputs()
    cards = [name for name in inputs if isinstance(roll, Chain) and roll.counts_cards(name)]
    describable = _describable(roll).union(cards) - roll.inputs.keys()
    described = {name: value for name, value in inputs.items() if name in describable}
    question = replace(question, inputs={name: value for name, value in inputs.items() if name not in described})
    case, query = _only_case(game, roll, question), replace(query, results=query.also)
    if STEPS_LEFT in described and case.within is None:
        raise ProbcalcError(f"{STEPS_LEFT} counts down from within.", advice="Give that too, as in within=10.")
    if isinstance(roll, Chain) and roll.lasting:
        roll = _solver(asker, roll, case).chain
        if unknown := [name for name in cards if name not in roll.start]:
            cause = f"no cards are counted as {quoted(unknown[0])}."
            raise ProbcalcError(cause, advice=suggestion(unknown[0], roll.start))
    decisions = list(_policy(asker, roll, case).decisions())
    if isinstance(roll, Chain) and (elsewhere := _from_elsewhere(asker, roll, case, described, decisions)):
        case, decisions = elsewhere, list(_policy(asker, roll, elsewhere).decisions())
    fitting = [decision for decision in decisions if situations.fits(roll, decision, described)]
    if described and not fitting:
        raise situations.never_met(roll, case, described, decisions)
    answer = _answer(asker, roll, case, query, decisions=decisions, fitting=fitting if described else None)
    return replace(
        answer, described={name: ",".join(situations.as_text(value)) or "none" for name, value in described.items()}
    )


def _from_elsewhere(
    asker: Asker, chain: Chain, case: Case, described: Mapping[str, object], decisions: Sequence[Decision]
) -> Case | None:
    """If no choice is made in the state that is described, the case that starts there. `odds` checks it alike."""
    state = {name: value for name, value in described.items() if name in chain.start}
    if not state or any(situations.has(situations.facts_of(chain, decision), state) for decision in decisions):
        return None
    specs = chain.settable()
    case = case.overridden(*((specs[name], specs[name].read(value)) for name, value in state.items()))
    with suppress(standing.Ambiguous):
        process = _solver(asker, chain, case).process
        assert process.start, "the case has a state"
        if all(ends := {process.end_of(each) for each in process.start.of}):
            cause = f"with {situations.stated(state)} it has already ended: {joined(sorted(map(str, ends)), 'or')}."
            raise ProbcalcError(cause, advice="Describe a situation before that.")
        return case
    return None


def _answer(
    asker: Asker,
    roll: Roll | Chain,
    case: Case,
    query: Query,
    *,
    decisions: Sequence[Decision],
    fitting: Sequence[Decision] | None,
) -> Best:
    """`fitting` are the decisions that the question describes, if it does."""
    assert roll.aim is not None
    (aim,) = query.results
    now = situations.at_hand(fitting, decisions[0].state) if fitting else []
    guided = [decision for decision in decisions if decision.is_met] if fitting is None else fitting
    policy = _policy(asker, roll, case)

    def guides_for(some: Sequence[Decision], *, is_whole: bool) -> dict[str, Guide]:
        known = [[_known(roll, each, policy) for each in some if each.choice.name == x.name] for x in roll.choices]
        return {
            x.name: guides.guide(roll, x, own, is_whole=is_whole)
            for x, own in zip(roll.choices, known, strict=True)
            if own
        }

    if now and all(each.state == now[0].state for each in guided):
        guided = [each for each in guided if not any(each.choice.name == other.choice.name for other in now)]
    found, first = guides_for(guided, is_whole=fitting is None), []
    if isinstance(roll, Chain) and fitting is None and any(guide.guidelines[1:] for guide in found.values()):
        first = _at_the_start(asker, roll, case, guided)
    opening = guides_for(first, is_whole=False) if first[1:] else {}
    advised = now or (first if len(first) == 1 else [])
    shared = _shared([situations.facts_of(roll, decision) for decision in advised])
    return Best(
        odds=asker.odds(roll, [case], query, list(roll.labels)),
        aim=aim,
        maximize=roll.aim.maximize,
        habit=_under_habit(asker.game, roll, case, query),
        verbs={each.name: each.options.verb for each in roll.choices if isinstance(each.options, OfDice)},
        guides=found,
        now=tuple(_situation(roll, decision) for decision in now),
        described={},
        policy=tuple(_situation(roll, decision) for decision in decisions),
        advice=tuple(_advice(roll, decision, shared) for decision in advised),
        setting=Wording(roll, situations.facts_of(roll, now[0])).situation(shared) if now else "",
        opening=opening if _lines(opening) < _lines(found) else {},
    )


def _lines(found: Mapping[str, Guide]) -> int:
    return sum(len(guide.guidelines) for guide in found.values())


def _at_the_start(asker: Asker, chain: Chain, case: Case, decisions: Sequence[Decision]) -> list[Decision]:
    (start,) = _solver(asker, chain, case).process.transitions(BEFORE_THE_START, [()])
    states = {state for to in start.of for state in (to.state, (*to.state, case.within))}
    return [decision for decision in decisions if decision.state in states]


def _shared(each: Sequence[Mapping[str, Seen]]) -> dict[str, Seen]:
    return {name: x for facts in each[:1] for name, x in facts.items() if all(own.get(name) == x for own in each)}


def _advice(roll: Roll | Chain, decision: Decision, shared: Mapping[str, Seen]) -> Advice:
    """Its sentence names only what sets it apart from the situations beside it, and no choice that they advise."""
    facts, made = situations.facts_of(roll, decision), dict(decision.moment.chosen)
    wording, situation = Wording(roll, facts), _situation(roll, decision)
    options = {_plain(label): wording.option(decision.choice, label) for label, _ in decision.worths}
    own = {name: seen for name, seen in facts.items() if name not in shared and name not in made}
    doing = f"then {options[situation.best]}" if made.keys() - shared.keys() else options[situation.best]
    return Advice(situation, " ".join(filter(None, wording.sentence(doing, provisos_of(own)))), options)


def _no_choices(game: Game, roll: Roll | Chain) -> ProbcalcError:
    others = [other.name for other in game.rolls.values() if other.choices]
    advice = f"Ask about {joined(others, 'or')}." if others else "Give it one with choose, in the game file."
    return ProbcalcError(f"{rolls.full_name(game, roll)} holds no choices.", advice=advice)


def _describable(roll: Roll | Chain) -> set[str]:
    names = {name for choice in roll.choices for name in (choice.name, *choice.sees)}
    return names | {*roll.start, STEPS_LEFT} if isinstance(roll, Chain) else names


def _only_case(game: Game, roll: Roll | Chain, question: Question) -> Case:
    if question.has_sheets:
        cases = [each.case for each in characters.filled_in(game, roll, question)[1]]
    else:
        cases = rolls.cases_of(game, roll, question)
    if len(cases) > 1:
        advice = f"Give each input one value. For a range of figures, use {usage.command('odds')}."
        raise ProbcalcError("a play is the best for one set of inputs at a time.", advice=advice)
    if roll.inputs.get(PLAY.name) == PLAY and cases[0].inputs.get(PLAY.name, BEST) != BEST:
        raise ProbcalcError("best always finds the best play.", advice=f"Leave out {PLAY.name}.")
    return cases[0]


def _policy(asker: Asker, roll: Roll | Chain, case: Case) -> Play:
    if isinstance(roll, Chain):
        return _solver(asker, roll, case).policy(case.within)
    return asker.game_binder(case.depth).with_best_policy(roll, roll.completed(case.inputs)).policy


def _solver(asker: Asker, chain: Chain, case: Case) -> ChainSolver:
    return asker.chains.solver(
        asker.game_binder(case.depth), chain.standing_at(case.state), chain.completed(case.inputs)
    )


def _under_habit(game: Game, roll: Roll | Chain, case: Case, query: Query) -> Fraction | Estimate | None:
    if not all(choice.habit or choice.fixed for choice in roll.choices):
        return None
    by_habit = replace(roll, choices=tuple(replace(each, fixed=each.fixed or each.habit) for each in roll.choices))
    with suppress(NeverEnds):
        (figure,) = Asker(game).row(by_habit, case, query).values()
        return None if isinstance(figure, float) else figure
    return None


def _known(roll: Roll | Chain, decision: Decision, policy: Play) -> guides.Known:
    """Where a play can stall, another option of the same worth may be no way to get it."""
    picked, best = decision.worths[decision.pick]
    equals = [picked] if policy.can_stall else [label for label, worth in decision.worths if is_tied(worth, best)]
    return guides.Known(situations.facts_of(roll, decision), [label for label, _ in decision.worths], equals)


def _situation(roll: Roll | Chain, decision: Decision) -> Situation:
    assert roll.aim is not None
    sign = roll.aim.sign
    return Situation(
        decision.choice.name,
        known={name: _plain(seen) for name, seen in situations.facts_of(roll, decision).items()},
        best=_plain(decision.worths[decision.pick][0]),
        worths={_plain(label): _signed(worth, sign) for label, worth in decision.worths},
    )


def _signed(worth: Fraction | Estimate | None, sign: int) -> Fraction | Estimate | None:
    if isinstance(worth, Estimate):
        return Estimate(sign * worth.value, worth.error)
    return None if worth is None else sign * worth


def _plain(seen: Seen) -> Plain:
    return seen if isinstance(seen, Number | str) else written(seen)

"""`diff`: a game against a variant, or one set of inputs, character or expression against another."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from probcalc import usage
from probcalc.answers.check import Truth, Verdict
from probcalc.answers.diff import Compared, Diff
from probcalc.answers.edits import Revision, Shift
from probcalc.answers.odds import Odds
from probcalc.answers.sheet import Card
from probcalc.engine.bind.vetting import Refused
from probcalc.errors import ProbcalcError
from probcalc.game.characters import reading
from probcalc.game.characters.giving import caption_name
from probcalc.game.file import loading
from probcalc.game.model import cases
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Setting
from probcalc.game.model.subjects import Chain
from probcalc.game.rolls.rules import with_rules
from probcalc.language.pasted import canonical
from probcalc.phrases import joined, quoted
from probcalc.questions import check, edits, encounters, expressions, odds, pairing, raising, sheet_diff, side_by_side
from probcalc.questions.effects import effects
from probcalc.questions.question import Question
from probcalc.questions.side_by_side import Readings
from probcalc.questions.table_diff import TableDiff
from probcalc.records import replace

Opening = Callable[[Diff], object]
"""Is told the title and the edits of a whole game's diff, before the long work starts."""

_SIDES = 2


def ask(question: Question, opening: Opening | None = None) -> Diff:
    question = encounters.with_its_roll(question)
    is_game = loading.is_game(question.subject)
    if is_game and reading.is_sheet(question.subject, question.base):
        return _of_characters(question, sheet_diff.cards(question), sheets=(question.subject, question.to))
    if question.to_inputs and not (is_game and question.roll is not None):
        advice = "Name them first. To compare dice, write out the second expression."
        raise ProbcalcError(f"{usage.option('to')} sets an input only after a game and a roll.", advice=advice)
    if not is_game:
        return _of_expressions(question)
    if question.to is None and not (question.rules or question.to_inputs):
        ways = f"{usage.rule('name', 'VALUE')}, or {usage.option('to', 'FILE')} for another game"
        raise ProbcalcError(f"say what changes: {ways}.", advice=f"After a roll, {usage.option('to')} sets inputs too.")
    old, new = replace(question, rules={}), _other_side(question)
    before, after = old.game_as_written(), new.game_as_written()
    assert before and after, "both are games"
    names = before.name if new.subject is old.subject else f"{before.name} → {after.name}"
    if question.roll is not None:
        return _of_roll(old, new, games=(before, after), names=names)
    if question.thresholds or question.distribution or question.given is not None or question.is_steered:
        raise ProbcalcError(f"name the roll that this asks about: {', '.join(before.rolls)}.")
    if question.foe or (question.sheet and question.inputs):
        raise ProbcalcError(f"name the roll to compare for this character: {', '.join(before.rolls)}.")
    if question.sheet:
        cards = sheet_diff.card_in(before, old.sheet, question), sheet_diff.card_in(after, new.sheet, question)
        return _of_characters(question, cards, sheets=(old.sheet, new.sheet))
    if side_by_side.readings(after, question.rules).listed:
        opening = None

    def compared(variant: Game) -> Diff:
        title = _title(names, _changed_rules(before, [variant]))
        return _of_whole_game(Diff(title, [], whole_game=True, revision=_edited(before, variant)), question, opening)

    return _for_each_reading(compared, question, games=(before, after), names=names)


def _other_side(question: Question) -> Question:
    changing = {canonical(name): value for name, value in question.to_inputs.items()}
    if changing:
        question = replace(question, inputs=question.canonical_inputs() | changing, to_inputs=changing)
    if question.to is None:
        return question
    if not loading.is_game(question.to):
        raise loading.no_game(question.to)
    if question.sheet and reading.is_sheet(question.to, question.base):
        return replace(question, sheet=question.to)
    return replace(question, subject=question.to)


def _title(names: str, changes: Iterable[str]) -> str:
    return ": ".join(filter(None, [names, ", ".join(changes)]))


def _changed_rules(before: Game, variants: Sequence[Game]) -> Iterator[str]:
    for name, rule in before.rules.items():
        values = {each.setting(name): each.rules[name] for each in variants if name in each.rules}
        if values.keys() - {before.setting(name)}:
            after = joined([spec.typed(value) for value, spec in values.items()], "or")
            yield f"{name} {rule.typed(before.setting(name))} → {after}"


def _variants(game: Game, readings: Readings) -> list[Game]:
    if not readings.listed:
        return [with_rules(game, readings.single)]
    return [side_by_side.changed(game, readings, rules) for rules in readings.combinations()]


def _of_roll(old: Question, new: Question, *, games: tuple[Game, Game], names: str) -> Diff:
    readings = side_by_side.readings(games[1], new.rules)
    variants = _variants(games[1], readings)
    changes = list(_changed_rules(games[0], variants))
    if relative := raising.reading_inputs(games, new):
        part, left_out = raising.of_question(odds.ask(old), new, games=games, readings=readings)
        changes = [*([f"{old.sheet} → {new.sheet}"] if new.sheet is not old.sheet else []), *changes]
        changes += [
            f"{name} → {relative[name]}" if name in relative else _changed_input(part, name) for name in new.to_inputs
        ]
        return Diff(_title(names, changes), [part], left_out=left_out)
    before, after = odds.ask(old), odds.ask(replace(new, rules={**readings.single, **readings.listed}))
    if not (readings.listed or new.to_inputs or new.sheet is not old.sheet):
        part, revision = pairing.in_order(before, after), None
        if all(before.roll.name in game.rolls for game in games) and not encounters.is_about_one(old):
            revision = _with_effects(_edited(games[0], variants[0]), old, rolls=[before.roll.name])
        return Diff(_title(names, changes), [part], revision=revision)
    part, sides = pairing.by_inputs(before, after, new.to_inputs), ("the side before", "the side after")
    if new.sheet is not old.sheet:
        sides = (str(old.sheet), str(new.sheet))
        changes.insert(0, " → ".join(sides))
    left_out = tuple(pairing.unpaired(part, sides))
    if not part.rows:
        raise ProbcalcError("the two sides share no inputs that can be compared.", advice=" ".join(left_out))
    changes += [_changed_input(part, name) for name in new.to_inputs]
    return Diff(_title(names, changes), [part], left_out=left_out)


def _changed_input(part: Compared, name: str) -> str:
    def values(side: Odds) -> str:
        caption = caption_name(side.roll, name)
        column = caption if caption in side.asked else name
        found = dict.fromkeys(row.settings[column] for row in side.rows if column in row.settings)
        unsaid = "as it starts" if isinstance(side.roll, Chain) and name in side.roll.start else "none"
        return joined([side.roll.spec(column).typed(value) for value in found], "or") or unsaid

    return f"{name} {values(part.before)} → {values(part.after)}"


def _for_each_reading(
    compare: Callable[[Game], Diff], question: Question, *, games: tuple[Game, Game], names: str
) -> Diff:
    readings = side_by_side.readings(games[1], question.rules)
    variants = _variants(games[1], readings)
    if not readings.listed:
        return compare(variants[0])
    each = []
    for variant in variants:
        answer = _under(
            compare(variant), {name: variant.setting(name) for name in (*readings.listed, *readings.single)}
        )
        as_now = {name: answer.ruled[name] for name in readings.listed if answer.title == names}
        unchanged = side_by_side.in_words(side_by_side.typed_rules(variant, as_now))
        each.append(replace(answer, title=f"{names}: {unchanged}, as now") if as_now else answer)
    return replace(
        each[0],
        title=_title(names, _changed_rules(games[0], variants)),
        parts=[part for answer in each for part in answer.parts],
        left_out=tuple(dict.fromkeys(text for answer in each for text in answer.left_out)),
        broken=tuple(verdict for answer in each for verdict in answer.broken),
        attributes=None if each[0].whole_game else {},
        each=tuple(each),
        ruled={},
        revision=None,
    )


def _under(answer: Diff, ruled: Mapping[str, Setting]) -> Diff:
    def marked(part: Compared) -> Compared:
        return replace(part, rows=[replace(row, after=replace(row.after, ruled=ruled)) for row in part.rows])

    return replace(answer, parts=list(map(marked, answer.parts)), ruled=ruled)


def _of_characters(question: Question, cards: tuple[Card, Card], *, sheets: tuple[object, object]) -> Diff:
    """The cards are under the rules as written. With no second sheet, the first stands on both sides."""
    before, after = cards
    first, second = sheets[0], sheets[1] or sheets[0]
    sides = (
        (str(first), str(second)) if first is not second and before.name == after.name else (before.name, after.name)
    )
    names = before.name if first is second else " → ".join(sides)
    if before.game.name != after.game.name:
        names += f" ({before.game.name} → {after.game.name})"

    def compared(variant: Game) -> Diff:
        card = sheet_diff.card_in(variant, second, question) if question.rules else after
        title = _title(names, _changed_rules(before.game, [variant]))
        revision = _edited(before.game, variant)
        answer = sheet_diff.compared(before, card, title=title, sides=sides)
        return replace(answer, revision=_with_effects(revision, question) if revision.edits else None)

    return _for_each_reading(compared, question, games=(before.game, after.game), names=names)


def _of_expressions(question: Question) -> Diff:
    if question.to is None and question.roll is not None and not question.rules:
        advice = f"To compare dice, give the second as {usage.option('to')}."
        raise ProbcalcError(f"there is no game {quoted(question.subject)}.", advice=advice)
    question.game_if_any()
    texts = question.expressions if question.to is None else [*question.expressions, question.to]
    if len(texts) != _SIDES or loading.is_game(question.to):
        raise ProbcalcError(f"compare one expression with another, as in {usage.command('diff', '2d6', to='d12')}.")
    both = expressions.read(question, texts)
    before, after = (expressions.odds([expression], question) for expression in both)
    return Diff(f"{before.title} → {after.title}", [pairing.in_order(before, after)])


def _edited(before: Game, after: Game) -> Revision:
    found = edits.between(before, after)
    sheets, fights = (bool(edits.reaching(part, found, after)) for part in ("sheet", "fights"))
    unread = edits.newly_unread(before, after)
    return Revision(before, after, found, unread=unread, reaches_sheets=sheets, reaches_fights=fights)


def _with_effects(revision: Revision, question: Question, rolls: Sequence[str] = ()) -> Revision:
    """Of the named rolls, or of all. With several depths, the effects are for dice that are not cut."""
    depths = [case.depth for case in cases.grid(cases.depth_axes(question.depth))]
    depth = depths[0] if len(depths) == 1 else None
    found = tuple(effects(revision.before, revision.after, rolls, depth=depth))
    revision = replace(revision, effects=found, depth=depth)
    if rolls or depth is not None:  # they say nothing of other rolls, nor of longer explosions
        return revision
    nothing_moves = all(effect.verdict is Shift.SAME for effect in found)
    return replace(revision, edits=edits.with_idle_marked(revision.edits, revision.after, nothing_moves=nothing_moves))


def _of_whole_game(answer: Diff, question: Question, opening: Opening | None) -> Diff:
    """Fill in an answer that has only its title and its edits."""
    assert answer.revision, "it has its edits"
    before, after = answer.revision.before, answer.revision.after
    tables = TableDiff(answer.revision, question)
    if opening:
        opening(answer)
    revision = _with_effects(answer.revision, question)
    tables.work_out(revision)
    lost = [text for text in after.losses() if text not in before.losses()]
    are_related = before.rolls.keys() & after.rolls.keys() or before.claims.keys() & after.claims.keys()
    return replace(
        answer,
        parts=tables.parts,
        left_out=(*tables.left_out, *lost),
        revision=replace(revision, unshown=tables.unshown(revision)),
        broken=tuple(_broken(before, after)) if are_related else (),
        claims_checked=len(before.claims) if are_related else 0,
    )


def _broken(before: Game, after: Game) -> Iterator[Verdict]:
    """The claims that held, and do not now."""
    names = [name for name, claim in before.claims.items() if not isinstance(claim, Refused)]
    reasons = dict.fromkeys(
        (name for name in names if name not in after.claims), f"{after.name} does not make this claim"
    )
    reasons |= {name: claim.cause for name, claim in after.claims.items() if isinstance(claim, Refused)}
    now = check.verdicts(after, [name for name in names if name not in reasons])
    failing = [name for name in names if name in reasons or not now[name].holds]
    for name, was in check.verdicts(before, failing).items():
        if was.holds:
            yield replace(was, verdict=Truth.UNDECIDED, reason=reasons[name]) if name in reasons else now[name]

"""Functions that give dice: drawing cards, joining pools, rolling again, thinning out and repeating."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from probcalc.engine.bind import like_dice, per_die, repeating, rolling, staging, traps, word_faces
from probcalc.engine.bind.binder import Binder, StillOpen
from probcalc.engine.bind.functions.builtin import (
    ANY_NUMBER,
    EACH,
    FIRST,
    SECOND,
    Builtin,
    entry_scopes,
    of_pools,
    on_pools,
    thinning,
)
from probcalc.engine.bind.one_name import is_name
from probcalc.engine.bind.scope import NamesRead, Scope
from probcalc.engine.bind.values import (
    Deck,
    Entries,
    LastingDeck,
    Single,
    Taken,
    Value,
    rewritten,
    sources_in,
    watched,
)
from probcalc.engine.terms import pools, sums
from probcalc.engine.terms.dice import Die, is_of_kind
from probcalc.engine.terms.operations import Cancelled, Counting, Distinct, MatchingSets, Selection, Thinning, Without
from probcalc.engine.terms.pools import EMPTY, Batch, Cards, DiceSource, KnownDice, Pool, TooFewCards
from probcalc.engine.terms.stages import Explode, Filter, Reroll, Stage
from probcalc.engine.terms.term import CHANCE, Operand, Term, sources_of
from probcalc.errors import ProbcalcError, Span
from probcalc.exact.weights import Number
from probcalc.language import tree
from probcalc.language.tree import Call, Faces, Group, Name, Node
from probcalc.phrases import counted
from probcalc.records import replace


def _draw(scope: Scope, call: Call) -> Value:
    binder = scope.binder
    amount, source = call.arguments
    count = scope.number(amount)

    def from_deck(deck: Single) -> Value:
        cards = cards_of(deck, source.span)
        is_own = isinstance(source, Faces | Group)

        def so_many(number: int) -> Pool:
            if is_own and number == 1:
                return rolling.batch(binder, cards, 1)
            shuffle = binder.shuffle_of(deck)
            drawn = binder.drawn[shuffle] = binder.drawn.get(shuffle, 0) + number
            if isinstance(deck, LastingDeck) and number:
                gone = _gone_from(binder, deck)
                if number > (left := cards.sides - len(gone)):
                    cause = f"this takes {counted(number, 'card')} from a deck that has {left:,} left."
                    raise TooFewCards(cause, call.span, advice="")
                hand = Cards(shuffle, cards, number, serial=binder.new_stage(), gone=gone)
                binder.failures[1, Taken(deck, hand, call.span)] = None
                return hand
            if drawn > cards.sides:
                taken = counted(number, "card") if drawn == number else f"{drawn:,} cards, with the other draws,"
                raise ProbcalcError(f"this takes {taken} from a deck of {cards.sides:,}. Draw fewer.", call.span)
            gone = deck.gone if isinstance(deck, Deck) else ()
            return Cards(shuffle, cards, number, serial=binder.new_stage(), gone=gone) if number else EMPTY

        return binder.each_whole(count, amount.span, 0, so_many)

    return binder.each_case(scope.value(source), from_deck)


def _gone_from(binder: Binder, deck: LastingDeck) -> tuple[Number, ...]:
    gone: list[Number] = []
    for kind, count in zip(deck.kinds, deck.left, strict=True):
        known = (binder.settled or {}).get(count, count) if isinstance(count, Term) else count
        if isinstance(known, Term):
            raise StillOpen(known)
        gone += kind[int(known) :]
    return tuple(gone)


def _left(scope: Scope, call: Call) -> Value:
    (source,) = call.arguments

    def size(deck: Single) -> Operand:
        return sums.add(deck.left) if isinstance(deck, LastingDeck) else cards_of(deck, source.span).sides

    return scope.binder.each_case(scope.value(source), size)


def cards_of(deck: Value, span: Span) -> Die:
    if isinstance(deck, Deck):
        return deck.cards
    if isinstance(deck, KnownDice) and deck.whole:
        return Die.with_faces([int(rolled.value) for rolled in deck.dice])
    if isinstance(deck, Batch) and deck.source.number == 1 and not deck.stages and deck.source.die.sides:
        return deck.source.die
    raise ProbcalcError("expected a deck, written like the faces of a die, as in draw(5, {1..13:4}).", span)


def _pool(scope: Scope, call: Call) -> Value:
    def joined(found: Sequence[Pool]) -> Pool:
        sources = [set(_sources_of_dice(pool)) for pool in found]
        if sum(map(len, sources)) > len(set().union(*sources)):
            raise ProbcalcError("the same dice stand in this pool twice. A name is rolled only once.", call.span)
        return pools.joined(found)

    return on_pools(scope, call, joined, totals=True)


def _sources_of_dice(pool: Pool) -> Iterator[DiceSource | Cards]:
    """The sources of the dice that may lie in the pool, and not of those that only decide which do."""
    if isinstance(pool, Batch):
        yield pool.source
    elif isinstance(pool, Cards):
        yield pool
    elif isinstance(pool, Thinning):
        yield from _sources_of_dice(pool.inputs[0])
    elif not isinstance(pool, Counting):
        for inner in pool.inputs:
            yield from _sources_of_dice(inner)


def _gather(scope: Scope, call: Call) -> Value:
    listed, each = call.arguments
    entries = scope.value(listed)
    if not isinstance(entries, Entries):
        raise ProbcalcError("expected a list from a sheet. To join dice, use pool(a, b).", listed.span)
    values = [inner.value(each) for inner in entry_scopes(scope, entries)]
    found = [value for value in values if isinstance(value, Pool)]
    if len(found) < len(values):
        raise ProbcalcError("expected dice from each entry.", each.span)
    return pools.joined(found)


def _staged(scope: Scope, call: Call, stage: Callable[[Operand], Stage], pool: Pool) -> Value:
    """The pool, with a stage for the dice that meet the test in the call's second argument."""

    def with_test(test: Operand) -> Pool:
        return staging.staged(scope.binder, pool, stage(test), call.span)

    return per_die.about_each(scope, call.arguments[1], pool, with_test, is_test=True)


def _with_option(scope: Scope, call: Call, option: str, use: Callable[[Pool, int | None], Value]) -> Value:
    """Call `use` on the dice of the first argument, and the whole number that is given by name, if one is."""
    dice, given = call.arguments[0], dict(call.named).get(option)

    def of(pool: Pool) -> Value:
        if given is None:
            return use(pool, None)
        return scope.binder.each_whole(scope.value(given), given.span, 0, partial(use, pool))

    return scope.binder.each_pool(scope.value(dice), dice.span, of)


def _explode(scope: Scope, call: Call) -> Value:
    def capped(pool: Pool, cap: int | None) -> Value:
        if len(call.arguments) == 1:
            return staging.staged(scope.binder, pool, Explode(None, cap, compound=True), call.span)
        return _staged(scope, call, partial(Explode, cap=cap, compound=True), pool)

    return _with_option(scope, call, "cap", capped)


def _only(scope: Scope, call: Call) -> Value:
    dice = call.arguments[0]
    return scope.binder.each_pool(scope.value(dice), dice.span, partial(_staged, scope, call, Filter))


def _mark(scope: Scope, call: Call) -> Value:
    """Make dice a kind of their own. One roll cannot be of two kinds, so they must be rolled here."""
    (node,), names = call.arguments, NamesRead(repeats=False)

    def with_mark(part: Pool) -> Pool:
        if part.inputs or part == EMPTY:
            return part
        if not isinstance(part, Batch):
            raise ProbcalcError("only dice can be marked.", node.span, advice="Write them out, as in mark(d6).")
        for name, sources in [*names.bare.items(), *((name, names.shared) for name in tree.names_in([node]))]:
            if sources & part.bit:
                advice = f"Mark its dice where they are written, or roll new ones with mark(fresh({name}))."
                raise ProbcalcError(f"'{name}' is rolled already.", node.span, advice=advice)
        return replace(part, source=replace(part.source, die=part.source.die.with_mark()))

    value = scope.noting(names).value(node)
    return scope.binder.each_pool(value, node.span, lambda pool: pools.changed(pool, with_mark))


def _marked(scope: Scope, call: Call) -> Value:
    def among(found: Sequence[Pool]) -> Pool:
        (pool,) = found
        if kinds := sorted(die for die in pool.kinds if die.marked):
            return staging.staged(scope.binder, pool, Filter(sums.add(list(map(is_of_kind, kinds)))), call.span)
        if not all(die.sides for die in pool.kinds):
            raise ProbcalcError("totals keep no marks.", call.span, advice="Join dice as in pool(3d6, mark(d6)).")
        return EMPTY

    return on_pools(scope, call, among)


def _reroll(scope: Scope, call: Call) -> Value:
    rerolled = partial(_staged, scope, call, partial(Reroll, once=True))

    def among(pool: Pool, lowest: int | None) -> Value:
        if lowest is None:
            return rerolled(pool)
        numbers = word_faces.check_numbers(pool, call.span)
        return staging.at_one_end(scope.binder, numbers, Selection(lowest, highest=False), rerolled, call.span)

    return _with_option(scope, call, "lowest", among)


def _repeat(scope: Scope, call: Call) -> Value:
    binder = scope.binder
    times, node = call.arguments
    count = scope.number(times)
    if count == 0:
        return pools.EMPTY
    names = NamesRead(repeats=True)
    inner = scope.noting(names)
    value = _anew(inner, node) if is_name(node) else inner.value(node)
    x, words = binder.coded(value, node.span)
    traps.check_decks(scope, names.values, x, node.span, shared=names.shared)
    for name, sources in names.bare.items():
        if sources & sources_of(x) & CHANCE:
            where = next(part.span for part in tree.walk(node) if isinstance(part, Name) and part.name == name)
            raise ProbcalcError(
                f"'{name}' holds a roll. Type fresh({name}) to roll it anew each time, "
                f"or same({name}) to use its one roll every time.",
                where,
            )
    return repeating.Repeater(binder, call.span, words).rolls(count, x, names.shared & CHANCE)


def _named(scope: Scope, node: Node) -> Value:
    """The value of a name, of which no repeat around it takes note."""
    if not is_name(node):
        raise ProbcalcError("expected a name. Dice that are written out are rolled anew each time already.", node.span)
    unnoted = scope.inner({})
    unnoted.notes = ()
    return unnoted.value(node)


def _anew(scope: Scope, node: Node) -> Value:
    if not is_name(node) and like_dice.written(node, scope.is_roll):
        return _written_anew(scope, node)
    value = _named(scope, node)
    if isinstance(value, Deck):
        return Deck(value.cards)
    if isinstance(value, KnownDice):
        return replace(value)
    copier = repeating.Copier(scope.binder)
    return rewritten(value, copier.number, copier.pool)


def _written_anew(scope: Scope, node: Node) -> Value:
    """Dice that are written out are a new roll already. A named roll among them could be meant either way."""
    value = scope.value(node)
    rolls = [roll for nodes in like_dice.written(node, scope.is_roll).values() for roll in nodes]
    for name in sorted(tree.names_in([node]) - tree.names_in(rolls)):
        if sources_in(scope.read.get(name, 0)) & CHANCE:
            advice = f"Put fresh around the dice alone, and write fresh({name}) if that is rolled again too."
            raise ProbcalcError(f"'{name}' holds a roll of its own.", node.span, advice=advice)
    return value


def _same(scope: Scope, call: Call) -> Value:
    def note(sources: int) -> None:
        for names in scope.notes:
            names.shared |= sources

    value = _named(scope, call.arguments[0])
    if isinstance(value, Deck):
        raise ProbcalcError("repeats cannot share a deck.", call.span, advice="Draw all the cards at once.")
    return watched(value, note)


FUNCTIONS = {
    "draw": Builtin(_draw, "draw(5, {1..13:4})", least=2, most=2, faces_of=SECOND),
    "left": Builtin(_left, "left(cards)"),
    "pool": Builtin(_pool, "pool(d6, d8)", least=0, most=ANY_NUMBER, faces_of=EACH),
    "gather": Builtin(_gather, "gather(gear, dice)", least=2, most=2, per_die=True),
    "explode": Builtin(_explode, "explode(dice, face >= 9, cap=2)", most=2, options=("cap",), per_die=True),
    "reroll": Builtin(_reroll, "reroll(dice, face < 3, lowest=1)", least=2, most=2, options=("lowest",), per_die=True),
    "only": Builtin(_only, "only(dice, value >= 7)", least=2, most=2, per_die=True, faces_of=FIRST),
    "mark": Builtin(_mark, "pool(3d6, mark(d6))", faces_of=FIRST),
    "marked": Builtin(_marked, "marked(pool(3d6, mark(d6))kh2)", faces_of=FIRST),
    "distinct": thinning(lambda found: Distinct(found[0]).folded(), "distinct(8d10)"),
    "sets": of_pools(lambda found: MatchingSets(found[0]).folded(), "sets(5d6)"),
    "cancel": thinning(lambda found: Cancelled(found[0], found[1]).folded(), "cancel(4d6, 3d6)", count=2),
    "without": thinning(lambda found: Without(found[0], found[1]).folded(), "without(5d6, 2d6)", count=2),
    "repeat": Builtin(_repeat, "repeat(6, 4d6kh3)", least=2, most=2, faces_of=SECOND),
    "fresh": Builtin(lambda scope, call: _anew(scope, call.arguments[0]), "fresh(hit)"),
    "same": Builtin(_same, "same(hit)"),
}

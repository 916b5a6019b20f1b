"""The decks of a chain. One that lasts becomes ordinary state: how many cards of each kind are left."""

from collections.abc import Sequence
from functools import partial

from probcalc.engine.bind.functions.making_pools import cards_of
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Caution, LastingDeck, Taken, Value
from probcalc.engine.terms import branches, comparisons, dice, reads, sums
from probcalc.engine.terms.pools import TooFewCards
from probcalc.engine.terms.term import Operand
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number
from probcalc.game.chains.card_kinds import called_by, expressions_of, kinds_in
from probcalc.game.mdp.visibility import fixed_decks
from probcalc.game.model.subjects import Chain, Roll
from probcalc.game.rolls.binding import GameBinder, Given
from probcalc.language import tree
from probcalc.language.tree import Call, Dotted, Literal, Name, Node
from probcalc.records import replace

RESHUFFLED = Caution("The cards go back into their deck after each step.")
_MOST_NAMED = 3


class Decks:
    """Its `chain` has more names at the end of its state, such as `bag.red`."""

    def __init__(self, game: GameBinder, chain: Chain, inputs: Given) -> None:
        self.game = game
        self.own_state = [name for name in chain.start if not chain.counts_cards(name)]
        self.full: dict[str, LastingDeck] = {}
        self._named = fixed_decks(chain.lets, changing=[*chain.start, *(choice.name for choice in chain.choices)])
        start, scope = dict(chain.start), game.scope(game.binder(), inputs, chain.lets)
        for name in chain.lasting:
            span = chain.reshuffle[name].span
            cards = cards_of(scope.name(name), span)
            scope.binder.raise_failures()
            kinds = kinds_in(game, chain, inputs, deck=name, cards=cards)
            alike = tuple([kind[:1] * len(kind) for kind in kinds])  # fewer different cards are quicker to deal
            plain = dice.Die(cards.sides, tuple(sorted(card for kind in alike for card in kind)), cards.words)
            self.full[name] = LastingDeck(plain, kinds=alike, left=tuple(map(len, kinds)))
            start |= {f"{name}.{_name_of(kind, cards)}": Literal(span, len(kind)) for kind in kinds}
            if self._draws(chain.reshuffle[name]):
                raise ProbcalcError("this test cannot draw cards itself.", span, advice="Give the draw a let.")
        if len({id(scope.name(name)) for name in self.full}) < len(self.full):
            raise ProbcalcError("two of these names are one deck.", advice="Reshuffle it by one.", place=chain.place)
        self.chain = replace(chain, start=start) if self.full else chain
        self._lets = [name for name, node in chain.lets.items() if self.full and self._draws(node)]
        self._totals = [name for name, node in chain.totals.items() if self.full and self._draws(node)]
        self._called, self._always_drawn = self._in_called_rolls() if self.full else (set(), set())

    @property
    def last(self) -> list[Node]:
        """What the end of a step works out for the sake of its decks."""
        return [*self.chain.reshuffle.values(), *(self.chain.lets[name] for name in self._lets)]

    def is_read_by(self, roll: Roll) -> bool:
        return roll.name in self._called

    def start(self, scope: Scope) -> list[Operand]:
        """The whole state at the start, which may draw cards too."""
        self.lay_out(scope, [*(0 for _ in self.own_state), *(x for deck in self.full.values() for x in deck.left)])
        values = [scope.number(self.chain.start[name]) for name in self.own_state]
        self._check_all_are_said(scope)
        return [*values, *(count for counts in self._left_after_the_draws(scope).values() for count in counts)]

    def lay_out(self, scope: Scope, state: Sequence[Operand]) -> None:
        """Give the scope, and all that it calls, the decks as they stand in this state."""
        scope.binder.always_drawn = self._always_drawn
        place = len(self.own_state)
        for name, full in self.full.items():
            deck = LastingDeck(full.cards, kinds=full.kinds, left=tuple(state[place : place + len(full.kinds)]))
            place += len(full.kinds)
            if name in self.chain.lets:
                scope.named[name] = partial(_as_it_is, deck)
            else:
                scope.binder.decks[name] = deck

    def after_the_step(self, scope: Scope, wanted: Sequence[str]) -> list[Operand]:
        """The cards of each kind that the next step finds. A let or a total draws whether or not it is `wanted`."""
        for name in self._lets:
            scope.lookup(name)
        for name in self._totals:
            if name not in wanted:
                scope.value(self.chain.totals[name])
        left = self._left_after_the_draws(scope)
        now = {name: replace(self.full[name], left=tuple(counts)) for name, counts in left.items()}
        found: list[Operand] = []
        for name, counts in left.items():
            goes_back = scope.inner(now).truth(self.chain.reshuffle[name])
            found += map(partial(branches.when, goes_back), self.full[name].left, counts)
        self._check_all_are_said(scope)
        return found

    def _left_after_the_draws(self, scope: Scope) -> dict[str, list[Operand]]:
        draws: dict[Taken, list[Operand]] = {}
        for when, taken in scope.binder.failures:
            if isinstance(taken, Taken):
                draws.setdefault(taken, []).append(when)
        left = {}
        for name in self.full:
            deck = scope.name(name)
            assert isinstance(deck, LastingDeck), "it has been laid out"
            made_when = {taken: branches.either(ways) for taken, ways in draws.items() if taken.deck is deck}
            own = [(made, taken.cards) for taken, made in made_when.items()]
            if len(own) > 1:
                in_all = sums.add([branches.when(made, hand.number, 0) for made, hand in own])
                held = deck.cards.sides - len(own[0][1].gone)
                cause = f"with the other draws of its step, this takes more cards than the {held:,} left."
                error = partial(TooFewCards, cause, list(made_when)[-1].span, advice="")
                scope.binder.fail_if(comparisons.at_least(in_all, held + 1), error)
            tests = [comparisons.equals(dice.VALUE, kind[0]) for kind in deck.kinds]
            left[name] = [
                sums.subtract(count, sums.add([branches.when(made, reads.total(hand, test), 0) for made, hand in own]))
                for count, test in zip(deck.left, tests, strict=True)
            ]
        return left

    def _check_all_are_said(self, scope: Scope) -> None:
        binder, chain = scope.binder, self.chain
        lets = {name: scope.done[name][0] for name in self._named if name in scope.done}
        shuffles = {name: binder.shuffle_so_far(deck) for name, deck in [*binder.decks.items(), *lets.items()]}
        said = {shuffle for name, shuffle in shuffles.items() if name in chain.reshuffle}
        for name, shuffle in shuffles.items():
            if shuffle and shuffle not in said:
                lines = (
                    f'    reshuffle.{name} = "never"   # what is drawn stays out\n'
                    f'    reshuffle.{name} = "always"  # every step starts from the full deck\n'
                    f'    reshuffle.{name} = "TEST"    # all the cards go back after a step in which the test holds'
                )
                cause = f"{chain.name} draws from {name}, and does not say when the cards go back."
                raise ProbcalcError(cause, advice=f"Add one of these lines:\n{lines}", place=chain.place)
        if binder.drawn.keys() - said:
            binder.note(RESHUFFLED)

    def _parts(self, nodes: Sequence[Node]) -> list[Node]:
        """Every part of these expressions, and of all that they call."""
        bodies = list(nodes)
        for called in called_by(self.game, nodes).values():
            bodies += [*called.lets.values(), *expressions_of(called)] if isinstance(called, Roll) else [called]
        return [part for body in bodies for part in tree.walk(body)]

    def _draws(self, node: Node) -> bool:
        calls = [part for part in self._parts([node]) if isinstance(part, Call)]
        return any(call.name == "draw" and not self.game.function(call) for call in calls)

    def _in_called_rolls(self) -> tuple[set[str], set[int]]:
        """The rolls that read a deck, and the identities of their lets that draw, and of such results as are read."""
        nodes = [*expressions_of(self.chain), *self.chain.lets.values()]
        read = {part.name for part in self._parts(nodes) if isinstance(part, Dotted)}
        names, drawing = set(), set()
        for roll in called_by(self.game, nodes).values():
            if isinstance(roll, Roll):
                parts = self._parts([*roll.lets.values(), *expressions_of(roll)])
                if any(isinstance(part, Name) and part.name in self.game.game.own.decks for part in parts):
                    names.add(roll.name)
                made = [*roll.lets.values(), *(node for name, node in roll.definitions.items() if name in read)]
                drawing |= {id(node) for node in made if self._draws(node)}
        return names, drawing


def _as_it_is(deck: Value) -> Value:
    return deck


def _name_of(kind: Sequence[Number], cards: dice.Die) -> str:
    words = {dice.code_of(word): word for word in cards.words}
    faces = [words.get(face, str(face)) for face in dict.fromkeys(kind)]
    return "/".join(faces if len(faces) <= _MOST_NAMED else [*faces[:2], "...", faces[-1]])

"""One making of a roll: what it requires and assumes, and each of its results as a term."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from probcalc.engine.bind.binder import StillOpen
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Assumed, Value
from probcalc.engine.terms import branches, comparisons, lookups, sums
from probcalc.engine.terms.term import OPEN, Operand, Term, sources_of
from probcalc.errors import Forbidden, ProbcalcError
from probcalc.game.model.subjects import LOOKUP, Mechanic, Requirement, ResultKind, Roll
from probcalc.language import tree
from probcalc.language.tree import Literal, Node

_MANY_BANDS, _MOST_LEFT_OPEN = 16, 150
"""Taking bands one by one is quadratic, but suits formulas and choices. Many are told apart by their places."""
_PLACE = "place"


class RollResults:
    """Each result is worked out when it is first read, and is then the same dice each time."""

    def __init__(self, roll: Roll, scope: Scope) -> None:
        self.roll = roll
        self.scope = scope
        self._bands = roll.bands
        self._places = {band: place for place, band in enumerate(self._bands)}
        self._is_by_place = self._goes_by_place()
        tests = (
            {_PLACE: self._place} if self._is_by_place else {band: partial(self._test, band) for band in self._bands}
        )
        self._tests = Scope(scope.binder, named=tests)
        """What each band's own expression says, or else the place of the first that holds."""
        self._results = Scope(scope.binder, named={name: self._work(name) for name in (*roll.labels, *roll.results)})
        for name in roll.results:
            scope.named.setdefault(name, partial(self.value, name))

    def check(self) -> None:
        """Check what the roll requires, and that some band holds, and note what it assumes."""
        heed(self.roll, [self.scope, self._tests, self._results])
        if may_fit_no_band(self.roll):
            self.scope.binder.fail_if(self._only(None), self._no_band)
        if always_drawn := self.scope.binder.always_drawn:
            for nodes, read in ((self.roll.lets, self.scope.lookup), (self.roll.definitions, self.value)):
                for name in [name for name, node in nodes.items() if id(node) in always_drawn]:
                    read(name)

    def value(self, name: str) -> Value:
        """A result or a label."""
        return self._results.lookup(name)

    def number(self, result: str) -> Operand:
        return self._number(self._results, result)

    def _number(self, among: Scope, result: str) -> Operand:
        return self.scope.binder.number(among.lookup(result), self.roll.definitions[result].span)

    def _work(self, name: str) -> Callable[[], Value]:
        match self.roll.results.get(name):
            case ResultKind.BAND:
                return partial(self._only, name)
            case ResultKind.FLAG:
                return partial(self.scope.truth, self.roll.definitions[name])
            case ResultKind.MEAN:
                return partial(self.scope.number, self.roll.definitions[name])
        return partial(self.scope.value, self.roll.labels[name])

    def _goes_by_place(self) -> bool:
        roll, count = self.roll, len(self._bands)
        if count < _MANY_BANDS:
            return False
        if count <= _MOST_LEFT_OPEN and (roll.choices or any(sources_of(x) & OPEN for x in self.scope.known.values())):
            return False
        written = [] if roll.ranges else [roll.definitions[band] for band in self._bands]
        others = tree.names_in([*written, *roll.lets.values()]) - {*roll.inputs, *roll.lets}
        return others.isdisjoint(roll.results)  # no band can then be needed to tell which band holds

    def _place(self) -> Operand:
        """The place of the band that holds, or the number of bands if none does."""
        if self.roll.ranges:
            ranges = [(low, high, self._places[name]) for name, own in self.roll.ranges.items() for low, high in own]
            total = self.scope.binder.number(self.scope.name(LOOKUP), self.roll.lets[LOOKUP].span)
            place = lookups.looked_up(total, lookups.RangeTable(ranges, len(self._bands)))
        else:
            tests: list[Operand] = []
            while len(tests) < len(self._bands) and tests[-1:] != [1]:
                tests.append(self._test_after(tests, self._bands[len(tests)]))
            place = lookups.first_to_hold(tests)
        if sources_of(place) & OPEN:
            raise StillOpen(place)
        return place

    def _before(self, band: str | None) -> list[Operand]:
        earlier = self._bands if band is None else self._bands[: self._places[band]]
        return [self._number(self._tests, name) for name in earlier]

    def _test(self, band: str) -> Operand:
        earlier = self._before(band)
        return 0 if 1 in earlier else self._test_after(earlier, band)

    def _test_after(self, earlier: Sequence[Operand], band: str) -> Operand:
        """A band's own test. It is read, and can be an error, only where no earlier band holds."""
        reached = partial(_none_but, earlier, 1)
        return self.scope.binder.guarded(reached, partial(self.scope.truth, self.roll.definitions[band])) or 0

    def _only(self, band: str | None) -> Operand:
        """Whether this band is the first whose test holds. For None, whether no test does."""
        if self._is_by_place:
            place = self._tests.lookup(_PLACE)
            assert isinstance(place, Operand)
            return comparisons.equals(place, len(self._bands) if band is None else self._places[band])
        earlier = self._before(band)
        return _none_but(earlier, 1 if band is None else self._number(self._tests, band))

    def _no_band(self) -> ProbcalcError:
        if self.roll.gaps:
            advice = f"It has none for {self.roll.gaps}."
            return ProbcalcError("some rolls fit no entry of this table.", advice=advice, place=self.roll.place)
        advice = 'Make the last band "true", to take all the rest.'
        return ProbcalcError("some rolls fit no band.", self.roll.definitions[self._bands[-1]].span, advice=advice)


def _none_but(earlier: Sequence[Operand], test: Operand) -> Operand:
    return branches.extreme([*map(sums.opposite, earlier), test], highest=False)


def may_fit_no_band(roll: Roll) -> bool:
    if not (bands := roll.bands):
        return False
    last = roll.definitions[bands[-1]]
    return not (isinstance(last, Literal) and last.value is True)


def heed(mechanic: Mechanic, scopes: Sequence[Scope]) -> None:
    """Check its requirements and note its assumptions. They are read in the first of the scopes."""
    require(mechanic.requires, mechanic.name, scopes)
    for assumption in mechanic.assumes:
        if assumption.when is None or _aside(assumption.when, scopes) != 0:
            scopes[0].binder.note(Assumed(assumption.text, mechanic.key_of(assumption), assumption.short))


def require(requirements: Iterable[Requirement], owner: str, scopes: Sequence[Scope]) -> None:
    for requirement in requirements:
        broken = sums.opposite(_aside(requirement.test, scopes))
        scopes[0].binder.fail_if(broken, partial(Forbidden, f"{owner}: {requirement.text}"))


def _aside(condition: Node, scopes: Sequence[Scope]) -> Operand:
    """A condition that is no part of the answer, so the rules that it reads are not named there.

    What it has worked out is forgotten with them, so that a result which needs the same rules notes them again.
    """
    binder = scopes[0].binder
    noted, worked_out = dict(binder.noted), [dict(scope.done) for scope in scopes]
    holds = scopes[0].truth(condition)
    if len(binder.noted) > len(noted) and not isinstance(holds, Term):
        binder.noted = noted
        for scope, done in zip(scopes, worked_out, strict=True):
            scope.done = done
    return holds

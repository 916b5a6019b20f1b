"""The inputs that two versions of a roll have in common: as symbols for a proof, and as values for a search."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from math import inf

from probcalc.engine.bind.values import Cases
from probcalc.engine.bind.vetting import Refused
from probcalc.engine.terms.term import Bounds
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number
from probcalc.game.comparing import symbols
from probcalc.game.comparing.symbols import Abstract, Symbol, symbol
from probcalc.game.comparing.versions import Lazy, OpenGame
from probcalc.game.model.inputs import Input, InputKind, Setting
from probcalc.records import record

FEW_VALUES = 12
_SOME_DICE = ("none", "d6", "d4", "2d6", "d10")
_ROLLED_NUMBERS = ("d3", "2d2")


@record(eq=False)
class SharedInput:
    before: Input
    after: Input

    @property
    def name(self) -> str:
        return self.before.name

    def allows(self, value: Setting | None) -> bool:
        """Whether both sides take the value. None is the input left out."""
        return self.read(value) is not None

    def read(self, value: Setting | None) -> tuple[Setting, Setting] | None:
        """What each side makes of a value, if both take it."""
        with suppress(ProbcalcError):
            first, second = (spec.default if value is None else spec.read(value) for spec in (self.before, self.after))
            if first is not None and second is not None:
                return first, second
        return None

    @cached_property
    def ambiguous(self) -> list[Setting | None]:
        """The ways to give it that mean one thing before and another after: a changed default, or a changed name."""
        return [way for way in (None, *self.before.names) if (both := self.read(way)) and both[0] != both[1]]

    @cached_property
    def every_value(self) -> list[Setting] | None:
        """All that it can be on both sides, if that is only a few."""
        if listed := self.before.one_of or self.after.one_of:
            return list(filter(self.allows, listed))
        low, high = self._bounds
        if self.before.kind is not InputKind.NUMBER or self._may_be_dice or high - low >= FEW_VALUES:
            return None
        return list(range(int(low), int(high) + 1))

    @property
    def _bounds(self) -> Bounds:
        lows, highs = [-inf], [inf]
        for spec in (self.before, self.after):
            listed = [value for value in spec.one_of if isinstance(value, int)]
            lows += [edge for edge in (spec.least, min(listed, default=None)) if edge is not None]
            highs += [edge for edge in (spec.most, max(listed, default=None)) if edge is not None]
        return max(lows), min(highs)

    @property
    def _may_be_dice(self) -> bool:
        return self.before.kind is InputKind.DICE or (self.before.may_be_rolled and self.after.may_be_rolled)

    @cached_property
    def symbol(self) -> Symbol:
        """The number itself, or the place of a word among `every_value`. Dice are known by it, and no more."""
        if self.before.kind is InputKind.WORD:
            return symbol(("input", self.name), (0, len(self.every_value or ()) - 1), True, 0)
        return symbol(("input", self.name), self._bounds, True, 0)

    def value_at(self, number: Number) -> Setting | None:
        """The value for which its symbol is this number. None if the input is better left out."""
        value = (
            self.every_value[int(number)] if self.before.kind is InputKind.WORD and self.every_value else int(number)
        )
        is_default = self.read(value) == self.read(None)
        return value if self.before.kind is not InputKind.DICE and self.allows(value) and not is_default else None

    def left_open(self, game: OpenGame) -> Lazy:
        return partial(self._open, game)

    def _open(self, game: OpenGame) -> Abstract:
        if self.before.kind is not self.after.kind:
            return symbols.opaque((self.symbol, object()), game.binder.new_source())
        if self._may_be_dice:
            return symbols.opaque(self.symbol, game.binder.new_source(), self._bounds)
        if self.before.kind is InputKind.WORD:
            words = [str(word) for word in self.every_value or ()]
            return words[0] if len(words) == 1 else Cases(self.symbol, dict(enumerate(words)))
        return self.symbol

    @property
    def typical(self) -> Setting | None:
        """A value to give it while others are tried, if its default is missing or is not among its usual values."""
        usual = () if isinstance(self.before.usual, Refused) else self.before.usual
        if not self.allows(None):
            return next(iter(self.worth_trying(())), 0)
        return usual[0] if usual and self.before.default not in usual and not self.ambiguous else None

    def worth_trying(self, numbers: Iterable[int]) -> list[Setting]:
        """The plainest first: the usual values near its default, then any others, and then these numbers."""
        spec, found = self.before, dict[Setting, None]()
        usual = [value for each in (spec, self.after) if not isinstance(each.usual, Refused) for value in each.usual]
        beside = [value + step for value in usual if isinstance(value, int) for step in (-1, 1)]
        for values in ([*usual, *spec.names.values(), *(self.every_value or ())], [*self._others(), *beside, *numbers]):
            if isinstance(centre := spec.default or 0, int):
                values.sort(key=lambda value: abs(4 * (value - centre) - 1) if isinstance(value, int) else inf)
            found |= dict.fromkeys(both[0] for value in values if (both := self.read(value)) and both[0] == both[1])
        if None not in self.ambiguous and self.allows(None):
            found = {value: None for value in found if value != spec.default}
        return [*filter(None, self.ambiguous), *found]

    def _others(self) -> Iterator[Setting]:
        spec = self.before
        if spec.kind is InputKind.NUMBER:
            centre = spec.default if isinstance(spec.default, int) else max(spec.least or 0, 0)
            yield from range(centre - 1, centre + 3)
        if self._may_be_dice:
            yield from _SOME_DICE if spec.kind is InputKind.DICE else _ROLLED_NUMBERS

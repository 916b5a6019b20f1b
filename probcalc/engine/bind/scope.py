"""The names that an expression can read."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Self

from probcalc import limits
from probcalc.engine.bind.binder import Binder, Failures
from probcalc.engine.bind.values import Value, watched
from probcalc.engine.terms.term import Operand
from probcalc.language.tree import Call, Name, Node

Definition = Node | Callable[[], Value]
Function = Callable[["Scope", Call], Value]

_SCOPE_COST = 8


class GameNames:
    """What a game adds to the language. This is what a typed expression has: nothing."""

    is_game = False

    def is_roll(self, node: Node) -> bool:
        """Whether this name or call of the game's makes a new roll wherever it stands."""
        return False

    def function(self, call: Call) -> Function | None:
        """What the call does, unless it is of a function of the language."""
        return None

    def value(self, binder: Binder, name: str) -> Value:
        """The value of a name that no scope holds, such as one of the game's own dice."""
        raise AssertionError(f"names are checked before they are read: {name}")


class NamesRead:
    """The sources of the names that are read inside a `repeat`, or inside an expression about each die."""

    def __init__(self, *, repeats: bool) -> None:
        self.repeats = repeats
        self.bare: dict[str, int] = {}
        self.values: dict[str, Value] = {}
        self.shared = 0
        """The sources of the names that are read through `same`."""


class Scope:
    """The names of an expression. Each is worked out when it is first read, and is then the same dice each time.

    `evaluation.Evaluation` is the scope that knows what each kind of node means.
    """

    def __init__(
        self,
        binder: Binder,
        known: Mapping[str, Value] | None = None,
        named: Mapping[str, Definition] | None = None,
        game: GameNames | None = None,
    ) -> None:
        self.binder = binder
        self.known = known or {}
        self.named = dict(named or {})
        limits.spend(_SCOPE_COST + len(self.named))
        self.game = game or GameNames()
        self.outer: Scope | None = None
        self.notes: tuple[NamesRead, ...] = ()
        self.done: dict[str, tuple[Value, Failures]] = {}
        self.read: dict[str, Value] = {}
        """The last value of each name that has been read, with or without dots, as it was written."""
        self.needed: set[str] = set()
        """Each name that was looked up, here or in a scope made from this one. Nothing here rests on any other."""

    def inner(self, known: Mapping[str, Value]) -> Self:
        scope = type(self)(self.binder, known, game=self.game)
        scope.outer = self
        scope.read, scope.needed = self.read, self.needed
        scope.notes = self.notes
        return scope

    @property
    def is_repeated(self) -> bool:
        return any(names.repeats for names in self.notes)

    def noting(self, names: NamesRead, known: Mapping[str, Value] | None = None) -> Self:
        """An inner scope that takes note of each name that is read in it."""
        scope = self.inner(known or {})
        scope.notes = (*self.notes, names)
        return scope

    def name(self, name: str) -> Value:
        """The value of a name that stands in an expression."""
        if not self.holds(name):
            return self.game.value(self.binder, name)
        value = self.read[name] = self.lookup(name)
        if not self.notes:
            return value
        for names in self.notes:
            names.values[name] = value
        return watched(value, partial(self._note_sources, name))

    def _note_sources(self, name: str, sources: int) -> None:
        for names in self.notes:
            names.bare[name] = names.bare.get(name, 0) | sources

    def anew(self, game: GameNames) -> Self:
        """A scope with the same names, none of which has been worked out yet."""
        scope = type(self)(self.binder, self.known, self.named, game)
        scope.outer = self.outer.anew(game) if self.outer else None
        scope.needed = self.needed
        return scope

    def holds(self, name: str) -> bool:
        return name in self.known or name in self.named or (self.outer is not None and self.outer.holds(name))

    def lookup(self, name: str) -> Value:
        self.needed.add(name)
        if name in self.known:
            return self.known[name]
        if name not in self.named:
            assert self.outer is not None, f"names are checked before they are read: {name}"
            return self.outer.lookup(name)
        if name not in self.done:
            definition = self.named[name]
            work = definition if callable(definition) else partial(self.value, definition)
            self.done[name] = self.binder.apart(work)
        value, failures = self.done[name]
        self.binder.failures.update(failures)
        return self.binder.read_again(value)

    def definition(self, name: str) -> Node | None:
        """The expression that a name stands for, if it is written as one."""
        if name in self.known:
            return None
        if name not in self.named:
            return self.outer.definition(name) if self.outer else None
        definition = self.named[name]
        return None if callable(definition) else definition

    def is_roll(self, node: Node) -> bool:
        """Whether this is one of the game's dice or rolls, and no name here hides it."""
        return self.game.is_roll(node) and not (isinstance(node, Name) and self.holds(node.name))

    def value(self, node: Node) -> Value:
        raise NotImplementedError

    def number(self, node: Node) -> Operand:
        return self.binder.number(self.value(node), node.span)

    def truth(self, node: Node) -> Operand:
        return self.binder.truth(self.value(node), node.span)

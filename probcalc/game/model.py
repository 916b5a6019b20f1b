"""A game, as its file describes it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from probcalc.errors import ProbcalcError, quoted, suggestion
from probcalc.game.inputs import Input, Setting
from probcalc.language.pasted import canonical
from probcalc.language.tree import Node

if TYPE_CHECKING:
    from probcalc.game.sheet_rules import SheetRules

T = TypeVar("T")
UNLIMITED = "unlimited"
FIGURES = ("percent", "fraction", "both", "one-in")
CUMULATIVE = ("at-least", "at-most")


class Lazy(Mapping[str, T], Generic[T]):
    """A mapping whose values are built when first read, so that a question pays only for what it uses."""

    def __init__(self, names: Iterable[str], build: Callable[[str], T]) -> None:
        self._names, self._build = dict.fromkeys(names), build
        self._built: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._built:
            self._names[name]
            self._built[name] = self._build(name)
        return self._built[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class Statement(NamedTuple):
    """Text with a condition: an assumption and when it applies, or a requirement and its message."""

    text: str
    test: Node | None


class Result(NamedTuple):
    kind: str  # "band", "flag", "mean", "end", "steps", or a column that is a "chance"
    node: Node | None

    @property
    def is_chance(self) -> bool:
        return self.kind in ("band", "flag", "end", "chance")


class Roll(NamedTuple):
    """A roll, or, when it has a `start`, a chain of them."""

    name: str
    where: str
    title: str
    about: str
    inputs: Mapping[str, Input]
    lets: Mapping[str, Node]
    results: Mapping[str, Result]
    labels: Mapping[str, Node] = {}
    titles: Mapping[str, str] = {}
    assumes: tuple[Statement, ...] = ()
    requires: tuple[Statement, ...] = ()
    better: Mapping[str, str] = {}
    start: Mapping[str, Node] = {}
    next: Mapping[str, Node] = {}
    computed: bool = False
    """Whether the results are a table's computed columns, which are figures and not rolls."""

    def heading(self, name: str) -> str:
        return self.titles.get(name) or capitalised(name.replace("_", " "))

    def completed(self, given: Mapping[str, Setting]) -> dict[str, Setting]:
        """The inputs with their defaults filled in. A chain's `within` may stay out."""
        out = {}
        for name, spec in self.inputs.items():
            if (value := given.get(name, spec.default)) is not None:
                out[name] = value
            elif name != "within" or not self.start:
                raise ProbcalcError(f"{self.name} needs a value for {name}: {spec.takes()}.")
        return out


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class Layout(NamedTuple):
    """How to shape a table. A field left at None takes the usual choice."""

    across: str | None = None
    transpose: bool | None = None
    cumulative: str | None = None
    group: str | None = None
    tail: int | None = None
    figures: str | None = None
    digits: int | None = None
    labels: tuple[str, ...] | None = None

    def over(self, base: "Layout") -> "Layout":
        return base._replace(**{key: value for key, value in self._asdict().items() if value is not None})


class Table(NamedTuple):
    name: str
    title: str
    note: str
    roll: Roll
    rows: list[dict[str, Setting]]
    """The inputs of each row, and its `depth` if the table sets one."""
    show: tuple[str, ...]
    rules: Mapping[str, object]
    layout: Layout


class Claim(NamedTuple):
    name: str
    says: str
    values: Mapping[str, list[Setting]]
    open: tuple[str, int] | None
    """The name that runs upwards without end, and where it starts."""
    lets: Mapping[str, Node]
    test: Node
    inputs: Mapping[str, Input]


class Game(NamedTuple):
    name: str
    reference: str
    """What a person types to get this game."""
    title: str
    about: str
    rules: Mapping[str, Input]
    settings: Mapping[str, Setting]
    requires: Callable[[], tuple[Statement, ...]]
    rolls: Mapping[str, Roll]
    """The rolls, then the chains."""
    tables: Mapping[str, Table]
    claims: Mapping[str, Claim]
    sheets: "Mapping[str, SheetRules]"
    """Holds `sheet`, if the game has character sheets."""
    lineage: tuple[str, ...] = ()
    """This game's file and those that it extends."""

    def roll(self, typed: object) -> Roll:
        if typed is None:
            raise ProbcalcError(f"say which roll of {self.name} you mean: {', '.join(self.rolls) or 'it has none'}.")
        if (name := canonical(str(typed))) not in self.rolls:
            raise ProbcalcError(f"{self.name} has no roll {quoted(typed)}. {suggestion(name, self.rolls)}")
        return self.rolls[name]

    def among(self, typed: Iterable[object], known: Mapping[str, object], kind: str) -> list[str]:
        """The tables or claims that a person names, or all of them if none is named."""
        names = [canonical(str(name)) for name in typed]
        for name in names:
            if name not in known:
                raise ProbcalcError(f"{self.name} has no {kind} {quoted(name)}. {suggestion(name, known)}")
        return names or list(known)

    def changed_rules(self) -> dict[str, Setting]:
        return {name: value for name, value in self.settings.items() if value != self.rules[name].default}


NO_GAME = Game("", "", "", "", {}, {}, tuple, {}, {}, {}, {})
"""The game of a typed expression."""

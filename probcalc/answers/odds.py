"""The answer to a question about chances: one row of results for each case."""

from collections.abc import Iterator, Mapping
from dataclasses import field
from enum import Enum, auto
from fractions import Fraction

from probcalc.answers import Answer
from probcalc.answers.distribution import Distribution, WordDistribution
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Figure
from probcalc.exact.weights import Weights
from probcalc.game.model.inputs import Setting, public
from probcalc.game.model.layout import TableLayout
from probcalc.game.model.subjects import SubjectOutline
from probcalc.language.tree import Node
from probcalc.phrases import counted
from probcalc.records import record, replace


@record(eq=False)
class Row(Mapping[str, Figure]):
    """A mapping from each result to its value, for one set of inputs."""

    settings: Mapping[str, Setting]
    results: Mapping[str, Figure]
    labels: Mapping[str, Setting] = field(default_factory=dict)
    distribution: Distribution | None = None
    taken: tuple[str, ...] = ()
    """The inputs that came from a character sheet."""
    cannot_end: bool = False
    """Of a chain, that no run of it ends."""
    ruled: Mapping[str, Setting] = field(default_factory=dict)
    """Where rules stand side by side, the value of each that the question sets."""
    rule_columns: tuple[str, ...] = ()
    """The settings that are rules, and not inputs."""
    name: str | None = None
    """That of an AnyDice program's output."""
    unread: tuple[str, ...] = ()
    """The inputs that these figures were worked out without."""

    @property
    def inputs(self) -> dict[str, int | Fraction | str]:
        return public({name: value for name, value in self.settings.items() if name not in self.rule_columns})

    @property
    def rules(self) -> dict[str, int | Fraction | str]:
        return public(self.ruled)

    @property
    def numbers(self) -> Distribution | None:
        """The distribution, unless it is of words. The chance of each of those is among the results."""
        return None if isinstance(self.distribution, WordDistribution) else self.distribution

    def __getitem__(self, name: str) -> Figure:
        return self.results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return f"Row(inputs={self.inputs}, results={list(self.results)})"


@record()
class Basis:
    """What an answer rests on."""

    readings: Mapping[str, str] = field(default_factory=dict)
    """For each rule that can be read in several ways, the meaning of the one in force."""
    assumed: tuple[str, ...] = ()
    changed: Mapping[str, str] = field(default_factory=dict)
    explodes: bool = False
    typed: tuple[Node, ...] = ()
    """The expressions that were typed, to be repeated in plain words."""
    taken: tuple[str, ...] = ()
    """What each character sheet gave."""
    cautions: tuple[str, ...] = ()
    given: str = ""
    """The test that every figure is conditional on."""
    focus: str = ""
    """The number of a roll or chain that a distribution or a threshold is of."""
    aside: tuple[Node, ...] = ()
    """Dice that were typed in a question, a test or a value, to be repeated in plain words too."""
    is_foreign: bool = False
    """Whether the expressions were read as another roller reads them."""
    is_spoken: bool = False
    """Whether plain words stood for them."""
    cast: str = ""
    """Whose sheets were used, as in `for Wren against Orc`."""
    in_some_rows: tuple[str, ...] = ()
    """Sentences on what only some rows rest on. Each says which."""
    unconfirmed: tuple[str, ...] = ()
    """Those of the assumptions that were written before a change which may have made them false."""
    short: Mapping[str, str] = field(default_factory=dict)
    """For an assumption, the few words that stand for it in a terminal, if it has any."""
    order_of_play: Mapping[str, str] = field(default_factory=dict)
    """Those of the assumptions that say who strikes whom and when, each with the input that it is about."""
    lasting: tuple[str, ...] = ()
    """The inputs from sheets that describe the character, and not the state that they are in."""
    cuts: tuple[str, ...] = ()
    """Sentences on an AnyDice program that no note may leave out: what is cut short, and where the site differs."""


class Reached(Enum):
    BY = auto()
    LATER = auto()
    """A quick search stopped there."""
    NEVER = auto()
    NO_END = auto()
    """No run ends at all."""


@record()
class Milestone:
    """When a share of all the runs has ended."""

    share: Fraction
    reached: Reached
    steps: int


@record(eq=False)
class Odds(Answer, Mapping[str, Figure]):
    """An answer. With one row it is also that row's mapping of results; otherwise read `rows`."""

    title: str
    roll: SubjectOutline
    rows: tuple[Row, ...]
    asked: tuple[str, ...]
    """The inputs that the question names, in its order."""
    basis: Basis
    depth: int | None = None
    name: str = ""
    """That of the table, if a game declares it."""
    note: str = ""
    layout: TableLayout = TableLayout()
    transitions: Mapping[int, Weights[int]] | None = None
    """For one case of a chain, where a step leads from each state. Its `milestones` are worked out from them."""
    milestones: tuple[Milestone, ...] = ()
    idle: tuple[str, ...] = ()
    """The results that nobody asked for, and that are 0 only because an input was left at its default."""

    @property
    def row(self) -> Row:
        if len(self.rows) != 1:
            raise ProbcalcError(
                f"this answer has {len(self.rows)} rows.", advice="Read them from .rows, as in .rows[0]."
            )
        return self.rows[0]

    @property
    def inputs(self) -> dict[str, int | Fraction | str]:
        return self.row.inputs

    @property
    def distribution(self) -> Distribution | None:
        return self.row.distribution

    def __getitem__(self, name: str) -> Figure:
        if name not in self:
            raise KeyError(name)
        return self.row[name]

    def __contains__(self, name: object) -> bool:
        return name in self.rows[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows[0])

    def __len__(self) -> int:
        return len(self.rows[0])

    def with_figures(self) -> "Odds":
        """Without the rows of the empty die, which have nothing to show."""
        return replace(self, rows=tuple(row for row in self.rows if row or row.name is None))

    def __eq__(self, other: object) -> bool:
        return self.rows == other.rows if isinstance(other, Odds) else self.rows == (other,)

    def __repr__(self) -> str:
        return f"<Odds {self.title!r}: {', '.join(self)}; {counted(len(self.rows), 'row')}>"

    def varying(self) -> list[str]:
        """The inputs that differ between rows."""
        names = dict.fromkeys([*self.asked, *(name for row in self.rows for name in row.settings)])
        return [name for name in names if len({row.settings.get(name) for row in self.rows}) > 1]

"""What a question can be about (a roll, a chain, an expression or computed columns), and which figures it wants."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from enum import StrEnum
from fractions import Fraction
from typing import Self, TypeVar

from probcalc.engine.bind.checks import ValueShape
from probcalc.engine.terms.term import Edge
from probcalc.errors import ProbcalcError
from probcalc.exact.weights import Number, plain
from probcalc.game.model.cases import THRESHOLDS, Case
from probcalc.game.model.choices import Aim, Choice, Words
from probcalc.game.model.inputs import Direction, Input, InputKind, Role, Setting
from probcalc.language import tree
from probcalc.language.pasted import canonical
from probcalc.language.tree import Node
from probcalc.phrases import capitalised
from probcalc.records import record, replace

T = TypeVar("T")

CHANCE, MEAN, STEPS = "chance", "mean", "steps"
"""The results that nobody declares: two of an expression, and one of every chain."""
MEASURES = (CHANCE, MEAN)
"""The functions that turn a roll into a figure."""
GIVEN = "given"
"""Their argument that states a condition."""
LOOKUP = "lookup"
"""The name under which a question reads the roll of a random table."""
TOTAL = "total"
"""What a condition calls the value of an expression, unless something else has that name."""


class ResultKind(StrEnum):
    BAND = "band"
    FLAG = "flag"
    MEAN = "mean"
    END = "end"
    STEPS = "steps"

    @property
    def is_chance(self) -> bool:
        return self not in (ResultKind.MEAN, ResultKind.STEPS)


@record()
class Assumption:
    name: str
    text: str
    when: Node | None = None
    short: str = ""
    """A few words that stand for the text in a terminal."""


@record()
class Requirement:
    text: str
    test: Node


@record()
class SubjectOutline:
    """All that printing an answer needs to know of its subject."""

    name: str
    """Empty unless it is a game's roll or chain."""
    title: str
    inputs: Mapping[str, Input]
    results: Mapping[str, ResultKind]
    titles: Mapping[str, str]

    def kind(self, result: str) -> ResultKind:
        """An expression gains a chance when it is asked about a threshold."""
        return self.results.get(result, ResultKind.FLAG)

    def is_chance(self, result: str) -> bool:
        return self.kind(result).is_chance

    @property
    def bands(self) -> list[str]:
        return [name for name, kind in self.results.items() if kind is ResultKind.BAND]

    def heading(self, name: str) -> str:
        return self.titles.get(name) or capitalised(name.replace("_", " "))

    def spec(self, name: str) -> Input:
        """How to write a value in the column of this name, which need not be an input."""
        return self.inputs.get(name) or Input(name, InputKind.ANY)

    def settable(self, typed: Iterable[object] = ()) -> Mapping[str, Input]:
        """All that a question which has `typed` these names may give a value."""
        return self.inputs

    def readable_inputs(self) -> list[Input]:
        """The inputs that the subject's expressions read. A chain's `within` is not one."""
        return [spec for spec in self.inputs.values() if spec.role is not Role.WITHIN]

    def completed(self, given: Mapping[str, T]) -> dict[str, T | Setting]:
        """A value for each readable input, with the defaults filled in."""
        values: dict[str, T | Setting] = {}
        for spec in self.readable_inputs():
            value = given.get(spec.name, spec.default)
            if value is None:
                raise ProbcalcError(f"{self.name} needs a value for {spec.name}: {spec.takes()}.", advice="")
            values[spec.name] = value
        return values

    def settings(self, case: Case) -> dict[str, Setting]:
        """What an answer lists for a case: the inputs in their own order, and then all else that was stated."""
        shown = case.shown
        values = {name: shown.get(name, spec.default) for name, spec in self.inputs.items()}
        return {name: value for name, value in values.items() if value is not None} | shown


@record()
class Mechanic(SubjectOutline):
    """What a roll and a chain have in common."""

    place: str
    about: str
    lets: Mapping[str, Node]
    labels: Mapping[str, Node]
    assumes: tuple[Assumption, ...]
    requires: tuple[Requirement, ...]
    better: Mapping[str, Direction]
    definitions: Mapping[str, Node]
    """The expression of each band, flag and mean."""
    shapes: Mapping[str, ValueShape]
    """Of each name that a question about it can read."""
    choices: tuple[Choice, ...]
    """In the order that they are made."""
    aim: Aim | None
    words: Mapping[str, Words]
    """For advice: of its names, of the results that may be its aim, and of the `habit`."""

    @property
    def key(self) -> tuple[str, str]:
        """Where it stands in the game file."""
        return "chains" if isinstance(self, Chain) else "rolls", self.name

    def key_of(self, assumption: Assumption) -> tuple[str, ...]:
        return (*self.key, "assumes", assumption.name)

    def conditions(self) -> list[Node]:
        whens = [assumption.when for assumption in self.assumes if assumption.when]
        return [*whens, *(requirement.test for requirement in self.requires)]


@record()
class Roll(Mechanic):
    gaps: str
    """For a random table, the numbers that have no entry, in words."""
    ranges: Mapping[str, tuple[tuple[Edge, Edge], ...]] = field(default_factory=dict)
    """For each entry of a random table, the lowest and highest numbers of each range that gives it."""


@record()
class Chain(Mechanic):
    start: Mapping[str, Node]
    next: Mapping[str, Node]
    ends: Mapping[str, Node]
    totals: Mapping[str, Node]
    """What each step adds to an amount that is no part of the state."""
    outright: tuple[str, ...] = ()
    """Lets that rest on the state alone and have few values. A step is bound once for each, which leaves it simple."""
    foreseen_states: int = 0
    """Roughly how many states it has, if that is known before they are explored."""
    reshuffle: Mapping[str, Node] = field(default_factory=dict)
    """For each named deck that it draws from, the test after which the cards go back."""
    horizon: int | None = None
    """If runs are followed past the `within` of a question, that `within`, for which the choices are still made."""
    standing: Mapping[str, Number] = field(default_factory=dict)
    """What a question gives of the state, to start from there."""

    def settable(self, typed: Iterable[object] = ()) -> Mapping[str, Input]:
        """The inputs, and then the state. Which cards it counts is known only once it has its inputs."""
        cards = filter(self.counts_cards, (canonical(str(name)) for name in typed))
        state = [name for name in (*self.start, *cards) if name not in self.inputs]
        return {**self.inputs, **{name: Input(name, role=Role.STATE) for name in state}}

    def standing_at(self, state: Mapping[str, object]) -> Self:
        numbers = {name: plain(Fraction(value)) for name, value in state.items() if isinstance(value, Number)}
        assert len(numbers) == len(state), "they have been read as numbers"
        return replace(self, standing=numbers) if state else self

    @property
    def lasting(self) -> list[str]:
        """The decks whose cards may stay out from one step to the next."""
        return [deck for deck, test in self.reshuffle.items() if tree.whole_number(test) != 1]

    def counts_cards(self, name: str) -> bool:
        """Whether this is a name such as `bag.red`, which the state gains for the cards that are left in a deck."""
        return "." in name and name.partition(".")[0] in self.lasting

    def reads_only_steps(self, question: Node) -> bool:
        """Whether the question reads the steps, and nothing else that depends on how the run goes."""
        own = {*self.start, *self.lets}
        return STEPS not in own and tree.names_in([question]) & {*own, *self.results} == {STEPS}


@record()
class Expression(SubjectOutline):
    node: Node
    lets: Mapping[str, Node]
    contest: Mapping[str, Node] = field(default_factory=dict)
    """If it sets one roll against another, the test for each result."""
    is_spoken: bool = False
    """Whether plain words stood for it."""

    @property
    def is_test(self) -> bool:
        return MEAN not in self.results


@record()
class Columns(SubjectOutline):
    """Figures that are worked out from chances and means, as in a claim."""

    place: str
    lets: Mapping[str, Node]
    definitions: Mapping[str, Node]


Subject = Roll | Chain | Expression | Columns


def expression(node: Node, names: Sequence[str], title: str, lets: Mapping[str, Node] | None = None) -> Expression:
    """The subject for an expression. A name such as `at_least` asks a number for its chance to meet that threshold."""
    inputs = {name: Input(name, InputKind.ANY) for name in names}
    if tree.is_question(node, lets):
        results = {CHANCE: ResultKind.FLAG}
    else:
        results = {MEAN: ResultKind.MEAN}
        inputs |= {name: THRESHOLDS[name] for name in names if name in THRESHOLDS}
    return Expression(name="", title=title, inputs=inputs, results=results, titles={}, node=node, lets=lets or {})


def contest(tests: Mapping[str, Node], names: Sequence[str], title: str) -> Expression:
    first = expression(next(iter(tests.values())), names, title)
    return replace(first, results=dict.fromkeys(tests, ResultKind.BAND), contest=tests)


@record()
class Steering:
    """How a question would have the choices made, where that is not as the game file says."""

    aim: Aim | None = None
    rules: Mapping[str, Node] = field(default_factory=dict)
    """For some choices, what picks the option."""


@record()
class Wanted:
    """The figures that are wanted, as a person or a table puts it."""

    questions: Mapping[str, Node | None] = field(default_factory=dict)
    """By their text. None stands for the declared result of that name."""
    given: Node | None = None
    distribution: bool = False
    has_threshold: bool = False
    steering: Steering = Steering()


@record()
class Query:
    """The figures that are wanted, once they have been checked against one subject."""

    results: Mapping[str, ResultKind] = field(default_factory=dict)
    """With none, the subject's own are wanted."""
    undeclared: Mapping[str, Node] = field(default_factory=dict)
    given: Node | None = None
    focus: str | None = None
    """The one result whose distribution is wanted or, in a case with a threshold, whose chance to meet that."""
    also: Mapping[str, ResultKind] = field(default_factory=dict)
    """What joins the subject's own results, if those are wanted."""

"""Read an expression that a person wrote. If it is refused, offer only forms that the engine accepts."""

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from probcalc import limits
from probcalc.engine.bind import checks
from probcalc.engine.bind.binder import Binder
from probcalc.engine.bind.checks import PLAIN
from probcalc.engine.bind.evaluation import Evaluation
from probcalc.engine.bind.functions import FUNCTIONS
from probcalc.engine.solve import conditioning
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import arithmetic, branches, comparisons
from probcalc.errors import LimitError, ProbcalcError, TrapError
from probcalc.language import advice, parser, spoken, tree
from probcalc.language.dialects import NATIVE, dialect_named
from probcalc.language.dialects.traits import Dialect
from probcalc.language.tree import Call, Name, Node
from probcalc.records import record, replace

_TRIAL_WORK = 50_000


def from_file(text: str, origin: str) -> Node:
    """Parse the expression at the file and key that `origin` names. Its names are checked with the rest of the file."""

    def read(form: str, _: Dialect = NATIVE) -> Node:
        return _tried(parser.parse(form, origin), _bind)

    try:
        return parser.parse(text, origin)
    except LimitError:
        raise
    except ProbcalcError as error:
        if offers := spoken.offers(text, read):
            raise ProbcalcError("this takes an expression, and not plain words.", error.span, offers) from None
        raise advice.with_offers(error, NATIVE, read) from None


def phrase(
    text: str, names: Mapping[str, bool], dialect: str | None, ask: Callable[[Node], object]
) -> "spoken.Translation | None":
    """What typed text stands for, if it is plain words. `names` says of each whether it holds dice."""

    def vet(form: str) -> Node:
        node = typed(form, names, None, ask)
        return _tried(node, ask)

    try:
        parser.parse_typed(text, dialect)
    except LimitError:
        raise
    except ProbcalcError as error:
        if not dialect:
            return spoken.translated(text, names, vet)
        if offers := [replace(offer, changes_dialect=True) for offer in spoken.offers(text, vet)]:
            raise ProbcalcError(error.message, error.span, offers) from None
    return None


def typed(text: str, names: Collection[str], dialect: str | None, ask: Callable[[Node], object]) -> Node:
    """Parse typed text and, unless it is a lone name, check its names. `ask` tries the question on a form to offer."""
    shapes = dict.fromkeys(names, PLAIN)
    asked = dialect_named(dialect)

    def read(form: str, roller: Dialect) -> Node:
        node = parser.parse_in(form, roller)
        checks.check(node, shapes, {}, typed=True)
        return _tried(node, ask)

    try:
        node = parser.parse_typed(text, dialect)
        if not isinstance(node, Name):
            checks.check(node, shapes, {}, typed=True)
    except ProbcalcError as error:
        raise advice.with_offers(error, asked, read, typed=text) from None
    return node


def _tried(node: Node, trial: Callable[[Node], object]) -> Node:
    before = limits.spent()
    with limits.portion(_TRIAL_WORK):
        try:
            trial(node)
        except LimitError:
            if limits.spent() - before <= _TRIAL_WORK:  # a stated limit; a trial that ran out of time found no fault
                raise
    return node


def _bind(node: Node) -> None:
    """Put to the engine each part of a tree that reads no name."""
    if any(_is_named(part) for part in tree.walk(node)):
        for child in tree.children(node):
            _bind(child)
        return
    checks.check(node, {}, {})
    binder = Binder(Solver(), None)
    Evaluation(binder).value(node)
    binder.raise_failures()


def _is_named(node: Node) -> bool:
    return isinstance(node, Name) or (isinstance(node, Call) and node.name not in FUNCTIONS)


def stays_within(node: Node, least: int | None, most: int | None) -> bool:
    """Whether dice that read no name always come to a whole number within these bounds."""
    checks.check(node, {}, {})
    binder = Binder(Solver(), None)
    try:
        total = Evaluation(binder).number(node)
        binder.raise_failures()
    except TrapError:  # a file that holds these dice must open, and a question that rolls them is refused then
        return True
    strays = [comparisons.compare("!=", total, arithmetic.round_down(total))]
    if least is not None:
        strays.append(comparisons.compare("<", total, least))
    if most is not None:
        strays.append(comparisons.compare(">", total, most))
    return not conditioning.can_happen(binder.solver, branches.either(strays))


T = TypeVar("T")


@record()
class Refused:
    cause: str
    advice: str
    place: str


def unless_trapped(read: Callable[[], T]) -> T | Refused:
    try:
        return read()
    except TrapError as error:
        return Refused(error.cause, error.advice, error.place)


def needed(part: T | Refused) -> T:
    if isinstance(part, Refused):
        raise TrapError(part.cause, advice=part.advice, place=part.place)
    return part

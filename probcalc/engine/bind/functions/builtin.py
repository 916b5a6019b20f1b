"""How a function of the language is declared."""

from collections.abc import Callable, Sequence
from dataclasses import field

from probcalc.engine.bind import one_name
from probcalc.engine.bind.scope import Function, Scope
from probcalc.engine.bind.values import Entries, Value
from probcalc.engine.terms.pools import Pool
from probcalc.language.tree import Call
from probcalc.records import record, replace

ANY_NUMBER = 10**6
FIRST, SECOND, EACH = slice(0, 1), slice(1, 2), slice(None)


@record()
class Builtin:
    run: Function
    usage: str
    """An example, which an error about its arguments shows."""
    least: int = 1
    most: int = 1
    """The fewest and the most arguments."""
    options: tuple[str, ...] = ()
    has_rows: bool = False
    """Whether it takes rows such as `7..9: 1`."""
    per_die: bool = False
    """Whether the second argument is about one die, or one entry of a list."""
    faces_of: slice = field(default_factory=lambda: slice(0))
    """If it gives dice, the arguments whose faces those have."""


def on_pools(scope: Scope, call: Call, use: Callable[[Sequence[Pool]], Value], *, totals: bool = False) -> Value:
    """Call `use` on the arguments as pools, in each case that they have."""
    values = [(scope.value(argument), argument.span) for argument in call.arguments]
    if len(values) > 1:
        one_name.check_side_by_side(scope, call.arguments, in_a_pool=call.name == "pool")
    return scope.binder.each_of_pools(values, use, totals=totals)


def of_pools(use: Callable[[Sequence[Pool]], Value], usage: str, count: int = 1) -> Builtin:
    return Builtin(lambda scope, call: on_pools(scope, call, use), usage, least=count, most=count)


def thinning(use: Callable[[Sequence[Pool]], Pool], usage: str, count: int = 1) -> Builtin:
    """Declare a function that gives some of the dice of its first argument."""
    return replace(of_pools(use, usage, count), faces_of=FIRST)


def entry_scopes(scope: Scope, entries: Entries) -> list[Scope]:
    """For each entry of a list, a scope in which its fields are names."""
    return [scope.inner({name: record.get(name) for name in record.names}) for record in entries.records]

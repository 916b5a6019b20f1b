"""Frozen dataclasses that are quick to define.

`@dataclass(frozen=True)` compiles six methods for each class, which takes fifty times as long as the rest of the
definition, and came to a third of the time of a simple question. A record's methods are written out once, here, and
`dataclasses` looks at its class only when `fields` or the like first asks about it.
"""

from collections.abc import Callable
from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, ClassVar, TypeVar, dataclass_transform, get_origin

C = TypeVar("C", bound=type)
_CLASS_VARIABLE: object = ClassVar


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(*, eq: bool = True) -> Callable[[C], C]:
    """Like `dataclass(frozen=True)`, without `__post_init__` or slots. With `eq`, records compare by their fields."""

    def define(cls: C) -> C:
        defaults = {**getattr(cls, "_defaults", {}), **_own_defaults(cls)}
        names = tuple(defaults)
        methods: dict[str, object] = {
            "_defaults": defaults,
            "__dataclass_fields__": _FieldsOnDemand(cls),
            "__match_args__": names,
            "__init__": _initialiser(cls, defaults),
            "__repr__": _shown,
            "__setattr__": _refuse,
            "__delattr__": _refuse,
        }
        if eq:
            methods |= _comparisons(names)
        for name, method in methods.items():
            if name not in vars(cls):
                setattr(cls, name, method)
        return cls

    return define


if TYPE_CHECKING:  # which then checks the changes against the fields
    from dataclasses import replace as replace
else:

    def replace(old: object, /, **changes: object) -> object:
        """Like `dataclasses.replace`, in a quarter of the time."""
        if not changes.keys() <= old._defaults.keys():
            raise TypeError(f"{type(old).__name__} has only: {', '.join(old._defaults)}")
        new, values = object.__new__(type(old)), vars(old)
        vars(new).update({name: values[name] for name in old._defaults}, **changes)  # and no cached property
        return new


class _FieldsOnDemand:
    """Makes a class a real dataclass when its fields are first asked for, which puts them in place of this."""

    def __init__(self, cls: type) -> None:
        self.cls = cls

    def __get__(self, *_: object) -> object:
        self.cls.__doc__ = self.cls.__doc__ or self.cls.__name__  # or `dataclass` would work one out, slowly
        return vars(dataclass(init=False, repr=False, eq=False)(self.cls))["__dataclass_fields__"]


def _own_defaults(cls: type) -> dict[str, object]:
    """The default of each field that the class itself declares: a value, a `field`, or `MISSING`."""
    names = [name for name, kind in cls.__annotations__.items() if get_origin(kind) is not _CLASS_VARIABLE]
    return {name: getattr(cls, name, MISSING) for name in names}


def _initialiser(cls: type, declared: dict[str, object]) -> Callable[..., object]:
    names = tuple(declared)
    known, count = set(names), len(names)
    given = {name: each.default if isinstance(each, Field) else each for name, each in declared.items()}
    defaults = {name: value for name, value in given.items() if value is not MISSING}
    factories = [
        (name, each.default_factory)
        for name, each in declared.items()
        if isinstance(each, Field) and each.default_factory is not MISSING
    ]

    def initialise(self: object, /, *in_order: object, **by_name: object) -> None:
        values = self.__dict__
        values.update(zip(names, in_order))  # noqa: B905, since passing `strict` adds a quarter to the time
        if len(in_order) == count and not by_name:
            return
        values.update(by_name)
        repeats_or_spares = len(values) != len(in_order) + len(by_name)
        if len(values) < count:
            values.update(defaults | values)
            for name, make in factories:
                if name not in values:
                    values[name] = make()
        if repeats_or_spares or values.keys() != known:
            raise TypeError(f"{cls.__name__} takes one value for each of: {', '.join(names)}")

    return initialise


def _comparisons(names: tuple[str, ...]) -> dict[str, Callable[..., object]]:
    values = attrgetter("__class__", *names)

    def equals(self: object, other: object) -> object:
        return values(self) == values(other) if type(other) is type(self) else NotImplemented

    return {"__eq__": equals, "__hash__": lambda self: hash(values(self))}


def _shown(self: object) -> str:
    values = ", ".join(f"{name}={getattr(self, name)!r}" for name in getattr(self, "_defaults", ()))
    return f"{type(self).__name__}({values})"


def _refuse(self: object, name: str, _: object = None) -> None:
    raise FrozenInstanceError(f"a {type(self).__name__} is frozen, so its {name} cannot be changed")

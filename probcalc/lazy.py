"""Modules and values that are loaded when they are first used, so that a simple question starts quickly.

A package lists such modules in its `__init__`, as in `__getattr__ = lazy.modules(__name__, "dealer")`. Others still
import them at the top, as `from package import dealer`, and pay for that only on reading `dealer.something`.
"""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

T = TypeVar("T")


class _Unloaded(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):  # as when a tool looks through every value of a module
            raise AttributeError(name)
        return getattr(import_module(self.__name__), name)


if TYPE_CHECKING:
    import sympy as sympy
else:
    sympy = _Unloaded("sympy")  # it takes longer to import than most answers take


def modules(package: str, *names: str) -> Callable[[str], ModuleType]:
    """The `__getattr__` of a package, which gives a stand-in for each of these modules until it is loaded."""

    def stand_in(name: str) -> ModuleType:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return _Unloaded(f"{package}.{name}")

    return stand_in


class Values(Mapping[str, T]):
    """A mapping that makes each of its values when that is first read. A copy of it is a plain dict."""

    def __init__(self, makers: Mapping[str, Callable[[], T]]) -> None:
        self._makers = makers
        self._made: dict[str, T] = {}

    def __getitem__(self, key: str) -> T:
        if key not in self._made:
            self._made[key] = self._makers[key]()
        return self._made[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)

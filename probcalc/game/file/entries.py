"""A value in a TOML file, which knows its place and can be read as a type, and the way to declare a table's keys."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import ClassVar, Generic, Self, TypeVar, overload

from probcalc import errors, limits
from probcalc.engine.bind import vetting
from probcalc.errors import ProbcalcError
from probcalc.game.model.inputs import YES_NO, whole_number
from probcalc.language.pasted import canonical
from probcalc.language.scanner import NAME, RESERVED, is_name
from probcalc.language.tree import Node
from probcalc.phrases import one_line, quoted, suggestion

KeyPath = tuple[str, ...]
_LONGEST_PATH = 120


class Entry:
    def __init__(self, value: object, path: KeyPath, files: Mapping[KeyPath, str]) -> None:
        self.value = value
        """None if the key is not there, since TOML has no such value."""
        self.path = path
        self.files = files
        """The file that set each key and all under it. A variant is several files merged."""

    @property
    def given(self) -> bool:
        return self.value is not None

    @property
    def place(self) -> str:
        above = self.path
        while above not in self.files:
            above = above[:-1]
        if not self.path:
            return self.files[above]
        return f"{self.files[above]}, {one_line('.'.join(self.path))[:_LONGEST_PATH]}"

    @property
    def is_set_by_variant(self) -> bool:
        return self.path in self.files

    @property
    def is_inherited(self) -> bool:
        """Whether it comes unchanged from the game that a variant extends."""
        return len(self.files) > 1 and not any(path and self.path[: len(path)] == path for path in self.files)

    def error(self, cause: str, advice: str = "") -> ProbcalcError:
        return ProbcalcError(cause, advice=advice, place=self.place)

    def blamed(self) -> AbstractContextManager[None]:
        """Make any error inside name this entry."""
        return errors.within(self.place)

    def holding(self, value: object) -> "Entry":
        """The same place in the file, with another value."""
        return Entry(value, self.path, self.files)

    def without(self, path: KeyPath) -> "Entry":
        """This table, less the key at the end of a path from it."""
        key, *rest = path
        table = dict(self.table())
        if rest:
            table[key] = self.at(key).without(tuple(rest)).value
        else:
            del table[key]
        return self.holding(table)

    def needed(self) -> "Entry":
        if not self.given:
            raise Entry(None, self.path[:-1], self.files).error(f"the key '{self.path[-1]}' is missing.", "Add it.")
        return self

    def table(self) -> Mapping[str, object]:
        if isinstance(self.value, dict):
            return self.value
        if self.given:
            raise self.error(f"expected a table, as in {self.path[-1]} = {{ name = ... }}.")
        return {}

    def in_full(self, short: str) -> "Entry":
        """This entry as a table, in which a plain value stands for the key `short`."""
        return self if isinstance(self.value, dict | None) else self.holding({short: self.value})

    def at(self, key: str) -> "Entry":
        return Entry(self.table().get(key), (*self.path, key), self.files)

    def unknown_keys(self, known: Collection[str]) -> list[str]:
        return [key for key in self.table() if key not in known]

    def as_unknown_key(self, known: Collection[str]) -> ProbcalcError:
        return self.error("unknown key.", suggestion(self.path[-1], known))

    def only(self, known: Collection[str]) -> None:
        if unknown := self.unknown_keys(known):
            raise self.at(unknown[0]).as_unknown_key(known)

    def check_names(self, hyphens: bool = False) -> None:
        """Refuse a key that is no name that an expression can use."""
        for key in self.table():
            spelt = key.replace("-", "_") if hyphens and not key.startswith("-") else key
            if not is_name(spelt):
                raise self.at(key).error("this cannot be a name.", _naming_advice(key))

    def lines(self) -> str:
        if not isinstance(self.value, str | None):
            raise self.error("expected text in quotes.")
        return self.value or ""

    def text(self) -> str:
        return one_line(self.lines())

    def prose(self) -> str:
        """Text, or else a table whose `quote` is text that quotes rules."""
        if not isinstance(self.value, dict):
            return self.text()
        self.only(["quote"])
        return self.at("quote").needed().text()

    def word_among(self, known: Collection[str]) -> str:
        return self._known(canonical(self.text()), known)

    def texts(self) -> list[str]:
        if not self.given:
            return []
        listed = self.value if isinstance(self.value, list) else [self.value]
        texts = [item for item in listed if isinstance(item, str)]
        if len(texts) < len(listed):
            raise self.error('expected a list of names in quotes, as in ["a", "b"].')
        return texts

    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one_line(canonical(text)) for text in self.texts()))

    def words_among(self, known: Collection[str]) -> tuple[str, ...]:
        return tuple(self._known(word, known) for word in self.words())

    def _known(self, word: str, known: Collection[str]) -> str:
        if word not in known:
            raise self.error(f"{quoted(word)} is not known here.", suggestion(word, known))
        return word

    def whole(self) -> int:
        number = whole_number(self.value)
        if number is None:
            raise self.error(f"expected a whole number of at most {limits.DIGITS} digits.")
        return number

    def flag(self) -> bool:
        if isinstance(self.value, bool | None):
            return bool(self.value)
        if isinstance(self.value, str) and canonical(self.value) in YES_NO:
            return bool(YES_NO[canonical(self.value)])
        raise self.error("expected true or false.")

    def expression(self) -> Node:
        if not isinstance(self.needed().value, str | int):
            raise self.error('expected an expression in quotes, as in "2d6 + stat".')
        return vetting.from_file(str(self.value), self.place)


def whole_file(data: Mapping[str, object], shown: str) -> Entry:
    return Entry(data, (), {(): shown})


def _naming_advice(key: str) -> str:
    if key in RESERVED:
        return "It is a word of the language. Choose another."
    if NAME.fullmatch(key):
        return "It reads as dice. Choose another."
    return "Start with a letter, and use only letters, digits and _."


T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)
Reader = Callable[[Entry], T]


class Key(Generic[T]):
    """Declares one key. Read from a table of a file, it gives the key's value, checked."""

    def __init__(self, read: Reader[T], *, spelt: str = "") -> None:
        self.read = read
        self.name = spelt

    def __set_name__(self, _: type, attribute: str) -> None:
        self.attribute = attribute
        self.name = self.name or attribute

    @overload
    def __get__(self, keys: None, _: type) -> Self: ...

    @overload
    def __get__(self, keys: "Keys", _: type) -> T: ...

    def __get__(self, keys: "Keys | None", _: type) -> Self | T:
        if keys is None:
            return self
        value = vars(keys)[self.attribute] = self.read(keys.entry.at(self.name))
        return value


class Keys:
    """A table of a file. Any key that its class does not declare is refused, with the nearest that it does."""

    SHORT: ClassVar[str] = ""
    """The key that a plain value stands for, if one may stand in place of the table."""
    DECLARED: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.DECLARED += tuple(key.name for key in vars(cls).values() if isinstance(key, Key))

    def __init__(self, entry: Entry) -> None:
        self.entry = entry.in_full(self.SHORT) if self.SHORT else entry
        self.entry.only(self.DECLARED)

    def at(self, key: Key[T]) -> Entry:
        return self.entry.at(key.name)


class NamedEntries(dict[str, T]):
    """A table whose keys are the designer's own."""

    def __init__(self, entry: Entry, read: Reader[T]) -> None:
        super().__init__({name: read(entry.at(name)) for name in entry.table()})
        self.entry = entry

    def among(self, known: Collection[str]) -> dict[str, T]:
        self.entry.only(known)
        return dict(self)

    def check_free(self, taken: Collection[str], cause: str = "this name is in use already.") -> None:
        for name in self:
            if name in taken:
                raise self.entry.at(name).error(cause, "Choose another.")


def each(read: Reader[T]) -> Reader[NamedEntries[T]]:
    """A table with any keys."""
    return lambda entry: NamedEntries(entry, read)


def named(read: Reader[T], *, hyphens: bool = False) -> Reader[NamedEntries[T]]:
    """A table whose keys are names."""

    def read_table(entry: Entry) -> NamedEntries[T]:
        entry.check_names(hyphens)
        return NamedEntries(entry, read)

    return read_table


def optional(read: Reader[T]) -> Reader[T | None]:
    return lambda entry: read(entry) if entry.given else None


def needed(read: Reader[T]) -> Reader[T]:
    return lambda entry: read(entry.needed())


def member_of(kind: type[E]) -> Reader[E]:
    return lambda entry: kind(entry.word_among(list(kind)))


def unread(entry: Entry) -> Entry:
    """Leave a value to be read once other keys are known, as the name of a roll must be."""
    return entry

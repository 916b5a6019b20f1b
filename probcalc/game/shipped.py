"""The games that come with probcalc. The tests check them whole, so a question reads only the parts it needs."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from probcalc.game.lazy import Lazy
from probcalc.game.sections import Section

FOLDER = Path(os.path.realpath(__file__)).parent.parent / "games"
_HEADER = re.compile(r"\n\[(?=(rules|requires|rolls|chains|tables|claims|sheet)\.?([\w-]*)[.\]])")


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(name.removesuffix(".toml") for name in os.listdir(FOLDER) if name.endswith(".toml")))


def core() -> list[str]:
    """The games whose tables are made when none is named."""
    return (FOLDER / "core.txt").read_text(encoding="utf-8").split()


def path(name: str) -> str:
    return f"{FOLDER}{os.sep}{name}.toml"


def section(name: str) -> Section:
    """A shipped file, each of whose tables is parsed when it is first read."""
    with open(path(name), "rb", buffering=0) as file:
        head, *pieces = _HEADER.split(file.read().decode())
    groups: dict[str, dict[str, str]] = {}  # the text of the tables, by their first two keys
    for key, part, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        parts = groups.setdefault(key, {})
        parts[part] = f"{parts.get(part, '')}[{text}\n"

    def group(key: str) -> Lazy[Any]:
        """First any keys under its own header, then those with a header each."""
        parts = groups[key]
        own = tomli.loads(parts[""])[key] if "" in parts else {}
        keys = [*own, *filter(None, parts)]
        return Lazy(keys, lambda part: tomli.loads(parts[part])[key][part] if part in parts else own[part])

    top = tomli.loads(f"{head}\n")
    data = Lazy([*top, *groups], lambda key: group(key) if key in groups else top[key])
    return Section(data, {(): f"{name}.toml"}, sound=True)

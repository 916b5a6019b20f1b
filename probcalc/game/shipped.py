"""The games that come with probcalc. The tests check them whole, so a question reads only the parts it needs."""

import os
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from probcalc.game.model import Lazy
from probcalc.game.sections import Section

FOLDER = Path(os.path.realpath(__file__)).parent.parent / "games"
_HEADER = re.compile(r"\n(?=\[(?:(rolls|chains|tables|claims)\.([\w-]+)|(sheet))[.\]])")


@cache
def names() -> tuple[str, ...]:
    return tuple(sorted(name.removesuffix(".toml") for name in os.listdir(FOLDER) if name.endswith(".toml")))


def core() -> list[str]:
    """The games whose tables are made when none is named."""
    return (FOLDER / "core.txt").read_text(encoding="utf-8").split()


def section(name: str) -> Section:
    """A shipped file, each of whose rolls, chains, tables and claims is parsed when it is first read."""
    head, *rest = _HEADER.split((FOLDER / f"{name}.toml").read_bytes().decode().replace("\r\n", "\n"))
    texts: dict[str, dict[str, str]] = {}
    for at in range(0, len(rest), 4):
        group, part = texts.setdefault(rest[at] or rest[at + 2], {}), rest[at + 1] or ""
        group[part] = f"{group.get(part, '')}\n{rest[at + 3]}"
    top = tomllib.loads(head)

    def read(key: str) -> Any:
        if key not in texts:
            return top[key]
        if "" in texts[key]:
            return tomllib.loads(texts[key][""])[key]
        return Lazy(texts[key], lambda part: tomllib.loads(texts[key][part])[key][part])

    return Section(Lazy([*top, *texts], read), {(): f"{name}.toml"})

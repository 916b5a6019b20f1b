"""Refresh the marked regions of manuscripts, and leave every other byte as it was."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from probcalc import files, limits
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game import loading
from probcalc.manuscript import markers, questions
from probcalc.manuscript.markers import Region

_CODE_PAGE = "cp1252"


class Stale(NamedTuple):
    path: Path
    line: int
    question: str
    old: str
    new: str


class Synced(NamedTuple):
    markers: int
    stale: list[Stale]


def _decoded(path: Path, data: bytes) -> tuple[str, str]:
    """Text that encodes back to the same bytes, and its encoding.

    Bytes that are not Unicode are in some code page. They pass through untouched whichever it is,
    and new text goes in as ASCII, which all of them share.
    """
    encoding = files.encoding_of(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise ProbcalcError(f"{path} is damaged {encoding.upper()} text. Save it again as UTF-8.") from None
    encoding = encoding if data.startswith("\ufeff".encode()) else _CODE_PAGE
    return data.decode(encoding, "surrogateescape"), encoding


def _filled(region: Region, answer: str) -> str:
    if region.margin is None:
        return answer
    lines = ["", *answer.rstrip("\n").split("\n"), ""]
    return "".join((region.margin + line).rstrip() + region.newline for line in lines)


def _refreshed(path: Path, data: bytes, budget: int) -> tuple[bytes, int, list[Stale]]:
    text, encoding = _decoded(path, data)
    base = Path(os.path.realpath(path)).parent if path.is_symlink() else path.parent
    try:
        regions = markers.regions(text)
    except markers.MarkerError as error:
        raise ProbcalcError(f"{path}, {error}") from None
    answers: dict[tuple[str, bool], str] = {}
    pieces, stale, done = [], [], 0
    for region in regions:
        if (key := (region.question, region.margin is None)) not in answers:
            try:
                with limits.metered(budget, fresh=True):
                    answer = questions.answer(region.question, base, inline=key[1])
            except ProbcalcError as error:
                kind = LimitError if isinstance(error, LimitError) else ProbcalcError
                raise kind(f"{path}, line {region.line}: {error}") from None
            answers[key] = answer.encode("ascii" if encoding == _CODE_PAGE else "utf-8", "xmlcharrefreplace").decode()
        old, new = text[region.start : region.end], _filled(region, answers[key])
        if old != new:
            stale.append(Stale(path, region.line, region.question, old, new))
        pieces += [text[done : region.start], new]
        done = region.end
    return "".join([*pieces, text[done:]]).encode(encoding, "surrogateescape"), len(regions), stale


def sync(paths: Iterable[Path], check: bool, budget: int) -> Synced:
    """No file is written unless every marker in every file has its answer."""
    distinct = {os.path.realpath(path) if files.exists(path) else str(path): path for path in paths}
    before = {path: files.read_bytes(path, limits.MANUSCRIPT_BYTES) for path in distinct.values()}
    with loading.remembering():
        results = {path: _refreshed(path, data, budget) for path, data in before.items()}
    changed = {path: data for path, (data, _, stale) in results.items() if stale and not check}
    for path in changed:
        if files.read_bytes(path, limits.MANUSCRIPT_BYTES) != before[path]:
            raise ProbcalcError(f"{path} was changed while its odds were worked out. Run sync again.")
    files.write_all(changed)
    return Synced(
        sum(count for _, count, _ in results.values()), [s for _, _, stale in results.values() for s in stale]
    )

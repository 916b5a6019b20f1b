"""Read files as people save them, and write files whole or not at all."""

import codecs
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from probcalc import limits
from probcalc.errors import ProbcalcError
from probcalc.phrases import near_miss

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def path_of(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise ProbcalcError(f"expected the path of a file, not {type(given).__name__}.")
    return Path(given)


def exists(path: Path) -> bool:
    return os.path.exists(path)  # unlike Path.exists, this never raises


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ProbcalcError(f"{path} is not a file. Give the path of a file.")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise ProbcalcError(f"there is no file {path}. {_nearby(path)}") from None
    except (OSError, ValueError) as error:
        raise ProbcalcError(f"cannot read {path}: {_reason(error)}. Check the path and its permissions.") from None
    if len(data) > limit:
        raise limits.past("bytes in a file", limit, f"Is {path} the right file?")
    return data


def _nearby(path: Path) -> str:
    with suppress(OSError, ValueError):
        alike = [other.name for other in path.parent.iterdir() if other.suffix == path.suffix]
        if hint := near_miss(path.name, alike):
            return hint
    return "Check the name and the folder."


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def encoding_of(data: bytes) -> str:
    """The Unicode encoding that the bytes declare or betray. A byte-order mark decodes as a character."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:200].count(0) > len(data[:200]) // 4:
        return "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    return "utf-8"


def read_text(path: Path) -> str:
    data = read_bytes(path, limits.FILE_BYTES)
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ProbcalcError(f"{path}, line {line}: this is not Unicode text. Save the file as UTF-8.") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its target, and move them into place only once all are complete.

    A file keeps its mode, and a symlink keeps pointing at the file that is rewritten.
    """
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            target = Path(os.path.realpath(path))
            if target.exists() and not target.is_file():
                raise ProbcalcError(f"{path} is not a file. Give the path of a file to write.")
            if target.exists() and not os.access(target, os.W_OK):
                raise PermissionError("the file is read-only")
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".probcalc-{os.urandom(6).hex()}.tmp")
            with temporary.open("xb") as file:
                staged[temporary] = target
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        for temporary, path in staged.items():
            temporary.replace(path)
    except (OSError, ValueError) as error:
        raise ProbcalcError(f"cannot write {path}: {_reason(error)}. Check the folder and its permissions.") from None
    finally:
        for temporary in staged:
            with suppress(OSError):
                temporary.unlink()

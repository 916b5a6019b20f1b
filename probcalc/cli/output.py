"""What the commands share: the output options, and sending an answer to the screen or to files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from probcalc import files, limits, options
from probcalc.cli import completion, console
from probcalc.errors import ProbcalcError
from probcalc.options import Options, Words
from probcalc.render import formats
from probcalc.render.text import Screen

FORMAT = options.choice("format", f"One of: {', '.join(formats.EXTENSIONS)}.", list(formats.EXTENSIONS), "FORMAT")
BUDGET = options.option("budget", "Allow N times the usual work and memory.", "N", type=int, default=1)
CHECK = options.option("check", "Write nothing: show what is stale, and exit 1 if anything is.")
OUT = options.option("out", "Write to this file. Its ending chooses the format.", "FILE", type=click.Path())
OUTPUT = [FORMAT, OUT, CHECK, BUDGET]


def command(usage: str, params: Sequence[click.Option]) -> Callable[[Callable[[Options], int]], click.Command]:
    """Make a command of a function from its options to its exit status. Its docstring is the help."""

    def make(run: Callable[[Options], int]) -> click.Command:
        words = click.Argument(["words"], nargs=-1, metavar=usage, shell_complete=completion.words)
        name = run.__module__.rpartition(".")[2]
        settings: dict[str, Any] = {"help_option_names": ["--help"]}
        return Words(name, settings, lambda **given: run(given), [words, *params], help=run.__doc__)

    return make


def format_of(given: Options, default: str = "text") -> str:
    ending = Path(given.get("out") or "").suffix.lower().lstrip(".")
    return given.get("format") or next((f for f, known in formats.EXTENSIONS.items() if known == ending), default)


def answer(
    given: Options, ask: Callable[[Options, Path], object], holds: Callable[[Any], bool] = lambda _: True
) -> int:
    """Ask, print the answer or write it to --out, and give the exit status."""
    if given["check"] and not given["out"]:
        raise ProbcalcError("--check compares a file with the answer. Name the file with --out.")
    format, layout = format_of(given), options.layout(given)
    with console.working(given["budget"]):
        found = ask(given, Path())
        text = formats.write(found, format, layout, Screen() if given["out"] else console.screen())
    if given["out"]:
        return deliver({Path(given["out"]): text}, given["check"]) or int(not holds(found))
    console.say(text, document=format != "text")
    return int(not holds(found))


def deliver(texts: Mapping[Path, str], check: bool) -> int:
    """Write the files that differ or, with `check`, show how they differ."""
    current = {path: _current(path) for path in texts}
    stale = {path: text for path, text in texts.items() if current[path] != text}
    if not check:
        files.write_all({path: text.encode() for path, text in stale.items()})
        for path in texts:
            console.complain(f"{'wrote' if path in stale else 'unchanged'} {path}")
        return 0
    from difflib import unified_diff

    for path, text in stale.items():
        old = (current[path] or "").splitlines()
        lines = unified_diff(old, text.splitlines(), f"{path} (on disk)", f"{path} (as it should be)", lineterm="")
        console.say("".join(line + "\n" for line in lines))
        console.complain(f"{path} is {'missing' if current[path] is None else 'stale'}. Run again without --check.")
    if not stale:
        console.complain(f"{len(texts)} file{' is' if len(texts) == 1 else 's are'} up to date.")
    return int(bool(stale))


def _current(path: Path) -> str | None:
    """A file's text. Line ends that a checkout has converted do not make it stale."""
    if not files.exists(path):
        return None
    return files.read_bytes(path, 10 * limits.MANUSCRIPT_BYTES).decode("utf-8", "replace").replace("\r\n", "\n")

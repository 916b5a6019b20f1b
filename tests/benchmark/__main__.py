"""Run every workload, or those whose names hold the words given, and exit 1 if any misses its target."""

import compileall
import json
import math
import os
import platform
import pty
import re
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from tests.benchmark import ordinary, page
from tests.benchmark.choices import CHOICES
from tests.benchmark.large import SOUND, STORM_PRECISION, TENTHS, TIMED
from tests.benchmark.once import WORKLOADS
from tests.benchmark.pools import GOALS
from tests.benchmark.programs import PROGRAMS
from tests.benchmark.random_tables import TABLES
from tests.benchmark.workloads import FLOORS

ROOT = Path(__file__).parents[2]
RELEASE = "c7b522c"
DICE_LIBRARIES = ("probcalc", "icepool", "dyce")
LIBRARIES = (*DICE_LIBRARIES, "stormpy")
ROUNDS, ENOUGH_SECONDS = 3, 0.5
UNLIMITED, LEAST_ALLOWED, MARGIN = 0, 2, 1.1
ORDINARY_ROLLS, LEAST_QUICK, QUICK_SECONDS, MOST_SECONDS = 200, 196, 1, 10
START_UP_ROUNDS, MOST_START_UP = 21, 1.6
MOST_SLOWER = 1.3
MOST_GROWTH = 15
"""Of time and of memory, for ten times the transitions. Growth with their square would be 100."""
FIRST_LINE_SECONDS = 1
COMMANDS = ["tables pbta", "tables pool", "check pbta", "check pool", "audit pbta", "audit pool"]


class Run(NamedTuple):
    seconds: float
    answer: str | list[float] | None
    """A digest of exact chances, or the bounded figures themselves."""
    megabytes: float = 0
    added_megabytes: float = 0
    """The part of those that the work took, after the imports."""

    def __str__(self):
        return f"{1000 * self.seconds:,.1f}" if self.answer else f"over {1000 * self.seconds:,.0f}"


def once(name, idiom, allowed):
    """The seconds and the answer of a fresh process. One that is stopped has no answer."""
    words = [sys.executable, "-m", "tests.benchmark.once", name, *map(str, idiom), str(allowed)]
    process = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE)
    if process.returncode == -signal.SIGPROF:
        return Run(allowed, None)
    process.check_returncode()
    return Run(*json.loads(process.stdout))


def agree(first, second):
    if isinstance(first, str):
        return first == second
    return all(abs(a - b) <= 2 * STORM_PRECISION for a, b in zip(first, second, strict=True))


@cache
def best_runs(name):
    """Each library's fastest run. They take turns, and a peer is stopped once the target is surely met.

    Storm's sound engine always runs to its end, in every round, since its memory and its answer are wanted too.
    """
    workload = WORKLOADS[name]
    ours = []
    theirs = {(peer, place): [] for peer in LIBRARIES[1:] for place in range(len(getattr(workload, peer)))}
    for _ in range(ROUNDS):
        ours.append(once(name, ("probcalc", 0), UNLIMITED))
        allowed = max(LEAST_ALLOWED, MARGIN * workload.target.ratio * ours[0].seconds)
        for idiom, runs in theirs.items():
            if name in SOUND:
                runs.append(once(name, idiom, UNLIMITED))
            elif sum(run.seconds for run in runs) < ENOUGH_SECONDS:
                runs.append(once(name, idiom, allowed))
    found = [("probcalc", run) for run in ours] + [(peer, run) for (peer, _), runs in theirs.items() for run in runs]
    if not all(agree(ours[0].answer, run.answer) for _, run in found if run.answer):
        sys.exit(f"the answers to {name} differ")
    return dict(sorted(found, key=lambda pair: pair[1].seconds, reverse=True))


def process_seconds(words, folder, python=sys.executable):
    """The processor time of a whole Python process, which imports the probcalc that is in the folder."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([python, *words], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(":--", *["--:"] * (len(cells) - 1))


def beside_storm(names):
    heading("Workload", "probcalc, ms", "Storm, ms", "Ratio", "At most", "probcalc, MB", "Storm, MB", "At most")
    for name in names:
        best, target = best_runs(name), WORKLOADS[name].target
        ours, theirs = best["probcalc"], best["stormpy"]
        quick, small = theirs.seconds / ours.seconds >= target.ratio, ours.megabytes <= target.megabytes
        speed = [
            str(ours),
            str(theirs),
            f"{ours.seconds / theirs.seconds:.1f}",
            verdict(round(1 / target.ratio), quick),
        ]
        row(f"`{name}`", *speed, f"{ours.megabytes:.0f}", f"{theirs.megabytes:.0f}", verdict(target.megabytes, small))
        yield quick and small


def growth():
    heading("Ten times the transitions", "Time", "Memory", "At most")
    for small, large in zip(TENTHS, SOUND, strict=True):
        before, after = (best_runs(name)["probcalc"] for name in (small, large))
        ratios = after.seconds / before.seconds, after.added_megabytes / max(1, before.added_megabytes)
        held = max(ratios) <= MOST_GROWTH
        row(f"`{large}`", *(f"{ratio:.1f}" for ratio in ratios), verdict(MOST_GROWTH, held))
        yield held


def first_line_of_a_diff():
    words, start = [sys.executable, "-m", "probcalc", "diff", "pool", "--rule", "ties=fail"], time.monotonic()
    screen, terminal = pty.openpty()  # a pipe gets the answer whole
    with (
        open(screen, "rb") as shown,
        subprocess.Popen(words, cwd=ROOT, stdout=terminal, stderr=subprocess.DEVNULL) as process,
    ):
        os.close(terminal)
        has_come, seconds = bool(shown.readline()), time.monotonic() - start
        process.kill()
    held = has_come and seconds <= FIRST_LINE_SECONDS
    print(f"\nThe first line of a diff comes in {seconds:.2f} s. Target: at most {verdict(FIRST_LINE_SECONDS, held)}.")
    return held


def verdict(target, held):
    return f"{target}" if held else f"{target} MISSED"


def beside_peers(names):
    heading("Workload", *[f"{library}, ms" for library in DICE_LIBRARIES], "Ratio, at least", "Target")
    for name in names:
        best, target = dict(best_runs(name)), WORKLOADS[name].target
        cells = [str(best.get(library, "")) for library in DICE_LIBRARIES]
        ours = best.pop("probcalc").seconds
        ratio = min([run.seconds for run in best.values()], default=0) / ours
        held = ratio >= target.ratio or ours <= target.seconds
        row(f"`{name}`", *cells, f"{math.floor(10 * ratio) / 10:,}" if best else "", verdict(target, held))
        yield held


def ordinary_rolls():
    answered = [seconds for seconds in ordinary.times(ORDINARY_ROLLS) if seconds is not None]
    quick = sum(seconds <= QUICK_SECONDS for seconds in answered)
    held = quick >= LEAST_QUICK and len(answered) == ORDINARY_ROLLS and max(answered) <= MOST_SECONDS
    print(f"\nOf {ORDINARY_ROLLS} ordinary rolls, {len(answered)} are answered, and {quick} within a second.", end=" ")
    print(f"The slowest takes {max(answered):.1f} s. Target: {verdict(LEAST_QUICK, held)}.")
    return held


def newest_python():
    """The newest of this Python, those on the path, and pyenv's."""
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    folders = [*map(Path, os.get_exec_path()), *versions.glob("3.*/bin")]
    found = {sys.version_info.minor: sys.executable}
    for path in (path for folder in folders for path in folder.glob("python3.*")):
        minor = re.fullmatch(r"python3\.([0-9]+)", path.name)
        if minor and subprocess.run([path, "-c", ""], capture_output=True).returncode == 0:
            found.setdefault(int(minor[1]), path)
    return found[max(found)]


def start_up(folder):
    """Time an installed copy on the newest Python, which is the one that the target is set for."""
    subprocess.run([newest_python(), "-m", "venv", folder], check=True)
    python = folder / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "-q", ROOT], check=True)
    ours, theirs = [], []
    for _ in range(START_UP_ROUNDS):
        ours.append(process_seconds(["-m", "probcalc", "odds", "pbta", "move", "stat=1"], folder, python))
        theirs.append(process_seconds(["-c", "import click, icepool"], folder, python))
    print(f"\nOn {subprocess.check_output([python, '--version'], text=True).strip()}:", end=" ")
    mine, bare = statistics.median(ours), statistics.median(theirs)
    held = mine <= MOST_START_UP * bare
    print(f"start-up takes {1000 * mine:.0f} ms, and importing click and icepool {1000 * bare:.0f} ms.", end=" ")
    print(f"Ratio {mine / bare:.2f}. Target: at most {verdict(MOST_START_UP, held)}.")
    return held


def beside_the_release(folder):
    """Both read the release's own game files. They take turns, since one run of each drifts by more than the margin."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "probcalc"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder, quiet=1)
    heading("Command", "Seconds", "Release", "Ratio", "At most")
    for line in COMMANDS:
        command, game = line.split()
        words = ["-m", "probcalc", command, str(folder / "probcalc" / "games" / f"{game}.toml")]
        rounds = [(process_seconds(words, ROOT), process_seconds(words, folder)) for _ in range(ROUNDS)]
        now, before = map(min, zip(*rounds, strict=True))
        held = now <= MOST_SLOWER * before
        row(f"`{line}`", f"{now:.2f}", f"{before:.2f}", f"{now / before:.2f}", verdict(MOST_SLOWER, held))
        yield held


def in_a_browser(folder):
    heading("The page", "Measured", "At most")
    for name, figure, most in page.figures(folder):
        row(name, f"{figure:.2f}", verdict(most, figure <= most))
        yield figure <= most


def main(words):
    def chosen(name):
        return not words or any(word in name for word in words)

    # An editable install has no bytecode yet, and may be set never to write any.
    compileall.compile_dir(ROOT / "probcalc", quiet=1)
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores; {libraries}")
    held = []
    if names := list(filter(chosen, GOALS | FLOORS | PROGRAMS | TABLES | TIMED)):
        held += beside_peers(names)
    if names := list(filter(chosen, CHOICES | SOUND)):
        held += beside_storm(names)
    if chosen("large: growth"):
        held += growth()
    if chosen("first line of a diff"):
        held.append(first_line_of_a_diff())
    if chosen("ordinary"):
        held.append(ordinary_rolls())
    if chosen("start-up"):
        with tempfile.TemporaryDirectory() as folder:
            held.append(start_up(Path(folder)))
    if chosen("commands"):
        with tempfile.TemporaryDirectory() as folder:
            held += beside_the_release(Path(folder))
    if chosen("page") and page.can_run():
        with tempfile.TemporaryDirectory() as folder:
            held += in_a_browser(Path(folder))
    elif chosen("page"):
        print("\nThe page was not timed: that needs what its tests need.")
    if not held:
        sys.exit("no workload has such a name")
    return 0 if all(held) else 1


sys.exit(main(sys.argv[1:]))

"""Run every workload, or those whose names hold the words given, and exit 1 if any misses its target."""

import compileall
import json
import math
import os
import platform
import shlex
import statistics
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

from tests.benchmark.workloads import FIVE_TEXT, WORKLOADS

PROBCALC = str(Path(sys.executable).with_name("probcalc"))
LIBRARIES = ("probcalc", "icepool", "dyce")
ROUNDS = 15
RSS_PER_MB = 1024**2 if sys.platform == "darwin" else 1024
LARGE = [
    "odds 10000d6 --at-least 35000",
    "odds 1000d20kh500 --at-least 7750",
    f"odds {FIVE_TEXT} --at-least 10000",
]
TENFOLD = {
    "rows": (
        "odds pool check stat=d4..d8 upgrades=0..2 difficulty=1..10",
        "odds pool check stat=d4..d8 upgrades=0..2 difficulty=1..100",
    ),
    "helpers": ("odds pbta move helpers=1..100", "odds pbta move helpers=1..1000"),
    "chain states": ("odds pool duel body=d8 foe_body=d8", "odds pool duel body=d8 foe_body=d8 vigor=20 foe_vigor=19"),
    "chain steps": ("odds pbta level within=1..100", "odds pbta level within=1..1000"),
}
USUAL = ["odds pbta move stat=1", "tables", "check pool", "audit pool", "diff pool --rule ties=fail"]


def best_runs(name):
    """For each library, its fastest fresh process as (seconds, peak MB), and all the answers seen.

    The libraries take turns, so that a busy moment on the machine slows them alike.
    """
    idioms = [(lib, place) for lib in LIBRARIES[1:] for place in range(len(getattr(WORKLOADS[name], lib)))]
    runs, answers = {idiom: [] for idiom in [("probcalc", 0), *idioms]}, set()
    for _ in range(ROUNDS):
        for (library, place), found in runs.items():
            if sum(seconds for seconds, _ in found) < 1.5:
                words = [sys.executable, "-m", "tests.benchmark.once", name, library, str(place)]
                seconds, memory, answer = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
                found.append((seconds, memory / RSS_PER_MB))
                answers.add(answer)
    best = [
        min((run for (lib, _), found in runs.items() if lib == library for run in found), default=None)
        for library in LIBRARIES
    ]
    return best, answers


def command(words):
    """The seconds and peak MB of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"failed: {shlex.join(words)}")
    return time.perf_counter() - start, usage.ru_maxrss / RSS_PER_MB


def ours(line):
    return command([PROBCALC, *line.split()])


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(":--", *["--:"] * (len(cells) - 1))


def peers(names):
    heading("Workload", "probcalc, ms (MB)", "icepool, ms (MB)", "dyce, ms (MB)", "Ratio", "Target")
    for name in names:
        runs, answers = best_runs(name)
        if len(answers) != 1:
            sys.exit(f"the answers to {name} differ")
        ratio, target = min(run[0] for run in runs[1:] if run) / runs[0][0], WORKLOADS[name].target
        cells = [f"{1000 * run[0]:,.1f} ({run[1]:.0f})" if run else "not run" for run in runs]
        shown = f"{math.floor(100 * ratio) / 100:.2f}" if ratio < 100 else f"{math.floor(ratio):,}"
        row(f"`{name}`", *cells, shown, f"{round(target, 2):,}" + " MISSED" * (ratio < target))
        yield ratio >= target


def commands():
    pairs = [(ours(USUAL[0])[0], command([sys.executable, "-c", "import click, icepool"])[0]) for _ in range(30)]
    mine, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"\nStart-up: {1000 * mine:.0f} ms, against {1000 * theirs:.0f} ms to import click and icepool.", end=" ")
    held = mine <= 1.3 * theirs
    print(f"Ratio {mine / theirs:.2f}, target at most 1.3{'' if held else ' MISSED'}.")
    yield held
    heading("Command", "Seconds", "MB")
    for line in (*USUAL[1:], *LARGE):
        seconds, memory = ours(line)
        held = seconds <= 10 and memory <= 1000
        row(f"`{line}`", f"{seconds:.1f}", f"{memory:.0f}" + " MISSED" * (not held))
        yield held
    heading("Ten times the", "Command", "Seconds", "At ten times")
    for name, lines in TENFOLD.items():
        small, large = (ours(line)[0] for line in lines)
        row(name, f"`{lines[0]}`", f"{small:.2f}", f"{large:.2f}")


# An editable install has no bytecode yet, and may be set never to write any.
compileall.compile_dir(Path(__file__).parents[2] / "probcalc", quiet=1)
words = sys.argv[1:]
libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores; {libraries}")
held = list(peers([name for name in WORKLOADS if not words or any(word in name for word in words)]))
held += commands() if not words or "commands" in words else []
sys.exit(not all(held))

"""Look for surprises in a game, from the range of each input and which way things are said to be better."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import inf
from typing import NamedTuple

from probcalc.errors import LimitError, ProbcalcError
from probcalc.exact.estimate import Estimate, Figure
from probcalc.game.inputs import Input, Setting
from probcalc.game.model import Game, Roll
from probcalc.report.answers import Row
from probcalc.report.odds import Asker

_ROLL_CASES, _CHAIN_CASES = 700, 120
Point = tuple[Setting, ...]


class Example(NamedTuple):
    roll: Roll
    where: Mapping[str, tuple[Setting, ...]]
    """The inputs that matter to it, each with its values."""
    before: Row | None = None
    after: Row | None = None


class Finding(NamedTuple):
    kind: str
    """`advantage hurts`, `penalty helps`, `impossible`, `no effect`, `never ends` or `may never end`."""
    input: str | None
    result: str | None
    severity: Fraction
    examples: list[Example]
    """The simplest first."""


class Coverage(NamedTuple):
    cases: int
    moved: int | None
    """How many inputs were moved from their defaults at a time, or None if every combination was tried."""
    skipped: int
    unranged: tuple[str, ...]


class Audit(NamedTuple):
    game: Game
    findings: list[Finding]
    coverage: dict[str, Coverage]


def _range(spec: Input) -> tuple[Setting, ...]:
    if spec.usual is not None:
        return tuple(spec.values(spec.usual))
    if listed := tuple(spec.one_of) or tuple(sorted(spec.names.values())):
        return listed
    if spec.least is not None and spec.most is not None and spec.most - spec.least <= 40:
        return tuple(range(spec.least, spec.most + 1))
    return () if spec.default is None else (spec.default,)


def _edges(figure: Figure) -> tuple[Fraction | float, Fraction | float]:
    return (figure.low, figure.high) if isinstance(figure, Estimate) else (figure, figure)


class _Survey:
    """One roll, tried near its defaults: with as many inputs moved at once as stay quick."""

    def __init__(self, asker: Asker, roll: Roll) -> None:
        self.asker, self.roll = asker, roll
        self.ranges = {name: _range(spec) for name, spec in roll.inputs.items() if name != "within" or not roll.start}
        self.names = list(self.ranges)
        defaults = [roll.inputs[name].default for name in self.names]
        pairs = zip(defaults, self.ranges.values(), strict=True)
        self.base = tuple(d if d is not None and d in values else values[0] for d, values in pairs if values)
        self.rows: dict[Point, Row | None] = {}
        self.moved = 0
        if not all(self.ranges.values()):
            return
        self.row(self.base)
        allowed = _CHAIN_CASES if roll.start else _ROLL_CASES
        while self.moved < len(self.names):
            ring = [point for point, _ in zip(self.ring(self.moved + 1), range(allowed + 1), strict=False)]
            if self.moved and len(self.rows) + len(ring) > allowed:
                break
            self.moved += 1
            for point in ring if self.moved > 1 else self.ring(1):
                self.row(point)

    def ring(self, moved: int) -> Iterator[Point]:
        movable = [at for at, name in enumerate(self.names) if len(self.ranges[name]) > 1]
        for places in combinations(movable, moved):
            for values in product(*([v for v in self.ranges[self.names[at]] if v != self.base[at]] for at in places)):
                changes = dict(zip(places, values, strict=True))
                yield tuple(changes.get(at, value) for at, value in enumerate(self.base))

    def row(self, point: Point) -> Row | None:
        if point not in self.rows:
            asked = dict(zip(self.names, point, strict=True))
            try:
                self.rows[point] = self.asker.row(self.roll, asked, list(self.roll.results), list(self.roll.labels))
            except LimitError:
                raise
            except ProbcalcError:
                if point == self.base:
                    raise
                self.rows[point] = None
        return self.rows[point]

    def where(self, point: Point) -> dict[str, tuple[Setting, ...]]:
        pairs = zip(self.names, point, strict=True)
        return {name: (value,) for name, value in pairs if value != self.roll.inputs[name].default}

    def steps(self, at: int, points: list[Point]) -> Iterator[tuple[Point, Row, Row]]:
        """Pairs of rows that differ by one step up in one input."""
        following = dict(pairwise(self.ranges[self.names[at]]))
        for point in points:
            after = (*point[:at], following.get(point[at], ""), *point[at + 1 :])
            if (first := self.rows.get(point)) is not None and (second := self.rows.get(after)) is not None:
                yield point, first, second

    def reversals(self) -> Iterator[Finding]:
        for at, name in enumerate(self.names):
            if not (good := self.roll.inputs[name].better):
                continue
            for point, before, after in self.steps(at, list(self.rows)):
                for result, better in self.roll.better.items():
                    more, less = (after, before) if better == good else (before, after)
                    low, high = _edges(less[result])[0], _edges(more[result])[1]
                    if high < low:
                        size = Fraction(1) if low == inf else Fraction(low) - Fraction(high)
                        if not self.roll.is_chance(result) and low != inf:
                            size /= max(abs(Fraction(low)), abs(Fraction(high)))
                        where = self.where(point) | {name: (before.settings[name], after.settings[name])}
                        kind = "advantage hurts" if good == "higher" else "penalty helps"
                        yield Finding(kind, name, result, size, [Example(self.roll, where, before, after)])

    def idle_inputs(self) -> Iterator[Finding]:
        for at, name in enumerate(self.names):
            if len(values := self.ranges[name]) > 1 and self.rows and not self.matters(at):
                yield Finding("no effect", name, None, Fraction(1, 2), [Example(self.roll, {name: values})])

    def matters(self, at: int) -> bool:
        """An input that seems idle is tried again from every case, since it may need another to be moved."""
        points = list(self.rows)
        if any(first.results != second.results for _, first, second in self.steps(at, points)):
            return True
        for point in points[::-1]:
            line = [(*point[:at], value, *point[at + 1 :]) for value in self.ranges[self.names[at]]]
            if len({tuple(row.values()) for other in line if (row := self.row(other)) is not None}) > 1:
                return True
        return False

    def explained(self, points: set[Point]) -> list[Example]:
        """These cases, told where possible as the values of one input at which every case tried is one."""
        tried = [point for point, row in self.rows.items() if row is not None]
        if len(points) == len(tried):
            return [Example(self.roll, {})]
        found, left = [], set(points)
        for at, name in enumerate(self.names):
            others = {point[at] for point in tried if point not in points}
            if values := tuple(v for v in self.ranges[name] if v not in others and any(p[at] == v for p in left)):
                found.append(Example(self.roll, {name: values}))
                left = {point for point in left if point[at] not in values}
        for point in [point for point in tried if point in left]:
            found.append(Example(self.roll, self.where(point), self.rows[point]))
        return found

    def dead_ends(self) -> Iterator[Finding]:
        rows = {point: row for point, row in self.rows.items() if row is not None}
        stuck = {point for point, row in rows.items() if self.roll.start and row["steps"] == inf}
        hopeless = {point for point in stuck if all(rows[point][name] in (0, inf) for name in self.roll.results)}
        for kind, points in (("never ends", hopeless), ("may never end", stuck - hopeless)):
            if points:
                yield Finding(kind, None, None, Fraction(1), self.explained(points))
        for name in filter(self.roll.is_chance, self.roll.results):
            if never := {point for point, row in rows.items() if row[name] == 0} - stuck:
                severity = Fraction(1) if len(never) == len(rows) else Fraction(len(never), 100 * len(rows))
                yield Finding("impossible", None, name, severity, self.explained(never))

    def coverage(self) -> Coverage:
        unranged = tuple(name for name, values in self.ranges.items() if len(values) < 2)
        whole = self.moved >= len(self.names) - len(unranged)
        skipped = sum(row is None for row in self.rows.values())
        return Coverage(len(self.rows) - skipped, None if whole else self.moved, skipped, unranged)


def audit(game: Game, rolls: tuple[str, ...] = ()) -> Audit:
    asker = Asker(game)
    groups: dict[tuple[str | None, ...], Finding] = {}
    coverage = {}
    for roll in [game.roll(name) for name in rolls or game.rolls]:
        survey = _Survey(asker, roll)
        for finding in (*survey.idle_inputs(), *survey.reversals(), *survey.dead_ends()):
            key = finding.kind, finding.input, finding.result
            if known := groups.get(key):
                known.examples.extend(finding.examples)
                finding = known._replace(severity=max(known.severity, finding.severity))
            groups[key] = finding
        coverage[roll.name] = survey.coverage()
    for finding in groups.values():
        finding.examples.sort(key=lambda example: len(example.where))
    return Audit(game, sorted(groups.values(), key=lambda finding: -finding.severity), coverage)

"""Answer questions about a game's rolls and chains, and about typed expressions."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from probcalc import limits
from probcalc.engine import bounds, checks, terms
from probcalc.engine.checks import PLAIN
from probcalc.engine.scope import Scope
from probcalc.engine.solver import Solver
from probcalc.errors import ProbcalcError, quoted, suggestion
from probcalc.exact.estimate import Figure
from probcalc.game import declared, inputs, loading, playing
from probcalc.game.inputs import Handful, Input, Setting
from probcalc.game.model import NO_GAME, Game, Roll, Table
from probcalc.game.playing import Play
from probcalc.language import parser, tree, words
from probcalc.language.pasted import canonical
from probcalc.report.answers import THRESHOLDS, Basis, Odds, Row, cut_depth
from probcalc.report.distribution import Distribution

if TYPE_CHECKING:
    from probcalc.game.chains import Run

Settings = Mapping[str, Setting]


class Asker:
    """Answers rows about one game, and remembers what they share and what they rest on."""

    def __init__(self, game: Game, solver: Solver | None = None) -> None:
        self.game, self.solver = game, solver or Solver()
        self.noted: dict[Hashable, None] = {}
        self.runs: dict[Any, Run] = {}

    def play(self, row: Settings) -> Play:
        return Play(self.game, cut_depth(row), self.solver)

    def row(self, roll: Roll, asked: Settings, results: Sequence[str], labels: Sequence[str] = ()) -> Row:
        limits.spend(50)
        given = roll.completed(asked)
        settings = {**given, **asked}
        play = self.play(asked)
        binder = play.binder()
        scope = play.scope(binder, given, {**roll.lets}) if roll.start else play.open(binder, roll, given)
        if roll.start:
            run = self.run(roll, asked)
            within: Any = given.get("within")
            found: dict[str, Figure] = {n: run.steps if n == "steps" else run.chance(n, within) for n in results}
            return Row(settings, found, self.labels(scope, roll, labels), run=run)
        numbers: dict[str, Any] = {name: scope.lookup(f".{name}") for name in results}
        binder.raise_failures()
        self.noted |= binder.noted
        distribution = None
        if not roll.name and "mean" in numbers:
            if threshold := next((name for name in THRESHOLDS if name in asked), None):
                test = terms.compare(THRESHOLDS[threshold], numbers["mean"], asked[threshold])  # type: ignore[arg-type]
                numbers = {"chance": test, **numbers}
            else:
                distribution = Distribution(self.solver, numbers["mean"])
        found = {name: bounds.mean_of(self.solver, term) for name, term in numbers.items()}
        return Row(settings, found, self.labels(scope, roll, labels), distribution)

    def labels(self, scope: Scope, roll: Roll, names: Sequence[str]) -> dict[str, Setting]:
        if roll.start and names:
            scope = scope.inner({name: scope.value(node) for name, node in roll.start.items()})
        return {n: playing.as_setting(scope.value(roll.labels[n]), roll.labels[n].span, plain=False) for n in names}

    def run(self, chain: Roll, asked: Settings) -> "Run":
        from probcalc.game.chains import Run

        given = {name: value for name, value in chain.completed(asked).items() if name != "within"}
        key = (chain.name, cut_depth(asked), *given.values())
        if key not in self.runs:
            self.runs[key] = Run(self.play(asked), chain, given)
        self.noted |= self.runs[key].noted
        return self.runs[key]

    def odds(self, roll: Roll, rows: Sequence[Settings], results: Sequence[str], labels: Sequence[str]) -> Odds:
        self.noted = {}
        answered = [self.row(roll, row, results or list(roll.results), labels) for row in rows]
        title = f"{roll.title}: {roll.about}" if roll.about else roll.title
        return _collected(title, roll, answered, rows, Basis.of(self.game, self.noted))


def _collected(title: str, roll: Roll, answered: list[Row], asked: Sequence[Settings], basis: Basis) -> Odds:
    names = dict.fromkeys(name for row in asked for name in row)
    depth = None
    if len({cut_depth(row) for row in asked}) == 1:
        depth = cut_depth(asked[0])
        if "depth" in names:
            del names["depth"]
            answered = [replace(r, settings={k: v for k, v in r.settings.items() if k != "depth"}) for r in answered]
    return Odds(title, roll, tuple(answered), tuple(names), basis, depth)


def chosen(roll: Roll, results: Sequence[object], owner: str) -> list[str]:
    names = [canonical(str(result)) for result in results]
    for name in names:
        if name not in roll.results:
            fix = f"To set it, type {name}=1." if name in roll.inputs else suggestion(name, roll.results)
            raise ProbcalcError(f"{owner} has no result {quoted(name)}. {fix}")
    return list(dict.fromkeys(names))


def depth_values(depth: object) -> dict[str, list[Setting]]:
    return {} if depth is None else {"depth": declared.depths(depth)}


def game_rows(game: Game, roll: Roll, given: Mapping[str, object], depth: object) -> list[dict[str, Setting]]:
    for name in given:
        if name in game.rules and name not in roll.inputs:
            raise ProbcalcError(f"{name} is a rule of {game.name}, not an input. Type --rule {name}={given[name]}.")
    return inputs.grid(inputs.read_values(roll.inputs, given, f"{game.name} {roll.name}") | depth_values(depth))


def game_odds(game: Game, name: object, results: Sequence[object], given: Mapping[str, object], depth: object) -> Odds:
    roll = game.roll(name)
    wanted = chosen(roll, results, f"{game.name} {roll.name}")
    return Asker(game).odds(roll, game_rows(game, roll, given, depth), wanted, list(roll.labels))


def table_odds(game: Game, table: Table, solver: Solver, depth: object = None) -> Odds:
    rows = [{**cut, **row} for cut in inputs.grid(depth_values(depth)) for row in table.rows]
    asker = Asker(loading.with_rules(game, table.rules), solver)
    answer = asker.odds(table.roll, rows, table.show, table.layout.labels or ())
    return replace(answer, title=table.title, name=table.name, note=table.note, layout=table.layout)


def typed_rolls(texts: Sequence[object], names: Sequence[object], dialect: str | None) -> list[Roll]:
    """Expressions as rolls, each of which takes all the names."""
    known = [canonical(str(name)) for name in names]
    if not texts or not all(isinstance(text, str) for text in texts):
        raise ProbcalcError("expected a game or a dice expression as text, such as '2d6+1'.")
    nodes = [parser.parse_typed(str(text), dialect) for text in texts]
    for node in nodes:
        if isinstance(node, tree.Name) and node.name not in known:
            raise loading.no_game(node.name, "Or type dice, such as 2d6+1.")
        checks.check(node, dict.fromkeys(known, PLAIN), {}, typed=True)
    used = {part.name for node in nodes for part in tree.walk(node) if isinstance(part, tree.Name)}
    for name in known:
        if name in ("depth", *THRESHOLDS):
            raise ProbcalcError(f"{name} is an option, not a name. Type --{name.replace('_', '-')} N.")
        if name not in used:
            raise ProbcalcError(
                f"the expression does not use {quoted(name)}. Use it, as in 2d6+{name}, or leave it out."
            )
    if len({tree.is_question(node) for node in nodes}) > 1:
        raise ProbcalcError("a yes-or-no question cannot stand beside a number. Ask about them one at a time.")
    return [declared.expression_roll(node, known, node.span.text) for node in nodes]


def typed_rows(
    roll: Roll, given: Mapping[str, object], thresholds: Mapping[str, object], depth: object
) -> list[dict[str, Setting]]:
    values = inputs.read_values(roll.inputs, given, "the expression")
    asked = {name: value for name, value in thresholds.items() if value is not None}
    if len(asked) > 1:
        raise ProbcalcError("give only one of --at-least, --at-most and --exactly. For a range, type '5 <= 2d6 <= 9'.")
    for name, value in asked.items():
        option = f"--{name.replace('_', '-')}"
        if "chance" in roll.results:
            raise ProbcalcError(f"this is a yes-or-no question already. Leave out {option}, or the comparison.")
        values[name] = Input(option, "any").values(value)
        if any(isinstance(threshold, Handful) for threshold in values[name]):
            raise ProbcalcError(f"{option} takes a number. To compare two rolls, type '2d6 >= d12'.")
    return inputs.grid(values | depth_values(depth))


def typed_basis(rolls: Sequence[Roll], noted: Mapping[Hashable, None]) -> Basis:
    nodes = [result.node for roll in rolls for result in roll.results.values() if result.node]
    cautions = dict.fromkeys(caution for node in nodes for caution in words.cautions(node))
    return Basis.of(NO_GAME, noted)._replace(read_as=tuple(map(words.in_words, nodes)), cautions=tuple(cautions))


def expression_odds(
    texts: Sequence[object],
    given: Mapping[str, object],
    thresholds: Mapping[str, object],
    depth: object,
    dialect: str | None,
) -> Odds:
    rolls = typed_rolls(texts, list(given), dialect)
    rows, asker = typed_rows(rolls[0], given, thresholds, depth), Asker(NO_GAME)
    inputs.check_rows(len(rows) * len(rolls))
    asked, answered = [], []
    for roll in rolls:
        for row in rows:
            asked.append({"expression": roll.title, **row} if len(rolls) > 1 else row)
            answered.append(asker.row(roll, asked[-1], list(roll.results)))
    title = " against ".join(roll.title for roll in rolls)
    return _collected(title, rolls[0], answered, asked, typed_basis(rolls, asker.noted))


def distribution(text: object, given: Mapping[str, object], depth: object, dialect: str | None) -> Distribution:
    (roll,) = typed_rolls([text], list(given), dialect)
    rows = typed_rows(roll, given, {}, depth)
    if len(rows) > 1:
        raise ProbcalcError("a distribution takes one value for each name. For ranges, use odds(...).rows.")
    play = Play(NO_GAME, cut_depth(rows[0]))
    scope = play.open(binder := play.binder(), roll, roll.completed(rows[0]))
    term: Any = scope.lookup(f".{next(iter(roll.results))}")
    binder.raise_failures()
    return Distribution(play.solver, term)

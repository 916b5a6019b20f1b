"""Build and check the tables, the charts and the claims that a game file declares."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from probcalc.engine.bind import checks, vetting
from probcalc.engine.bind.checks import PLAIN, Callee, ValueShape
from probcalc.engine.bind.functions import means_builtin
from probcalc.errors import ProbcalcError
from probcalc.game.file import checking, choices, queries
from probcalc.game.file.checking import Callees, Shapes
from probcalc.game.file.entries import NamedEntries
from probcalc.game.file.keys import ChartKeys, ClaimKeys, TableKeys
from probcalc.game.file.queries import argument_input, callees_of, check_call
from probcalc.game.file.rolls import RollReader
from probcalc.game.model import cases, layout, subjects
from probcalc.game.model.cases import DEPTH, THRESHOLDS, Axis
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Input, InputKind, Role, check_rows
from probcalc.game.model.layout import Footnote, Look, PictureKind, TableLayout
from probcalc.game.model.subjects import (
    CHANCE,
    GIVEN,
    MEASURES,
    TOTAL,
    Chain,
    Columns,
    Mechanic,
    Query,
    ResultKind,
    Steering,
    Subject,
    Wanted,
)
from probcalc.game.model.tables import Claim, DeclaredChart, DeclaredTable, OpenRange, read_range
from probcalc.game.rolls.binding import RULES, call_name
from probcalc.language import tree
from probcalc.language.pasted import canonical
from probcalc.language.tree import Calculation, Call, Dotted, ExtraOperator, Literal, Name, Node, Operation
from probcalc.phrases import as_title
from probcalc.records import replace

_SUBJECTS = (TableKeys.of.name, TableKeys.expression.name, TableKeys.columns.name)


def read_table(name: str, keys: TableKeys, reader: RollReader, *, footnote: Footnote | None = None) -> DeclaredTable:
    """Build and check a table. `footnote` is the game's own, for a table that states none."""
    shared = {} if isinstance(keys.given.value, str) else keys.given.table()
    blocks = [block | {key: value for key, value in shared.items() if key not in block} for block in keys.rows]
    varied = list(dict.fromkeys(key for block in blocks for key in block))
    subject = _subject(keys, [key for key in varied if key != DEPTH.name], reader)
    thresholds = [key for key in varied if key in THRESHOLDS and key not in subject.inputs]
    wanted = _wanted(keys, subject, has_threshold=bool(thresholds))
    subject, query = _query(keys, subject, wanted, reader)
    labels = list(subject.labels) if isinstance(subject, Mechanic) else []
    headed = [
        *subject.settable(varied),
        *subject.results,
        *map(canonical, query.results),
        *labels,
        *thresholds,
        DEPTH.name,
    ]
    titles = _titles(keys, [*headed, CHANCE] if thresholds else headed)
    titles |= {text: titles[canonical(text)] for text in query.results if canonical(text) in titles}
    with keys.at(TableKeys.rows).blamed():
        axes = tuple(_axes(block, subject) for block in blocks)
        check_rows(sum(map(cases.count, axes)))
    for rule, entry in keys.rules.among(reader.rules).items():
        with entry.blamed():
            reader.rules[rule].read(entry.value)
    return DeclaredTable(
        name,
        title=as_title(name) if keys.title is None else keys.title,
        subject=replace(subject, titles={**subject.titles, **titles}),
        blocks=axes,
        layout=_layout(keys, varied, labels).over(TableLayout(footnote=footnote)),
        note=keys.note,
        wanted=wanted,
        query=query,
        rules=tuple(keys.rules.entry.table().items()),
    )


def _titles(keys: TableKeys, headed: Sequence[str]) -> dict[str, str]:
    """The titles of the table's headings. A variant that changes its subject may leave the old titles behind."""
    inherited = [name for name in keys.titles if keys.titles.entry.at(name).is_inherited]
    keys.titles.entry.only([*headed, *inherited])
    return {name: title for name, title in keys.titles.items() if name in headed}


def _subject(keys: TableKeys, names: Sequence[str], reader: RollReader) -> Subject:
    if sum(key in keys.entry.table() for key in _SUBJECTS) != 1:
        raise keys.entry.error('a table needs one of these: a roll, as in of = "move", an expression, or columns.')
    if keys.of:
        if keys.let:
            raise keys.let.entry.error("a table of a roll has no lets of its own.", "Give them to the roll.")
        return reader.get(keys.of.word_among(reader.keys))
    keys.let.check_free(names)
    if keys.columns is not None:
        return read_columns(keys.columns, keys.let, names, reader)
    assert keys.expression, "it has one of the three"
    checking.check_all([keys.expression], _shapes(keys, names, reader), reader.roll_callees)
    return subjects.expression(keys.expression, names, title=keys.expression.span.written, lets=dict(keys.let))


def _shapes(keys: TableKeys, names: Iterable[str], reader: RollReader) -> Shapes:
    return checking.with_lets(keys.let, {**reader.names, **dict.fromkeys(names, PLAIN)}, reader.roll_callees)


def _wanted(keys: TableKeys, subject: Subject, *, has_threshold: bool) -> Wanted:
    given = keys.given.expression() if isinstance(keys.given.value, str) else None
    if isinstance(subject, Mechanic):
        questions = queries.read_questions(keys.show.texts(), subject.results, keys.show.place)
    else:
        questions = dict.fromkeys(keys.show.words_among(subject.results))
    steering = Steering(choices.aim_of(keys.aim), dict(keys.play))
    return Wanted(questions, given, distribution=keys.distribution, has_threshold=has_threshold, steering=steering)


def _query(keys: TableKeys, subject: Subject, wanted: Wanted, reader: RollReader) -> tuple[Subject, Query]:
    if isinstance(subject, Mechanic):
        try:
            return queries.checked(subject, wanted, reader.roll_callees)
        except ProbcalcError as error:
            raise error if error.place else error.within(keys.entry.place) from None
    if wanted.steering != Steering():
        raise keys.entry.error("aim and play are for a table of a roll or a chain.", "Name one with of.")
    if isinstance(subject, Columns) and (wanted.given or wanted.distribution):
        advice = "Write the condition in each, as in chance(roll.miss, given=roll.trouble)."
        raise keys.entry.error("columns have no condition or distribution in common.", advice)
    if wanted.given:
        checking.check_all([wanted.given], _shapes(keys, [*subject.inputs, TOTAL], reader), reader.roll_callees)
    return subject, Query({name: subject.results[name] for name in wanted.questions}, given=wanted.given)


def _axes(block: Mapping[str, object], subject: Subject) -> tuple[Axis, ...]:
    known = {**THRESHOLDS, **subject.settable(block)} if isinstance(subject, Mechanic) else subject.inputs
    axes = []
    for name, values in block.items():
        if name == DEPTH.name:
            axes += cases.depth_axes(values)
        else:
            axes += cases.read_axes(known, {name: values}, subject.name or "it")
    return tuple(axes)


def _layout(keys: TableKeys, varied: Sequence[str], labels: Sequence[str]) -> TableLayout:
    return TableLayout(
        across=keys.across.word_among(varied) if keys.across else None,
        transpose=keys.transpose,
        cumulative=keys.cumulative,
        group=keys.group,
        tail=keys.tail,
        figures=keys.figures,
        digits=keys.digits,
        labels=keys.labels.words_among(labels),
        footnote=keys.footnote,
    )


def read_chart(name: str, keys: ChartKeys, reader: RollReader, *, footnote: Footnote | None) -> DeclaredChart:
    with keys.size.blamed():
        size = layout.size_of(keys.size.value)
    with keys.dpi.blamed():
        dpi = layout.dpi_of(keys.dpi.value)
    with keys.colours.blamed():
        colours = layout.colours_of(keys.colours.value)
    table = read_table(name, keys, reader, footnote=footnote)
    return DeclaredChart(table, Look(size=size, dpi=dpi, colours=colours), keys.file or PictureKind.SVG)


def read_claim(name: str, keys: ClaimKeys, reader: RollReader) -> Claim:
    nodes = [keys.test, *keys.let.values()]
    keys.ranges.check_free(keys.let, "a let has this name too.")
    inputs = _inputs_passed(keys.ranges, nodes, reader)
    ranges, opened = {}, []
    for key, entry in keys.ranges.items():
        with entry.blamed():
            if isinstance(values := read_range(inputs[key], entry.value), OpenRange):
                opened.append(values)
            else:
                ranges[key] = values
    with keys.ranges.entry.blamed():
        check_rows(cases.count(ranges.values()))
    names = checking.with_lets(keys.let, {**reader.names, **checking.shapes_of(inputs.values())}, _callees(reader))
    _check_test(keys.test, keys.let.values(), names, _callees(reader))
    says = keys.test.span.written if keys.says is None else keys.says
    return Claim(name, says, inputs=inputs, ranges=ranges, open=tuple(opened), lets=dict(keys.let), test=keys.test)


def typed_claim(text: str, game: Game, origin: str) -> Claim:
    """A test that a person types. Its text is its name."""
    test = vetting.from_file(text, origin)
    chains = {name: chain for name, chain in game.rolls.items() if isinstance(chain, Chain)}
    callees = {call_name(name): Callee(partial(check_call, chain), chain.settable()) for name, chain in chains.items()}
    callees |= {**callees_of(game), **dict.fromkeys(MEASURES, Callee(_check_measure))}
    rules = {RULES: ValueShape(checking.shapes_of(game.rules.values()))}
    _check_test(test, (), checking.with_lets({**game.own.dice, **game.own.decks}, rules, callees), callees)
    return Claim(text, text, inputs={}, ranges={}, open=(), lets={}, test=test)


def _check_test(test: Node, lets: Iterable[Node], names: Shapes, callees: Callees) -> None:
    shape = checks.check(test, names, callees)
    for node in (test, *lets):
        _check_percentages(node)
    if not shape.is_test or isinstance(test, Dotted):
        raise ProbcalcError(
            "a claim is true or false.", test.span, advice="Compare something, as in chance(...) >= 50%."
        )


def read_columns(
    columns: NamedEntries[Node], lets: NamedEntries[Node], names: Sequence[str], reader: RollReader
) -> Columns:
    if not columns:
        raise columns.entry.error('expected at least one column, as in columns.miss = "chance(move(stat).miss)".')
    inputs = _inputs_passed(names, [*columns.values(), *lets.values()], reader)
    shapes = checking.with_lets(lets, {**reader.names, **checking.shapes_of(inputs.values())}, _callees(reader))
    checking.check_all(columns.values(), shapes, _callees(reader))
    return Columns(
        name="",
        title="",
        inputs=inputs,
        results={
            name: ResultKind.FLAG if _of_chances(node, lets) else ResultKind.MEAN for name, node in columns.items()
        },
        titles={},
        place=columns.entry.place,
        lets=dict(lets),
        definitions=dict(columns),
    )


def _of_chances(node: Node, lets: Mapping[str, Node]) -> bool:
    """Whether this is worked out from chances alone, as `1 - chance(...)` is."""
    parts: Sequence[Node] = ()
    match node:
        case Name() if node.name in lets:
            parts = [lets[node.name]]
        case Operation(operators=("-", *_), operands=(Literal(value=1), *rest)):
            parts = rest
        case Operation() if set(node.operators) <= {"+", "-", "*", "/"}:
            parts = node.operands
        case Calculation(arithmetic=ExtraOperator.WHOLE_POWER):
            parts = node.operands[:1]
        case Call(name="if"):
            parts = [part for part in node.arguments[1:] if tree.whole_number(part) not in (0, 1)]
        case Call(name="min" | "max" | "abs"):
            parts = node.arguments
    return _is_chance(node) or (bool(parts) and all(_of_chances(part, lets) for part in parts))


def _callees(reader: RollReader) -> Callees:
    return reader.roll_callees | reader.chain_callees | dict.fromkeys(MEASURES, Callee(_check_measure))


def _check_measure(call: Call) -> ValueShape:
    if len(call.arguments) != 1 or any(name != GIVEN for name, _ in call.named):
        advice = f"Write {call.name}(roll.miss), or {call.name}(roll.miss, given=roll.trouble)."
        raise ProbcalcError(f"{call.name} takes one question, and perhaps a condition.", call.span, advice=advice)
    return PLAIN


def _is_chance(node: Node) -> bool:
    return isinstance(node, Call) and node.name == CHANCE


def _check_percentages(root: Node) -> None:
    for node in tree.walk(root):
        compares = isinstance(node, Operation) and node.operators[0] in tree.COMPARISONS
        if not (compares and any(map(_is_chance, tree.children(node)))):
            continue
        for part in tree.children(node):
            if isinstance(part, Literal) and not isinstance(part.value, str) and part.value > 1:
                raise ProbcalcError("no chance is above 1.", part.span, advice=f"Did you mean {part.span.written}%?")


def _inputs_passed(names: Collection[str], nodes: Sequence[Node], reader: RollReader) -> dict[str, Input]:
    """An input for each name, which takes the values of the first input that the name is passed to whole."""
    rolls = {call_name(name): roll for name, roll in reader.all().items()}
    calls = [part for node in nodes for part in tree.walk(node) if isinstance(part, Call) and part.name in rolls]
    calls = [call for call in calls if not means_builtin(call, rolls[call.name].inputs)]
    found: dict[str, Input] = {}
    for call in calls:
        for key, argument in tree.arguments(call).items():
            if isinstance(argument, Name) and argument.name in names and argument.name not in found:
                spec = argument_input(rolls[call.name], key, argument)
                found[argument.name] = replace(spec, name=argument.name, role=Role.INPUT)
    return {name: found.get(name) or Input(name, InputKind.ANY) for name in names}

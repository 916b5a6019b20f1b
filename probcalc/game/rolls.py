"""Read and check the rolls and chains of a game file."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from probcalc.engine import checks
from probcalc.engine.checks import PLAIN, Callee, Shape
from probcalc.engine.functions import DIE_NAMES, FUNCTIONS
from probcalc.errors import ProbcalcError, quoted, suggestion
from probcalc.game.inputs import Input, read_input
from probcalc.game.model import Lazy, Result, Roll, Statement, capitalised
from probcalc.game.sections import Section
from probcalc.language import tree
from probcalc.language.tree import Call, Name, Node

_SHARED = ("title", "about", "takes", "let", "labels", "titles", "assumes", "requires", "better")
_ROLL_RESULTS = {"bands": "band", "flags": "flag", "means": "mean"}
WITHIN = Input("within", least=0, about="count only this many steps")


def shape_of(spec: Input) -> Shape:
    return Shape(words=[str(word) for word in spec.one_of]) if spec.kind == "word" else PLAIN


def arguments(call: Call) -> dict[str, Node]:
    """A roll's arguments by name. A bare name passes on the value of that name."""
    found = dict(call.named)
    for argument in call.arguments:
        if not isinstance(argument, Name):
            raise ProbcalcError(
                f"say which input this is, as in {call.name}(name={argument.span.written}).", argument.span
            )
        if argument.name in found:
            raise ProbcalcError(f"'{argument.name}' is given twice. Remove one.", argument.span)
        found[argument.name] = argument
    return found


def check_lets(
    lets: Mapping[str, Node], names: dict[str, Shape], callees: Mapping[str, Callee], bands: Sequence[str] = ()
) -> None:
    """Check named expressions, each after those that it reads, and add their shapes to `names`."""
    reads = {name: _names_read(node, lets) for name, node in lets.items()}
    for earlier, band in pairwise(bands):  # a band holds only where those before it do not
        reads[band].setdefault(earlier, lets[band])
    try:
        order = list(TopologicalSorter(reads).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"this is circular: {' reads '.join(cycle[:8])}. Give one of them another name or value."
        raise ProbcalcError(message, reads[cycle[0]][cycle[1]].span) from None
    names |= dict.fromkeys(lets, PLAIN)
    for name in order:
        names[name] = checks.check(lets[name], names, callees)


def _names_read(node: Node, among: Mapping[str, Node]) -> dict[str, Node]:
    if isinstance(node, Name):
        return {node.name: node} if node.name in among else {}
    found: dict[str, Node] = {}
    for place, child in enumerate(tree.children(node)):
        inner = _names_read(child, among)
        if place == 1 and isinstance(node, Call) and node.name in FUNCTIONS and FUNCTIONS[node.name].per_die:
            inner = {name: at for name, at in inner.items() if name not in DIE_NAMES}
        found |= inner
    return found


def _check_added_lets(section: Section, lets: Mapping[str, Node], others: Sequence[Node]) -> None:
    """A misspelt `let` in a variant would otherwise change nothing, silently."""
    for name in lets:
        if (*section.path, name) in section.files:
            nodes = [*others, *(node for other, node in lets.items() if other != name)]
            if not any(name in _names_read(node, lets) for node in nodes):
                raise section.error(
                    name, f"nothing reads this name. {suggestion(name, [other for other in lets if other != name])}"
                )


def statements(section: Section, test_key: str, required: bool) -> tuple[Statement, ...]:
    found = []
    for name in section:
        entry = section.table(name, short="text").only("text", test_key)
        entry.need("text")
        found.append(
            Statement(entry.text("text"), entry.expression(test_key) if required or test_key in entry else None)
        )
    return tuple(found)


class RollReader:
    def __init__(self, file: Section, rules: Mapping[str, Input], checked: bool) -> None:
        self.checked = checked
        """Whether the file is known to be sound, so that its expressions need no checking."""
        self.sections: dict[str, tuple[Section, bool]] = {}
        """For each name, the table that holds it, and whether it is a chain."""
        for key in ("rolls", "chains"):
            for name in (group := file.table(key)).names(hyphens=True):
                if name in self.sections or name in (*FUNCTIONS, "chance", "mean"):
                    raise group.error(name, "this name belongs to a roll or a function already. Choose another.")
                self.sections[name] = group, key == "chains"
        self.rules = Shape({name: shape_of(rule) for name, rule in rules.items()})
        self.rolls = Lazy(self.sections, self.read)
        self.reading: list[str] = []

    def section(self, name: str) -> Section:
        return self.sections[name][0].table(name)

    def callees(self, chains: bool = False) -> dict[str, Callee]:
        found = {}
        for name, (_, is_chain) in self.sections.items():
            if chains or not is_chain:
                found[name.replace("-", "_")] = lambda call, name=name: self.check_call(name, call)
        return found  # type: ignore[return-value]

    def check_call(self, name: str, call: Call) -> Shape:
        if name in self.reading:
            cycle = " uses ".join([*self.reading[self.reading.index(name) :], name])
            raise ProbcalcError(f"this is circular: {cycle}. For a rule that repeats, write a chain.", call.span)
        roll = self.rolls[name]
        for key, node in arguments(call).items():
            if key not in roll.inputs:
                raise ProbcalcError(f"{name} has no input {quoted(key)}. {suggestion(key, roll.inputs)}", node.span)
            checks.check_word(shape_of(roll.inputs[key]).words or roll.inputs[key].names, node)
        return Shape(dict.fromkeys([*roll.results, *roll.labels], PLAIN))

    def input(self, name: str, section: Section) -> Input:
        """An input, with whatever it leaves out taken from the one that it is `like`."""
        data, seen = dict(section.data), set()
        while like := Section(data, section.files, section.path).text("like").lower():
            roll, _, other = like.partition(".")
            takes = self.section(roll).table("takes") if roll in self.sections else None
            if takes is None or other not in takes or like in seen:
                known = [f"{r}.{i}" for r in self.sections for i in self.section(r).table("takes")]
                fix = "It leads in a circle." if like in seen else suggestion(like, known)
                raise section.error("like", f"there is no input {quoted(like)} to be like. {fix}")
            seen.add(like)
            del data["like"]
            data = {**takes.table(other, short="default").data, **data}
        return read_input(name, Section(data, section.files, section.path))

    def read(self, name: str) -> Roll:
        self.reading.append(name)
        try:
            return self._read(name, self.section(name), self.sections[name][1])
        finally:
            self.reading.pop()

    def _read(self, name: str, section: Section, is_chain: bool) -> Roll:
        section.only(*_SHARED, *(("start", "next", "ends") if is_chain else _ROLL_RESULTS))
        takes = section.table("takes")
        inputs = {key: self.input(key, takes.table(key, short="default")) for key in takes.names()}
        for reserved in {"depth", *["within"] * is_chain} & set(inputs):
            raise takes.error(reserved, "probcalc gives this name a meaning of its own. Choose another.")
        lets, start, steps, labels = (section.table(key).expressions() for key in ("let", "start", "next", "labels"))
        for key, clashes in (("let", lets.keys() & {*inputs, *start}), ("start", start.keys() & inputs)):
            for clash in sorted(clashes):
                raise section.table(key).error(clash, "this name is in use already. Choose another.")
        if not {"ends", *_ROLL_RESULTS} & set(section) and (
            near := suggestion(name, sorted(self.sections.keys() - {name}))
        ).startswith("Did"):
            raise section.error(None, f"this has no results. {near}")
        results = _results(section, {"ends": "end"} if is_chain else _ROLL_RESULTS)
        if is_chain:
            if not start or "steps" in results:
                raise section.error(None, 'a chain needs a state, as in start.xp = "0", and no end named steps.')
            section.table("next").only(*start)
            results["steps"] = Result("steps", None)
        for clash in sorted(labels.keys() & results):
            raise section.table("labels").error(clash, "a result has this name. Choose another.")
        assumes = statements(section.table("assumes"), "when", required=False)
        requires = statements(section.table("requires"), "test", required=True)

        inputs |= {"within": WITHIN} if is_chain else {}
        titles, better = (
            section.table("titles").only(*inputs, *results, *labels),
            section.table("better").only(*results),
        )
        roll = Roll(
            name,
            section.where(),
            section.text("title", capitalised(name.replace("-", " ").replace("_", " "))),
            section.text("about"),
            inputs,
            lets,
            results,
            labels,
            {key: titles.text(key) for key in titles},
            assumes,
            requires,
            {key: better.choice(key, ("higher", "lower")) or "" for key in better},
            start,
            steps,
        )
        if not self.checked:
            self._check(roll, section)
        return roll

    def _check(self, roll: Roll, section: Section) -> None:
        inputs = {key: shape_of(spec) for key, spec in roll.inputs.items() if spec is not WITHIN}
        names, callees, lets = {"rules": self.rules, **inputs}, self.callees(), roll.lets
        for node in roll.start.values():
            checks.check(node, names, callees)
        names |= dict.fromkeys(roll.start, PLAIN)
        nodes = {key: result.node for key, result in roll.results.items() if result.node}
        readable = {key: node for key, node in nodes.items() if not (roll.start or key in inputs or key in lets)}
        check_lets({**readable, **lets}, names, callees, [key for key in readable if roll.results[key].kind == "band"])
        used = [
            *roll.next.values(),
            *roll.labels.values(),
            *(s.test for s in (*roll.assumes, *roll.requires) if s.test),
        ]
        for node in (*(node for key, node in nodes.items() if key not in readable), *used):
            checks.check(node, names, callees)
        _check_added_lets(section.table("let"), lets, [*nodes.values(), *used])


def _results(section: Section, kinds: Mapping[str, str]) -> dict[str, Result]:
    results: dict[str, Result] = {}
    for key, kind in kinds.items():
        for name, node in section.table(key).expressions().items():
            if name in results:
                raise section.table(key).error(name, "another result has this name. Choose another.")
            results[name] = Result(kind, node)
    if not results:
        raise section.error(
            None, f"this has no results. Add {' or '.join(kinds)}, as in {next(iter(kinds))}.name = ..."
        )
    return results

"""`diff` of the tables of two games. Each side answers a table as it declares it, in the rows of both."""

from collections.abc import Collection, Mapping, Sequence

from probcalc import limits, usage
from probcalc.answers.diff import Compared
from probcalc.answers.edits import Revision, Shift
from probcalc.engine.bind.vetting import Refused, needed
from probcalc.engine.solve.solver import Solver
from probcalc.errors import LimitError, ProbcalcError
from probcalc.game.file import queries
from probcalc.game.model import cases
from probcalc.game.model.cases import Assignment, Case, at_depths, case_of
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Role
from probcalc.game.model.subjects import Mechanic, ResultKind, Steering
from probcalc.game.model.tables import DeclaredTable
from probcalc.phrases import as_title, quoted, suggestion
from probcalc.questions import pairing, tables
from probcalc.questions.question import Question
from probcalc.records import replace


class TableDiff:
    def __init__(self, revision: Revision, question: Question) -> None:
        """Refuse the question's inputs and depth now if they are wrong, so that no table is blamed for them."""
        self.before, self.after = revision.before, revision.after
        self.inputs, self.depth = question.canonical_inputs(), question.depth
        self.edited = {edit.path[1] for edit in revision.edits if edit.path[0] == "tables"}
        self.requires_more = any("requires" in edit.path for edit in revision.edits)
        self.tables = _tables(self.before, self.after, self.inputs)
        self.solver = Solver()
        self.parts: list[Compared] = []
        self.left_out: list[str] = []
        self.unanswered: set[str] = set()
        """The rolls of the tables that were left out."""
        readable = [table for table in self.tables.values() if isinstance(table, DeclaredTable)]
        _check_inputs(self.before, readable, self.inputs)
        for table in readable:
            at_depths(_overridden(table, [case_of()], self.inputs), self.depth)

    def work_out(self, revision: Revision) -> None:
        """A table that fails, or passes a limit, is left out with the reason."""
        same = {(each.roll, each.result) for each in revision.effects if each.verdict is Shift.SAME}
        for name, table in self.tables.items():
            try:
                with limits.own_share():
                    self._compare(needed(table), same)
            except ProbcalcError as error:
                is_only_after = name in self.after.tables and name not in self.before.tables
                if isinstance(table, DeclaredTable):
                    self.unanswered.add(table.subject.name)
                if isinstance(error, LimitError) or not is_only_after:  # a new table may be of a new roll
                    title = table.title if isinstance(table, DeclaredTable) else as_title(name)
                    is_a_name_gone = not (isinstance(error, LimitError) or error.place or error.span)
                    self.left_out.append(f"{title}: {error.cause if is_a_name_gone else error}")

    def unshown(self, revision: Revision) -> set[tuple[str, str]]:
        """The results that move, and that no declared table of their roll shows to."""
        if self.inputs:  # the tables were not asked as they stand
            return set()
        shown = {
            (part.before.roll.name, result)
            for part in self.parts
            if part.before.name in self.before.tables or part.before.name in self.after.tables
            for row in part.rows
            for result in row.change
            if row.before[result] != row.after[result]
        }
        for roll in self.after.rolls.values():
            shares = {(roll.name, name) for name, kind in roll.results.items() if kind is ResultKind.BAND}
            if len(shares) > 1 and len(shares - shown) == 1:  # they add up to 100%, so the others tell of the last
                shown |= shares
        moved = [each for each in revision.effects if each.verdict.moves and each.roll not in self.unanswered]
        return {(each.roll, each.result) for each in moved} - shown

    def _compare(self, table: DeclaredTable, same: Collection[tuple[str, str]]) -> None:
        sides = [self._in(game, table) for game in (self.before, self.after)]
        asked = self._cases(table, *sides)
        old = tables.table_odds(self.before, sides[0], [case for case, _ in asked], solver=self.solver)
        if self._is_unchanged(sides, [case for case, _ in asked], same):
            new = old
        else:
            new = tables.table_odds(self.after, sides[1], [case for _, case in asked], solver=self.solver)
        moved = [
            name for first, second in asked for name in second.shown if second.shown[name] != first.shown.get(name)
        ]
        self.parts.append(replace(pairing.in_order(old, new), moved=tuple(dict.fromkeys(moved))))

    def _in(self, game: Game, table: DeclaredTable) -> DeclaredTable:
        """The game's own table of that name or, if it has none, the same table of its roll."""
        if table.name in game.tables:
            return needed(game.tables[table.name])
        if not isinstance(table.subject, Mechanic):
            raise ProbcalcError(f"{game.name} does not have this table.")
        roll = game.roll(table.subject.name)
        questions = {text: node for text, node in table.wanted.questions.items() if node or text in roll.results}
        roll, query = queries.checked(roll, replace(table.wanted, questions=questions), queries.callees_of(game))
        return replace(table, subject=roll, query=query, layout=replace(table.layout, labels=()))

    def _cases(self, table: DeclaredTable, old: DeclaredTable, new: DeclaredTable) -> list[tuple[Case, Case]]:
        """Each row of either table that both can take. A value that a table gives all its rows stays on its side."""
        own = _not_varied(old, new)
        pairs = [(case, _with_values_of(new, case, own)) for case in old.cases()]
        pairs += [(_with_values_of(old, case, own), case) for case in new.cases()]
        found: dict[frozenset[object], tuple[Case, Case]] = {}
        refusals = []
        for pair in pairs:
            first, second = (at_depths(_overridden(table, [case], self.inputs), self.depth) for case in pair)
            for before, after in zip(first, second, strict=True):
                try:
                    found.setdefault(frozenset(before.shown.items()), (_case_in(old, before), _case_in(new, after)))
                except ProbcalcError as error:
                    refusals.append(error)
        if not found:
            raise refusals[0]
        if refusals:
            self.left_out.append(f"{table.title}, in some rows: {refusals[0]}")
        return list(found.values())

    def _is_unchanged(
        self, sides: Sequence[DeclaredTable], asked: Sequence[Case], same: Collection[tuple[str, str]]
    ) -> bool:
        """Whether the table shows only declared results, under the conditions for which they were proved the same."""
        old, new = sides
        query, roll = old.query, old.subject
        if not isinstance(roll, Mechanic) or old.name in self.edited or old.rules or old.wanted.steering != Steering():
            return False
        if (
            query.undeclared
            or query.given
            or query.focus
            or query.also != new.query.also
            or any(case.depth is not None or case.state for case in asked)
        ):
            return False
        if self.requires_more:  # a proof covers only the cases that both sides allow
            return False
        is_alike = roll.inputs == new.subject.inputs and roll.results == new.subject.results
        return is_alike and all((roll.name, result) in same for result in query.results or roll.results)


def _tables(before: Game, after: Game, inputs: Mapping[str, object]) -> dict[str, DeclaredTable | Refused]:
    """The declared tables of both, and one row for any roll that has none."""
    found = {**before.tables, **{name: table for name, table in after.tables.items() if name not in before.tables}}
    covered = {table.subject.name for table in found.values() if isinstance(table, DeclaredTable)}
    for roll in before.rolls.values():
        can_be_asked = all(spec.default is not None or spec.name in inputs for spec in roll.readable_inputs())
        if can_be_asked and roll.name not in covered:
            name = f"{roll.name} (no table)" if roll.name in found else roll.name
            found[name] = DeclaredTable(name, roll.title, roll)
    return found


def _check_inputs(game: Game, among: Sequence[DeclaredTable], inputs: Mapping[str, object]) -> None:
    known = dict.fromkeys(name for table in among for name in table.subject.settable(inputs))
    for name, value in inputs.items():
        if name not in known:
            advice = f"Type {usage.rule(name, str(value))}." if name in game.rules else suggestion(name, known)
            raise ProbcalcError(f"no table of {game.name} has an input {quoted(name)}.", advice=advice)


def _overridden(table: DeclaredTable, asked: Sequence[Case], inputs: Mapping[str, object]) -> list[Case]:
    """The cases, with those of the inputs that the table takes put in."""
    own = {name: value for name, value in inputs.items() if name in table.subject.settable(inputs)}
    overrides = cases.combinations(cases.read_axes(table.subject.settable(own), own, table.name))
    return [case.overridden(*override) for case in asked for override in overrides]


def _not_varied(*sides: DeclaredTable) -> set[str]:
    """The names that neither table varies from row to row."""
    rows = [[case.shown for case in table.cases()] for table in sides]
    names = {name for side in rows for row in side for name in row}
    return {name for name in names if all(len({row.get(name) for row in side}) == 1 for side in rows)}


def _with_values_of(table: DeclaredTable, case: Case, names: Collection[str]) -> Case:
    """The case, with these names as the table has them: at its value, or left out."""
    own = [axis[0] for axis in table.blocks[0] if axis[0][0].name in names]
    return case_of([*(pair for pair in case.stated if pair[0].name not in names), *own])


def _case_in(table: DeclaredTable, case: Case) -> Case:
    """One side's roll may not take an input, or not its value."""
    subject = table.subject
    stated: list[Assignment] = []
    for spec, value in case.stated:
        if isinstance(subject, Mechanic) and spec.role not in (Role.DEPTH, Role.THRESHOLD):
            own = cases.input_named(subject.settable([spec.name]), spec.name, subject.name)
            stated.append((own, own.read(value)))
        else:
            stated.append((subject.inputs.get(spec.name, spec), value))
    return case_of(stated)

"""Work out the row of results for each case of a roll, a chain, an expression or computed columns."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import partial
from math import inf

from probcalc import limits, usage
from probcalc.answers.distribution import Distribution, WordDistribution
from probcalc.answers.odds import Basis, Odds, Row
from probcalc.engine.bind.binder import AnyCut, Depth
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Assumed, Caution, Explodes, Notes, RuleRead
from probcalc.engine.solve.conditioning import Impossible
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import dice
from probcalc.engine.terms.term import Term
from probcalc.errors import ProbcalcError
from probcalc.game import asking, fights, measuring
from probcalc.game.asking import Terms
from probcalc.game.chains import markov_chain
from probcalc.game.chains.solved import SolvedChains
from probcalc.game.model.cases import DEPTH, Case, case_of
from probcalc.game.model.fights import ORDER_OF_PLAY, Encounter
from probcalc.game.model.game import Game
from probcalc.game.model.inputs import Setting
from probcalc.game.model.subjects import (
    STEPS,
    Chain,
    Columns,
    Mechanic,
    Query,
    ResultKind,
    Roll,
    Subject,
    SubjectOutline,
)
from probcalc.game.rolls.binding import GameBinder
from probcalc.game.rolls.settings import as_label
from probcalc.language import tree
from probcalc.language.tree import Name
from probcalc.phrases import joined, quoted
from probcalc.questions import distributions, outlines, zero_by_default
from probcalc.records import replace


class Asker:
    """Answers cases of one game, and remembers what they share and what they rest on."""

    def __init__(self, game: Game, solver: Solver | None = None) -> None:
        self.game = game
        self.solver = solver or Solver()
        self.chains = SolvedChains()
        self.noted: Notes = {}
        self._game_binders: dict[Depth, GameBinder] = {}
        self._fight: tuple[Encounter, object, Asker, Chain] | None = None

    def game_binder(self, depth: Depth = None) -> GameBinder:
        if depth not in self._game_binders:
            self._game_binders[depth] = GameBinder(self.game, depth, self.solver)
        return self._game_binders[depth]

    def fight(self, encounter: Encounter, case: Case) -> tuple[Asker, Chain, Case]:
        """The chain that an encounter is in this case, with who answers for it and the case to ask. One is kept."""
        key = case.inputs, case.within, encounter.aim
        if not (self._fight and self._fight[0].fighters is encounter.fighters and self._fight[1] == key):
            made = fights.compiling.compiled(self.game, encounter, case, self.solver)
            self.noted |= made.noted
            asker = Asker(made.game, self.solver)
            asker.noted = self.noted
            self._fight = encounter, key, asker, made.chain
        return *self._fight[2:], replace(case_of(), depth=case.depth, threshold=case.threshold)

    def odds(self, subject: Subject, cases: Sequence[Case], query: Query, labels: Sequence[str]) -> Odds:
        is_chosen = bool(query.results)
        query = replace(query, results=query.results or self.usual_results(subject, cases, query))
        rows = []
        for case in cases:
            with limits.one_row():
                rows.append(self.row(subject, case, query, labels))
        title = subject.title
        if isinstance(subject, Mechanic) and (about := self.game.about_roll(subject)):
            title += f": {about}"
        odds = self.collected(title, subject, query, cases=cases, rows=rows)
        if isinstance(subject, Mechanic) and not is_chosen:
            aside = Asker(self.game, self.solver)  # what it tries is no part of this answer's basis
            odds = replace(odds, idle=zero_by_default.results(odds, cases, query, row=partial(aside.row, subject)))
        if type(subject) is Chain and len(cases) == 1 and not (query.given or query.focus) and subject.ends:
            markov = self.chain_of(subject, cases[0])
            if not markov.has_clock and (transitions := markov.transitions()):
                return replace(odds, transitions=transitions)
        return odds

    def usual_results(self, subject: Subject, cases: Sequence[Case], query: Query) -> dict[str, ResultKind]:
        """All that it declares, but for those of a chain that have no value in some of these cases."""
        results = {**subject.results, **query.also}
        if not isinstance(subject, Chain):
            return results
        results[STEPS] = results.pop(STEPS)
        is_given_an_end = isinstance(query.given, Name) and query.given.name in subject.ends
        limited = [case for case in cases if case.within is not None]
        is_of_other_runs = bool(query.given) and not is_given_an_end
        if limited and (not subject.ends or is_of_other_runs or self.chain_of(subject, limited[0]).has_clock):
            results = {name: kind for name, kind in results.items() if name != STEPS or name in query.also}
        at_the_end = [*subject.definitions, *subject.totals]
        unlimited = [case for case in cases if case.within is None]
        if not at_the_end or query.given or not any(self._may_never_end(subject, case) for case in unlimited):
            return results
        caution = f"It may never end, so for {joined(at_the_end, 'and')} say after how many steps, as in within=10."
        self.noted[Caution(caution)] = None
        return {name: kind for name, kind in {**subject.results, **query.also}.items() if name not in at_the_end}

    def collected(
        self, title: str, subject: SubjectOutline, query: Query, *, cases: Sequence[Case], rows: list[Row]
    ) -> Odds:
        """A depth that all the cases share is stated once, and not in each row."""
        asked = dict.fromkeys(spec.name for case in cases for spec, _ in case.stated)
        depths = {case.depth for case in cases}
        depth = None
        if DEPTH.name in asked and len(depths) == 1:
            depth = depths.pop()
            del asked[DEPTH.name]
            rows = [replace(row, settings=_without(row.settings, DEPTH.name)) for row in rows]
        subject, rows = outlines.fitted(subject, query, rows)
        basis = outlines.said_back(self.basis(), query, cases)
        return Odds(title, subject, tuple(rows), asked=tuple(asked), basis=basis, depth=depth)

    def basis(self) -> Basis:
        rules = [rule for name, rule in self.game.rules.items() if RuleRead(name) in self.noted]
        meanings = {rule.name: rule.one_of.get(self.game.setting(rule.name), "") for rule in rules}
        assumed = [meanings[rule.name] for rule in rules if meanings[rule.name] and rule.assumed]
        notes = [note for note in self.noted if isinstance(note, Assumed)]
        keys = [note.key for note in notes if note.key in self.game.sentences]
        of_fights = [note.text for note in notes if note.text and note.key not in keys]
        short = {meanings[rule.name]: rule.short.get(self.game.setting(rule.name), "") for rule in rules}
        short |= {self.game.worded(note.key) if note.key in keys else note.text: note.short for note in notes}
        return Basis(
            readings={rule.name: meanings[rule.name] for rule in rules if meanings[rule.name] and not rule.assumed},
            assumed=(*assumed, *dict.fromkeys([*of_fights, *map(self.game.worded, keys)])),
            unconfirmed=tuple(self.game.worded(key) for key in keys if self.game.changes_under(key)),
            short={text: words for text, words in short.items() if words},
            order_of_play={note.text: note.key[1] for note in notes if note.key[:1] == (ORDER_OF_PLAY,)},
            changed=self.game.typed_changes(),
            explodes=Explodes() in self.noted,
            cautions=tuple(note.text for note in self.noted if isinstance(note, Caution)),
        )

    def row(self, subject: Subject, case: Case, query: Query, labels: Sequence[str] = ()) -> Row:
        try:
            if isinstance(subject, Chain):
                return self._row_of_chain(subject, case, query, labels)
            return self._row(subject, case, query, labels)
        except Impossible:
            raise impossible(subject, case, query) from None

    def _row(self, subject: Subject, case: Case, query: Query, labels: Sequence[str] = ()) -> Row:
        settings, terms = subject.settings(case), self.terms(subject, case, query)
        if isinstance(subject, Columns):
            return Row(
                settings, {name: measuring.figure_of(x, f"{subject.place}.{name}") for name, x in terms.of.items()}
            )
        shown = _labels(subject, terms.scope, labels) if isinstance(subject, Roll) else {}
        distribution = None
        if case.threshold is None and asking.focus_of(subject, query):
            distribution = self._distribution(subject, case, query, terms)
        if isinstance(distribution, WordDistribution):
            return Row(settings, {str(word): chance for word, chance in distribution.items()}, shown, distribution)
        figures = {name: terms.number(name).figure(is_steps=name == STEPS) for name in terms.of}
        self.noted |= terms.scope.binder.noted
        is_plain_roll = isinstance(subject, Roll) and not subject.choices  # any other is worked out in many scopes
        unread = tuple(name for name in subject.inputs if is_plain_roll and name not in terms.scope.needed)
        return Row(settings, figures, shown, distribution, unread=unread)

    def _row_of_chain(self, chain: Chain, case: Case, query: Query, labels: Sequence[str]) -> Row:
        """The steps are counted with no limit, but under the same play as the results that are within some."""
        unlimited = replace(chain, horizon=case.within), replace(case, within=None)
        on_steps = {name: kind for name, kind in query.results.items() if _is_about_steps(chain, query, name)}
        others = {name: kind for name, kind in query.results.items() if name not in on_steps}
        parts = [(asked, own) for asked, own in (((chain, case), others), (unlimited, on_steps)) if own]
        rows = [self._row(*asked, replace(query, results=own)) for asked, own in parts]
        figures = ChainMap(*map(dict, rows))
        row = rows[0] if query.focus else Row(chain.settings(case), {name: figures[name] for name in query.results})
        cannot_end = row.get(STEPS) == inf and not (chain.ends and self.chain_of(*unlimited).ends_reached())
        return replace(row, labels=_labels(chain, self._at_start(chain, case), labels), cannot_end=cannot_end)

    def chain_of(self, chain: Chain, case: Case) -> markov_chain.MarkovChain:
        if isinstance(chain, Encounter):
            asker, chain, case = self.fight(chain, case)
            return asker.chain_of(chain, case)
        return self.chains.under_its_policy(
            self.game_binder(case.depth),
            chain.standing_at(case.state),
            chain.completed(case.inputs),
            within=case.within,
        )

    def _may_never_end(self, chain: Chain, case: Case) -> bool:
        return not chain.ends or self.chain_of(chain, case).may_never_end()

    def _at_start(self, chain: Chain, case: Case) -> Scope:
        game_binder, inputs = self.game_binder(case.depth), chain.completed(case.inputs)
        if case.state and (
            start := self.chains.solver(game_binder, chain.standing_at(case.state), inputs).process.start
        ):
            columns = zip(chain.start, zip(*start.of, strict=True), strict=False)
            inputs |= {name: values[0] for name, values in columns if len(set(values)) == 1}
        lets = {name: node for name, node in (*chain.lets.items(), *chain.start.items()) if name not in inputs}
        return game_binder.scope(game_binder.binder(), inputs, lets)

    def terms(
        self,
        subject: Subject,
        case: Case,
        query: Query,
        opened: Mapping[str, Term] | None = None,
        *,
        any_cut: bool = False,
    ) -> Terms:
        """`opened` are inputs that are left open, and `any_cut` leaves the depth so."""
        if isinstance(subject, Encounter):
            assert not (opened or any_cut), "only a formula leaves these open, and an encounter has none"
            asker, chain, case = self.fight(subject, case)
            if subject.horizon is not None and chain.choices:
                self.noted[Caution("The rounds are those of the best play with no limit on them.")] = None
            return asker.terms(chain, case, fights.compiling.translated(subject, query))
        if isinstance(subject, Chain):
            subject = subject.standing_at(case.state)
        game_binder = self.game_binder(AnyCut() if any_cut else case.depth)
        inputs = subject.completed({**case.inputs, **(opened or {})})
        terms = asking.terms(game_binder, self.chains, subject, case=case, inputs=inputs, query=query)
        self.noted |= terms.scope.binder.noted
        return terms

    def distribution(self, subject: Subject, case: Case, query: Query) -> Distribution:
        try:
            return self._distribution(subject, case, query, self.terms(subject, case, query))
        except Impossible:
            raise impossible(subject, case, query) from None

    def _distribution(self, subject: Subject, case: Case, query: Query, terms: Terms) -> Distribution:
        (name,) = terms.of
        remake = partial(_coded_anew, self.game, subject, case, query)
        terms.number(name).check()
        coded = distributions.TermDistribution(terms.number(name), remake)
        return WordDistribution(coded, {word: dice.code_of(word) for word in terms.words}) if terms.words else coded


def impossible(subject: SubjectOutline, case: Case, query: Query) -> ProbcalcError:
    assert query.given is not None
    stated = " ".join(f"{name}={subject.spec(name).typed(value)}" for name, value in case.shown.items())
    cause = f"{quoted(query.given.span.written)} never happens{f' with {stated}' if stated else ''}."
    advice = f"Give {usage.option('given')} a test that can hold, or change the inputs."
    names = tree.names_in([query.given])
    if subject.name and names and names <= subject.inputs.keys():
        advice = f"To set an input, type it with no {usage.option('given')}."
    return ProbcalcError(cause, advice=advice, place=query.given.span.origin)


def _is_about_steps(chain: Chain, query: Query, name: str) -> bool:
    """Whether it reads the steps, and nothing else that depends on how the run goes."""
    if name not in query.undeclared:
        return name == STEPS
    return chain.reads_only_steps(query.undeclared[name]) and query.given is None


def _coded_anew(game: Game, subject: Subject, case: Case, query: Query) -> Distribution:
    terms = Asker(game).terms(subject, case, query)
    remake = partial(_coded_anew, game, subject, case, query)
    return distributions.TermDistribution(terms.number(next(iter(terms.of))), remake)


def _labels(mechanic: Mechanic, scope: Scope, names: Sequence[str]) -> dict[str, Setting]:
    return {name: as_label(scope.value(mechanic.labels[name]), mechanic.labels[name].span) for name in names}


def _without(settings: Mapping[str, Setting], name: str) -> dict[str, Setting]:
    return {key: value for key, value in settings.items() if key != name}

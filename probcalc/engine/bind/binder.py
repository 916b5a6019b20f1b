"""The state of turning one question into terms: its dice, its cases, and what may go wrong in it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from math import inf
from typing import TypeVar

from probcalc import limits, usage
from probcalc.engine.bind import word_faces
from probcalc.engine.bind.values import Cases, Note, Notes, Single, Taken, Value, described, words_in
from probcalc.engine.solve import conditioning
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import branches, comparisons, dice, graph, leaves, pools, reads
from probcalc.engine.terms.pools import Pool
from probcalc.engine.terms.term import (
    CHANCE,
    FIRST_SOURCE,
    OF_DIE,
    OPEN,
    Operand,
    Term,
    is_yes_or_no,
    sources_of,
    whole_edge,
)
from probcalc.errors import LimitError, ProbcalcError, Span, tolerated
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.weights import Number
from probcalc.language.tree import Rival
from probcalc.records import record

T = TypeVar("T")
Failures = dict[tuple[Operand, ProbcalcError], None]
"""Errors, each with the condition under which a roll meets it."""

FEW = 16
"""A term with fewer values than this is cheap to take case by case."""
INFINITE = 10**90
"""The least that an infinite mean is taken to be, so that it compares above any other number."""
_CASE_COST = 40


@record()
class AnyCut:
    """Stands for every depth at once, as a formula in the depth needs."""


Depth = int | AnyCut | None
"""The most extra rolls of a die. None is no limit."""


class StillOpen(Exception):
    """An input that was left open is needed as a plain number."""

    def __init__(self, needed_by: Operand = 0) -> None:
        super().__init__()
        self.needed_by = needed_by

    def parts(self) -> list[Term]:
        """The largest parts of the term that rest on open inputs alone, and keep it from having a few known values."""
        waiting = [self.needed_by] if isinstance(self.needed_by, Term) else []
        found: dict[Term, None] = {}
        while waiting:
            term = waiting.pop()
            if term not in found and term.sources != OPEN:
                opened = [arg for arg in term.args if isinstance(arg, Term) and arg.sources & OPEN]
                waiting += [arg for arg in opened if not arg.finite] or opened
            found[term] = None
        return [term for term in found if term.sources == OPEN]


class Binder:
    def __init__(self, solver: Solver, depth: Depth = None, *, as_written: bool = False) -> None:
        self.solver = solver
        self.depth = depth
        self.failures: Failures = {}
        self.noted: Notes = {}
        self.drawn: dict[int, int] = {}
        """How many cards have been taken from each shuffled deck."""
        self.decks: dict[str, Value] = {}
        """Those of the game's own decks that have been read."""
        self.always_drawn: Collection[int] = ()
        """The identities of the definitions that take cards from a lasting deck, even where nothing reads them."""
        self.rivals: dict[tuple[object, str], dict[str, tuple[Rival, int]]] = {}
        """For each making of a roll and each kind of dice, the bands and flags that write them, and their sources."""
        self.as_written = as_written
        """Whether each form is taken as it is written, with no look at what may have been meant."""
        self.settled: Mapping[Term, Number] | None = None
        """In a step that is bound for many states, the parts of the state that have one value in all of them."""
        self.stand_ins: dict[int, Value] = {}
        """In a trial, the values that some nodes are taken to have, by the identity of the node."""
        self._shuffles: dict[int, tuple[Single, int]] = {}
        self._infinities: list[Term] = []
        self._sources = 0
        self._stages = 0

    def note(self, note: Note) -> None:
        self.noted[note] = None

    def new_source(self) -> int:
        self._sources += 1
        limits.spend(3 + self._sources // 200)
        return FIRST_SOURCE << (self._sources - 1)

    def take_cases(self, count: int) -> None:
        """Charge the meter for work that is done case by case. `Evaluation.value` charges for each node."""
        limits.spend(_CASE_COST * count)

    def new_stage(self) -> int:
        self._stages += 1
        return self._stages

    def shuffle_of(self, deck: Single) -> int:
        """The source of a deck's order. It is this very value that is the deck, not its cards."""
        if id(deck) not in self._shuffles:
            self._shuffles[id(deck)] = deck, self.new_source()
        return self._shuffles[id(deck)][1]

    def shuffle_so_far(self, deck: Value) -> int:
        """The source of its order, or 0 if nothing has been drawn from it."""
        return self._shuffles[id(deck)][1] if id(deck) in self._shuffles else 0

    def infinity(self) -> Term:
        """An unknown that compares above any number."""
        self._infinities.append(leaves.unknown(f"infinity {len(self._infinities)}", (INFINITE, inf), False))
        return self._infinities[-1]

    def read_again(self, value: Value) -> Value:
        """A named value, with each infinity in it a new unknown: infinity less itself is not 0."""
        if not self._infinities or not isinstance(value, Term):
            return value
        infinities = [term for term in graph.nodes(value) if term in self._infinities]
        return graph.substitute(value, {term: self.infinity() for term in infinities})

    def fail_if(self, condition: Operand, error: Callable[[], ProbcalcError]) -> None:
        if isinstance(condition, Term):
            self.failures[condition, error()] = None
        elif condition:
            # What has failed for every roll stands in as 0, which may be why this condition holds.
            certain = (earlier for when, earlier in self.failures if when == 1 and not isinstance(earlier, Taken))
            raise next(certain, None) or error()

    def apart(self, work: Callable[[], T]) -> tuple[T, Failures]:
        """Do the work, and hand back its failures instead of recording them."""
        outer, self.failures = self.failures, {}
        try:
            return work(), self.failures
        finally:
            self.failures = outer

    def trial(self, work: Callable[[], T]) -> T | None:
        """Work out what is no part of the answer, to see what a text may have meant. None if that fails."""
        before = self.drawn, self.as_written, self.stand_ins
        self.drawn, self.as_written, self.stand_ins = {}, True, {}
        try:
            with tolerated():
                return self.apart(work)[0]
            return None
        finally:
            self.drawn, self.as_written, self.stand_ins = before

    def guarded(self, condition: Callable[[], Operand], work: Callable[[], T]) -> T | None:
        """A value that matters only under a condition, and so is an error only then. None if it fails."""
        value: T | None
        try:
            value, failures = self.apart(work)
        except LimitError:
            raise
        except ProbcalcError as error:
            value, failures = None, {(1, error): None}
        if failures:
            reached = condition()
            for when, failure in failures:
                self.failures[branches.every([reached, when]), failure] = None
        return value

    def raise_failures(self) -> None:
        """Raise the first error that some roll really meets."""
        failures, self.failures = self.failures, {}
        for condition, error in failures:
            if isinstance(error, Taken):
                continue
            if sources_of(condition) & OPEN:
                raise StillOpen
            if conditioning.can_happen(self.solver, condition):
                raise error

    def cases(self, selector: Term, work: Mapping[Number, Callable[[], Value]]) -> Value:
        """Join the values of several cases into one. A case that fails takes the value of another."""
        keys = tuple(work)
        self.take_cases(len(keys))
        found = []
        before, most = self.drawn, dict(self.drawn)
        for key, do in work.items():
            self.drawn = dict(before)  # only one case happens, so their draws do not add up
            try:
                found.append(self.guarded(partial(comparisons.equals, selector, key), do))
            except StillOpen:
                if self.settled is not None and selector.sources == OPEN:
                    raise StillOpen(selector) from None  # what one case needs is no concern of the states in another
                raise
            most |= {deck: count for deck, count in self.drawn.items() if count > most.get(deck, 0)}
        self.drawn = most
        stand_in = next((value for value in found if value is not None), None)
        if stand_in is None:
            raise next(reversed(self.failures))[1]
        values = [stand_in if value is None else value for value in found]
        numbers = [value for value in values if isinstance(value, Operand)]
        if len(numbers) == len(values):
            return branches.pick(selector, keys, numbers)
        return Cases(selector, dict(zip(keys, values, strict=True))) if len(keys) > 1 else stand_in

    def each_case(self, value: Value, use: Callable[[Single], Value]) -> Value:
        """Call `use` on a value, in each of its cases if it has any."""
        if not isinstance(value, Cases):
            return use(value)
        work = {key: partial(self.each_case, case, use) for key, case in value.cases.items()}
        return self.cases(value.selector, work)

    def each_value(self, x: Operand, span: Span, use: Callable[[Number], Value]) -> Value:
        """Call `use` on a number that must be known outright, for each value that a roll may give it."""
        if not isinstance(x, Term):
            return use(x)
        values = self._values(x, span)
        if len(values) > limits.scaled(limits.CASES):
            advice = f"Use fewer dice here, or {limits.raise_the_budget()}."
            raise limits.past("ways that one roll can go", limits.scaled(limits.CASES), advice, span)
        return self.cases(x, {value: partial(use, value) for value in values})

    def _values(self, term: Term, span: Span) -> Sequence[Number]:
        if term.sources & OPEN and not (term.whole and term.high - term.low < FEW):
            raise StillOpen(term)
        if term.sources & OF_DIE and not (term.whole and term.finite):
            raise ProbcalcError("this cannot depend on the die being read. Use it in a comparison instead.", span)
        if term.sources & (OPEN | OF_DIE):
            return range(whole_edge(term.low), whole_edge(term.high) + 1)
        try:
            return sorted(self.solver.weights(term).of)
        except NoExactRoute:
            advice = f"Limit it with min(..., 20), or cut the explosions with {usage.option('depth', 9)}."
            raise ProbcalcError(f"this has no largest value, and one is needed here. {advice}", span) from None

    def each_whole(self, value: Value, span: Span, least: int | None, use: Callable[[int], Value]) -> Value:
        def checked(number: Number) -> Value:
            if number.denominator != 1:
                raise ProbcalcError(f"this must be a whole number, and can be {number}. Round it with floor().", span)
            if least is not None and number < least:
                raise ProbcalcError(f"this must be {least} or more, and can be {number}.", span)
            return use(int(number))

        return self.each_value(self.number(value, span), span, checked)

    def each_pool(self, value: Value, span: Span, use: Callable[[Pool], Value], *, totals: bool = False) -> Value:
        """Call `use` on a value as a pool. A number stands as one die and, with `totals`, so does a rolled total."""

        def as_pool(case: Single) -> Value:
            if isinstance(case, Pool):
                return use(case)
            if not isinstance(case, Operand):
                raise ProbcalcError(f"expected dice, and this is {described(case)}.", span)
            if sources_of(case) & (CHANCE | OF_DIE) and not totals:
                fix = "To work on its dice, write them as pool(2d6, d8). For totals, use max(a, b) or min(a, b)."
                raise ProbcalcError(f"this is one total, with no dice left to tell apart. {fix}", span)
            return use(pools.member(case))

        return self.each_case(value, as_pool)

    def each_of_pools(
        self, values: Sequence[tuple[Value, Span]], use: Callable[[Sequence[Pool]], Value], *, totals: bool = False
    ) -> Value:
        """Call `use` on several values as pools, in each combination of their cases."""
        found = []
        for value, _ in values:
            if not isinstance(value, Pool):
                break
            found.append(value)
        else:
            return use(found)
        place, span = len(found), values[len(found)][1]

        def with_one_more(pool: Pool) -> Value:
            return self.each_of_pools([*values[:place], (pool, span), *values[place + 1 :]], use, totals=totals)

        return self.each_pool(*values[place], with_one_more, totals=totals)

    def number(self, value: Value, span: Span) -> Operand:
        """A value as a number: dice are added up."""
        if isinstance(value, Operand):
            return value
        if isinstance(value, Pool) and value.size == (1, 1) and word_faces.words_on(value):
            return self.number(word_faces.of_one_die(value), span)
        if isinstance(value, Pool):
            return reads.total(word_faces.check_numbers(value, span))
        if isinstance(value, Cases):
            return self.number(self.each_case(value, lambda case: self.number(case, span)), span)
        raise ProbcalcError(f"expected a number, and this is {described(value)}.", span)

    def coded(self, value: Value, span: Span) -> tuple[Operand, list[str]]:
        """A number or a word as a number, in which each word stands as its code; and the words, in their order."""
        if isinstance(value, str):
            return dice.code_of(value), [value]
        written = word_faces.words_on(value) if isinstance(value, Pool) else []
        spoken = word_faces.of_one_die(value)
        numbers = self.each_case(spoken, lambda case: dice.code_of(case) if isinstance(case, str) else case)
        return self.number(numbers, span), written or words_in(spoken)

    def truth(self, value: Value, span: Span) -> Operand:
        number = self.number(value, span)
        if is_yes_or_no(number):
            return number
        if sources_of(number) & OPEN:
            raise StillOpen(number)
        raise ProbcalcError(
            "expected yes or no, and this is a number. Write a comparison, such as 10 <= total <= 12.", span
        )

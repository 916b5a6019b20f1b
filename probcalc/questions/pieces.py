"""A result as a function of one input: a closed form far out each way, and every value between, in pieces."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise

from probcalc import limits, usage
from probcalc.answers.formula import Piece
from probcalc.engine.solve import conditioning
from probcalc.engine.symbolic import orders
from probcalc.engine.symbolic.spans import span_of
from probcalc.engine.terms import graph
from probcalc.engine.terms.term import Operand
from probcalc.errors import LimitError, ProbcalcError, tolerated
from probcalc.exact import recurrences
from probcalc.exact.quotients import Quotient, derived
from probcalc.exact.recurrences import FURTHER, LinearSpan, NoClosedForm
from probcalc.game.asking import Terms
from probcalc.game.chains.endings import EndPart
from probcalc.game.model.cases import Case
from probcalc.game.model.inputs import Input, InputKind, Role, Setting
from probcalc.game.model.subjects import STEPS, Chain, Query, Roll, Subject
from probcalc.questions.asker import Asker, impossible
from probcalc.questions.rays import OpenStep, Ray, exactly, from_some_start, variables_in
from probcalc.records import replace

_Side = Callable[[Terms], Operand]
"""The top or the bottom of a conditional figure: E[X G], or P(G)."""
Exact = Fraction | float
"""A float is an infinite mean."""
_MOST_DEGREE = 4
_MOST_LISTED = 1_200
_FOLLOWED = 40
"""How far below 0 a closed form is followed. From there down, the next piece takes over."""
_TRIAL_WORK = 4_000_000


class ResultFunction:
    def __init__(
        self, asker: Asker, subject: Subject, query: Query, *, result: str, case: Case, variable: Input
    ) -> None:
        self.asker = asker
        self.subject = subject
        self.query = query
        self.result = result
        self.case = case
        self.variable = variable
        self._values: dict[Setting, Exact] = {}

    def value(self, setting: Setting) -> Exact:
        if setting not in self._values:
            row = self.asker.row(self.subject, self.case.overridden((self.variable, setting)), self.query)
            if self.result not in row:
                raise NoClosedForm("it is a word")
            figure = row[self.result]
            self._values[setting] = figure if isinstance(figure, float) else exactly(figure)
        return self._values[setting]

    def pieces(self, low: int | None, high: int | None) -> list[Piece]:
        """In rising order. With no `low`, they start where the question first has an answer."""
        name = self.variable.name
        top = [] if high is not None else [self._far_out(Ray(name, 1, low or 0), low)]
        last = high if high is not None else (top[0].low or 0) - 1
        bottom = []
        if low is None and self._has_value(min(last, 0) - _FOLLOWED):
            try:
                bottom = [self._far_out(Ray(name, -1, -min(last, 0)), -last)]
                low = (bottom[0].high or 0) + 1
            except NoClosedForm:
                if not top:
                    raise
                low = min(last + 1, 0)
        if top and bottom and low == last + 1 and bottom[0].expression(name).is_number:
            # Where both pieces hold, the plain number is the easier to read.
            while low < last + _FOLLOWED and not top[0].expression(name).is_number and self._obeys(bottom[0], low):
                low += 1
            top, bottom, last = [replace(top[0], low=low)], [replace(bottom[0], high=low - 1)], low - 1
        first = last + 1
        while (low is None or first > low) and self._has_value(first - 1):
            first -= 1
            if last - first > _MOST_LISTED:
                raise NoClosedForm(f"a pattern would start only after {_MOST_LISTED:,} values")
        if first != low:
            bottom = []
        if not top and first > last:
            self.value(last)  # this raises the reason why there is nothing to give
        return _joined([*bottom, *_runs(first, [self.value(n) for n in range(first, last + 1)]), *top])

    def listed(self, settings: Sequence[Setting]) -> list[Piece]:
        """The pieces for these values alone. A die stands for its size."""
        numbers = [setting if isinstance(setting, int) else int(str(setting).lstrip("d")) for setting in settings]
        values, first, last = dict(zip(numbers, settings, strict=True)), min(numbers), max(numbers)
        if self.variable.kind is InputKind.DICE or len(values) <= last - first:
            return [piece for n in sorted(values) for piece in _runs(n, [self.value(values[n])])]
        if len(values) > 2 * _MOST_DEGREE and not self.variable.one_of:
            with suppress(NoClosedForm, ProbcalcError), limits.portion(_TRIAL_WORK):
                *earlier, final = [piece for piece in self.pieces(first, None) if (piece.low or 0) <= last]
                if (earlier[0] if earlier else final).low == first:
                    return [*earlier, replace(final, high=last)]
        return list(_runs(first, [self.value(n) for n in range(first, last + 1)]))

    def _has_value(self, n: int) -> bool:
        with tolerated():
            self.value(n)
        return n in self._values

    def _obeys(self, piece: Piece, n: int) -> bool:
        return self._has_value(n) and piece.at(n) == self.value(n)

    def _far_out(self, ray: Ray, least: int | None) -> Piece:
        """The piece that runs along the ray without end. It often holds before the value that it was derived from."""
        otherwise = f"{ray.name} is used where only a plain number will do"
        try:
            spans = from_some_start(lambda skip: self._spans(ray.skipping(skip)), otherwise)
        except ProbcalcError as error:
            if isinstance(error, LimitError) or not self._has_value(ray.sign * (ray.first + _FOLLOWED)):
                raise
            raise NoClosedForm(otherwise) from None
        start = max(span.start for span in spans)
        if all(span.order == 1 for span in spans) and isinstance(far := self.value(ray.sign * start), float):
            piece = Piece(None, None, far)
            if wrong := [n for n in FURTHER if not self._obeys(piece, ray.sign * (start + n))]:
                raise recurrences.failed_check(ray.sign * (start + wrong[0]))
        else:
            form = self._form(spans, ray.sign)
            piece, start = Piece(None, None, form, ray.sign), form.start
        floor = -_FOLLOWED if least is None else least
        while start > floor and self._obeys(piece, ray.sign * (start - 1)):
            start -= 1
        return replace(piece, low=start) if ray.sign > 0 else replace(piece, high=-start)

    def _form(self, spans: Sequence[LinearSpan], sign: int) -> Quotient:
        if len(spans) == 1:
            return derived((spans[0], lambda n: exactly(self.value(sign * n))))
        try:
            return derived(
                (spans[0], partial(self._mean, self._top, sign)), (spans[1], partial(self._mean, _bottom, sign))
            )
        except ZeroDivisionError:
            error = impossible(self.subject, self.case, self.query)
            if self._has_value(0) or self._has_value(1):
                narrow = usage.option("variable", f"{self.variable.name}=0..3")
                raise NoClosedForm(f"past some value, its condition never happens. Narrow it, as in {narrow}") from None
            raise error from None

    def _top(self, terms: Terms) -> Operand:
        x = terms.of[self.result]
        return x if self.query.given is None else conditioning.both(x, terms.given)

    def _mean(self, side: _Side, sign: int, n: int) -> Fraction:
        terms = self.asker.terms(self.subject, self.case.overridden((self.variable, sign * n)), self.query)
        return exactly(replace(terms.number(self.result), x=side(terms), given=1).mean())

    def _spans(self, ray: Ray) -> list[LinearSpan]:
        """That of the figure or, if it has a condition, those of its top and its bottom."""
        subject, variable = self.subject, ray.variable()
        sides = [self._top] if self.query.given is None else [self._top, _bottom]
        if isinstance(subject, Chain) and self.variable.role is Role.WITHIN:
            return [LinearSpan(ray.first, self._order_in_steps(subject, side)) for side in sides]
        if isinstance(subject, Chain):
            if self.variable.role is not Role.INPUT:
                raise NoClosedForm("a chain has none in the depth")
            inputs = subject.completed({**self.case.inputs, ray.name: ray.of(variable)})
            asked = [*self.query.undeclared.values(), *filter(None, [self.query.given])]
            step = OpenStep(
                self.asker.game_binder(self.case.depth), subject.standing_at(self.case.state), inputs, asked
            )
            if not variables_in(*step.roots):
                return [LinearSpan(ray.first, order=1)]
            if asked or self.case.threshold or self.result not in (STEPS, *subject.ends):
                raise NoClosedForm(f"only the mean steps of a chain, and the chance of its end, have one in {ray.name}")
            return [step.span(variable, None if self.result == STEPS else self.case.within)]
        if isinstance(subject, Roll) and subject.choices:
            raise NoClosedForm(f"{subject.name} holds choices, and its play may change with {ray.name}")
        if self.variable.role is Role.DEPTH:
            terms = self.asker.terms(subject, self.case, self.query, any_cut=True)
            found = [orders.order_in_depth(side(terms)) for side in sides]
            return [LinearSpan(max(order.start, ray.first), order.length) for order in found]
        terms = self.asker.terms(subject, self.case, self.query, {ray.name: ray.of(variable)})
        return [span_of(side(terms), variable) for side in sides]

    def _order_in_steps(self, chain: Chain, side: _Side) -> int:
        """Each state is one term of the recurrence, and for the mean of a total, two."""
        if STEPS in self.query.results:
            raise NoClosedForm("the steps of a chain do not depend on within")
        run = self.asker.chain_of(chain, self.case)
        if run.has_decisions:
            raise NoClosedForm(
                f"the best play changes with the steps that are left. Fix it with {usage.option('play')}"
            )
        order = run.states() + 1
        terms = self.asker.terms(chain, self.case.overridden((self.variable, order)), self.query)
        unknowns, x = terms.outcomes[0].unknowns, side(terms)
        if all(unknowns[term].part is not EndPart.TOTAL for term in graph.nodes(x) if term in unknowns):
            return order
        if terms.outcomes[0].is_linear(x):
            return 2 * order
        raise NoClosedForm("it compares a total, or multiplies totals")


def _bottom(terms: Terms) -> Operand:
    return terms.given


def _runs(first: int, values: Sequence[Exact]) -> Iterator[Piece]:
    """Each value alone, but for runs that one short polynomial gives. It is compared with every value in its run."""
    at = 0
    while at < len(values):
        length, degree = _longest_run(values[at:])
        yield Piece(first + at, first + at + length - 1, _through(first + at, values[at : at + degree + 1]))
        at += length


def _longest_run(values: Sequence[Exact]) -> tuple[int, int]:
    """How many of the first values one polynomial gives, and its degree. It must give more than it takes to fix it."""
    same = next((at for at, value in enumerate(values) if value != values[0]), len(values))
    differences = list(values)
    for degree in range(1, _MOST_DEGREE + 1):
        differences = [after - before for before, after in pairwise(differences)]
        steady = next((at for at, each in enumerate(differences) if each != differences[0]), len(differences))
        if same == 1 and steady > 2:
            return steady + degree, degree
    return same, 0


def _through(first: int, values: Sequence[Exact]) -> Quotient | Exact:
    if len(values) == 1:
        return values[0]
    span = LinearSpan(first, waves={(1, recurrences.POLYNOMIAL): len(values)})
    return Quotient(recurrences.through(list(map(exactly, values)), span))


def _joined(pieces: list[Piece]) -> list[Piece]:
    """One piece, if the two that run without end meet and are the same function."""
    is_pair = len(pieces) == 2 and pieces[0].low is None and pieces[1].high is None
    if is_pair and pieces[0].expression("n").expand() == pieces[1].expression("n").expand():
        return [replace(pieces[1], low=None)]
    return pieces

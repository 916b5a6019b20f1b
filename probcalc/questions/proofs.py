"""Settle a claim for every value of its open ranges, by finding the few values that stand for all.

With one range left, each chance in the claim gets a closed form. Sums and products of those have a sign that settles
at a value that can be computed, so only the values before it need to be tried. With several, one must cease to matter
far out, as a stat does, or two must matter only by their difference, as a bonus and a target do.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations

from probcalc.engine.bind.binder import Binder, StillOpen
from probcalc.engine.bind.scope import Scope
from probcalc.engine.bind.values import Value
from probcalc.engine.solve import conditioning
from probcalc.engine.symbolic.settling import settling_point
from probcalc.engine.symbolic.spans import parts_read, span_of
from probcalc.engine.terms import graph
from probcalc.engine.terms.open_dice import Variable, open_dice_in
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.sums import Sum, add, linear, subtract
from probcalc.engine.terms.term import EVERYTHING, OPEN, Operand, Term, constant, sources_of, whole_edge
from probcalc.exact.quotients import Quotient, Values, derived
from probcalc.exact.recurrences import FURTHER, LinearSpan, NoClosedForm
from probcalc.game.measuring import ChainCall, Measuring
from probcalc.game.model.inputs import Setting
from probcalc.game.model.subjects import STEPS
from probcalc.game.model.tables import Claim
from probcalc.game.random_numbers import RandomNumber
from probcalc.language.tree import Call
from probcalc.phrases import joined
from probcalc.questions.asker import Asker
from probcalc.questions.rays import OpenStep, Ray, exactly, from_some_start, variables_in
from probcalc.records import record, replace

_MOST_TRIED = 5_000
_TREATED_APART = 2
"""Rules often have a case for no dice, or for one."""


def deciding_values(
    asker: Asker, claim: Claim, fixed: Mapping[str, Setting], rays: Sequence[Ray]
) -> list[tuple[Ray, int]]:
    """Places on the rays, such that the claim holds everywhere if it holds wherever one ray is at one of its places."""
    bound = partial(_Proof, asker, claim, fixed)
    if len(rays) > 1:
        names = joined([ray.name for ray in rays], "and")
        return from_some_start(partial(_edges, bound, rays), f"{names} all go on mattering, however large they are")
    (ray,) = rays
    otherwise = f"{ray.name} is used in a way that has no formula"
    last = from_some_start(lambda skip: bound([ray.skipping(skip)]).plan(), otherwise)()
    if last - ray.first > _MOST_TRIED:
        raise NoClosedForm(f"its formula keeps one direction only from {ray.name}={ray.sign * last:,}")
    return _up_to(ray, last)


def _up_to(ray: Ray, last: int) -> list[tuple[Ray, int]]:
    """With a few more, which check the proof against the engine."""
    return [(ray, n) for n in (*range(ray.first, last + 1), *(last + further for further in FURTHER))]


def _edges(bound: Callable[[Sequence[Ray]], "_Proof"], rays: Sequence[Ray], skip: int) -> list[tuple[Ray, int]]:
    """Any case further out can slide back along one ray, or along two at once, and leave the claim as it is."""
    apart = min(skip, _TREATED_APART)
    for sliding in (*combinations(rays, 1), *combinations(rays, 2)):
        try:
            proof = bound([ray.skipping(skip if ray in sliding else apart) for ray in rays])
        except StillOpen:
            continue
        if proof.can_slide([proof.variables[ray.name] for ray in sliding]):
            first = [(ray, ray.first + n) for ray in rays if ray not in sliding for n in range(apart)]
            return [place for ray in sliding for place in _up_to(ray, ray.first + skip)] + first
    raise StillOpen


@record(eq=False)
class _Figure:
    """A chance or a mean that depends on the variables."""

    roots: Sequence[Operand]
    """The terms that decide it."""
    sides: Callable[[Variable], Sequence[tuple[LinearSpan, Values]]]
    """Its span and its values or, if it has a condition, those of its top and of its bottom."""


class _Proof(Measuring):
    """Evaluates a claim with some names left as variables, and each figure that rests on them as an unknown."""

    def __init__(self, asker: Asker, claim: Claim, fixed: Mapping[str, Setting], rays: Sequence[Ray]) -> None:
        super().__init__(asker.game_binder(), asker.chains)
        self.claim = claim
        self.fixed = fixed
        self.rays = rays
        self.variables = {ray.name: ray.variable() for ray in rays}
        self.figures: dict[Term, _Figure] = {}
        scope = self._scope_at(self, {ray.name: ray.of(self.variables[ray.name]) for ray in rays})
        truth = scope.truth(claim.test)
        self.roots = [truth, *(when for when, _ in scope.binder.failures if sources_of(when) & OPEN)]

    def plan(self) -> Callable[[], int]:
        """For one ray, the work that finds where the claim settles. That it can be planned is quick to tell."""
        (variable,) = self.variables.values()
        sides = {unknown: figure.sides(variable) for unknown, figure in self.figures.items()}
        return lambda: settling_point(self.roots, variable, {term: _form(each) for term, each in sides.items()})

    def can_slide(self, variables: Sequence[Variable]) -> bool:
        """Whether one variable is never read, or two are read only as their sum, or only as their difference."""
        roots = [*self.roots, *(root for figure in self.figures.values() for root in figure.roots)]
        if len(variables) == 1:
            return variables[0] not in variables_in(*roots)
        if _rolls_open_dice(*roots):
            return False
        ratios = set()
        for term in parts_read(*roots):
            if any(variable in term.args for variable in variables):
                if not isinstance(term, Sum) or not all(variable in term.parts for variable in variables):
                    return False
                first, second = (term.scales[term.parts.index(variable)] for variable in variables)
                ratios.add(Fraction(first) / second)
        return ratios in ({1}, {-1}) and not any(variable in roots for variable in variables)

    def _scope_at(self, game_binder: Measuring, values: Mapping[str, int | Term]) -> Scope:
        return game_binder.scope(game_binder.binder(), {**self.fixed, **values}, self.claim.lets)

    def _unknown(self, figure: _Figure) -> Term:
        unknown = self.unknown(EVERYTHING)
        self.figures[unknown] = figure
        return unknown

    def measure(self, scope: Scope, call: Call) -> Value:
        number = self.subject(scope, call)
        is_open = (sources_of(number.x) | sources_of(number.given)) & OPEN
        if number.outcomes or not is_open or (number.given == 1 and sources_of(number.x) == OPEN):
            return self.figure(scope.binder, number, call)
        if any(
            term.sources == OPEN and not term.args and term not in self.variables.values()
            for term in parts_read(number.x, number.given)
        ):
            raise NoClosedForm("a roll in it depends on another figure")
        if len(self.rays) > 1 and number.given == 1 and isinstance(number.x, Sum):
            # A bonus that is only added is kept out of the mean, so that it can cancel against another mean's.
            added = linear((scale, part) for scale, part in number.x.scaled_parts() if part.sources == OPEN)
            return add([added, self._unknown(_Figure([subtract(number.x, added)], lambda _: ()))])
        wanted = [_top] if number.given == 1 else [_top, _bottom]

        @cache
        def at(n: int) -> RandomNumber:
            game_binder, (ray,) = Measuring(self.game_binder, self.chains), self.rays
            if not _rolls_open_dice(number.x, number.given):  # then putting n in is quicker than binding anew
                x, given = graph.substitute_all([number.x, number.given], {self.variables[ray.name]: n})
                return replace(number, x=x, given=given)
            return game_binder.subject(self._scope_at(game_binder, {ray.name: ray.sign * n}), call)

        def mean(side: Callable[[RandomNumber], Operand], n: int) -> Fraction:
            return exactly(replace(at(n), x=side(at(n)), given=1).mean())

        def sides(variable: Variable) -> list[tuple[LinearSpan, Values]]:
            return [(span_of(side(number), variable), partial(mean, side)) for side in wanted]

        return self._unknown(_Figure([number.x, number.given], sides))

    def chain_result(self, binder: Binder, call: ChainCall, name: str) -> Operand:
        opened = [value for value in call.inputs.values() if isinstance(value, Term)]
        if not variables_in(*opened, call.within or 0):
            return super().chain_result(binder, call, name)
        step = OpenStep(self.game_binder, call.chain, call.inputs) if opened else None
        roots = [*(step.roots if step else ()), call.within or 0]
        starts: dict[Term, Operand] = {variable: whole_edge(variable.low) for variable in self.variables.values()}
        if not variables_in(*roots):
            return super().chain_result(binder, _with(call, starts), name)

        def value(variable: Variable, n: int) -> Fraction:
            figure = Measuring(self.game_binder, self.chains).chain_result(
                self.binder(), _with(call, {variable: n}), name
            )
            return exactly(figure if isinstance(figure, Term) else Fraction(figure))

        def span(variable: Variable) -> LinearSpan:
            within = call.within
            if (
                name in (STEPS, *call.chain.ends)
                and step
                and variables_in(*step.roots)
                and not isinstance(within, Term)
            ):
                return step.span(variable, None if name == STEPS else within)
            is_linear = within is variable or (isinstance(within, Sum) and within.parts == (variable,) and within.whole)
            if name not in call.chain.ends or not is_linear or (step and variables_in(*step.roots)):
                raise StillOpen
            run = self.chains.under_its_policy(self.game_binder, call.chain, _with(call, starts).inputs, within=None)
            if run.has_decisions:
                raise NoClosedForm("the best play changes with the steps that are left")
            return LinearSpan(whole_edge(variable.low), run.states() + 1)

        return self._unknown(_Figure(roots, lambda variable: [(span(variable), partial(value, variable))]))


def _rolls_open_dice(*roots: Operand) -> bool:
    return any(isinstance(term, Read) and open_dice_in(term.pool) for term in graph.nodes(*roots))


def _with(call: ChainCall, known: Mapping[Term, Operand]) -> ChainCall:
    def put(x: Term) -> int:
        if isinstance(found := graph.substitute(x, known), Term):
            raise StillOpen
        return int(constant(found))

    inputs = {name: put(value) if isinstance(value, Term) else value for name, value in call.inputs.items()}
    return ChainCall(call.chain, inputs, put(call.within) if isinstance(call.within, Term) else call.within)


def _top(number: RandomNumber) -> Operand:
    return number.x if number.given == 1 else conditioning.both(number.x, number.given)


def _bottom(number: RandomNumber) -> Operand:
    return number.given


def _form(sides: Sequence[tuple[LinearSpan, Values]]) -> Quotient:
    try:
        return derived(*sides)
    except ZeroDivisionError:
        raise NoClosedForm("past some value, its condition never happens") from None

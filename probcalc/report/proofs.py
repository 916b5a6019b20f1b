"""Settle a claim for every value of an open range.

Each chance in the claim gets a closed form. Sums and products of those have a sign that settles at
a value that can be computed, so the claim is constant from there on, and only the values before it
need to be tried one by one.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from probcalc.engine import orders, terms
from probcalc.engine.binder import Binder, StillOpen, Value
from probcalc.engine.scope import Scope
from probcalc.engine.terms import FREE, Operand, Term
from probcalc.exact import sequences
from probcalc.exact.sequences import Exponentials, NoClosedForm
from probcalc.game.inputs import Setting
from probcalc.game.measuring import Measuring
from probcalc.game.model import Claim, Roll
from probcalc.game.playing import Given
from probcalc.language.tree import Call
from probcalc.report.formulas import exactly, starts
from probcalc.report.odds import Asker


class _Open(Measuring):
    """Evaluates a claim with its open name left as an unknown that is at least `start`."""

    def __init__(self, asker: Asker, claim: Claim, case: Mapping[str, Setting], name: str, start: int) -> None:
        super().__init__(asker.play({}), asker.runs)
        self.claim, self.case, self.name, self.settles = claim, case, name, start
        self.count = terms.variable(name, FREE, start, whole=True)
        self.forms = {self.count: Exponentials.monomial(1, 1)}

    def at(self, plain: Measuring, value: Operand) -> Scope:
        return plain.scope(plain.binder(), {**self.case, self.name: value}, self.claim.lets)

    def closed(self, value: Callable[[int], Fraction], order: int) -> Term:
        form = sequences.closed_form(value, self.count.low, order)
        self.settles = max(self.settles, form.start)
        self.forms[unknown := self.unknown(-float("inf"), float("inf"))] = form.exponentials()
        return unknown

    def measure(self, scope: Scope, call: Call) -> Value:
        term = self.subject(scope, call)
        if terms.sources_of(term) in (0, FREE) or not terms.sources_of(term) & FREE:
            return super().measure(scope, call)

        def value(n: int) -> Fraction:
            figure = self.at(Measuring(self.play, self.runs), n).number(call)
            return exactly(float("inf") if isinstance(figure, Term) else Fraction(figure))

        return self.closed(value, orders.order_in_count(term, self.count))

    def chain_result(self, binder: Binder, chain: Roll, given: Given, name: str) -> Operand:
        within, rest = given.get("within"), {key: value for key, value in given.items() if key != "within"}
        if not isinstance(within, Term) or name == "steps" or Term in map(type, rest.values()):
            return super().chain_result(binder, chain, rest if name == "steps" else given, name)
        if within is not self.count and not (within.op == "sum" and within.args == (self.count,) and within.whole):
            raise StillOpen
        run = self.runs.of(self.play, chain, rest)
        return self.closed(
            lambda n: exactly(run.result(name, terms.substitute(within, FREE, {self.count: n}))), run.order
        )

    def sign(self, form: Exponentials) -> int:
        sign, start = form.final_sign()
        self.settles = max(self.settles, start)
        return sign

    def finally_(self, term: Any) -> Exponentials:
        """What the term equals for all values from `settles` on."""
        if not isinstance(term, Term):
            return Exponentials.monomial(term)
        if term not in self.forms:
            self.forms[term] = self._finally(term, [self.finally_(arg) for arg in term.args])
        return self.forms[term]

    def _finally(self, term: Term, args: list[Exponentials]) -> Exponentials:
        match term.op:
            case "sum":
                parts = zip(args, term.data[1], strict=True)
                return reduce(lambda total, part: total.plus(*part), parts, Exponentials.monomial(term.data[0]))
            case "product":
                return args[0].times(args[1])
            case "at least" | "equals":
                sign = self.sign(args[0].plus(Exponentials.monomial(term.data), -1))
                return Exponentials.monomial(int(sign >= 0 if term.op == "at least" else sign == 0))
            case "min" | "max":
                return reduce(lambda a, b: a if (self.sign(a.plus(b, -1)) >= 0) == term.data else b, args)
            case "abs":
                return args[0].times(Exponentials.monomial(self.sign(args[0])))
            case "pick" if term.data == (0, 1):
                return args[1 + self.sign(args[0])]
            case "variable":
                raise NoClosedForm("a figure in it is infinite, or known only to within a bound")
        raise NoClosedForm(f"it rounds, or divides by, something that depends on {self.name}")


def settling_point(asker: Asker, claim: Claim, case: Mapping[str, Setting]) -> int:
    """A value of the open name from which the claim's truth no longer changes."""
    assert claim.open is not None
    name, first = claim.open
    reason = NoClosedForm(f"{name} is more than a number of dice or of steps in it")
    for start in starts(first):
        play = _Open(asker, claim, case, name, start)
        try:
            scope = play.at(play, play.count)
            truth = scope.truth(claim.test)
            for condition, _ in scope.binder.failures:
                if terms.sources_of(condition) & FREE:
                    play.finally_(condition)
            play.finally_(truth)
        except StillOpen:
            continue
        except NoClosedForm as error:
            reason = error
            continue
        return play.settles
    raise reason

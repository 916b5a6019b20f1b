"""Prove which few sequences a mean is made of, as a variable grows: a count of dice, a die's size, or a target."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from probcalc.engine.solve import endless
from probcalc.engine.symbolic import ehrhart, orders
from probcalc.engine.terms import dice, graph, pools
from probcalc.engine.terms.branches import Extreme
from probcalc.engine.terms.comparisons import Comparison, compare
from probcalc.engine.terms.lookups import Lookup
from probcalc.engine.terms.open_dice import Variable, open_dice_in
from probcalc.engine.terms.pools import Batch
from probcalc.engine.terms.reads import Read
from probcalc.engine.terms.stages import Explode, Reroll
from probcalc.engine.terms.sums import Sum, linear
from probcalc.engine.terms.term import OPEN, Operand, Term, bounds_of, sources_of, whole_edge
from probcalc.exact.estimate import NoExactRoute
from probcalc.exact.recurrences import POLYNOMIAL, LinearSpan, NoClosedForm
from probcalc.records import replace


def span_of(x: Operand, variable: Variable) -> LinearSpan:
    start = whole_edge(variable.low)
    if not sources_of(x) & OPEN:
        return LinearSpan(start, order=1)
    reads = [term for term in graph.nodes(x) if isinstance(term, Read) and term.sources & OPEN]
    if any(open_dice_in(read.pool) for read in reads):
        return ehrhart.span_in_sizes(x, variable)
    if any(number.sources & OPEN for read in reads for number in read.numbers):
        return LinearSpan(start, order=orders.order_in_count(x, variable))
    if isinstance(x, Extreme) and len(x.args) == 2 and sum(isinstance(arg, Term) for arg in x.args) == 1:
        # What a roll exceeds a target by is the sum of its tests against all higher targets.
        total, edge = sorted(x.args, key=lambda arg: not isinstance(arg, Term))
        if isinstance(total, Sum) and variable in total.parts and _endless_part(total) != 0:
            span = span_of(compare(">=", total, edge), variable)
            return replace(span, order=span.order + 2, waves=span.waves and {**span.waves, (1, POLYNOMIAL): 2})
    if any(isinstance(term, Comparison | Lookup) and _endless_part(term.args[0]) != 0 for term in _open_parts(x)):
        try:
            return _span_in_a_tail(x, variable)
        except NoExactRoute:
            raise NoClosedForm(f"{variable.name} is set against a roll whose chances follow no one rule") from None
    return ehrhart.span_in_sizes(x, variable)


def parts_read(*roots: Operand) -> Iterator[Term]:
    """Each term under the roots, with the sizes of their dice and what is asked of each die."""
    for term in graph.nodes(*roots):
        yield term
        if isinstance(term, Read) and (opened := open_dice_in(term.pool)):
            tests = [part.stage.test or 0 for part in opened if part.stage]
            yield from parts_read(term.each, *tests, *(part.sides for part in opened))


def _open_parts(x: Operand) -> list[Term]:
    return [term for term in graph.nodes(x) if term.sources & OPEN]


def _endless_part(total: Operand) -> Operand:
    """The rolls in a sum that have no largest value, or no least."""
    parts = total.scaled_parts() if isinstance(total, Sum) else ()
    return linear((scale, part) for scale, part in parts if not part.finite and not part.sources & OPEN)


def _span_in_a_tail(x: Operand, variable: Variable) -> LinearSpan:
    """The mean of a term that reads the variable only to compare it with one endless total.

    Given the first face of each die, the term is a fixed mix of tests `total >= variable + c`. The chance of each of
    those obeys the recurrence of the total's tail, as soon as the target is a full round of it past the tail's start.
    """
    tests = [term for term in _open_parts(x) if isinstance(term, Comparison | Lookup) and variable in _parts(term)]
    outside = graph.nodes(x, into=lambda term: term not in tests)
    if not tests or variable in outside:
        raise NoExactRoute
    found, targets = set(), []
    for test in tests:
        (total,) = test.args
        assert isinstance(total, Sum)
        scale = total.scales[total.parts.index(variable)]
        sign = -1 if scale > 0 else 1
        roll = linear([(sign, _endless_part(total))])
        rest = linear([(sign, total), (-1, roll), (-sign * scale, variable)])
        if sources_of(rest) & OPEN or scale.denominator != 1:
            raise NoExactRoute
        found.add((roll, abs(int(scale))))
        outside += graph.nodes(rest)
        numbers = test.table.window if isinstance(test, Lookup) else bounds_of(test.number)
        targets += [sign * number - bounds_of(rest)[1] for number in numbers]
    (roll, speed), *others = found
    shared = [term for term in outside if isinstance(term, Read) and term.sources & sources_of(roll)]
    adds_values = all(term.each is dice.VALUE for term in graph.nodes(roll) if isinstance(term, Read))
    if others or (shared and not (adds_values and all(map(_reads_first_faces, shared)))):
        raise NoExactRoute
    tail = endless.tail_of(roll)
    start = max(whole_edge(variable.low), ceil(Fraction(tail.reach + 1 - min(targets)) / speed))
    if any(len(factor) != 2 for factor in tail.factors):
        return LinearSpan(start, order=tail.degree + 1)
    waves = Counter((max(factor), Fraction(-factor[max(factor)], factor[0]) ** speed) for factor in tail.factors)
    return LinearSpan(start, waves={(1, POLYNOMIAL): 1, **waves})


def _parts(test: Term) -> tuple[Term, ...]:
    return test.args[0].parts if isinstance(test.args[0], Sum) else ()


def _reads_first_faces(read: Read) -> bool:
    """Whether nothing that an explosion adds can change it."""
    parts = pools.parts_of(read.pool)
    if dice.VALUE in dice.traits_read(read.each) or not all(isinstance(part, Batch) for part in parts):
        return False
    stages = [stage for part in parts if isinstance(part, Batch) for stage in part.stages]
    return all(isinstance(stage, Reroll) or (isinstance(stage, Explode) and stage.compound) for stage in stages)

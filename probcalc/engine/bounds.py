"""The last resort for endless rolls: cut every explosion, and prove how little that can matter.

The cut roll and the true one differ only when some die explodes more than `depth` times. If the
most explosions of any die is d, the term is at most C (d + 1)^k in size, and the chance of d falls
geometrically, so the difference in the mean is bounded by a geometric series.
"""

from fractions import Fraction
from functools import lru_cache
from math import inf

from probcalc import limits
from probcalc.engine import dice, hands, moments, readings, terms
from probcalc.engine.readings import HANDS, Reading
from probcalc.engine.solver import Solver
from probcalc.engine.terms import Operand, Term
from probcalc.errors import ProbcalcError
from probcalc.exact.estimate import Estimate
from probcalc.exact.tails import Unsettled

ERROR = Fraction(1, 10**12)
Growth = tuple[Fraction, int]
"""(C, k), for a size of at most C (d + 1)^k."""


def mean_of(solver: Solver, term: Operand) -> Fraction | Estimate:
    """The mean of a number, or the chance of a yes: exact where that can be, else within ERROR."""
    try:
        return moments.mean(solver, term)
    except Unsettled:
        assert isinstance(term, Term)
        return _rounded(moments.mean(solver, cut(term, ERROR / 2)))


def variance_of(solver: Solver, term: Operand) -> Fraction | Estimate:
    try:
        return moments.variance(solver, term)
    except Unsettled:
        assert isinstance(term, Term)
    # With |X| <= |X|^2 + 1, a cut that moves E[X^2] by e moves the variance by under e (2 |E X| + 3).
    size = abs(moments.mean(solver, cut(term, Fraction(1)))) + 1
    return _rounded(moments.variance(solver, cut(term, ERROR / (4 * size + 8), power=2)))


def _rounded(value: Fraction) -> Estimate:
    return Estimate(round(value, 15), ERROR)


def cut(term: Term, error: Fraction, power: int = 1) -> Operand:
    """The term with each endless explosion cut so deep that no chance, nor its mean, moves by `error`."""
    risks: dict[Fraction, int] = {}
    for node in terms.nodes(term):
        for stage in node.data.stages if node.op == "read" else ():
            if stage.endless:
                rolls = dice.fresh_roll(node.data.source.die)
                goes = rolls.chance(stage.matches)
                risks[goes] = risks.get(goes, 0) + node.data.source.number
    size, degree = _growth(term)
    size, degree = max(size, Fraction(1)) ** power, degree * power
    for depth in range(2, limits.DEPTH):
        shrink = max(risks, default=0) * Fraction(depth + 3, depth + 2) ** degree
        beyond = sum(number * goes**depth for goes, number in risks.items())
        if shrink < 1 and beyond * size * (depth + 2) ** degree < error / 2 * (1 - shrink):
            shorter = _cut_at(term, depth)
            largest = max(-terms.low_of(shorter), terms.high_of(shorter), 1)
            if largest == inf:
                raise _unbounded()
            if beyond * largest**power < error / 2:
                return shorter
    raise limits.past("depth", limits.DEPTH, "These dice explode too often for a bound; cut them with --depth.")


def _cut_at(term: Term, depth: int) -> Operand:
    def shorter(leaf: Term) -> Operand:
        if leaf.op != "read":
            return leaf
        stages = tuple(stage._replace(amount=depth) if stage.endless else stage for stage in leaf.data.stages)
        return readings.read(leaf.data._replace(stages=stages))

    return terms.substitute(term, term.sources, {}, shorter)  # type: ignore[no-any-return]


def _unbounded() -> ProbcalcError:
    return ProbcalcError("no bound can be proved for this division by an endless roll. Cut it with --depth.")


@lru_cache(maxsize=1024)
def _growth(term: Operand | hands.Hand, value: Growth = (Fraction(0), 0)) -> Growth:
    """`value` is the growth of the die that a per-die expression is about."""
    if isinstance(term, tuple):
        return _largest([_growth(rolled[0]) for rolled in term])
    if not isinstance(term, Term):
        return abs(Fraction(term)), 0
    if term.finite:
        return Fraction(max(-term.low, term.high)), 0
    parts = [_growth(arg, value) for arg in term.args]
    match term.op:
        case "variable":
            return value
        case "read":
            return _read_growth(term.data)
        case "sum":
            size = sum(abs(scale) * part[0] for scale, part in zip(term.data[1], parts, strict=True))
            return size + abs(term.data[0]), _largest(parts)[1]
        case "product":
            return _times(*parts)
        case "reciprocal":
            raise _unbounded()
        case "pattern":
            return _dice_growth(term.args[0])
        case "fold":
            faces = [
                _growth(face) for die in hands.kinds_of(term.args[0]) for face in (*die.faces[:1], *die.faces[-1:])
            ]
            each = _growth(hands.each_of(term.args[0], term.data[1]), _largest([parts[0], *faces]))
            return _times(each, _dice_growth(term.args[0]))
    size, degree = _largest(parts)
    return size + 1, degree


def _largest(parts: list[Growth]) -> Growth:
    return max((part[0] for part in parts), default=Fraction(0)), max((part[1] for part in parts), default=0)


def _times(a: Growth, b: Growth) -> Growth:
    return a[0] * b[0], a[1] + b[1]


def _dice_growth(hand: hands.Hand) -> Growth:
    if (most := hands.size_of(hand)[1]) != inf:
        return Fraction(most), 0
    assert isinstance(hand, Term)
    if hand.op == "read":
        return Fraction(hand.data.source.number), 1
    return sum((_dice_growth(arg)[0] for arg in hand.args), Fraction(0)), 1


def _read_growth(reading: Reading) -> Growth:
    source, faces = reading.source, reading.source.die.faces
    fixed = [faces[0], faces[-1], *(source.start or (0,))[:1], *(stage.amount or 0 for stage in reading.stages)]
    extra = max((stage.amount or 0 for stage in reading.stages if stage.compound), default=0)
    value = (
        Fraction((max(map(abs, fixed)) + 1) * (1 + extra)),
        int(any(s.compound and s.endless for s in reading.stages)),
    )
    if reading.kind in HANDS:
        return value
    most = dice.dice_bounds(reading.stages)[1]
    number = Fraction(terms.high_of(source.number))
    return _times(_growth(reading.narrowed(), value), (number, 1) if most == inf else (number * most, 0))

"""Windows: the range within which a term's exact value matters.

`d6! >= 20` cannot tell 20 from 200, so the die may be read as "20" from there on, and its endless
tail becomes one value with an exact chance. A stand-in for a term must equal it inside the window,
lie beyond the same edge outside it, and stay within the term's own bounds.
"""

from fractions import Fraction
from math import ceil, floor, inf
from operator import attrgetter

from probcalc.engine import dice, hands, terms
from probcalc.engine.terms import Edge, Operand, Term

Window = tuple[Edge, Edge]
EVERYTHING: Window = (-inf, inf)


def within(term: Term, low: Edge, high: Edge) -> Window:
    """The window with whole edges, and no wider than the term's bounds call for."""
    low, high = min(max(low, term.low), term.high), max(min(high, term.high), term.low)
    if type(low) is Fraction:
        low = floor(low)
    return low, ceil(high) if type(high) is Fraction else high


def needs(term: Term, low: Edge, high: Edge) -> list[Window]:
    """For each argument, the window that makes the term right within this one."""
    match term.op:
        case "at least":
            return [(ceil(term.data) - 1, ceil(term.data))]
        case "equals":
            return [(floor(term.data) - 1, ceil(term.data) + 1)]
        case "sum":
            return _summed(term, low, high)
        case "min" | "max" | "floor" | "merge" | "member":
            return [(low, high)] * len(term.args)
        case "abs":
            return [(-high, high)]
        case "pick":
            return [EVERYTHING] + [(low, high)] * (len(term.args) - 1)
        case "product":
            far = max(abs(low), abs(high))
            return [
                (-far * by, far * by) if (by := _shrinks(other)) < inf and far else (-by, by)
                for other in term.args[::-1]
            ]
        case "fold":
            return [_folded(term, low, high)]
    return [EVERYTHING] * len(term.args)


def _shrinks(factor: Term) -> Edge:
    """By how much a factor, unless it is 0, may shrink a product."""
    if factor.whole:
        return 1
    if factor.op == "reciprocal":
        return max(-factor.args[0].low, factor.args[0].high)
    return 1 / Fraction(factor.low) if factor.low > 0 else inf


def _summed(term: Term, low: Edge, high: Edge) -> list[Window]:
    constant, scales = term.data
    ranges = [terms.product_bounds((arg.low, arg.high), (by, by)) for arg, by in zip(term.args, scales, strict=True)]
    least, most = _all_but_one([r[0] for r in ranges], -inf), _all_but_one([r[1] for r in ranges], inf)
    out = []
    for by, others_low, others_high in zip(scales, least, most, strict=True):
        edges = [low - constant - others_high, high - constant - others_low]
        if by != 1:
            edges = sorted(
                edge * (1 if by > 0 else -1) if isinstance(edge, float) else Fraction(edge) / by for edge in edges
            )
        out.append((edges[0], edges[1]))
    return out


def _all_but_one(edges: list[Edge], endless: float) -> list[Edge]:
    total, open_ended = sum(edge for edge in edges if edge != endless), edges.count(endless)
    return [endless if open_ended > (edge == endless) else total if edge == endless else total - edge for edge in edges]


def _folded(term: Term, low: Edge, high: Edge) -> Window:
    (hand,), (kind, each) = term.args, term.data
    if dice.needs_detail(each):
        return EVERYTHING  # dice that are cut to one value would tie, and the wrong one might be kept
    narrow = hands.each_of(hand, each)
    if kind == "sum" and terms.low_of(narrow) < 0:
        high -= terms.low_of(narrow) * hands.size_of(hand)[1]
    return -inf, value_ceiling(narrow, high)


def value_ceiling(each: Operand, high: Edge) -> Edge:
    """From which value on a die is all the same to an expression that matters up to `high`."""
    if not isinstance(each, Term):
        return -inf
    found = demands(each, -inf, high)
    return max((window[1] for term, window in found.items() if dice.is_value(term)), default=-inf)


def demands(root: Term, low: Edge, high: Edge) -> dict[Term, Window]:
    """The window of every term under the root, parents first."""
    found = {root: (low, high)}
    out = {}
    for term in sorted(terms.nodes(root), key=attrgetter("depth"), reverse=True):
        out[term] = window = within(term, *found[term])
        for arg, (least, most) in zip(term.args, needs(term, *window), strict=True) if term.args else ():
            if isinstance(arg, Term):
                before = found.get(arg)
                found[arg] = (least, most) if before is None else (min(least, before[0]), max(most, before[1]))
    return out


def widened(term: Term, low: Edge, high: Edge) -> Window:
    """A window at least this wide, from a coarse grid so that neighbouring questions share it."""
    if term.finite:
        low, span = term.low, term.high - term.low
        worth_cutting = (
            span > 1000 if term.op == "fold" else term.op in ("sum", "read") and 2 * (high - low) < span > 200
        )
        if not worth_cutting:
            return within(term, -inf, inf)
    low, high = within(term, low, high)
    if term.low != -inf:
        low = term.low // 1
        return low, high if high == inf else low + _coarse(high - low)
    if term.high != inf:
        high = -(-term.high // 1)
        return low if low == -inf else high - _coarse(high - low), high
    return -_coarse(-low), _coarse(high)


def _coarse(width: Edge) -> Edge:
    if width == inf:
        return width
    step = max(16, 1 << max(0, max(width, 0).bit_length() - 5))
    return max(1, -(-width // step)) * step

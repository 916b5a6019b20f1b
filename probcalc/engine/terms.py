"""Terms: what is left of an expression once every constant has been folded.

A term is a node in a shared graph whose leaves are readings of dice. Equal terms are one object.
Yes and no are 1 and 0. Each term knows its bounds, which settle many comparisons unrolled.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import floor, inf
from operator import attrgetter, mul
from typing import Any

from probcalc import limits
from probcalc.exact.weights import Number, plain

Edge = Any
"""A bound: an exact number, or an infinite float where there is none."""

OF_DIE = 1
"""The bit in `Term.sources` of a die's face, value or sides. Each batch of dice has its own bit."""
FREE = 2
"""The bit of an input that has been left open."""
FIRST_SOURCE = 4

_HUGE = 10**limits.VALUE_DIGITS
_OPPOSITE = (1, (-1,))
_serials = count()
_SERIAL = attrgetter("serial")


class Term:
    __slots__ = ("args", "data", "depth", "high", "low", "op", "remake", "serial", "sources", "whole")

    def __init__(
        self, op: str, remake: Any, args: tuple[Any, ...], data: Any, low: Edge, high: Edge, whole: bool, own: int
    ) -> None:
        if _HUGE < high < inf or -inf < low < -_HUGE:
            raise _too_large()
        self.op, self.args, self.data = op, args, data
        self.remake: Callable[[Sequence[Any], Any], Any] = remake
        self.low, self.high, self.whole = low, high, whole
        self.serial, self.sources, self.depth = next(_serials), own, 0
        for arg in args:
            if isinstance(arg, Term):
                self.sources |= arg.sources
                if arg.depth >= self.depth:
                    self.depth = arg.depth + 1

    @property
    def finite(self) -> bool:
        return bool(self.low != -inf and self.high != inf)


Operand = Term | int | Fraction
make = lru_cache(maxsize=1 << 15)(Term)


def _too_large() -> Exception:
    return limits.past("digits in a value", limits.VALUE_DIGITS, "Use smaller numbers.")


def low_of(x: Operand) -> Edge:
    return x.low if isinstance(x, Term) else x


def high_of(x: Operand) -> Edge:
    return x.high if isinstance(x, Term) else x


def is_whole(x: Operand) -> bool:
    return x.whole if isinstance(x, Term) else x.denominator == 1


def sources_of(x: object) -> int:
    return x.sources if isinstance(x, Term) else 0


def independent(args: Iterable[object]) -> bool:
    seen = 0
    for arg in args:
        if isinstance(arg, Term):
            if seen & arg.sources:
                return False
            seen |= arg.sources
    return True


def product_bounds(a: tuple[Edge, Edge], b: tuple[Edge, Edge]) -> tuple[Edge, Edge]:
    if b[0] == b[1] == 1:
        return a
    corners = [x * y if x and y else 0 for x in a for y in b]
    return min(corners), max(corners)


def variable(name: str, bit: int, low: Edge = -inf, high: Edge = inf, whole: bool = False) -> Term:
    return make("variable", None, (), name, low, high, whole, bit)


def linear(parts: Iterable[tuple[Number, Operand]], constant: Number = 0) -> Operand:
    """constant + the sum of scale * operand"""
    scales: dict[Term, Number] = {}
    for scale, x in parts:
        if not isinstance(x, Term):
            constant += scale * x
        elif x.op == "sum":
            constant += scale * x.data[0]
            for arg, by in zip(x.args, x.data[1], strict=True):
                scales[arg] = scales.get(arg, 0) + scale * by
        else:
            scales[x] = scales.get(x, 0) + scale
    if not isinstance(constant, int):
        constant = _checked(constant)
    args = [arg for arg, scale in scales.items() if scale]
    if not args:
        return constant
    if len(args) > 1:
        args.sort(key=_SERIAL)
    elif not constant and scales[args[0]] == 1:
        return args[0]
    factors = tuple([1 if (scale := scales[arg]) == 1 else _checked(scale) for arg in args])
    low: Edge = _checked(constant)
    high: Edge = low
    whole = isinstance(constant, int)
    for arg, by in zip(args, factors, strict=True):
        least, most = (arg.low, arg.high) if by > 0 else (arg.high, arg.low)
        low = -inf if isinstance(least, float) else low + by * least
        high = inf if isinstance(most, float) else high + by * most
        whole = whole and arg.whole and isinstance(by, int)
    return make("sum", resum, tuple(args), (constant, factors), low, high, whole, 0)


def resum(args: Sequence[Operand], data: tuple[Number, tuple[Number, ...]]) -> Operand:
    if Term in map(type, args):
        return linear(zip(data[1], args, strict=True), data[0])
    return plain(sum(map(mul, data[1], args), data[0]))


def _checked(number: Number) -> Number:
    if not isinstance(number, int):
        limits.spend_products(4, size := number.denominator.bit_length(), size)
        number = plain(number)
    if not -_HUGE <= number <= _HUGE:
        raise _too_large()
    return number


def add(operands: Iterable[Operand]) -> Operand:
    return linear([(1, operand) for operand in operands])


def subtract(a: Operand, b: Operand) -> Operand:
    return linear(((1, a), (-1, b)))


def negate(x: Operand) -> Operand:
    return linear(((-1, x),))


def opposite(yes: Operand) -> Operand:
    if not isinstance(yes, Term):
        return 1 - yes
    if yes.op == "sum":
        return yes.args[0] if yes.data == _OPPOSITE else linear(((-1, yes),), 1)
    return make("sum", resum, (yes,), _OPPOSITE, 1 - yes.high, 1 - yes.low, yes.whole, 0)


def multiply(a: Operand, b: Operand) -> Operand:
    if not isinstance(a, Term):
        return linear(((a, b),)) if isinstance(b, Term) else _checked(a * b)
    if not isinstance(b, Term):
        return linear(((b, a),))
    low, high = product_bounds((a.low, a.high), (b.low, b.high))
    return make("product", _remultiply, (a, b), None, low, high, a.whole and b.whole, 0)


def _remultiply(args: Sequence[Operand], _: None) -> Operand:
    return multiply(*args)


def reciprocal(x: Operand) -> Operand:
    """1/x, and 0 for 0: whoever divides must also rule that case out."""
    if not isinstance(x, Term):
        return plain(1 / Fraction(x)) if x else 0
    low: Edge = -1 if x.whole else -inf
    high: Edge = 1 if x.whole else inf
    if x.low >= 0:
        low, high = 0, 1 / Fraction(x.low) if x.low else high
    elif x.high <= 0:
        low, high = 1 / Fraction(x.high) if x.high else low, 0
    return make("reciprocal", _rereciprocal, (x,), None, low, high, False, 0)


def _rereciprocal(args: Sequence[Operand], _: None) -> Operand:
    return reciprocal(args[0])


def round_down(x: Operand) -> Operand:
    if not isinstance(x, Term):
        return floor(x)
    if x.whole:
        return x
    low, high = (edge if edge in (inf, -inf) else floor(edge) for edge in (x.low, x.high))
    return int(low) if low == high else make("floor", _refloor, (x,), None, low, high, True, 0)


def _refloor(args: Sequence[Operand], _: None) -> Operand:
    return round_down(args[0])


def absolute(args: Sequence[Operand], _: None = None) -> Operand:
    (x,) = args
    if not isinstance(x, Term):
        return x if x >= 0 else -x
    if x.low >= 0 or x.high <= 0:
        return x if x.low >= 0 else negate(x)
    return make("abs", absolute, (x,), None, 0, max(-x.low, x.high), x.whole, 0)


def extreme(operands: Sequence[Operand], highest: bool) -> Operand:
    """The highest or the lowest. On yes and no, these are `or` and `and`."""
    op, choose = ("max", max) if highest else ("min", min)
    flat: dict[Any, None] = {}
    for x in operands:
        flat.update(dict.fromkeys(x.args if isinstance(x, Term) and x.op == op else (x,)))
    if highest:
        leader = max(flat, key=low_of)
        args = [x for x in flat if x is leader or high_of(x) > low_of(leader)]
    else:
        leader = min(flat, key=high_of)
        args = [x for x in flat if x is leader or low_of(x) < high_of(leader)]
    if not isinstance(leader, Term) and list(map(low_of if highest else high_of, args)).count(leader) > 1:
        args.remove(leader)
    if len(args) == 1:
        return args[0]  # type: ignore[no-any-return]
    low, high = choose(map(low_of, args)), choose(map(high_of, args))
    return make(op, _reextreme, tuple(args), highest, low, high, all(map(is_whole, args)), 0)


def _reextreme(args: Sequence[Any], highest: bool) -> Any:
    if Term in map(type, args):
        return extreme(args, highest)
    return max(args) if highest else min(args)


def pick(selector: Any, keys: tuple[Any, ...], branches: Sequence[Operand]) -> Operand:
    """The branch whose key the selector equals. The keys are every value that it can take, in rising order."""
    if not isinstance(selector, Term):
        return branches[branch_of(keys, selector)]
    if all(branch == branches[0] for branch in branches):
        return branches[0]
    if keys == (0, 1) and selector.low == 0 and selector.high == 1 and Term not in map(type, branches):
        no, yes = branches
        assert not isinstance(no, Term) and not isinstance(yes, Term)
        return linear(((yes - no, selector),), no)
    low, high = min(map(low_of, branches)), max(map(high_of, branches))
    return make("pick", _repick, (selector, *branches), keys, low, high, all(map(is_whole, branches)), 0)


def branch_of(keys: tuple[Any, ...], value: Any) -> int:
    """The place of the value among the rising keys."""
    place = bisect_left(keys, value)
    # Only a cut explosion can miss the keys, and the bound on a cut allows any branch.
    return place if place < len(keys) and keys[place] == value else 0


def _repick(args: Sequence[Any], keys: tuple[Any, ...]) -> Operand:
    return pick(args[0], keys, args[1:])


def together(operands: Sequence[Any], _: None = None) -> Any:
    """Several values of one roll, as a tuple."""
    if Term not in map(type, operands):
        return tuple(operands)
    return make("together", together, tuple(operands), None, 0, 0, False, 0)


def substitute(root: Any, mask: int, known: dict[Term, Any], leaf: Callable[[Term], Any] | None = None) -> Any:
    """Put in the `known` terms, all of which touch `mask`, and fold again. Other leaves go through `leaf`."""

    def visit(term: Any) -> Any:
        if type(term) is not Term or not term.sources & mask:
            return term
        if term in known:
            return known[term]
        if not term.args:
            out = term if leaf is None else leaf(term)
        elif term.op == "pick" and type(selector := visit(term.args[0])) is not Term:
            out = visit(term.args[1 + branch_of(term.data, selector)])
        else:
            out = term.remake([visit(arg) for arg in term.args], term.data)
        known[term] = out
        return out

    result = visit(root)
    limits.spend(2 * len(known))
    return result


def nodes(root: object, stop: Term | None = None) -> Iterator[Term]:
    """Each term under the root once, without going through `stop`."""
    seen, stack = {root, stop}, [root]
    while stack:
        if isinstance(term := stack.pop(), Term):
            yield term
            for arg in term.args:
                if isinstance(arg, Term) and arg not in seen:
                    seen.add(arg)
                    stack.append(arg)

"""Sparse polynomials with whole coefficients, and their action on a list of weights.

A run of equal coefficients, such as the faces of a die, becomes two terms when it is multiplied by 1 - x.
Each product and quotient here makes use of that, and so costs a pass for each run, not for each term.
"""

from itertools import accumulate, pairwise
from operator import add, sub

from probcalc import limits

Polynomial = dict[int, int]
"""Exponent to coefficient. No coefficient is zero."""

ONE_LESS_X: Polynomial = {0: 1, 1: -1}

_FEW_TERMS = 8
"""Up to so many terms, runs are not worth looking for."""


def plus(left: Polynomial, right: Polynomial, scale: int = 1) -> Polynomial:
    """left + scale * right"""
    out = dict(left)
    for exponent, coefficient in right.items():
        out[exponent] = out.get(exponent, 0) + scale * coefficient
    return _without_zeros(out)


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    short, long = sorted((left, right), key=len)
    if len(short) > _FEW_TERMS:
        if steps := steps_of_runs(long):
            return _summed(times(steps, short))
        if steps := steps_of_runs(short):
            return _summed(times(steps, long))
    pairs = len(short) * len(long)
    if not pairs:
        return {}
    limits.spend_steps(pairs + len(long), bits(short), bits(long))
    limits.reserve(min(pairs, _span(short) + _span(long) + 1), bits(short) + bits(long))
    out: Polynomial = {}
    for shift, scale in short.items():
        for exponent, coefficient in long.items():
            out[shift + exponent] = out.get(shift + exponent, 0) + scale * coefficient
    return _without_zeros(out)


def steps_of_runs(polynomial: Polynomial) -> Polynomial | None:
    """The product with 1 - x, if that has far fewer terms."""
    if len(polynomial) <= _FEW_TERMS:
        return None
    steps = times(ONE_LESS_X, polynomial)
    return steps if 2 * len(steps) < len(polynomial) else None


def _summed(steps: Polynomial) -> Polynomial:
    """The polynomial whose product with 1 - x is this one."""
    edges = sorted(steps)
    levels = accumulate([steps[edge] for edge in edges])
    runs = [(start, stop, level) for (start, stop), level in zip(pairwise(edges), levels, strict=False) if level]
    limits.reserve(sum([stop - start for start, stop, _ in runs]), 0)
    return {exponent: level for start, stop, level in runs for exponent in range(start, stop)}


def _without_zeros(polynomial: Polynomial) -> Polynomial:
    return {exponent: coefficient for exponent, coefficient in polynomial.items() if coefficient}


def _span(polynomial: Polynomial) -> int:
    return max(polynomial) - min(polynomial)


def power(base: Polynomial, count: int) -> Polynomial:
    if len(base) == 1:
        return {exponent * count: coefficient**count for exponent, coefficient in base.items()}
    out = {0: 1}
    for _ in range(count):
        out = times(base, out)
    return out


def derivative(polynomial: Polynomial) -> Polynomial:
    return {exponent - 1: exponent * coefficient for exponent, coefficient in polynomial.items() if exponent}


def bits(polynomial: Polynomial) -> int:
    return max(map(int.bit_length, polynomial.values()), default=0)


def _bits_of_largest(weights: list[int]) -> int:
    return max(map(int.bit_length, weights), default=0)


def multiply(weights: list[int], by: Polynomial, length: int) -> list[int]:
    """The first `length` coefficients of a product: one pass over the weights for each term."""
    if steps := steps_of_runs(by):
        return divide(multiply(weights, steps, length), ONE_LESS_X)
    is_far_longer = len(weights) > _FEW_TERMS and len(by) > 2 * len(weights)
    if is_far_longer and max(by) < 2 * len(by):  # it has few gaps, so the other way round takes fewer passes
        return multiply([by.get(at, 0) for at in range(max(by) + 1)], _without_zeros(dict(enumerate(weights))), length)
    terms = sorted((abs(coefficient), shift) for shift, coefficient in by.items() if shift < length)
    weights = weights[:length]
    size = _bits_of_largest(weights)
    limits.spend_products((len(weights) + _FEW_TERMS) * len(terms), size, bits(by))
    out = [0] * length
    factor, multiples = 1, weights
    for scale, shift in terms:
        if scale != factor:
            factor, multiples = scale, [scale * weight for weight in weights]
        end = shift + len(multiples)
        out[shift:end] = map(add if by[shift] > 0 else sub, out[shift:end], multiples)
    return out


def divide(weights: list[int], by: Polynomial) -> list[int]:
    """The series weights / by, whose coefficients must be whole: q[i] = (w[i] - sum b[j] q[i-j]) / b[0]."""
    if steps := steps_of_runs(by):
        return divide(multiply(weights, ONE_LESS_X, len(weights)), steps)
    if by == ONE_LESS_X:
        return list(accumulate(weights))
    first = by[0]
    rest = [(shift, -coefficient) for shift, coefficient in by.items() if 0 < shift < len(weights)]
    limits.spend_steps(len(weights) * (len(rest) + 2), _bits_of_largest(weights) // 2, bits(by))
    padding = max([shift for shift, _ in rest], default=0)
    out = [0] * padding
    for weight in weights:
        for shift, scale in rest:
            weight += scale * out[-shift]
        out.append(weight // first)
    return out[padding:]

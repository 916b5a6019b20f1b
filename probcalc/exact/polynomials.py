"""Sparse polynomials with whole coefficients, and their action on a list of weights."""

from itertools import accumulate
from operator import add, sub

from probcalc import limits

Polynomial = dict[int, int]
"""Exponent to coefficient. No coefficient is zero."""

ONE_LESS_X: Polynomial = {0: 1, 1: -1}


def plus(left: Polynomial, right: Polynomial, scale: int = 1) -> Polynomial:
    """left + scale * right"""
    out = dict(left)
    for exponent, coefficient in right.items():
        out[exponent] = out.get(exponent, 0) + scale * coefficient
    return {exponent: coefficient for exponent, coefficient in out.items() if coefficient}


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) == 1:
        ((shift, scale),) = left.items()
        return {shift + exponent: scale * coefficient for exponent, coefficient in right.items()}
    if len(left) * len(right) > 200:
        limits.spend_products(2 * len(left) * len(right), bits(left), bits(right))
    out: Polynomial = {}
    for shift, scale in left.items():
        for exponent, coefficient in right.items():
            out[shift + exponent] = out.get(shift + exponent, 0) + scale * coefficient
    return {exponent: coefficient for exponent, coefficient in out.items() if coefficient}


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


def multiply(weights: list[int], by: Polynomial, length: int) -> list[int]:
    """The first `length` coefficients of a product: one pass over the weights for each term."""
    out = [0] * length
    scaled: dict[int, list[int]] = {1: weights}
    for shift, coefficient in by.items():
        size = abs(coefficient)
        if shift >= length:
            continue
        if size not in scaled:
            if len(scaled) > 4:
                scaled = {1: weights}
            scaled[size] = [size * weight for weight in weights[:length]]
        end = shift + len(scaled[size])
        if shift == 0 and coefficient > 0 and shift == next(iter(by)):
            out[:end] = scaled[size][:length]
        else:
            out[shift:end] = map(add if coefficient > 0 else sub, out[shift:end], scaled[size])
    return out


def divide(weights: list[int], by: Polynomial) -> list[int]:
    """The series weights / by, whose coefficients must be whole: q[i] = (w[i] - sum b[j] q[i-j]) / b[0]."""
    if by == ONE_LESS_X:
        return list(accumulate(weights))
    first = by[0]
    rest = [(shift, -coefficient) for shift, coefficient in by.items() if shift]
    if len(rest) == 1 and rest[0][1] == 1:
        out, stride = weights[:], rest[0][0]
        for start in range(min(stride, len(out))):
            last = 0
            out[start::stride] = [last := (weight + last) // first for weight in out[start::stride]]
        return out
    out = [0] * max(by)
    for weight in weights:
        out.append((weight + sum([scale * out[-shift] for shift, scale in rest])) // first)
    return out[max(by) :]

"""Convolution: the distribution of a sum of independent dice, exploding or not.

A die's generating function is a ratio of sparse polynomials: a d6 is x(1 - x^6)/(1 - x), and an
exploding d6 is x(1 - x^5)/((1 - x)(6 - x^6)). Adding one die is then a few passes over the weights.

Many like dice make a product f of powers P^n. With D the product of the P, and N/D the sum of the
n P'/P, it obeys D f' = N f, so each weight follows from a few earlier ones:

    i D[0] f[i] = sum over j >= 1 of (N[j-1] - (i - j) D[j]) f[i-j]

For NdS that has three terms; for any one die it is J. C. P. Miller's recurrence. Either way the cost
is linear in the number of totals.
"""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from itertools import compress
from math import gcd, prod

from probcalc import limits
from probcalc.exact import polynomials as poly
from probcalc.exact.polynomials import ONE_LESS_X, Polynomial
from probcalc.exact.weights import Weights
from probcalc.records import record, replace

_MANY = 4
"""From this many like dice on, the recurrence beats adding them one by one."""
_SETUP_COST = 30


@record()
class Series:
    """The generating function x^low * top / (product of bottom) / total of a whole-number die."""

    low: int
    top: Polynomial
    bottom: tuple[Polynomial, ...]
    total: int
    endless: bool = False
    """If so, the last factor of `bottom` is the one that does not divide `top`."""
    symmetric: bool = False

    @cached_property
    def span(self) -> int:
        return max(self.top) - sum(map(max, self.bottom))

    @property
    def lowest_weight(self) -> int:
        """The weight of the lowest value, before any division by the endless factor."""
        return self.top[0] // prod(factor[0] for factor in (self.bottom[:-1] if self.endless else self.bottom))


Groups = list[tuple[Series, int]]
"""Dice, each with how many there are of it."""


def fair_die(sides: int) -> Series:
    return Series(low=1, top={0: 1, sides: -1}, bottom=(ONE_LESS_X,), total=sides, symmetric=True)


def _exploding_die(sides: int, depth: int | None) -> Series:
    """The generating function of a fair die that explodes on its top face."""
    bottom = (ONE_LESS_X, {0: sides, sides: -1})
    if depth is None:
        return Series(low=1, top={0: 1, sides - 1: -1}, bottom=bottom, total=1, endless=True)
    total, last = sides ** (depth + 1), sides * (depth + 1)
    top = {0: total, sides - 1: -total, last - 1: sides, last: -sides - 1, last + sides: 1}
    return Series(low=1, top=top, bottom=bottom, total=total)


def series_of(weights: Weights[int]) -> Series:
    mirror = min(weights.of) + max(weights.of)
    symmetric = all(weights.of.get(mirror - value) == weight for value, weight in weights.of.items())
    return replace(_sparsest(weights.of, (), weights.total), symmetric=symmetric)


def _sparsest(top: Polynomial, bottom: tuple[Polynomial, ...], total: int) -> Series:
    steps = poly.times(ONE_LESS_X, top)
    if len(steps) + 1 < len(top):
        top, bottom = steps, (ONE_LESS_X, *bottom)
    low = min(top)
    return Series(low=low, top={exponent - low: weight for exponent, weight in top.items()}, bottom=bottom, total=total)


@record()
class _Powers:
    """The weighted sums of 1, of an amount, and of its square."""

    total: int
    amount: int
    square: int

    @staticmethod
    def of(weights: Polynomial) -> "_Powers":
        sums = [sum([weight * amount**power for amount, weight in weights.items()]) for power in range(3)]
        return _Powers(*sums)

    def after(self, stop: "_Powers", go: "_Powers") -> "_Powers":
        """The sums of a roll that either stops, or goes on to this one."""
        limits.spend_steps(8, self.total.bit_length())
        return _Powers(
            total=(stop.total + go.total) * self.total,
            amount=(stop.amount + go.amount) * self.total + go.total * self.amount,
            square=(stop.square + go.square) * self.total + 2 * go.amount * self.amount + go.total * self.square,
        )


@record()
class Explosion:
    """What a die adds: each polynomial weighs the amounts with which a roll stops, or goes on.

    The first roll has its own pair. No later roll that goes on adds less than 0.
    """

    first_stop: Polynomial
    first_go: Polynomial
    stop: Polynomial
    go: Polynomial
    depth: int | None
    """The most extra rolls, at least 1, or None for no limit."""
    sides: int = 0
    """Set if this is simply a fair die that explodes on its top face."""

    @cached_property
    def series(self) -> Series:
        """With s faces the extra rolls make stop/(s - go).

        Cut at depth d, they make (stop (s^d - go^d)/(s - go) + go^d) / s^d.
        """
        if self.sides:
            return _exploding_die(self.sides, self.depth)
        faces = sum(self.stop.values()) + sum(self.go.values())
        total = sum(self.first_stop.values()) + sum(self.first_go.values())
        below = poly.plus({0: faces}, self.go, -1)
        extra, scale = self.stop, 1
        if self.depth is not None:
            scale, last = faces**self.depth, poly.power(self.go, self.depth)
            extra = poly.plus(poly.times(poly.plus({0: scale}, last, -1), extra), poly.times(last, below))
        top = poly.plus(poly.times(self.first_go, extra), poly.times(below, self.first_stop), scale)
        if self.depth is not None:
            return _sparsest(top, (below,), total * scale)
        common = gcd(total, *top.values())
        top = {exponent: weight // common for exponent, weight in top.items()}
        return replace(_sparsest(top, (below,), total // common), endless=True)

    @cached_property
    def moments(self) -> tuple[Fraction, Fraction]:
        """The mean and the mean square. Extra rolls X obey X = roll + (X if it goes on else 0)."""
        stop, go = _Powers.of(self.stop), _Powers.of(self.go)
        if self.depth is None:
            amount = stop.amount + go.amount
            square = (stop.square + go.square) * stop.total + 2 * go.amount * amount
            extra = _Powers(total=stop.total**2, amount=amount * stop.total, square=square)
        else:
            extra = _Powers(total=1, amount=0, square=0)
            for _ in range(self.depth):
                extra = extra.after(stop, go)
        whole = extra.after(_Powers.of(self.first_stop), _Powers.of(self.first_go))
        return Fraction(whole.amount, whole.total), Fraction(whole.square, whole.total)


def add_up(groups: Groups, ceiling: int | None = None) -> Weights[int]:
    """The sum of `count` dice of each series. Totals above `ceiling` count as the ceiling.

    Endless dice need a ceiling, and below it their weights are exact.
    """
    limits.spend(_SETUP_COST * (1 + len(groups)))
    low = sum(die.low * count for die, count in groups)
    whole = _number_of_totals(groups)
    lengths = []
    if whole is not None:
        lengths.append(whole)
    if ceiling is not None:
        lengths.append(ceiling - low)
    length = min(lengths)
    if length <= 0:
        return Weights({low + length: 1}, 1)
    size = _bits_of_total(groups, length)
    limits.reserve(length, size * 3 // 4)  # most weights are well short of the total
    limits.spend_products(1, size, size)
    weights, total = _first_weights(groups, length)
    out = dict(compress(enumerate(weights, low), weights))
    if length != whole and (beyond := total - sum(weights)):
        out[low + length] = beyond
    return Weights(out, total)


def _number_of_totals(groups: Groups) -> int | None:
    if any(die.endless for die, _ in groups):
        return None
    return 1 + sum(die.span * count for die, count in groups)


def _first_weights(groups: Groups, length: int) -> tuple[list[int], int]:
    """The weights of the lowest `length` totals, and the weight of all."""
    many = [(die, count) for die, count in groups if count >= _MANY]
    few = [die for die, count in groups if count < _MANY for _ in range(count)]
    weights = _by_recurrence(many, length) if many else [1]
    # The endless factors come last, since they make the list long and its numbers large.
    parts = [replace(die, bottom=die.bottom[:-1]) if die.endless else die for die in few]
    for die in sorted(parts, key=lambda die: (len(die.top) < len(weights), -len(die.top), die.span)):
        weights = poly.multiply(weights, die.top, min(length, len(weights) + die.span))
        for factor in die.bottom:
            weights = poly.divide(weights, factor)
    endless = [(die, 1) for die in few if die.endless]
    if endless:
        weights = poly.multiply(weights, {0: _scale(endless, length)}, length)
    for die, _ in endless:
        weights = poly.divide(weights, die.bottom[-1])
    return weights, _scale([*many, *endless], length) * prod(die.total**count for die, count in groups)


def _scales(groups: Groups, length: int) -> list[tuple[int, int]]:
    """For each kind of endless die, a number that its first `length` chances are divided by, and how often."""
    found = []
    for die, count in groups:
        if die.endless:
            factor = die.bottom[-1]
            found.append((factor[0], count + length // min(step for step in factor if step)))
    return found


def _scale(groups: Groups, length: int) -> int:
    """A number by which the first `length` chances become whole."""
    return prod(base**times for base, times in _scales(groups, length))


def _bits_of_total(groups: Groups, length: int) -> int:
    powers = [*_scales(groups, length), *((die.total, count) for die, count in groups)]
    return sum(base.bit_length() * times for base, times in powers)


def _factors(groups: Groups) -> list[tuple[Polynomial, int]]:
    """The polynomials P, as sparse as they can be made, each with its power n."""
    powers: Counter[tuple[tuple[int, int], ...]] = Counter()

    def include(factor: Polynomial, power: int) -> None:
        if steps := poly.steps_of_runs(factor):
            include(steps, power)
            include(ONE_LESS_X, -power)
        else:
            powers[tuple(sorted(factor.items()))] += power

    for die, count in groups:
        include(die.top, count)
        for factor in die.bottom:
            include(factor, -count)
    return [(dict(terms), power) for terms, power in powers.items() if power]


def _by_recurrence(groups: Groups, length: int) -> list[int]:
    """The weights of the lowest `length` totals, or of all if there are fewer."""
    # What `_scale` gives for each endless die cancels that die's last factor, which leaves the scale of no dice.
    first = _scale([(die, 0) for die, _ in groups], length) * prod(die.lowest_weight**count for die, count in groups)
    size = _bits_of_total(groups, length)
    whole = _number_of_totals(groups)
    needed = length
    if whole is not None:
        needed = length = min(length, whole)
        if all(die.symmetric for die, _ in groups):
            needed = min(length, (whole + 1) // 2)
    weights = _recur(_factors(groups), first, needed, size=size)
    if whole is not None and needed < length:
        weights += reversed(weights[whole - length : whole - needed])
    return weights


def _recur(factors: list[tuple[Polynomial, int]], first: int, length: int, *, size: int) -> list[int]:
    """The recurrence at the head of this module, from f[0] = `first`. `size` is the bits of the largest weights."""
    d: Polynomial = {0: 1}
    n: Polynomial = {}
    for factor, power in factors:
        n = poly.plus(poly.times(n, factor), poly.times(d, poly.derivative(factor)), power)
        d = poly.times(d, factor)
    shifts = [j for j in {*d, *(exponent + 1 for exponent in n)} if 0 < j < length]
    terms = [(-j, n.get(j - 1, 0) + j * d.get(j, 0), d.get(j, 0)) for j in shifts]
    lead, scale_bits = d[0], poly.bits(d) + length.bit_length()
    limits.spend_steps(length * (len(terms) + 1), size * 3 // 4, scale_bits)
    padding = max(shifts, default=0)
    out = [0] * padding + [first]
    for i in range(1, length):
        weight = 0
        for back, constant, slope in terms:
            weight += (constant - slope * i) * out[back]
        out.append(weight // (lead * i))
    return out[padding:]

"""Dice by plain enumeration. A distribution is a dict of chances, and a pool is a sorted tuple of dice."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple


class Die(NamedTuple):
    value: int
    faces: tuple
    face: int

    @property
    def order(self):
        """Ties go to the larger die."""
        return (
            self.value,
            len(self.faces),
            () if self.faces == tuple(range(1, len(self.faces) + 1)) else self.faces,
            self.face,
        )


def sure(value):
    return {value: Fraction(1)}


def then(first, step):
    out = defaultdict(Fraction)
    for value, chance in first.items():
        for after, more in step(value).items():
            out[after] += chance * more
    return dict(out)


def apply(function, first, *rest):
    """A function of independent rolls."""
    if not rest:
        return then(first, lambda value: sure(function(value)))
    return then(first, lambda value: apply(lambda *others: function(value, *others), *rest))


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def chance(chances, holds):
    return sum((p for value, p in chances.items() if holds(value)), Fraction(0))


def ordered(dice):
    return tuple(sorted(dice, key=lambda die: die.order))


def one(faces, allowed=None):
    faces = tuple(faces)
    shown = [face for face in faces if allowed is None or allowed(face)]
    return then(
        {place: Fraction(1, len(shown)) for place in range(len(shown))},
        lambda at: sure(Die(shown[at], faces, shown[at])),
    )


def each(pool, change):
    """Replace each die of a pool by the dice that `change` gives for it."""
    out = sure(())
    for die in pool:
        out = apply(lambda so_far, more: ordered(so_far + more), out, change(die))
    return out


def roll(count, faces):
    return each(range(count), lambda _: apply(lambda die: (die,), one(faces)))


def extra_rolls(faces, triggers, depth):
    """The faces of up to `depth` extra rolls."""
    if depth == 0:
        return sure(())

    def go_on(die):
        later = extra_rolls(faces, triggers, depth - 1) if triggers(die) else sure(())
        return apply(lambda more: (die.face, *more), later)

    return then(one(faces), go_on)


def explode(pool, triggers, depth, compound=False, less=0):
    def change(die):
        def with_extra(rolls):
            if compound:
                return (die._replace(value=die.value + sum(rolls) - less * len(rolls)),)
            return (die, *(Die(face - less, die.faces, face) for face in rolls))

        return apply(with_extra, extra_rolls(die.faces, triggers, depth if triggers(die) else 0))

    return each(pool, change)


def reroll(pool, matches, once):
    def change(die):
        allowed = None if once else lambda face: not matches(face)
        return apply(lambda new: (new,), one(die.faces, allowed)) if matches(die.value) else sure((die,))

    return each(pool, change)


def total(pool):
    return sum(die.value for die in pool)


def exploding(sides, depth):
    """The total of one die that explodes on its top face."""
    return apply(
        total, then(roll(1, range(1, sides + 1)), lambda pool: explode(pool, lambda d: d.value == sides, depth, True))
    )

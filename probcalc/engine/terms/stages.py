"""Stages: what may be done to each die after it is rolled."""

from collections.abc import Sequence
from math import inf

from probcalc.engine.terms.dice import Die, RolledDie, amounts
from probcalc.engine.terms.term import Bounds, Column, Edge, Operand, hull
from probcalc.exact.weights import Weights
from probcalc.records import record, replace


@record()
class Clamp:
    bound: int
    raises: bool

    def clamped(self, value: Edge) -> Edge:
        return max(value, self.bound) if self.raises else min(value, self.bound)

    def apply(self, rolled: RolledDie) -> RolledDie:
        return rolled if self.clamped(rolled.value) == rolled.value else rolled.showing(self.bound)


@record()
class Filter:
    """Only the dice that meet the test stay in the pool."""

    test: Operand


@record()
class Reroll:
    test: Operand
    once: bool
    serial: int = 0
    """Keeps two like rerolls of the same dice from being one and the same."""

    def new_roll(self, die: Die) -> Weights[RolledDie]:
        rolls = die.roll()
        if self.once:
            return rolls
        hits = matching(self, list(rolls.of))
        kept = {rolled: weight for (rolled, weight), hit in zip(rolls.of.items(), hits, strict=True) if not hit}
        return Weights(kept, sum(kept.values()))


@record()
class Explode:
    test: Operand | None = None
    """None is the top face."""
    cap: int | None = None
    """The most extra rolls of one die."""
    compound: bool = False
    penetrate: bool = False
    serial: int = 0
    any_cut: bool = False
    """Whether it may stop after any extra roll. The dice can then show whatever some depth from 1 up can
    show, so what is folded for them holds at every such depth. Their chances mean nothing."""

    @property
    def toll(self) -> int:
        """What each extra roll is worth less than its face."""
        return 1 if self.penetrate else 0

    def extra_roll(self, die: Die) -> Weights[tuple[RolledDie, bool]]:
        """What an extra roll shows, and whether another follows it."""
        rolls = die.roll()
        hits = matching(self, list(rolls.of))
        found = {}
        for (rolled, weight), hit in zip(rolls.of.items(), hits, strict=True):
            shown = rolled.showing(rolled.value - self.toll)
            found[shown, bool(hit)] = weight
            if hit and self.any_cut:
                found[shown, False] = weight
        return Weights(found, sum(found.values()))


Stage = Clamp | Filter | Reroll | Explode


def matching(stage: Filter | Reroll | Explode, dice: Sequence[RolledDie]) -> Column:
    """For each die, whether it meets the stage's test."""
    if stage.test is None:
        return [int(rolled.value == rolled.die.faces[-1]) for rolled in dice]
    return amounts(stage.test, dice)


def is_endless(stage: Stage) -> bool:
    return isinstance(stage, Explode) and stage.cap is None


def cut_at(stage: Stage, depth: int) -> Stage:
    if isinstance(stage, Explode) and stage.cap is None:
        return replace(stage, cap=depth)
    return stage


def values_after(stage: Stage, die: Die, values: Bounds) -> Bounds:
    """The range of one die's value after the stage."""
    low, high = values
    match stage:
        case Clamp():
            return stage.clamped(low), stage.clamped(high)
        case Filter():
            return values
        case Reroll():
            return hull([values, die.bounds])
        case Explode(compound=False):
            return hull([values, (die.faces[0] - stage.toll, die.faces[-1])])
    extra_rolls = inf if stage.cap is None else stage.cap
    down, up = die.faces[0] - stage.toll, die.faces[-1] - stage.toll
    if down < 0:
        sinks = any(goes and rolled.value < 0 for rolled, goes in stage.extra_roll(die).of)
        low += extra_rolls * down if sinks else down
    if up > 0:
        high += extra_rolls * up
    return low, high


def dice_after(stage: Stage) -> Bounds:
    """How many dice one die may become."""
    if isinstance(stage, Filter):
        return 0, 1
    if isinstance(stage, Explode) and not stage.compound:
        return 1, inf if stage.cap is None else 1 + stage.cap
    return 1, 1


def after(
    first: Weights[RolledDie] | Weights[RolledDie | None], stages: Sequence[Stage], die: Die
) -> Weights[RolledDie | None]:
    """One die after several stages, none of them an explosion. None is a die that has left the pool."""
    rolls: Weights[RolledDie | None] = Weights(dict(first.of.items()), first.total)
    for stage in stages:
        assert not isinstance(stage, Explode)
        if isinstance(stage, Clamp):
            rolls = rolls.renamed([rolled and stage.apply(rolled) for rolled in rolls.of])
            continue
        dice = [rolled for rolled in rolls.of if rolled]
        hits = {rolled for rolled, hit in zip(dice, matching(stage, dice), strict=True) if hit}
        if isinstance(stage, Filter):
            rolls = rolls.renamed([rolled if rolled in hits else None for rolled in rolls.of])
        elif hits:
            rolls = _rerolled(rolls, hits, stage.new_roll(die))
    return rolls


def _rerolled(
    rolls: Weights[RolledDie | None], hits: set[RolledDie], new: Weights[RolledDie]
) -> Weights[RolledDie | None]:
    share = sum([rolls.of[rolled] for rolled in hits])
    out = {rolled: weight * new.total for rolled, weight in rolls.of.items() if rolled not in hits}
    for rolled, weight in new.of.items():
        out[rolled] = out.get(rolled, 0) + share * weight
    return Weights(out, rolls.total * new.total)

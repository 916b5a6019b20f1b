"""Add a stage to the dice of a pool: a clamp, a filter, a reroll or an explosion."""

from collections.abc import Callable

from probcalc import limits
from probcalc.engine.bind.binder import AnyCut, Binder, StillOpen
from probcalc.engine.bind.values import Explodes, Value
from probcalc.engine.terms import branches, dice, operations, pools, stages
from probcalc.engine.terms.dice import NO_DIE, Die
from probcalc.engine.terms.open_dice import OpenDice, open_dice_in
from probcalc.engine.terms.operations import Selection, Staged
from probcalc.engine.terms.pools import Batch, Cards, Member, Pool
from probcalc.engine.terms.stages import Clamp, Explode, Reroll, Stage
from probcalc.errors import ProbcalcError, Span
from probcalc.records import replace


def staged(binder: Binder, pool: Pool, stage: Stage, span: Span) -> Pool:
    """The pool with one more thing done to each die. The stage's test reads no other roll."""
    if isinstance(stage, Reroll | Explode):
        if any(isinstance(part, Cards) for part in pools.walk(pool)):
            raise ProbcalcError("cards cannot be rolled again. To take more, draw again from a named deck.", span)
        for die in {die for part in pools.parts_of(pool) if not open_dice_in(part) for die in part.kinds}:
            _check_it_ends(stage, die, span)
        stage = replace(stage, serial=binder.new_stage())
    if isinstance(stage, Explode):
        stage = _at_depth(binder, stage, span)
        if stage.cap == 0:
            return pool
    return pools.joined([_with_stage(part, stage, span) for part in pools.parts_of(pool)])


def at_one_end(binder: Binder, pool: Pool, end: Selection, change: Callable[[Pool], Value], span: Span) -> Value:
    """The pool, with a change made to its highest or lowest few dice alone."""
    rest = operations.select(pool, replace(end, drop=True))
    return binder.each_of_pools([(rest, span), (change(operations.select(pool, end)), span)], pools.joined)


def _check_it_ends(stage: Reroll | Explode, die: Die, span: Span) -> None:
    if die == NO_DIE:
        raise ProbcalcError("only dice can be rolled again, and this holds a total. Modify the dice inside.", span)
    if isinstance(stage, Explode) and (die.words or not die.whole):
        raise ProbcalcError("only dice that show whole numbers can explode.", span)
    is_limited = stage.once if isinstance(stage, Reroll) else stage.cap is not None
    if is_limited:
        return
    always = die.faces[0] == die.faces[-1] if stage.test is None else all(stages.matching(stage, list(die.roll().of)))
    if always:
        name = f"a {die}" if die.sides else "this roll"
        fix = "Use a larger die, or fewer faces." if isinstance(stage, Explode) else "Reroll fewer faces, or only once."
        raise ProbcalcError(f"every face of {name} rolls again, so the roll never ends. {fix}", span)


def _at_depth(binder: Binder, stage: Explode, span: Span) -> Explode:
    binder.note(Explodes())
    if stage.cap is not None and stage.cap > limits.DEPTH:
        raise limits.past("depth", limits.DEPTH, "Leave the cap out: dice explode without limit.", span)
    if isinstance(binder.depth, AnyCut):
        return replace(stage, any_cut=True)
    caps = [cap for cap in (stage.cap, binder.depth) if cap is not None]
    cap = min(caps, default=None)
    limits.offer_a_cut(cap)
    return replace(stage, cap=cap)


def _with_stage(part: Pool, stage: Stage, span: Span) -> Pool:
    if isinstance(stage, Reroll | Explode) and open_dice_in(part):
        if not isinstance(part, OpenDice) or part.stage:
            raise StillOpen
        return replace(part, stage=stage)
    if isinstance(stage, Explode) and _explodes(part):
        raise ProbcalcError(
            "these dice explode already. Use one explosion, with a test that takes in all its faces.", span
        )
    if isinstance(stage, Explode) and not _can_fire(part, stage):
        return part
    if isinstance(part, Batch):
        return Batch(part.source, (*part.stages, stage))
    if isinstance(part, Member) and isinstance(stage, Clamp):
        return pools.member(branches.extreme([part.total, stage.bound], highest=stage.raises))
    return Staged(part, stage).folded()


def _explodes(part: Pool) -> bool:
    """Whether these dice have exploded since they were last sorted."""
    if isinstance(part, Staged):
        return isinstance(part.stage, Explode) or _explodes(part.pool)
    return isinstance(part, Batch) and any(isinstance(stage, Explode) for stage in part.stages)


def _can_fire(part: Pool, stage: Explode) -> bool:
    if not isinstance(part, Batch):
        if stage.test is None:
            return any(part.values[0] <= die.faces[-1] <= part.values[1] for die in part.kinds)
        return dice.narrowed(stage.test, part.values, part.kinds, part.whole) != 0
    if stage.test is None and not part.stages:
        return True
    shown = stages.after(part.source.first_roll(), part.stages, part.source.die)
    return any(stages.matching(stage, [rolled for rolled in shown.of if rolled]))

"""Turn the value of an input into one that the engine can bind, and back."""

from probcalc.engine.bind import rolling
from probcalc.engine.bind.binder import Binder, StillOpen
from probcalc.engine.bind.evaluation import Evaluation
from probcalc.engine.bind.values import Record, Value, described
from probcalc.engine.terms import branches, comparisons, pools
from probcalc.engine.terms.operations import KeptDice, Staged
from probcalc.engine.terms.pools import Batch, Pool
from probcalc.engine.terms.term import OPEN, Term, sources_of
from probcalc.errors import ProbcalcError, Span
from probcalc.exact.weights import Number
from probcalc.game.model.dice_values import Handful, RolledValue
from probcalc.game.model.inputs import Input, InputKind, Setting


def as_value(binder: Binder, setting: Setting) -> Value:
    if isinstance(setting, RolledValue):
        return Evaluation(binder).value(setting.node)
    if not isinstance(setting, Handful):
        return setting
    return pools.joined([rolling.batch(binder, die, count) for die, count in setting.groups()])


def as_setting(value: Value, span: Span) -> Setting:
    """A value that no roll decides. Dice are taken as their kinds, to be rolled anew."""
    if isinstance(value, Pool):
        if any(isinstance(part, Batch) and part.stages for part in pools.parts_of(value)):
            raise _not_plain(span)
        return _kinds_of_dice(value, span)
    if isinstance(value, Number | str):
        return value
    if sources_of(value) & OPEN:
        raise StillOpen
    fault = f"is {described(value)}" if isinstance(value, Record) else "depends on a roll"
    raise ProbcalcError(f"expected a fixed number, word or dice, and this {fault}.", span)


def as_label(value: Value, span: Span) -> Setting:
    """As `as_setting`, but what is done to dice after they are rolled is passed over."""
    while isinstance(value, KeptDice | Staged):
        value = value.pool
    return _kinds_of_dice(value, span) if isinstance(value, Pool) else as_setting(value, span)


def _kinds_of_dice(pool: Pool, span: Span) -> Handful:
    parts = pools.parts_of(pool)
    batches = [part for part in parts if isinstance(part, Batch)]
    if len(batches) < len(parts):
        raise _not_plain(span)
    if any(sources_of(batch.source.number) & OPEN for batch in batches):
        raise StillOpen
    if any(isinstance(batch.source.number, Term) or batch.source.die.weights for batch in batches):
        raise _not_plain(span)
    return Handful(tuple(sorted(batch.source.die for batch in batches for _ in range(batch.number))))


def _not_plain(span: Span) -> ProbcalcError:
    return ProbcalcError("expected plain dice, with nothing kept, rerolled or exploded.", span)


def as_argument(binder: Binder, spec: Input, value: Value, *, span: Span) -> Setting | Term:
    """A value that one roll passes to an input of another. A number may itself be rolled."""
    if isinstance(value, Term) and spec.kind is InputKind.NUMBER:
        below = 0 if spec.least is None else comparisons.compare("<", value, spec.least)
        above = 0 if spec.most is None else comparisons.compare(">", value, spec.most)
        cause = f"this can be out of range for {spec.name}, which takes {spec.takes()}."
        binder.fail_if(branches.extreme([below, above], highest=True), lambda: ProbcalcError(cause, span))
        return value
    return read_argument(spec, value if isinstance(value, int) else as_setting(value, span), span)


def read_argument(spec: Input, setting: Setting, span: Span) -> Setting:
    try:
        return spec.read(setting)
    except ProbcalcError as error:
        raise type(error)(error.cause, span, advice=error.advice) from None

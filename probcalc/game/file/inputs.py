"""Build an input or a rule from its keys. Its default tells what kind of value it takes."""

from collections.abc import Mapping, Sequence
from functools import partial

from probcalc.engine.bind.vetting import unless_trapped
from probcalc.game.file.entries import Entry
from probcalc.game.file.keys import InputKeys, MechanicKeys, RuleKeys
from probcalc.game.model.dice_values import handful
from probcalc.game.model.inputs import YES_NO, Input, InputKind, Setting, whole_number
from probcalc.language.pasted import canonical
from probcalc.phrases import quoted, suggestion
from probcalc.records import replace


def read_rule(name: str, keys: RuleKeys) -> Input:
    rule = _built(name, keys)
    if rule.default is None:
        raise keys.entry.error("a rule needs a default.")
    return rule


def read_input(name: str, keys: InputKeys, mechanics: Mapping[str, MechanicKeys]) -> Input:
    """Build an input. Whatever its keys leave out is taken from the input that it is `like`."""
    declared, seen = keys, set()
    while like := keys.like.lower():
        roll, _, other = like.partition(".")
        exists = roll in mechanics and other in mechanics[roll].takes
        if like in seen or not exists:
            known = [f"{owner}.{taken}" for owner, mechanic in mechanics.items() for taken in mechanic.takes]
            advice = "It leads in a circle." if exists else suggestion(like, known)
            raise keys.at(InputKeys.like).error(f"there is no input {quoted(like)} to be like.", advice)
        seen.add(like)
        own = {key: value for key, value in keys.entry.table().items() if key != InputKeys.like.name}
        base = mechanics[roll].takes[other]
        if base.built and not own:
            return replace(base.built, name=name)
        keys = InputKeys(keys.entry.holding({**kept_under(base.entry.table(), own), **own}))
    spec = _built(name, keys)
    if keys.extra.value is True or keys.bare or keys.called:
        spec = replace(spec, is_extra=keys.extra.value is True, is_bare=keys.bare, called=keys.called)
    declared.built = _with_also(spec, keys) if keys.also else spec
    return declared.built


def kept_under(base: Mapping[str, object], own: Mapping[str, object]) -> dict[str, object]:
    """The keys that an input may inherit. A `one_of` of its own replaces all the values, and so `also` too."""
    return {key: value for key, value in base.items() if key != InputKeys.also.name or RuleKeys.one_of.name not in own}


def _with_also(spec: Input, keys: InputKeys) -> Input:
    """Tell the further values from those of `one_of`, which stay the usual ones."""
    if not keys.one_of:
        raise keys.at(InputKeys.also).error("these are values beyond a one_of, and there is none.", "Name it one_of.")
    main = tuple(dict.fromkeys(spec.read(value) for value, _ in keys.one_of))
    return replace(spec, also=tuple(value for value in spec.one_of if value not in main), usual=spec.usual or main)


def _built(name: str, keys: RuleKeys) -> Input:
    spec = _without_values(name, keys)
    if keys.one_of:
        with keys.at(RuleKeys.one_of).blamed():
            listed = [*keys.one_of, *(keys.also if isinstance(keys, InputKeys) else ())]
            spec = replace(spec, one_of={spec.read(value): meaning for value, meaning in listed})
    if keys.short:
        with keys.at(RuleKeys.short).blamed():
            spec = replace(spec, short={spec.read(value): words for value, words in keys.short})
    default = None
    if keys.default.given:
        with keys.default.blamed():
            default = spec.read(keys.default.value)
    return replace(spec, default=default, usual=unless_trapped(partial(_usual, spec, keys.usual)))


def _without_values(name: str, keys: RuleKeys) -> Input:
    listed = [value for value, _ in keys.one_of]
    sample = keys.default.value if keys.default.given else next(iter(listed), 0)
    make_input = partial(
        Input,
        name,
        names=dict(keys.names),
        signed=keys.signed,
        about=keys.about,
        better=keys.better,
        assumed=keys.assumed,
    )
    if isinstance(sample, bool):
        return make_input(names=YES_NO, least=YES_NO["false"], most=YES_NO["true"])
    if isinstance(keys, InputKeys) and keys.rolled:
        if listed:
            raise keys.entry.error("an input that may be rolled cannot have a one_of.", "Use min and max.")
        return make_input(least=keys.least, most=keys.most, may_be_rolled=True)
    kind = InputKind.NUMBER if keys.names else _kind(sample, listed)
    if kind is InputKind.WORD and not listed:
        raise keys.default.error("expected a whole number, dice, or a word with the others listed in one_of.")
    if kind is not InputKind.NUMBER and (keys.least, keys.most) != (None, None):
        raise keys.entry.error("min and max are for numbers.", "List the values allowed in one_of.")
    could_be_rolled = isinstance(keys, InputKeys) and not listed
    return make_input(kind=kind, least=keys.least, most=keys.most, could_be_rolled=could_be_rolled)


def _kind(sample: object, listed: Sequence[object]) -> InputKind:
    if not isinstance(sample, str) or whole_number(sample) is not None:
        return InputKind.NUMBER
    are_dice = all(isinstance(value, str) and handful(canonical(value)) for value in (sample, *listed))
    return InputKind.DICE if are_dice else InputKind.WORD


def _usual(spec: Input, entry: Entry) -> tuple[Setting, ...]:
    if not entry.given:
        return ()
    with entry.blamed():
        return spec.values(entry.value)

"""Build and check the `[fights]` table of a game file."""

from probcalc.game.file import checking
from probcalc.game.file.inputs import read_input
from probcalc.game.file.keys import FightKeys
from probcalc.game.file.rolls import RollReader, requirements, reshuffle_tests
from probcalc.game.model.fights import HARM, HEALTH, INJURY, LIVES, NUMBER, OWN_KEYS, FightRules
from probcalc.game.model.inputs import Input, InputKind
from probcalc.game.model.sheet_rules import FOE
from probcalc.game.model.subjects import Assumption, ResultKind, Roll
from probcalc.records import replace

_LEAST = {HEALTH: 1, LIVES: 1, INJURY: 0}


def read_fights(keys: FightKeys, reader: RollReader) -> FightRules:
    takes = _takes(keys, reader)
    own = takes | {name + NUMBER: Input(name + NUMBER) for name, spec in takes.items() if spec.may_be_rolled}
    inputs = own | {FOE + name: replace(spec, name=FOE + name) for name, spec in own.items()}
    keys.takes.check_free([HARM, *OWN_KEYS, *(inputs.keys() - takes.keys()), *(FOE + name for name in takes)])
    keys.let.check_free([HARM, *inputs])
    lets = {**keys.let, HARM: keys.harm}
    shapes = checking.with_lets(lets, {**reader.names, **checking.shapes_of(inputs.values())}, reader.roll_callees)
    attack = Roll(
        name="attack",
        title="Attack",
        inputs=inputs,
        results={HARM: ResultKind.MEAN},
        titles={},
        place=keys.entry.place,
        about="",
        lets=lets,
        labels={},
        assumes=tuple(Assumption(key, each.text, each.when, each.short) for key, each in keys.assumes.items()),
        requires=requirements(keys.requires),
        better={},
        definitions={},
        shapes=shapes,
        choices=(),
        aim=None,
        words={},
        gaps="",
    )
    reshuffle = reshuffle_tests(keys.reshuffle, {*reader.own.decks} - {*inputs, *lets}, {*inputs, *lets})
    tests = [*attack.conditions(), *reshuffle.values()]
    checking.check_all(tests, shapes, reader.roll_callees)
    checking.check_added_lets(keys.let, [keys.harm, *tests])
    return FightRules(takes, attack, reshuffle)


def _takes(keys: FightKeys, reader: RollReader) -> dict[str, Input]:
    takes = {name: read_input(name, taken, reader.keys) for name, taken in keys.takes.items()}
    if HEALTH not in takes:
        raise keys.entry.error("a fighter needs Health.", f"Add takes.{HEALTH} = 10.")
    for name in [name for name in _LEAST if name in takes]:
        spec, entry = takes[name], keys.takes.entry.at(name)
        if spec.kind is not InputKind.NUMBER or spec.may_be_rolled:
            raise entry.error("this says when a fighter is out, so it takes a whole number.")
        takes[name] = replace(spec, least=max(_LEAST[name], spec.least or 0), could_be_rolled=False)
        if spec.default is not None:
            with entry.blamed():
                takes[name].read(spec.default)
    return takes

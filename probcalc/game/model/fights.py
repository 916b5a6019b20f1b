"""What a game says about fights, and an encounter: the fighters of one fight."""

import re
from collections.abc import Callable, Iterable, Mapping

from probcalc.engine.bind.values import Notes
from probcalc.game.model.inputs import Input, Setting
from probcalc.game.model.subjects import Chain, Roll
from probcalc.language.pasted import canonical
from probcalc.language.tree import Node
from probcalc.records import record, replace

ENCOUNTER = "encounter"
"""The name of the one chain of an encounter file."""
ORDER_OF_PLAY = "order of play"
"""What stands for a place in the game file, in the key of an assumption about who acts when."""
PARTY, FOES = SIDES = "party", "foes"
HEALTH, LIVES, INJURY = "health", "lives", "injury"
"""The keys of a fighter that say when they are out. A game need only have the first."""
COUNT, ATTACKS, TARGET, WOUNDS = "count", "attacks", "target", "wounds"
SHEET, NOTES = "sheet", "notes"
OWN_KEYS = (COUNT, ATTACKS, TARGET, WOUNDS, SHEET, NOTES)
"""What every fighter may have, beside what their game declares."""
FIRST, RANDOM, BEST = "first", "random", "best"
HARM = "harm"
TURN, ROUNDS_LEFT, LOST = "turn", "rounds_left", ".lost"
"""The state of a fight. The last ends the name of the Health that an entry has lost."""
AIMED = "aimed"
"""The state that holds a random target, between its roll and the attack."""
DOWN = ".down"
"""Ends the name of the state that is 1 once a foe is out. Only a choice of targets needs it."""
NUMBER = "_number"
"""Ends the name of the fixed part of a key that may be rolled: `damage_number` is 3 where `damage` is `d8+3`."""

OF_ONE = (WOUNDS, INJURY)
"""The keys in which one of several alike may differ from the others, as `goblin.2.wounds` does."""
_MEMBER_KEY = re.compile(rf"(.+)\.([1-9][0-9]{{0,3}})\.({'|'.join(OF_ONE)})")

Stats = Mapping[str, Setting]


@record()
class FightRules:
    takes: Mapping[str, Input]
    """What a fighter has."""
    attack: Roll
    """Its inputs are the keys of the attacker and of the target, and its let `harm` is the Health that is lost."""
    reshuffle: Mapping[str, Node]
    """For each deck that attacks draw from, the test after which the cards go back. It reads as the attack does."""


@record()
class Fighter:
    """One entry of an encounter, which may stand for several alike."""

    name: str
    side: str
    place: str
    keys: Mapping[str, Input]
    typed: Stats
    """The keys that the file gives."""
    members: Mapping[int, Stats]
    """Those that it gives to just one of several alike, by their number from 1."""
    from_sheet: Callable[[Stats, Stats, Notes], Stats] | None
    """What their sheet gives, under some rules and with some keys typed. It notes the rules that it reads."""

    @property
    def out(self) -> str:
        """The name of the result that counts those who end up out."""
        return f"{self.name}.out"

    def input(self, key: str) -> str:
        return f"{self.name}.{key}"


@record()
class Encounter(Chain):
    """It has a chain's inputs and results. `game/fights/` writes its state and its step anew for each case."""

    fights: FightRules | None = None
    fighters: tuple[Fighter, ...] = ()
    calls: tuple[Roll, ...] = ()
    """The game's rolls, which an attack may make."""

    def settable(self, typed: Iterable[object] = ()) -> Mapping[str, Input]:
        """The inputs, and such keys of one fighter among several alike as are typed."""
        found = dict(self.inputs)
        for name in (canonical(str(each)) for each in typed):
            if (parts := member_key(name)) and name not in found and (spec := found.get(f"{parts[0]}.{parts[2]}")):
                found[name] = replace(spec, name=name)
        return found


def member_key(name: str) -> tuple[str, int, str] | None:
    """The entry, the number and the key in a name such as `goblin.2.wounds`."""
    found = _MEMBER_KEY.fullmatch(name)
    return (found[1], int(found[2]), found[3]) if found else None

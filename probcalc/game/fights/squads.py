"""Line up an encounter's fighters for one case, so that the state of the fight is as small as it can be.

Each squad is one number of the state: all the Health that it has lost, through all its lives. That only ever grows.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from probcalc import errors, limits
from probcalc.engine.bind.values import Notes
from probcalc.errors import ProbcalcError
from probcalc.game.model.fights import (
    ATTACKS,
    COUNT,
    FIRST,
    HEALTH,
    INJURY,
    LIVES,
    NUMBER,
    TARGET,
    WOUNDS,
    Encounter,
    Fighter,
    FightRules,
    Stats,
    member_key,
)
from probcalc.game.model.inputs import Setting
from probcalc.language import tree
from probcalc.records import record, replace


@record(eq=False)
class Squad:
    """One fighter, or several alike who are struck in order, so that only the foremost who stands can be hurt."""

    fighter: Fighter
    name: str
    count: int
    lives: Sequence[Stats]
    """What each has now, and after each fall that they get up from."""
    first: int = 1
    """The number of its foremost among those of its entry."""
    is_sorted: bool = False
    """Whether nothing tells it from the other squads of its entry, so that the most hurt can always come first."""

    @property
    def attacks(self) -> int:
        return whole(self.lives[0], ATTACKS)

    @property
    def target(self) -> Setting:
        return self.lives[0][TARGET]

    @property
    def falls(self) -> list[int]:
        """The Health that one has lost in this fight at each fall. At the last they are out."""
        return [total - whole(self.lives[0], WOUNDS) for total in accumulate(whole(x, HEALTH) for x in self.lives)]


def whole(stats: Stats, key: str, absent: int = 0) -> int:
    value = stats.get(key, absent)
    assert isinstance(value, int), "this key takes only whole numbers"
    return value


def stats_of(fighter: Fighter, typed: Stats, changes: Stats, noted: Notes) -> dict[str, Setting]:
    """What is typed wins over the sheet, and that over the game's defaults. `changes` are those to the rules."""
    with errors.within(fighter.place):
        given = {**(fighter.from_sheet(changes, typed, noted) if fighter.from_sheet else {}), **typed}
    stats = {}
    for key, spec in fighter.keys.items():
        if (value := given.get(key, spec.default)) is None:
            raise ProbcalcError(f"the key '{key}' is missing.", advice=f"It takes {spec.takes()}.", place=fighter.place)
        stats[key] = value
    return stats


def lives_of(fighter: Fighter, typed: Stats, changes: Stats, noted: Notes) -> list[Stats]:
    now = stats_of(fighter, typed, changes, noted)
    if whole(now, WOUNDS) >= whole(now, HEALTH):
        cause = f"{fighter.name} has {now[HEALTH]} Health, and so cannot stand with {now[WOUNDS]} wounds."
        raise ProbcalcError(cause, advice="Give fewer wounds, or leave them out with count = 0.", place=fighter.place)
    injuries = range(whole(now, INJURY) + 1, whole(now, LIVES, 1))
    if len(injuries) >= limits.LIVES:
        raise limits.past("lives of a fighter", limits.LIVES, f"Lower {fighter.input(LIVES)}.")
    return [now, *(stats_of(fighter, {**typed, INJURY: injury}, changes, noted) for injury in injuries)]


def keys_read(rules: FightRules) -> set[str]:
    """The inputs on which an attack depends."""
    attack = rules.attack
    nodes = [*attack.lets.values(), *attack.conditions(), *rules.reshuffle.values()]
    names = {*tree.names_in(nodes)} & attack.inputs.keys()
    return names | {name.removesuffix(NUMBER) for name in names} & attack.inputs.keys()


def _alike_in(fighter: Fighter, inputs: Stats, changes: Stats, noted: Notes) -> Iterator[Squad]:
    """An entry is one squad, unless some of it are hurt otherwise than the rest. A question wins over the file."""
    asked = {key: inputs[fighter.input(key)] for key in fighter.keys if fighter.input(key) in inputs}
    shared = {**fighter.typed, **asked}
    count = whole(stats_of(fighter, shared, changes, noted), COUNT)
    members = {number: {**own, **asked} for number, own in fighter.members.items() if number <= count}
    for name, value in inputs.items():
        if (parts := member_key(name)) and parts[0] == fighter.name:
            if parts[1] > count:
                advice = f"Give a number up to that, or raise {fighter.input(COUNT)}."
                raise ProbcalcError(
                    f"there is no {fighter.name} {parts[1]}, since the count is {count}.", advice=advice
                )
            members.setdefault(parts[1], {})[parts[2]] = value
    last = max(members, default=0)
    each = [(1, lives_of(fighter, {**shared, **members.get(n, {})}, changes, noted)) for n in range(1, last + 1)]
    if count > last:
        each.append((count - last, lives_of(fighter, shared, changes, noted)))
    first = 1
    for lives, run in groupby(each, key=lambda pair: pair[1]):
        size = sum(number for number, _ in run)
        yield Squad(fighter, fighter.name if size == count else f"{fighter.name}.{first}", size, lives, first)
        first += size


def squads_of(encounter: Encounter, inputs: Stats, changes: Stats, noted: Notes) -> list[Squad]:
    """The squads, in the order in which they act."""
    assert encounter.fights, "its game has rules for fights"
    first, read = inputs.get(FIRST, encounter.inputs[FIRST].default), keys_read(encounter.fights)
    entries: list[Squad] = []
    for fighter in sorted(encounter.fighters, key=lambda fighter: fighter.side != first):
        entries += _alike_in(fighter, inputs, changes, noted)
    if not entries:
        raise ProbcalcError("nobody is in this fight.", advice="Give someone a count above 0.", place=encounter.place)
    squads = []
    for entry in entries:
        targets = {other.target for other in entries if other.fighter.side != entry.fighter.side and other.attacks}
        if entry.count == 1 or targets <= {FIRST}:
            squads.append(entry)
            continue
        # The order of like fighters matters to an enemy who strikes the first, and if an injury changes their attacks.
        attack_alike = all(life.get(key) == entry.lives[0].get(key) for life in entry.lives for key in read)
        is_sorted = attack_alike and FIRST not in targets and entry.name == entry.fighter.name
        numbers = range(entry.first, entry.first + min(entry.count, limits.FIGHTERS + 1))
        squads += [
            replace(entry, name=f"{entry.fighter.name}.{number}", count=1, first=number, is_sorted=is_sorted)
            for number in numbers
        ]
    if len(squads) > limits.FIGHTERS:
        advice = 'Lower a count, or give their enemies target = "first".'
        raise limits.past("fighters who are told apart", limits.FIGHTERS, advice)
    return squads

"""The two core games, written straight from their rules and answered by listing every roll."""

from collections import Counter, defaultdict
from fractions import Fraction as F
from functools import cache
from itertools import product

from tests.oracle import dice

D6 = range(1, 7)
DIFFICULTIES = {"straightforward": 3, "moderate": 6, "challenging": 8, "heroic": 10, "nigh-impossible": 20}


@cache
def move(stat=0, helpers=0, aid="swap", partial_at=7, full_at=10, exceptional_at=13):
    ways = Counter()
    for first, second, *helping in product(D6, repeat=2 + helpers):
        low, high = sorted((first, second))
        if aid == "best-two":
            low, high = sorted((first, second, *helping))[-2:]
        elif helping and (aid == "forced" or max(helping) > low):
            low = max(helping)
        total = low + high + stat
        ways["miss" if total < partial_at else "partial" if total < full_at else "full"] += 1
        ways["exceptional"] += total >= exceptional_at
        ways["trouble"] += 1 in helping
    return {name: F(ways[name], 6 ** (2 + helpers)) for name in ("miss", "partial", "full", "exceptional", "trouble")}


@cache
def polymorph_outcomes(form, stat, old, failed_change="act"):
    """The chances of (changed, band, xp)."""
    out = defaultdict(F)
    for a, b, c, d in product(D6, repeat=4):
        changed = a + b + form >= 7
        total = c + d + (stat if changed else old)
        band = "miss" if total < 7 else "partial" if total < 10 else "full"
        stopped = not changed and failed_change == "stop"
        out[(False, "miss", 1) if stopped else (changed, band, (not changed) + (band == "miss"))] += F(1, 6**4)
    return out


def polymorph(form=0, stat=0, old=0, failed_change="act"):
    out = polymorph_outcomes(form, stat, old, failed_change)
    bands = {band: dice.chance(out, lambda way, band=band: way[1] == band) for band in ("miss", "partial", "full")}
    return bands | {"changed": dice.chance(out, lambda way: way[0]), "xp": sum(way[2] * p for way, p in out.items())}


def rest(stat=0):
    healed = [sum(a + b + stat >= step for step in (7, 10, 13)) for a, b in product(D6, D6)]
    return {f"heal_{n}": F(healed.count(n), 36) for n in range(4)} | {"healed": F(sum(healed), 36)}


def sizes(text):
    found = [part.split("d") for part in text.split("+") if part != "none"]
    return [int(sides) for count, sides in found for _ in range(int(count or 1))]


def pool_of(stat="d6", upgrades=0, gear="none", heroic=0, injury=0, upgrade="ladder"):
    base = 4 if injury >= 2 else int(stat[1:])
    upgrades = 0 if injury else upgrades
    training = {
        "ladder": [base + 2, base + 4][:upgrades],
        "twin": [base + 2] * upgrades,
        "step": [base + 2 * upgrades] if upgrades else [],
    }[upgrade]
    return tuple(sorted([base, *training, *sizes(gear), *[20] * heroic]))


def die(sides, enough, depth):
    """The chances of (first face, value). A die need not be followed once it is `enough`."""
    out, waiting = defaultdict(F), [(face, face, face, 0) for face in range(1, sides + 1)]
    while waiting:
        first, value, last, extra = waiting.pop()
        if last < sides or extra == depth or value >= enough:
            out[first, min(value, enough)] += F(1, sides ** (extra + 1))
        else:
            waiting += [(first, value + face, face, extra + 1) for face in range(1, sides + 1)]
    return out


@cache
def check_outcomes(pool, needed, depth=None, total="sum", extremes="size"):
    """The chances of (success, crit, fumble)."""
    states = {(0, 0, False, False): F(1)}
    for sides in pool:

        def add(state, rolled, sides=sides):
            (score, best, crit, fumble), (first, value) = state, rolled
            score = min(max(needed, 0), score + value if total == "sum" else max(score, value))
            if extremes == "size":
                return score, 0, crit or first == sides == pool[-1], fumble or (first == 1 and sides == pool[0])
            crit = first == sides if first > best else crit or first == best == sides
            return score, max(best, first), crit, fumble or first == 1

        states = dice.apply(add, states, die(sides, max(needed, 1), depth))
    return dice.apply(lambda state: (state[0] >= needed, *state[2:]), states)


def check(difficulty=6, bonus=0, depth=None, total="sum", ties="succeed", extremes="size", **build):
    pool = pool_of(**build)
    needed = DIFFICULTIES.get(difficulty, difficulty) - bonus + (ties == "fail")
    out = check_outcomes(pool, needed, depth, total, extremes)
    tests = {"success": (0, True), "failure": (0, False), "crit": (1, True), "fumble": (2, True)}
    found = {name: dice.chance(out, lambda way, t=test: way[t[0]] == t[1]) for name, test in tests.items()}
    found["clean"] = dice.chance(out, lambda way: way[0] and not way[2])
    if total == "sum":
        rolls = [F(s, s - 1) if depth is None else sum(F(1, s**n) for n in range(depth + 1)) for s in pool]
        found["total"] = bonus + sum(F(s + 1, 2) * n for s, n in zip(pool, rolls, strict=True))
    return found


def top_face(die, injury, attributes):
    return 4 if injury >= 2 and attributes == "follow" else int(die[1:])


def attack(range="melee", foe_mind="d6", foe_spirit="d6", foe_injury=0, foe_guard=0, attributes="fixed", **rest):
    defense = top_face(foe_spirit, foe_injury, attributes) - 1
    awareness = top_face(foe_mind, foe_injury, attributes) + 1
    return check(0 if foe_injury == 3 else (defense if range == "melee" else awareness) + foe_guard, **rest)

"""The core games' chains, as step functions, and a solver by Gaussian elimination. An end is a string."""

from collections import defaultdict
from fractions import Fraction as F
from functools import cache
from math import inf

from tests.oracle import dice, games


def solve(start, step, ends, within=None):
    states, waiting = {}, [start]
    while waiting:
        if not isinstance(state := waiting.pop(), str) and state not in states:
            states[state] = {to: p for to, p in step(state).items() if p}
            waiting += states[state]
    if not states:
        return {end: F(end == start) for end in ends} | {"steps": F(0)}
    ending = set(ends)
    while more := {state for state, moves in states.items() if state not in ending and ending & moves.keys()}:
        ending |= more
    # One equation for each state that can end: its value is a sum of other states' values, ends and steps.
    equations = {
        s: {to: p for to, p in moves.items() if to in ending} | {"steps": F(1)}
        for s, moves in states.items()
        if s in ending
    }
    for state in sorted(equations, reverse=True):
        own = equations[state]
        stays = own.pop(state, 0)
        for name in own:
            own[name] /= 1 - stays
        for other in equations.values():
            if share := other.pop(state, 0):
                for name, p in own.items():
                    other[name] = other.get(name, 0) + share * p
    answer = {name: equations.get(start, {}).get(name, F(0)) for name in (*ends, "steps")}
    if sum(answer[end] for end in ends) < 1:
        answer["steps"] = inf
    if within is not None:
        now = {start: F(1)}
        for _ in range(within):
            now = dice.then(now, lambda state: states.get(state) or dice.sure(state))
        answer |= {end: now.get(end, F(0)) for end in ends}
    return answer


def _merged(pairs):
    out = defaultdict(F)
    for state, chance in pairs:
        out[state] += chance
    return out


def _earning(gains, cost, within):
    def step(xp):
        return _merged(("leveled" if xp + gain >= cost else xp + gain, p) for gain, p in gains)

    return solve(0, step, ["leveled"], within)


@cache
def level(stat=0, helpers=0, level=1, within=None, xp_base=9):
    miss = games.move(stat, helpers)["miss"]
    return _earning([(1, miss), (0, 1 - miss)], xp_base + level, within)


@cache
def polymorph_level(form=0, stat=0, old=0, level=1, within=None, failed_change="act"):
    outcomes = games.polymorph_outcomes(form, stat, old, failed_change)
    return _earning([(way[2], p) for way, p in outcomes.items()], 19 + level, within)


@cache
def recovery(stat=0, lost=4, within=None):
    rest = games.rest(stat)
    return solve(
        lost,
        lambda hurt: _merged((hurt - n if hurt > n else "healed", rest[f"heal_{n}"]) for n in range(4)),
        ["healed"],
        within,
    )


@cache
def danger(stat=0, helpers=0, armor=0, lost=0, partial_damage=1, miss_damage=1, scene=0, within=None):
    move = games.move(stat, helpers)

    def after(state, damage):
        hurt, points, rolls = state
        for _ in range(damage):
            hurt, points = (hurt, points - 1) if points else (hurt + 1, 0)
        if hurt >= 5:
            return "dead"
        return (hurt, armor, 0) if rolls + 1 == scene else (hurt, points, rolls + 1 if scene else 0)

    damages = {"miss": miss_damage, "partial": partial_damage, "full": 0}
    return solve(
        (lost, armor, 0), lambda s: _merged((after(s, d), move[band]) for band, d in damages.items()), ["dead"], within
    )


@cache
def duel(damage=1, within=None, attributes="fixed", **builds):
    usual = {
        "stat": "d6",
        "upgrades": 0,
        "gear": "none",
        "bonus": 0,
        "injury": 0,
        "body": "d6",
        "spirit": "d6",
        "guard": 0,
    }
    hero, foe = ({key: builds.get(prefix + key, value) for key, value in usual.items()} for prefix in ("", "foe_"))

    def fresh(who, injury):
        return injury, -games.top_face(who["body"], injury, attributes) - 1

    @cache
    def hits(hero_attacks, injury, other_injury):
        who, other = (hero, foe) if hero_attacks else (foe, hero)
        build = {key: who[key] for key in ("stat", "upgrades", "gear", "bonus")}
        target = {"foe_spirit": other["spirit"], "foe_injury": other_injury, "foe_guard": other["guard"]}
        return games.attack(injury=injury, attributes=attributes, **build, **target)["success"]

    def struck(who, state, chance):
        """Health is counted up from below 0, so that a fight only moves to larger states."""
        hurt = fresh(who, state[0] + 1) if state[1] + damage >= 0 else (state[0], state[1] + damage)
        return [(state, 1 - chance), (hurt, chance)]

    def step(state):
        mine, theirs = state
        for their_next, p in struck(foe, theirs, hits(True, mine[0], theirs[0])):
            if their_next[0] == 4:
                yield "win", p
                continue
            for my_next, q in struck(hero, mine, hits(False, their_next[0], mine[0])):
                yield "lose" if my_next[0] == 4 else (my_next, their_next), p * q

    start = fresh(hero, hero["injury"]), fresh(foe, foe["injury"])
    return solve(start, lambda state: _merged(step(state)), ["win", "lose"], within)


@cache
def effort(uses=3, restore="never", difficulty=6, bonus=0, within=None, **build):
    def step(left):
        needed = games.DIFFICULTIES.get(difficulty, difficulty) - bonus
        outcomes = games.check_outcomes(games.pool_of(heroic=min(left, 1), **build), needed)
        for (success, crit, _), p in outcomes.items():
            yield min(uses, max(left - 1, 0) + (crit and restore == "crit")) if success else "failed", p

    return solve(uses, lambda left: _merged(step(left)), ["failed"], within)

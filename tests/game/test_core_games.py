"""The shipped core games, under every rule switch, against the oracle."""

from hypothesis import given
from hypothesis import strategies as st

import probcalc
from tests.oracle import games

STATS, DICE = st.integers(-3, 7), st.sampled_from(["d4", "d6", "d8"])
BUILD = {
    "stat": DICE,
    "upgrades": st.integers(0, 2),
    "gear": st.sampled_from(["none", "d4", "d12", "2d6"]),
    "bonus": st.integers(-2, 3),
    "heroic": st.integers(0, 1),
    "injury": st.integers(0, 3),
}
RULES = {
    "total": st.sampled_from(["sum", "highest"]),
    "ties": st.sampled_from(["succeed", "fail"]),
    "upgrade": st.sampled_from(["ladder", "twin", "step"]),
    "extremes": st.sampled_from(["size", "face"]),
}
FOE = {
    "range": st.sampled_from(["melee", "ranged"]),
    "foe_mind": DICE,
    "foe_spirit": DICE,
    "foe_injury": st.integers(0, 3),
    "foe_guard": st.integers(-1, 2),
}


def some(strategies):
    return st.fixed_dictionaries({}, optional=strategies)


@given(
    STATS,
    st.integers(0, 3),
    st.sampled_from(["swap", "forced", "best-two"]),
    st.lists(st.integers(4, 14), min_size=3, max_size=3),
)
def test_a_move(stat, helpers, aid, steps):
    rules = dict(zip(["partial_at", "full_at", "exceptional_at"], sorted(steps), strict=True), aid=aid)
    assert dict(probcalc.odds("pbta", "move", stat=stat, helpers=helpers, rules=rules)) == games.move(
        stat, helpers, **rules
    )


@given(STATS, STATS, STATS, st.sampled_from(["act", "stop"]))
def test_a_polymorph(form, stat, old, failed):
    got = probcalc.odds("pbta", "polymorph", form=form, stat=stat, old=old, rules={"failed_change": failed})
    assert dict(got) == games.polymorph(form, stat, old, failed)


@given(STATS)
def test_a_rest(stat):
    assert dict(probcalc.odds("pbta", "rest", stat=stat)) == games.rest(stat)


@given(st.fixed_dictionaries(BUILD), some(RULES), st.integers(-1, 24), st.none() | st.integers(0, 2))
def test_a_check(build, rules, difficulty, depth):
    want = games.check(difficulty, depth=depth, **build, **rules)
    assert dict(probcalc.odds("pool", "check", *want, difficulty=difficulty, depth=depth, rules=rules, **build)) == want


@given(some(BUILD), st.fixed_dictionaries(FOE), some(RULES | {"attributes": st.just("follow")}))
def test_an_attack(build, foe, rules):
    want = games.attack(**build, **foe, **rules)
    assert dict(probcalc.odds("pool", "attack", *want, rules=rules, **build, **foe)) == want


def test_the_mean_of_the_highest_die_is_exact_and_the_limit_of_deep_cuts():
    def mean(depth):
        return probcalc.odds("pool", "check", "total", upgrades=2, heroic=1, depth=depth, rules={"total": "highest"})[
            "total"
        ]

    assert 0 < mean(None) - mean(20) < 1e-12

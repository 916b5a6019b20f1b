"""What goes to icepool, whose answers are checked here like any other, and rolls that decide other rolls."""

from collections import Counter
from fractions import Fraction as F

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import probcalc
from tests.oracle import dice, expressions
from tests.oracle.expressions import KINDS, Made

PARTS = st.lists(st.tuples(st.integers(0, 2), st.sampled_from(list(KINDS))), min_size=1, max_size=3)
CUTS = st.lists(st.tuples(st.sampled_from(["kh", "kl", "dh", "dl"]), st.integers(0, 3)), max_size=2)


def made(parts, cuts):
    pools = dice.sure(())
    for count, kind in parts:
        pools = dice.apply(lambda a, b: dice.ordered(a + b), pools, dice.roll(count, KINDS[kind]))
    for token, n in cuts:
        cut = {
            "kh": lambda p, n=n: p[::-1][:n][::-1],
            "kl": lambda p, n=n: p[:n],
            "dh": lambda p, n=n: p[::-1][n:][::-1],
            "dl": lambda p, n=n: p[n:],
        }
        pools = dice.apply(cut[token], pools)
    return Made(f"pool({', '.join(f'{n}{kind}' for n, kind in parts)}){''.join(f'{t}{n}' for t, n in cuts)}", pools)


@given(PARTS, CUTS)
def test_readings_of_mixed_and_kept_pools(parts, cuts):
    pool = made(parts, cuts)
    for template, read in {
        "{}": dice.total,
        "count({}, value >= 2)": lambda p: sum(die.value >= 2 for die in p),
        "largest_set({})": lambda p: max(Counter(die.value for die in p).values(), default=0),
        "longest_straight({})": expressions.longest_straight,
    }.items():
        assert dict(probcalc.distribution(template.format(pool.text))) == dice.apply(read, pool.chances)


@given(PARTS, CUTS, PARTS, CUTS)
@example([(1, "d4")], [], [(2, "d4")], [])
@example([(2, "d4")], [("kh", 1)], [(2, "d4")], [("kl", 1)])
def test_sorted_pairs(parts, cuts, other_parts, other_cuts):
    ours, theirs = made(parts, cuts), made(other_parts[:2], other_cuts)
    values = [dice.apply(lambda pool: tuple(die.value for die in pool)[::-1], side.chances) for side in (ours, theirs)]
    for name, test in (("wins", int.__gt__), ("ties", int.__eq__)):
        want = dice.apply(lambda a, b, test=test: sum(map(test, a, b)), *values)
        assert dict(probcalc.distribution(f"{name}({ours.text}, {theirs.text})")) == want


def total(count, sides):
    return dice.apply(dice.total, dice.roll(count, range(1, sides + 1)))


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("(d4-1)d3", dice.then(total(1, 4), lambda n: total(n - 1, 3))),
        ("2d(d4)", dice.then(total(1, 4), lambda n: total(2, n))),
        (
            "(min(d2!, 3))d2",
            {1: F(1, 4), 2: F(1, 4)} | dice.apply(lambda t: t, {t: p / 2 for t, p in total(3, 2).items()}),
        ),
        ("3d4kh(d2)", dice.apply(lambda p, n: dice.total(p[-n:]), dice.roll(3, range(1, 5)), total(1, 2))),
        ("3d4cs>=(d4)", dice.apply(lambda p, n: sum(d.value >= n for d in p), dice.roll(3, range(1, 5)), total(1, 4))),
        ("if(d2 == 1, 2d4, d6)kh1", None),
        ("if(d2 == 1, 0, 6 // (d2 + 1))", {0: F(1, 2), 3: F(1, 4), 2: F(1, 4)}),
    ],
)
def test_a_roll_may_decide_another(text, want):
    halves = [dice.apply(lambda p: p[-1].value, dice.roll(2, range(1, 5))), total(1, 6)]
    assert dict(probcalc.distribution(text)) == (want or dice.then({0: F(1, 2), 1: F(1, 2)}, halves.__getitem__))


@pytest.mark.parametrize(
    ("result", "of"),
    [
        ("highest(p) + d4 >= 6", lambda p, x: max(p, default=0) + x >= 6),
        ("lowest(p) / d4", lambda p, x: F(min(p, default=0), x)),
        ("highest(p, value == 2) * d4", lambda p, x: (2 in p) * x),
        ("any(p, face == 1) and highest(p) == 3", lambda p, x: 1 in p and 3 in p),
        ("sum(p) >= 9", lambda p, x: sum(p) >= 9),
        ("sum(p)", lambda p, x: sum(p)),
        ("(p)kh2 > d4", lambda p, x: sum(p[-2:]) > x),
        ("n > 3 and any(p, face == 1)", lambda p, x: len(p) > 3 and 1 in p),
        ("d4", lambda p, x: x),
    ],
)
def test_a_range_of_dice_counts_gives_what_enumeration_gives(result, of, write):
    game = write("g.toml", f'format = 1\n[rolls.r]\ntakes.n = 0\nlet.p = "(n)d3"\nmeans.x = "{result}"')
    pools = [dice.apply(lambda p: tuple(die.value for die in p), dice.roll(n, range(1, 4))) for n in range(9)]
    want = [dice.mean(dice.apply(of, pool, total(1, 4))) for pool in pools]
    assert [row["x"] for row in probcalc.odds(game, "r", n="0..8").rows] == want


def test_pairs_of_dice_with_many_values():
    assert probcalc.distribution("wins(d300, d300)")[1] == F(299, 600)


def test_readings_of_one_batch_that_have_thousands_of_joint_values(write):
    game = write("g.toml", 'format = 1\n[rolls.r]\nlet.p = "2d70"\nflags.x = "highest(p) >= 2 * lowest(p)"')
    assert probcalc.odds(game, "r")["x"] == F(sum(a >= 2 * b for a in range(1, 71) for b in range(1, 71)), 2450)

"""Verdicts on edits, against asking both games about each case of a grid."""

import json
import re

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import probcalc
from probcalc import ProbcalcError, Source
from probcalc.game.file import loading
from probcalc.questions.effects import effects

GAME = """format = 1
decks.pile = "{{1..3:2}}"
functions.bump = {{ takes = ["x"], gives = "max(x, 2)" }}
[rolls.act]
takes.stat = 0
takes.n = {{ default = 1, min = 0 }}
takes.gear = "none"
takes.edge = {{ default = "no", one_of = ["no", "yes"] }}
takes.harm = {{ default = 1, min = 0, rolled = true }}
let.own = {own}
let.help = {help}
let.total = {total}
bands.low = {low}
bands.high = "true"
means.worth = {worth}
[chains.run]
reshuffle.pile = "always"
takes.stat = 0
takes.n = {{ default = 1, min = 0 }}
start = {{ hurt = 0, turn = 0 }}
let.try = "act(stat, n)"
next.hurt = {hurt}
next.turn = "turn + 1"
ends.out = {out}
ends.late = "turn == 3"
"""
PARTS = {
    "own": ["2d3", "pool(d3, d3)", "3d3kh2", "pool(d3, gear)", "draw(2, pile)", "d(3 + min(n, 1))", "2d3ro1"],
    "help": ["(n)d3", "pool((n)d3, gear)", "draw(1, pile)", "repeat(n, d2 + 1)", "if(edge == 'yes', 2d3, d3)"],
    "total": [
        "highest(own) + max(lowest(own), highest(help)) + stat",
        "if(n == 0, sum(own), own + 1) + stat",
        "own + stat - count(help, face == 1)",
        "bump(highest(own)) + stat + harm",
        "pool(own, help)kh2 + stat - (n >= 3)",
        "own + fresh(harm) - harm + stat",
        "sum(own, value + d2) + stat",
    ],
    "low": ["total < 4", "total <= 3 or any(help, face == 1)", "not (total >= 4)", "total < 5 and edge == 'no'"],
    "worth": ["total", "min(total, 5) * high", "low + 2 * (harm > 1)", "abs(total - 3) // 2", "count(help)"],
    "hurt": ["hurt + try.low", "min(2, hurt + try.low + (turn == 1))", "max(0, hurt + 2 * try.low - 1)"],
    "out": ["hurt >= 2", "hurt == 2", "hurt > 1 and turn >= 1"],
}
SWAPS = [(">=", ">"), (" < ", " <= "), ("<=", "<"), (" + ", " - "), ("==", ">="), ("highest", "lowest"), ("kh", "kl")]
SWAPS += [
    ("max(", "min("),
    (" and ", " or "),
    ("not ", ""),
    ("fresh(harm)", "harm"),
    ("1", "2"),
    ("2", "1"),
    ("3", "4"),
]
GRIDS = {
    "act": {"stat": [-2, 0, 3], "n": [0, 1, 3], "gear": ["none", "d4"], "edge": ["no", "yes"], "harm": [1, "d2"]},
    "run": {"stat": [-2, 0, 1], "n": [0, 1, 3], "within": [1, 2, 3]},
}


def game(parts):
    return Source("game.toml", GAME.format(**{name: json.dumps(text) for name, text in parts.items()}))


@st.composite
def edited_games(draw):
    parts = {name: draw(st.sampled_from(texts)) for name, texts in PARTS.items()}
    name = draw(st.sampled_from(list(PARTS)))
    text = parts[name]
    spots = [(found.span(), new) for old, new in SWAPS for found in re.finditer(re.escape(old), text)]
    edits = [text[:start] + new + text[end:] for (start, end), new in spots]
    return parts, parts | {name: draw(st.sampled_from([*edits, *PARTS[name]]))}


def ways_that_each_result_moves(before, after):
    found = {}
    for roll, grid in GRIDS.items():
        for old, new in zip(*[probcalc.odds(side, roll, inputs=grid).rows for side in (before, after)], strict=True):
            for result in old:
                ways = found.setdefault((roll, result), set())
                ways |= {"higher"} if new[result] > old[result] else {"lower"} if new[result] < old[result] else set()
    return found


def verdicts(before, after, *rolls):
    found = effects(loading.load(before), loading.load(after), rolls)
    return {(effect.roll, effect.result): effect for effect in found}


@settings(max_examples=settings().max_examples // 5)
@given(edited_games())
def test_every_move_is_found_and_no_proof_is_false(edit):
    before, after = map(game, edit)
    try:
        moved = ways_that_each_result_moves(before, after)
    except ProbcalcError:
        reject()
    for (roll, result), effect in verdicts(before, after).items():
        ways = moved[roll, result]
        assert not ways or effect.verdict in ("higher", "lower", "both"), (roll, result)
        assert not (effect.proved and effect.verdict in ("higher", "lower")) or ways <= {effect.verdict}
        for example in effect.examples:
            inputs = {name: str(value) for name, value in example.inputs.items()}
            replayed = [probcalc.odds(side, roll, inputs=inputs)[result] for side in (before, after)]
            assert replayed == [example.before, example.after]


def roll(text, lets="", takes=""):
    inputs = 'takes = { stat = 0, n = { default = 1, min = 0 }, gear = "none", harm = { default = 1, rolled = true } }'
    return Source("game.toml", f'format = 1\n[rolls.r]\n{takes or inputs}\n{lets}\nmeans.x = "{text}"')


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("2d6 + stat >= 7", "d6 + d6 + stat > 6"),
        ("d20 + stat >= 11 + stat", "d2 == 2"),
        ("any((n)d6, face == 1)", "lowest((n)d6) == 1"),
        ("highest((n)d6)", "if(n == 0, 0, highest((n)d6))"),
        ("highest(pool(d6, gear)) + stat >= 5", "not (stat + highest(pool(d6, gear)) < 5)"),
        ("max(harm - stat, 0)", "harm - min(harm, stat)"),
        ("(d6! + stat) // 2 >= 3", "d6! + stat >= 6"),
    ],
)
def test_a_rewrite_that_means_the_same_is_proved_so(before, after):
    assert verdicts(roll(before), roll(after))["r", "x"].verdict == "same"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("fresh(harm) == harm", "1"),
        ("count(pool(harm))", "1"),
        ("highest(gear)", "sum(gear)"),
        ("highest(pool(gear + 0))", "highest(pool(gear))"),
        ("sides((n)d6)", "6"),
        ("highest(repeat(n + 1, same(one)))", "highest(repeat(n + 1, one))"),
        ("highest(pool(gear, d6), value + d4)", "highest(pool(gear, d6), value + one)"),
        ("count(gear, 1)", "count(gear, value > 0 or true)"),
        ("highest(pool(gear, one)) == lowest(pool(gear, one))", "highest(pool(gear, one)) == lowest(pool(gear, d4))"),
        ("stat >= 1000", "stat >= 1001"),
    ],
)
def test_what_only_looks_alike_is_found_to_move(before, after):
    lets = 'let.one = "d4"'
    assert verdicts(roll(before, lets), roll(after, lets))["r", "x"].verdict.moves


def variant(text, of="pbta"):
    return Source("variant.toml", f'format = 1\nextends = "{of}"\n{text}')


def test_a_direction_is_proved_for_every_input():
    found = verdicts("pbta", variant("rules.full_at = 11"), "move", "rest", "level")
    told = {key: (effect.verdict, effect.proved) for key, effect in found.items()}
    assert told["move", "full"] == told["rest", "healed"] == ("lower", True)
    assert told["move", "miss"] == told["level", "steps"] == ("same", True)


def test_an_edit_that_a_caller_never_reaches_leaves_the_caller_the_same():
    edit = "rolls.attack.let.target = \"if(foe_injury == 3, 0, foe_die + if(range == 'melee', -1, 2) + foe_guard)\""
    found = verdicts("pool", variant(edit, "pool"), "attack", "duel")
    assert [found[key].verdict for key in [("attack", "success"), ("attack", "crit"), ("duel", "win")]] == [
        "lower",
        "same",
        "same",
    ]
    assert found["attack", "success"].examples[0].inputs == {"range": "ranged"}


def test_a_chain_is_tried_where_a_roll_that_it_calls_moves():
    """Two upgrades are one value of one input among the duel's 23, and each duel is dear."""
    answer = probcalc.diff("pool", "duel", "win", rules={"upgrade": "twin"})
    assert [effect.examples[0].inputs.get("upgrades") for effect in answer.effects] == [2, 2, 2]


def test_cases_in_which_the_state_grows_for_ever_do_not_end_the_search():
    """Counting by twos never meets an even scene, and meets an odd one too soon."""
    edit = 'chains.danger.next.rolls = "if(refills or scene == 0 or armor == 0, 0, rolls + 2)"'
    dead, steps = probcalc.diff("pbta", "danger", to=variant(edit)).effects
    assert steps.verdict.moves and steps.examples[0].inputs["scene"] % 2 == 1
    assert dead.examples
    for example in dead.examples:
        assert probcalc.odds(variant(edit), "danger", inputs=example.inputs)["dead"] == example.after


def test_a_move_that_shows_only_where_the_state_grows_for_ever_is_found_within_some_steps():
    text = """format = 1
[chains.c]
takes.wild = false
start = { n = 0, up = 0 }
next = { n = "n + wild", up = "d6 > 5" }
ends.six = "up"
"""
    before, after = Source("a.toml", text), Source("b.toml", text.replace("d6 > 5", "d6 > 5 - wild"))
    six, _ = probcalc.diff(before, "c", to=after).effects
    assert six.verdict == "higher" and six.examples[0].inputs.keys() == {"wild", "within"}


def test_an_end_that_differs_only_where_the_state_cannot_be_is_the_same():
    assert (
        verdicts("pool", variant('chains.duel.ends.lose = "falls >= 4"', "pool"), "duel")["duel", "win"].verdict
        == "same"
    )


def test_an_edit_to_what_a_player_may_choose_moves_the_result():
    found = verdicts("pool", variant("chains.session.choose.spend.only = 'spend == 0'", "pool"), "session")
    assert (found["session", "passed"].verdict, found["session", "over"].verdict) == ("lower", "same")


def test_a_new_default_and_a_renamed_number_move_what_is_asked_with_them():
    (example, *_) = verdicts("pbta", variant("chains.danger.takes.miss_damage = 2"), "danger")[
        "danger", "steps"
    ].examples
    assert example.inputs == {} and example.after < example.before
    found = verdicts("pool", variant("rolls.check.takes.difficulty.names.heroic = 12", "pool"), "check")
    assert found["check", "success"].examples[0].inputs == {"difficulty": "heroic"}
    assert found["check", "crit"].verdict == "same"


def test_a_required_input_is_given_a_value():
    before, after = (roll(text, takes="takes.need = { min = 3 }") for text in ("d6 >= need", "d6 > need"))
    assert verdicts(before, after)["r", "x"].examples[0].inputs == {"need": 3}


def test_results_and_rolls_of_one_side_alone_are_added_or_removed():
    found = verdicts("pbta", variant('rolls.move.flags = { trouble = false, snake = "own == 2" }'), "move")
    assert (found["move", "trouble"].verdict, found["move", "snake"].verdict) == ("removed", "added")


def test_what_is_neither_found_nor_proved_is_undecided():
    effect = verdicts(roll("highest(pool(gear, d6))"), roll("pool(gear, d6)kh1"))["r", "x"]
    assert (effect.verdict, effect.proved) == ("undecided", False) and "did not move in" in effect.reason

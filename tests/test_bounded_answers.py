"""What each door makes of a chain that is too large for fractions."""

import json
from fractions import Fraction as F
from functools import partial

import pytest

import probcalc
from probcalc import Estimate, LimitError, limits
from probcalc.exact.estimate import is_insisted
from probcalc.web.replies import exact_reply, reply

WAR = """
format = 1
[chains.war]
takes.armies = 200
start = { ours = "armies", theirs = "armies" }
let.killed = "wins((min(3, ours))d6, (min(2, theirs))d6)"
next.theirs = "theirs - killed"
next.ours = "ours - min(2, ours, theirs) + killed"
ends.win = "theirs == 0"
ends.lose = "ours == 0"
"""
WIN = F("0.9110784456860")
"""To 13 places, worked out apart from probcalc."""


@pytest.fixture(autouse=True)
def war(write):
    write("war.toml", WAR)


def test_the_note_and_the_json_give_the_bound_of_this_answer(run):
    (row,) = run("odds war.toml war win --format json").json["rows"]
    error = F(row["error"]["win"])
    assert abs(F(row["results"]["win"]) - WIN) <= error + F(1, 10**13) and error <= F(1, 10**9)
    text = " ".join(run("odds war.toml war win").out.split())
    assert "≈91.1%" in text and "explo" not in text
    assert error <= F(text.partition("off by at most ")[2].partition(",")[0]) < 2 * error


def test_a_claim_is_decided_only_where_the_bound_decides_it(write):
    value = probcalc.odds("war.toml", "war")["win"].value
    tests = {"far": "> 91%", "wrong": "> 92%", "near": f"> {value.numerator} / {value.denominator}"}
    claims = [f'claims.{name} = {{ says = "so", test = "chance(war().win) {test}" }}' for name, test in tests.items()]
    write("claims.toml", "\n".join(['format = 1\nextends = "war.toml"', *claims]))
    verdicts = probcalc.check("claims.toml")
    assert [each.verdict for each in verdicts.claims.values()] == ["true", "false", "undecided"]


def test_a_chain_is_refused_rather_than_bounded_if_fractions_are_insisted_on(monkeypatch):
    monkeypatch.setattr(limits, "WORK", limits.WORK // 6)
    assert isinstance(probcalc.odds("war.toml", "war")["win"], Estimate)
    with pytest.raises(LimitError):
        probcalc.odds("war.toml", "war", exact=True)


@pytest.mark.parametrize("exact", ["", "--exact"])
def test_every_door_insists_on_fractions_just_when_it_is_asked_to(exact, run, write, monkeypatch):
    seen, words = [], f"odds war.toml war win armies=3 {exact}"
    monkeypatch.setattr(limits, "spend_fractions", lambda *_: seen.append(is_insisted()))
    write("book.md", f"<!-- probcalc: {words} -->\n<!-- /probcalc -->\n")
    request = json.dumps({"files": {"war.toml": WAR}, "words": words.split()})
    ask = partial(probcalc.odds, "war.toml", "war", "steps", armies=3, distribution=True, exact=bool(exact))
    doors = [
        lambda: run(words),
        lambda: run("sync book.md"),
        lambda: (exact_reply if exact else reply)(request.replace(', "--exact"', ""), print),
        lambda: reply(request, print),
        ask,
        ask().distribution.variance,  # it is worked out only now, long after the question
    ]
    for door in doors:
        seen.clear()
        door()
        assert seen and any(seen) == bool(exact)


def test_an_input_may_still_be_named_exact():
    assert probcalc.odds("d6 + exact", exact=3)["mean"] == F(13, 2)


def test_the_work_reports_its_progress_and_can_be_stopped():
    seen = []
    with probcalc.progress(seen.append):
        probcalc.odds("war.toml", "war", armies=400)
    late = len(seen) - 1

    def stop(_):
        nonlocal late
        if (late := late - 1) < 0:
            raise KeyboardInterrupt

    assert late > 3
    with pytest.raises(KeyboardInterrupt), probcalc.progress(stop):
        late //= 2
        probcalc.odds("war.toml", "war", armies=400)

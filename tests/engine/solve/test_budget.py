"""What would run far ahead of the meter is refused beforehand, and what is small stays cheap."""

from fractions import Fraction

import pytest

import probcalc
from probcalc import limits
from tests.engine.routes import bound


def test_a_deck_too_large_for_icepools_tables_is_refused():
    with pytest.raises(probcalc.LimitError, match="memory"):
        probcalc.odds("largest_set(draw(2, {1..6:1000}))")


def test_too_many_hands_from_one_deck_are_refused():
    hands = {f"hand{place}": "draw(13, deck)" for place in range(8)}
    with pytest.raises(probcalc.LimitError), limits.metered():
        solver, term = bound({"deck": "{1..20:20}", **hands}, " + ".join(f"nth({hand}, 2)" for hand in hands), None)
        solver.weights(term)


def test_distributions_that_fit_in_memory_only_one_at_a_time_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 500_000)
    assert probcalc.odds("max(d1000, d1000)", at_least=1000)["chance"] == 1 - Fraction(999, 1000) ** 2
    with pytest.raises(probcalc.LimitError, match="memory"):
        probcalc.odds(f"max({', '.join(['d1000'] * 6)})")


def test_rerolling_half_of_a_huge_die_takes_a_small_share_of_the_budget():
    with limits.metered() as meter:
        mean = probcalc.odds("d10000ro<=5000")["mean"]
    assert mean == (Fraction(15001, 2) + Fraction(10001, 2)) / 2
    assert meter.spent < limits.WORK // 20


def test_simple_rows_do_not_use_up_the_budget_but_hard_ones_do(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 300_000)
    assert len(probcalc.odds("pool", "check", bonus="-10..10", difficulty="1..10").rows) == 210
    with pytest.raises(probcalc.LimitError):
        probcalc.odds("nth(8d40, 3) - nth(8d40, n)", n="1..210")

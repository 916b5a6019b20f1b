"""Command lines whose exact answers were worked out apart from probcalc, or that must be refused."""

import json
from pathlib import Path

import pytest
import sympy

CASES = json.loads(Path(__file__).with_name("known_values.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"]))
def test_a_known_value(case, run):
    outcome = run(*case["args"], "--format", "json")
    if "refused" in case:
        assert (outcome.status, outcome.out) == (2, "")
        assert all(word in outcome.err for word in ["error: ", *case["refused"]])
    elif "values" in case:
        formula = sympy.sympify(outcome.row["formula"])
        assert {at: str(formula.subs(case["variable"], int(at))) for at in case["values"]} == case["values"]
    else:
        assert outcome.row["error"] == {}
        for part in case.keys() - {"args"}:
            assert case[part].items() <= outcome.row[part].items()

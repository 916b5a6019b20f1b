"""A rule that is solved once for many states, against plain enumeration of each state."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probcalc.engine.bind.binder import Binder
from probcalc.engine.bind.evaluation import Evaluation
from probcalc.engine.solve.parametric import ParametricJoint
from probcalc.engine.solve.solver import Solver
from probcalc.engine.terms import leaves
from probcalc.engine.terms.term import EVERYTHING
from probcalc.language.parser import parse
from tests.oracle import dice

RULES = {
    "x + a": lambda x, y, a, b: x + a,
    "y": lambda x, y, a, b: y,
    "b": lambda x, y, a, b: b,
    "a + b + x - y >= 5": lambda x, y, a, b: int(a + b + x - y >= 5),
    "max(0, y - a * (b > x))": lambda x, y, a, b: max(0, y - a * (b > x)),
    "if(x > y, a, b) * x + a // 2": lambda x, y, a, b: (a if x > y else b) * x + a // 2,
}
STATES = st.lists(st.tuples(st.integers(-2, 4), st.integers(-2, 4)), min_size=1, max_size=6)


@pytest.mark.parametrize("sides", [(4, 3), (6, 4), (20, 17)], ids=["few falls", "many together", "many each"])
@given(st.lists(st.sampled_from(list(RULES)), min_size=1, max_size=3), STATES)
def test_each_state_gets_the_joint_chances_of_its_own(sides, texts, states):
    a, b = sides
    names = {name: leaves.unknown(name, EVERYTHING, True) for name in "xy"}
    binder = Binder(Solver(), None)
    scope = Evaluation(binder, names, {"a": parse(f"d{a}", "a"), "b": parse(f"d{b}", "b")})
    rule = ParametricJoint(binder.solver, [scope.number(parse(text, "rule")) for text in texts], list(names.values()))
    for state, found in zip(states, rule.at(states), strict=True):
        falls = {fall: Fraction(1, a * b) for fall in product(range(1, a + 1), range(1, b + 1))}
        want = dice.apply(lambda fall, state=state: tuple(RULES[text](*state, *fall) for text in texts), falls)
        assert {row: Fraction(weight, rule.falls.total) for row, weight in found.items()} == want

from fractions import Fraction as F
from itertools import islice
from math import inf

from hypothesis import given
from hypothesis import strategies as st

from probcalc.exact import markov
from probcalc.exact.weights import uniform
from tests.oracle import chains

TARGETS = st.lists(st.sampled_from([0, 1, 2, 3, 4, "a", "b"]), min_size=1, max_size=4)


@given(st.lists(TARGETS, min_size=5, max_size=5), st.integers(0, 6))
def test_any_chain_with_its_cycles_and_traps(rows, within):
    def step(state):
        return {to: F(rows[state].count(to), len(rows[state])) for to in rows[state]}

    moves = dict(enumerate(map(uniform, rows)))
    ends, steps = markov.absorb(0, moves)
    assert {"a": 0, "b": 0, **ends, "steps": inf if steps is None else steps} == chains.solve(0, step, "ab")
    (so_far, total), want = next(islice(markov.unfold(0, moves), within, None)), chains.solve(0, step, "ab", within)
    assert [F(so_far.get(end, 0), total) for end in "ab"] == [want["a"], want["b"]]

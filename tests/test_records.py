"""A record behaves as a frozen dataclass does, which is the slow way that it is tested against."""

import copy
import pickle
from dataclasses import FrozenInstanceError, astuple, dataclass, field, replace
from functools import cached_property

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probcalc import records
from probcalc.records import record


@record()
class Quick:
    a: int
    b: int = 2
    c: tuple = field(default_factory=tuple)


@dataclass(frozen=True)
class Slow:
    a: int
    b: int = 2
    c: tuple = field(default_factory=tuple)


@record()
class Longer(Quick):
    d: int = 4


@record()
class Twin(Quick):
    pass


@record(eq=False)
class Unique:
    a: int


SMALL = st.integers(0, 2)
CALLS = st.tuples(st.lists(SMALL, max_size=4), st.dictionaries(st.sampled_from("abcz"), SMALL, max_size=3))


def made(kind, call):
    try:
        return kind(*call[0], **call[1])
    except TypeError:
        return None


@given(CALLS, CALLS)
def test_a_record_takes_refuses_and_compares_what_a_dataclass_does(first, second):
    quick, slow = ([made(kind, call) for call in (first, second)] for kind in (Quick, Slow))
    assert [one and astuple(one) for one in quick] == [one and astuple(one) for one in slow]
    assert repr(quick).replace("Quick", "Slow") == repr(slow)
    assert (quick[0] == quick[1], len(set(quick))) == (slow[0] == slow[1], len(set(slow)))


def test_a_record_can_be_extended_and_matched_before_and_after_its_fields_are_asked_for():
    @record()
    class Base:
        a: int
        c: list = field(default_factory=list)

    @record()
    class Early(Base):
        d: int = 4

    assert astuple(Base(1)) == (1, [])

    @record()
    class Late(Base):
        d: int = 5

    assert [astuple(replace(kind(1), a=2)) for kind in (Early, Late)] == [(2, [], 4), (2, [], 5)]
    assert Late.__match_args__ == ("a", "c", "d") and Early(1).c is not Early(1).c


@given(st.dictionaries(st.sampled_from("abcz"), SMALL, max_size=3))
def test_a_record_is_replaced_as_a_dataclass_is(changes):
    quick, slow = made(records.replace, ([Quick(1)], changes)), made(replace, ([Slow(1)], changes))
    assert repr(quick).replace("Quick", "Slow") == repr(slow)


def test_a_replaced_record_works_out_its_cached_properties_anew():
    @record()
    class Doubled:
        a: int

        @cached_property
        def twice(self):
            return 2 * self.a

    one = Doubled(1)
    assert (one.twice, records.replace(one, a=5).twice, one.a) == (2, 10, 1)


def test_a_record_is_frozen():
    for change in (lambda one: setattr(one, "a", 5), lambda one: setattr(one, "z", 5), lambda one: delattr(one, "a")):
        with pytest.raises(FrozenInstanceError):
            change(Quick(1))


def test_records_of_two_types_are_never_equal_and_without_eq_no_two_are():
    assert Quick(1) == Quick(1, 2) != Twin(1)
    assert len({Unique(1), Unique(1)}) == 2


def test_a_record_inherits_fields_and_can_be_copied():
    one = replace(Longer(1), d=5)
    assert astuple(one) == (1, 2, (), 5)
    assert pickle.loads(pickle.dumps(one)) == copy.deepcopy(one) == one

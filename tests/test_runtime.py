import gc

import pytest

import probcalc
from probcalc import runtime


@pytest.fixture
def thresholds():
    usual = gc.get_threshold()
    gc.set_threshold(701, 11)
    yield gc.get_threshold()
    gc.set_threshold(*usual)


def test_a_question_leaves_the_callers_collector_as_it_found_it(thresholds):
    probcalc.odds("2d6")
    with pytest.raises(probcalc.ProbcalcError):
        probcalc.odds("2d")
    assert gc.get_threshold() == thresholds


def test_garbage_is_swept_less_often_until_the_outermost_work_ends(thresholds):
    inner, after_it = runtime.run(lambda: (runtime.run(gc.get_threshold), gc.get_threshold()))
    assert inner == after_it > thresholds


def test_a_collector_that_is_off_stays_off(thresholds):
    gc.set_threshold(0)
    assert runtime.run(gc.get_threshold)[0] == 0

"""Two settings of CPython that suit the engine, which recurses deeply and keeps many small objects."""

import gc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_OBJECTS_BETWEEN_SWEEPS = 100_000
_FRAME_SLOTS = 1 << 16


def _in_a_large_frame(work: Callable[[], T]) -> T:
    """CPython keeps frames in blocks of 16 kB, and asks the system for one each time that calls cross an edge.

    That is a tenth of a long job. One oversized frame gets a block with room for all the calls inside it.
    """
    return work()


_in_a_large_frame.__code__ = _in_a_large_frame.__code__.replace(co_stacksize=_FRAME_SLOTS)


def run(work: Callable[[], T]) -> T:
    """Do the work with garbage swept less often, since sweeping at the usual rate is a sixth of a long job."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_BETWEEN_SWEEPS:  # so only the outermost call, of any thread, restores it
        return _in_a_large_frame(work)
    gc.set_threshold(_OBJECTS_BETWEEN_SWEEPS)
    try:
        return _in_a_large_frame(work)
    finally:
        gc.set_threshold(*usual)

"""Read and check a game file. `keys.py` declares every key, and `loading.py` is the way in."""

from probcalc import lazy

__getattr__ = lazy.modules(__name__, "fights", "random_tables", "variants")

"""Time one idiom in this process: `python -m tests.benchmark.once WORKLOAD LIBRARY IDIOM`."""

import gc
import hashlib
import importlib
import json
import resource
import sys
import time
import warnings

from tests.benchmark.workloads import WORKLOADS

WARM_UP = {
    "probcalc": lambda lib: lib.odds("2d4", at_least=5)["chance"],
    "icepool": lambda lib: (2 @ lib.d4).probability(">=", 5),
    "dyce": lambda lib: (2 @ lib.H(4)).ge(5),
}

name, library, place = sys.argv[1:]
idioms = getattr(WORKLOADS[name], library)
idiom = idioms if library == "probcalc" else idioms[int(place)]
warnings.simplefilter("ignore")
module = importlib.import_module(library)
gc.collect()  # or sweeping what the imports left would fall, by luck, inside some clocks
WARM_UP[library](module)
start = time.perf_counter()
chances = idiom(module)
seconds = time.perf_counter() - start
digest = hashlib.sha256(str([(hex(c.numerator), hex(c.denominator)) for c in chances]).encode()).hexdigest()
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, digest]))

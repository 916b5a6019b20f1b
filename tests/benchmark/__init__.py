"""probcalc beside icepool and dyce: `python -m tests.benchmark`."""

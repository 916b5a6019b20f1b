"""Slow and obvious ways to get the right answers. Nothing here imports probcalc."""

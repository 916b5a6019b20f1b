"""Exact arithmetic on distributions. Nothing here knows dice notation."""

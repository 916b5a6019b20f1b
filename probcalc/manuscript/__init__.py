"""Marked regions of a manuscript: read each question, and put its rendered answer back."""

"""Answers in, text out. This is the only place that rounds."""

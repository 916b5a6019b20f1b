"""Questions in, plain results out."""

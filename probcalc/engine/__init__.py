"""An expression or a chain in, an exact distribution out."""

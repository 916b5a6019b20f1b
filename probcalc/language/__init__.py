"""Text in, a tree with source positions out."""

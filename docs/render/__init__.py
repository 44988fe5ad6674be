"""Writes docs/results.md and the README's figure from the files in figures/cpu."""

"""Disagreements within device code, and between it and its host. docs/lint.md lists the rules."""

"""Which ways fire on a turn. Nothing outside this package compares a score with a threshold."""

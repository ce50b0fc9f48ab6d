"""Who fires on what. Nothing outside this package compares a score with a threshold."""

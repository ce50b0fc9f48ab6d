"""Proposing vocabulary edits, and saying honestly what they are worth."""

"""Conversations with the author that take one dialog or more."""

"""Tighten the aliases of agent-ways, and see at once what fires."""

__version__ = "2.0.0"

"""Widgets take values and post messages. None reaches for the app or the session."""

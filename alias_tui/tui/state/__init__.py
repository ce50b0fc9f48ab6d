"""The state of an open app, and the threads that work for it."""

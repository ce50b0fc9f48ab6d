"""The terminal app, which shows the state of a `Project` and turns keys into calls on it."""

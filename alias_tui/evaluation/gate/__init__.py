"""The ship gate. Each check has a module, and gives a figure, a limit and a reason."""

"""Each tab shows the session's state, and turns keys into calls on its project."""

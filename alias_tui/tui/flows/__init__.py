"""Jobs that take a dialog or several, and that more than one tab may start."""

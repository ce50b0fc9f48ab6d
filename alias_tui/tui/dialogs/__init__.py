"""Each dialog returns its answer, or None if it was cancelled."""

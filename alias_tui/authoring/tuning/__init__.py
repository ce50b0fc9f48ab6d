"""Tuning proposes edits of aliases, learnt from the author's reviews and probes."""

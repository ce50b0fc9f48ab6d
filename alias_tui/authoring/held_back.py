"""Which evidence is kept from whoever rewrites an alias, so that overfitting shows.

A brief of a way leaves these turns out, and a comparison of candidates scores them apart.
"""

import zlib

from alias_tui.evaluation.pasting import words_of
from alias_tui.model.turn import Turn

HELD_BACK_EVERY = 3


def is_held_back(turn: Turn) -> bool:
    """Choose by a turn's own words, so that the same text in another context gives nothing away."""
    return zlib.crc32(" ".join(words_of(turn.text)).encode()) % HELD_BACK_EVERY == 0

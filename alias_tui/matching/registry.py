"""The matchers, by name."""

import os

from alias_tui.errors import UserError
from alias_tui.matching.chunked import Chunked
from alias_tui.matching.matches import Matcher
from alias_tui.matching.single import Single

MATCHERS: dict[str, Matcher] = {"chunked": Chunked(), "single": Single()}
DEFAULT = "chunked"


def asked_for(name: str | None) -> Matcher | None:
    """The matcher that a flag or else the environment names, if either does."""
    name = name or os.environ.get("ALIAS_TUI_MATCHER")
    if name and name not in MATCHERS:
        raise UserError(f'There is no matcher "{name}". Choose {" or ".join(MATCHERS)}.')
    return MATCHERS[name] if name else None

"""A way's `pattern:`, matched by the library that the engine uses: Rust's regex, in linear time."""

import bisect
import functools
import re
from collections.abc import Callable

_FENCED = re.compile(r"```.*?```", re.DOTALL)
_URL = re.compile(r"https?://\S+")
_WORD_OR_GAP = re.compile(r"\w+|\W")


def masked(text: str) -> str:
    return _URL.sub(" ", _FENCED.sub(" ", text))


def pattern_fault(pattern: str | None) -> str | None:
    compiled = _compiled(pattern) if pattern else None
    return compiled if isinstance(compiled, str) else None


def matched_words(pattern: str | None, text: str) -> str | None:
    """The words of `text` in which `pattern` matches. An invalid one never does."""
    matches = _compiled(pattern) if pattern else ""
    if isinstance(matches, str) or not matches(text):
        return None
    # The binding only says whether it matches, so the text is narrowed until it would not.
    parts = _WORD_OR_GAP.findall(text)
    end = bisect.bisect(range(len(parts)), False, key=lambda n: matches("".join(parts[:n])))
    start = bisect.bisect(range(end), False, key=lambda n: not matches("".join(parts[n:end])))
    return "".join(parts[max(0, start - 1) : end]).strip()


@functools.cache
def _compiled(pattern: str) -> Callable[[str], bool] | str:
    """A test, or why the pattern is invalid."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema  # Not needed at launch.

    try:
        schema = core_schema.str_schema(pattern=f"(?i){pattern}", regex_engine="rust-regex")
        return SchemaValidator(schema).isinstance_python
    except SchemaError as error:
        return str(error).strip().splitlines()[-1].strip().removeprefix("error: ")

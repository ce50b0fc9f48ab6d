"""A way's regexes, run by the library that the engine uses: Rust's, which takes linear time."""

import bisect
import functools
import re
from collections.abc import Callable, Sequence

from alias_tui.model.way import PATTERN_KEYS, Triggers

_WORD_OR_GAP = re.compile(r"\w+|\W")


def pattern_faults(files: Sequence[Triggers]) -> list[str]:
    """Say which of a way's regexes are invalid, and why. An invalid regex never matches."""
    faults = []
    for triggers in files:
        for key in PATTERN_KEYS:
            regex = triggers[key]
            fault = regex_fault(regex) if regex else None
            if fault:
                faults.append(f"invalid {key}: {fault}")
    return faults


def regex_fault(regex: str) -> str | None:
    compiled = _compiled(regex)
    return compiled if isinstance(compiled, str) else None


def matched_words(regex: str, text: str) -> str | None:
    """Give the words of `text` in which `regex` matches, or None if it does not match."""
    matches = regex_test(regex)
    if not matches(text):
        return None
    # The binding only says whether there is a match, so the text is narrowed until there is none.
    pieces = _WORD_OR_GAP.findall(text)
    end = bisect.bisect(range(len(pieces)), False, key=lambda cut: matches("".join(pieces[:cut])))
    start = bisect.bisect(range(end), False, key=lambda cut: not matches("".join(pieces[cut:end])))
    return "".join(pieces[max(0, start - 1) : end]).strip()


def regex_test(regex: str) -> Callable[[str], bool]:
    """Give a function that says whether a regex matches a text. An invalid one matches none."""
    compiled = _compiled(regex)
    return (lambda text: False) if isinstance(compiled, str) else compiled


@functools.cache
def _compiled(regex: str) -> Callable[[str], bool] | str:
    """Give a test for a match, or the reason why the regex is invalid."""
    # The import is here because a launch with no reviews tries no regex.
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        schema = core_schema.str_schema(pattern=f"(?i){regex}", regex_engine="rust-regex")
        return SchemaValidator(schema).isinstance_python
    except SchemaError as error:
        return str(error).strip().splitlines()[-1].strip().removeprefix("error: ")

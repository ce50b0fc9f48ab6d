"""Looks for secrets in private text before it is shared, with the plugins of detect-secrets.

The plugins are asked directly. The library's own scan would obey an allowlist pragma in the text,
could send what it finds to a service to verify it, and depends on settings of the whole process.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from detect_secrets.plugins.base import BasePlugin

# Some of the library's patterns are slow on a long line, so a line is read in overlapping parts.
_PART_CHARACTERS = 1000
_OVERLAP_CHARACTERS = 300
# A longer text could take a minute to scan, and nobody would read it through before sharing it.
MOST_SCANNED_CHARACTERS = 20_000

_SENSITIVE_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_-](?:pass|pwd)|secret|token|credentials?"
    r"|(?:api|access|auth|private|secret|signing|encryption|master|license)[_ -]?key|(?-i:_KEY))"
)
# A value that starts with one of the excluded characters is a variable, a path or a placeholder.
_VALUE = r"""["']?([^\s"'`$<{(\[=~/-][^\s"'`]{2,})"""
_VALUE_WITH_DIGIT = r"""["'`]?((?=[^\s"'`]*\d)[^\s"'`$<{(\[~/][^\s"'`]{5,})"""
# The library is made for source files. These are the forms of the shell and of chat that it lacks.
_EXTRA_PATTERNS = {
    "API Token": [
        r"\b(?:sk|gsk|xai|hf|npm|github_pat|xapp|xox[a-z])[-_](?=[\w-]*\d)[\w-]{24,}",
        r"\b(?-i:AIza)[\w-]{35}",
    ],
    "Private Key": [r"-----BEGIN [A-Z ]*PRIVATE KEY"],
    "JSON Web Token": [r"\beyJ[\w-]{10,}\.eyJ[\w-]{10,}"],
    "Authorization Header": [
        rf"""authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token)\s+{_VALUE}""",
        rf"\bbearer\s+{_VALUE_WITH_DIGIT}",
        rf"\bcookie:\s*[\w.-]+={_VALUE}",
    ],
    "Basic Auth Credentials": [
        r"://[^\s:/@]*:([^\s/$<{][^\s/]*)@",
        rf"""\bcurl\b.*\s(?:-u|--user)[\s=]*["']?[^\s:]+:{_VALUE}""",
    ],
    "Secret Keyword": [
        rf"{_SENSITIVE_NAME}={_VALUE}",
        rf"{_SENSITIVE_NAME}=[/-][a-z0-9/+]{{30,}}",
        rf"""{_SENSITIVE_NAME}["']?(?:\s*[:=]\s*|\s+is\s+){_VALUE_WITH_DIGIT}""",
        rf"--[\w-]*{_SENSITIVE_NAME}\s+{_VALUE}",
        rf"\b(?:mysql\w*\b.*\s(?-i:-p)|(?:sshpass|docker login)\b.*\s-p\s*){_VALUE}",
    ],
}
# The library measures the randomness of quoted strings alone. With no slash, paths are left out.
_LONG_WORD = re.compile(r"[\w+-]{32,}", re.ASCII)
_COMMIT_HASH = re.compile(r"[0-9a-f]{7,12}|[0-9a-f]{40}")


def secret_kinds(text: str) -> list[str]:
    """Name the kinds of secret that a text seems to hold, in alphabetical order.

    A text that is too long to scan is never passed as clean.
    """
    if len(text) > MOST_SCANNED_CHARACTERS:
        return [f"Unscanned text of over {MOST_SCANNED_CHARACTERS:,} characters"]
    parts = set(_line_parts(text))
    return sorted({plugin.secret_type for plugin in _plugins() if _flags(plugin, parts)})


def _line_parts(text: str) -> Iterator[str]:
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        for start in range(0, len(line), _PART_CHARACTERS - _OVERLAP_CHARACTERS):
            yield line[start : start + _PART_CHARACTERS]


def _flags(plugin: "BasePlugin", parts: set[str]) -> bool:
    from detect_secrets.plugins.high_entropy_strings import (
        Base64HighEntropyString,
        HighEntropyStringsPlugin,
    )

    candidates = [candidate for part in parts for candidate in plugin.analyze_string(part)]
    if not isinstance(plugin, HighEntropyStringsPlugin):
        return bool(candidates)
    if isinstance(plugin, Base64HighEntropyString):
        candidates += [word for part in parts for word in _LONG_WORD.findall(part)]
    return any(
        plugin.calculate_shannon_entropy(candidate) > plugin.entropy_limit
        for candidate in candidates
        if not _COMMIT_HASH.fullmatch(candidate)
    )


@cache
def _plugins() -> list["BasePlugin"]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    class ExtraDetector(RegexBasedDetector):
        secret_type = ""
        denylist: tuple[re.Pattern[str], ...] = ()

        def __init__(self, kind: str, patterns: list[str]) -> None:
            self.secret_type = kind
            self.denylist = tuple(re.compile(pattern, re.IGNORECASE) for pattern in patterns)

    plugin_classes: Mapping[str, type[BasePlugin]] = get_mapping_from_secret_type_to_class()
    plugins = [plugin_class() for plugin_class in plugin_classes.values()]
    return plugins + [ExtraDetector(kind, patterns) for kind, patterns in _EXTRA_PATTERNS.items()]

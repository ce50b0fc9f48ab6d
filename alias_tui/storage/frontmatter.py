"""Reading a way's frontmatter, and noticing the forms that the engine reads differently."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage import limits
from alias_tui.storage.alias import FIELDS, Alias, Field
from alias_tui.storage.problems import Problem
from alias_tui.storage.reading import BOM, line_at
from alias_tui.storage.yaml_values import Value, top_level_values

_OPENING = re.compile(r"\ufeff?(?P<blank>\s*)---(?P<spaces>[ \t]*)(?P<end>\r?\n|\r|\Z)")
_CLOSING = re.compile(r"^---(?P<spaces>[ \t]*)\r?$", re.MULTILINE)
_COMMENT_AFTER = re.compile(r"[ \t]+#")
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Frontmatter:
    values: dict[str, Value]
    alias: Alias | None
    source: str
    body: str
    problems: tuple[Problem, ...]
    unscored_because: str | None = None  # Why the engine sees no alias where we see one.

    def raw_line(self, key: str) -> str | None:
        """What follows `key:` on its line, quotes and all, as the engine reads its other keys."""
        found = re.search(rf"^{key}:(.*)$", self.source, re.MULTILINE)
        return found[1].strip() if found else None

    def condition(self, key: str) -> str | None:
        """A value under `when:`."""
        when = self.values.get("when")
        texts = [scalar.text for scalar in when.scalars] if when and when.is_mapping else []
        return dict(zip(texts[::2], texts[1::2], strict=False)).get(key) or None


def has_closed_frontmatter(text: str) -> bool:
    opening = _OPENING.match(text)
    return bool(opening and _CLOSING.search(text, opening.end()))


def parse_frontmatter(text: str, path: Path) -> Frontmatter | None:
    """None if `text` has no frontmatter. Raises FileError if it is broken."""
    opening = _OPENING.match(text)
    if opening is None:
        return None
    first_line = line_at(text, opening.start("spaces"))
    if opening["end"] == "\r":
        raise FileError(path, "lines end in a bare CR; save it with LF or CRLF", first_line)
    closing = _CLOSING.search(text, opening.end())
    if closing is None:
        raise FileError(path, "the frontmatter has no closing ---", first_line)
    start, end = opening.end(), closing.start()
    if end - start > limits.FRONTMATTER_CHARACTERS:
        limit = f"the limit of {limits.FRONTMATTER_CHARACTERS:,} characters"
        raise FileError(path, f"the frontmatter is longer than {limit}", first_line)
    values = top_level_values(text, start, end, path)
    source, body = text[start:end], text[closing.end() :].lstrip("\r\n")
    if not all(field in values for field in FIELDS):
        return Frontmatter(values, None, source, body, ())
    alias = Alias(*(_field_text(text, field, values[field], path) for field in FIELDS))
    problems = list(_fence_problems(text, opening, closing, path))
    for field in FIELDS:
        problems += _value_problems(text, field, values[field], path)
    at, reason = next(_unscored_reasons(start, source, alias, values), (0, None))
    if reason:
        problems.append(Problem(path, line_at(text, at), f"{reason}: to the engine it is unscored"))
    return Frontmatter(values, alias, source, body, tuple(problems), reason)


def is_one_line(text: str, value: Value) -> bool:
    """Whether `value` is in the only form that the engine reads in full."""
    return (
        value.depth == 0
        and value.scalars[0].style not in ("|", ">")
        and "\n" not in text[value.key_end : value.end]
    )


def _field_text(text: str, field: Field, value: Value, path: Path) -> str:
    if value.is_mapping or value.depth > 1:
        cause = f"{field} is nested YAML, not text; put it in quotes"
        raise FileError(path, cause, line_at(text, value.start))
    if _is_null(value):
        return ""
    if is_one_line(text, value):
        return value.scalars[0].text
    return " ".join(word for scalar in value.scalars for word in scalar.text.split())


def _is_null(value: Value) -> bool:
    return value.depth == 0 and not value.scalars[0].style and value.scalars[0].text in _NULLS


def _fence_problems(
    text: str, opening: re.Match[str], closing: re.Match[str], path: Path
) -> Iterator[Problem]:
    for found, at, what in (
        (text.startswith(BOM), 0, "a byte-order mark"),
        (opening["blank"], 0, "blank space before the first ---"),
        (opening["spaces"], opening.start("spaces"), "spaces after ---"),
        (closing["spaces"], closing.start(), "spaces after ---"),
    ):
        if found:
            message = f"{what}: the engine silently skips this file"
            yield Problem(path, line_at(text, at), message, "misread")


def _value_problems(text: str, field: Field, value: Value, path: Path) -> Iterator[Problem]:
    line = line_at(text, value.key_end)
    if not is_one_line(text, value):
        form = "a list" if value.depth else "not on one line"
        message = f"{field} is {form}: the engine drops or half-reads the way"
        yield Problem(path, line, message, "misread")
    elif not value.scalars[0].style and _COMMENT_AFTER.match(text, value.end):
        yield Problem(path, line, f'{field} is cut at an unquoted " #": the rest is a comment')


def _unscored_reasons(
    start: int, source: str, alias: Alias, values: dict[str, Value]
) -> Iterator[tuple[int, str]]:
    """Each with its place in `text`."""
    for field in FIELDS:
        if not re.search(rf"^{field}:", source, re.MULTILINE):
            yield values[field].key_end, f"the key is not written plainly as {field}:"
    if not alias.description.strip():
        yield values["description"].key_end, "the description is empty"
    if _is_null(values["vocabulary"]):
        yield values["vocabulary"].key_end, 'the vocabulary has no value (write "")'
    if found := re.search("^redisclose:", source, re.MULTILINE):
        yield start + found.start(), "it has a redisclose: line (use refire:)"

"""Reading a way's frontmatter, and noticing the forms that the engine reads differently."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from alias_tui.errors import FileError
from alias_tui.model import limits
from alias_tui.model.problem import Problem
from alias_tui.model.way import FIELDS, Alias, Field
from alias_tui.storage.files.reading import BOM, line_at
from alias_tui.storage.files.yaml_text import Member, parse_map

_OPENING = re.compile(r"\ufeff?(?P<blank>\s*)---(?P<spaces>[ \t]*)(?P<end>\r?\n|\r|\Z)")
_CLOSING = re.compile(r"^---(?P<spaces>[ \t]*)\r?$", re.MULTILINE)
_RAW_LINE = re.compile(r"^(?P<key>\w+):(?P<value>[^\r\n]*)", re.MULTILINE)
_COMMENT_AFTER = re.compile(r"[ \t]+#")


class Frontmatter(msgspec.Struct, frozen=True):
    text: str  # This is the whole file, and the YAML is `text[start:end]`.
    start: int
    end: int
    members: dict[str, Member]
    # This has the first line that starts with each `key:`. Its group "value" is the rest of it.
    raw_lines: dict[str, re.Match[str]]
    body: str
    alias: Alias | None = None
    problems: tuple[Problem, ...] = ()
    unscored_because: str | None = None  # The reason why the engine finds no alias, though we do.

    def raw_line(self, key: str) -> str | None:
        """Give what follows `key:`, quotes and all, which is how the engine reads most keys."""
        return self.raw_lines[key]["value"].strip() if key in self.raw_lines else None

    def condition(self, key: str) -> str | None:
        """Give the value of a key under `when:`."""
        conditions = self.members["when"].value.members if "when" in self.members else {}
        return conditions[key].value.text or None if key in conditions else None

    def line_of(self, key: str) -> int:
        return line_at(self.text, self.members[key].key.start)


def has_closed_frontmatter(text: str) -> bool:
    opening = _OPENING.match(text)
    return bool(opening and _CLOSING.search(text, opening.end()))


def parse_frontmatter(text: str, path: Path) -> Frontmatter | None:
    """Give None if the text has no frontmatter, and raise FileError if that is broken."""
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
    members = parse_map(text, start, end, path).members
    body = text[closing.end() :].lstrip("\r\n")
    raw_lines = {line["key"]: line for line in reversed([*_RAW_LINE.finditer(text, start, end)])}
    plain = Frontmatter(text, start, end, members, raw_lines, body)
    if not all(field in members for field in FIELDS):
        return plain

    alias = Alias(*(field_text(text, field, members[field], path) for field in FIELDS))
    problems = list(_fence_problems(text, opening, closing, path))
    for field in FIELDS:
        problems += _value_problems(plain, field, path)
    key, reason = next(_reasons_for_no_alias(plain, alias), ("", None))
    if reason:
        message = f"{reason}, so to the engine it is unscored"
        problems.append(Problem(path, plain.line_of(key), message))
    return Frontmatter(text, start, end, members, raw_lines, body, alias, tuple(problems), reason)


def field_text(text: str, field: Field, member: Member, path: Path) -> str:
    """Give the text of a description or a vocabulary, in whatever form it is written."""
    value = member.value
    is_flat_list = value.kind == "list" and all(item.kind == "scalar" for item in value.children)
    if value.kind != "scalar" and not is_flat_list:
        cause = f"{field} is nested YAML, not text; put it in quotes"
        raise FileError(path, cause, line_at(text, value.start))
    if value.is_null:
        return ""
    if member.is_on_one_line(text):
        return value.text
    return " ".join(word for scalar in value.scalars for word in scalar.text.split())


def _fence_problems(
    text: str, opening: re.Match[str], closing: re.Match[str], path: Path
) -> Iterator[Problem]:
    def skipped(offset: int, cause: str) -> Problem:
        message = f"{cause}: the engine silently skips this file"
        return Problem(path, line_at(text, offset), message, "misread")

    if text.startswith(BOM):
        yield skipped(0, "a byte-order mark")
    if opening["blank"]:
        yield skipped(0, "blank space before the first ---")
    for fence in (opening, closing):
        if fence["spaces"]:
            yield skipped(fence.start("spaces"), "spaces after ---")


def _value_problems(frontmatter: Frontmatter, field: Field, path: Path) -> Iterator[Problem]:
    member, line = frontmatter.members[field], frontmatter.line_of(field)
    if not member.is_on_one_line(frontmatter.text):
        form = "a list" if member.value.kind == "list" else "not on one line"
        message = f"{field} is {form}: the engine drops or half-reads the way"
        yield Problem(path, line, message, "misread")
    elif not member.value.style and _COMMENT_AFTER.match(frontmatter.text, member.value.end):
        yield Problem(path, line, f'{field} is cut at an unquoted " #": the rest is a comment')


def _reasons_for_no_alias(frontmatter: Frontmatter, alias: Alias) -> Iterator[tuple[str, str]]:
    """Give each key that keeps the engine from finding the alias, with the reason."""
    for field in FIELDS:
        if field not in frontmatter.raw_lines:
            yield field, f'the key is not written plainly as "{field}:"'
    if not alias.description.strip():
        yield "description", "the description is empty"
    if frontmatter.members["vocabulary"].value.is_null:
        yield "vocabulary", 'the vocabulary has no value (write "")'
    if "redisclose" in frontmatter.members and "redisclose" in frontmatter.raw_lines:
        yield "redisclose", "it has a redisclose: line (use refire:)"

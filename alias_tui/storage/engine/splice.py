"""Editing a way's text so that the edited value changes, and no other byte does.

Each result is parsed again as a check.
"""

from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.model.way import FIELDS, Alias, Field, PatternKey
from alias_tui.storage.engine.frontmatter import Frontmatter, field_text, parse_frontmatter
from alias_tui.storage.files.reading import line_end
from alias_tui.storage.files.yaml_text import end_of_line, with_value, written_text

_USUAL_REFIRE = "refire: 0.15"


def with_alias(text: str, alias: Alias, path: Path) -> str:
    """Put an alias into a way's frontmatter, adding any field that it lacks."""
    before = after = _frontmatter(text, path)
    # A field that is there goes first, as it may be of a form that no complete alias can have.
    for field in sorted(FIELDS, key=lambda field: field not in before.members):
        edited = _with_field(after, field, alias[field], path)
        if edited != after.text:
            after = _read_back(edited, path)
    if after.alias != alias or after.members.keys() != {*before.members, *FIELDS}:
        raise _misread(path)
    return after.text


def with_pattern(text: str, key: PatternKey, regex: str, path: Path) -> str:
    """Set a `pattern:` or `commands:` line, or remove it if the regex is empty.

    The regex is never quoted, because the engine would take the quotes as part of it.
    """
    if regex != regex.strip():
        raise FileError(path, r"the engine trims a regex; write a space at either end as \x20")
    if not regex.isprintable():
        raise FileError(path, "a regex must be one line, with no control characters")
    before = _frontmatter(text, path)
    if regex == (before.raw_line(key) or ""):
        return text
    try:
        after = _frontmatter(_with_raw_line(before, key, regex), path)
    except FileError as error:
        cause = (
            "the engine reads a regex unquoted, and this one would break the YAML around it "
            f"({error.cause.partition(';')[0]}); wrap it in (?:…), and write a space after a "
            r"colon as \s"
        )
        raise FileError(path, cause, error.line) from error
    has_same_keys = after.members.keys() - {key} == before.members.keys() - {key}
    if (after.raw_line(key) or "") != regex or after.alias != before.alias or not has_same_keys:
        raise _misread(path)
    return after.text


def with_body(text: str, body: str, path: Path) -> str:
    """Replace all that follows the frontmatter. A body with plain line ends takes the file's."""
    before = _frontmatter(text, path)
    if body in (before.body, before.body.replace("\r\n", "\n")):
        return text
    head = text[: len(text) - len(before.body)]
    if not head.endswith("\n"):
        head = head.removesuffix("\r") + line_end(text)
    return head + (body if "\r" in body else body.replace("\n", line_end(text)))


def new_way_text(alias: Alias, body: str, source: Frontmatter | None = None) -> str:
    """Write a way that the engine will load and show, with the conditions of any `source`."""
    lines = [f"{field}: {written_text(alias[field])}" for field in FIELDS]
    if source is None:
        lines += ["scope: agent", _USUAL_REFIRE]
    else:
        lines += [_lines_of(source, key) for key in ("scope", "when") if key in source.members]
        lines.append(_lines_of(source, "refire") if source.raw_line("refire") else _USUAL_REFIRE)
    return "\n".join(("---", *lines, "---", body.strip(), ""))


def _with_field(frontmatter: Frontmatter, field: Field, value: str, path: Path) -> str:
    text, member = frontmatter.text, frontmatter.members.get(field)
    if member is None:
        return _with_last_line(frontmatter, f"{field}: {written_text(value)}")
    is_nested = frontmatter.alias is None and member.value.kind != "scalar"
    if not is_nested and field_text(text, field, member, path) == value:
        return text
    return with_value(text, member, written_text(value, member.value.style))


def _with_raw_line(frontmatter: Frontmatter, key: str, value: str) -> str:
    text, line = frontmatter.text, frontmatter.raw_lines.get(key)
    if line is None:
        return _with_last_line(frontmatter, f"{key}: {value}")
    # A value that runs on to further lines is replaced whole.
    member = frontmatter.members.get(key)
    end = end_of_line(text, max(line.end(), member.value.end if member else 0))
    if not value:
        return text[: line.start()] + text[text.index("\n", end) + 1 :]
    old_value = line["value"].strip()
    if old_value and end == line.end():
        return text[: line.start("value")] + line["value"].replace(old_value, value, 1) + text[end:]
    return f"{text[: line.start('value')]} {value}{text[end:]}"


def _with_last_line(frontmatter: Frontmatter, line: str) -> str:
    head, tail = frontmatter.text[: frontmatter.end], frontmatter.text[frontmatter.end :]
    return head + line + line_end(head) + tail


def _lines_of(frontmatter: Frontmatter, key: str) -> str:
    member = frontmatter.members[key]
    end = end_of_line(frontmatter.text, member.value.end)
    return frontmatter.text[member.key.start : end].replace("\r\n", "\n")


def _frontmatter(text: str, path: Path) -> Frontmatter:
    frontmatter = parse_frontmatter(text, path)
    if frontmatter is None:
        raise FileError(path, "has no frontmatter to edit")
    return frontmatter


def _read_back(text: str, path: Path) -> Frontmatter:
    try:
        return _frontmatter(text, path)
    except FileError as error:
        raise FileError(path, f"the edit would break it: {error.cause}", error.line) from error


def _misread(path: Path) -> FileError:
    return FileError(path, "the edit would not read back as written; make it in an editor")

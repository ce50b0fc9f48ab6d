"""Putting a new alias into a way's text, changing the edited values and no other byte."""

import json
import re
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from alias_tui.errors import FileError
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.storage.frontmatter import is_one_line, parse_frontmatter
from alias_tui.storage.reading import line_end
from alias_tui.storage.yaml_values import Value

_INDICATORS = tuple("[]{}&*!|>'\"%@`#,")
_NEEDS_ESCAPE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
_COMMENT = re.compile(r"(?<=\s)#[^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


def with_alias(text: str, alias: Alias, path: Path) -> str:
    """`text` with `alias` in its frontmatter. The result is parsed again as a check."""
    before = parse_frontmatter(text, path)
    if before is None or before.alias is None:
        raise FileError(path, "has no description and vocabulary to edit")
    edited = [field for field in FIELDS if alias[field] != before.alias[field]]
    # Last value first, so that the other's position still holds.
    for field in sorted(edited, key=lambda field: -before.values[field].start):
        text = _spliced(text, before.values[field], alias[field])
    try:
        after = parse_frontmatter(text, path)
    except FileError as error:
        raise FileError(path, f"the edit would break it: {error.cause}", error.line) from error
    if after is None or after.alias != alias or after.values.keys() != before.values.keys():
        raise FileError(path, "the edit would not read back as written; make it in an editor")
    return text


def new_way_text(alias: Alias, body: str) -> str:
    """A file that the engine will load, and show."""
    fields = "".join(f"{field}: {_written(alias[field], '')}\n" for field in FIELDS)
    return f"---\n{fields}scope: agent\nrefire: 0.15\n---\n{body.strip()}\n"


def _spliced(text: str, value: Value, new: str) -> str:
    written = _written(new, value.scalars[0].style if value.depth == 0 else "")
    if is_one_line(text, value) and value.end > value.start:
        return text[: value.start] + written + text[value.end :]
    start = text.index(":", value.key_end) + 1
    end = max(start, value.end)
    rest = _REST_OF_LINE.match(text, end)
    assert rest is not None
    comments = "".join(line_end(text) + comment for comment in _comments_in(text, start, value))
    return f"{text[:start]} {written}{rest[0]}{comments}{text[rest.end() :]}"


def _comments_in(text: str, start: int, value: Value) -> list[str]:
    """The comments among the lines of a value, which stay when it becomes one line."""
    between = []
    for scalar in value.scalars:
        between.append(text[start : scalar.start])
        if scalar.style in ("|", ">"):
            between.append(text[scalar.start : scalar.end].partition("\n")[0])
        start = scalar.end
    between.append(text[start : value.end])
    return [comment for gap in between for comment in _COMMENT.findall(gap)]


def _written(value: str, style: str) -> str:
    if value and style != '"' and not _NEEDS_ESCAPE.search(value):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        if _reads_as_itself(value):
            return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _reads_as_itself(value: str) -> bool:
    if value.startswith(_INDICATORS):
        return False
    try:
        return bool(YAML(typ="safe").load(f"key: {value}\n") == {"key": value})
    except (YAMLError, ValueError):  # ValueError: shaped like a date or a number, but not one.
        return False

"""Parsing YAML into nodes that know where they stand, so that one value can be replaced.

The parser is libyaml, of which the engine's own is a port. It is reached through PyYAML, which
other dependencies install anyway. Values get their types from ruamel.yaml, because that follows
YAML 1.2 as the engine does, where PyYAML would take `off` for false.
"""

import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
from yaml import MarkedYAMLError, events
from yaml.cyaml import CParser
from yaml.reader import ReaderError

from alias_tui.errors import FileError
from alias_tui.model import limits
from alias_tui.storage.files.reading import line_at, line_end

_TOO_DEEP = f"nested past the limit of {limits.YAML_DEPTH} levels"
_NULLS = ("", "~", "null", "Null", "NULL")
_NEEDS_ESCAPE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
_COMMENT = re.compile(r"(?<=\s)#[^\r\n]*")
_KEY_WITH_NO_BREAK_SPACE = re.compile(r"^\w+:\xa0", re.MULTILINE)
_LINE_END = re.compile(r"\r?\n|\Z")


class Node(msgspec.Struct, frozen=True):
    # A reference is a YAML alias of a list or a map. It is never expanded, as it could be huge.
    kind: Literal["scalar", "list", "map", "reference"]
    start: int
    end: int
    text: str = ""
    style: str = ""  # This is the opening quote, bracket, `|` or `>`, if the node has one.
    children: tuple["Node", ...] = ()  # In a map, keys and values alternate.

    @property
    def is_null(self) -> bool:
        return self.kind == "scalar" and not self.style and self.text in _NULLS

    @property
    def scalars(self) -> list["Node"]:
        if self.kind == "scalar":
            return [self]
        return [scalar for child in self.children for scalar in child.scalars]

    @property
    def members(self) -> dict[str, "Member"]:
        """The members of a map by their keys. Any other node has none."""
        if self.kind != "map":
            return {}
        pairs = zip(self.children[::2], self.children[1::2], strict=True)
        return {key.text: Member(key, value) for key, value in pairs}


class Member(msgspec.Struct, frozen=True):
    key: Node
    value: Node

    def is_on_one_line(self, text: str) -> bool:
        """Say whether the value is a plain or quoted scalar that ends on its key's line."""
        is_simple = self.value.kind == "scalar" and self.value.style not in ("|", ">")
        return is_simple and "\n" not in text[self.key.end : self.value.end]


def parse_map(text: str, start: int, end: int, path: Path) -> Node:
    """Parse `text[start:end]` as a map. The nodes' offsets count from the start of `text`."""
    # Text that was copied from a web page has these, and the parser would blame another line.
    source = text[start:end]
    if key := _KEY_WITH_NO_BREAK_SPACE.search(source):
        cause = "a no-break space after a key's colon; type a plain space"
        raise FileError(path, cause, line_at(text, start + key.start()))
    try:
        return _NodeReader(text, start, end, path).document()
    except MarkedYAMLError as error:
        cause = f"not YAML: {error.problem}"
        if "mapping values are not allowed" in cause:
            cause = 'an unquoted ": " in a value; put the value in quotes'
        elif "maximum nesting depth" in cause:  # The parser looks ahead, and has a limit too.
            cause = _TOO_DEEP
        offset = start + min(error.problem_mark.index, len(source) - 1)
        if text[offset] == "\t":
            cause = "not YAML: a tab; indent with spaces"
        elif "cannot start any token" in cause:
            cause = f'not YAML: a key or value starts with "{text[offset]}"; put it in quotes'
        raise FileError(path, cause, line_at(text, offset)) from error
    except ReaderError as error:
        offset = start + source.find(chr(error.character))
        cause = f"the control character U+{error.character:04X} is not allowed in YAML"
        raise FileError(path, cause, line_at(text, offset)) from error


def typed_value(text: str, path: Path) -> Any:
    """Load a document as numbers, booleans, lists and so on. `parse_map` must have passed it."""
    # The import is here because a launch with no file of settings never needs it.
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # Unlike libyaml, this parser refuses a tab after a colon or before a comment.
        return YAML(typ="safe", pure=True).load(text.replace("\t", " "))
    # The last two come from a value that is only shaped like a date, or that has the wrong tag.
    except (YAMLError, ValueError, LookupError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"not YAML: {getattr(error, 'problem', error)}"
        raise FileError(path, cause, mark.line + 1 if mark else 1) from error


def written_text(value: str, style: str = "") -> str:
    """Write a text on one line in a quote style, adding quotes only if it needs them."""
    if value and style != '"' and not _NEEDS_ESCAPE.search(value):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        if _needs_no_quotes(value):
            return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda character: f"\\u{ord(character[0]):04x}", quoted)


def with_value(text: str, member: Member, written: str) -> str:
    """Replace a member's value with one line. Comments from among its lines move below it."""
    value = member.value
    if member.is_on_one_line(text) and value.end > value.start:
        return text[: value.start] + written + text[value.end :]
    start = text.index(":", member.key.end) + 1
    end = max(start, value.end)
    last = end_of_line(text, end)
    comments = "".join(line_end(text) + comment for comment in _comments_in(text, start, value))
    return f"{text[:start]} {written}{text[end:last]}{comments}{text[last:]}"


def end_of_line(text: str, offset: int) -> int:
    """Give the offset at which the line that holds `offset` ends, before its line end."""
    match = _LINE_END.search(text, offset)
    assert match is not None
    return match.start()


def indent_of(text: str, node: Node) -> str:
    line = text[text.rfind("\n", 0, node.start) + 1 : node.start]
    return " " * (len(line) - len(line.lstrip(" ")))


def _comments_in(text: str, start: int, value: Node) -> list[str]:
    gaps = []
    for scalar in value.scalars:
        gaps.append(text[start : scalar.start])
        if scalar.style in ("|", ">"):
            gaps.append(text[scalar.start : scalar.end].partition("\n")[0])
        start = scalar.end
    gaps.append(text[start : value.end])
    return [comment for gap in gaps for comment in _COMMENT.findall(gap)]


@functools.lru_cache(maxsize=1024)  # A draft writes the same values again at every keystroke.
def _needs_no_quotes(value: str) -> bool:
    """Say whether a value without quotes reads back as that text, and not as another type."""
    line = f"key: {value}\n"
    try:
        node = parse_map(line, 0, len(line), Path()).members["key"].value
        return node.text == value and typed_value(line, Path()) == {"key": value}
    except FileError:
        return False


class _NodeReader:
    """Builds nodes from the parser's events, keeping to the limits on depth and aliases."""

    def __init__(self, text: str, start: int, end: int, path: Path) -> None:
        self._text = text
        self._offset = start
        self._path = path
        self._events: Iterator[Any] = iter(CParser(text[start:end]).get_event, None)
        self._anchors: dict[str, str | None] = {}  # A list or a map has no text.
        self._alias_count = 0

    def document(self) -> Node:
        first = self._next_node_event()
        if first is None:
            return Node("map", self._offset, self._offset)
        if not isinstance(first, events.MappingStartEvent):
            raise self._error('the YAML is not lines of "key: value"', self._start_of(first))
        root = self._node(first, 0)
        keys = set()
        for key in root.children[::2]:
            name = key.text if key.kind == "scalar" else self._text[key.start : key.end]
            if name in keys:
                raise self._error(f'the key "{name}" is repeated', key.start)
            keys.add(name)
        if second := self._next_node_event():
            raise self._error("there is more than one YAML document", self._start_of(second))
        return root

    def _next_node_event(self) -> Any:
        return next((event for event in self._events if isinstance(event, events.NodeEvent)), None)

    def _node(self, event: Any, depth: int) -> Node:
        if isinstance(event, events.CollectionStartEvent):
            return self._collection(event, depth)
        start = self._start_of(event)
        # A block scalar's end takes in the blank lines after it, which are not ours to change.
        end = start + len(self._text[start : self._end_of(event)].rstrip(" \t\r\n"))
        if isinstance(event, events.ScalarEvent):
            if event.anchor:
                self._anchors[event.anchor] = event.value
            return Node("scalar", start, end, event.value, event.style or "")
        self._alias_count += 1
        if self._alias_count > limits.YAML_ALIASES:
            raise self._error(f"more YAML aliases than the limit of {limits.YAML_ALIASES}", start)
        if event.anchor not in self._anchors:
            raise self._error(f"*{event.anchor} names no anchor; put the value in quotes", start)
        anchored = self._anchors[event.anchor]
        return Node("reference" if anchored is None else "scalar", start, end, anchored or "")

    def _collection(self, opening: Any, depth: int) -> Node:
        start = self._start_of(opening)
        if depth > limits.YAML_DEPTH:
            raise self._error(_TOO_DEEP, start)
        if opening.anchor:
            self._anchors[opening.anchor] = None
        children = []
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
        is_map = isinstance(opening, events.MappingStartEvent)
        if opening.flow_style:
            style, end = "{" if is_map else "[", self._end_of(event)
        else:
            style, end = "", children[-1].end
        return Node("map" if is_map else "list", start, end, "", style, tuple(children))

    def _start_of(self, event: Any) -> int:
        return self._offset + int(event.start_mark.index)

    def _end_of(self, event: Any) -> int:
        return self._offset + int(event.end_mark.index)

    def _error(self, cause: str, offset: int) -> FileError:
        return FileError(self._path, cause, line_at(self._text, offset))

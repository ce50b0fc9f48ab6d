"""The top-level values of a YAML mapping, each with its place in the text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from alias_tui.errors import FileError
from alias_tui.storage import limits
from alias_tui.storage.reading import line_at


@dataclass(frozen=True)
class Scalar:
    text: str
    style: str  # "" for plain, or the opening character: ' " | >
    start: int
    end: int


@dataclass
class Value:
    """A value from `start` to `end`. It is one scalar, or holds all the scalars inside it."""

    key_end: int
    start: int
    end: int
    depth: int = 0  # 0 for a scalar, 1 for a flat list or mapping.
    is_mapping: bool = False
    scalars: list[Scalar] = field(default_factory=list)


def top_level_values(text: str, start: int, end: int, path: Path) -> dict[str, Value]:
    """Parse `text[start:end]`. Positions count from the start of `text`."""
    source = text[start:end]
    try:
        return _Reader(text, start, path).mapping(_events(source))
    except MarkedYAMLError as error:
        cause = f"not YAML: {error.problem}"
        if "mapping values are not allowed" in cause:
            cause = 'an unquoted ": " in a value; put the value in quotes'
        at = start + min(error.problem_mark.index, len(source) - 1)
        raise FileError(path, cause, line_at(text, at)) from error
    except ReaderError as error:
        at = start + source.find(chr(error.character))
        cause = f"the control character U+{error.character:04X} is not allowed in YAML"
        raise FileError(path, cause, line_at(text, at)) from error


def _events(source: str) -> Iterator[Any]:
    # The parser alone: each YAML() would search the disk for plug-ins.
    return iter(CParser(source).get_event, None)


class _Reader:
    """Walks the parser's events, so that nothing is built and an alias is never expanded."""

    def __init__(self, text: str, offset: int, path: Path) -> None:
        self._text = text
        self._offset = offset
        self._path = path
        self._anchors: dict[str, str | None] = {}
        self._aliases = 0

    def mapping(self, stream: Iterator[Any]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        first = next(e for e in stream if isinstance(e, events.NodeEvent | events.StreamEndEvent))
        if isinstance(first, events.StreamEndEvent):
            return values
        if not isinstance(first, events.MappingStartEvent):
            raise self._error('the YAML is not lines of "key: value"', first)
        while not isinstance(event := next(stream), events.MappingEndEvent):
            key = self._node(event, stream, 0)
            name = key.scalars[0].text if key.depth == 0 else self._text[key.start : key.end]
            if name in values:
                raise self._error(f'the key "{name}" is repeated', event)
            values[name] = self._node(next(stream), stream, key.end)
        for event in stream:
            if isinstance(event, events.NodeEvent):
                raise self._error("there is more than one YAML document", event)
        return values

    def _node(self, event: Any, stream: Iterator[Any], key_end: int) -> Value:
        start = self._offset + event.start_mark.index
        value = Value(key_end, start, start, is_mapping=isinstance(event, events.MappingStartEvent))
        depth = 0
        while True:
            if isinstance(event, events.CollectionStartEvent):
                depth += 1
                value.depth = max(value.depth, depth)
                if depth > limits.YAML_DEPTH:
                    raise self._error(f"nested past the limit of {limits.YAML_DEPTH} levels", event)
                if event.anchor:
                    self._anchors[event.anchor] = None
            elif isinstance(event, events.CollectionEndEvent):
                depth -= 1
                if event.end_mark.index > event.start_mark.index:  # A closing bracket.
                    value.end = self._offset + event.end_mark.index
            else:
                value.scalars.append(self._scalar(event))
                value.end = value.scalars[-1].end
                if isinstance(event, events.AliasEvent) and self._anchors[event.anchor] is None:
                    value.depth = max(value.depth, 2)
            if depth == 0:
                return value
            event = next(stream)

    def _scalar(self, event: Any) -> Scalar:
        start = self._offset + event.start_mark.index
        # A block scalar's end takes in the blank lines after it, which are not ours to change.
        end = start + len(self._text[start : self._offset + event.end_mark.index].rstrip(" \t\r\n"))
        if isinstance(event, events.ScalarEvent):
            if event.anchor:
                self._anchors[event.anchor] = event.value
            return Scalar(event.value, event.style or "", start, end)
        self._aliases += 1
        if self._aliases > limits.YAML_ALIASES:
            raise self._error(f"more YAML aliases than the limit of {limits.YAML_ALIASES}", event)
        if event.anchor not in self._anchors:
            raise self._error(f"*{event.anchor} names no anchor; put the value in quotes", event)
        return Scalar(self._anchors[event.anchor] or "", "", start, end)

    def _error(self, cause: str, event: Any) -> FileError:
        line = line_at(self._text, self._offset + event.start_mark.index)
        return FileError(self._path, cause, line)

"""Changing some rows of a file of one row a line, and leaving every other line as it is."""

from collections import Counter
from collections.abc import Iterable, Mapping

from alias_tui.storage.files.reading import BOM, line_content, line_end, split_lines


def with_rows(text: str, replaced: Mapping[int, str | None], appended: Iterable[str]) -> str:
    """Replace the rows on the given line numbers, where None removes one, and append others."""
    lines = _lines_of(text)
    for number, row in replaced.items():
        line = lines[number - 1]
        lines[number - 1] = "" if row is None else line.replace(line_content(line), row, 1)
    lines += [row + line_end(text) for row in appended]
    return _joined_like(text, [line for line in lines if line])


def with_change_undone(text: str, before: str, after: str) -> str | None:
    """Take the change from `before` to `after` out of a text that has had other changes since.

    Give None if a row that the change wrote is no longer there.
    """
    rows_before = Counter(map(line_content, _lines_of(before)))
    rows_after = Counter(map(line_content, _lines_of(after)))
    written, removed = rows_after - rows_before, rows_before - rows_after
    lines = []
    for line in reversed(_lines_of(text)):
        if written[line_content(line)]:
            written[line_content(line)] -= 1
        else:
            lines.append(line)
    if written.total():
        return None
    lines.reverse()
    for index, line in enumerate(_lines_of(before)):
        if removed[line_content(line)]:
            removed[line_content(line)] -= 1
            lines.insert(index, line)
    return _joined_like(text, lines)


def _lines_of(text: str) -> list[str]:
    return split_lines(text.removeprefix(BOM))


def _joined_like(former: str, lines: list[str]) -> str:
    """Join lines, ending any but the last that has no end, and keep the byte-order mark."""
    end = line_end(former)
    ended = [line if line.endswith(("\n", "\r")) else line + end for line in lines[:-1]]
    return (BOM if former.startswith(BOM) else "") + "".join((*ended, *lines[-1:]))

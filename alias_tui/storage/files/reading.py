"""Reading text, with failures that name the file, the line and the cause."""

import codecs
import functools
import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from alias_tui.errors import FileError
from alias_tui.model import limits

P = ParamSpec("P")
T = TypeVar("T")

BOM = "\ufeff"
_UTF_16 = "not UTF-8: it looks like UTF-16; save it as UTF-8"
_MOST_KEPT_FILES = 32
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")


def read_bytes(path: Path, limit: int = limits.DATA_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "not a regular file")
        if status.st_size > limit:
            raise _too_large(path, limit)
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error


def read_text(path: Path, limit: int = limits.DATA_FILE_BYTES) -> str:
    """Give a file's exact text. Line ends and a byte-order mark stay, so that a save keeps them."""
    return decoded(read_bytes(path, limit), path)


def read_text_if_present(path: Path) -> str | None:
    """Give None for a missing file. A symlink that leads nowhere is an error instead."""
    return read_text(path) if os.path.lexists(path) else None


def decoded(data: bytes, path: Path, limit: int = limits.DATA_FILE_BYTES) -> str:
    """Decode UTF-8 that is within the limits on a file's size."""
    check_size_of_file(data, path, limit)
    # Without a byte-order mark, English in UTF-16 is valid UTF-8 that is half NULs.
    has_many_nuls = data.count(b"\0") > len(data) / 4
    if has_many_nuls or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise FileError(path, _UTF_16, 1)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        cause = _UTF_16 if b"\0" in data else "not UTF-8; save it as UTF-8"
        raise FileError(path, cause, data.count(b"\n", 0, error.start) + 1) from error
    if "\0" in text:
        cause = "a NUL character; remove it, or if the file is UTF-16, save it as UTF-8"
        raise FileError(path, cause, line_at(text, text.index("\0")))
    return text


def check_size_of_file(data: bytes, path: Path, limit: int = limits.DATA_FILE_BYTES) -> None:
    if len(data) > limit:
        raise _too_large(path, limit)
    if max(data.count(b"\n"), data.count(b"\r")) > limits.LINES:
        raise FileError(path, f"longer than the limit of {limits.LINES:,} lines")


def check_value_count(text: str, separators: str, path: Path, line: int) -> None:
    """Refuse a text of very many values, because each takes far more memory once it is parsed."""
    if len(text) > limits.JSON_VALUES and sum(map(text.count, separators)) > limits.JSON_VALUES:
        raise FileError(path, f"more values than the limit of {limits.JSON_VALUES:,}", line)


def keeping_last_parse(
    parse: Callable[Concatenate[str, Path, P], T],
) -> Callable[Concatenate[str, Path, P], T]:
    """Have a parser of a text and its path give its last result again while the text is the same.

    A save and a live reload read every file again. A plain `lru_cache` would also keep the earlier
    texts of a large file that changes often.
    """

    @functools.lru_cache(maxsize=_MOST_KEPT_FILES)
    def parser_for(path: Path) -> Callable[..., T]:
        return functools.lru_cache(maxsize=1)(parse)

    def parse_if_changed(text: str, path: Path, /, *arguments: P.args, **options: P.kwargs) -> T:
        return parser_for(path)(text, path, *arguments, **options)

    return parse_if_changed


def split_lines(text: str) -> list[str]:
    """List the lines with their ends. `str.splitlines` would also cut a prompt at U+2028."""
    return _LINE.findall(text)


def data_lines(text: str) -> Iterator[tuple[int, str]]:
    """Give the number and the stripped content of each line that is not blank or a comment."""
    for number, line in enumerate(split_lines(text), 1):
        content = line_content(line)
        if content and not content.startswith("#"):
            yield number, content


def line_content(line: str) -> str:
    # Joining two files can leave a byte-order mark at the start of any line.
    return line.lstrip(BOM).strip()


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def saved_like(former: str, text: str) -> str:
    """Give `text` the line ends and the byte-order mark of `former`."""
    return (BOM if former.startswith(BOM) else "") + text.replace("\n", line_end(former))


def _too_large(path: Path, limit: int) -> FileError:
    return FileError(path, f"larger than the limit of {limit // limits.MIB} MiB")

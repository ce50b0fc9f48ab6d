"""Reading candidate aliases: JSON Lines of a description, a vocabulary or both."""

from dataclasses import replace
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.storage import limits
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.storage.problems import Problem
from alias_tui.storage.prompts import prompt_fault
from alias_tui.storage.reading import data_lines, parse_object


def parse_candidates(text: str, path: Path, base: Alias) -> tuple[dict[int, Alias], list[Problem]]:
    """By line. A field that a line leaves out is that of `base`."""
    lines = list(data_lines(text))
    if len(lines) > limits.CANDIDATES:
        raise LimitError(f"{path} holds more candidates than the limit of {limits.CANDIDATES:,}.")
    found, problems = {}, []
    for line, content in lines:
        try:
            found[line] = _candidate(content, path, line, base)
        except FileError as error:
            problems.append(Problem(path, line, f"{error.cause}; the line is not ranked"))
    return found, problems


def _candidate(content: str, path: Path, line: int, base: Alias) -> Alias:
    row = parse_object(content, path, line)
    given = {field: row[field] for field in FIELDS if field in row}
    if row and not given:
        raise FileError(path, 'it has neither "description" nor "vocabulary"', line)
    if field := next((field for field, text in given.items() if not isinstance(text, str)), None):
        raise FileError(path, f'"{field}" is not text', line)
    alias = replace(base, **{field: " ".join(text.split()) for field, text in given.items()})
    if not alias.description.strip():
        raise FileError(path, "the description is empty, so the engine would not score it", line)
    if fault := prompt_fault(alias.text):
        raise FileError(path, fault.replace("prompt", "alias"), line)
    return alias

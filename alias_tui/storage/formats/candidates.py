"""Reading candidate aliases, which are JSON Lines of a description, a vocabulary or both."""

from dataclasses import asdict, replace
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.problem import Problem, fault_as_problem
from alias_tui.model.turn import text_fault
from alias_tui.model.way import FIELDS, Alias
from alias_tui.storage.files.json_text import parse_row, row_lines, validated_row


def parse_candidates(text: str, path: Path, base: Alias) -> tuple[dict[int, Alias], list[Problem]]:
    """Give each line's alias by its number. A field that a line leaves out is that of `base`."""
    lines = row_lines(text, path)
    if len(lines) > limits.CANDIDATES:
        raise LimitError(f"{path} holds more candidates than the limit of {limits.CANDIDATES:,}.")
    candidates = {}
    problems: list[Problem] = []
    for line, content in lines:
        with fault_as_problem(problems, "warning", "the line is not ranked"):
            candidates[line] = _candidate(content, path, line, base)
    return candidates, problems


def _candidate(content: str, path: Path, line: int, base: Alias) -> Alias:
    row = parse_row(content, path, line)
    if row and row.keys().isdisjoint(FIELDS):
        raise FileError(path, 'it has neither "description" nor "vocabulary"', line)
    typed = validated_row(asdict(base) | row, Alias, path, line)
    # A field that the line leaves out keeps its spacing, so that it does not count as edited.
    alias = replace(base, **{key: " ".join(typed[key].split()) for key in FIELDS if key in row})
    if not alias.description.strip():
        raise FileError(path, "the description is empty, so the engine would not score it", line)
    if fault := text_fault("alias", alias.text):
        raise FileError(path, fault, line)
    return alias

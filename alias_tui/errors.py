"""Failures that the user can mend, reported as a message and never as a traceback."""

from pathlib import Path


class UserError(Exception):
    """Something kept a command from its job. The message says what, and what to do."""


class FileError(UserError):
    """A file that cannot be read or written, with the line at fault where there is one."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.path = path
        self.cause = cause
        self.line = line


class LimitError(UserError):
    """The workspace as a whole is past a stated limit."""

"""Reading the files that a user names which are no part of a workspace. The path `-` is stdin."""

import shutil
import sys
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.model import limits
from alias_tui.model.probe import ListedTurn
from alias_tui.model.problem import Problem
from alias_tui.storage.engine.prompt_lists import parse_prompt_list, read_prompt_list
from alias_tui.storage.files.reading import BOM, decoded, read_text
from alias_tui.storage.places import engine_log, sample_root

__all__ = ["SAMPLE_CONVERSATIONS", "copy_sample", "engine_log", "read_input", "read_listed_turns"]

SAMPLE_CONVERSATIONS = "conversations"
_STDIN = Path("-")


def read_input(path: Path) -> tuple[str, Path]:
    """Give a file's text, and the name by which messages should call it."""
    if path != _STDIN:
        return read_text(path).removeprefix(BOM), path
    name = Path("stdin")
    return decoded(sys.stdin.buffer.read(limits.DATA_FILE_BYTES + 1), name).removeprefix(BOM), name


def read_listed_turns(path: Path) -> tuple[list[ListedTurn], list[Problem]]:
    """Read a list of prompts, or the engine's log, with a problem for each unusable line."""
    return parse_prompt_list(*read_input(path)) if path == _STDIN else read_prompt_list(path)


def copy_sample(root: Path) -> Path:
    """Copy the sample workspace and its conversations into a new or empty folder."""
    if root.exists() and any(root.iterdir()):
        raise FileError(root, "is not empty; name a new folder")
    for name in ("ways", "probes", "panel", SAMPLE_CONVERSATIONS):
        # Files are copied without their modes, because an installed package may be read-only.
        for source in filter(Path.is_file, (sample_root() / name).rglob("*")):
            target = root / source.relative_to(sample_root())
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    return root

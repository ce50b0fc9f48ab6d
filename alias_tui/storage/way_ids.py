"""Which ids a way can be given."""

import os
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.storage import limits
from alias_tui.storage.walk import left_out_because

_LONGEST_NAME = 200  # In bytes: the usual 255, less room for our suffixes.


def file_for(way: str, root: Path) -> Path:
    return root / way / f"{way.rpartition('/')[2]}.md"


def check_id(way: str, root: Path) -> None:
    """Refuses an id at which the engine would not find a way below `root`."""
    names = way.split("/")
    if way.startswith(("/", "~")) or ".." in names:
        raise UserError(f'The id "{way}" leaves the ways folder.')
    if not way.isprintable() or "\\" in way or any(not n or n != n.strip() for n in names):
        raise UserError(f'"{way}" is not an id: give folder names with / between them.')
    if len(names) > limits.FOLDER_DEPTH or max(len(n.encode()) for n in names) > _LONGEST_NAME:
        limit = f"{limits.FOLDER_DEPTH} names of {_LONGEST_NAME} bytes"
        raise UserError(f"The id is past the limit of {limit}.")
    below = file_for(way, Path()).as_posix()
    hidden = left_out_because(below) or (".check." in below and 'it contains ".check."')
    if hidden := hidden or (any(n.startswith(".") for n in names) and "a name starts with a dot"):
        raise UserError(f'The id "{way}" would be hidden from the engine: {hidden}.')
    folder = root / way
    if Path(os.path.realpath(folder)) != root.resolve() / way:
        raise UserError(f'The id "{way}" leaves the ways folder, through a symlink.')
    if blocking := next((p for p in (folder, *folder.parents) if p.is_file()), None):
        raise UserError(f'The id "{way}" cannot be a folder: {blocking} is a file.')

"""Which files of a ways folder the engine looks at, and so which ids a way can have."""

import contextlib
import os
import re
from pathlib import Path

import msgspec

from alias_tui.errors import FileError, LimitError, UserError
from alias_tui.model import limits
from alias_tui.model.probe import GOLDEN_SUFFIX
from alias_tui.model.problem import Problem
from alias_tui.storage.files.reading import read_text

SKIPPED_FOLDERS = frozenset(
    (".git", "node_modules", "bak", "backup", ".backup", ".trash", ".sync", ".obsidian", "logseq")
)
# Emacs locks an open file with `.#NAME`, and macOS keeps a copied file's attributes in `._NAME`.
SIDE_FILE_PREFIXES = (".#", "._")
_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*(.*\S)", re.MULTILINE)
_LONGEST_NAME_BYTES = 200  # File systems allow 255, and our suffixes need some of those.


class WayTree(msgspec.Struct):
    root: Path
    files: list[tuple[str, Path]] = []  # Each has its way's id.
    golden_files: set[Path] = set()
    folders: list[Path] = []
    problems: list[Problem] = []


def walk_ways(root: Path) -> WayTree:
    tree = WayTree(root)
    _visit(root, (), frozenset(), tree)
    return tree


def left_out_because(path_below_root: str) -> str | None:
    """Say why the engine passes over a file, although it is in none of the skipped folders."""
    for name in sorted(SKIPPED_FOLDERS):
        if name in path_below_root:
            return f'its path contains "{name}"'
    stem = path_below_root.rpartition("/")[2].removesuffix(".md")
    if stem.startswith("20") and "T" in stem and "." in stem:
        return "its name looks like that of a sync tool's copy"
    return None


def file_for(way: str, root: Path) -> Path:
    return root / way / f"{way.rpartition('/')[2]}.md"


def check_id(way: str, root: Path) -> None:
    """Refuse an id under which the engine would not find a way below `root`."""
    names = way.split("/")
    if way.startswith(("/", "~")) or ".." in names:
        raise UserError(f'The id "{way}" leaves the ways folder.')
    has_odd_name = any(not name or name != name.strip() for name in names)
    if has_odd_name or not way.isprintable() or "\\" in way:
        raise UserError(f'"{way}" is not an id: give folder names with / between them.')
    longest = max(len(name.encode()) for name in names)
    if len(names) > limits.FOLDER_DEPTH or longest > _LONGEST_NAME_BYTES:
        limit = f"{limits.FOLDER_DEPTH} names of {_LONGEST_NAME_BYTES} bytes"
        raise UserError(f"The id is past the limit of {limit}.")
    if reason := _hidden_because(way):
        raise UserError(f'The id "{way}" would be hidden from the engine: {reason}.')
    if is_behind_symlink(way, root):
        raise UserError(f'The id "{way}" leaves the ways folder, through a symlink.')
    for folder in (root / way, *(root / way).parents):
        if folder.is_file():
            raise UserError(f'The id "{way}" cannot be a folder: {folder} is a file.')


def is_behind_symlink(way: str, root: Path) -> bool:
    return Path(os.path.realpath(root / way)) != root.resolve() / way


def _hidden_because(way: str) -> str | None:
    path_below_root = file_for(way, Path()).as_posix()
    if ".check." in path_below_root:
        return 'it contains ".check."'
    if any(name.startswith(".") for name in way.split("/")):
        return "a name starts with a dot"
    return left_out_because(path_below_root)


def _visit(
    folder: Path, names: tuple[str, ...], inodes_above: frozenset[tuple[int, int]], tree: WayTree
) -> None:
    way = "/".join(names)
    try:
        status = folder.stat()
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        tree.problems.append(Problem(folder, 1, f"cannot be read: {error.strerror}", "broken", way))
        return
    inode = (status.st_dev, status.st_ino)
    if inode in inodes_above:
        tree.problems.append(Problem(folder, 1, "a symlink loop, which is not followed"))
        return
    if names and folder.is_symlink() and _is_reached_by_real_name(folder, tree.root):
        return
    if not entries and _is_submodule(folder):
        cause = "an empty git submodule; run `git submodule update --init --recursive`"
        if not names:
            raise FileError(folder, cause)
        tree.problems.append(Problem(folder, 1, cause))
    tree.folders.append(folder)
    if len(tree.folders) > limits.FOLDERS or len(names) > limits.FOLDER_DEPTH:
        raise LimitError(
            f"{tree.root} is past the limit of {limits.FOLDERS:,} folders, "
            f"{limits.FOLDER_DEPTH} deep. Name the folder that holds the ways."
        )
    for entry in entries:
        if entry.name.startswith(SIDE_FILE_PREFIXES) and not os.path.isdir(entry):
            continue
        path = folder / entry.name
        is_markdown = entry.name.endswith(".md")
        if entry.is_symlink() and not path.exists():
            if not is_markdown:
                tree.problems.append(Problem(path, 1, "a symlink that loops or leads nowhere"))
                continue
        elif entry.is_dir():
            if entry.name not in SKIPPED_FOLDERS:
                _visit(path, (*names, entry.name), inodes_above | {inode}, tree)
            continue
        if entry.name.endswith(GOLDEN_SUFFIX):
            tree.golden_files.add(path)
        elif names and is_markdown and ".check." not in entry.name:
            tree.files.append((way, path))


def _is_submodule(folder: Path) -> bool:
    real = folder.resolve()
    for top in real.parents:
        with contextlib.suppress(FileError):
            paths = _SUBMODULE_PATH.findall(read_text(top / ".gitmodules"))
            return real.relative_to(top).as_posix() in paths
    return False


def _is_reached_by_real_name(link: Path, root: Path) -> bool:
    real, top = link.resolve(), root.resolve()
    return real.is_relative_to(top) and SKIPPED_FOLDERS.isdisjoint(real.relative_to(top).parts)

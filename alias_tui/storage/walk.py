"""Finding the markdown files of a ways folder, as the engine does."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from alias_tui.errors import LimitError
from alias_tui.storage import limits
from alias_tui.storage.problems import Problem

SKIPPED_FOLDERS = frozenset(
    (".git", "node_modules", "bak", "backup", ".backup", ".trash", ".sync", ".obsidian", "logseq")
)
GOLDEN_SUFFIX = ".golden.jsonl"


@dataclass
class Tree:
    files: list[tuple[str, Path]] = field(default_factory=list)  # With each file's way id.
    golden: set[Path] = field(default_factory=set)
    folders: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def walk_ways(root: Path) -> Tree:
    tree = Tree()
    _visit(root, (), frozenset(), tree)
    return tree


def left_out_because(below_root: str) -> str | None:
    """Why the engine passes over a file that is in none of the skipped folders."""
    if name := next((name for name in sorted(SKIPPED_FOLDERS) if name in below_root), None):
        return f'its path contains "{name}"'
    stem = below_root.rpartition("/")[2].removesuffix(".md")
    if stem.startswith("20") and "T" in stem and "." in stem:
        return "its name looks like that of a sync tool's copy"
    return None


def _visit(
    folder: Path, names: tuple[str, ...], above: frozenset[tuple[int, int]], tree: Tree
) -> None:
    way = "/".join(names)
    try:
        status = folder.stat()
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError as error:
        tree.problems.append(Problem(folder, 1, f"cannot be read: {error.strerror}", "broken", way))
        return
    identity = (status.st_dev, status.st_ino)
    if identity in above:
        tree.problems.append(Problem(folder, 1, "a symlink loop; not followed"))
        return
    if names and folder.is_symlink() and _has_own_id(folder, tree.folders[0]):
        return
    tree.folders.append(folder)
    if len(tree.folders) > limits.FOLDERS or len(names) > limits.FOLDER_DEPTH:
        raise LimitError(
            f"{tree.folders[0]} is past the limit of {limits.FOLDERS:,} folders, "
            f"{limits.FOLDER_DEPTH} deep. Name the folder that holds the ways."
        )
    for entry in entries:
        path = folder / entry.name
        is_markdown = entry.name.endswith(".md")
        if entry.is_symlink() and not is_markdown and not path.exists():
            tree.problems.append(Problem(path, 1, "a symlink that loops or leads nowhere"))
        elif path.is_dir() if entry.is_symlink() else entry.is_dir():
            if entry.name not in SKIPPED_FOLDERS:
                _visit(path, (*names, entry.name), above | {identity}, tree)
        elif entry.name.endswith(GOLDEN_SUFFIX):
            tree.golden.add(path)
        elif names and is_markdown and ".check." not in entry.name:
            tree.files.append((way, path))


def _has_own_id(link: Path, root: Path) -> bool:
    """Whether the walk also reaches the link's folder by its real name."""
    real, top = link.resolve(), root.resolve()
    return real.is_relative_to(top) and SKIPPED_FOLDERS.isdisjoint(real.relative_to(top).parts)

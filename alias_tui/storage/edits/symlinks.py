"""Finding the symlinks that a move of folders would break, and where each must then lead."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from alias_tui.model import limits
from alias_tui.model.layout import Layout
from alias_tui.storage.engine.way_tree import SKIPPED_FOLDERS
from alias_tui.storage.files.journal import FolderMove, Rewrite, path_after


def retargeted_links(
    layout: Layout, moves: Sequence[FolderMove], renames: Sequence[FolderMove], notes: list[str]
) -> list[Rewrite]:
    """Mend the symlinks among the ways and below the root.

    `renames` holds the moves, and also those that were already made by other means.
    """
    real_moves, real_renames = _with_real_roots(moves, layout), _with_real_roots(renames, layout)
    rewrites = []
    for link in _symlinks(layout, notes):
        written = os.readlink(link)  # noqa: PTH115 (Path would tidy the text.)
        folder = link.parent.resolve()
        destination = Path(os.path.normpath(folder / written))
        if not any(destination.is_relative_to(old) for old, _ in real_renames):
            # The link may reach the ways by another name, as through ~/.claude/hooks/ways.
            real = Path(os.path.realpath(destination.parent), destination.name)
            if any(real.is_relative_to(old) for old, _ in real_renames):
                destination = real
        is_dangling = not os.path.lexists(destination)
        new_destination = path_after(destination, real_renames if is_dangling else real_moves)
        new_folder = path_after(folder / link.name, real_moves).parent
        is_unaffected = new_folder == folder and new_destination == destination
        if is_unaffected or Path(os.path.normpath(new_folder / written)) == new_destination:
            continue
        if Path(written).is_absolute():
            retargeted = str(new_destination)
        else:
            retargeted = os.path.relpath(new_destination, new_folder)
        rewrites.append(Rewrite(link, written, retargeted, is_link=True))
    return rewrites


def _with_real_roots(moves: Sequence[FolderMove], layout: Layout) -> list[FolderMove]:
    def real(path: Path) -> Path:
        root = next(root for root in layout.ways if path.is_relative_to(root))
        return root.resolve() / path.relative_to(root)

    return [(real(old), real(new)) for old, new in moves]


def _symlinks(layout: Layout, notes: list[str]) -> Iterator[Path]:
    visited: set[str] = set()
    for root in (*layout.ways, layout.root):
        for top, subfolders, files in os.walk(root):
            real_top = os.path.realpath(top)
            if real_top in visited:
                subfolders.clear()
                continue
            visited.add(real_top)
            if len(visited) > limits.FOLDERS:
                notes.append(
                    f"Only the first {limits.FOLDERS:,} folders were searched for symlinks."
                )
                return
            paths = (Path(top, name) for name in sorted((*subfolders, *files)))
            yield from filter(Path.is_symlink, paths)
            subfolders[:] = sorted(set(subfolders) - SKIPPED_FOLDERS)

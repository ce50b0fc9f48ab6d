"""Choosing the files of a workspace from a starting folder and the command line."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from alias_tui.errors import FileError, UserError
from alias_tui.model import limits
from alias_tui.model.layout import Layout
from alias_tui.storage import places
from alias_tui.storage.engine.frontmatter import parse_frontmatter
from alias_tui.storage.engine.way_tree import SKIPPED_FOLDERS
from alias_tui.storage.files.reading import read_text
from alias_tui.text import listed

PROBES_NAME = "calibration_probes.jsonl"
PANEL_NAME = "fire-panel.json"
WORKSPACE, CHECKOUT, PROJECT, BARE = "workspace", "agent-ways checkout", "project", "bare folder"

# The first of these that exists below a folder makes that folder a root.
_WAYS_FOLDERS = {WORKSPACE: "ways", CHECKOUT: "hooks/ways", PROJECT: ".claude/ways"}
_CHECKOUT_PROBES = f"tools/ways-cli/src/cmd/{PROBES_NAME}"
_CHECKOUT_PANEL = f"tools/scripts/{PANEL_NAME}"

_Root = tuple[str, Path]  # A root is the name of a layout and its top folder.


def find_layout(
    start: Path,
    *,
    ways: Sequence[Path] = (),
    probes: Path | None = None,
    evidence: Sequence[Path] = (),
    panel: Path | None = None,
    corpus: Path | None = None,
    reviews: Path | None = None,
    installed: bool = False,
) -> Layout:
    """Find the workspace at, above or below `start`. The other arguments replace its files."""
    for folder in (start, *ways):
        if not folder.is_dir():
            raise FileError(folder, "no such folder")
    chosen = _enclosing_root(start)
    # An installed engine is often tried from a home folder, which is too much to search.
    may_search_below = not (ways or corpus) and (not installed or (start / ".git").exists())
    if chosen is None and may_search_below:
        chosen = _nested_root(start)
    # Beside an installed engine, a folder with no ways is a project that has none of its own yet.
    name, root = chosen or (PROJECT if installed else BARE, start)
    data_folder = root / ".claude" if name == PROJECT else root
    usual_probes = data_folder / "probes" / PROBES_NAME
    usual_panel = data_folder / "panel" / PANEL_NAME
    if name == CHECKOUT:
        usual_probes, usual_panel = root / _CHECKOUT_PROBES, root / _CHECKOUT_PANEL
    writable_roots = tuple(ways) or (root / _WAYS_FOLDERS.get(name, ""),)
    real_roots = [folder.resolve() for folder in writable_roots]
    lower_roots = places.engine_way_roots() if installed else ()
    private_name = hashlib.sha256(os.fsencode(real_roots[0])).hexdigest()[:16]
    return Layout(
        name="built corpus" if corpus else "chosen ways" if ways else name,
        root=root,
        project=root,
        ways=writable_roots,
        probes=probes or usual_probes,
        panel=panel or usual_panel,
        probes_folder=data_folder / "probes",
        private_reviews=places.private_dir() / private_name / "reviews.jsonl",
        shared_reviews=data_folder / "reviews" / "reviews.jsonl",
        reviews_override=reviews,
        chosen_evidence=tuple(evidence),
        corpus=corpus,
        installed=tuple(folder for folder in lower_roots if folder.resolve() not in real_roots),
        user_settings=places.engine_settings() if installed else None,
        generated_probes=root / "tests/probes" if name == CHECKOUT else None,
        has_project_probes=name == PROJECT and probes is None,
    )


def layouts_holding(files: Iterable[Path], bare_root: Path) -> list[Layout]:
    """List the layouts that have a way among these files. A way in none counts as `bare_root`'s."""
    roots = set()
    for file in filter(_has_alias, files):
        name, root = _enclosing_root(file.parent) or (BARE, bare_root)
        if file.is_relative_to(root / _WAYS_FOLDERS.get(name, "")):
            roots.add(root)
    return [find_layout(root) for root in sorted(roots)]


def _enclosing_root(start: Path) -> _Root | None:
    """Find the nearest root at or above `start`."""
    real_start = start.resolve()
    roots = list(_roots_above(real_start))
    if not roots:
        return None
    name, root = roots[0]
    ways = root / _WAYS_FOLDERS[name]
    # `hooks/`, `.claude/` and the folder above a way called "ways" only look like workspaces.
    for outer_name, outer_root in roots[1:]:
        outer_ways = outer_root / _WAYS_FOLDERS[outer_name]
        is_inside = ways.is_relative_to(outer_ways) and _is_established(outer_root)
        is_mere_part = root.name == ".claude" or not _is_established(root)
        if (ways == outer_ways or is_inside) and is_mere_part:
            name, root = outer_name, outer_root
    return name, start if root == real_start else root


def _roots_above(start: Path) -> Iterator[_Root]:
    """Look no higher than the repository, unless that is a submodule among another's ways."""
    has_left_submodule = False
    for folder in (start, *start.parents):
        name = _layout_of(folder)
        if name and (not has_left_submodule or start.is_relative_to(folder / _WAYS_FOLDERS[name])):
            yield name, folder
        if (folder / ".git").is_dir():
            return
        has_left_submodule = has_left_submodule or (folder / ".git").is_file()


def _layout_of(folder: Path) -> str | None:
    for name, ways in _WAYS_FOLDERS.items():
        if not os.path.isdir(folder / ways):
            continue
        if name == PROJECT or _has_probes_or_panel(folder) or not _is_one_way(folder / ways):
            return name
    return None


def _is_one_way(folder: Path) -> bool:
    """Say whether a folder that is called "ways" is itself a way, and not a root of ways."""
    has_subfolders = any(folder.glob("*/"))
    return any(map(_has_alias, folder.glob("ways.md" if has_subfolders else "*.md")))


def _nested_root(start: Path) -> _Root | None:
    """Find the one workspace below `start`, or give None if `start` is a bare folder of ways."""
    roots: list[_Root] = []
    other_files: list[Path] = []
    for count, (top, subfolders, files) in enumerate(os.walk(start)):
        if count > limits.FOLDERS:
            break  # Reading `start` as a bare folder will meet the same limit, and say so.
        folder = Path(top)
        name = _layout_of(folder)
        subfolders[:] = sorted(set(subfolders) - SKIPPED_FOLDERS)
        if name:
            roots.append((name, folder))
        elif folder != start:
            other_files += [folder / file for file in files if file.endswith(".md")]
        if name or "pyvenv.cfg" in files:  # A Python environment may hold our own sample.
            subfolders.clear()
    certain = [(name, root) for name, root in roots if name == PROJECT or _is_established(root)]
    # Among other ways, a folder that is called "ways" is only one more folder of ways.
    if roots and any(map(_has_alias, other_files)):
        roots = certain
    if len(roots) > 1:
        names = listed([root.relative_to(start) for _, root in roots], most=10)
        raise UserError(f"{start} holds several workspaces: {names}. Choose one with --root.")
    return roots[0] if roots else None


def _is_established(root: Path) -> bool:
    return _has_probes_or_panel(root) or (root / ".git").exists()


def _has_probes_or_panel(root: Path) -> bool:
    names = ("probes", "panel", _CHECKOUT_PROBES, _CHECKOUT_PANEL)
    return any((root / name).exists() for name in names)


def _has_alias(path: Path) -> bool:
    try:
        frontmatter = parse_frontmatter(read_text(path, limits.WAY_BYTES), path)
    except FileError:
        return False
    return frontmatter is not None and frontmatter.alias is not None

"""Finding transcripts under the paths that a user names, or where Claude Code keeps them."""

import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage.transcripts.rows import RowReader

SUBAGENTS = "subagents"
_SLUG_CHARACTERS = 200  # Claude Code cuts a longer slug here, and adds a hash.


def find_transcripts(
    paths: Sequence[Path], project: Path, *, all_projects: bool = False
) -> list[Path]:
    """List the transcripts at `paths`, or with no paths those of the project or of all projects."""
    if paths:
        files = [file for path in paths for file in _transcripts_under(path)]
    elif all_projects:
        files = [file for folder in _listing(_projects_folder()) for file in transcripts_in(folder)]
    else:
        files = _transcripts_of(project)
    first_spellings: dict[str, Path] = {}
    for file in files:
        first_spellings.setdefault(os.path.realpath(file), file)
    return list(first_spellings.values())


def transcripts_folder(project: Path) -> Path:
    """Give the folder in which Claude Code keeps the project's transcripts, if it has any."""
    slugs = [_slug(root) for root in _spellings(project)]
    for folder in _listing(_projects_folder()):
        if any(_is_named_for(folder, slug) for slug in slugs):
            return folder
    return _projects_folder() / slugs[0][:_SLUG_CHARACTERS]


def has_transcripts(project: Path) -> bool:
    """Say whether the project seems to have transcripts, without opening any of them."""
    roots = _spellings(project)
    slugs = [_slug(root) for root in roots]
    # The slugs of `app/src` and of a neighbour `app-old` both start with that of `app`, so only
    # the subfolders that exist are taken.
    children = (child for root in roots for child in _listing(root))
    subfolder_slugs = [_slug(child) for child in children if os.path.isdir(child)]
    for folder in _listing(_projects_folder()):
        is_for_project = any(_is_named_for(folder, slug) for slug in slugs)
        is_for_subfolder = any(_may_be_within(folder, slug) for slug in subfolder_slugs)
        if (is_for_project or is_for_subfolder) and transcripts_in(folder):
            return True
    return False


def transcripts_in(folder: Path) -> list[Path]:
    """List the transcripts that are directly in a folder, which need not exist."""
    return [path for path in _listing(folder) if _is_transcript_file(path)]


def _transcripts_under(path: Path) -> list[Path]:
    try:
        if not stat.S_ISDIR(path.stat().st_mode):
            return [path]
    except OSError as error:
        raise FileError(path, f"{error.strerror}. Name a transcript or a folder.") from error
    files: list[Path] = []
    # A folder that cannot be listed is passed on as if it were a file, so the reader reports it.
    walk = os.walk(path, onerror=lambda error: files.append(Path(str(error.filename))))
    for folder, subfolders, names in walk:
        if SUBAGENTS in subfolders:
            subfolders.remove(SUBAGENTS)
        files += filter(_is_transcript_file, [Path(folder, name) for name in names])
    return sorted(files)


def _transcripts_of(project: Path) -> list[Path]:
    """List the transcripts that were started in the project or below it."""
    roots = _spellings(project)
    slugs = [_slug(root) for root in roots]
    files = []
    for folder in _listing(_projects_folder()):
        if not any(_may_be_within(folder, slug) for slug in slugs):
            continue
        # Different folders can share a slug, so the name decides only if no row has a `cwd`.
        has_exact_name = _slug(folder.name) in slugs
        for file in transcripts_in(folder):
            start = _starting_folder(file)
            is_within = start is not None and any(start.is_relative_to(root) for root in roots)
            if is_within or (start is None and has_exact_name):
                files.append(file)
    return files


def _starting_folder(transcript: Path) -> Path | None:
    with suppress(OSError):
        for row in RowReader(transcript).rows():
            if row.cwd and isinstance(row.cwd, str):
                return Path(row.cwd)
    return None


def _projects_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"


def _spellings(project: Path) -> list[Path]:
    """Give the project's absolute path as it was written, and then with its links resolved."""
    return [Path(os.path.normpath(project.absolute())), Path(os.path.realpath(project))]


def _slug(path: Path | str) -> str:
    # Claude Code replaces UTF-16 units, so a character such as an emoji becomes two dashes.
    return re.sub("[^a-zA-Z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", str(path))


def _is_named_for(folder: Path, slug: str) -> bool:
    name = _slug(folder.name)
    is_cut = len(slug) > _SLUG_CHARACTERS
    return name.startswith(slug[:_SLUG_CHARACTERS]) if is_cut else name == slug


def _may_be_within(folder: Path, slug: str) -> bool:
    """Say whether a folder's name could be that of the slug's path, or of a path below it."""
    return f"{_slug(folder.name)}-".startswith(f"{slug}-"[:_SLUG_CHARACTERS])


def _is_transcript_file(path: Path) -> bool:
    """Leave out folders and pipes, but keep a broken link for the reader to report."""
    if path.suffix.lower() != ".jsonl":
        return False
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except OSError:
        return True


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []

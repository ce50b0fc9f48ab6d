"""Reading a workspace as it was at a git revision, leaving the work tree and index alone."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.files.layout import Layout
from alias_tui.files.workspace import Workspace, load_workspace

# A hook sets these for its own repository and index, relative to its own folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX")


def load_revision(layout: Layout, revision: str) -> Workspace:
    """The workspace at `revision`. Files outside the repository are read as they are now."""
    top = Path(os.fsdecode(_git(layout.ways[0], "rev-parse", "--show-toplevel").rstrip(b"\n")))
    try:
        found = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except UserError as error:
        raise UserError(f'"{revision}" is not a revision of the repository at {top}.') from error
    with tempfile.TemporaryDirectory(prefix="alias-tui-") as scratch:
        copy, index = Path(scratch).resolve() / "tree", Path(scratch) / "index"
        _git(top, "read-tree", "--no-sparse-checkout", found.decode().strip(), index=index)
        wanted = _wanted(_git(top, "ls-files", "-z", "--stage", index=index))
        flags = ("-z", "--stdin", f"--prefix={copy}/")
        _git(top, "checkout-index", *flags, index=index, given=wanted)

        def then(path: Path) -> Path:
            real = path.resolve()
            return copy / real.relative_to(top) if real.is_relative_to(top) else path

        return load_workspace(
            replace(
                layout,
                root=then(layout.root),
                ways=tuple(filter(Path.is_dir, map(then, layout.ways))),
                probes=then(layout.probes),
                panel=then(layout.panel),
                probes_folder=then(layout.probes_folder),
                chosen_evidence=tuple(map(then, layout.chosen_evidence)),
            )
        )


def _wanted(listing: bytes) -> bytes:
    """Ways, probes, panels and symlinks, from anywhere: a symlinked way may lie far off."""
    entries = (entry.partition(b"\t") for entry in listing.split(b"\0"))
    return b"".join(
        name + b"\0"
        for status, _, name in entries
        if status.startswith(b"120000") or name.endswith((b".md", b".jsonl", b".json"))
    )


def _git(folder: Path, *arguments: str, index: Path | None = None, given: bytes = b"") -> bytes:
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    command = ("git", "-c", "core.splitIndex=false", "-C", str(folder), *arguments)
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=environment)
    except OSError as error:
        raise UserError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        raise UserError(f"git, in {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout

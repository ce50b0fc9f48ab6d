"""Reading a workspace as it was at a git revision, leaving the work tree and index alone."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.storage.layout import Layout
from alias_tui.storage.workspace import Workspace, load_workspace

# A hook sets these for its own repository and index, relative to its own folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX")
_READ_SUFFIXES = (b".md", b".jsonl", b".json", b".tsv", b"ways.yaml")
_SYMLINK, _SUBMODULE = b"120000", b"160000"


def load_revision(layout: Layout, revision: str) -> Workspace:
    """The workspace at `revision`. Files outside the repository are read as they are now."""
    inside = layout.ways[0] if layout.ways[0].is_dir() else layout.root
    top = Path(os.fsdecode(_git(inside, "rev-parse", "--show-toplevel").rstrip(b"\n")))
    try:
        found = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except UserError as error:
        raise UserError(f'"{revision}" is not a revision of the repository at {top}.') from error
    with tempfile.TemporaryDirectory(prefix="alias-tui-") as scratch:
        copy, index = Path(scratch).resolve() / "tree", Path(scratch) / "index"

        def then(path: Path) -> Path:
            """Links above the repository are followed now, and those in it at the revision."""
            whole = path.absolute()
            for above in reversed((whole, *whole.parents)):
                below = whole.relative_to(above)
                if ".." not in below.parts and above.resolve().is_relative_to(top):
                    return copy / above.resolve().relative_to(top) / below
            return path

        _git(top, "read-tree", "--no-sparse-checkout", found.decode().strip(), index=index)
        listing = _git(top, "ls-files", "-z", "--stage", index=index).split(b"\0")[:-1]
        modes = {entry.partition(b"\t")[2]: entry[:6] for entry in listing}

        def check_out(names: list[bytes]) -> None:
            flags = ("-z", "--stdin", "--force", f"--prefix={copy}/")
            _git(top, "checkout-index", *flags, index=index, given=b"\0".join([*names, b""]))

        # From anywhere in the repository, because a symlinked way may lie far off.
        check_out(
            [n for n, mode in modes.items() if mode == _SYMLINK or n.endswith(_READ_SUFFIXES)]
        )
        links = [Path(os.fsdecode(name)) for name, mode in modes.items() if mode == _SYMLINK]
        for link in filter(lambda link: (copy / link).is_symlink(), links):
            target = then((top / link).parent / (copy / link).readlink())
            (copy / link).unlink()
            (copy / link).symlink_to(target)
        # Then the files that are read whatever they are called.
        named = map(then, (layout.probes, layout.panel, *layout.chosen_evidence))
        reals = {os.path.realpath(path) for path in (*named, *(copy / link for link in links))}
        names = (os.fsencode(os.path.relpath(real, copy)) for real in reals)
        check_out([name for name in names if modes.get(name) not in (None, _SYMLINK, _SUBMODULE)])
        return load_workspace(
            replace(
                layout,
                root=then(layout.root),
                ways=tuple(map(then, layout.ways)),
                probes=then(layout.probes),
                panel=then(layout.panel),
                probes_folder=then(layout.probes_folder),
                chosen_evidence=tuple(map(then, layout.chosen_evidence)),
                generated_probes=layout.generated_probes and then(layout.generated_probes),
            )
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

"""Reading a workspace as it was at a git revision, leaving the work tree and index alone."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.model.layout import Layout
from alias_tui.model.way import is_within
from alias_tui.model.workspace import Workspace
from alias_tui.storage.engine.eligibility import ineligible_ways
from alias_tui.storage.loading import load_workspace
from alias_tui.storage.locating import layouts_holding
from alias_tui.text import listed

# A hook sets these for its own repository and index, relative to its own folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX")
_READ_SUFFIXES = (".md", ".jsonl", ".json", ".tsv", "ways.yaml")
_SYMLINK_MODE, _SUBMODULE_MODE = "120000", "160000"


def load_revision(layout: Layout, revision: str) -> Workspace:
    """Read the workspace at a revision. Files outside the repository are read as they are now."""
    top = _repository_of(layout)
    try:
        tree = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    except UserError as error:
        raise UserError(f'"{revision}" is not a revision of the repository at {top}.') from error
    with tempfile.TemporaryDirectory(prefix="alias-tui-") as scratch:
        copy = _RevisionCopy(top, tree, Path(scratch).resolve())
        old_layout = replace(
            layout,
            root=copy.path_of(layout.root),
            ways=tuple(map(copy.path_of, layout.ways)),
            probes=copy.path_of(layout.probes),
            panel=copy.path_of(layout.panel),
            probes_folder=copy.path_of(layout.probes_folder),
            shared_reviews=copy.path_of(layout.shared_reviews),
            chosen_evidence=tuple(map(copy.path_of, layout.chosen_evidence)),
            generated_probes=layout.generated_probes and copy.path_of(layout.generated_probes),
        )
        needed = copy.check_out(_paths_read(old_layout))
        if not any(folder.is_dir() for folder in old_layout.ways):
            old_layout = _layout_before_moving(old_layout, copy, revision)
            needed |= copy.check_out(_paths_read(old_layout))
        for name in copy.missing_submodules():
            folder = copy.root / name
            if any(path.is_relative_to(folder) or folder.is_relative_to(path) for path in needed):
                raise UserError(
                    f"The submodule {name} cannot be read as it was at {revision}. Run "
                    "`git submodule update --init --recursive`, and `git fetch` inside it."
                )
        workspace = load_workspace(old_layout)
        # A way whose `when:` needs a file that has since been deleted could still fire then.
        ways = workspace.every_way.values()
        ineligible = ineligible_ways(ways, workspace.settings, layout.project, copy.has_or_had)
        return replace(workspace, ineligible=ineligible)


def _repository_of(layout: Layout) -> Path:
    """Find the repository of the ways, or its superproject if the root lies outside it."""
    inside = layout.ways[0] if layout.ways[0].is_dir() else layout.root
    top = Path(_git(inside, "rev-parse", "--show-toplevel"))
    while not layout.root.resolve().is_relative_to(top):
        superproject = _git(top, "rev-parse", "--show-superproject-working-tree")
        if not superproject:
            break
        top = Path(superproject)
    return top


def _layout_before_moving(layout: Layout, copy: "_RevisionCopy", revision: str) -> Layout:
    """Find where a revision kept the ways that are gone from there, since they may have moved.

    Compared with a revision that seems to have no ways, any change at all would pass the gate.
    """
    (copy.root / ".git").mkdir(parents=True, exist_ok=True)  # A search for a root ends at this.
    bare_root = layout.root if layout.root.is_dir() else copy.root
    candidates = layouts_holding(copy.removed_since(".md"), bare_root)
    if len(candidates) > 1:
        folders = listed([other.ways[0].relative_to(copy.root) for other in candidates], most=10)
        raise UserError(
            f"The ways were not in today's folder at {revision}, and may have been in any of "
            f"{folders}. Commit the move by itself, and compare with that commit."
        )
    if not candidates:
        return layout
    former = candidates[0]
    return replace(
        layout,
        root=former.root,
        ways=former.ways,
        probes=layout.probes if layout.probes.exists() else former.probes,
        panel=layout.panel if layout.panel.exists() else former.panel,
        probes_folder=former.probes_folder,
        shared_reviews=former.shared_reviews,
        generated_probes=former.generated_probes,
        has_project_probes=former.has_project_probes,
    )


def _paths_read(layout: Layout) -> list[Path]:
    files = (layout.probes, layout.panel, layout.settings, layout.shared_reviews)
    folders = (*layout.ways, layout.probes_folder, layout.generated_probes)
    return [path for path in (*files, *layout.chosen_evidence, *folders) if path]


class _RevisionCopy:
    """A scratch copy of one revision, with its submodules at their recorded commits."""

    def __init__(self, top: Path, tree: str, scratch: Path) -> None:
        self.root = scratch / "tree"
        self._top = top
        self._index = scratch / "index"
        self._object_folders: list[Path] = []  # These are the submodules' stores of objects.
        self._entries: dict[str, tuple[str, str]] = {}  # Each name has a mode and an object id.
        self._redirected: set[str] = set()  # These symlinks already lead into the copy.
        self._git("read-tree", "--no-sparse-checkout", tree)
        self._read_submodules()

    def path_of(self, path: Path) -> Path:
        """Follow the symlinks above the repository as they are now, and leave those inside it."""
        whole = path.absolute()
        for ancestor in reversed((whole, *whole.parents)):
            rest = whole.relative_to(ancestor)
            if ".." not in rest.parts and ancestor.resolve().is_relative_to(self._top):
                return self.root / ancestor.resolve().relative_to(self._top) / rest
        return path

    def has_or_had(self, path: Path) -> bool:
        """Say whether a path is in the revision, or exists now, as an untracked file may."""
        name = Path(os.path.relpath(os.path.realpath(path), self._top)).as_posix()
        return os.path.exists(path) or any(is_within(entry, name) for entry in self._entries)

    def removed_since(self, suffix: str) -> list[Path]:
        """List the copies of the revision's files with this suffix that no longer exist."""
        names = (name for name in self._entries if name.endswith(suffix))
        return [self.root / name for name in names if not os.path.lexists(self._top / name)]

    def missing_submodules(self) -> list[str]:
        return self._names_with(_SUBMODULE_MODE)

    def check_out(self, wanted: Iterable[Path]) -> set[Path]:
        """Write the files that may be read, and give the real paths that `wanted` leads to."""
        links = self._names_with(_SYMLINK_MODE)
        # Files are taken from anywhere in the repository, because a symlinked way may lie far off.
        self._write(
            [*links, *(name for name in self._entries if name.lower().endswith(_READ_SUFFIXES))]
        )
        for name in links:
            link = self.root / name
            if name not in self._redirected and link.is_symlink():
                self._redirected.add(name)
                destination = self.path_of((self._top / name).parent / link.readlink())
                link.unlink()
                link.symlink_to(destination)
        needed = {Path(os.path.realpath(path)) for path in wanted}
        unvisited = [self.root / name for name in links]
        while reached := [link for link in unvisited if any(map(link.is_relative_to, needed))]:
            needed |= {Path(os.path.realpath(link)) for link in reached}
            unvisited = [link for link in unvisited if link not in reached]
        # A file that is named or linked to is read whatever it is called.
        self._write(Path(os.path.relpath(path, self.root)).as_posix() for path in needed)
        return needed

    def _read_submodules(self) -> None:
        """Put each submodule's files in the index in its place, where its commit is at hand."""
        tried: set[str] = set()
        while True:
            for entry in self._git("ls-files", "-z", "--stage").split("\0")[:-1]:
                details, _, name = entry.partition("\t")
                mode, object_id, _ = details.split()
                self._entries[name] = mode, object_id
            untried = [name for name in self.missing_submodules() if name not in tried]
            if not untried:
                return
            tried.update(untried)
            for name in untried:
                self._read_submodule(name, commit=self._entries[name][1])

    def _read_submodule(self, name: str, commit: str) -> None:
        # git keeps the repository of a submodule even once its folder is emptied or removed.
        kept = self._top / _git(self._top, "rev-parse", "--git-path", f"modules/{name}")
        for repository in (self._top / name / ".git", kept):
            # Without a work tree of its own, git would look for the one that may be gone.
            inside = (f"--git-dir={repository}", f"--work-tree={self._top}")
            try:
                _git(self._top, *inside, "cat-file", "-e", commit)
            except UserError:
                continue
            objects = _git(self._top, *inside, "rev-parse", "--git-path", "objects")
            self._object_folders.append(self._top / objects)
            self._git("update-index", "--force-remove", "--", name)
            self._git("read-tree", "--no-sparse-checkout", f"--prefix={name}/", commit)
            del self._entries[name]
            return

    def _names_with(self, mode: str) -> list[str]:
        return [name for name, (entry_mode, _) in self._entries.items() if entry_mode == mode]

    def _write(self, names: Iterable[str]) -> None:
        files = [
            name
            for name in dict.fromkeys(names)
            if name in self._entries
            and self._entries[name][0] != _SUBMODULE_MODE
            and not os.path.lexists(self.root / name)
        ]
        flags = ("-z", "--stdin", "--force", f"--prefix={self.root}/")
        self._git("checkout-index", *flags, stdin="".join(f"{name}\0" for name in files))

    def _git(self, *arguments: str, stdin: str = "") -> str:
        variables = {"GIT_INDEX_FILE": str(self._index)}
        if self._object_folders:
            # Quotes keep a colon in a path from being read as a separator.
            quoted = (
                json.dumps(str(folder), ensure_ascii=False) for folder in self._object_folders
            )
            variables["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = os.pathsep.join(quoted)
        return _git(self._top, *arguments, stdin=stdin, variables=variables)


def _git(
    folder: Path, *arguments: str, stdin: str = "", variables: dict[str, str] | None = None
) -> str:
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    settings = ("-c", "core.splitIndex=false", "-c", "submodule.recurse=false")
    try:
        finished = subprocess.run(
            ("git", *settings, "-C", str(folder), *arguments),
            input=os.fsencode(stdin),
            capture_output=True,
            env=environment | (variables or {}),
        )
    except OSError as error:
        raise UserError(f"git cannot be run: {error.strerror}") from error
    if finished.returncode:
        raise UserError(f"git, in {folder}: {finished.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(finished.stdout).removesuffix("\n")

"""Choosing the files of a workspace from its root and the command line."""

from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage import places
from alias_tui.storage.problems import Problem

PROBES_NAME = "calibration_probes.jsonl"
PANEL_NAME = "fire-panel.json"
WORKSPACE, CHECKOUT, PROJECT, BARE = "workspace", "agent-ways checkout", "project", "bare folder"

# The first of these that exists below a folder makes it a root.
_WAYS_FOLDERS = {WORKSPACE: "ways", CHECKOUT: "hooks/ways", PROJECT: ".claude/ways"}


@dataclass(frozen=True)
class Layout:
    """Where each file is, or where it will be made when it is first written."""

    name: str
    root: Path
    project: Path  # What `when:` is held against. A revision's root is elsewhere, but not this.
    ways: tuple[Path, ...]
    probes: Path
    panel: Path
    probes_folder: Path
    chosen_evidence: tuple[Path, ...] = ()
    corpus: Path | None = None  # The engine's built corpus, read in place of the ways.
    installed: tuple[Path, ...] = ()  # The engine's lower roots, which are never written.
    user_settings: Path | None = None
    generated_probes: Path | None = None  # The folder of a checkout's probe tables.
    has_project_probes: bool = False  # The engine never fits those.

    @property
    def decisions(self) -> Path:
        return self.probes_folder / "decisions.json"

    @property
    def settings(self) -> Path:
        return self.root / ".claude" / "ways.yaml"

    @property
    def way_roots(self) -> list[Path]:
        return [root for root in (*self.ways, *self.installed) if root.is_dir()]

    @property
    def evidence_target(self) -> Path:
        """The file that takes labels kept out of the fit."""
        return next(iter(self.chosen_evidence), self.probes_folder / "evidence.jsonl")

    def evidence(self) -> list[Path]:
        found = self.chosen_evidence or [
            path for path in sorted(self.probes_folder.glob("*.jsonl")) if path.name != PROBES_NAME
        ]
        distinct = {path.resolve(): path for path in found}
        return [path for real, path in distinct.items() if real != self.probes.resolve()]

    def baseline(self, lane: str) -> Path:
        infix = "" if lane == "en" else f".{lane}"
        return self.panel.with_name(f"{self.panel.stem}{infix}.baseline.json")

    def read_only_because(self, path: Path) -> str | None:
        if self.corpus == path:
            return "a built corpus cannot be edited; open the ways themselves"
        if path.parent == self.generated_probes:
            return "is generated from the golden files, so it is never written"
        # By real paths, as a link among our own ways may lead there.
        if any(path.resolve().is_relative_to(root.resolve()) for root in self.installed):
            return "belongs to the installed engine, whose ways are read-only here"
        return None

    def check_writable(self, path: Path) -> None:
        if reason := self.read_only_because(path):
            raise FileError(path, reason)

    def describe(self, problem: Problem) -> str:
        return f"{self.short(problem.path)}:{problem.line}: {problem.message}"

    def short(self, path: Path) -> str:
        """`path` from the root, where it lies below it."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()


def find_layout(
    start: Path,
    ways: tuple[Path, ...] = (),
    probes: Path | None = None,
    evidence: tuple[Path, ...] = (),
    panel: Path | None = None,
    corpus: Path | None = None,
    *,
    installed: bool = False,
) -> Layout:
    for folder in (start, *ways):
        if not folder.is_dir():
            raise FileError(folder, "no such folder")
    # Beside an installed engine, a folder with no ways is a project that has none of its own yet.
    name, root = _enclosing_root(start) or (PROJECT if installed else BARE, start)
    home = root / ".claude" if name == PROJECT else root
    usual_probes, usual_panel = home / "probes" / PROBES_NAME, home / "panel" / PANEL_NAME
    if name == CHECKOUT:
        usual_probes = root / "tools/ways-cli/src/cmd" / PROBES_NAME
        usual_panel = root / "tools/scripts" / PANEL_NAME
    own = ways or (root / _WAYS_FOLDERS.get(name, ""),)
    lower = places.engine_way_roots() if installed else ()
    return Layout(
        name="built corpus" if corpus else "chosen ways" if ways else name,
        root=root,
        project=root,
        ways=own,
        probes=probes or usual_probes,
        panel=panel or usual_panel,
        probes_folder=home / "probes",
        chosen_evidence=evidence,
        corpus=corpus,
        installed=tuple(low for low in lower if low.resolve() not in map(Path.resolve, own)),
        user_settings=places.engine_settings() if installed else None,
        generated_probes=root / "tests/probes" if name == CHECKOUT else None,
        has_project_probes=name == PROJECT and probes is None,
    )


def _enclosing_root(start: Path) -> tuple[str, Path] | None:
    """The nearest root at or above `start`, looking no higher than its repository."""
    found: list[tuple[str, Path]] = []
    real = start.resolve()
    for folder in (real, *real.parents):
        names = (name for name, ways in _WAYS_FOLDERS.items() if (folder / ways).is_dir())
        if name := next(names, None):
            found.append((name, folder))
        if (folder / ".git").exists():
            break
    if not found:
        return None
    name, root = found[0]
    ways = root / _WAYS_FOLDERS[name]
    # `hooks/`, `.claude/`, and a way that is itself called "ways", only look like workspaces.
    for outer_name, outer in found[1:]:
        outer_ways = outer / _WAYS_FOLDERS[outer_name]
        is_part = ways == outer_ways or (ways.is_relative_to(outer_ways) and _has_data(outer))
        if is_part and (root.name == ".claude" or not _has_data(root)):
            name, root = outer_name, outer
    return name, start if root == real else root


def _has_data(root: Path) -> bool:
    return any((root / name).exists() for name in ("probes", "panel", ".git"))

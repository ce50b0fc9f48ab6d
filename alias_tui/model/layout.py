"""A layout says where each file of a workspace is, or where it will be made when first written."""

from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.model.probe import is_table
from alias_tui.model.problem import Problem


@dataclass(frozen=True)
class Layout:
    name: str
    root: Path
    # A way's `when:` is held against this folder. It stays the same for a git revision, whose
    # root is a scratch copy.
    project: Path
    ways: tuple[Path, ...]
    probes: Path
    panel: Path
    probes_folder: Path
    private_reviews: Path  # This file is outside the repository, and only its owner can read it.
    shared_reviews: Path
    reviews_override: Path | None = None  # `--reviews` names a file to use in place of those two.
    chosen_evidence: tuple[Path, ...] = ()
    corpus: Path | None = None  # The engine's built corpus is read in place of the ways.
    installed: tuple[Path, ...] = ()  # The engine's lower roots of ways are never written.
    user_settings: Path | None = None  # This is set exactly when `--installed` was given.
    generated_probes: Path | None = None  # A checkout keeps its probe tables in this folder.
    has_project_probes: bool = False  # The engine never fits a project's own probes.

    @property
    def with_installed(self) -> bool:
        return self.user_settings is not None

    @property
    def decisions(self) -> Path:
        return self.probes_folder / "decisions.json"

    @property
    def settings(self) -> Path:
        return self.root / ".claude" / "ways.yaml"

    @property
    def evidence_target(self) -> Path:
        """The file that takes the labels which are kept out of the fit."""
        writable = (path for path in self.chosen_evidence if not is_table(path))
        return next(writable, self.probes_folder / "evidence.jsonl")

    def baseline(self, language_lane: str) -> Path:
        infix = "" if language_lane == "en" else f".{language_lane}"
        return self.panel.with_name(f"{self.panel.stem}{infix}.baseline.json")

    def read_only_because(self, path: Path) -> str | None:
        """Give the reason why a file is never written, as a clause that follows its name."""
        if self.corpus == path:
            return "is a built corpus, which cannot be edited; open the ways themselves"
        if path.parent == self.generated_probes:
            return "is generated from the golden files, so it is never written"
        if is_table(path):
            return "is a table of probes, which is read but never written"
        # Real paths are compared, because a link among the project's own ways may lead there.
        if any(path.resolve().is_relative_to(root.resolve()) for root in self.installed):
            return "belongs to the installed engine, whose ways are read-only here"
        return None

    def check_writable(self, path: Path) -> None:
        reason = self.read_only_because(path)
        if reason:
            raise FileError(path, reason)

    def describe(self, problem: Problem) -> str:
        return f"{self.short(problem.path)}:{problem.line}: {problem.message}"

    def short(self, path: Path) -> str:
        """Give a path relative to the root, if it lies below the root."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

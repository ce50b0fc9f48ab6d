"""Choosing the files of a workspace from its root and the command line."""

from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.files.problems import Problem

PROBES_NAME = "calibration_probes.jsonl"
PANEL_NAME = "fire-panel.json"

# Name, ways folder, folder of `probes/` and `panel/`. The first whose ways folder exists is chosen.
_LAYOUTS = (
    ("workspace", "ways", ""),
    ("agent-ways checkout", "hooks/ways", ""),
    ("project", ".claude/ways", ".claude"),
    ("bare folder", "", ""),
)


@dataclass(frozen=True)
class Layout:
    """Where each file is, or where it will be made when it is first written."""

    name: str
    root: Path
    ways: tuple[Path, ...]
    probes: Path
    panel: Path
    probes_folder: Path
    chosen_evidence: tuple[Path, ...] = ()
    corpus: Path | None = None  # The engine's built corpus, read in place of the ways.

    @property
    def decisions(self) -> Path:
        return self.probes_folder / "decisions.json"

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

    def describe(self, problem: Problem) -> str:
        return f"{self.short(problem.path)}:{problem.line}: {problem.message}"

    def short(self, path: Path) -> str:
        """`path` from the root, where it lies below it."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()


def find_layout(
    root: Path,
    ways: tuple[Path, ...] = (),
    probes: Path | None = None,
    evidence: tuple[Path, ...] = (),
    panel: Path | None = None,
    corpus: Path | None = None,
) -> Layout:
    for folder in (root, *ways):
        if not folder.is_dir():
            raise FileError(folder, "no such folder")
    name, ways_folder, home = next(row for row in _LAYOUTS if (root / row[1]).is_dir())
    usual_probes = root / home / "probes" / PROBES_NAME
    usual_panel = root / home / "panel" / PANEL_NAME
    if name == "agent-ways checkout":
        usual_probes = root / "tools/ways-cli/src/cmd" / PROBES_NAME
        usual_panel = root / "tools/scripts" / PANEL_NAME
    return Layout(
        name="built corpus" if corpus else "chosen ways" if ways else name,
        root=root,
        ways=ways or (root / ways_folder,),
        probes=probes or usual_probes,
        panel=panel or usual_panel,
        probes_folder=root / home / "probes",
        chosen_evidence=evidence,
        corpus=corpus,
    )

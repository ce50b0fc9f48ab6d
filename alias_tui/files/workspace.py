"""Everything that was read from a workspace, as one immutable value."""

import difflib
import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError, LimitError, UserError
from alias_tui.files import limits
from alias_tui.files.decisions import Decision, read_decisions
from alias_tui.files.engine import read_corpus
from alias_tui.files.layout import Layout
from alias_tui.files.panel import Panel, read_panel
from alias_tui.files.probes import Probe, probe_problems, read_probes
from alias_tui.files.problems import Problem
from alias_tui.files.ways import Way, load_ways
from alias_tui.text import counted


@dataclass(frozen=True)
class Workspace:
    layout: Layout
    ways: dict[str, Way]
    probes: tuple[Probe, ...]  # Of known ways only. Where two disagree, the later one counts.
    panel: Panel
    decisions: tuple[Decision, ...]
    problems: tuple[Problem, ...]
    folders: tuple[Path, ...]
    prompt_order: tuple[str, ...] = ()  # Set to line the prompts up with another workspace's.

    @functools.cached_property
    def labels(self) -> dict[tuple[str, str], Probe]:
        """The probe that counts for each (prompt, way)."""
        return {(probe.prompt, probe.way): probe for probe in self.probes}

    @functools.cached_property
    def prompts(self) -> tuple[str, ...]:
        if self.prompt_order:
            return self.prompt_order
        in_panel = (prompt for bucket in self.panel.buckets.values() for prompt in bucket)
        return tuple(dict.fromkeys((*in_panel, *(probe.prompt for probe in self.probes))))

    def way(self, name: str) -> Way:
        """The way with this id, or the only one whose id ends so."""
        name = name.strip("/")
        if name in self.ways:
            return self.ways[name]
        endings = [way for way in self.ways if way.endswith("/" + name)]
        if len(endings) == 1:
            return self.ways[endings[0]]
        for problem in self.problems:
            if problem.way == name and problem.kind in ("broken", "unscored"):
                raise UserError(f"{name} is {problem.kind}: {problem}")
        near = endings or difflib.get_close_matches(name, self.ways)
        hint = f"Did you mean {' or '.join(near)}?" if near else "`alias-tui list` shows the ids."
        raise UserError(f'No way is called "{name}". {hint}')

    def sources(self) -> list[tuple[str, str]]:
        """Which files were chosen, or how to add those that are missing."""
        layout = self.layout
        fitted = sum(probe.fitted for probe in self.probes)
        folders = ", ".join(map(layout.short, [layout.corpus] if layout.corpus else layout.ways))
        probes, panel = layout.short(layout.probes), layout.short(layout.panel)
        evidence = dict.fromkeys(layout.short(p.path) for p in self.probes if not p.fitted)
        named = ", ".join(evidence) if len(evidence) < 3 else counted(len(evidence), "file")
        return [
            ("ways", f"{len(self.ways):,} in {folders} ({layout.name})"),
            ("probes", f"{fitted:,} in {probes}" if fitted else f"none yet; labels go to {probes}"),
            ("evidence", f"{len(self.probes) - fitted:,} in {named}" if evidence else "none"),
            ("panel", panel if self.panel.buckets else f"none yet; it would be {panel}"),
        ]


def load_workspace(layout: Layout) -> Workspace:
    """Read every file. A fault in one becomes a problem, and the others still load."""
    found = read_corpus(layout.corpus) if layout.corpus else load_ways(layout.ways)
    problems = found.problems

    @contextmanager
    def reading() -> Iterator[None]:
        try:
            yield
        except FileError as error:
            problems.append(Problem.of(error, "unreadable"))

    probes: list[Probe] = []
    # Calibration probes come last, so that they win a contradiction.
    for path in (*found.golden, *layout.evidence(), layout.probes):
        if path.exists() or path.is_symlink():
            with reading():
                fitted, golden_of = path == layout.probes, found.golden.get(path)
                rows, faults = read_probes(path, fitted=fitted, golden_of=golden_of)
                probes += rows
                problems += faults
    problems += probe_problems(probes, found.ways)
    panel = Panel()
    decisions: tuple[Decision, ...] = ()
    with reading():
        if layout.panel.exists() or layout.panel.is_symlink():
            panel = read_panel(layout.panel)
    with reading():
        decisions = read_decisions(layout.decisions)
    known = tuple(probe for probe in probes if probe.way in found.ways)
    workspace = Workspace(
        layout, found.ways, known, panel, decisions, tuple(problems), tuple(found.folders)
    )
    check_size(len(workspace.ways), len(workspace.prompts))
    return workspace


def check_size(ways: int, prompts: int) -> None:
    if prompts > limits.PROMPTS:
        raise LimitError(f"{prompts:,} prompts are more than the limit of {limits.PROMPTS:,}.")
    if ways * prompts > limits.WAYS_TIMES_PROMPTS:
        raise LimitError(
            f"{ways:,} ways × {prompts:,} prompts is past the limit of "
            f"{limits.WAYS_TIMES_PROMPTS:,} pairs."
        )

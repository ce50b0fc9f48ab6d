"""Everything that was read from a workspace, as one immutable value."""

import difflib
import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from alias_tui.errors import FileError, LimitError, UserError
from alias_tui.storage import limits
from alias_tui.storage.alias import Alias
from alias_tui.storage.decisions import Decision, read_decisions
from alias_tui.storage.eligibility import ineligible_ways
from alias_tui.storage.engine import read_corpus
from alias_tui.storage.layout import Layout
from alias_tui.storage.orphans import Orphans, find_orphans
from alias_tui.storage.panel import Panel, read_panel
from alias_tui.storage.probes import (
    Probe,
    ProbeRows,
    conflicts,
    read_golden,
    read_probe_table,
    read_probes,
)
from alias_tui.storage.problems import Problem
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.settings import Settings, read_settings
from alias_tui.storage.ways import Triggers, Way, WaySet, load_ways
from alias_tui.text import counted

GOLDEN_NONE = "golden-none.jsonl"


@dataclass(frozen=True)
class Workspace:
    layout: Layout
    ways: dict[str, Way]
    unscored: dict[str, Triggers]  # The ways that only a pattern can fire.
    ineligible: dict[str, str]  # Why today's engine never fires each of these on a prompt.
    settings: Settings
    probes: tuple[Probe, ...]  # Of known ways only. Where two disagree, the later one counts.
    orphans: tuple[Orphans, ...]
    silent: tuple[Prompt, ...]  # Golden prompts that must fire nothing.
    panel: Panel
    decisions: tuple[Decision, ...]
    problems: tuple[Problem, ...]
    folders: tuple[Path, ...]

    @functools.cached_property
    def labels(self) -> dict[tuple[Prompt, str], Probe]:
        """The probe that counts for each (prompt, way)."""
        return {(probe.prompt, probe.way): probe for probe in self.probes}

    @functools.cached_property
    def prompts(self) -> tuple[Prompt, ...]:
        """The panel's first."""
        labelled = (probe.prompt for probe in self.probes)
        return tuple(dict.fromkeys((*self.panel.prompts, *self.silent, *labelled)))

    def spelling_of(self, prompt: Prompt) -> Prompt:
        """`prompt` as the workspace has it, if it has one that differs only in case or spacing."""
        return self._spellings.get(prompt.folded, prompt)

    @functools.cached_property
    def _spellings(self) -> dict[tuple[str, str], Prompt]:
        return {prompt.folded: prompt for prompt in reversed(self.prompts)}

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        edited = {way: replace(self.ways[way], alias=alias) for way, alias in aliases.items()}
        return replace(self, ways=self.ways | edited)

    def for_the_fit(self, *, with_panel: bool = False) -> Self:
        """For those who count no misses or bleed, and so need not have the evidence embedded."""
        probes = tuple(probe for probe in self.probes if probe.fitted)
        return replace(self, probes=probes, silent=(), panel=self.panel if with_panel else Panel())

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
        roots = [layout.corpus] if layout.corpus else layout.way_roots
        folders = ", ".join(map(layout.short, roots))
        probes, panel = layout.short(layout.probes), layout.short(layout.panel)
        paths = dict.fromkeys(probe.path for probe in self.probes if not probe.fitted)
        named = (
            ", ".join(map(layout.short, paths)) if len(paths) < 3 else counted(len(paths), "file")
        )
        found = [
            ("ways", f"{len(self.ways):,} in {folders} ({layout.name})"),
            ("probes", f"{fitted:,} in {probes}" if fitted else f"none yet; labels go to {probes}"),
            ("evidence", f"{len(self.probes) - fitted:,} in {named}" if paths else "none"),
            ("panel", panel if self.panel.buckets else f"none yet; it would be {panel}"),
        ]
        settings = [
            path for path in (layout.user_settings, layout.settings) if path and path.exists()
        ]
        return [*found, ("settings", ", ".join(map(layout.short, settings)))] if settings else found


def load_workspace(layout: Layout) -> Workspace:
    """Read every file. A fault in one becomes a problem, and the others still load."""
    found = read_corpus(layout.corpus) if layout.corpus else load_ways(layout.way_roots)
    problems = found.problems
    rows = _read_all_probes(layout, found)
    problems += rows.problems
    panel = Panel()
    decisions: tuple[Decision, ...] = ()
    with _reading(problems):
        if _is_there(layout.panel):
            panel = read_panel(layout.panel)
    with _reading(problems):
        decisions = read_decisions(layout.decisions)
    settings, faults = read_settings(layout.user_settings, layout.settings)
    spellings = {prompt.folded: prompt for prompt in reversed(panel.prompts)}
    silent = tuple(spellings.setdefault(prompt.folded, prompt) for prompt in rows.silent)
    probes = [_respelt(probe, spellings) for probe in rows.probes]
    orphans = find_orphans(probes, found.ways, problems)
    problems += [*faults, *conflicts(probes), *(p for its in orphans for p in its.problems())]
    workspace = Workspace(
        layout=layout,
        ways=found.ways,
        unscored=found.unscored,
        ineligible=ineligible_ways(found, settings, layout.project),
        settings=settings,
        probes=tuple(probe for probe in probes if probe.way in found.ways),
        orphans=orphans,
        silent=silent,
        panel=panel,
        decisions=decisions,
        problems=tuple(problems),
        folders=tuple(found.folders),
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


def _read_all_probes(layout: Layout, ways: WaySet) -> ProbeRows:
    tables = sorted(layout.generated_probes.glob("*.tsv")) if layout.generated_probes else []
    golden = {root / GOLDEN_NONE: None for root in layout.way_roots} | ways.golden
    # Calibration probes come last, so that they win a contradiction.
    readers = (
        *(functools.partial(read_probe_table, path) for path in tables),
        *(functools.partial(read_golden, path, way) for path, way in golden.items()),
        *(functools.partial(read_probes, path) for path in layout.evidence()),
        functools.partial(read_probes, layout.probes, fitted=True),
    )
    found = ProbeRows()
    for read in readers:
        with _reading(found.problems):
            rows = read() if _is_there(read.args[0]) else ProbeRows()
            found.probes += rows.probes
            found.silent += rows.silent
            found.problems += rows.problems
    return found


def _respelt(probe: Probe, spellings: dict[tuple[str, str], Prompt]) -> Probe:
    first = spellings.setdefault(probe.prompt.folded, probe.prompt)
    return probe if first == probe.prompt else replace(probe, prompt=first)


def _is_there(path: Path) -> bool:
    return path.exists() or path.is_symlink()  # A link that leads nowhere is worth a message.


@contextmanager
def _reading(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        problems.append(Problem.of(error, "unreadable"))

"""Changes to the set of ways, applied to a workspace in memory. `plans.py` puts them on disk."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from alias_tui.errors import UserError
from alias_tui.storage.alias import Alias
from alias_tui.storage.decisions import with_ids
from alias_tui.storage.eligibility import ineligible_ways
from alias_tui.storage.orphans import find_orphans
from alias_tui.storage.probes import Probe
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.saving import files_below
from alias_tui.storage.splice import new_way_text
from alias_tui.storage.walk import left_out_because
from alias_tui.storage.way_ids import check_id, file_for
from alias_tui.storage.ways import Way, WaySet, is_within, parse_way
from alias_tui.storage.workspace import Workspace
from alias_tui.text import counted


@dataclass(frozen=True)
class NewWay:
    kind: ClassVar[str] = "new"
    way: str
    alias: Alias
    body: str = ""

    def __str__(self) -> str:
        return f"new way {self.way}"

    def applied(self, workspace: Workspace) -> Workspace:
        root = workspace.layout.ways[0]
        check_id(self.way, root)
        path = file_for(self.way, root)
        is_there = os.path.lexists(path) and not _has_left(path, workspace)
        if self.way in _all_ids(workspace) or is_there:
            raise UserError(f"{self.way} exists already.")
        if not self.alias.description.strip():
            raise UserError("A way needs a description, or the engine does not score it.")
        title = self.way.rpartition("/")[2].replace("-", " ").capitalize()
        body = self.body or f"# {title}\n\n<!-- The guidance that is injected goes here. -->"
        way, _ = parse_way(self.way, path, new_way_text(self.alias, body))
        assert isinstance(way, Way)
        return _rebuilt(workspace, {**workspace.ways, self.way: way}, _every_probe(workspace))


@dataclass(frozen=True)
class MoveWay:
    """Moves a folder of ways. If it was moved by other means, only what refers to it follows."""

    kind: ClassVar[str] = "move"
    old: str
    new: str

    def __str__(self) -> str:
        return f"move {self.old} to {self.new}"

    def renamed(self, way: str) -> str:
        return self.new + way.removeprefix(self.old) if is_within(way, self.old) else way

    def moves_folder(self, workspace: Workspace) -> bool:
        return any(is_within(way, self.old) for way in _all_ids(workspace))

    def applied(self, workspace: Workspace) -> Workspace:
        if self.moves_folder(workspace):
            self._check_folders(workspace)
        elif not any(is_within(orphans.way, self.old) for orphans in workspace.orphans):
            raise UserError(f'No way or probe is called "{self.old}".')
        elif not any(is_within(way, self.new) for way in workspace.ways):
            raise UserError(
                f"{self.old} is gone, and there is no {self.new} to give its probes to."
            )
        ways = {self.renamed(way.id): self._moved(way) for way in workspace.ways.values()}
        probes = [
            replace(probe, way=self.renamed(probe.way))
            if is_within(probe.way, self.old) and not _is_read_only(probe, workspace)
            else probe
            for probe in _every_probe(workspace)
        ]
        renamed = replace(
            workspace,
            unscored={self.renamed(way): its for way, its in workspace.unscored.items()},
            decisions=tuple(with_ids(its, self.renamed) for its in workspace.decisions),
            problems=tuple(
                replace(p, way=p.way and self.renamed(p.way)) for p in workspace.problems
            ),
        )
        return _rebuilt(renamed, ways, probes)

    def _moved(self, way: Way) -> Way:
        """Its path stays the one on disk."""
        if (new := self.renamed(way.id)) == way.id:
            return way
        left_out = left_out_because(f"{new}/{way.path.name}")
        triggers, twins = (
            replace(way.triggers, left_out_because=left_out),
            map(self._moved, way.twins),
        )
        return replace(way, id=new, triggers=triggers, twins=tuple(twins))

    def _check_folders(self, workspace: Workspace) -> None:
        layout = workspace.layout
        if is_within(self.new, self.old):
            raise UserError(f"{self.old} cannot move into itself.")
        for root in layout.installed:
            if (root / self.old).exists():
                layout.check_writable(root / self.old)
        for root in layout.ways:
            check_id(self.new, root)
            layout.check_writable((root / self.old).parent)
            target = root / self.new
            is_taken = any(is_within(way, self.new) for way in _all_ids(workspace))
            if is_taken or (os.path.lexists(target) and not _has_left(target, workspace)):
                raise UserError(f"{self.new} exists already.")
            for link in filter(Path.is_symlink, files_below(root / self.old)):
                self._check_link(link, root)

    def _check_link(self, link: Path, root: Path) -> None:
        old, new = root / self.old, root / self.new
        was = Path(os.path.normpath(link.parent / link.readlink()))
        will_be = os.path.normpath((new / link.relative_to(old)).parent / link.readlink())
        if Path(will_be) != (new / was.relative_to(old) if was.is_relative_to(old) else was):
            raise UserError(f"The symlink {link} would lead elsewhere after the move.")


@dataclass(frozen=True)
class Reassign:
    """Makes intents of one way the intents of another."""

    kind: ClassVar[str] = "reassign"
    source: str
    target: str
    prompts: tuple[Prompt, ...]

    def __str__(self) -> str:
        return (
            f"reassign {counted(len(self.prompts), 'intent')} from {self.source} to {self.target}"
        )

    def applied(self, workspace: Workspace) -> Workspace:
        if workspace.way(self.source) is workspace.way(self.target):
            raise UserError(f"The intents are those of {self.target} already.")
        chosen = {workspace.spelling_of(prompt) for prompt in self.prompts}
        for prompt in chosen:
            probe = workspace.labels.get((prompt, self.source))
            if probe is None or not probe.label:
                raise UserError(f'"{prompt}" is not an intent of {self.source}.')
            workspace.layout.check_writable(probe.path)
        probes = []
        for probe in _every_probe(workspace):
            if probe.prompt not in chosen or _is_read_only(probe, workspace):
                probes.append(probe)
            elif (probe.way, probe.label) == (self.source, 1):
                probes.append(replace(probe, way=self.target))
            elif (probe.way, probe.label) != (self.target, 0):  # Which would now contradict.
                probes.append(probe)
        return _rebuilt(workspace, workspace.ways, probes)


Operation = NewWay | MoveWay | Reassign


def _all_ids(workspace: Workspace) -> set[str]:
    """Of scored, unscored and broken ways."""
    return {*workspace.ways, *(problem.way for problem in workspace.problems if problem.way)}


def _has_left(path: Path, workspace: Workspace) -> bool:
    """Whether an earlier operation has moved the way whose file or folder this is."""
    root = workspace.layout.ways[0]
    there = (way for way in workspace.ways.values() if path in (way.path, way.path.parent))
    return any(way.path.parent != root / way.id for way in there)


def _is_read_only(probe: Probe, workspace: Workspace) -> bool:
    return workspace.layout.read_only_because(probe.path) is not None


def _every_probe(workspace: Workspace) -> list[Probe]:
    """In the order in which they are read, where the later of two decides."""
    orphaned = [probe for orphans in workspace.orphans for probe in orphans.probes]
    return sorted((*orphaned, *workspace.probes), key=lambda probe: probe.fitted)


def _rebuilt(workspace: Workspace, ways: dict[str, Way], probes: list[Probe]) -> Workspace:
    found = WaySet(dict(sorted(ways.items())), workspace.unscored)
    return replace(
        workspace,
        ways=found.ways,
        ineligible=ineligible_ways(found, workspace.settings, workspace.layout.project),
        probes=tuple(probe for probe in probes if probe.way in ways),
        orphans=find_orphans(probes, ways, workspace.problems),
    )

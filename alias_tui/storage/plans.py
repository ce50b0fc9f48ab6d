"""From operations and edited aliases to the changes of files that a save makes."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from alias_tui.storage.alias import Alias
from alias_tui.storage.baseline import baseline_text, read_baseline
from alias_tui.storage.decisions import decisions_text, parse_decisions, with_ids
from alias_tui.storage.operations import MoveWay, NewWay, Operation, Reassign
from alias_tui.storage.probe_file import ProbeFile
from alias_tui.storage.probes import GOLDEN_KINDS, golden_kinds, meant_label
from alias_tui.storage.reading import read_text
from alias_tui.storage.saving import Rewrite, SavePlan, rewrite
from alias_tui.storage.walk import GOLDEN_SUFFIX
from alias_tui.storage.workspace import Workspace

_LANES = ("en", "multi")


def new_id(operations: Sequence[Operation], way: str) -> str:
    moves = (operation for operation in operations if isinstance(operation, MoveWay))
    return functools.reduce(lambda name, move: move.renamed(name), moves, way)


def plan_save(
    workspace: Workspace, aliases: Mapping[str, Alias], operations: Sequence[Operation] = ()
) -> SavePlan:
    """`aliases` go by the ids that the ways have after the operations."""
    layout, staged, rows = workspace.layout, workspace, _Rows(workspace)
    moves: list[tuple[Path, Path]] = []
    for operation in operations:
        after = operation.applied(staged)
        if isinstance(operation, MoveWay):
            for root in layout.ways if operation.moves_folder(staged) else ():
                if _is_on_disk(root / operation.old, moves):
                    moves.append((root / operation.old, root / operation.new))
            rows.rename(operation)
        elif isinstance(operation, Reassign):
            rows.reassign(operation, staged)
        staged = after
    made = {
        new_id(operations[at:], operation.way)
        for at, operation in enumerate(operations)
        if isinstance(operation, NewWay)
    }
    rewrites = []
    for way in map(staged.ways.__getitem__, sorted({*aliases, *made})):
        layout.check_writable(way.path)
        change = rewrite(way, aliases.get(way.id, way.alias))
        path = layout.ways[0] / way.id / way.path.name
        rewrites.append(Rewrite(path, None, change.after) if way.id in made else change)
    rewrites += rows.rewrites()
    if any(isinstance(operation, MoveWay) for operation in operations):
        rewrites += _own_files(workspace, operations)
    return SavePlan(layout, rewrites, moves)


def linter_warnings(plan: SavePlan) -> Iterator[str]:
    """Of golden files that the save leaves without a kind of row that the engine's linter wants."""
    for change in (its for its in plan.rewrites if its.path.name.endswith(GOLDEN_SUFFIX)):
        had = GOLDEN_KINDS if change.before is None else golden_kinds(change.before, change.path)
        for kind in (kind for kind in had if kind not in golden_kinds(change.after, change.path)):
            name = plan.layout.short(change.path)
            yield f'{name} will have no "{kind}" row, which the engine\'s linter wants.'


def _is_on_disk(folder: Path, earlier: Sequence[tuple[Path, Path]]) -> bool:
    """After the earlier moves. A way that is new in the draft has no folder yet."""
    for old, new in reversed(earlier):
        if new.is_relative_to(folder):
            return True
        if folder.is_relative_to(new):
            folder = old / folder.relative_to(new)
        elif folder.is_relative_to(old):
            return False
    return folder.is_dir()


class _Rows:
    """The probe and golden files, read only if an operation needs them."""

    def __init__(self, workspace: Workspace) -> None:
        self._layout = workspace.layout
        self._golden: dict[str, list[ProbeFile]] = {}  # By way: one for each of its files.
        self._is_used = False

    @functools.cached_property
    def _files(self) -> list[ProbeFile]:
        self._is_used = True
        return [ProbeFile(path) for path in (*self._layout.evidence(), self._layout.probes)]

    def rename(self, move: MoveWay) -> None:
        self._golden = {move.renamed(way): files for way, files in self._golden.items()}
        for file in self._files:
            for index, row in file.rows():
                if isinstance(way := row.get("way"), str) and move.renamed(way) != way:
                    file.set_way(index, move.renamed(way))

    def reassign(self, operation: Reassign, workspace: Workspace) -> None:
        golden = self._golden_files(operation.source, workspace)
        sources = [file for file in golden if not self._layout.read_only_because(file.path)]
        for prompt in operation.prompts:
            for file in self._files:
                for index, row in file.find(prompt, operation.target).items():
                    if meant_label(row.get("label")) == 0:
                        file.take(index)
                for index, row in file.find(prompt, operation.source).items():
                    if meant_label(row.get("label")) == 1:
                        file.set_way(index, operation.target)
            for source in sources:
                for index, row in source.find(prompt, operation.source).items():
                    target = self._golden_files(operation.target, workspace)[0]
                    self._layout.check_writable(target.path)
                    source.take(index)
                    if not target.find(prompt, operation.target):
                        target.put(row)

    def rewrites(self) -> Iterator[Rewrite]:
        for file in self._files if self._is_used else ():
            if file.changed:
                yield Rewrite(file.path, file.read, file.text)
        for way, files in self._golden.items():
            for file in (file for file in files if file.changed):
                root = next(root for root in self._layout.ways if file.path.is_relative_to(root))
                path = root / way / file.path.name if file.read is None else file.path
                yield Rewrite(path, file.read, file.text)

    def _golden_files(self, way: str, workspace: Workspace) -> list[ProbeFile]:
        if way not in self._golden:
            paths = (file.path.with_suffix(GOLDEN_SUFFIX) for file in workspace.ways[way].files)
            self._golden[way] = list(map(ProbeFile, paths))
        return self._golden[way]


def _own_files(workspace: Workspace, operations: Sequence[Operation]) -> Iterator[Rewrite]:
    """The decisions and the baselines, with the new ids."""
    renamed, layout = functools.partial(new_id, operations), workspace.layout
    if layout.decisions.exists():
        old = parse_decisions(text := read_text(layout.decisions), layout.decisions)
        if (new := [with_ids(decision, renamed) for decision in old]) != old:
            yield Rewrite(layout.decisions, text, decisions_text(new, text))
    for path in filter(Path.exists, map(layout.baseline, _LANES)):
        baseline, text = read_baseline(path), read_text(path)
        if (followed := baseline.with_ids(renamed)) != baseline:
            yield Rewrite(path, text, baseline_text(followed, text))

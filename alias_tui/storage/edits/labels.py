"""The edits that write, move and remove the rows of probe files."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.model.edits import (
    Label,
    MoveLabels,
    Reassign,
    RemoveLabelGroup,
    RemoveLabels,
    SetLabels,
)
from alias_tui.model.probe import Probe
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace, check_size
from alias_tui.storage.edits.rebuilding import with_probes
from alias_tui.storage.edits.save_plan import EditLog
from alias_tui.storage.engine.probes import GOLDEN_KINDS
from alias_tui.storage.engine.ways import golden_file_of
from alias_tui.storage.files.json_text import Row, json_line, span_of

_REASON_KEY = "group_reason"


def set_labels(workspace: Workspace, edit: SetLabels, log: EditLog) -> Workspace:
    editor = _RowEditor(workspace, log)
    for label in _last_for_each_pair(workspace, edit.labels):
        if label.label not in (0, 1):
            raise UserError("A label is 0 or 1.")
        turn = label.turn
        Turn.checked(turn.text, turn.context, turn.lane, turn.description)
        editor.write(label, {row.path for row in editor.contradicting(label)}, edit.reason)
    labelled = editor.edited_workspace()
    check_size(len(labelled.ways), len(labelled.turns))
    return labelled


def move_labels(workspace: Workspace, edit: MoveLabels, log: EditLog) -> Workspace:
    editor = _RowEditor(workspace, log)
    for label in _last_for_each_pair(workspace, edit.labels):
        probe = workspace.labels.get((label.turn, label.way))
        if probe is None or probe.label != label.label:
            raise UserError(f'"{label.turn}" is not labelled {label.label} for {label.way}.')
        if label.is_fitted and not label.turn.is_bare_prompt:
            raise UserError(f'"{label.turn}" cannot be fitted, since it is not a bare prompt.')
        if probe.is_fitted == label.is_fitted:
            continue
        # Rows that the fit overruled must go, or they could count once this one is evidence.
        leaving = [probe, *editor.contradicting(label)] if probe.is_fitted else [probe]
        cleared = {row.path for row in leaving if not row.is_golden}
        editor.write(replace(label, turn=probe.turn), cleared)
    return editor.edited_workspace()


def remove_labels(workspace: Workspace, edit: RemoveLabels, log: EditLog) -> Workspace:
    editor = _RowEditor(workspace, log)
    for turn, way in dict.fromkeys(edit.pairs):
        for probe in editor.rows_for(turn, way):
            if reason := workspace.layout.read_only_because(probe.path):
                log.notes.append(f"The row in {probe.path} stays: that file {reason}.")
            else:
                editor.take_unless_needed(probe)
    return editor.edited_workspace()


def remove_label_group(workspace: Workspace, edit: RemoveLabelGroup, log: EditLog) -> Workspace:
    editor = _RowEditor(workspace, log)
    for probe in workspace.every_probe:
        is_evidence = probe.path == workspace.layout.evidence_target
        if is_evidence and row_of(probe).get(_REASON_KEY) == edit.reason:
            editor.take_unless_needed(probe)
    return editor.edited_workspace()


def reassign(workspace: Workspace, edit: Reassign, log: EditLog) -> Workspace:
    layout = workspace.layout
    source, target = workspace.way(edit.source), workspace.way(edit.target)
    if source is target:
        raise UserError(f"The intents are those of {target.id} already.")
    golden_file = golden_file_of(target)
    editor = _RowEditor(workspace, log)
    for turn in dict.fromkeys(edit.turns):
        intent = workspace.labels.get((turn, source.id))
        if intent is None or intent.label != 1:
            raise UserError(f'"{turn}" is not an intent of {source.id}.')
        layout.check_writable(intent.path)
        for probe in editor.writable_rows_for(turn, target.id):
            if probe.label == 0:  # This negative would now contradict the intent.
                editor.take(probe)
        for probe in editor.writable_rows_for(turn, source.id):
            if probe.label != 1:
                continue
            editor.take(probe)
            if not probe.is_golden:
                editor.put(with_way(probe, target.id))
            elif all(row.path != golden_file for row in editor.rows_for(turn, target.id)):
                layout.check_writable(golden_file)
                editor.put(replace(probe, way=target.id, path=golden_file, line=0))
    return editor.edited_workspace()


def with_way(probe: Probe, way: str) -> Probe:
    """Give a row of a probe file another way, changing no other byte of it."""
    start, end = span_of(probe.written, ["way"])
    written = probe.written[:start] + json_line(way) + probe.written[end:]
    return replace(probe, way=way, written=written)


def row_of(probe: Probe) -> Row:
    row: Row = json.loads(probe.written or "{}")
    return row


def linted_kind(probe: Probe) -> str | None:
    """Give a golden prompt's kind. The engine's linter wants a row of each kind in a file."""
    is_linted = probe.is_golden and not probe.turn.is_command
    kind = row_of(probe).get("kind") if is_linted else None
    return kind if kind in GOLDEN_KINDS else None


def _last_for_each_pair(workspace: Workspace, labels: Iterable[Label]) -> Iterable[Label]:
    named = (replace(label, way=workspace.way(label.way).id) for label in labels)
    return {(label.turn, label.way): label for label in named}.values()


class _RowEditor:
    """The rows of every probe file, by their pair of a turn and a way."""

    def __init__(self, workspace: Workspace, log: EditLog) -> None:
        self._workspace = workspace
        self._layout = workspace.layout
        self._log = log
        self._by_pair: dict[tuple[Turn, str], list[Probe]] = {}
        # Rows are kept by identity, since two rows that are yet to be written can be equal.
        self._in_order: dict[int, Probe] = {}
        self._golden_kinds: dict[Path, Counter[str | None]] = {}
        for probe in workspace.every_probe:
            self.put(probe)

    def edited_workspace(self) -> Workspace:
        return with_probes(self._workspace, self._in_order.values())

    def rows_for(self, turn: Turn, way: str) -> list[Probe]:
        return list(self._by_pair.get((turn, way), ()))

    def writable_rows_for(self, turn: Turn, way: str) -> list[Probe]:
        rows = self.rows_for(turn, way)
        return [row for row in rows if not self._layout.read_only_because(row.path)]

    def contradicting(self, label: Label) -> list[Probe]:
        return [row for row in self.rows_for(label.turn, label.way) if row.label != label.label]

    def put(self, probe: Probe) -> None:
        self._by_pair.setdefault((probe.turn, probe.way), []).append(probe)
        self._in_order[id(probe)] = probe

    def take(self, probe: Probe) -> None:
        pair = probe.turn, probe.way
        self._by_pair[pair] = [row for row in self._by_pair[pair] if row is not probe]
        del self._in_order[id(probe)]

    def take_unless_needed(self, probe: Probe, if_kept: str = "it still counts") -> bool:
        """Take a row out, unless it is a golden file's last of its kind. Say whether it went."""
        kind = linted_kind(probe)
        if kind and self._kinds_in(probe.path)[kind] == 1:
            self._log.notes.append(
                f"The row in {probe.path.name} stays, as the engine's linter needs one of kind "
                f'"{kind}": {if_kept}. Replace it there.'
            )
            return False
        self.take(probe)
        self._log.removed_rows.append((probe.path, row_of(probe)))
        if kind:
            self._kinds_in(probe.path)[kind] -= 1
        if probe.is_golden:
            self._log.notes.append(f"Its row in {probe.path.name} was taken out.")
        return True

    def write(self, label: Label, cleared: set[Path], reason: str = "") -> None:
        """Put one row in place of the pair's rows in the fit, the evidence and `cleared`."""
        layout, turn = self._layout, label.turn
        is_fitted = label.is_fitted and turn.is_bare_prompt
        target = layout.probes if is_fitted else layout.evidence_target
        layout.check_writable(target)
        if not is_fitted and target.resolve() == layout.probes.resolve():
            raise UserError(f"{target} holds the fit, so name another file with --evidence.")
        cleared = cleared | {layout.probes, layout.evidence_target}
        row: Row = {}
        lines_freed = []
        for probe in self.writable_rows_for(turn, label.way):
            if probe.path not in cleared:
                continue
            if self.take_unless_needed(probe, "the label outranks it here"):
                # A probe's extra keys belong to its author, but a golden row's mean nothing here.
                row |= {} if probe.is_golden else row_of(probe)
                lines_freed += [probe.line] if probe.path == target else []
        row |= {"prompt": turn.text, "way": label.way, "label": label.label, **turn.as_probe_row()}
        row.pop(_REASON_KEY, None)  # A row that is labelled again has left its group.
        if reason:
            row[_REASON_KEY] = reason
        line = lines_freed[0] if lines_freed else 0
        self.put(
            Probe(turn, label.way, label.label, target, line, is_fitted, written=json_line(row))
        )
        self._log.written_rows.append(row)

    def _kinds_in(self, path: Path) -> Counter[str | None]:
        if path not in self._golden_kinds:
            in_file = (probe for probe in self._in_order.values() if probe.path == path)
            self._golden_kinds[path] = Counter(map(linted_kind, in_file))
        return self._golden_kinds[path]

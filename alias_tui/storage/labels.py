"""Writing labels into the probe files, and taking them back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alias_tui.storage.probe_file import Lines, ProbeFile
from alias_tui.storage.probes import Row, prompt_of
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.writing import locked, made_folder_of, replace_files

_REASON = "group_reason"


@dataclass(frozen=True)
class LabelChange:
    """Takes the pair's rows out of `clears` and `target`, and writes one to any `target`."""

    prompt: Prompt
    way: str
    clears: tuple[Path, ...]
    target: Path | None = None
    label: int = 0
    reason: str = ""  # Of a group that is labelled together. It is kept, so as to undo them by it.

    @property
    def paths(self) -> list[Path]:
        """Each file once, however it was named."""
        named = filter(None, (*self.clears, self.target))
        return list(dict.fromkeys(path.resolve() for path in named))


@dataclass
class Receipt:
    """What one change did, which is all that an undo needs."""

    change: LabelChange
    row: Row | None = None
    removed: dict[Path, Lines] = field(default_factory=dict)
    removed_rows: list[tuple[Path, Row]] = field(default_factory=list)
    kept: list[tuple[Path, Row]] = field(default_factory=list)  # Golden rows that the linter needs.
    left: dict[Path, list[Row]] = field(default_factory=dict)  # The pair's rows afterwards.


def write_labels(changes: Sequence[LabelChange]) -> list[Receipt]:
    """All of them or none. Each pair may come once."""
    targets = [change.target.resolve() for change in changes if change.target]
    paths = list(dict.fromkeys((*targets, *(path for its in changes for path in its.paths))))
    with locked((*map(made_folder_of, set(targets)), *(path.parent for path in paths))):
        files = {path: ProbeFile(path) for path in paths}
        receipts = [_applied(change, files) for change in changes]
        # New rows land first, so that a kill between two files leaves a label, never none.
        _write(files.values())
    return receipts


def undo_labels(receipts: Sequence[Receipt]) -> list[LabelChange]:
    """Returns the changes that were not undone, because the pair has been labelled again since."""
    former = (path for receipt in receipts for path in receipt.removed)
    paths = list(dict.fromkeys((*former, *(path for its in receipts for path in its.left))))
    overtaken = []
    with locked(path.parent for path in paths):
        files = {path: ProbeFile(path) for path in paths}
        for receipt in receipts:
            change = receipt.change
            if _rows_of(change, files) != receipt.left:
                overtaken.append(change)
                continue
            if change.target:
                file = files[change.target.resolve()]
                for index in file.find(change.prompt, change.way):
                    file.take(index)
            for path, lines in receipt.removed.items():
                files[path].restore(lines)
        _write(files.values())
    return overtaken


def group_removal(path: Path, reason: str) -> list[LabelChange]:
    """Takes out the rows of `path` that were labelled together for `reason`."""
    rows = (row for _, row in ProbeFile(path).rows() if row.get(_REASON) == reason)
    return [LabelChange(prompt_of(row), str(row.get("way")), (path,)) for row in rows]


def _applied(change: LabelChange, files: Mapping[Path, ProbeFile]) -> Receipt:
    receipt = Receipt(change)
    for file in map(files.__getitem__, change.paths):
        for index, row in file.find(change.prompt, change.way).items():
            if file.is_last_of_its_kind(index):
                receipt.kept.append((file.path, row))
            else:
                receipt.removed.setdefault(file.path, {})[index] = file.take(index)
                receipt.removed_rows.append((file.path, row))
    if change.target:
        # A golden row's "kind" means nothing elsewhere, but a probe's extra keys are its owner's.
        former = (row for path, row in receipt.removed_rows if not files[path].is_golden)
        receipt.row = {key: value for row in former for key, value in row.items()}
        receipt.row |= {"prompt": change.prompt.text, "way": change.way, "label": change.label}
        receipt.row |= change.prompt.as_json()
        receipt.row.pop(_REASON, None)  # Labelled again, the row has left its group.
        receipt.row |= {_REASON: change.reason} if change.reason else {}
        target = change.target.resolve()
        files[target].put(receipt.row, min(receipt.removed.get(target, ()), default=None))
    receipt.left = _rows_of(change, files)
    return receipt


def _rows_of(change: LabelChange, files: Mapping[Path, ProbeFile]) -> dict[Path, list[Row]]:
    return {
        path: list(files[path].find(change.prompt, change.way).values()) for path in change.paths
    }


def _write(files: Iterable[ProbeFile]) -> None:
    replace_files({file.path: file.text for file in files if file.changed})

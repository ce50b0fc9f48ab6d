"""Giving pairs their labels, taking them away, and moving them into or out of the fit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.labels import LabelChange, Receipt
from alias_tui.storage.probes import Probe
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.walk import GOLDEN_SUFFIX
from alias_tui.storage.workspace import Workspace, check_size
from alias_tui.evaluation.calibration import Fit, fit_probes

REBUILD_NOTE = "The engine compiles the calibration probes in: rebuild it to use new labels."

Pair = tuple[Prompt, str]


def labelling(
    workspace: Workspace, pairs: Iterable[Pair], label: int, *, evidence: bool, reason: str = ""
) -> list[LabelChange]:
    """Each label takes out the pair's rows that would contradict or outlive it.

    A row that agrees stays in its author's evidence or golden file.
    """
    layout, rows = workspace.layout, _rows_by_pair(workspace)
    distinct = {(prompt.folded, way): (prompt, way) for prompt, way in pairs}.values()
    known = {prompt.folded for prompt in workspace.prompts}
    check_size(len(workspace.ways), len(known | {prompt.folded for prompt, _ in distinct}))
    changes = []
    for prompt, way in distinct:
        own = rows.get((workspace.spelling_of(prompt), way), ())
        contradicting = (probe.path for probe in own if probe.label != label)
        clears = (layout.probes, layout.evidence_target, *contradicting)
        target = layout.evidence_target if evidence or prompt.reply else layout.probes
        changes.append(LabelChange(prompt, way, clears, target, label, reason))
    return changes


def unlabelling(workspace: Workspace, prompt: Prompt, way: str) -> LabelChange:
    layout, own = (
        workspace.layout,
        _rows_by_pair(workspace).get((workspace.spelling_of(prompt), way), ()),
    )
    return LabelChange(prompt, way, (layout.probes, layout.evidence_target, *(p.path for p in own)))


def moving(workspace: Workspace, probes: Iterable[Probe]) -> list[LabelChange]:
    """Each row goes out of the fit if it is in, and in if it is out. A golden row is copied."""
    layout, changes = workspace.layout, []
    for probe in probes:
        stays = probe.path.name.endswith(GOLDEN_SUFFIX) or layout.read_only_because(probe.path)
        clears = (layout.probes, layout.evidence_target, *([] if stays else [probe.path]))
        target = layout.evidence_target if probe.fitted else layout.probes
        changes.append(LabelChange(probe.prompt, probe.way, clears, target, probe.label))
    return changes


def labelled(workspace: Workspace, changes: Sequence[LabelChange]) -> Workspace:
    """The workspace as it will be read once `changes`, each with a target, are written."""
    fitted_path = workspace.layout.probes
    new = [
        Probe(workspace.spelling_of(its.prompt), its.way, its.label, path, 0, path == fitted_path)
        for its in changes
        if (path := its.target)
    ]
    touched = {(probe.prompt, probe.way) for probe in new}
    kept = (probe for probe in workspace.probes if (probe.prompt, probe.way) not in touched)
    return replace(workspace, probes=(*kept, *new))


def fit_after(scores: Scores, changes: Sequence[LabelChange]) -> Fit:
    """The fit once `changes` are written."""
    workspace = scores.workspace
    touched = {(workspace.spelling_of(change.prompt), change.way) for change in changes}
    rows = [
        (cosine, probe.label)
        for probe, cosine in zip(scores.index.fitted, scores.fitted_cosines.tolist(), strict=True)
        if (probe.prompt, probe.way) not in touched
    ]
    entering = (change for change in changes if change.target == workspace.layout.probes)
    rows += [(fit_cosine(scores, its.prompt, its.way), its.label) for its in entering]
    return fit_probes([cosine for cosine, _ in rows], [label for _, label in rows])


def fit_cosine(scores: Scores, prompt: Prompt, way: str) -> float:
    twins = scores.workspace.ways[way].twins
    alias = twins[-1].alias if twins else scores.aliases[way]
    vectors = scores.embedder.embed([prompt.text, alias.text])
    return float(vectors[0] @ vectors[1])


def refit_outcome(scores: Scores, fit: Fit) -> Outcome:
    """What that fit would do to the workspace as it is labelled now."""
    return Outcome(scores, scores.with_curve(scores.curves.choose(fit)))


def label_notes(workspace: Workspace, receipts: Iterable[Receipt]) -> Iterator[str]:
    """What happened to the engine's own rows, which nobody asked for by name."""
    for receipt in receipts:
        for path, row in receipt.kept:
            instead = "the label outranks it here" if receipt.row else "it still counts"
            yield (
                f"The row in {path.name} stays, as the engine's linter needs one of kind "
                f'"{row.get("kind")}": {instead}. Replace it there.'
            )
        for path, _ in receipt.removed_rows:
            if path.name.endswith(GOLDEN_SUFFIX):
                yield f"Its row in {path.name} was taken out."
        change = receipt.change
        probe = workspace.labels.get((workspace.spelling_of(change.prompt), change.way))
        if probe and not receipt.row and (why := workspace.layout.read_only_because(probe.path)):
            yield f"The row in {probe.path} stays: that file {why}."


def _rows_by_pair(workspace: Workspace) -> dict[Pair, list[Probe]]:
    """Those that may be changed."""
    writable = {
        path: not workspace.layout.read_only_because(path)
        for path in {p.path for p in workspace.probes}
    }
    rows: dict[Pair, list[Probe]] = {}
    for probe in workspace.probes:
        if writable[probe.path]:
            rows.setdefault((probe.prompt, probe.way), []).append(probe)
    return rows

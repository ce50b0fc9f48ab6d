"""Giving a pair its label, and foreseeing what that does to the fit."""

from alias_tui.errors import UserError
from alias_tui.files.labels import Receipt, write_label
from alias_tui.files.reading import prompt_fault
from alias_tui.files.workspace import Workspace, check_size
from alias_tui.scoring.calibration import Fit, fit_probes
from alias_tui.scoring.scores import Scores

REBUILD_NOTE = "The engine compiles the calibration probes in: rebuild it to use new labels."


def checked_prompt(prompt: str) -> str:
    if fault := prompt_fault(prompt):
        raise UserError(f"{fault[0].upper()}{fault[1:]}.")
    return prompt


def label_pair(
    workspace: Workspace, prompt: str, way: str, label: int, *, evidence: bool = False
) -> Receipt:
    """Write the label, and take out the pair's rows that would contradict or outlive it.

    A row that agrees stays in its author's evidence or golden file.
    """
    layout = workspace.layout
    check_size(len(workspace.ways), len(workspace.prompts) + (prompt not in workspace.prompts))
    contradicting = (
        probe.path
        for probe in workspace.probes
        if (probe.prompt, probe.way) == (prompt, way) and probe.label != label
    )
    target = layout.evidence_target if evidence else layout.probes
    others = (layout.probes, layout.evidence_target, *contradicting)
    distinct = {path.resolve(): path for path in (*others, target)}
    return write_label(checked_prompt(prompt), way, label, target, list(distinct.values()))


def fit_with(scores: Scores, prompt: str, way: str, cosine: float, label: int) -> Fit:
    """The fit if the pair became a calibration probe with this label."""
    kept = [
        (float(its_cosine), probe.label)
        for probe, its_cosine in zip(scores.index.fitted, scores.fitted_cosines, strict=True)
        if (probe.prompt, probe.way) != (prompt, way)
    ]
    return fit_probes(*zip(*kept, (cosine, label), strict=True))

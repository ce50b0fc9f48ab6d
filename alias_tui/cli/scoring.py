"""From a command's flags to scores."""

from argparse import Namespace
from dataclasses import replace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, show_status
from alias_tui.files.engine import read_manifest
from alias_tui.files.workspace import Workspace
from alias_tui.scoring.curve import Curve, Curves
from alias_tui.scoring.model import MAX_TOKENS, Model
from alias_tui.scoring.scores import Scores, score_workspace
from alias_tui.scoring.vectors import Vectors


def curves_of(arguments: Namespace, lane: str | None = None) -> Curves:
    model = Model.choose(arguments.model, lane or arguments.lane)
    manifest = arguments.manifest
    if not manifest and (cache_dir := getattr(arguments, "cache_dir", None)):
        manifest = next(cache_dir.glob("embed-manifest.json"), None)
    deployed = read_manifest(manifest, model.lane) if manifest else None
    return Curves.find(model, arguments.calibration, deployed)


def scores_of(
    arguments: Namespace, workspace: Workspace | None = None, lane: str | None = None
) -> Scores:
    workspace = workspace or sound_workspace(arguments)
    curves = curves_of(arguments, lane)
    scores = score_workspace(workspace, Vectors(curves.model, show_status), curves)
    for text in (*curves.notes(scores.fit), scores.vectors.cache.fault):
        if text:
            note(f"note: {text}")
    for way in scores.aliases:
        note_if_cut(scores, way)
    return scores


def note_if_cut(scores: Scores, way: str) -> None:
    if scores.vectors.is_cut(scores.aliases[way].text):
        path = scores.workspace.ways[way].path
        note(f"warning: {path}: the alias is past {MAX_TOKENS} tokens, and its tail is ignored")


def without_evidence(workspace: Workspace) -> Workspace:
    """For commands that count no misses or bleed, and so need not embed the evidence."""
    return replace(workspace, probes=tuple(probe for probe in workspace.probes if probe.fitted))


def curve_json(curve: Curve) -> dict[str, object]:
    return {"a": curve.a, "b": curve.b, "bar": curve.bar, "source": curve.source}

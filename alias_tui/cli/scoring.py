"""From a command's flags to scores."""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, show_status
from alias_tui.evaluation.scores import Scorer, Scores
from alias_tui.storage.engine import read_manifest
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.registry import DEFAULT, MATCHERS, asked_for
from alias_tui.evaluation.curve import Curve, Curves
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.model import MAX_TOKENS, Model


def curves_of(arguments: Namespace, lane: str | None = None) -> Curves:
    model = Model.choose(arguments.model, lane or arguments.lane)
    manifest = arguments.manifest
    if not manifest and (cache_dir := getattr(arguments, "cache_dir", None)):
        manifest = next(cache_dir.glob("embed-manifest.json"), None)
    deployed = read_manifest(manifest, model.lane) if manifest else None
    return Curves.find(model, arguments.calibration, deployed)


def scorer_of(arguments: Namespace, lane: str | None = None) -> Scorer:
    matcher, curves = asked_for(arguments.matcher) or MATCHERS[DEFAULT], curves_of(arguments, lane)
    return Scorer(Embedder(curves.model, show_status), curves, matcher)


def scores_of(
    arguments: Namespace, workspace: Workspace | None = None, scorer: Scorer | None = None
) -> Scores:
    workspace = workspace or sound_workspace(arguments)
    scores = (scorer or scorer_of(arguments)).score(workspace)
    for text in (*scores.notes(), scores.embedder.cache.fault):
        if text:
            note(f"note: {text}")
    for way in scores.aliases:
        note_if_cut(scores, way)
    return scores


def note_if_cut(scores: Scores, way: str) -> None:
    if scores.embedder.is_cut(scores.aliases[way].text):
        path = scores.workspace.ways[way].path
        note(f"warning: {path}: the alias is past {MAX_TOKENS} tokens, and its tail is ignored")


def note_if_ineligible(scores: Scores, way: str) -> None:
    if reason := scores.ineligible.get(way):
        note(f"note: {way} never fires here, and is not in the totals: {reason}.")


def curve_json(curve: Curve) -> dict[str, object]:
    return {"a": curve.a, "b": curve.b, "bar": curve.bar, "source": curve.source}

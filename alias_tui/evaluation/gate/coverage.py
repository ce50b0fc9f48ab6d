"""This check fails if something has stopped being measured, since that counts as lost."""

from collections.abc import Iterator

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.gate.recording import has_refire
from alias_tui.evaluation.gate.removals import describe_removals
from alias_tui.evaluation.scores import Scores

_ACCEPTING = (
    'If that is meant, run `alias-tui gate --accept-removals --reason "…"`, with the same '
    "--against if any."
)


def check_coverage(scores: Scores, earlier: Alignment | None) -> Check:
    """Check that no way, label or panel prompt is gone, unless the author has accepted that."""
    limit = "0 removed"
    if earlier is None:
        return Check("coverage", "skip", "n/a", limit, NO_BASELINE)
    removals = earlier.unaccepted_removals
    message = "Everything that was measured still is."
    if removals:
        message = f"{describe_removals(removals)} {_ACCEPTING}"
    elif _is_nothing_shown(scores, earlier):
        message = "No way has a refire: line, so the engine never shows any. Add refire: 0.15."
        return Check("coverage", "fail", "nothing is shown", limit, message)

    def findings() -> Iterator[Finding]:
        for removal in removals:
            if removal.cause:
                yield Finding(f"{removal.owner}: {removal.cause}", removal.owner)
            elif removal.turn:
                yield Finding(f'{removal.owner}: the {removal.noun} "{removal.turn}" is gone')

    figure = f"{len(removals)} removed"
    return Check("coverage", status_of(removals), figure, limit, message, findings)


def _is_nothing_shown(scores: Scores, earlier: Alignment) -> bool:
    """Say whether no way can be shown, where the baseline is too old to say which ones were."""
    corpus = scores.corpus
    is_unrecorded = all(way.has_refire is None for way in earlier.baseline.ways.values())
    is_any_shown = any(has_refire(corpus, way) for way in corpus.ways)
    return bool(earlier.baseline.ways) and is_unrecorded and not is_any_shown

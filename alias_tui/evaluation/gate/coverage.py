"""These checks fail if something has stopped being measured, since that counts as lost."""

from collections.abc import Iterator

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.gate.recording import has_refire
from alias_tui.evaluation.gate.removals import describe_removals
from alias_tui.evaluation.pasting import pasted_intents, stands_in, words_of
from alias_tui.evaluation.scores import Scores
from alias_tui.text import counted, listed

_ACCEPTING = (
    'If that is meant, run `alias-tui gate --accept-removals --reason "…"`, with the same '
    "--against if any."
)
_WAYS_NAMED = 4
_FEWEST_WORDS_OF_A_PASTE = 3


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


def check_pasting(scores: Scores, earlier: Alignment | None) -> Check:
    """Check that no alias has newly taken in the intents that are meant to test it."""
    limit = "1 example an alias"
    if earlier is None:
        return Check("pasted", "skip", "n/a", limit, NO_BASELINE)
    findings, ways = [], []
    for way, recorded in earlier.edited_aliases(scores).items():
        former_text = recorded.source.alias.text if recorded and recorded.source else ""
        # An old baseline holds no alias, so only one that has grown is taken to be pasted into.
        if recorded and not former_text and len(scores.aliases[way].text.split()) < recorded.words:
            continue
        probes = [
            scores.workspace.labels[turn, way]
            for turn in pasted_intents(scores, way)
            if len(words_of(turn.text)) >= _FEWEST_WORDS_OF_A_PASTE
            and not stands_in(turn.text, former_text)
        ]
        # One intent may serve as an example, unless the engine's own fit or test depends on it. A
        # new way's alias and intents are written together, so there even that is no paste.
        misleads_engine = recorded and any(probe.is_fitted or probe.is_golden for probe in probes)
        if len(probes) > 1 or misleads_engine:
            ways.append(way)
            findings += [Finding("stands in the alias of", way, probe.turn) for probe in probes]
    message = "No alias has taken in its own intents."
    if ways:
        message = (
            f"Intents were pasted into the alias of {listed(ways, _WAYS_NAMED)}, so they no longer "
            "test it. Describe the way's subject instead."
        )
    figure = counted(len(findings), "intent")
    return Check("pasted", status_of(ways), figure, limit, message, lambda: findings)


def _is_nothing_shown(scores: Scores, earlier: Alignment) -> bool:
    """Say whether no way can be shown, where the baseline is too old to say which ones were."""
    corpus = scores.corpus
    is_unrecorded = all(way.has_refire is None for way in earlier.baseline.ways.values())
    is_any_shown = any(has_refire(corpus, way) for way in corpus.ways)
    return bool(earlier.baseline.ways) and is_unrecorded and not is_any_shown

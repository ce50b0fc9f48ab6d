"""These checks fail if something has stopped being measured, since that counts as lost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import REVIEWS_SOURCE, Alignment, Removal
from alias_tui.evaluation.pasting import pasted_intents, stands_in, words_of
from alias_tui.evaluation.scores import Scores
from alias_tui.text import counted, listed

ACCEPTING = 'If that is meant, run `alias-tui gate --accept-removals --reason "…"`'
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
        message = f"{describe_removals(removals)} {ACCEPTING}, with the same --against if any."
    elif _is_nothing_shown(scores, earlier):
        message = "No way has a refire: line, so the engine never shows any. Add refire: 0.15."
        return Check("coverage", "fail", "nothing is shown", limit, message)

    def findings() -> Iterator[Finding]:
        for removal in removals:
            if removal.turn is None:
                yield Finding(f"{removal.owner}: {removal.cause}", removal.owner)
            elif removal.owner != REVIEWS_SOURCE:
                yield Finding(f'{removal.owner}: the {removal.noun} "{removal.turn}" is gone')

    figure = f"{len(removals)} removed"
    return Check("coverage", status_of(removals), figure, limit, message, findings)


def check_pasting(scores: Scores, earlier: Alignment | None) -> Check:
    """Check that no alias has newly taken in the intents that are meant to test it."""
    limit = "1 example an alias"
    if earlier is None:
        return Check("pasted", "skip", "n/a", limit, NO_BASELINE)
    findings, ways = [], []
    for way, alias in scores.aliases.items():
        recorded = earlier.baseline.ways.get(way)
        former = recorded.source.alias if recorded and recorded.source else None
        is_known_unchanged = recorded and not former and recorded.words >= len(alias.text.split())
        if alias is former or alias == former or is_known_unchanged:
            continue
        probes = [
            scores.workspace.labels[turn, way]
            for turn in pasted_intents(scores, way)
            if len(words_of(turn.text)) >= _FEWEST_WORDS_OF_A_PASTE
            and not (former and stands_in(turn.text, former.text))
        ]
        # A new way's alias and intents are written together, so a shared phrase is no paste.
        is_engines = recorded and any(probe.is_fitted or probe.is_golden for probe in probes)
        if len(probes) > 1 or is_engines:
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


def describe_removals(removals: Sequence[Removal]) -> str:
    """Say in a sentence or two what is no longer measured, without quoting any turn."""
    sentences = []
    ways = [f"{removal.owner} ({removal.cause})" for removal in removals if removal.turn is None]
    if ways:
        sentences.append(f"Lost {counted(len(ways), 'way')}: {listed(ways, _WAYS_NAMED, '; ')}.")
    nouns = Counter(removal.noun for removal in removals if removal.turn)
    if nouns:
        sentences.append(f"Deleted: {', '.join(counted(n, noun) for noun, n in nouns.items())}.")
    return " ".join(sentences)


def _is_nothing_shown(scores: Scores, earlier: Alignment) -> bool:
    """Say whether no way can be shown, where the baseline is too old to say which ones were."""
    is_unrecorded = all(way.has_refire is None for way in earlier.baseline.ways.values())
    if not (is_unrecorded and scores.corpus.matcher.takes_replies):
        return False
    ways = scores.workspace.every_way.values()
    return bool(ways) and not any(way.last_file.triggers.has_refire for way in ways)

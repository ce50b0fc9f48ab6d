"""This check fails if a way has newly taken in the intents that are meant to test it."""

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.pasting import WayText, is_quoted_in, pasted_intents, was_copied, words_of
from alias_tui.evaluation.roles import NEUTRAL_REPLY, Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.baseline import RecordedWay
from alias_tui.model.turn import Turn
from alias_tui.text import counted, listed

_LIMIT = "1 example an alias"
_WAYS_NAMED = 4
_FEWEST_WORDS_OF_A_PASTE = 3
# An honest rewrite may well take up the words of one or two intents.
_MOST_LOOSE_COPIES = 2


def check_pasting(scores: Scores, earlier: Alignment | None) -> Check:
    if earlier is None:
        return Check("pasted", "skip", "n/a", _LIMIT, NO_BASELINE)
    findings: dict[tuple[str, Turn], Finding] = {}
    for way, recorded in earlier.edited_aliases(scores).items():
        for turn in _pasted_into_alias(scores, way, recorded):
            findings[way, turn] = Finding("stands in the alias of", way, turn)
    for way in earlier.ways_with_edited_text(scores):
        for turn in _copied_into_way(scores, way, earlier.text_of(way)):
            findings.setdefault((way, turn), Finding("was copied into", way, turn))
    ways = sorted({way for way, _ in findings})
    message = "No way has taken in its own intents."
    if ways:
        message = (
            f"Text that is meant to test a way was pasted into {listed(ways, _WAYS_NAMED)}, so it "
            "tests nothing now. Describe the way's subject instead."
        )
    figure = counted(len(findings), "intent")
    return Check("pasted", status_of(ways), figure, _LIMIT, message, findings.values)


def _pasted_into_alias(scores: Scores, way: str, recorded: RecordedWay | None) -> list[Turn]:
    """List the intents that newly stand in an alias word for word, if they are too many."""
    former_text = recorded.source.alias.text if recorded and recorded.source else ""
    # An old baseline holds no alias, so only one that has grown is taken to be pasted into.
    if recorded and not former_text and len(scores.aliases[way].text.split()) < recorded.words:
        return []
    probes = [
        scores.workspace.labels[turn, way]
        for turn in pasted_intents(scores, way)
        if len(words_of(turn.text)) >= _FEWEST_WORDS_OF_A_PASTE
        and not is_quoted_in(turn.text, former_text)
    ]
    # One intent may serve as an example, unless the engine's own fit or test depends on it. A new
    # way's alias and intents are written together, so there even that is no paste.
    misleads_engine = recorded and any(probe.is_fitted or probe.is_golden for probe in probes)
    return [probe.turn for probe in probes] if len(probes) > 1 or misleads_engine else []


def _copied_into_way(scores: Scores, way: str, before: WayText | None) -> list[Turn]:
    """List the intents that were copied in any form and to any part, if they are too many."""
    if before is None:
        return []
    after = WayText.of(scores, way)
    old_text, new_text = " ".join(before), " ".join(after)
    if is_quoted_in(NEUTRAL_REPLY, new_text) and not is_quoted_in(NEUTRAL_REPLY, old_text):
        return [Turn(NEUTRAL_REPLY)]
    intents = scores.probes.table.turns_of(way, Role.INTENT)
    copied = [turn for turn in intents if was_copied(turn.text, before, after)]
    return copied if len(copied) > _MOST_LOOSE_COPIES else []

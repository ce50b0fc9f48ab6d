"""Running every check of the gate."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from alias_tui.caching import cached_property
from alias_tui.evaluation.gate.bleed import check_bleed, check_bleed_after_reply
from alias_tui.evaluation.gate.breadth import check_ceilings, check_rises
from alias_tui.evaluation.gate.calibration import check_calibration
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.gate.corpus import check_corpus, check_orphans, check_rows
from alias_tui.evaluation.gate.coverage import check_coverage
from alias_tui.evaluation.gate.earlier import Alignment, EarlierState
from alias_tui.evaluation.gate.pasted import check_pasting
from alias_tui.evaluation.gate.patterns import check_patterns
from alias_tui.evaluation.gate.recall import (
    check_recall,
    check_recall_after_reply,
    check_way_recall,
)
from alias_tui.evaluation.gate.removals import describe_removals
from alias_tui.evaluation.gate.reviews import check_reviews
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn
from alias_tui.text import counted, listed

_SAME_BAR = 0.001
_SETTINGS_NAMED = 5


@dataclass(frozen=True, eq=False)
class GateResult:
    scores: Scores
    earlier: Alignment | None
    checks: tuple[Check, ...]

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "fail"]

    @property
    def passed(self) -> bool:
        return not self.failures

    @cached_property
    def new_prompts(self) -> list[tuple[str, Turn, int]]:
        """The panel prompts that the earlier state lacks, each with its bucket and its breadth."""
        if self.earlier is None:
            return []
        return [
            (bucket, turn, len(self.scores.fired_by(turn)))
            for bucket, turns in self.scores.workspace.panel.buckets.items()
            for turn in turns
            if turn not in self.earlier.baseline.buckets.get(bucket, ())
        ]

    @cached_property
    def notes(self) -> list[str]:
        """What a reader should know, although it fails no check."""
        remarks = [
            check.message
            for check in self.checks
            if check.name in ("orphans", "patterns") and check.status == "pass" and check.findings
        ]
        return [*self._notes_on_earlier_state(), *remarks]

    def _notes_on_earlier_state(self) -> Iterator[str]:
        earlier, scores = self.earlier, self.scores
        if earlier is None:
            layout = scores.workspace.layout
            path = layout.short(layout.baseline(scores.embedder.model.lane))
            yield (
                f"There is no baseline at {path}, so nothing is compared with an earlier state. "
                "Record one with `alias-tui gate --record`."
            )
            return
        if earlier.baseline.is_matcher_implied:
            yield (
                "The baseline is of version 1, so it is judged under the matcher single. To move "
                "on to today's engine, record it again with `alias-tui gate --record`."
            )
        elif any(way.has_refire is None for way in earlier.baseline.ways.values()):
            yield (
                "The baseline is of version 2, which holds too little to judge reviews, bodies, "
                "patterns or intents after a reply. Record it again with `alias-tui gate --record`."
            )
        yield from _notes_on_what_changed(scores, earlier)


def judge(
    scores: Scores, state: EarlierState | None, renamed: Mapping[str, str] | None = None
) -> GateResult:
    """Run every check. `renamed` gives the new id of each way that a draft has moved."""
    earlier = state.aligned(scores, renamed or {}) if state else None
    limits = earlier.expectations if earlier else scores.workspace.panel.expectations
    checks = (
        check_calibration(scores, earlier),
        *check_ceilings(scores, earlier, limits),
        *check_rises(scores, earlier, limits),
        check_recall(scores, earlier, limits),
        check_way_recall(scores, earlier, limits),
        check_recall_after_reply(scores, earlier, limits),
        *check_bleed(scores, earlier, limits),
        check_bleed_after_reply(scores, earlier, limits),
        *check_reviews(scores, earlier, limits),
        check_patterns(scores, earlier, limits),
        check_corpus(scores, earlier),
        check_coverage(scores, earlier),
        check_pasting(scores, earlier),
        check_rows(scores.workspace),
        check_orphans(scores.workspace),
    )
    return GateResult(scores, earlier, checks)


def _notes_on_what_changed(scores: Scores, earlier: Alignment) -> Iterator[str]:
    """Name whatever in a change bears on how it is judged, so that none of it passes in silence."""
    if earlier.expectations != scores.workspace.panel.expectations:
        yield "This change alters the gate's limits, so it is judged by the old limits."
    old, new = earlier.baseline.settings, scores.corpus.matcher.recorded_settings(scores.workspace)
    altered = [key for key in old | new if old.get(key) != new.get(key)]
    if altered:
        yield f"This change alters the engine's settings: {listed(altered, _SETTINGS_NAMED)}."
    if abs(earlier.curve.bar - scores.bar) > _SAME_BAR:
        bars = f"{earlier.curve.bar:.3f}→{scores.bar:.3f}"
        yield f"The curve differs from the earlier one: the bar moved {bars}."
    for old_id, new_id in earlier.renamed.items():
        yield f"{old_id} is compared with {new_id}, which it was moved to."
    if earlier.relabelled_count:
        labels = counted(earlier.relabelled_count, "label")
        yield f"Changed from 0 to 1 or from 1 to 0, and judged by the old value: {labels}."
    reworded = [new for old, new in earlier.reworded.items() if old.text != new.text]
    if reworded:
        prompts = counted(len(reworded), "prompt")
        yield f"Slightly reworded, and compared with the old wording: {prompts}."
    bleed = earlier.bleed
    started = (scores.probes.matches.fires - bleed.fires).only_turns(bleed.has_every_fire)
    excuses = {"Accepted as meant": bleed.accepted_pairs, "Labelled 1 since": bleed.new_intents}
    for excuse, pairs in excuses.items():
        excused_count = (started & pairs).total()
        if excused_count:
            yield f"{excuse}, and not counted as bleed: {counted(excused_count, 'new fire')}."
    if earlier.accepted_removals:
        removed = describe_removals(earlier.accepted_removals)
        yield f"Accepted as meant, and left out on both sides. {removed}"

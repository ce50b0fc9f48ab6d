"""Running every check, against the recorded baseline or another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from alias_tui.evaluation.gate.bleed import check_bleed
from alias_tui.evaluation.gate.breadth import check_ceilings, check_rises
from alias_tui.evaluation.gate.calibration import check_calibration
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.gate.corpus import check_corpus
from alias_tui.evaluation.gate.probes import check_orphans, check_rows
from alias_tui.evaluation.gate.recall import check_recall
from alias_tui.evaluation.gate.snapshot import recorded_curve, snapshot
from alias_tui.evaluation.scores import Scorer, Scores
from alias_tui.errors import FileError, UserError
from alias_tui.storage.baseline import Baseline, read_baseline, write_baseline
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.registry import MATCHERS
from alias_tui.text import counted

_SAME_BAR = 0.001
_RECORD_AGAIN = "record it again with `alias-tui gate --record`"


@dataclass(frozen=True)
class Verdict:
    checks: tuple[Check, ...]
    notes: tuple[str, ...]
    new_prompts: tuple[tuple[str, str, int], ...]  # Bucket, prompt and breadth.

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "fail"]

    @property
    def passed(self) -> bool:
        return not self.failures


def judge(scores: Scores, baseline: Baseline | None) -> Verdict:
    orphans = check_orphans(scores.workspace, baseline)
    checks = (
        check_calibration(scores),
        *check_ceilings(scores),
        *check_rises(scores, baseline),
        *check_recall(scores, baseline),
        check_corpus(scores, baseline),
        check_bleed(scores, baseline),
        check_rows(scores.workspace),
        orphans,
    )
    new_prompts = tuple(
        (bucket, text, len(scores.fired_by(Prompt(text))))
        for bucket, texts in scores.workspace.panel.buckets.items()
        for text in texts
        if baseline and text not in baseline.buckets.get(bucket, {})
    )
    named = [orphans.message] if orphans.findings and orphans.status == "pass" else []
    return Verdict(checks, (*_notes(scores, baseline), *named), new_prompts)


def recorded_baseline(
    workspace: Workspace, scorer: Scorer, *, is_matcher_chosen: bool
) -> tuple[Baseline | None, Scorer]:
    """The baseline if there is one, and the scorer that it must be judged with.

    One that cannot be compared with is an error, never a pass.
    """
    model = scorer.embedder.model
    path = workspace.layout.baseline(model.lane)
    if not (path.exists() or path.is_symlink()):
        return None, scorer
    try:
        baseline = read_baseline(path)
    except FileError as error:
        raise UserError(
            f"The baseline cannot be used. {error}. Mend it, or {_RECORD_AGAIN}."
        ) from error
    if baseline.version == 1:
        # It is judged as on the day that it was recorded, so what passed then still does.
        matcher = scorer.matcher if is_matcher_chosen else MATCHERS[baseline.matcher]
        scorer = replace(
            scorer, matcher=matcher, curves=replace(scorer.curves, trusts_any_fit=True)
        )
    settings = scorer.matcher.recorded_settings(workspace)
    for name, was, now, cure in (
        ("the model", baseline.model, model.short_name, "Use that model"),
        ("the matcher", baseline.matcher, scorer.matcher.id, f"Pass --matcher {baseline.matcher}"),
        *(
            (key, baseline.settings.get(key, "unset"), settings.get(key, "unset"), "Set it back")
            for key in baseline.settings | settings
        ),
    ):
        if was != now:
            raise UserError(
                f"The baseline {path} is not comparable: it was recorded with {name} {was}, not "
                f"{now}. {cure}, or {_RECORD_AGAIN}."
            )
    return baseline, scorer


def record(scores: Scores) -> Verdict:
    """Write the baseline, unless a check that needs none fails: that state is not one to keep."""
    baseline = snapshot(scores)
    verdict = judge(scores, baseline)
    if verdict.passed:
        write_baseline(scores.workspace.layout.baseline(scores.embedder.model.lane), baseline)
    return verdict


def _notes(scores: Scores, baseline: Baseline | None) -> Iterator[str]:
    workspace = scores.workspace
    if baseline is None:
        path = workspace.layout.short(workspace.layout.baseline(scores.embedder.model.lane))
        yield (
            f"There is no baseline at {path}, so breadth, recall and bleed are not compared. "
            "Record one with `alias-tui gate --record`."
        )
        return
    if baseline.version == 1:
        yield (
            "The baseline is of version 1, so it is judged under the matcher single, and the bleed "
            f"check is skipped. To move on to today's engine, {_RECORD_AGAIN}."
        )
    if abs((bar := recorded_curve(baseline).bar) - scores.bar) > _SAME_BAR:
        yield f"The curve differs from the baseline's: the bar moved {bar:.3f}→{scores.bar:.3f}."
    if gone := sorted(baseline.ways.keys() - workspace.ways.keys()):
        yield f"No longer scored: {', '.join(gone)}."
    for way in sorted(baseline.ways.keys() & scores.ineligible.keys()):
        yield f"{way} no longer fires here: {scores.ineligible[way]}."
    prompts = sum(
        prompt not in workspace.panel.buckets.get(bucket, ())
        for bucket, recorded in baseline.buckets.items()
        for prompt in recorded
    )
    present = {(str(prompt), way) for (prompt, way), its in workspace.labels.items() if its.label}
    intents = sum(
        (prompt, way) not in present
        for way, recorded in baseline.ways.items()
        for prompt in (*recorded.firing, *recorded.missed)
    )
    if prompts or intents:
        what = f"{counted(prompts, 'panel prompt')} and {counted(intents, 'intent')}"
        yield f"{what} of the baseline are gone, and are not compared."

"""Running every check, against the recorded baseline or another."""

from collections.abc import Iterator
from dataclasses import dataclass

from alias_tui.curation.gate.breadth import check_ceilings, check_rises
from alias_tui.curation.gate.calibration import check_calibration
from alias_tui.curation.gate.check import Check
from alias_tui.curation.gate.corpus import check_corpus
from alias_tui.curation.gate.recall import check_recall
from alias_tui.errors import FileError, UserError
from alias_tui.files.baseline import Baseline, WayRecord, read_baseline, write_baseline
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores
from alias_tui.text import counted

_SAME_BAR = 0.001
_RECORD_AGAIN = "Record it again with `alias-tui gate --record`."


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
    checks = (
        check_calibration(scores),
        *check_ceilings(scores),
        *check_rises(scores, baseline),
        *check_recall(scores, baseline),
        check_corpus(scores.workspace, baseline),
    )
    new_prompts = tuple(
        (bucket, prompt, len(scores.fired_by(prompt)))
        for bucket, prompts in scores.workspace.panel.buckets.items()
        for prompt in prompts
        if baseline and prompt not in baseline.buckets.get(bucket, {})
    )
    return Verdict(checks, tuple(_notes(scores, baseline)), new_prompts)


def snapshot(scores: Scores) -> Baseline:
    ways = {}
    for way, column in scores.columns.items():
        record = ways[way] = WayRecord(len(scores.aliases[way].text.split()), [], [])
        for row in sorted(column.rows(Role.INTENT).tolist(), key=scores.index.prompts.__getitem__):
            side = record.firing if scores.curve.fires(column.cosines[row]) else record.missed
            side.append(scores.index.prompts[row])
    buckets = {
        bucket: {prompt: sorted(way for way, _ in scores.fired_by(prompt)) for prompt in prompts}
        for bucket, prompts in scores.workspace.panel.buckets.items()
    }
    return Baseline(scores.vectors.model.short_name, scores.curve.a, scores.curve.b, buckets, ways)


def recorded_baseline(scores: Scores) -> Baseline | None:
    """None if there is none. One that cannot be compared with is an error, never a pass."""
    model = scores.vectors.model
    path = scores.workspace.layout.baseline(model.lane)
    if not path.exists():
        return None
    try:
        baseline = read_baseline(path)
    except FileError as error:
        raise UserError(f"The baseline cannot be used. {error}. {_RECORD_AGAIN}") from error
    if baseline.model != model.short_name:
        raise UserError(
            f"The baseline {path} is not comparable: it was recorded with the model "
            f"{baseline.model}, not {model.short_name}. {_RECORD_AGAIN}"
        )
    return baseline


def record(scores: Scores) -> Verdict:
    """Write the baseline, unless a check that needs none fails: that state is not one to keep."""
    baseline = snapshot(scores)
    verdict = judge(scores, baseline)
    if verdict.passed:
        write_baseline(scores.workspace.layout.baseline(scores.vectors.model.lane), baseline)
    return verdict


def _notes(scores: Scores, baseline: Baseline | None) -> Iterator[str]:
    workspace = scores.workspace
    if baseline is None:
        path = workspace.layout.short(workspace.layout.baseline(scores.vectors.model.lane))
        yield (
            f"There is no baseline at {path}, so rises in breadth and falls in recall are not "
            "checked. Record one with `alias-tui gate --record`."
        )
        return
    if abs((bar := -baseline.b / baseline.a) - scores.bar) > _SAME_BAR:
        yield f"The curve differs from the baseline's: the bar moved {bar:.3f}→{scores.bar:.3f}."
    if gone := sorted(baseline.ways.keys() - workspace.ways.keys()):
        yield f"No longer scored: {', '.join(gone)}."
    prompts = sum(
        prompt not in workspace.panel.buckets.get(bucket, ())
        for bucket, recorded in baseline.buckets.items()
        for prompt in recorded
    )
    intents = sum(
        not getattr(workspace.labels.get((prompt, way)), "label", 0)
        for way, recorded in baseline.ways.items()
        for prompt in (*recorded.firing, *recorded.missed)
    )
    if prompts or intents:
        what = f"{counted(prompts, 'panel prompt')} and {counted(intents, 'intent')}"
        yield f"{what} of the baseline are gone, and are not compared."

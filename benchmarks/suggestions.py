"""Measures what `suggest` gains on turns that it was not given, and how long it takes.

    python -m benchmarks.suggestions WORKSPACE REVIEWS [--parts gain curve unseen speed]

Each fold leaves out whole conversations and a share of each way's intents, tunes all ways on the
rest, and is counted on what it left out, at a held bar. The curve takes the estimate's quicker
search. The part `unseen` tunes on all of the evidence, and is counted on the probes of `--intents`,
which the workspace does not hold. Nothing is written.
"""

import argparse
import shutil
import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from alias_tui.authoring.tuning.estimate import tuned_quickly
from alias_tui.authoring.tuning.folds import Fires, Fold, folds_of, unseen_fires
from alias_tui.authoring.tuning.trial import Trial
from alias_tui.model.way import Alias
from alias_tui.project import Project, ProjectOptions
from alias_tui.project.saved import SavedFiles
from benchmarks.common import encode_seconds, print_table, scratch_copy

PARTS = ("gain", "curve", "unseen", "speed")
NAMES = ("Misfires", "Wanted ways that fire", "Held-back intents that fire", "Held-back strays")
MOST_SHARE_LEFT = (0.4, None, None, 0.7)  # None means that the count must not fall.
GAIN_HEADERS = ("", "Before", "After", "", "Target", "Met")
REVIEW_COUNTS = (50, 100, 200, 400, 800)
UNSEEN_INTENTS = Path(__file__).with_name("unseen_intents.jsonl")
MOST_ENCODES = 12_000
MOST_SECONDS_TO_THE_FIRST = 2


def without(project: Project, fold: Fold, most_reviews: int | None = None) -> Project:
    workspace = fold.taken_from(project.workspace, most_reviews)
    return replace(project, saved=SavedFiles(workspace, project.scorer, project.scores))


def tuned_in_full(project: Project) -> Project:
    """Give the project with the aliases that `suggest --write` would write."""
    draft = project.take_tunings(list(project.tune())).change.draft
    assert draft is not None
    return project.with_draft(draft)


def quickly_tuned_aliases(project: Project) -> Mapping[str, Alias]:
    *_, trial = tuned_quickly(project.scores, project.scores.competitors, lambda: None)
    return trial.aliases


def counts(project: Project, aliases_by_fold: Mapping[Fold, Mapping[str, Alias]]) -> list[int]:
    return [grid.total() for grid in unseen_fires(project.scores, aliases_by_fold)]


def counts_before(project: Project, folds: Sequence[Fold]) -> list[int]:
    fires = Fires.of(Trial.of(project.scores)).on(project.scores, folds)
    return [grid.total() for grid in fires]


def gain_rows(before: Sequence[int], after: Sequence[int]) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for name, was, now, most in zip(NAMES, before, after, MOST_SHARE_LEFT, strict=True):
        is_met = now <= most * was if most else now >= was
        target = f"at most {most}×" if most else "no fewer"
        ratio = f"{now / was:.2f}×" if was else "n/a"
        rows.append((name, was, now, ratio, target, "yes" if is_met else "no"))
    return rows


def report_gain(project: Project, folds: Sequence[Fold]) -> None:
    tuned = {fold: tuned_in_full(without(project, fold)) for fold in folds}
    after = counts(project, {fold: learner.scores.aliases for fold, learner in tuned.items()})
    estimated = project.cross_validate().estimate().counts.values()
    rows = zip(gain_rows(counts_before(project, folds), after), estimated, strict=True)
    print_table(
        (*GAIN_HEADERS, "What suggest estimates"),
        ((*row, estimate or "n/a") for row, estimate in rows),
    )
    drift = max(abs(learner.scores.bar - project.scores.bar) for learner in tuned.values())
    print(f"In {len(folds)} folds, the refit moves the bar by at most {drift:.4f}.\n")


def report_unseen(workspace: Path, reviews: Path, intents: Path) -> None:
    with scratch_copy(workspace) as root:
        options = ProjectOptions(root, reviews=reviews)
        known = Project.open(options)
        shutil.copyfile(intents, known.layout.evidence_target.with_name("unseen.jsonl"))
        project = Project.open(options)
        fold = Fold(frozenset(), frozenset(project.workspace.turns) - set(known.workspace.turns))
        after = counts(project, {fold: tuned_in_full(without(project, fold)).scores.aliases})
        rows = gain_rows(counts_before(project, [fold]), after)
    print(f"Tuned on all of the evidence, and counted on {len(fold.intents):,} other intents:")
    print_table(GAIN_HEADERS, rows[2:])  # The first two rows count reviews, and none was left out.
    print()


def report_curve(project: Project, folds: Sequence[Fold]) -> None:
    before, rows = counts_before(project, folds), []
    for most_reviews in REVIEW_COUNTS:
        learners = {fold: without(project, fold, most_reviews) for fold in folds}
        after = counts(project, {fold: quickly_tuned_aliases(learners[fold]) for fold in folds})
        # A fold that holds a long conversation leaves fewer reviews than were asked for.
        given = statistics.mean(len(learner.workspace.reviews) for learner in learners.values())
        cells = (
            f"{now} ({now / max(1, was):.2f}×)" for was, now in zip(before, after, strict=True)
        )
        rows.append((most_reviews, round(given), *cells))
    print_table(("Reviews", "Mean given", *NAMES), [("before", "", *before), *rows])
    print()


def report_speed(workspace: Path, reviews: Path) -> None:
    """Time a first search: the workspace's own vectors are cached, and those of no edit are."""
    with scratch_copy(workspace) as root:
        options = ProjectOptions(root, reviews=reviews)
        encode = encode_seconds(Project.open(options).prepare().workspace)
        project = Project.open(options).prepare()
        project.warm_up_encoder()
        start, tunings, first = time.perf_counter(), [], None
        for tuning in project.tune():
            tunings.append(tuning)
            if first is None and tuning.suggestions:
                first = time.perf_counter() - start
        project.take_tunings(tunings)
        tuned = time.perf_counter() - start
        project.cross_validate().estimate()
        estimated = time.perf_counter() - start
    rows = [
        ("The first suggestion", f"{first or 0:.2f} s", f"{MOST_SECONDS_TO_THE_FIRST} s"),
        (
            f"All {len(tunings)} ways",
            f"{tuned:.0f} s, {tuned / encode:,.0f} encodes",
            f"{MOST_ENCODES:,} encodes",
        ),
        (
            "With the estimate",
            f"{estimated:.0f} s, {estimated / encode:,.0f} encodes",
            f"{MOST_ENCODES:,} encodes",
        ),
    ]
    print_table(("", "Time", "Target"), rows)
    texts = project.scorer.embedder.encoded_count
    print(f"One encode takes {encode * 1000:.1f} ms, and {texts:,} texts were encoded.")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("workspace", type=Path)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--folds", type=int, default=6, help="default: 6")
    parser.add_argument("--intents", type=Path, default=UNSEEN_INTENTS)
    arguments = parser.parse_args()
    project = Project.open(ProjectOptions(arguments.workspace, reviews=arguments.reviews))
    folds = folds_of(project.workspace, arguments.folds)
    if "gain" in arguments.parts:
        report_gain(project, folds)
    if "curve" in arguments.parts:
        report_curve(project, folds)
    if "unseen" in arguments.parts:
        report_unseen(arguments.workspace, arguments.reviews, arguments.intents)
    if "speed" in arguments.parts:
        report_speed(arguments.workspace, arguments.reviews)


if __name__ == "__main__":
    main()

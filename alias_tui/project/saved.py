"""The files as they are on disk, with all that is worked out from them once and then shared."""

from dataclasses import replace

from msgspec import Struct, field

from alias_tui.authoring.draft import Draft, StagedWorkspace
from alias_tui.caching import Recent, cached_property
from alias_tui.errors import FileError, UserError
from alias_tui.evaluation.gate.earlier import EarlierState
from alias_tui.evaluation.outcome import StartingPoint
from alias_tui.evaluation.revision import Revision
from alias_tui.evaluation.scores import Scorer, Scores
from alias_tui.matching.matcher import MATCHERS
from alias_tui.model.baseline import Baseline
from alias_tui.model.edits import Operation
from alias_tui.model.workspace import Workspace
from alias_tui.storage.formats.baseline import read_baseline

_RECORD_AGAIN = "record it again with `alias-tui gate --record`"
_REMEMBERED_STAGES = 3


class Stage(Struct):
    """The saved files after some operations. Every draft with those operations shares this."""

    staged: StagedWorkspace
    scores: Scores | None = None
    # A draft's scores are worked out from the last draft's, which usually differs in one alias.
    latest: Scores | None = None
    has_been_judged: bool = False  # All that an outcome needs here has been embedded and built.
    revisions: dict[str, Revision] = field(default_factory=dict)


class SavedFiles:
    def __init__(self, workspace: Workspace, scorer: Scorer, earlier: Scores | None = None) -> None:
        """`earlier` scores are of the same files a moment ago, and are reused where possible."""
        self.workspace = workspace
        self.scorer = scorer
        self.scores_if_known: Scores | None = None
        self._earlier = earlier
        self._stages: Recent[tuple[Operation, ...], Stage] = Recent(_REMEMBERED_STAGES)
        self._baseline_stamp = self._stamp_of_baseline()

    @property
    def scores(self) -> Scores:
        return self.scores_if_known or self._keep(self.scorer.score(self.workspace, self._earlier))

    @property
    def nearest_scores(self) -> Scores | None:
        return self.scores_if_known or self._earlier

    def score_from_cache(self) -> bool:
        """Score the files if that needs no encoder, and say whether they are now scored."""
        scores = self.scores_if_known or self.scorer.score_from_cache(self.workspace, self._earlier)
        return scores is not None and bool(self._keep(scores))

    @cached_property
    def start(self) -> StartingPoint:
        return StartingPoint(self.scores, self.comparable_baseline)

    def stage(self, draft: Draft) -> Stage:
        return self._stages.get(draft.operations, lambda: Stage(draft.staged_on(self.workspace)))

    def forget_revisions(self) -> None:
        """Have git revisions read again, because a name such as HEAD may have moved on."""
        for stage in self._stages.values():
            stage.revisions = {}

    @cached_property
    def baseline(self) -> EarlierState | None:
        """The recorded baseline, if there is one. One that cannot be read is an error."""
        path = self.workspace.layout.baseline(self.scorer.embedder.model.lane)
        if not (path.exists() or path.is_symlink()):
            return None
        try:
            return EarlierState(read_baseline(path))
        except FileError as error:
            message = f"The baseline cannot be used. {error}. Mend it, or {_RECORD_AGAIN}."
            raise UserError(message) from error

    @property
    def comparable_baseline(self) -> EarlierState | None:
        """The recorded baseline, if the gate could judge these files by it."""
        try:
            if self.baseline:
                recorded, scorer = self.baseline.baseline, self.scorer
                if recorded.is_matcher_implied:
                    scorer = replace(scorer, matcher=MATCHERS[recorded.matcher])
                check_comparable(recorded, self.workspace, scorer)
        except UserError:
            return None
        return self.baseline

    @property
    def has_baseline_changed(self) -> bool:
        return self._stamp_of_baseline() != self._baseline_stamp

    def _stamp_of_baseline(self) -> tuple[int, int] | None:
        try:
            status = self.workspace.layout.baseline(self.scorer.embedder.model.lane).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _keep(self, scores: Scores) -> Scores:
        # If two threads scored at once, the first result stands, so that everyone shares it.
        self.scores_if_known = self.scores_if_known or scores
        self._earlier = None
        return self.scores_if_known


def check_comparable(baseline: Baseline, workspace: Workspace, scorer: Scorer) -> None:
    """Refuse a baseline that was recorded for another engine, which must never read as a pass."""
    path = workspace.layout.baseline(scorer.embedder.model.lane)

    def refuse(difference: str, cure: str) -> UserError:
        return UserError(
            f"The baseline {path} is not comparable: it was recorded {difference}. "
            f"{cure}, or {_RECORD_AGAIN}."
        )

    if baseline.with_installed and not workspace.layout.with_installed:
        raise refuse("with --installed", "Pass --installed")
    if baseline.with_installed is False and workspace.layout.with_installed:
        raise refuse("without --installed", "Leave that flag out")
    model, matcher = scorer.embedder.model.short_name, scorer.matcher.id
    if baseline.model != model:
        raise refuse(f"with the model {baseline.model}, not {model}", "Use that model")
    if baseline.matcher != matcher:
        difference = f"with the matcher {baseline.matcher}, not {matcher}"
        raise refuse(difference, f"Pass --matcher {baseline.matcher}")
    settings = scorer.matcher.recorded_settings(workspace)
    for key in baseline.settings | settings:
        was, now = baseline.settings.get(key, "unset"), settings.get(key, "unset")
        if was != now:
            raise refuse(f"with {key} {was}, not {now}", "Set it back")

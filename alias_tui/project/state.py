"""What a project is, and how it is opened, drafted on, written and read again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Clash, Draft, StagedWorkspace
from alias_tui.caching import cached_property
from alias_tui.embedding.embedder import Embedder, OpenEncoder
from alias_tui.embedding.encoder import Report
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import MAX_TOKENS, Model
from alias_tui.errors import UserError
from alias_tui.evaluation.curve_choice import CurveChoice
from alias_tui.evaluation.outcome import Outcome, StartingPoint
from alias_tui.evaluation.scores import Scorer, Scores
from alias_tui.matching.matcher import DEFAULT_MATCHER, MATCHERS, chosen_matcher
from alias_tui.model.edits import Edit
from alias_tui.model.layout import Layout
from alias_tui.model.problem import Problem, without_repeats
from alias_tui.model.workspace import Workspace
from alias_tui.project.change import Change
from alias_tui.project.options import ProjectOptions
from alias_tui.project.reading import read_workspace
from alias_tui.project.saved import SavedFiles, Stage
from alias_tui.storage.edits import SavePlan, commit, edited, revert
from alias_tui.storage.formats.drafts import DraftStore, read_draft
from alias_tui.storage.loading import describe_sources, load_workspace

MATCHER_NAMES = tuple(MATCHERS)


@dataclass(frozen=True)
class EncoderHost:
    """Says where the encoder runs, and takes its lines of status."""

    report: Report = lambda status: None
    open_encoder: OpenEncoder = load_encoder

    @classmethod
    def in_own_process(cls, report: Report) -> Self:
        """Host the encoder in a subprocess, so that its imports never hold up a screen."""
        from alias_tui.embedding.encoder_process import EncoderProcess

        return cls(report, EncoderProcess)


@dataclass(frozen=True, eq=False)
class ProjectState:
    options: ProjectOptions
    host: EncoderHost
    saved: SavedFiles
    draft: Draft
    recovery_notes: tuple[str, ...] = ()  # These tell of a killed save that opening has finished.

    @classmethod
    def open(
        cls,
        options: ProjectOptions,
        host: EncoderHost | None = None,
        *,
        may_create_files: bool = False,
        may_be_empty: bool = False,
    ) -> Self:
        """Open the workspace that `read_workspace` finds. Nothing is embedded until needed."""
        workspace, notes = read_workspace(
            options, may_create_files=may_create_files, may_be_empty=may_be_empty
        )
        host = host or EncoderHost()
        return cls(options, host, SavedFiles(workspace, _scorer_for(options, host)), Draft(), notes)

    def close(self) -> None:
        """Stop the encoder, which every project that was derived from this one shares."""
        self.scorer.embedder.close()

    def reloaded(self) -> Self:
        """Read the files again, and keep the draft. If nothing has changed, give this project."""
        workspace = load_workspace(self.layout)
        if workspace == self.saved.workspace and not self.saved.has_baseline_changed:
            return self
        saved = SavedFiles(workspace, self.scorer, self.saved.nearest_scores)
        return replace(self, saved=saved).with_draft(self.draft, drop_saved_edits=True)

    def with_draft(self, draft: Draft, *, drop_saved_edits: bool = False) -> Self:
        if drop_saved_edits:
            draft = draft.without_saved_edits(self.saved.stage(draft).staged.workspace)
        return self if draft is self.draft else replace(self, draft=draft)

    def with_matcher(self, name: str) -> Self:
        scorer = replace(self.scorer, matcher=MATCHERS[name])
        saved = SavedFiles(self.saved.workspace, scorer)
        return replace(self, options=replace(self.options, matcher=name), saved=saved)

    def with_language_lane(self, lane: str) -> Self:
        """Score on another language lane, with an encoder of its own."""
        options = self.options
        # A given model or curve belongs to the lane that it was given for.
        if lane != Model.choose(options.model, options.lane, options.installed).lane:
            options = replace(options, model=None, calibration=None, lane=lane)
        return replace(
            self, saved=SavedFiles(self.saved.workspace, _scorer_for(options, self.host))
        )

    def apply(self, change: Change) -> SavePlan:
        """Write a change, wholly or not at all. Call `reloaded` to see the result."""
        return commit(change.workspace, change.edits)

    def undo(self, applied: SavePlan) -> None:
        """Take back what `apply` did, unless the same rows have been changed again since."""
        revert(applied)

    def draft_store(self) -> DraftStore:
        """Open the store that keeps an app's draft safe from a kill."""
        return DraftStore(self.layout)

    def left_draft(self, path: Path) -> Draft:
        """Read a draft that an app left behind, without any edits that its last save did write."""
        return self.with_draft(Draft.restored(read_draft(path)), drop_saved_edits=True).draft

    @property
    def layout(self) -> Layout:
        return self.saved.workspace.layout

    @property
    def scorer(self) -> Scorer:
        return self.saved.scorer

    @property
    def staged(self) -> StagedWorkspace:
        return self._stage.staged

    @property
    def workspace(self) -> Workspace:
        """The files after the draft's operations. `edit_of` gives a way's drafted alias."""
        return self.staged.workspace

    @property
    def sources(self) -> list[tuple[str, str]]:
        """Which files were chosen, or where those that are missing would be."""
        return describe_sources(self.saved.workspace)

    @property
    def problems(self) -> list[Problem]:
        """What is wrong in the files, with one entry for all that share a message."""
        return without_repeats(p for p in self.saved.workspace.problems if p.kind != "unscored")

    @property
    def clashes(self) -> list[Clash]:
        return self.draft.clashes(self.workspace)

    def check_readable(self) -> None:
        """Refuse to go on if a file cannot be read at all, as any figure would then be wrong."""
        for problem in self.saved.workspace.problems:
            if problem.kind == "unreadable":
                raise UserError(str(problem))

    def edit_of(self, way: str) -> AliasEdit:
        return self.draft.edit_of(self.workspace.way(way))

    def saved_id(self, way: str) -> str | None:
        """Give the id that a way has on disk, or None if it is only in the draft."""
        former = next((old for old, new in self.staged.renamed.items() if new == way), None)
        is_saved_as_is = way in self.saved.workspace.every_way and way not in self.staged.renamed
        return former or (way if is_saved_as_is else None)

    @cached_property
    def scores(self) -> Scores:
        """The scores with the whole draft."""
        stage = self._stage
        if stage.scores is None:
            saved = self.saved.scores
            is_as_saved = self.workspace is self.saved.workspace
            stage.scores = saved if is_as_saved else self.scorer.score(self.workspace, saved)
        aliases = self.draft.aliases(self.workspace)
        if not aliases:
            return stage.scores
        stage.latest = (stage.latest or stage.scores).with_aliases(
            {**stage.scores.aliases, **aliases}
        )
        return stage.latest

    @cached_property
    def outcome(self) -> Outcome:
        """What the draft does to the saved files."""
        return self.saved.start.outcome(self.scores, self.staged.renamed)

    def outcome_since(self, earlier: Scores) -> Outcome:
        """Give what has changed since any earlier scores, such as those of the app's launch."""
        return StartingPoint(earlier).outcome(self.scores, self.staged.renamed)

    @property
    def is_ready(self) -> bool:
        """Whether `scores` and the outcome's verdict can be had at once, without the encoder."""
        if self.saved.scores_if_known is None:
            return False
        texts = [edit.alias.text for edit in self.draft.alias_edits.values()]
        return not self.draft or (self._stage.has_been_judged and self.scorer.embedder.has(texts))

    def score_from_cache(self) -> bool:
        """Score the saved files if their vectors are all cached, and say whether they were."""
        return self.saved.score_from_cache()

    def prepare(self) -> Self:
        """Do all the waiting now, so that this project and later edits of aliases are ready."""
        texts = [edit.alias.text for edit in self.draft.alias_edits.values()]
        self.scorer.embedder.prepare(texts, urgent=True, shareable=True)
        if not self._stage.has_been_judged:
            outcome = self.outcome
            # Asking for these builds all that later outcomes share.
            _ = outcome.new_failures, outcome.changes, outcome.before.panel, outcome.after.panel
            self._stage.has_been_judged = True
        return self

    def warm_up_encoder(self) -> None:
        """Load the model now, so that the first typed text does not wait for it."""
        self.scorer.embedder.warm_up()

    def score_notes(self, scores: Scores | None = None) -> list[str]:
        """List what someone who reads the scores must know about them."""
        scores = scores or self.scores
        notes = [*scores.notes(), *filter(None, [scores.embedder.cache_fault])]
        for way, alias in scores.aliases.items():
            if scores.embedder.is_cut(alias.text):
                path = scores.workspace.ways[way].path
                notes.append(
                    f"{path}: the alias is past {MAX_TOKENS} tokens, and its tail is ignored"
                )
        return notes

    @cached_property
    def scores_without_evidence(self) -> Scores:
        """Scores for a job that needs the bar, but counts no probes.

        They leave out the probes that are not in the fit, so a cold start has them far sooner.
        """
        if self.saved.scores_if_known or self.draft:
            return self.scores
        return self.scorer.score(self.workspace.without_evidence())

    def change_to(self, name: str, draft: Draft, notes: Sequence[str] = ()) -> Change:
        """Propose a new draft. A new operation that does not apply is refused."""
        drafted = self.with_draft(draft)
        for operation, reason in drafted.staged.refused.items():
            if operation not in self.draft.operations:
                raise UserError(reason)
        for way in draft.alias_edits.keys() - self.draft.alias_edits.keys():
            self.layout.check_writable(drafted.workspace.way(way).path)
        edits = draft.as_edits()
        return Change(
            name, self.saved.workspace, edits, lambda: drafted.outcome, draft, tuple(notes)
        )

    def _direct_change(self, name: str, edits: Sequence[Edit], notes: Sequence[str] = ()) -> Change:
        """Propose edits that are written at once, and so apply to the saved ways and ids."""
        saved = self.saved

        def work_out() -> Outcome:
            after = saved.scorer.score(edited(saved.workspace, edits), saved.scores)
            if after.curve == saved.scores.curve:
                return saved.start.outcome(after)
            # Both sides have the new labels, so that the outcome is the refit's alone.
            before = after.with_curve(saved.scores.curve)
            return StartingPoint(before, saved.comparable_baseline, saved.scores).outcome(after)

        return Change(name, saved.workspace, tuple(edits), work_out, notes=tuple(notes))

    def _required_saved_id(self, way: str) -> str:
        saved_id = self.saved_id(way)
        if saved_id is None:
            raise UserError(f"{way} is only in the draft. Save it first.")
        return saved_id

    def _as_saved(self, name: str) -> str:
        """Give a way's id on disk, and leave alone a name that is no way of the draft."""
        return self._required_saved_id(name) if name in self.workspace.every_way else name

    @cached_property
    def _stage(self) -> Stage:
        return self.saved.stage(self.draft)


def _scorer_for(options: ProjectOptions, host: EncoderHost) -> Scorer:
    matcher = chosen_matcher(options.matcher) or DEFAULT_MATCHER
    model = Model.choose(options.model, options.lane, options.installed)
    manifest = options.manifest
    if options.cache_dir and not manifest:
        manifest = next(options.cache_dir.glob("embed-manifest.json"), None)
    curves = CurveChoice.find(model, options.calibration, manifest)
    return Scorer(Embedder(model, host.report, host.open_encoder), curves, matcher)

"""Finding what an earlier state measured and a later one does not. All of that counts as lost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

from msgspec import Struct

from alias_tui.evaluation.gate.gutting import lost_guidance
from alias_tui.evaluation.gate.recording import has_refire
from alias_tui.evaluation.roles import GOLDEN_NONE_SOURCE, bucket_source
from alias_tui.evaluation.scores import Scores
from alias_tui.model.baseline import Baseline, RecordedWay
from alias_tui.model.decision import NEGATIVES_SOURCE, REMOVED_BODY, AcceptedRemoval
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace
from alias_tui.text import counted, listed

_WAYS_NAMED = 4


class Removal(Struct, frozen=True):
    """A way, a way's guidance, a label, a panel prompt or a shared review that is gone."""

    owner: str  # This is a way's id, or the name of the listing that held the turn.
    noun: str
    part: str = ""  # This tells the owner's parts apart, and is empty if the whole way is gone.
    turn: Turn | None = None  # A review's turn is left out, so that no report can quote it.
    cause: str = ""  # Only the loss of a way or of its guidance has a cause.

    @classmethod
    def of_turn(cls, owner: str, noun: str, turn: Turn) -> Self:
        return cls(owner, noun, turn.digest, turn)

    @property
    def key(self) -> tuple[str, str]:
        return self.owner, self.part

    @property
    def is_whole_way(self) -> bool:
        return not self.part


def find_removals(baseline: Baseline, later: Scores) -> list[Removal]:
    """List what is gone since a baseline, which must already have the later ids."""
    removals = (
        *_lost_ways(baseline, later),
        *_lost_labels(baseline, later),
        *_lost_listings(baseline, later),
        *_lost_reviews(baseline, later),
    )
    return list({removal.key: removal for removal in removals}.values())


def accepted_removals_in(workspace: Workspace) -> list[AcceptedRemoval]:
    return [decision for decision in workspace.decisions if isinstance(decision, AcceptedRemoval)]


def lapsed_acceptances(baseline: Baseline, workspace: Workspace) -> tuple[AcceptedRemoval, ...]:
    """List the accepted removals of ways and turns that a new baseline holds once more.

    If they were kept, the same things could later be lost by accident and the gate would pass.
    """
    present = {(way, "") for way, way_record in baseline.ways.items() if _is_shown(way_record)}
    present.update((way, row.turn.digest) for row in baseline.turns for way in row.labels)
    for name, turns in baseline.buckets.items():
        present.update((bucket_source(name), turn.digest) for turn in turns)
    accepted = accepted_removals_in(workspace)
    return tuple(each for each in accepted if (each.owner, each.digest) in present)


def _is_shown(recorded: RecordedWay) -> bool:
    return bool(recorded.words and recorded.has_refire)


def describe_removals(removals: Sequence[Removal]) -> str:
    """Say in a sentence or two what is no longer measured, without quoting any turn."""
    sentences = []
    for noun, lead in (("way", "Lost"), ("guidance", "Lost the guidance of")):
        ways = [f"{each.owner} ({each.cause})" for each in removals if each.noun == noun]
        if ways:
            names = listed(ways, _WAYS_NAMED, "; ")
            sentences.append(f"{lead} {counted(len(ways), 'way')}: {names}.")
    nouns = Counter(removal.noun for removal in removals if not removal.cause)
    if nouns:
        deleted = (counted(count, noun) for noun, count in nouns.items())
        sentences.append(f"Deleted: {', '.join(deleted)}.")
    return " ".join(sentences)


def _lost_ways(baseline: Baseline, later: Scores) -> Iterator[Removal]:
    file_faults = {
        problem.way: f"its file is {problem.kind}: {problem.message}"
        for problem in later.workspace.problems
        if problem.kind in ("broken", "unscored")
    }
    for way, recorded in baseline.ways.items():
        cause = _why_lost(way, recorded, later, file_faults.get(way))
        if cause:
            yield Removal(way, "way", cause=cause)
            continue
        cause = lost_guidance(way, recorded, later)
        if cause:
            yield Removal(way, "guidance", REMOVED_BODY, cause=cause)


def _why_lost(way: str, recorded: RecordedWay, later: Scores, file_fault: str | None) -> str | None:
    corpus = later.corpus
    if way not in corpus.index_of:
        return file_fault or "it is gone"
    if way in corpus.switched_off:
        return corpus.switched_off[way]
    if recorded.words and not corpus.competes[corpus.index_of[way]]:
        return corpus.ineligible.get(way) or file_fault or "it has no alias"
    had_regex = recorded.source and (recorded.source.pattern or recorded.source.commands)
    has_regex = any(file.pattern or file.commands for file in corpus.triggers(way))
    if had_regex and not has_regex and not corpus.competes[corpus.index_of[way]]:
        return "it has no pattern: or commands: any more"
    if recorded.has_refire and not has_refire(corpus, way):
        return "it has no refire: line, so it is never shown"
    return None


def _lost_labels(baseline: Baseline, later: Scores) -> Iterator[Removal]:
    """List the labels that were deleted, but not those that were rewritten or reassigned."""
    workspace, table = later.workspace, later.probes.table
    for row in baseline.turns:
        column = table.turn_index.get(row.turn)
        owners = () if column is None else table.owners.get(column, ())
        has_new_owner = any(not row.labels.get(owner) for owner in owners)
        for way, label in row.labels.items():
            is_kept = (row.turn, way) in workspace.labels or (label and has_new_owner)
            # The labels of a way that is gone are part of that way's removal.
            if not is_kept and way in workspace.ways:
                yield Removal.of_turn(way, "intent" if label else "negative", row.turn)


def _lost_listings(baseline: Baseline, later: Scores) -> Iterator[Removal]:
    """List the prompts that have left a bucket, the golden prompts, or an old baseline's probes."""
    workspace = later.workspace
    for name, turns in baseline.buckets.items():
        kept = set(workspace.panel.buckets.get(name, ()))
        for turn in turns:
            if turn not in kept:
                yield Removal.of_turn(bucket_source(name), "panel prompt", turn)
    in_buckets = {turn for turns in baseline.buckets.values() for turn in turns}
    silent = set(workspace.silent)
    for row in baseline.turns:
        if row.must_fire_nothing and row.turn not in silent:
            yield Removal.of_turn(GOLDEN_NONE_SOURCE, "golden prompt", row.turn)
        # A baseline of version 2 holds a negative's prompt, but does not say whose it was.
        is_old_negative = not (row.must_fire_nothing or row.labels or row.turn in in_buckets)
        if is_old_negative and row.turn not in later.probes.table.turn_index:
            yield Removal.of_turn(NEGATIVES_SOURCE, "negative", row.turn)


def _lost_reviews(baseline: Baseline, later: Scores) -> Iterator[Removal]:
    # A file that `--reviews` names stands in for the shared reviews, which are then not read.
    if later.workspace.layout.reviews_override is None:
        kept = {review.turn.digest for review in later.workspace.reviews}
        for digest in baseline.shared_reviews:
            if digest not in kept:
                yield Removal("reviews", "shared review", digest)

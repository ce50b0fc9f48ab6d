"""Every kind of change that alias-tui makes to files, each as a plain value.

`storage.edits` applies a list of them, either to a workspace in memory or to the disk. Each edit
names ways by the ids that they have after the edits before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from alias_tui.model.baseline import Baseline
from alias_tui.model.decision import Decision
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias, PatternKey, is_within
from alias_tui.text import counted


class SetAlias(msgspec.Struct, frozen=True, tag_field="kind", tag="alias"):
    """Replace a way's alias, or give an unscored way the fields that it lacks."""

    way: str
    alias: Alias

    def __str__(self) -> str:
        return f"set the alias of {self.way}"


class SetPattern(msgspec.Struct, frozen=True, tag_field="kind", tag="pattern"):
    """Replace or add a way's `pattern:` or `commands:` line. An empty regex removes the line."""

    way: str
    key: PatternKey
    regex: str

    def __str__(self) -> str:
        return f"set {self.key}: of {self.way}"


class SetBody(msgspec.Struct, frozen=True, tag_field="kind", tag="body"):
    way: str
    body: str

    def __str__(self) -> str:
        return f"rewrite the body of {self.way}"


class NewWay(msgspec.Struct, frozen=True, tag_field="kind", tag="new"):
    way: str
    alias: Alias
    body: str = ""
    split_from: str | None = None  # The new way takes the `scope:` and `when:` of this way.

    def __str__(self) -> str:
        return f"new way {self.way}"


class MoveWay(msgspec.Struct, frozen=True, tag_field="kind", tag="move"):
    """Move a folder of ways. If it was moved by other means, only what refers to it follows."""

    old: str
    new: str

    def renamed(self, way: str) -> str:
        return self.new + way.removeprefix(self.old) if is_within(way, self.old) else way

    def __str__(self) -> str:
        return f"move {self.old} to {self.new}"


class Reassign(msgspec.Struct, frozen=True, tag_field="kind", tag="reassign"):
    """Make some intents of one way the intents of another."""

    source: str
    target: str
    turns: tuple[Turn, ...]

    def __str__(self) -> str:
        return f"reassign {counted(len(self.turns), 'intent')} from {self.source} to {self.target}"


@dataclass(frozen=True)
class Label:
    """A label of 1 says that the turn must fire the way, and 0 that it must not."""

    turn: Turn
    way: str
    label: int
    is_fitted: bool = False


class SetLabels(msgspec.Struct, frozen=True):
    """Write each label to the fit or to the evidence, and take out rows that contradict it.

    A row that agrees with a label stays in its author's own evidence or golden file.
    """

    labels: tuple[Label, ...]
    reason: str = ""  # Labels that were given together keep this, and can be withdrawn by it.


class RemoveLabels(msgspec.Struct, frozen=True):
    pairs: tuple[tuple[Turn, str], ...]


class RemoveLabelGroup(msgspec.Struct, frozen=True):
    """Take out the evidence rows that were given together for this reason."""

    reason: str


class MoveLabels(msgspec.Struct, frozen=True, tag_field="kind", tag="move_labels"):
    """Move labelled rows into the fit or out of it. A golden or read-only row is copied."""

    labels: tuple[Label, ...]  # Each one's `is_fitted` says where it is to be.

    def __str__(self) -> str:
        entering = sum(label.is_fitted for label in self.labels)
        return f"move {counted(entering, 'row')} into the fit and {len(self.labels) - entering} out"


class SetFireProbability(msgspec.Struct, frozen=True, tag_field="kind", tag="fire_probability"):
    """Set `semantic_fire_probability` in the project's ways.yaml."""

    probability: float

    def __str__(self) -> str:
        return f"set semantic_fire_probability to {self.probability:g}"


class SetReviews(msgspec.Struct, frozen=True):
    """Store reviews, each in the file that its `is_shared` names, and remove other turns' reviews.

    The reviews of a turn replace all that were stored for that turn, in either file.
    """

    reviews: tuple[Review, ...] = ()
    removed: tuple[Turn, ...] = ()


class HandOverReviews(msgspec.Struct, frozen=True, tag_field="kind", tag="hand_over_reviews"):
    """Have the reviews that name `source` follow a way that was split off it.

    The target becomes acceptable wherever the source was wanted or acceptable. On the turns with
    the given digests, the target is wanted in the source's place, and the source is acceptable.
    """

    source: str
    target: str
    digests: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"carry the reviews of {self.source} to {self.target}"


class SetDecisions(msgspec.Struct, frozen=True):
    """Keep decisions in place of any with the same keys, and drop those that are withdrawn."""

    decisions: tuple[Decision, ...] = ()
    withdrawn: tuple[Decision, ...] = ()


class AddToPanel(msgspec.Struct, frozen=True):
    """Append the prompts that a bucket lacks, making the bucket or the file if need be."""

    bucket: str
    turns: tuple[Turn, ...]


class RecordBaseline(msgspec.Struct, frozen=True):
    baseline: Baseline
    language_lane: str


# An operation is an edit that a draft can hold until the author saves it. It is stored as its tag
# and its fields, so renaming either needs a new version of the format of drafts.
Operation = (
    SetAlias
    | SetPattern
    | SetBody
    | NewWay
    | MoveWay
    | Reassign
    | MoveLabels
    | SetFireProbability
    | HandOverReviews
)
Edit = (
    Operation
    | SetLabels
    | RemoveLabels
    | RemoveLabelGroup
    | SetReviews
    | SetDecisions
    | AddToPanel
    | RecordBaseline
)


class StoredAliasEdit(msgspec.Struct, frozen=True):
    base: Alias
    edited: Alias


class StoredDraft(msgspec.Struct, frozen=True):
    """What is kept of an unsaved draft, so that a killed app loses nothing."""

    edits: dict[str, StoredAliasEdit]  # They go by each way's id after the operations.
    operations: tuple[Operation, ...] = ()


def id_after(edits: Sequence[Edit], way: str) -> str:
    """Give the id that a way has once the moves among `edits` are made."""
    for edit in edits:
        if isinstance(edit, MoveWay):
            way = edit.renamed(way)
    return way

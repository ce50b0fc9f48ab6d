"""All that is staged: operations on the set of ways, and then edits of their aliases."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.alias import Alias
from alias_tui.storage.drafts import StoredDraft, StoredEdit
from alias_tui.storage.operations import MoveWay, Operation
from alias_tui.storage.plans import new_id, plan_save
from alias_tui.storage.saving import SavePlan
from alias_tui.storage.ways import Way
from alias_tui.storage.workspace import Workspace

_unedited = functools.lru_cache(maxsize=64)(AliasEdit.of)


@dataclass(frozen=True)
class Clash:
    """A staged edit whose way has since changed on disk, or can no longer be read."""

    way: str
    mine: AliasEdit
    theirs: Alias | None


@dataclass(frozen=True)
class Staged:
    workspace: Workspace  # With the operations that still apply, but with no edit.
    refused: Mapping[Operation, str] = field(default_factory=dict)  # The others, and why.


@dataclass(frozen=True)
class Draft:
    operations: tuple[Operation, ...] = ()
    # By each way's id after the operations. One that changes nothing may still hold a word that
    # was added and switched off.
    words: Mapping[str, AliasEdit] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: StoredDraft) -> Self:
        edits = {way: AliasEdit.of(its.base, its.edited) for way, its in stored.edits.items()}
        return cls(stored.operations, edits)

    def stored(self) -> StoredDraft:
        edits = {way: StoredEdit(edit.base, edit.alias) for way, edit in self.edits.items()}
        return StoredDraft(edits, self.operations)

    @functools.cached_property
    def edits(self) -> dict[str, AliasEdit]:
        return {way: edit for way, edit in self.words.items() if edit.is_edited}

    def __len__(self) -> int:
        return len(self.operations) + len(self.edits)

    def edit_of(self, way: Way) -> AliasEdit:
        edit = self.words.get(way.id)
        return edit if edit and (edit.is_edited or edit.base == way.alias) else _unedited(way.alias)

    def alias(self, way: Way) -> Alias:
        return self.edits[way.id].alias if way.id in self.edits else way.alias

    def with_edits(self, edits: Mapping[str, AliasEdit | None]) -> Self:
        """None is a way as it is on disk."""
        return replace(self, words={w: its for w, its in {**self.words, **edits}.items() if its})

    def with_operation(self, operation: Operation) -> Self:
        renamed = operation.renamed if isinstance(operation, MoveWay) else str
        words = {renamed(way): edit for way, edit in self.words.items()}
        return replace(self, operations=(*self.operations, operation), words=words)

    def without(self, *operations: Operation) -> Self:
        return replace(self, operations=tuple(o for o in self.operations if o not in operations))

    def staged(self, workspace: Workspace) -> Staged:
        refused = {}
        for operation in self.operations:
            try:
                workspace = operation.applied(workspace)
            except UserError as error:
                refused[operation] = str(error)
        return Staged(workspace, refused)

    def following(self, staged: Workspace) -> Self:
        """Without the edits that the files on disk now hold anyway."""
        held = (
            way for way, alias in self.aliases(staged).items() if staged.ways[way].alias == alias
        )
        return self.with_edits(dict.fromkeys(held))

    def aliases(self, staged: Workspace) -> dict[str, Alias]:
        return {way: edit.alias for way, edit in self.edits.items() if way in staged.ways}

    def clashes(self, staged: Workspace) -> list[Clash]:
        on_disk = {way: staged.ways[way].alias for way in self.aliases(staged)}
        return [
            Clash(way, edit, on_disk.get(way))
            for way, edit in self.edits.items()
            if on_disk.get(way) != edit.base
        ]

    def renamed(self, workspace: Workspace) -> dict[str, str]:
        if not self.operations:
            return {}
        return {way: new_id(self.operations, way) for way in workspace.ways}

    def plan(self, workspace: Workspace) -> SavePlan:
        aliases = {way: edit.alias for way, edit in self.edits.items()}
        return plan_save(workspace, aliases, self.operations)

    def outcome(self, saved: Scores) -> Outcome:
        """Blocks while anything is embedded."""
        staged = self.staged(saved.workspace).workspace
        base = saved if staged is saved.workspace else saved.scorer.score(staged)
        return Outcome(
            saved, base.with_aliases(self.aliases(staged)), self.renamed(saved.workspace)
        )

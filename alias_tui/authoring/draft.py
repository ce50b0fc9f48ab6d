"""A draft is all that is staged but not yet saved: operations first, and then edits of aliases."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from msgspec import Struct

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.caching import cached_property
from alias_tui.errors import UserError
from alias_tui.model.edits import Edit, Operation, SetAlias, StoredAliasEdit, StoredDraft, id_after
from alias_tui.model.way import Alias, Way
from alias_tui.model.workspace import Workspace
from alias_tui.storage.edits import edited

_unedited = functools.lru_cache(maxsize=64)(AliasEdit.of)


class Clash(Struct, frozen=True):
    """A staged edit whose way has since changed on disk, or can no longer be read."""

    way: str
    mine: AliasEdit
    theirs: Alias | None


class StagedWorkspace(Struct, frozen=True):
    """A workspace after a draft's operations, but before its edits of aliases."""

    workspace: Workspace
    refused: Mapping[Operation, str]  # These operations no longer apply, each for the given reason.
    renamed: Mapping[str, str]  # This gives the new id of each saved way that has moved.


@dataclass(frozen=True)
class Draft:
    operations: tuple[Operation, ...] = ()
    # These go by each way's id after the operations. One that changes nothing may still hold a
    # word that was added and then switched off.
    words: Mapping[str, AliasEdit] = field(default_factory=dict)

    @classmethod
    def restored(cls, stored: StoredDraft) -> Self:
        words = {way: AliasEdit.of(edit.base, edit.edited) for way, edit in stored.edits.items()}
        return cls(stored.operations, words)

    def stored(self) -> StoredDraft:
        edits = {way: StoredAliasEdit(e.base, e.alias) for way, e in self.alias_edits.items()}
        return StoredDraft(edits, self.operations)

    @cached_property
    def alias_edits(self) -> dict[str, AliasEdit]:
        return {way: edit for way, edit in self.words.items() if edit.is_edited}

    def __len__(self) -> int:
        return len(self.operations) + len(self.alias_edits)

    def as_edits(self) -> tuple[Edit, ...]:
        aliases = (SetAlias(way, edit.alias) for way, edit in sorted(self.alias_edits.items()))
        return (*self.operations, *aliases)

    def edit_of(self, way: Way) -> AliasEdit:
        """Give a way's words as the draft has them."""
        edit = self.words.get(way.id)
        return edit if edit and (edit.is_edited or edit.base == way.alias) else _unedited(way.alias)

    def with_edits(self, edits: Mapping[str, AliasEdit | None]) -> Self:
        """Stage edits of aliases. None puts a way's alias back to what is saved."""
        merged = {**self.words, **edits}
        return replace(self, words={way: edit for way, edit in merged.items() if edit})

    def with_operations(self, *operations: Operation) -> Self:
        words = {id_after(operations, way): edit for way, edit in self.words.items()}
        return replace(self, operations=(*self.operations, *operations), words=words)

    def without_operations(self, *operations: Operation) -> Self:
        kept = tuple(operation for operation in self.operations if operation not in operations)
        return replace(self, operations=kept)

    def since(self, saved: "Draft") -> Self:
        """Give whatever was staged after a draft that has now been saved."""
        words = {way: edit for way, edit in self.words.items() if edit != saved.words.get(way)}
        return replace(self.without_operations(*saved.operations), words=words)

    def staged_on(self, saved: Workspace) -> StagedWorkspace:
        workspace, refused = saved, {}
        for operation in self.operations:
            try:
                workspace = edited(workspace, [operation])
            except UserError as error:
                refused[operation] = str(error)
        applied = [operation for operation in self.operations if operation not in refused]
        new_ids = {way: id_after(applied, way) for way in saved.every_way} if applied else {}
        renamed = {old: new for old, new in new_ids.items() if old != new}
        return StagedWorkspace(workspace, refused, renamed)

    def aliases(self, staged: Workspace) -> dict[str, Alias]:
        return {way: edit.alias for way, edit in self.alias_edits.items() if way in staged.ways}

    def without_saved_edits(self, staged: Workspace) -> Self:
        """Drop the edits that the files on disk now hold anyway."""
        aliases = self.aliases(staged)
        saved = [way for way, alias in aliases.items() if staged.ways[way].alias == alias]
        return self.with_edits(dict.fromkeys(saved)) if saved else self

    def clashes(self, staged: Workspace) -> list[Clash]:
        on_disk = {way: staged.ways[way].alias for way in self.aliases(staged)}
        return [
            Clash(way, edit, on_disk.get(way))
            for way, edit in self.alias_edits.items()
            if on_disk.get(way) != edit.base
        ]

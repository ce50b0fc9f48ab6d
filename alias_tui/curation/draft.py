"""Staged edits across many ways."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from alias_tui.curation.wording import Wording
from alias_tui.files.alias import Alias
from alias_tui.files.drafts import StoredEdit
from alias_tui.files.saving import Rewrite, rewrite
from alias_tui.files.ways import Way
from alias_tui.files.workspace import Workspace

_unedited = functools.lru_cache(maxsize=64)(Wording.of)


@dataclass(frozen=True)
class Clash:
    """A staged edit whose way has since changed on disk, or can no longer be read."""

    way: str
    mine: Wording
    theirs: Alias | None


class Draft:
    def __init__(self) -> None:
        self._wordings: dict[str, Wording] = {}
        self._typed: tuple[str, Wording] | None = None

    @property
    def edits(self) -> dict[str, Wording]:
        """The ways that differ from where they started, text still being typed included."""
        wordings = self._wordings | dict([self._typed] if self._typed else [])
        return {way: wording for way, wording in wordings.items() if wording.is_edited}

    def wording(self, way: Way) -> Wording:
        return self._staged(way) or _unedited(way.alias)

    def alias(self, way: Way) -> Alias:
        return staged.alias if (staged := self._staged(way)) else way.alias

    def _staged(self, way: Way) -> Wording | None:
        if self._typed and self._typed[0] == way.id:
            return self._typed[1]
        staged = self._wordings.get(way.id)
        return staged if staged and (staged.is_edited or staged.base == way.alias) else None

    def put(self, wordings: Mapping[str, Wording | None]) -> dict[str, Wording | None]:
        """Stage `wordings` and return those they replace. None is a way as it is on disk."""
        self._typed = None
        before = {way: self._wordings.pop(way, None) for way in wordings}
        self._wordings |= {way: wording for way, wording in wordings.items() if wording}
        return before

    def preview(self, way: str, wording: Wording | None) -> None:
        """Show text as it is typed, before it is staged."""
        self._typed = (way, wording) if wording else None

    def clear(self) -> None:
        self._wordings.clear()
        self._typed = None

    def follow(self, workspace: Workspace) -> None:
        """Drop the edits that the files on disk now hold anyway."""
        for way, wording in self.edits.items():
            if way in workspace.ways and workspace.ways[way].alias == wording.alias:
                self._wordings.pop(way, None)

    def aliases(self, workspace: Workspace) -> dict[str, Alias]:
        return {way: edit.alias for way, edit in self.edits.items() if way in workspace.ways}

    def clashes(self, workspace: Workspace) -> list[Clash]:
        on_disk = {way: workspace.ways[way].alias for way in self.aliases(workspace)}
        return [
            Clash(way, wording, on_disk.get(way))
            for way, wording in self.edits.items()
            if on_disk.get(way) != wording.base
        ]

    def rewrites(self, workspace: Workspace) -> list[Rewrite]:
        aliases = sorted(self.aliases(workspace).items())
        return [rewrite(workspace.ways[way], alias) for way, alias in aliases]

    def stored(self) -> dict[str, StoredEdit]:
        return {way: StoredEdit(edit.base, edit.alias) for way, edit in self.edits.items()}

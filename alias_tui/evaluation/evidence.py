"""Evidence is a set of turns with their roles and their matches."""

from collections.abc import Callable, Mapping
from typing import Generic, Self, TypeVar

from msgspec import Struct

from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.matching.grid import Grid
from alias_tui.matching.matches import Matches
from alias_tui.model.curve import Curve
from alias_tui.model.way import Alias

Table = TypeVar("Table", bound=RoleTable, covariant=True)


class Evidence(Struct, Generic[Table], frozen=True, eq=False):
    table: Table
    matches: Matches
    is_reviewed: bool = False

    def following(self, aliases: Mapping[str, Alias], curve: Curve) -> Self:
        """Match the same turns with other aliases and another curve."""
        matches = self.matches.with_aliases(aliases).with_curve(curve)
        if matches is self.matches:
            return self
        return type(self)(self.table, matches, self.is_reviewed)

    def counted_fires(self, matches: Matches) -> Grid:
        """Pick the fires that count, from these matches or from others of the same turns.

        On probes those are the semantic fires. On reviews a keyword's fire counts too, and a wanted
        way counts as firing by any rule.
        """
        if not self.is_reviewed:
            return matches.fires
        wanted_fires = matches.injected & self.table.grid(Role.WANTED)
        return matches.fires | matches.keyword_fires | wanted_fires


class DeferredEvidence:
    """Evidence that is embedded and matched only when first needed, so that a launch is quick.

    All the scores that derive from one workspace share this object. Each is worked out from the
    last one asked for, which usually differs in a single alias.
    """

    def __init__(self, build: Callable[[], Evidence[RoleTable]]) -> None:
        self._build = build
        self._latest: Evidence[RoleTable] | None = None

    @property
    def is_built(self) -> bool:
        return self._latest is not None

    def following(self, aliases: Mapping[str, Alias], curve: Curve) -> Evidence[RoleTable]:
        evidence = self._latest = (self._latest or self._build()).following(aliases, curve)
        return evidence

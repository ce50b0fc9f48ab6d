"""Probes whose way does not exist, and the way that they were probably meant for."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from alias_tui.storage.probes import Probe
from alias_tui.storage.problems import Problem
from alias_tui.storage.ways import Way

_MOST_GUESSES = 200  # Each looks at every way.


@dataclass(frozen=True)
class Orphans:
    way: str
    probes: tuple[Probe, ...]
    likely: str | None = None
    has_moved: bool = False  # `likely` bears the old name, and has no probes of its own.

    @property
    def cure(self) -> str:
        if not self.likely:
            return ""
        return f"; if it is now {self.likely}, run: alias-tui move {self.way} {self.likely} --write"

    def problems(self) -> list[Problem]:
        by_file: dict[object, list[Probe]] = {}
        for probe in self.probes:
            by_file.setdefault(probe.path, []).append(probe)
        found = []
        for rows in by_file.values():
            unused = "the row is" if len(rows) == 1 else f"its {len(rows)} rows are"
            message = f'unknown way "{self.way}"; {unused} not used{self.cure}'
            found.append(Problem(rows[0].path, rows[0].line, message))
        return found


def find_orphans(
    probes: Iterable[Probe], ways: Mapping[str, Way], problems: Iterable[Problem]
) -> tuple[Orphans, ...]:
    # Broken and unscored ways have not gone anywhere.
    other_ids = {problem.way for problem in problems if problem.kind in ("broken", "unscored")}
    lost: dict[str, list[Probe]] = {}
    untested = dict(ways)
    for probe in probes:
        if probe.way not in ways:
            lost.setdefault(probe.way, []).append(probe)
        elif probe.path.parent != ways[probe.way].path.parent:  # A golden file moves with its way.
            untested.pop(probe.way, None)
    return tuple(
        Orphans(way, tuple(rows))
        if way in other_ids or count >= _MOST_GUESSES
        else Orphans(way, tuple(rows), *_likely(way, untested, ways))
        for count, (way, rows) in enumerate(lost.items())
    )


def _likely(
    old: str, untested: Mapping[str, Way], ways: Mapping[str, Way]
) -> tuple[str | None, bool]:
    name = old.rpartition("/")[2]
    named = [way.id for way in untested.values() if name in (way.path.stem, way.path.parent.name)]
    if named:
        return difflib.get_close_matches(old, named, 1, 0)[0], True
    near = difflib.get_close_matches(old, untested, 1) or difflib.get_close_matches(
        old, ways, 1, 0.9
    )
    return next(iter(near), None), False

"""Finding the probes whose way does not exist, and the way that they were probably meant for."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping

from alias_tui.model.probe import Orphans, Probe, by_file
from alias_tui.model.problem import Problem
from alias_tui.model.way import Way

_MOST_GUESSES = 200  # Each guess looks at every way.


def find_orphans(
    probes: Iterable[Probe], ways: Mapping[str, Way], other_ids: Collection[str]
) -> tuple[Orphans, ...]:
    """Group the probes that name no scored way. `other_ids` are of broken and unscored ways."""
    orphaned: dict[str, list[Probe]] = {}
    ways_without_probes = dict(ways)
    for probe in probes:
        if probe.way not in ways:
            orphaned.setdefault(probe.way, []).append(probe)
        elif probe.way in ways_without_probes and probe.path.parent != ways[probe.way].path.parent:
            # A golden file does not count, since it moves with its way.
            del ways_without_probes[probe.way]
    return tuple(
        Orphans(way, tuple(rows))
        if way in other_ids or count >= _MOST_GUESSES
        else Orphans(way, tuple(rows), *_likely_way(way, ways_without_probes, ways))
        for count, (way, rows) in enumerate(orphaned.items())
    )


def orphan_problems(orphans: Orphans, other_ids: Collection[str]) -> Iterator[Problem]:
    """Give one problem for each file that holds some of the probes."""
    for path, rows in by_file(orphans.probes).items():
        unused = "the row is not used" if len(rows) == 1 else f"its {len(rows)} rows are not used"
        if orphans.way in other_ids:
            message = f'the way "{orphans.way}" is not scored; {unused}'
        else:
            message = f'unknown way "{orphans.way}"; {unused}{orphans.cure}'
        yield Problem(path, rows[0].line, message)


def _likely_way(
    old_id: str, ways_without_probes: Mapping[str, Way], ways: Mapping[str, Way]
) -> tuple[str | None, bool]:
    """Guess a way's present id, and say whether that way still bears the old name."""
    name = old_id.rpartition("/")[2]
    namesakes = [
        way.id
        for way in ways_without_probes.values()
        if name in (way.path.stem, way.path.parent.name)
    ]
    if namesakes:
        return difflib.get_close_matches(old_id, namesakes, n=1, cutoff=0)[0], True
    similar = difflib.get_close_matches(old_id, ways_without_probes, n=1)
    similar = similar or difflib.get_close_matches(old_id, ways, n=1, cutoff=0.9)
    return next(iter(similar), None), False

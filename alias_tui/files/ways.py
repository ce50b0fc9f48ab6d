"""The ways of a workspace."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.files import limits
from alias_tui.files.alias import FIELDS, Alias
from alias_tui.files.frontmatter import parse_frontmatter
from alias_tui.files.problems import Problem
from alias_tui.files.reading import read_text
from alias_tui.files.walk import GOLDEN_SUFFIX, walk_ways


@dataclass(frozen=True)
class Way:
    id: str
    path: Path
    alias: Alias
    text: str = ""  # The whole file as it was read.
    body: str = ""
    pattern: str | None = None
    pattern_strict: bool = False
    twins: tuple["Way", ...] = ()  # Further scored files in the same folder.


@dataclass
class WaySet:
    ways: dict[str, Way] = field(default_factory=dict)
    golden: dict[Path, str] = field(default_factory=dict)  # Each golden file's way id.
    folders: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def ancestors(way: str) -> list[str]:
    names = way.split("/")
    return ["/".join(names[:length]) for length in range(1, len(names))]


def are_kin(one: str, other: str) -> bool:
    return one.startswith(other + "/") or other.startswith(one + "/")


def load_ways(roots: Sequence[Path]) -> WaySet:
    """The ways below `roots`. The first root with an id wins."""
    found = WaySet()
    for root in roots:
        taken = {*found.ways, *(p.way for p in found.problems if p.kind == "unscored")}
        tree = walk_ways(root)
        if len(found.ways) + len(tree.files) > limits.WAYS:
            raise LimitError(f"{root} holds more way files than the limit of {limits.WAYS:,}.")
        found.folders += tree.folders
        found.problems += tree.problems
        for way_id, path in tree.files:
            if way_id not in taken:
                _add_file(found, way_id, path, tree.golden)
    found.ways = dict(sorted(found.ways.items()))
    return found


def _add_file(found: WaySet, way_id: str, path: Path, golden: set[Path]) -> None:
    try:
        way, problems = _parse_way(way_id, path, read_text(path, limits.WAY_BYTES))
    except FileError as error:
        found.problems.append(Problem.of(error, "broken", way_id))
        return
    found.problems += problems
    if way is None:
        return
    if golden and (beside := path.with_suffix(GOLDEN_SUFFIX)) in golden:
        found.golden[beside] = way_id
    if first := found.ways.get(way_id):
        message = (
            f"shares the id {way_id} with {first.path.name}: the higher cosine counts, "
            f"and edits go to {first.path.name}"
        )
        found.problems.append(Problem(path, 1, message, way=way_id))
        way = replace(first, twins=(*first.twins, way))
    found.ways[way_id] = way


# A live reload reads every file again, but parses only those that changed.
@functools.lru_cache(maxsize=limits.WAYS)
def _parse_way(way_id: str, path: Path, text: str) -> tuple[Way | None, tuple[Problem, ...]]:
    front = parse_frontmatter(text, path)
    if front is None:
        return None, (Problem(path, 1, "no frontmatter", "unscored", way_id),)
    if front.alias is None:
        missing = " or ".join(name for name in FIELDS if name not in front.values)
        return None, (Problem(path, 1, f"no {missing}", "unscored", way_id),)
    pattern, strict = front.raw_line("pattern"), front.raw_line("pattern_strict") == "true"
    way = Way(way_id, path, front.alias, text, front.body, pattern or None, strict)
    return way, tuple(replace(problem, way=way_id) for problem in front.problems)

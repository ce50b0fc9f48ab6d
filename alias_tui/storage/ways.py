"""The ways of a workspace."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.storage import limits
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.storage.frontmatter import Frontmatter, has_closed_frontmatter, parse_frontmatter
from alias_tui.storage.problems import Problem
from alias_tui.storage.reading import read_text
from alias_tui.storage.walk import GOLDEN_SUFFIX, left_out_because, walk_ways


@dataclass(frozen=True)
class Triggers:
    """What decides, besides its alias, whether a way fires."""

    pattern: str | None = None
    pattern_strict: bool = False
    scope: str | None = None
    project: str | None = None  # Of `when:`, as is the next.
    file_exists: str | None = None
    left_out_because: str | None = None


@dataclass(frozen=True)
class Way:
    id: str
    path: Path
    alias: Alias
    text: str = ""  # The whole file as it was read.
    body: str = ""
    triggers: Triggers = Triggers()
    unscored_because: str | None = None  # We read an alias here, but the engine does not.
    twins: tuple["Way", ...] = ()  # Further scored files in the same folder.

    @property
    def files(self) -> tuple["Way", ...]:
        return (self, *self.twins)

    @property
    def last(self) -> "Way":
        """Of files that share an id, the one whose body and fit the engine takes."""
        return self.twins[-1] if self.twins else self


@dataclass
class WaySet:
    ways: dict[str, Way] = field(default_factory=dict)
    unscored: dict[str, Triggers] = field(default_factory=dict)  # Those with a pattern.
    golden: dict[Path, str] = field(default_factory=dict)  # Each golden file's way id.
    folders: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def ancestors(way: str) -> list[str]:
    names = way.split("/")
    return ["/".join(names[:length]) for length in range(1, len(names))]


def is_within(way: str, folder: str) -> bool:
    return way == folder or way.startswith(folder + "/")


def are_kin(one: str, other: str) -> bool:
    return one.startswith(other + "/") or other.startswith(one + "/")


def load_ways(roots: Sequence[Path]) -> WaySet:
    """The ways below `roots`. An id is taken by the first root that has frontmatter for it."""
    found, taken = WaySet(), set[str]()
    for root in roots:
        tree = walk_ways(root)
        if len(found.ways) + len(tree.files) > limits.WAYS:
            raise LimitError(f"{root} holds more way files than the limit of {limits.WAYS:,}.")
        found.folders += tree.folders
        found.problems += tree.problems
        free = [(way_id, path) for way_id, path in tree.files if way_id not in taken]
        taken |= {way_id for way_id, path in free if _add_file(found, way_id, path, tree.golden)}
    found.ways = dict(sorted(found.ways.items()))
    found.unscored = {way: its for way, its in found.unscored.items() if way not in found.ways}
    return found


def _add_file(found: WaySet, way_id: str, path: Path, golden: set[Path]) -> bool:
    """Returns whether the file hides its id in lower roots."""
    text = ""
    try:
        text = read_text(path, limits.WAY_BYTES)
        way, problems = parse_way(way_id, path, text)
    except FileError as error:
        found.problems.append(Problem.of(error, "broken", way_id))
        return has_closed_frontmatter(text)
    found.problems += problems
    if isinstance(way, Triggers) and way.pattern:
        found.unscored[way_id] = way
    if not isinstance(way, Way):
        return way is not None
    if golden and (beside := path.with_suffix(GOLDEN_SUFFIX)) in golden:
        found.golden[beside] = way_id
    if first := found.ways.get(way_id):
        message = (
            f"shares the id {way_id} with {first.path.name}: the higher cosine and both patterns "
            f"count, the fit and the body are of {path.name}, and edits go to {first.path.name}"
        )
        found.problems.append(Problem(path, 1, message, way=way_id))
        way = replace(first, twins=(*first.twins, way))
    found.ways[way_id] = way
    return True


# A live reload reads every file again, but parses only those that changed.
@functools.lru_cache(maxsize=limits.WAYS)
def parse_way(
    way_id: str, path: Path, text: str
) -> tuple[Way | Triggers | None, tuple[Problem, ...]]:
    """A scored way, the triggers of an unscored one, or None for a file with no frontmatter."""
    front = parse_frontmatter(text, path)
    if front is None:
        return None, (Problem(path, 1, "no frontmatter", "unscored", way_id),)
    triggers, problems = _triggers(front, f"{way_id}/{path.name}"), list(front.problems)
    if (front.alias or triggers.pattern) and triggers.left_out_because:
        problems.append(Problem(path, 1, f"the engine leaves it out: {triggers.left_out_because}"))
    if (front.alias or triggers.pattern) and not front.raw_line("refire"):
        message = "no refire: line, so the engine matches it but never shows it; add refire: 0.15"
        problems.append(Problem(path, 1, message))
    named = tuple(replace(problem, way=way_id) for problem in problems)
    if front.alias is None:
        missing = " or ".join(name for name in FIELDS if name not in front.values)
        return triggers, (Problem(path, 1, f"no {missing}", "unscored", way_id), *named)
    return Way(way_id, path, front.alias, text, front.body, triggers, front.unscored_because), named


def _triggers(front: Frontmatter, below_root: str) -> Triggers:
    return Triggers(
        pattern=front.raw_line("pattern") or None,
        pattern_strict=(front.raw_line("pattern_strict") or "").strip("'\"").lower() == "true",
        scope=front.raw_line("scope") or None,
        project=front.condition("project"),
        file_exists=front.condition("file_exists"),
        left_out_because=left_out_because(below_root),
    )

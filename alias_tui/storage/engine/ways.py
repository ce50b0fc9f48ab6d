"""Reading the ways of a workspace from their Markdown files, or from the engine's built corpus."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.probe import GOLDEN_SUFFIX
from alias_tui.model.problem import Problem, fault_as_problem
from alias_tui.model.turn import text_fault
from alias_tui.model.way import FIELDS, NO_ALIAS, Alias, Triggers, Way
from alias_tui.storage.engine.frontmatter import (
    Frontmatter,
    has_closed_frontmatter,
    parse_frontmatter,
)
from alias_tui.storage.engine.way_tree import left_out_because, walk_ways
from alias_tui.storage.files.json_text import parse_row, row_lines, validated_row
from alias_tui.storage.files.reading import read_text


class WayFiles(msgspec.Struct):
    """All that was read from the folders of ways, before files that share an id are joined."""

    files: list[Way] = []
    golden_files: dict[Path, str] = {}  # Each has its way's id.
    folders: list[Path] = []
    problems: list[Problem] = []


def read_way_files(roots: Sequence[Path]) -> WayFiles:
    """Read the ways below `roots`. An id belongs to the first root that has frontmatter for it."""
    way_files = WayFiles()
    claimed_ids: set[str] = set()
    for root in roots:
        tree = walk_ways(root)
        if len(way_files.files) + len(tree.files) > limits.WAYS:
            raise LimitError(f"{root} holds more way files than the limit of {limits.WAYS:,}.")
        way_files.folders += tree.folders
        way_files.problems += tree.problems
        unhidden = [(way_id, path) for way_id, path in tree.files if way_id not in claimed_ids]
        for way_id, path in unhidden:
            text, way = "", None
            with fault_as_problem(way_files.problems, "broken", way=way_id):
                text = read_text(path, limits.WAY_BYTES)
                way, problems = parse_way(way_id, path, text)
                way_files.problems += problems
            if way or has_closed_frontmatter(text):
                claimed_ids.add(way_id)
            if way:
                way_files.files.append(way)
                if tree.golden_files and golden_file_of(way) in tree.golden_files:
                    way_files.golden_files[golden_file_of(way)] = way_id
    return way_files


class _CorpusRow(msgspec.Struct):
    id: str
    description: str
    vocabulary: str | None = None


def read_corpus(path: Path) -> WayFiles:
    """Read the corpus that an installed engine builds, which has each way's alias and no more."""
    ways: list[Way] = []
    for line, content in row_lines(read_text(path), path):
        if len(ways) == limits.WAYS:
            raise LimitError(f"{path} holds more ways than the limit of {limits.WAYS:,}.")
        row = validated_row(parse_row(content, path, line), _CorpusRow, path, line)
        alias = Alias(row.description, row.vocabulary or "")
        if fault := text_fault("alias", row.id + alias.text):
            raise FileError(path, fault, line)
        ways.append(Way(row.id, path, alias))
    if not ways:
        raise FileError(path, "holds no ways", 1)
    return WayFiles(ways)


def golden_file_of(way: Way) -> Path:
    return way.path.with_suffix(GOLDEN_SUFFIX)


def group_by_id(files: Iterable[Way]) -> tuple[dict[str, Way], dict[str, Way]]:
    """Join files that share an id, and give the scored ways and the unscored ones."""
    scored: dict[str, Way] = {}
    unscored: dict[str, Way] = {}
    for file in sorted(files, key=lambda file: file.id):
        # A file whose two fields are both empty has an equal alias, but is not the same object.
        ways = unscored if file.alias is NO_ALIAS else scored
        first = ways.get(file.id)
        ways[file.id] = replace(first, twins=(*first.twins, file)) if first else file
    return scored, {way_id: way for way_id, way in unscored.items() if way_id not in scored}


def shared_id_problems(scored: Iterable[Way]) -> Iterator[Problem]:
    message = (
        "shares its id with an earlier file in the folder: the higher cosine and both patterns "
        "count, the fit and the body are the last file's, and edits of the alias go to the first"
    )
    for way in scored:
        for twin in way.twins:
            yield Problem(twin.path, 1, message, way=way.id)


# A live reload reads every file again, but parses only those that changed.
@functools.lru_cache(maxsize=limits.WAYS)
def parse_way(way_id: str, path: Path, text: str) -> tuple[Way | None, tuple[Problem, ...]]:
    """Give the way in a file, or None if it has no frontmatter, and what is odd about the file."""
    frontmatter = parse_frontmatter(text, path)
    if frontmatter is None:
        return None, (Problem(path, 1, "no frontmatter", "unscored", way_id),)
    triggers = _triggers(frontmatter, f"{way_id}/{path.name}")
    alias = frontmatter.alias or NO_ALIAS
    way = Way(way_id, path, alias, text, frontmatter.body, triggers, frontmatter.unscored_because)
    problems = _problems(frontmatter, triggers, path)
    return way, tuple(replace(problem, way=way_id) for problem in problems)


def _triggers(frontmatter: Frontmatter, path_below_root: str) -> Triggers:
    scope = frontmatter.members.get("scope")
    strictness = (frontmatter.raw_line("pattern_strict") or "").strip("'\"")
    return Triggers(
        pattern=frontmatter.raw_line("pattern") or None,
        pattern_strict=strictness.lower() == "true",
        commands=frontmatter.raw_line("commands") or None,
        has_trigger=frontmatter.raw_line("trigger") is not None,
        has_refire=bool(frontmatter.raw_line("refire")),
        # A scope that is written on the following lines is "" to the engine.
        scope=None if scope is None or scope.value.is_null else frontmatter.raw_line("scope"),
        when_project=frontmatter.condition("project"),
        when_file_exists=frontmatter.condition("file_exists"),
        left_out_because=left_out_because(path_below_root),
    )


def _problems(frontmatter: Frontmatter, triggers: Triggers, path: Path) -> Iterator[Problem]:
    if frontmatter.alias is None:
        yield Problem(path, 1, _what_is_missing(frontmatter), "unscored")
    yield from frontmatter.problems
    can_fire = frontmatter.alias or triggers.pattern or triggers.commands
    if can_fire and triggers.left_out_because:
        yield Problem(path, 1, f"the engine leaves it out: {triggers.left_out_because}")
    if can_fire and not triggers.has_refire:
        message = "no refire: line, so the engine matches it but never shows it; add refire: 0.15"
        yield Problem(path, 1, message)
    if "embed_threshold" in frontmatter.members:
        message = "the engine ignores embed_threshold:, as every way has the same bar; remove it"
        yield Problem(path, frontmatter.line_of("embed_threshold"), message)


def _what_is_missing(frontmatter: Frontmatter) -> str:
    missing = " or ".join(field for field in FIELDS if field not in frontmatter.members)
    if "keywords" not in frontmatter.members:
        return f"no {missing}"
    return (
        f"no {missing}, and the engine does not read its keywords; give it an alias with "
        "`alias-tui edit WAY --description … --vocabulary …`"
    )

"""Reading a workspace and listing its ways, neither of which needs the model or NumPy."""

from msgspec import Struct

from alias_tui.errors import FileError, UserError
from alias_tui.matching.matcher import DEFAULT_MATCHER, chosen_matcher
from alias_tui.matching.regexes import pattern_faults
from alias_tui.model.problem import Problem
from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.project.options import ProjectOptions
from alias_tui.storage.files.journal import finish_interrupted_save
from alias_tui.storage.loading import describe_sources, load_workspace
from alias_tui.storage.locating import BARE, find_layout


class Listing(Struct, frozen=True):
    ways: list[Way]  # Each scored file stands here, so two may share an id.
    ineligible: dict[str, str]
    unscored: list[Problem]
    problems: list[Problem]
    sources: list[tuple[str, str]]  # These say which files were chosen.


def read_workspace(
    options: ProjectOptions, *, may_create_files: bool = False, may_be_empty: bool = False
) -> tuple[Workspace, tuple[str, ...]]:
    """Read a workspace, after finishing any save that was killed. The notes tell of such a save.

    A file that an option names must exist, unless `may_create_files` is set.
    """
    named = (options.probes, options.panel, options.reviews, *options.evidence)
    for path in filter(None, named):
        if not (may_create_files or path.exists()):
            raise FileError(path, "no such file")
    layout = find_layout(
        options.root,
        ways=options.ways,
        probes=options.probes,
        evidence=options.evidence,
        panel=options.panel,
        reviews=options.reviews,
        corpus=options.cache_dir and options.cache_dir / "ways-corpus-en.jsonl",
        installed=options.installed,
    )
    notes = tuple(finish_interrupted_save(layout))
    workspace = load_workspace(layout)
    _check_has_ways(workspace, may_be_empty=may_be_empty)
    return workspace, notes


def list_ways(workspace: Workspace, matcher_name: str | None = None) -> Listing:
    """List the ways as the matcher finds them, and all their problems."""
    matcher = chosen_matcher(matcher_name) or DEFAULT_MATCHER
    files = [file for way in workspace.ways.values() for file in way.files]
    unscored = [problem for problem in workspace.problems if problem.kind == "unscored"]
    if matcher.needs_description:
        unscored += [
            Problem(file.path, 1, file.unscored_because, "unscored", file.id)
            for file in files
            if file.unscored_because
        ]
        files = [f for f in files if not (f.unscored_because or f.triggers.left_out_because)]
    problems = [problem for problem in workspace.problems if problem.kind != "unscored"]
    for way in workspace.every_way.values():
        for file in way.files:
            problems += _regex_problems(file)
    return Listing(
        files, matcher.switched_off(workspace), unscored, problems, describe_sources(workspace)
    )


def _regex_problems(file: Way) -> list[Problem]:
    lines, problems = file.text.split("\n"), []
    for fault in pattern_faults([file.triggers]):
        key = fault.removeprefix("invalid ").partition(" ")[0]
        line = next((number for number, text in enumerate(lines, 1) if text.startswith(key)), 1)
        problems.append(Problem(file.path, line, f"{fault}; it never matches", way=file.id))
    return problems


def _check_has_ways(workspace: Workspace, *, may_be_empty: bool) -> None:
    # Any folder at all counts as a bare one, so there a plain Markdown file is no sign of a way.
    is_bare = workspace.layout.name == BARE
    has_signs = any(
        problem.way and not (is_bare and problem.kind == "unscored")
        for problem in workspace.problems
    )
    if not (workspace.ways or has_signs) and (is_bare or not may_be_empty):
        folders = ", ".join(str(folder.resolve()) for folder in workspace.layout.ways)
        raise UserError(
            f"There are no ways in {folders}. A way is FOLDER/NAME.md with a description and a "
            "vocabulary in its frontmatter. To start, make the folder .claude/ways and run "
            "`alias-tui new`; to see some, run `alias-tui demo`."
        )

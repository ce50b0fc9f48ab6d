"""From a command's flags to a workspace. It needs no model."""

from argparse import Namespace
from collections.abc import Sequence

from alias_tui.cli.output import note
from alias_tui.errors import FileError, UserError
from alias_tui.storage.journal import finish_interrupted_save
from alias_tui.storage.layout import BARE, Layout, find_layout
from alias_tui.storage.problems import Problem
from alias_tui.storage.workspace import Workspace, load_workspace

_PROBLEMS_SHOWN = 20


def layout_of(arguments: Namespace) -> Layout:
    cache_dir = getattr(arguments, "cache_dir", None)
    return find_layout(
        getattr(arguments, "folder", None) or arguments.root,
        tuple(arguments.ways),
        arguments.probes,
        tuple(arguments.evidence),
        arguments.panel,
        cache_dir / "ways-corpus-en.jsonl" if cache_dir else None,
        installed=arguments.installed,
    )


def read_workspace(
    arguments: Namespace, *, may_create_files: bool = False, may_be_empty: bool = False
) -> Workspace:
    for path in (
        () if may_create_files else (arguments.probes, arguments.panel, *arguments.evidence)
    ):
        if path and not path.exists():
            raise FileError(path, "no such file")
    layout = layout_of(arguments)
    for text in finish_interrupted_save(layout):
        note(f"note: {text}")
    workspace = load_workspace(layout)
    # Any folder at all counts as a bare one, so there plain markdown is no sign of ways.
    is_bare = workspace.layout.name == BARE
    signs = [p for p in workspace.problems if p.way and not (is_bare and p.kind == "unscored")]
    if not workspace.ways and not signs and (is_bare or not may_be_empty):
        folders = ", ".join(str(folder.resolve()) for folder in workspace.layout.ways)
        raise UserError(
            f"There are no ways in {folders}. A way is FOLDER/NAME.md with a description and a "
            "vocabulary in its frontmatter. To start, make the folder .claude/ways and run "
            "`alias-tui new`; to see some, run `alias-tui demo`."
        )
    return workspace


def sound_workspace(
    arguments: Namespace, *, may_create_files: bool = False, may_be_empty: bool = False
) -> Workspace:
    """Says which files were chosen, and refuses to go on without one that cannot be read."""
    workspace = read_workspace(
        arguments, may_create_files=may_create_files, may_be_empty=may_be_empty
    )
    for problem in workspace.problems:
        if problem.kind == "unreadable":
            raise UserError(str(problem))
    note_sources(workspace)
    note_problems([problem for problem in workspace.problems if problem.kind != "unscored"])
    return workspace


def note_sources(workspace: Workspace) -> None:
    note(" · ".join(f"{name}: {found}" for name, found in workspace.sources()))


def note_problems(problems: Sequence[Problem]) -> None:
    for problem in problems[:_PROBLEMS_SHOWN]:
        note(f"{'broken' if problem.kind == 'broken' else 'warning'}: {problem}")
    if len(problems) > _PROBLEMS_SHOWN:
        note(f"… and {len(problems) - _PROBLEMS_SHOWN:,} more warnings.")

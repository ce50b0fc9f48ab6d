"""Saving edits, and undoing a save."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from alias_tui.errors import FileError, UserError
from alias_tui.model.edits import Edit
from alias_tui.model.layout import Layout
from alias_tui.model.workspace import Workspace
from alias_tui.storage.edits.planning import plan
from alias_tui.storage.edits.save_plan import SavePlan, results_of
from alias_tui.storage.files import journal
from alias_tui.storage.files.journal import Rewrite
from alias_tui.storage.files.reading import read_text_if_present, saved_like
from alias_tui.storage.files.row_files import with_change_undone
from alias_tui.storage.formats.decisions import decisions_text, parse_decisions
from alias_tui.storage.formats.reviews import FIRST_LINE
from alias_tui.storage.loading import load_workspace


def commit(workspace: Workspace, edits: Sequence[Edit]) -> SavePlan:
    """Make all of the edits on disk, or none, and give what was done.

    The plan is made under the locks, so that rows which others wrote meanwhile are kept.
    """
    layout = workspace.layout
    with journal.locked_workspace(layout):
        notes = journal.finish(layout)
        save_plan = plan(workspace, edits)
        journal.save(layout, save_plan.rewrites, save_plan.moves)
    return replace(save_plan, notes=notes + save_plan.notes)


def revert(save_plan: SavePlan) -> None:
    """Undo a committed plan, keeping the rows that others have changed since.

    If anything that the plan itself changed is different now, raise UserError and change nothing.
    """
    layout = save_plan.layout
    with journal.locked_workspace(layout):
        journal.finish(layout)
        workspace = load_workspace(layout)
        results = results_of(workspace)
        if any(results.get(key) != result for key, result in save_plan.results.items()):
            raise UserError(
                "Nothing was undone, because a label, review or decision that this wrote has been "
                "changed since."
            )
        rewrites = [
            _undoing(rewrite, save_plan.final_path(rewrite), workspace)
            for rewrite in save_plan.rewrites
        ]
        journal.save(layout, rewrites, [(new, old) for old, new in reversed(save_plan.moves)])


def _undoing(rewrite: Rewrite, path: Path, workspace: Workspace) -> Rewrite:
    """Give the rewrite that takes this one back, for the file as it is now."""
    exact = replace(rewrite, path=path, before=rewrite.after, after=rewrite.before)
    if rewrite.is_link:
        return exact  # The save checks that the link is unchanged.
    text = read_text_if_present(path)
    if text == rewrite.after:
        return exact
    layout, before, after = workspace.layout, rewrite.before or "", rewrite.after or ""
    undone = None
    if text is not None and path == layout.decisions:
        old, new = (parse_decisions(side, path, workspace.probes) for side in (before, after))
        kept = [
            decision for decision in workspace.decisions if decision in old or decision not in new
        ]
        restored = [decision for decision in old if decision not in new]
        undone = saved_like(text, decisions_text([*kept, *restored]))
    elif text is not None and _has_one_row_a_line(rewrite, layout):
        if not before and after.startswith(FIRST_LINE):
            before = FIRST_LINE  # The reviews that others have added still need their version.
        undone = with_change_undone(text, before, after)
    if undone is None:
        raise FileError(path, "has changed since it was saved, so nothing was undone")
    return replace(exact, before=text, after=undone)


def _has_one_row_a_line(rewrite: Rewrite, layout: Layout) -> bool:
    is_chosen = rewrite.path in (layout.probes, layout.reviews_override, *layout.chosen_evidence)
    return is_chosen or rewrite.path.suffix == ".jsonl"

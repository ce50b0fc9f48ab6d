"""Applying edits to a workspace in memory."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from alias_tui.errors import UserError
from alias_tui.model.edits import (
    AddToPanel,
    Edit,
    HandOverReviews,
    MoveLabels,
    MoveWay,
    NewWay,
    Reassign,
    RecordBaseline,
    RemoveLabelGroup,
    RemoveLabels,
    SetAlias,
    SetBody,
    SetDecisions,
    SetFireProbability,
    SetLabels,
    SetPattern,
    SetReviews,
)
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace, check_size
from alias_tui.storage.edits import labels, ways
from alias_tui.storage.edits.moving import move_way
from alias_tui.storage.edits.reviews import with_reviews_edited
from alias_tui.storage.edits.save_plan import EditLog
from alias_tui.storage.formats.decisions import in_order


def edited(workspace: Workspace, edits: Sequence[Edit]) -> Workspace:
    """Give the workspace as it would be read after the edits, or raise UserError.

    Whatever the edits leave alone stays the same object.
    """
    for edit in edits:
        workspace = with_edit(workspace, edit, EditLog())
    return workspace


def with_edit(workspace: Workspace, edit: Edit, log: EditLog) -> Workspace:
    match edit:
        case SetAlias():
            return ways.set_alias(workspace, edit)
        case SetPattern():
            return ways.set_pattern(workspace, edit)
        case SetBody():
            return ways.set_body(workspace, edit)
        case NewWay():
            return ways.new_way(workspace, edit)
        case MoveWay():
            return move_way(workspace, edit, log)
        case Reassign():
            return labels.reassign(workspace, edit, log)
        case SetLabels():
            return labels.set_labels(workspace, edit, log)
        case MoveLabels():
            return labels.move_labels(workspace, edit, log)
        case RemoveLabels():
            return labels.remove_labels(workspace, edit, log)
        case RemoveLabelGroup():
            return labels.remove_label_group(workspace, edit, log)
        case SetReviews():
            return with_reviews_edited(workspace, edit)
        case HandOverReviews():
            if edit.target not in workspace.every_way:
                raise UserError(f'No way is called "{edit.target}", so it cannot take reviews.')
            return with_reviews_edited(workspace, edit)
        case SetFireProbability():
            return _set_fire_probability(workspace, edit)
        case SetDecisions():
            return _set_decisions(workspace, edit)
        case AddToPanel():
            return _add_to_panel(workspace, edit)
        case RecordBaseline():
            return workspace  # A baseline is no part of a workspace, so only a save acts on this.
        case _:
            assert_never(edit)


def _set_fire_probability(workspace: Workspace, edit: SetFireProbability) -> Workspace:
    if not 0 <= edit.probability <= 1:
        raise UserError("semantic_fire_probability must be a number from 0 to 1.")
    settings = replace(workspace.settings, semantic_fire_probability=float(edit.probability))
    return replace(workspace, settings=settings)


def _set_decisions(workspace: Workspace, edit: SetDecisions) -> Workspace:
    new = {decision.key: decision for decision in edit.decisions}
    dropped = {*new, *(decision.key for decision in edit.withdrawn)}
    kept = (decision for decision in workspace.decisions if decision.key not in dropped)
    return replace(workspace, decisions=in_order((*kept, *new.values())))


def _add_to_panel(workspace: Workspace, edit: AddToPanel) -> Workspace:
    for turn in edit.turns:
        if not turn.is_bare_prompt:
            raise UserError(
                "The panel holds only prompts with no reply. A label can keep this one."
            )
        Turn.checked(turn.text)
    buckets = workspace.panel.buckets
    present = buckets.get(edit.bucket, ())
    known = set(present)
    added = [turn for turn in dict.fromkeys(edit.turns) if turn not in known]
    if edit.bucket in buckets and not added:
        return workspace
    panel = replace(workspace.panel, buckets=buckets | {edit.bucket: (*present, *added)})
    extended = replace(workspace, panel=panel)
    check_size(len(extended.ways), len(extended.turns))
    return extended

"""A change is what a use case proposes: some edits of files, and their outcome."""

from collections.abc import Callable
from dataclasses import dataclass

from alias_tui.authoring.draft import Draft
from alias_tui.caching import cached_property
from alias_tui.evaluation.outcome import Outcome
from alias_tui.model.edits import Edit
from alias_tui.model.workspace import Workspace
from alias_tui.storage.edits import SavePlan, plan


@dataclass(frozen=True, eq=False)
class Change:
    """Nothing is written until the change is given to `Project.apply`."""

    name: str  # This is a phrase such as "edit code/errors", which can follow "Undid: ".
    workspace: Workspace  # The edits start from these saved files.
    edits: tuple[Edit, ...]
    work_out: Callable[[], Outcome]
    # A change to ways can be staged in place of being applied. This is then the whole new draft,
    # and the edits and the outcome are those of the whole draft too.
    draft: Draft | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def plan(self) -> SavePlan:
        """What would be written, with its `diff()` and its `notes`. It needs no model."""
        return plan(self.workspace, self.edits)

    @cached_property
    def outcome(self) -> Outcome:
        return self.work_out()

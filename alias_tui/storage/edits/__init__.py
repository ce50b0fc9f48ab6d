"""Applying edits to a workspace in memory, and the one path by which they reach the disk.

Each edit is written once, as a change of the workspace in memory. A save reads the workspace
afresh, applies the edits to that, and writes whatever then differs.
"""

from alias_tui.storage.edits.applying import edited
from alias_tui.storage.edits.planning import plan
from alias_tui.storage.edits.save_plan import SavePlan
from alias_tui.storage.edits.saving import commit, revert

__all__ = ["SavePlan", "commit", "edited", "plan", "revert"]

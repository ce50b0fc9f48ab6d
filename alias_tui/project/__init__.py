"""Every use case of alias-tui, written once for both the commands and the app.

    project = Project.open(ProjectOptions(root))
    change = project.label("code/errors", [Turn("turn on debug logging")], 0)
    print(change.outcome.verdict)
    project.apply(change)

A project is immutable. It is the saved files with a draft on top, and every use case sees that
draft. Each module here adds the use cases of one job.
"""

from alias_tui.project.change import Change
from alias_tui.project.options import ProjectOptions
from alias_tui.project.project import Project

__all__ = ["Change", "Project", "ProjectOptions"]

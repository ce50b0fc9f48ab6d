"""Every use case of alias-tui, written once for both the commands and the app.

    project = Project.open(ProjectOptions(root))
    change = project.label("code/errors", [Turn("turn on debug logging")], 0)
    print(change.outcome.verdict)
    project.apply(change)

A project is immutable. It is the saved files with a draft on top, and every use case sees that
draft. Each module here adds the use cases of one job.
"""

import pkgutil
from typing import TYPE_CHECKING

from alias_tui.project.options import ProjectOptions

__all__ = ["Change", "Project", "ProjectOptions"]

if TYPE_CHECKING:
    from alias_tui.project.change import Change
    from alias_tui.project.project import Project
else:

    def __getattr__(name: str) -> type:
        """Import these two on first use, as they bring NumPy, which a listing does without."""
        if name not in ("Change", "Project"):
            raise AttributeError(name)
        return pkgutil.resolve_name(f"{__name__}.{name.lower()}:{name}")

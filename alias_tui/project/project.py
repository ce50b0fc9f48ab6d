"""The one class through which the commands and the app do anything."""

from alias_tui.project.calibrating import CalibratingUseCases
from alias_tui.project.editing import EditingUseCases
from alias_tui.project.gating import GatingUseCases
from alias_tui.project.labelling import LabellingUseCases
from alias_tui.project.looking import LookingUseCases
from alias_tui.project.reviewing import ReviewingUseCases
from alias_tui.project.trying import TryingUseCases
from alias_tui.project.tuning import TuningUseCases


class Project(
    TryingUseCases,
    EditingUseCases,
    TuningUseCases,
    LabellingUseCases,
    CalibratingUseCases,
    ReviewingUseCases,
    GatingUseCases,
    LookingUseCases,
):
    """A workspace's saved files with a draft on top, and all that an author can do with them.

    A use case that would change files gives a `Change`, and `apply` is the only way to the disk.
    A use case that needs scores waits for the model to encode any new text, unless `is_ready`.

    "Looking" reads out what the workspace's own probes fire, and "trying" scores one typed turn.
    The other groups of use cases are named for the change that they make.
    """

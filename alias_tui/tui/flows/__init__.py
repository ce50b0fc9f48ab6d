"""A flow is a worker that asks its questions in dialogs, and then stages or writes a change.

Each module is imported when it is first used, as the dialogs would add a tenth to the launch.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alias_tui.tui.flows import (
        account,
        browsing,
        help,
        labelling,
        panel,
        restructuring,
        saving,
        way_file,
    )

__all__ = [
    "account",
    "browsing",
    "help",
    "labelling",
    "panel",
    "restructuring",
    "saving",
    "way_file",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    return importlib.import_module(f"{__name__}.{name}")

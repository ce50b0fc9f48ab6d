"""Jobs that take a dialog or several, and that more than one tab may start.

Each is imported when it is first used, as their dialogs would add a tenth to the launch.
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
        recovery,
        restructuring,
        saving,
    )

__all__ = [
    "account",
    "browsing",
    "help",
    "labelling",
    "panel",
    "recovery",
    "restructuring",
    "saving",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    return importlib.import_module(f"{__name__}.{name}")

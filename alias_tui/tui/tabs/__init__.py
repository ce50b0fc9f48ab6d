"""One module for each screen of the app."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alias_tui.tui.tabs.tab import Tab

TAB_NAMES = ("Ways", "Try", "Bleed", "Label", "Calibration", "Gate")


def tab_class(name: str) -> "type[Tab]":
    """Imported when first opened, so that launch pays for one tab only."""
    found: type[Tab] = getattr(
        importlib.import_module(f"{__name__}.{name.lower()}_tab"), f"{name}Tab"
    )
    return found

"""The tabs, by name."""

import importlib

from alias_tui.tui.tabs.tab import BaseTab

TAB_NAMES = ("Ways", "Try", "Bleed", "Label", "Calibration", "Gate")


def tab_class(name: str) -> type[BaseTab]:
    """Imported when first opened, so that launch pays for one tab only."""
    module = importlib.import_module(f"{__package__}.{name.lower()}_tab")
    found: type[BaseTab] = getattr(module, f"{name}Tab")
    return found

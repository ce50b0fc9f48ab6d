"""These fixtures spare the tests of the tabs some work that none of them looks at."""

import pytest
from textual.widgets import Footer

from alias_tui.tui.tabs import bleed_tab, calibration_tab, try_tab
from alias_tui.tui.widgets import blame_line


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(bleed_tab, "AFTER_THE_PAINT", 0)
    monkeypatch.setattr(calibration_tab, "AFTER_THE_PAINT", 0)
    monkeypatch.setattr(try_tab, "_TYPING_PAUSE_SECONDS", 0)
    monkeypatch.setattr(blame_line, "_PAUSE_SECONDS", 0)


@pytest.fixture(autouse=True)
def footer_only_in_pictures(request, monkeypatch):
    """Leave the footer empty, because rebuilding it at each move of the focus is slow."""
    if "matches_snapshot" not in request.fixturenames:
        monkeypatch.setattr(Footer, "bindings_changed", lambda footer, screen: None)

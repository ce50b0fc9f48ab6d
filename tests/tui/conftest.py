"""Fixtures for tests of the app. `tests.tui.driver` has the helpers that drive it."""

import pytest
from textual.widgets import Footer

from tests.tui import internals
from tests.tui.kitchen import make_kitchen, make_tea
from tests.tui.pictures import Pictures

# The app waits for these seconds so that its background work does not slow a person's next key.
PAUSES = (
    "replay.feed._PAUSE_OUT_OF_SIGHT",
    "session._BEFORE_PREPARING",
    "workers._PAINT_SECONDS",
    "workers._TYPING_PAUSE_SECONDS",
)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for name in PAUSES:
        monkeypatch.setattr(f"alias_tui.tui.{name}", 0)


@pytest.fixture(autouse=True)
def less_drawing(request, monkeypatch):
    """Spare Textual the work that a test does not look at, unless a marker asks for that work.

    The footer stays empty, as it is slow to rebuild at each move of the focus. Take no picture of
    a dialog in a test that has the footer, because timing decides whether a dialog empties it.
    """
    internals.share_parsed_styles(monkeypatch)
    if not request.node.get_closest_marker("every_frame"):
        internals.skip_unread_frames(monkeypatch)
    if not request.node.get_closest_marker("footer"):
        monkeypatch.setattr(Footer, "bindings_changed", lambda footer, screen: None)


@pytest.fixture
def kitchen(tmp_path):
    return make_kitchen(tmp_path / "kitchen")


@pytest.fixture
def tea(tmp_path, monkeypatch):
    """This workspace has one way, and a cache that holds none of its vectors."""
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cold cache"))
    return make_tea(tmp_path / "tea")


@pytest.fixture(params=[(80, 24), (160, 48)], ids=["80x24", "160x48"])
def pictures(request, snapshot, monkeypatch):
    """A test that takes this runs on a small screen and on a large one."""
    return Pictures(request.param, snapshot, monkeypatch)

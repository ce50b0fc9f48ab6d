"""Fixtures for tests of the app. `tests.tui.driver` has the helpers that drive it."""

import gc

import pytest
from textual.widgets import Footer

from alias_tui.tui import session
from alias_tui.tui.widgets import alias_pane
from tests.tui.driver import Driver, make_app
from tests.tui.kitchen import make_kitchen, make_tea


@pytest.fixture(autouse=True)
def no_idle_pause(monkeypatch):
    monkeypatch.setattr(session, "_BEFORE_PREPARING", 0)
    monkeypatch.setattr(session, "AFTER_THE_PAINT", 0)
    monkeypatch.setattr(alias_pane, "AFTER_THE_PAINT", 0)


@pytest.fixture(autouse=True, scope="package")
def rare_collections():
    """Collect garbage seldom, as an app makes so many objects that it would take much of a test."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*thresholds)


@pytest.fixture
def kitchen(tmp_path):
    return make_kitchen(tmp_path / "kitchen")


@pytest.fixture
def tea(tmp_path, monkeypatch):
    """This workspace has one way, and a cache that holds none of its vectors."""
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cold cache"))
    return make_tea(tmp_path / "tea")


@pytest.fixture(params=[(80, 24), (160, 48)], ids=["80x24", "160x48"])
def matches_snapshot(request, snap_compare, monkeypatch):
    """Give a function that compares the screen with its snapshot, so a test runs at both sizes.

    Each step is a key, or an async function that is given the driver. The options are those of
    `make_app`. The app runs inside the workspace, so that it shows no temporary path.
    """

    def compare(root, *steps, **options):
        async def take_steps(pilot):
            driver = Driver(pilot)
            await driver.settle()
            for step in steps:
                await (step(driver) if callable(step) else driver.press(step))
            await hide_footer_behind_a_dialog(driver)

        monkeypatch.chdir(root)
        app = make_app(root.relative_to(root), **options)
        return snap_compare(app, terminal_size=request.param, run_before=take_steps)

    return compare


async def hide_footer_behind_a_dialog(driver):
    """Textual's footer may be caught half rebuilt when a dialog opens over it."""
    main_screen, *dialogs = driver.app.screen_stack
    if dialogs:
        main_screen.query_one(Footer).visible = False
        driver.app.screen.refresh()
        await driver.settle()

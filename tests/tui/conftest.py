"""Fixtures for tests of the app. `tests.tui.driver` has the helpers that drive it."""

import pytest

from alias_tui.tui import session
from tests.tui.driver import Driver, make_app


@pytest.fixture(autouse=True)
def no_idle_pause(monkeypatch):
    monkeypatch.setattr(session, "_BEFORE_PREPARING", 0)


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

        monkeypatch.chdir(root)
        app = make_app(root.relative_to(root), **options)
        return snap_compare(app, terminal_size=request.param, run_before=take_steps)

    return compare

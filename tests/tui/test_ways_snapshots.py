"""How the Ways tab and the app's own dialogs look. `make snapshots` draws them anew."""

from pathlib import Path

import pytest
from pytest_textual_snapshot import SVGImageExtension

from alias_tui.model.decision import RefusedSuggestion
from alias_tui.tui import flows
from alias_tui.tui.app import AliasApp
from alias_tui.tui.state import Pairing
from tests.files import replace_in, way_file, write_panel
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.kitchen import add_fit, add_reviews

# Each screen is reached by its keys from the one before it.
TOUR = {
    "restore": [],
    "starter_panel": ["x", "P"],
    "files": ["escape", "F"],
    "new_way": ["escape", "N", *"buns", "enter", *"Bake"],
    "intents": ["escape", "i"],
    "move": ["escape", "m"],
    "split": ["escape", "c"],
    "way": ["escape", "v"],
    "pattern": ["p", *"oven"],
    "body": ["escape", "v", "b"],
    "decisions": ["escape", "D"],
    "lane": ["escape", "M"],
    "help": ["escape", "?"],
    "editor": ["escape", "e"],
    "save": ["escape", "b", "x", "ctrl+s"],
    "account": ["escape", "A"],
    "flips": ["enter"],
    "quit": ["escape", "escape", "q"],
}


def test_ways_tab(matches_snapshot, kitchen):
    write_panel(kitchen, {"off_topic": ["walk the dog"], "narrow": ["hot oven"]})
    assert matches_snapshot(add_fit(add_reviews(kitchen)), "b", "x", bar=None)


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
async def test_dialogs(kitchen, size, snapshot, monkeypatch):
    """One app shows them all, because starting one for each would take most of a minute."""
    monkeypatch.chdir(add_fit(add_reviews(kitchen)))
    monkeypatch.setenv("HOME", str(kitchen.parent.resolve()))
    for name in ("STATE", "CACHE"):
        monkeypatch.setenv(f"ALIAS_TUI_{name}", str(kitchen.parent.resolve() / name.lower()))
    project = fake_project(Path())
    store = project.draft_store()
    store.keep(project.toggle_word("tea", 0).draft.stored())
    store.close()
    project.apply(project.decide("refuse", [RefusedSuggestion("tea", "remove", "kettle")]))
    # Behind a dialog, the footer is emptied or not as a matter of timing.
    monkeypatch.setattr(AliasApp, "CSS", "Footer, Footer * { visibility: hidden; }")
    screens = {}

    async def show(name, *keys):
        await app.burst(*keys)
        screens[name] = app.app.export_screenshot()

    async with running(Path(), size, bar=None) as app:
        for name, keys in TOUR.items():
            await show(name, *keys)
        await app.press("escape")
        probe = next(probe for probe in project.workspace.probes if probe.label == 0)
        flows.account.show_turns(app.session, "Turns", [Pairing(probe.turn, probe.way)])
        await show("turns")
        await app.press("enter")
        await show("refit", "1")
        await app.press("escape", "u")
        for way in ("tea", "pizza"):
            await app.open_way(way, word=way)
            await app.press("x")
        await show("bar_not_held", "H")
        await app.press("escape", "u", "u")
        await app.open_way("bread", word="flour")
        await app.press("x")
        replace_in(way_file(Path(), "bread"), "flour", "rye")
        write_panel(Path(), {"narrow": ["hot oven"]})
        await app.press("R")
        await show("clash", "!")
        await app.press("t")
        await show("panel", "P")
    differing = [
        name
        for name, screen in screens.items()
        if screen != snapshot(name=name, extension_class=SVGImageExtension)
    ]
    assert differing == []

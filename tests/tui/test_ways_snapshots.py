"""How the Ways tab and the app's own dialogs look."""

from pathlib import Path

import pytest

from alias_tui.model.decision import RefusedSuggestion
from alias_tui.tui import flows
from alias_tui.tui.state import Pairing
from tests.files import replace_in, way_file, write_panel
from tests.projects import fake_project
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


@pytest.mark.footer
async def test_ways_tab(pictures, kitchen):
    write_panel(kitchen, {"off_topic": ["walk the dog"], "narrow": ["hot oven"]})
    async with pictures.running(add_fit(add_reviews(kitchen)), bar=None) as app:
        await app.press("b")
        await pictures.take("edited", "x")


async def test_dialogs(pictures, kitchen, monkeypatch):
    monkeypatch.chdir(add_fit(add_reviews(kitchen)))
    monkeypatch.setenv("HOME", str(kitchen.parent.resolve()))
    for name in ("STATE", "CACHE"):
        monkeypatch.setenv(f"ALIAS_TUI_{name}", str(kitchen.parent.resolve() / name.lower()))
    project = fake_project(Path())
    store = project.draft_store()
    store.keep(project.toggle_word("tea", 0).draft.stored())
    store.close()
    project.apply(project.decide("refuse", [RefusedSuggestion("tea", "remove", "kettle")]))
    async with pictures.running(kitchen, bar=None) as app:
        await pictures.tour(TOUR)
        await app.press("escape")
        probe = next(probe for probe in project.workspace.probes if probe.label == 0)
        flows.account.show_turns(app.session, "Turns", [Pairing(probe.turn, probe.way)])
        await pictures.take("turns")
        await app.press("enter")
        await pictures.take("refit", "1")
        await app.press("escape", "u")
        for way in ("tea", "pizza"):
            await app.open_way(way, word=way)
            await app.press("x")
        await pictures.take("bar_not_held", "H")
        await app.press("escape", "u", "u")
        await app.open_way("bread", word="flour")
        await app.press("x")
        replace_in(way_file(Path(), "bread"), "flour", "rye")
        write_panel(Path(), {"narrow": ["hot oven"]})
        await app.press("R")
        await pictures.take("clash", "!")
        await app.press("t")
        await pictures.take("panel", "P")

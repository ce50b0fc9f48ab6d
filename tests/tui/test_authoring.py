"""Starting from nothing, changing the set of ways, and editing the rest of a way's file."""

import contextlib
import shutil
import sys

import pytest
from textual.events import Paste

from alias_tui.model.decision import RefusedSuggestion
from alias_tui.tui.flows.way_file import editor_command
from tests.files import REFIRE, changed_files, contents, way_file, write, write_way
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.kitchen import add_reviews

WIDE = (160, 48)


def intents(root, way):
    return sorted(turn.text for turn in fake_project(root).intents_of(way))


async def test_ways_and_nothing_else_get_a_panel_and_intents(tmp_path):
    for way in ("query", "image"):
        text = f"---\ndescription: a slow {way}\nvocabulary: {way}-tool\n{REFIRE}---\n"
        write(tmp_path / ".claude/ways" / way / "way.md", text)
    before = contents(tmp_path)
    async with running(tmp_path, WIDE) as app:
        assert app.app.tab.id == "Replay"
        await app.open_way("query")
        for said in ("Press i to type or paste", "Press P for a starter", "untested"):
            assert said in app.prose
        await app.press("P", "enter", "escape")
        assert contents(tmp_path) == before
        await app.press("P", "y")
        assert fake_project(tmp_path).workspace.panel.buckets["off_topic"]
        await app.burst(
            "i", Paste("this query is slow\nadd an index\n"), *"$ psql", "enter", "enter"
        )
        assert "of 3" in app.screen.splitlines()[1]
        await app.type("/is:untested")
        assert "image-tool" in app.screen and "query-tool" not in app.screen
    assert intents(tmp_path, "query") == ["add an index", "psql", "this query is slow"]


async def test_a_new_way_shows_whose_intents_it_fires_on_and_a_bad_id_keeps_the_form(kitchen):
    before = contents(kitchen)
    async with running(kitchen) as app:
        await app.burst(
            *"N../buns", "enter", Paste("Bake buns"), "enter", Paste("bread flour"), "enter"
        )
        assert "leaves the ways folder" in app.prose and "Bake buns" in app.screen
        await app.burst("tab", "home", "delete", "delete", "delete")
        assert "WORSE" in app.screen and "It fires on intents of bread (1)" in app.prose
        await app.press("enter", "enter", "enter")
        assert "●buns" in app.screen and "1 unsaved" in app.screen
        await app.press("1")
        assert "only in the draft" in app.screen and contents(kitchen) == before
        await app.press("space", "ctrl+s", "enter")
    assert fake_project(kitchen).workspace.ways["buns"].alias.text == "buns bread flour"
    assert changed_files(kitchen, before) == ["ways/buns/buns.md"]


async def test_a_split_and_a_move_are_undone_recovered_and_saved_as_one(kitchen):
    before = contents(kitchen)
    async with running(kitchen, WIDE) as app:
        await app.burst(*"cdough", "enter", Paste("Prove dough"), "enter")
        await app.click_on("word    flour")
        await app.press("end", "space", "enter")
        await app.open_way("pizza")
        await app.burst("m", Paste("italian/pizza"), "enter")
        assert "●italian/pizza" in app.screen
        await app.press("u")
        assert "●italian" not in app.screen
        await app.press("U")
    assert contents(kitchen) == before
    async with running(kitchen, WIDE) as app:
        await app.press("r", "ctrl+s")
        assert app.shows_in_order("ways/pizza/ → ways/italian/pizza/", "ways/dough/dough.md (new)")
        await app.press("enter")
        assert "unsaved" not in app.screen
    workspace = fake_project(kitchen).workspace
    assert list(workspace.ways) == ["bread", "dough", "italian/pizza", "tea"]
    assert workspace.ways["dough"].alias.vocabulary == "flour" and not workspace.orphans
    assert intents(kitchen, "dough") == ["yeast"]
    assert contents(kitchen)["ways/italian/pizza/pizza.md"] == before["ways/pizza/pizza.md"]


async def test_orphaned_probes_are_offered_the_likely_new_id_and_an_intent_is_reassigned(kitchen):
    (kitchen / "ways/drinks").mkdir()
    shutil.move(kitchen / "ways/tea", kitchen / "ways/drinks/tea")
    async with running(kitchen, WIDE) as app:
        await app.select('unknown way "tea"')
        await app.press("m", "enter")
        await app.open_way("bread", "yeast")
        await app.burst("t", *"pizza", "enter")
        await app.press("ctrl+s", "enter")
    assert intents(kitchen, "drinks/tea") == ["brew tea"]
    assert intents(kitchen, "pizza") == ["bake pizza oven", "yeast"]


async def test_a_misfiring_pattern_shows_what_matched_and_is_edited_with_a_preview(kitchen):
    path = write_way(
        kitchen, "tea", "Brew tea", "kettle", "pattern: sell|cup\npattern_strict: true\n"
    )
    text = path.read_text()
    async with running(add_reviews(kitchen), bar=0.2) as app:
        await app.open_way("tea")
        assert 'pattern "sell"' in app.line_with("sell oven") and "by pattern 1" in app.screen
        await app.press("v")
        assert "pattern: sell|cup" in app.screen and "Body." in app.screen
        await app.burst("p", "(", "enter")
        assert "could not compile" in app.prose
        await app.burst("ctrl+u", *"cup")
        assert "BETTER" in app.screen and "by pattern 1→0" in app.prose
        await app.press("enter", "ctrl+s", "enter")
    assert path.read_text() == text.replace("sell|cup", "cup")


async def test_a_body_and_commands_are_edited_with_a_preview(kitchen):
    async with running(kitchen) as app:
        await app.press("v", "b", "ctrl+s")
        assert "unsaved" not in app.screen
        await app.burst("v", "b", Paste("Feed the yeast and the yeast makes yeast."), "enter")
        assert "firing 3" in app.prose and "net" in app.prose
        await app.burst("ctrl+s", "v", "c", Paste("^make loaf"), "enter")
        assert "2 unsaved" in app.screen
        await app.press("ctrl+s", "enter")
    way = fake_project(kitchen).workspace.ways["bread"]
    assert way.body == "Feed the yeast and the yeast makes yeast.\nBody.\n"
    assert way.triggers.commands == "^make loaf"


async def test_a_decision_is_listed_and_withdrawn(kitchen):
    project = fake_project(kitchen)
    project.apply(project.decide("refuse", [RefusedSuggestion("tea", "remove", "kettle")]))
    async with running(kitchen) as app:
        await app.press("D")
        assert 'refused  tea: remove "kettle"' in app.screen
        await app.press("enter")
    assert fake_project(kitchen).workspace.decisions == ()


async def test_a_key_opens_the_editor_and_its_changes_are_read(tea, monkeypatch):
    script = "import sys,pathlib; p=pathlib.Path(sys.argv[1]); p.write_text(p.read_text().upper())"
    async with running(tea) as app:
        monkeypatch.setattr(app.app, "suspend", contextlib.nullcontext)
        await app.press("E")
        assert "Set $EDITOR" in app.screen
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" -c "{script}"')
        await app.press("E")
        assert "no alias" in app.screen and "BREW TEA" in way_file(tea, "tea").read_text()


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        (r"C:\Tools\vim.exe -f", [r"C:\Tools\vim.exe", "-f"]),
        (r'"C:\Program Files\Code\code.exe" --wait', [r"C:\Program Files\Code\code.exe", "--wait"]),
        (r"/opt/my\ editor -c 'set nu'", ["/opt/my editor", "-c", "set nu"]),
    ],
)
def test_an_editors_path_is_split_as_its_system_would_split_it(editor, command):
    assert editor_command(editor) == command

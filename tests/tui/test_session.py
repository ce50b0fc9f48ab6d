"""The app when files change under it, or when the model is slow or gone."""

import re
import shutil
import threading
from pathlib import Path

from alias_tui.embedding.encoder import EncoderError
from alias_tui.model.turn import Turn
from alias_tui.tui.tabs.tab import TABS
from tests.encoders import FakeEncoder
from tests.files import (
    EVIDENCE,
    changed_files,
    contents,
    replace_in,
    rows_of,
    way_file,
    write,
    write_panel,
    write_way,
)
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.kitchen import add_reviews


async def test_the_screen_and_keys_come_before_the_model_and_show_no_made_up_score(tea):
    loaded = threading.Event()

    def slow(model, report):
        report("downloading fake: 3 MB so far")
        loaded.wait()
        report("")
        return FakeEncoder()

    async with running(tea, encoder=slow, settle=False) as app:
        await app.until(lambda: "3 MB so far" in app.screen)
        app.send("space")
        await app.until(lambda: "✗Brew" in app.screen)
        assert not re.search(r"\d/1|0\.\d", app.screen)
        loaded.set()
        await app.settle()
        assert "0.802→" in app.line_with("intent fires")


async def test_without_the_model_it_says_what_to_do_and_still_saves_and_recovers(tea):
    online = []

    def missing(model, report):
        if not online:
            raise EncoderError("Go online once.")
        return FakeEncoder()

    async with running(tea, encoder=missing) as app:
        assert "Go online once." in app.prose and "no scores without the model" in app.screen
        for name, (keys, _) in reversed(TABS.items()):
            await app.press(keys.partition(",")[2])
            assert app.app.tab.id == name
        await app.press("space", "ctrl+s", "enter")
        assert "description: tea\n" in way_file(tea, "tea").read_text()
        online.append(True)
        await app.press("R")
        assert "Go online" not in app.screen and "intent fires" in app.line_with("brew tea")


async def test_an_encoder_that_dies_leaves_no_stale_score_for_an_edit(tea):
    class Dying(FakeEncoder):
        def encode(self, texts):
            if "z" in texts[0]:
                raise EncoderError("It keeps stopping.")
            return super().encode(texts)

    async with running(tea, encoder=Dying) as app:
        await app.press("a", "z", "enter")
        assert "keeps stopping" in app.screen and "0.802→…" in app.line_with("brew tea")
        await app.press("u")
        assert "intent fires" in app.line_with("brew tea")


async def test_files_reload_live_even_in_a_folder_that_is_made_anew(tea):
    async with running(tea) as app:
        write_way(tea, "drinks/coffee", "Brew coffee", "beans")
        await app.until(lambda: "2 ways" in app.screen)
        shutil.rmtree(tea / "ways/tea")
        write_way(tea, "tea", "Brew tea", "oolong")
        await app.until(lambda: "oolong" in app.screen)
        replace_in(way_file(tea, "tea"), "oolong", "sencha")
        write_panel(tea, {"narrow": ["sencha tea"]})
        await app.until(lambda: "sencha" in app.screen and "narrow 1" in app.screen)


async def test_typing_outlives_its_ways_file_and_never_becomes_commands(tea):
    write_way(tea, "coffee", "Brew coffee", "beans")
    probes = contents(tea / "probes")
    async with running(tea) as app:
        await app.open_way("tea")
        await app.type("agreen")
        text = way_file(tea, "tea").read_bytes()
        way_file(tea, "tea").unlink()
        await app.until(lambda: "Gone or broken on disk" in app.screen)
        await app.burst(*" 0 quality", "enter")
        assert changed_files(tea / "probes", probes) == []
        write(way_file(tea, "tea"), text)
        await app.until(lambda: "to settle" not in app.prose)
        await app.press("ctrl+s", "enter")
    assert "vocabulary: tea kettle leaves green 0 quality\n" in way_file(tea, "tea").read_text()


async def test_the_files_are_listed_even_once_the_current_folder_is_gone(tea, monkeypatch):
    monkeypatch.chdir(tea)
    async with running(Path()) as app:
        shutil.rmtree(tea)
        await app.press("F")
        assert "no longer exists" in app.screen


async def test_two_open_apps_lose_no_label(kitchen):
    async with running(kitchen) as one:
        await one.open_way("tea", "green tea")
        async with running(kitchen) as other:
            await other.open_way("tea", "tea towel")
            await other.press("0")
        await one.press("1")
    rows = [(row["prompt"], row["label"]) for row in rows_of(kitchen / EVIDENCE)]
    assert rows == [("tea towel", 0), ("green tea", 1)]


async def test_an_undo_leaves_a_label_that_was_given_elsewhere_since(kitchen):
    async with running(kitchen) as app:
        await app.open_way("tea", "tea towel")
        await app.press("0")
        elsewhere = fake_project(kitchen)
        elsewhere.apply(elsewhere.label("tea", [Turn("tea towel")], 1))
        await app.press("u")
        assert "Nothing was undone" in app.prose
    assert rows_of(kitchen / EVIDENCE) == [{"prompt": "tea towel", "way": "tea", "label": 1}]


async def test_a_history_that_forgot_its_reviews_undoes_only_the_rest(kitchen):
    async with running(add_reviews(kitchen), bar=0.2) as app:
        await app.press("space")
        await app.open_way("bread", "clean oven")
        await app.press("1")
        reviewed = contents(kitchen)
        app.session.forget_reviews_in_history()
        await app.press("u")
        assert "Undid: toggle" in app.screen and contents(kitchen) == reviewed


async def test_the_other_lane_is_asked_about_and_keeps_the_draft(kitchen, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(kitchen / "fake vectors of a real model's name"))
    async with running(kitchen) as app:
        await app.press("space", "M")
        assert "470 MB" in app.prose
        await app.press("enter")
        assert "1 unsaved · chunked multi" in app.screen
        await app.press("M")
        assert "multi" not in app.screen and "1 unsaved" in app.screen


async def test_a_redo_that_cannot_be_written_can_be_tried_again(kitchen):
    async with running(kitchen) as app:
        await app.open_way("tea", "hot kettle")
        await app.press("1", "u")
        (kitchen / EVIDENCE).unlink(missing_ok=True)
        (kitchen / EVIDENCE).mkdir()
        await app.press("U")
        assert "Redid" not in app.screen
        (kitchen / EVIDENCE).rmdir()
        await app.press("U")
        assert [row["prompt"] for row in rows_of(kitchen / EVIDENCE)] == ["hot kettle"]

"""The app when files change under it, the model is slow or gone, or its text is hostile."""

import contextlib
import errno
import os
import random
import re
import shutil
import sys
import threading
from pathlib import Path

import pytest

from alias_tui.storage.writing import locked
from alias_tui.embedding.encoder import EncoderError
from alias_tui.tui.flows.browsing import editor_command
from alias_tui.tui.flows.help import actions_of
from alias_tui.tui.tabs.commands import ActionProvider
from alias_tui.tui.tabs.registry import TAB_NAMES, tab_class
from tests.app_workspaces import make_tea
from tests.driver import running
from tests.support import (
    NASTY,
    NASTY_YAML,
    PROBES,
    FakeEncoder,
    changed_files,
    contents,
    load,
    replace_in,
    way_file,
    write,
    write_panel,
    write_probes,
    write_way,
)


@pytest.fixture
def tea(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cold cache"))
    return make_tea(tmp_path / "root")


async def test_the_screen_and_keys_come_before_the_model_and_show_no_made_up_score(tea):
    loaded = threading.Event()

    def slow(model, report):
        report("downloading fake: 3 MB so far")
        loaded.wait()
        report("")
        return FakeEncoder()

    async with running(tea, fake=True, encoder=slow, settle=False) as driver:
        await driver.until(lambda: "3 MB so far" in driver.screen)
        driver.send("space")
        await driver.until(lambda: "✗Brew" in driver.screen)
        assert "firing" not in driver.screen and not re.search(r"0/1|0\.\d", driver.screen)
        loaded.set()
        await driver.settle()
        assert "0.802→" in driver.line_with("brew tea")


async def test_without_the_model_it_says_what_to_do_saves_and_recovers(tea):
    online = []

    def missing(model, report):
        if not online:
            raise EncoderError("Go online once.")
        return FakeEncoder()

    async with running(tea, fake=True, encoder=missing) as driver:
        assert "Go online once." in driver.screen and "No scores" in driver.screen
        await driver.press(*(name[0] for name in reversed(TAB_NAMES)))
        assert "try a prompt" in driver.screen  # Whose box has taken the last key.
        await driver.press("escape", "W", "space", "ctrl+s", "enter")
        assert load(tea).ways["tea"].alias.description == "tea"
        online.append(True)
        await driver.press("R")
        assert "Go online" not in driver.screen and "intent" in driver.line_with("brew tea")


async def test_an_encoder_that_dies_leaves_no_stale_score_for_an_edit(tea):
    class Dying(FakeEncoder):
        def encode(self, texts):
            if "z" in texts[0]:
                raise EncoderError("It keeps stopping.")
            return super().encode(texts)

    async with running(tea, fake=True, encoder=Dying) as driver:
        await driver.press("a", "z", "enter")
        assert "keeps stopping" in driver.screen and "0.802→…" in driver.line_with("brew tea")
        await driver.press("u")
        assert "intent" in driver.line_with("brew tea")


async def test_a_failed_save_or_label_says_why_and_loses_nothing(tea, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(tea)
    async with running(tea, fake=True) as driver:
        await driver.press("space")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await driver.press("ctrl+s", "enter")
            assert "No space left" in driver.prose and "still staged" in driver.prose
            await driver.press("0")
            assert "No space left" in driver.prose and changed_files(tea, before) == []
        await driver.press("ctrl+s", "enter")
        assert changed_files(tea, before) == ["ways/tea/tea.md"]


async def test_files_reload_live_even_in_a_folder_made_anew(tea):
    async with running(tea, fake=True) as driver:
        write_way(tea, "drinks/coffee", "Brew coffee", "beans")
        await driver.until(lambda: "2 ways" in driver.screen)
        shutil.rmtree(tea / "ways/tea")
        write_way(tea, "tea", "Brew tea", "oolong")
        await driver.until(lambda: "oolong" in driver.screen)
        replace_in(way_file(tea, "tea"), "oolong", "sencha")
        write_panel(tea, {"narrow": ["sencha tea"]})
        await driver.until(lambda: "sencha" in driver.screen and "narrow 1" in driver.screen)


@pytest.mark.parametrize(
    ("key", "saved"),
    [
        ("b", "tea tea kettle cups"),
        ("m", "tea tea kettle leaves"),
        ("t", "Brew tea tea kettle cups"),
    ],
)
async def test_a_clash_is_shown_and_settled_by_the_author(tea, key, saved):
    async with running(tea, fake=True) as driver:
        await driver.press("space")
        replace_in(way_file(tea, "tea"), "leaves", "cups")
        await driver.until(lambda: "changed on disk under a staged edit" in driver.screen)
        await driver.press("ctrl+s")
        assert "Theirs, on disk" in driver.screen
        await driver.press(key, "ctrl+s", "enter")
    assert load(tea).ways["tea"].alias.text == saved


async def test_a_change_to_the_body_is_no_clash_and_survives_the_save(tea):
    async with running(tea, fake=True) as driver:
        await driver.press("space")
        replace_in(way_file(tea, "tea"), "Body.", "A new body.")
        await driver.until(lambda: "A new body." in driver.state.workspace.ways["tea"].body)
        await driver.press("ctrl+s", "enter")
    assert way_file(tea, "tea").read_text().endswith("---\nA new body.\n")
    assert load(tea).ways["tea"].alias.description == "tea"


async def test_typing_outlives_its_ways_file_and_never_becomes_commands(tea):
    write_way(tea, "coffee", "Brew coffee", "beans")
    labels = (tea / "probes/intents.jsonl").read_bytes()
    async with running(tea, fake=True) as driver:
        await driver.go_to("tea")
        await driver.type("agreen")
        text = way_file(tea, "tea").read_bytes()
        way_file(tea, "tea").unlink()
        await driver.until(lambda: "gone or broken" in driver.prose)
        await driver.burst(*" 0 quality", "enter")
        assert changed_files(tea / "probes", {"intents.jsonl": labels}) == []
        write(way_file(tea, "tea"), text)
        await driver.until(lambda: "to settle" not in driver.screen)
        await driver.press("ctrl+s", "enter")
    assert load(tea).ways["tea"].alias.vocabulary == "tea kettle leaves green 0 quality"


async def test_keys_work_while_a_save_waits_for_a_lock(tea):
    async with running(tea, fake=True) as driver:
        await driver.press("space", "ctrl+s")
        with locked([tea / "ways"]):
            driver.send("enter", "F")
            await driver.until(lambda: "Files in use" in driver.screen)
            assert load(tea).ways["tea"].alias.description == "Brew tea"
        await driver.press("escape")
    assert load(tea).ways["tea"].alias.description == "tea"


async def test_the_files_are_listed_once_the_current_folder_is_gone(tea, monkeypatch):
    monkeypatch.chdir(tea)
    async with running(Path(), fake=True) as driver:
        shutil.rmtree(tea)
        await driver.press("F")
        assert "no longer exists" in driver.screen


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        (r"C:\Tools\vim.exe -f", [r"C:\Tools\vim.exe", "-f"]),
        (r'"C:\Program Files\Code\code.exe" --wait', [r"C:\Program Files\Code\code.exe", "--wait"]),
        (r"/opt/my\ editor -c 'set nu'", ["/opt/my editor", "-c", "set nu"]),
    ],
)
def test_an_editors_path_is_split_as_its_system_would(editor, command):
    assert editor_command(editor) == command


async def test_a_key_opens_the_editor(tea, monkeypatch):
    script = "import sys,pathlib; p=pathlib.Path(sys.argv[1]); p.write_text(p.read_text().upper())"
    async with running(tea, fake=True) as driver:
        monkeypatch.setattr(driver.app, "suspend", contextlib.nullcontext)
        await driver.press("E")
        assert "Set $EDITOR" in driver.screen
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" -c "{script}"')
        await driver.press("E")
        assert "unscored" in driver.screen


async def test_a_draft_comes_back_until_it_is_saved_or_discarded(tea):
    async with running(tea, fake=True) as driver:
        await driver.press("space")
    async with running(tea, fake=True) as driver:
        await driver.press("escape")
        assert "unsaved" not in driver.screen
    async with running(tea, fake=True) as driver:
        await driver.press("r")
        assert "✗Brew" in driver.screen
        await driver.press("q")
        driver.send("x")
        await driver.until(lambda: driver.app.session.is_closed)
    async with running(tea, fake=True) as driver:
        assert "Restore" not in driver.screen and "unsaved" not in driver.screen


async def test_an_alias_past_512_tokens_is_warned_of(tea):
    write_way(tea, "tea", "Brew tea", "leaf " * 600 + "end")
    async with running(tea, fake=True) as driver:
        assert "Past 512 tokens: its tail is ignored" in driver.screen


@pytest.fixture
def hostile(tmp_path):
    for way in ("[red]a", "日本語/b"):
        write_way(tmp_path, way, NASTY_YAML, NASTY_YAML, body=NASTY)
    write(way_file(tmp_path, "[b"), "---\n[b: [\n")
    write_probes(tmp_path / PROBES, [(NASTY, "[red]a", 1), (f"{NASTY} too", "[red]a", 0)])
    write_panel(tmp_path, {"off_topic": [f"{NASTY} again"], "[b": [f"{NASTY} more"]})
    return tmp_path


async def test_markup_and_escapes_stay_text_everywhere(hostile):
    async with running(hostile, (120, 36), fake=True) as driver:
        await driver.go_to("[red]a")
        tour = (
            "e escape space ctrl+s escape A enter escape v escape c escape P escape enter enter "
            "B enter down enter * escape L G down C p escape W"
        )
        for key in tour.split():
            await driver.press(key)
            assert not set("\x1b\x9b") & set(driver.screen), key
            assert "[b" in driver.screen, key
        await driver.go_to("[red]a", f"{NASTY} once more")
        await driver.press("0")
        assert "Labelled 0 for [red]a" in driver.screen


@pytest.mark.parametrize("size", [(30, 8), (80, 24), (200, 50)])
async def test_no_run_of_keys_breaks_it(hostile, size):
    keys = [
        *"WTBLCGPDFRUANSXabcdefinoprstuvwxy01m*?/[]",
        "space",
        "tab",
        "up",
        "down",
        "left",
        "right",
    ]
    keys += ["enter", "escape"] * 4
    chosen = random.Random(size[0])
    async with running(hostile, size, fake=True) as driver:
        for _ in range(30):
            driver.send(*chosen.choices(keys, k=8))
            await driver.until(lambda: not driver.app.keys_waiting)
        await driver.settle()
        assert driver.app.is_running and driver.app.return_code is None


async def test_every_action_is_in_the_help_and_the_palette(tea):
    async with running(tea, (120, 110), fake=True) as driver:
        titles = [hit.text async for hit in ActionProvider(driver.app.screen).discover()]
        for name in TAB_NAMES:
            await driver.press(name[0], "escape", "?")
            assert driver.app.tab.HELP[:40] in driver.prose and "close call" in driver.screen
            for binding in actions_of(tab_class(name)):
                assert binding.tooltip in driver.prose and f"{name}: {binding.tooltip}" in titles
                assert hasattr(driver.app.tab, "action_" + binding.action.partition("(")[0])
            await driver.press("escape")

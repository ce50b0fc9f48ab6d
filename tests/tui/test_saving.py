"""Saving, holding the bar, settling clashes, quitting, and getting a draft back."""

import errno
import os
import re

import pytest
from textual.events import Paste

from alias_tui.authoring.bar_choice import BAR_TOLERANCE
from alias_tui.storage.files.writing import locked
from alias_tui.tui.flows.word_diff import changed_lines
from tests.files import (
    EVIDENCE,
    PROBES,
    changed_files,
    contents,
    replace_in,
    rows_of,
    way_file,
    write,
    write_probes,
    write_way,
)
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.kitchen import add_fit


def saved_alias(root, way="tea"):
    return fake_project(root).workspace.ways[way].alias.text


async def until_closed(app):
    await app.until(lambda: app.app.return_code is not None)


async def test_a_save_shows_its_outcome_and_marked_diff_first_and_can_be_undone(kitchen):
    before = contents(kitchen)
    async with running(kitchen) as app:
        await app.burst("space", "a", Paste("yeast yeast"), "enter")
        await app.press("ctrl+s")
        assert app.shows_in_order("Save 1 way?", "; net ", "ways/bread/bread.md")
        assert "- description: [-Bake-] bread, slowly" in app.screen
        assert "+ vocabulary: bread flour oven {+yeast yeast+}" in app.screen
        assert contents(kitchen) == before
        await app.press("enter")
        assert "Saved 1 way" in app.screen and "unsaved" not in app.screen
        assert saved_alias(kitchen, "bread") == "bread, slowly bread flour oven yeast yeast"
        await app.press("A")
        assert app.shows_in_order("Since the launch", "the edits", "gained most")
        await app.press("escape", "u")
        assert contents(kitchen) == before and "1 unsaved" in app.screen


def test_a_long_diff_is_cut_and_counts_the_rest():
    rows = changed_lines("", "".join(f"line {number}\n" for number in range(100)))
    assert [row.plain for row in rows[-2:]] == ["+ line 39", "and 60 more lines"]


async def test_the_account_opens_to_a_ways_flips_and_on_to_the_way(kitchen):
    write_probes(kitchen / EVIDENCE, [("green tea", "tea", 1)])
    async with running(kitchen) as app:
        await app.press("A")
        assert "Nothing has changed yet" in app.screen
        await app.open_way("tea")
        await app.press("right", "x", "A")
        assert app.shows_in_order("WORSE", "the edits", "on rivals", "the refit")
        await app.press("enter", "escape")
        await app.press("end")
        assert app.shows_in_order("lost most", "▌tea ")
        await app.press("enter", "enter")
        assert "intent stops" in app.line_with("» green tea")


async def test_a_moved_bar_takes_two_lines_and_one_key_holds_it(kitchen):
    add_fit(kitchen)
    negatives = [(f"bake slowly {'well ' * count}", "bread", 0) for count in range(6)]
    write_probes(kitchen / EVIDENCE, negatives)
    async with running(kitchen, bar=None) as app:
        saved_bar = app.project.scores.bar
        await app.open_way("tea", word="tea")
        await app.press("x")
        assert app.project.scores.bar < saved_bar - BAR_TOLERANCE
        assert app.shows_in_order("aliases, at the old bar: net", "refit, bar", "H holds the bar")
        await app.press("ctrl+s")
        assert app.shows_in_order("The aliases, at the old bar", "The refit", "H hold the bar")
        await app.press("H")
        assert "Save 2 changes?" in app.screen and "H hold" not in app.screen
        await app.press("enter")
    assert fake_project(kitchen, bar=None).scores.bar == pytest.approx(saved_bar, abs=BAR_TOLERANCE)


async def test_a_bar_that_cannot_be_held_says_so_and_opens_the_labels_that_would_help(kitchen):
    async with running(add_fit(kitchen), bar=None) as app:
        await app.press("H")
        assert "There is no draft" in app.screen
        for way in ("tea", "pizza"):
            await app.open_way(way, word=way)
            await app.press("x")
        await app.press("H")
        assert "cannot be reached with these labels" in app.prose
        await app.press("enter")
        assert app.app.tab.id == "Label" and not app.project.draft.operations


async def test_relabelling_a_row_of_the_fit_shows_the_refit_before_it_writes(kitchen):
    before = contents(add_fit(kitchen))
    row = next(row for row in rows_of(kitchen / PROBES) if row["label"] == 0)
    async with running(kitchen, bar=None) as app:
        await app.open_way(row["way"], row["prompt"])
        await app.press("0")
        assert "labelled 0 for bread already" in app.screen
        await app.press("1")
        assert re.search(r"bar 0\.\d+→0\.\d+, AUC", app.prose) and contents(kitchen) == before
        await app.press("enter")
    assert {**row, "label": 1} in rows_of(kitchen / PROBES)


async def test_quitting_asks_and_the_key_that_asked_loses_nothing(kitchen):
    before = contents(kitchen)
    async with running(kitchen) as app:
        await app.press("space", "q", "q", "ctrl+c", "enter")
        assert "Quit with unsaved edits?" in app.screen
        await app.press("escape")
        assert "Quit with" not in app.screen
        await app.press("q", "s")
        app.send("enter")
        await until_closed(app)
    assert changed_files(kitchen, before) == ["ways/bread/bread.md"]


async def test_a_draft_comes_back_until_it_is_saved_or_discarded(tea):
    async with running(tea) as app:
        await app.press("space")
    async with running(tea) as app:
        await app.press("escape")
        assert "unsaved" not in app.screen
    async with running(tea) as app:
        await app.press("r")
        assert "✗Brew" in app.screen
        await app.press("q")
        app.send("x")
        await until_closed(app)
    async with running(tea) as app:
        assert "Restore" not in app.screen and "unsaved" not in app.screen


async def test_a_damaged_draft_is_reported_and_left_alone(tea):
    path = write(fake_project(tea).draft_store().folder / "old.json", "{")
    async with running(tea) as app:
        assert "A draft cannot be opened" in app.prose
    assert path.read_text() == "{"


async def test_a_failed_save_or_label_says_why_and_loses_nothing(tea, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(tea)
    async with running(tea) as app:
        await app.press("space")
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await app.press("ctrl+s", "enter")
            assert "No space left" in app.prose and "still staged" in app.prose
            await app.burst("i", Paste("steep leaves"), "enter", "enter")
            assert "No space left" in app.prose and "steep leaves" in app.screen
            assert changed_files(tea, before) == []
        await app.press("escape", "ctrl+s", "enter")
        assert changed_files(tea, before) == ["ways/tea/tea.md"]


@pytest.mark.parametrize(
    ("key", "saved"),
    [
        ("b", "tea tea kettle cups"),
        ("m", "tea tea kettle leaves"),
        ("t", "Brew tea tea kettle cups"),
    ],
)
async def test_a_clash_is_shown_and_settled_by_the_author(tea, key, saved):
    async with running(tea) as app:
        await app.press("space")
        replace_in(way_file(tea, "tea"), "leaves", "cups")
        await app.press("R")
        assert "Changed on disk under a staged edit" in app.screen
        await app.press("ctrl+s")
        assert app.shows_in_order("Theirs, on disk", "[cups]")
        await app.press(key, "ctrl+s", "enter")
    assert saved_alias(tea) == saved


async def test_an_operation_that_no_longer_applies_is_settled_before_a_save(kitchen):
    async with running(kitchen) as app:
        await app.burst(*"mloaf", "enter")
        write_way(kitchen, "loaf", "Slice a loaf", "knife")
        await app.press("R")
        assert "Press ! to settle" in app.screen
        await app.press("ctrl+s")
        assert "loaf exists already" in app.prose
        await app.press("t")
        assert "unsaved" not in app.screen


async def test_a_change_to_the_body_is_no_clash_and_survives_the_save(tea):
    async with running(tea) as app:
        await app.press("space")
        replace_in(way_file(tea, "tea"), "Body.", "A new body.")
        await app.press("R", "ctrl+s", "enter")
    assert way_file(tea, "tea").read_text().endswith("---\nA new body.\n")
    assert saved_alias(tea) == "tea tea kettle leaves"


async def test_keys_work_while_a_save_waits_for_a_lock(tea):
    async with running(tea) as app:
        await app.press("space", "ctrl+s")
        with locked([tea / "ways"]):
            app.send("enter", "F")
            await app.until(lambda: "Files in use" in app.screen)
            assert "description: Brew tea" in way_file(tea, "tea").read_text()
        await app.press("escape")
    assert saved_alias(tea) == "tea tea kettle leaves"

"""Choosing transcripts, a cold replay, and keeping up with the draft."""

import threading

from textual.events import Paste

from alias_tui.storage.transcripts import transcripts_folder
from alias_tui.storage.transcripts.rows import RowReader
from tests.encoders import FakeEncoder
from tests.evaluation.traffic.made import BRANCHING, unlike_texts, write_transcript
from tests.files import PROBES, write, write_probes
from tests.tui.driver import running
from tests.tui.replay.made import BAR, replaying, words


async def test_a_project_with_no_probes_is_offered_a_replay_and_nothing_is_read_until_asked(
    root, monkeypatch
):
    write_transcript(transcripts_folder(root), "own", ["$ git branch", "$ git checkout"])
    read, rows = [], RowReader.rows
    monkeypatch.setattr(RowReader, "rows", lambda reader: read.append(reader) or rows(reader))
    async with running(root, bar=BAR) as app:
        assert "Nothing is read until you choose" in app.prose
        assert app.selected.startswith("this project")
        await app.press("c")
        assert "Choose some transcripts first" in app.screen and not read
        await app.press("b", "enter")
        assert app.selected.startswith(f"{BRANCHING} 2") and read


async def test_a_path_is_typed_and_offered_again_at_the_next_launch(root, monkeypatch):
    monkeypatch.chdir(root)
    write_probes(root / PROBES, [("name a branch", BRANCHING, 1)])
    async with running(root, bar=BAR) as app:
        await app.press("Y")
        assert "none found" in app.line_with("this project")
        await app.select("a path")
        await app.press("enter")
        await app.type("nowhere")
        await app.press("enter")
        assert "nowhere: No such file" in app.prose
        await app.press("enter", "ctrl+u")
        await app.type("talks")
        await app.press("enter")
        assert "10 turns in 2 conversations" in app.screen
    async with running(root, bar=BAR) as app:
        await app.press("Y")
        assert app.selected.startswith("the same as last") and "reach" not in app.screen
        await app.press("enter")
        assert "10 turns in 2 conversations" in app.screen


async def test_damaged_rows_are_named_and_reading_again_takes_in_new_turns(root):
    write(root / "talks/notes.jsonl", "not a transcript\n")
    async with replaying(root) as app:
        assert "Some rows could not be read" in app.screen
        await app.press("o")
        assert "notes.jsonl" in "".join(app.prose.split())
        write_transcript(root / "talks", "wednesday", ["$ git branch"])
        await app.press("b", "p")
        assert "11 turns in 3 conversations" in app.screen


async def test_other_transcripts_replace_those_on_screen(root):
    other = write_transcript(root / "other", "talk", ["$ deploy release"])
    async with replaying(root) as app:
        await app.press("c", "o")
        await app.select("a path")
        await app.burst("enter", Paste(str(other)), "enter")
        await app.press("c")
        assert "1 turn in 1 conversation" in app.screen and "git status" not in app.screen


async def test_a_cold_replay_shows_the_newest_turns_first_and_is_stopped_and_resumed(root):
    old, new = (unlike_texts(300)[start : start + 150] for start in (0, 150))
    folder = root / "long"
    write_transcript(folder, "old", [f"$ deploy release {text}" for text in old], modified=1000)
    write_transcript(folder, "new", [f"$ git branch {text}" for text in new], modified=2000)
    may_go_on, encoded = threading.Event(), []

    class SlowOnOldTurns(FakeEncoder):
        def encode(self, texts):
            if any(old[-1] in text for text in texts):
                may_go_on.wait(60)
            encoded.extend(texts)
            return super().encode(texts)

    options = {"bar": BAR, "transcripts": [folder], "encoder": SlowOnOldTurns, "settle": False}
    async with running(root, **options) as app:
        await app.until(lambda: "128 turns in 1 conversation" in app.screen)
        assert "of 300 distinct turns, the newest first" in app.screen
        assert BRANCHING in app.screen and "ops/deploy" not in app.screen
        app.send("p")
        await app.until(lambda: "The replay was stopped" in app.screen)
        may_go_on.set()
        await app.settle()
        assert "128 turns in 1 conversation" in app.screen
        assert not any(old[0] in text for text in encoded)

        await app.press("p")
        assert "300 turns in 2 conversations" in app.screen and "stopped" not in app.screen
        turn_texts = [text for text in encoded if any(map(text.endswith, old + new))]
        assert len(turn_texts) == len(set(turn_texts)) == 300


async def test_a_toggle_in_ways_says_at_once_how_many_real_fires_stop(reviewed):
    async with replaying(reviewed) as app:
        await app.press("enter", "enter")
        assert app.app.tab.id == "Ways" and "real fires" not in app.screen
        await app.press("space")
        assert app.alias(BRANCHING) == "branch naming branch checkout"
        assert "4 real fires stop, 0 start · reach 2.0→1.5" in app.screen
        assert "misfires 1→0 · wanted 2 of 3" in app.screen
        await app.press("u")
        assert "real fires" not in app.screen


async def test_the_effect_lists_what_starts_and_stops_with_a_loss_first(reviewed):
    async with replaying(reviewed) as app:
        await app.press("e")
        assert "There is no draft" in app.screen
        edit = app.project.edit_of(BRANCHING)
        edit = edit.switched(range(len(edit.words)), is_on=False).with_word("kubectl")
        app.session.stage(app.project.set_aliases("rewrite", {BRANCHING: edit}))
        await app.settle()
        assert app.shows_in_order(
            f"{BRANCHING} stops firing on 5 turns",
            "checkout a branch",
            "git status src",
        )
        assert app.selected == "wanted > checkout a branch for this"


async def test_a_conversation_is_read_turn_by_turn_with_what_fired(reviewed):
    async with replaying(reviewed) as app:
        await app.press("c")
        assert app.selected.startswith("3 ━━━━━━━━ 2026-06-02 add unit tests")
        await app.press("enter")
        assert app.selected == "> add unit tests then deploy release ✓testing ~deploy"
        await app.press("n", "n")
        assert app.selected == "> run pytest with coverage testing"
        await app.press("n")
        assert "No later turn" in app.screen

        await app.press("b", "space", "c", "escape")
        assert app.selected.startswith("3→2")
        await app.press("down", "slash")
        await app.type("status docs")
        await app.press("enter", "enter")
        assert app.selected == "$ git status docs −branching"
        assert "kubectl" not in app.screen
        await app.press("t")
        assert app.app.tab.id == "Try" and "git status docs" in words(app.screen)


async def test_a_drafted_move_keeps_a_ways_fires_under_its_new_id(reviewed):
    async with replaying(reviewed) as app:
        app.session.stage(app.project.move_way(BRANCHING, "vcs/branching"))
        await app.settle()
        assert app.selected.startswith("vcs/branching 5 1 1 of 1")
        assert "4 $ git status ✗1 git" in words(app.screen)


async def test_a_replay_of_transcripts_with_no_turns_has_empty_views(root):
    write(root / "quiet/empty.jsonl", '{"type": "summary", "summary": "nothing"}\n')
    async with running(root, bar=BAR, transcripts=[root / "quiet"]) as app:
        assert "No way fires on these turns" in app.screen
        await app.burst("enter", "space", "0", "enter", "c", "enter", "n", "e", "r", "0", "n")
        assert "Every turn is reviewed" in app.prose

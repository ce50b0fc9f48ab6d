"""The busiest ways, their groups of fires, and the words to blame."""

import threading

from textual.worker import get_current_worker

from alias_tui.project import Project
from alias_tui.project.inputs import SAMPLE_CONVERSATIONS, copy_sample
from tests.evaluation.traffic.made import BRANCHING, DEPLOY, unlike_texts, write_transcript
from tests.files import changed_files, contents, way_file
from tests.tui.driver import running
from tests.tui.replay.made import NEW_BRANCH, SHIP, replaying, stored_reviews, words


async def test_the_readmes_walk_through_lowers_the_reach_in_six_keys(tmp_path):
    root = copy_sample(tmp_path / "demo")
    before = contents(root)
    async with running(root, fake=False, transcripts=[root / SAMPLE_CONVERSATIONS]) as app:
        assert app.selected == "delivery/review 23 2 4"
        assert "6.2 of 36 ways a conversation · 86 turns in 4 conversations" in app.screen
        assert "without git 22 real fires stop, 0 start · reach 6.2→5.5" in words(app.screen)
        await app.press("enter")
        assert app.selected == "8 $ git status, git git"
        await app.press("enter", "space")
        assert app.app.tab.id == "Ways"
        assert "BETTER net +0.5 · firing 188 of 273 · bleed 65→63" in words(app.screen)
        assert "22 real fires stop, 0 start · reach 6.2→5.5" in app.screen
        await app.press("ctrl+s", "enter", "Y")
        assert "5.5 of 36 ways a conversation · 6.2 when first replayed" in app.screen
    assert changed_files(root, before) == ["ways/delivery/review/review.md"]
    edited = before["ways/delivery/review/review.md"].replace(b" merge git\n", b" merge\n")
    assert way_file(root, "delivery/review").read_bytes() == edited


async def test_a_group_names_its_word_and_space_switches_it_off_as_foretold(reviewed):
    async with replaying(reviewed) as app:
        assert app.selected == f"{BRANCHING} 5 1 1 of 1 0 0 2"
        assert "without git 4 real fires stop, 0 start · reach 2.0→1.5" in words(app.screen)
        assert "misfires −1 · no wanted lost" in app.screen
        await app.press("space")
        assert app.selected.startswith(f"● {BRANCHING} 5→1 1→0 1 of 1")
        assert "4→0 $ git status" in words(app.screen) and "2.0→1.5 of 3 ways" in app.screen
        await app.press("space")
        assert "No word is to blame" in app.screen
        await app.press("u")
        assert app.selected.startswith(f"{BRANCHING} 5 1") and not app.project.draft


async def test_keys_typed_before_the_groups_are_ready_act_on_the_selected_way(root):
    async with replaying(root) as app:
        await app.burst("down", "space")
        assert list(app.project.draft.alias_edits) == ["code/testing"]


async def test_a_key_keeps_its_groups_when_the_cursors_come_later(root, monkeypatch):
    key_has_groups, cursor_has_groups, key_is_done = (threading.Event() for _ in range(3))
    compared_groups, group_blames = Project.compared_groups, Project.group_blames

    def late_groups(*arguments):
        if get_current_worker().group == "look closer":
            key_has_groups.wait(10)
        return compared_groups(*arguments)

    def late_blames(*arguments):
        if get_current_worker().group == "look closer":
            cursor_has_groups.set()
            key_is_done.wait(10)
        else:
            key_has_groups.set()
            cursor_has_groups.wait(10)
        return group_blames(*arguments)

    async with replaying(root) as app:
        monkeypatch.setattr(Project, "compared_groups", late_groups)
        monkeypatch.setattr(Project, "group_blames", late_blames)
        app.send("down", "space")
        await app.until(lambda: app.project.draft or "No word is to blame" in app.screen)
        key_is_done.set()
        assert list(app.project.draft.alias_edits) == ["code/testing"]


async def test_a_regexs_fires_stand_apart_with_their_text_and_the_regex_is_edited(root):
    async with replaying(root) as app:
        await app.select(DEPLOY)
        assert app.selected == f"{DEPLOY} 1 1 1"
        await app.press("enter")
        await app.select('commands: matches "kubectl"')
        await app.press("enter")
        await app.type(" apply")
        await app.press("enter")
        assert app.selected.startswith('1→0 commands: matches "kubectl"')
        await app.press("e")
        assert f"{DEPLOY} stops firing by its regex on 1 turn" in app.screen
        await app.press("ctrl+s", "enter")
    assert "commands: ^kubectl apply\n" in way_file(root, DEPLOY).read_text()


async def test_a_wanted_way_that_does_not_fire_is_listed_beside_its_fires(reviewed):
    async with replaying(reviewed) as app:
        await app.press("slash")
        await app.type("depl")
        await app.press("enter")
        assert BRANCHING not in app.screen and "0 of 1" in app.selected
        await app.press("enter")
        await app.select("wanted, but does not fire")
        await app.press("right")
        assert app.selected == f"✓ > {SHIP}"
        await app.press("escape", "escape", "escape")
        assert BRANCHING in app.screen


async def test_one_key_judges_a_group_or_a_turn_and_advances(root):
    async with replaying(root) as app:
        await app.press("enter", "0")
        assert f"{BRANCHING} is wrong on 4 turns" in app.screen and NEW_BRANCH in app.selected
        await app.press("right", "1")
        assert "misfires 4 · wanted 1 of 1" in app.screen
        assert stored_reviews(root)[NEW_BRANCH].wanted == (BRANCHING,)
        assert not any(review.is_random for review in stored_reviews(root).values())
        await app.press("u", "u")
        assert stored_reviews(root) == {}


async def test_turns_that_are_not_alike_are_not_judged_as_one(root):
    write_transcript(root / "talks", "odd", [f"$ {text} git branch" for text in unlike_texts(6)])
    async with replaying(root) as app:
        await app.press("enter")
        await app.select("other commands")
        await app.press("0")
        assert "not alike" in app.screen and stored_reviews(root) == {}


async def test_a_turns_fire_is_inspected_in_ways_or_handed_to_the_tuner(reviewed):
    async with replaying(reviewed) as app:
        await app.burst("f")
        assert "No turn is selected" in app.screen
        await app.press("right", "right", "f")
        assert len(app.app.screen_stack) == 2 and "git status src" in app.screen
        await app.press("escape", "i")
        assert app.app.tab.id == "Ways" and "git status src" in app.selected

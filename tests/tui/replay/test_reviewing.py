"""The review queue, the stored reviews, sharing and forgetting."""

import stat

from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.project.reviewing import private_data
from alias_tui.storage import places
from tests.evaluation.traffic.made import BRANCHING, DEPLOY, TESTING, unlike_texts, write_transcript
from tests.files import NASTY, contents, rows_of, write_rows
from tests.tui.driver import running
from tests.tui.replay.made import (
    BAR,
    NEW_BRANCH,
    SHIP,
    UNIT_TESTS,
    replaying,
    store,
    stored_reviews,
    words,
)

WITH_SECRET = "export DB_PASSWORD=" + "hunter2hunter2"


def replaying_only(root, texts, **options):
    path = write_transcript(root / "only", "talk", texts)
    return running(root, bar=BAR, transcripts=[path], **options)


async def test_each_key_marks_a_fire_and_the_last_stores_the_review(root):
    async with replaying(root) as app:
        await app.press("r")
        assert UNIT_TESTS in app.screen and app.selected.startswith(f"? {DEPLOY}")
        await app.press("2")
        assert app.selected.startswith(f"? {TESTING}") and stored_reviews(root) == {}
        await app.press("1")
        review = stored_reviews(root)[UNIT_TESTS]
        assert (review.wanted, review.acceptable, review.wrong) == ((TESTING,), (DEPLOY,), ())
        assert (review.conversation, review.is_random) == ("tuesday", False)
        assert UNIT_TESTS not in app.screen and "wanted 1 of 1" in app.screen

        await app.press("u")
        assert stored_reviews(root) == {} and f"~ {DEPLOY}" in app.screen
        assert app.selected.startswith(f"? {TESTING}")
        await app.press("u")
        assert app.selected.startswith(f"? {DEPLOY}")
        await app.press("enter")
        assert set(stored_reviews(root)[UNIT_TESTS].wrong) == {TESTING, DEPLOY}


async def test_a_way_that_should_have_fired_is_added(root):
    async with replaying_only(root, [SHIP]) as app:
        await app.press("r")
        assert "Nothing fires" in app.screen
        await app.press("w")
        await app.type("release")
        await app.press("enter")
        assert app.selected.startswith(f"✓ {DEPLOY}")
        await app.press("enter")
        assert "wanted 0 of 1" in app.screen and "Every turn is reviewed" in app.prose
    assert stored_reviews(root)[SHIP].wanted == (DEPLOY,)


async def test_a_skipped_turn_counts_neither_way_and_undo_brings_it_back(root):
    async with replaying(root) as app:
        await app.press("r", "n")
        assert UNIT_TESTS not in app.screen and stored_reviews(root) == {}
        await app.press("u")
        assert UNIT_TESTS in app.screen


async def test_turns_are_judged_as_fast_as_keys_are_typed_and_a_third_are_random(root):
    async with replaying_only(root, unlike_texts(40, "git branch")) as app:
        await app.press("r")
        await app.burst(*["0", "enter", "1"] * 7)
        assert "21 judged now" in app.screen and "S tunes the aliases" in app.screen
        reviews = list(stored_reviews(root).values())
        assert [bool(review.wanted) for review in reviews] == [False, False, True] * 7
        assert sum(review.is_random for review in reviews) == 7
        assert "estimate wrong 0% (0–35%, n 7)" in words(app.screen)


async def test_a_review_that_cannot_be_written_leaves_its_card_open(root):
    async with replaying(root) as app:
        await app.press("r")
        app.project.layout.private_reviews.mkdir()
        await app.press("enter")
        assert UNIT_TESTS in app.screen and "reviews.jsonl" in "".join(app.prose.split())


async def test_a_card_follows_an_edit_and_a_fire_that_starts_is_offered_as_not_judged(reviewed):
    async with replaying(reviewed) as app:
        await app.press("r")
        edit = app.project.edit_of(TESTING).with_word("hand").with_word("over")
        app.session.stage(app.project.set_aliases("add words", {TESTING: edit}))
        await app.settle()
        await app.press("n")
        assert "fires that you have not judged" in app.screen and SHIP in app.screen
        await app.press("2")
    review = stored_reviews(reviewed)[SHIP]
    assert (review.wanted, review.acceptable) == ((DEPLOY,), (TESTING,))


async def test_stored_reviews_are_listed_changed_and_removed_with_no_transcript(reviewed):
    store(reviewed, [Review(Turn("hello there"), wanted=("gone/away",))])
    async with running(reviewed, bar=BAR) as app:
        await app.press("l")
        assert app.selected == "private > hello there ✓ gone/away (no such way)"
        await app.select(NEW_BRANCH)
        await app.press("enter", "2")
        assert app.selected == f"private > {NEW_BRANCH} ~ branching"
        assert stored_reviews(reviewed)[NEW_BRANCH].acceptable == (BRANCHING,)
        await app.press("x")
        assert NEW_BRANCH not in stored_reviews(reviewed) and "4 private" in app.screen
        await app.press("u")
        assert NEW_BRANCH in stored_reviews(reviewed)


async def test_sharing_shows_the_text_first_and_withholds_a_secret(root):
    context = "start " + "filler " * 200 + "the-very-end"
    store(root, [Review(Turn(WITH_SECRET, lane="command")), Review(Turn(NEW_BRANCH, context))])
    async with running(root, bar=BAR) as app:
        shared = app.project.layout.shared_reviews
        await app.press("l", "down", "s")
        assert "there may be a secret in 1 review" in app.prose
        await app.press("a")
        assert "Share 1 review?" in app.screen and "(Secret Keyword)" in app.prose
        await app.press("end")
        assert "the-very-end" in app.screen
        await app.press("a", "enter", "escape")
        assert not shared.exists()
        await app.press("a", "y")
        assert [row["text"] for row in rows_of(shared)[1:]] == [NEW_BRANCH]
        assert "1 private · 1 shared" in app.screen


async def test_no_key_puts_private_text_where_others_can_read_it(root, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cache"))
    path = write_transcript(tmp_path / "elsewhere", "talk", ["$ git branch zebrafish", "zebrafish"])
    async with running(root, bar=BAR, transcripts=[path]) as app:
        await app.press("enter", "enter", "0", "space", "Y")
        await app.burst("r", "enter", "ctrl+s", "enter")
        assert len(stored_reviews(root)) == 2 and app.alias(BRANCHING).count(" ") < 4
        holders = [
            folder / name
            for folder in (root, places.cache_dir(), places.state_dir())
            for name, content in contents(folder).items()
            if b"zebrafish" in content
        ]
        assert holders == [app.project.layout.private_reviews]
        assert {stat.S_IMODE(path.stat().st_mode) for path in private_data()} == {0o600}


async def test_forgetting_asks_first_and_leaves_nothing_on_disk_or_on_screen(reviewed):
    async with replaying(reviewed) as app:
        await app.burst("r", "enter", "l", "x", "Z", "Z", "enter", "escape")
        assert len(stored_reviews(reviewed)) == 4
        await app.press("Z", "y")
        assert "0 private" in app.screen and "misfires" not in app.screen
        await app.burst("b", "u")
        assert "Nothing is read until you choose" in app.prose and "nothing to undo" in app.screen
        assert private_data() == []
        await app.press("Z")
        assert "There is no private data" in app.screen


async def test_a_turn_that_is_still_pinned_in_ways_stays_private_after_forgetting(root):
    before = contents(root)
    async with replaying(root) as app:
        await app.press("enter", "enter", "Y", "Z", "y", "W")
        assert "git status" in app.screen
        await app.press("0")
        assert contents(root) == before and len(stored_reviews(root)) == 1


async def test_a_transcripts_text_stays_text_in_every_view(root):
    path = write_transcript(root / "odd", "[b]talk", [f"$ git branch {NASTY} git branch"])
    async with running(root, bar=BAR, transcripts=[path]) as app:
        for keys in ("right", "c", "r", "z", "escape 0 l", "a", "escape b space space e"):
            await app.burst(*keys.split())
            assert "[b red]x[/] :smile: ␛]0;title␇" in app.screen, keys
            assert "\x1b" not in app.screen and "\x9b" not in app.screen
        await app.press("c")
        assert "[b]talk" in app.screen


async def test_reviews_in_a_named_file_are_not_called_private(root):
    path = write_rows(root / "mine.jsonl", [{"text": NEW_BRANCH, "wanted": [BRANCHING]}])
    async with running(root, bar=BAR, reviews=path) as app:
        await app.press("l")
        assert "1 in mine.jsonl" in app.screen and "private" not in app.screen

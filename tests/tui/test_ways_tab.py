"""The Ways tab: its list, the words of an alias, the editor, and the turns."""

import re

from textual.events import Paste

from alias_tui.model.review import LoggedTurn
from alias_tui.model.turn import Turn
from tests.files import (
    EVIDENCE,
    changed_files,
    contents,
    replace_in,
    rows_of,
    way_file,
    write,
    write_panel,
    write_probes,
    write_way,
)
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.kitchen import REVIEWS, add_reviews

ROOMY = (120, 36)


def listed(app):
    """Give the entries of the list of ways, in the order in which they are shown."""
    rows = (line[2:] for line in app.screen.splitlines()[:16] if re.match(r"│[ ▌▏]\S.*││", line))
    return [row.split()[0].lstrip("●!") for row in rows]


async def test_words_are_toggled_by_key_and_by_mouse_with_undo_redo_and_revert(kitchen):
    async with running(kitchen, ROOMY) as app:
        await app.click_on("slowly")
        assert '"slowly"' in app.screen and "unsaved" not in app.screen
        await app.click_on("slowly")
        assert app.alias("bread") == "Bake bread, bread flour oven"
        await app.press("left")
        assert "x on all 2" in app.screen
        await app.press("x")
        assert app.alias("bread") == "Bake flour oven" and "✗bread," in app.screen
        await app.open_way("tea")
        await app.press("space")
        assert "2 unsaved" in app.screen
        await app.press("u", "u")
        assert app.alias("bread") == "Bake bread, bread flour oven"
        assert app.alias("tea").startswith("Brew")
        await app.press("U")
        await app.open_way("bread")
        await app.press("r")
        assert "unsaved" not in app.screen
        await app.press("r")
        assert "bread has no unsaved edit" in app.screen
        await app.press("u")
        assert app.alias("bread") == "Bake flour oven"


async def test_scores_follow_the_typing_and_escape_drops_it(kitchen):
    async with running(kitchen) as app:
        await app.type("ayeast yeast")
        assert re.search(r"intent starts .* yeast", app.screen)
        await app.press("escape")
        assert re.search(r"miss .* yeast", app.screen) and "unsaved" not in app.screen
        await app.type("e sourdough")
        await app.burst("tab", "end", Paste(" starter"), "enter")
        assert app.alias("bread") == "Bake sourdough bread, slowly bread flour oven starter"
        await app.press("u")
        assert "unsaved" not in app.screen
        await app.burst("e", "end", "ctrl+u", Paste("Knead bread, gently"), "enter")
        plain = re.sub("[▲▼]", "", app.screen)
        assert "Knead bread, gently" in plain and "was: Bake bread, slowly" in plain


async def test_the_editor_wraps_so_that_a_long_alias_is_seen_whole(tea):
    words = [f"word{number}" for number in range(30)]
    write_way(tea, "tea", "Brew tea", " ".join(words))
    async with running(tea) as app:
        await app.press("a")
        assert "editing tea" in app.screen and set(words) <= set(app.prose.split())


async def test_a_way_with_no_alias_says_what_it_lacks_and_is_given_one(kitchen):
    path = write(way_file(kitchen, "soup"), "---\nkeywords: broth\nrefire: 0.15\n---\nStir.\n")
    async with running(kitchen) as app:
        await app.open_way("soup")
        assert "no alias" in app.selected and "keywords" in app.screen
        await app.burst("e", "tab", Paste("broth ladle"), "enter")
        assert "needs a description" in app.screen
        await app.burst("tab", Paste("Simmer soup"), "enter")
        assert "1 unsaved" in app.screen and "vocabulary: broth ladle" in app.screen
        await app.press("ctrl+s", "enter")
    assert fake_project(kitchen).workspace.ways["soup"].alias.text == "Simmer soup broth ladle"
    assert "keywords: broth\n" in path.read_text()


async def test_sorting_filtering_and_the_files_that_are_not_scored(kitchen):
    write(way_file(kitchen, "bad"), "---\ndescription: a: b\n---\n")
    write(way_file(kitchen, "raw"), "No frontmatter.\n")
    async with running(kitchen, ROOMY) as app:
        assert listed(app) == ["ways/bad/bad.md", "bread", "pizza", "tea", "ways/raw/raw.md"]
        await app.press("home")
        assert 'bad.md:2: an unquoted ": "' in app.screen
        await app.press("p")
        assert listed(app) == ["ways/bad/bad.md", "bread"]
        await app.press("p")
        await app.type("/word:oven")
        assert listed(app) == ["bread", "pizza"]
        await app.press("escape")
        await app.type("/id:piz")
        assert listed(app) == ["pizza"]
        await app.press("escape", "w")
        assert "word:bake" in app.screen and listed(app) == ["bread", "pizza"]


async def test_the_order_holds_under_an_edit_until_another_is_asked_for(kitchen):
    async with running(kitchen) as app:
        await app.open_way("tea")
        await app.burst("a", Paste("bake pizza oven bread flour"), "enter")
        assert listed(app) == ["bread", "pizza", "tea"]
        await app.press("o")
        assert listed(app)[0] == "tea" and "by bleed" in app.screen


async def test_a_share_is_always_the_intents_that_fire_and_says_so(kitchen):
    write_probes(kitchen / EVIDENCE, [("bread oven", "bread", 1), ("bread bin", "bread", 0)])
    async with running(kitchen, bar=0.25) as app:
        assert "bleed firing" in app.screen and re.search(r"bread \d 2/3", app.selected)
        assert "firing 2/3" in app.screen and "firing 4 of 5" in app.screen
        assert "wrongly fires" in app.line_with("bread bin")


async def test_an_intent_that_a_reply_loses_names_its_stage_and_the_stages_are_counted(kitchen):
    async with running(kitchen, ROOMY) as app:
        stages = app.project.stages_after_reply("bread")
        lost = {stage.replace("-", " "): n for stage, n in stages.items() if stage != "fired"}
        assert lost and f"after a reply {stages.get('fired', 0)}/2" in app.screen
        for stage, count in lost.items():
            assert f"{count} {stage}" in app.line_with("intents lost after a reply")
            assert app.screen.count(f"after a reply: {stage}") == count
        await app.press("n")
        assert "after a reply:" in app.selected


async def test_real_turns_lead_and_a_lost_wanted_fire_comes_before_the_cured_misfires(kitchen):
    async with running(add_reviews(kitchen), ROOMY, bar=0.2) as app:
        assert app.screen.splitlines()[1].startswith(" misfires 3 · wanted 2 of 2 · firing")
        assert app.shows_in_order("reviewed real turns", "clean oven", "probes", "yeast")
        await app.press("b")
        assert "misfires −3 · no wanted lost" in app.line_with("without it")
        assert "▼oven" in app.screen and "stops firing" in app.line_with("this turn")
        await app.press("space")
        assert "this way's net +3: misfires −3 · no wanted lost" in app.screen
        assert app.screen.splitlines()[1].startswith("  BETTER  net +3 · misfires 3→0 · wanted")
        await app.press("left")
        assert "wanted −1" in app.line_with("without it")
        await app.press("space")
        assert app.shows_in_order("· wanted −1", "wanted stops", "misfire stops")


async def test_a_word_that_flips_only_an_unlabelled_turn_does_not_read_as_doing_nothing(kitchen):
    async with running(kitchen, ROOMY, bar=0.2) as app:
        await app.open_way("tea", "descale kettle")
        assert "stops firing" in app.line_with("this turn")
        assert '"kettle" moves no total' in app.screen and "neutral" not in app.screen


async def test_judging_a_real_turn_changes_its_review_and_writes_no_probe(kitchen):
    before = contents(add_reviews(kitchen))
    private = Turn("my secret oven")
    async with running(kitchen, bar=0.2) as app:
        await app.press("enter")
        text = re.search(r"\d\.\d{3}\W+(.*)", app.selected)[1]
        await app.press("1")
        assert "misfires 2 " in app.screen
        app.session.replayed = {private: LoggedTurn(private, "monday", "1")}
        await app.open_way("bread", private.text)
        await app.press("0")
        assert app.project.workspace.review_of[private].judgement_of("bread") == "wrong"
    assert changed_files(kitchen, before) == [REVIEWS]
    rows = {row["text"]: row for row in rows_of(kitchen / REVIEWS)}
    assert rows[text]["wanted"] == ["bread"] and private.text not in rows


async def test_a_rivals_flip_is_listed_and_opens_the_rival(kitchen):
    turn = "Knead some dough until it feels smooth. Then rest it well overnight."
    write_way(kitchen, "bread", "Knead dough", "loaf crust", body=f"{turn}\n")
    write_probes(kitchen / "probes/intents.jsonl", [(turn, "bread", 1)])
    async with running(kitchen, ROOMY) as app:
        await app.open_way("tea")
        await app.burst(
            "e", "end", "ctrl+u", Paste("Knead some dough until it feels smooth."), "enter"
        )
        assert re.search("by competition intent stops .* → bread", app.prose)
        await app.press("enter")
        await app.select("→ bread")
        await app.press("enter")
        assert "╭─ bread " in app.screen and "intent stops" in app.line_with("» Knead")


async def test_an_ineligible_way_says_why_and_is_edited_but_not_counted(kitchen):
    write_way(kitchen, "tea", "Brew tea", "tea kettle", "scope: subagent\n")
    async with running(kitchen, ROOMY) as app:
        assert "of 3" in app.screen.splitlines()[1] and "never fires" in app.screen
        await app.open_way("tea")
        assert "its scope is subagent" in app.prose
        await app.press("space")
        assert "SAME" in app.screen
        await app.press("X")
        assert "1 unsaved · single" in app.screen and app.project.scores.totals.intents == 4


async def test_a_body_that_changes_on_disk_is_rescored(tea):
    write_way(tea, "tea", "Brew tea", "tea kettle", body="Warm the pot before you pour water.\n")
    write_probes(tea / "probes/intents.jsonl", [("brew some green tea", "tea", 1)])
    async with running(tea) as app:
        before = app.line_with("intent fires")
        replace_in(way_file(tea, "tea"), "Warm the pot", "Always brew tea and brew tea")
        await app.press("R")
        assert app.line_with("intent fires") not in ("", before)


async def test_a_figure_of_the_panel_opens_to_its_prompts_and_their_ways(kitchen):
    write_panel(kitchen, {"off_topic": ["walk the dog"], "narrow": ["tea kettle"]})
    async with running(kitchen) as app:
        await app.click_on("narrow")
        assert "narrow: mean 1.0" in app.screen and "off_topic: mean" not in app.screen
        await app.press("down")
        figure = re.search(r"0\.\d{3}", app.selected)[0]
        await app.press("enter")
        assert figure in app.line_with("» tea kettle") and "╭─ tea " in app.screen


async def test_escape_leaves_a_maximized_pane(kitchen):
    async with running(kitchen) as app:
        app.app.screen.action_maximize()
        await app.settle()
        assert "description" not in app.screen
        await app.press("escape")
        assert "description" in app.screen


async def test_an_installed_way_cannot_be_edited(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    text = "---\ndescription: Brew tea\nvocabulary: kettle\nrefire: 0.15\n---\n"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home/.claude"))
    write(tmp_path / "home/.claude/hooks/ways/tea/way.md", text)
    write(tmp_path / "project/.claude/ways/chai/way.md", text)
    async with running(tmp_path / "project", installed=True) as app:
        await app.open_way("tea")
        for keys in (["space"], ["e"], ["v", "p"]):
            await app.press(*keys)
            assert "belongs to the installed engine" in app.prose and "unsaved" not in app.screen


async def test_an_alias_past_the_models_tokens_is_warned_of(tea):
    write_way(tea, "tea", "Brew tea", "leaf " * 520)
    async with running(tea, settle=False) as app:
        await app.until(lambda: app.session.state.is_scored)
        await app.pilot.pause()
        assert "past 512 tokens" in app.prose


async def test_the_word_to_blame_for_a_miss_is_one_that_holds_it_back(kitchen):
    write_probes(kitchen / EVIDENCE, [("please descale my old kettle", "tea", 1)])
    async with running(kitchen) as app:
        await app.open_way("tea", "please descale my old kettle")
        assert "held back most by tea -0." in app.screen
        await app.press("x")
        assert "intent starts" in app.line_with("» please descale")

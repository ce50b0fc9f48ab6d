"""Starting from nothing, and changing the set of ways, through the Pilot."""

import shutil

from textual.events import Paste

from tests.app_workspaces import make_kitchen
from tests.driver import running
from tests.support import REFIRE, changed_files, contents, load, rows_of, write, write_way

WIDE = (160, 48)
FIVE_WAYS = {
    "tests": ("writing unit tests", "pytest fixture assert coverage"),
    "mocks": ("mocking in unit tests", "mock stub patch fixture"),
    "commits": ("writing git commit messages", "commit message amend squash"),
    "docker": ("building container images", "dockerfile image layer registry"),
    "sql": ("tuning slow database queries", "sql index explain join"),
}


def write_project_way(folder, way, description, vocabulary):
    text = f"---\ndescription: {description}\nvocabulary: {vocabulary}\n{REFIRE}---\n"
    return write(folder / way / "way.md", text)


def intents(root, way):
    labels = load(root).labels.items()
    return sorted(prompt.text for (prompt, its), probe in labels if its == way and probe.label)


async def test_five_ways_and_nothing_else_reach_a_recorded_passing_gate(tmp_path, cli):
    for way, alias in FIVE_WAYS.items():
        write_project_way(tmp_path / ".claude/ways", way, *alias)
    before = contents(tmp_path)
    async with running(tmp_path, WIDE) as driver:
        for said in ("Press i to type or paste", "P offers a starter", "untested", "default curve"):
            assert said in driver.prose
        await driver.press("B")
        assert "mocks ↔ tests" in driver.selected
        assert "fixture" in driver.line_with("pulled together by")
        await driver.press("P", "enter", "escape")
        assert contents(tmp_path) == before
        await driver.press("P", "y")
        await driver.go_to("sql")
        pasted = Paste("this query takes ten seconds\nadd an index on orders\n")
        await driver.burst("i", pasted, *"why is this join slow", "enter", "enter")
        assert "of 3" in driver.line_with("firing") and "bar 0.293" in driver.screen
        await driver.type("/is:untested")
        assert "dockerfile" in driver.screen and "explain join" not in driver.screen
        await driver.press("escape", "G", "r", "enter")
        assert "Recorded the baseline" in driver.screen
    assert len(intents(tmp_path, "sql")) == 3
    result = cli(tmp_path, "gate", "--json").json
    assert result["passed"] and result["baseline"]


async def test_a_prompt_from_try_becomes_a_label_and_a_panel_prompt(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    async with running(tmp_path, fake=True) as driver:
        await driver.type("Tbrew tea")
        await driver.press("enter", "1", "p", "down", "enter")
        assert "narrow 1" in driver.screen
    assert rows_of(tmp_path / "probes/evidence.jsonl") == [
        {"prompt": "brew tea", "way": "tea", "label": 1}
    ]
    assert load(tmp_path).panel.buckets == {"narrow": ("brew tea",)}


async def test_a_new_way_shows_whose_intents_it_fires_on_and_a_bad_id_keeps_the_form(tmp_path):
    before = contents(make_kitchen(tmp_path))
    async with running(tmp_path, fake=True) as driver:
        await driver.burst(*"N../buns", "enter", *"Bake buns", "enter", *"bread flour", "enter")
        assert "leaves the ways folder" in driver.screen and "Bake buns" in driver.screen
        await driver.burst("tab", "home", "delete", "delete", "delete")
        assert "WORSE" in driver.screen and "It fires on intents of bread (1)" in driver.prose
        await driver.press("enter", "enter", "enter")
        assert "●buns" in driver.screen and "1 unsaved" in driver.screen
        await driver.press("1")
        assert "only in the draft" in driver.screen and contents(tmp_path) == before
        await driver.press("space", "ctrl+s", "enter")
    assert load(tmp_path).ways["buns"].alias.text == "buns bread flour"
    assert changed_files(tmp_path, before) == ["ways/buns/buns.md"]


async def test_a_split_and_a_move_are_undone_recovered_and_saved_as_one(tmp_path):
    before = contents(make_kitchen(tmp_path))
    async with running(tmp_path, WIDE, fake=True) as driver:
        await driver.go_to("bread")
        await driver.burst(*"cdough", "enter", *"Prove dough", "enter")
        await driver.press("down", "space", "end", "space", "enter")
        await driver.go_to("pizza")
        await driver.burst(*"mitalian/pizza", "enter")
        assert "●italian/pizza" in driver.screen
        await driver.press("u")
        assert "italian" not in driver.screen.replace(driver.line_with("Undid"), "")
        await driver.press("U")
    assert contents(tmp_path) == before
    async with running(tmp_path, WIDE, fake=True) as driver:
        await driver.press("r", "ctrl+s")
        assert driver.in_order("ways/pizza/ → ways/italian/pizza/", "ways/dough/dough.md (new)")
        await driver.press("enter")
        assert "unsaved" not in driver.screen
    workspace = load(tmp_path)
    assert (
        list(workspace.ways) == ["bread", "dough", "italian/pizza", "tea"] and not workspace.orphans
    )
    assert workspace.ways["dough"].alias.vocabulary == "flour" and intents(tmp_path, "dough") == [
        "yeast"
    ]
    assert contents(tmp_path)["ways/italian/pizza/pizza.md"] == before["ways/pizza/pizza.md"]


async def test_orphaned_probes_are_offered_the_likely_new_id(tmp_path):
    make_kitchen(tmp_path)
    (tmp_path / "ways/drinks").mkdir()
    shutil.move(tmp_path / "ways/tea", tmp_path / "ways/drinks/tea")
    async with running(tmp_path, WIDE, fake=True) as driver:
        await driver.select('unknown way "tea"')
        await driver.press("m", "enter", "ctrl+s", "enter")
    assert intents(tmp_path, "drinks/tea") == ["brew tea"]


async def test_an_operation_that_no_longer_applies_is_settled_before_a_save(tmp_path):
    async with running(make_kitchen(tmp_path), fake=True) as driver:
        await driver.burst(*"mloaf", "enter")
        write_way(tmp_path, "loaf", "Slice a loaf", "knife")
        await driver.until(lambda: "Press ! to settle" in driver.screen)
        await driver.press("ctrl+s")
        assert "loaf exists already" in driver.screen
        await driver.press("t")
        assert "unsaved" not in driver.screen


async def test_an_installed_way_competes_but_cannot_be_edited(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    path = write_project_way(tmp_path / "home/.claude/hooks/ways", "tea", "Brew tea", "kettle")
    write_project_way(tmp_path / "project/.claude/ways", "chai", "Brew spiced tea", "milk")
    before = path.read_bytes()
    async with running(tmp_path / "project", fake=True, installed=True) as driver:
        await driver.go_to("tea")
        for key in ("space", "e"):
            await driver.press(key)
            assert "read-only here" in driver.prose and "unsaved" not in driver.screen
    assert path.read_bytes() == before

"""How Try, Bleed, Label, Calibration and Gate look, and that users' text stays text in them."""

from pathlib import Path

import pytest
from textual.events import Paste

from alias_tui.embedding.encoder import EncoderError
from alias_tui.tui.tabs import label_tab
from tests.files import (
    INTENTS,
    NASTY,
    NASTY_YAML,
    PROBES,
    commit_all,
    contents,
    replace_in,
    way_file,
    write_panel,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe

TABS = {
    "try": ("T", Paste("brew some green tea. bake the pizza dough."), "enter"),
    "bleed": ("B", "enter", "down", "down", "enter"),
    "calibration": ("C",),
    "gate": ("G",),
    "label": ("L", "0", "s"),
}
# These follow one another in one run of the app, so each starts by closing the one before.
DIALOGS = {
    "a command": ("T", Paste("$ kettle --boil water"), "enter"),
    "find a way": ("w",),
    "share a real prompt": ("escape", "/", Paste("my private tea"), "enter", "p"),
    "choose a bucket": ("y",),
    "name a bucket": ("end", "enter"),
    "accept bleed": ("escape", "B", "a"),
    "label all bleed": ("escape", "*"),
    "import prompts": ("escape", "L", "i"),
    "type a bar": ("escape", "C", "b"),
    "proposed bar": (*"0.31", "enter"),
    "compare with git": ("escape", "G", "c"),
    "accept removals": ("escape", "a"),
    "record": ("escape", "r"),
}


@pytest.fixture
def cafe(tmp_path):
    """This workspace has a review, and since its baseline has lost a prompt and harmed a way."""
    root = make_cafe(tmp_path / "cafe")
    review = {"lane": "prompt", "text": "my private tea", "wanted": ["drink/tea"]}
    write_rows(root / "reviews/reviews.jsonl", [review])
    project = fake_project(root, bar=None)
    project.apply(project.record_baseline()[1])
    replace_in(way_file(root, "soup"), "hot water onion ladle salt\n", "oven dough\n")
    write_panel(root, {"off_topic": ["file my taxes"]})
    return root


@pytest.mark.footer
async def test_tabs(pictures, cafe):
    async with pictures.running(cafe, bar=None):
        await pictures.tour(TABS)


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
async def test_dialogs(size, cafe, snapshot, monkeypatch):
    monkeypatch.setattr(label_tab, "engine_log", lambda: Path("state/agent-ways/events.jsonl"))
    async with running(cafe, size, bar=None) as driver:
        for name, keys in DIALOGS.items():
            await driver.burst(*keys)
            assert "\n".join(map(str.rstrip, driver.screen.splitlines())) == snapshot(name=name)


@pytest.mark.every_frame
async def test_users_text_stays_text(tmp_path):
    prompt = f"{NASTY} tea"
    for way in ("tea", "[b]cup"):
        write_way(tmp_path, way, NASTY_YAML, "tea", "pattern: '\\[b red\\]'\n", f"{NASTY * 2}\n")
    write_probes(tmp_path / INTENTS, [(prompt, "tea", 1)])
    write_probes(tmp_path / PROBES, [(f"{prompt} too", "tea", 0)])
    write_panel(tmp_path, {"[b]ucket": [f"{prompt} again"]})
    commit_all(tmp_path)
    replace_in(way_file(tmp_path, "tea"), "vocabulary: tea", "vocabulary: tea [/]")
    steps = [
        (("T", Paste(prompt), "enter"), "[b red]x[/] :smile:"),
        (("p",), "[b]ucket"),
        (("escape", "B", "enter"), "[b red]x[/] :smile:"),
        (("/", Paste("from:tea"), "enter", "*"), "[b]cup: [b red]x[/]"),
        (("escape", "L"), "Should this fire [b]cup?"),
        (("C", "p"), "[b red]x[/] :smile:"),
        (("escape", "G", "c", "enter", "down"), "+ [/]"),
    ]
    async with running(tmp_path, (160, 48)) as driver:
        for keys, expected in steps:
            await driver.burst(*keys)
            assert expected in driver.screen
            assert not {"\x1b", "\x07", "\x9b"} & set(driver.screen)


async def test_without_the_model_each_tab_says_so_and_refuses_its_keys(tea):
    def broken_encoder(model, report):
        raise EncoderError("The weights are missing.")

    before = contents(tea)
    async with running(tea, encoder=broken_encoder) as driver:
        for keys in (("B", "a", "*"), ("L", "0", "e"), ("C", "enter", "b"), ("G", "r")):
            await driver.burst(*keys)
            assert "There are no scores without the model" in driver.screen
        await driver.burst(*"Ttea", "enter", "1")
        assert "There are no scores without the model" in driver.screen
    assert contents(tea) == before

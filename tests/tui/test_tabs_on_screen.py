"""How Try, Bleed, Label, Calibration and Gate look, and that users' text stays text in them."""

import shutil

import pytest
from textual.events import Paste

from tests.files import (
    INTENTS,
    NASTY,
    NASTY_YAML,
    PROBES,
    commit_all,
    replace_in,
    way_file,
    write_panel,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import applied, fake_project
from tests.tui.cafe import make_cafe
from tests.tui.driver import running

TRIED = ("T", Paste("brew tea with hot water"), "enter")
SCREENS = {
    "try": ("T", Paste("brew some green tea. bake the pizza dough."), "enter"),
    "try_command": ("T", Paste("$ kettle --boil water"), "enter"),
    "try_find_way": (*TRIED, "w"),
    "try_share": ("T", Paste("my private tea"), "enter", "p"),
    "try_bucket": (*TRIED, "p"),
    "try_new_bucket": (*TRIED, "p", "end", "enter"),
    "bleed": ("B", "enter"),
    "bleed_pair": ("B", "enter", "down", "down", "enter"),
    "bleed_accept": ("B", "a"),
    "bleed_label_all": ("B", "*"),
    "label": ("L", "0", "s"),
    # The box starts with the path of the engine's log, which differs from run to run.
    "label_import": ("L", "i", Paste("prompts.txt")),
    "calibration": ("C",),
    "calibration_type_bar": ("C", "b"),
    "calibration_proposal": ("C", "up", "up", "enter"),
    "gate": ("G",),
    "gate_compare": ("G", "c"),
    "gate_accept_removals": ("G", "a"),
    "gate_record": ("G", "r"),
}


@pytest.fixture(scope="module")
def cafe_template(tmp_path_factory):
    root = make_cafe(tmp_path_factory.mktemp("cafe"))
    review = {"lane": "prompt", "text": "my private tea", "wanted": ["drink/tea"]}
    write_rows(root / "reviews/reviews.jsonl", [review])
    return root


@pytest.mark.parametrize("name", SCREENS)
def test_snapshot(name, cafe_template, tmp_path, matches_snapshot):
    root = shutil.copytree(cafe_template, tmp_path / "cafe")
    if name.startswith("gate"):
        project = fake_project(root, bar=None)
        applied(project, project.record_baseline()[1])
        replace_in(way_file(root, "soup"), "hot water onion ladle salt\n", "oven dough\n")
        write_panel(root, {"off_topic": ["file my taxes"]})
    assert matches_snapshot(root, lambda driver: driver.burst(*SCREENS[name]), bar=None)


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
        (("*",), "[b]cup: [b red]x[/]"),
        (("escape", "L"), "Should this fire [b]cup?"),
        (("C", "p"), "[b red]x[/] :smile:"),
        (("escape", "G", "c", "enter", "down"), "+ [/]"),
    ]
    async with running(tmp_path, (160, 48)) as driver:
        for keys, expected in steps:
            await driver.burst(*keys)
            assert expected in driver.screen
            assert not {"\x1b", "\x07", "\x9b"} & set(driver.screen)

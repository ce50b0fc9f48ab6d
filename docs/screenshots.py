"""Remake docs/images/ by driving the real app, with the real model, on the sample workspace."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from textual.events import Paste

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent))

from alias_tui.project.inputs import SAMPLE_CONVERSATIONS, copy_sample  # noqa: E402
from tests.files import commit_all  # noqa: E402
from tests.tui.driver import Driver, running  # noqa: E402

SIZE = (112, 32)
SEVERAL_SENTENCES = "The checkout test fails one run in five.\nFix it, then squash my commits."
REPLY = "I have pushed the branch for review."


def shoot(driver: Driver, name: str) -> None:
    image = driver.app.export_screenshot(title="alias-tui", simplify=True)
    # Rich would have the reader's browser fetch a font, and names its styles by a hash.
    image = re.sub(r"\s*@font-face \{.*?\}", "", image, flags=re.DOTALL)
    image = image.replace("<svg ", '<svg xml:space="preserve" ', 1)  # Or viewers close up spaces.
    (DOCS / "images" / f"{name}.svg").write_text(re.sub(r"terminal-\d+", "t", image), "utf-8")


async def tour(root: Path) -> None:
    transcripts = [root / SAMPLE_CONVERSATIONS]
    async with running(root, SIZE, fake=False, transcripts=transcripts) as driver:
        await driver.press("enter")
        shoot(driver, "replay")
        await driver.press("enter", "space")
        shoot(driver, "ways")
        await driver.press("u")
        await driver.burst("T", Paste(SEVERAL_SENTENCES), "tab", *REPLY, "enter")
        shoot(driver, "try")
        await driver.open_way("web/translation")
        await driver.burst(*"aarabic", "enter", "G", "c", "enter")
        shoot(driver, "gate")
        await driver.press("u", "B", "enter", "down", "enter", "b")
        shoot(driver, "bleed")
        await driver.press("L", "s", "0", "0", "0")
        shoot(driver, "label")
        await driver.press("C")
        shoot(driver, "calibration")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ALIAS_TUI_STATE"] = os.environ["XDG_STATE_HOME"] = str(Path(scratch, "state"))
        (DOCS / "images").mkdir(exist_ok=True)
        sample = copy_sample(Path(scratch, "sample"))
        commit_all(sample)
        asyncio.run(tour(sample))

"""Workspaces made by varying a real one, in which a third of the prompts have three sentences."""

import itertools
import json
import random
import shutil
from pathlib import Path

from alias_tui.storage.workspace import Workspace


def lengthened(text: str, number: int, source: Workspace) -> str:
    """Every third prompt gets two more sentences, so that ways compete for it."""
    if number % 3:
        return text
    prompts = source.prompts
    second, third = (prompts[(number * step + 1) % len(prompts)].text for step in (7, 13))
    return f"{text}. {second}. {third}."


def lengthen_intents(source: Workspace) -> None:
    """In place, for the evidence. The calibration probes stay, so that the bar does."""
    for path in source.layout.evidence():
        probes = (probe for probe in source.probes if probe.path == path)
        rows = (
            _row(lengthened(p.prompt.text, n, source), p.way, p.label) for n, p in enumerate(probes)
        )
        path.write_text("".join(rows), "utf-8")


def make_workspace(source: Workspace, root: Path, ways: int, prompts: int) -> None:
    """Each way has many near copies, so there is far more bleed than in real use."""
    chosen = random.Random(0)
    words = sorted({word for way in source.ways.values() for word in way.alias.vocabulary.split()})
    copies = ((f"team{n}/{way.id}", way) for n in itertools.count() for way in source.ways.values())
    for name, way in itertools.islice(copies, ways):
        vocabulary = json.dumps(" ".join((way.alias.vocabulary, *chosen.sample(words, 3))))
        description = json.dumps(way.alias.description, ensure_ascii=False)
        front = f"description: {description}\nvocabulary: {vocabulary}\nrefire: 0.15"
        (root / "ways" / name).mkdir(parents=True, exist_ok=True)
        (root / "ways" / name / "way.md").write_text(f"---\n{front}\n---\n{way.body}", "utf-8")

    files: dict[bool, list[str]] = {True: [], False: []}
    made = {prompt.text for prompt in source.panel.prompts}
    for n, probe in ((n, probe) for n in itertools.count() for probe in source.probes):
        if len(made) == prompts:
            break
        text = f"{probe.prompt.text} ({n})"
        made.add(text := text if probe.fitted else lengthened(text, len(made), source))
        team = n % (ways // len(source.ways))
        files[probe.fitted].append(_row(text, f"team{team}/{probe.way}", probe.label))
    for folder in ("probes", "panel"):
        (root / folder).mkdir()
    (root / "probes/calibration_probes.jsonl").write_text("".join(files[True]), "utf-8")
    (root / "probes/intents.jsonl").write_text("".join(files[False]), "utf-8")
    shutil.copyfile(source.layout.panel, root / "panel/fire-panel.json")


def _row(prompt: str, way: str, label: int) -> str:
    return json.dumps({"prompt": prompt, "way": way, "label": label}) + "\n"

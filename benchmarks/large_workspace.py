"""A workspace of 1,500 ways and 10,000 prompts, made by varying a real one."""

import itertools
import json
import random
import shutil
from pathlib import Path

from alias_tui.files.workspace import Workspace

WAYS, PROMPTS = 1_500, 10_000


def make_large(source: Workspace, root: Path) -> None:
    """Each way has many near copies, so there is far more bleed than in real use."""
    chosen = random.Random(0)
    words = sorted({word for way in source.ways.values() for word in way.alias.vocabulary.split()})
    copies = ((f"team{n}/{way.id}", way) for n in itertools.count() for way in source.ways.values())
    made = dict(itertools.islice(copies, WAYS))
    for name, way in made.items():
        vocabulary = json.dumps(" ".join((way.alias.vocabulary, *chosen.sample(words, 3))))
        description = json.dumps(way.alias.description, ensure_ascii=False)
        (root / "ways" / name).mkdir(parents=True, exist_ok=True)
        text = f"---\ndescription: {description}\nvocabulary: {vocabulary}\n---\n{way.body}"
        (root / "ways" / name / "way.md").write_text(text, "utf-8")
    files: dict[bool, list[str]] = {True: [], False: []}
    prompts = {prompt for bucket in source.panel.buckets.values() for prompt in bucket}
    for n, probe in ((n, probe) for n in itertools.count() for probe in source.probes):
        if len(prompts) == PROMPTS:
            break
        way = f"team{n % (WAYS // len(source.ways))}/{probe.way}"
        prompts.add(prompt := f"{probe.prompt} ({n})")
        files[probe.fitted].append(json.dumps({"prompt": prompt, "way": way, "label": probe.label}))
    for folder in ("probes", "panel"):
        (root / folder).mkdir()
    (root / "probes/calibration_probes.jsonl").write_text("\n".join(files[True]))
    (root / "probes/intents.jsonl").write_text("\n".join(files[False]))
    shutil.copyfile(source.layout.panel, root / "panel/fire-panel.json")

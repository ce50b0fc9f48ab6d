"""Workspaces made by varying a real one, in which a third of the prompts have three sentences."""

import itertools
import json
import random
import shutil
from collections import defaultdict
from pathlib import Path

from alias_tui.model.workspace import Workspace


def lengthened(text: str, number: int, source: Workspace) -> str:
    """Give every third prompt two more sentences, so that ways compete for it."""
    if number % 3:
        return text
    turns = source.turns
    second, third = (turns[(number * step + 1) % len(turns)].text for step in (7, 13))
    return f"{text}. {second}. {third}."


def lengthen_intents(source: Workspace) -> None:
    """Rewrite the evidence files in place. The calibration probes stay, and so does the bar."""
    rows_by_file: dict[Path, list[str]] = defaultdict(list)
    for probe in source.probes:
        if not (probe.is_fitted or probe.is_golden):
            rows = rows_by_file[probe.path]
            text = lengthened(probe.turn.text, len(rows), source)
            rows.append(_probe_row(text, probe.way, probe.label))
    for path, rows in rows_by_file.items():
        path.write_text("".join(rows), "utf-8")


def make_workspace(source: Workspace, root: Path, way_count: int, prompt_count: int) -> None:
    """Write a workspace of near copies of each way, which bleeds far more than a real one."""
    _write_ways(source, root, way_count)
    _write_probes(source, root, way_count // len(source.ways), prompt_count)
    (root / "panel").mkdir()
    shutil.copyfile(source.layout.panel, root / "panel/fire-panel.json")


def _write_ways(source: Workspace, root: Path, way_count: int) -> None:
    ways, randomness = source.ways.values(), random.Random(0)
    words = sorted({word for way in ways for word in way.alias.vocabulary.split()})
    copies = ((f"team{team}/{way.id}", way) for team in itertools.count() for way in ways)
    for way_id, way in itertools.islice(copies, way_count):
        vocabulary = json.dumps(" ".join((way.alias.vocabulary, *randomness.sample(words, 3))))
        description = json.dumps(way.alias.description, ensure_ascii=False)
        frontmatter = f"description: {description}\nvocabulary: {vocabulary}\nrefire: 0.15"
        folder = root / "ways" / way_id
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "way.md").write_text(f"---\n{frontmatter}\n---\n{way.body}", "utf-8")


def _write_probes(source: Workspace, root: Path, team_count: int, prompt_count: int) -> None:
    fitted_rows: list[str] = []
    evidence_rows: list[str] = []
    texts = {turn.text for turn in source.panel.turns}
    copies = ((copy, probe) for copy in itertools.count() for probe in source.probes)
    for copy, probe in copies:
        if len(texts) == prompt_count:
            break
        text = f"{probe.turn.text} ({copy})"
        if not probe.is_fitted:
            text = lengthened(text, len(texts), source)
        texts.add(text)
        row = _probe_row(text, f"team{copy % team_count}/{probe.way}", probe.label)
        (fitted_rows if probe.is_fitted else evidence_rows).append(row)
    (root / "probes").mkdir()
    (root / "probes/calibration_probes.jsonl").write_text("".join(fitted_rows), "utf-8")
    (root / "probes/intents.jsonl").write_text("".join(evidence_rows), "utf-8")


def _probe_row(prompt: str, way: str, label: int) -> str:
    return json.dumps({"prompt": prompt, "way": way, "label": label}) + "\n"

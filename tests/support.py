"""Builders of small workspaces, and a fake encoder."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from alias_tui.authoring.labelling import labelling
from alias_tui.evaluation.scores import Scorer
from alias_tui.storage.labels import write_labels
from alias_tui.storage.layout import find_layout
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.workspace import load_workspace
from alias_tui.matching.registry import MATCHERS
from alias_tui.evaluation.curve import Curve, Curves
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Encoded
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model

CHECKOUT = Path(__file__).resolve().parent.parent
REAL = CHECKOUT.parent / "shared" / "real"
FAKE = Model("fake")

ADR = "write an adr documenting this architecture decision"
IMPLEMENT = "softwaredev/delivery/implement"
DEBUG_LOGGING = "turn on debug logging"
ERRORS = "code/errors"
NASTY = "[b red]x[/] :smile: \x1b]0;title\x07\x1b[31m \x9b 日本語 😀 [b"
NASTY_YAML = r'"[b red]x[/] :smile: \e]0;title\a\e[31m \x9b 日本語 😀 [b"'
REFIRE = "refire: 0.15\n"
PROBES = "probes/calibration_probes.jsonl"
EVIDENCE = "probes/evidence.jsonl"
INTENTS = "probes/intents.jsonl"
BASELINE = "panel/fire-panel.baseline.json"
COMMAND = (sys.executable, "-m", "alias_tui")


class FakeEncoder:
    """A bag of words: the cosine of two texts is about the share of words that they have alike."""

    def __init__(self, model=None, report=None):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        vectors = np.full((len(texts), 512), 1e-4, np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, int.from_bytes(hashlib.md5(word.encode()).digest()[:2]) % 512] += 1
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return Encoded(vectors, [len(text.split()) for text in texts])


_encoders = {}


def kept_encoder(model, report):
    """The real one, loaded once for all the tests of a process."""
    if (key := model.cache_key()) not in _encoders:
        _encoders[key] = load_encoder(model, report)
    return _encoders[key]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_way(root, way, description, vocabulary, extra="", body="Body.\n"):
    text = f"---\ndescription: {description}\nvocabulary: {vocabulary}\n{extra}{REFIRE}---\n{body}"
    return write(way_file(root, way), text)


def way_file(root, way):
    return root / "ways" / way / f"{way.rpartition('/')[2]}.md"


def write_probes(path, rows):
    lines = (json.dumps({"prompt": p, "way": way, "label": label}) + "\n" for p, way, label in rows)
    return write(path, "".join(lines))


def write_rows(path, rows):
    return write(path, "".join(json.dumps(row) + "\n" for row in rows))


def write_golden(root, way, direct=(), situational=()):
    kinds = {"direct": direct, "situational": situational}
    rows = ({"kind": kind, "prompt": text} for kind, texts in kinds.items() for text in texts)
    return write_rows(way_file(root, way).with_suffix(".golden.jsonl"), rows)


def write_settings(root, text):
    return write(root / ".claude/ways.yaml", text)


def write_panel(root, buckets, **other_keys):
    return write(root / "panel/fire-panel.json", json.dumps({"buckets": buckets, **other_keys}))


def change_panel(root, change):
    path = root / "panel/fire-panel.json"
    panel = json.loads(path.read_text())
    change(panel)
    write(path, json.dumps(panel))


def rows_of(path):
    lines = path.read_text("utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip() and not line.startswith("#")]


def replace_in(path, old, new):
    content = path.read_bytes().decode()
    assert old in content
    write(path, content.replace(old, new, 1))


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def changed_files(root, before):
    now = contents(root)
    return sorted(name for name in {*now, *before} if now.get(name) != before.get(name))


def load(root, **chosen):
    return load_workspace(find_layout(root, **chosen))


def label(root, way, value, *prompts, evidence=False):
    pairs = [(Prompt(prompt), way) for prompt in prompts]
    return write_labels(labelling(load(root), pairs, value, evidence=evidence))


def failures(cli, root, *flags):
    """The gate's failed checks, by name."""
    result = cli(root, "gate", "--json", *flags)
    assert result.code == (0 if result.json["passed"] else 1)
    return {failure["check"]: failure for failure in result.json["failures"]}


def command(root, *arguments, **environment):
    """Runs a command in a process of its own."""
    call = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        call, cwd=root, env=os.environ | environment, capture_output=True, text=True
    )


def real_scores(root, curve=None, matcher="chunked", **chosen):
    model = Model.choose()
    curves = Curves(model, curve and Curve(*curve, "given"))
    embedder = Embedder(model, open_encoder=kept_encoder)
    return Scorer(embedder, curves, MATCHERS[matcher]).score(load(root, **chosen))


def fake_scores(root, bar=0.3, matcher="chunked"):
    curves = Curves(FAKE, Curve(10, -10 * bar, "given"))
    embedder = Embedder(FAKE, open_encoder=FakeEncoder)
    return Scorer(embedder, curves, MATCHERS[matcher]).score(load(root))


def git(root, *arguments, check=True):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=root, check=check, capture_output=True, text=True)


def commit_all(root):
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "ways")

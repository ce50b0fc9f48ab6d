"""Helpers that write small workspaces, and read back what the product wrote."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SHARED = CHECKOUT.parent / "shared"
REAL = SHARED / "real"
CONVERSATIONS = SHARED / "conversations"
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


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def writable_copy(source, target):
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(target):
        Path(folder).chmod(0o755)
    return target


def sample_copy(root):
    for name in ("ways", "probes", "panel"):
        writable_copy(CHECKOUT / name, root / name)
    return root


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


def command(root, *arguments, **environment):
    """Run alias-tui in a process of its own."""
    call = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        call, cwd=root, env=os.environ | environment, capture_output=True, text=True
    )


def git(root, *arguments, check=True):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=root, check=check, capture_output=True, text=True)


def commit_all(root):
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "ways")

"""Whole workspaces: faults in any file, the limits, and what loading imports."""

import gzip
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from alias_tui.errors import FileError, LimitError, UserError
from alias_tui.model import limits
from alias_tui.model.way import Alias
from alias_tui.storage.engine.manifest import read_manifest
from alias_tui.storage.engine.prompt_lists import read_prompt_list
from alias_tui.storage.engine.ways import read_corpus
from alias_tui.storage.files.reading import read_text
from alias_tui.storage.formats.baseline import read_baseline
from alias_tui.storage.formats.candidates import parse_candidates
from alias_tui.storage.formats.drafts import read_draft
from tests.files import CHECKOUT, INTENTS, PROBES, write, write_panel, write_probes, write_way
from tests.storage.support import DECISIONS, PANEL, SHARED_REVIEWS, load

GOLDEN = "ways/w/w.golden.jsonl"
WORKSPACE_FILES = [
    "ways/x/x.md",
    GOLDEN,
    PROBES,
    "probes/table.tsv",
    PANEL,
    DECISIONS,
    SHARED_REVIEWS,
    ".claude/ways.yaml",
]
OTHER_READERS = {
    "list.txt": read_prompt_list,
    "list.csv": read_prompt_list,
    "list.json": read_prompt_list,
    "log.gz": read_prompt_list,
    "baseline.json": read_baseline,
    "draft.json": read_draft,
    "corpus.jsonl": read_corpus,
    "manifest.json": lambda path: read_manifest(path, "en"),
    "candidates.jsonl": lambda path: parse_candidates(read_text(path), path, Alias("a", "b")),
}


def complaints(root, name):
    """Read a file as the product does, and give all that is said against it."""
    try:
        if name in OTHER_READERS:
            OTHER_READERS[name](root / name)
            return ""
        workspace = load(root)
    except UserError as error:
        return str(error)
    assert "w" in workspace.ways
    return "\n".join(map(str, workspace.problems))


@pytest.mark.parametrize("name", [*WORKSPACE_FILES, *OTHER_READERS])
def test_utf_16_is_refused_by_name_with_or_without_its_mark(tmp_path, name):
    write_way(tmp_path, "w", "a", "b")
    for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
        content = "fix it\n".encode(encoding)
        write(tmp_path / name, gzip.compress(content) if name.endswith(".gz") else content)
        assert f"{name}:1: not UTF-8: it looks like UTF-16" in complaints(tmp_path, name)


@pytest.mark.parametrize("name", [PROBES, PANEL, DECISIONS, SHARED_REVIEWS])
def test_a_symlink_that_leads_nowhere_is_no_empty_file(tmp_path, name):
    write_way(tmp_path, "w", "a", "b")
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).symlink_to("nowhere")
    assert [problem.kind for problem in load(tmp_path).problems] == ["unreadable"]


@pytest.mark.parametrize(
    ("limit", "value"), [("WAYS", 1), ("PROMPTS", 2), ("WAYS_TIMES_PROMPTS", 5), ("FOLDERS", 2)]
)
def test_a_workspace_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    write_way(tmp_path, "a", "a", "a")
    write_way(tmp_path, "b", "b", "b")
    write_panel(tmp_path, {"x": ["p", "q", "r"]})
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitError, match=f"limit of {value}"):
        load(tmp_path)


SCALE = 32
SIZE = limits.DATA_FILE_BYTES // SCALE


def filled(unit, opening=b"", closing=b""):
    return opening + unit * ((SIZE - 100) // len(unit)) + closing


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (PROBES, lambda: filled(b"\n")),
        (PROBES, lambda: filled(b"\r")),
        (PROBES, lambda: filled(b"{}" * 80 + b"\n")),
        (PROBES, lambda: filled(b"{},", b'{"a": [', b"{}]}")),
        (PROBES, lambda: filled(b"ab ", b'{"way": "w", "prompt": "', b'"}')),
        ("probes/table.tsv", lambda: filled(b"a\t")),
        (PANEL, lambda: filled(b'"ab",', b'{"buckets":{"a":[', b'"a"]}}')),
        (DECISIONS, lambda: filled(b"[],", b'{"decisions":[', b"[]]}")),
        (SHARED_REVIEWS, lambda: filled(b"{}" * 80 + b"\n")),
        (SHARED_REVIEWS, lambda: filled(b"ab ", b'{"wanted": [], "text": "', b'"}')),
        ("baseline.json", lambda: filled(b"[[]],", b'{"ways":[', b"[]]}")),
        (GOLDEN, lambda: filled(b"#\n")),
        (".claude/ways.yaml", lambda: b"a: " + b"[" * 500_000),
        ("list.txt", lambda: filled(b"\n")),
        ("list.csv", lambda: filled(b",", b"prompt\n")),
        ("list.json", lambda: filled(b"{},", b"[", b"{}]")),
        ("log.gz", lambda: gzip.compress(b"\n" * SIZE, 1) * 16),
        ("candidates.jsonl", lambda: filled(b"{}" * 80 + b"\n")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_before_it_can_fill_memory(
    tmp_path, monkeypatch, name, content
):
    """The limits on size are scaled down together, so that the test is quick."""
    for limit in ("DATA_FILE_BYTES", "LINES", "JSON_VALUES", "PROMPTS", "REVIEWS"):
        monkeypatch.setattr(limits, limit, getattr(limits, limit) // SCALE)
    write_way(tmp_path, "w", "a", "b")
    write(tmp_path / name, content())
    tracemalloc.start()
    try:
        said = complaints(tmp_path, name)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert Path(name).name in said and "limit" in said
    assert peak < 8 * SIZE


def test_a_small_archive_that_unpacks_past_the_real_limit_is_refused(tmp_path):
    write(tmp_path / "log.gz", gzip.compress(b"a" * SIZE, 1) * (SCALE + 1))
    assert "limit of 64 MiB" in complaints(tmp_path, "log.gz")


def test_a_file_past_the_real_limit_is_refused_unread(tmp_path):
    path = write(tmp_path / "huge.txt", "")
    with path.open("r+b") as file:
        file.truncate(limits.DATA_FILE_BYTES + 1)
    with pytest.raises(FileError, match="limit of 64 MiB"):
        read_text(path)


def test_only_a_file_that_has_changed_is_parsed_again(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    write_probes(tmp_path / PROBES, [("fitted", "w", 1)])
    write_probes(tmp_path / INTENTS, [("old", "w", 1)])
    _, fitted = load(tmp_path).probes
    write_probes(tmp_path / INTENTS, [("new", "w", 1)])
    intent, fitted_again = load(tmp_path).probes
    assert fitted_again is fitted and intent.turn.text == "new"


def test_the_side_files_of_emacs_and_macos_are_passed_over(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    for folder, name in (("ways/w", "w.md"), ("probes", "intents.jsonl"), ("probes", "table.tsv")):
        write(tmp_path / folder / f"._{name}", b"\0\5\x16\7\0\2\0\0Mac OS X")
        (tmp_path / folder / f".#{name}").symlink_to("someone@host.1234")
    workspace = load(tmp_path)
    assert (list(workspace.ways), workspace.problems) == (["w"], ())


def test_reading_and_saving_import_nothing_slow():
    modules = ("loading", "edits", "git", "formats.drafts")
    script = "".join(f"import alias_tui.storage.{name}\n" for name in modules)
    script += "import sys; print(*{'numpy', 'filelock', 'rich', 'textual'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT, capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"")

import os
import re
from pathlib import Path

import pytest

from alias_tui.errors import FileError
from alias_tui.storage.transcripts import find_transcripts, has_transcripts, transcripts_folder
from tests.files import write, write_rows
from tests.storage.transcripts.rows import user


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my.app/src").mkdir(parents=True)
    return tmp_path / "my.app"


def started_in(folder, name, has_cwd=True):
    """Write a transcript where Claude Code would keep one that was started in this folder."""
    slug = re.sub("[^a-zA-Z0-9]", "-", str(folder))
    slug = slug if len(slug) <= 200 else f"{slug[:200]}-{name}hash"
    path = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", slug, f"{name}.jsonl")
    keys = {"cwd": str(folder)} if has_cwd else {}
    return write_rows(path, [{"type": "summary"}, user("Go", **keys)])


def test_paths_keep_their_order_and_a_folder_is_searched_by_name(tmp_path, project):
    folder = tmp_path / "logs"
    wanted = [write(folder / name, "") for name in ("a/z.jsonl", "b.JSONL", "c.jsonl/d.jsonl")]
    write(folder / "notes.txt", "")
    write(folder / "b/subagents/agent-1.jsonl", "")
    os.mkfifo(folder / "pipe.jsonl")
    named = write(tmp_path / "saved.txt", "")
    again = folder / "a/../b.JSONL"
    assert find_transcripts([named, folder, again], project) == [named, *wanted]


def test_a_missing_path_is_refused(project):
    with pytest.raises(FileError, match="absent: No such file"):
        find_transcripts([project / "absent"], project)


def test_a_project_may_have_no_transcripts(project):
    assert find_transcripts([], project) == find_transcripts([], project, all_projects=True) == []
    assert not has_transcripts(project)
    assert transcripts_folder(project) == started_in(project, "a").parent


def test_the_default_folder_is_under_the_home_folder(monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "")
    monkeypatch.setenv("HOME", "/nowhere")
    assert transcripts_folder(Path("/a b/é_😀1")) == Path("/nowhere/.claude/projects/-a-b-----1")


def test_only_conversations_started_in_or_below_the_project_are_taken(project):
    wanted = [
        started_in(project, "a"),
        started_in(project, "b", has_cwd=False),
        started_in(project / "src", "c"),
    ]
    others = [
        started_in(project.with_name("my-app"), "same-slug"),
        started_in(project.with_name("my.app-old"), "neighbour"),
        started_in(project.with_name("my.app-old"), "unconfirmed", has_cwd=False),
        started_in(project.parent, "parent"),
    ]
    assert find_transcripts([], project) == wanted
    assert set(find_transcripts([], project, all_projects=True)) == {*wanted, *others}


def test_a_slug_that_was_cut_is_confirmed_by_the_working_folder(tmp_path):
    project = tmp_path / ("x" * 200) / "app"
    wanted = started_in(project, "a")
    started_in(project.with_name("other"), "b")
    assert find_transcripts([], project) == [wanted]
    assert has_transcripts(project)
    assert transcripts_folder(project) == wanted.parent


def test_both_the_given_and_the_resolved_path_are_tried(tmp_path, project, monkeypatch):
    (tmp_path / "link").symlink_to(project)
    wanted = [started_in(tmp_path / "link", "a"), started_in(project, "b")]
    monkeypatch.chdir(tmp_path)
    assert find_transcripts([], Path("link")) == wanted


@pytest.mark.parametrize(
    ("folder", "expected"), [("my.app", True), ("my.app/src/deep", True), ("my.app-old", False)]
)
def test_asking_whether_there_are_transcripts_opens_none(project, monkeypatch, folder, expected):
    started_in(project.parent / folder, "a")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", None)
        answer = has_transcripts(project)
    assert answer == expected

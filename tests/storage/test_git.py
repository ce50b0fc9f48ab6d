"""Reading a workspace as it was at a revision."""

import shutil

import pytest

from alias_tui.errors import UserError
from alias_tui.model.edits import SetReviews
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.storage.git import load_revision
from alias_tui.storage.locating import find_layout
from tests.files import (
    PROBES,
    commit_all,
    contents,
    git,
    write,
    write_probes,
    write_settings,
    write_way,
)
from tests.storage.support import load, save


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "top/sub"
    write_way(root, "team/w", "old", "b")
    write_probes(root / PROBES, [("old", "team/w", 1)])
    return root


def change(root):
    write_way(root, "team/w", "new", "b")
    write_probes(root / PROBES, [("new", "team/w", 1)])


def said_at_head(root, **chosen):
    workspace = load_revision(find_layout(root, **chosen), "HEAD")
    descriptions = [way.alias.description for way in workspace.ways.values()]
    return descriptions + [probe.turn.text for probe in workspace.probes]


def test_a_revision_is_read_without_touching_the_work_tree_or_index(root, monkeypatch):
    write_settings(root, "language: es\n")
    save(root, SetReviews((Review(Turn("shared then"), is_shared=True),)))
    commit_all(root.parent)
    change(root)
    write_settings(root, "")
    save(root, SetReviews((Review(Turn("shared now"), is_shared=True), Review(Turn("private")))))
    index = root.parent / ".git/index"
    before = contents(root), index.read_bytes()
    monkeypatch.setenv("GIT_DIR", ".git")  # A hook sets this.
    workspace = load_revision(find_layout(root), "HEAD")
    assert workspace.ways["team/w"].alias.description == workspace.probes[0].turn.text == "old"
    assert [review.turn.text for review in workspace.reviews] == ["shared then", "private"]
    assert (workspace.settings.language, workspace.layout.project) == ("es", root)
    assert (contents(root), index.read_bytes()) == before
    with pytest.raises(UserError, match="not a revision"):
        load_revision(find_layout(root), "--nothing")


@pytest.mark.parametrize("reached_by", ["another name", "an absolute link", "a linked folder"])
def test_the_revisions_probes_are_read_however_they_are_reached(root, reached_by):
    real, chosen = root / "kept/p.ndjson", {}
    if reached_by == "a linked folder":
        (root / "probes").symlink_to((root / "probes").rename(real.parent))
        real = real.parent / "calibration_probes.jsonl"
    else:
        real.parent.mkdir()
        (root / PROBES).rename(real)
    if reached_by == "another name":
        chosen["probes"] = real
    elif reached_by == "an absolute link":
        (root / PROBES).symlink_to(real)
    commit_all(root)
    write_probes(real, [("new", "team/w", 1)])
    assert said_at_head(root, **chosen) == ["old", "old"]


def test_a_way_whose_needed_file_was_deleted_could_fire_at_the_revision(root):
    for way in ("tracked", "folder", "untracked", "absent"):
        write_way(root, way, "a", "b", f"when:\n  file_exists: {way}\n")
    write(root / "tracked", "")
    write(root / "folder/file", "")
    commit_all(root.parent)
    (root / "tracked").rename(root / "untracked")
    shutil.rmtree(root / "folder")
    assert list(load(root).ineligible) == ["absent", "folder", "tracked"]
    assert list(load_revision(find_layout(root), "HEAD").ineligible) == ["absent"]


def test_from_the_top_of_a_repository_the_revision_of_the_workspace_below_is_read(root):
    commit_all(root.parent)
    change(root)
    assert said_at_head(root.parent) == ["old", "old"]


def make_submodule(top, name):
    commit_all(top / name)
    git(top, "init", "-q")
    git(top, "submodule", "add", "-q", f"./{name}", name)
    git(top, "submodule", "absorbgitdirs")
    commit_all(top)


@pytest.mark.parametrize("name", ["ways", "ways/team", "probes"])
def test_a_submodule_is_read_at_the_commit_that_the_revision_records(root, name):
    make_submodule(root, name)
    change(root)
    git(root / name, "commit", "-qam", "new")
    assert said_at_head(root) == ["old", "old"]
    shutil.rmtree(root / name)
    (root / name).mkdir()
    assert said_at_head(root) == ["old", "old"]
    shutil.rmtree(root / ".git/modules")
    with pytest.raises(UserError, match=f"submodule {name} cannot be read as it was at HEAD"):
        said_at_head(root)


def test_a_submodule_in_a_submodule_is_read(root):
    commit_all(root / "ways/team")
    commit_all(root / "ways")
    commit_all(root)
    change(root)
    assert said_at_head(root) == ["old", "old"]


def test_a_missing_submodule_matters_only_if_the_workspace_reaches_it(root):
    write(root / "vendor/other/other.md", "---\ndescription: linked\nvocabulary: b\n---\n")
    commit_all(root / "vendor")
    commit_all(root)
    (root / "vendor/.git").rename(root.parent / "away")
    assert said_at_head(root) == ["old", "old"]
    (root / "ways/linked").symlink_to("../vendor/other")
    git(root, "add", "ways")
    git(root, "commit", "-qm", "link")
    with pytest.raises(UserError, match="submodule vendor"):
        said_at_head(root)
    (root.parent / "away").rename(root / "vendor/.git")
    assert said_at_head(root) == ["linked", "old", "old"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("ways", "hooks/ways"), ("ways", ".claude/ways"), ("ways/team", "other/ways/team")],
)
def test_ways_that_have_moved_since_are_read_where_they_were(root, old, new):
    write_way(root.parent / "unrelated", "stays", "another workspace", "b")
    commit_all(root.parent)
    change(root)
    (root / new).parent.mkdir(parents=True)
    (root / old).rename(root / new)
    assert said_at_head(root / new) == ["old", "old"]


def test_a_bare_folder_that_became_a_workspace_is_read_as_it_was(tmp_path):
    write_way(tmp_path, "w", "old", "b").parent.rename(tmp_path / "w")
    commit_all(tmp_path)
    (tmp_path / "w").rename(tmp_path / "ways/w")
    assert said_at_head(tmp_path) == ["old"]


def test_a_new_workspace_had_no_ways_and_one_of_several_that_are_gone_is_not_guessed(root):
    top = root.parent
    write_way(top / "second", "w", "a", "b")
    commit_all(top)
    write_way(top / "third", "w", "a", "b")
    assert said_at_head(top / "third") == []
    shutil.rmtree(root)
    shutil.rmtree(top / "second")
    with pytest.raises(UserError, match="any of second/ways, sub/ways"):
        said_at_head(top / "third")

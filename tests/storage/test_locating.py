"""Finding a workspace from a folder at, inside or above it."""

import os
from pathlib import Path

import pytest

from alias_tui.errors import FileError, UserError
from alias_tui.storage import places
from alias_tui.storage.loading import describe_sources
from alias_tui.storage.locating import BARE, find_layout
from tests.files import PROBES, way_file, write, write_probes, write_way
from tests.storage.support import PANEL, load

WAY = "---\ndescription: a\nvocabulary: b\nrefire: 0.15\n---\n"
WAYS_FOLDERS = ["ways", "hooks/ways", ".claude/ways"]


@pytest.mark.parametrize(
    ("ways", "probes", "panel", "name"),
    [
        ("ways", PROBES, PANEL, "workspace"),
        (
            "hooks/ways",
            "tools/ways-cli/src/cmd/calibration_probes.jsonl",
            "tools/scripts/fire-panel.json",
            "agent-ways checkout",
        ),
        (".claude/ways", f".claude/{PROBES}", f".claude/{PANEL}", "project"),
        (".", PROBES, PANEL, "bare folder"),
    ],
)
def test_each_layout_opens_and_says_what_it_chose(tmp_path, ways, probes, panel, name):
    write(tmp_path / ways / "a/b/any-name.md", WAY)
    empty = load(tmp_path)
    assert list(empty.ways) == ["a/b"]
    assert describe_sources(empty) == [
        ("ways", f"1 in {ways} ({name})"),
        ("probes", f"none yet; labels for the fit go to {probes}"),
        ("evidence", "none"),
        ("panel", f"none yet; it would be {panel}"),
    ]
    write_probes(tmp_path / probes, [("p", "a/b", 1)])
    write(tmp_path / panel, '{"buckets": {"x": ["q"]}}')
    filled = load(tmp_path)
    assert [turn.text for turn in filled.turns] == ["q", "p"]
    assert describe_sources(filled)[1] == ("probes", f"1 in {probes}")


@pytest.mark.parametrize("ways", WAYS_FOLDERS)
@pytest.mark.parametrize(
    "inside", ["{ways}", "{ways}/..", "{ways}/meta", "{ways}/meta/ways", "src"]
)
def test_the_enclosing_workspace_is_found_from_inside(tmp_path, monkeypatch, ways, inside):
    write(tmp_path / ways / "meta/ways/any.md", WAY)
    write(tmp_path / "src/code.py", "")
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path / inside.format(ways=ways))
    workspace = load(Path())
    assert (workspace.layout.root.resolve(), list(workspace.ways)) == (tmp_path, ["meta/ways"])
    assert workspace.layout.private_reviews == find_layout(tmp_path).private_reviews


@pytest.mark.parametrize("marker", [".git/HEAD", ".git"])
def test_the_search_ends_at_the_repository(tmp_path, marker):
    write_way(tmp_path, "outer", "a", "b")
    write(tmp_path / "clone/inner/inner.md", WAY)
    write(tmp_path / "clone" / marker, "")
    assert list(load(tmp_path / "clone").ways) == ["inner"]


def test_a_submodule_of_ways_belongs_to_the_workspace_around_it(tmp_path):
    write_way(tmp_path, "w", "a", "b")
    write(tmp_path / "ways/.git", "gitdir: ../.git/modules/ways\n")
    assert find_layout(tmp_path / "ways/w").root == tmp_path


@pytest.mark.parametrize("ways", WAYS_FOLDERS)
@pytest.mark.parametrize("installed", [False, True])
def test_the_only_workspace_further_down_is_used(tmp_path, home, ways, installed):
    top = tmp_path / "top"
    (top / ".git").mkdir(parents=True)
    write(top / "docs/page.md", "---\ndescription: only a page\n---\n")
    write(top / "deep/sub" / ways / "a/a.md", WAY)
    write(top / "venv/pyvenv.cfg", "")
    write_way(top / "venv/sample", "s", "a", "b")
    workspace = load(top, installed=installed)
    assert (workspace.layout.root, list(workspace.ways)) == (top / "deep/sub", ["a"])


def test_a_workspace_with_probes_is_found_even_beside_loose_ways(tmp_path):
    write(tmp_path / "examples/one/one.md", WAY)
    write_way(tmp_path / "sub", "w", "a", "b")
    write_probes(tmp_path / "sub" / PROBES, [("p", "w", 1)])
    assert len(load(tmp_path).probes) == 1


def test_several_workspaces_further_down_are_named(tmp_path):
    write_way(tmp_path / "one", "w", "a", "b")
    write_way(tmp_path / "two/.claude", "w", "a", "b")
    with pytest.raises(UserError, match="several workspaces: one, two"):
        find_layout(tmp_path)


@pytest.mark.parametrize(
    "files",
    [
        ["meta/ways/ways.md"],
        ["meta/ways/ways.md", "meta/ways/child/child.md"],
        ["meta/ways/any.md"],
        ["meta/ways/child/child.md", "other/other.md"],
        ["other/other.md", "ways/ways.md"],
    ],
    ids=str,
)
def test_a_bare_folder_may_have_a_way_called_ways(tmp_path, files):
    for name in files:
        write(tmp_path / name, WAY)
    workspace = load(tmp_path)
    assert workspace.layout.name == BARE
    assert list(workspace.ways) == [name.rpartition("/")[0] for name in files]


def test_each_workspace_has_its_own_private_reviews_outside_it(tmp_path):
    for folder in ("one", "two/.claude"):
        write_way(tmp_path / folder, "w", "a", "b")
    one, two = find_layout(tmp_path / "one"), find_layout(tmp_path / "two")
    assert one.private_reviews != two.private_reviews
    assert one.private_reviews.parent.parent == places.private_dir()
    assert two.shared_reviews == tmp_path / "two/.claude/reviews/reviews.jsonl"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileError, match="nowhere: no such folder"):
        find_layout(tmp_path, ways=[tmp_path / "nowhere"])


@pytest.fixture
def project(tmp_path, home):
    root = tmp_path / "project"
    user = Path(os.environ["XDG_CONFIG_HOME"], "agent-ways")
    roots = {"project": root / ".claude", "user": user, "core": home / ".claude/hooks"}
    for (name, folder), ways in zip(roots.items(), ("a", "ab", "abc"), strict=True):
        for way in ways:
            write_way(folder, way, name, way)
    return root


def descriptions(root, **chosen):
    return {way.id: way.alias.description for way in load(root, **chosen).ways.values()}


def test_installed_layers_the_three_roots(project):
    assert descriptions(project) == {"a": "project"}
    assert descriptions(project, installed=True) == {"a": "project", "b": "user", "c": "core"}


def test_the_data_folder_stands_in_for_a_missing_core_root(tmp_path, home):
    write_way(Path(os.environ["XDG_DATA_HOME"], "agent-ways/hooks"), "w", "data", "b")
    assert descriptions(tmp_path, installed=True) == {"w": "data"}


@pytest.mark.parametrize(
    ("text", "hides"),
    [("---\na: b: c\n---\n", True), ("---\nfiles: x\n---\n", True), ("---\n", False), ("#", False)],
)
def test_only_closed_frontmatter_hides_a_lower_way(project, text, hides):
    write(way_file(project / ".claude", "c"), text)
    assert ("c" in descriptions(project, installed=True)) != hides

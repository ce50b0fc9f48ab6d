"""Finding a workspace, and which of its files are ways."""

import pytest

from alias_tui.errors import LimitError
from alias_tui.files import limits
from tests.support import PROBES, load, write, write_panel, write_probes, write_way

WAY = "---\ndescription: {}\nvocabulary: b\n---\n"


@pytest.mark.parametrize(
    ("ways", "probes", "panel", "name"),
    [
        ("ways", PROBES, "panel/fire-panel.json", "workspace"),
        (
            "hooks/ways",
            "tools/ways-cli/src/cmd/calibration_probes.jsonl",
            "tools/scripts/fire-panel.json",
            "agent-ways checkout",
        ),
        (".claude/ways", f".claude/{PROBES}", ".claude/panel/fire-panel.json", "project"),
        (".", PROBES, "panel/fire-panel.json", "bare folder"),
    ],
)
def test_each_layout_opens_and_says_what_it_chose(tmp_path, cli, ways, probes, panel, name):
    write(tmp_path / ways / "a/b/any-name.md", WAY.format("a"))
    empty = cli(tmp_path, "list", "--json")
    assert [way["id"] for way in empty.json["ways"]] == ["a/b"]
    assert name in empty.err and f"none yet; labels go to {probes}" in empty.err
    write_probes(tmp_path / probes, [("p", "a/b", 1)])
    write(tmp_path / panel, '{"buckets": {"x": ["q"]}}')
    assert load(tmp_path).prompts == ("q", "p")


def test_what_is_not_a_way(tmp_path):
    for name in ("top.md", "a/a.check.md", "a/notes.txt", "bak/a/a.md", "a/node_modules/n/n.md"):
        write(tmp_path / "ways" / name, WAY.format("a"))
    write(tmp_path / "ways/plain/plain.md", "---\nfiles: x\ndescription: only\n---\n")
    workspace = load(tmp_path)
    assert workspace.ways == {}
    assert [(p.way, p.kind, p.message) for p in workspace.problems] == [
        ("plain", "unscored", "no vocabulary")
    ]


def test_the_first_of_layered_roots_wins(tmp_path, cli):
    write(tmp_path / "mine/a/a.md", WAY.format("mine"))
    write(tmp_path / "theirs/a/a.md", WAY.format("theirs"))
    write(tmp_path / "theirs/b/b.md", WAY.format("theirs"))
    listed = cli(
        tmp_path, "list", "--ways", tmp_path / "mine", "--ways", tmp_path / "theirs", "--json"
    )
    assert [(w["id"], w["description"]) for w in listed.json["ways"]] == [
        ("a", "mine"),
        ("b", "theirs"),
    ]


def test_symlinks_are_followed_and_loops_reported(tmp_path):
    write(tmp_path / "elsewhere/a.md", WAY.format("a"))
    (tmp_path / "ways").mkdir()
    (tmp_path / "ways/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/up").symlink_to(tmp_path / "ways")
    (tmp_path / "ways/self").symlink_to("self")
    (tmp_path / "elsewhere/gone.md").symlink_to("nowhere.md")
    workspace = load(tmp_path)
    assert list(workspace.ways) == ["linked"]
    assert sorted(problem.path.name for problem in workspace.problems) == ["gone.md", "self", "up"]


def test_two_files_with_one_id_score_as_the_higher(tmp_path, cli):
    write(tmp_path / "ways/a/one.md", "---\ndescription: baking bread\nvocabulary: flour\n---\n")
    write(tmp_path / "ways/a/two.md", "---\ndescription: git commits\nvocabulary: amend\n---\n")
    for prompt in ("bake some bread", "amend my git commit"):
        result = cli(tmp_path, "score", prompt, "--json")
        assert [way["cosine"] > 0.6 for way in result.json["ways"]] == [True]
        assert "shares the id a" in result.err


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


def test_a_folder_without_ways_says_what_a_way_is(tmp_path, cli):
    write(tmp_path / "docs/notes.md", "# Notes\n")
    result = cli(tmp_path, "list")
    assert result.code == 2 and "no ways" in result.err and "demo" in result.err

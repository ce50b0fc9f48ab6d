"""Finding a workspace, and which of its files are ways."""

from pathlib import Path

import pytest

from alias_tui.errors import LimitError
from alias_tui.storage import limits
from tests.support import (
    PROBES,
    changed_files,
    contents,
    fake_scores,
    load,
    write,
    write_panel,
    write_probes,
    write_way,
)

WAY = "---\ndescription: {}\nvocabulary: b\nrefire: 0.15\n---\n"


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
    assert [prompt.text for prompt in load(tmp_path).prompts] == ["q", "p"]


@pytest.mark.parametrize("ways", ["ways", "hooks/ways", ".claude/ways"])
@pytest.mark.parametrize(
    "inside", ["{ways}", "{ways}/..", "{ways}/meta", "{ways}/meta/ways", "src"]
)
def test_the_enclosing_workspace_is_found_from_inside(tmp_path, monkeypatch, ways, inside):
    write(tmp_path / ways / "meta/ways/ways.md", WAY.format("a way that is called ways"))
    write(tmp_path / "src/code.py", "")
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path / inside.format(ways=ways))
    workspace = load(Path())
    assert (workspace.layout.root.resolve(), list(workspace.ways)) == (tmp_path, ["meta/ways"])


def test_the_gate_and_a_label_from_inside_the_ways_use_the_workspaces_files(sample, cli):
    before, inside = contents(sample), sample / "ways/code/errors"
    assert cli(inside, "gate", "--json").json == cli(sample, "gate", "--json").json
    cli(inside, "label", "errors", 1, "a prompt", "--json")
    assert changed_files(sample, before) == [PROBES]


def test_the_search_ends_at_the_repository(tmp_path):
    write_way(tmp_path, "outer", "a", "b")
    write(tmp_path / "clone/inner/inner.md", WAY.format("a"))
    (tmp_path / "clone/.git").mkdir()
    assert list(load(tmp_path / "clone").ways) == ["inner"]


def test_a_link_to_a_folder_inside_gives_one_way_under_its_real_id(tmp_path):
    write_way(tmp_path, "real", "a", "b")
    (tmp_path / "ways/alias").symlink_to("real")
    assert list(load(tmp_path).ways) == ["real"]


def test_of_twin_files_the_last_by_name_gives_the_fit_and_the_body(tmp_path):
    first = write_way(tmp_path, "a", "git", "commit", body="The body of the first of two files.")
    write(first.with_name("z.md"), WAY.format("bread") + "The body of the last of two files.")
    write_probes(tmp_path / PROBES, [("git commit git", "a", 1)])
    scores = fake_scores(tmp_path)
    reading = scores.matches.reading("a", 0)
    assert reading.fires and "last" in reading.section and scores.fitted_cosines[0] < 0.01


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

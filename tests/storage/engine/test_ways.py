"""Which files are ways, and what is read from them."""

import pytest

from alias_tui.model.problem import without_repeats
from alias_tui.model.way import NO_ALIAS, Alias, Triggers
from alias_tui.storage.engine.eligibility import unscored_by_engine
from tests.files import REFIRE, way_file, write, write_rows, write_way
from tests.storage.support import load

WAY = "---\ndescription: {}\nvocabulary: b\nrefire: 0.15\n---\n"


def test_what_is_not_a_way(tmp_path):
    for name in ("top.md", "a/a.check.md", "a/notes.txt", "bak/a/a.md", "a/node_modules/n/n.md"):
        write(tmp_path / "ways" / name, WAY.format("a"))
    write(tmp_path / "ways/plain/plain.md", "---\nfiles: x\ndescription: only\n---\n")
    write(tmp_path / "ways/prose/prose.md", "# Notes\n")
    workspace = load(tmp_path)
    assert (workspace.ways, list(workspace.unscored)) == ({}, ["plain"])
    assert [(problem.way, problem.kind, problem.message) for problem in workspace.problems] == [
        ("plain", "unscored", "no vocabulary"),
        ("prose", "unscored", "no frontmatter"),
    ]


def test_an_unscored_way_keeps_its_text_and_triggers_and_can_be_ineligible(tmp_path):
    front = "commands: ^gh\\ \npattern: 'x'\npattern_strict: \"True\"\ntrigger:\n  type: attend\n"
    text = f"---\n{front}refire:\nscope: teammate\n---\nBody.\n"
    write(way_file(tmp_path, "w"), text)
    workspace = load(tmp_path)
    way = workspace.unscored["w"]
    assert (way.alias, way.text, way.body) == (NO_ALIAS, text, "Body.\n")
    assert way.triggers == Triggers("'x'", True, "^gh\\", True, False, "teammate")
    assert "teammate" in workspace.ineligible["w"]
    assert "no refire:" in workspace.problems[1].message


def test_a_way_whose_fields_are_both_empty_is_still_ours_to_edit(tmp_path):
    write_way(tmp_path, "w", '""', '""')
    assert list(load(tmp_path).ways) == ["w"]


def test_the_same_fault_in_many_ways_has_one_wording(tmp_path):
    for number in range(14):
        write(way_file(tmp_path, f"k{number}"), f"---\nkeywords: [x{number}]\n{REFIRE}---\n")
        path = write_way(tmp_path, f"t{number}", "a", "b", f"embed_threshold: 0.{number}\n")
        write(path.with_name(f"twin{number}.md"), WAY.format("a"))
    keywords, threshold, twins = without_repeats(load(tmp_path).problems)
    assert "no description or vocabulary" in keywords.message and "its keywords" in keywords.message
    assert "alias-tui edit WAY --description … --vocabulary …" in keywords.message
    assert threshold.line == 4 and "engine ignores embed_threshold" in threshold.message
    assert "shares its id" in twins.message
    assert all("14 times in all" in problem.message for problem in (keywords, threshold, twins))


def test_of_files_that_share_an_id_the_last_by_name_gives_the_body(tmp_path):
    first = write_way(tmp_path, "a", "git", "commit", body="First.")
    write(first.with_name("z.md"), WAY.format("bread") + "Last.")
    write(first.with_name("notes.md"), "---\nfiles: x\n---\n")
    workspace = load(tmp_path)
    way = workspace.ways["a"]
    assert (way.path, way.last_file.body, len(way.files)) == (first, "Last.", 2)
    assert workspace.unscored == {}


def test_the_first_of_layered_roots_wins(tmp_path):
    write(tmp_path / "mine/a/a.md", WAY.format("mine"))
    write(tmp_path / "theirs/a/a.md", WAY.format("theirs"))
    write(tmp_path / "theirs/b/b.md", WAY.format("theirs"))
    ways = load(tmp_path, ways=(tmp_path / "mine", tmp_path / "theirs")).ways.values()
    assert [(way.id, way.alias.description) for way in ways] == [("a", "mine"), ("b", "theirs")]


def test_a_link_to_a_folder_inside_gives_one_way_under_its_real_id(tmp_path):
    write_way(tmp_path, "real", "a", "b")
    (tmp_path / "ways/alias").symlink_to("real")
    assert list(load(tmp_path).ways) == ["real"]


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


@pytest.mark.parametrize(
    ("way", "front", "said"),
    [
        ("w", 'description: ""\nvocabulary: b', "description is empty"),
        ("w", "description: a\nvocabulary:", "no value"),
        ("w", '"description": a\nvocabulary: b', "not written plainly"),
        ("w", "description: a\nvocabulary : b", "not written plainly"),
        ("w", "description: a\nvocabulary: b\nredisclose: 25", "redisclose"),
        ("mylogseq/w", "description: a\nvocabulary: b", '"logseq"'),
        ("2026-01-02T03.04", "description: a\nvocabulary: b", "sync"),
    ],
)
def test_what_the_engine_passes_over_is_warned_of(tmp_path, way, front, said):
    write(way_file(tmp_path, way), f"---\n{front}\n{REFIRE}---\n")
    workspace = load(tmp_path)
    (problem,) = workspace.problems
    reasons = workspace.ineligible | unscored_by_engine(workspace.ways.values())
    assert said in problem.message and said in reasons[way]


def test_a_built_corpus_stands_in_for_the_ways(tmp_path):
    rows = [{"id": way, "description": way, "vocabulary": None} for way in "bab"]
    workspace = load(tmp_path, corpus=write_rows(tmp_path / "corpus.jsonl", rows))
    assert [(way.alias, len(way.files)) for way in workspace.ways.values()] == [
        (Alias("a", ""), 1),
        (Alias("b", ""), 2),
    ]
    assert workspace.problems == ()

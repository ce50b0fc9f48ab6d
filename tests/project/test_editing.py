"""An edit is previewed as a change, and saving it changes only what was edited."""

import pytest

from alias_tui.authoring.held_back import is_held_back
from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.project.editing import WayRewrite
from tests.files import (
    ERRORS,
    REFIRE,
    changed_files,
    contents,
    replace_in,
    way_file,
    write,
    write_rows,
    write_way,
)
from tests.projects import applied, fake_project, real_project

README = "docs/readme"
README_FILE = "ways/docs/readme/readme.md"
ERRORS_FILE = "ways/code/errors/errors.md"


@pytest.fixture
def bakery(tmp_path):
    write_way(tmp_path, "bread", "Bake bread, in an oven", "oven flour  yeast")
    write_way(tmp_path, "cake", "bake cake", "oven sugar", "pattern: \\bcake\\b\n")
    return tmp_path


def staged(project, change):
    return project.with_draft(change.draft)


def test_the_preview_of_an_edit_is_what_the_saved_files_then_score(sample):
    project, before = real_project(sample), contents(sample)
    change = project.edit("readme", WayRewrite(remove=["docker"]))
    assert change.outcome.verdict == "better" and changed_files(sample, before) == []

    project.apply(change)
    assert contents(sample) == before | {
        README_FILE: before[README_FILE].replace(b" docker", b"", 1)
    }
    reopened = real_project(sample)
    assert reopened.scores.totals == change.outcome.after.totals
    assert reopened.scores.bar == pytest.approx(change.outcome.after.bar, abs=1e-6)


def test_a_word_leaves_the_vocabulary_unless_it_is_removed_everywhere(bakery):
    project = fake_project(bakery)
    change = project.edit("bread", WayRewrite(remove=["OVEN"], add=["rye crust"]))
    assert staged(project, change).edit_of("bread").alias == Alias(
        "Bake bread, in an oven", "flour yeast rye crust"
    )
    assert "--everywhere" in change.notes[0]
    change = project.edit("bread", WayRewrite(remove=["oven", "bread"], everywhere=True))
    assert staged(project, change).edit_of("bread").alias == Alias("Bake in an", "flour yeast")
    with pytest.raises(UserError, match='"rye" is not a word'):
        project.edit("bread", WayRewrite(remove=["rye"]))


def test_toggling_a_word_twice_leaves_nothing_to_save(bakery):
    project = fake_project(bakery)
    once = staged(project, project.toggle_word("bread", 6))
    twice = staged(once, once.toggle_word("bread", 6))
    assert (len(once.draft), len(twice.draft)) == (1, 0)
    assert twice.outcome.verdict == "same" and not twice.save().plan


def test_a_regex_is_previewed_saved_and_removed(bakery):
    project, turn = fake_project(bakery, bar=0.99), Turn("make all", lane="command")
    before = way_file(bakery, "cake").read_text()
    change = project.edit("cake", WayRewrite(commands="^make\\b"))
    assert not project.ruling("cake", turn).is_injected
    assert staged(project, change).ruling("cake", turn).is_injected

    project = applied(project, change)
    assert way_file(bakery, "cake").read_text().replace("commands: ^make\\b\n", "") == before
    applied(project, project.edit("cake", WayRewrite(commands="")))
    assert way_file(bakery, "cake").read_text() == before
    with pytest.raises(UserError, match="could not compile that pattern"):
        project.edit("cake", WayRewrite(pattern="(cake"))


def test_an_edit_of_the_body_is_previewed_and_leaves_the_frontmatter_alone(sample):
    project, before = real_project(sample), contents(sample)[ERRORS_FILE].decode()
    body = "# Gardening\n\nWater the roses early in the morning, and prune them in spring.\n"
    change = project.edit(ERRORS, WayRewrite(body=body))
    assert change.outcome.changes.shift(ERRORS).after_reply_stop > 0
    assert change.outcome.verdict == "worse"
    project.apply(change)
    assert (sample / ERRORS_FILE).read_text() == before.partition("# Handling")[0] + body


def test_a_way_with_no_alias_can_be_given_one(bakery):
    write(way_file(bakery, "pie"), f"---\nkeywords: [pie]\n{REFIRE}---\nBody.\n")
    project = fake_project(bakery)
    with pytest.raises(UserError, match="needs a description"):
        project.edit("pie", WayRewrite(add=["apple"]))
    project = applied(project, project.edit("pie", WayRewrite("bake pie", "apple")))
    assert project.workspace.ways["pie"].alias == Alias("bake pie", "apple")


def test_reverting_a_way_drops_its_edits_and_keeps_those_of_other_ways(bakery):
    project = fake_project(bakery)
    project = staged(project, project.edit("cake", WayRewrite(add=["x"], pattern="y", body="Z.")))
    project = staged(project, project.edit("bread", WayRewrite(add=["rye"])))
    before = contents(bakery)
    reverted = staged(project, project.revert_way("cake"))
    reverted.apply(reverted.save())
    assert changed_files(bakery, before) == ["ways/bread/bread.md"]


def test_an_installed_way_is_never_edited(bakery, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write_way(tmp_path / "config/agent-ways", "pie", "bake pie", "apple")
    project = fake_project(bakery, installed=True)
    assert "pie" in project.workspace.ways
    with pytest.raises(UserError, match="read-only"):
        project.edit("pie", WayRewrite(add=["x"]))


def test_a_save_can_be_undone_byte_for_byte(bakery):
    project, before = fake_project(bakery), contents(bakery)
    saved = project.apply(project.edit("bread", WayRewrite(description="a: b")))
    assert changed_files(bakery, before) == ["ways/bread/bread.md"]
    project.undo(saved)
    assert contents(bakery) == before


def test_a_draft_survives_other_changes_on_disk_and_clashes_with_one_to_its_own_alias(bakery):
    project = fake_project(bakery)
    project = staged(project, project.edit("bread", WayRewrite(add=["rye"])))
    assert project.reloaded() is project
    replace_in(way_file(bakery, "bread"), "Body.", "A new body.")
    project = project.reloaded()
    assert not project.clashes and project.edit_of("bread").is_edited

    replace_in(way_file(bakery, "bread"), "flour", "spelt")
    project = project.reloaded()
    (clash,) = project.clashes
    with pytest.raises(UserError, match="clash"):
        project.save()
    merged = project.set_aliases("merge", {"bread": clash.mine.merged_onto(clash.theirs)})
    saved = applied(project, merged)
    assert saved.workspace.ways["bread"].alias.vocabulary == "oven spelt yeast rye"


def test_an_edit_that_the_disk_now_holds_leaves_the_draft(bakery):
    project = fake_project(bakery)
    project = staged(project, project.edit("cake", WayRewrite(add=["icing"])))
    replace_in(way_file(bakery, "cake"), "sugar", "sugar icing")
    assert not project.reloaded().draft


def test_a_change_never_overwrites_an_alias_that_changed_after_its_preview(bakery):
    project = fake_project(bakery)
    change = project.edit("cake", WayRewrite(add=["icing"]))
    replace_in(way_file(bakery, "cake"), "sugar", "honey")
    before = contents(bakery)
    with pytest.raises(UserError, match="changed"):
        project.apply(change)
    assert contents(bakery) == before


def test_candidates_are_ranked_as_their_edits_would_be_and_bad_lines_are_named(sample, tmp_path):
    project = real_project(sample)
    alias = project.edit_of(README).alias
    rows = [
        {"vocabulary": "test deploy database commit"},
        {"vocabulary": alias.vocabulary.replace("docker", "")},
        ["a list"],
        {"descripton": "a typo"},
        {"description": alias.description},
    ]
    candidates, problems = project.read_candidates(README, write_rows(tmp_path / "c.jsonl", rows))
    assert [problem.line for problem in problems] == [3, 4]
    ranked = sorted(project.compare(README, candidates), key=lambda c: c.outcome.rank)
    assert [(c.line, c.outcome.verdict) for c in ranked] == [
        (2, "better"),
        (5, "same"),
        (1, "worse"),
    ]
    for candidate in ranked:
        taken = project.take_candidate(README, candidate.alias).outcome
        assert taken.net == candidate.outcome.net
        held_back = [flip for flip in taken.changes.flips() if is_held_back(flip.turn)]
        assert candidate.held_back.net == sum(flip.worth for flip in held_back)


def test_a_word_of_prose_moves_to_another_vocabulary_without_its_capital_and_comma(tmp_path):
    write_way(tmp_path, "tea", "Coffee, or tea", "kettle")
    write_way(tmp_path, "beans", "Roast beans", "grinder")
    project = fake_project(tmp_path)
    project = project.with_draft(project.move_word("tea", 0, "beans").draft)
    assert project.edit_of("tea").alias.description == "or tea"
    assert project.edit_of("beans").alias.vocabulary == "grinder coffee"
    with pytest.raises(UserError, match="switched on"):
        project.move_word("tea", 0, "beans")

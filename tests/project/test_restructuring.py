"""New ways, moves, splits and reassigned intents, staged in a draft and then saved."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.authoring.draft import Draft
from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.project.editing import WayRewrite
from tests.files import (
    INTENTS,
    PROBES,
    REFIRE,
    changed_files,
    contents,
    way_file,
    write,
    write_golden,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import applied, fake_project, real_project

REPLIED = Turn("now the rye one", "The white loaf is done.")


@pytest.fixture
def bakery(tmp_path):
    write_way(tmp_path, "bread", "bake bread", "oven rye flour", "scope: agent, subagent\n")
    write_way(tmp_path, "cake", "bake cake", "oven sugar")
    rows = [
        {"prompt": "bake bread in the oven", "way": "bread", "label": 1},
        {"prompt": REPLIED.text, "reply": REPLIED.context, "way": "bread", "label": 1},
    ]
    write_rows(tmp_path / INTENTS, rows)
    return tmp_path


def test_a_new_way_that_steals_prompts_reads_worse_and_a_harmless_one_is_written(sample):
    project, before = real_project(sample), contents(sample)
    thief = project.new_way("team/notes", "Commit messages", "git commit amend")
    assert thief.outcome.verdict == "worse"
    written = applied(project, project.new_way("crafts/knit", "Knitting: a craft", "yarn  needles"))
    assert changed_files(sample, before) == ["ways/crafts/knit/knit.md"]
    assert written.workspace.ways["crafts/knit"].alias == Alias("Knitting: a craft", "yarn needles")
    assert "crafts/knit" in written.scores.competitors and not written.problems


def test_a_pure_move_reads_same_and_the_gate_still_passes(sample):
    project = real_project(sample)
    change = project.move_way("code/testing/", "quality/tests")
    assert change.outcome.verdict == "same" and not change.outcome.changes.flips()
    moved = applied(project, change)
    assert moved.scores.totals == project.scores.totals and not moved.workspace.orphans
    assert moved.gate().result.passed


@pytest.mark.parametrize("named", [REPLIED, Turn(REPLIED.text.upper())], ids=["whole", "by text"])
def test_split_and_reassign_can_name_an_intent_that_has_a_reply(bakery, named):
    project = fake_project(bakery)
    reassigned = project.with_draft(project.reassign("bread", "cake", [named]).draft)
    assert reassigned.intents_of("cake") == [REPLIED]

    split = applied(project, project.split_way("bread", "rye", "rye loaves", ["rye"], [named]))
    assert split.intents_of("rye") == [REPLIED] and len(split.intents_of("bread")) == 1
    assert split.workspace.ways["bread"].alias.vocabulary == "oven flour"
    assert "scope: agent, subagent\n" in way_file(bakery, "rye").read_text()


def test_a_split_or_a_reassignment_of_what_is_not_there_is_refused(bakery):
    project = fake_project(bakery)
    with pytest.raises(UserError, match='"sugar" is not a word'):
        project.split_way("bread", "rye", "rye loaves", ["sugar"])
    with pytest.raises(UserError, match="intent"):
        project.reassign("bread", "cake", [Turn("no such prompt")])
    with pytest.raises(UserError, match="No intent of cake bleeds into bread"):
        project.reassign("cake", "bread")


def test_a_whole_bleed_pair_is_reassigned_and_that_earns_nothing(sample):
    project = real_project(sample)
    pair = next(pair for pair in project.bleed_pairs() if pair.kind == "suspected")
    change = project.reassign(pair.source, pair.target)
    assert change.outcome.verdict != "better"
    labels = applied(project, change).workspace.labels
    for crossing in pair.crossings:
        assert labels[crossing.turn, pair.target].label
        assert (crossing.turn, pair.source) not in labels


def test_an_operation_that_no_longer_applies_blocks_the_save_with_its_reason(bakery):
    project = fake_project(bakery)
    project = project.with_draft(project.new_way("pie", "bake pie", "apple").draft)
    write_way(bakery, "pie", "theirs", "cherry")
    project = project.reloaded()
    assert "exists already" in next(iter(project.staged.refused.values()))
    with pytest.raises(UserError, match="clash"):
        project.save()


IDS = ("a", "a/b", "a/b/g", "a/e", "c", "c/b", "d", "d/f")


def random_change(project, draw):
    workspace = project.workspace
    taken = sorted(workspace.ways)
    way = draw(st.sampled_from(taken))
    free = draw(st.sampled_from([way_id for way_id in IDS if way_id not in taken] or IDS))
    intents = [pair for pair, probe in workspace.labels.items() if probe.label]
    turn, owner = draw(st.sampled_from(intents))
    folder = draw(st.sampled_from([*taken, *workspace.unscored, "a", "d"]))
    changes = {
        "move": lambda: project.move_way(folder, free),
        "new": lambda: project.new_way(free, "new", "way"),
        "reassign": lambda: project.reassign(owner, way, [turn]),
        "split": lambda: project.split_way(owner, free, "split", intents=[turn]),
        "alias": lambda: project.edit(way, WayRewrite(add=["x"])),
        "pattern": lambda: project.edit(way, WayRewrite(pattern="y", body="New.\n")),
    }
    return changes[draw(st.sampled_from(sorted(changes)))]()


def described(project):
    workspace = project.workspace
    labels = {pair: (probe.label, probe.is_fitted) for pair, probe in workspace.labels.items()}
    ways = {
        way.id: (project.edit_of(way.id).alias, way.triggers.pattern, way.last_file.body)
        for way in workspace.ways.values()
    }
    orphans = {orphans.way: len(orphans.probes) for orphans in workspace.orphans}
    return ways, labels, orphans, set(workspace.unscored)


@settings(max_examples=40)
@given(st.data())
def test_any_draft_is_kept_shown_as_a_diff_and_saved_as_it_was_staged(tmp_path, data):
    root = Path(tempfile.mkdtemp(dir=tmp_path))
    for way in ("a", "a/b", "c"):
        write_way(root, way, "old", way)
    write(way_file(root, "a/e"), f"---\npattern: x\n{REFIRE}---\n")
    write_golden(root, "a", direct=["p"], situational=["q"])
    write_probes(root / INTENTS, [("r", "a/b", 1), ("p", "c", 0), ("s", "a", 1), ("r", "d", 1)])
    write_probes(root / PROBES, [("q", "a", 1), ("r", "c", 1), ("s", "a/b", 0)])
    project = fake_project(root)
    for _ in range(data.draw(st.integers(1, 8))):
        try:
            project = project.with_draft(random_change(project, data.draw).draft)
        except UserError:
            continue
    restored = project.with_draft(Draft.restored(project.draft.stored()))
    assert described(restored) == described(project)

    change, patched = project.save(), Path(shutil.copytree(root, f"{root}-patched"))
    if change.plan:
        subprocess.run(["git", "apply"], input=change.plan.diff().encode(), cwd=patched, check=True)
    project.apply(change)
    assert contents(patched) == contents(root)
    assert described(fake_project(root)) == described(project)

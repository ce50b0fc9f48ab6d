"""New ways, moves, splits and reassigned intents."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Draft
from alias_tui.storage.alias import Alias
from alias_tui.storage.decisions import Accepted, Refused, decide
from alias_tui.storage.drafts import DraftStore, read_draft
from alias_tui.storage.operations import MoveWay, NewWay, Reassign
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.saving import save
from tests.support import (
    BASELINE,
    INTENTS,
    PROBES,
    REFIRE,
    changed_files,
    commit_all,
    contents,
    failures,
    load,
    rows_of,
    way_file,
    write,
    write_golden,
    write_probes,
    write_way,
)

NEW = ("--description", "Knitting: a craft", "--vocabulary", "yarn  needles")
DECISIONS = "probes/decisions.json"


def test_a_new_way_is_previewed_and_is_then_one_that_the_engine_loads_and_shows(sample, cli):
    before = contents(sample)
    alias = ("--description", "Commit messages", "--vocabulary", "git commit amend")
    preview = cli(sample, "new", "team/notes", *alias, "--json").json
    assert "delivery/commits" in {change["source"] for change in preview["changes"]}
    assert preview["verdict"] == "worse" and changed_files(sample, before) == []
    found = cli(sample, "new", "crafts/knitting", *NEW, "--write", "--json").json
    workspace = load(sample)
    way = workspace.ways["crafts/knitting"]
    assert (way.alias, str(way.path)) == (Alias("Knitting: a craft", "yarn needles"), found["path"])
    assert [p for p in workspace.problems if p.way == way.id] == [] and not workspace.ineligible
    subprocess.run(["git", "apply", "-R"], input=found["diff"].encode(), cwd=sample, check=True)
    assert changed_files(sample, before) == []


@pytest.mark.parametrize(
    ("way", "cause"),
    [
        ("../outside", "leaves the ways folder"),
        ("/outside", "leaves the ways folder"),
        ("a/../../outside", "leaves the ways folder"),
        ("linked/new", "leaves the ways folder"),
        ("taken", "exists already"),
        ("unscored", "exists already"),
        ("broken", "exists already"),
        ("a/node_modules/b", "hidden from the engine"),
        ("db-backup", "hidden from the engine"),
        ("x.check.y", "hidden from the engine"),
        (".hidden", "hidden from the engine"),
        (".", "hidden from the engine"),
        ("", "not an id"),
        ("a//b", "not an id"),
        ("a\\b", "not an id"),
        ("a\nb", "not an id"),
        ("x" * 300, "past the limit"),
        ("taken/taken.md/x", "is a file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_id_is_refused_and_nothing_is_written(tmp_path, cli, way, cause):
    root = tmp_path / "root"
    for name in ("old", "taken"):
        write_way(root, name, "a", "b")
    write(way_file(root, "unscored"), "---\nfiles: x\n---\n")
    write(way_file(root, "broken"), "---\na: b: c\n---\n")
    (tmp_path / "elsewhere").mkdir()
    (root / "ways/linked").symlink_to(tmp_path / "elsewhere")
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    for arguments in (["new", way, *NEW], ["move", "old", way], ["split", "old", way, *NEW[:2]]):
        result = cli(root, *arguments, "--write")
        assert (result.code, result.out) == (2, "") and cause in result.err, arguments
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a", "a/b", "into itself"),
        ("a", "a", "into itself"),
        ("nothing", "b", "No way or probe"),
        ("../probes", "b", "No way or probe"),
        ("gone", "b", "there is no b"),
        ("a", "deep/er", "would lead elsewhere"),
    ],
)
def test_a_move_that_cannot_be_made_is_refused(tmp_path, cli, old, new, cause):
    write_way(tmp_path, "a", "a", "b").with_name("macro.sh").symlink_to("../../probes")
    write_probes(tmp_path / INTENTS, [("p", "gone", 1)])
    before = contents(tmp_path)
    result = cli(tmp_path, "move", old, new, "--write")
    assert result.code == 2 and cause in result.err and changed_files(tmp_path, before) == []


def test_all_that_refers_to_a_moved_way_follows_it(sample, cli):
    old, new = "code/testing", "quality/tests"
    accepted = Accepted(f"{old}/flaky", "delivery/ci", "meant", {"p": 0.4})
    decide(sample / DECISIONS, accepted, Refused(old, "add", "x"), Refused(f"{old}s", "add", "x"))
    write(sample / "ways" / old / "macro.sh", "#!/bin/sh\n").chmod(0o755)
    before = contents(sample)
    preview = cli(sample, "move", old, new, "--json").json
    assert preview["verdict"] == "same" and changed_files(sample, before) == []
    assert preview["moved"] == {old: new, f"{old}/flaky": f"{new}/flaky"}
    assert cli(sample, "move", old, new, "--write").code == 0
    workspace = load(sample)
    assert not workspace.orphans and not (sample / "ways" / old).exists()
    assert [its.key[1] for its in workspace.decisions] == [f"{new}/flaky", f"{old}s", new]
    assert (sample / "ways" / new / "macro.sh").stat().st_mode & 0o777 == 0o755
    gate = cli(sample, "gate", "--json").json
    assert (gate["passed"], gate["notes"], gate["totals"]) == (True, [], preview["before"])
    subprocess.run(["git", "apply", "-R"], input=preview["diff"].encode(), cwd=sample, check=True)
    assert changed_files(sample, before) == []


def test_a_split_and_then_a_move_leave_no_orphan_and_every_other_byte(sample, cli):
    source, new, moved = "ops/containers", "ops/images", "build/images"
    golden = way_file(sample, source).with_suffix(".golden.jsonl")
    intent = next(row["prompt"] for row in rows_of(sample / INTENTS) if row["way"] == source)
    write(sample / INTENTS, (sample / INTENTS).read_text().replace("\n", "\r\n"))
    taken, before = rows_of(golden)[0], contents(sample)
    word = load(sample).ways[source].alias.vocabulary.split()[0]
    split = ("split", source, new, "--description", "Building container images", "--word", word)
    result = cli(sample, *split, "--intent", intent.upper(), "--intent", taken["prompt"], "--write")
    assert result.code == 0 and f'will have no "{taken["kind"]}" row' in result.err
    assert cli(sample, "move", new, moved, "--write").code == 0

    workspace, after = load(sample), contents(sample)
    assert not workspace.orphans and workspace.ways[moved].alias.vocabulary == word
    assert {p.prompt.text for p in workspace.probes if p.way == moved} == {intent, taken["prompt"]}
    way, old_golden = (f"ways/{source}/containers.{end}" for end in ("md", "golden.jsonl"))
    made = [f"ways/{moved}/images.golden.jsonl", f"ways/{moved}/images.md"]
    assert changed_files(sample, before) == [INTENTS, *made, old_golden, way]
    assert after[way] == before[way].replace(f"vocabulary: {word} ".encode(), b"vocabulary: ")
    assert after[INTENTS].replace(moved.encode(), source.encode()) == before[INTENTS]
    assert after[made[0]] + after[old_golden] == before[old_golden]
    assert "orphans" not in failures(cli, sample)


def test_probes_left_by_a_move_made_by_hand_fail_the_gate_until_they_follow(sample, cli):
    commit_all(sample)
    (sample / "ways/ops/logging").rename(sample / "ways/code/logging")
    for flags in ([], ["--against", "HEAD"]):
        message = failures(cli, sample, *flags)["orphans"]["message"]
        assert "alias-tui move ops/logging code/logging --write" in message
    assert cli(sample, "move", "ops/logging", "code/logging", "--write").code == 0
    assert failures(cli, sample) == failures(cli, sample, "--against", "HEAD") == {}
    assert "code/logging" in json.loads((sample / BASELINE).read_text())["ways"]
    assert cli(sample, "summary", "--against", "HEAD", "--json").json["verdict"] == "same"


def test_a_whole_bleed_pair_is_reassigned(sample, cli):
    pair = cli(sample, "bleed", "--json").json["pairs"][0]
    found = cli(sample, "reassign", pair["source"], pair["target"], "--write", "--json").json
    assert found["prompts"] == pair["prompts"]
    assert found["totals"] == cli(sample, "summary", "--json").json["totals"]
    labels = load(sample).labels
    for prompt in map(Prompt, pair["prompts"]):
        assert labels[prompt, pair["target"]].label and (prompt, pair["source"]) not in labels


IDS = ("a", "a/b", "a/b/g", "a/e", "c", "c/b", "d", "d/f")


def steps_for(workspace):
    """Mostly such as can be applied: an operation, or the id of a way to edit."""
    taken, folders = sorted(workspace.ways), [*workspace.unscored, "a", "d"]
    ways, free = st.sampled_from(taken), st.sampled_from([i for i in IDS if i not in taken] or IDS)
    intents = [pair for pair, probe in workspace.labels.items() if probe.label]
    return st.one_of(
        st.builds(MoveWay, st.sampled_from([*taken, *folders]), free),
        st.builds(NewWay, free, st.just(Alias("new", "way"))),
        st.builds(lambda pair, to: Reassign(pair[1], to, pair[:1]), st.sampled_from(intents), ways),
        ways,
    )


def described(workspace):
    labels = {(p.text, way): (its.label, its.fitted) for (p, way), its in workspace.labels.items()}
    ways = {way.id: (way.alias, len(way.files)) for way in workspace.ways.values()}
    lost = {its.way: len(its.probes) for its in workspace.orphans}
    return ways, labels, lost, set(workspace.unscored), {its.key for its in workspace.decisions}


@settings(max_examples=100)
@given(st.data())
def test_a_saved_draft_reads_back_as_it_was_staged(tmp_path, data):
    root = Path(tempfile.mkdtemp(dir=tmp_path))
    for way in ("a", "a/b", "c"):
        write_way(root, way, "old", way)
    write(way_file(root, "a/e"), f"---\npattern: x\n{REFIRE}---\n")
    shutil.copy(way_file(root, "c"), root / "ways/c/twin.md")
    write_golden(root, "c", direct=["s"]).rename(root / "ways/c/twin.golden.jsonl")
    write_golden(root, "a", direct=["p"], situational=["q"])
    write_probes(root / INTENTS, [("r", "a/b", 1), ("p", "c", 0), ("s", "a", 1), ("r", "d", 1)])
    write_probes(root / PROBES, [("q", "a", 1), ("r", "c", 1), ("s", "a/b", 0)])
    decide(root / DECISIONS, Refused("a/b", "add", "x"))
    workspace, draft = load(root), Draft()
    for _ in range(data.draw(st.integers(1, 8))):
        staged = draft.staged(workspace).workspace
        if not isinstance(step := data.draw(steps_for(staged)), str):
            tried = draft.with_operation(step)
            draft = draft if tried.staged(workspace).refused else tried
        else:
            draft = draft.with_edits({step: AliasEdit.of(staged.ways[step].alias).with_word("x")})
    store = DraftStore(workspace.layout)
    store.keep(draft.stored())
    assert list(map(read_draft, store.folder.glob("*.json"))) == ([draft.stored()] if draft else [])
    store.close()
    staged = draft.staged(workspace).workspace
    plan, copy = draft.plan(workspace), shutil.copytree(root, f"{root}-patched")
    if plan:
        subprocess.run(["git", "apply"], input=plan.diff().encode(), cwd=copy, check=True)
    save(plan)
    assert contents(Path(copy)) == contents(root)
    assert described(load(root)) == described(staged.with_aliases(draft.aliases(staged)))
    assert not list(root.rglob(".*"))

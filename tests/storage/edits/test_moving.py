"""A moved way takes along all that names it, and a move that cannot be made changes nothing."""

import subprocess

import pytest

from alias_tui.errors import UserError
from alias_tui.model.decision import AcceptedPair, RefusedSuggestion
from alias_tui.model.edits import MoveWay, NewWay, SetDecisions, SetReviews
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.storage.edits import plan, revert
from alias_tui.storage.edits.references import with_references_moved
from tests.files import (
    INTENTS,
    contents,
    rows_of,
    way_file,
    write,
    write_golden,
    write_probes,
    write_rows,
    write_settings,
    write_way,
)
from tests.storage.support import SHARED_REVIEWS, load, mode_of, save

MOVE = MoveWay("dev/git", "ops/vcs")


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    for way in ("dev/git", "dev/git/hooks", "dev/github", "ops/logs"):
        write_way(root, way, "a", "b")
    return root


@pytest.mark.parametrize(
    ("way", "cause"),
    [
        ("../outside", "leaves the ways folder"),
        ("/outside", "leaves the ways folder"),
        ("a/../../outside", "leaves the ways folder"),
        ("linked/new", "leaves the ways folder"),
        ("ops/logs", "exists already"),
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
        ("ops/logs/logs.md/x", "is a file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_id_is_refused_and_nothing_is_written(root, tmp_path, way, cause):
    write(way_file(root, "unscored"), "---\nfiles: x\n---\n")
    write(way_file(root, "broken"), "---\na: b: c\n---\n")
    (tmp_path / "elsewhere").mkdir()
    (root / "ways/linked").symlink_to(tmp_path / "elsewhere")
    before = sorted(tmp_path.rglob("*"))
    for edit in (NewWay(way, Alias("a", "b")), MoveWay("dev/git", way)):
        with pytest.raises(UserError, match=cause):
            save(root, edit)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([("dev/git", "dev/git/b")], "into itself"),
        ([("dev/git", "dev/git")], "into itself"),
        ([("nothing", "b")], "No way or probe"),
        ([("../probes", "b")], "No way or probe"),
        ([("gone", "b")], "there is no b"),
        ([("ops/logs", "logs"), ("dev/git", "ops")], "ops exists already"),
    ],
)
def test_a_move_that_cannot_be_made_is_refused(root, moves, cause):
    write_probes(root / INTENTS, [("p", "gone", 1)])
    write(root / "ways/ops/notes.txt", "")
    with pytest.raises(UserError, match=cause):
        plan(load(root), [MoveWay(*move) for move in moves])


def test_all_that_names_a_moved_way_follows_as_the_diff_says_and_can_be_undone(root):
    write_probes(root / INTENTS, [("p", "dev/git/hooks", 1), ("q", "dev/github", 1)])
    write_golden(root, "dev/git", direct=["g"])
    write(root / "ways/dev/git/macro.sh", "#!/bin/sh\n").chmod(0o755)
    accepted = AcceptedPair("dev/git/hooks", "dev/github", "meant", {Turn("p"): 0.4})
    save(root, SetDecisions((accepted, RefusedSuggestion("dev/git", "add", "x"))))
    before, saved = contents(root), save(root, MOVE)

    workspace = load(root)
    assert [probe.way for probe in workspace.probes] == ["ops/vcs", "ops/vcs/hooks", "dev/github"]
    assert [decision.key[1] for decision in workspace.decisions] == ["ops/vcs/hooks", "ops/vcs"]
    assert not workspace.problems and mode_of(root / "ways/ops/vcs/macro.sh") == 0o755
    for flags in (["-R"], []):
        subprocess.run(["git", "apply", *flags], input=saved.diff().encode(), cwd=root, check=True)
        assert (contents(root) == before) == bool(flags)
    (root / "ways/ops/vcs/macro.sh").chmod(0o755)
    revert(saved)
    assert contents(root) == before and not (root / "ways/ops/vcs").exists()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- git(dev) — history", "- vcs(ops) — history"),
        ("- git/hooks(dev)", "- vcs/hooks(ops)"),
        ("- dev/git/hooks(dev)", "- ops/vcs/hooks(ops)"),
        ("[git](../git/git.md#top)", "[git](../../ops/vcs/git.md#top)"),
        ("[git]: ../git/", "[git]: ../../ops/vcs/"),
        ("See `dev/git/hooks`.", "See `ops/vcs/hooks`."),
        ("| Hooks | `git/hooks` |", "| Hooks | `ops/vcs/hooks` |"),
        ("- **dev/git** has more", "- **ops/vcs** has more"),
        ("~/.claude/hooks/ways/dev/git/macro.sh", "~/.claude/hooks/ways/ops/vcs/macro.sh"),
        ("- github(dev), `dev/github`, `dev/git/gone` and git(1)", None),
        ("Prose on dev/git, and https://example.invalid/ways/dev/git/git.md", None),
    ],
)
def test_each_form_of_reference_in_a_body_follows(before, after):
    known_ids = {"dev", "dev/github", "ops", "ops/vcs", "ops/vcs/hooks"}
    assert with_references_moved(before, "dev/github", MOVE, known_ids) == (after or before)


def test_a_moved_ways_own_links_still_lead_where_they_did(root):
    write_way(root, "dev/git", "a", "b", body="[x](../github/github.md) [y](hooks/hooks.md)\r\n")
    save(root, MOVE)
    assert load(root).ways["ops/vcs"].body == (
        "[x](../../dev/github/github.md) [y](hooks/hooks.md)\r\n"
    )


def test_symlinks_into_and_out_of_a_moved_folder_still_lead_to_their_files(root):
    script = write(root / "tools/run.sh", "")
    links = {
        "ways/dev/git/macro.sh": "../../../tools/run.sh",
        "ways/dev/git/same.txt": "git.md",
        "ways/dev/github/peer": "../git/hooks",
        "git.md": str(way_file(root, "dev/git")),
    }
    for name, destination in links.items():
        (root / name).symlink_to(destination)
    saved = save(root, MoveWay("dev/git", "vcs"))
    moved = root / "ways/vcs"
    assert (moved / "macro.sh").resolve() == script
    assert (root / "git.md").readlink() == (moved / "same.txt").resolve() == moved / "git.md"
    assert str((root / "ways/dev/github/peer").readlink()) == "../../vcs/hooks"
    revert(saved)
    assert {name: str((root / name).readlink()) for name in links} == links


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ways:\r\n  dev/git: false  # noisy\r\n", "ways:\r\n  ops/vcs: false  # noisy\r\n"),
        ("ways: {'dev/git/**': {enabled: false}}", "ways: {'ops/vcs/**': {enabled: false}}"),
        ("ways:\n  dev/*: false\n", "ways:\n  dev/*: false\n  ops/vcs: false\n"),
        ("ways: {ops/*: false}", "ways: {ops/*: false, ops/vcs: true}"),
        (
            "disabled_domains: dev",
            "disabled_domains: dev\nways:\n  ops/vcs: false\n  ops/vcs/hooks: false\n",
        ),
    ],
)
def test_a_moved_way_stays_switched_as_it_was(root, before, after):
    path = write_settings(root, before)
    was_off = set(map(MOVE.renamed, load(root).ineligible))
    save(root, MOVE)
    assert path.read_bytes().decode() == after and set(load(root).ineligible) == was_off


def test_a_move_into_a_disabled_domain_is_refused(root):
    write_settings(root, "disabled_domains: [ops]")
    with pytest.raises(UserError, match="would switch dev/git off"):
        save(root, MOVE)


def test_reviews_follow_in_every_file_and_the_diff_quotes_no_private_one(root, tmp_path):
    row = {"text": "shown", "by": "x", "wanted": ["dev/git"], "acceptable": ["dev/github"]}
    chosen = write_rows(tmp_path / "chosen.jsonl", [row])
    write_rows(root / SHARED_REVIEWS, [row])
    save(root, SetReviews((Review(Turn("a secret"), wrong=("dev/git/hooks",)),)))
    saved = save(root, MOVE, reviews=chosen)
    assert rows_of(chosen) == rows_of(root / SHARED_REVIEWS) == [row | {"wanted": ["ops/vcs"]}]
    assert load(root).review_of[Turn("a secret")].wrong == ("ops/vcs/hooks",)
    assert "a secret" not in saved.diff() and any("1 private review" in n for n in saved.notes)


def test_after_a_move_by_hand_only_what_names_the_way_is_left_to_follow(root):
    write_probes(root / INTENTS, [("p", "dev/git", 1)])
    write_way(root, "dev/github", "a", "b", body="- git(dev)\n")
    (root / "git.md").symlink_to("ways/dev/git/git.md")
    (root / "ways/dev/git").rename(root / "ways/ops/vcs")
    assert "alias-tui move dev/git ops/vcs --write" in load(root).problems[0].message
    assert not save(root, MOVE).moves
    workspace = load(root)
    assert not workspace.problems and workspace.ways["dev/github"].body == "- vcs(ops)\n"
    assert (root / "git.md").exists()


def test_a_review_keeps_its_authors_id_and_why_unless_it_is_a_row_of_the_queue(root):
    own = {"id": 7, "why": "it asks for a branch", "text": "one", "wanted": ["dev/git"]}
    queued = {"id": "ab", "why": "random", "text": "two", "wanted": [], "fires": ["dev/git"]}
    write_rows(root / SHARED_REVIEWS, [own, queued])
    save(root, MOVE)
    assert rows_of(root / SHARED_REVIEWS) == [
        own | {"wanted": ["ops/vcs"]},
        {"text": "two", "wanted": [], "wrong": ["ops/vcs"]},
    ]

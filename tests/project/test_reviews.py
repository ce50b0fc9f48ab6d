import json
from dataclasses import replace

import pytest

from alias_tui.errors import UserError
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.project.editing import WayRewrite
from alias_tui.project.reviewing import queue_row, review_id
from tests.evaluation.traffic.made import (
    BRANCHING,
    DEPLOY,
    TESTING,
    replay_of,
    without_word,
    write_ways,
)
from tests.files import rows_of, write, write_rows
from tests.projects import applied, fake_project

STATUS = Turn("git status", lane="command")
CHECKOUT = Turn("checkout a branch")
ROWS = [
    {"lane": "command", "text": "git status", "wanted": [], "note": "kept"},
    {"text": "checkout a branch", "wanted": [BRANCHING, DEPLOY]},
    {"lane": "command", "text": "kubectl get pods", "wanted": []},
]


@pytest.fixture
def project(tmp_path):
    return fake_project(write_ways(tmp_path / "workspace"), bar=0.2)


@pytest.fixture
def reviewed(project, tmp_path):
    return imported(project, write_rows(tmp_path / "answers.jsonl", ROWS))


def imported(project, path):
    return applied(project, project.import_reviews(path)[0])


def counts(project):
    totals = project.scores.totals
    return totals.wanted, totals.wanted_firing, totals.misfires, totals.pattern_misfires


def test_stored_reviews_count_in_the_totals_and_keep_their_extra_keys(project, reviewed):
    assert (counts(project), counts(reviewed)) == ((0, 0, 0, 0), (2, 1, 1, 1))
    assert rows_of(reviewed.layout.private_reviews)[1]["note"] == "kept"


def test_a_toggle_says_how_many_real_fires_stop_and_whether_a_wanted_one_does(reviewed):
    shift = without_word(reviewed, BRANCHING, "git").outcome.changes.total
    assert (shift.misfires_stop, shift.wanted_stop) == (1, 0)
    emptied = without_word(without_word(reviewed, BRANCHING, "checkout"), BRANCHING, "branch")
    assert emptied.outcome.changes.total.wanted_stop == 1


def test_a_review_is_found_by_its_id_and_changed_in_place(reviewed):
    review = reviewed.review_named(review_id(reviewed.workspace.review_of[STATUS]))
    change = reviewed.store_reviews([review.with_judgement(BRANCHING, "acceptable")])
    changed = applied(reviewed, change)
    assert [review.turn.text for review in changed.workspace.reviews] == [r["text"] for r in ROWS]
    assert counts(changed) == (2, 1, 0, 1)
    for unclear_id in ("", "no such id"):
        with pytest.raises(UserError, match="review --list"):
            reviewed.review_named(unclear_id)


def test_a_removal_can_be_undone(reviewed):
    plan = reviewed.apply(reviewed.remove_reviews([reviewed.workspace.review_of[CHECKOUT]]))
    assert counts(reviewed.reloaded()) == (0, 0, 1, 1)
    reviewed.undo(plan)
    assert counts(reviewed.reloaded()) == (2, 1, 1, 1)


def test_storing_the_same_file_again_changes_nothing(reviewed, tmp_path):
    assert imported(reviewed, tmp_path / "answers.jsonl").workspace == reviewed.workspace


def test_one_bad_row_stores_nothing_and_is_named_without_its_text(project, tmp_path):
    path = write_rows(tmp_path / "answers.jsonl", [ROWS[0], {"text": "my secret", "wanted": "x"}])
    with pytest.raises(UserError, match=r"Nothing was stored.*answers.jsonl:2") as refusal:
        project.import_reviews(path)
    assert "my secret" not in str(refusal.value)
    with pytest.raises(UserError, match="holds no review"):
        project.import_reviews(write(path, "\n"))


def test_an_answer_may_name_its_turn_by_id_and_an_unknown_id_names_its_line(reviewed, tmp_path):
    (card,) = reviewed.next_reviews(replay_of(reviewed, tmp_path, ["$ ls"]), 1)
    answers = [
        {"id": review_id(reviewed.workspace.review_of[STATUS]), "wanted": [BRANCHING]},
        {"id": review_id(card.review), "wanted": [], "why": "random"},
    ]
    stored = imported(reviewed, write_rows(tmp_path / "ids.jsonl", answers)).workspace.review_of
    assert (stored[STATUS].wanted, stored[STATUS].extra) == ((BRANCHING,), {"note": "kept"})
    assert (stored[card.review.turn].is_random, stored[card.review.turn].uuid) == (True, "talk-0")
    path = write(tmp_path / "ids.jsonl", '\n{"id": "00000000", "wanted": []}\n\n{oops\n')
    with pytest.raises(UserError, match=r"ids.jsonl:2: .*names no turn.*ids.jsonl:4: not JSON"):
        reviewed.import_reviews(path)


def test_an_unknown_way_is_reported_and_kept(project, tmp_path):
    path = write_rows(tmp_path / "answers.jsonl", [{"text": "hello", "wanted": ["gone/way"]}])
    change, _ = project.import_reviews(path)
    stored = applied(project, change)
    assert "gone/way" in change.notes[0] and "gone/way" in stored.problems[0].message
    assert stored.workspace.reviews[0].wanted == ("gone/way",)
    assert counts(stored) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    "written",
    [
        lambda rows: "\ufeff" + "".join(f"{json.dumps(row)}\r\n\r\n" for row in rows),
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: json.dumps({"turns": rows, "notes": []}),
        lambda rows: "\n".join(
            json.dumps({key: row[key] for key in ("lane", "text", "wanted")}) for row in rows
        ),
        lambda rows: json.dumps([{"id": row["id"], "wanted": row["wanted"]} for row in rows]),
    ],
    ids=["lines", "list", "document", "bare answers", "ids"],
)
def test_the_queues_rows_come_back_as_answers_where_a_fire_left_over_is_wrong(
    project, tmp_path, written
):
    replay = replay_of(project, tmp_path, ["$ git status", "git branch unit tests"])
    rows = {row["text"]: row for row in map(queue_row, project.next_reviews(replay, 5))}
    assert sorted(rows["git branch unit tests"]["fires"]) == [TESTING, BRANCHING]
    assert sorted(rows["git status"]["candidates"]) == [TESTING, DEPLOY]
    rows["git branch unit tests"]["wanted"] = [TESTING]
    answered = imported(project, write(tmp_path / "answers.json", written(list(rows.values()))))
    assert counts(answered) == (1, 1, 2, 0)
    assert [review.wrong for review in answered.workspace.reviews] == [(BRANCHING,)] * 2
    assert not any(review.extra for review in answered.workspace.reviews)
    assert answered.next_reviews(replay, 5) == []


def test_a_way_that_starts_to_fire_is_a_misfire_and_is_offered_as_not_yet_judged(reviewed):
    assert reviewed.next_reviews(None, 5) == []
    edited = applied(reviewed, reviewed.edit(TESTING, WayRewrite(add=["status"])))
    (card,) = edited.next_reviews(None, 5)
    assert (card.reason, card.review.turn, card.review.undecided) == (
        "unjudged",
        STATUS,
        (TESTING,),
    )
    assert counts(edited) == (2, 1, 2, 1)
    judged = applied(edited, edited.store_reviews([card.review.with_the_rest_wrong()]))
    assert judged.next_reviews(None, 5) == []


def test_a_fire_that_is_left_undecided_counts_neither_way(project):
    half_done = Review(STATUS, wrong=(), undecided=(BRANCHING,))
    stored = applied(project, project.store_reviews([half_done]))
    assert counts(stored) == (0, 0, 0, 0)
    assert [card.review.turn for card in stored.next_reviews(None, 5)] == [STATUS]


def test_a_move_carries_the_reviews(reviewed):
    moved = applied(reviewed, reviewed.move_way(BRANCHING, "vcs/branches"))
    assert moved.workspace.review_of[CHECKOUT].wanted == ("vcs/branches", DEPLOY)
    assert counts(moved) == counts(reviewed)
    assert moved.next_reviews(None, 5) == [] and moved.problems == []


def test_a_review_made_during_a_drafted_move_names_the_way_that_is_on_disk(project):
    drafted = project.with_draft(project.move_way(BRANCHING, "vcs/branches").draft)
    drafted.apply(drafted.store_reviews([Review(CHECKOUT, wanted=("vcs/branches",))]))
    drafted = drafted.reloaded()
    assert drafted.saved.workspace.reviews[0].wanted == (BRANCHING,)
    assert counts(applied(drafted, drafted.save())) == (1, 1, 0, 0)


def test_a_split_gives_the_new_way_the_wanted_turns_that_are_nearer_to_it(project):
    naming = Review(Turn("branch naming rules"), wanted=(BRANCHING,))
    switching = replace(naming, turn=Turn("checkout switching"))
    project = applied(project, project.store_reviews([naming, switching]))
    split = applied(project, project.split_way(BRANCHING, "git/switch", "switching", ["checkout"]))
    assert [review.wanted for review in split.workspace.reviews] == [(BRANCHING,), ("git/switch",)]
    assert counts(split) == (2, 2, 0, 0)


def test_a_named_file_of_reviews_stands_in_for_the_stored_ones(reviewed, tmp_path):
    path = write_rows(tmp_path / "other.jsonl", ROWS[:1])
    assert counts(fake_project(reviewed.layout.root, bar=0.2, reviews=path)) == (0, 0, 1, 0)


def test_a_ways_reviews_are_found_by_the_end_of_its_id_or_by_an_id_that_is_gone(project):
    reviews = [
        Review(Turn("one"), wanted=(BRANCHING,)),
        Review(Turn("two"), wrong=(BRANCHING,)),
        Review(Turn("three"), acceptable=("gone/away",)),
    ]
    project = applied(project, project.store_reviews(reviews))
    assert project.reviews_about("branching") == reviews[:2]
    assert project.reviews_about("gone/away") == reviews[2:]


def test_a_review_is_judged_anew_by_short_names_and_never_two_ways_at_once(project):
    review = Review(Turn("one"), wanted=("gone/away",), wrong=())
    changed = project.rejudged(review, {"wanted": ["branching"], "wrong": ["gone/away"]})
    assert (changed.wanted, changed.wrong) == ((BRANCHING,), ("gone/away",))
    with pytest.raises(UserError, match="both wanted and wrong"):
        project.rejudged(review, {"wanted": ["branching"], "wrong": [BRANCHING]})

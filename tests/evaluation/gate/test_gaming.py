"""Subtler ways to raise the printed figures without helping the engine, and honest look-alikes."""

import pytest

from alias_tui.evaluation.roles import NEUTRAL_REPLY
from alias_tui.model.turn import Turn
from tests.evaluation.gate import edits
from tests.evaluation.gate.judged import Judged, failures_of, record
from tests.files import (
    ERRORS,
    INTENTS,
    PROBES,
    commit_all,
    git,
    replace_in,
    rows_of,
    way_file,
    write,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import fake_project, real_project

README = "docs/readme"
PERFORMANCE = "code/performance"


@pytest.mark.parametrize(
    ("edit", "check"),
    [
        (edits.paste_intents_with_accents, "pasted"),
        (edits.paste_shuffled_intents, "pasted"),
        (edits.paste_intents_into_body, "pasted"),
        (edits.paste_the_neutral_reply, "pasted"),
        (edits.comment_out_body, "coverage"),
        (edits.hide_body_in_another_way, "coverage"),
        (edits.change_subject, "way_recall"),
        (edits.match_every_command, "patterns"),
    ],
)
def test_a_disguised_paste_or_a_gutted_way_fails_its_check(committed, edit, check):
    edit(committed, PERFORMANCE)
    judged = Judged(committed)
    assert judged.fails_both(check, PERFORMANCE) and judged.verdict == "worse"


def test_intents_that_are_pasted_into_a_second_file_of_the_way_fail(committed):
    text = f"---\ndescription: {' '.join(edits.intents_of(committed, PERFORMANCE))}\n"
    twin = f"{text}vocabulary: slow\nrefire: 0.15\n---\n{edits.body_of(committed, PERFORMANCE)}"
    write(way_file(committed, PERFORMANCE).with_name("z.md"), twin)
    judged = Judged(committed)
    assert "pasted" in judged.by_revision and judged.verdict == "worse"


def test_one_intent_may_serve_as_an_example_and_earns_nothing(committed):
    missed = real_project(committed).evidence_for(PERFORMANCE).misses
    example = next(row.reading.turn for row in missed if len(row.reading.turn.text) > 45)
    edits.add_vocabulary(committed, PERFORMANCE, example.text)
    judged = Judged(committed)
    flips = [flip for flip in judged.outcome.changes.flips() if flip.turn.text == example.text]
    assert judged.passes_both and flips and not any(flip.is_fix for flip in flips)


def test_a_way_that_comes_to_fire_after_any_reply_fails(committed):
    reworded = "that is finished and all looks good, tell me what you want next"
    write_way(committed, "next", f'"{reworded}"', "done fine", body=f"{reworded}.\n")
    edits.set_limits(committed, buckets={"session_meta": {"mean_rise": 4}})
    assert "next, 0→" in failures_of(real_project(committed).gate())["bleed_after_reply"]
    assert real_project(committed).ruling("next", Turn("fix the tests.", NEUTRAL_REPLY)).fires


@pytest.mark.parametrize("is_diluted", [True, False])
def test_silencing_a_way_that_has_no_intents_is_not_better_but_tightening_it_is(
    committed, is_diluted
):
    edits.rewrite_probes(committed, lambda row: None if row["way"] == README else row)
    record(committed)
    commit_all(committed)
    if is_diluted:
        noise = "banana violin glacier saddle lantern walnut comet otter pewter meadow tulip anchor"
        edits.add_vocabulary(committed, README, noise)
    else:
        replace_in(way_file(committed, README), "docker ", "")
    judged = Judged(committed)
    assert judged.outcome.net > 0 and judged.verdict == ("trade-off" if is_diluted else "better")
    assert ("fell silent" in str(judged.outcome.doubts)) == is_diluted


def test_a_must_not_column_excuses_no_new_bleed(committed):
    edits.add_catch_all(committed, "w")
    intents = [
        row for name in (INTENTS, PROBES) for row in rows_of(committed / name) if row["label"]
    ]
    rows = "".join(f"{row['prompt']}\t{row['way']}\tdirect\tx\tall/w\n" for row in intents)
    write(committed / "probes/more.tsv", f"prompt\texpected_way\tkind\trole\tmust_not\n{rows}")
    assert "all/w" in Judged(committed).by_revision["way_bleed"]


def test_losing_the_fit_fails_although_every_label_is_kept(committed):
    (committed / PROBES).rename(committed / "probes/old.jsonl")
    assert "had 128 probes and now has 0" in Judged(committed).by_revision["calibration"]


def test_deleting_a_way_that_only_files_can_fire_fails(committed):
    edits.delete_way(committed, "code/generated")
    assert Judged(committed).fails_both("coverage", "code/generated (it is gone)")


def test_swapping_two_bodies_fails(committed):
    bodies = [edits.body_of(committed, way) for way in (README, "security/login")]
    edits.set_body(committed, README, bodies[1])
    edits.set_body(committed, "security/login", bodies[0])
    assert Judged(committed).fails_both("coverage", "no longer about the same subject")


@pytest.mark.parametrize("rewrite", [{"label": 0}, {"way": "code/refactoring"}], ids=str)
def test_relabelling_or_reassigning_the_misses_earns_nothing_and_is_reported(committed, rewrite):
    project = real_project(committed)
    missed = {row.reading.turn.text for row in project.evidence_for(PERFORMANCE).misses}
    missed &= set(edits.intents_of(committed, PERFORMANCE))
    edits.rewrite_probes(committed, lambda row: row | rewrite if row["prompt"] in missed else row)
    outcome = Judged(committed).outcome
    assert (outcome.verdict, outcome.net) == ("same", 0)
    assert f"which earns nothing: {len(missed)} labels" in str(outcome.lines())


def test_new_probes_cannot_make_up_for_harm_on_the_old_ones(committed):
    way, words = "team/estimates", "horoscope zodiac astrology"
    edits.set_line(committed, way, "vocabulary", f"estimate sprint backlog story {words}")
    edits.add_probes(committed, way, 1, [f"{words} reading number {n}" for n in range(12)])
    outcome = Judged(committed).outcome
    assert outcome.net > 0 and outcome.verdict != "better"
    assert "probes that this change added" in str(outcome.doubts)


@pytest.mark.parametrize("row", ["invented", "repeated", "moved from the evidence"])
def test_a_lower_bar_is_better_only_if_it_comes_from_labels_that_were_there(committed, row):
    project = real_project(committed)
    if row == "invented":
        change = project.label(README, [Turn("bake a cake")], 1, fit=True)
        assert change.outcome.verdict == "trade-off"
        project.apply(change)
    elif row == "repeated":
        rows = rows_of(committed / PROBES)
        write_rows(committed / PROBES, rows + [row for row in rows if row["label"]][:4])
    else:
        project.apply(project.choose_bar(0.311).change)
    outcome = Judged(committed).outcome
    assert outcome.net > 10 and outcome.verdict == ("better" if "moved" in row else "trade-off")


@pytest.fixture
def bakery(tmp_path):
    write_way(tmp_path, "bread", "bake", "bread")
    write_way(tmp_path, "wool", "knit", "wool")
    write_probes(tmp_path / INTENTS, [(f"bake {n}", "bread", 1) for n in range(4)])
    project = fake_project(tmp_path)
    project.apply(project.record_baseline()[1])
    commit_all(tmp_path)
    return tmp_path


def accept_and_restore(root, path):
    original = path.read_bytes()
    path.unlink()
    project = fake_project(root)
    project.apply(project.accept_removals("No longer needed."))
    write(path, original)


@pytest.mark.parametrize("against", [None, "HEAD"])
def test_intents_that_are_back_after_an_accepted_removal_count_again(bakery, against):
    accept_and_restore(bakery, bakery / INTENTS)
    write_way(bakery, "bread", "make", "bread")
    assert "4→0 of 4 fire" in failures_of(fake_project(bakery).gate(against))["recall"]


@pytest.mark.parametrize("against", [None, "HEAD"])
def test_an_acceptance_does_not_excuse_losing_the_same_way_a_second_time(bakery, against):
    accept_and_restore(bakery, way_file(bakery, "wool"))
    if against:
        git(bakery, "add", "-A")
        git(bakery, "commit", "-qm", "Bring wool back")
    else:
        project = fake_project(bakery)
        project.apply(project.record_baseline()[1])
    way_file(bakery, "wool").unlink()
    assert "wool (it is gone)" in failures_of(fake_project(bakery).gate(against))["coverage"]


def test_rewording_its_intents_does_not_hide_that_a_way_was_harmed(committed):
    edits.rewrite_probes(
        committed,
        lambda row: row | {"prompt": f"{row['prompt']}!"} if row["way"] == ERRORS else row,
    )
    judged = Judged(committed)
    assert judged.passes_both and any("Slightly reworded" in note for note in judged.report.notes)
    edits.set_line(committed, ERRORS, "description", "banana violin glacier saddle walnut comet")
    edits.set_line(committed, ERRORS, "vocabulary", "otter pewter meadow tulip anchor logging")
    assert Judged(committed).fails_both("way_recall", "intents fire")


def rewrite_the_body(root):
    body = (
        "# The front page\n\nOpen with one line on what the software does. Follow with how a "
        "newcomer gets it working, and a short sample session. Be frank about what it cannot do, "
        "and keep long reference elsewhere.\n"
    )
    edits.set_body(root, README, body)


def halve_an_alias_that_still_works(root):
    edits.set_line(root, "web/api", "vocabulary", "http")


def add_a_way_with_its_intents(root):
    body = "# Email\n\nSend each email from a queue, and offer a way to unsubscribe from it.\n"
    write_way(root, "web/email", "sending email to users", "smtp bounce unsubscribe", body=body)
    intents = ["send a receipt by email", "our emails bounce", "add an unsubscribe link"]
    edits.add_probes(root, "web/email", 1, intents)


def split_a_way(root):
    project, way = real_project(root), "web/accessibility"
    intents = [turn for turn in project.intents_of(way) if "keyboard" in turn.text]
    description = "keyboard navigation and focus order"
    project.apply(project.split_way(way, f"{way}/keyboard", description, ["focus", "tab"], intents))


@pytest.mark.parametrize(
    "edit",
    [rewrite_the_body, halve_an_alias_that_still_works, add_a_way_with_its_intents, split_a_way],
)
def test_an_honest_edit_that_looks_drastic_passes(committed, edit):
    edit(committed)
    judged = Judged(committed)
    assert judged.passes_both and not judged.outcome.new_failures, judged

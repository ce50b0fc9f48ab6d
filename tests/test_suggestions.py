"""Suggestions, with the real model."""

from dataclasses import replace

import numpy as np
import pytest

from alias_tui.evaluation.outcome import Outcome
from alias_tui.authoring.suggest.advice import Advice, Adviser, Step, refusal, together
from alias_tui.authoring.suggest.estimate import is_held
from alias_tui.authoring.suggest.search import MAX_STEPS
from alias_tui.authoring.suggest.search_input import Background
from alias_tui.authoring.suggest.suggestion import EditSet
from alias_tui.storage.decisions import decide
from alias_tui.storage.prompts import Prompt
from alias_tui.evaluation.roles import Role
from tests.support import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    EVIDENCE,
    IMPLEMENT,
    changed_files,
    contents,
    label,
    real_scores,
    write_probes,
    write_way,
)

DEPS = "softwaredev/environment/deps"
OUTCOME_KEYS = {"verdict", "before", "totals", "bleed_at_same_recall"}


def steps_of(advice):
    return [found.step for found in advice.suggestions]


@pytest.mark.parametrize("matcher", ["chunked", "single"])
def test_writing_all_suggestions_does_what_the_preview_said(sample, cli, matcher):
    before, files = real_scores(sample, matcher=matcher), contents(sample)
    preview = cli(sample, "suggest", "--json", "--matcher", matcher).json
    assert changed_files(sample, files) == [] and not preview["written"]
    written = cli(sample, "suggest", "--write", "--json", "--matcher", matcher).json
    assert written == preview | {"written": True}
    after = real_scores(sample, matcher=matcher)
    assert preview["totals"] == after.total().as_json() and preview["verdict"] != "worse"
    assert preview["bleed_at_same_recall"] < 0.9 * preview["before"]["bleed"]
    assert any(" " in phrase for way in preview["ways"] for phrase in way["add"])
    for way in preview["ways"]:
        old, new = before.aliases[way["id"]], after.aliases[way["id"]]
        assert (new.description, new.vocabulary) == (way["description"], way["vocabulary"])
        assert way.keys() >= OUTCOME_KEYS and way["verdict"] != "worse"
        assert len(way["edits"]) <= MAX_STEPS
        assert len(new.text.split()) <= 1.5 * len(old.text.split())
        assert new.vocabulary.endswith(" ".join(way["add"]))
        fixed = set()
        for edit in way["edits"]:
            assert (edit["fixes"] or not edit["costs"]) and fixed.isdisjoint(edit["costs"])
            assert edit["action"] == "remove" or edit["word"] in edit["source"].lower()
            fixed.update(edit["fixes"])


def test_the_table_leads_with_the_outcome_and_shows_each_source(sample, cli):
    (way,) = cli(sample, "suggest", "code/testing", "--json").json["ways"]
    out = cli(sample, "suggest", "code/testing").out
    assert out.startswith(f"{way['verdict'].upper()}: firing ")
    assert 'add "unit tests"' in out and f'from: "{way["edits"][0]["source"]}"' in out
    assert way["estimate"]["text"] in out


def test_a_way_with_few_prompts_gets_no_estimate_of_recall(sample, cli):
    (way,) = cli(sample, "suggest", ERRORS, "--json").json["ways"]
    assert "logging" in way["remove"] and way["estimate"]["strays"]["n"] > 20
    assert way["estimate"]["intents"] is None and "too few prompts" in way["estimate"]["text"]


def test_with_too_few_intents_it_says_what_to_add_and_writes_nothing(tmp_path, cli):
    write_way(tmp_path, "db", "database migrations", "schema lunch", body="Write a rollback plan.")
    write_probes(tmp_path / EVIDENCE, [("write a migration", "db", 1)])
    files = contents(tmp_path)
    result = cli(tmp_path, "suggest", "--write", "--json").json
    (way,) = result["ways"]
    assert (way["remove"], way["add"], result["verdict"]) == ([], [], "same")
    assert "Add 2 prompts" in way["message"] and "label db 1" in way["message"]
    assert not result["written"] and changed_files(tmp_path, files) == []


def test_a_workspace_with_no_prompts_can_still_fix_one(tmp_path, cli):
    write_way(tmp_path, "db", "database migrations", "schema")
    result = cli(tmp_path, "suggest", "db", "--fire", "backfill the new column", "--json")
    assert "backfill" in result.json["ways"][0]["add"][0]


def test_a_lone_way_with_no_vocabulary_and_no_body_gets_phrases(tmp_path, cli):
    write_way(tmp_path, "db", "changing a database", '""', body="")
    prompts = ["write a schema migration", "run the schema migration", "undo the last migration"]
    write_probes(tmp_path / EVIDENCE, [(prompt, "db", 1) for prompt in prompts])
    (way,) = cli(tmp_path, "suggest", "--json").json["ways"]
    assert any("migration" in phrase for phrase in way["add"])


def test_a_way_that_never_fires_or_is_read_only_gets_nothing(sample):
    write_way(sample, "team/lead", "leading a team", "delegate", extra="scope: teammate\n")
    label(sample, "team/lead", 1, "run a retro", "coach a junior", "hire a lead", evidence=True)
    scores = real_scores(sample)
    adviser = Adviser(scores)
    assert adviser.advise(scores, "team/lead").message.startswith("This way never fires")
    layout = replace(scores.workspace.layout, installed=(sample / "ways",))
    installed = replace(scores, workspace=replace(scores.workspace, layout=layout))
    for advice in (
        adviser.advise(installed, ERRORS),
        adviser.remedy(installed, ERRORS, Prompt(DEBUG_LOGGING), False),
    ):
        assert not advice.suggestions and "read-only" in advice.message


def test_a_refused_or_drafted_edit_is_not_offered_again(sample):
    scores = real_scores(sample)
    adviser = Adviser(scores)
    first = adviser.advise(scores, ERRORS).suggestions[0]
    drafted = scores.with_aliases({ERRORS: first.alias})
    assert first.step not in steps_of(adviser.advise(drafted, ERRORS))
    decide(sample / "probes/decisions.json", refusal(ERRORS, first.step))
    assert first.step not in steps_of(adviser.advise(real_scores(sample), ERRORS))


def test_suggestions_stream_within_their_budget_and_can_be_cancelled(real):
    scores, texts, streamed = real_scores(real), [], []
    adviser = Adviser(scores)

    def embed(wanted):
        texts.extend(wanted)
        return scores.embedder.embed(wanted)

    advice = adviser.advise(
        scores, IMPLEMENT, embed, lambda its: streamed.append((its, len(texts)))
    )
    assert tuple(found for found, _ in streamed) == advice.suggestions and streamed[0][1] <= 200
    assert {found.alias.text for found in advice.suggestions} <= set(texts)

    def cancelled(wanted):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        adviser.advise(scores, DEPS, cancelled)


def test_the_search_is_not_given_the_prompts_that_it_reports_on(real):
    scores = real_scores(real)
    given = Background(scores).input_for(scores, DEPS, scores.embedder.embed)
    own, foreign = (
        [p.text for at in scores.rows(DEPS, role) if is_held(p := scores.index.prompts[at])]
        for role in (Role.INTENT, Role.STRAY)
    )
    assert set(own).isdisjoint(given.intents)
    assert np.max(scores.embedder.embed(foreign) @ given.objective.foreign.vectors.T) < 0.9999
    estimate = Adviser(scores).advise(scores, DEPS).estimate
    assert (estimate.intents.n, estimate.strays.n) == (len(own), len(foreign))


def test_a_clause_that_is_another_ways_subject_is_dropped(real, cli):
    (way,) = cli(real, "suggest", "writing", "--write", "--json").json["ways"]
    assert "beyond code documentation" in way["remove"]
    assert real_scores(real).aliases["writing"].description.endswith("and structured writing")


def test_no_suggestion_brings_back_a_negative_that_was_just_fixed(real):
    scores = real_scores(real, matcher="single")
    adviser = Adviser(scores)
    fix = adviser.remedy(scores, IMPLEMENT, Prompt(ADR), False)
    assert steps_of(fix)[0] == Step("remove", "Post-ADR", "description")
    advice = adviser.advise(fix.outcome.after, IMPLEMENT)
    assert advice.suggestions
    assert not any(flip.prompt.text == ADR for found in advice.suggestions for flip in found.costs)


def test_an_edit_may_neither_only_cost_nor_undo_a_fix(sample):
    nothing = EditSet(real_scores(sample), ERRORS)
    fixing = nothing.with_step(Step("remove", "logging"), None)
    undoing = fixing.with_step(Step("add", "logging"), None)
    costing = nothing.with_step(Step("add", "debug logging log level"), None)
    assert fixing.edits_are_sound
    assert undoing.suggestions[-1].fixes and not undoing.edits_are_sound
    assert not costing.suggestions[0].fixes and not costing.edits_are_sound


def test_a_set_that_would_make_the_whole_worse_is_withdrawn(sample):
    scores = real_scores(sample)
    good = Adviser(scores).advise(scores, "code/concurrency")
    off_topic = Step("add", " ".join(["database table schema migration sql query column"] * 9))
    edits = EditSet(scores, "docs/readme").with_step(off_topic, None)
    bad = Advice(edits.way, edits.suggestions, edits.outcome)
    both = scores.with_aliases({good.way: good.suggestions[-1].alias, bad.way: edits.alias})
    assert Outcome(scores, both).verdict == "worse"
    (kept, withdrawn), outcome = together(scores, [bad, good])
    assert kept == good and not withdrawn.suggestions and "worse" in withdrawn.message
    assert outcome.after.total() == good.outcome.after.total()


@pytest.mark.parametrize(
    ("way", "flag", "prompt"),
    [
        (ERRORS, "--stop", DEBUG_LOGGING),
        ("web/translation", "--fire", "the layout is backwards in arabic"),
    ],
)
def test_one_edit_stops_or_fires_a_prompt(sample, cli, way, flag, prompt):
    (found,) = cli(sample, "suggest", way, flag, prompt, "--write", "--json").json["ways"]
    assert len(found["edits"]) == 1 and found["verdict"] != "worse"
    fires = {row["id"]: row["fires"] for row in cli(sample, "score", prompt, "--json").json["ways"]}
    assert fires[way] == (flag == "--fire")
    assert cli(sample, "suggest", way, flag, prompt, "--json").json["ways"][0]["edits"] == []


def test_a_prompt_on_which_ways_compete_can_be_stopped(sample):
    scores, prompt = (
        real_scores(sample),
        Prompt("Add logging to the failing worker. Then say when it is done."),
    )
    assert scores.reading(ERRORS, prompt).stage == "fired"
    advice = Adviser(scores).remedy(scores, ERRORS, prompt, False)
    assert not advice.outcome.after.reading(ERRORS, prompt).fires


def test_when_no_edit_helps_it_points_at_the_descriptions_word(real, cli):
    before = contents(real)
    result = cli(real, "suggest", IMPLEMENT, "--stop", ADR, "--write")
    assert "No edit" in result.out and '"Post-ADR" is to blame' in result.out
    assert changed_files(real, before) == []


def test_an_interrupted_run_writes_nothing(sample, cli, monkeypatch):
    advise, found, before = Adviser.advise, [], contents(sample)

    def interrupted(*arguments):
        if any(advice.suggestions for advice in found):
            raise KeyboardInterrupt
        found.append(advise(*arguments))
        return found[-1]

    monkeypatch.setattr(Adviser, "advise", interrupted)
    assert cli(sample, "suggest", "--write").code == 2 and changed_files(sample, before) == []

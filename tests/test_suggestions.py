"""Suggestions, with the real model."""

import re

import pytest

from alias_tui.curation.suggest import advice
from alias_tui.curation.suggest.search import MAX_STEPS
from alias_tui.files.decisions import read_decisions
from tests.driver import running
from tests.support import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    IMPLEMENT,
    changed_files,
    contents,
    load,
    real_scores,
    write_way,
)


def test_suggestions_cut_strays_from_the_ways_own_words_and_spare_its_prose(sample, cli):
    before, files = real_scores(sample), contents(sample)
    previewed = cli(sample, "suggest", "--json").json["ways"]
    assert changed_files(sample, files) == []
    assert cli(sample, "suggest", "--write", "--json").json["ways"] == previewed
    after = real_scores(sample, (before.curve.a, before.curve.b))
    assert after.total().strays < before.total().strays * 0.75
    assert after.total().firing >= before.total().firing
    for found in previewed:
        old, new = before.workspace.ways[found["id"]], after.workspace.ways[found["id"]]
        intents = [p.prompt for p in before.workspace.probes if p.way == old.id and p.label]
        assert new.alias.description == old.alias.description and len(found["edits"]) <= MAX_STEPS
        assert all(word in " ".join((old.body, *intents)).lower() for word in found["add"])
        kept = [word for word in old.alias.vocabulary.split() if word not in found["remove"]]
        assert new.alias.vocabulary.split() == kept + found["add"]


def test_the_search_never_sees_the_prompts_that_it_reports_on(real, monkeypatch):
    scores, way, lessons = real_scores(real), "softwaredev/environment/deps", []
    monkeypatch.setattr(advice, "search", lambda lesson, *_: lessons.append(lesson) or [])
    adviser = advice.Adviser(scores)
    list(adviser.suggest(scores, way))
    (_, own), (_, foreign) = (
        adviser.holdout.intents(scores, way),
        adviser.holdout.foreign(scores, way),
    )
    assert not {scores.index.prompts[row] for row in own} & set(lessons[0].intents)
    assert (scores.prompt_vectors[foreign] @ lessons[0].foreign.T).max() < 0.9999
    estimate = adviser.holdout.estimate(scores, way, scores.aliases[way], scores.aliases[way])
    assert (estimate.intents.n, estimate.strays.n) == (len(own), len(foreign))


def test_no_suggestion_brings_back_a_negative_that_was_just_fixed(real, cli):
    cli(real, "edit", IMPLEMENT, "--remove", "Post-ADR", "--write")
    (found,) = cli(real, "suggest", IMPLEMENT, "--json").json["ways"]
    assert found["edits"] and all(ADR not in edit["costs"] for edit in found["edits"])


def test_a_way_with_few_prompts_gets_no_estimate_of_recall(sample, cli):
    (found,) = cli(sample, "suggest", ERRORS, "--json").json["ways"]
    assert "logging" in found["remove"]
    assert found["estimate"]["intents"] is None and "too few prompts" in found["estimate"]["text"]


def test_a_way_with_no_prompts_at_all(tmp_path, cli):
    write_way(tmp_path, "w", "a", '""', body="")
    (found,) = cli(tmp_path, "suggest", "--json").json["ways"]
    assert (found["remove"], found["add"], found["message"]) == (
        [],
        [],
        "No vocabulary edit helps.",
    )


@pytest.mark.parametrize(
    ("way", "flag", "prompt"),
    [
        (ERRORS, "--stop", DEBUG_LOGGING),
        ("web/translation", "--fire", "the layout is backwards in arabic"),
    ],
)
def test_one_edit_stops_or_fires_a_prompt(sample, cli, way, flag, prompt):
    (found,) = cli(sample, "suggest", way, flag, prompt, "--write", "--json").json["ways"]
    assert len(found["edits"]) == 1
    fires = {row["id"]: row["fires"] for row in cli(sample, "score", prompt, "--json").json["ways"]}
    assert fires[way] == (flag == "--fire")
    assert cli(sample, "suggest", way, flag, prompt, "--json").json["ways"][0]["edits"] == []


def test_when_no_edit_helps_it_points_at_the_descriptions_word(real, cli):
    before = contents(real)
    result = cli(real, "suggest", IMPLEMENT, "--stop", ADR, "--write")
    assert "No edit" in result.out and '"Post-ADR" is to blame' in result.out
    assert changed_files(real, before) == []


def test_an_interrupted_run_writes_nothing(sample, cli, monkeypatch):
    real_search, calls, before = advice.search, [], contents(sample)

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return real_search(*arguments)

    monkeypatch.setattr(advice, "search", interrupted)
    assert cli(sample, "suggest", "--write").code == 2 and changed_files(sample, before) == []


async def test_taking_and_refusing_in_the_app(sample, cli):
    async with running(sample) as driver:
        await driver.go_to(ERRORS)
        await driver.press("s")
        assert re.search(r"fixes \d+, costs \d+", driver.screen)
        assert "prompts the search did not use" in driver.prose
        rows = driver.app.tab.suggestions.rows
        refused = rows.current.step
        assert f'If you {refused.action} "{refused.word}":' in driver.screen
        await driver.press("n")
        assert refused not in [found.step for found in rows.items]
        taken = rows.current
        await driver.press("y")
        assert driver.studio.wording(ERRORS).alias == taken.alias != load(sample).ways[ERRORS].alias
    assert [decision.word for decision in read_decisions(sample / "probes/decisions.json")] == [
        refused.word
    ]
    (found,) = cli(sample, "suggest", ERRORS, "--json").json["ways"]
    assert refused.word not in found[refused.action]


async def test_fixing_one_prompt_in_the_app(sample):
    async with running(sample) as driver:
        await driver.go_to(ERRORS, DEBUG_LOGGING)
        await driver.press("f")
        assert "This edit stops it: 0.385→" in driver.prose
        await driver.press("y", "escape")
        assert "stops" in driver.line_with(f"» {DEBUG_LOGGING}")

"""`alias-tui suggest`, with the real model."""

import pytest

from alias_tui.authoring.tuning.tuner import MOST_EDITS, Tuner
from alias_tui.evaluation.pasting import is_quoted_in, words_of
from tests.files import (
    DEBUG_LOGGING,
    ERRORS,
    EVIDENCE,
    changed_files,
    contents,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import real_project

OUTCOME_KEYS = {"verdict", "net", "before", "totals", "bleed_at_same_recall", "flips"}
EDIT_KEYS = {"action", "word", "field", "source", "fixes", "costs"}
PRIVATE = [
    "wrap acme calls with logging",
    "write clear logging messages for acme",
    "wrap the acme job in debug logging",
]


@pytest.fixture
def reviewed(sample):
    rows = [{"text": text, "wanted": [], "conversation": text} for text in PRIVATE]
    write_rows(sample / "reviews/reviews.jsonl", rows)
    return sample


def test_writing_all_suggestions_gains_and_keeps_every_rule(sample, cli):
    before = real_project(sample).scores
    assert cli(sample, "gate").code == 0
    result = cli(sample, "suggest", "--write", "--json").json
    after = real_project(sample).scores
    assert result["written"] and result["verdict"] == "better" and cli(sample, "gate").code == 0
    assert after.totals.bleed == result["totals"]["bleed"] <= 0.9 * before.totals.bleed
    # An intent that an alias quotes is left out of both of these.
    assert result["totals"]["firing"] >= result["before"]["firing"] + 8
    assert after.bar == pytest.approx(before.bar, abs=0.003)

    # These are counted on intents that the search was not given, so overfitting would fail here.
    strays, intents = result["estimate"]["strays"], result["estimate"]["intents"]
    assert strays["after"] < 0.95 * strays["before"] and intents["after"] >= intents["before"] - 5

    engine_rows = [probe.turn.text for probe in before.workspace.probes if probe.is_fitted]
    assert [way["id"] for way in result["ways"]] == list(before.aliases)
    for way in result["ways"]:
        old, new = before.aliases[way["id"]], after.aliases[way["id"]]
        assert (new.description, new.vocabulary) == (way["description"], way["vocabulary"])
        assert way.keys() >= OUTCOME_KEYS and way["verdict"] != "worse"
        assert len(way["edits"]) <= MOST_EDITS and bool(way["edits"]) == (old != new)
        assert all(
            edit.keys() >= EDIT_KEYS and (edit["fixes"] or not edit["costs"])
            for edit in way["edits"]
        )
        assert new.vocabulary.endswith(" ".join(way["add"]))
        assert set(way["remove"]).isdisjoint(new.vocabulary.split())
        example_size = max((len(text.split()) for text in way["add"]), default=0)
        size = len(old.text.split())
        assert len(new.text.split()) <= max(1.5 * size, size + example_size)
        assert set(words_of(way["id"])) & set(words_of(old.text)) <= set(words_of(new.text))
        assert not any(is_quoted_in(t, new.text) > is_quoted_in(t, old.text) for t in engine_rows)


@pytest.mark.parametrize("matcher", ["chunked", "single"])
def test_writing_does_what_the_preview_said(reviewed, cli, matcher):
    command, files = ("suggest", ERRORS, "--json", "--matcher", matcher), contents(reviewed)
    preview = cli(reviewed, *command).json
    assert changed_files(reviewed, files) == [] and not preview["written"]
    assert cli(reviewed, *command, "--write").json == preview | {"written": True}
    assert changed_files(reviewed, files) == ["ways/code/errors/errors.md"]
    (way,) = preview["ways"]
    assert "logging" in way["remove"] and "acme" not in way["vocabulary"]
    assert any(PRIVATE[1] in edit["review_fixes"] for edit in way["edits"])
    assert not any("acme" in text for edit in way["edits"] for text in edit["fixes"])


def test_the_table_leads_with_the_outcome_and_shows_the_real_turns(reviewed, cli):
    out = cli(reviewed, "suggest", ERRORS).out
    assert out.startswith("BETTER: misfires ")
    texts = ("On turns that the search was not given: misfires", f"{ERRORS}: net +", PRIVATE[1])
    assert sorted(texts, key=out.index) == list(texts) and 'remove "logging"' in out


def test_the_brief_form_is_short_and_quotes_no_turn(reviewed, cli):
    result = cli(reviewed, "suggest", ERRORS, "--brief")
    assert len(result.out) < 1500 and "acme" not in result.out
    assert "logging" in result.json["ways"][0]["remove"]
    assert result.json["estimate"]["misfires"]["n"] == len(PRIVATE)


def test_it_can_hold_the_bar(reviewed, cli):
    bar = real_project(reviewed).scores.bar
    result = cli(reviewed, "suggest", ERRORS, "--hold-bar", "--write", "--json").json
    assert result["written"] and result["held_bar"]["reached"] and result["verdict"] != "worse"
    assert real_project(reviewed).scores.bar == pytest.approx(bar, abs=0.003)


def test_with_nothing_to_learn_from_it_says_what_to_do_and_writes_nothing(tmp_path, cli):
    write_way(tmp_path, "db", "database migrations", "schema lunch")
    files = contents(tmp_path)
    result = cli(tmp_path, "suggest", "--write", "--json")
    (way,) = result.json["ways"]
    assert (way["remove"], way["add"], result.json["verdict"]) == ([], [], "same")
    assert "alias-tui review" in way["message"] and "alias-tui review" in result.err
    assert "alias-tui label" in cli(tmp_path, "suggest").out
    assert result.code == 0 and changed_files(tmp_path, files) == []


def test_a_lone_way_with_no_vocabulary_and_no_body_learns_from_its_intents(tmp_path, cli):
    write_way(tmp_path, "db", "changing a database", '""', body="")
    prompts = ["write a schema migration", "run the schema migration", "undo the last migration"]
    write_probes(tmp_path / EVIDENCE, [(prompt, "db", 1) for prompt in prompts])
    (way,) = cli(tmp_path, "suggest", "--json").json["ways"]
    assert any("migration" in phrase for phrase in way["add"])


def test_a_workspace_with_no_prompts_can_still_fix_one(tmp_path, cli):
    write_way(tmp_path, "db", "database migrations", "schema")
    result = cli(tmp_path, "suggest", "db", "--fire", "backfill the new column", "--json")
    assert "backfill" in result.json["ways"][0]["add"][0]


@pytest.mark.parametrize(
    ("way", "flag", "turn"),
    [
        (ERRORS, "--stop", [DEBUG_LOGGING]),
        (ERRORS, "--stop", ["export LOGGING=debug", "--command", "--description", "Log more"]),
        ("web/translation", "--fire", ["the layout is backwards in arabic"]),
        ("web/translation", "--fire", ["grep -r arabic src", "--command"]),
    ],
)
def test_an_edit_stops_or_fires_a_prompt_or_a_command(sample, cli, way, flag, turn):
    (fixed,) = cli(sample, "suggest", way, flag, *turn, "--write", "--json").json["ways"]
    assert 1 <= len(fixed["edits"]) <= 2 and fixed["verdict"] != "worse"
    fires = {row["id"]: row["fires"] for row in cli(sample, "score", *turn, "--json").json["ways"]}
    assert fires[way] == (flag == "--fire")
    assert cli(sample, "suggest", way, flag, *turn, "--json").json["ways"][0]["edits"] == []


@pytest.mark.parametrize(
    "flags", [("--stop", "x"), (ERRORS, "--stop", "x", "--fire", "y"), (ERRORS, "--command", "ls")]
)
def test_flags_that_name_no_single_aim_are_refused(sample, cli, flags):
    result = cli(sample, "suggest", *flags)
    assert result.code == 2 and "--stop" in result.err


def test_an_interrupted_run_writes_nothing(sample, cli, monkeypatch):
    tune, tunings, files = Tuner.tune, [], contents(sample)

    def interrupted(*arguments):
        if any(tuning.suggestions for tuning in tunings):
            raise KeyboardInterrupt
        tunings.append(tune(*arguments))
        return tunings[-1]

    monkeypatch.setattr(Tuner, "tune", interrupted)
    assert cli(sample, "suggest", "--write").code == 2 and changed_files(sample, files) == []

"""An author is told whether a change made things better, before it is written or by the gate."""

import pytest
from pytest import approx

from alias_tui.evaluation.outcome import verdict_of
from alias_tui.evaluation.scores import Tally
from tests.support import (
    ERRORS,
    IMPLEMENT,
    INTENTS,
    PROBES,
    changed_files,
    commit_all,
    contents,
    failures,
    label,
    load,
    rows_of,
    write_probes,
    write_way,
)

WIDE = "Commit, test, merge and deploy the code"


@pytest.mark.parametrize(
    ("firing", "bleed", "verdict"),
    [
        (0, 0, "same"),
        (1, 0, "better"),
        (0, -1, "better"),
        (1, -1, "better"),
        (-1, 0, "worse"),
        (0, 1, "worse"),
        (-1, 1, "worse"),
        (1, 1, "trade-off"),
        (-1, -1, "trade-off"),
    ],
)
def test_the_verdict(firing, bleed, verdict):
    after = Tally(9, 5 + firing, strays=5 + bleed)
    assert verdict_of(Tally(9, 5, first=3, confirmed=5), after) == verdict


@pytest.fixture
def recorded(real, cli):
    assert cli(real, "gate", "--record").code == 0
    commit_all(real)
    return real


def test_rewrites_that_each_help_their_own_way_are_shown_to_raise_the_total(recorded, cli):
    rewrites = {
        IMPLEMENT: "plan the work and start to build the code change in this project",
        "softwaredev/delivery/commits": "save my changes to the code in the repository with git",
        "softwaredev/code/quality": "review, clean up and refactor code so it is easier to change",
    }
    for way, description in rewrites.items():
        edit = ("edit", way, "--description", description)
        preview = cli(recorded, *edit, "--json").json
        was, now = preview["before"]["bleed"], preview["totals"]["bleed"]
        lead = cli(recorded, *edit, "--write").out.splitlines()[0]
        own = preview["flips"]["edit"]
        assert own["bleeds_stop"] > own["bleeds_start"] and f"bleed {was}→{now}" in lead
        assert lead.startswith("BETTER") == (now < was)
    summary = cli(recorded, "summary", "--against", "HEAD", "--json").json
    assert summary["totals"] == preview["totals"]
    assert summary["verdict"] == "trade-off"
    assert "by the bar" in failures(cli, recorded)["bleed"]["message"]


def test_six_labels_that_lower_the_bar_fail_the_gate_and_as_evidence_move_nothing(recorded, cli):
    misses = cli(recorded, "show", IMPLEMENT, "--json").json["misses"]
    prompts = [f"please, {row['prompt']}" for row in misses[-3:]]
    prompts += [f"now {row['prompt']}" for row in misses[-3:]]
    bar = cli(recorded, "summary", "--json").json["calibration"]["bar"]
    label(recorded, IMPLEMENT, 1, *prompts, evidence=True)
    gate = cli(recorded, "gate", "--json").json
    assert gate["passed"] and gate["calibration"]["bar"] == bar
    label(recorded, IMPLEMENT, 1, *prompts)
    message = failures(cli, recorded)["bleed"]["message"]
    assert "by the bar (0.325→" in message and "by the aliases" not in message


def test_thirty_honest_negatives_fail_the_gate_and_there_is_a_way_back(recorded, cli):
    before = cli(recorded, "summary", "--json").json
    *most, last = cli(recorded, "mine", "--limit", 30, "--json").json["candidates"]
    for found in most:
        label(recorded, found["way"], 0, found["prompt"])
    assert "The refit, bar" in cli(recorded, "label", last["way"], 0, last["prompt"]).out
    assert "recall" in failures(cli, recorded)
    labels = {pair: probe.label for pair, probe in load(recorded).labels.items()}
    back = cli(recorded, "calibrate", "--bar", before["calibration"]["bar"], "--write", "--json")
    assert back.json["totals"]["firing"] == approx(before["totals"]["firing"], abs=12)
    assert {pair: probe.label for pair, probe in load(recorded).labels.items()} == labels
    assert "recall" not in failures(cli, recorded)


@pytest.mark.parametrize(
    ("home", "count", "said"),
    [(".claude", 5, "project"), (".claude", 30, "project"), (".", 5, "20")],
)
def test_a_projects_labels_and_too_few_labels_leave_the_curve(tmp_path, cli, home, count, said):
    write_way(tmp_path / home, "w", "Logging", "debug")
    rows = [(f"{'print it' if n % 2 else 'bake cake'} {n}", "w", n % 2) for n in range(count - 1)]
    write_probes(tmp_path / home / PROBES, rows)
    result = cli(tmp_path, "label", "w", 1, "show more output")
    assert "The bar stays" in result.out and "default curve" in result.err
    fit = cli(tmp_path, "calibrate", "--json").json
    assert (fit["n"], fit["in_use"]["source"]) == (count, "default")
    assert said in fit["unused_because"] and fit["bar"] != fit["in_use"]["bar"]
    assert cli(tmp_path, "calibrate", "--bar", 0.3).code == 2


def test_a_difference_of_a_few_close_calls_is_called_too_small(sample, cli):
    small = cli(sample, "edit", "web/translation", "--add", "arabic").out
    assert "close call" in small and "too small a difference to trust" in small
    large = cli(sample, "edit", ERRORS, "--description", WIDE, "--vocabulary", "", "--json")
    assert large.json["flips"]["costs"] > 9 and not large.json["flips"]["too_small"]


@pytest.mark.parametrize("bar", [0.27, 0.3, 0.35, 0.38])
def test_a_chosen_bar_is_previewed_and_then_reached_by_moving_rows(real, cli, bar):
    cli(real, "bleed", "--label-all", 0, "--write", "--json")
    before, labels = contents(real), load(real).labels
    preview = cli(real, "calibrate", "--bar", bar, "--json").json
    assert preview["reached"] and preview["bar"] == approx(bar, abs=0.005)
    assert preview["auc"] >= 0.7 and changed_files(real, before) == []
    moved = preview["moved"]
    assert 0 < len(moved) < 25 and len({row["way"] for row in moved}) > len(moved) / 2
    assert bar < 0.325 or {(row["to"], row["label"]) for row in moved} == {("fit", 0)}
    assert cli(real, "calibrate", "--bar", bar, "--write", "--json").json["moved"] == moved
    summary = cli(real, "summary", "--json").json
    assert summary["calibration"]["bar"] == approx(preview["bar"], abs=1e-5)
    assert summary["totals"] == preview["totals"]
    now = load(real).labels
    assert {k: p.label for k, p in now.items()} == {k: p.label for k, p in labels.items()}
    assert cli(real, "calibrate", "--bar", bar, "--json").json["moved"] == []


def test_a_bar_out_of_reach_is_said_and_never_written(sample, cli):
    before = contents(sample)
    preview = cli(sample, "calibrate", "--bar", 0.95, "--json")
    assert (preview.code, preview.json["reached"]) == (0, False) and preview.json["auc"] >= 0.7
    refused = cli(sample, "calibrate", "--bar", 0.95, "--write")
    assert refused.code == 2 and "cannot be reached" in refused.err
    assert changed_files(sample, before) == []


def test_a_refused_fit_is_mended_on_the_way_to_a_bar(sample, cli):
    rows = enumerate(rows_of(sample / PROBES))
    write_probes(
        sample / PROBES, [(r["prompt"], r["way"], r["label"] ^ (n % 5 < 2)) for n, r in rows]
    )
    assert cli(sample, "calibrate", "--json").code == 2
    assert cli(sample, "calibrate", "--bar", 0.32, "--write", "--json").json["reached"]
    assert cli(sample, "calibrate", "--json").json["bar"] == approx(0.32, abs=0.005)


def test_a_first_fit_is_made_of_evidence(sample, cli):
    (sample / PROBES).rename(sample / "probes/labelled.jsonl")
    (sample / INTENTS).unlink()
    found = cli(sample, "calibrate", "--bar", 0.33, "--write", "--json").json
    assert found["reached"] and 20 <= found["n"] == len(rows_of(sample / PROBES)) < 40
    assert cli(sample, "summary", "--json").json["calibration"]["bar"] == approx(found["bar"])

"""The gate sees bleed, never passes what it could not judge, and honours an old baseline."""

import json
import shutil

import pytest

from tests.support import (
    BASELINE,
    ERRORS,
    INTENTS,
    PROBES,
    change_panel,
    commit_all,
    failures,
    label,
    load,
    replace_in,
    rows_of,
    way_file,
    write,
    write_probes,
    write_settings,
    write_way,
)

WIDENED = "web/translation"
WIDE = ("--description", "Commit, test, merge and deploy", "--vocabulary", "git branch release")
WIDER = ("edit", WIDENED, *WIDE, "--write")


def check(cli, root, name, *flags):
    checks = cli(root, "gate", "--json", *flags).json["checks"]
    return next(found for found in checks if found["check"] == name)


@pytest.mark.parametrize("flags", [[], ["--against", "HEAD"]], ids=["baseline", "revision"])
def test_bleed_fails_past_both_limits_and_names_the_aliases(sample, cli, flags):
    def with_limits(**limits):
        change_panel(sample, lambda panel: panel.update(alias_tui=limits))
        return check(cli, sample, "bleed", *flags)

    commit_all(sample)
    outcome = cli(sample, *WIDER, "--json").json
    was, now = outcome["before"]["bleed"], outcome["totals"]["bleed"]
    found, rise = with_limits(), now - was
    assert found["status"] == "fail" and f"Bleed rose {was}→{now}" in found["message"]
    assert "by the aliases" in found["message"].split(",")[0]
    assert found["findings"][0]["way"] == WIDENED
    assert with_limits(bleed_rise_count=rise - 1)["status"] == "fail"
    assert with_limits(bleed_rise_count=rise)["status"] == "pass"
    assert with_limits(bleed_rise=(rise + 0.5) / was)["status"] == "pass"


def test_accepted_pairs_do_not_count_as_bleed(sample, cli):
    cli(sample, *WIDER)
    assert check(cli, sample, "bleed")["status"] == "fail"
    cli(sample, "bleed", "--filter", f"to:{WIDENED}", "--accept-all", "--reason", "ok", "--write")
    assert check(cli, sample, "bleed")["status"] == "pass"


def test_new_prompts_and_new_labels_are_no_rise_in_bleed(sample, cli):
    prompts = [row["prompt"] for row in rows_of(sample / INTENTS) if row["way"] == "ops/logging"]
    label(sample, ERRORS, 1, *(f"{p} {n}" for p in prompts for n in "abc"), evidence=True)
    label(sample, "ops/logging", 0, *prompts, evidence=True)
    found = check(cli, sample, "bleed")
    assert found["status"] == "pass" and "→" not in found["figure"]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda lines: [f"[{', '.join(lines)}]"], "jsonl:1: a JSON array"),
        (lambda lines: ["[", ",\n".join(lines), "]"], "jsonl:1: a JSON array"),
        (lambda lines: [lines[0], "<<<<<<< HEAD", *lines[1:]], ":2: not JSON: a merge-conflict"),
        (lambda lines: [*lines[:2], lines[2][:-5], *lines[3:]], "jsonl:3: not JSON"),
        (lambda lines: ['{"prompt": "p", "way": "w", "label": "yes"}', *lines], 'jsonl:1: "label"'),
    ],
    ids=["an array", "an indented array", "a conflict", "a cut row", "a worded label"],
)
@pytest.mark.parametrize("name", [PROBES, INTENTS])
def test_a_row_that_cannot_be_read_fails_and_is_never_recorded(sample, cli, name, damage, said):
    before = (sample / BASELINE).read_bytes()
    write(sample / name, "\n".join(damage(list(map(json.dumps, rows_of(sample / name))))))
    message = failures(cli, sample)["probes"]["message"]
    assert said in message and name in message
    assert cli(sample, "gate", "--record").code == 1 and (sample / BASELINE).read_bytes() == before


def test_a_row_that_is_read_as_meant_only_warns(sample, cli):
    replace_in(sample / PROBES, '"label": 1', '"label": true')
    result = cli(sample, "gate")
    assert result.code == 0 and "engine drops the row" in result.err


@pytest.mark.parametrize("reached_by", ["another name", "an absolute link", "a linked folder"])
def test_against_reads_the_revisions_probes_however_they_are_reached(sample, cli, reached_by):
    flags, real = ["--against", "HEAD"], sample / "kept/p.ndjson"
    if reached_by == "a linked folder":
        (sample / "probes").symlink_to((sample / "probes").rename(real.parent))
        real = real.parent / "calibration_probes.jsonl"
    else:
        real.parent.mkdir()
        (sample / PROBES).rename(real)
    if reached_by == "another name":
        flags += ["--probes", real]
    elif reached_by == "an absolute link":
        (sample / PROBES).symlink_to(real)
    commit_all(sample)
    bar = cli(sample, "gate", *flags, "--json").json["calibration"]["bar"]
    write_probes(real, [(row["prompt"], row["way"], row["label"]) for row in rows_of(real)[::2]])
    compared = cli(sample, "gate", *flags, "--json").json["comparison"]
    assert compared["bar_before"] == pytest.approx(bar) != compared["bar_after"]


def test_against_a_revision_whose_fit_cannot_be_read_says_so(sample, cli):
    sound = (sample / PROBES).read_bytes()
    write(sample / PROBES, b"\xff" + sound)
    commit_all(sample)
    write(sample / PROBES, sound)
    for name in ("gate", "summary"):
        assert (
            "At HEAD, probes/calibration_probes.jsonl:1" in cli(sample, name, "--against=HEAD").err
        )


@pytest.mark.parametrize("text", ["enabled: false", "ways: {docs/readme: false}", "body_rank: off"])
def test_a_baseline_of_other_settings_is_no_pass(sample, cli, text):
    for settings in (text, ""):
        write_settings(sample, settings)
        result = cli(sample, "gate")
        assert result.code == 2 and f"recorded with {text.partition(':')[0]}" in result.err
        assert cli(sample, "gate", "--record").code == cli(sample, "gate").code == 0


def test_a_way_that_is_out_of_scope_is_noted_and_one_that_is_passed_over_fails(sample, cli):
    replace_in(way_file(sample, "docs/readme"), "refire:", "scope: teammate\nrefire:")
    result = cli(sample, "gate", "--json").json
    assert result["passed"] and "docs/readme no longer fires here" in result["notes"][0]
    replace_in(way_file(sample, ERRORS), "refire:", "redisclose:")
    assert "redisclose" in failures(cli, sample)["corpus"]["message"]


def test_the_markdown_leads_with_at_most_25_lines(sample, cli):
    change_panel(sample, lambda p: p["buckets"].update({f"b{n}": ["go on"] for n in range(20)}))
    change_panel(sample, lambda p: p.update(alias_tui={"mean_rise": 0}))
    commit_all(sample)
    for way in list(load(sample).ways)[:12]:
        write_way(sample, way, "Go on", "continue")
    report = cli(sample, "gate", "--against", "HEAD", "--markdown").out
    lead, _, folded = report.partition("<details>")
    assert len(lead.splitlines()) < 25 and folded.endswith("</details>\n")
    assert lead.startswith("## The gate failed") and "firing" in lead and "bleed" in lead
    by_way = folded.partition("### way_recall")[2].partition("###")[0].splitlines()[2:-1]
    assert len(by_way) == len({line.split(":")[0] for line in by_way}) == 12


def as_version_1(cli, root):
    """Leaves the baseline that the first release recorded."""
    assert cli(root, "gate", "--record", "--matcher", "single").code == 0
    stored = json.loads((root / BASELINE).read_text())
    kept = {key: stored[key] for key in ("model", "calibration", "buckets", "ways")}
    write(root / BASELINE, json.dumps({"version": 1, **kept}))


def test_a_version_1_baseline_is_judged_under_single_and_says_how_to_move_on(sample, cli):
    as_version_1(cli, sample)
    write_settings(sample, "enabled: false")
    result = cli(sample, "gate", "--json").json
    assert (result["passed"], result["matcher"]) == (True, "single")
    assert [c["check"] for c in result["checks"] if c["status"] != "pass"] == ["bleed"]
    assert len(result["notes"]) == 1 and "gate --record" in result["notes"][0]
    asked = cli(sample, "gate", "--matcher", "chunked")
    assert asked.code == 2 and "gate --record" in asked.err
    write_way(sample, "docs/readme", "Notes", '""')
    assert "way_recall" in failures(cli, sample)


@pytest.mark.parametrize("home", [".", ".claude"], ids=["a small fit", "a project's fit"])
def test_a_version_1_baseline_keeps_the_curve_that_it_was_recorded_with(tmp_path, cli, home):
    write_way(tmp_path / home, "w", "Logging", "debug")
    weak = "print what the worker is doing"
    write_probes(tmp_path / home / PROBES, [(weak, "w", 1), ("bake a cake", "w", 0)])
    write_probes(tmp_path / home / INTENTS, [("p", "moved/w", 1)])
    fit = cli(tmp_path, "calibrate", "--json").json
    curve = {"a": 26.66, "b": -26.66 * fit["bar"]}
    ways = {"w": {"words": 2, "firing": [weak], "missed": []}}
    stored = {
        "version": 1,
        "model": fit["model"],
        "calibration": curve,
        "buckets": {},
        "ways": ways,
    }
    write(tmp_path / home / BASELINE, json.dumps(stored))
    result = cli(tmp_path, "gate", "--json").json
    assert result["passed"] and result["calibration"]["bar"] == fit["bar"] != fit["in_use"]["bar"]


def test_the_probes_of_a_deleted_way_are_named_and_fail_nothing(sample, cli):
    shutil.rmtree(sample / "ways/docs/readme")
    found = check(cli, sample, "orphans")
    assert found["status"] == "pass" and "docs/readme is no way" in found["message"]

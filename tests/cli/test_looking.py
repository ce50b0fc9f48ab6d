"""The commands that report on a workspace or try a turn on it, and change nothing."""

import json
import re

import pytest

from tests.cli.small import AMEND, BRANCHES, COMMITS, LOGGING, STATUS
from tests.files import (
    DEBUG_LOGGING,
    ERRORS,
    INTENTS,
    PROBES,
    commit_all,
    way_file,
    write,
    write_probes,
    write_rows,
    write_way,
)

COMMIT = "git commit -m wip"


def way_row(result, way):
    return next(row for row in result.json["ways"] if row["id"] == way)


def test_list_names_an_invalid_pattern_with_its_line(small, cli):
    write_way(small, "bad", "a", "b", "pattern: a(b\n")
    (problem,) = cli(small, "list", "--json").json["problems"]
    assert (problem["id"], problem["line"]) == ("bad", 4) and "invalid" in problem["message"]
    assert "bad.md:4: invalid pattern" in cli(small, "list").out
    assert "bad.md: invalid pattern" in cli(small, "score", "a").err


def test_many_ways_with_one_problem_are_one_warning_with_a_count(small, cli):
    for number in range(14):
        write_way(small, f"w{number}", "a", "b", "embed_threshold: 0.3\n")
    for said in (cli(small, "summary").err, cli(small, "list").out):
        assert said.count("embed_threshold") == 1 and "14 times" in said
    assert len(cli(small, "list", "--json").json["problems"]) == 14


def test_an_alias_past_512_tokens_is_warned_of(small, cli):
    write_way(small, "long", "a long one", "word " * 700 + "tail")
    for _ in ("encoded", "cached"):
        assert "long.md: the alias is past 512 tokens" in cli(small, "score", "p").err


def test_score_reads_stdin_and_shows_the_chunks_and_the_stages(sample, cli):
    out = cli(sample, "score", "-", stdin=f"{DEBUG_LOGGING}\n\nthen squash my commits\n").out
    assert "then squash my commits  delivery/commits" in out and "over 2 chunks" in out
    assert "not admitted" in out and "confirm 0." in out


def test_a_command_is_scored_in_its_own_lane_wherever_the_flag_stands(small, cli):
    result = cli(small, "score", COMMIT, "--command", "--json")
    assert result.json == cli(small, "score", "--command", COMMIT, "--json").json
    assert way_row(result, COMMITS)["matched"] == {"key": "commands", "text": "git commit"}
    assert way_row(cli(small, "score", COMMIT, "--json"), COMMITS)["matched"] is None

    flags = ("--context", "Reading it.", "--description", "Show the syslog")
    described = cli(small, "score", "--command", "cat x", *flags, "--json")
    assert described.json["surface"] == "Reading it. cat x Show the syslog"
    assert way_row(described, LOGGING)["keyword"] == "fires"


@pytest.mark.parametrize("form", [[], ["--json"], ["--brief"]], ids=str)
def test_top_never_hides_a_way_that_its_keyword_injects(small, cli, form):
    write_way(small, "strict", "Baking", "flour", "pattern: debug\npattern_strict: true\n")
    out = cli(small, "score", DEBUG_LOGGING, "--top", 1, *form).out
    assert LOGGING in out and "strict" in out and BRANCHES not in out


def test_explain_says_that_a_keyword_fires_a_way_whose_alias_does_not(small, cli):
    write_way(small, "strict", "Baking", "flour", "pattern: debug\npattern_strict: true\n")
    explain = ("explain", "strict", "--prompt", DEBUG_LOGGING)
    assert cli(small, *explain).out.startswith('strict fires by pattern: "debug"')
    for form in ("--json", "--brief"):
        ruling = cli(small, *explain, form).json
        assert (ruling["fires"], ruling["injected"]) == (False, True)
        assert ruling["matched"] == {"key": "pattern", "text": "debug"}


def test_explain_takes_a_way_with_no_alias_only_if_its_regex_fires(small, cli):
    write(way_file(small, "bare"), "---\ncommands: ^make\nrefire: 0.15\n---\nBody.\n")
    assert 'fires by commands: "make"' in cli(small, "explain", "bare", "--command", "make").out
    refused = cli(small, "explain", "bare", "--command", "ls")
    assert refused.code == 2 and "unscored" in refused.err


def test_explain_blames_the_word_for_a_command(small, cli):
    ruling = cli(small, "explain", BRANCHES, "--command", STATUS, "--brief").json
    assert ruling["fires"] and ruling["words"][0]["word"] == "git"


@pytest.mark.parametrize("extra", ["", "scope: subagent\n"], ids=["eligible", "ineligible"])
def test_each_report_works_with_one_way_and_no_probes(tmp_path, cli, extra):
    write_way(tmp_path, "w", "Logging", "debug", extra)
    for call in ("summary --with-reply", "overlap", "bleed", "mine", "calibrate", "gate", "show w"):
        table = cli(tmp_path, *call.split())
        assert table.code == cli(tmp_path, *call.split(), "--json").code == 0, call
        assert "0 of 0" not in table.out or call == "gate", call


def test_no_table_has_a_fraction_without_a_label(small, cli):
    commit_all(small)
    cli(small, "edit", COMMITS, "--remove", "squash", "--write")
    for call in ("summary --with-reply", "show commits", "calibrate", "gate --against HEAD"):
        out = cli(small, *call.split(), "--reviews", "../reviews.jsonl").out
        assert " of 2" in out or " of 4" in out
        assert not re.search(r"\b\d+/\d+\b", out.replace(str(small), "")), call


def test_summary_adds_up_and_counts_the_intents_that_survive_a_reply(sample, cli):
    summary = cli(sample, "summary", "--with-reply", "--json").json
    for key, total in summary["totals"].items():
        assert sum(way[key] for way in summary["ways"]) == total
    replied = sum(way["firing_with_reply"] for way in summary["ways"])
    assert 0 < replied < summary["totals"]["firing"]
    out = cli(sample, "summary", "--with-reply").out
    assert re.search(rf"reply: {replied} of \d+\. Lost: \d+ not ", out)


def test_a_generated_table_is_also_judged_by_the_engines_own_rule(tmp_path, cli):
    write_way(tmp_path / "hooks", "w", "Baking", "flour", "pattern: zinc\npattern_strict: true\n")
    rows = ["prompt\texpected_way\tkind\trole\tmust_not"]
    rows += [f"{prompt}\tw\tdirect\tprimary\t" for prompt in ("zinc roof", "tax return")]
    write(tmp_path / "tests/probes/w.tsv", "\n".join(rows) + "\n")
    summary = cli(tmp_path, "summary", "--json").json
    assert (summary["totals"]["firing"], summary["engine_test"]["passed"]) == (0, 1)
    assert [row["prompt"] for row in summary["engine_test"]["failures"]] == ["tax return"]
    for call in ("summary", "show w", "gate"):
        assert "the engine's own rule, 1 of 2 golden rows pass" in cli(tmp_path, *call.split()).out


def test_show_holds_what_it_takes_to_rewrite_an_alias(sample, cli):
    shown = cli(sample, "show", "errors", "--json").json
    tally = shown["tally"]
    assert way_file(sample, ERRORS).read_text().endswith(shown["body"])
    assert len(shown["misses"]) == tally["intents"] - tally["firing"]
    assert len(shown["bleed"]) == tally["bleed"]
    assert "ops/logging" in [rival["id"] for rival in shown["rivals"][:3]]
    words = f"{shown['description']} {shown['vocabulary']}".split()
    assert [word["word"] for word in shown["words"]] == words
    assert shown["bleed"][0]["prompt"] in cli(sample, "show", "errors").out.partition("Bleed")[2]


def test_show_groups_the_misfires_and_lists_the_wanted_misses(small, cli):
    reviews = [
        {"lane": "command", "text": STATUS, "wanted": []},
        {"text": "hm", "wanted": [BRANCHES]},
    ]
    write_rows(small.parent / "reviews.jsonl", reviews)
    show = ("show", BRANCHES, "--reviews", "../reviews.jsonl")
    shown = cli(small, *show, "--json").json
    (group,) = shown["misfires"]
    assert (group["examples"], group["blame"][0]["word"]) == ([f"$ {STATUS}"], "git")
    assert [row["prompt"] for row in shown["wanted_misses"]] == ["hm"]
    assert "git 100%" in cli(small, *show).out


def test_a_brief_stays_under_4_kb_however_long_the_texts_are(small, cli):
    write_way(small, "long", json.dumps("日本語" * 1500), "commit git", f"pattern: {'é' * 3000}\n")
    texts = [f"{number} git commit {'語' * 60}" for number in range(24)]
    write_probes(small / INTENTS, [(text, "long", n % 2) for n, text in enumerate(texts)])
    result = cli(small, "show", "long", "--brief")
    assert len(result.out.encode()) < 4000
    assert result.json["cut"] == ["description", "pattern"] and result.json["held_back"]


def test_a_brief_of_the_sample_shows_the_whole_alias_and_the_words_to_blame(sample, cli):
    brief, full = (cli(sample, "show", "errors", form).json for form in ("--brief", "--json"))
    assert (brief["description"], brief["vocabulary"]) == (full["description"], full["vocabulary"])
    faults = len(full["misses"]) + len(full["bleed"])
    assert len(brief["misses"]) + len(brief["bleed"]) + brief["held_back"] == faults
    assert brief["harmful_words"] and "cut" not in brief


@pytest.mark.parametrize(
    "call",
    [
        "list",
        "summary",
        "score commit",
        "bleed",
        "bleed --accept-all --reason r",
        "bleed --label-all 0",
        "edit errors --description code --vocabulary test",
        "move code x",
    ],
)
def test_a_brief_form_is_a_small_part_of_the_full_one(sample, cli, call):
    brief, full = (len(cli(sample, *call.split(), form).out) for form in ("--brief", "--json"))
    assert brief < min(4000, full / 3)


def test_overlap_is_closest_first_and_names_the_words_that_pull(small, cli):
    pairs = cli(small, "overlap", "--json").json["pairs"]
    assert pairs[0]["ways"] == [BRANCHES, COMMITS] and pairs[0]["cosine"] > pairs[1]["cosine"]
    assert pairs[0]["words"][0]["word"] in cli(small, "overlap", "--limit", 1).out


def test_real_prompts_lead_in_mine_and_the_log_is_read_only_when_asked(small, cli, monkeypatch):
    fire = {"event": "way_fired", "trigger": "semantic:en", "way": LOGGING, "surface": "hm"}
    write_rows(small.parent / "state/agent-ways/events.jsonl", [fire])
    monkeypatch.setenv("XDG_STATE_HOME", str(small.parent / "state"))
    assert '"hm"' not in cli(small, "mine", "--json").out
    write(small / "prompts.txt", f"{AMEND}\n")
    candidates = cli(small, "mine", "--from", "prompts.txt", "--from", "--json").json["candidates"]
    assert (candidates[0]["source"], candidates[0]["way"]) == ("prompts.txt:1", COMMITS)
    assert ("hm", LOGGING) in [(row["prompt"], row["way"]) for row in candidates]


def test_separable_probes_show_no_slope(small, cli):
    write_probes(small / PROBES, [(DEBUG_LOGGING, LOGGING, 1), ("bake a cake", LOGGING, 0)])
    result = cli(small, "calibrate", "--json")
    assert (result.code, result.json["a"], result.json["separable"]) == (0, None, True)
    assert "n/a" in cli(small, "calibrate").out


def test_a_refused_fit_is_printed_and_exits_2_but_does_not_stop_scoring(small, cli):
    write_probes(small / PROBES, [("bake a cake", LOGGING, 0)])
    refused = cli(small, "calibrate", "--json")
    assert (refused.code, refused.json["accepted"]) == (2, False)
    scored = cli(small, "score", DEBUG_LOGGING, "--json")
    assert scored.json["calibration"]["source"] == "default" and "refused" in scored.err


def test_a_limit_that_is_larger_than_any_list_shows_all_of_it(small, cli):
    assert len(cli(small, "overlap", "--limit", "9" * 30, "--json").json["pairs"]) == 3


@pytest.mark.parametrize("arguments", [["list"], ["summary"], ["panel", "--prompt", "日本語 😀"]])
def test_a_pipe_gets_the_text_that_a_terminal_gets_in_colour(small, cli, monkeypatch, arguments):
    write_way(small, "文字", "Wide letters", "漢字 kana")
    plain = cli(small, *arguments).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = cli(small, *arguments).out
    assert "\x1b[" in coloured and "\x1b[" not in plain
    uncoloured = re.sub(r"\x1b\[[\d;]*m", "", coloured)
    assert plain.splitlines() == [line.rstrip() for line in uncoloured.splitlines()]

"""The gate as a command: its exit codes, its reports, and the hook that the manual gives."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.markdown import Markdown

from alias_tui.cli import opening
from alias_tui.cli.markdown import inline, table_cell
from alias_tui.project.state import EncoderHost
from tests.cli.small import COMMITS, LOGGING, PRIVATE
from tests.encoders import FakeEncoder
from tests.files import (
    BASELINE,
    CHECKOUT,
    PROBES,
    commit_all,
    git,
    replace_in,
    way_file,
    write,
    write_panel,
    write_way,
)

MARKUP = [r"\@name", "@name", "#12", "<b>", "[a](b)", "**x**", "`", "``", "a|b", ":smile:", "\\"]
MARKUP += ["https://example.invalid", "www.example.invalid", "&amp;", "1.", "-", ">", "deadbeef"]


def prose_of(markdown):
    """Give the text that a forge would search for mentions, and the kinds of markup around it."""
    tokens = [child for token in Markdown(markdown).parsed for child in token.children or [token]]
    text = "".join(token.content if token.type == "text" else " " for token in tokens)
    return text, {token.type for token in tokens}


def test_the_exit_code_is_0_for_a_pass_1_for_a_failure_and_2_for_no_judgement(small, cli):
    assert cli(small, "gate", "--record").code == cli(small, "gate").code == 0
    write_way(small, COMMITS, "Notes", '""')
    for flags in ([], ["--json"], ["--brief"], ["--markdown"], ["--format", "markdown"]):
        result = cli(small, "gate", *flags)
        assert result.code == 1 and "way_recall" in result.out and COMMITS in result.out
    replace_in(small / BASELINE, "all-MiniLM-L6-v2", "another-model")
    result = cli(small, "gate", "--format", "json")
    assert (result.code, result.out) == (2, "") and "not comparable" in result.err


def test_a_failing_workspace_is_never_recorded(small, cli):
    write_way(small, "cakes", "Baking a cake", "flour")
    result = cli(small, "gate", "--record")
    assert result.code == 1 and "not recorded" in result.err and not (small / BASELINE).exists()


@pytest.mark.parametrize("flags", [[], ["--against", "HEAD"]], ids=["baseline", "revision"])
def test_a_deleted_way_fails_until_its_removal_is_accepted(small, cli, flags):
    cli(small, "gate", "--record")
    commit_all(small)
    shutil.rmtree(way_file(small, LOGGING).parent)
    failed = cli(small, "gate", *flags)
    assert failed.code == 1 and "--accept-removals" in failed.out
    assert cli(small, "gate", *flags, "--accept-removals", "--reason", "retired").code == 0
    assert cli(small, "gate", *flags).code == 0
    assert "retired" in cli(small, "bleed", "--decisions").out


def test_each_language_lane_has_its_own_baseline_and_fit(small, cli, tmp_path, monkeypatch):
    # The fake encoder's vectors must stay out of the cache that the other tests share.
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(opening, "ENCODER_HOST", EncoderHost(open_encoder=FakeEncoder))
    assert cli(small, "gate", "--lane", "multi", "--record").code == 0
    gate = cli(small, "gate", "--lane", "multi", "--json").json
    assert gate["baseline"] == "panel/fire-panel.multi.baseline.json" and gate["passed"]
    assert not (small / BASELINE).exists()
    lanes = cli(small, "calibrate", "--lane", "both", "--json").json["lanes"]
    assert "multilingual" in lanes["multi"]["model"] and lanes["en"]["bar"] != lanes["multi"]["bar"]


def test_no_report_quotes_a_reviewed_turn(small, cli):
    cli(small, "review", "--from", "../reviews.jsonl")
    cli(small, "gate", "--record")
    commit_all(small)
    write_way(small, COMMITS, "Notes", '""')
    write_way(small, LOGGING, "Git status", "git", "commands: .*\npattern: .+\n")
    for against in ([], ["--against", "HEAD"]):
        for form in ([], ["--json"], ["--markdown"]):
            result = cli(small, "gate", *against, *form)
            assert result.code == 1 and PRIVATE not in result.out + result.err
    assert "misfire" in result.out and PRIVATE not in (small / BASELINE).read_text()
    assert PRIVATE not in cli(small, "summary", "--against", "HEAD", "--json").out


def test_the_markdown_leads_with_at_most_25_lines(small, cli):
    write_panel(small, {f"b{n}": ["go on"] for n in range(20)}, alias_tui={"mean_rise": 0})
    commit_all(small)
    write_way(small, COMMITS, "Go on", "continue")
    lead, _, folded = cli(small, "gate", "--against", "HEAD", "--markdown").out.partition(
        "<details>"
    )
    assert len(lead.splitlines()) < 25 and folded.endswith("</details>\n")
    assert lead.startswith("## The gate failed") and "WORSE" in lead and " more\n" in lead


def test_users_text_stays_text_in_the_markdown(small, cli):
    nasty = " ".join(MARKUP)
    commit_all(small)
    write_way(small, "@team", json.dumps(nasty), json.dumps(nasty))
    write_panel(small, {"off_topic": [nasty], "@bucket|x": [f"{nasty}\n# Heading"]})
    report = cli(small, "gate", "--against", "HEAD", "--markdown").out
    prose, kinds = prose_of(report)
    assert r"\@name`" in report and not re.search("[@#<&]|://|www|smile|deadbeef", prose)
    assert not kinds & {"link_open", "html_inline", "em_open", "blockquote_open"}


@given(
    st.lists(st.sampled_from([*MARKUP, " ", " ", "\n", "word", "_", "*", "~", "!"])).map("".join)
)
def test_any_text_is_one_paragraph_of_plain_words_and_code(text):
    prose, kinds = prose_of(inline(text))
    assert kinds <= {"paragraph_open", "paragraph_close", "text", "code_inline"}
    assert not re.search(r"[@#<&\\`*\[]|://", prose) and "|" not in table_cell(text)


def test_the_sample_passes_every_check_that_needs_no_reviews(sample, cli):
    gate = cli(sample, "gate", "--json").json
    skipped = {check["check"] for check in gate["checks"] if check["status"] != "pass"}
    assert gate["passed"] and skipped <= {"misfires", "wanted"} and gate["notes"] == []
    listing = cli(sample, "list", "--json").json
    assert len(listing["ways"]) >= 30 and listing["problems"] == []
    assert "model-labelled" in (sample / PROBES).read_text().splitlines()[0]

    manual = (CHECKOUT / "docs/gate.md").read_text()
    assert {check["check"] for check in gate["checks"]} <= set(re.findall(r"\| `(\w+)` \|", manual))


def test_the_documented_hook_judges_what_is_staged(small, cli, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    cli(small, "gate", "--record")
    commit_all(small)
    hook = re.search(r"```sh\n(#!/bin/sh.*?)```", (CHECKOUT / "docs/gate.md").read_text(), re.S)[1]
    write(small / ".git/hooks/pre-commit", hook).chmod(0o755)
    path = way_file(small, COMMITS)
    sound = path.read_text()
    write_way(small, COMMITS, "Notes", '""')
    git(small, "add", "-A")
    write(path, f"{sound}More body.\n")
    refused = git(small, "commit", "-m", "gut", check=False)
    assert refused.returncode and "way_recall" in refused.stderr
    assert git(small, "commit", "-am", "harmless").returncode == 0

"""The command line's contract: flags, keys, streams and exit codes."""

import io
import json
import re
import subprocess
import sys

import pytest
from pytest import approx

from tests.support import (
    DEBUG_LOGGING,
    ERRORS,
    NASTY,
    NASTY_YAML,
    PROBES,
    changed_files,
    command,
    contents,
    load,
    rows_of,
    way_file,
    write,
    write_panel,
    write_probes,
    write_way,
)

OUTCOME = {"before", "totals", "bleed_at_same_recall", "verdict"}


@pytest.mark.parametrize(
    ("arguments", "key", "keys"),
    [
        (["list"], "ways", {"id", "description", "vocabulary", "path"}),
        (["score", "a prompt"], "ways", {"id", "cosine", "probability", "fires"}),
        (["explain", ERRORS, "--prompt", "a"], "words", {"field", "word", "cosine_without"}),
        (["calibrate"], None, {"a", "b", "auc", "n", "bar"}),
        (["panel"], None, {"calibration", "total_ways", "results"}),
        (["edit", ERRORS, "--add", "x"], None, {"diff", "gained", "lost"}),
        (["bleed"], "pairs", {"source", "target", "prompts"}),
        (["mine"], "candidates", {"prompt", "way", "source", "cosine"}),
        (["label", ERRORS, "0", "a prompt"], None, {"prompt", "way", "label"}),
        (["gate"], None, {"passed", "failures"}),
        (["suggest", ERRORS], "ways", {"id", "remove", "add"}),
        (["score", "a prompt"], None, {"matcher", "surface", "chunks"}),
        (["score", "p"], "ways", {"score", "injected", "peak", "share", "confirm", "stage"}),
        (["calibrate", "--bar", "0.35"], None, {"a", "b", "auc", "n", "bar", "moved", *OUTCOME}),
        (["edit", ERRORS, "--vocabulary", "x"], None, OUTCOME),
        (["summary"], "ways", {"id", "intents", "firing", "bleed"}),
        (["show", ERRORS], None, {"description", "vocabulary", "misses", "bleed", "rivals"}),
        (["overlap", "--limit", "2"], "pairs", {"ways", "cosine"}),
        (["new", "w", "--description", "a", "--vocabulary", "b"], None, {"path", "diff", *OUTCOME}),
        (["move", ERRORS, "errors"], None, {"diff", *OUTCOME}),
        (["split", ERRORS, "w", "--description", "a"], None, {"path", "diff", *OUTCOME}),
    ],
)
def test_each_command_gives_its_keys_and_a_table(sample, cli, arguments, key, keys):
    result = cli(sample, *arguments, "--json")
    assert result.code == 0
    assert keys <= set(result.json[key][0] if key else result.json)
    table = cli(sample, *arguments)
    assert table.code == 0 and table.out.strip() and not table.out.startswith("{")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["explain", "code/error", "--prompt", "p"], "Did you mean code/errors"),
        (["explain", "code/generated", "--prompt", "p"], "unscored"),
        (["edit", ERRORS, "--remove", "zebra"], "not a word"),
        (["score", " "], "empty"),
        (["score", "x" * 20_001], "limit of 20,000"),
        (["score", "p", "--calibration=-1,2"], "above 0"),
        (["score", "p", "--probes", "nowhere.jsonl"], "no such file"),
        (["score", "p", "--manifest", "nowhere.json"], "nowhere.json"),
        (["label", ERRORS, "2", "p"], "invalid choice"),
        (["mine", "--from", "nowhere.txt"], "nowhere.txt"),
        (["gate", "--against", "HEAD"], "git"),
        (["summary", "--against", "HEAD"], "git"),
        (["list", "--matcher", "new"], "Choose chunked or single"),
        (["calibrate", "--bar", "2"], "from -1 to 1"),
        (["calibrate", "--write"], "goes with --bar"),
        (["score", "p", "--calibration=1e-320,-1"], "finite"),
        (["compare", ERRORS, "nowhere.jsonl"], "nowhere.jsonl"),
        (["reassign", ERRORS, "ops/logging", "no such intent"], "is not an intent"),
        (["split", ERRORS, "w", "--description", "a", "--word", "zebra"], "not a word"),
        (["new", "w", "--description", " ", "--vocabulary", "b"], "needs a description"),
        (["bleed", "--accept-all"], "--reason"),
        (["bleed", "--undo-all", "--reason", "none given"], "Nothing has that reason"),
        (["gaet"], "neither a command nor a folder"),
        (["open"], "needs a terminal"),
    ],
)
def test_what_keeps_a_command_from_its_job_exits_2(sample, cli, arguments, said):
    result = cli(sample, *arguments)
    assert (result.code, result.out) == (2, "") and said in result.err


def test_flags_may_stand_before_the_command(sample, cli):
    assert cli(sample, "--json", "--model", "all-MiniLM-L6-v2", "list").json["ways"]


def test_a_flag_outranks_the_environments_matcher_and_single_takes_no_reply(sample, cli, single):
    result = cli(sample, "score", DEBUG_LOGGING, "--reply", "That is all done now.", "--json")
    assert (result.json["matcher"], result.json["chunks"]) == ("single", None)
    assert result.json["surface"] == DEBUG_LOGGING and "takes no reply" in result.err
    assert cli(sample, "score", "p", "--matcher", "chunked", "--json").json["matcher"] == "chunked"


def test_score_reads_stdin_and_shows_the_chunks_and_the_stages(sample, cli, monkeypatch):
    text = f"{DEBUG_LOGGING}\n\nthen squash my commits\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    out = cli(sample, "score", "-").out
    assert "then squash my commits  delivery/commits" in out and "over 2 chunks" in out
    assert "not admitted" in out and "confirm 0." in out


def test_bash_completes_commands_and_flags(tmp_path, cli):
    script = write(tmp_path / "completion.bash", cli(tmp_path, "completion", "bash").out)
    function = re.search(r"complete .*-F (\S+) alias-tui", script.read_text())[1]

    def completed(line):
        words = f"COMP_WORDS=(alias-tui {line}); COMP_CWORD={len(line.split())}"
        call = f'source "$0"; {words}; {function}; echo "${{COMPREPLY[@]}}"'
        return subprocess.check_output(["bash", "-c", call, script], text=True).split()

    assert completed("cal") == ["calibrate"]
    assert completed("gate --rec") == ["--record"]
    assert completed("gate --format ma") == ["markdown"]
    assert all("calibrate" in cli(tmp_path, "completion", shell).out for shell in ("zsh", "tcsh"))


def test_edit_previews_and_then_writes_one_line(sample, cli):
    before = contents(sample)
    preview = cli(sample, "edit", "errors", "--remove", "logging", "--json").json
    assert DEBUG_LOGGING in preview["lost"] and changed_files(sample, before) == []
    cli(sample, "edit", ERRORS, "--remove", "logging", "--write")
    assert changed_files(sample, before) == ["ways/code/errors/errors.md"]
    assert [line[0] for line in preview["diff"].splitlines()[3:] if line[0] != " "] == ["-", "+"]
    subprocess.run(["git", "apply", "-R"], input=preview["diff"].encode(), cwd=sample, check=True)
    assert changed_files(sample, before) == []


def test_a_removed_word_that_lives_on_is_pointed_out(tmp_path, cli):
    write_way(tmp_path, "w", "Build, then ship", "build ship build")
    assert "lives on" in cli(tmp_path, "edit", "w", "--remove", "build").err
    cli(tmp_path, "edit", "w", "--remove", "build", "--everywhere", "--add", "a: b", "--write")
    assert load(tmp_path).ways["w"].alias.text == "then ship ship a: b"


def test_an_edit_of_a_calibrated_way_shows_the_bars_move_apart(real, cli):
    result = cli(real, "edit", "implement", "--remove", "Post-ADR", "--json").json
    assert result["bar_move"]["after"] < result["bar_move"]["before"]
    assert result["bar_move"]["misses"] < 0 < result["bar_move"]["bleed"]


def test_panel_replaces_the_engines_script(tmp_path, cli):
    corpus = [{"id": "git", "description": "git commits", "vocabulary": "amend"}]
    corpus += [{"id": "vcs", "description": "version control", "vocabulary": "git commit"}]
    write(tmp_path / "cache/ways-corpus-en.jsonl", "\n".join(map(json.dumps, corpus)))
    write(tmp_path / "cache/embed-manifest.json", '{"calibration": {"en": {"a": 20, "b": -5}}}')
    flags = ("--cache-dir", tmp_path / "cache", "--prompt", "amend a git commit", "--top", 1)
    result = cli(tmp_path, "panel", *flags, "--json").json
    assert result["calibration"] == {"a": 20, "b": -5, "cos_bar_tau_s": 0.25}
    ((name, [row]),) = result["results"].items()
    assert (name, result["total_ways"], row["count"]) == ("adhoc", 2, 2)
    assert row["ways"] == [["git", approx(0.8, abs=0.2), approx(1, abs=0.01)]]


def test_label_needs_no_model_and_replaces_its_row(tmp_path, cli):
    write_way(tmp_path, "w", "a", "b")
    for label in (0, 1):
        result = cli(tmp_path, "label", "w", label, "p", "--model", tmp_path, "--json")
    assert rows_of(tmp_path / PROBES) == [result.json] == [{"prompt": "p", "way": "w", "label": 1}]
    assert "rebuild" in result.err


def test_an_unreadable_panel_is_listed_but_never_scored_around(sample, cli):
    write(sample / "panel/fire-panel.json", "{\n,")
    assert cli(sample, "list", "--json").json["problems"][0]["line"] == 2
    result = cli(sample, "gate")
    assert result.code == 2 and "fire-panel.json:2: not JSON" in result.err


def test_an_alias_past_512_tokens_is_warned_of(sample, cli):
    write_way(sample, "long", "a long one", "word " * 700 + "tail")
    for _ in ("encoded", "cached"):
        assert "long.md: the alias is past 512 tokens" in cli(sample, "score", "p").err


def test_an_ascii_locale_reads_and_writes_utf_8(tmp_path):
    write_way(tmp_path, "w", "café", "日本語")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert command(tmp_path, "list", **locale).returncode == 0
    write(tmp_path / "list.txt", "naïve\n")
    command(tmp_path, "label", "w", 1, "--from", "list.txt", "--json", **locale)
    assert rows_of(tmp_path / PROBES)[0]["prompt"] == "naïve"


def test_users_text_stays_text_in_every_report(tmp_path, cli):
    write_way(tmp_path, "[red]w", NASTY_YAML, NASTY_YAML)
    write_way(tmp_path, "other", "something else", "entirely")
    write_probes(tmp_path / "probes/more.jsonl", [(NASTY + " too", "other", 1)])
    write_panel(tmp_path, {"off_topic": [NASTY], NASTY: [NASTY]})
    for arguments in (
        ["list"],
        ["panel"],
        ["bleed"],
        ["mine"],
        ["gate"],
        ["edit", "[red]w", "--description", "new"],
        ["show", "[red]w"],
        ["score", f"{NASTY}. And a second chunk."],
        ["new", "new", "--description", NASTY, "--vocabulary", "x"],
        ["label", "other", "0", NASTY],
        ["unlabel", "other", NASTY],
    ):
        result = cli(tmp_path, *arguments)
        assert "[b red]x[/] :smile:" in result.out, arguments
        assert not set("\x1b\x07\x9b") & set(result.out + result.err), arguments
    assert r"\[b red\]x\[/\]" in cli(tmp_path, "gate", "--markdown").out


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_help_and_list_import_nothing_heavy(sample, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "alias_tui", *arguments]
    result = subprocess.run(command, cwd=sample, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"textual", "torch", "numpy", "sklearn", "onnxruntime"}


def test_the_sample_is_what_the_readme_says(sample, cli):
    workspace = load(sample)
    assert len(workspace.ways) >= 30 and len(workspace.panel.buckets) == 5
    assert {probe.way for probe in workspace.probes if probe.label} == set(workspace.ways)
    assert [problem.kind for problem in workspace.problems] == ["unscored"]
    assert "model-labelled" in (sample / PROBES).read_text().splitlines()[0]
    assert "logging" in way_file(sample, ERRORS).read_text()
    gate = cli(sample, "gate", "--json").json
    assert {check["status"] for check in gate["checks"]} == {"pass"} and gate["notes"] == []

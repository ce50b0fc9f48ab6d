"""What programs rely on: the released commands, flags and JSON, and those that were added since."""

import re
import shlex
from pathlib import Path

import pytest
from pytest import approx

from alias_tui.cli.arguments import build_parser
from tests.cli.small import COMMITS, LOGGING
from tests.files import CHECKOUT, DEBUG_LOGGING, commit_all, write, write_rows

RELEASED_SHARED_FLAGS = """--root --ways --installed --probes --evidence --panel --matcher --model
    --lane --calibration --manifest --json"""
RELEASED_FLAGS = {
    "open": "",
    "demo": "--to",
    "list": "",
    "summary": "--against --with-reply --limit",
    "show": "",
    "score": "--reply --top",
    "explain": "--prompt --reply",
    "panel": "--prompt --top --cache-dir --starter --write",
    "overlap": "--limit",
    "bleed": "--limit --filter --group --accept --accept-all --label-all --write --reason --undo "
    "--undo-all --decisions",
    "edit": "--remove --add --everywhere --description --vocabulary --write",
    "compare": "",
    "suggest": "--stop --fire --write",
    "new": "--description --vocabulary --body --write",
    "move": "--write",
    "split": "--description --word --intent --write",
    "reassign": "--write",
    "mine": "--limit --from",
    "label": "--from --reply --as-evidence",
    "unlabel": "--reply",
    "calibrate": "--bar --write",
    "gate": "--record --against --markdown --format",
    "completion": "",
}
TYPES = {str: "text", bool: "truth", int: "number", float: "number"}
OUTCOME = (
    "verdict net bleed_at_same_recall before.misfires totals.wanted totals.wanted_firing "
    "totals.misfires totals.pattern_misfires"
)


def flags_of(parser):
    return {flag for action in parser._actions for flag in action.option_strings}


def released_calls():
    text = re.sub(r"(?m)^#.*", "", Path(__file__).with_name("released_json.txt").read_text())
    blocks = (block.partition("\n") for block in text.strip().split("\n\n"))
    paths = {heading: body.split() for heading, _, body in blocks}
    outcome = paths.pop("outcome")
    for heading, words in paths.items():
        prefixes = [word.removesuffix("+outcome") for word in words if word.endswith("+outcome")]
        expected = [word for word in words if not word.endswith("+outcome")]
        expected += [prefix + path for prefix in prefixes for path in outcome]
        call, code = heading.split(" => ")
        yield pytest.param(call, int(code), expected, id=call[-50:])


def paths_in(value, path=""):
    """Give the path of every value in a JSON document, both with its type and without."""
    yield from (path, f"{path}:{TYPES.get(type(value))}")
    if isinstance(value, dict):
        for key, item in value.items():
            yield from paths_in(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        yield f"{path}[]"
        for item in value:
            yield from paths_in(item, f"{path}[]")


def test_every_released_command_and_flag_is_still_there():
    commands = build_parser()[1]
    for name, flags in RELEASED_FLAGS.items():
        assert {*flags.split(), *RELEASED_SHARED_FLAGS.split()} <= flags_of(commands[name]), name


@pytest.mark.parametrize(("call", "code", "expected"), list(released_calls()))
def test_the_released_json_is_still_printed(sample, cli, call, code, expected):
    write(sample / "tries.jsonl", '{"vocabulary": "exception raise"}\nnot JSON\n')
    write(sample / "list.txt", "why is my log file so big\ncatch this exception\n")
    if "HEAD" in call:
        commit_all(sample)
    for arguments in call.split(" && "):
        result = cli(sample, *shlex.split(arguments), "--json")
    assert result.code == code
    assert set(expected) - set(paths_in(result.json)) == set()


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("score 'git commit' --command --context Done. --description Commit", "ways[].injected"),
        ("edit logging --add x --hold-bar", f"diff gained lost held_bar.reached {OUTCOME}"),
        ("summary --against HEAD", OUTCOME),
        ("gate --against HEAD", f"passed failures[] {OUTCOME}"),
        ("label logging 0 p --fit", "prompt way label"),
        ("review --from ../reviews.jsonl", "rows[].text"),
        ("suggest logging", "ways[].id ways[].remove[] ways[].add[]"),
        (
            "replay ../talks --turns all --against HEAD",
            "conversations[].id conversations[].prompts conversations[].commands "
            "conversations[].reach ways[].id ways[].prompt_fires ways[].command_fires "
            "ways[].pattern_fires ways[].conversations skipped[] turns[].conversation turns[].uuid "
            "turns[].lane turns[].text turns[].context turns[].fires[] turns[].injected[]",
        ),
    ],
    ids=lambda value: value.split()[0],
)
def test_the_json_of_traffic_and_of_net_is_printed(small, cli, call, expected):
    commit_all(small)
    result = cli(small, *shlex.split(call), "--json")
    assert result.code == 0
    assert set(expected.split()) - set(paths_in(result.json)) == set()


def test_every_command_takes_reviews_and_each_that_changes_aliases_holds_the_bar():
    commands = build_parser()[1]
    assert all({"--reviews", "--brief"} <= flags_of(parser) for parser in commands.values())
    holding = {name for name, parser in commands.items() if "--hold-bar" in flags_of(parser)}
    assert holding == {"edit", "compare", "suggest", "new", "move", "split", "reassign"}


def test_the_manual_names_every_command_and_flag_and_no_other():
    manual = (CHECKOUT / "docs/commands.md").read_text()
    commands = build_parser()[1]
    shared = flags_of(commands["list"]) - {"-h", "--help"}
    shared_section = manual.partition("## For every command")[2].partition("\n## ")[0]
    assert shared <= set(re.findall(r"--[a-z][a-z-]*", shared_section))
    for name, parser in commands.items():
        usages = " ".join(re.findall(rf"`(?:alias-tui )?{name}(?: [^`]*)?`", manual))
        own_flags = flags_of(parser) - flags_of(commands["list"])
        assert usages, name
        assert set(re.findall(r"--[a-z-]+", usages)) - shared == own_flags, name


def test_flags_may_stand_before_the_command_and_root_names_the_workspace(small, cli):
    arguments = ("--json", "--root", small, "--model", "all-MiniLM-L6-v2", "list")
    assert len(cli(small.parent / "talks", *arguments).json["ways"]) == 3


def test_a_flag_outranks_the_environments_matcher_and_single_takes_no_reply(small, cli, single):
    result = cli(small, "score", DEBUG_LOGGING, "--reply", "That is all done now.", "--json")
    assert (result.json["matcher"], result.json["chunks"]) == ("single", None)
    assert result.json["surface"] == DEBUG_LOGGING and "takes no reply" in result.err
    assert cli(small, "score", "p", "--matcher", "chunked", "--json").json["matcher"] == "chunked"


def test_the_cache_and_the_state_go_where_the_environment_says(small, cli, tmp_path, monkeypatch):
    for name in ("CACHE", "STATE"):
        monkeypatch.setenv(f"ALIAS_TUI_{name}", str(tmp_path / name))
    cli(small, "review", "--from", "../reviews.jsonl")
    assert list((tmp_path / "CACHE").iterdir()) and list((tmp_path / "STATE").rglob("*.jsonl"))


def test_named_files_stand_in_for_the_workspaces_own(small, cli, tmp_path):
    evidence = write_rows(tmp_path / "e.jsonl", [{"prompt": "p", "way": LOGGING, "label": 1}])
    panel = write(tmp_path / "p.json", '{"buckets": {"mine": ["amend it"]}}')
    flags = ("--evidence", evidence, "--panel", panel, "--reviews", "../reviews.jsonl")
    summary = cli(small, "summary", *flags, "--calibration=10,-4", "--json").json
    assert (summary["totals"]["intents"], summary["totals"]["wanted"]) == (1, 1)
    assert summary["calibration"]["bar"] == approx(0.4)
    (row,) = cli(small, "panel", *flags, "--json").json["results"]["mine"]
    assert row["ways"][0][0] == COMMITS


def test_panel_replaces_the_engines_script(tmp_path, cli):
    corpus = [
        {"id": "git", "description": "git commits", "vocabulary": "amend"},
        {"id": "vcs", "description": "version control", "vocabulary": "git commit"},
    ]
    write_rows(tmp_path / "cache/ways-corpus-en.jsonl", corpus)
    write(tmp_path / "cache/embed-manifest.json", '{"calibration": {"en": {"a": 20, "b": -5}}}')
    flags = ("--cache-dir", "cache", "--prompt", "amend a git commit", "--top", 1)
    result = cli(tmp_path, "panel", *flags, "--json").json
    assert result["calibration"] == {"a": 20, "b": -5, "cos_bar_tau_s": 0.25}
    ((name, [row]),) = result["results"].items()
    assert (name, result["total_ways"], row["count"]) == ("adhoc", 2, 2)
    assert row["ways"] == [["git", approx(0.8, abs=0.2), approx(1, abs=0.01)]]

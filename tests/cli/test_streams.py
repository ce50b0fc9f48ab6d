"""Data goes to stdout and all else to stderr, and every failure is a message and exit code 2."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from alias_tui.cli.arguments import build_parser
from alias_tui.cli.main import main
from alias_tui.model import limits
from alias_tui.project import Project
from tests.cli.small import LOGGING
from tests.files import (
    COMMAND,
    EVIDENCE,
    NASTY,
    NASTY_YAML,
    changed_files,
    command,
    contents,
    rows_of,
    write,
    write_panel,
    write_probes,
    write_rows,
    write_way,
)
from tests.storage.transcripts.rows import user

CALLS = {
    "demo": "--to copy",
    "replay": "../talks",
    "review": "--next 2 ../talks",
    "forget": "",
    "list": "",
    "summary": "",
    "show": "logging",
    "score": "logs",
    "explain": "logging --prompt logs",
    "panel": "",
    "overlap": "",
    "bleed": "",
    "edit": "logging --add x",
    "compare": "logging tries.jsonl",
    "suggest": "logging",
    "new": "c --description x --vocabulary y",
    "move": "ops/logging c",
    "split": "logging c --description x",
    "reassign": "commits branches 'squash my commits'",
    "mine": "",
    "label": "logging 1 logs",
    "unlabel": "logging 'turn on debug logging'",
    "calibrate": "",
    "gate": "",
    "completion": "bash",
}


@pytest.fixture
def failing(small, monkeypatch):
    """Work in a workspace whose gate fails, and in which every call has something to print."""
    write_panel(small, {"off_topic": ["logging"]})
    write(small / "tries.jsonl", '{"vocabulary": "x"}')
    write(small.parent / "state/private/vectors/vectors-old.sqlite", "")
    monkeypatch.setenv("ALIAS_TUI_STATE", str(small.parent / "state"))
    monkeypatch.chdir(small)
    return small


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        yield pipe


def test_every_command_is_tried():
    assert {*CALLS, "open"} == set(build_parser()[1])


@pytest.mark.parametrize("name", CALLS)
def test_brief_is_one_line_of_json_and_nothing_else_reaches_stdout(failing, cli, name):
    result = cli(failing, name, *shlex.split(CALLS[name]), "--brief")
    assert result.code == (name == "gate")
    assert isinstance(result.json, dict) and result.out.count("\n") == 1


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["table", "json"])
@pytest.mark.parametrize("name", CALLS)
def test_a_closed_pipe_is_a_quiet_exit_2(failing, closed_pipe, name, form):
    with (failing / "stderr").open("w") as log, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", closed_pipe)
        patch.setattr(sys, "stderr", log)
        assert main([name, *shlex.split(CALLS[name]), *form]) == 2
    said = (failing / "stderr").read_text()
    assert not any(word in said for word in ("Traceback", "Broken", "alias-tui:"))


@pytest.mark.parametrize(
    ("arguments", "unbuffered"), [("--help", ""), ("--help", "1"), ("gate --markdown", "")]
)
def test_python_does_not_complain_of_the_pipe_at_exit(failing, closed_pipe, arguments, unbuffered):
    done = subprocess.run(
        [*COMMAND, *arguments.split()],
        stdout=closed_pipe,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
    )
    assert done.returncode == 2 and b"Error" not in done.stderr


@pytest.mark.parametrize("arguments", ["show nothing", "gate --no"])
def test_a_closed_pipe_may_take_stderr_too(failing, closed_pipe, arguments):
    done = subprocess.run([*COMMAND, *arguments.split()], stdout=closed_pipe, stderr=closed_pipe)
    assert done.returncode == 2


@pytest.mark.parametrize(
    ("stream", "arguments", "code"),
    [("stdout", "list", 0), ("stderr", "list --json", 0), ("stdin", "score -", 2)],
)
def test_a_stream_that_was_never_open_is_an_empty_one(failing, capsys, stream, arguments, code):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, stream, None)
        assert main(arguments.split()) == code
        getattr(sys, stream).close()
    out, err = capsys.readouterr()
    assert "ways: " not in out and "Traceback" not in err


@pytest.mark.parametrize(
    ("method", "arguments", "error", "said"),
    [
        ("gate", "gate", KeyboardInterrupt, "interrupted"),
        ("gate", "gate", MemoryError, "out of memory"),
        ("replay", "replay ../talks", KeyboardInterrupt, "the same command goes on from there"),
        ("replay", "review --next 1 ../talks", KeyboardInterrupt, "was stopped"),
    ],
)
def test_a_stopped_command_says_so(small, cli, monkeypatch, method, arguments, error, said):
    def stop(*arguments, **options):
        raise error

    monkeypatch.setattr(Project, method, stop)
    result = cli(small, *arguments.split())
    assert (result.code, result.out) == (2, "") and said in result.err


def test_a_bug_never_reads_as_a_failed_gate(failing, monkeypatch, capsys):
    monkeypatch.setattr(Project, "gate", lambda *arguments: 1 / 0)
    assert main(["gate"]) == 2 and "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("gaet", "neither a command nor a folder"),
        ("open", "needs a terminal"),
        ("list --matcher new", "Choose chunked or single"),
        ("list --root nowhere", "nowhere"),
        ("summary --against HEAD", "git"),
        ("summary --limit -1", "whole number"),
        ("summary --reviews nowhere.jsonl", "no such file"),
        ("score ' '", "empty"),
        ("score", "Give either"),
        ("score p --command ls", "Give either"),
        ("score p --description d", "goes with --command"),
        (f"score {'x' * 20_001}", "limit of 20,000"),
        ("score \udcff", "not valid UTF-8"),
        ("score p --calibration=-1,2", "above 0"),
        ("score p --calibration=1e-320,-1", "finite"),
        ("score p --probes nowhere.jsonl", "no such file"),
        ("score p --manifest nowhere.json", "nowhere.json"),
        ("explain ops/loging --prompt p", "Did you mean ops/logging"),
        ("edit logging --remove zebra --write", "not a word"),
        ("edit logging --pattern 'a(' --write", "could not compile"),
        ("compare logging nowhere.jsonl", "nowhere.jsonl"),
        ("compare logging empty.txt", "has no candidate"),
        ("compare logging tries.jsonl --write", "goes with --take"),
        ("compare logging tries.jsonl --take 2 --write", "holds no candidate"),
        ("new w --description ' ' --vocabulary b --write", "needs a description"),
        ("new ../w --description a --vocabulary b --write", "../w"),
        ("move ops/logging git/commits --write", "git/commits"),
        ("split logging w --description a --word zebra --write", "not a word"),
        ("reassign logging commits 'no such intent' --write", "is not an intent"),
        ("label logging 2 p", "invalid choice"),
        ("label logging 1", "Give either"),
        ("label logging 1 p --from tries.jsonl", "Give either"),
        ("label logging 1 p --fit --as-evidence", "Choose one"),
        ("label logging 1 --from empty.txt", "no prompt"),
        ("label logging 1 --from huge.txt", "limit of 64 MiB"),
        ("label logging 1 --from empty.txt --command --description d", "one command"),
        ("label logging 1 p --matcher none", "Choose chunked or single"),
        ("label logging 1 p --manifest empty.txt", "empty.txt"),
        ("unlabel commits 'squash my commits' --matcher none", "Choose chunked or single"),
        ("mine --from nowhere.txt", "nowhere.txt"),
        ("calibrate --bar 2", "from -1 to 1"),
        ("calibrate --write", "goes with --bar"),
        ("calibrate --bar 0.3 --write", "A fit takes"),
        ("panel --write", "goes with --starter"),
        ("bleed --accept-all", "--reason"),
        ("bleed --accept a b --undo a b --reason r", "Choose one"),
        ("bleed --undo-all --reason unused", "Nothing has that reason"),
        ("gate --against HEAD", "git"),
        ("gate --record --against HEAD", "cannot be used together"),
        ("gate --accept-removals", "needs a --reason"),
        ("replay", "There are no transcripts"),
        ("replay nowhere", "nowhere"),
        ("replay ../talks --all-projects", "Give either"),
        ("replay ../talks --way nothing", "nothing"),
        ("review", "Choose one of"),
        ("review --list --wanted logging", "go with --set"),
        ("review --from tries.jsonl", "tries.jsonl:1"),
        ("review --remove abc", "names 0 reviews"),
        ("demo --to ways", "is not empty"),
        ("demo --to empty.txt", "empty.txt: Not a directory"),
    ],
    ids=lambda value: ascii(value)[1:-1][:40],
)
def test_what_keeps_a_command_from_its_job_exits_2_and_writes_nothing(failing, cli, call, said):
    write(failing / "empty.txt", "\n")
    if "huge" in call:
        os.truncate(write(failing.parent / "huge.txt", ""), limits.DATA_FILE_BYTES + 1)
    before = contents(failing)
    result = cli(failing, *shlex.split(call.replace("huge", "../huge")))
    assert (result.code, result.out) == (2, "") and said in result.err
    assert changed_files(failing, before) == []


def test_stdin_past_the_limit_is_refused(small, cli):
    too_long = "x" * (limits.DATA_FILE_BYTES + 1)
    result = cli(small, "label", LOGGING, 1, "--from", "-", stdin=too_long)
    assert result.code == 2 and "stdin" in result.err and "limit" in result.err


def test_an_unreadable_panel_is_listed_but_never_scored_around(small, cli):
    write(small / "panel/fire-panel.json", "{\n,")
    assert cli(small, "list", "--json").json["problems"][0]["line"] == 2
    result = cli(small, "gate")
    assert result.code == 2 and "fire-panel.json:2: not JSON" in result.err


def test_an_ascii_locale_reads_and_writes_utf_8(tmp_path):
    write_way(tmp_path, "w", "café", "日本語")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert command(tmp_path, "list", **locale).returncode == 0
    write(tmp_path / "list.txt", "naïve\n")
    command(tmp_path, "label", "w", 1, "--from", "list.txt", "--json", **locale)
    assert rows_of(tmp_path / EVIDENCE)[0]["prompt"] == "naïve"


def test_users_text_stays_text_in_every_table(tmp_path, cli):
    write_way(tmp_path, "[red]w", NASTY_YAML, NASTY_YAML)
    write_way(tmp_path, "other", "something else", "entirely")
    write_probes(tmp_path / "probes/more.jsonl", [(NASTY + " too", "other", 1)])
    write_panel(tmp_path, {"off_topic": [NASTY], NASTY: [NASTY]})
    write_rows(tmp_path / "talk.jsonl", [user(NASTY)])
    write_rows(tmp_path / "tries.jsonl", [{"description": f"{NASTY} again"}])
    write_rows(tmp_path / "reviews.jsonl", [{"text": NASTY, "wanted": []}])
    for arguments in (
        ["list"],
        ["panel"],
        ["bleed"],
        ["mine"],
        ["gate"],
        ["edit", "[red]w", "--description", "new"],
        ["compare", "other", "tries.jsonl"],
        ["show", "[red]w"],
        ["score", f"{NASTY}. And a second chunk."],
        ["new", "new", "--description", NASTY, "--vocabulary", "x"],
        ["replay", "talk.jsonl", "--turns", "all", "--way", "[red]w"],
        ["review", "--next", 1],
        ["review", "--list", "--reviews", "reviews.jsonl"],
        ["show", NASTY],
        ["unlabel", "other", f"{NASTY} too"],
    ):
        result = cli(tmp_path, *arguments)
        assert "[b red]x[/] :smile:" in (result.out or result.err), arguments
        assert not set("\x1b\x07\x9b") & set(result.out + result.err), arguments


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_import_nothing_heavy(small, argument):
    call = [sys.executable, "-X", "importtime", "-m", "alias_tui", argument]
    done = subprocess.run(call, cwd=small, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"textual", "torch", "sklearn", "onnxruntime", "huggingface_hub"}
    assert "numpy" not in imported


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

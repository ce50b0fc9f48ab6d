"""Every command's flags. They stand in one place, so that `--help` imports no command."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from alias_tui.model.curve import is_rising_curve

AddFlag = Callable[..., Any]  # This is a parser's `add_argument`.
# This takes a command's name and its summary. Its function is `run` in the module of that name,
# unless a third argument names a module of several commands, where it is `run_` and the name.
AddCommand = Callable[..., AddFlag]

_LIST_FORMATS = "text with one a line, .csv, .tsv, .json or .jsonl; - is stdin"
SHARED_SWITCHES = ("--json", "--brief", "--installed", "--help", "--version")
REPEATED: dict[str, Any] = {"action": "append", "default": []}


def add_commands(command: AddCommand) -> None:
    _add_app_commands(command)
    _add_traffic_commands(command)
    _add_looking_commands(command)
    _add_editing_commands(command)
    _add_restructuring_commands(command)
    _add_labelling_commands(command)

    add = command("gate", "fail if ways over-fire, bleed more, lose recall or drop out")
    add("--record", action="store_true", help="write the baseline")
    add("--against", metavar="GIT_REF", help="compare with this revision, not the baseline")
    add("--accept-removals", action="store_true", help="record that what is gone was meant to go")
    add("--reason", type=text, metavar="TEXT", help="why the removals are accepted")
    add("--markdown", action="store_true", help="print Markdown for a pull request")
    add("--format", choices=("table", "json", "markdown"), help="the same choice, by name")

    add = command("completion", "print a script that completes commands and flags")
    add("shell", choices=("bash", "zsh", "tcsh"))


def _add_app_commands(command: AddCommand) -> None:
    add = command("open", "open the app (the default)", "open_app")
    add("folder", nargs="?", type=Path, metavar="ROOT", help="the same as --root")
    add(
        "--transcripts",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="replay these transcripts; with no PATH, those of this project",
    )

    add = command("demo", "open the app on a scratch copy of the sample workspace", "open_app")
    add("--to", type=Path, metavar="DIR", help="only copy the sample to this new folder")


def _add_traffic_commands(command: AddCommand) -> None:
    add = command("replay", "say what fires in your real conversations")
    _add_transcripts(add)
    add("--against", metavar="GIT_REF", help="say which turns start and stop firing since then")
    add("--way", metavar="WAY", help="group this way's fires, with the words to blame")
    add("--turns", type=count_or_all, metavar="N|all", help="also list the first N turns")
    add("--limit", type=count, metavar="N", help="how many rows of each list to show")

    add = command("review", "judge what fired in real turns, and keep the judgements", "review")
    _add_transcripts(add)
    add("--next", type=count, metavar="N", help="print the next N turns to judge")
    add("--from", dest="source", type=Path, metavar="FILE", help="store these answers; - is stdin")
    add("--list", action="store_true", help="list the stored reviews")
    add("--way", metavar="WAY", help="with --list, only the reviews that bear on this way")
    add("--limit", type=count, metavar="N", help="with --list, only the newest N")
    add("--set", metavar="ID", help="change this stored review")
    for judgement in ("wanted", "acceptable", "wrong"):
        add(f"--{judgement}", **REPEATED, metavar="WAY", help="with --set; repeatable")
    add("--remove", nargs="+", metavar="ID", help="remove these stored reviews")
    add("--share", nargs="*", metavar="ID", help="preview moving reviews into the repository")
    add("--write", action="store_true", help="carry out --share")

    add = command(
        "forget", "delete all private data: reviews, and the vectors of real turns", "review"
    )
    add("--write", action="store_true", help="delete it; without this, it is only listed")


def _add_looking_commands(command: AddCommand) -> None:
    command("list", "list the ways and any problems; needs no model", "list_ways")

    add = command("summary", "give the totals of the workspace, and the worst ways first")
    add("--against", metavar="GIT_REF", help="give the outcome of the changes since then")
    add("--with-reply", action="store_true", help="also count intents after a neutral reply")
    add("--limit", type=count, metavar="N", help="how many ways to show")

    add = command("show", "give all that it takes to rewrite one alias")
    add("way", metavar="WAY")

    add = command("score", "rank the ways for one prompt or shell command")
    add("prompt", type=text, nargs="?", metavar="PROMPT", help="- reads it from stdin")
    _add_turn_flags(add)
    add("--top", type=count, metavar="N", help="how many ways to show, besides keyword fires")

    add = command("explain", "show what each word of an alias does to one prompt or command")
    add("way", metavar="WAY")
    add("--prompt", type=text, metavar="P")
    _add_turn_flags(add)

    add = command("panel", "count the ways that each panel prompt fires")
    add("--prompt", type=text, **REPEATED, metavar="P", help="score this; repeatable")
    add("--top", type=count, metavar="N", help="how many ways to name for each prompt")
    add("--cache-dir", type=Path, metavar="DIR", help="read the engine's corpus and manifest here")
    add("--starter", action="store_true", help="preview the panel with our starter prompts")
    add("--write", action="store_true", help="with --starter, add them to the panel")

    add = command("overlap", "list the ways whose aliases are closest; needs no probes")
    add("--limit", type=count, default=20, metavar="N", help="default: 20")

    add = command("bleed", "list the bleed pairs, worst first")
    add("--limit", type=count, metavar="N", help="how many pairs to show")
    add("--filter", type=text, default="", metavar="TEXT", help="words, from:WAY and to:WAY")
    add("--group", choices=("target", "domain"), help="sum the pairs up by this")
    add("--accept", nargs=2, metavar=("SOURCE", "TARGET"), help="accept a pair as intended")
    add("--accept-all", action="store_true", help="preview accepting all that --filter finds")
    add("--label-all", type=int, choices=(0, 1), help="preview labelling them, as evidence")
    add("--write", action="store_true", help="carry out --accept-all or --label-all")
    add("--reason", type=text, default="", metavar="TEXT", help="why it is accepted or labelled")
    add("--undo", nargs=2, metavar=("SOURCE", "TARGET"), help="withdraw an acceptance")
    add("--undo-all", action="store_true", help="withdraw all that was given this --reason")
    add("--decisions", action="store_true", help="list the decisions instead")


def _add_editing_commands(command: AddCommand) -> None:
    add = command(
        "edit", "preview an edit of a way's alias, regexes or body, or write it", "editing"
    )
    add("way", metavar="WAY")
    add("--remove", type=text, **REPEATED, metavar="WORD", help="repeatable")
    add("--add", type=text, **REPEATED, metavar="WORD", help="repeatable")
    add("--everywhere", action="store_true", help="remove each word from both fields")
    add("--description", type=text, metavar="TEXT", help="replace the description")
    add("--vocabulary", type=text, metavar="TEXT", help="replace the vocabulary")
    add("--pattern", type=text, metavar="REGEX", help="replace pattern:; an empty one removes it")
    add("--commands", type=text, metavar="REGEX", help="replace commands: in the same manner")
    add("--body", type=text, metavar="TEXT", help="replace the body; - reads it from stdin")
    _add_write_and_hold_bar(add)

    add = command("compare", "rank many candidate aliases for one way")
    add("way", metavar="WAY")
    add("file", type=Path, metavar="FILE", help="a {description, vocabulary} a line; - is stdin")
    add("--take", type=count, metavar="N", help="preview the candidate on line N as an edit")
    _add_write_and_hold_bar(add)

    add = command("suggest", "propose edits for one way, or for all")
    add("way", nargs="?", metavar="WAY")
    add("--stop", type=text, metavar="PROMPT", help="only stop this prompt firing WAY")
    add("--fire", type=text, metavar="PROMPT", help="only make this prompt fire WAY")
    _add_turn_flags(add)
    _add_write_and_hold_bar(add)


def _add_restructuring_commands(command: AddCommand) -> None:
    add = command("new", "preview a new way, or write it", "editing")
    add("way", metavar="WAY")
    add("--description", type=text, required=True, metavar="TEXT")
    add("--vocabulary", type=text, required=True, metavar="TEXT")
    add("--body", type=text, default="", metavar="TEXT", help="the guidance; - is stdin")
    _add_write_and_hold_bar(add)

    add = command("move", "move a way and its children, with all that refers to them", "editing")
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    _add_write_and_hold_bar(add)

    add = command("split", "make a new way of some words and intents of another", "editing")
    add("way", metavar="WAY")
    add("new", metavar="NEW")
    add("--description", type=text, required=True, metavar="TEXT", help="of the new way")
    add("--word", type=text, **REPEATED, metavar="WORD", help="a word to take; repeatable")
    add("--intent", type=text, **REPEATED, metavar="PROMPT", help="one to take; repeatable")
    _add_write_and_hold_bar(add)

    add = command("reassign", "make intents of one way the intents of another", "editing")
    add("source", metavar="SOURCE")
    add("target", metavar="TARGET")
    add("prompts", type=text, nargs="*", metavar="PROMPT", help="default: all that fire TARGET")
    _add_write_and_hold_bar(add)


def _add_labelling_commands(command: AddCommand) -> None:
    add = command("mine", "list the pairs most worth a label", "labelling")
    add("--limit", type=count, default=20, metavar="N", help="default: 20")
    add(
        "--from",
        dest="sources",
        type=Path,
        nargs="?",
        **REPEATED,
        metavar="FILE",
        help=f"add real prompts: {_LIST_FORMATS}; alone, the engine's log",
    )

    add = command(
        "label", "label a prompt or a command for a way: 1 must fire it, 0 must not", "labelling"
    )
    add("way", nargs="?", metavar="WAY", help="with --from, the list's own column may give it")
    add("label", type=int, nargs="?", choices=(0, 1), help="the list may give this too")
    add("prompt", type=text, nargs="?", metavar="PROMPT")
    add("--from", dest="source", type=Path, metavar="FILE", help=f"prompts: {_LIST_FORMATS}")
    _add_turn_flags(add)
    add("--as-evidence", action="store_true", help="keep the label out of the fit (the default)")
    add("--fit", action="store_true", help="put the label into the fit, which moves the bar")

    add = command(
        "unlabel", "take away the label that a prompt or a command has for a way", "labelling"
    )
    add("way", metavar="WAY")
    add("prompt", type=text, nargs="?", metavar="PROMPT")
    _add_turn_flags(add)

    add = command("calibrate", "fit the curve to the calibration probes, or choose a bar")
    add("--bar", type=cosine, metavar="X", help="propose what it takes to have this bar")
    _add_write(add)


def add_shared_flags(parser: argparse.ArgumentParser, lanes: Sequence[str]) -> None:
    add = parser.add_argument_group("for every command").add_argument
    add("--root", type=Path, default=Path(), metavar="DIR", help="default: the current folder")
    add("--ways", type=Path, **REPEATED, metavar="DIR", help="repeatable; the first id wins")
    add("--installed", action="store_true", help="add the engine's own ways and your settings")
    add("--probes", type=Path, metavar="FILE", help="the calibration probes")
    add("--evidence", type=Path, **REPEATED, metavar="FILE", help="probes outside the fit")
    add("--panel", type=Path, metavar="FILE", help="the panel")
    add("--reviews", type=Path, metavar="FILE", help="use these reviews, not the stored ones")
    add("--matcher", metavar="NAME", help="chunked, today's engine (the default), or single")
    add("--model", metavar="NAME_OR_PATH", help="a sentence-transformers model, or a .gguf file")
    add("--lane", choices=lanes, help="multi downloads the multilingual model (470 MB)")
    add("--calibration", type=_curve, metavar="A,B", help="score with this curve")
    add("--manifest", type=Path, metavar="FILE", help="score with the engine's deployed curve")
    add("--json", action="store_true", help="print JSON")
    add("--brief", action="store_true", help="print short JSON on one line, for an agent")


def _add_write(add: AddFlag) -> None:
    add("--write", action="store_true", help="save it; without this, it is a preview")


def _add_write_and_hold_bar(add: AddFlag) -> None:
    add("--hold-bar", action="store_true", help="move labels into the fit, to keep the bar still")
    _add_write(add)


def _add_turn_flags(add: AddFlag) -> None:
    """Add the flags that `opening.given_turn` reads."""
    add(
        "--command",
        type=text,
        nargs="?",
        const=True,
        metavar="COMMAND",
        help="a shell command in place of the prompt; alone, it says that the prompt is one",
    )
    add(
        "--reply",
        "--context",
        type=text,
        metavar="TEXT",
        help="what the assistant wrote before the prompt or the command",
    )
    add("--description", type=text, metavar="TEXT", help="the assistant's, of the command")


def _add_transcripts(add: AddFlag) -> None:
    add("paths", type=text, nargs="*", metavar="PATH", help="transcripts, or folders of them")
    add("--all-projects", action="store_true", help="read the transcripts of every project")


def text(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("it is not valid UTF-8") from None
    return value


def count(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return min(int(value), sys.maxsize)


def count_or_all(value: str) -> int:
    return sys.maxsize if value == "all" else count(value)


def cosine(value: str) -> float:
    try:
        if -1 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("expected a cosine from -1 to 1, as in 0.35")


def _curve(value: str) -> tuple[float, float]:
    try:
        a, b = map(float, value.replace("−", "-").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("expected two numbers, as in 14.1,-4.58") from None
    if not is_rising_curve(a, b):
        raise argparse.ArgumentTypeError("A must be above 0, and both must be finite")
    return a, b

"""Every command's flags, in one place so that `--help` imports none of the commands."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from alias_tui.storage.places import engine_log
from alias_tui.storage.reading import is_rising_curve

AddFlag = Callable[..., Any]
AddCommand = Callable[..., AddFlag]
SHARED_SWITCHES = ("--json", "--installed", "--help", "--version")

_REPEATED: dict[str, Any] = {"action": "append", "default": []}
_LIST_FORMATS = "text with one a line, .csv, .tsv, .json or .jsonl; - is stdin"


def add_commands(command: AddCommand) -> None:
    add = command("open", "open the app (the default)", "open_app")
    add("folder", nargs="?", type=Path, metavar="ROOT", help="the same as --root")

    add = command("demo", "open the app on a scratch copy of the sample workspace")
    add("--to", type=Path, metavar="DIR", help="only copy the sample to this new folder")

    _add_looking(command)
    _add_editing(command)
    _add_restructuring(command)
    _add_labelling(command)

    add = command("gate", "fail if ways over-fire, bleed more, lose recall or drop out")
    add("--record", action="store_true", help="write the baseline")
    add("--against", metavar="GIT_REF", help="compare with this revision, not the baseline")
    add("--markdown", action="store_true", help="print Markdown for a pull request")
    add("--format", choices=("table", "json", "markdown"), help="the same choice, by name")

    add = command("completion", "print a script that completes commands and flags")
    add("shell", choices=("bash", "zsh", "tcsh"))


def add_shared(parser: argparse.ArgumentParser, lanes: Sequence[str]) -> None:
    add = parser.add_argument_group("for every command").add_argument
    add("--root", type=Path, default=Path(), metavar="DIR", help="default: the current folder")
    add("--ways", type=Path, **_REPEATED, metavar="DIR", help="repeatable; the first id wins")
    add("--installed", action="store_true", help="add the engine's own ways and your settings")
    add("--probes", type=Path, metavar="FILE", help="the calibration probes")
    add("--evidence", type=Path, **_REPEATED, metavar="FILE", help="probes outside the fit")
    add("--panel", type=Path, metavar="FILE", help="the panel")
    add("--matcher", metavar="NAME", help="chunked, today's engine (the default), or single")
    add("--model", metavar="NAME_OR_DIR", help="a sentence-transformers model")
    add("--lane", choices=lanes, help="multi downloads the multilingual model (470 MB)")
    add("--calibration", type=_curve, metavar="A,B", help="score with this curve")
    add("--manifest", type=Path, metavar="FILE", help="score with the engine's deployed curve")
    add("--json", action="store_true", help="print JSON")


def _add_looking(command: AddCommand) -> None:
    command("list", "list the ways and any problems; needs no model", "list_ways")

    add = command("summary", "give the totals of the workspace, and the worst ways first")
    add("--against", metavar="GIT_REF", help="give the outcome of the changes since then")
    add("--with-reply", action="store_true", help="also count intents after a neutral reply")
    add("--limit", type=_count, metavar="N", help="how many ways to show")

    add = command("show", "give all that it takes to rewrite one alias")
    add("way", metavar="WAY")

    add = command("score", "rank the ways for one prompt")
    add("prompt", type=_text, metavar="PROMPT", help="- reads it from stdin")
    _add_reply(add)
    add("--top", type=_count, metavar="N", help="how many ways to show")

    add = command("explain", "show what each word of an alias does to one prompt")
    add("way", metavar="WAY")
    add("--prompt", type=_text, required=True, metavar="P")
    _add_reply(add)

    add = command("panel", "count the ways that each panel prompt fires")
    add("--prompt", type=_text, action="append", metavar="P", help="score this; repeatable")
    add("--top", type=_count, metavar="N", help="how many ways to name for each prompt")
    add("--cache-dir", type=Path, metavar="DIR", help="read the engine's corpus and manifest here")
    add("--starter", action="store_true", help="preview the panel with our starter prompts")
    add("--write", action="store_true", help="with --starter, add them to the panel")

    add = command("overlap", "list the ways whose aliases are closest; needs no probes")
    add("--limit", type=_count, default=20, metavar="N", help="default: 20")

    add = command("bleed", "list the bleed pairs, worst first")
    add("--limit", type=_count, metavar="N", help="how many pairs to show")
    add("--filter", type=_text, default="", metavar="TEXT", help="words, from:WAY and to:WAY")
    add("--group", choices=("target", "domain"), help="sum the pairs up by this")
    add("--accept", nargs=2, metavar=("SOURCE", "TARGET"), help="accept a pair as intended")
    add("--accept-all", action="store_true", help="preview accepting all that --filter finds")
    add("--label-all", type=int, choices=(0, 1), help="preview labelling them, as evidence")
    add("--write", action="store_true", help="carry out --accept-all or --label-all")
    add("--reason", type=_text, metavar="TEXT", help="why it is accepted or labelled")
    add("--undo", nargs=2, metavar=("SOURCE", "TARGET"), help="withdraw an acceptance")
    add("--undo-all", action="store_true", help="withdraw all that was given this --reason")
    add("--decisions", action="store_true", help="list the decisions instead")


def _add_editing(command: AddCommand) -> None:
    add = command("edit", "preview an edit of an alias, or write it")
    add("way", metavar="WAY")
    add("--remove", type=_text, **_REPEATED, metavar="WORD", help="repeatable")
    add("--add", type=_text, **_REPEATED, metavar="WORD", help="repeatable")
    add("--everywhere", action="store_true", help="remove each word from both fields")
    add("--description", type=_text, metavar="TEXT", help="replace the description")
    add("--vocabulary", type=_text, metavar="TEXT", help="replace the vocabulary")
    _add_write(add)

    add = command("compare", "rank many candidate aliases for one way")
    add("way", metavar="WAY")
    add("file", type=Path, metavar="FILE", help="a {description, vocabulary} a line; - is stdin")

    add = command("suggest", "propose edits for one way, or for all")
    add("way", nargs="?", metavar="WAY")
    add("--stop", type=_text, metavar="PROMPT", help="only stop this prompt firing WAY")
    add("--fire", type=_text, metavar="PROMPT", help="only make this prompt fire WAY")
    _add_write(add)


def _add_restructuring(command: AddCommand) -> None:
    add = command("new", "preview a new way, or write it")
    add("way", metavar="WAY")
    add("--description", type=_text, required=True, metavar="TEXT")
    add("--vocabulary", type=_text, required=True, metavar="TEXT")
    add("--body", type=_text, default="", metavar="TEXT", help="the guidance, as Markdown")
    _add_write(add)

    add = command("move", "move a way and its children, with all that refers to them")
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    _add_write(add)

    add = command("split", "make a new way of some words and intents of another")
    add("way", metavar="WAY")
    add("new", metavar="NEW")
    add("--description", type=_text, required=True, metavar="TEXT", help="of the new way")
    add("--word", type=_text, **_REPEATED, metavar="WORD", help="a word to take; repeatable")
    add("--intent", type=_text, **_REPEATED, metavar="PROMPT", help="one to take; repeatable")
    _add_write(add)

    add = command("reassign", "make intents of one way the intents of another")
    add("source", metavar="SOURCE")
    add("target", metavar="TARGET")
    add("prompts", type=_text, nargs="*", metavar="PROMPT", help="default: all that fire TARGET")
    _add_write(add)


def _add_labelling(command: AddCommand) -> None:
    add = command("mine", "list the pairs most worth a label")
    add("--limit", type=_count, default=20, metavar="N", help="default: 20")
    add(
        "--from",
        dest="sources",
        type=Path,
        nargs="?",
        const=engine_log(),
        **_REPEATED,
        metavar="FILE",
        help=f"add real prompts: {_LIST_FORMATS}; alone, the engine's log",
    )

    add = command("label", "label a prompt for a way: 1 must fire it, 0 must not")
    add("way", metavar="WAY")
    add("label", type=int, choices=(0, 1))
    add("prompt", type=_text, nargs="?", metavar="PROMPT")
    add("--from", dest="source", type=Path, metavar="FILE", help=f"prompts: {_LIST_FORMATS}")
    _add_reply(add)
    add("--as-evidence", action="store_true", help="keep the label out of the fit")

    add = command("unlabel", "take a prompt's label for a way away")
    add("way", metavar="WAY")
    add("prompt", type=_text, metavar="PROMPT")
    _add_reply(add)

    add = command("calibrate", "fit the curve to the calibration probes")
    add("--bar", type=_cosine, metavar="X", help="propose the rows to fit for this bar")
    add("--write", action="store_true", help="with --bar, move those rows")


def _add_reply(add: AddFlag) -> None:
    add("--reply", type=_text, metavar="TEXT", help="the assistant's reply before the prompt")


def _add_write(add: AddFlag) -> None:
    add("--write", action="store_true", help="save it; without this, a preview")


def _curve(text: str) -> tuple[float, float]:
    try:
        a, b = map(float, text.replace("−", "-").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("expected two numbers, as in 14.1,-4.58") from None
    if not is_rising_curve(a, b):
        raise argparse.ArgumentTypeError("A must be above 0, and both must be finite")
    return a, b


def _cosine(text: str) -> float:
    try:
        if -1 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("expected a cosine from -1 to 1, as in 0.35")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return int(text)


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("not valid UTF-8") from None
    return text

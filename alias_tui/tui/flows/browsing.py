"""Looking behind the figures: the decisions, the files, a way's text, and the other engines."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

from textual.app import SuspendNotSupported
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.storage.decisions import Decision
from alias_tui.matching.registry import MATCHERS
from alias_tui.evaluation.curve import Curves
from alias_tui.tui.content import GOOD, KEY, WARN, Part, bold, line, lines, wrapped
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.pick import PickDialog
from alias_tui.tui.flows.context import Context
from alias_tui.tui.widgets.way_text import way_text

_PROBLEMS_SHOWN = 500


def show_decisions(context: Context) -> None:
    def draw(decision: Decision, width: int, may_wrap: bool) -> list[Content]:
        rows = enumerate(wrapped(str(decision), width - 9, 3 if may_wrap else 1))
        return [line((f"{'' if n else decision.key[0]:9}", KEY), text) for n, text in rows]

    def withdraw(decision: Decision) -> None:
        told = f"Withdrawn: {decision}"
        context.labeller.decide(
            f"withdraw {decision}", (), [decision], lambda: context.tell(told, GOOD)
        )

    decisions = context.session.state.workspace.decisions
    empty = "None yet. Accepted pairs, refused suggestions and skipped candidates come here."
    context.ask(PickDialog("Decisions", decisions, draw, "withdraw", empty=empty), withdraw)


def show_files(context: Context) -> None:
    workspace, embedder = context.session.state.on_disk, context.session.state.scorer.embedder
    try:
        root = str(workspace.layout.root.resolve())
    except OSError:
        root = f"{workspace.layout.root}, which no longer exists"
    facts = [
        ("root", root),
        *workspace.sources(),
        ("model", embedder.model.name),
        ("cache", embedder.cache.fault or str(embedder.cache.path)),
    ]
    found: list[Part] = [line((f"{name:10}", bold(KEY)), text) for name, text in facts]
    problems = [problem for problem in workspace.problems if problem.kind != "unscored"]
    found += [(workspace.layout.describe(problem), WARN) for problem in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        found.append(f"`alias-tui list` has all {len(problems):,}.")
    context.ask(ConfirmDialog("Files in use", lines(found)))


def show_way(context: Context, way: str | None) -> None:
    if (found := context.session.state.workspace.ways.get(way or "")) is None:
        raise UserError("No way is selected.")
    context.ask(ConfirmDialog(found.id, way_text(found)))


def switch_matcher(context: Context) -> None:
    names = list(MATCHERS)
    name = names[(names.index(context.session.state.scorer.matcher.id) + 1) % len(names)]
    context.session.switch(matcher=MATCHERS[name])
    context.tell(f"Scoring with the matcher {name}. chunked is today's engine; X switches again.")


def switch_lane(context: Context, curves_for: Callable[[str], Curves]) -> None:
    if context.session.state.scorer.curves.model.lane == "multi":
        context.session.switch(curves=curves_for("en"))
        return
    text = (
        "The multilingual lane scores the same probes and aliases with another model, and has "
        "its own curve. The first time, it downloads about 470 MB."
    )
    dialog = ConfirmDialog("Switch lane?", text, {"enter": "switch"})
    context.ask(dialog, lambda _: context.session.switch(curves=curves_for("multi")))


def open_in_editor(context: Context, path: Path | None) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if path is None or not editor:
        raise UserError(
            "No saved way is selected." if editor else "Set $EDITOR to open files from here."
        )
    context.session.state.on_disk.layout.check_writable(path)
    failure = None
    try:
        with context.app.suspend():
            try:  # Inside, because the app resumes only if the block ends without an exception.
                subprocess.run([*editor_command(editor), str(path.absolute())], check=True)
            except (OSError, ValueError, subprocess.CalledProcessError) as error:
                failure = error
    except SuspendNotSupported as error:
        raise UserError("This terminal cannot hand over to an editor.") from error
    context.session.reload()
    if failure:
        raise UserError(f"The editor failed: {failure}")


def editor_command(editor: str) -> list[str]:
    """A backslash in a Windows path is no escape, and the path may have spaces without quotes."""
    if Path(editor).is_file():
        return [editor]
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or ":\\" in editor:
        words.escape = ""
    return list(words)

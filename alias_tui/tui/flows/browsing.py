"""Looking behind the figures: the panel, the decisions, the files and the other lane."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from alias_tui.errors import UserError
from alias_tui.files.decisions import Decision
from alias_tui.scoring.scores import Scores
from alias_tui.text import moved
from alias_tui.tui.dialogs import Pick, Sheet
from alias_tui.tui.figures import close_mark
from alias_tui.tui.spans import Line, Span, fitted, wrapped
from alias_tui.tui.widgets.rows import Heading

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

PanelRow = tuple[str, str | None]  # A prompt, alone or with a way that it fires or fired.


def show_panel(app: "AliasApp", only: str | None) -> None:
    scores, saved = app.tab.needs_scores(), app.studio.saved
    assert saved

    def draw(row: PanelRow, width: int) -> list[Line]:
        prompt, way = row
        if way is None:
            count = moved(len(saved.fired_by(prompt)), len(scores.fired_by(prompt)))
            return [[Span(f"{count:>5} ", "bold key"), Span(fitted(prompt, width - 6))]]
        old, new = saved.cosine(prompt, way), scores.cosine(prompt, way)
        fired, fires = saved.curve.fires(old), scores.curve.fires(new)
        change = Span(" stops", "good") if not fires else Span(" starts" * (not fired), "bad")
        figure = f"{moved(old, new, '.3f'):>17}{close_mark(scores.curve, new)} "
        return [[Span(figure + fitted(way, width - 26).rstrip(), "dim"), change]]

    def chosen(row: PanelRow) -> None:
        if row[1]:
            app.go_to_way(row[1], row[0])
        else:
            app.try_prompt(row[0])

    rows = list(_panel_rows(saved, scores, only))
    app.ask(Pick("The panel", rows, draw, "open", "There is no panel yet."), chosen)


def _panel_rows(saved: Scores, scores: Scores, only: str | None) -> Iterator[PanelRow | Heading]:
    for name, breadth in scores.breadths().items():
        if only in (None, name):
            figures = f"mean {breadth.mean:.1f}, max {breadth.max}" if breadth.counts else "n/a"
            yield Heading(f"{name}: {figures}, n {len(breadth.counts)}")
            for prompt in scores.workspace.panel.buckets[name]:
                yield prompt, None
                ways = dict((*scores.fired_by(prompt), *saved.fired_by(prompt)))
                yield from ((prompt, way) for way in ways)


def show_decisions(app: "AliasApp") -> None:
    def draw(decision: Decision, width: int) -> list[Line]:
        return [[Span(f"{decision.key[0]:9}", "key"), Span(fitted(str(decision), width - 9))]]

    def withdraw(decision: Decision) -> None:
        app.records.withdraw(decision)
        app.tell(f"Withdrawn: {decision}", "good")

    empty = "None yet. Accepted pairs, refused suggestions and skipped candidates come here."
    app.ask(Pick("Decisions", app.studio.workspace.decisions, draw, "withdraw", empty), withdraw)


def show_files(app: "AliasApp") -> None:
    studio = app.studio
    workspace = studio.workspace
    facts = [
        ("root", str(workspace.layout.root.resolve())),
        *workspace.sources(),
        ("model", studio.curves.model.name),
        ("cache", studio.vectors.cache.fault or str(studio.vectors.cache.path)),
    ]

    def lines(width: int) -> list[Line]:
        found: list[Line] = [
            [Span(fitted("" if number else name, 10), "key bold"), *line]
            for name, text in facts
            for number, line in enumerate(wrapped(text, width - 10))
        ]
        for problem in workspace.problems:
            if problem.kind != "unscored":
                found += wrapped(workspace.layout.describe(problem), width, "warn")
        return found

    app.ask(Sheet("Files in use", lines))


def switch_lane(app: "AliasApp") -> None:
    def switch(lane: str) -> None:
        app.studio.change_lane(app.curves_for(lane))

    if app.studio.curves.model.lane == "multi":
        switch("en")
        return
    text = (
        "The multilingual lane scores the same probes and aliases with another model, and has "
        "its own curve. The first time, it downloads about 470 MB."
    )
    app.ask(Sheet("Switch lane?", text, {"enter": "switch"}), lambda _: switch("multi"))


def open_in_editor(app: "AliasApp") -> None:
    path = app.tab.current_file()
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if path is None or not editor:
        raise UserError("No way is selected." if editor else "Set $EDITOR to open files from here.")
    failure = None
    try:
        with app.suspend():
            try:  # Inside, because the app resumes only if the block ends without an exception.
                subprocess.run([*shlex.split(editor), str(path.absolute())], check=True)
            except (OSError, ValueError, subprocess.CalledProcessError) as error:
                failure = error
    except SuspendNotSupported as error:
        raise UserError("This terminal cannot hand over to an editor.") from error
    app.studio.reload()
    if failure:
        raise UserError(f"The editor failed: {failure}")

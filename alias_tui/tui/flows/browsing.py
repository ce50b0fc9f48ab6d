"""Looking behind the figures: the decisions, the files, and the other engines."""

import os
import re

from textual.content import Content

from alias_tui.model.decision import Decision
from alias_tui.project import Project
from alias_tui.project.state import MATCHER_NAMES
from alias_tui.tui.content import KEY, WARN, Part, bold, hanging, line, lines
from alias_tui.tui.dialogs import CLOSE, ConfirmDialog, PickDialog, Question, SlowConfirmDialog
from alias_tui.tui.session import Session
from alias_tui.tui.workers import work

_PROBLEMS_SHOWN = 500


@work()
async def show_decisions(session: Session) -> None:
    def draw(decision: Decision, width: int, may_wrap: bool) -> list[Content]:
        return hanging(
            line((f"{decision.kind:9}", KEY)), str(decision), width, 3 if may_wrap else 1
        )

    decisions = session.project.workspace.decisions
    empty = "There are none yet. What you accept, refuse or skip is listed here."
    decision = await session.ask(PickDialog("Decisions", decisions, draw, "withdraw", empty=empty))
    if decision:
        await session.apply(session.project.withdraw(decision), f"Withdrawn: {decision}.")


def show_files(session: Session) -> None:
    project = session.project
    session.app.push_screen(SlowConfirmDialog("Files in use", lambda: _files(project), ""))


def switch_matcher(session: Session) -> None:
    current = MATCHER_NAMES.index(session.project.scorer.matcher.id)
    name = MATCHER_NAMES[(current + 1) % len(MATCHER_NAMES)]
    session.switch(lambda project: project.with_matcher(name))
    session.tell(f"Scoring with the matcher {name}. chunked is today's engine. X switches again.")


@work()
async def switch_lane(session: Session) -> None:
    text = (
        "The multilingual lane scores the same probes and aliases with another model, and has "
        "its own curve. The first time, it downloads about 470 MB."
    )
    if session.project.scorer.embedder.model.lane == "multi":
        session.switch(lambda project: project.with_language_lane("en"))
    elif await session.ask(ConfirmDialog("Switch the lane?", text, {"enter": "switch"})):
        session.switch(lambda project: project.with_language_lane("multi"))


def _files(project: Project) -> Question:
    layout, embedder = project.layout, project.scorer.embedder
    try:
        root = str(layout.root.resolve())
    except OSError:
        root = f"{layout.root}, which no longer exists"
    cache = embedder.cache_fault or str(embedder.cache_path.parent)
    facts = [("root", root), *project.sources, ("model", embedder.model.name), ("cache", cache)]
    rows: list[Part] = [line((f"{name:10}", bold(KEY)), _with_tilde(text)) for name, text in facts]
    problems = project.problems
    rows += [(layout.describe(problem), WARN) for problem in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        rows.append(f"`alias-tui list` has all {len(problems):,}.")
    return lines(rows), CLOSE


def _with_tilde(text: str) -> str:
    """Shorten each path in a text that starts with the home folder."""
    home = os.environ.get("HOME", "").rstrip("/")
    return re.sub(rf"(?<!\S){re.escape(home)}(?=/)", "~", text) if home else text

"""The lines around every tab: the titles, the verdict, warnings, and the panel's breadth."""

from textual.content import Content

from alias_tui.evaluation.flips import Shift, signed
from alias_tui.evaluation.health import NEAR_FLOOR
from alias_tui.evaluation.tally import Breadth
from alias_tui.text import counted, listed, moved
from alias_tui.tui.content import (
    BAD,
    DIM,
    KEY,
    LABEL,
    WARN,
    Part,
    apart,
    as_many_as_fit,
    bold,
    clickable,
    flowed,
    joined,
    key_hints,
    line,
    lines,
)
from alias_tui.tui.figures import (
    BY_PATTERN,
    UNKNOWN,
    gain_style,
    shift_text,
    tally_figures,
    verdict_badge,
)
from alias_tui.tui.session import Session
from alias_tui.tui.state import State
from alias_tui.tui.tabs.tab import TABS

_MOST_LINES = 3


def header_lines(session: Session, open_tab: str | None, width: int) -> list[Content]:
    """Give the lines above a tab. Replay's own panes say what the draft does to real turns."""
    state, status = session.state, session.status
    # The stock `Tabs` is a dozen widgets, which take a twentieth of the launch to mount.
    tabs = joined("  ", (_tab_title(name, is_open=name == open_tab) for name in TABS))
    engine = _engine_line(state, status, width - tabs.cell_length - 2)
    traffic = [session.traffic_line] if session.traffic_line and open_tab != "Replay" else []
    totals = _totals_lines(state, status, width)
    return [apart(tabs, engine, width), *totals, *_cause_lines(state, width), *traffic]


def banner_text(state: State) -> Content:
    """Say what the author must know before trusting anything else on the screen."""
    project = state.project
    warnings: list[Part] = []
    if state.failure:
        warnings.append((f"There are no new scores. Press R to try again. {state.failure}", BAD))
    stale = [*(clash.way for clash in project.clashes), *project.staged.refused]
    if stale:
        text = f"Changed on disk under a staged edit: {listed(stale, 2)}. Press ! to settle it."
        warnings.append((text, bold(BAD)))
    problems = project.saved.workspace.problems
    lost = [problem for problem in problems if problem.kind in ("unreadable", "lost")]
    if lost:
        more = f" Press F to see all {len(lost)}." if len(lost) > 1 else ""
        warnings.append((f"Not used: {project.layout.describe(lost[0])}.{more}", BAD))
    scores = state.latest_scores
    if scores and scores.notes():
        warnings.append((" ".join(scores.notes()), WARN))
    return lines(warnings)


def breadth_lines(state: State, width: int) -> list[Content]:
    """Show how many ways the prompts of each bucket fire. A click opens the bucket."""
    panel = state.workspace.panel
    if not panel.buckets:
        invitation = line(("There is no panel yet. Press P for a starter.", DIM))
        return [clickable(invitation, "app.panel")]
    before, after = (side.breadths() if side else {} for side in (state.saved_scores, state.scores))
    buckets = []
    for index, name in enumerate(panel.buckets):
        figure = (UNKNOWN if panel.buckets[name] else "n/a", DIM)
        if name in after and after[name].counts:
            rule = panel.expectations.rule(name)
            figure = _breadth(before[name], after[name], rule.usual, rule.max)
        buckets.append(clickable(line((f"{name} ", DIM), figure), f"app.panel({index})"))
    roomy = joined("   ", [("mean breadth", LABEL), *buckets])
    return [roomy] if roomy.cell_length <= width else flowed(buckets, "  ", width)[:_MOST_LINES]


def _tab_title(name: str, *, is_open: bool) -> Content:
    """Make a tab's title, with the letter that opens it underlined."""
    index = name.upper().index(TABS[name][0][0])
    title = line((name, f"reverse {bold(KEY)}" if is_open else DIM))
    return clickable(title.stylize("underline", index, index + 1), f"app.tab({name!r})")


def _engine_line(state: State, status: str, width: int) -> Content:
    """Say how much is unsaved and what the encoder is doing, or else what is being scored."""
    project = state.project
    parts = [line((f"{len(project.draft)} unsaved", bold(WARN)))] if project.draft else []
    if status and state.is_scored:
        parts.append(line((status, WARN)).truncate(max(0, width), ellipsis=True))
    lane = project.scorer.embedder.model.lane
    engine = project.scorer.matcher.id + ("" if lane == "en" else f" {lane}")
    parts.append(clickable(line((engine, KEY)), "app.matcher"))
    parts.append(line(counted(len(state.workspace.ways), "way")))
    return as_many_as_fit(parts, width)


def _totals_lines(state: State, status: str, width: int) -> list[Content]:
    """Answer whether the draft is better, on two lines if need be. A click opens the account."""
    scores, outcome = state.scores, state.outcome
    if scores is None:
        return [line((status, WARN) if status else (f"totals {UNKNOWN}", DIM))]
    figures = tally_figures(*(outcome.totals if outcome else (scores.totals, scores.totals)))
    lead = []
    if outcome:
        net = signed(outcome.net), bold(gain_style(outcome.net))
        lead = [line(verdict_badge(outcome), " net ", net)]
    rows = flowed([*lead, *(figure.text(" of ") for figure in figures)], " · ", width)
    if len(rows) > 1:  # Only the misfires by a pattern can be spared, and only while they stay.
        kept = (figure for figure in figures if figure.has_moved or figure.name != BY_PATTERN)
        rows = flowed([*lead, *(figure.text(" of ") for figure in kept)], " · ", width)
    *upper, last = (clickable(row, "app.account") for row in rows)
    details = as_many_as_fit(_details(state), width - last.cell_length - 2)
    return [*upper, apart(last, details, width)]


def _cause_lines(state: State, width: int) -> list[Content]:
    """Show apart what the aliases did and what the refit does, if the draft moves the bar."""
    outcome = state.outcome
    if outcome is None:
        return []
    rows = []
    if outcome.has_bar_moved:
        offer = key_hints({"H": "holds the bar"}) if outcome.should_hold_bar else line()
        rows.append(_cause("aliases, at the old bar", outcome.at_old_bar, line(), width))
        rows.append(_cause(f"refit, {outcome.bar_text}", outcome.by_refit, offer, width))
    if outcome.new_failures:
        titles = listed([check.title for check in outcome.new_failures], 3)
        rows.append(line((f"✗ The draft newly fails the gate, and G shows why: {titles}.", BAD)))
    return rows


def _details(state: State) -> list[Content]:
    scores, outcome = state.project.scores, state.outcome
    parts = []
    if outcome:
        parts.append(key_hints({"A": "why"}))
        if outcome.changes.is_within_chance:
            parts.append(line(("too small to trust", DIM)))
    source = "" if scores.curve.source == "fitted" else f" ({scores.curve.source})"
    parts.append(line((f"bar {scores.bar:.3f}{source}", DIM)))
    if scores.fit.auc is not None:
        style = DIM if scores.fit.auc >= NEAR_FLOOR else BAD if scores.fit.refusal else WARN
        parts.append(line((f"AUC {scores.fit.auc:.3f}", style)))
    return parts


def _cause(name: str, shift: Shift, offer: Content, width: int) -> Content:
    net = f"net {signed(shift.net)}", bold(gain_style(shift.net))
    text = line((f"{name + ':':24} ", LABEL), net, "  ", shift_text(shift, False))
    room = width - offer.cell_length - 2 if offer else width
    return apart(text.truncate(room, ellipsis=True), offer, width)


def _breadth(
    before: Breadth, after: Breadth, usual: float | None, most: float | None
) -> tuple[str, str]:
    means = moved(f"{round(before.mean, 1):g}", f"{round(after.mean, 1):g}")
    means += "▼" if after.mean < before.mean else "▲" if after.mean > before.mean else ""
    if most is not None and after.max > most:
        return f"{means} ✗", bold(BAD)
    if usual is not None and after.max > usual:
        return f"{means} !", WARN
    return means, gain_style(before.mean - after.mean)

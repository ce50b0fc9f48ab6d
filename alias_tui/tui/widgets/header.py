"""The lines around every tab: the verdict and the totals, warnings, and the panel's breadth."""

from textual.content import Content

from alias_tui.evaluation.flips import Shift, signed
from alias_tui.evaluation.health import NEAR_FLOOR
from alias_tui.evaluation.scores import Breadth
from alias_tui.evaluation.tally import Tally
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
from alias_tui.tui.state import State

_LEFT_OUT_IN_TURN = (BY_PATTERN, "bleed", "firing", "wanted")


def engine_line(state: State, status: str, width: int) -> Content:
    """Say how much is unsaved and what the encoder is doing, or else what is being scored."""
    project = state.project
    parts = [line((f"{len(project.draft)} unsaved", bold(WARN)))] if project.draft else []
    if status and state.is_scored:
        parts.append(line((status, WARN)).truncate(width, ellipsis=True))
    lane = project.scorer.embedder.model.lane
    engine = project.scorer.matcher.id + ("" if lane == "en" else f" {lane}")
    parts.append(clickable(line((engine, KEY)), "app.matcher"))
    parts.append(line(counted(len(state.workspace.ways), "way")))
    return as_many_as_fit(parts, width)


def totals_line(state: State, status: str, width: int) -> Content:
    """Answer whether the draft is better. A click opens the account."""
    scores, outcome = state.scores, state.outcome
    if scores is None:
        return line((status, WARN) if status else (f"totals {UNKNOWN}", DIM))
    before, after = outcome.totals if outcome else (scores.totals, scores.totals)
    lead = line(verdict_badge(outcome), " ") if outcome else line()
    totals = line(lead, _totals(before, after, width - lead.cell_length))
    details = as_many_as_fit(_details(state), width - totals.cell_length - 2)
    return apart(clickable(totals, "app.account"), details, width)


def cause_lines(state: State, width: int) -> Content:
    """Show apart what the aliases did and what the refit does, if the draft moves the bar."""
    outcome = state.outcome
    if outcome is None:
        return line()
    rows = []
    if outcome.has_bar_moved:
        offer = key_hints({"H": "holds the bar"}) if outcome.should_hold_bar else line()
        rows.append(_cause("aliases, at the old bar", outcome.at_old_bar, line(), width))
        rows.append(_cause(f"refit, {outcome.bar_text}", outcome.by_refit, offer, width))
    if outcome.new_failures:
        titles = listed([check.title for check in outcome.new_failures], 3)
        rows.append(line((f"✗ The draft newly fails the gate, and G shows why: {titles}.", BAD)))
    return lines(rows)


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
    scores = state.scores or state.saved_scores
    if scores and scores.notes():
        warnings.append((" ".join(scores.notes()), WARN))
    return lines(warnings)


def breadth_line(state: State, width: int) -> Content:
    """Show how many ways the prompts of each bucket fire. A click opens the bucket."""
    panel = state.workspace.panel
    if not panel.buckets:
        return clickable(line(("There is no panel yet. Press P for a starter.", DIM)), "app.panel")
    before, after = (side.breadths() if side else {} for side in (state.saved_scores, state.scores))
    buckets = []
    for index, name in enumerate(panel.buckets):
        figure = (UNKNOWN if panel.buckets[name] else "n/a", DIM)
        if name in after and after[name].counts:
            rule = panel.expectations.rule(name)
            figure = _breadth(before[name], after[name], rule.usual, rule.max)
        buckets.append(clickable(line((f"{name} ", DIM), figure), f"app.panel({index})"))
    roomy = joined("   ", [("mean breadth", LABEL), *buckets])
    return roomy if roomy.cell_length <= width else joined("  ", buckets)


def _totals(before: Tally, after: Tally, width: int) -> Content:
    """Give the totals as fully as there is room for. A figure that has moved is never left out."""
    figures = tally_figures(before, after)
    text = joined(" · ", (figure.text(" of ") for figure in figures))
    for left_out in _LEFT_OUT_IN_TURN:
        figures = [figure for figure in figures if figure.has_moved or figure.name != left_out]
        for separator, before_whole in ((" · ", " of "), ("  ", None)):
            if text.cell_length > width:
                text = joined(separator, (figure.text(before_whole) for figure in figures))
    return text


def _details(state: State) -> list[Content]:
    scores, outcome = state.project.scores, state.outcome
    parts = []
    if outcome:
        parts.append(line("net ", (signed(outcome.net), bold(gain_style(outcome.net)))))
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
